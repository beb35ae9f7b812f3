//! What the validator forbids in a finished shader, and no pass can mend.

use rustc_hash::FxHashMap;
use shaderbox_container::dx::ShaderKind;
use shaderbox_container::dxil::{Metadata, Op as DxOp, Property, ResourceMap, ShaderModel, Version};
use shaderbox_ir::{Body, Inst, Module, Op, TypeId, Value};

use super::buffers::atomic_code;
use super::shader_model;
use crate::context::Context;
use crate::hlsl::{self, EntryPoint, GROUP_SHARED, ROW, accessed, unknown_pointer};
use crate::{Error, Result};

/// Direct3D's limits on a thread group.
const MAX_THREADS: u64 = 1024;
const MAX_THREADS_IN_Z: u32 = 64;

const DEFAULT_VALIDATOR: Version = Version::new(1, 8);

/// The one entry point, if the shader model allows its attributes.
pub(super) fn sole_entry(module: &Module, model: ShaderModel) -> Result<EntryPoint> {
    let entries = hlsl::entry_points(module)?;
    let (entry, line) = (entries[0], entries.last().map_or(0, |last| module[last.function].line));
    let [x, y, z] = entry.threads;
    let fault = match entry.wave_size {
        _ if model.stage != ShaderKind::Compute => {
            "only compute shaders can be lowered to DXIL; use a triple that ends in -compute"
        }
        _ if entries.len() > 1 => {
            "a DXIL shader has one entry point, and this is a second; lower each by itself"
        }
        _ if (u64::from(x) * u64::from(y)).saturating_mul(z.into()) > MAX_THREADS || z > MAX_THREADS_IN_Z => {
            "a group has at most 1024 threads, and 64 in z; lower \"hlsl.numthreads\""
        }
        Some(sizes) if !are_wave_sizes(sizes) => {
            "wave sizes are powers of two from 4 to 128, the preferred one between the least and the greatest"
        }
        Some([_, greatest, _]) if greatest != 0 && model.version < Version::new(6, 8) => {
            "a range of wave sizes needs shader model 6.8; raise the target"
        }
        Some(_) if model.version < Version::new(6, 6) => {
            "a wave size needs shader model 6.6; raise the target"
        }
        _ => return Ok(entry),
    };
    Err(Error::unsupported(line, fault))
}

fn are_wave_sizes([least, greatest, preferred]: [u32; 3]) -> bool {
    let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
    is_size(least)
        && (greatest == 0 || (is_size(greatest) && least < greatest))
        && (preferred == 0 || (is_size(preferred) && (least..=greatest).contains(&preferred)))
}

/// Flattening leaves three kinds of pointer: an `alloca`, a global, and a cell of either.
pub(super) fn check_pointers(cx: &Context, module: &Module, body: &Body, inst: &Inst) -> Result<()> {
    let variable = |pointer: Value| match body.definition(pointer) {
        Some(inst) => matches!(inst.op, Op::Alloca { .. }).then_some(0),
        None => module.global_value(pointer).map(|global| module[global].address_space),
    };
    let Some((pointer, ty)) = accessed(module, body, inst) else {
        let is_pointer = |&operand: &Value| module[body.type_of(module, operand)].is_pointer();
        let is_cell = matches!(inst.op, Op::Gep(_)) && variable(inst.operands[0]).is_some();
        let has_pointer = inst.operands.iter().any(is_pointer);
        return if has_pointer && !is_cell { Err(unknown_pointer(inst.line)) } else { Ok(()) };
    };
    let base = body
        .definition(pointer)
        .filter(|it| matches!(it.op, Op::Gep(_)))
        .map_or(pointer, |it| it.operands[0]);
    if let Some(global) = module.global_value(base).filter(|_| !hlsl::is_flattened(module, body, base)) {
        let name = module.name_of(global).escape_ascii();
        let message =
            format!("@{name} is not a static, group-shared or constant-buffer variable; put it in a cbuffer");
        return Err(Error::unsupported(inst.line, message));
    }
    let fault = match (variable(base), inst.op) {
        (None, _) => return Err(unknown_pointer(inst.line)),
        _ if module[ty].bits().is_none() => return Err(unknown_pointer(inst.line)),
        (_, Op::Load(_) | Op::Store(_)) => return Ok(()),
        (Some(GROUP_SHARED), Op::AtomicRmw(operator, _)) if atomic_code(operator).is_none() => {
            "DXIL has no such atomic operation; write a loop of cmpxchg"
        }
        (Some(GROUP_SHARED), _) => match ty {
            TypeId::I32 => return Ok(()),
            TypeId::I64 if shader_model(cx).version >= Version::new(6, 6) => return Ok(()),
            TypeId::I64 => "64-bit atomic operations need shader model 6.6; raise the target",
            _ => "atomic operations take integers of 32 or 64 bits; keep the variable as one",
        },
        _ => "an atomic operation needs a group-shared variable or a buffer; use plain loads and stores here",
    };
    Err(Error::unsupported(inst.line, fault))
}

/// A shader may count a buffer up or down by one, but not both, nor read past a constant buffer.
pub(super) fn check_uses(cx: &Context, module: &Module, map: &ResourceMap) {
    let mut steps = FxHashMap::default();
    for used in map.uses() {
        let call = used.site.instruction(module);
        let Some(binding) = map.binding_of(used.site.function, used.handle) else { continue };
        let last = call.operands.last().and_then(|&last| module.signed_value(last));
        let rows = u64::from(map.bindings()[binding].resource.byte_size).div_ceil(ROW);
        let fault = match DxOp::of_call(module, call) {
            Some(DxOp::BufferUpdateCounter)
                if !matches!(last, Some(1 | -1)) || *steps.entry(binding).or_insert(last) != last =>
            {
                "a shader may either increment or decrement a buffer's counter, by one; \
                 do the other in a second shader"
            }
            Some(DxOp::CBufferLoadLegacy) if last.is_some_and(|row| row as u64 >= rows) => {
                "this row lies past the end of its constant buffer; correct the index"
            }
            _ => continue,
        };
        cx.refuse_binary(Error::invalid(call.line, fault));
    }
}

/// A derivative takes the four threads of a quad.
pub(super) fn check_quads(cx: &Context, module: &Module, entry: EntryPoint) {
    let (Some(body), None) = (module[entry.function].body(), entry.quads()) else { return };
    let is_gradient =
        |inst: &&Inst| DxOp::of_call(module, inst).is_some_and(|op| op.has(Property::IsGradient));
    if let Some(call) = body.all_insts().map(|inst| &body[inst]).find(is_gradient) {
        cx.refuse_binary(hlsl::no_quads(call.line));
    }
}

/// The validator version that the module states, or else the default. The flags and parts of the
/// container follow its rules, so it must be one whose rules are known.
pub(super) fn validator_version(cx: &Context, module: &Module) -> Result<Version> {
    let default = DEFAULT_VALIDATOR.max(shader_model(cx).dxil_version());
    let version = Metadata::stated_validator_version(module)?.unwrap_or(default);
    if !(Version::new(1, 0)..=Version::NEWEST_DXIL).contains(&version) {
        let message = format!(
            "!dx.valver asks for validator {version}, and the rules of 1.0 to {} are known; \
             give clang -validator-version {default}, or remove it",
            Version::NEWEST_DXIL
        );
        cx.refuse_binary(Error::unsupported(0, message));
    }
    Ok(version)
}
