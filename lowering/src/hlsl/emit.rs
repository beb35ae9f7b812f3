//! Adding code, without the instructions that would only be folded away again.

use std::ops::{Deref, DerefMut};

use shaderbox_ir::{
    BinaryOp, Body, Builder, CastOp, InstId, Module, Op, Position, Predicate, Replacements, Symbol, TypeId,
    Value,
};
use smallvec::SmallVec;

use super::{Intrinsic, Overload};
use crate::context::Context;

/// The lanes of a vector, or one scalar.
pub type Lanes = SmallVec<[Value; 4]>;

/// How far [`Emitter::lane`] looks through a chain of insertions.
const MAX_PEEK: usize = 16;

/// A [`Builder`] that knows the target's intrinsics and layout. Code calls it `e`.
pub struct Emitter<'a> {
    /// What holds for the module.
    pub cx: &'a Context,
    builder: Builder<'a>,
    /// Instructions from this number on were made here.
    first_new: usize,
}

impl<'a> Deref for Emitter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<'a> DerefMut for Emitter<'a> {
    fn deref_mut(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }
}

impl<'a> Emitter<'a> {
    /// An emitter at `position`.
    pub fn new(cx: &'a Context, module: &'a mut Module, body: &'a mut Body, position: Position) -> Self {
        Self { cx, first_new: body.inst_count(), builder: Builder::new(module, body, position) }
    }

    /// An emitter just before `inst`.
    pub fn before(cx: &'a Context, module: &'a mut Module, body: &'a mut Body, inst: InstId) -> Self {
        Self::new(cx, module, body, Position::Before(inst))
    }

    /// Puts `new` in the place of `old`. If it was made here and has no name, it takes `old`'s.
    /// Where `old` has no result, any value will do.
    pub fn replace(&mut self, old: InstId, new: Value, replacements: &mut Replacements) {
        if self.body[old].ty == TypeId::VOID {
            return self.body.remove(old);
        }
        self.name(new, self.body[old].name);
        replacements.insert(old, new);
    }

    /// Names a value that was made here, unless it has a name.
    pub fn name(&mut self, value: Value, name: Option<Symbol>) {
        if let Some(inst) = value.as_inst().filter(|inst| inst.index() >= self.first_new) {
            self.body[inst].name = self.body[inst].name.or(name);
        }
    }

