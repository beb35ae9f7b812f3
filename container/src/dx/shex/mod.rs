//! SHDR and SHEX: FXC's programs for shader models 4.0 to 5.1.
//!
//! [`Code`] is a program as words, which it walks and rewrites as typed [`Instruction`]s.
//! [`Shader`] is the same as a document holds it, in the syntax of FXC's listings.

mod bindings;
mod cursor;
mod instruction;
mod literal;
mod opcode;
mod operand;
mod parse;
mod parse_operand;
mod print;
mod syntax;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use bindings::Binding;
pub use instruction::Instruction;
pub use opcode::Opcode;
pub use operand::{Components, Index, Operand, RegisterFile};

use super::content::{Content, Reading, Writing};
use super::wire::check_bits;
use crate::value::{Computed, wire_enum};
use crate::{Error, Result};

/// The version and length words.
const HEADER_SIZE: usize = 8;

wire_enum! {
    /// What one of FXC's programs is for.
    pub struct ProgramKind(u16) {
        Pixel = 0, Vertex = 1, Geometry = 2, Hull = 3, Domain = 4, Compute = 5, Library = 0xFFF0,
    }
}

/// A program's words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// The stage.
    pub kind: ProgramKind,
    /// The shader model.
    pub version: (u8, u8),
    /// The instructions.
    pub words: Vec<u32>,
}

/// The content of SHDR or SHEX.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Shader {
    /// The shader model's major number.
    pub major_version: u8,
    /// The shader model's minor number.
    pub minor_version: u8,
    /// The stage.
    pub shader_kind: ProgramKind,
    /// The program's length in words, its header included.
    #[serde(default)]
    pub size: Computed<u32>,
    /// The listing.
    #[serde(default)]
    pub instructions: String,
}

impl Code {
    /// Reads the bytes of a part, and returns those after the program too.
    pub fn read(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let ([[model, 0, kind @ ..], length, words @ ..], _) = bytes.as_chunks::<4>() else {
            return Err(Error::malformed(0, "a program starts with a version word and a length word"));
        };
        let length = u32::from_le_bytes(*length) as usize;
        let words = length.checked_sub(2).and_then(|count| words.get(..count)).ok_or_else(|| {
            Error::malformed(
                4,
                format!("the program's length is {length} words, in a part of {}", bytes.len() / 4),
            )
        })?;
        let code = Self {
            kind: ProgramKind(u16::from_le_bytes(*kind)),
            version: (model >> 4, model & 15),
            words: words.iter().map(|word| u32::from_le_bytes(*word)).collect(),
        };
        Ok((code, &bytes[4 * length..]))
    }

    /// The bytes of a part.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_stating(self.length())
    }

    fn to_bytes_stating(&self, length: u32) -> Vec<u8> {
        let mut bytes = vec![self.version.0 << 4 | self.version.1, 0];
        bytes.extend(self.kind.0.to_le_bytes());
        bytes.extend(length.to_le_bytes());
        bytes.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
        bytes
    }

    fn length(&self) -> u32 {
        self.words.len() as u32 + 2
    }

    /// Whether bindings are ranges in spaces, as from shader model 5.1.
    pub fn has_ranges(&self) -> bool {
        self.version >= (5, 1)
    }

    /// The target as FXC names it: `ps_5_0`.
    pub fn profile(&self) -> String {
        let stage = ["ps", "vs", "gs", "hs", "ds", "cs"].get(usize::from(self.kind.0)).unwrap_or(&"lib");
        format!("{stage}_{}_{}", self.version.0, self.version.1)
    }
}

impl Shader {
    /// The listing of a program.
    pub fn of(code: &Code) -> Self {
        Self {
            major_version: code.version.0,
            minor_version: code.version.1,
            shader_kind: code.kind,
            size: Computed::Observed(code.length()),
            instructions: print::print(&code.words, code.has_ranges()),
        }
    }

    /// Assembles the listing.
    pub fn code(&self) -> Result<Code> {
        let version = (
            check_bits(self.major_version, 4, "MajorVersion")?,
            check_bits(self.minor_version, 4, "MinorVersion")?,
        );
        let mut code =
            Code { kind: self.shader_kind, version, words: Vec::with_capacity(self.instructions.len() / 4) };
        parse::parse(&self.instructions, &code.profile(), &mut code.words)
            .map_err(|error| error.in_key("Instructions"))?;
        Ok(code)
    }
}

impl Content for Shader {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        Code::read(bytes).map(|(code, _)| Self::of(&code))
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let code = self.code()?;
        let length = writing.stated(&self.size, code.length(), "Size");
        writing.put(&*code.to_bytes_stating(length));
        Ok(())
    }
}
