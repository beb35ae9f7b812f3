//! Formulas for intrinsics on bits. Other widths are brought to 32, which both targets have.

use shaderbox_ir::BinaryOp::{AShr, Add, And, LShr, Or, Shl, Sub, URem, Xor};
use shaderbox_ir::Predicate::Eq;
use shaderbox_ir::{CastOp, TypeId, Value};

use super::Math;
use crate::hlsl::Intrinsic::{self, *};

/// What a search gives when there is no such bit.
const NOT_FOUND: u64 = u64::MAX;

impl Math<'_> {
    pub(super) fn bit_formula(
        &mut self,
        intrinsic: Intrinsic,
        result: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        let ty = self.type_of(*args.first()?);
        let width = u64::from(self.lane_bits(ty));
        if !(1..=64).contains(&width) {
            return None;
        }
        let words = self.module.shaped_like(ty, TypeId::I32);
        Some(match (intrinsic, args) {
            (FunnelLeft | FunnelRight, &[high, low, count]) => self.funnel(intrinsic, high, low, count),
            (ByteSwap, &[x]) => {
                let zero = self.int(ty, 0);
                (0..width / 8).fold(zero, |swapped, byte| {
                    let (moved, byte) =
                        (self.binary_int(Shl, swapped, 8), self.binary_int(LShr, x, byte * 8));
                    let byte = self.binary_int(And, byte, 0xFF);
                    self.binary(Or, moved, byte)
                })
            }
            (LeadingZeros | TrailingZeros, &[x, _]) => {
                let search = if intrinsic == LeadingZeros { FirstBitUFromTop } else { FirstBitLow };
                let (found, all) = (self.apply_as(search, words, &[x]), self.int(words, width));
                let count = self.apply(UMin, &[found, all]);
                self.resize(count, ty, false)
            }
            (FirstBitUFromTop | FirstBitSFromTop, _) => {
                let search = if intrinsic == FirstBitUFromTop { FirstBitUHigh } else { FirstBitSHigh };
                let found = self.apply_as(search, words, args);
                self.mirrored(found, width)
            }
            (FirstBitUHigh, _) if self.has(FirstBitUFromTop, words, args) => {
                let found = self.apply_as(FirstBitUFromTop, words, args);
                self.mirrored(found, width)
            }
            (FirstBitSHigh, &[x]) => {
                let sign = self.binary_int(AShr, x, width - 1);
                let unlike_sign = self.binary(Xor, x, sign);
                self.apply_as(FirstBitUHigh, words, &[unlike_sign])
            }
            (CountBits | BitReverse | FirstBitLow | FirstBitUHigh, &[x]) if width != 32 => {
                self.by_words(intrinsic, result, x, width)
            }
            (MakeDouble, &[low, high]) if ty == TypeId::I32 => {
                let pair = self.module.vector_type(ty, 2);
                let pair = self.compose(pair, &[low, high]);
                self.cast(CastOp::Bitcast, pair, result)
            }
            (SplitDouble, &[x]) if ty == TypeId::DOUBLE => {
                let pair = self.module.vector_type(TypeId::I32, 2);
                let pair = self.cast(CastOp::Bitcast, x, pair);
                let halves = self.lanes(pair);
                self.compose(result, &halves)
            }
            _ => return None,
        })
    }

    /// A bit's number counted from the other end.
    fn mirrored(&mut self, found: Value, width: u64) -> Value {
        let top = self.int_like(found, width - 1);
        let (is_missing, mirrored) = (self.cmp_int(Eq, found, NOT_FOUND), self.binary(Sub, top, found));
        self.select(is_missing, found, mirrored)
    }

    /// Shifts by one first, since a shift by the whole width is undefined.
    fn funnel(&mut self, intrinsic: Intrinsic, high: Value, low: Value, count: Value) -> Value {
        let ty = self.type_of(high);
        let width = u64::from(self.lane_bits(ty));
        let (count, top) = match width.is_power_of_two() {
            true => (self.binary_int(And, count, width - 1), self.int(ty, width - 1)),
            false => (self.binary_int(URem, count, width), self.int(ty, width - 1)),
        };
        let rest = self.binary(Sub, top, count);
        let ((kept, ahead), (entering, back)) =
            if intrinsic == FunnelLeft { ((high, Shl), (low, LShr)) } else { ((low, LShr), (high, Shl)) };
        let (kept, entering) = (self.binary(ahead, kept, count), self.binary_int(back, entering, 1));
        let entering = self.binary(back, entering, rest);
        self.binary(Or, kept, entering)
    }

    fn by_words(&mut self, intrinsic: Intrinsic, result: TypeId, x: Value, width: u64) -> Value {
        let ty = self.type_of(x);
        let words = self.module.shaped_like(ty, TypeId::I32);
        let low = self.resize(x, words, false);
        let low = self.apply(intrinsic, &[low]);
        if width < 32 {
            let value = if intrinsic == BitReverse { self.binary_int(LShr, low, 32 - width) } else { low };
            return self.resize(value, result, false);
        }
        let high = self.binary_int(LShr, x, 32);
        let high = self.resize(high, words, false);
        let high = self.apply(intrinsic, &[high]);
        let value = match intrinsic {
            CountBits => self.binary(Add, low, high),
            BitReverse => {
                let high = self.binary_int(LShr, high, 64 - width);
                let (low, high) = (self.resize(low, ty, false), self.resize(high, ty, false));
                let low = self.binary_int(Shl, low, width - 32);
                self.binary(Or, low, high)
            }
            // "Not found" survives the `or`, and is both the greatest unsigned and the least signed.
            _ => {
                let high = self.binary_int(Or, high, 32);
                self.apply(if intrinsic == FirstBitLow { UMin } else { SMax }, &[low, high])
            }
        };
        self.resize(value, result, false)
    }
}
