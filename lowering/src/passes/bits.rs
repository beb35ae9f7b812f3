//! Reading the bits of some scalars as another scalar.

use shaderbox_ir::{BinaryOp, Builder, CastOp, TypeId, Value};
use smallvec::SmallVec;

/// The integer or float of type `ty` that starts `start` bits into `parts`, which are integers or
/// floats laid end to end from the lowest bit up.
pub(super) fn read_bits(builder: &mut Builder<'_>, parts: &[Value], start: u32, ty: TypeId) -> Value {
    let mut end = -i64::from(start);
    let place = |&part: &Value| {
        let next = end + width(builder, builder.type_of(part));
        (std::mem::replace(&mut end, next), part)
    };
    let placed: SmallVec<[_; 4]> = parts.iter().map(place).collect();
    combine_bits(builder, placed, ty).unwrap_or_else(|| builder.undef(ty))
}

/// The number of type `ty` that has each part at its bit, which may be negative, and zeros
/// elsewhere. `None` if no part reaches into it.
pub fn combine_bits(
    builder: &mut Builder<'_>,
    parts: impl IntoIterator<Item = (i64, Value)>,
    ty: TypeId,
) -> Option<Value> {
    let (wanted, mut result) = (width(builder, ty), None);
    for (at, part) in parts {
        let bits = width(builder, builder.type_of(part));
        if (at, bits) == (0, wanted) {
            return Some(builder.cast(CastOp::Bitcast, part, ty));
        }
        if at + bits > 0 && at < wanted {
            let [own, integer] = [bits, wanted].map(|bits| builder.module.int_type(bits as u32));
            let piece = builder.cast(CastOp::Bitcast, part, own);
            let piece = shift(builder, BinaryOp::LShr, piece, -at);
            let piece = builder.resize(piece, integer, false);
            let piece = shift(builder, BinaryOp::Shl, piece, at);
            result = Some(result.map_or(piece, |lower| builder.binary(BinaryOp::Or, lower, piece)));
        }
    }
    Some(builder.cast(CastOp::Bitcast, result?, ty))
}

fn width(builder: &Builder<'_>, ty: TypeId) -> i64 {
    builder.module[ty].bits().unwrap_or(0).into()
}

fn shift(builder: &mut Builder<'_>, op: BinaryOp, value: Value, by: i64) -> Value {
    if by > 0 { builder.binary_int(op, value, by as u64) } else { value }
}
