//! Splitting copies, and loads and stores that are not of one member.

mod transfer;

use shaderbox_ir::{Body, CastOp, InstId, Module, Op, Replacements, Type, TypeId, Value};

use self::transfer::Transfer;
use super::{
    Address, Emitter, Intrinsic, Piece, Pieces, Root, Shape, Spot, accessed, handle_kind, is_whole_element,
};
use crate::context::Context;
use crate::limits::{Growth, MAX_OBJECT_BYTES, MAX_SPLIT_MEMBERS};
use crate::passes::made_since;
use crate::{Error, Result};

/// Leaves only loads and stores of scalars and vectors; in a buffer, each lane is a whole member.
/// Says whether anything changed.
pub(super) fn split(cx: &Context, module: &mut Module, body: &mut Body) -> Result<bool> {
    let (before, growth) = (body.inst_count(), Growth::of(body));
    let mut replacements = Replacements::default();
    let mut pending = body.inst_ids();
    // Going backwards, a split moves each instruction of a block only once.
    while let Some(inst) = pending.pop() {
        let intrinsic = cx.intrinsic(module, &body[inst]);
        let access = accessed(module, body, &body[inst]).filter(|&(pointer, ty)| {
            matches!(body[inst].op, Op::Load(_) | Op::Store(_))
                && !is_whole_element(cx, module, body, pointer, ty)
        });
        if intrinsic.is_none() && access.is_none() {
            continue;
        }
        let first_new = body.inst_count();
        growth.check(body, inst)?;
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
        pending.extend(made_since(body, first_new));
    }
    replacements.apply(body);
    Ok(body.inst_count() != before)
}

/// Puts what a load gives in its place, or removes a store.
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
fn members_in(e: &Emitter, content: TypeId, address: &Address, size: i64) -> Option<Pieces<TypeId>> {
    let (mut members, mut at) = (Pieces::new(), 0);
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
fn spanned_members(e: &Emitter, pointer: Value, ty: TypeId) -> Option<Pieces<TypeId>> {
    let address = Address::of(e.cx, e.module, e.body, pointer);
    let content = address
        .buffer_type(e.module, e.body)
        .and(typed_content(e, &address))
        .filter(|_| e.lane_bits(ty) >= 8)?;
    if content == ty && address.offset.is_zero() {
        return None;
    }
    let members = members_in(e, content, &address, e.store_size(ty))?;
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
    let size = e.store_size(e.type_of(value));
    if members.iter().any(|&(at, ty)| at < 0 || at + e.store_size(ty) > size) {
        return Err(Error::unsupported(e.line, "this stores to part of a buffer's member; store all of it"));
    }
    let pieces = e.split(value);
    for &member in members {
        let (value, pointer) = (e.recut(&pieces, member), e.displace(pointer, member.0));
        e.store(value, pointer, 1);
    }
    Ok(None)
}

fn load_each(e: &mut Emitter, pointer: Value, members: &[Piece<TypeId>]) -> Pieces<Value> {
    let load = |&(at, ty): &Piece<TypeId>| {
        let pointer = e.displace(pointer, at);
        (at, e.load(ty, pointer, 1))
    };
    members.iter().map(load).collect()
}
