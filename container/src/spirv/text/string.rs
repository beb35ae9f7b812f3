//! Literal strings as text. Line breaks stay as they are, so that source is readable; whatever a
//! YAML block or a terminal would alter is escaped. spirv-dis escapes only `"` and `\`, so its
//! strings mean the same here.

use std::borrow::Cow;
use std::fmt::Write;

use crate::spirv::words::string_bytes;
use crate::value::needs_escape;

/// Appends a string operand in quotes. Padding that is not zero follows a `\x00`.
pub(super) fn print(words: &[u32], out: &mut String) {
    let bytes = string_bytes(words);
    let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    out.push('"');
    for chunk in bytes[..end].utf8_chunks() {
        print_text(chunk.valid(), out);
        print_bytes(chunk.invalid(), out);
    }
    out.push('"');
}

fn print_text(mut text: &str, out: &mut String) {
    let special = |byte| !matches!(byte, b' '..=b'~' | b'\n' | b'\t') || matches!(byte, b'"' | b'\\');
    while let Some(at) = text.bytes().position(special) {
        out.push_str(&text[..at]);
        let mut rest = text[at..].chars();
        match rest.next() {
            Some(quoted @ ('"' | '\\')) => out.extend(['\\', quoted]),
            Some('\r') => out.push_str("\\r"),
            Some(odd) if needs_escape(odd) => print_bytes(odd.encode_utf8(&mut [0; 4]).as_bytes(), out),
            plain => out.extend(plain),
        }
        text = rest.as_str();
    }
    out.push_str(text);
}

fn print_bytes(bytes: &[u8], out: &mut String) {
    for byte in bytes {
        let _ = write!(out, "\\x{byte:02X}");
    }
}

/// The bytes that the text between the quotes stands for, or the offset of a bad `\x`.
pub(super) fn unescape(text: &str) -> Result<Cow<'_, [u8]>, usize> {
    let text = text.as_bytes();
    let (mut bytes, mut done) = (Vec::new(), 0);
    while let Some(run) = memchr::memchr(b'\\', &text[done..]) {
        let at = done + run;
        let digit = |index| text.get(at + index).and_then(|&d| char::from(d).to_digit(16)).ok_or(at);
        let (byte, length) = match *text.get(at + 1).ok_or(at)? {
            b'x' => ((digit(2)? << 4 | digit(3)?) as u8, 4),
            b'r' => (b'\r', 2),
            b'n' => (b'\n', 2),
            b't' => (b'\t', 2),
            other => (other, 2),
        };
        bytes.extend_from_slice(&text[done..at]);
        bytes.push(byte);
        done = at + length;
    }
    if done == 0 {
        return Ok(Cow::Borrowed(text));
    }
    bytes.extend_from_slice(&text[done..]);
    Ok(Cow::Owned(bytes))
}
