//! Reading the bits of some scalars as another scalar.

use shaderbox_ir::{BinaryOp, Builder, CastOp, TypeId, Value};

/// The integer or float of type `ty` that starts `start` bits into `parts`, which are integers or
/// floats laid end to end from the lowest bit up.
pub(super) fn read_bits(builder: &mut Builder<'_>, parts: &[Value], start: u32, ty: TypeId) -> Value {
    let width = builder.module[ty].bits().unwrap_or(0);
    let (integer, mut result, mut at) = (builder.module.int_type(width), None, 0);
    for &part in parts {
        let bits = builder.module[builder.type_of(part)].bits().unwrap_or(0);
        if (at, bits) == (start, width) {
            return builder.cast(CastOp::Bitcast, part, ty);
        }
        if at + bits > start && at < start + width {
            let part_type = builder.module.int_type(bits);
            let piece = builder.cast(CastOp::Bitcast, part, part_type);
            let piece = shift(builder, BinaryOp::LShr, piece, start.saturating_sub(at));
            let piece = builder.resize(piece, integer, false);
            let piece = shift(builder, BinaryOp::Shl, piece, at.saturating_sub(start));
            result = Some(result.map_or(piece, |lower| builder.binary(BinaryOp::Or, lower, piece)));
        }
        at += bits;
    }
    match result {
        Some(bits) => builder.cast(CastOp::Bitcast, bits, ty),
        None => builder.undef(ty),
    }
}

fn shift(builder: &mut Builder<'_>, op: BinaryOp, value: Value, by: u32) -> Value {
    if by == 0 { value } else { builder.binary_int(op, value, by.into()) }
}
