//! Logical addressing: each access to a resource comes to name a whole member or texel.
//!
//! Afterwards a pointer into a buffer is a `getpointer` for one of its elements, words or members,
//! and at most one `getelementptr` over that part's [`Node::plain`] type. Images are read and
//! written by the typed-buffer intrinsics.

mod layout;
mod members;
mod texels;

use shaderbox_ir::{Body, InstId, Module, Op, Replacements, Type, TypeId, Value};

use self::layout::is_runtime_array;
pub use self::layout::{Kind, Layouts, Node};
use self::members::{Accessor, Action};
use self::texels::Texel;
use super::handles::{Descriptor, is_interface};
use crate::context::Context;
use crate::hlsl::{
    Address, Emitter, Intrinsic, Lanes, Root, Sum, Term, accessed, content_type, is_whole_element,
    unknown_pointer,
};
use crate::limits::Growth;
use crate::{Error, Result};

/// Rewrites the accesses to buffers, images, push constants and inputs.
pub fn address_members(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let (mut layouts, mut replacements, growth) =
        (Layouts::new(cx), Replacements::default(), Growth::of(body));
    // Backwards, so that splitting a block moves each instruction once.
    for inst in body.inst_ids().into_iter().rev() {
        if is_addressed(cx, module, body, inst) {
            continue;
        }
        let Some((address, ty, action)) = access_by(cx, module, body, inst) else { continue };
        let mut e = Emitter::before(cx, module, body, inst);
        let (descriptor, is_writable) = match address.root {
            Root::Other(_) => return Err(unknown_pointer(e.line)),
            Root::Object(object)
                if e.module.global_value(object).is_some_and(|id| is_interface(&e.module[id])) =>
            {
                (None, false)
            }
            // Nothing reads a handle that is still stored.
            Root::Object(_) if matches!((&e.module[ty], action), (Type::Target(_), Action::Store(_))) => {
                body.remove(inst);
                continue;
            }
            Root::Object(_) => continue,
            Root::Element { handle, .. } | Root::Constants { handle } => {
                let descriptor = Descriptor::of(e.module, e.type_of(handle), e.line)?;
                (Some(descriptor), descriptor.is_writable())
            }
        };
        check(&e, ty, is_writable || matches!(action, Action::Load))?;
        let value = match (address.root, descriptor) {
            (Root::Element { handle, index }, Some(Descriptor::Image(image))) => {
                Texel { handle, image, index }.access(&mut e, inst, &address.offset, ty, action)?
            }
            _ => access_member(&mut e, &mut layouts, (inst, growth), address, ty, action)?,
        };
        e.replace(inst, value, &mut replacements);
    }
    replacements.apply(body);
    Ok(())
}

/// Whether an instruction accesses a whole element of a structured buffer, and may.
fn is_addressed(cx: &Context, module: &Module, body: &Body, inst: InstId) -> bool {
    let Some((pointer, ty)) = accessed(module, body, &body[inst]) else { return false };
    let call = body.definition(pointer).filter(|_| is_whole_element(cx, module, body, pointer, ty));
    call.map(|call| body.type_of(module, call.operands[0])).is_some_and(|handle| {
        let is_allowed = match Descriptor::of(module, handle, 0) {
            Ok(Descriptor::Buffer { writable, .. }) => writable || matches!(body[inst].op, Op::Load(_)),
            _ => false,
        };
        is_allowed && is_runtime_array(module, handle) && matches!(module[ty].lanes(), None | Some(2..=4))
    })
}

/// Where an instruction reaches into memory, the type that it moves, and what it does.
fn access_by(cx: &Context, module: &Module, body: &Body, id: InstId) -> Option<(Address, TypeId, Action)> {
    let inst = &body[id];
    let texel = || Address::at(Root::Element { handle: inst.operands[0], index: inst.operands[1] });
    match (cx.intrinsic(module, inst), &inst.operands[..]) {
        (Some(Intrinsic::LoadTyped), _) => return Some((texel(), inst.ty, Action::Load)),
        (Some(Intrinsic::StoreTyped), &[_, _, value]) => {
            return Some((texel(), body.type_of(module, value), Action::Store(value)));
        }
        _ => {}
    }
    let (pointer, ty) = accessed(module, body, inst)?;
    let action = match inst.op {
        Op::Load(access) if access.atomic.is_none() => Action::Load,
        Op::Store(access) if access.atomic.is_none() => Action::Store(inst.operands[0]),
        _ => Action::Atomic(id),
    };
    Some((Address::of(cx, module, body, pointer), ty, action))
}

fn check(e: &Emitter, ty: TypeId, is_allowed: bool) -> Result<()> {
    let bits = e.lane_bits(ty);
    if ty != TypeId::I1 && (bits == 0 || !bits.is_multiple_of(8)) {
        let ty = e.module.type_text(ty);
        return Err(Error::unsupported(e.line, format!("a resource cannot hold `{ty}`; use numbers")));
    }
    if !is_allowed {
        return Err(Error::invalid(e.line, "this changes a read-only resource; use a writable buffer"));
    }
    Ok(())
}

fn access_member(
    e: &mut Emitter,
    layouts: &mut Layouts,
    (inst, growth): (InstId, Growth),
    address: Address,
    ty: TypeId,
    action: Action,
) -> Result<Value> {
    let Address { root, mut offset, .. } = address;
    let (base, root_type) = match root {
        Root::Element { handle, .. } | Root::Constants { handle } => (handle, e.type_of(handle)),
        Root::Object(object) | Root::Other(object) => {
            (object, e.module.global_value(object).map_or(TypeId::VOID, |id| e.module[id].ty))
        }
    };
    let line = e.line;
    let whole = layouts.of(e.module, root_type, line)?;
    let (mut node, mut path) = (&*whole, Lanes::new());
    let shares_words = content_type(e.module, root_type) == Some(TypeId::I8);
    match (root, &whole.kind) {
        (Root::Element { index, .. }, _) if shares_words => add_bytes(e.module, &mut offset, index),
        (Root::Element { index, .. }, Kind::Sequence { element, .. }) => {
            path.push(index);
            node = element;
        }
        (Root::Element { .. }, Kind::Struct { .. }) => {
            return Err(Error::invalid(line, "the member of a constant buffer must be chosen by a constant"));
        }
        _ => {}
    }
    Accessor { e, inst, growth, base, plain: whole.plain, path, shares_words }
        .access(node, &offset, ty, action)
}

fn add_bytes(module: &Module, offset: &mut Sum, bytes: Value) {
    match module.int_value(bytes) {
        Some(bytes) => offset.constant += bytes as i64,
        None => offset.terms.push(Term { index: bytes, stride: 1 }),
    }
}

/// Adds a copy of the access `inst` that goes through `pointer`.
fn copy_with_pointer(e: &mut Emitter, inst: InstId, pointer: Value) -> Value {
    let (mut copy, position) = (e.body[inst].clone(), e.position);
    copy.operands[usize::from(matches!(copy.op, Op::Store(_)))] = pointer;
    e.body.insert(position, copy).into()
}
