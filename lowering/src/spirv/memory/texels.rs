//! Turns an access to an image into reads of four sampled lanes, and writes of whole texels.

use shaderbox_ir::{AttrKind, Attribute, CastOp, InstId, Op, TypeId, Value};

use super::members::Action;
use crate::hlsl::{Emitter, Intrinsic, Lanes, Pieces, Sum, accessed};
use crate::limits::MAX_POINTER_STEPS;
use crate::spirv::handles::Image;
use crate::{Error, Result};

/// One texel of an image.
pub struct Texel {
    pub handle: Value,
    pub image: Image,
    pub index: Value,
}

impl Texel {
    /// Does `action`, for `inst`, to the value of type `ty` at `offset` within the texel.
    pub fn access(
        &self,
        e: &mut Emitter,
        inst: InstId,
        offset: &Sum,
        ty: TypeId,
        action: Action,
    ) -> Result<Value> {
        let (size, unit) = (e.store_size(ty), e.store_size(self.unit()));
        let is_aligned = size % unit == 0 && offset.granule().is_multiple_of(unit as u64);
        let fits = !e.module[ty].is_aggregate() && e.lane_bits(ty) >= 8 && size <= 4 * unit;
        let (count, is_at_start) = ((size + unit - 1) / unit, offset.is_zero());
        match action {
            Action::Load if fits && (is_aligned || is_at_start) => {
                let (texel, first) = (self.read(e), offset.emit(e, unit as u64));
                if is_at_start && e.type_of(texel) == ty && self.unit() == self.image.sampled {
                    return Ok(texel);
                }
                let piece = |lane| {
                    let place = e.plus(first, lane);
                    let sampled = e.add(Op::ExtractElement, self.image.sampled, [texel, place]);
                    (lane * unit, self.convert(e, sampled.into(), self.unit()))
                };
                let pieces: Pieces<Value> = (0..count).map(piece).collect();
                Ok(e.assemble(&pieces, ty))
            }
            Action::Store(value) if fits && is_aligned => {
                let is_whole = is_at_start && self.is_covered(e, inst, ty);
                let texel = if is_whole {
                    self.whole(e, value, count)
                } else {
                    self.patched(e, value, count, offset)
                };
                Ok(e.intrinsic(Intrinsic::StoreTyped, TypeId::VOID, &[self.handle, self.index, texel]))
            }
            Action::Atomic(_)
                if is_at_start && ty == self.image.sampled && self.image.channels() == Some(1) =>
            {
                let pointer = e.intrinsic(Intrinsic::GetPointer, TypeId::PTR, &[self.handle, self.index]);
                Ok(super::copy_with_pointer(e, inst, pointer))
            }
            Action::Atomic(_) => {
                let message = "an atomic operation needs a typed buffer whose format is one number of \
                               32 or 64 bits; use such a buffer, or a structured one";
                Err(Error::unsupported(e.line, message))
            }
            _ => {
                let message =
                    "this covers part of a lane, or more than a texel holds; use a structured buffer";
                Err(Error::unsupported(e.line, message))
            }
        }
    }

    /// The type, as the shader sees it, of what one sampled lane holds.
    fn unit(&self) -> TypeId {
        if matches!(self.image.lane, TypeId::HALF | TypeId::I16) {
            self.image.lane
        } else {
            self.image.sampled
        }
    }

    fn convert(&self, e: &mut Emitter, lane: Value, to: TypeId) -> Value {
        match to {
            TypeId::HALF => e.cast(CastOp::FpTrunc, lane, to),
            TypeId::FLOAT => e.cast(CastOp::FpExt, lane, to),
            _ => e.resize(lane, to, self.image.signed),
        }
    }

    fn read(&self, e: &mut Emitter) -> Value {
        let four = e.module.vector_type(self.image.sampled, 4);
        e.intrinsic(Intrinsic::LoadTyped, four, &[self.handle, self.index])
    }

    fn sampled_lanes(&self, e: &mut Emitter, value: Value, count: i64) -> Lanes {
        let (pieces, unit) = (e.split(value), self.unit());
        let lane = |lane| {
            let start = lane * e.store_size(unit);
            let piece = e.recut(&pieces, (start, unit));
            self.convert(e, piece, self.image.sampled)
        };
        (0..count).map(lane).collect()
    }

    /// `value` as a texel. Three lanes are written as four, since the formats that hold them have four.
    fn whole(&self, e: &mut Emitter, value: Value, count: i64) -> Value {
        if count % 2 == 0
            && e.module.scalar_type(e.type_of(value)) == self.image.sampled
            && self.unit() == self.image.sampled
        {
            return value;
        }
        let mut lanes = self.sampled_lanes(e, value, count);
        lanes.extend((count == 3).then_some(lanes[0]));
        let ty = e.module.vector_type(self.image.sampled, lanes.len() as u32);
        if count == 1 { lanes[0] } else { e.compose(ty, &lanes) }
    }

    /// The texel as it is now, with `value` at `offset`.
    fn patched(&self, e: &mut Emitter, value: Value, count: i64, offset: &Sum) -> Value {
        let unit = e.store_size(self.unit()) as u64;
        let (texel, first) = (self.read(e), offset.emit(e, unit));
        self.sampled_lanes(e, value, count).into_iter().zip(0..).fold(texel, |texel, (lane, step)| {
            let (ty, place) = (e.type_of(texel), e.plus(first, step));
            e.add(Op::InsertElement, ty, [texel, lane, place]).into()
        })
    }

    /// Whether a store of a `ty` leaves no lane as it was. An image's type names only a lane, so
    /// what tells `buffer[i].x = y` from a whole texel is the size of its pointer, or the format.
    fn is_covered(&self, e: &Emitter, store: InstId, ty: TypeId) -> bool {
        let Some((pointer, _)) = accessed(e.module, e.body, &e.body[store]) else { return true };
        let (size, unit) = (e.store_size(ty) as u64, e.store_size(self.unit()) as u64);
        let of_format = self.image.channels().map(|channels| u64::from(channels) * unit);
        let is_texel = e.module[ty].lanes().is_some() && e.module.scalar_type(ty) == self.image.lane;
        match (stated_size(e, pointer), of_format) {
            // Three lanes have the room of four.
            (Some(stated), None) if is_texel => e.cx.layout.size_of(e.module, ty) >= stated,
            (Some(stated), _) => size >= stated.min(of_format.unwrap_or(stated)),
            (None, Some(texel)) => size >= texel,
            (None, None) => is_texel,
        }
    }
}

/// The `dereferenceable` of the call that `pointer` comes from.
fn stated_size(e: &Emitter, pointer: Value) -> Option<u64> {
    let (module, body) = (&*e.module, &*e.body);
    let chain =
        std::iter::successors(body.definition(pointer), |inst| body.definition(*inst.operands.first()?));
    let Op::Call(call) = chain.take(MAX_POINTER_STEPS).find(|inst| inst.callee().is_some())?.op else {
        return None;
    };
    module[module[call.attrs].result].iter().find_map(|attribute| match *attribute {
        Attribute::Int(AttrKind::Dereferenceable, bytes) => Some(bytes),
        _ => None,
    })
}
