//! The signature elements in PSV0, and the table of their semantic indices.

use serde::{Deserialize, Serialize};
use zerocopy::IntoBytes;

use crate::dx::strings::{Layout, check_name};
use crate::dx::wire::{U32, check_bits, wire_records};
use crate::dx::{ComponentType, InterpolationMode, SemanticKind};
use crate::value::{Data, Mark, Text, mark};
use crate::{Error, Result};

wire_records! {
    pub(crate) struct ElementRecord {
        pub name: U32,
        pub indices: U32,
        rows: u8,
        start_row: u8,
        /// From the low bits: the columns (4), the first column (2), whether it is allocated (1).
        columns: u8,
        kind: u8,
        component_type: u8,
        interpolation: u8,
        /// From the low bits: the dynamically indexed components (4), the stream (2).
        mask_and_stream: u8,
        reserved: u8,
    }
}

/// An input, output or patch constant, which may span several registers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct SignatureElement {
    /// The semantic's name, which is empty for a system value.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// The semantic's index in each row.
    #[serde(serialize_with = "identity_list")]
    pub indices: Vec<u32>,
    /// The first register.
    pub start_row: u8,
    /// The components in each row.
    pub cols: u8,
    /// The first component.
    pub start_col: u8,
    /// Whether it has a place among the registers.
    pub allocated: bool,
    /// What the runtime takes it for.
    #[serde(serialize_with = "mark::identity")]
    pub kind: SemanticKind,
    /// The type of each component.
    pub component_type: ComponentType,
    /// How a pixel shader's input is interpolated.
    pub interpolation: InterpolationMode,
    /// The components that are indexed dynamically.
    #[serde(serialize_with = "mark::hex")]
    pub dynamic_mask: u8,
    /// The geometry shader's output stream.
    pub stream: u8,
    /// What a newer compiler added to the record.
    pub data: Option<Data>,
}

fn identity_list<T: Serialize, S: serde::Serializer>(list: &T, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Identity.on(Mark::Flow.on(list)).serialize(serializer)
}

impl SignatureElement {
    /// Decodes a record, unless its indices lie outside `indices`.
    pub(crate) fn read(record: &ElementRecord, tail: &[u8], name: Text, indices: &[u32]) -> Option<Self> {
        Some(Self {
            name,
            indices: indices.get(record.indices.get() as usize..)?.get(..record.rows.into())?.to_vec(),
            start_row: record.start_row,
            cols: record.columns & 0xF,
            start_col: record.columns >> 4 & 3,
            allocated: record.columns & 0x40 != 0,
            kind: SemanticKind(record.kind),
            component_type: ComponentType(record.component_type.into()),
            interpolation: InterpolationMode(record.interpolation),
            dynamic_mask: record.mask_and_stream & 0xF,
            stream: record.mask_and_stream >> 4 & 3,
            data: Data::if_any(tail),
        })
    }

    /// Refuses a value that [`Self::to_record`] would cut.
    pub(super) fn check(&self) -> Result<()> {
        check_name(&self.name).map_err(|error| error.in_key("Name"))?;
        if self.indices.len() > u8::MAX.into() {
            return Err(Error::invalid("an element has at most 255 rows").in_key("Indices"));
        }
        check_bits(self.cols, 4, "Cols")?;
        check_bits(self.start_col, 2, "StartCol")?;
        check_bits(self.component_type.0, 8, "ComponentType")?;
        check_bits(self.dynamic_mask, 4, "DynamicMask")?;
        check_bits(self.stream, 2, "Stream")?;
        Ok(())
    }

    pub(super) fn to_record(&self, name: u32, indices: u32) -> Vec<u8> {
        let record = ElementRecord {
            name: name.into(),
            indices: indices.into(),
            rows: self.indices.len() as u8,
            start_row: self.start_row,
            columns: self.cols | self.start_col << 4 | u8::from(self.allocated) << 6,
            kind: self.kind.0,
            component_type: self.component_type.0 as u8,
            interpolation: self.interpolation.0,
            mask_and_stream: self.dynamic_mask | self.stream << 4,
            reserved: 0,
        };
        [record.as_bytes(), self.data.as_deref().unwrap_or_default()].concat()
    }
}

/// The table of semantic indices, and where each element's lie in it.
#[derive(PartialEq, Eq)]
pub(super) struct IndexTable {
    pub indices: Vec<u32>,
    pub offsets: Vec<u32>,
}

impl IndexTable {
    /// Like every compiler, stores a run of indices only if the table does not hold it yet.
    pub fn build<'a>(elements: impl Iterator<Item = &'a SignatureElement>, layout: &Layout) -> Self {
        let mut table = Self { indices: layout.indices.clone(), offsets: Vec::new() };
        for (position, SignatureElement { indices: run, .. }) in elements.enumerate() {
            let holds_run =
                |&offset: &usize| table.indices.get(offset..).is_some_and(|rest| rest.starts_with(run));
            let hinted = layout.index_offsets.get(position).map(|&offset| offset as usize);
            let found = hinted.into_iter().chain(0..table.indices.len()).find(holds_run);
            table.offsets.push(found.unwrap_or(table.indices.len()) as u32);
            if found.is_none() {
                table.indices.extend(run);
            }
        }
        table
    }
}
