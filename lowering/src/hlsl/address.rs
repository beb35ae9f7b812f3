//! A pointer as what it points into, plus a byte offset.

use shaderbox_ir::{Body, CastOp, Flags, Inst, Module, Op, Type, TypeId, Value};

use super::handles::is_constant_buffer;
use super::{Emitter, Intrinsic, Rule, Sum, Term, content_type, handle_kind, is_flattened};
use crate::context::Context;
use crate::limits::MAX_POINTER_STEPS;
use crate::passes::made_since;

/// What a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// An `alloca` or a global variable, push constants too.
    Object(Value),
    /// An element of a typed, structured or byte-address buffer.
    Element {
        /// The buffer.
        handle: Value,
        /// Which element.
        index: Value,
    },
    /// The whole of a constant buffer.
    Constants {
        /// The buffer.
        handle: Value,
    },
    /// Anything else, such as a `phi` or a parameter.
    Other(Value),
}

/// Where a pointer points.
#[derive(Clone, Debug)]
pub struct Address {
    /// What it points into.
    pub root: Root,
    /// How many bytes into it, by the IR's data layout.
    pub offset: Sum,
    /// Whether the constant may lie before the array that the terms index, as it does once
    /// LLVM has taken the `- 1` out of `a[i - 1]`.
    pub(super) may_step_back: bool,
}

impl Address {
    /// The start of `root`.
    pub fn at(root: Root) -> Self {
        Self { root, offset: Sum::default(), may_step_back: false }
    }

    /// Follows casts and `getelementptr`s back from `pointer`.
    pub fn of(cx: &Context, module: &Module, body: &Body, mut pointer: Value) -> Self {
        let mut address = Self::at(Root::Other(pointer));
        for _ in 0..MAX_POINTER_STEPS {
            let Some(inst) = body.definition(pointer) else {
                let is_variable =
                    module.global_value(pointer).is_some_and(|id| module[id].as_variable().is_some());
                address.root = if is_variable { Root::Object(pointer) } else { Root::Other(pointer) };
                break;
            };
            match inst.op {
                Op::Gep(source) => address.add_gep(cx, module, body, source, inst),
                Op::Cast(CastOp::AddrSpaceCast | CastOp::Bitcast) => {}
                op => {
                    address.root = match op {
                        Op::Alloca { .. } => Root::Object(pointer),
                        _ if cx.intrinsic(module, inst) != Some(Intrinsic::GetPointer) => {
                            Root::Other(pointer)
                        }
                        _ => address.buffer(cx, module, body, inst.operands[0], inst.operands[1]),
                    };
                    break;
                }
            }
            pointer = inst.operands[0];
        }
        address
    }

    fn add_gep(&mut self, cx: &Context, module: &Module, body: &Body, source: TypeId, gep: &Inst) {
        let is_last_constant = self.offset.terms.is_empty();
        let (mut ty, mut stride) = (source, cx.layout.size_of(module, source));
        for (position, &index) in gep.operands[1..].iter().enumerate() {
            if position > 0 {
                let member = module.int_value(index).unwrap_or(0);
                let outer = ty;
                ty = module[outer].member(member).unwrap_or(outer);
                if matches!(module[outer], Type::Struct(_)) {
                    self.offset.add_constant(cx.layout.offset_of(module, outer, member) as i64);
                    continue;
                }
                stride = cx.layout.stride_of(module, outer);
            }
            // Clang indexes no array by bytes, so such an index chooses among members.
            if stride == 1 && cx.is_from_clang_22 && index.as_const().is_none() {
                self.offset.terms.push(Term { index, stride: 1 });
            } else {
                self.offset.add_term(module, body, index, stride as i64);
            }
        }
        self.may_step_back |= is_last_constant && !gep.flags.contains(Flags::INBOUNDS);
    }

