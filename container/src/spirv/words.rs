//! A module as words: the header, the instruction stream and strings.

use std::borrow::Cow;

use byteorder::{BigEndian, ByteOrder as _, LittleEndian};
use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, IntoBytes};

use super::Op;
use crate::limits::SPIRV_INSTRUCTION_WORDS;
use crate::{Error, Result};

/// The number of a type, value, label or other result.
pub type Id = u32;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// The order of the bytes in each word of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ByteOrder {
    /// Least significant byte first, as nearly every compiler writes.
    #[default]
    #[serde(alias = "little", alias = "LittleEndian")]
    Little,
    /// Most significant byte first.
    #[serde(alias = "big", alias = "BigEndian")]
    Big,
}

impl ByteOrder {
    const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };

    /// The byte order of a module, or `None` if `bytes` do not start with SPIR-V's magic number.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match u32::from_le_bytes(*bytes.first_chunk()?) {
            MAGIC => Some(Self::Little),
            word => (word.swap_bytes() == MAGIC).then_some(Self::Big),
        }
    }

    /// `bytes` holds a whole number of words.
    fn read(self, bytes: &[u8]) -> Cow<'_, [u32]> {
        if let (true, Ok(words)) = (self == Self::NATIVE, <[u32]>::ref_from_bytes(bytes)) {
            return Cow::Borrowed(words);
        }
        let mut words = vec![0; bytes.len() / 4];
        match self {
            Self::Little => LittleEndian::read_u32_into(bytes, &mut words),
            Self::Big => BigEndian::read_u32_into(bytes, &mut words),
        }
        Cow::Owned(words)
    }

    fn write(self, words: &[u32], out: &mut Vec<u8>) {
        if self == Self::NATIVE {
            out.extend_from_slice(words.as_bytes());
        } else {
            out.extend(words.iter().flat_map(|word| word.swap_bytes().to_ne_bytes()));
        }
    }
}

/// A SPIR-V module. It borrows the words of the file it was read from where it can.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module<'a> {
    /// The byte order of the file. `words` are numbers, whatever it is.
    pub byte_order: ByteOrder,
    /// `0x00MMmm00` for version MM.mm.
    pub version: u32,
    /// The tool that wrote the module, and its version in the low half.
    pub generator: u32,
    /// A number above every id.
    pub bound: u32,
    /// Reserved; zero.
    pub schema: u32,
    /// The instructions.
    pub words: Cow<'a, [u32]>,
    /// The rest of the file, from the first place that does not hold a whole instruction.
    pub tail: Cow<'a, [u8]>,
}

impl<'a> Module<'a> {
    /// Reads any file that starts with a whole SPIR-V header.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let byte_order = ByteOrder::of(bytes)
            .ok_or_else(|| Error::malformed(0, "not SPIR-V: the magic number 0x07230203 is missing"))?;
        let Some((header, body)) = bytes.split_at_checked(HEADER_WORDS * 4) else {
            return Err(Error::malformed(bytes.len(), "the file ends inside the 20-byte SPIR-V header"));
        };
        let header = byte_order.read(header);
        let mut words = byte_order.read(&body[..body.len() & !3]);
        let whole: usize = Instructions::new(&words).map(|each| each.words.len()).sum();
        match &mut words {
            Cow::Borrowed(words) => *words = &words[..whole],
            Cow::Owned(words) => words.truncate(whole),
        }
        Ok(Self {
            byte_order,
            version: header[1],
            generator: header[2],
            bound: header[3],
            schema: header[4],
            words,
            tail: Cow::Borrowed(&body[whole * 4..]),
        })
    }

    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [MAGIC, self.version, self.generator, self.bound, self.schema];
        let mut bytes = Vec::with_capacity(self.tail_offset() + self.tail.len());
        self.byte_order.write(&header, &mut bytes);
        self.byte_order.write(&self.words, &mut bytes);
        bytes.extend_from_slice(&self.tail);
        bytes
    }

    /// The instructions, in order.
    pub fn instructions(&self) -> Instructions<'_> {
        Instructions::new(&self.words)
    }

    /// Where in the file the instructions end.
    pub fn tail_offset(&self) -> usize {
        (HEADER_WORDS + self.words.len()) * 4
    }
}

/// One instruction, known or not, well formed or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    words: &'a [u32],
    position: usize,
}

