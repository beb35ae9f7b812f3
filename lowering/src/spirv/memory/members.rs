//! Turns an access at a byte offset into accesses of whole members, which is all that logical
//! addressing has.
//!
//! [`Context::locate`](crate::context::Context::locate) cannot serve here. It finds one scalar or
//! gives up, while this walk stops at whole vectors, and writes the code for what only the running
//! shader can tell.

use shaderbox_ir::{
    Access, Atomic, AtomicOp, BinaryOp, Builder, CastOp, InstId, Op, Ordering, Position, Predicate, Type,
    TypeId, Value,
};

use super::layout::{Kind, Member, Node, member_at};
use crate::hlsl::{Emitter, Intrinsic, Lanes, Sum, Term};
use crate::limits::Growth;
use crate::{Error, Result};

/// What is done to a value of some type.
#[derive(Clone, Copy)]
pub enum Action {
    Load,
    Store(Value),
    /// This instruction, which cannot be split.
    Atomic(InstId),
}

/// Rewrites one access. Every step gives the value that was read, or `undef` for a store.
pub struct Accessor<'e, 'a> {
    pub e: &'e mut Emitter<'a>,
    /// The access.
    pub inst: InstId,
    pub growth: Growth,
    /// The buffer's handle, or the variable.
    pub base: Value,
    /// The plain type of all that it holds.
    pub plain: TypeId,
    /// The indices that lead from there to the current node.
    pub path: Lanes,
    /// Whether neighbours within a word are separate values that other lanes may be writing.
    pub shares_words: bool,
}

impl Accessor<'_, '_> {
    fn size_of(&self, ty: TypeId) -> u64 {
        self.e.store_size(ty) as u64
    }

    /// Does `action` to the value of type `ty` that lies at `offset` within `node`.
    pub fn access(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        self.growth.check(self.e.body, self.inst)?;
        let module = &*self.e.module;
        let shape = |ty: TypeId| (module[ty].lanes(), module[module.scalar_type(ty)].bits());
        if !module[node.plain].is_aggregate() && shape(ty) == shape(node.plain) && offset.is_zero() {
            return self.whole(node.plain, ty, action);
        }
        if offset.terms.is_empty() && offset.constant as u64 >= node.extent {
            return Ok(self.e.undef(ty));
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
        let index = self.e.i32(index);
        self.descend(index, &member.node, offset, ty, action)
    }

    /// The index of the element that holds all of the value, and the offset within it.
    fn element(&mut self, element: &Node, step: i64, offset: &Sum, ty: TypeId) -> Option<(Value, Sum)> {
        let (whole_steps, within) = offset.split(step, |term| term.stride % step == 0);
        let (start, size) = (within.constant as u64, self.size_of(ty));
        // An index within a struct stays in its array. One over bare arrays may run across their rows.
        let stays_within = |term: &Term| element.has_struct() && element.is_indexed_by(start, term.stride);
        if within.terms.iter().all(stays_within) {
            let fits = start + size <= element.extent || size == 1;
            return fits.then(|| (whole_steps.emit(self.e, step as u64), within));
        }
        if size > element.extent || self.e.module[ty].lanes().is_some() {
            return None;
        }
        let e = &mut *self.e;
        let bytes = offset.emit(e, 1);
        let index = e.binary_int(BinaryOp::UDiv, bytes, step as u64);
        Some((index, Sum::any(e.binary_int(BinaryOp::URem, bytes, step as u64))))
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
            let within = offset.plus(-(*start as i64));
            if within.constant as u64 + size > member.extent {
                return self.split(node, offset, ty, action);
            }
            return self.descend_to(index as u32, &members[index], &within, ty, action);
        }
        if offset.terms.is_empty() {
            let end = offset.constant.saturating_add(size as i64);
            let reaches_member =
                members.iter().any(|member| (offset.constant..end).contains(&(member.start as i64)));
            return if reaches_member { self.split(node, offset, ty, action) } else { Ok(self.e.undef(ty)) };
        }
        if self.e.module[ty].lanes().is_some() || members.iter().all(|member| member.node.extent < size) {
            return self.split(node, offset, ty, action);
        }
        self.any_member(members, offset, ty, action)
    }

