//! The model of a `!spirv` document.

use serde::{Deserialize, Serialize};

use super::text::{assemble_within, bound_if_exact, disassemble_raw};
use super::{ByteOrder, IdStyle, Module, disassemble};
use crate::value::{Computed, Data, Mark, mark};
use crate::{Error, Result};

/// A SPIR-V module as a header and assembly text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Document {
    /// The five words before the instructions.
    pub header: Header,
    /// The instructions, one a line.
    #[serde(serialize_with = "mark::assembly")]
    pub instructions: String,
    /// The rest of the file, from the first place that does not hold a whole instruction.
    pub data: Option<Data>,
}

/// The header of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Header {
    /// Without it, that of spirv-dis's `; Version:` comment, or else the newest.
    pub version: Option<Version>,
    /// The tool that wrote the module, and its version in the low half.
    #[serde(serialize_with = "generator")]
    pub generator: u32,
    /// One more than the highest id.
    #[serde(serialize_with = "mark::ids")]
    pub bound: Computed<u32>,
    /// Reserved; zero.
    #[serde(serialize_with = "mark::usual")]
    pub schema: u32,
    /// The order of the bytes in each word.
    #[serde(serialize_with = "byte_order")]
    pub byte_order: ByteOrder,
}

fn byte_order<S: serde::Serializer>(value: &ByteOrder, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(mark::is_default(value), Mark::Layout.on(value)).serialize(serializer)
}

fn generator<S: serde::Serializer>(value: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Producer.on(Mark::PaddedHex.on(value)).serialize(serializer)
}

/// The version word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Version {
    /// The major version.
    pub major: u8,
    /// The minor version.
    pub minor: u8,
    /// The word's highest and lowest bytes, in that order, which are zero since version 1.0.
    #[serde(default, serialize_with = "mark::usual")]
    pub reserved: u16,
}

impl Version {
    /// The version of the grammar.
    pub const NEWEST: Self = Self::new(1, 6);

    /// Version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor, reserved: 0 }
    }

    /// The version that a header's word states.
    pub fn from_word(word: u32) -> Self {
        let [high, major, minor, low] = word.to_be_bytes();
        Self { major, minor, reserved: u16::from_be_bytes([high, low]) }
    }

    /// The header's word.
    pub fn word(self) -> u32 {
        let [high, low] = self.reserved.to_be_bytes();
        u32::from_be_bytes([high, self.major, self.minor, low])
    }
}

impl Document {
    /// Reads a file, and checks that the document gives its bytes back.
    pub fn read(bytes: &[u8], style: IdStyle, warnings: &mut Vec<Error>) -> Result<Self> {
        let module = Module::parse(bytes)?;
        Self::from_text(&module, disassemble(&module, style), warnings)
    }

    /// The document of `module`, with `text` if that assembles to its words, and else raw words.
    fn from_text(module: &Module<'_>, mut text: String, warnings: &mut Vec<Error>) -> Result<Self> {
        let bound = match bound_if_exact(&text, &module.words) {
            Some(bound) => bound,
            None => {
                let message = "the assembly text would not give the same bytes back; writing raw words";
                warnings.push(Error::invalid(message).in_key("Instructions"));
                text = disassemble_raw(module);
                assemble_within(&text, None, usize::MAX)?.0.bound
            }
        };
        if !module.tail.is_empty() {
            let message =
                format!("no whole instruction starts here; the last {} bytes are Data", module.tail.len());
            warnings.push(Error::malformed(module.tail_offset(), message));
        }
        Ok(Self::around(module, text, bound))
    }

    /// The document of `module`, to look at. That it gives the same bytes back has not been tried.
    pub fn unchecked(module: &Module<'_>, style: IdStyle) -> Self {
        let highest = module.instructions().filter_map(|instruction| instruction.result()).max();
        Self::around(module, disassemble(module, style), highest.unwrap_or(0).saturating_add(1))
    }

    fn around(module: &Module<'_>, instructions: String, computed_bound: u32) -> Self {
        let header = Header {
            version: Some(Version::from_word(module.version)),
            generator: module.generator,
            bound: Computed::read(module.bound, computed_bound),
            schema: module.schema,
            byte_order: module.byte_order,
        };
        Self { header, instructions, data: Data::if_any(&module.tail) }
    }

    /// The bytes of the file, which may be at most `max_size`.
    pub fn write(&self, max_size: usize, warnings: &mut Vec<Error>) -> Result<Vec<u8>> {
        let Header { version, generator, bound, schema, byte_order } = self.header;
        let place = |error: Error| error.in_key("Instructions");
        let (module, warning) =
            assemble_within(&self.instructions, bound.fixed().copied(), max_size).map_err(place)?;
        warnings.extend(warning.map(place));
        let version = version.map_or(module.version, Version::word);
        let tail = self.data.as_ref().map_or(&[][..], |data| &data.0).into();
        let module = Module { version, generator, schema, byte_order, tail, ..module };
        let size = module.tail_offset() + module.tail.len();
        if size > max_size {
            return Err(Error::limit(format!(
                "the module has {size} bytes, over {max_size}; raise --max-size"
            )));
        }
        Ok(module.to_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spirv::assemble;

    #[test]
    fn text_that_would_change_the_module_gives_way_to_raw_words() {
        let module = assemble("OpCapability Shader %2 = OpTypeVoid").unwrap();
        let mut warnings = Vec::new();
        let document = Document::from_text(&module, "OpCapability Kernel".into(), &mut warnings).unwrap();
        assert_eq!(document.instructions, "OpUnknown(17, 2) 1\nOpUnknown(19, 2) %2\n");
        assert_eq!(warnings.len(), 1);
        assert_eq!(document.write(usize::MAX, &mut warnings), Ok(module.to_bytes()));
    }

    #[test]
    fn an_id_beyond_a_pinned_bound_is_written_with_a_warning() {
        let header = Header { bound: Computed::Fixed(2), ..Header::default() };
        let document =
            Document { header, instructions: "%1 = OpTypeVoid\n%b = OpTypeBool".into(), data: None };
        let mut warnings = Vec::new();
        let bytes = document.write(usize::MAX, &mut warnings).unwrap();
        assert_eq!(Module::parse(&bytes).unwrap().bound, 2);
        assert_eq!(
            warnings[0].to_string(),
            "Instructions: line 2, column 1: id 2 is not below the Bound, 2; remove Bound to compute it"
        );
        assert!(document.write(bytes.len() - 1, &mut warnings).is_err());
    }
}
