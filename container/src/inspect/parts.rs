//! Finding parts and reading programs, for everything that inspects a container.

use rustc_hash::FxHashMap;
use shaderbox_ir::{Module, bitcode};

use super::finding::Path;
use crate::Result;
use crate::dx::{
    Content, FourCc, Frame, Program, ProgramView, RawPart, ResourceBinding, ResourceKind, ResourceType,
};
use crate::dxil::{Registers, Resource};
use crate::limits::SHOWN_NAME;
use crate::spirv::ByteOrder;

pub(super) const INPUT_PARTS: [FourCc; 2] = [FourCc::ISG1, FourCc::ISGN];
pub(super) const OUTPUT_PARTS: [FourCc; 3] = [FourCc::OSG1, FourCc::OSG5, FourCc::OSGN];
pub(super) const PATCH_PARTS: [FourCc; 2] = [FourCc::PSG1, FourCc::PCSG];
pub(super) const CODE_PARTS: [FourCc; 2] = [FourCc::SHEX, FourCc::SHDR];

/// The first part with one of `names`, and its place in the document.
pub(super) fn find_part<'a>(frame: &Frame<'a>, names: &[FourCc]) -> Option<(Path, RawPart<'a>)> {
    let index = frame.parts().iter().position(|part| names.contains(&part.name))?;
    Some((Path::part(index), frame.parts()[index]))
}

/// The content of the first part with one of `names`, if there is one and it decodes.
pub(super) fn content<T: Content>(frame: &Frame<'_>, names: &[FourCc]) -> Option<(Path, T)> {
    let (path, part) = find_part(frame, names)?;
    Some((path, frame.read(part.name).ok()??))
}

/// The module in a DXIL, ILDB or STAT part.
pub(super) fn read_module(part: RawPart<'_>) -> Result<Module> {
    let program = ProgramView::parse(part.data).map_err(|error| error.rebased(part.data_offset()))?;
    Ok(bitcode::read(program.bitcode())?)
}

/// A row of PSV0 as a resource. Before version 2 a row has no kind, but its type tells some.
pub(super) fn listed_resource(row: &ResourceBinding) -> Option<Resource> {
    use {ResourceKind as Kind, ResourceType as Type};
    let ResourceBinding { resource_type, space, lower_bound: first, upper_bound: last, .. } = *row;
    let kind = row.kind.unwrap_or(match resource_type {
        Type::Sampler => Kind::Sampler,
        Type::CBV => Kind::CBuffer,
        Type::SRVRaw | Type::UAVRaw => Kind::RawBuffer,
        Type::SRVTyped | Type::UAVTyped => Kind::Invalid,
        _ => Kind::StructuredBuffer,
    });
    let has_counter = resource_type == Type::UAVStructuredWithCounter;
    Some(Resource {
        kind,
        has_counter,
        ..Resource::at(Registers { class: resource_type.class()?, space, first, last })
    })
}

/// The modules that are at hand already, by the index of their parts.
#[derive(Default)]
pub(super) struct Modules(pub FxHashMap<usize, Module>);

impl Modules {
    /// The place of the first program in a part called `name`, and its module.
    pub fn take(&mut self, frame: &Frame<'_>, name: FourCc) -> Option<(Path, Result<Module>)> {
        let index = frame.parts().iter().position(|part| part.name == name)?;
        let part = frame.parts()[index];
        let read = || read_module(part);
        Program::claims(name, part.data)
            .then(|| (Path::part(index).key("Program"), self.0.remove(&index).map_or_else(read, Ok)))
    }
}

/// `cast` for `\x01?cast@@YAXXZ`, which is also how a pipeline names a library's export.
pub(super) fn unmangled(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\x01?").and_then(|rest| rest.split(|byte| *byte == b'@').next()).unwrap_or(name)
}

/// The start of a name, for work that is repeated at each of its uses.
pub(super) fn shortened(name: &[u8]) -> &[u8] {
    &name[..name.len().min(SHOWN_NAME)]
}

/// The usual extension of a shader's file: `dxil`, `dxbc` or `spv`.
pub fn usual_extension(shader: &[u8]) -> &'static str {
    match Frame::parse(shader) {
        Ok(frame) if find_part(&frame, &[FourCc::DXIL, FourCc::ILDB]).is_some() => "dxil",
        _ if ByteOrder::of(shader).is_some() => "spv",
        _ => "dxbc",
    }
}
