//! Finding parts and reading programs, for everything that inspects a container.

use shaderbox_ir::{Module, bitcode};

use super::finding::Path;
use crate::dx::{Content, FourCc, Frame, ProgramView, RawPart};
use crate::{Error, Result};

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
    bitcode::read(program.bitcode()).map_err(unreadable)
}

pub(super) fn unreadable(error: shaderbox_ir::Error) -> Error {
    Error::invalid(format!("the program cannot be read: {error}"))
}

pub(super) const INPUT_PARTS: [FourCc; 2] = [FourCc::ISG1, FourCc::ISGN];
pub(super) const OUTPUT_PARTS: [FourCc; 3] = [FourCc::OSG1, FourCc::OSG5, FourCc::OSGN];
pub(super) const PATCH_PARTS: [FourCc; 2] = [FourCc::PSG1, FourCc::PCSG];
pub(super) const CODE_PARTS: [FourCc; 2] = [FourCc::SHEX, FourCc::SHDR];
