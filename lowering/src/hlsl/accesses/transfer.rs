//! Writing out `memcpy`, `memmove` and `memset`.

use shaderbox_ir::{BinaryOp, CastOp, InstId, Position, Predicate, TypeId, Value};

use super::{load_each, members_in, sole_scalar, too_large, typed_content};
use crate::Result;
use crate::hlsl::{Address, Emitter, Intrinsic, Piece, Pieces, Root, unknown_pointer};
use crate::limits::MAX_OBJECT_BYTES;

/// A longer copy within arrays of one scalar type becomes a loop.
const LONGEST_UNROLLED_COPY: u64 = 256;

/// A `memcpy`, `memmove` or `memset`.
pub struct Transfer {
    intrinsic: Intrinsic,
    to: Value,
    /// A pointer, or the byte to fill with.
    from: Value,
    length: Value,
    /// The ends, the one whose type says most first.
    ends: Vec<Address>,
}

impl Transfer {
    pub fn of(e: &Emitter, inst: InstId, intrinsic: Intrinsic) -> Self {
        let [to, from, length] = [0, 1, 2].map(|argument| e.body[inst].operands[argument]);
        let pointers = if intrinsic == Intrinsic::Fill { &[to][..] } else { &[to, from] };
        let mut ends: Vec<_> = pointers.iter().map(|&end| Address::of(e.cx, e.module, e.body, end)).collect();
        ends.sort_by_key(|end| matches!(end.root, Root::Object(_)));
        Self { intrinsic, to, from, length, ends }
    }

    pub fn emit(&self, e: &mut Emitter, inst: InstId) -> Result<()> {
        if self.ends.iter().any(|end| matches!(end.root, Root::Other(_))) {
            return Err(unknown_pointer(e.line));
        }
        let typed: Vec<_> = self.ends.iter().filter_map(|end| Some((end, typed_content(e, end)?))).collect();
        let scalar = typed.first().map_or(Some(TypeId::I32), |&(_, content)| sole_scalar(e, content));
        let Some(length) = e.module.int_value(self.length) else {
            let smallest = || members_in(e, typed[0].1, typed[0].0, LONGEST_UNROLLED_COPY as i64);
            let unit = scalar
                .or_else(|| smallest()?.into_iter().map(|(_, ty)| ty).min_by_key(|&ty| e.lane_bits(ty)));
            let length = e.word(self.length);
            self.emit_loop(e, inst, length, unit.unwrap_or(TypeId::I32));
            return Ok(());
        };
        if length > MAX_OBJECT_BYTES {
            return Err(too_large(e.line));
        }
        // Clang counts an array of three-lane vectors as if they had four, and so overruns it.
        let room = |&(end, content): &(&Address, TypeId)| match end.offset.terms[..] {
            [] => e.cx.layout.size_of(e.module, content).saturating_sub(end.offset.constant as u64),
            _ => length,
        };
        let length = typed.iter().map(room).fold(length, u64::min);
        if let Some(unit) = scalar.filter(|&ty| length > LONGEST_UNROLLED_COPY && e.lane_bits(ty) > 0) {
            let length = e.i32(length as u32);
            self.emit_loop(e, inst, length, unit);
            return Ok(());
        }
        let length = length as i64;
        let whole = |members: &Pieces<TypeId>| {
            members.iter().all(|&(at, ty)| at >= 0 && at + e.store_size(ty) <= length)
        };
        let members =
            typed.iter().filter_map(|&(end, content)| members_in(e, content, end, length)).find(whole);
        let members = members.unwrap_or_else(|| {
            let unit = [TypeId::I32, TypeId::I16].into_iter().find(|&unit| length % e.store_size(unit) == 0);
            let unit = unit.unwrap_or(TypeId::I8);
            (0..length).step_by(e.store_size(unit) as usize).map(|at| (at, unit)).collect()
        });
        self.move_members(e, self.to, self.from, &members);
        Ok(())
    }

    /// Loads all before it stores any, so the ends may overlap.
    fn move_members(&self, e: &mut Emitter, to: Value, from: Value, members: &[Piece<TypeId>]) {
        let values = match self.intrinsic {
            Intrinsic::Fill => members.iter().map(|&(at, ty)| (at, repeat_byte(e, from, ty))).collect(),
            _ => load_each(e, from, members),
        };
        for (at, value) in values {
            let pointer = e.displace(to, at);
            e.store(value, pointer, 1);
        }
    }

    fn emit_loop(&self, e: &mut Emitter, inst: InstId, length: Value, unit: TypeId) {
        let Some(head) = e.body.block_of(inst) else { return };
        let stride = e.cx.layout.size_of(e.module, unit).max(1);
        let (count, zero) = (e.over(length, stride), e.i32(0));
        let is_empty = e.cmp(Predicate::Eq, count, zero);
        let [to, from] = [self.to, self.from].map(|end| Address::of(e.cx, e.module, e.body, end));
        let backwards = (self.intrinsic == Intrinsic::Move && to.root == from.root).then(|| {
            let (to, from) = (to.offset.emit(e, 1), from.offset.emit(e, 1));
            (e.cmp(Predicate::Sgt, to, from), e.plus(count, -1))
        });
        let (turn, tail) = (e.body.add_block(None), e.body.split_before(inst, None));
        e.position = Position::End(head);
        e.cond_br(is_empty, tail, turn);

        e.position = Position::End(turn);
        let done = e.phi(TypeId::I32, &[(zero, head)]);
        let at = backwards.map_or(done.into(), |(is_backwards, last)| {
            let mirrored = e.binary(BinaryOp::Sub, last, done.into());
            e.select(is_backwards, mirrored, done.into())
        });
        let to = e.advance(self.to, at, stride);
        let from =
            if self.intrinsic == Intrinsic::Fill { self.from } else { e.advance(self.from, at, stride) };
        self.move_members(e, to, from, &[(0, unit)]);
        let next = e.plus(done.into(), 1);
        e.body[done].push_pair(next, turn);
        let goes_on = e.cmp(Predicate::Ult, next, count);
        e.cond_br(goes_on, turn, tail);
    }
}

/// The scalar of type `ty` that has `byte` in each of its bytes.
fn repeat_byte(e: &mut Emitter, byte: Value, ty: TypeId) -> Value {
    if e.module.int_value(byte) == Some(0) || e.lane_bits(ty) == 0 {
        return e.module.const_zero(ty).into();
    }
    let integer = e.integer_like(ty);
    let byte = e.resize(byte, integer, false);
    let bytes = e.binary_int(BinaryOp::Mul, byte, u64::MAX / 0xFF);
    e.cast(CastOp::Bitcast, bytes, ty)
}
