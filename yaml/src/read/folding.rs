//! Refuses a listing whose lines YAML would join, so that one comment took in the code after it.

use memchr::memmem;

use crate::{Error, ErrorKind, Location, Result};

/// The keys of text that has comments.
const KEYS: [&str; 2] = ["instructions", "ir"];
/// YAML libraries break a line that would pass about this column, and mean it to be joined again.
const WRAP_COLUMN: usize = 72;

pub(super) fn check(text: &str) -> Result<()> {
    let bytes = text.as_bytes();
    if !bytes.contains(&b';') && memmem::find(bytes, b"//").is_none() {
        return Ok(());
    }
    let mut lines = text.lines().enumerate().peekable();
    while let Some((index, line)) = lines.next() {
        let entry = line.trim_start_matches([' ', '-']);
        let (key, value) = entry.split_once(':').unwrap_or(("", entry));
        let value = value.trim_start();
        let is_listing = KEYS.iter().any(|listing| key.eq_ignore_ascii_case(listing));
        if !is_listing && !value.starts_with(['|', '>']) {
            continue;
        }
        let column = line.len() - if key.is_empty() { line.trim_start() } else { entry }.len();
        let is_within = |(_, line): &(usize, &str)| line.bytes().take(column + 1).all(|byte| byte == b' ');
        let mut body = std::iter::from_fn(|| lines.next_if(is_within)).map(|(_, line)| line);
        // The value may start on a later line, after YAML's own comments.
        let has_value = |text: &str| !matches!(text.trim_start().chars().next(), None | Some('#'));
        let (mut before, value) = match has_value(value) {
            true => (line, value),
            false => body.find(|line| has_value(line)).map_or(("", ""), |line| (line, line.trim_start())),
        };
        if !is_listing || value.starts_with(['|', '"', '\'', '&', '!']) {
            body.for_each(drop);
            continue;
        }
        if body.any(|next| swallows(std::mem::replace(&mut before, next), next)) {
            let message = format!(
                "YAML joins the lines below into one, so that a comment hides the code after it; write `{key}: |`"
            );
            return Err(Error::new(ErrorKind::Document, message).at(Location::new(
                text,
                index + 1,
                column + 1,
            )));
        }
    }
    Ok(())
}

/// Whether `line` has a comment, and was not broken before `next` for its length.
fn swallows(line: &str, next: &str) -> bool {
    let has_comment = line.contains(';') || line.contains("//");
    has_comment && next.split_whitespace().next().is_some_and(|word| line.len() + word.len() < WRAP_COLUMN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_that_would_take_in_the_next_line_is_refused() {
        for head in ["Instructions:", "IR: >", "- ir: >-", "IR: OpNop"] {
            let error = check(&format!("A: 1\n{head}\n    OpNop ; one\n    OpReturn\n")).unwrap_err();
            assert_eq!(error.location().unwrap().line, 2, "{head}");
        }
    }

    #[test]
    fn a_block_may_start_on_a_later_line() {
        for head in ["IR:\n  |", "IR: # see http://example.com\n  # a; b\n  |"] {
            assert_eq!(check(&format!("{head}\n  ret void ; one\n  }}\n")), Ok(()), "{head}");
        }
    }

    #[test]
    fn lines_that_stay_apart_or_were_wrapped_are_taken() {
        let wrapped = format!("IR: >\n  ret void ; {}\n  more\n", "word ".repeat(13));
        let within_a_block = "Text: |\n  IR:\n    a ; b\n    c\nList:\n- |\n  IR:\n    a ; b\n    c\n";
        for text in ["IR: |\n  a ; b\n  c\n", "IR: >\n  a ; b\n\n  c ; d\nB: 1\n", &wrapped, within_a_block] {
            assert_eq!(check(text), Ok(()), "{text}");
        }
    }
}
