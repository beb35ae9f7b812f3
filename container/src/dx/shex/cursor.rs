//! A position in a listing, and the small things that can be read there.

use super::literal;
use super::syntax::{Field, Names, UNNAMED};
use crate::value::{escape_controls, unknown_name};
use crate::{Error, Result};

pub(super) struct Cursor<'a> {
    text: &'a str,
    /// Always between characters: only ASCII is stepped over singly.
    pub at: usize,
}

/// Whether a byte can be part of a mnemonic or a number.
pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The next byte, or a line end after the last.
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(b'\n')
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| wanted(byte)).count();
        self.at += length;
        &rest[..length]
    }

    /// Skips spaces, and returns the byte after them.
    pub fn skip_spaces(&mut self) -> u8 {
        while matches!(self.peek(), b' ' | b'\t' | b'\r') {
            self.at += 1;
        }
        self.peek()
    }

    /// Skips spaces and a comment, and says whether the line ends there.
    pub fn at_line_end(&mut self) -> bool {
        if self.skip_spaces() == b'/' && self.rest().starts_with("//") {
            self.take_while(|byte| byte != b'\n');
        }
        self.peek() == b'\n'
    }

    /// Skips blank lines and comments, and says whether anything follows.
    pub fn skip_lines(&mut self) -> bool {
        while self.at_line_end() {
            if self.at == self.text.len() {
                return false;
            }
            self.at += 1;
        }
        true
    }

    /// Takes a punctuation mark, after any spaces.
    pub fn eat(&mut self, mark: u8) -> bool {
        let found = self.skip_spaces() == mark;
        self.at += usize::from(found);
        found
    }

    /// Takes `pattern` in any letter case. Its spaces are optional, and more may precede punctuation.
    pub fn eat_text(&mut self, pattern: &str) -> bool {
        let start = self.at;
        for byte in pattern.bytes() {
            if !is_word(byte) {
                self.skip_spaces();
            }
            if byte != b' ' {
                if !self.peek().eq_ignore_ascii_case(&byte) {
                    self.at = start;
                    return false;
                }
                self.at += 1;
            }
        }
        true
    }

    pub fn expect(&mut self, pattern: &str) -> Result<()> {
        if self.eat_text(pattern) { Ok(()) } else { Err(self.expected(&format!("`{}`", pattern.trim()))) }
    }

    /// Takes the longest of `names` that comes next, and returns its position among them.
    pub fn choice(&mut self, names: Names) -> Result<u32> {
        let start = self.at;
        let mut longest = None;
        for (value, name) in (0..).zip(names) {
            if *name != UNNAMED && self.eat_text(name) {
                longest = longest.max(Some((self.at, value)));
                self.at = start;
            }
        }
        let Some((end, value)) = longest else {
            let known = names.iter().copied().filter(|&name| name != UNNAMED);
            let message = match self.take_while(is_word) {
                "" => format!("expected one of {}", known.collect::<Vec<_>>().join(", ")),
                word => unknown_name("word", word, known),
            };
            return Err(self.error_at(start, message));
        };
        self.at = end;
        Ok(value)
    }

    /// Takes a numeral and hands it to `parse`.
    pub fn numeral<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.skip_spaces();
        let start = self.at;
        parse(self.take_while(|byte| is_word(byte) || matches!(byte, b'.' | b'-' | b'+'))).ok_or_else(|| {
            self.at = start;
            self.expected(what)
        })
    }

    pub fn number(&mut self) -> Result<u32> {
        self.skip_spaces();
        let start = self.at;
        literal::parse_number(self.take_while(|byte| byte.is_ascii_alphanumeric())).ok_or_else(|| {
            self.at = start;
            self.expected("a number from 0 to 4294967295")
        })
    }

    /// A number, placed in `field`.
    pub fn number_in(&mut self, field: Field) -> Result<u32> {
        self.skip_spaces();
        let start = self.at;
        match self.number()? {
            number if number <= field.max() => Ok(field.put(number)),
            number => {
                Err(self.error_at(start, format!("{number} does not fit here; the most is {}", field.max())))
            }
        }
    }

    /// Items between commas up to `close`, on one line or several.
    pub fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            self.skip_lines();
            if self.eat(close) {
                return Ok(());
            }
            item(self)?;
            let end = self.at;
            self.skip_lines();
            if !self.eat(b',') && self.peek() != close {
                self.at = end;
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
        }
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Error {
        const MOST_SHOWN: usize = 24;
        if self.at_line_end() {
            return self.error_at(self.at, format!("expected {what} before the end of the line"));
        }
        let found: String =
            self.rest().chars().take(MOST_SHOWN).take_while(|c| !c.is_ascii_whitespace()).collect();
        self.error_at(self.at, format!("expected {what}, found `{}`", escape_controls(&found)))
    }

    #[cold]
    pub fn error_at(&self, at: usize, message: impl Into<String>) -> Error {
        let before = &self.text[..at];
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        Error::invalid(message).at_position(before.matches('\n').count() + 1, column + 1)
    }
}
