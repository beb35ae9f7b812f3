//! Text as a YAML scalar that reads back the same and is safe on a terminal.

use std::fmt::Write;

use shaderbox_container::value::needs_escape;

use super::{INDENT, Out};

/// Whether another reader would take `text` for a number, a truth value or null.
fn looks_typed(text: &str) -> bool {
    let is_radix = |prefix, radix| {
        text.strip_prefix(prefix)
            .is_some_and(|digits: &str| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)))
    };
    matches!(text, "null" | "Null" | "NULL" | "true" | "True" | "TRUE" | "false" | "False" | "FALSE")
        || matches!(text, ".nan" | ".NaN" | ".NAN" | ".inf" | ".Inf" | ".INF")
        || (text.starts_with(|c: char| c.is_ascii_digit() || c == '.') && text.parse::<f64>().is_ok())
        || is_radix("0x", 16)
        || is_radix("0o", 8)
}

/// Prints text on one line, quoted where LLVM would quote it. In flow style a comma needs quotes too.
pub(super) fn scalar(out: &mut String, text: &str, in_flow: bool) {
    let is_plain =
        |byte: u8| byte.is_ascii_alphanumeric() || b"_-^. \t".contains(&byte) || (byte == b',' && !in_flow);
    if text.bytes().all(is_plain)
        && text.trim() == text
        && !text.is_empty()
        && !text.starts_with(['-', ','])
        && !looks_typed(text)
    {
        out.push_str(text);
    } else if text.is_ascii() && !text.contains(needs_escape) {
        out.push('\'');
        out.push_str(&text.replace('\'', "''"));
        out.push('\'');
    } else {
        out.push('"');
        escape(out, text);
        out.push('"');
    }
}

fn escape(out: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\0' => out.push_str("\\0"),
            '\x07' => out.push_str("\\a"),
            '\x08' => out.push_str("\\b"),
            '\x0B' => out.push_str("\\v"),
            '\x0C' => out.push_str("\\f"),
            '\x1B' => out.push_str("\\e"),
            '\t' => out.push_str("\\t"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            _ if needs_escape(c) => {
                let _ = if c <= '\u{FF}' {
                    write!(out, "\\x{:02X}", c as u32)
                } else {
                    write!(out, "\\u{:04X}", c as u32)
                };
            }
            _ => out.push(c),
        }
    }
}

/// Whether a literal block holds `text` unchanged.
pub(crate) fn fits_block(text: &str) -> bool {
    // Nearly all text is plain ASCII, which this form of the test passes many bytes at a time.
    let is_plain = |chunk: &[u8]| {
        chunk.iter().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
    };
    (text.as_bytes().chunks(256).all(is_plain) || !text.contains(|c| c != '\n' && needs_escape(c)))
        && !text.trim().is_empty()
}

/// Prints text of several lines, each on a line of its own that starts at `indent`.
pub(super) fn lines(out: &mut Out<'_>, text: &str, indent: usize) {
    let margin = " ".repeat(indent);
    if !fits_block(text) {
        return quoted_lines(out, text, &margin);
    }
    out.push_str(" |");
    if text.trim_start_matches('\n').starts_with([' ', '\t']) {
        let _ = write!(out, "{INDENT}");
    }
    let body = text.strip_suffix('\n');
    out.push_str(match body {
        None => "-\n",
        Some(body) if body.ends_with('\n') => "+\n",
        Some(_) => "\n",
    });
    let body = body.unwrap_or(text);
    out.expect(body.len() + body.len() / 4);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', body.as_bytes()).chain([body.len()]) {
        if end > start {
            out.push_str(&margin);
            out.push_str(&body[start..end]);
        }
        out.push('\n');
        out.spill();
        start = end + 1;
    }
}

/// A block cannot hold a carriage return or a control character, but a quoted string can, and it
/// may still break after each line.
fn quoted_lines(out: &mut String, text: &str, margin: &str) {
    out.push_str(" \"");
    for line in text.split_inclusive('\n') {
        out.push_str("\\\n");
        out.push_str(margin);
        if line.starts_with(' ') {
            out.push('\\');
        }
        escape(out, line);
    }
    out.push_str("\"\n");
}
