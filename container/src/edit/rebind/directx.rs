//! Moving bindings in a container: which parts state them, and what must hold afterwards.

use rustc_hash::FxHashSet;
use zerocopy::IntoBytes;

use super::plan::{Plan, start_of};
use super::{Bound, Move, dxbc, dxil};
use crate::dx::editor::{Editor, WrongDigests, edit_content, edit_module};
use crate::dx::rdat::RuntimeData;
use crate::dx::wire::{Cursor, U32};
use crate::dx::{Content, FourCc, Frame, Program, ResourceType, RootSignature, ShaderKind};
use crate::dxil::{Metadata, Resource};
use crate::edit::level9;
use crate::inspect::{Coverage, fxc};
use crate::{Error, Outcome, Result};

/// Makes those moves that concern a container or one in its LIBF parts, and adds what they bind to `bound`.
pub(super) fn rebind(
    frame: &Frame<'_>,
    moves: &[Move],
    bound: &mut Bound,
    depth: usize,
) -> Result<Outcome<Vec<u8>>> {
    let mut editor = Editor::new(frame);
    let mut program = frame.part(FourCc::DXIL).or(frame.part(FourCc::ILDB));
    let mut plan = None;
    let mut planned = |resources: Vec<Resource>, stage: ShaderKind| {
        let mut bindings: Vec<_> =
            resources.iter().map(Resource::registers).filter(|range| range.first != u32::MAX).collect();
        bindings.sort_unstable();
        bindings.dedup();
        let plan = Plan::new(&bindings, moves)?;
        require_coverage(frame, stage, &resources, &plan)?;
        bound.extend(bindings.iter().map(|range| (start_of(*range), range.to_string())));
        Ok::<_, Error>(plan)
    };
    // The program says what is bound, so it goes first, and is parsed once.
    let mut edited_program = None;
    if let Some(part) = program {
        edited_program = edit_module(part.data, |module| {
            let metadata = Metadata::read(module)?;
            dxil::rebind(module, plan.insert(planned(metadata.resources, metadata.shader_model.stage)?))
        })?;
    } else if let Some((code, bindings)) = dxbc::bindings(frame)? {
        let made = plan.insert(planned(bindings, fxc::stage(&code))?);
        editor.warnings.extend(dxbc::require_room(&code, made, frame)?);
    }

    let has_classes = frame.part(FourCc::IFCE).is_some();
    editor.edit_parts(|name, bytes, warnings| {
        match (name, plan.as_ref().filter(|plan| !plan.is_empty())) {
            (FourCc::LIBF, _) => {
                let outcome = rebind(&Frame::nested(bytes, depth)?, moves, bound, depth + 1)?;
                warnings.extend(outcome.warnings);
                Ok(Some(outcome.value))
            }
            _ if program.take_if(|program| program.name == name).is_some() => Ok(edited_program.take()),
            (_, Some(plan)) => rebind_part(name, bytes, plan, has_classes),
            (_, None) => Ok(None),
        }
    })?;
    editor.finish(WrongDigests::Keep)
}

fn rebind_part(name: FourCc, bytes: &[u8], plan: &Plan, has_classes: bool) -> Result<Option<Vec<u8>>> {
    match name {
        FourCc::STAT if !Program::claims(name, bytes) => Ok(None),
        FourCc::DXIL | FourCc::ILDB | FourCc::STAT => edit_module(bytes, |module| dxil::rebind(module, plan)),
        FourCc::PSV0 => rebind_psv(bytes, plan).map(Some),
        FourCc::RDAT => edit_content(name, bytes, |data: &mut RuntimeData| {
            for resource in &mut data.resources {
                plan.apply(
                    resource.class,
                    &mut resource.space,
                    &mut resource.lower_bound,
                    &mut resource.upper_bound,
                );
            }
            Ok(())
        }),
        FourCc::RDEF => dxbc::rebind_reflection(bytes, plan).map(Some),
        FourCc::IFCE => edit_content(name, bytes, |interfaces| dxbc::rebind_classes(interfaces, plan)),
        FourCc::SHDR | FourCc::SHEX => dxbc::rebind_program(bytes, plan, has_classes).map(Some),
        _ if level9::PARTS.contains(&name) => {
            level9::rebind(bytes, |class, number| plan.register(class, number)).map(Some)
        }
        _ => Ok(None),
    }
}

/// Every version of PSV0 has the resources after the runtime record, and starts each with the same four words.
fn rebind_psv(part: &[u8], plan: &Plan) -> Result<Vec<u8>> {
    let mut cursor = Cursor::new(part);
    let runtime_size = cursor.u32("the size of the runtime record")?;
    cursor.take(runtime_size as usize, "the runtime record")?;
    let count = cursor.u32("the number of resources")? as usize;
    let stride = if count == 0 { 0 } else { cursor.u32("the size of a resource")? as usize };
    let (start, mut edited) = (cursor.position(), part.to_vec());
    for (index, (record, _)) in
        cursor.strided::<[U32; 4]>(count, stride, "the resources")?.into_iter().enumerate()
    {
        let [kind, mut space, mut first, mut last] = record.map(U32::get);
        if let Some(class) = ResourceType(kind).class() {
            plan.apply(class, &mut space, &mut first, &mut last);
        }
        let record = [kind, space, first, last].map(U32::new);
        edited[start + index * stride..][..size_of_val(&record)].copy_from_slice(record.as_bytes());
    }
    Ok(edited)
}

/// Refuses to move a binding out of the shader's root signature, or out of all those of a library's subobjects.
fn require_coverage(frame: &Frame<'_>, stage: ShaderKind, resources: &[Resource], plan: &Plan) -> Result<()> {
    if plan.is_empty() {
        return Ok(());
    }
    let subobjects = frame.read::<RuntimeData>(FourCc::RDAT)?.into_iter().flat_map(|data| data.subobjects);
    let mut signatures: Vec<RootSignature> =
        subobjects.filter_map(|subobject| subobject.root_signature?.fields).collect();
    let way_out = match frame.read(FourCc::RTS0)? {
        Some(signature) => {
            signatures = vec![signature];
            "remove it with `strip --part RTS0`, or give one that covers both places with `replace --part RTS0`"
        }
        None => "widen a root signature among RDAT's `Subobjects` first",
    };
    let coverages: Vec<_> = signatures.iter().map(|signature| Coverage::new(signature, stage)).collect();
    let is_covered = |range, ty| coverages.iter().any(|coverage| coverage.fault(range, ty).is_none());
    let places = resources
        .iter()
        .map(|resource| (resource.registers(), plan.moved(resource.registers()), resource.psv_type()));
    let moved: FxHashSet<_> = places.filter(|(old, new, _)| old != new).collect();
    match moved.into_iter().filter(|&(old, new, ty)| is_covered(old, ty) && !is_covered(new, ty)).min() {
        Some((old, new, _)) => Err(Error::invalid(format!(
            "{old} cannot move to {new}, which the embedded root signature does not cover; {way_out}"
        ))),
        None => Ok(()),
    }
}
