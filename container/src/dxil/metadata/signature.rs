//! The signatures of an entry point.

use shaderbox_ir::TypeId;

use super::ElementType;
use super::tuple::{Fields, Tuple};
use crate::Result;
use crate::dx::{InterpolationMode, SemanticKind};
use crate::limits::SIGNATURE_LIST;
use crate::value::Text;

/// What an entry point reads from the stage before it and writes for the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signatures {
    /// The inputs.
    pub inputs: Vec<SignatureElement>,
    /// The outputs.
    pub outputs: Vec<SignatureElement>,
    /// The patch constants of tessellation, or a mesh shader's outputs for each primitive.
    pub patch_or_primitive: Vec<SignatureElement>,
}

/// A scalar, vector, matrix or array under one semantic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignatureElement {
    /// The number by which operations name it.
    pub id: u32,
    /// The semantic, without its index.
    pub name: Text,
    /// The type of each component.
    pub element_type: ElementType,
    /// What the semantic means.
    pub kind: SemanticKind,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// How it is interpolated.
    pub interpolation: InterpolationMode,
    /// The number of registers.
    pub rows: u32,
    /// The number of components in each.
    pub columns: u8,
    /// The first register and component, unless it has no place among the registers.
    pub start: Option<(u32, u8)>,
    /// A geometry shader's output stream.
    pub stream: u32,
    /// The columns that are indexed by a variable.
    pub dynamic_mask: u32,
    /// The columns that are read or written.
    pub usage_mask: u32,
}

const STREAM_TAG: u32 = 0;
const DYNAMIC_MASK_TAG: u32 = 2;
const USAGE_MASK_TAG: u32 = 3;
const NO_START: (u32, u8) = (u32::MAX, u8::MAX);

impl Signatures {
    pub(super) fn read(lists: Tuple<'_>) -> Result<Self> {
        let list = |index| {
            lists
                .tuple(index, "a signature")?
                .at_most(SIGNATURE_LIST)?
                .list("a signature element", SignatureElement::read)
        };
        Ok(Self { inputs: list(0)?, outputs: list(1)?, patch_or_primitive: list(2)? })
    }

    pub(super) fn write(&self, lists: &mut Fields<'_>) {
        if *self == Self::default() {
            return;
        }
        for elements in [&self.inputs, &self.outputs, &self.patch_or_primitive] {
            lists.tuple(|list| {
                elements.iter().for_each(|element| _ = list.tuple(|record| element.write(record)))
            });
        }
    }
}

impl SignatureElement {
    fn read(record: Tuple<'_>) -> Result<Self> {
        let start = (record.int(8)?, record.int(9)?);
        let mut element = Self {
            id: record.int(0)?,
            name: record.text(1)?,
            element_type: ElementType(record.int(2)?),
            kind: SemanticKind(record.int(3)?),
            indices: record.tuple(4, "semantic indices")?.at_most(SIGNATURE_LIST)?.ints()?,
            interpolation: InterpolationMode(record.int(5)?),
            rows: record.int(6)?,
            columns: record.int(7)?,
            start: (start.0 != NO_START.0 && start.1 != NO_START.1).then_some(start),
            ..Self::default()
        };
        let tags = record.tuple(10, "a signature element's tags")?;
        for tag in tags.tags() {
            match tag? {
                (STREAM_TAG, at) => element.stream = tags.int(at)?,
                (DYNAMIC_MASK_TAG, at) => element.dynamic_mask = tags.int(at)?,
                (USAGE_MASK_TAG, at) => element.usage_mask = tags.int(at)?,
                _ => {}
            }
        }
        Ok(element)
    }

    fn write(&self, record: &mut Fields<'_>) {
        let (row, column) = self.start.unwrap_or(NO_START);
        record.i32s(&[self.id]).text(&self.name);
        record.int(TypeId::I8, self.element_type.0).int(TypeId::I8, self.kind.0);
        record.i32_tuple(&self.indices).int(TypeId::I8, self.interpolation.0);
        record.i32s(&[self.rows]).int(TypeId::I8, self.columns).i32s(&[row]).int(TypeId::I8, column);
        record.tuple(|tags| {
            let values = [
                (STREAM_TAG, self.stream),
                (DYNAMIC_MASK_TAG, self.dynamic_mask),
                (USAGE_MASK_TAG, self.usage_mask),
            ];
            for (tag, value) in values {
                tags.tagged(tag, (value != 0).then_some(value));
            }
        });
    }
}
