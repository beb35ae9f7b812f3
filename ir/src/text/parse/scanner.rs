//! Reading tokens. The scanner always rests at the start of one, past spaces and comments.

use std::borrow::Cow;

use crate::{Error, Place, Result};

/// Whether each byte can be part of a keyword, number or unquoted name.
const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// How much of an unexpected token a message quotes, in characters.
const QUOTED_CHARACTERS: usize = 40;

/// How far [`Scanner::text_through`] looks.
const LONGEST_REMEMBERED: usize = 512;

const SHORTEST_STATEMENT: &str = "ret void";

pub(super) struct Scanner<'a> {
    text: &'a str,
    /// The offset of the next token.
    pub(super) at: usize,
    /// The line of the next token.
    pub(super) line: u32,
    /// The end of the last token.
    previous_end: usize,
    /// How far [`Self::lines_in_body`] has looked.
    counted_to: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut scanner = Self {
            text: text.trim_start_matches('\u{FEFF}'),
            at: 0,
            line: 1,
            previous_end: 0,
            counted_to: 0,
        };
        scanner.advance(0);
        scanner
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The byte `ahead` of the token's start; 0 at the end.
    #[inline(always)]
    pub(super) fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> u8 {
        self.byte(0)
    }

    pub(super) fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    /// Passes a token of `len` bytes.
    #[inline(always)]
    pub(super) fn advance(&mut self, len: usize) {
        self.at += len;
        self.previous_end = self.at;
        self.at += usize::from(self.peek() == b' ');
        if matches!(self.peek(), 0..=b' ' | b';') {
            self.skip_spaces();
        }
    }

    fn skip_spaces(&mut self) {
        if let [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] = self.rest() {
            (self.at, self.line) = (self.at + 3, self.line + 1);
            return;
        }
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => (self.at, self.line) = (self.at + 1, self.line + 1),
                b';' => self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len()),
                _ => return,
            }
        }
    }

    /// Passes the sigil of a name, which no space may follow.
    #[inline(always)]
    pub(super) fn skip_sigil(&mut self) {
        self.at += 1;
    }

    /// The spaces and comments before the next token.
    pub(super) fn gap(&self) -> &'a str {
        &self.text[self.previous_end..self.at]
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Error {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    /// The next word, without passing it; empty if something else comes next.
    #[inline(always)]
    pub(super) fn word(&self) -> &'a str {
        let len = self.rest().iter().take_while(|&&byte| IN_WORD[usize::from(byte)]).count();
        self.text.get(self.at..self.at + len).unwrap_or_default()
    }

    /// The next byte and the word after it, without passing them.
    #[inline(always)]
    pub(super) fn sigil_word(&self) -> &'a str {
        let len = self.rest().iter().skip(1).take_while(|&&byte| IN_WORD[usize::from(byte)]).count();
        self.text.get(self.at..=self.at + len).unwrap_or_default()
    }

    /// Passes the next word if `read` knows it.
    #[inline(always)]
    pub(super) fn keyword<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.word();
        let meaning = read(word)?;
        self.advance(word.len());
        Some(meaning)
    }

    /// [`Self::keyword`], or an error that `what` was expected.
    #[inline]
    pub(super) fn expect_keyword<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        self.keyword(read).ok_or_else(|| self.expected(what))
    }

    #[inline(always)]
    pub(super) fn at_word(&self, word: &str) -> bool {
        self.rest().starts_with(word.as_bytes()) && !IN_WORD[usize::from(self.byte(word.len()))]
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    #[cold]
    fn expected_word(&self, word: &str) -> Error {
        self.expected(&format!("`{word}`"))
    }

    /// Passes a comma if `is_wanted` accepts the first byte after it.
    #[inline]
    pub(super) fn eat_comma_before(&mut self, is_wanted: impl FnOnce(u8) -> bool) -> bool {
        let saved = (self.at, self.line, self.previous_end);
        let found = self.eat(b',') && is_wanted(self.peek());
        if !found {
            (self.at, self.line, self.previous_end) = saved;
        }
        found
    }

    /// Passes a word of up to 7 digits, if that comes next, reading them all at once.
    #[inline(always)]
    pub(super) fn few_digits(&mut self) -> Option<u32> {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let bytes = self.text.as_bytes().get(self.at..)?.first_chunk()?;
        let values = u64::from_le_bytes(*bytes) ^ (u64::from(b'0') * EACH);
        // The high half of a byte is set here if its value is over 9.
        let len = ((values | values.wrapping_add(6 * EACH)) & (0xF0 * EACH)).trailing_zeros() as usize / 8;
        if len == 0 || IN_WORD[usize::from(*bytes.get(len)?)] {
            return None;
        }
        self.advance(len);
        let digits = values << (64 - 8 * len);
        let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
        Some((fours.wrapping_mul(10_000) + (fours >> 32)) as u32)
    }

    /// A whole number that fits `T`.
    #[inline(always)]
    pub(super) fn number<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let start = self.at;
        let value = match self.few_digits() {
            Some(value) => value.into(),
            None => self.long_number()?,
        };
        T::try_from(value).map_err(|_| self.out_of_range(start, value))
    }

    fn long_number(&mut self) -> Result<i128> {
        self.expect_keyword("a whole number", |word| word.parse().ok())
    }

    #[cold]
    fn out_of_range(&self, offset: usize, value: i128) -> Error {
        self.error_at(offset, format!("{value} is out of range here"))
    }

    /// The next token as a decimal or hexadecimal float, whose exponent may hold a `+`.
    pub(super) fn float_word(&self) -> &'a str {
        let len = self.rest().iter().take_while(|&&byte| IN_WORD[usize::from(byte)] || byte == b'+').count();
        self.text.get(self.at..self.at + len).unwrap_or_default()
    }

    /// The text up to and with the next `close`, if that is near and on this line.
    #[inline]
    pub(super) fn text_through(&self, close: u8) -> Option<&'a str> {
        let near = &self.rest()[..self.rest().len().min(LONGEST_REMEMBERED)];
        let end = memchr::memchr2(close, b'\n', near).filter(|&end| near[end] == close)?;
        self.text.get(self.at..=self.at + end)
    }

    /// Where the last token ends.
    pub(super) fn previous_end(&self) -> usize {
        self.previous_end
    }

    /// About how many lines come before the `}` that ends a function. No text is counted twice.
    pub(super) fn lines_in_body(&mut self) -> usize {
        if self.at < self.counted_to {
            return 0;
        }
        let rest = self.rest();
        let body = &rest[..memchr::memmem::find(rest, b"\n}").unwrap_or(rest.len())];
        self.counted_to = self.at + body.len();
        (memchr::memchr_iter(b'\n', body).count() + 1).min(body.len() / SHORTEST_STATEMENT.len())
    }

    /// Whether a label, `name:`, comes next.
    pub(super) fn at_label(&self) -> bool {
        self.peek() == b'"' || self.byte(self.word().len()) == b':'
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let Some(rest) = self.rest().strip_prefix(b"\"") else {
            return Err(self.expected("a string in double quotes"));
        };
        let plain = memchr::memchr3(b'"', b'\n', b'\\', rest).filter(|&len| rest[len] == b'"');
        if let Some(len) = plain {
            self.advance(len + 2);
            return Ok(Cow::Borrowed(&rest[..len]));
        }
        let len = memchr::memchr(b'"', rest).ok_or_else(|| self.error("this string has no closing quote"))?;
        self.line += memchr::memchr_iter(b'\n', &rest[..len]).count() as u32;
        self.advance(len + 2);
        Ok(unescape(&rest[..len]))
    }

    /// `!name`, which may hold escapes.
    pub(super) fn metadata_name(&mut self) -> Result<Cow<'a, [u8]>> {
        self.skip_sigil();
        let rest = self.rest();
        let len = rest.iter().take_while(|&&byte| IN_WORD[usize::from(byte)] || byte == b'\\').count();
        if len == 0 {
            return Err(self.expected("a name after `!`"));
        }
        self.advance(len);
        Ok(unescape(&rest[..len]))
    }

    /// Passes `(...)`, and gives the text inside.
    pub(super) fn bracketed(&mut self) -> Result<&'a str> {
        let open = self.at;
        self.expect(b'(')?;
        let mut depth = 1usize;
        while depth != 0 {
            match self.peek() {
                _ if self.is_done() => return Err(self.error_at(open, "this bracket is never closed")),
                b'"' => _ = self.string()?,
                byte => {
                    depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
                    self.advance(self.text.ceil_char_boundary(self.at + 1) - self.at);
                }
            }
        }
        Ok(&self.text[open + 1..self.previous_end - 1])
    }

    /// The token at `offset`, for a message.
    pub(super) fn token_at(&self, offset: usize) -> String {
        let mut rest = self.text.get(offset..).unwrap_or_default().chars();
        let first = rest.next();
        let quoted = first == Some('"') || rest.as_str().starts_with('"');
        let goes_on = |it: &char| {
            if quoted {
                !matches!(it, ' ' | ',' | '(' | '\n')
            } else {
                it.is_ascii() && IN_WORD[*it as usize]
            }
        };
        let token = first.into_iter().chain(rest.take_while(goes_on)).take(QUOTED_CHARACTERS);
        token
            .map(|it| if it.is_ascii_graphic() { it.into() } else { it.escape_default().to_string() })
            .collect()
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        match self.is_done() {
            true => self.error_at(self.previous_end, format!("expected {what}, found the end of the text")),
            false => self.error(format!("expected {what}, found `{}`", self.token_at(self.at))),
        }
    }

    #[cold]
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.at, message)
    }

    #[cold]
    pub(super) fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() as u32 + 1;
        let column = before.chars().rev().take_while(|&it| it != '\n').count() as u32 + 1;
        Error::new(Place::Text { line, column }, message)
    }

    /// Moves an error that knows only its line to that line's first token.
    pub(super) fn refine(&self, error: Error) -> Error {
        let Place::Text { line, .. } = error.place() else {
            return error;
        };
        let text = self.text.split('\n').nth(line as usize - 1).unwrap_or_default();
        let column = text.chars().take_while(|it| it.is_whitespace()).count() as u32 + 1;
        Error::new(Place::Text { line, column }, error.message())
    }
}

/// Resolves `\\` and `\XX`; any other backslash stands for itself, as in LLVM.
fn unescape(mut rest: &[u8]) -> Cow<'_, [u8]> {
    if !rest.contains(&b'\\') {
        return Cow::Borrowed(rest);
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        let (byte, len) = match &rest[at + 1..] {
            [b'\\', ..] => (b'\\', 2),
            [high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                ((high << 4 | low) as u8, 3)
            }
            _ => (b'\\', 1),
        };
        bytes.extend_from_slice(&rest[..at]);
        bytes.push(byte);
        rest = &rest[at + len..];
    }
    bytes.extend_from_slice(rest);
    Cow::Owned(bytes)
}
