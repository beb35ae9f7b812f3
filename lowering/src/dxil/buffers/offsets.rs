//! Turning an offset in the IR into one on the device.

use shaderbox_ir::{BinaryOp, Predicate, TypeId, Value};

use crate::hlsl::{Address, DeviceOffset, Emitter, Member, Rule, Shape, Spot, Sum};
use crate::limits::MAX_MEMBERS_TRANSLATED;
use crate::{Error, Result};

/// The offset on the device of the scalar `lane` at `address`, whose root holds a `content`.
pub(super) fn offset_on_device(
    e: &mut Emitter,
    content: TypeId,
    address: &Address,
    lane: TypeId,
) -> Result<Sum> {
    if let Spot::Member(Member { offset: DeviceOffset::Sum(offset), .. }) =
        e.cx.locate(e.module, content, address)
    {
        return Ok(offset);
    }
    if e.cx.placement(e.module, content, address.rule()).is_as_in_ir {
        return Ok(address.offset.clone());
    }
    // `first[i]` and `second[i - 4]` can be one address in the IR, and then only `i` tells which.
    let likely = e.cx.locate(e.module, content, &address.as_written());
    let is_whole =
        matches!(likely, Spot::Member(Member { ty, within: 0, .. }) if e.lane_bits(ty) == e.lane_bits(lane));
    let offset = is_whole.then(|| {
        let in_ir = address.offset.emit(e, 1);
        Translator { e, rule: address.rule(), steps: 0 }.translate(content, in_ir)
    });
    offset.flatten().map(Sum::any).ok_or_else(|| {
        let message = "cannot tell which member of the buffer this is; \
                       copy the array to a local and index that, or compile at -O0";
        Error::unsupported(e.line, message)
    })
}

/// Writes code that finds the member at an offset while the shader runs.
struct Translator<'e, 'a> {
    e: &'e mut Emitter<'a>,
    rule: Rule,
    steps: usize,
}

impl Translator<'_, '_> {
    /// `None` if the type has too many members.
    fn translate(&mut self, ty: TypeId, offset: Value) -> Option<Value> {
        self.steps += 1;
        let placement = self.e.cx.placement(self.e.module, ty, self.rule);
        match *self.e.cx.shape(self.e.module, ty) {
            _ if self.steps > MAX_MEMBERS_TRANSLATED => None,
            _ if placement.is_as_in_ir => Some(offset),
            Shape::Scalar | Shape::Sequence { stride: 0, .. } => Some(offset),
            Shape::Sequence { element, stride, .. } => {
                let step = stride * placement.column.unwrap_or(1);
                let [index, rest] =
                    [BinaryOp::UDiv, BinaryOp::URem].map(|op| self.e.binary_int(op, offset, step));
                let (start, rest) =
                    (self.e.times(index, placement.stride as i64), self.translate(element, rest)?);
                Some(self.e.sum(start, rest))
            }
            // Reading a member whose place is lost has been refused.
            Shape::Struct(ref fields) => {
                let mut placed =
                    fields.iter().zip(&placement.offsets).filter_map(|(it, start)| Some((it, start.ok()?)));
                placed.try_fold(offset, |earlier, (field, start)| {
                    let rest = self.e.plus(offset, -(field.offset as i64));
                    let rest = self.translate(field.ty, rest)?;
                    let own = self.e.plus(rest, start as i64);
                    let is_reached = self.e.cmp_int(Predicate::Uge, offset, field.offset);
                    Some(self.e.select(is_reached, own, earlier))
                })
            }
        }
    }
}