    /// The index of `getpointer` is a byte offset in DirectX's constant buffers, and a member's
    /// number in Vulkan's.
    fn buffer(&mut self, cx: &Context, module: &Module, body: &Body, handle: Value, index: Value) -> Root {
        let ty = body.type_of(module, handle);
        if !is_constant_buffer(module, ty) {
            return Root::Element { handle, index };
        }
        match (content_type(module, ty), module.int_value(index)) {
            _ if handle_kind(module, ty) == b"dx.CBuffer" => self.offset.add_term(module, body, index, 1),
            (Some(content), Some(member)) => {
                self.offset.add_constant(cx.layout.offset_of(module, content, member) as i64);
            }
            _ => return Root::Element { handle, index },
        }
        Root::Constants { handle }
    }

    /// The type of what the root holds: the variable's, one element's, or the constant buffer's.
    pub fn root_type(&self, module: &Module, body: &Body) -> Option<TypeId> {
        match self.root {
            Root::Object(object) => match body.definition(object).map(|inst| inst.op) {
                Some(Op::Alloca { ty, .. }) => Some(ty),
                _ => Some(module[module.global_value(object)?].ty),
            },
            Root::Element { handle, .. } | Root::Constants { handle } => {
                content_type(module, body.type_of(module, handle))
            }
            Root::Other(_) => None,
        }
    }

    /// The type that the root holds, unless that is a variable whose layout is free.
    pub fn buffer_type(&self, module: &Module, body: &Body) -> Option<TypeId> {
        let is_free = matches!(self.root, Root::Object(variable) if is_flattened(module, body, variable));
        self.root_type(module, body).filter(|_| !is_free)
    }

    /// How the root is laid out on the device.
    pub fn rule(&self) -> Rule {
        if matches!(self.root, Root::Constants { .. }) { Rule::Rows } else { Rule::Packed }
    }

    /// A pointer of type `ty` to this address.
    pub fn emit(&self, e: &mut Emitter, ty: TypeId) -> Value {
        let (zero, first_new) = (e.i32(0), e.body.inst_count());
        let start = match self.root {
            Root::Element { handle, index } => e.intrinsic(Intrinsic::GetPointer, ty, &[handle, index]),
            Root::Constants { handle } => e.intrinsic(Intrinsic::GetPointer, ty, &[handle, zero]),
            Root::Object(base) | Root::Other(base) => e.cast(CastOp::AddrSpaceCast, base, ty),
        };
        let start = e.displace(start, self.offset.constant);
        let pointer = self.offset.terms.iter().fold(start, |pointer, term| {
            let index = e.word(term.index);
            let steps = e.times(index, term.stride.signum());
            e.advance(pointer, steps, term.stride.unsigned_abs())
        });
        for new in made_since(e.body, first_new) {
            if !self.may_step_back && matches!(e.body[new].op, Op::Gep(_)) {
                e.body[new].flags = Flags::INBOUNDS;
            }
        }
        pointer
    }

    /// This address, taken to index the array that its constant points into.
    pub fn as_written(&self) -> Self {
        Self { may_step_back: false, ..self.clone() }
    }

    /// This address, `bytes` further on.
    pub fn plus(&self, bytes: i64) -> Self {
        Self { offset: self.offset.plus(bytes), ..*self }
    }
}

/// The pointer through which an instruction reads or writes, and the type that it moves.
pub fn accessed(module: &Module, body: &Body, inst: &Inst) -> Option<(Value, TypeId)> {
    match (inst.op, &inst.operands[..]) {
        (Op::Load(_), &[pointer]) => Some((pointer, inst.ty)),
        (Op::Store(_), &[value, pointer]) | (Op::AtomicRmw(..) | Op::CmpXchg(..), &[pointer, value, ..]) => {
            Some((pointer, body.type_of(module, value)))
        }
        _ => None,
    }
}

/// Whether `pointer` comes straight from `getpointer`, and the element there is a `ty` of numbers
/// that the targets have. Most accesses are such, and need no rewriting.
pub fn is_whole_element(cx: &Context, module: &Module, body: &Body, pointer: Value, ty: TypeId) -> bool {
    let call = body.definition(pointer).filter(|it| cx.intrinsic(module, it) == Some(Intrinsic::GetPointer));
    call.is_some_and(|call| content_type(module, body.type_of(module, call.operands[0])) == Some(ty))
        && matches!(module[module.scalar_type(ty)].bits(), Some(16 | 32 | 64))
}
