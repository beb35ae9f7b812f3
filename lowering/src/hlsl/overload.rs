//! Declaring intrinsics, under today's names.

use shaderbox_ir::{Builder, Function, Global, GlobalId, GlobalKind, Module, Type, TypeId, Value};
use smallvec::SmallVec;

use super::Intrinsic;
use crate::context::Context;

/// An intrinsic with the types of one call.
#[derive(PartialEq, Eq, Hash)]
pub struct Overload {
    intrinsic: Intrinsic,
    result: TypeId,
    params: SmallVec<[TypeId; 6]>,
}

impl Overload {
    pub fn new(builder: &Builder, intrinsic: Intrinsic, result: TypeId, args: &[Value]) -> Self {
        Self { intrinsic, result, params: args.iter().map(|&arg| builder.type_of(arg)).collect() }
    }

    /// Its function, which is added if the module lacks it.
    pub fn declare(self, cx: &Context, module: &mut Module) -> GlobalId {
        *cx.caches.declarations.borrow_mut().entry(self).or_insert_with_key(|overload| {
            let (name, ty) =
                (overload.name(cx, module), module.function_type(overload.result, &overload.params));
            module.find_global(&name).filter(|&known| module[known].ty == ty).unwrap_or_else(|| {
                let name = Some(module.intern(name));
                module.add_global(Global::new(name, ty, GlobalKind::Function(Function::default())))
            })
        })
    }

    fn name(&self, cx: &Context, module: &Module) -> String {
        let first = self.params.first().copied().filter(|&first| first != self.result);
        let name = self.intrinsic.name(cx.target.namespace());
        first.into_iter().chain([self.result]).fold(name, |name, ty| format!("{name}.{}", mangle(module, ty)))
    }
}

fn mangle(module: &Module, ty: TypeId) -> String {
    match module[ty] {
        Type::Int(bits) => format!("i{bits}"),
        Type::Float(bits) => format!("f{bits}"),
        Type::Pointer { space, .. } => format!("p{space}"),
        Type::Vector(lane, count) => format!("v{count}{}", mangle(module, lane)),
        _ => format!("s_{}", ty.index()),
    }
}
