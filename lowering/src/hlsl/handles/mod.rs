//! Handles: what their types say, and the calls that make them.

mod flow;
pub(super) mod merge;
pub(super) mod non_uniform;
pub(super) mod sunk;

use shaderbox_ir::{Body, GlobalId, Inst, InstId, Module, Type, TypeId, Value};

use super::Intrinsic;
use crate::context::Context;

/// The positions of the arguments of a call that [binds](Intrinsic::binds). The two before them
/// say where the binding is.
const SIZE: usize = 2;
pub const INDEX: usize = 3;
pub const NAME: usize = 4;

/// Which element of its binding a handle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    /// The element, counted from the binding's first.
    pub index: Value,
    /// Whether the lanes of a wave may differ in it.
    pub non_uniform: bool,
}

impl Handle {
    /// Reads the call that gives `handle`. A counter has the index of its buffer.
    pub fn of(cx: &Context, module: &Module, body: &Body, handle: Value) -> Option<Self> {
        let mut call = body.definition(handle)?;
        if is_counter(cx, module, call) {
            call = body.definition(call.operands[0])?;
        }
        let index = cx.intrinsic(module, call)?.binds().then(|| call.operands[INDEX])?;
        let mark =
            body.definition(index).filter(|it| cx.intrinsic(module, it) == Some(Intrinsic::NonUniformIndex));
        Some(Self { index: mark.map_or(index, |mark| mark.operands[0]), non_uniform: mark.is_some() })
    }
}

fn is_counter(cx: &Context, module: &Module, call: &Inst) -> bool {
    matches!(cx.intrinsic(module, call), Some(Intrinsic::CounterHandle | Intrinsic::ImplicitCounterHandle))
}

/// Whether a call that binds is of a single resource, whose index can only be 0.
fn is_single(module: &Module, call: &Inst) -> bool {
    module.int_value(call.operands[SIZE]) == Some(1)
}

/// What two handles of one binding have in common.
fn binding(body: &Body, call: InstId) -> (Option<GlobalId>, &[Value]) {
    let args = body[call].args();
    (body[call].callee(), if args.len() > INDEX { &args[..INDEX] } else { &args[1..] })
}

/// Whether `inst` makes a handle whose binding is constant.
pub(super) fn states_binding(cx: &Context, module: &Module, inst: &Inst) -> bool {
    cx.intrinsic(module, inst).is_some_and(Intrinsic::binds)
        && [0, 1, SIZE, NAME].iter().all(|&argument| inst.operands[argument].as_const().is_some())
}

/// The name of a handle's type, such as `dx.TypedBuffer`; empty for other types.
pub fn handle_kind(module: &Module, ty: TypeId) -> &[u8] {
    match &module[ty] {
        Type::Target(target) if !module[target.name].ends_with(b".Padding") => &module[target.name],
        _ => &[],
    }
}

/// Vulkan's other buffers hold a runtime array.
pub(super) fn is_constant_buffer(module: &Module, handle: TypeId) -> bool {
    let holds_struct =
        module[handle].children().next().is_some_and(|ty| matches!(module[ty], Type::Struct(_)));
    let kind = handle_kind(module, handle);
    kind == b"dx.CBuffer" || (kind == b"spirv.VulkanBuffer" && holds_struct)
}

/// What a constant buffer holds, or one element of another buffer.
pub fn content_type(module: &Module, handle: TypeId) -> Option<TypeId> {
    let content = module[handle].children().next()?;
    match module[content] {
        Type::Array(element, 0) => Some(element),
        _ => Some(content),
    }
}
