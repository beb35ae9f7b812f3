//! Refuses deeply nested brackets, and heaps of directives, before the YAML library spends minutes on them.
//!
//! Brackets in comments and scalars do not count, so this follows just enough of YAML to skip those.

use std::borrow::Cow;

use crate::limits::{DIRECTIVES, FLOW_NESTING};
use crate::{Error, ErrorKind, Location, Result};

#[derive(Default)]
struct Scanner {
    depth: usize,
    /// The quote that an earlier line left open.
    quote: Option<u8>,
    /// The column of the last key or dash.
    parent: Option<usize>,
    /// Whether a block or plain scalar has begun, which takes every line further in than `parent`.
    in_scalar: bool,
    /// Whether a plain scalar within brackets has begun, in which a quote is an ordinary character.
    in_word: bool,
}

/// Beside CR and LF, the library ends a line at each of these.
const OTHER_BREAKS: [&str; 3] = ["\u{85}", "\u{2028}", "\u{2029}"];

pub(super) fn check(text: &str) -> Result<()> {
    let mut bytes = Cow::Borrowed(text.as_bytes());
    if !text.is_ascii() {
        for (at, found) in OTHER_BREAKS.iter().flat_map(|other| text.match_indices(other)) {
            bytes.to_mut()[at..at + found.len()].fill(b'\n');
        }
    }
    let refuse = |what: &str, limit: usize, at: usize| {
        let message = format!("{what} past the limit of {limit}");
        Err(Error::new(ErrorKind::Limit, message).at(Location::of_offset(text, at)))
    };
    let starts_line = |&at: &usize| at > 0 && matches!(bytes[at - 1], b'\n' | b'\r');
    if let Some(at) = memchr::memchr_iter(b'%', &bytes).filter(starts_line).nth(DIRECTIVES) {
        return refuse("lines that start with `%` go", DIRECTIVES, at);
    }
    if memchr::memchr2_iter(b'[', b'{', &bytes).nth(FLOW_NESTING).is_none() {
        return Ok(());
    }
    let mut scanner = Scanner::default();
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', &bytes).chain([bytes.len()]) {
        if let Some(column) = scanner.line(&bytes[start..end]) {
            return refuse("brackets nest", FLOW_NESTING, start + column);
        }
        start = end + 1;
    }
    Ok(())
}

impl Scanner {
    /// Scans a line, and returns the column of a bracket that is too deep.
    fn line(&mut self, line: &[u8]) -> Option<usize> {
        let mut at = line.iter().position(|&byte| byte != b' ')?;
        if self.in_scalar && self.parent.is_some_and(|parent| at > parent) {
            return None;
        }
        self.in_scalar = false;
        let ends_word = |at: usize| line.get(at).is_none_or(u8::is_ascii_whitespace);
        // Where the scalar began that a colon would make a key.
        let mut word = None;
        while let Some(&byte) = line.get(at) {
            match (self.quote, byte) {
                (Some(b'"'), b'\\') => at += 1,
                (Some(quote), _) => self.quote = (byte != quote).then_some(quote),
                (None, b' ' | b'\t') => {}
                (None, b'#') if at == 0 || ends_word(at - 1) => break,
                (None, b':') if ends_word(at + 1) || (self.depth > 0 && !self.in_word) => {
                    self.parent = if self.depth == 0 { word.take().or(Some(at)) } else { self.parent };
                    (self.in_word, self.in_scalar) = (false, false);
                }
                (None, _) if self.in_scalar => {}
                (None, b'[' | b'{') if self.depth == FLOW_NESTING => return Some(at),
                (None, b'[' | b'{') => (self.depth, self.in_word) = (self.depth + 1, false),
                (None, b']' | b'}') => (self.depth, self.in_word) = (self.depth.saturating_sub(1), false),
                (None, b',') => self.in_word = false,
                (None, _) if self.in_word => {}
                (None, b'-' | b'?') if ends_word(at + 1) => {
                    self.parent = if self.depth == 0 { Some(at) } else { self.parent }
                }
                (None, b'-') if line.starts_with(b"---") && at == 0 => at += 2,
                (None, b'!' | b'&') => {
                    at += line[at + 1..].iter().take_while(|byte| !b" \t[]{},".contains(byte)).count()
                }
                (None, b'"' | b'\'') => (self.quote, word) = (Some(byte), word.or(Some(at))),
                (None, _) if self.depth > 0 => self.in_word = true,
                (None, _) => (self.in_scalar, word) = (true, Some(at)),
            }
            at += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_text_do_not_count() {
        let open = "[{".repeat(100);
        let text = format!(
            "A: |\n  {open}\n\n  \"\nB: '{open}'' {open}'\nC: x{open} # {open}\nD: [ \"\\\"{open}\" ]\n"
        );
        assert_eq!(check(&text), Ok(()));
    }

    #[test]
    fn closing_brackets_in_text_hide_nothing() {
        for level in ["[", "{a: ", "[ \"]\", ", "[ it's, ", "[ # ]\n ", "[ # ]\u{2028} ", "[ # ]\u{85} "] {
            let text = format!("--- !spirv\nA: |\n  '\nB:\n  - C: {}", level.repeat(100));
            assert_eq!(check(&text).map_err(|error| error.kind()), Err(ErrorKind::Limit), "{level}");
        }
    }
}
