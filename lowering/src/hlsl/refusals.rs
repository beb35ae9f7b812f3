//! What would come out wrong, or too large, in either target.

use shaderbox_ir::{Body, InstId, Module, Op, Type, TypeId, Uses};

use super::{Address, DeviceOffset, Member, Root, Rule, Spot, accessed, handle_kind, is_whole_element};
use crate::census::wide_members;
use crate::context::Context;
use crate::limits::MAX_WIDE_MEMBERS;
use crate::{Error, Result};

/// An access to a part of a buffer.
struct Access {
    inst: InstId,
    address: Address,
    /// The type that it moves.
    ty: TypeId,
    /// The type that the address's root holds.
    content: TypeId,
}

/// The accesses that move a type which `is_wanted`.
fn accesses(
    cx: &Context,
    module: &Module,
    body: &Body,
    is_wanted: impl Fn(TypeId) -> bool,
) -> impl Iterator<Item = Access> {
    body.all_insts().filter_map(move |inst| {
        let (pointer, ty) = accessed(module, body, &body[inst]).filter(|&(_, ty)| is_wanted(ty))?;
        let address = (!is_whole_element(cx, module, body, pointer, ty))
            .then(|| Address::of(cx, module, body, pointer))?;
        Some(Access { inst, ty, content: address.buffer_type(module, body)?, address })
    })
}

/// Refuses a function whose wide vectors and aggregates, which later passes split, add up to too much.
pub(super) fn wide_values(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let mut members = 0u64;
    for inst in body.all_insts().map(|inst| &body[inst]) {
        let ty = match inst.op {
            // These take one member, whatever they take it from.
            Op::ExtractValue(_) => inst.ty,
            Op::ExtractElement if inst.operands[1].as_const().is_some() => inst.ty,
            _ => inst.operands.first().map_or(inst.ty, |&first| body.type_of(module, first)),
        };
        members = members.saturating_add(wide_members(cx, module, ty).max(wide_members(cx, module, inst.ty)));
        if members > MAX_WIDE_MEMBERS {
            let message = format!(
                "up to here, arrays and long vectors are moved whole with over {MAX_WIDE_MEMBERS} members in \
                 all; work on them in a loop"
            );
            return Err(Error::limit(inst.line, message));
        }
    }
    Ok(())
}

/// Refuses an access at a constant offset outside its element, which is no way to the next one.
/// Later passes make such accesses for offsets that never occur, so this must come first.
pub(super) fn outside_elements(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    for Access { inst, address, content, .. } in accesses(cx, module, body, |_| true) {
        let Root::Element { handle, .. } = address.root else { continue };
        // A byte-address buffer has no elements, and the type of a Vulkan image leaves out its lanes.
        let is_image = handle_kind(module, body.type_of(module, handle)).ends_with(b"Image");
        let size = cx.layout.size_of(module, content).saturating_mul(if is_image { 4 } else { 1 });
        let start = address.offset.constant;
        if !matches!(content, TypeId::I8 | TypeId::VOID)
            && address.offset.terms.is_empty()
            && start as u64 >= size
        {
            let message = format!("byte {start} lies outside this buffer's element; correct the index");
            return Err(Error::invalid(body[inst].line, message));
        }
    }
    Ok(())
}

/// Refuses bit-fields, which clang 22 packs into bytes and HLSL into whole numbers. Bytes in a
/// struct are taken for padding. Padding is only ever copied, so a computation with an odd number
/// of them is one with a bit-field.
pub(super) fn bit_fields(cx: &Context, module: &Module, body: &Body) -> Result<()> {
    let is_odd = |ty| matches!(module[ty], Type::Int(bits) if bits % 16 == 8);
    let is_in_padding = |access: &Access| {
        module[access.content].is_aggregate()
            && matches!(cx.locate(module, access.content, &access.address), Spot::Padding)
    };
    let mut uses = None;
    for Access { inst, .. } in accesses(cx, module, body, is_odd).filter(is_in_padding) {
        let is_copy = match body[inst].op {
            Op::Store(_) => body
                .definition(body[inst].operands[0])
                .is_some_and(|it| matches!(it.op, Op::Load(_) | Op::Phi)),
            _ => {
                let users = uses.get_or_insert_with(|| Uses::new(body)).of(inst);
                users.iter().all(|&user| matches!(body[user].op, Op::Store(_) | Op::Phi))
            }
        };
        if !is_copy {
            let message = "clang 22 lays out this bit-field as HLSL does not; declare a whole integer, \
                           and shift and mask it";
            return Err(Error::unsupported(body[inst].line, message));
        }
    }
    Ok(())
}

/// Refuses a read from a constant buffer that may be of a member whose place is lost.
pub(super) fn lost_members(cx: &Context, module: &Module, body: &Body) -> Result<()> {
    for Access { inst, address, ty, content } in accesses(cx, module, body, |_| true) {
        if address.rule() != Rule::Rows {
            continue;
        }
        let Some(somewhere) = cx.placement(module, content, Rule::Rows).lost else { continue };
        let last = cx.layout.store_size_of(module, ty) as i64 - 1;
        for end in [address.plus(last), address] {
            let lost = match cx.locate(module, content, &end) {
                Spot::Member(Member { offset: DeviceOffset::Lost(lost), .. }) => lost,
                Spot::Unknown => somewhere,
                _ => continue,
            };
            return Err(Error::unsupported(body[inst].line, lost));
        }
    }
    Ok(())
}