    /// Calls an intrinsic, which is declared if need be.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, result: TypeId, args: &[Value]) -> Value {
        let callee = Overload::new(self, intrinsic, result, args).declare(self.cx, self.builder.module);
        let call = self.call(callee, args);
        self.body[call].flags = self.fast_math;
        call.into()
    }

    /// The width of a scalar, or of a vector's lanes; 0 for other types.
    pub fn lane_bits(&self, ty: TypeId) -> u32 {
        self.module[self.module.scalar_type(ty)].bits().unwrap_or(0)
    }

    /// The lanes of a vector; 1 for other types.
    pub fn lane_count(&self, ty: TypeId) -> u32 {
        self.module[ty].lanes().unwrap_or(1)
    }

    /// A lane of a vector or a member of an aggregate; a scalar itself.
    pub fn lane(&mut self, whole: Value, index: u32) -> Value {
        if self.module[self.type_of(whole)].member_count().is_none() {
            return whole;
        }
        let mut source = whole;
        for _ in 0..MAX_PEEK {
            let inserted_at = self.body.definition(source).and_then(|inst| match inst.op {
                Op::InsertElement => Some((inst, self.module.int_value(inst.operands[2])?)),
                Op::InsertValue(path) if self.module[path].len() == 1 => {
                    Some((inst, self.module[path][0].into()))
                }
                _ => None,
            });
            match inserted_at {
                Some((inst, at)) if at == u64::from(index) => return inst.operands[1],
                Some((inst, _)) => source = inst.operands[0],
                None => break,
            }
        }
        let constant = source.as_const().and_then(|id| self.module.const_member(id, index.into()));
        constant.map_or_else(|| self.extract(source, index), Value::from)
    }

    /// Every lane of a vector; a scalar by itself.
    pub fn lanes(&mut self, whole: Value) -> Lanes {
        (0..self.lane_count(self.type_of(whole))).map(|index| self.lane(whole, index)).collect()
    }

    /// The scalar, vector or aggregate of type `ty` that is made of `lanes`.
    pub fn join(&mut self, ty: TypeId, lanes: &[Value]) -> Value {
        if self.module[ty].member_count().is_some() { self.compose(ty, lanes) } else { lanes[0] }
    }

    /// A scalar in every lane of `ty`; a value of that type itself.
    pub fn splat(&mut self, value: Value, ty: TypeId) -> Value {
        match self.module[ty].lanes().filter(|_| self.type_of(value) != ty) {
            Some(count) => self.compose(ty, &vec![value; count as usize]),
            None => value,
        }
    }

    /// Compares with an integer constant.
    pub fn cmp_int(&mut self, predicate: Predicate, left: Value, right: u64) -> Value {
        let right = self.int_like(left, right);
        self.cmp(predicate, left, right)
    }

    /// An integer constant of the type of `like`.
    pub fn int_like(&mut self, like: Value, value: u64) -> Value {
        let ty = self.type_of(like);
        self.int(ty, value)
    }

    /// An index of any width as an `i32`.
    pub fn word(&mut self, index: Value) -> Value {
        match self.module.signed_value(index) {
            Some(constant) => self.i32(constant as u32),
            None => self.resize(index, TypeId::I32, true),
        }
    }

    /// The sum of two `i32`s.
    pub fn sum(&mut self, left: Value, right: Value) -> Value {
        match (self.module.int_value(left), self.module.int_value(right)) {
            (Some(left), Some(right)) => self.i32((left + right) as u32),
            (Some(0), _) => right,
            (_, Some(0)) => left,
            _ => self.binary(BinaryOp::Add, left, right),
        }
    }

    /// An `i32` plus a constant.
    pub fn plus(&mut self, value: Value, constant: i64) -> Value {
        let constant = self.i32(constant as u32);
        self.sum(value, constant)
    }

    /// An `i32` times a constant.
    pub fn times(&mut self, value: Value, factor: i64) -> Value {
        let factor = factor as u32;
        match self.module.int_value(value) {
            Some(value) => self.i32(factor.wrapping_mul(value as u32)),
            None if factor == 1 => value,
            None if factor.is_power_of_two() => self.binary_int(BinaryOp::Shl, value, factor.ilog2().into()),
            None => self.binary_int(BinaryOp::Mul, value, factor.into()),
        }
    }

    /// An `i32` divided by a positive constant: rounded down by a power of two, else to zero.
    pub fn over(&mut self, value: Value, divisor: u64) -> Value {
        match self.module.signed_value(value) {
            Some(value) => self.i32(value.div_euclid(divisor as i64) as u32),
            None if divisor == 1 => value,
            None if divisor.is_power_of_two() => {
                self.binary_int(BinaryOp::AShr, value, divisor.ilog2().into())
            }
            None => self.binary_int(BinaryOp::SDiv, value, divisor),
        }
    }

    /// `pointer` moved on by `count` steps of `stride` bytes.
    pub fn advance(&mut self, pointer: Value, count: Value, stride: u64) -> Value {
        if self.module.int_value(count) == Some(0) {
            return pointer;
        }
        let step = if stride == 1 { TypeId::I8 } else { self.module.array_type(TypeId::I8, stride) };
        self.gep(step, pointer, &[count])
    }

    /// `pointer` moved on by `offset` bytes.
    pub fn displace(&mut self, pointer: Value, offset: i64) -> Value {
        let offset = self.i32(offset as u32);
        self.advance(pointer, offset, 1)
    }

    /// The integer type with as many lanes and bits as `ty`.
    pub fn integer_like(&mut self, ty: TypeId) -> TypeId {
        let bits = self.lane_bits(ty);
        let lane = self.module.int_type(bits);
        self.module.shaped_like(ty, lane)
    }

    /// A scalar or vector as integers.
    pub fn bits(&mut self, value: Value) -> Value {
        let integer = self.integer_like(self.type_of(value));
        self.cast(CastOp::Bitcast, value, integer)
    }
}
