//! Splits assembly text into tokens.

use crate::value::escape_controls;
use crate::{Error, Result};

/// What a token starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `%name`, as an operand.
    Id,
    /// `%name =`.
    Definition,
    /// `"text"`.
    String,
    /// `!number`.
    Immediate,
    /// `OpName`.
    Opcode,
    /// A number, an enumerant or anything else.
    Word,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without the `%`, `!` or quotes.
    pub text: &'a str,
    /// The offset of the first byte.
    pub at: usize,
}

impl Token<'_> {
    /// The token as a message names it.
    pub fn describe(self) -> String {
        let sigil = match self.kind {
            Kind::String => return "a string".into(),
            Kind::End => return "the end of the text".into(),
            Kind::Id | Kind::Definition => "%",
            Kind::Immediate => "!",
            Kind::Opcode | Kind::Word => "",
        };
        format!("`{sigil}{}`", escape_controls(&self.text[..self.text.floor_char_boundary(80)]))
    }
}

const NAME: u8 = 1;
const WORD: u8 = 2;
const SPACE: u8 = 4;

/// Which runs each byte can continue.
static CLASSES: [u8; 256] = {
    let mut classes = [WORD; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | b'-' => NAME | WORD,
            b' ' | b'\t' | b'\r' | b'\n' => SPACE,
            b';' => 0,
            _ => WORD,
        };
        byte += 1;
    }
    classes
};

pub(super) struct Lexer<'a> {
    pub source: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0 }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn skip(&mut self, class: u8) {
        let rest = &self.source.as_bytes()[self.at..];
        self.at +=
            rest.iter().position(|&byte| CLASSES[usize::from(byte)] & class == 0).unwrap_or(rest.len());
    }

    #[inline]
    fn take(&mut self, sigil_length: usize, class: u8) -> &'a str {
        self.at += sigil_length;
        let start = self.at;
        self.skip(class);
        &self.source[start..self.at]
    }

    #[inline]
    pub fn next(&mut self) -> Result<Token<'a>> {
        loop {
            self.skip(SPACE);
            let at = self.at;
            let (kind, text) = match self.source.as_bytes()[at..] {
                [] => (Kind::End, ""),
                [b'%', ..] => self.id(),
                [b'O', b'p', b'A'..=b'Z', ..] => (Kind::Opcode, self.take(0, NAME)),
                [b'"', ..] => (Kind::String, self.string()?),
                [b'!', ..] => (Kind::Immediate, self.take(1, WORD)),
                [b';', ref comment @ ..] => {
                    self.at += 1 + memchr::memchr(b'\n', comment).unwrap_or(comment.len());
                    continue;
                }
                _ => (Kind::Word, self.take(0, WORD)),
            };
            return Ok(Token { kind, text, at });
        }
    }

    #[inline]
    fn id(&mut self) -> (Kind, &'a str) {
        let name = self.take(1, NAME);
        self.skip(SPACE);
        let defines = self.peek() == Some(b'=');
        self.at += usize::from(defines);
        (if defines { Kind::Definition } else { Kind::Id }, name)
    }

    fn string(&mut self) -> Result<&'a str> {
        let (bytes, start) = (self.source.as_bytes(), self.at + 1);
        let mut at = start;
        while let Some(run) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
            at += run;
            if bytes[at] == b'"' {
                self.at = at + 1;
                return Ok(&self.source[start..at]);
            }
            at += 2;
        }
        Err(error_at(self.source, self.at, "this string has no closing quote"))
    }

    /// The text between the brackets that follow the last token on its line.
    pub fn bracketed(&mut self) -> Option<&'a str> {
        let rest = self.source[self.at..].trim_start_matches(' ').strip_prefix('(')?;
        let (inside, after) = rest.split_once(')')?;
        self.at = self.source.len() - after.len();
        Some(inside)
    }

    pub fn starts_line(&self, token: Token<'_>) -> bool {
        let before = self.source[..token.at].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }
}

/// An error at a byte of `source`.
#[cold]
pub(super) fn error_at(source: &str, at: usize, message: impl Into<String>) -> Error {
    let before = &source[..at];
    let line = before.rsplit('\n').next().unwrap_or_default();
    Error::invalid(message).at_position(before.matches('\n').count() + 1, line.chars().count() + 1)
}
