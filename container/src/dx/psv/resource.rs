//! The bindings in PSV0.

use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, IntoBytes};

use super::{PsvInfo, write_strided};
use crate::Result;
use crate::dx::content::Writing;
use crate::dx::wire::{Cursor, U32, wire_records};
use crate::dx::{ResourceFlags, ResourceKind, ResourceType};
use crate::value::{Computed, Data, Mark, mark};

wire_records! {
    struct BindingRecord {
        resource_type: U32,
        space: U32,
        lower_bound: U32,
        upper_bound: U32,
    }

    /// What version 2 added.
    struct KindRecord {
        kind: U32,
        flags: U32,
    }
}

const SHORT_STRIDE: usize = size_of::<BindingRecord>();
const LONG_STRIDE: usize = SHORT_STRIDE + size_of::<KindRecord>();

/// A range of registers that the shader binds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ResourceBinding {
    /// The class and manner of access.
    #[serde(rename = "Type", serialize_with = "mark::identity")]
    pub resource_type: ResourceType,
    /// The register space.
    #[serde(default, serialize_with = "mark::identity")]
    pub space: u32,
    /// The first register.
    #[serde(serialize_with = "mark::identity")]
    pub lower_bound: u32,
    /// The last register, or `u32::MAX` for an unbounded range.
    pub upper_bound: u32,
    /// The shape, in the longer record.
    pub kind: Option<ResourceKind>,
    /// The uses, in the longer record.
    #[serde(serialize_with = "usual_if_clear")]
    pub flags: Option<ResourceFlags>,
    /// What a newer compiler added to the record.
    pub data: Option<Data>,
}

fn usual_if_clear<S: serde::Serializer>(
    flags: &Option<ResourceFlags>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(*flags == Some(ResourceFlags::default()), flags).serialize(serializer)
}

impl ResourceBinding {
    fn read(record: &BindingRecord, tail: &[u8]) -> Self {
        let (added, tail) =
            KindRecord::ref_from_prefix(tail).map_or((None, tail), |(added, tail)| (Some(added), tail));
        Self {
            resource_type: ResourceType(record.resource_type.get()),
            space: record.space.get(),
            lower_bound: record.lower_bound.get(),
            upper_bound: record.upper_bound.get(),
            kind: added.map(|added| ResourceKind(added.kind.get())),
            flags: added.map(|added| ResourceFlags(added.flags.get())),
            data: Data::if_any(tail),
        }
    }

    fn to_record(&self, long: bool) -> Vec<u8> {
        let record = BindingRecord {
            resource_type: self.resource_type.0.into(),
            space: self.space.into(),
            lower_bound: self.lower_bound.into(),
            upper_bound: self.upper_bound.into(),
        };
        let added = KindRecord {
            kind: self.kind.unwrap_or_default().0.into(),
            flags: self.flags.unwrap_or_default().0.into(),
        };
        let added = if long { added.as_bytes() } else { &[] };
        [record.as_bytes(), added, self.data.as_deref().unwrap_or_default()].concat()
    }
}

impl PsvInfo {
    fn usual_stride(&self) -> usize {
        if self.version >= 2 { LONG_STRIDE } else { SHORT_STRIDE }
    }

    pub(super) fn read_resources(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let count = cursor.u32("the count of resources")? as usize;
        if count == 0 {
            return Ok(());
        }
        let stride = cursor.u32("the size of a resource")?;
        let records = cursor.strided(count, stride as usize, "the resources")?;
        self.resources =
            records.into_iter().map(|(record, tail)| ResourceBinding::read(record, tail)).collect();
        self.resource_stride = Computed::read(stride, stride.max(self.usual_stride() as u32));
        Ok(())
    }

    pub(super) fn write_resources(&self, writing: &mut Writing<'_>) -> Result<()> {
        // yaml2obj goes by the version alone.
        let stride = if writing.options.llvm { Computed::Auto } else { self.resource_stride };
        let is_given = |resource: &ResourceBinding| resource.kind.is_some() || resource.flags.is_some();
        let long = stride.or(self.usual_stride() as u32) as usize >= LONG_STRIDE
            || self.resources.iter().any(is_given);
        let records: Vec<Vec<u8>> = self.resources.iter().map(|resource| resource.to_record(long)).collect();
        writing.put_count(records.len(), "Resources")?;
        write_strided(&records, &stride, "ResourceStride", writing)
    }

    pub(super) fn restrict_resources_to_llvm(&mut self) {
        self.resource_stride =
            Computed::Fixed(*self.resource_stride.known().unwrap_or(&(LONG_STRIDE as u32)));
        let long = self.version >= 2;
        for resource in &mut self.resources {
            let flags = resource.flags.unwrap_or_default();
            resource.kind = long.then(|| resource.kind.unwrap_or_default());
            resource.flags = long.then(|| ResourceFlags(flags.0 & !flags.unnamed()));
            resource.data = None;
        }
    }
}
