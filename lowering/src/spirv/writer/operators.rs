//! Arithmetic, comparisons, conversions and vectors.

use shaderbox_container::spirv::{Id, Op};
use shaderbox_ir::{BinaryOp, CastOp, Inst, Op as IrOp, Predicate, Value};
use smallvec::SmallVec;

use super::Writer;
use super::types::{Scalar, Shape};
use crate::Result;

impl Writer<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, shape: Shape, left: Id, right: Id) -> Id {
        use BinaryOp::*;
        let op = match (op, shape.scalar) {
            (Add | Sub | Xor, Scalar::Bool) => Op::LogicalNotEqual,
            (Mul | And, Scalar::Bool) => Op::LogicalAnd,
            (Or, Scalar::Bool) => Op::LogicalOr,
            // One bit can be divided only by itself, and shifted only by nothing.
            (URem | SRem, Scalar::Bool) => return self.splat(shape, 0),
            (_, Scalar::Bool) => return left,
            // Vulkan leaves OpSRem of a negative number undefined.
            (SRem, _) => {
                let quotient = self.emit(Op::SDiv, shape, &[left, right]);
                let multiple = self.emit(Op::IMul, shape, &[quotient, right]);
                return self.emit(Op::ISub, shape, &[left, multiple]);
            }
            (Add, _) => Op::IAdd,
            (Sub, _) => Op::ISub,
            (Mul, _) => Op::IMul,
            (UDiv, _) => Op::UDiv,
            (SDiv, _) => Op::SDiv,
            (URem, _) => Op::UMod,
            (Shl, _) => Op::ShiftLeftLogical,
            (LShr, _) => Op::ShiftRightLogical,
            (AShr, _) => Op::ShiftRightArithmetic,
            (And, _) => Op::BitwiseAnd,
            (Or, _) => Op::BitwiseOr,
            (Xor, _) => Op::BitwiseXor,
            (FAdd, _) => Op::FAdd,
            (FSub, _) => Op::FSub,
            (FMul, _) => Op::FMul,
            (FDiv, _) => Op::FDiv,
            (FRem, _) => Op::FRem,
        };
        self.emit(op, shape, &[left, right])
    }

    pub(super) fn compare(&mut self, predicate: Predicate, shape: Shape, mut operands: [Id; 2]) -> Id {
        use Predicate::*;
        let result = Scalar::Bool.times(shape.lanes);
        let op = match predicate {
            Eq if shape == result => Op::LogicalEqual,
            Ne if shape == result => Op::LogicalNotEqual,
            FFalse | FTrue => return self.splat(result, (predicate == FTrue).into()),
            // OpOrdered and OpUnordered are for kernels only.
            FOrd | FUno => {
                let nans = operands.map(|operand| self.emit(Op::IsNan, result, &[operand]));
                let either = self.emit(Op::LogicalOr, result, &nans);
                return if predicate == FUno { either } else { self.emit(Op::LogicalNot, result, &[either]) };
            }
            Eq => Op::IEqual,
            Ne => Op::INotEqual,
            Ugt => Op::UGreaterThan,
            Uge => Op::UGreaterThanEqual,
            Ult => Op::ULessThan,
            Ule => Op::ULessThanEqual,
            Sgt => Op::SGreaterThan,
            Sge => Op::SGreaterThanEqual,
            Slt => Op::SLessThan,
            Sle => Op::SLessThanEqual,
            FOeq => Op::FOrdEqual,
            FOgt => Op::FOrdGreaterThan,
            FOge => Op::FOrdGreaterThanEqual,
            FOlt => Op::FOrdLessThan,
            FOle => Op::FOrdLessThanEqual,
            FOne => Op::FOrdNotEqual,
            FUeq => Op::FUnordEqual,
            FUgt => Op::FUnordGreaterThan,
            FUge => Op::FUnordGreaterThanEqual,
            FUlt => Op::FUnordLessThan,
            FUle => Op::FUnordLessThanEqual,
            FUne => Op::FUnordNotEqual,
        };
        if shape == result && !matches!(predicate, Eq | Ne) {
            let (words, one) =
                (Scalar::WORD.times(shape.lanes), if predicate.is_signed() { u64::MAX } else { 1 });
            operands = operands.map(|operand| self.number_of_bool(operand, words, one));
        }
        self.emit(op, result, &operands)
    }

    /// The bits `one` where `condition` holds, and zero elsewhere.
    fn number_of_bool(&mut self, condition: Id, shape: Shape, one: u64) -> Id {
        let operands = [condition, self.splat(shape, one), self.splat(shape, 0)];
        self.emit(Op::Select, shape, &operands)
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Id, from: Shape, to: Shape) -> Id {
        use CastOp::*;
        let op = match op {
            _ if from == to => return value,
            _ if from.scalar == Scalar::Bool => {
                let one = match op {
                    SExt => u64::MAX,
                    SiToFp => to.scalar.one() | 1 << (to.scalar.bits() - 1),
                    _ => to.scalar.one(),
                };
                return self.number_of_bool(value, to, one);
            }
            _ if to.scalar == Scalar::Bool => {
                let (words, one) = match op {
                    Trunc => (from, self.splat(from, 1)),
                    _ => (Scalar::WORD.times(to.lanes), self.splat(Scalar::WORD.times(to.lanes), 1)),
                };
                let number = self.cast(op, value, from, words);
                let lowest = self.emit(Op::BitwiseAnd, words, &[number, one]);
                return self.emit(Op::IEqual, to, &[lowest, one]);
            }
            Trunc | ZExt => Op::UConvert,
            SExt => Op::SConvert,
            FpToUi => Op::ConvertFToU,
            FpToSi => Op::ConvertFToS,
            UiToFp => Op::ConvertUToF,
            SiToFp => Op::ConvertSToF,
            FpTrunc | FpExt => Op::FConvert,
            // A pointer has no shape, so only a bitcast of numbers comes here.
            Bitcast | PtrToInt | IntToPtr | AddrSpaceCast => Op::Bitcast,
        };
        self.emit(op, to, &[value])
    }

    pub(super) fn select(&mut self, inst: &Inst, shape: Shape) -> Result<Id> {
        let mut operands = self.values(&inst.operands)?;
        // Before SPIR-V 1.4, each lane needs a condition of its own.
        if self.version.minor < 4 && self.shape_of(inst.operands[0])?.lanes < shape.lanes {
            operands[0] = self.broadcast(operands[0], Scalar::Bool.times(shape.lanes));
        }
        Ok(self.emit(Op::Select, shape, &operands))
    }

    /// `lane` in every lane of `shape`.
    pub(super) fn broadcast(&mut self, lane: Id, shape: Shape) -> Id {
        match shape.lanes {
            1 => lane,
            lanes => self.emit(Op::CompositeConstruct, shape, &[lane; 4][..lanes as usize]),
        }
    }

    /// `extractelement` and `insertelement`.
    pub(super) fn element(&mut self, inst: &Inst, shape: Shape) -> Result<Id> {
        let (rest, index) =
            (&inst.operands[..inst.operands.len() - 1], inst.operands[inst.operands.len() - 1]);
        let (mut operands, lanes) = (self.values(rest)?, self.shape_of(rest[0])?.lanes);
        let extracts = inst.op == IrOp::ExtractElement;
        let op = match self.module.int_value(index) {
            Some(lane) => {
                operands.reverse();
                // A lane beyond the vector gives poison, so any other will do.
                operands.push(lane as u32 % lanes);
                if extracts { Op::CompositeExtract } else { Op::CompositeInsert }
            }
            None => {
                operands.push(self.index(index)?);
                if extracts { Op::VectorExtractDynamic } else { Op::VectorInsertDynamic }
            }
        };
        Ok(self.emit(op, shape, &operands))
    }

    /// An integer that can be an index, as a bool cannot.
    pub(super) fn index(&mut self, index: Value) -> Result<Id> {
        if let Some(constant) = self.module.int_value(index) {
            return Ok(self.word(constant as u32));
        }
        let (id, shape) = (self.value(index)?, self.shape_of(index)?);
        Ok(if shape.scalar == Scalar::Bool { self.number_of_bool(id, Scalar::WORD.into(), 1) } else { id })
    }

    pub(super) fn shuffle(&mut self, inst: &Inst, shape: Shape) -> Result<Id> {
        let mut operands = self.values(&inst.operands[..2])?;
        let mask = inst.operands[2].as_const().map_or(&[][..], |mask| self.module[mask].operands());
        // An undefined lane may be any; a mask with no members is all zeros.
        let lane = |index| mask.get(index).and_then(|&lane| self.module.int_value(lane)).unwrap_or(0) as u32;
        let lanes: SmallVec<[u32; 4]> = (0..shape.lanes as usize).map(lane).collect();
        operands.extend(lanes);
        Ok(self.emit(Op::VectorShuffle, shape, &operands))
    }
}
