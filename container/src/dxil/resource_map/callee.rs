//! What a call does with handles, told by the name of what it calls.

use shaderbox_ir::{GlobalId, Inst, Module, TypeId};

use super::Access;
use crate::dxil::{Op, Property, is_op_function};

/// How a call makes a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Maker {
    /// `handlefrombinding(space, register, size, index, name)`
    Explicit,
    /// `handlefromimplicitbinding(order, space, size, index, name)`
    Implicit,
    /// `counterhandlefrombinding(buffer, binding, set)`
    ExplicitCounter,
    /// `counterhandlefromimplicitbinding(buffer, order, set)`
    ImplicitCounter,
    /// `createHandle(opcode, class, id, index, nonuniform)`
    ById,
    /// `createHandleFromBinding(opcode, registers, index, nonuniform)`
    ByRegisters,
    /// `createHandleForLib(opcode, resource)`
    BySymbol,
}

/// What a call does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Makes a handle.
    Makes(Maker),
    /// Gives back the handle that is this argument.
    Passes(usize),
    /// Gives a pointer into its first argument.
    Points,
    /// Accesses its first handle in one way, and any others in the second.
    Accesses(Access, Access),
    /// Writes where its first argument points, and reads where the second does.
    Copies,
    /// Depends on the opcode.
    Operation,
}

const NONE: Access = Access(0);

impl Role {
    pub fn of_function(module: &Module, function: GlobalId) -> Self {
        if is_op_function(module, function) {
            return Self::Operation;
        }
        let mut words = module.name_of(function).split(|byte| *byte == b'.');
        match [(); 4].map(|()| words.next().unwrap_or_default()) {
            [b"llvm", b"memcpy" | b"memmove" | b"memset", ..] => Self::Copies,
            [b"llvm", b"dx" | b"spv", b"resource", verb] => Self::of_intrinsic(verb),
            _ => Self::Accesses(NONE, NONE),
        }
    }

    fn of_intrinsic(verb: &[u8]) -> Self {
        let access = match verb {
            b"handlefrombinding" => return Self::Makes(Maker::Explicit),
            b"handlefromimplicitbinding" => return Self::Makes(Maker::Implicit),
            b"counterhandlefrombinding" => return Self::Makes(Maker::ExplicitCounter),
            b"counterhandlefromimplicitbinding" => return Self::Makes(Maker::ImplicitCounter),
            b"casthandle" => return Self::Passes(0),
            b"getpointer" | b"getbasepointer" => return Self::Points,
            b"getdimensions" => NONE,
            b"store" => Access::Written,
            b"updatecounter" => Access::Counter,
            _ => Access::Read,
        };
        Self::Accesses(access, Access::Read)
    }

    /// The role of a `dx.op` call. An operation that the table lacks is not known to do anything.
    pub fn of_operation(module: &Module, call: &Inst) -> Self {
        let Some(op) = Op::of_call(module, call) else {
            return Self::Accesses(NONE, NONE);
        };
        let access = match op {
            Op::CreateHandle => return Self::Makes(Maker::ById),
            Op::CreateHandleFromBinding => return Self::Makes(Maker::ByRegisters),
            Op::CreateHandleForLib => return Self::Makes(Maker::BySymbol),
            Op::AnnotateHandle => return Self::Passes(1),
            Op::GetDimensions | Op::Texture2DMSGetSamplePosition | Op::BarrierByMemoryHandle => NONE,
            Op::AtomicBinOp | Op::AtomicCompareExchange => Access::atomic(call.ty),
            Op::BufferUpdateCounter => Access::Counter,
            Op::TextureStore
            | Op::TextureStoreSample
            | Op::BufferStore
            | Op::RawBufferStore
            | Op::RawBufferVectorStore => Access::Written,
            _ if op.has(Property::IsFeedback) => Access::Written,
            _ => Access::Read,
        };
        Self::Accesses(access, Access::Read)
    }
}

impl Access {
    /// An atomic operation on a value of type `ty`.
    pub(super) fn atomic(ty: TypeId) -> Self {
        if ty == TypeId::I64 { Self::Atomic | Self::Atomic64 } else { Self::Atomic }
    }
}
