//! Replacing the instructions and operands that LLVM 3.7 lacks or the validator forbids.

use shaderbox_container::dxil::Op as DxOp;
use shaderbox_ir::{BinaryOp, Body, Flags, Inst, Module, Op, Replacements, Type, TypeId, Value};

use super::remove_dead_code;
use crate::Result;
use crate::context::Context;
use crate::passes::fold;

/// Leaves no `freeze`, `fneg`, `unreachable` or `poison`, and no dead code.
pub(super) fn legalize(_: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let mut replacements = Replacements::default();
    // Each block follows its dominator by now, so each operand has been seen, except in a phi.
    for id in body.inst_ids() {
        replacements.update(body, id);
        let inst = &mut body[id];
        define_operands(module, inst);
        match inst.op {
            Op::Freeze => replacements.insert(id, inst.operands[0]),
            Op::Unreachable => inst.op = Op::Ret,
            Op::FNeg => {
                inst.op = Op::Binary(BinaryOp::FSub);
                inst.operands.insert(0, module.const_float(inst.ty, -0.0).into());
            }
            // An index that has become constant may lie outside, on a path that is never taken.
            Op::Gep(array)
                if let (&Type::Array(_, len), [_, _, index]) = (&module[array], &mut inst.operands[..]) =>
            {
                if module.int_value(*index) >= Some(len) {
                    *index = module.const_i32(0).into();
                }
            }
            _ => {
                forbidden_result(module, inst).into_iter().for_each(|result| replacements.insert(id, result))
            }
        }
        let inst = &mut body[id];
        // LLVM 3.7 has one flag for all of fast math, and DXIL takes its absence as `precise`.
        let fast = if inst.flags.contains(Flags::REASSOC) { Flags::FAST } else { Flags::NONE };
        inst.flags = (inst.flags.without(Flags::FAST) | fast) & inst.op.dxil_flags();
    }
    replacements.apply(body);
    remove_dead_code(module, body);
    Ok(())
}

/// The validator calls most uses of `undef` a read of something uninitialised, so they become zero.
fn define_operands(module: &mut Module, inst: &mut Inst) {
    for position in 0..inst.operands.len() {
        if let Some(constant) = inst.operands[position].as_const().filter(|&it| module[it].is_undefined()) {
            let ty = module[constant].ty;
            let stays = inst.op == Op::Phi || is_unused_argument(module, inst, position);
            inst.operands[position] =
                if stays { module.const_undef(ty) } else { module.const_zero(ty) }.into();
        }
    }
}

/// Whether an operation may ignore this argument, which must then be `undef`.
fn is_unused_argument(module: &Module, call: &Inst, position: usize) -> bool {
    match (DxOp::of_call(module, call), position) {
        (Some(DxOp::BufferLoad | DxOp::RawBufferLoad | DxOp::BufferStore | DxOp::RawBufferStore), 3) => true,
        (Some(DxOp::BufferStore | DxOp::RawBufferStore), 4..8) => {
            let mask = call.operands.get(8).and_then(|&mask| module.int_value(mask));
            mask.is_some_and(|mask| mask >> (position - 4) & 1 == 0)
        }
        (Some(DxOp::AtomicBinOp), 4 | 5) | (Some(DxOp::AtomicCompareExchange), 3 | 4) => true,
        (op, _) => op == Some(DxOp::GetDimensions),
    }
}

/// The result of an instruction that the validator forbids for its constant operand.
fn forbidden_result(module: &mut Module, inst: &Inst) -> Option<Value> {
    let last = *inst.operands.last()?;
    if matches!(inst.op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv)) {
        return (module.int_value(last)? == 0).then(|| module.const_int(inst.ty, u64::MAX).into());
    }
    if matches!(inst.op, Op::ExtractValue(_) | Op::ExtractElement) {
        let operands = [inst.operands[0].as_const()?, last.as_const()?];
        return fold(module, inst.op, inst.ty, &operands[..inst.operands.len()]).map(Value::Const);
    }
    let infinity = module.float_value(last).filter(|value| value.is_infinite() && inst.ty != TypeId::VOID)?;
    let result = match DxOp::of_call(module, inst)? {
        DxOp::Log if infinity > 0.0 => infinity,
        DxOp::Log | DxOp::Asin | DxOp::Acos => f64::NAN,
        DxOp::DerivCoarseX | DxOp::DerivCoarseY | DxOp::DerivFineX | DxOp::DerivFineY => f64::NAN,
        _ => return None,
    };
    Some(module.const_float(inst.ty, result).into())
}
