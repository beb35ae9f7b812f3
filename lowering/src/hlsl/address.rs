//! A pointer as what it points into, plus a byte offset.

use shaderbox_ir::{BinaryOp, Body, CastOp, Flags, Inst, InstId, Module, Op, Type, TypeId, Value};
use smallvec::SmallVec;

use super::{Emitter, Intrinsic};
use crate::limits::MAX_POINTER_STEPS;
use crate::pipeline::Context;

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

/// An index that is not constant, and what each step of it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// A signed integer of any width. Only the low 32 bits of a sum count.
    pub index: Value,
    /// Never zero.
    pub stride: i64,
}

/// A constant plus multiples of indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    /// The constant.
    pub constant: i64,
    /// The rest.
    pub terms: SmallVec<[Term; 2]>,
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
        match (handle_kind(module, ty), content_type(module, ty), module.int_value(index)) {
            (b"dx.CBuffer", ..) => self.offset.add_term(module, body, index, 1),
            (_, Some(content), Some(member)) if is_constant_buffer(module, ty) => {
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
        for new in (first_new..e.body.inst_count()).map(InstId::new) {
            if !self.may_step_back && matches!(e.body[new].op, Op::Gep(_)) {
                e.body[new].flags = Flags::INBOUNDS;
            }
        }
        pointer
    }

    /// This address, `bytes` further on.
    pub fn plus(&self, bytes: i64) -> Self {
        let mut address = self.clone();
        address.offset.add_constant(bytes);
        address
    }
}

impl Sum {
    /// Sums wrap at 32 bits, so that no later arithmetic on them overflows.
    pub(crate) fn add_constant(&mut self, constant: i64) {
        self.constant = (self.constant.wrapping_add(constant) as i32).into();
    }

    /// Looks through the widening and scaling of an index, which hide its real stride.
    fn add_term(&mut self, module: &Module, body: &Body, mut index: Value, mut stride: i64) {
        let is_wide = |value| module[body.type_of(module, value)].bits() >= Some(32);
        for _ in 0..MAX_POINTER_STEPS {
            let Some(inst) = body.definition(index) else { break };
            let right = inst.operands.get(1).and_then(|&right| module.signed_value(right));
            let factor = match (inst.op, right) {
                (Op::Cast(CastOp::ZExt | CastOp::SExt), _) => 1,
                (Op::Binary(BinaryOp::Mul), Some(factor)) => factor,
                (Op::Binary(BinaryOp::Shl), Some(bits @ 0..16)) => 1 << bits,
                _ => break,
            };
            if !is_wide(inst.operands[0]) || factor.unsigned_abs() >= 1 << 16 {
                break;
            }
            (index, stride) = (inst.operands[0], stride.wrapping_mul(factor));
        }
        match (module.signed_value(index), i64::from(stride as i32)) {
            (Some(index), stride) => self.add_constant(index.wrapping_mul(stride)),
            (None, 0) => {}
            (None, stride) => self.terms.push(Term { index, stride }),
        }
    }

    /// The largest number that divides every value of the sum; 0 if it is always zero.
    pub fn granule(&self) -> u64 {
        self.terms.iter().fold(self.constant.unsigned_abs(), |all, term| gcd(all, term.stride.unsigned_abs()))
    }

    /// Whether every term is a multiple of `unit`.
    pub fn moves_by(&self, unit: u64) -> bool {
        self.terms.iter().all(|term| term.stride.unsigned_abs().is_multiple_of(unit))
    }

    /// The sum as an `i32`, in whole `unit`s.
    pub fn emit(&self, e: &mut Emitter, unit: u64) -> Value {
        if !self.moves_by(unit) {
            let whole = self.emit(e, 1);
            return e.over(whole, unit);
        }
        let mut sum = e.i32(0);
        for term in &self.terms {
            let index = e.word(term.index);
            let scaled = e.times(index, term.stride / unit as i64);
            sum = e.sum(sum, scaled);
        }
        e.plus(sum, self.constant.div_euclid(unit as i64))
    }
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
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
