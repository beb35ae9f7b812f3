//! Splitting copies, and loads and stores that are not of one member.

use shaderbox_ir::{
    BinaryOp, Body, CastOp, InstId, Module, Op, Position, Predicate, Replacements, Type, TypeId, Value,
};

use super::flatten::is_flattened;
use super::{Address, Emitter, Intrinsic, Piece, Root, Shape, Spot, accessed, handle_kind, unknown_pointer};
use crate::limits::{MAX_OBJECT_BYTES, MAX_SPLIT_MEMBERS};
use crate::pipeline::Context;
use crate::{Error, Result};

/// A longer copy within arrays of one scalar type becomes a loop.
const LONGEST_UNROLLED_COPY: u64 = 256;

/// Leaves only loads and stores of scalars and vectors; in a buffer, each lane is a whole member.
/// Says whether anything changed.
pub(super) fn split(cx: &Context, module: &mut Module, body: &mut Body) -> Result<bool> {
    let before = body.inst_count();
    let mut replacements = Replacements::default();
    let mut pending = body.inst_ids();
    // Going backwards, a split moves each instruction of a block only once.
    while let Some(inst) = pending.pop() {
        let intrinsic = cx.intrinsic(module, &body[inst]);
        let access = accessed(module, body, &body[inst])
            .filter(|_| matches!(body[inst].op, Op::Load(_) | Op::Store(_)));
        let first_new = body.inst_count();
        let e = &mut Emitter::before(cx, module, body, inst);
        let result = match (intrinsic, access) {
            (Some(intrinsic @ (Intrinsic::Copy | Intrinsic::Move | Intrinsic::Fill)), _) => {
                Transfer::of(e, inst, intrinsic).emit(e, inst)?;
                None
            }
            (_, Some((pointer, ty))) if e.module[ty].is_aggregate() => split_aggregate(e, inst, pointer, ty)?,
            (_, Some((pointer, ty))) if let Some(words) = words_of_narrow_lanes(e, ty) => {
                access_as(e, inst, pointer, words)
            }
            (_, Some((pointer, ty))) => {
                let Some(members) = spanned_members(e, pointer, ty) else { continue };
                let result = split_span(e, inst, pointer, &members)?;
                finish(e, inst, result, &mut replacements);
                continue;
            }
            _ => continue,
        };
        finish(e, inst, result, &mut replacements);
        pending.extend((first_new..body.inst_count()).map(InstId::new));
    }
    replacements.apply(body);
    Ok(body.inst_count() != before)
}

fn finish(e: &mut Emitter, inst: InstId, result: Option<Value>, replacements: &mut Replacements) {
    match result {
        Some(result) => e.replace(inst, result, replacements),
        None => e.body.remove(inst),
    }
}

/// One access for each member of a struct or array. Gives what a load gives.
fn split_aggregate(e: &mut Emitter, inst: InstId, pointer: Value, ty: TypeId) -> Result<Option<Value>> {
    let count = e.module[ty].member_count().unwrap_or(0);
    if count > MAX_SPLIT_MEMBERS || e.cx.layout.size_of(e.module, ty) > MAX_OBJECT_BYTES {
        return Err(too_large(e.line));
    }
    let stored = matches!(e.body[inst].op, Op::Store(_)).then(|| e.body[inst].operands[0]);
    let mut loaded = e.undef(ty);
    for index in 0..count {
        let member = e.module[ty].member(index).unwrap_or(TypeId::VOID);
        let is_marker =
            matches!(e.module[member], Type::Target(_)) && handle_kind(e.module, member).is_empty();
        let is_filler =
            matches!((&e.module[ty], &e.module[member]), (Type::Struct(_), Type::Array(TypeId::I8, _)));
        if is_marker || is_filler || e.cx.layout.size_of(e.module, member) == 0 {
            continue;
        }
        let offset = e.cx.layout.offset_of(e.module, ty, index);
        let pointer = e.displace(pointer, offset as i64);
        if let Some(stored) = stored {
            let value = e.lane(stored, index as u32);
            e.store(value, pointer, 1);
        } else {
            let value = e.load(member, pointer, 1);
            loaded = e.insert(loaded, value, index as u32);
        }
    }
    Ok(stored.is_none().then_some(loaded))
}

/// LLVM reads the low bit of a `bool4`'s lane from a `<128 x i1>`. Gives the integers that are
/// really there.
fn words_of_narrow_lanes(e: &mut Emitter, ty: TypeId) -> Option<TypeId> {
    let bits = e.module[ty].lanes().filter(|_| e.lane_bits(ty) < 16)?.checked_mul(e.lane_bits(ty))?;
    let (word, width) =
        [(TypeId::I32, 32), (TypeId::I16, 16)].into_iter().find(|(_, width)| bits % width == 0)?;
    (bits > 0).then(|| if bits == width { word } else { e.module.vector_type(word, bits / width) })
}

/// The same access, with another type of the same size. Gives what a load gives.
fn access_as(e: &mut Emitter, inst: InstId, pointer: Value, ty: TypeId) -> Option<Value> {
    let (result, stored) = (e.body[inst].ty, e.body[inst].operands[0]);
    if result == TypeId::VOID {
        let value = e.cast(CastOp::Bitcast, stored, ty);
        e.store(value, pointer, 1);
        return None;
    }
    let value = e.load(ty, pointer, 1);
    Some(e.cast(CastOp::Bitcast, value, result))
}

fn too_large(line: u32) -> Error {
    Error::limit(
        line,
        format!("this moves over {MAX_OBJECT_BYTES} bytes or {MAX_SPLIT_MEMBERS} members; use a loop"),
    )
}

