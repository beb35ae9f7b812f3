//! Computes again all that follows from a shader's program.

use rustc_hash::FxHashSet;
use shaderbox_ir as ir;

use super::check::{
    COPIES, expected_parts, follow_program, has_stray_patch_signature, idle_operations, least_bound,
    stale_threads,
};
use super::parts::read_module;
use crate::dx::editor::{Editor, WrongDigests, edit_content, edit_module, program_part};
use crate::dx::{FourCc, Frame, ProgramView};
use crate::dxil::{Derived, EntryPoint, Metadata, Version};
use crate::spirv::{ByteOrder, Module};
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
    fix_container(&Frame::parse(bytes)?, 0)
}

/// `frame` lies within `depth` other containers.
fn fix_container(frame: &Frame<'_>, depth: usize) -> Result<Vec<u8>> {
    let mut editor = Editor::new(frame);
    editor.edit_parts(|name, bytes, _| match name {
        FourCc::LIBF => fix_container(&Frame::nested(bytes, depth)?, depth + 1).map(Some),
        _ => Ok(None),
    })?;
    if let Some(program) = frame.part(FourCc::DXIL) {
        follow(frame, &read_module(program)?, &mut editor)?;
    }
    Ok(editor.finish(WrongDigests::Mend)?.value)
}

/// Makes the parts say what the program's `module` does.
fn follow(frame: &Frame<'_>, module: &ir::Module, editor: &mut Editor<'_>) -> Result<()> {
    let derived = Derived::of(module)?;
    let mut seen = FxHashSet::default();
    editor.edit_parts(|name, bytes, _| match name {
        _ if !seen.insert(name) => Ok(None),
        FourCc::DXIL => mended_program(bytes, module, &derived),
        FourCc::RDAT => edit_content(name, bytes, |data| {
            follow_program(data, module, &derived);
            Ok(())
        }),
        _ if COPIES.contains(&name) => Ok(mended_copy(bytes, &derived.metadata)),
        _ => Ok(None),
    })?;
    let expected = expected_parts(frame, &derived)?;
    let expected = Frame::parse(&expected)?;
    if has_stray_patch_signature(frame, &expected, &derived.metadata) {
        editor.remove(&[FourCc::PSG1]);
    }
    for (position, part) in expected.parts().iter().enumerate() {
        editor.set(part.name, part.data.to_vec().into(), position);
    }
    Ok(())
}

/// The program's part with the right flags, declarations and header, if it has others.
fn mended_program(part: &[u8], module: &ir::Module, derived: &Derived) -> Result<Option<Vec<u8>>> {
    let mut edited = None;
    if derived.flags != derived.metadata.flags() || !idle_operations(module).is_empty() {
        edited = edit_module(part, |module| {
            let idle: FxHashSet<_> = idle_operations(module).into_iter().collect();
            module.retain_globals(|_, global| !idle.contains(&global));
            derived.flags.store(module).map(|()| true)
        })?;
    }
    Ok(mended_header(edited.as_deref().unwrap_or(part), &derived.metadata)?.or(edited))
}

fn mended_header(part: &[u8], metadata: &Metadata) -> Result<Option<Vec<u8>>> {
    let narrow = |version: Version| {
        let numbers = u8::try_from(version.major).ok().zip(version.minor.try_into().ok());
        numbers.ok_or_else(|| Error::invalid(format!("a program's header cannot hold the version {version}")))
    };
    let (stage, model, dxil) =
        (metadata.shader_model.stage, narrow(metadata.shader_model.version)?, narrow(metadata.dxil_version)?);
    let view = ProgramView::parse(part)?;
    if (stage, model, dxil) == (view.kind(), view.shader_model(), view.dxil_version())
        && view.size_in_words() as usize == part.len() / 4
    {
        return Ok(None);
    }
    program_part(stage, model, dxil, view.bitcode().to_vec()).map(Some)
}

/// STAT or ILDB with the program's thread counts, if it has others. Applications dispatch by them.
fn mended_copy(part: &[u8], program: &Metadata) -> Option<Vec<u8>> {
    let copy = ir::bitcode::read(ProgramView::parse(part).ok()?.bitcode()).ok()?;
    let stale =
        Some(stale_threads(&Metadata::read(&copy).ok()?, program)).filter(|stale| !stale.is_empty())?;
    let edited = edit_module(part, |module| {
        stale.iter().try_for_each(|(index, threads)| EntryPoint::store_threads(module, *index, *threads))?;
        Ok(true)
    });
    edited.ok()?
}
