//! Moving bindings in FXC's shaders.

use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::dx::editor::edit_content;
use crate::dx::interfaces::Interfaces;
use crate::dx::rdef::{self, Reflection};
use crate::dx::shex::{Code, Index, Instruction, Operand, ProgramKind, RegisterFile};
use crate::dx::{FeatureFlags, FourCc, Frame, ResourceClass};
use crate::dxil::{Registers, Resource};
use crate::inspect::fxc;
use crate::{Error, Result};

/// How many registers of each class there are before shader model 5.1.
const REGISTER_COUNTS: [(ResourceClass, u32); 4] = [
    (ResourceClass::SRV, 128),
    (ResourceClass::UAV, 64),
    (ResourceClass::CBuffer, 14),
    (ResourceClass::Sampler, 16),
];

/// The UAV registers that need no optional feature.
const BASIC_UAVS: u32 = 8;

/// A container's program and what it binds, if it is one of FXC's.
pub(super) fn bindings(frame: &Frame<'_>) -> Result<Option<(Code, Vec<Resource>)>> {
    let Some(part) = frame.part(FourCc::SHEX).or(frame.part(FourCc::SHDR)) else { return Ok(None) };
    let (code, _) = Code::read(part.data).map_err(|error| error.rebased(part.data_offset()))?;
    let reflection = frame.read::<Reflection>(FourCc::RDEF)?.unwrap_or_default();
    let bound = fxc::bindings(&code, &reflection).into_iter().map(|(resource, _)| resource).collect();
    Ok(Some((code, bound)))
}

/// Refuses registers that the shader model lacks, and warns of those that need a feature.
pub(super) fn require_room(code: &Code, plan: &Plan, frame: &Frame<'_>) -> Result<Vec<Error>> {
    let mut warnings = Vec::new();
    for (old, new) in plan.moves().filter(|_| !code.has_ranges()) {
        let count = REGISTER_COUNTS.iter().find(|limit| limit.0 == new.class).map_or(0, |limit| limit.1);
        if new.space != 0 || new.last >= count {
            let all = Registers { class: new.class, space: 0, first: 0, last: count - 1 };
            let message = format!(
                "{old} cannot move to {new}: {} has only {all}, and no spaces, which need shader model 5.1",
                code.profile()
            );
            return Err(Error::invalid(message));
        }
        if new.class == ResourceClass::UAV
            && let Some(target) = last_target(code).filter(|&target| (new.first..old.first).contains(&target))
        {
            return Err(Error::invalid(format!(
                "{old} cannot move to {new}: in {} UAVs come after the render targets, and the shader writes o{target}",
                code.profile()
            )));
        }
        let flags = || frame.read::<FeatureFlags>(FourCc::SFI0).ok().flatten().unwrap_or_default();
        if new.class == ResourceClass::UAV
            && new.last >= BASIC_UAVS
            && !flags().contains(FeatureFlags::Max64UAVs)
        {
            warnings.push(Error::invalid(format!(
                "{new} needs hardware with 64 UAV slots, which SFI0 does not ask for (`Max64UAVs`)"
            )));
        }
    }
    Ok(warnings)
}

/// The last render target that a pixel shader declares.
fn last_target(code: &Code) -> Option<u32> {
    let declarations = code.instructions().flatten().filter(Instruction::is_declaration);
    let outputs = declarations
        .filter_map(|it| it.operands.first().filter(|it| it.file == RegisterFile::OUTPUT)?.constant_index(0));
    (code.kind == ProgramKind::Pixel).then(|| outputs.max()).flatten()
}

pub(super) fn rebind_program(part: &[u8], plan: &Plan, has_classes: bool) -> Result<Vec<u8>> {
    let (mut code, rest) = Code::read(part)?;
    if code.has_ranges() {
        let shift = |range: Registers| plan.shift(range.class, range.space, range.first);
        let shifts = code
            .bindings()
            .into_iter()
            .filter_map(|it| Some(((it.registers.class, it.id), shift(it.registers)?)))
            .collect();
        code.rewrite(|instruction| {
            rebind_ranges(instruction, &shifts);
            Ok(())
        })?;
    } else {
        code.rewrite(|instruction| rebind_registers(instruction, plan, has_classes))?;
    }
    Ok([&code.to_bytes(), rest].concat())
}

