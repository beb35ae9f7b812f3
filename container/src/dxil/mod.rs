//! What a DXIL module means.
//!
//! | layer | gives |
//! |---|---|
//! | [`Op`] | every operation: its class, parameters, overloads, stages, attributes and properties |
//! | [`Metadata`] | the `!dx.*` metadata, typed: versions, resources, entry points, signatures |
//! | [`ResourceMap`] | each binding, its handles and their uses, before and after lowering |
//! | [`ShaderFlags`] | the features that the code uses |
//! | [`Derived`] | all of those, and the parts that follow: SFI0, ISG1, OSG1, PSG1, PSV0 |

mod derive;
mod flags;
mod metadata;
mod ops;
mod packing;
mod registers;
mod resource_map;
#[cfg(test)]
pub(crate) mod tests;
mod version;

pub use derive::Derived;
pub use flags::ShaderFlags;
pub use metadata::{
    ElementType, EntryPoint, FeedbackKind, Metadata, Resource, SamplerKind, SignatureElement, Signatures,
    StageState, WaveSize,
};
pub use ops::{Attribute, Op, Overload, Property, ValueType, is_op_function, opcode_of, write_comment};
pub use packing::Packing;
pub use registers::{RegisterIndex, Registers, overlaps};
pub use resource_map::{Access, Binding, Handle, Origin, ResourceMap, Site, Use, resource_name};
pub use version::{ShaderModel, Version};

/// The address space of group-shared variables.
pub const GROUP_SHARED: u32 = 3;
