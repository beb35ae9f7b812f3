//! Where a member lies in the element of a structured buffer.

use shaderbox_ir::{BinaryOp, Predicate, TypeId, Value};

use super::resources::MAX_STRIDE;
use crate::hlsl::{Address, Emitter, Shape, Spot, Sum, Term};

/// The offset on the device of the scalar `lane` at `address`, in an element of type `content`.
pub(super) fn offset(e: &mut Emitter, content: TypeId, address: &Address, lane: TypeId) -> Option<Sum> {
    if let Spot::Member(member) = e.cx.locate(e.module, content, address) {
        return Some(member.packed_offset);
    }
    // `first[i]` and `second[i - 4]` can be one address in the IR, and then only `i` tells which.
    let mut likely = Address::at(address.root);
    likely.offset = address.offset.clone();
    let Spot::Member(member) = e.cx.locate(e.module, content, &likely) else { return None };
    let is_whole = member.within == 0 && e.lane_bits(member.ty) == e.lane_bits(lane);
    (is_whole && e.cx.layout.size_of(e.module, content) <= 2 * u64::from(MAX_STRIDE)).then(|| {
        let in_ir = address.offset.emit(e, 1);
        Sum {
            constant: 0,
            terms: [Term { index: translate(e, content, in_ir), stride: 1 }].into_iter().collect(),
        }
    })
}

/// Code that turns an offset into a `ty` in the IR into that on the device.
fn translate(e: &mut Emitter, ty: TypeId, offset: Value) -> Value {
    match *e.cx.shape(e.module, ty) {
        _ if !e.module[ty].is_aggregate() || e.cx.layout.size_of(e.module, ty) == 0 => offset,
        Shape::Scalar => offset,
        Shape::Sequence { element, stride, .. } => {
            let [index, rest] = [BinaryOp::UDiv, BinaryOp::URem].map(|op| e.binary_int(op, offset, stride));
            let size = e.cx.packing.size_of(e.module, element);
            let (start, rest) = (e.times(index, size as i64), translate(e, element, rest));
            e.sum(start, rest)
        }
        Shape::Struct(ref fields) => fields.iter().fold(offset, |earlier, field| {
            let rest = e.plus(offset, -(field.offset as i64));
            let rest = translate(e, field.ty, rest);
            let (own, is_reached) =
                (e.plus(rest, field.packed_offset as i64), e.cmp_int(Predicate::Uge, offset, field.offset));
            e.select(is_reached, own, earlier)
        }),
    }
}
