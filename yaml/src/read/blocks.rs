//! Takes long literal blocks past the YAML library, which would copy them a character at a time.
//!
//! Each block's lines give way to one marker. What only looks like a block, such as text within a
//! quoted string, does not come back from the library as a lone marker, and then nothing is trusted.

use std::cell::Cell;

use memchr::{memchr, memmem, memrchr};

use crate::emit::fits_block;

/// How the line before a block ends. Other forms of block are left to the library.
const HEADER: &str = ": |";
const MARKER: &str = "\u{E000}block ";
/// A shorter block is not worth its marker.
const LEAST_LENGTH: usize = 256;

/// The text of the blocks that were lifted, until each is asked for.
#[derive(Default)]
pub(super) struct Blocks(Vec<Cell<Option<String>>>);

impl Blocks {
    /// `text` with markers for its long blocks, and the blocks. Nothing if it has none.
    pub fn lift(text: &str) -> Option<(String, Self)> {
        let (mut outline, mut blocks) = (String::new(), Vec::new());
        let (mut copied, mut searched) = (0, 0);
        let headers = memmem::Finder::new(HEADER);
        while let Some(found) = headers.find(&text.as_bytes()[searched..]) {
            let (before, after) =
                (&text.as_bytes()[..searched + found], &text[searched + found + HEADER.len()..]);
            searched = text.len() - after.len();
            let Some(body) = after.strip_prefix('\n').or_else(|| after.strip_prefix("\r\n")) else {
                continue;
            };
            let start = text.len() - body.len();
            let header = &before[memrchr(b'\n', before).unwrap_or(0)..];
            let (margin, length, block) = read(body).unwrap_or_default();
            searched = start + length;
            // In `Key: > # not: |` the block is folded.
            if length >= LEAST_LENGTH && !header.contains(&b'#') && fits_block(&block) {
                outline.extend([&text[copied..start], margin, MARKER, &blocks.len().to_string(), "\n"]);
                blocks.push(Cell::new(Some(block)));
                copied = searched;
            }
        }
        (copied != 0).then(|| (outline + &text[copied..], Self(blocks)))
    }

    /// The block that `scalar` is the marker of, if it is one. An alias asks twice, which is an error.
    pub fn take(&self, scalar: &str) -> Option<Result<String, &'static str>> {
        let index: usize = scalar.strip_prefix(MARKER)?.strip_suffix('\n')?.parse().ok()?;
        Some(self.0.get(index)?.take().ok_or("a block is used twice"))
    }

    /// Whether each marker came back as a whole block.
    pub fn are_taken(self) -> bool {
        self.0.into_iter().all(|block| block.into_inner().is_none())
    }
}

/// The margin of the block that starts `text`, its length there, and its value.
fn read(text: &str) -> Option<(&str, usize, String)> {
    let margin = &text[..text.len() - text.trim_start_matches(' ').len()];
    if margin.is_empty() || text[margin.len()..].starts_with(char::is_whitespace) {
        return None;
    }
    let (mut value, mut rest) = (String::new(), text);
    while let Some(end) = memchr(b'\n', rest.as_bytes()) {
        let line = rest[..end].strip_suffix('\r').unwrap_or(&rest[..end]);
        match line.strip_prefix(margin) {
            Some(line) => value.push_str(line),
            None if line.bytes().all(|byte| byte == b' ') => {}
            None => break,
        }
        value.push('\n');
        rest = &rest[end + 1..];
    }
    value.truncate(value.trim_end_matches('\n').len() + 1);
    Some((margin, text.len() - rest.len(), value))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;
    use serde::Deserialize;

    use super::*;
    use crate::read::Source;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Pair {
        a: String,
        b: Option<String>,
    }

    #[test]
    fn a_long_block_gives_way_to_a_marker() {
        let long = "x".repeat(LEAST_LENGTH);
        let (outline, blocks) = Blocks::lift(&format!("a: |\n  {long}\n\n   y\n \nb: |\n  z\n")).unwrap();
        assert_eq!(outline, format!("a: |\n  {MARKER}0\nb: |\n  z\n"));
        assert_eq!(blocks.take(&format!("{MARKER}0\n")), Some(Ok(format!("{long}\n\n y\n"))));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_library_alone_reads_the_same(
            header in select(&["|", "|", "|\r", "|+", "|1", "> # c: |", "\"c: |", "&x |", "c: |"][..]),
            lines in vec(select(&[
                "  LONG\n", "  LONG\n", "    LONG\n", "  LONG", "\n", " \n", "  \n", "   \n", "  \tx\n", "\t\n", "\r\n",
                "  x\r\n", "  LONG\r\n", "  x\r\r\n", "  \u{85}é\n", " x\n", "# c\n", "  c: |\n", "b: |\n", "b: *x\n", "  \"\n", "  \u{E000}block 0\n",
            ][..]), 1..6),
        ) {
            let text = format!("a: {header}\n{}", lines.concat().replace("LONG", &"x".repeat(LEAST_LENGTH)));
            let source = Source::select(&text, 1).unwrap();
            prop_assert_eq!(source.deserialize::<Pair>().ok(), source.deserialize_with(&Blocks::default()).ok());
        }
    }
}