    /// A member is chosen by a constant, so an offset that may lie in several needs a branch for each.
    fn any_member(&mut self, members: &[Member], offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let (size, bytes) = (self.size_of(ty), offset.emit(self.e, 1));
        let mut value = self.e.undef(ty);
        if let Action::Atomic(inst) = action {
            let result = self.e.body[inst].ty;
            value = if result == TypeId::VOID { value } else { self.e.undef(result) };
        }
        for (member, index) in members.iter().zip(0..).filter(|(member, _)| member.node.extent >= size) {
            let within = self.e.binary_int(BinaryOp::Sub, bytes, member.start);
            let last = self.e.i32((member.node.extent - size) as u32);
            let is_inside = self.e.cmp(Predicate::Ule, within, last);
            value = self.when(is_inside, value, |this| {
                this.descend_to(index, member, &Sum::any(within), ty, action)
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
        let Position::Before(next) = self.e.position else { return Ok(otherwise) };
        let Some(before) = self.e.body.block_of(next) else { return Ok(otherwise) };
        let (after, inside) = (self.e.body.split_before(next, None), self.e.body.add_block(None));
        self.e.position = Position::End(before);
        self.e.cond_br(condition, inside, after);
        self.e.position = Position::End(inside);
        let leave = self.e.br(after);
        self.e.position = Position::Before(leave);
        let value = then(self)?;
        self.e.position = Position::Before(next);
        let last = self.e.body.block_of(leave).unwrap_or(inside);
        let ty = self.e.type_of(value);
        if ty == TypeId::VOID || self.e.module.is_undefined(value) {
            return Ok(otherwise);
        }
        Ok(self.e.phi(ty, &[(otherwise, before), (value, last)]).into())
    }

    /// The pointer to the current node. In a buffer, `getpointer` takes the first step.
    fn pointer(&mut self) -> Value {
        let (e, mut indices) = (&mut *self.e, self.path.clone());
        let zero = e.i32(0);
        if e.module[e.type_of(self.base)].is_pointer() {
            indices.insert(0, zero);
            return e.gep(self.plain, self.base, &indices);
        }
        // A buffer of one number, such as a counter, has no first step.
        indices.extend(indices.is_empty().then_some(zero));
        let member = e.module.indexed_type(self.plain, &[zero, indices[0]]).unwrap_or(self.plain);
        let first = std::mem::replace(&mut indices[0], zero);
        let pointer = e.intrinsic(Intrinsic::GetPointer, TypeId::PTR, &[self.base, first]);
        if indices.len() == 1 { pointer } else { e.gep(member, pointer, &indices) }
    }

    /// The access covers just the current node, which has the type `stored`.
    fn whole(&mut self, stored: TypeId, ty: TypeId, action: Action) -> Result<Value> {
        let pointer = self.pointer();
        let e = &mut *self.e;
        Ok(match action {
            Action::Load => {
                let value = e.load(stored, pointer, 0);
                e.cast(CastOp::Bitcast, value, ty)
            }
            Action::Store(value) => {
                let value = e.cast(CastOp::Bitcast, value, stored);
                e.store(value, pointer, 0);
                e.undef(ty)
            }
            Action::Atomic(_) if stored != ty => return Err(self.misplaced_atomic()),
            Action::Atomic(inst) => super::copy_with_pointer(e, inst, pointer),
        })
    }

    fn misplaced_atomic(&self) -> Error {
        Error::unsupported(
            self.e.line,
            "an atomic access must cover just one member; give it a member of its own type",
        )
    }

    /// The access covers some bytes of a number.
    fn within_scalar(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let size = self.size_of(ty) as u32;
        let [word, part] = [node.extent as u32, size].map(|bytes| self.e.module.int_type(8 * bytes));
        let bytes = offset.emit(self.e, 1);
        let bits = self.e.binary_int(BinaryOp::Shl, bytes, 3);
        let shift = self.e.resize(bits, word, false);
        let value = match action {
            Action::Atomic(_) => return Err(self.misplaced_atomic()),
            Action::Store(value) => to_integer(self.e, value, part),
            Action::Load => {
                let all = self.whole(node.plain, word, Action::Load)?;
                let lowered = self.e.binary(BinaryOp::LShr, all, shift);
                return Ok(from_integer(self.e, lowered, ty));
            }
        };
        let e = &mut *self.e;
        let (ones, value) = (e.int(word, u64::MAX >> (64 - 8 * size)), e.resize(value, word, false));
        let [mask, placed] = [ones, value].map(|bits| e.binary(BinaryOp::Shl, bits, shift));
        let others = e.binary_int(BinaryOp::Xor, mask, u64::MAX);
        if self.shares_words {
            let pointer = self.pointer();
            let access =
                Access { align: 4, atomic: Some(Atomic { ordering: Ordering::Monotonic, scope: None }) };
            self.e.add(Op::AtomicRmw(AtomicOp::And, access), word, [pointer, others]);
            self.e.add(Op::AtomicRmw(AtomicOp::Or, access), word, [pointer, placed]);
        } else {
            let old = self.whole(node.plain, word, Action::Load)?;
            let kept = self.e.binary(BinaryOp::And, old, others);
            let new = self.e.binary(BinaryOp::Or, kept, placed);
            self.whole(node.plain, word, Action::Store(new))?;
        }
        Ok(self.e.undef(ty))
    }

    /// Accesses the lanes of a vector one by one, or the halves of a number.
    fn split(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let mut result = self.e.undef(ty);
        if self.e.module[ty].lanes().is_none() {
            return self.halve(node, offset, ty, action);
        }
        for ((start, lane), index) in self.e.pieces_of(ty).into_iter().zip(0..) {
            let part = match action {
                Action::Store(value) => Action::Store(self.e.lane(value, index)),
                Action::Load => Action::Load,
                Action::Atomic(_) => return Err(self.misplaced_atomic()),
            };
            let value = self.access(node, &offset.plus(start), lane, part)?;
            if let Action::Load = action {
                result = self.e.insert(result, value, index);
            }
        }
        Ok(result)
    }

    fn halve(&mut self, node: &Node, offset: &Sum, ty: TypeId, action: Action) -> Result<Value> {
        let size = self.size_of(ty);
        if size == 1 {
            return Ok(self.e.undef(ty));
        }
        let (low, integer) = (size.next_power_of_two() / 2, self.e.module.int_type(8 * size as u32));
        let mut result = None;
        for (start, bytes) in [(0, low), (low, size - low)] {
            let half = self.e.module.int_type(8 * bytes as u32);
            let e = &mut *self.e;
            let part = match action {
                Action::Store(value) => {
                    let bits = to_integer(e, value, integer);
                    let lowered = e.binary_int(BinaryOp::LShr, bits, 8 * start);
                    Action::Store(e.resize(lowered, half, false))
                }
                Action::Load => Action::Load,
                Action::Atomic(_) => return Err(self.misplaced_atomic()),
            };
            let value = self.access(node, &offset.plus(start as i64), half, part)?;
            // Padding must not make the bytes beside it undefined.
            if !self.e.module.is_undefined(value) {
                let wide = self.e.resize(value, integer, false);
                let placed = self.e.binary_int(BinaryOp::Shl, wide, 8 * start);
                result = Some(result.map_or(placed, |lower| self.e.binary(BinaryOp::Or, lower, placed)));
            }
        }
        Ok(match result {
            Some(bits) => from_integer(self.e, bits, ty),
            None => self.e.undef(ty),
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