/// Before shader model 5.1, an operand's first index is its register.
fn rebind_registers(instruction: &mut Instruction, plan: &Plan, has_classes: bool) -> Result<()> {
    instruction.map_clip_plane_buffers(|number| plan.register(ResourceClass::CBuffer, number));
    let mut is_whole = true;
    instruction.visit_operands(|operand: &mut Operand| {
        let Some(class) = operand.file.class() else { return };
        match operand.constant_index(0) {
            Some(number) => operand.indices_mut()[0] = Index::constant(plan.register(class, number)),
            // A class's members count from registers that IFCE gives.
            None => is_whole &= has_classes || !plan.moves_class(class),
        }
    });
    if is_whole {
        Ok(())
    } else {
        Err(Error::invalid("an instruction picks its register at run time, so the move could miss it"))
    }
}

/// From shader model 5.1, an operand's first index names a range and its second is a register within it.
fn rebind_ranges(instruction: &mut Instruction, shifts: &FxHashMap<(ResourceClass, u32), (u32, u32)>) {
    let shift_of =
        |operand: &Operand| shifts.get(&(operand.file.class()?, operand.constant_index(0)?)).copied();
    if instruction.binding().is_some() {
        let Some((space, shift)) = shift_of(&instruction.operands[0]) else { return };
        for bound in instruction.operands[0].indices_mut().iter_mut().skip(1) {
            bound.offset = bound
                .offset
                .map(|number| if number == u32::MAX { number } else { number.wrapping_add(shift) });
        }
        if let Some(last) = instruction.words.last_mut() {
            *last = space;
        }
        return;
    }
    instruction.visit_operands(|operand| {
        if let (Some((_, shift @ 1..)), Some(index)) = (shift_of(operand), operand.indices_mut().get_mut(1)) {
            let offset = index.offset.unwrap_or(0).wrapping_add(shift);
            index.offset = (offset != 0 || index.register.is_none()).then_some(offset);
        }
    });
}

pub(super) fn rebind_reflection(part: &[u8], plan: &Plan) -> Result<Vec<u8>> {
    let edited = edit_content(FourCc::RDEF, part, |reflection| rebind_objects(reflection, plan))?;
    rdef::rebind(edited.as_deref().unwrap_or(part), |class, space, first| {
        plan.apply(class, space, first, &mut 0)
    })
}

fn rebind_objects(reflection: &mut Reflection, plan: &Plan) -> Result<()> {
    for variable in reflection.constant_buffers.iter_mut().flat_map(|buffer| &mut buffer.variables) {
        for (class, slots) in
            [(ResourceClass::SRV, &mut variable.textures), (ResourceClass::Sampler, &mut variable.samplers)]
        {
            if let Ok(start) = u32::try_from(slots.start)
                && slots.count > 0
            {
                slots.start = moved_together(plan, class, start, slots.count)?.cast_signed();
            }
        }
    }
    Ok(())
}

pub(super) fn rebind_classes(interfaces: &mut Interfaces, plan: &Plan) -> Result<()> {
    for instance in &mut interfaces.class_instances {
        instance.constant_buffer =
            plan.register(ResourceClass::CBuffer, instance.constant_buffer.into()) as u16;
        let Some(class) = interfaces.class_types.get(usize::from(instance.class_type)) else { continue };
        for (kind, start, each) in [
            (ResourceClass::SRV, &mut instance.texture, class.textures),
            (ResourceClass::Sampler, &mut instance.sampler, class.samplers),
        ] {
            if let Some(start) = start {
                *start = moved_together(
                    plan,
                    kind,
                    (*start).into(),
                    u32::from(each) * u32::from(instance.elements),
                )? as u16;
            }
        }
    }
    Ok(())
}

/// The new start of the registers of an object's members, which must stay in a row.
fn moved_together(plan: &Plan, class: ResourceClass, start: u32, count: u32) -> Result<u32> {
    let new = plan.register(class, start);
    let most = REGISTER_COUNTS[0].1;
    if (1..count.min(most)).any(|step| plan.register(class, start + step) != new.wrapping_add(step)) {
        let members = Registers { class, space: 0, first: start, last: start.saturating_add(count - 1) };
        return Err(Error::invalid(format!(
            "{members} belong to one object and must stay in a row; move them all alike"
        )));
    }
    Ok(new)
}
