//! Writes a stream one entry at a time.

use super::abbreviation::{CHAR6_CODES, Scope, Tables, Tail};
use super::bits::{BitWriter, MAX_WIDTH};
use super::{
    Abbreviation, BLOCK_INFO, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, Entry, Operand, Record,
    SET_BLOCK_ID, TOP_LEVEL_WIDTH, UNABBREVIATED,
};

#[derive(Clone, Copy)]
struct OpenBlock {
    id: Option<u32>,
    width: u32,
    scope: Scope,
    /// The offset in bytes of the block's contents, which follow the word that holds its length.
    start: usize,
}

/// Builds a stream. No sequence of calls makes it store a record wrongly.
pub struct Writer {
    bits: BitWriter,
    tables: Tables,
    current: OpenBlock,
    outer: Vec<OpenBlock>,
    /// The block that [`BLOCK_INFO`] is defining abbreviations for.
    target: Option<u32>,
}

impl Writer {
    /// Starts a stream with its magic.
    pub fn new(magic: [u8; 4]) -> Self {
        let mut bits = BitWriter::default();
        bits.fixed(u32::from_le_bytes(magic).into(), 32);
        Self {
            bits,
            tables: Tables::default(),
            current: OpenBlock { id: None, width: TOP_LEVEL_WIDTH, scope: Scope::default(), start: 0 },
            outer: Vec::new(),
            target: None,
        }
    }

    /// Opens a block whose abbreviation ids take `width` bits, from 2 to 32.
    pub fn enter(&mut self, block: u32, width: u32) {
        let width = width.clamp(TOP_LEVEL_WIDTH, MAX_WIDTH);
        self.id(ENTER_BLOCK);
        self.bits.vbr(block.into(), 8);
        self.bits.vbr(width.into(), 4);
        let start = self.bits.align() + 4;
        self.bits.fixed(0, 32);
        self.outer.push(self.current);
        self.current = OpenBlock { id: Some(block), width, scope: self.tables.enter(block), start };
        self.target = None;
    }

    /// Closes the innermost block, if one is open.
    pub fn end(&mut self) {
        let Some(outer) = self.outer.pop() else {
            return;
        };
        self.id(END_BLOCK);
        let words = (self.bits.align() - self.current.start) / 4;
        self.bits.patch(self.current.start - 4, words as u32);
        self.tables.leave(self.current.scope);
        self.current = outer;
        self.target = None;
    }

    /// Defines the open block's next abbreviation or, in [`BLOCK_INFO`], the selected block's.
    pub fn define(&mut self, abbreviation: Abbreviation) {
        self.id(DEFINE_ABBREVIATION);
        self.bits.vbr(abbreviation.operands().len() as u64, 5);
        for &operand in abbreviation.operands() {
            let (encoding, width) = match operand {
                Operand::Literal(value) => {
                    self.bits.fixed(1, 1);
                    self.bits.vbr(value, 8);
                    continue;
                }
                Operand::Fixed(width) => (1, Some(width)),
                Operand::Vbr(width) => (2, Some(width)),
                Operand::Array => (3, None),
                Operand::Char6 => (4, None),
                Operand::Blob => (5, None),
            };
            self.bits.fixed(encoding << 1, 4);
            if let Some(width) = width {
                self.bits.vbr(width.into(), 5);
            }
        }
        self.tables.define(self.target, abbreviation);
    }

    /// Writes a record without an abbreviation.
    #[inline]
    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.id(UNABBREVIATED);
        self.bits.vbr(code.into(), 6);
        self.bits.vbr(fields.len() as u64, 6);
        for &field in fields {
            self.bits.vbr(field, 6);
        }
        if self.current.id == Some(BLOCK_INFO) && code == SET_BLOCK_ID {
            let block = fields.first();
            self.target = block.map(|&block| u32::try_from(block).unwrap_or(u32::MAX));
        }
    }

    /// Writes a record with the first of the abbreviations `ids` that fits it, or else with none.
    #[inline]
    pub fn abbreviated(&mut self, ids: &[u32], code: u32, fields: &[u64]) {
        let OpenBlock { width, scope, .. } = self.current;
        for &id in ids {
            if let Some(abbreviation) = self.tables.get(scope, id)
                && u64::from(id) >> width == 0
                && abbreviation.fits(code, fields)
            {
                self.bits.fixed(id.into(), width);
                return pack(&mut self.bits, abbreviation, code, fields);
            }
        }
        self.record(code, fields);
    }

    /// Writes what a [`Reader`](super::Reader) gave; a record as [`Self::abbreviated`] does with `ids`.
    pub fn entry(&mut self, entry: &Entry, record: &Record, ids: &[u32]) {
        match entry {
            Entry::Enter { block, width } => self.enter(*block, *width),
            Entry::End => self.end(),
            Entry::Define(abbreviation) => self.define(abbreviation.clone()),
            Entry::Record => self.abbreviated(ids, record.code, &record.fields),
        }
    }

    /// Closes the blocks that are still open, and returns the bytes.
    pub fn finish(mut self) -> Vec<u8> {
        while !self.outer.is_empty() {
            self.end();
        }
        self.bits.finish()
    }

    #[inline]
    fn id(&mut self, id: u32) {
        self.bits.fixed(id.into(), self.current.width);
    }
}

#[inline(always)]
fn pack(bits: &mut BitWriter, shape: &Abbreviation, code: u32, fields: &[u64]) {
    let (first, scalars, tail) = shape.parts();
    let (head, rest) = fields.split_at(scalars.len());
    scalar(bits, first, code.into());
    for (&operand, &value) in scalars.iter().zip(head) {
        scalar(bits, operand, value);
    }
    match tail {
        Tail::None => {}
        Tail::Array(element) => {
            bits.vbr(rest.len() as u64, 6);
            match element {
                Operand::Fixed(width) => bits.fixed_run(rest, width.into()),
                _ => rest.iter().for_each(|&value| scalar(bits, element, value)),
            }
        }
        Tail::Blob => {
            bits.vbr(rest.len() as u64, 6);
            bits.align();
            bits.fixed_run(rest, 8);
            bits.align();
        }
    }
}

#[inline(always)]
fn scalar(bits: &mut BitWriter, operand: Operand, value: u64) {
    match operand {
        Operand::Literal(_) | Operand::Vbr(0) | Operand::Array | Operand::Blob => {}
        Operand::Fixed(width) => bits.fixed(value, width.into()),
        Operand::Vbr(width) => bits.vbr(value, width.into()),
        Operand::Char6 => bits.fixed(CHAR6_CODES[usize::from(value as u8)].into(), 6),
    }
}