/// The type that a root holds, if that says what lies where. A run of bytes does not, and the
/// type of a Vulkan image leaves out its lanes.
fn typed_content(e: &Emitter, address: &Address) -> Option<TypeId> {
    let is_image = matches!(address.root, Root::Element { handle, .. }
        if handle_kind(e.module, e.type_of(handle)).ends_with(b"Image"));
    let ty = address.root_type(e.module, e.body).filter(|_| !is_image)?;
    (sole_scalar(e, ty) != Some(TypeId::I8)).then_some(ty)
}

/// The scalar that a type is made of, if it is arrays of one and has no gaps.
fn sole_scalar(e: &Emitter, ty: TypeId) -> Option<TypeId> {
    match *e.cx.shape(e.module, ty) {
        Shape::Scalar => Some(ty),
        Shape::Sequence { element, len, stride } => {
            let is_dense = e.cx.layout.size_of(e.module, ty) == stride.saturating_mul(len);
            sole_scalar(e, element).filter(|_| is_dense)
        }
        Shape::Struct(_) => None,
    }
}

/// The scalar members that overlap `size` bytes at `address`, in a root that holds a `content`.
fn members_in(e: &Emitter, content: TypeId, address: &Address, size: i64) -> Option<Vec<Piece<TypeId>>> {
    let (mut members, mut at) = (Vec::new(), 0);
    while at < size {
        match e.cx.locate(e.module, content, &address.plus(at)) {
            Spot::Member(member) => {
                let start = at - member.within as i64;
                members.push((start, member.ty));
                at = start + e.cx.layout.size_of(e.module, member.ty) as i64;
            }
            Spot::Padding => at += 1,
            Spot::Unknown => return None,
        }
    }
    Some(members)
}

/// The members of a buffer that an access touches, unless its lanes are just those.
fn spanned_members(e: &Emitter, pointer: Value, ty: TypeId) -> Option<Vec<Piece<TypeId>>> {
    let address = Address::of(e.cx, e.module, e.body, pointer);
    let is_flat = matches!(address.root, Root::Object(variable) if is_flattened(e.module, e.body, variable));
    let content = typed_content(e, &address).filter(|_| !is_flat && e.lane_bits(ty) >= 8)?;
    if content == ty && address.offset.granule() == 0 {
        return None;
    }
    let members = members_in(e, content, &address, e.scalar_size(ty))?;
    let sized = |&(at, ty): &Piece<TypeId>| (at, e.lane_bits(ty));
    members.iter().map(sized).ne(e.pieces_of(ty).iter().map(sized)).then_some(members)
}

/// LLVM moves two `float`s as one `i64`, and a `float3` with its padding as a `float4`.
fn split_span(
    e: &mut Emitter,
    inst: InstId,
    pointer: Value,
    members: &[Piece<TypeId>],
) -> Result<Option<Value>> {
    if let Op::Load(_) = e.body[inst].op {
        let (pieces, ty) = (load_each(e, pointer, members), e.body[inst].ty);
        return Ok(Some(e.assemble(&pieces, ty)));
    }
    let value = e.body[inst].operands[0];
    let size = e.scalar_size(e.type_of(value));
    if members.iter().any(|&(at, ty)| at < 0 || at + e.scalar_size(ty) > size) {
        return Err(Error::unsupported(e.line, "this stores to part of a buffer's member; store all of it"));
    }
    let pieces = e.split(value);
    for &member in members {
        let (value, pointer) = (e.recut(&pieces, member), e.displace(pointer, member.0));
        e.store(value, pointer, 1);
    }
    Ok(None)
}

fn load_each(e: &mut Emitter, pointer: Value, members: &[Piece<TypeId>]) -> Vec<Piece<Value>> {
    let load = |&(at, ty): &Piece<TypeId>| {
        let pointer = e.displace(pointer, at);
        (at, e.load(ty, pointer, 1))
    };
    members.iter().map(load).collect()
}

/// A `memcpy`, `memmove` or `memset`.
struct Transfer {
    intrinsic: Intrinsic,
    to: Value,
    /// A pointer, or the byte to fill with.
    from: Value,
    length: Value,
    /// The ends, the one whose type says most first.
    ends: Vec<Address>,
}

impl Transfer {
    fn of(e: &Emitter, inst: InstId, intrinsic: Intrinsic) -> Self {
        let [to, from, length] = [0, 1, 2].map(|argument| e.body[inst].operands[argument]);
        let pointers = if intrinsic == Intrinsic::Fill { &[to][..] } else { &[to, from] };
        let mut ends: Vec<_> = pointers.iter().map(|&end| Address::of(e.cx, e.module, e.body, end)).collect();
        ends.sort_by_key(|end| matches!(end.root, Root::Object(_)));
        Self { intrinsic, to, from, length, ends }
    }

    fn emit(&self, e: &mut Emitter, inst: InstId) -> Result<()> {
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
        let whole = |members: &Vec<Piece<TypeId>>| {
            members.iter().all(|&(at, ty)| at >= 0 && at + e.scalar_size(ty) <= length)
        };
        let members =
            typed.iter().filter_map(|&(end, content)| members_in(e, content, end, length)).find(whole);
        let members = members.unwrap_or_else(|| {
            let unit = [TypeId::I32, TypeId::I16].into_iter().find(|&unit| length % e.scalar_size(unit) == 0);
            let unit = unit.unwrap_or(TypeId::I8);
            (0..length).step_by(e.scalar_size(unit) as usize).map(|at| (at, unit)).collect()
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
