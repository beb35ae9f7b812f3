//! Computing operations on constants.

use std::cmp::Ordering;

use shaderbox_ir::{
    BinaryOp, CastOp, ConstId, ConstantKind, Module, Op, Predicate, Type, TypeId, sign_extend,
};

/// The result of an operation of type `ty`, unless it is undefined, a NaN or not known here.
pub(crate) fn fold(module: &mut Module, op: Op, ty: TypeId, operands: &[ConstId]) -> Option<ConstId> {
    match (op, operands) {
        (Op::ExtractElement, &[vector, index]) => module.const_member(vector, module.int_value(index)?),
        (Op::ExtractValue(path), &[whole]) => {
            let path = module[path].to_vec();
            path.into_iter().try_fold(whole, |whole, index| module.const_member(whole, index.into()))
        }
        (Op::InsertElement, &[vector, element, index]) => {
            let index = module.int_value(index)?;
            by_lane(
                module,
                ty,
                |module, lane| if lane == index { Some(element) } else { module.const_member(vector, lane) },
            )
        }
        (Op::ShuffleVector, &[left, right, mask]) => {
            let lanes = module[module[left].ty].member_count()?;
            by_lane(module, ty, |module, lane| {
                match module.const_member(mask, lane).map(|it| module.int_value(it))? {
                    Some(pick) => module.const_member(if pick < lanes { left } else { right }, pick % lanes),
                    None => Some(module.const_undef(module.scalar_type(ty))),
                }
            })
        }
        (Op::Binary(_) | Op::Cmp(_) | Op::Cast(_) | Op::Select | Op::FNeg | Op::Freeze, _) => {
            let lanes = module[ty].lanes();
            if operands.iter().any(|&operand| module[module[operand].ty].lanes() != lanes) {
                return None;
            }
            if lanes.is_none() {
                return scalar(module, op, ty, operands);
            }
            by_lane(module, ty, |module, lane| {
                let operands: Option<Vec<_>> =
                    operands.iter().map(|&it| module.const_member(it, lane)).collect();
                scalar(module, op, module.scalar_type(ty), &operands?)
            })
        }
        _ => None,
    }
}

fn by_lane(
    module: &mut Module,
    ty: TypeId,
    mut lane: impl FnMut(&mut Module, u64) -> Option<ConstId>,
) -> Option<ConstId> {
    let lanes: Option<Vec<_>> = (0..module[ty].member_count()?).map(|index| lane(module, index)).collect();
    Some(module.const_aggregate(ty, &lanes?))
}

fn scalar(module: &mut Module, op: Op, ty: TypeId, operands: &[ConstId]) -> Option<ConstId> {
    let width = |ty: TypeId| module[ty].bits().filter(|&bits| bits <= 64);
    let bits = width(ty).and(width(module[operands[0]].ty))?;
    match (op, operands) {
        (Op::Binary(op), &[left, right]) if op.is_float() => {
            float(module, ty, float_binary(op, module.float_value(left)?, module.float_value(right)?)?)
        }
        (Op::Binary(op), &[left, right]) => Some(
            module.const_int(ty, int_binary(op, bits, module.int_value(left)?, module.int_value(right)?)?),
        ),
        (Op::Cmp(predicate), &[left, right]) => {
            let order = match predicate {
                _ if predicate.is_float() => {
                    module.float_value(left)?.partial_cmp(&module.float_value(right)?)
                }
                _ if predicate.is_signed() => {
                    Some(module.signed_value(left)?.cmp(&module.signed_value(right)?))
                }
                _ => Some(module.int_value(left)?.cmp(&module.int_value(right)?)),
            };
            Some(module.const_bool(holds(predicate, order)))
        }
        (Op::Select, &[condition, if_true, if_false]) => {
            Some(if module.int_value(condition)? == 0 { if_false } else { if_true })
        }
        (Op::Cast(op), &[value]) => cast(module, op, value, ty),
        (Op::FNeg, &[value]) => float(module, ty, -module.float_value(value)?),
        (Op::Freeze, &[value]) => raw_bits(module, value).map(|_| value),
        _ => None,
    }
}

