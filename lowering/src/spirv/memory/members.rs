//! Turns an access at a byte offset into accesses of whole members, which is all that logical
//! addressing has.

use shaderbox_ir::{
    Access, Atomic, AtomicOp, BinaryOp, Builder, CastOp, InstId, Op, Ordering, Position, Predicate, Type,
    TypeId, Value,
};

use super::layout::{Kind, Member, Node, member_at};
use crate::hlsl::{Emitter, Sum, Term, UNPADDED_MATRIX};
use crate::limits::check_growth;
use crate::{Error, Result};

/// An offset of which nothing is known.
fn any_offset(bytes: Value) -> Sum {
    Sum { constant: 0, terms: [Term { index: bytes, stride: 1 }].into_iter().collect() }
}

fn moved(offset: &Sum, bytes: i64) -> Sum {
    Sum { constant: offset.constant.wrapping_add(bytes), terms: offset.terms.clone() }
}

/// What is done to a value of some type.
#[derive(Clone, Copy)]
pub enum Action {
    Load,
    Store(Value),
    /// This instruction, which cannot be split.
    Atomic(InstId),
}

/// Rewrites one access. Every step gives the value that was read, or `undef` for a store.
pub struct Accessor<'a> {
    pub builder: Emitter<'a>,
    /// The pointer to the whole buffer, and its plain type.
    pub base: (Value, TypeId),
    /// The indices that lead to the current node, after the `0` that steps through the pointer.
    pub path: Vec<Value>,
    /// Whether neighbours within a word are separate values that other lanes may be writing.
    pub shares_words: bool,
}

