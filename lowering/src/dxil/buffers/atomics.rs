//! Atomic operations on buffers.

use shaderbox_container::dxil::Op as DxOp;
use shaderbox_ir::{AtomicOp, BinaryOp, CastOp, Op, Predicate, TypeId, Value};

use super::{Lowering, Place};
use crate::Result;
use crate::hlsl::Lanes;

impl Lowering<'_> {
    /// Lowers the `atomicrmw` or `cmpxchg`, which is of the number at `place`.
    pub(super) fn atomic(&mut self, place: Place) -> Result<Value> {
        self.writable(place.buffer)?;
        let inst = &self.e.body[self.inst];
        let (op, result, operands) = (inst.op, inst.ty, Lanes::from_slice(&inst.operands[1..]));
        let mut values: Lanes = operands.into_iter().map(|value| self.e.bits(value)).collect();
        let (ty, mut args) = (self.e.type_of(values[0]), self.coordinates(place, 0));
        args.push(self.e.undef(TypeId::I32));
        let Op::AtomicRmw(operator, _) = op else {
            args.extend_from_slice(&values);
            let old = self.main_op(DxOp::AtomicCompareExchange, Some(ty), &args)?;
            let was_exchanged = self.e.cmp(Predicate::Eq, old, values[0]);
            return Ok(self.e.compose(result, &[old, was_exchanged]));
        };
        let code = atomic_code(operator).ok_or_else(|| {
            self.unsupported(format!("DXIL has no atomic {}; write a loop of cmpxchg", operator.keyword()))
        })?;
        if operator == AtomicOp::Sub {
            let zero = self.e.int(ty, 0);
            values[0] = self.e.binary(BinaryOp::Sub, zero, values[0]);
        }
        args.insert(1, self.e.i32(code));
        args.push(values[0]);
        let old = self.main_op(DxOp::AtomicBinOp, Some(ty), &args)?;
        Ok(self.e.cast(CastOp::Bitcast, old, result))
    }
}

/// `AtomicBinOp`'s number for an operator.
pub fn atomic_code(operator: AtomicOp) -> Option<u32> {
    use AtomicOp::*;
    Some(match operator {
        Add | Sub => 0,
        And => 1,
        Or => 2,
        Xor => 3,
        Min => 4,
        Max => 5,
        UMin => 6,
        UMax => 7,
        Xchg => 8,
        Nand | FAdd | FSub | FMax | FMin => return None,
    })
}
