//! RTS0: a root signature, version 1.0 to 1.2.
//!
//! Every compiler writes the header, the parameters, each one's body, then the samplers. An offset
//! that departs from that order is pinned.

mod constants;
mod model;
mod read;
mod write;

pub use constants::*;
pub use model::*;

use super::content::{Content, Reading, Writing};
use super::wire::{F32, U32, wire_records};
use crate::Result;
use crate::value::Computed;

/// The version from which descriptors and ranges have flags.
const DESCRIPTOR_FLAGS_SINCE: u32 = 2;
/// The version from which samplers have flags.
const SAMPLER_FLAGS_SINCE: u32 = 3;

wire_records! {
    struct HeaderRecord {
        version: U32,
        parameters: ListRecord,
        samplers: ListRecord,
        flags: U32,
    }

    struct ListRecord {
        count: U32,
        offset: U32,
    }

    struct ParameterRecord {
        parameter_type: U32,
        visibility: U32,
        offset: U32,
    }

    /// How constants and descriptors start.
    struct RegisterRecord {
        register: U32,
        space: U32,
    }

    /// The flags, if any, and then the offset in the table follow.
    struct RangeRecord {
        range_type: U32,
        count: U32,
        first: RegisterRecord,
    }

    struct SamplerRecord {
        filter: U32,
        address: [U32; 3],
        mip_lod_bias: F32,
        max_anisotropy: U32,
        comparison: U32,
        border_color: U32,
        min_lod: F32,
        max_lod: F32,
        binding: RegisterRecord,
        visibility: U32,
    }
}

impl Content for RootSignature {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        read::root_signature(bytes)
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        write::root_signature(self, writing)
    }
}

impl RootSignature {
    pub(super) fn restrict_to_llvm(&mut self) {
        self.other_flags = 0;
        self.samplers.iter_mut().for_each(|sampler| sampler.other_flags = 0);
        for parameter in &mut self.parameters {
            parameter.offset = Computed::Auto;
            parameter.descriptor.iter_mut().for_each(|descriptor| descriptor.other_flags = 0);
            let ranges = parameter.table.iter_mut().flat_map(|table| &mut table.ranges);
            ranges.for_each(|range| range.other_flags = 0);
        }
    }
}
