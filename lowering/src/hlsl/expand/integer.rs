//! Formulas for integer arithmetic, at any width.

use shaderbox_ir::BinaryOp::{AShr, Add, And, Mul, Or, SDiv, Sub, UDiv, Xor};
use shaderbox_ir::Predicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
use shaderbox_ir::{Predicate, TypeId, Value};

use super::Math;
use crate::hlsl::Intrinsic::{self, *};

impl Math<'_> {
    pub(super) fn integer_formula(
        &mut self,
        intrinsic: Intrinsic,
        result: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        Some(match (intrinsic, args) {
            (Abs, &[x, _]) => {
                let zero = self.int(result, 0);
                let negated = self.binary(Sub, zero, x);
                self.apply(SMax, &[x, negated])
            }
            (SMin, &[x, y]) => self.first_if(Slt, x, y),
            (SMax, &[x, y]) => self.first_if(Sgt, x, y),
            (UMin, &[x, y]) => self.first_if(Ult, x, y),
            (UMax, &[x, y]) => self.first_if(Ugt, x, y),
            (SClamp | UClamp, &[x, low, high]) => {
                let (max, min) = if intrinsic == SClamp { (SMax, SMin) } else { (UMax, UMin) };
                let raised = self.apply(max, &[x, low]);
                self.apply(min, &[raised, high])
            }
            (SMad | UMad, &[x, y, z]) => {
                let product = self.binary(Mul, x, y);
                self.binary(Add, product, z)
            }
            (Sign, &[x]) => {
                let signs = [Sgt, Slt].map(|predicate| self.cmp_int(predicate, x, 0));
                self.difference(signs, result)
            }
            (SCmp | UCmp, &[x, y]) => {
                let predicates = if intrinsic == SCmp { [Sgt, Slt] } else { [Ugt, Ult] };
                let orders = predicates.map(|predicate| self.cmp(predicate, x, y));
                self.difference(orders, result)
            }
            (UAddSat | USubSat | SAddSat | SSubSat, &[x, y]) => self.saturated(intrinsic, x, y),
            (
                UAddOverflow | USubOverflow | UMulOverflow | SAddOverflow | SSubOverflow | SMulOverflow,
                &[x, y],
            ) => {
                let pair = self.overflowing(intrinsic, x, y);
                self.compose(result, &pair)
            }
            _ => return None,
        })
    }

    fn first_if(&mut self, predicate: Predicate, x: Value, y: Value) -> Value {
        let holds = self.cmp(predicate, x, y);
        self.select(holds, x, y)
    }

    /// The wrapped result, and whether it is not the true one.
    fn overflowing(&mut self, intrinsic: Intrinsic, x: Value, y: Value) -> [Value; 2] {
        let op = match intrinsic {
            UAddOverflow | SAddOverflow => Add,
            USubOverflow | SSubOverflow => Sub,
            _ => Mul,
        };
        let value = self.binary(op, x, y);
        let overflows = match intrinsic {
            UAddOverflow => self.cmp(Ult, value, x),
            USubOverflow => self.cmp(Ult, x, y),
            SAddOverflow | SSubOverflow => {
                let fell = self.cmp(Slt, value, x);
                let should_fall = self.cmp_int(if op == Add { Slt } else { Sgt }, y, 0);
                self.binary(Xor, fell, should_fall)
            }
            _ => self.product_overflows(x, y, value, intrinsic == SMulOverflow),
        };
        [value, overflows]
    }

    /// Divides the product back, by a factor that can neither trap nor overflow.
    fn product_overflows(&mut self, x: Value, y: Value, product: Value, signed: bool) -> Value {
        let ty = self.type_of(x);
        let mut is_trivial = self.cmp_int(Eq, y, 0);
        let negates = signed.then(|| self.cmp_int(Eq, y, u64::MAX));
        is_trivial = negates.map_or(is_trivial, |negates| self.binary(Or, is_trivial, negates));
        let one = self.int(ty, 1);
        let (divisor, dividend) = (self.select(is_trivial, one, y), self.select(is_trivial, x, product));
        let quotient = self.binary(if signed { SDiv } else { UDiv }, dividend, divisor);
        let differs = self.cmp(Ne, quotient, x);
        negates.map_or(differs, |negates| {
            let least = 1 << (self.lane_bits(ty) - 1).min(63);
            let is_least = self.cmp_int(Eq, x, least);
            let negates_least = self.binary(And, negates, is_least);
            self.binary(Or, differs, negates_least)
        })
    }

    fn saturated(&mut self, intrinsic: Intrinsic, x: Value, y: Value) -> Value {
        let (ty, top) = (self.type_of(x), u64::from(self.lane_bits(self.type_of(x)) - 1));
        let (wrapping, bound) = match intrinsic {
            UAddSat => (UAddOverflow, self.int(ty, u64::MAX)),
            USubSat => (USubOverflow, self.int(ty, 0)),
            _ => {
                let sign = self.binary_int(AShr, x, top);
                let bound = self.binary_int(Xor, sign, (1 << top.min(63)) - 1);
                (if intrinsic == SAddSat { SAddOverflow } else { SSubOverflow }, bound)
            }
        };
        let [value, overflows] = self.overflowing(wrapping, x, y);
        self.select(overflows, bound, value)
    }
}
