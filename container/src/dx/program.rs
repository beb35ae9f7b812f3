//! DXIL, ILDB and the STAT of DXC: a header and LLVM bitcode, which a document shows as IR.

use std::borrow::Cow;
use std::cell::OnceCell;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shaderbox_ir::bitcode::{self, Encoding};
use shaderbox_ir::{self as ir, Place};

use super::content::{Content, Reading, Writing};
use super::wire::{Cursor, U16, U32, check_bits, narrow, wire_records};
use super::{Digest, FourCc, ShaderKind};
use crate::dxil::write_comment;
use crate::value::{Computed, Data, mark};
use crate::{Error, Result};

const MAGIC: [u8; 4] = *b"DXIL";
const COPY_COMMENT: &str =
    "# A copy for tools, which the GPU does not run. The code that it runs is in DXIL.";

wire_records! {
    struct ProgramHeader {
        /// The shader model: the major number in the high four bits.
        version: u8,
        unused: u8,
        kind: U16,
        size_in_words: U32,
        magic: [u8; 4],
        dxil_minor: u8,
        dxil_major: u8,
        dxil_unused: U16,
        bitcode_offset: U32,
        bitcode_size: U32,
    }
}

/// The bitcode's offset counts from the magic number.
const OFFSET_BASE: usize = std::mem::offset_of!(ProgramHeader, magic);
const USUAL_OFFSET: u32 = (size_of::<ProgramHeader>() - OFFSET_BASE) as u32;

/// A program's header and bitcode, within the input.
#[derive(Clone, Debug)]
pub struct ProgramView<'a> {
    header: &'a ProgramHeader,
    bitcode: &'a [u8],
    digest: OnceCell<Digest>,
}

impl<'a> ProgramView<'a> {
    /// Finds the bitcode in the bytes of a DXIL, ILDB or STAT part.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let view = Self::parse_with_any_magic(bytes)?;
        if view.header.magic != MAGIC {
            return Err(Error::malformed(OFFSET_BASE, "the program's header lacks the mark `DXIL`"));
        }
        Ok(view)
    }

    pub(super) fn parse_with_any_magic(bytes: &'a [u8]) -> Result<Self> {
        let mut cursor = Cursor::new(bytes);
        let header: &ProgramHeader = cursor.record("the program's header")?;
        let offset = header.bitcode_offset.get().saturating_add(OFFSET_BASE as u32);
        let bitcode = cursor.at(offset).take(header.bitcode_size.get() as usize, "the bitcode")?;
        Ok(Self { header, bitcode, digest: OnceCell::new() })
    }

    /// What the program is for.
    pub fn kind(&self) -> ShaderKind {
        ShaderKind(self.header.kind.get())
    }

    /// The shader model's major and minor numbers.
    pub fn shader_model(&self) -> (u8, u8) {
        (self.header.version >> 4, self.header.version & 0xF)
    }

    /// The DXIL version's major and minor numbers.
    pub fn dxil_version(&self) -> (u8, u8) {
        (self.header.dxil_major, self.header.dxil_minor)
    }

    /// The size of the header and bitcode that the header states, in words.
    pub fn size_in_words(&self) -> u32 {
        self.header.size_in_words.get()
    }

    /// The LLVM bitcode.
    pub fn bitcode(&self) -> &'a [u8] {
        self.bitcode
    }

    /// The digest that a HASH part holds for this program.
    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest::of_bitcode(self.bitcode))
    }
}

