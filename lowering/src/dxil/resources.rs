//! Handles, and the rules that bindings must keep.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use shaderbox_container::dx::{ResourceClass, ResourceKind};
use shaderbox_container::dxil::{Op as DxOp, Resource, ResourceMap, ValueType, Version, overlaps};
use shaderbox_ir::{BinaryOp, Module, Op, TypeId, Value};

use super::op_lower::Lowering;
use crate::hlsl::{Handle, INDEX, Intrinsic, content_type, handle_kind, is_unoptimised};
use crate::pipeline::Context;
use crate::{Error, Result};

/// Direct3D's limits, in bytes.
pub(super) const MAX_STRIDE: u32 = 2048;
const MAX_CONSTANT_BUFFER: u32 = 1 << 16;

/// A lowered handle.
#[derive(Clone, Copy)]
pub(super) struct Bound<'a> {
    pub handle: Value,
    pub resource: &'a Resource,
}

pub(super) fn unbound(line: u32) -> Error {
    let message = "this handle is not of a resource with a constant space, register and size; \
                   only its index may vary";
    Error::unsupported(line, message)
}

/// Names a resource in a message: `` `Out` (u1, space 0)``.
pub(super) fn describe(resource: &Resource) -> String {
    let place = format!("{}{}, space {}", resource.class.letter(), resource.lower_bound, resource.space);
    match resource.name.is_empty() {
        true => format!("the {} at {place}", resource.type_name()),
        false => format!("`{}` ({place})", resource.name.escape_ascii()),
    }
}

/// The module's bindings. Unoptimised code still has the handles of resources that it does not
/// use; as in DXC, those take no registers from the others, and go if theirs are taken.
pub(super) fn bind(cx: &Context, module: &mut Module) -> Result<ResourceMap> {
    let map = ResourceMap::of(module)?;
    let used: FxHashSet<_> =
        map.uses().iter().map(|it| map.binding_of(it.site.function, it.handle)).collect();
    let handles = map.handles().iter().filter(|it| is_unoptimised(module, it.site.function));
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
            ResourceKind::TypedBuffer if content.is_some_and(|ty| !fits_a_texel(cx, module, ty)) => {
                "has elements that are not up to four numbers in 16 bytes; use a structured buffer"
            }
            _ => continue,
        };
        cx.refuse_binary(Error::invalid(line, format!("{} {fault}", describe(resource))));
    }
}

pub(super) fn fits_a_texel(cx: &Context, module: &Module, ty: TypeId) -> bool {
    matches!(module[module.scalar_type(ty)].bits(), Some(16 | 32 | 64))
        && module[ty].lanes() <= Some(4)
        && cx.layout.store_size_of(module, ty) <= 16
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

impl<'a> Lowering<'a> {
    /// Lowers the call that makes a handle of `resource`.
    pub fn create_handle(&mut self, resource: &Resource) -> Result<Value> {
        let handle = Handle::of(self.e.cx, self.e.module, self.e.body, self.inst.into());
        let Handle { index, non_uniform } = handle.ok_or_else(|| unbound(self.e.line))?;
        let index = self.register(index, resource.lower_bound);
        let non_uniform = self.e.module.const_bool(non_uniform).into();
        let class = self.e.module.const_int(TypeId::I8, resource.class.0.into());
        if self.model.version < Version::new(6, 6) {
            let id = self.e.i32(resource.id);
            return self.main_op(DxOp::CreateHandle, None, &[class.into(), id, index, non_uniform]);
        }
        let (name, alignment) = (self.e.body[self.inst].name, self.alignment_exponent(resource));
        let module = &mut *self.e.module;
        let [bind_type, properties_type] =
            [ValueType::ResBind, ValueType::ResourceProperties].map(|ty| ty.in_module(module, TypeId::VOID));
        let [first, last, space] =
            [resource.lower_bound, resource.upper_bound(), resource.space].map(|word| module.const_i32(word));
        let bind = module.const_aggregate(bind_type, &[first, last, space, class]);
        let [first, second] = resource.annotation();
        let properties = [first | alignment << 8, second].map(|word| module.const_i32(word));
        let properties = module.const_aggregate(properties_type, &properties);
        let plain = self.main_op(DxOp::CreateHandleFromBinding, None, &[bind.into(), index, non_uniform])?;
        let (annotated, name) = (
            self.op(DxOp::AnnotateHandle, None, &[plain, properties.into()])?,
            self.e.suffixed(name, "_annot"),
        );
        self.e.name(annotated, name);
        Ok(annotated)
    }

    /// A buffer of structs states their alignment, as a power of two that its stride bears out.
    fn alignment_exponent(&self, resource: &Resource) -> u32 {
        let element = content_type(self.e.module, self.e.body[self.inst].ty).filter(|&ty| {
            resource.kind == ResourceKind::StructuredBuffer && self.e.module[ty].is_aggregate()
        });
        let alignment = element.map_or(1, |ty| self.e.cx.layout.align_of(self.e.module, ty));
        (alignment | u64::from(resource.byte_size) | 16).trailing_zeros()
    }

    /// The register of an array's element. An index that was given as a register comes back as it was.
    fn register(&mut self, index: Value, lower_bound: u32) -> Value {
        let sum = self.e.body.definition(index).filter(|inst| inst.op == Op::Binary(BinaryOp::Add));
        match sum
            .filter(|sum| self.e.module.int_value(sum.operands[1]) == Some(lower_bound.wrapping_neg().into()))
        {
            Some(sum) => sum.operands[0],
            None => self.e.plus(index, lower_bound.into()),
        }
    }

    /// The lowered `handle`, which must be of one of `kinds`.
    pub fn bound(&self, handle: Value, kinds: &[ResourceKind]) -> Result<Bound<'a>> {
        let bound = *self.handles.get(&handle).ok_or_else(|| {
            self.unsupported(
                "cannot tell which resource this handle is; make it from a binding before its use",
            )
        })?;
        if !kinds.contains(&bound.resource.kind) {
            let (name, kind) = (describe(bound.resource), bound.resource.type_name());
            return Err(self.unsupported(format!("this operation cannot be lowered for {name}, a {kind}")));
        }
        Ok(bound)
    }

    /// Fails unless the resource may be written.
    pub fn writable(&self, bound: Bound) -> Result<()> {
        if bound.resource.class == ResourceClass::UAV {
            return Ok(());
        }
        Err(Error::invalid(self.e.line, format!("{} is read-only; declare it RW", describe(bound.resource))))
    }
}
