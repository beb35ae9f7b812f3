//! Finds where a shader contradicts itself. This is not the DXIL validator, nor spirv-val: it
//! compares what is stated twice, and does not judge the code.

mod bindings;
mod compare;
mod copies;
mod dxbc;
mod dxil;
mod frame;
mod root_signature;
mod runtime_data;
mod spirv;

pub(crate) use self::bindings::register_argument;
pub(super) use self::copies::{COPIES, stale_threads};
pub(super) use self::dxil::{expected_parts, has_stray_patch_signature, idle_operations};
pub use self::root_signature::Coverage;
pub(super) use self::runtime_data::follow_program;
pub(super) use self::spirv::least_bound;
use super::finding::{Finding, Path, Rule};
use super::parts::Modules;
use crate::dx::{Container, FourCc, Frame, Program, WriteOptions};
use crate::parallel::side_by_side;
use crate::spirv::ByteOrder;
use crate::{Error, Outcome, Result};

/// Every inconsistency in a container or a SPIR-V module. What cannot be read is one too.
pub fn check(bytes: &[u8]) -> Vec<Finding> {
    if ByteOrder::of(bytes).is_none() {
        return check_container(bytes, Scope::Whole, Modules::default());
    }
    let mut findings = Vec::new();
    spirv::check(bytes, &mut findings);
    findings
}

/// Every inconsistency that signing a container would leave in it.
pub(crate) fn check_all_but_digest(bytes: &[u8]) -> Vec<Finding> {
    check_container(bytes, Scope::AllButDigest, Modules::default())
}

/// Only where a container's parts are at odds with its program. The frame, the digests and the
/// lack of a part are left out, since a document states those on purpose.
pub fn check_parts(bytes: &[u8]) -> Vec<Finding> {
    between_parts(bytes, Modules::default())
}

fn between_parts(bytes: &[u8], modules: Modules) -> Vec<Finding> {
    let mut findings = check_container(bytes, Scope::BetweenParts, modules);
    findings.retain(|finding| !matches!(finding.rule, Rule::Frame | Rule::Malformed));
    findings
}

/// Writes a container and, if its program is text, warns of what [`check_parts`] finds. The text
/// is parsed once for both.
pub fn write_checked(mut container: Container, options: WriteOptions) -> Result<Outcome<Vec<u8>>> {
    // With a table of its own, the file's parts need not be the document's.
    if !has_text_program(&container) || container.header.stored_part_offsets.is_some() {
        return container.write(options);
    }
    let mut modules = Modules::default();
    for (index, part) in container.parts.iter_mut().enumerate() {
        let assembled = part.program.as_mut().map_or(Ok(None), Program::assemble);
        let module = assembled.map_err(|error| error.in_key("Program").in_item("Parts", index))?;
        modules.0.extend(module.map(|module| (index, module)));
    }
    let mut written = container.write(options)?;
    written.warnings.extend(between_parts(&written.value, modules).iter().map(Error::from));
    Ok(written)
}

fn has_text_program(container: &Container) -> bool {
    container.parts.iter().any(|part| {
        part.name == FourCc::DXIL && part.program.as_ref().is_some_and(|program| program.ir.is_some())
            || part.shader.is_some()
            || part.container.as_ref().is_some_and(has_text_program)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Whole,
    AllButDigest,
    BetweenParts,
}

fn check_container(bytes: &[u8], scope: Scope, modules: Modules) -> Vec<Finding> {
    Frame::parse(bytes).map_or_else(broken_frame, |frame| check_frame(&frame, bytes.len(), scope, 0, modules))
}

fn broken_frame(error: Error) -> Vec<Finding> {
    vec![Finding { rule: Rule::Frame, ..Path::root("Header").malformed(&error) }]
}

/// `frame` lies at the start of `length` bytes, and within `depth` other containers.
fn check_frame(
    frame: &Frame<'_>,
    length: usize,
    scope: Scope,
    depth: usize,
    mut modules: Modules,
) -> Vec<Finding> {
    let of_frame = || {
        let mut findings = Vec::from_iter((scope == Scope::Whole).then(|| frame::digest(frame)).flatten());
        if scope != Scope::BetweenParts {
            frame::check(frame, length, &mut findings);
        }
        findings
    };
    let of_programs = || {
        let mut findings = Vec::new();
        dxil::check(frame, &mut modules, &mut findings);
        dxbc::check(frame, &mut findings);
        findings
    };
    let hashed = if scope == Scope::BetweenParts { 0 } else { length };
    let (mut findings, mut of_programs) = side_by_side(hashed, of_frame, of_programs);
    findings.append(&mut of_programs);

    let scope = if scope == Scope::AllButDigest { Scope::Whole } else { scope };
    for (index, part) in frame.parts().iter().enumerate().filter(|(_, part)| part.name == FourCc::LIBF) {
        let check = |nested| check_frame(&nested, part.data.len(), scope, depth + 1, Modules::default());
        let nested = Frame::nested(part.data, depth).map_or_else(broken_frame, check);
        let outer = Path::part(index).key("Container");
        findings.extend(nested.into_iter().map(|finding| finding.within(&outer)));
    }
    findings
}