/// A DXIL program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "PascalCase")]
pub struct Program {
    /// The shader model's major number.
    pub major_version: u8,
    /// The shader model's minor number.
    pub minor_version: u8,
    /// What the program is for.
    #[serde(serialize_with = "mark::llvm_number")]
    pub shader_kind: ShaderKind,
    /// The size of the header and bitcode, in words.
    #[serde(default)]
    pub size: Computed<u32>,
    /// The DXIL version's major number. Left out, it is 1.
    #[serde(rename = "DXILMajorVersion")]
    pub dxil_major_version: Option<u8>,
    /// The DXIL version's minor number. Left out, it is the shader model's.
    #[serde(rename = "DXILMinorVersion")]
    pub dxil_minor_version: Option<u8>,
    /// Where the bitcode starts, from the mark `DXIL`.
    #[serde(rename = "DXILOffset", default)]
    pub dxil_offset: Computed<u32>,
    /// The size of the bitcode, in bytes.
    #[serde(rename = "DXILSize", default)]
    pub dxil_size: Computed<u32>,
    /// The bitcode as LLVM's dialect has it, a list of numbers.
    #[serde(rename = "DXIL", default, serialize_with = "mark::flow", deserialize_with = "byte_list")]
    pub dxil: Option<Data>,
    /// The bitcode.
    pub data: Option<Data>,
    /// The bitcode as the text of LLVM 3.7.
    #[serde(rename = "IR", default, serialize_with = "mark::ir")]
    pub ir: Option<String>,
    /// What the text cannot say and the bytes need: an [`Encoding`], as its text.
    #[serde(default, serialize_with = "mark::layout")]
    pub encoding: Option<String>,
    /// Whether a dump is to say that this is not the program that runs.
    #[serde(skip)]
    pub is_copy: bool,
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(transparent)]
        struct Fields<'a>(#[serde(with = "Program")] &'a Program);

        mark::commented(self.is_copy.then_some(COPY_COMMENT), Fields(self)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

fn byte_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Data>, D::Error> {
    Vec::deserialize(deserializer).map(|bytes| Some(Data(bytes)))
}

impl Program {
    pub(super) fn restrict_to_llvm(&mut self) {
        self.dxil = self.data.take();
        self.dxil_offset = Computed::Auto;
        self.size.pin();
        self.dxil_size.pin();
    }

    /// The bitcode, from whichever key gives it.
    pub fn bitcode(&self) -> Result<Cow<'_, [u8]>> {
        let twice = |first, second| {
            Err(Error::invalid(format!("the bitcode is already given as `{first}`")).in_key(second))
        };
        match (&self.dxil, &self.data, &self.ir) {
            (Some(_), Some(_), _) => twice("DXIL", "Data"),
            (Some(_), _, Some(_)) => twice("DXIL", "IR"),
            (_, Some(_), Some(_)) => twice("Data", "IR"),
            (Some(bitcode), ..) | (_, Some(bitcode), _) => Ok(Cow::Borrowed(bitcode)),
            (.., Some(text)) => Ok(Cow::Owned(self.compile(text)?.1)),
            (None, None, None) => Ok(Cow::Borrowed(&[])),
        }
    }

    /// Turns `IR`, if that is how the bitcode is given, into `Data`, and returns its module.
    pub fn assemble(&mut self) -> Result<Option<ir::Module>> {
        let (Some(text), None, None) = (&self.ir, &self.dxil, &self.data) else { return Ok(None) };
        let (module, bitcode) = self.compile(text)?;
        (self.ir, self.data) = (None, Some(Data(bitcode)));
        Ok(Some(module))
    }

    fn compile(&self, text: &str) -> Result<(ir::Module, Vec<u8>)> {
        let in_text = |error| located(&error).in_key("IR");
        let module = ir::parse(text, ir::Dialect::Dxil).map_err(in_text)?;
        let bitcode = bitcode::write_with(&module, &self.hints()?).map_err(in_text)?;
        Ok((module, bitcode))
    }

    fn hints(&self) -> Result<Encoding> {
        let hints = self.encoding.as_deref().unwrap_or_default().parse::<Encoding>();
        hints.map_err(|error| Error::invalid(error.to_string()).at_position(error.line, 1).in_key("Encoding"))
    }
}

/// An error in IR text or bitcode, at its line and column or its byte.
fn located(error: &ir::Error) -> Error {
    match error.place() {
        Place::Text { line, column } => {
            Error::invalid(error.message()).at_position(line as usize, column as usize)
        }
        Place::Bit(bit) => Error::malformed((bit / 8) as usize, error.message()),
        Place::Module => Error::invalid(error.message()),
    }
}

