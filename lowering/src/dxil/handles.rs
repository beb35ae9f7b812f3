//! Making the handles of resources, and finding them again.

use shaderbox_container::dx::{ResourceClass, ResourceKind};
use shaderbox_container::dxil::{Op as DxOp, Resource, ValueType, Version};
use shaderbox_ir::{BinaryOp, Op, TypeId, Value};

use super::bindings::describe;
use super::op_lower::Lowering;
use crate::hlsl::{Handle, content_type};
use crate::{Error, Result};

/// A lowered handle.
#[derive(Clone, Copy)]
pub(super) struct Bound<'a> {
    pub handle: Value,
    pub resource: &'a Resource,
}

/// The error for a handle that the resource map has no binding for.
pub(super) fn unbound(line: u32) -> Error {
    let message = "this handle is not of a resource with a constant space, register and size; \
                   only its index may vary";
    Error::unsupported(line, message)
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
        let annotated = self.op(DxOp::AnnotateHandle, None, &[plain, properties.into()])?;
        let name = name
            .map(|name| [&self.e.module[name], b"_annot"].concat())
            .map(|name| self.e.module.intern(name));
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
