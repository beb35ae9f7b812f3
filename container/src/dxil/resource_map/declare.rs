//! Records a front end's bindings in `!dx.resources`, where lowered handles find them.

use rustc_hash::FxHashSet;
use shaderbox_ir::{ConstId, Module, Op, Type, TypeId};

use super::callee::{Maker, Role};
use super::{Binding, Handle, ResourceMap};
use crate::dx::{ResourceClass, ResourceKind};
use crate::dxil::{Resource, SamplerKind};

impl ResourceMap {
    /// Writes `!dx.resources` and makes each implicit binding explicit. From then on the module
    /// gives the same bindings, however many of its handles have been lowered or removed.
    ///
    /// The map stays valid, and its resources gain their symbols.
    pub fn write_metadata(&mut self, module: &mut Module) {
        for (index, binding) in self.bindings.iter_mut().enumerate() {
            if binding.resource.symbol.is_none() {
                binding.resource.symbol = Some(symbol(module, binding, index));
            }
        }
        let resources: Vec<_> = self.bindings.iter().map(|binding| binding.resource.clone()).collect();
        Resource::write_all(&resources, module);
        self.make_explicit(module);
    }

    /// Rewrites each implicit binding as one that states the registers which it was given.
    pub fn make_explicit(&self, module: &mut Module) {
        for handle in &self.handles {
            make_explicit(module, *handle, &self.bindings);
        }
    }
}

fn make_explicit(module: &mut Module, Handle { site, binding }: Handle, bindings: &[Binding]) -> Option<()> {
    let resource = &bindings[binding?].resource;
    let callee = site.instruction(module).callee()?;
    if Role::of_function(module, callee) != Role::Makes(Maker::Implicit) {
        return None;
    }
    let name = module.text(module[callee].name).replacen("fromimplicitbinding", "frombinding", 1);
    let explicit = module.declare_function(name, module[callee].ty, module[callee].attrs());
    module.edit_body(site.function, |module, body| {
        let inst = &mut body[site.inst];
        inst.operands[0] = module.const_i32(resource.space).into();
        inst.operands[1] = module.const_i32(resource.lower_bound).into();
        if let Op::Call(call) = &mut inst.op {
            call.callee = explicit;
        }
    })
}

/// An undefined pointer to a struct of the resource's element, or to an array of such structs.
/// The validator counts a typed resource's components in it.
fn symbol(module: &mut Module, binding: &Binding, index: usize) -> ConstId {
    let resource = &binding.resource;
    let content = binding.handle_type.and_then(|ty| module[ty].children().next());
    let element = match content.filter(|ty| resource.kind != ResourceKind::RawBuffer && is_plain(module, *ty))
    {
        Some(content) => content,
        None if resource.byte_size == 0 => TypeId::I32,
        None => module.array_type(TypeId::I32, resource.byte_size.div_ceil(4).into()),
    };
    let record = module.named_struct(format!("{}.{index}", resource.type_name()), &[element]);
    let pointee = match resource.size {
        1 => record,
        Resource::UNBOUNDED => module.array_type(record, 0),
        size => module.array_type(record, size.into()),
    };
    let pointer = module.intern_type(Type::Pointer { pointee: Some(pointee), space: 0 });
    module.const_undef(pointer)
}

/// Whether a type is made of numbers alone, so that DXIL can state it.
fn is_plain(module: &Module, ty: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match &module[ty] {
            Type::Int(_) | Type::Float(_) => {}
            whole if whole.member_count().is_some() => {
                pending.extend(whole.children().filter(|ty| seen.insert(*ty)))
            }
            _ => return false,
        }
    }
    true
}

impl Resource {
    /// The type that declares such a resource in HLSL, without its element: `RWTexture2D`.
    pub fn type_name(&self) -> String {
        let prefix = match (self.class, self.rasterizer_ordered) {
            (ResourceClass::UAV, true) => "RasterizerOrdered",
            (ResourceClass::UAV, false) => "RW",
            _ => "",
        };
        match self.kind {
            ResourceKind::CBuffer => "cbuffer".into(),
            ResourceKind::TBuffer => "tbuffer".into(),
            ResourceKind::Sampler if self.sampler == SamplerKind::Comparison => {
                "SamplerComparisonState".into()
            }
            ResourceKind::Sampler => "SamplerState".into(),
            ResourceKind::RTAccelerationStructure => "RaytracingAccelerationStructure".into(),
            ResourceKind::FeedbackTexture2D | ResourceKind::FeedbackTexture2DArray => self.kind.to_string(),
            ResourceKind::TypedBuffer => format!("{prefix}Buffer"),
            ResourceKind::RawBuffer => format!("{prefix}ByteAddressBuffer"),
            kind => format!("{prefix}{kind}"),
        }
    }
}
