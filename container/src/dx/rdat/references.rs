//! The fields that lead to a resource, or into RDAT's raw bytes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::field::{Field, Place, Row, word};
use super::pools::{Builder, Pools};
use super::schema::Resource;
use crate::dx::{Content, FourCc, RootSignature};
use crate::value::{Data, Text, mark};
use crate::{Error, Result};

/// One of the library's resources, as `2_Output`: its position in the list, and its name.
///
/// Either is enough. The name is tried first, so that the reference survives both a new item and a new name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ResourceReference(#[serde(serialize_with = "mark::reference")] pub Text);

impl ResourceReference {
    /// The position, if there is one, and the name.
    pub fn parts(&self) -> (Option<u32>, &[u8]) {
        let (digits, rest) = self.0.split_at(self.0.iter().take_while(|byte| byte.is_ascii_digit()).count());
        match (str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()), rest) {
            (Some(position), [b'_', name @ ..] | name @ []) => (Some(position), name),
            _ => (None, &self.0),
        }
    }
}

impl Field for ResourceReference {
    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        let position = place.get(record) as u32;
        let name = pools.record::<Resource>(position)?.name;
        Ok(Self(Text([format!("{position}_").as_bytes(), &name].concat())))
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        let (position, name) = self.parts();
        let position = builder.find_resource(position, name).ok_or_else(|| {
            Error::invalid(format!(
                "`{}` is none of `Resources`; give the name of one, or remove this",
                self.0
            ))
        })?;
        place.set(row, position.into())
    }
}

/// An index into a table that has no schema here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RawIndex(pub u32);

impl Field for RawIndex {
    const IS_REFERENCE: bool = true;

    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        u32::read(record, place, pools).map(Self)
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        self.0.write(row, place, builder)
    }
}

/// Some of the raw bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Bytes {
    /// The bytes.
    pub data: Data,
}

fn write_bytes(bytes: &[u8], row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
    place.set(row, builder.raw_bytes(bytes).into())?;
    word(4).within(place).set(row, bytes.len() as u64)
}

impl Field for Bytes {
    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        let [offset, size] = [word(0), word(4)].map(|half| half.within(place).get(record) as usize);
        pools.raw_bytes(offset, size).map(|bytes| Self { data: bytes.into() })
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        write_bytes(&self.data, row, place, builder)
    }
}

/// The root signature of a subobject: as fields, or as bytes where fields would lose something.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct EmbeddedRootSignature {
    /// The same as an RTS0 part holds.
    pub fields: Option<RootSignature>,
    /// The bytes.
    pub data: Option<Data>,
}

impl Field for EmbeddedRootSignature {
    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        let Bytes { data } = Bytes::read(record, place, pools)?;
        let is_exact =
            |fields: &RootSignature| fields.to_bytes(FourCc::RTS0).is_ok_and(|bytes| bytes == *data);
        let fields = RootSignature::from_bytes(FourCc::RTS0, &data).ok().filter(is_exact);
        Ok(Self { data: fields.is_none().then_some(data), fields })
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        let bytes: Cow<[u8]> = match (&self.fields, &self.data) {
            (Some(fields), None) => {
                fields.to_bytes(FourCc::RTS0).map_err(|error| error.in_key("Fields"))?.into()
            }
            (None, Some(data)) => Cow::Borrowed(data),
            _ => return Err(Error::invalid("give either `Fields` or `Data`")),
        };
        write_bytes(&bytes, row, place, builder)
    }
}