impl Accessor<'_> {
    fn size_of(&self, ty: TypeId) -> u64 {
        self.builder.cx.layout.store_size_of(self.builder.module, ty)
    }

    /// Does `action` to the value of type `ty` that lies at `offset` within `node`.
    pub fn access(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        check_growth(self.builder.body.inst_count(), self.builder.line)?;
        if node.is_shapeless && matches!(node.kind, Kind::Sequence { .. }) {
            return Err(Error::unsupported(self.builder.line, UNPADDED_MATRIX));
        }
        let module = &*self.builder.module;
        let shape = |ty: TypeId| (module[ty].lanes(), module[module.scalar_type(ty)].bits());
        if !module[node.plain].is_aggregate()
            && shape(ty) == shape(node.plain)
            && offset.terms.is_empty()
            && offset.constant == 0
        {
            return self.whole(node.plain, ty, action);
        }
        if offset.terms.is_empty() && offset.constant as u64 >= node.extent {
            return Ok(self.builder.undef(ty));
        }
        match &node.kind {
            Kind::Scalar if module[ty].lanes().is_some() || self.size_of(ty) > node.extent => {
                self.split(node, offset, ty, action)
            }
            Kind::Scalar if self.size_of(ty) == node.extent => self.whole(node.plain, ty, action),
            Kind::Scalar => self.within_scalar(node, offset, ty, action),
            Kind::Sequence { element, step, .. } => match self.element(element, *step as i64, offset, ty) {
                Some((index, within)) => self.descend(index, element, &within, ty, action),
                None => self.split(node, offset, ty, action),
            },
            Kind::Struct { members, .. } => self.member(node, members, offset, ty, action),
        }
    }

    fn descend(
        &mut self,
        index: Value,
        node: &Node,
        offset: &Sum,
        ty: TypeId,
        action: Action,
    ) -> Result<Value> {
        self.path.push(index);
        let value = self.access(node, offset, ty, action);
        self.path.pop();
        value
    }

    fn descend_to(
        &mut self,
        index: u32,
        member: &Member,
        offset: &Sum,
        ty: TypeId,
        action: Action,
    ) -> Result<Value> {
        if !member.is_placed {
            return Err(Error::unsupported(self.builder.line, UNPADDED_MATRIX));
        }
        let index = self.builder.i32(index);
        self.descend(index, &member.node, offset, ty, action)
    }

    /// The index of the element that holds all of the value, and the offset within it.
    fn element(&mut self, element: &Node, step: i64, offset: &Sum, ty: TypeId) -> Option<(Value, Sum)> {
        let (own, inner) = offset.terms.iter().copied().partition(|term| term.stride % step == 0);
        let whole_steps = Sum { constant: offset.constant, terms: own };
        let within = Sum { constant: offset.constant.rem_euclid(step), terms: inner };
        let (start, size) = (within.constant as u64, self.size_of(ty));
        // An index within a struct stays in its array. One over bare arrays may run across their rows.
        let stays_within = |term: &Term| element.has_struct() && element.is_indexed_by(start, term.stride);
        if within.terms.iter().all(stays_within) {
            let fits = start + size <= element.extent || size == 1;
            return fits.then(|| (whole_steps.emit(&mut self.builder, step as u64), within));
        }
        if size > element.extent || self.builder.module[ty].lanes().is_some() {
            return None;
        }
        let builder = &mut self.builder;
        let bytes = offset.emit(builder, 1);
        let index = builder.binary_int(BinaryOp::UDiv, bytes, step as u64);
        Some((index, any_offset(builder.binary_int(BinaryOp::URem, bytes, step as u64))))
    }

    fn member(
        &mut self,
        node: &Node,
        members: &[Member],
        offset: &Sum,
        ty: TypeId,
        action: Action,
    ) -> Result<Value> {
        let size = self.size_of(ty);
        let found = u64::try_from(offset.constant).ok().and_then(|start| member_at(members, start));
        if let Some(index) = found.filter(|&index| is_certain(&members[index..], offset)) {
            let Member { node: member, start, .. } = &members[index];
            let within = moved(offset, -(*start as i64));
            if within.constant as u64 + size > member.extent {
                return self.split(node, offset, ty, action);
            }
            return self.descend_to(index as u32, &members[index], &within, ty, action);
        }
        if offset.terms.is_empty() {
            let end = offset.constant.saturating_add(size as i64);
            let reaches_member =
                members.iter().any(|member| (offset.constant..end).contains(&(member.start as i64)));
            return if reaches_member {
                self.split(node, offset, ty, action)
            } else {
                Ok(self.builder.undef(ty))
            };
        }
        if self.builder.module[ty].lanes().is_some() || members.iter().all(|member| member.node.extent < size)
        {
            return self.split(node, offset, ty, action);
        }
        self.any_member(members, offset, ty, action)
    }

    /// A member is chosen by a constant, so an offset that may lie in several needs a branch for each.
    fn any_member(&mut self, members: &[Member], offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let (size, bytes) = (self.size_of(ty), offset.emit(&mut self.builder, 1));
        let mut value = self.builder.undef(ty);
        if let Action::Atomic(inst) = action {
            let result = self.builder.body[inst].ty;
            value = if result == TypeId::VOID { value } else { self.builder.undef(result) };
        }
        for (member, index) in members.iter().zip(0..).filter(|(member, _)| member.node.extent >= size) {
            let within = self.builder.binary_int(BinaryOp::Sub, bytes, member.start);
            let last = self.builder.i32((member.node.extent - size) as u32);
            let is_inside = self.builder.cmp(Predicate::Ule, within, last);
            value = self.when(is_inside, value, |this| {
                this.descend_to(index, member, &any_offset(within), ty, action)
            })?;
        }
        Ok(value)
    }

    /// `condition ? then() : otherwise`, where `then` runs only if it is chosen.
    fn when(
        &mut self,
        condition: Value,
        otherwise: Value,
        then: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let Position::Before(next) = self.builder.position else { return Ok(otherwise) };
        let Some(before) = self.builder.body.block_of(next) else { return Ok(otherwise) };
        let (after, inside) = (self.builder.body.split_before(next, None), self.builder.body.add_block(None));
        self.builder.position = Position::End(before);
        self.builder.cond_br(condition, inside, after);
        self.builder.position = Position::End(inside);
        let leave = self.builder.br(after);
        self.builder.position = Position::Before(leave);
        let value = then(self)?;
        self.builder.position = Position::Before(next);
        let last = self.builder.body.block_of(leave).unwrap_or(inside);
        let ty = self.builder.type_of(value);
        if ty == TypeId::VOID || self.builder.module.is_undefined(value) {
            return Ok(otherwise);
        }
        Ok(self.builder.phi(ty, &[(otherwise, before), (value, last)]).into())
    }

    fn pointer(&mut self) -> Value {
        self.builder.gep(self.base.1, self.base.0, &self.path)
    }

    /// The access covers just the current node, which has the type `stored`.
    fn whole(&mut self, stored: TypeId, ty: TypeId, action: Action) -> Result<Value> {
        let pointer = self.pointer();
        let builder = &mut self.builder;
        Ok(match action {
            Action::Load => {
                let value = builder.load(stored, pointer, 0);
                builder.cast(CastOp::Bitcast, value, ty)
            }
            Action::Store(value) => {
                let value = builder.cast(CastOp::Bitcast, value, stored);
                builder.store(value, pointer, 0);
                builder.undef(ty)
            }
            Action::Atomic(_) if stored != ty => return Err(self.misplaced_atomic()),
            Action::Atomic(inst) => super::copy_with_pointer(builder, inst, pointer),
        })
    }

    fn misplaced_atomic(&self) -> Error {
        Error::unsupported(
            self.builder.line,
            "an atomic access must cover just one member; give it a member of its own type",
        )
    }

    /// The access covers some bytes of a number.
    fn within_scalar(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let size = self.size_of(ty) as u32;
        let [word, part] = [node.extent as u32, size].map(|bytes| self.builder.module.int_type(8 * bytes));
        let bytes = offset.emit(&mut self.builder, 1);
        let bits = self.builder.binary_int(BinaryOp::Shl, bytes, 3);
        let shift = self.builder.resize(bits, word, false);
        let value = match action {
            Action::Atomic(_) => return Err(self.misplaced_atomic()),
            Action::Store(value) => to_integer(&mut self.builder, value, part),
            Action::Load => {
                let all = self.whole(node.plain, word, Action::Load)?;
                let lowered = self.builder.binary(BinaryOp::LShr, all, shift);
                return Ok(from_integer(&mut self.builder, lowered, ty));
            }
        };
        let builder = &mut self.builder;
        let (ones, value) =
            (builder.int(word, u64::MAX >> (64 - 8 * size)), builder.resize(value, word, false));
        let [mask, placed] = [ones, value].map(|bits| builder.binary(BinaryOp::Shl, bits, shift));
        let others = builder.binary_int(BinaryOp::Xor, mask, u64::MAX);
        if self.shares_words {
            let pointer = self.pointer();
            let access =
                Access { align: 4, atomic: Some(Atomic { ordering: Ordering::Monotonic, scope: None }) };
            self.builder.add(Op::AtomicRmw(AtomicOp::And, access), word, [pointer, others]);
            self.builder.add(Op::AtomicRmw(AtomicOp::Or, access), word, [pointer, placed]);
        } else {
            let old = self.whole(node.plain, word, Action::Load)?;
            let kept = self.builder.binary(BinaryOp::And, old, others);
            let new = self.builder.binary(BinaryOp::Or, kept, placed);
            self.whole(node.plain, word, Action::Store(new))?;
        }
        Ok(self.builder.undef(ty))
    }

    /// Accesses the lanes of a vector one by one, or the halves of a number.
    fn split(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let mut result = self.builder.undef(ty);
        if self.builder.module[ty].lanes().is_none() {
            return self.halve(node, offset, ty, action);
        }
        for ((start, lane), index) in self.builder.pieces_of(ty).into_iter().zip(0..) {
            let part = match action {
                Action::Store(value) => Action::Store(self.builder.lane(value, index)),
                Action::Load => Action::Load,
                Action::Atomic(_) => return Err(self.misplaced_atomic()),
            };
            let value = self.access(node, &moved(offset, start), lane, part)?;
            if let Action::Load = action {
                result = self.builder.insert(result, value, index);
            }
        }
        Ok(result)
    }

    fn halve(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let size = self.size_of(ty);
        if size == 1 {
            return Ok(self.builder.undef(ty));
        }
        let (low, integer) = (size.next_power_of_two() / 2, self.builder.module.int_type(8 * size as u32));
        let mut result = None;
        for (start, bytes) in [(0, low), (low, size - low)] {
            let half = self.builder.module.int_type(8 * bytes as u32);
            let builder = &mut self.builder;
            let part = match action {
                Action::Store(value) => {
                    let bits = to_integer(builder, value, integer);
                    let lowered = builder.binary_int(BinaryOp::LShr, bits, 8 * start);
                    Action::Store(builder.resize(lowered, half, false))
                }
                Action::Load => Action::Load,
                Action::Atomic(_) => return Err(self.misplaced_atomic()),
            };
            let value = self.access(node, &moved(offset, start as i64), half, part)?;
            // Padding must not make the bytes beside it undefined.
            if !self.builder.module.is_undefined(value) {
                let wide = self.builder.resize(value, integer, false);
                let placed = self.builder.binary_int(BinaryOp::Shl, wide, 8 * start);
                result =
                    Some(result.map_or(placed, |lower| self.builder.binary(BinaryOp::Or, lower, placed)));
            }
        }
        Ok(match result {
            Some(bits) => from_integer(&mut self.builder, bits, ty),
            None => self.builder.undef(ty),
        })
    }
}

