//! ILDN: the name of the file that holds a shader's debug information.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::linked::{Reader, bytes_of, halves, joined, terminated};
use crate::value::{Computed, Text, mark};
use crate::{Error, Result};

/// The content of ILDN.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct DebugName {
    /// Reserved.
    #[serde(serialize_with = "mark::usual")]
    pub flags: u16,
    /// The name's length in bytes.
    pub name_length: Computed<u16>,
    /// The file's name or path.
    pub debug_name: Text,
}

impl Content for DebugName {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        let reader = Reader::new(bytes);
        let (flags, length) = halves(reader.words::<1>(0)?[0]);
        let debug_name = reader.string(4)?;
        Ok(Self { flags, name_length: Computed::read(length, debug_name.len() as u16), debug_name })
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let length = u16::try_from(self.debug_name.len())
            .map_err(|_| Error::invalid("the name has at most 65,535 bytes").in_key("DebugName"))?;
        let name = terminated(&self.debug_name).map_err(|error| error.in_key("DebugName"))?;
        let mut bytes = [bytes_of(&[joined(self.flags, self.name_length.or(length))]), name].concat();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        writing.put(&*bytes);
        Ok(())
    }
}
