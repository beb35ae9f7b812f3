//! Computing integers of 65 to 128 bits in two halves.
//!
//! LLVM makes them when it sums a loop over 64-bit numbers by a formula.

use rustc_hash::FxHashMap;
use shaderbox_ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use shaderbox_ir::{
    Body, Builder, CastOp, Inst, InstId, Module, Op, Position, Predicate, Replacements, Type, TypeId, Value,
};

/// The low 64 bits, and the others in an integer just wide enough.
type Halves = [Value; 2];

/// Rewrites `insts`, which are in flow order. Gives an instruction that has no such form, if there
/// is one; the body is then of no more use.
pub(super) fn halve(module: &mut Module, body: &mut Body, insts: &[InstId]) -> Result<(), InstId> {
    let builder = Builder::before(module, body, insts[0]);
    let mut pass = Halver { builder, halves: FxHashMap::default(), replacements: Replacements::default() };
    let is_touched = |&&id: &&InstId| {
        let inst = &pass.builder.body[id];
        let types = inst.operands.iter().map(|&operand| pass.builder.type_of(operand));
        types.chain([inst.ty]).any(|ty| high_bits(pass.builder.module, ty).is_some())
    };
    let touched: Vec<_> = insts.iter().filter(is_touched).copied().collect();
    touched.iter().try_for_each(|&id| pass.instruction(id).ok_or(id))?;
    for &id in &touched {
        if pass.builder.body[id].op == Op::Phi {
            pass.fill_phis(id).ok_or(id)?;
        }
        pass.builder.body.remove(id);
    }
    pass.replacements.apply(body);
    Ok(())
}

fn high_bits(module: &Module, ty: TypeId) -> Option<u32> {
    match module[ty] {
        Type::Int(bits @ 65..=128) => Some(bits - 64),
        _ => None,
    }
}

struct Halver<'a> {
    builder: Builder<'a>,
    halves: FxHashMap<Value, Halves>,
    replacements: Replacements,
}