impl Content for Program {
    fn claims(name: FourCc, bytes: &[u8]) -> bool {
        name != FourCc::STAT || bytes.get(OFFSET_BASE..).is_some_and(|rest| rest.starts_with(&MAGIC))
    }

    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self> {
        let parse = if reading.options.llvm { ProgramView::parse_with_any_magic } else { ProgramView::parse };
        let view = parse(bytes)?;
        let header = view.header;
        let end = OFFSET_BASE + header.bitcode_offset.get() as usize + view.bitcode.len();
        let mut size = Computed::read(header.size_in_words.get(), end.div_ceil(4) as u32);
        if bytes.get(end..end.next_multiple_of(4)).is_none_or(|padding| padding.iter().any(|&byte| byte != 0))
        {
            // A computed size comes with zeros up to it, which this part lacks.
            size.pin();
        }
        Ok(Self {
            major_version: view.shader_model().0,
            minor_version: view.shader_model().1,
            shader_kind: view.kind(),
            size,
            dxil_major_version: Some(header.dxil_major),
            dxil_minor_version: Some(header.dxil_minor),
            dxil_offset: Computed::read(header.bitcode_offset.get(), USUAL_OFFSET),
            dxil_size: Computed::Observed(header.bitcode_size.get()),
            dxil: None,
            data: Some(view.bitcode.into()),
            ir: None,
            encoding: None,
            is_copy: reading.name != FourCc::DXIL,
        })
    }

    fn refine(&mut self, reading: &mut Reading<'_>) {
        let Some(bytes) = self.data.as_ref().filter(|bytes| !bytes.is_empty() && !reading.options.raw) else {
            return;
        };
        match bitcode::disassemble(bytes, &mut |module, _, inst, out| write_comment(module, inst, out)) {
            Ok((text, encoding)) => {
                let mut hints = encoding.to_string();
                if hints.lines().count() == 1 {
                    hints.pop();
                }
                (self.data, self.ir, self.encoding) =
                    (None, Some(text), (!hints.is_empty()).then_some(hints));
            }
            Err(cause) => {
                let start = OFFSET_BASE + self.dxil_offset.or(USUAL_OFFSET) as usize;
                let reword = |cause: &str| format!("the bitcode of {} stays `Data`: {cause}", reading.name);
                reading.warnings.push(located(&cause).rebased(start).reworded(reword).in_key("Program"));
            }
        }
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let bitcode = &*self.bitcode()?;
        let offset = self.dxil_offset.or(USUAL_OFFSET);
        let start = OFFSET_BASE + offset.max(USUAL_OFFSET) as usize;
        let bitcode_size = writing.stated(&self.dxil_size, narrow(bitcode.len(), "Data")?, "DXILSize");
        let size = if writing.options.llvm {
            // yaml2obj counts bytes where the field holds words.
            bitcode_size.wrapping_add(size_of::<ProgramHeader>() as u32)
        } else {
            narrow((start + bitcode.len()).div_ceil(4), "Size")?
        };
        let header = ProgramHeader {
            version: check_bits(self.major_version, 4, "MajorVersion")? << 4
                | check_bits(self.minor_version, 4, "MinorVersion")?,
            kind: self.shader_kind.0.into(),
            size_in_words: writing.stated(&self.size, size, "Size").into(),
            magic: MAGIC,
            dxil_minor: self.dxil_minor_version.unwrap_or(self.minor_version),
            dxil_major: self.dxil_major_version.unwrap_or(1),
            bitcode_offset: offset.into(),
            bitcode_size: bitcode_size.into(),
            ..ProgramHeader::default()
        };
        writing.put(&header);
        writing.pad_to(start).map_err(|error| error.in_key("DXILOffset"))?;
        writing.put(bitcode);
        if self.size.fixed().is_none() && !writing.options.llvm {
            writing.pad_to(writing.out.len().next_multiple_of(4))?;
        }
        Ok(())
    }
}
