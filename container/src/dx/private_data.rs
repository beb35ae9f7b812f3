//! PRIV: whatever the shader's owner put there.

use serde::{Deserialize, Deserializer, Serialize};

use super::FourCc;
use super::content::{Content, Reading, Writing};
use crate::Result;
use crate::limits::BYTE_LIST_SIZE;
use crate::value::{Data, mark};

/// The content of PRIV, which LLVM's dialect has as a list of numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct PrivateData(#[serde(serialize_with = "mark::flow")] pub Data);

impl<'de> Deserialize<'de> for PrivateData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|bytes| Self(Data(bytes)))
    }
}

impl Content for PrivateData {
    fn claims(_name: FourCc, bytes: &[u8]) -> bool {
        bytes.len() <= BYTE_LIST_SIZE
    }

    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        Ok(Self(bytes.into()))
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        writing.put(&*self.0);
        Ok(())
    }
}
