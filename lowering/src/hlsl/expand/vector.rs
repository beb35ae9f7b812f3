//! Formulas for intrinsics that combine lanes.

use shaderbox_ir::BinaryOp::{AShr, Add, And, FAdd, FMul, FSub, LShr, Mul, Or, Shl, Xor};
use shaderbox_ir::Predicate::{FOlt, FUne, Ne};
use shaderbox_ir::{BinaryOp, CastOp, TypeId, Value};

use super::Math;
use crate::hlsl::Intrinsic::{self, *};
use crate::hlsl::Lanes;

impl Math<'_> {
    pub(super) fn vector_formula(
        &mut self,
        intrinsic: Intrinsic,
        result: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        Some(match (intrinsic, args) {
            (FDot, &[x, y]) => self.dot(x, y, FMul, FMad),
            (SDot, &[x, y]) => self.dot(x, y, Mul, SMad),
            (UDot, &[x, y]) => self.dot(x, y, Mul, UMad),
            (Dot2Add, &[sum, ax, ay, bx, by]) => [(ax, bx), (ay, by)].into_iter().fold(sum, |sum, (a, b)| {
                let [a, b] = [a, b].map(|half| self.cast(CastOp::FpExt, half, result));
                self.apply(FMad, &[a, b, sum])
            }),
            (Dot4AddI8 | Dot4AddU8, &[sum, x, y]) => (0..4).fold(sum, |sum, byte| {
                let [x, y] = [x, y].map(|word| {
                    let on_top = self.binary_int(Shl, word, 24 - 8 * byte);
                    self.binary_int(if intrinsic == Dot4AddI8 { AShr } else { LShr }, on_top, 24)
                });
                self.apply(SMad, &[x, y, sum])
            }),
            (Cross, &[x, y]) => {
                let (x, y) = (self.lanes(x), self.lanes(y));
                let lanes = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
                    let (plus, minus) = (self.binary(FMul, x[i], y[j]), self.binary(FMul, x[j], y[i]));
                    self.binary(FSub, plus, minus)
                });
                self.compose(result, &lanes)
            }
            (Length, &[x]) => {
                let square = self.float_dot(x, x);
                self.apply(Sqrt, &[square])
            }
            (Distance, &[x, y]) => {
                let between = self.binary(FSub, x, y);
                self.apply_as(Length, result, &[between])
            }
            (Normalize, &[x]) => {
                let square = self.float_dot(x, x);
                let scale = self.apply(Rsqrt, &[square]);
                self.scaled(x, scale)
            }
            (Reflect, &[incident, normal]) => {
                let along = self.float_dot(incident, normal);
                let twice = self.binary_float(FMul, along, 2.0);
                let back = self.scaled(normal, twice);
                self.binary(FSub, incident, back)
            }
            (FaceForward, &[normal, incident, reference]) => {
                let along = self.float_dot(incident, reference);
                let (is_facing, flipped) =
                    (self.cmp_float(FOlt, along, 0.0), self.binary_float(FMul, normal, -1.0));
                self.select(is_facing, normal, flipped)
            }
            (All | Any, &[x]) => {
                let truths = match self.module[self.module.scalar_type(self.type_of(x))].is_float() {
                    true => self.cmp_float(FUne, x, 0.0),
                    false if self.lane_bits(self.type_of(x)) == 1 => x,
                    false => self.cmp_int(Ne, x, 0),
                };
                self.reduce(None, truths, if intrinsic == All { And } else { Or })
            }
            (ReduceAdd, &[x]) => self.reduce(None, x, Add),
            (ReduceMul, &[x]) => self.reduce(None, x, Mul),
            (ReduceAnd, &[x]) => self.reduce(None, x, And),
            (ReduceOr, &[x]) => self.reduce(None, x, Or),
            (ReduceXor, &[x]) => self.reduce(None, x, Xor),
            (ReduceFAdd, &[start, x]) => self.reduce(Some(start), x, FAdd),
            (ReduceFMul, &[start, x]) => self.reduce(Some(start), x, FMul),
            (ReduceSMin, &[x]) => self.extreme(x, SMin),
            (ReduceSMax, &[x]) => self.extreme(x, SMax),
            (ReduceUMin, &[x]) => self.extreme(x, UMin),
            (ReduceUMax, &[x]) => self.extreme(x, UMax),
            (ReduceFMin, &[x]) => self.extreme(x, FMin),
            (ReduceFMax, &[x]) => self.extreme(x, FMax),
            _ => return None,
        })
    }

    fn dot(&mut self, x: Value, y: Value, multiply: BinaryOp, multiply_add: Intrinsic) -> Value {
        let (x, y) = (self.lanes(x), self.lanes(y));
        let first = self.binary(multiply, x[0], y[0]);
        x.into_iter().zip(y).skip(1).fold(first, |sum, (x, y)| self.apply(multiply_add, &[x, y, sum]))
    }

    fn float_dot(&mut self, x: Value, y: Value) -> Value {
        self.apply_as(FDot, self.module.scalar_type(self.type_of(x)), &[x, y])
    }

    fn scaled(&mut self, x: Value, scalar: Value) -> Value {
        let ty = self.type_of(x);
        let factor = self.splat(scalar, ty);
        self.binary(FMul, x, factor)
    }

    fn reduce(&mut self, start: Option<Value>, x: Value, op: BinaryOp) -> Value {
        let lanes: Lanes = start.into_iter().chain(self.lanes(x)).collect();
        lanes[1..].iter().fold(lanes[0], |all, &lane| self.binary(op, all, lane))
    }

    fn extreme(&mut self, x: Value, of_two: Intrinsic) -> Value {
        let lanes = self.lanes(x);
        lanes[1..].iter().fold(lanes[0], |best, &lane| self.apply(of_two, &[best, lane]))
    }
}
