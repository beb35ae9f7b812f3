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

pub(super) use self::copies::{COPIES, stale_threads};
pub(super) use self::dxil::{expected_parts, idle_operations};
pub use self::root_signature::Coverage;
pub(super) use self::runtime_data::follow_program;
pub(super) use self::spirv::least_bound;
use super::finding::{Finding, Path, Rule};
use super::program::Modules;
use crate::dx::{Container, FourCc, Frame, Program, WriteOptions};
use crate::limits::CONTAINER_NESTING;
use crate::spirv::ByteOrder;
use crate::{Error, Outcome, Result};

/// Every inconsistency in a container or a SPIR-V module. What cannot be read is one too.
pub fn check(bytes: &[u8]) -> Vec<Finding> {
    let mut findings = Vec::new();
    if ByteOrder::of(bytes).is_some() {
        spirv::check(bytes, &mut findings);
    } else {
        check_container(bytes, Scope::Whole, 0, &mut Modules::default(), &mut findings);
    }
    findings
}

/// Only where a container's parts are at odds with its program. The frame, the digests and the
/// lack of a part are left out, since a document states those on purpose.
pub fn check_parts(bytes: &[u8]) -> Vec<Finding> {
    between_parts(bytes, Modules::default())
}

fn between_parts(bytes: &[u8], mut modules: Modules) -> Vec<Finding> {
    let mut findings = Vec::new();
    check_container(bytes, Scope::BetweenParts, 0, &mut modules, &mut findings);
    findings.retain(|finding| !matches!(finding.rule, Rule::Frame | Rule::Malformed));
    findings
}

/// Writes a container and, if its program is text, warns of what [`check_parts`] finds. The text
/// is parsed once for both.
pub fn write_checked(mut container: Container, options: WriteOptions) -> Result<Outcome<Vec<u8>>> {
    let is_text = has_text_program(&container);
    let mut modules = Modules::default();
    for (index, part) in container.parts.iter_mut().enumerate().filter(|_| is_text) {
        let assembled = part.program.as_mut().map_or(Ok(None), Program::assemble);
        let module = assembled.map_err(|error| error.in_key("Program").in_item("Parts", index))?;
        modules.0.extend(module.map(|module| (index, module)));
    }
    let mut written = container.write(options)?;
    // With a table of its own, the file's parts need not be the document's.
    if is_text && container.header.stored_part_offsets.is_none() {
        written.warnings.extend(between_parts(&written.value, modules).iter().map(Error::from));
    }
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
    BetweenParts,
}

fn check_container(
    bytes: &[u8],
    scope: Scope,
    depth: usize,
    modules: &mut Modules,
    findings: &mut Vec<Finding>,
) {
    let frame = match Frame::parse(bytes) {
        Ok(frame) => frame,
        Err(error) => {
            return findings.push(Finding { rule: Rule::Frame, ..Path::root("Header").malformed(&error) });
        }
    };
    if scope == Scope::Whole {
        frame::check(&frame, bytes.len(), findings);
    }
    dxil::check(&frame, modules, findings);
    dxbc::check(&frame, findings);
    // Parts that overlap could each hold the whole again, and multiply the work at every level.
    let fits = frame.parts().iter().map(|part| part.data.len()).sum::<usize>() <= bytes.len();
    for (index, part) in frame.parts().iter().enumerate() {
        if part.name == FourCc::LIBF && depth < CONTAINER_NESTING && fits {
            let mut nested = Vec::new();
            check_container(part.data, scope, depth + 1, &mut Modules::default(), &mut nested);
            let outer = Path::part(index).key("Container");
            findings.extend(nested.into_iter().map(|finding| finding.within(&outer)));
        }
    }
}
