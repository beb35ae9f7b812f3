//! Adding code, without the instructions that would only be folded away again.

use std::ops::{Deref, DerefMut};

use shaderbox_ir::{
    BinaryOp, Body, Builder, CastOp, Function, Global, GlobalId, GlobalKind, InstId, Module, Op, Position,
    Predicate, Replacements, Symbol, Type, TypeId, Value,
};
use smallvec::SmallVec;

use super::Intrinsic;
use crate::pipeline::Context;

/// The lanes of a vector, or one scalar.
pub type Lanes = SmallVec<[Value; 4]>;

/// A scalar and its byte offset within a run of memory.
pub type Piece<T> = (i64, T);

/// How far [`Emitter::lane`] looks through a chain of insertions.
const MAX_PEEK: usize = 16;

/// A [`Builder`] that knows the target's intrinsics and layout.
#[derive(Debug)]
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
    pub fn replace(&mut self, old: InstId, new: Value, replacements: &mut Replacements) {
        self.name(new, self.body[old].name);
        replacements.insert(old, new);
    }

    /// Names a value that was made here, unless it has a name.
    pub fn name(&mut self, value: Value, name: Option<Symbol>) {
        if let Some(inst) = value.as_inst().filter(|inst| inst.index() >= self.first_new) {
            self.body[inst].name = self.body[inst].name.or(name);
        }
    }

    /// `name` with `suffix` after it.
    pub fn suffixed(&mut self, name: Option<Symbol>, suffix: &str) -> Option<Symbol> {
        let text = [&self.module[name?], suffix.as_bytes()].concat();
        Some(self.module.intern(text))
    }

    /// Calls an intrinsic, which is declared if need be.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, result: TypeId, args: &[Value]) -> Value {
        let params: SmallVec<[TypeId; 6]> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let callee = declare(self.cx, self.builder.module, intrinsic, result, &params);
        let call = self.call(callee, args);
        self.body[call].flags = self.fast_math;
        call.into()
    }

    /// The width of a scalar, or of a vector's lanes; 0 for other types.
    pub fn lane_bits(&self, ty: TypeId) -> u32 {
        self.module[self.module.scalar_type(ty)].bits().unwrap_or(0)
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
        let count = self.module[self.type_of(whole)].lanes().unwrap_or(1);
        (0..count).map(|index| self.lane(whole, index)).collect()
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

    /// The one of `choices` that `index` names.
    pub fn choose(&mut self, index: Value, choices: &[Value]) -> Value {
        if let Some(index) = self.module.int_value(index) {
            return choices[index as usize % choices.len()];
        }
        choices.iter().zip(0..).skip(1).fold(choices[0], |others, (&choice, at)| {
            let is_chosen = self.cmp_int(Predicate::Eq, index, at);
            self.select(is_chosen, choice, others)
        })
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

    /// The bytes that a scalar fills in memory.
    pub fn scalar_size(&self, ty: TypeId) -> i64 {
        self.cx.layout.store_size_of(self.module, ty) as i64
    }

    /// The lanes of a scalar or vector type, with their offsets.
    pub fn pieces_of(&self, ty: TypeId) -> Vec<Piece<TypeId>> {
        let lane = self.module.scalar_type(ty);
        let count = self.module[ty].lanes().unwrap_or(1);
        (0..count.into()).map(|index: i64| (index * self.scalar_size(lane), lane)).collect()
    }

    /// The lanes of a scalar or vector, with their offsets.
    pub fn split(&mut self, value: Value) -> Vec<Piece<Value>> {
        let offsets = self.pieces_of(self.type_of(value)).into_iter().map(|(offset, _)| offset);
        offsets.zip(self.lanes(value)).collect()
    }

    /// The scalar or vector of type `ty` that memory holding `pieces` would give.
    pub fn assemble(&mut self, pieces: &[Piece<Value>], ty: TypeId) -> Value {
        let lanes: Lanes = self.pieces_of(ty).into_iter().map(|lane| self.recut(pieces, lane)).collect();
        self.join(ty, &lanes)
    }

    /// The scalar that a load would give from memory holding `pieces`, which are in order.
    /// Bytes that none of them covers are zero.
    pub fn recut(&mut self, pieces: &[Piece<Value>], (start, ty): Piece<TypeId>) -> Value {
        let size = self.scalar_size(ty);
        let first =
            pieces.partition_point(|&(at, piece)| at + self.scalar_size(self.type_of(piece)) <= start);
        let pieces = &pieces[first..pieces.partition_point(|&(at, _)| at < start + size).max(first)];
        let word_at = |(at, piece): Piece<Value>, wanted| at == wanted && self.type_of(piece) == TypeId::I32;
        match *pieces {
            [(at, piece)] if at == start && self.lane_bits(self.type_of(piece)) == self.lane_bits(ty) => {
                return self.cast(CastOp::Bitcast, piece, ty);
            }
            // A double goes to and from words without `i64`, which needs a feature of its own.
            [low, high] if ty == TypeId::DOUBLE && word_at(low, start) && word_at(high, start + 4) => {
                return self.intrinsic(Intrinsic::MakeDouble, ty, &[low.1, high.1]);
            }
            [(at, piece)]
                if self.type_of(piece) == TypeId::DOUBLE && size == 4 && matches!(start - at, 0 | 4) =>
            {
                let pair = self.module.struct_type(&[TypeId::I32; 2]);
                let words = self.intrinsic(Intrinsic::SplitDouble, pair, &[piece]);
                let word = self.extract(words, (start - at) as u32 / 4);
                return self.cast(CastOp::Bitcast, word, ty);
            }
            _ => {}
        }
        let integer = self.integer_like(ty);
        let parts: Lanes =
            pieces.iter().map(|&(at, piece)| self.shifted(piece, at - start, integer)).collect();
        match parts.into_iter().reduce(|low, high| self.binary(BinaryOp::Or, low, high)) {
            Some(bits) => self.cast(CastOp::Bitcast, bits, ty),
            None => self.module.const_zero(ty).into(),
        }
    }

    /// The bits of `piece`, moved up by `bytes`, as an `integer`.
    fn shifted(&mut self, piece: Value, bytes: i64, integer: TypeId) -> Value {
        let mut bits = self.bits(piece);
        if bytes < 0 {
            bits = self.binary_int(BinaryOp::LShr, bits, bytes.unsigned_abs() * 8);
        }
        bits = self.resize(bits, integer, false);
        if bytes > 0 { self.binary_int(BinaryOp::Shl, bits, bytes as u64 * 8) } else { bits }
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

/// The declaration of an intrinsic under today's name.
pub(super) fn declare(
    cx: &Context,
    module: &mut Module,
    intrinsic: Intrinsic,
    result: TypeId,
    params: &[TypeId],
) -> GlobalId {
    let mut name = intrinsic.name(cx.target.namespace());
    let first = params.first().copied().filter(|&first| first != result);
    for ty in first.into_iter().chain([result]) {
        name.push('.');
        mangle(module, ty, &mut name);
    }
    let ty = module.function_type(result, params);
    module.find_global(&name).filter(|&known| module[known].ty == ty).unwrap_or_else(|| {
        let name = Some(module.intern(name));
        module.add_global(Global::new(name, ty, GlobalKind::Function(Function::default())))
    })
}

fn mangle(module: &Module, ty: TypeId, name: &mut String) {
    let text = match &module[ty] {
        Type::Int(bits) => format!("i{bits}"),
        Type::Float(bits) => format!("f{bits}"),
        Type::Pointer { space, .. } => format!("p{space}"),
        Type::Vector(lane, count) => {
            name.push_str(&format!("v{count}"));
            return mangle(module, *lane, name);
        }
        _ => format!("s_{}", ty.index()),
    };
    name.push_str(&text);
}
