//! Reads a stream one entry at a time.

use super::abbreviation::{CHAR6, Scope, Tables, Tail};
use super::bits::{BitReader, MAX_WIDTH};
use super::{
    Abbreviation, BLOCK_INFO, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, Error, Operand, SET_BLOCK_ID,
    TOP_LEVEL_WIDTH, UNABBREVIATED,
};
use crate::limits::{MAX_ABBREVIATION_OPERANDS, MAX_BLOCK_DEPTH};

/// One step through a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A block starts.
    Enter {
        /// What kind of block it is.
        block: u32,
        /// The width of the abbreviation ids inside it.
        width: u32,
    },
    /// The innermost block ends.
    End,
    /// An abbreviation is defined; the reader has taken note of it.
    Define(Abbreviation),
    /// A record, left in the caller's [`Record`].
    Record,
}

/// A record. One is reused for a whole stream.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// What kind of record it is, within its block.
    pub code: u32,
    /// The id of the abbreviation that stored it.
    pub abbreviation: u32,
    /// Its values, with an array or blob laid out at the end.
    pub fields: Vec<u64>,
}

#[derive(Clone, Copy)]
struct OpenBlock {
    id: Option<u32>,
    width: u32,
    scope: Scope,
    /// Where the block says that it ends, in bits.
    end: u64,
}

/// A cursor over a stream.
pub struct Reader<'a> {
    bits: BitReader<'a>,
    tables: Tables,
    current: OpenBlock,
    outer: Vec<OpenBlock>,
    /// The block that [`BLOCK_INFO`] is defining abbreviations for.
    target: Option<u32>,
}

impl<'a> Reader<'a> {
    /// Starts after the four bytes of magic, which are the caller's to check.
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut bits = BitReader::new(bytes);
        bits.fixed(32);
        Self {
            bits,
            tables: Tables::default(),
            current: OpenBlock {
                id: None,
                width: TOP_LEVEL_WIDTH,
                scope: Scope::default(),
                end: bytes.len() as u64 * 8,
            },
            outer: Vec::new(),
            target: None,
        }
    }

    /// How many bits have been read.
    pub fn position(&self) -> u64 {
        self.bits.position()
    }

    /// How many bits are left of the innermost block.
    pub fn remaining(&self) -> u64 {
        self.current.end.saturating_sub(self.bits.position())
    }

    /// Reads the next entry.
    #[inline]
    pub fn read(&mut self, record: &mut Record) -> Result<Entry, Error> {
        let entry = match self.bits.fixed(self.current.width) as u32 {
            END_BLOCK => self.end(),
            ENTER_BLOCK => self.enter(),
            DEFINE_ABBREVIATION => self.define(),
            id => self.record(id, record).map(|()| Entry::Record),
        };
        self.bits.check_end()?;
        entry
    }

    #[cold]
    fn enter(&mut self) -> Result<Entry, Error> {
        let block = narrow(self.bits.vbr(8)?);
        let width = narrow(self.bits.vbr(4)?);
        if !(TOP_LEVEL_WIDTH..=MAX_WIDTH).contains(&width) {
            return Err(self.bits.error("a block has an impossible id width"));
        }
        if self.outer.len() >= MAX_BLOCK_DEPTH {
            return Err(self.bits.error("blocks are nested too deeply"));
        }
        self.bits.align();
        let length = self.bits.fixed(32) * 32;
        if length > self.bits.remaining() {
            return Err(self.bits.error("a block is longer than the stream"));
        }
        let end = self.bits.position() + length;
        self.outer.push(self.current);
        self.current = OpenBlock { id: Some(block), width, scope: self.tables.enter(block), end };
        self.target = None;
        Ok(Entry::Enter { block, width })
    }

    #[cold]
    fn end(&mut self) -> Result<Entry, Error> {
        let Some(outer) = self.outer.pop() else {
            return Err(self.bits.error("a block ends that never began"));
        };
        self.bits.align();
        if self.bits.position() != self.current.end {
            return Err(self.bits.error("a block does not have the length that it states"));
        }
        self.tables.leave(self.current.scope);
        self.current = outer;
        self.target = None;
        Ok(Entry::End)
    }

    #[cold]
    fn define(&mut self) -> Result<Entry, Error> {
        let count = self.bits.vbr(5)?;
        if count > MAX_ABBREVIATION_OPERANDS as u64 {
            return Err(self.bits.error("an abbreviation has too many operands"));
        }
        let operands = (0..count).map(|_| self.operand()).collect::<Result<Vec<_>, _>>()?;
        let abbreviation =
            Abbreviation::new(&operands).ok_or_else(|| self.bits.error("an abbreviation is malformed"))?;
        self.tables.define(self.target, abbreviation.clone());
        Ok(Entry::Define(abbreviation))
    }

    fn operand(&mut self) -> Result<Operand, Error> {
        let width = |bits: &mut BitReader| Ok(u8::try_from(bits.vbr(5)?).unwrap_or(u8::MAX));
        if self.bits.fixed(1) == 1 {
            return self.bits.vbr(8).map(Operand::Literal);
        }
        match self.bits.fixed(3) {
            1 => width(&mut self.bits).map(Operand::Fixed),
            2 => width(&mut self.bits).map(Operand::Vbr),
            3 => Ok(Operand::Array),
            4 => Ok(Operand::Char6),
            5 => Ok(Operand::Blob),
            _ => Err(self.bits.error("an abbreviation has an unknown encoding")),
        }
    }

    #[inline(always)]
    fn record(&mut self, id: u32, record: &mut Record) -> Result<(), Error> {
        // A copy can stay in registers.
        let bits = &mut { self.bits };
        let fields = &mut record.fields;
        fields.clear();
        record.abbreviation = id;
        if id == UNABBREVIATED {
            record.code = narrow(bits.vbr(6)?);
            for _ in 0..length(bits)? {
                fields.push(bits.vbr(6)?);
            }
        } else {
            let abbreviation = self.tables.get(self.current.scope, id);
            let abbreviation =
                abbreviation.ok_or_else(|| bits.error("a record's abbreviation is undefined"))?;
            record.code = unpack(bits, abbreviation, fields)?;
        }
        self.bits = *bits;
        if self.current.id == Some(BLOCK_INFO) && record.code == SET_BLOCK_ID {
            self.target = fields.first().copied().map(narrow);
        }
        Ok(())
    }
}

