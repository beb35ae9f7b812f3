//! Formulas for intrinsics on floats.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use shaderbox_ir::BinaryOp::{And, FAdd, FDiv, FMul, FSub, LShr, Or, Sub};
use shaderbox_ir::Predicate::{Eq, FOeq, FOge, FOgt, FOlt, FUno, Ne, Slt, Uge, Ugt, Ult};
use shaderbox_ir::{BinaryOp, CastOp, Predicate, TypeId, Value};

use super::Math;
use crate::hlsl::Intrinsic::{self, *};

/// The classes of `is.fpclass`.
const ANY_NAN: u64 = 0b11;
const ANY_INFINITY: u64 = 0x204;

impl Math<'_> {
    pub(super) fn float_formula(
        &mut self,
        intrinsic: Intrinsic,
        result: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        if args.first().is_none_or(|&x| !self.module[self.module.scalar_type(self.type_of(x))].is_float()) {
            return None;
        }
        Some(match (intrinsic, args) {
            (Exp | Exp10, &[x]) => {
                let power = self.binary_float(FMul, x, if intrinsic == Exp { LOG2_E } else { LOG2_10 });
                self.apply(Exp2, &[power])
            }
            (Log | Log10, &[x]) => {
                let log2 = self.apply(Log2, &[x]);
                self.binary_float(FMul, log2, if intrinsic == Log { LN_2 } else { LOG10_2 })
            }
            (Pow, &[x, y]) => {
                let log2 = self.apply(Log2, &[x]);
                let power = self.binary(FMul, log2, y);
                self.apply(Exp2, &[power])
            }
            (PowI, &[x, n]) => self.integer_power(x, n),
            (Ldexp, &[x, n]) => {
                let power = self.cast(CastOp::SiToFp, n, result);
                let scale = self.apply(Exp2, &[power]);
                self.binary(FMul, x, scale)
            }
            (Atan2, &[y, x]) => self.atan2(y, x),
            (Degrees, &[x]) => self.binary_float(FMul, x, 180.0 / PI),
            (Radians, &[x]) => self.binary_float(FMul, x, PI / 180.0),
            (RoundAway, &[x]) => self.round_away(x),
            (CopySign, &[size, sign]) => {
                let top = 1 << (self.lane_bits(result) - 1);
                let (size, sign) = (self.bits(size), self.bits(sign));
                let (size, sign) = (self.binary_int(And, size, !top), self.binary_int(And, sign, top));
                let bits = self.binary(Or, size, sign);
                self.cast(CastOp::Bitcast, bits, result)
            }
            (FMinOrNan | FMaxOrNan, &[x, y]) => {
                let number = self.apply(if intrinsic == FMinOrNan { FMin } else { FMax }, args);
                let (has_nan, nan) = (self.cmp(FUno, x, y), self.float(result, f64::NAN));
                self.select(has_nan, nan, number)
            }
            (FClamp, &[x, low, high]) => {
                let raised = self.apply(FMax, &[x, low]);
                self.apply(FMin, &[raised, high])
            }
            (Saturate, &[x]) => {
                let [zero, one] = [0.0, 1.0].map(|bound| self.float(result, bound));
                self.apply(FClamp, &[x, zero, one])
            }
            (Fma, _) => self.apply(FMad, args),
            (FMad, &[x, y, z]) => {
                let product = self.binary(FMul, x, y);
                self.binary(FAdd, product, z)
            }
            (Lerp, &[from, to, share]) => {
                let span = self.binary(FSub, to, from);
                let part = self.binary(FMul, share, span);
                self.binary(FAdd, from, part)
            }
            (Step, &[edge, x]) => {
                let (is_below, zero, one) =
                    (self.cmp(FOlt, x, edge), self.float(result, 0.0), self.float(result, 1.0));
                self.select(is_below, zero, one)
            }
            (SmoothStep, &[from, to, x]) => {
                let (part, span) = (self.binary(FSub, x, from), self.binary(FSub, to, from));
                let ratio = self.binary(FDiv, part, span);
                let t = self.apply(Saturate, &[ratio]);
                let (square, slope) = (self.binary(FMul, t, t), self.binary_float(FMul, t, -2.0));
                let rest = self.binary_float(FAdd, slope, 3.0);
                self.binary(FMul, square, rest)
            }
            (Sign, &[x]) => {
                let signs = [self.cmp_float(FOgt, x, 0.0), self.cmp_float(FOlt, x, 0.0)];
                self.difference(signs, result)
            }
            (IsNan, &[x]) => self.is_class(x, ANY_NAN, result),
            (IsInf, &[x]) => self.is_class(x, ANY_INFINITY, result),
            (IsClass, &[x, classes]) => self.is_class(x, self.module.int_value(classes)?, result),
            _ => return None,
        })
    }

    /// An operator whose right operand is a constant.
    pub(super) fn binary_float(&mut self, op: BinaryOp, left: Value, right: f64) -> Value {
        let ty = self.type_of(left);
        let right = self.float(ty, right);
        self.binary(op, left, right)
    }

    /// Compares with a constant.
    pub(super) fn cmp_float(&mut self, predicate: Predicate, left: Value, right: f64) -> Value {
        let ty = self.type_of(left);
        let right = self.float(ty, right);
        self.cmp(predicate, left, right)
    }

    /// 1 where the first condition holds and -1 where the second does.
    pub(super) fn difference(&mut self, conditions: [Value; 2], result: TypeId) -> Value {
        let [above, below] = conditions.map(|condition| self.resize(condition, result, false));
        self.binary(Sub, above, below)
    }

    /// By squaring, which unlike `pow` takes a negative base.
    fn integer_power(&mut self, x: Value, n: Value) -> Value {
        let (ty, known) = (self.type_of(x), self.module.signed_value(n));
        let one = self.float(ty, 1.0);
        let Some(n) = known else {
            let (size, power) = (self.apply(FAbs, &[x]), self.module.scalar_type(ty));
            let power = self.cast(CastOp::SiToFp, n, power);
            let power = self.splat(power, ty);
            let even = self.apply(Pow, &[size, power]);
            let (odd, is_odd) = (self.apply(CopySign, &[even, x]), self.resize(n, TypeId::I1, false));
            let (value, is_zero) = (self.select(is_odd, odd, even), self.cmp_int(Eq, n, 0));
            return self.select(is_zero, one, value);
        };
        let size = n.unsigned_abs();
        let power = (0..size.checked_ilog2().unwrap_or(0)).rev().fold(x, |power, bit| {
            let square = self.binary(FMul, power, power);
            if size >> bit & 1 == 1 { self.binary(FMul, square, x) } else { square }
        });
        match n {
            0 => one,
            1.. => power,
            _ => self.binary(FDiv, one, power),
        }
    }

    /// `atan(y / x)`, turned into the right quadrant.
    fn atan2(&mut self, y: Value, x: Value) -> Value {
        let (ty, ratio) = (self.type_of(x), self.binary(FDiv, y, x));
        let angle = self.apply(Atan, &[ratio]);
        let is_up = self.cmp_float(FOge, y, 0.0);
        let [half_turn, quarter_turn] = [PI, FRAC_PI_2].map(|turn| {
            let (up, down) = (self.float(ty, turn), self.float(ty, -turn));
            self.select(is_up, up, down)
        });
        let (turned, is_left) = (self.binary(FAdd, angle, half_turn), self.cmp_float(FOlt, x, 0.0));
        let (angle, is_upright) = (self.select(is_left, turned, angle), self.cmp_float(FOeq, x, 0.0));
        self.select(is_upright, quarter_turn, angle)
    }

    fn round_away(&mut self, x: Value) -> Value {
        let (ty, whole) = (self.type_of(x), self.apply(Trunc, &[x]));
        let fraction = self.binary(FSub, x, whole);
        let fraction = self.apply(FAbs, &[fraction]);
        let (goes_up, one) = (self.cmp_float(FOge, fraction, 0.5), self.float(ty, 1.0));
        let step = self.apply(CopySign, &[one, x]);
        let next = self.binary(FAdd, whole, step);
        self.select(goes_up, next, whole)
    }

    /// Tests the bits, which fast math cannot assume away.
    fn is_class(&mut self, x: Value, classes: u64, result: TypeId) -> Value {
        let width = self.lane_bits(self.type_of(x));
        let least_normal: u64 = 1 << [10, 23, 52][width.ilog2() as usize - 4];
        let top = 1 << (width - 1);
        let infinity = top - least_normal;
        let bits = self.bits(x);
        let size = self.binary_int(And, bits, !top);
        match classes {
            ANY_NAN => return self.cmp_int(Ugt, size, infinity),
            ANY_INFINITY => return self.cmp_int(Eq, size, infinity),
            _ => {}
        }
        // The number of the class's bit, first as if the sign were positive.
        let mut class = self.int_like(bits, 6);
        for (predicate, bound, above) in [(Ne, 0, 7), (Uge, least_normal, 8), (Uge, infinity, 9)] {
            let (is_above, above) = (self.cmp_int(predicate, size, bound), self.int_like(bits, above));
            class = self.select(is_above, above, class);
        }
        let eleven = self.int_like(bits, 11);
        let (is_negative, mirrored) = (self.cmp_int(Slt, bits, 0), self.binary(Sub, eleven, class));
        class = self.select(is_negative, mirrored, class);
        let integer = self.type_of(bits);
        let is_quiet = self.cmp_int(Uge, size, infinity + least_normal / 2);
        let (is_number, nan) = (self.cmp_int(Ult, size, infinity + 1), self.resize(is_quiet, integer, false));
        class = self.select(is_number, class, nan);
        let classes = self.int_like(bits, classes);
        let bit = self.binary(LShr, classes, class);
        self.resize(bit, result, false)
    }
}
