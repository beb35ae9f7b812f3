//! Values as the scalars that they are in memory, and other values made of the same bytes.

use shaderbox_ir::{CastOp, TypeId, Value};
use smallvec::SmallVec;

use super::{Emitter, Intrinsic, Lanes};
use crate::passes::combine_bits;

/// A scalar and its byte offset within a run of memory.
pub type Piece<T> = (i64, T);

/// Scalars or their types, in order of their offsets.
pub type Pieces<T> = SmallVec<[Piece<T>; 4]>;

impl Emitter<'_> {
    /// The bytes that a scalar or vector fills in memory.
    pub fn store_size(&self, ty: TypeId) -> i64 {
        self.cx.layout.store_size_of(self.module, ty) as i64
    }

    /// The lanes of a scalar or vector type, with their offsets.
    pub fn pieces_of(&self, ty: TypeId) -> Pieces<TypeId> {
        self.in_a_row(self.module.scalar_type(ty), self.lane_count(ty))
    }

    /// `count` of `lane`, one after another.
    pub fn in_a_row(&self, lane: TypeId, count: u32) -> Pieces<TypeId> {
        let size = self.store_size(lane);
        (0..count.into()).map(|index: i64| (index * size, lane)).collect()
    }

    /// The lanes of a scalar or vector, with their offsets.
    pub fn split(&mut self, value: Value) -> Pieces<Value> {
        let offsets = self.pieces_of(self.type_of(value)).into_iter().map(|(offset, _)| offset);
        offsets.zip(self.lanes(value)).collect()
    }

    /// The scalar or vector of type `ty` that memory holding `pieces` would give.
    pub fn assemble(&mut self, pieces: &[Piece<Value>], ty: TypeId) -> Value {
        let lanes: Lanes = self.pieces_of(ty).into_iter().map(|lane| self.recut(pieces, lane)).collect();
        self.join(ty, &lanes)
    }

    /// The scalar that a load would give from memory holding `pieces`, which are in order.
    /// Bytes that none of them covers are zero.
    pub fn recut(&mut self, pieces: &[Piece<Value>], (start, ty): Piece<TypeId>) -> Value {
        let size = self.store_size(ty);
        let first = pieces.partition_point(|&(at, piece)| at + self.store_size(self.type_of(piece)) <= start);
        let pieces = &pieces[first..pieces.partition_point(|&(at, _)| at < start + size).max(first)];
        let word_at = |(at, piece): Piece<Value>, wanted| at == wanted && self.type_of(piece) == TypeId::I32;
        match *pieces {
            // A double goes to and from words without `i64`, which needs a feature of its own.
            [low, high] if ty == TypeId::DOUBLE && word_at(low, start) && word_at(high, start + 4) => {
                return self.intrinsic(Intrinsic::MakeDouble, ty, &[low.1, high.1]);
            }
            [(at, piece)]
                if self.type_of(piece) == TypeId::DOUBLE && size == 4 && matches!(start - at, 0 | 4) =>
            {
                let pair = self.module.struct_type(&[TypeId::I32; 2]);
                let words = self.intrinsic(Intrinsic::SplitDouble, pair, &[piece]);
                let word = self.extract(words, (start - at) as u32 / 4);
                return self.cast(CastOp::Bitcast, word, ty);
            }
            _ => {}
        }
        let parts = pieces.iter().map(|&(at, piece)| (8 * (at - start), piece));
        combine_bits(self, parts, ty).unwrap_or_else(|| self.module.const_zero(ty).into())
    }
}
