//! Computes again all that follows from a shader's program.

use rustc_hash::FxHashSet;
use shaderbox_ir::{self as ir, bitcode};

use super::check::{COPIES, expected_parts, follow_program, idle_operations, least_bound, stale_threads};
use super::program::{read_module, unreadable};
use crate::dx::rdat::RuntimeData;
use crate::dx::{
    Container, Content, FourCc, Frame, Part, Program, ProgramView, RawPart, ShaderHash, Signing,
};
use crate::dxil::{Derived, EntryPoint, Metadata};
use crate::spirv::{ByteOrder, Module};
use crate::value::{Computed, Data};
use crate::{Error, Result};

/// The shader with its shader flags, program header, SFI0, signatures, PSV0, the matching fields of
/// RDAT, STAT and ILDB, and its digests computed from the program; for SPIR-V, with a bound that fits.
///
/// What is right already keeps its bytes. A bypass or preview mark stays in place of the digest.
pub fn fix(bytes: &[u8]) -> Result<Vec<u8>> {
    if ByteOrder::of(bytes).is_some() {
        let mut module = Module::parse(bytes)?;
        module.bound = module.bound.max(least_bound(&module));
        return Ok(module.to_bytes());
    }
    let frame = Frame::parse(bytes)?;
    let mut container = Container::read_raw(&frame);
    if let Some(part) = frame.part(FourCc::DXIL) {
        follow(&frame, part, &mut container)?;
    }
    if matches!(frame.signing(), Signing::Unsigned | Signing::Bytes(_)) {
        container.header.hash = Signing::Signed;
    }
    container.to_bytes()
}

fn follow(frame: &Frame<'_>, program: RawPart<'_>, container: &mut Container) -> Result<()> {
    let module = read_module(program)?;
    let derived = Derived::of(&module)?;
    let expected = expected_parts(frame, &derived)?;
    let expected = Frame::parse(&expected)?;
    if expected.part(FourCc::PSG1).is_none() {
        container.parts.retain(|part| part.name != FourCc::PSG1);
    }
    for (position, part) in expected.parts().iter().enumerate() {
        set_part(container, Part::raw(part.name, part.data), position);
    }
    if let Some(stored) = frame.read::<RuntimeData>(FourCc::RDAT)? {
        let followed = follow_program(&stored, &module, &derived);
        if followed != stored {
            set_part(container, Part::raw(FourCc::RDAT, &followed.to_bytes(FourCc::RDAT)?), 0);
        }
    }
    if let Some(program) = mended_program(program, &module, &derived)? {
        set_part(container, Part { program: Some(program), ..Part::named(FourCc::DXIL) }, 0);
    }
    for name in COPIES {
        if let Some(copy) = frame.part(name).and_then(|part| mended_copy(part, &derived.metadata)) {
            set_part(container, Part { program: Some(copy), ..Part::named(name) }, 0);
        }
    }
    if frame.read::<ShaderHash>(FourCc::HASH)?.is_some_and(|hash| !hash.includes_source) {
        set_part(container, Part { hash: Some(ShaderHash::default()), ..Part::named(FourCc::HASH) }, 0);
    }
    container.header.part_offsets = Computed::Auto;
    Ok(())
}

/// Replaces the part of the same name, or else adds one at `position`.
fn set_part(container: &mut Container, part: Part, position: usize) {
    match container.part_mut(part.name) {
        Some(old) => *old = Part { gap: old.gap.take(), ..part },
        None => container.parts.insert(position.min(container.parts.len()), part),
    }
}

/// The program with the right flags, declarations and header, if it has others.
fn mended_program(part: RawPart<'_>, module: &ir::Module, derived: &Derived) -> Result<Option<Program>> {
    let view = ProgramView::parse(part.data)?;
    let metadata = &derived.metadata;
    let narrow = |version: crate::dxil::Version| {
        let numbers = u8::try_from(version.major).ok().zip(version.minor.try_into().ok());
        numbers.ok_or_else(|| Error::invalid(format!("a program's header cannot hold the version {version}")))
    };
    let (stage, model, dxil) =
        (metadata.shader_model.stage, narrow(metadata.shader_model.version)?, narrow(metadata.dxil_version)?);
    let is_header_right = (stage, model, dxil) == (view.kind(), view.shader_model(), view.dxil_version())
        && view.size_in_words() as usize == part.data.len() / 4;
    let bitcode = if derived.flags != metadata.flags() || !idle_operations(module).is_empty() {
        rewritten(view.bitcode(), |module| {
            let idle: FxHashSet<_> = idle_operations(module).into_iter().collect();
            module.retain_globals(|_, global| !idle.contains(&global));
            derived.flags.store(module)
        })?
    } else if !is_header_right {
        view.bitcode().to_vec()
    } else {
        return Ok(None);
    };
    Ok(Some(Program {
        major_version: model.0,
        minor_version: model.1,
        shader_kind: stage,
        dxil_major_version: Some(dxil.0),
        dxil_minor_version: Some(dxil.1),
        data: Some(bitcode.as_slice().into()),
        ..Program::default()
    }))
}

/// STAT or ILDB with the program's thread counts, if it has others. Applications dispatch by them.
fn mended_copy(part: RawPart<'_>, program: &Metadata) -> Option<Program> {
    let stale = stale_threads(&Metadata::read(&read_module(part).ok()?).ok()?, program);
    let copy = Program::from_bytes(part.name, part.data).ok().filter(|_| !stale.is_empty())?;
    let bitcode = rewritten(copy.data.as_ref()?, |module| {
        stale.iter().try_for_each(|(index, threads)| EntryPoint::store_threads(module, *index, *threads))
    });
    Some(Program { data: Some(Data(bitcode.ok()?)), size: Computed::Auto, ..copy })
}

fn rewritten(bitcode: &[u8], edit: impl FnOnce(&mut ir::Module) -> Result<()>) -> Result<Vec<u8>> {
    let (mut module, encoding) = bitcode::read_with_encoding(bitcode).map_err(unreadable)?;
    edit(&mut module)?;
    ir::verify(&module).map_err(unreadable)?;
    bitcode::write_with(&module, &encoding.unwrap_or_default()).map_err(unreadable)
}
