//! FXC's libraries: LIBH is the index, and each LIBF part holds one function's container.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::linked::{Reader, Writer, each, terminated, words};
use super::{Container, Frame, ReadOptions};
use crate::limits::CONTAINER_NESTING;
use crate::value::{Text, mark, wire_enum};
use crate::{Error, Outcome, Result};

const VERSION: u32 = 1;
const HEADER_SIZE: usize = 20;
const FUNCTION_SIZE: usize = 8;

wire_enum! {
    /// The stages for which a function also has code for level 9 hardware.
    pub struct Level9(u32) { None = 0, Vertex = 1, Pixel = 2, Both = 3 }
}

/// The content of LIBH.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Library {
    /// The compiler.
    #[serde(serialize_with = "mark::producer")]
    pub creator: Text,
    /// Zero in all that FXC writes.
    #[serde(serialize_with = "mark::usual")]
    pub flags: u32,
    /// One for each LIBF part, in their order.
    pub functions: Vec<LibraryFunction>,
}

/// A function that a library exports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct LibraryFunction {
    /// The name in the source.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// The code that it has for level 9 hardware.
    #[serde(default, serialize_with = "mark::usual")]
    pub level9: Level9,
}

impl<'a> Frame<'a> {
    /// The frame of a container in a part of another, which lies within `depth` more.
    pub(crate) fn nested(bytes: &'a [u8], depth: usize) -> Result<Self> {
        if depth >= CONTAINER_NESTING {
            return Err(Error::limit(format!("containers nest more than {CONTAINER_NESTING} deep")));
        }
        let frame = Self::parse(bytes)?;
        // Parts that overlap could each hold the whole again, and multiply the work at every level.
        if frame.parts().iter().map(|part| part.data.len()).sum::<usize>() > bytes.len() {
            return Err(Error::malformed(0, "the parts of this container within another overlap"));
        }
        Ok(frame)
    }
}

/// The content of LIBF.
impl Content for Container {
    const CHECKS_ITSELF: bool = true;

    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self> {
        Frame::nested(bytes, reading.depth)?;
        let options = ReadOptions { salvage: false, ..reading.options };
        let Outcome { value, warnings } = Self::read_nested(bytes, options, reading.depth + 1)?;
        reading.warnings.extend(warnings.into_iter().map(|warning| warning.in_key("Container")));
        Ok(value)
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let Outcome { value, warnings } = self.write(writing.options)?;
        writing.warnings.extend(warnings);
        writing.put(&*value);
        Ok(())
    }
}

impl Content for Library {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        let reader = Reader::new(bytes);
        let [VERSION, creator, flags, count, functions] = reader.words(0)? else {
            return Err(Error::malformed(0, "only version 1 of a library's header is known"));
        };
        let functions = reader.table(functions, count, FUNCTION_SIZE, |record| {
            let [level9, name] = words(record);
            Ok(LibraryFunction { name: reader.string(name)?, level9: Level9(level9) })
        })?;
        Ok(Self { creator: reader.string(creator)?, flags, functions })
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let mut writer = Writer::default();
        writer.reserve(HEADER_SIZE + self.functions.len() * FUNCTION_SIZE);
        let creator = writer.append(&terminated(&self.creator).map_err(|error| error.in_key("Creator"))?);
        let functions = each("Functions", &self.functions, |function| {
            Ok([function.level9.0, writer.append(&terminated(&function.name)?)])
        })?;
        let header = [VERSION, creator, self.flags, functions.len() as u32, HEADER_SIZE as u32];
        writer.fill(0, &[&header, functions.as_flattened()].concat());
        writing.put(&*writer.finish());
        Ok(())
    }
}
