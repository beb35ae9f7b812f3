//! Fixed and variable-width integers, least significant bit first.

use byteorder::{ByteOrder, LittleEndian};

use super::Error;

/// The widest field that one read or write moves.
pub(super) const MAX_WIDTH: u32 = 32;

/// Reads bits. Past the end it reads zeros, so that callers check once a record, not once a field.
#[derive(Clone, Copy)]
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    #[inline(always)]
    pub(super) fn remaining(&self) -> u64 {
        self.length().saturating_sub(self.position)
    }

    fn length(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    #[inline(always)]
    pub(super) fn error(&self, cause: &'static str) -> Error {
        let bit = self.position.min(self.length());
        Error { bit, cause }
    }

    /// Fails if an earlier read went past the end.
    #[inline(always)]
    pub(super) fn check_end(&self) -> Result<(), Error> {
        if self.position > self.length() {
            return Err(self.error("the stream is cut short"));
        }
        Ok(())
    }

    /// At least 57 bits from the current position.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = (self.position / 8) as usize;
        let word = match self.bytes.get(start..start + 8) {
            Some(word) => LittleEndian::read_u64(word),
            None => last_bytes(self.bytes, start),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    /// Appends `count` fields of `width` bits, which is not zero. Text is stored so, and is much of a file.
    #[inline(always)]
    pub(super) fn fixed_run(&mut self, width: u32, count: usize, fields: &mut Vec<u64>) {
        let start = fields.len();
        fields.resize(start + count, 0);
        let new = &mut fields[start..];
        let (groups, rest) = if width == 8 { new.as_chunks_mut::<4>() } else { (&mut [][..], new) };
        groups.fill_with(|| (self.fixed(32) as u32).to_le_bytes().map(u64::from));
        rest.fill_with(|| self.fixed(width));
    }

    /// Reads chunks of `width` bits, where the top bit of each says that another follows.
    #[inline(always)]
    pub(super) fn vbr(&mut self, width: u32) -> Result<u64, Error> {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        if chunk < more {
            return Ok(chunk);
        }
        let (mut value, mut shift) = (chunk - more, 0);
        while chunk >= more {
            shift += width - 1;
            if shift >= u64::BITS {
                return Err(self.error("a number is wider than 64 bits"));
            }
            chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
        }
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn last_bytes(bytes: &[u8], start: usize) -> u64 {
    let tail = bytes.get(start..).unwrap_or_default();
    tail.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Writes bits.
#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    /// How many bits of `pending` are used; below 32 between calls.
    used: u32,
}

impl BitWriter {
    #[inline(always)]
    pub(super) fn fixed(&mut self, value: u64, width: u32) {
        debug_assert!(width <= MAX_WIDTH && value >> width == 0);
        self.pending |= value << self.used;
        self.used += width;
        if self.used >= 32 {
            let word = self.pending as u32;
            self.bytes.extend_from_slice(&word.to_le_bytes());
            self.pending >>= 32;
            self.used -= 32;
        }
    }

    #[inline(always)]
    pub(super) fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    /// Writes each field in `width` bits.
    #[inline(always)]
    pub(super) fn fixed_run(&mut self, fields: &[u64], width: u32) {
        let (groups, rest) = if width == 8 { fields.as_chunks::<4>() } else { (&[][..], fields) };
        groups.iter().for_each(|[a, b, c, d]| self.fixed(a | b << 8 | c << 16 | d << 24, 32));
        rest.iter().for_each(|&field| self.fixed(field, width));
    }

    /// Pads to a whole word, and returns the length in bytes.
    pub(super) fn align(&mut self) -> usize {
        if self.used > 0 {
            self.fixed(0, 32 - self.used);
        }
        self.bytes.len()
    }

    pub(super) fn patch(&mut self, offset: usize, word: u32) {
        LittleEndian::write_u32(&mut self.bytes[offset..], word);
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }
}
