//! Giving resources their registers, and the rules that bindings must keep.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use shaderbox_container::dx::ResourceKind;
use shaderbox_container::dxil::{Resource, ResourceMap, overlaps};
use shaderbox_ir::{Module, TypeId};

use crate::context::Context;
use crate::hlsl::{INDEX, Intrinsic, Rule, content_type, handle_kind, is_unoptimised};
use crate::{Error, Result};

/// Direct3D's limits, in bytes.
const MAX_STRIDE: u32 = 2048;
const MAX_CONSTANT_BUFFER: u32 = 1 << 16;

/// Names a resource in a message: `` `Out` (u1, space 0)``.
pub(super) fn describe(resource: &Resource) -> String {
    let place = format!("{}{}, space {}", resource.class.letter(), resource.lower_bound, resource.space);
    match resource.name.is_empty() {
        true => format!("the {} at {place}", resource.type_name()),
        false => format!("`{}` ({place})", resource.name.escape_ascii()),
    }
}

/// The module's bindings, with each constant buffer at its size on the device.
pub(super) fn bind(cx: &Context, module: &mut Module) -> Result<ResourceMap> {
    let mut map = place_used_first(cx, module)?;
    for index in 0..map.bindings().len() {
        let binding = &map.bindings()[index];
        if let Some(content) = binding.handle_type.and_then(|ty| content_type(module, ty))
            && binding.resource.kind == ResourceKind::CBuffer
            && module[content].is_aggregate()
            && cx.is_from_clang_22
        {
            let placement = cx.placement(module, content, Rule::Rows);
            let least = if placement.lost.is_some() { binding.resource.byte_size } else { 0 };
            map.set_byte_size(index, least.max(placement.size.try_into().unwrap_or(u32::MAX)));
        }
    }
    Ok(map)
}

/// Clang keeps the handles of unused constant buffers, and at `-O0` those of all unused resources.
/// As in DXC, they take no registers from the others, and go if theirs are taken.
fn place_used_first(cx: &Context, module: &mut Module) -> Result<ResourceMap> {
    let map = ResourceMap::of(module)?;
    let used: FxHashSet<_> =
        map.uses().iter().map(|it| map.binding_of(it.site.function, it.handle)).collect();
    let handles =
        map.handles().iter().filter(|it| cx.is_from_clang_22 || is_unoptimised(module, it.site.function));
    let unused: Vec<_> = handles
        .filter_map(|it| it.binding.filter(|_| !used.contains(&it.binding)).zip(Some(it.site)))
        .collect();
    if unused.is_empty() {
        return Ok(map);
    }
    let mut stated = BTreeMap::new();
    for &(binding, site) in &unused {
        if cx.intrinsic(module, site.instruction(module)) == Some(Intrinsic::Handle) {
            stated.insert(binding, map.bindings()[binding].resource.registers());
        }
        module.edit_body(site.function, |_, body| body.remove(site.inst));
    }
    let placed = ResourceMap::of(module)?;
    placed.make_explicit(module);
    let taken = placed.bindings().iter().map(|binding| binding.resource.registers());
    let (clashes, owners) = (overlaps(stated.values().copied().chain(taken)), Vec::from_iter(stated.keys()));
    let lost: FxHashSet<_> =
        clashes.into_iter().flat_map(<[_; 2]>::from).filter_map(|at| owners.get(at).copied()).collect();
    for (_, site) in unused.into_iter().filter(|(binding, _)| !lost.contains(binding)) {
        module.edit_body(site.function, |module, body| {
            body[site.inst].operands[INDEX] = module.const_i32(0).into();
            body.move_to(site.inst, body.before_terminator(body.entry()));
        });
    }
    Ok(ResourceMap::of(module)?)
}

/// Refuses a binary for what the validator would refuse in the bindings.
pub(super) fn check_bindings(cx: &Context, module: &Module, map: &ResourceMap) {
    let mut lines = vec![0; map.bindings().len()];
    for handle in map.handles().iter().rev() {
        handle.binding.into_iter().for_each(|binding| lines[binding] = handle.site.instruction(module).line);
    }
    if let Some(&(first, second)) = map.overlaps().first() {
        let [one, other] = [first, second].map(|binding| describe(&map.bindings()[binding].resource));
        let message = format!("{other} overlaps {one} of line {}; give each its own registers", lines[first]);
        cx.refuse_binary(Error::invalid(lines[second], message));
    }
    for (binding, line) in map.bindings().iter().zip(lines) {
        let resource = &binding.resource;
        let content = binding.handle_type.and_then(|ty| module[ty].children().next());
        let is_texel = |ty| fits_a_texel(module, module.scalar_type(ty), module[ty].lanes().unwrap_or(1));
        let last = resource.lower_bound.checked_add(resource.size.saturating_sub(1));
        let fault = match resource.kind {
            _ if binding.handle_type.is_some_and(|ty| !handle_kind(module, ty).starts_with(b"dx.")) => {
                "has a handle of Vulkan's; compile the HLSL for this triple"
            }
            _ if resource.size != Resource::UNBOUNDED && last.is_none() => {
                "runs past the last register; make it smaller, or unbounded"
            }
            _ if resource.rasterizer_ordered => {
                "is rasterizer-ordered, which only a pixel shader's can be; declare it RW"
            }
            kind if kind.name().is_none() || kind == ResourceKind::Invalid => {
                "is of no kind that DXIL has; check the last number of its handle's type"
            }
            ResourceKind::StructuredBuffer if resource.byte_size % 4 != 0 && !cx.has_16_bit_types => {
                "has elements that are not whole words; enable 16-bit types"
            }
            ResourceKind::StructuredBuffer if resource.byte_size > MAX_STRIDE => {
                "has elements of over 2048 bytes; split them"
            }
            ResourceKind::CBuffer if resource.byte_size > MAX_CONSTANT_BUFFER => {
                "is over 65536 bytes; use a structured buffer"
            }
            ResourceKind::TypedBuffer if !content.is_none_or(is_texel) => {
                "has elements that are not up to four numbers in 16 bytes; use a structured buffer"
            }
            _ => continue,
        };
        cx.refuse_binary(Error::invalid(line, format!("{} {fault}", describe(resource))));
    }
}

/// Whether `count` of `lane` are up to four numbers in 16 bytes.
pub(super) fn fits_a_texel(module: &Module, lane: TypeId, count: u32) -> bool {
    matches!((module[lane].bits(), count), (Some(16 | 32), ..=4) | (Some(64), ..=2))
}

/// Refuses a binary for a constant index outside its array. Unused handles are gone by now.
pub(super) fn check_indices(cx: &Context, module: &Module, map: &ResourceMap) {
    for handle in map.handles() {
        let call = handle.site.instruction(module);
        // In both operations that make a handle, the index is last but one.
        let index = call.operands.iter().nth_back(1).and_then(|&index| module.int_value(index));
        if let Some((index, resource)) = index.zip(handle.binding.map(|it| &map.bindings()[it].resource))
            && !(resource.lower_bound..=resource.upper_bound()).contains(&(index as u32))
        {
            let (letter, last) = (resource.class.letter(), resource.upper_bound());
            let message = format!(
                "this index reaches {letter}{index}, outside {} which ends at {letter}{last}; correct the \
                 index or the array's size",
                describe(resource)
            );
            cx.refuse_binary(Error::invalid(call.line, message));
        }
    }
}