/// A `double` has over twice the digits of a `float`, so rounding twice gives the right result.
fn float(module: &mut Module, ty: TypeId, value: f64) -> Option<ConstId> {
    (!value.is_nan()).then(|| module.const_float(ty, value))
}

fn raw_bits(module: &Module, constant: ConstId) -> Option<u64> {
    match module[constant].kind {
        ConstantKind::Int(bits) | ConstantKind::Float(bits) => Some(bits),
        _ => None,
    }
}

fn float_binary(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::FAdd => left + right,
        BinaryOp::FSub => left - right,
        BinaryOp::FMul => left * right,
        BinaryOp::FDiv => left / right,
        BinaryOp::FRem => left % right,
        _ => return None,
    })
}

fn int_binary(op: BinaryOp, bits: u32, left: u64, right: u64) -> Option<u64> {
    let (signed_left, signed_right) = (sign_extend(left, bits), sign_extend(right, bits));
    let shift = Some(right).filter(|&by| by < u64::from(bits));
    Some(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::UDiv => left.checked_div(right)?,
        BinaryOp::URem => left.checked_rem(right)?,
        BinaryOp::SDiv => signed_left.checked_div(signed_right)? as u64,
        BinaryOp::SRem => signed_left.checked_rem(signed_right)? as u64,
        BinaryOp::Shl => left << shift?,
        BinaryOp::LShr => left >> shift?,
        BinaryOp::AShr => (signed_left >> shift?) as u64,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        _ => return None,
    })
}

/// Whether the predicate accepts this order of its operands; `None` is unordered.
fn holds(predicate: Predicate, order: Option<Ordering>) -> bool {
    use Predicate::*;
    match order {
        Some(Ordering::Less) => matches!(
            predicate,
            Ne | Ult | Ule | Slt | Sle | FOlt | FOle | FOne | FOrd | FUlt | FUle | FUne | FTrue
        ),
        Some(Ordering::Equal) => matches!(
            predicate,
            Eq | Uge | Ule | Sge | Sle | FOeq | FOge | FOle | FOrd | FUeq | FUge | FUle | FTrue
        ),
        Some(Ordering::Greater) => matches!(
            predicate,
            Ne | Ugt | Uge | Sgt | Sge | FOgt | FOge | FOne | FOrd | FUgt | FUge | FUne | FTrue
        ),
        None => predicate >= FUno,
    }
}

fn cast(module: &mut Module, op: CastOp, value: ConstId, ty: TypeId) -> Option<ConstId> {
    let integer = match op {
        CastOp::Bitcast if matches!(module[ty], Type::Float(_)) => {
            return Some(module.constant(ty, ConstantKind::Float(raw_bits(module, value)?)));
        }
        CastOp::FpTrunc | CastOp::FpExt => return float(module, ty, module.float_value(value)?),
        CastOp::UiToFp => return exact_float(module, ty, module.int_value(value)?.into()),
        CastOp::SiToFp => return exact_float(module, ty, module.signed_value(value)?.into()),
        CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast => raw_bits(module, value)?,
        CastOp::SExt => module.signed_value(value)? as u64,
        CastOp::FpToUi | CastOp::FpToSi => {
            let whole = module.float_value(value).filter(|value| value.is_finite())? as i128;
            let range = 1i128 << module[ty].bits()?;
            let lowest = if op == CastOp::FpToSi { -range / 2 } else { 0 };
            (lowest..lowest + range).contains(&whole).then_some(whole as u64)?
        }
        CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast => return None,
    };
    Some(module.const_int(ty, integer))
}

/// An integer as a float, unless the way through `double` would round it twice.
fn exact_float(module: &mut Module, ty: TypeId, value: i128) -> Option<ConstId> {
    (value as f64 as i128 == value).then(|| module.const_float(ty, value as f64))
}
