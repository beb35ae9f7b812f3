//! Refusing bit-fields in buffers, which clang 22 packs into bytes and HLSL into whole numbers.

use shaderbox_ir::{Body, InstId, Module, Op, Type, Uses};

use super::flatten::is_flattened;
use super::{Address, Root, Spot, accessed};
use crate::pipeline::Context;
use crate::{Error, Result};

/// Bytes in a struct are taken for padding. Padding is only ever copied, so a computation with an
/// odd number of them is one with a bit-field.
pub(super) fn refuse(cx: &Context, module: &Module, body: &Body) -> Result<()> {
    let is_in_padding = |&id: &InstId| {
        let Some((pointer, ty)) = accessed(module, body, &body[id]) else { return false };
        matches!(module[ty], Type::Int(bits) if bits % 16 == 8) && {
            let address = Address::of(cx, module, body, pointer);
            let is_own =
                matches!(address.root, Root::Object(variable) if is_flattened(module, body, variable));
            let content = address.root_type(module, body).filter(|&it| !is_own && module[it].is_aggregate());
            content.is_some_and(|content| matches!(cx.locate(module, content, &address), Spot::Padding))
        }
    };
    let mut uses = None;
    let is_copy = |id: InstId, uses: &Uses| match body[id].op {
        Op::Store(_) => {
            body.definition(body[id].operands[0]).is_some_and(|it| matches!(it.op, Op::Load(_) | Op::Phi))
        }
        _ => uses.of(id).iter().all(|&user| matches!(body[user].op, Op::Store(_) | Op::Phi)),
    };
    match body
        .all_insts()
        .filter(is_in_padding)
        .find(|&id| !is_copy(id, uses.get_or_insert_with(|| Uses::new(body))))
    {
        Some(id) => {
            let message = "clang 22 lays out this bit-field as HLSL does not; declare a whole integer, and shift and mask it";
            Err(Error::unsupported(body[id].line, message))
        }
        None => Ok(()),
    }
}
