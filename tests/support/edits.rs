//! Small changes to shaders and their dumps.

/// Each way to add one to a number that stands alone after its key in `dump`, with the changed line.
pub fn bumped_numbers(dump: &str) -> impl Iterator<Item = (String, String)> {
    let (mut offset, mut block_indent) = (0, usize::MAX);
    dump.split_inclusive('\n').filter_map(move |line| {
        let (start, indent) = (offset, line.len() - line.trim_start_matches([' ', '-']).len());
        offset += line.len();
        if indent > block_indent || line.trim().is_empty() {
            return None;
        }
        block_indent = if line.contains(": |") { indent } else { usize::MAX };
        let (key, value) = line.trim_end().rsplit_once(' ')?;
        let number = value.parse::<u32>().ok().filter(|_| key.trim_end().ends_with(':'))?;
        let changed = format!("{key} {}\n", number.checked_add(1)?);
        Some(([&dump[..start], &changed, &dump[offset..]].concat(), changed))
    })
}

pub fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

/// `text` with its first `old` changed, which must be there.
pub fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no `{old}` in:\n{text}");
    text.replacen(old, new, 1)
}