impl Halver<'_> {
    fn high_type(&mut self, ty: TypeId) -> Option<TypeId> {
        high_bits(self.builder.module, ty).map(|bits| self.builder.module.int_type(bits))
    }

    fn halves(&mut self, value: Value) -> Option<Halves> {
        if value.as_const().is_none() {
            return self.halves.get(&value).copied();
        }
        let high = self.high_type(self.builder.type_of(value))?;
        let low = self.builder.module.int_value(value).unwrap_or(0);
        Some([self.builder.int(TypeId::I64, low), self.builder.int(high, 0)])
    }

    fn instruction(&mut self, id: InstId) -> Option<()> {
        let Inst { op, ty, operands, line, .. } = self.builder.body[id].clone();
        (self.builder.position, self.builder.line) = (Position::Before(id), line);
        let Some(high) = self.high_type(ty) else {
            let left = self.halves(operands[0])?;
            let result = match op {
                Op::Cast(CastOp::Trunc) => self.builder.resize(left[0], ty, false),
                Op::Cmp(predicate) => self.halves(operands[1]).map(|it| self.compare(predicate, left, it))?,
                _ => return None,
            };
            self.replacements.insert(id, result);
            return Some(());
        };
        let halves = match (op, &operands[..]) {
            (Op::Phi, _) => [TypeId::I64, high].map(|ty| self.builder.phi(ty, &[]).into()),
            (Op::Freeze, &[value]) => self.halves(value)?,
            (Op::Select, &[condition, first, second]) => {
                let (first, second) = (self.halves(first)?, self.halves(second)?);
                [0, 1].map(|half| self.builder.select(condition, first[half], second[half]))
            }
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[value]) => {
                self.resize(value, high, op == CastOp::SExt)?
            }
            (Op::Binary(op @ (Shl | LShr | AShr)), &[value, count]) => {
                let (value, count) = (self.halves(value)?, self.builder.module.int_value(count)?);
                self.shift(op, value, count.min(127))
            }
            (Op::Binary(op), &[left, right]) => {
                let (left, right) = (self.halves(left)?, self.halves(right)?);
                self.binary(op, left, right)?
            }
            _ => return None,
        };
        self.halves.insert(id.into(), halves);
        Some(())
    }

    fn fill_phis(&mut self, id: InstId) -> Option<()> {
        let phis = self.halves(id.into())?;
        for (value, from) in self.builder.body[id].incoming().collect::<Vec<_>>() {
            for (phi, half) in phis.into_iter().zip(self.halves(value)?) {
                self.builder.body[phi.as_inst()?].push_pair(half, from);
            }
        }
        Some(())
    }

    fn resize(&mut self, value: Value, high: TypeId, signed: bool) -> Option<Halves> {
        let [low, rest] = if self.builder.module[self.builder.type_of(value)].bits()? <= 64 {
            let low = self.builder.resize(value, TypeId::I64, signed);
            [low, if signed { self.builder.binary_int(AShr, low, 63) } else { self.builder.int(high, 0) }]
        } else {
            self.halves(value)?
        };
        Some([low, self.builder.resize(rest, high, signed)])
    }

    fn compare(&mut self, predicate: Predicate, left: Halves, right: Halves) -> Value {
        use Predicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let unsigned =
            [(Slt, Ult), (Sle, Ule), (Sgt, Ugt), (Sge, Uge)].into_iter().find(|it| it.0 == predicate);
        let by_low = self.builder.cmp(unsigned.map_or(predicate, |it| it.1), left[0], right[0]);
        let [is_tied, by_high] = [Predicate::Eq, predicate].map(|it| self.builder.cmp(it, left[1], right[1]));
        self.builder.select(is_tied, by_low, by_high)
    }

    fn shift(&mut self, op: BinaryOp, [low, high]: Halves, count: u64) -> Halves {
        let b = &mut self.builder;
        let (high_type, high, zero) =
            (b.type_of(high), b.resize(high, TypeId::I64, op == AShr), b.int(TypeId::I64, 0));
        let [low, high] = match (op, count) {
            (_, 0) => [low, high],
            (Shl, 64..) => [zero, b.binary_int(Shl, low, count - 64)],
            (Shl, _) => {
                let (kept, entering) = (b.binary_int(Shl, high, count), b.binary_int(LShr, low, 64 - count));
                [b.binary_int(Shl, low, count), b.binary(Or, kept, entering)]
            }
            (_, 64..) => [
                b.binary_int(op, high, count - 64),
                if op == AShr { b.binary_int(op, high, 63) } else { zero },
            ],
            _ => {
                let (kept, entering) = (b.binary_int(LShr, low, count), b.binary_int(Shl, high, 64 - count));
                [b.binary(Or, kept, entering), b.binary_int(op, high, count)]
            }
        };
        [low, b.resize(high, high_type, false)]
    }

    fn binary(&mut self, op: BinaryOp, left: Halves, right: Halves) -> Option<Halves> {
        let b = &mut self.builder;
        let (low, high_type) = (b.binary(op, left[0], right[0]), b.type_of(left[1]));
        let high = match op {
            And | Or | Xor => b.binary(op, left[1], right[1]),
            Add | Sub => {
                let wraps = b.cmp(if op == Add { Predicate::Ult } else { Predicate::Ugt }, low, left[0]);
                let (carry, high) = (b.resize(wraps, high_type, false), b.binary(op, left[1], right[1]));
                b.binary(op, high, carry)
            }
            Mul => {
                let carry = high_product(b, left[0], right[0]);
                let carry = b.resize(carry, high_type, false);
                [(left[0], right[1]), (right[0], left[1])].into_iter().fold(carry, |sum, (low, high)| {
                    let low = b.resize(low, high_type, false);
                    let product = b.binary(Mul, low, high);
                    b.binary(Add, sum, product)
                })
            }
            _ => return None,
        };
        Some([low, high])
    }
}

/// The upper 64 bits of the product of two `i64`s, from the products of their words.
fn high_product(b: &mut Builder<'_>, left: Value, right: Value) -> Value {
    let words =
        |b: &mut Builder<'_>, it| [b.binary_int(And, it, u32::MAX.into()), b.binary_int(LShr, it, 32)];
    let (left, right) = (words(b, left), words(b, right));
    let multiply_add = |b: &mut Builder<'_>, left, right, addend| {
        let product = b.binary(Mul, left, right);
        b.binary(Add, product, addend)
    };
    let lowest = b.binary(Mul, left[0], right[0]);
    let carry = b.binary_int(LShr, lowest, 32);
    let middle = multiply_add(b, left[1], right[0], carry);
    let [middle, carry] = words(b, middle);
    let middle = multiply_add(b, left[0], right[1], middle);
    let (high, carry) = (multiply_add(b, left[1], right[1], carry), b.binary_int(LShr, middle, 32));
    b.binary(Add, high, carry)
}