/// Whether the first of `members`, in which the constant part of `offset` lies, is the one that is
/// meant. LLVM folds the constant of `b[i - 1]` into the offset, which then lies before `b`.
fn is_certain(members: &[Member], offset: &Sum) -> bool {
    let Member { node, start, .. } = &members[0];
    let within = offset.constant as u64 - start;
    offset.terms.iter().all(|&Term { stride: scale, .. }| {
        let in_first_step = within < scale.unsigned_abs() && scale > 0;
        let has_rival = || members[1..].iter().any(|later| !matches!(later.node.kind, Kind::Scalar));
        node.is_indexed_by(within, scale)
            && (in_first_step && node.extent > within + scale as u64 || !has_rival())
    })
}

fn to_integer(builder: &mut Builder<'_>, value: Value, integer: TypeId) -> Value {
    match builder.module[builder.type_of(value)] {
        Type::Int(_) => builder.resize(value, integer, false),
        _ => builder.cast(CastOp::Bitcast, value, integer),
    }
}

/// The low bits of an integer, as a number of type `ty`.
fn from_integer(builder: &mut Builder<'_>, value: Value, ty: TypeId) -> Value {
    let integer = builder.module.int_type(builder.module[ty].bits().unwrap_or(32));
    let narrow = builder.resize(value, integer, false);
    builder.cast(CastOp::Bitcast, narrow, ty)
}
