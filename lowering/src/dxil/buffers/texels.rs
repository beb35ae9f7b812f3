//! Accesses within the element of a typed buffer, which moves only as a whole.

use shaderbox_ir::{CastOp, Op, TypeId, Value};

use super::{Lowering, Place};
use crate::Result;
use crate::hlsl::{Lanes, Sum};
use crate::passes::{pick, select_if};

impl Lowering<'_> {
    /// Lowers the access to a `ty` at `offset` within a texel of type `content`.
    pub(super) fn access_texel(
        &mut self,
        place: Place,
        content: TypeId,
        offset: &Sum,
        ty: TypeId,
    ) -> Result<Value> {
        match self.e.body[self.inst].op {
            Op::Load(_) => self.load_of_texel(place, content, offset, ty),
            Op::Store(_) => {
                let value = self.current(self.e.body[self.inst].operands[0]);
                self.store_to_texel(place, content, offset, value)
            }
            _ if offset.is_zero() && self.e.module[content].lanes().is_none() => self.atomic(place),
            _ => Err(self.unsupported("an atomic operation on a typed buffer needs elements of one integer")),
        }
    }

    fn texel(&mut self, place: Place, content: TypeId) -> Result<Lanes> {
        let (pieces, _) = self.load(place, self.e.module.scalar_type(content), self.e.lane_count(content))?;
        Ok(self.e.pieces_of(content).into_iter().map(|lane| self.e.recut(&pieces, lane)).collect())
    }

    /// The number of the first lane of a texel that an access of `ty` at `offset` touches.
    fn first_lane(&mut self, content: TypeId, offset: &Sum, ty: TypeId) -> Result<Value> {
        let bits = self.e.lane_bits(content);
        if bits != self.e.lane_bits(ty) {
            return Err(
                self.unsupported("this access does not match the lanes of its typed buffer's element")
            );
        }
        Ok(offset.emit(&mut self.e, u64::from(bits) / 8))
    }

    fn load_of_texel(&mut self, place: Place, content: TypeId, offset: &Sum, ty: TypeId) -> Result<Value> {
        let (first, texel) = (self.first_lane(content, offset, ty)?, self.texel(place, content)?);
        let lanes = self.e.pieces_of(ty).into_iter().zip(0..).map(|((_, lane), number)| {
            let number = self.e.plus(first, number);
            let value = pick(&mut self.e, &texel, number);
            self.e.cast(CastOp::Bitcast, value, lane)
        });
        let lanes: Lanes = lanes.collect();
        Ok(self.e.join(ty, &lanes))
    }

    /// A texel is written whole, so a store to some of its lanes reads the others first.
    fn store_to_texel(&mut self, place: Place, content: TypeId, offset: &Sum, value: Value) -> Result<Value> {
        let (ty, lane) = (self.e.type_of(value), self.e.module.scalar_type(content));
        let first = self.first_lane(content, offset, ty)?;
        let lanes: Lanes =
            self.e.lanes(value).into_iter().map(|it| self.e.cast(CastOp::Bitcast, it, lane)).collect();
        if self.e.store_size(ty) == self.e.store_size(content) {
            return self.store_lanes(place, &lanes);
        }
        let mut texel = self.texel(place, content)?;
        for (new, step) in lanes.into_iter().zip(0..) {
            let number = self.e.plus(first, step);
            for (old, at) in texel.iter_mut().zip(0..) {
                *old = select_if(&mut self.e, number, at, new, *old);
            }
        }
        self.store_lanes(place, &texel)
    }
}