impl<'a> Instruction<'a> {
    /// The opcode.
    #[inline]
    pub fn op(self) -> Op {
        Op(self.words[0] as u16)
    }

    /// Every word, starting with the count and opcode.
    pub fn words(self) -> &'a [u32] {
        self.words
    }

    /// The words after the first. There may be fewer than the opcode needs.
    #[inline]
    pub fn operands(self) -> &'a [u32] {
        &self.words[1..]
    }

    /// The index of the first word in [`Module::words`].
    pub fn position(self) -> usize {
        self.position
    }

    /// The byte offset in the file.
    pub fn offset(self) -> usize {
        (HEADER_WORDS + self.position) * 4
    }

    /// The id that the instruction defines.
    #[inline]
    pub fn result(self) -> Option<Id> {
        self.operands().get(self.op().entry()?.result_index()?).copied()
    }

    /// The type of the result.
    pub fn result_type(self) -> Option<Id> {
        let typed = self.op().entry()?.result_index()? == 1;
        self.operands().first().copied().filter(|_| typed)
    }

    /// The string that starts at `operands()[index]`, if it has its terminator.
    pub fn string(self, index: usize) -> Option<Cow<'a, [u8]>> {
        let words = self.operands().get(index..)?;
        Some(decode_string(&words[..string_words(words)?]))
    }
}

/// The instructions in a run of words, up to the first whose count is zero or too large.
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    rest: &'a [u32],
    position: usize,
}

impl<'a> Instructions<'a> {
    /// Starts at `words[0]`.
    pub fn new(words: &'a [u32]) -> Self {
        Self { rest: words, position: 0 }
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let count = (self.rest.first()? >> 16) as usize;
        let (words, rest) = self.rest.split_at_checked(count).filter(|_| count > 0)?;
        let instruction = Instruction { words, position: self.position };
        (self.rest, self.position) = (rest, self.position + count);
        Some(instruction)
    }
}

/// The first word of an instruction of `count` words in all.
#[inline]
pub(super) fn first_word(op: Op, count: usize) -> Result<u32> {
    if count > SPIRV_INSTRUCTION_WORDS {
        let name = op.name().unwrap_or("the instruction");
        let way_out = match op {
            Op::Source | Op::SourceContinued => "; move the rest to an OpSourceContinued",
            _ => "",
        };
        return Err(Error::invalid(format!(
            "{name} has {count} words, and SPIR-V allows {SPIRV_INSTRUCTION_WORDS}{way_out}"
        )));
    }
    Ok((count as u32) << 16 | u32::from(op.0))
}

/// Appends an instruction to `out`. More than 65,535 words are an error.
#[inline]
pub fn push_instruction(out: &mut Vec<u32>, op: Op, operands: &[u32]) -> Result<()> {
    out.push(first_word(op, operands.len() + 1)?);
    out.extend_from_slice(operands);
    Ok(())
}

/// Appends a string operand to `out`: terminated, unless it holds a zero byte, and padded.
pub fn push_string(out: &mut Vec<u32>, text: &[u8]) {
    let (whole, rest) = text.as_chunks::<4>();
    out.extend(whole.iter().map(|bytes| u32::from_le_bytes(*bytes)));
    if !rest.is_empty() || !text.contains(&0) {
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        out.push(u32::from_le_bytes(last));
    }
}

/// The text of a string operand, up to its terminator.
pub fn decode_string(words: &[u32]) -> Cow<'_, [u8]> {
    let bytes = string_bytes(words);
    let end = memchr::memchr(0, &bytes).unwrap_or(bytes.len());
    match bytes {
        Cow::Borrowed(bytes) => Cow::Borrowed(&bytes[..end]),
        Cow::Owned(bytes) => Cow::Owned(bytes[..end].to_vec()),
    }
}

/// Every byte of a string operand. The first is a word's lowest, in both byte orders (section 2.2.1).
pub(super) fn string_bytes(words: &[u32]) -> Cow<'_, [u8]> {
    match ByteOrder::NATIVE {
        ByteOrder::Little => Cow::Borrowed(words.as_bytes()),
        ByteOrder::Big => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
    }
}

/// How many words the string at the start of `words` takes.
pub(super) fn string_words(words: &[u32]) -> Option<usize> {
    memchr::memchr(0, words.as_bytes()).map(|at| at / 4 + 1)
}
