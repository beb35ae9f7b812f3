//! Finds a file's documents by their markers, so that a fault in one never stops another.

use std::ops::Range;

/// Whether a line says nothing: it is blank, a comment or a directive.
fn is_idle(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#') || line.starts_with('%')
}

/// The start of each line that is the marker `marker`. No scalar can hold such a line.
fn markers<'a>(text: &'a str, marker: &'static str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(text.as_bytes(), marker).filter(move |&at| {
        (at == 0 || text[..at].ends_with(['\n', '\r']))
            && text[at + 3..].chars().next().is_none_or(char::is_whitespace)
    })
}

/// The span of each document.
pub(super) fn documents(text: &str) -> Vec<Range<usize>> {
    let mut cuts: Vec<usize> =
        markers(text, "---").chain(markers(text, "...")).chain([0, text.len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let document = |cut: &[usize]| {
        let piece = &text[cut[0]..cut[1]];
        let start = if piece.starts_with("...") { cut[0] + 3 } else { cut[0] };
        (!text[start..cut[1]].lines().all(is_idle)).then_some(start..cut[1])
    };
    cuts.windows(2).filter_map(document).collect()
}

/// The tag that starts a document, and its line there.
pub(super) fn tag(document: &str) -> Option<(usize, &str)> {
    let lines = document.strip_prefix("---").unwrap_or(document).lines();
    let (index, line) = lines.enumerate().find(|(_, line)| !is_idle(line))?;
    line.split_whitespace().next().filter(|word| word.starts_with('!')).map(|tag| (index + 1, tag))
}