/// An id too large for 32 bits becomes one that means nothing, rather than wrap to one that does.
fn narrow(value: u64) -> u32 {
    u32::try_from(value).unwrap_or(u32::MAX)
}

/// Reads a count of fields, each of which takes at least one bit.
#[inline(always)]
fn length(bits: &mut BitReader) -> Result<usize, Error> {
    let count = bits.vbr(6)?;
    if count > bits.remaining() {
        return Err(bits.error("a record is longer than the stream"));
    }
    Ok(count as usize)
}

#[inline(always)]
fn unpack(bits: &mut BitReader, shape: &Abbreviation, fields: &mut Vec<u64>) -> Result<u32, Error> {
    let (code, scalars, tail) = shape.parts();
    let code = narrow(scalar(bits, code)?);
    for &operand in scalars {
        fields.push(scalar(bits, operand)?);
    }
    match tail {
        Tail::None => {}
        Tail::Array(Operand::Fixed(width)) => {
            let count = length(bits)?;
            bits.fixed_run(width.into(), count, fields);
        }
        Tail::Array(element) => {
            for _ in 0..length(bits)? {
                fields.push(scalar(bits, element)?);
            }
        }
        Tail::Blob => {
            let count = length(bits)?;
            bits.align();
            bits.fixed_run(8, count, fields);
            bits.align();
        }
    }
    Ok(code)
}

#[inline(always)]
fn scalar(bits: &mut BitReader, operand: Operand) -> Result<u64, Error> {
    Ok(match operand {
        Operand::Literal(value) => value,
        Operand::Fixed(width) => bits.fixed(width.into()),
        Operand::Vbr(0) | Operand::Array | Operand::Blob => 0,
        Operand::Vbr(width) => bits.vbr(width.into())?,
        Operand::Char6 => CHAR6[bits.fixed(6) as usize].into(),
    })
}
