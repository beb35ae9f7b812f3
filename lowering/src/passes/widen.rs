//! Computing odd integers in wider ones. The extra bits are always zero.

use shaderbox_ir::{
    BinaryOp, Body, Builder, CastOp, Inst, InstId, Module, Op, Operands, Position, Replacements, Type,
    TypeId, Value, truncate,
};

use super::blocks::{in_flow_order, remove_unreachable};
use super::halve::halve;
use crate::{Error, Result};

/// Leaves no scalar integers but `i1`, `i32`, `i64` and, if allowed, `i16`. The constant arguments
/// of calls stay as they are. It is an error if any other such integer is over 128 bits, or passes
/// through memory, a call, a vector or an aggregate.
pub fn widen_integers(module: &mut Module, body: &mut Body, allow_i16: bool) -> Result<()> {
    let cfg = remove_unreachable(body);
    let mut insts = in_flow_order(body, &cfg);
    if (0..module.type_count()).any(|index| matches!(module[TypeId::new(index)], Type::Int(65..))) {
        halve(module, body, &insts).map_err(|id| {
            let operator = body[id].op.keyword();
            let message = format!("the target has no `{operator}` of over 64 bits; compile with -O0");
            Error::unsupported(body[id].line, message)
        })?;
        insts = in_flow_order(body, &cfg);
    }
    let builder = Builder::new(module, body, Position::Before(insts[0]));
    let mut pass = Widener { builder, allow_i16, replacements: Replacements::default() };
    let mut phis = Vec::new();
    for id in insts {
        let Some(value) = pass.instruction(id)? else { continue };
        pass.replacements.insert(id, value);
        phis.extend(value.as_inst().filter(|_| pass.builder.body[id].op == Op::Phi).map(|new| (id, new)));
    }
    for (old, new) in phis {
        pass.builder.body[new].operands = pass.widened_operands(old);
    }
    pass.replacements.apply(body);
    Ok(())
}

/// The width of an integer type that has to go.
pub fn odd_bits(module: &Module, ty: TypeId, allow_i16: bool) -> Option<u32> {
    match module[ty] {
        Type::Int(1 | 32 | 64) => None,
        Type::Int(16) if allow_i16 => None,
        Type::Int(bits) => Some(bits),
        _ => None,
    }
}

struct Widener<'a> {
    builder: Builder<'a>,
    allow_i16: bool,
    replacements: Replacements,
}

impl Widener<'_> {
    fn odd_bits(&self, ty: TypeId) -> Option<u32> {
        odd_bits(self.builder.module, ty, self.allow_i16)
    }

    fn wide_type(&self, ty: TypeId) -> TypeId {
        self.odd_bits(ty).map_or(ty, |bits| if bits <= 32 { TypeId::I32 } else { TypeId::I64 })
    }

    fn unsigned(&mut self, value: Value) -> Value {
        let ty = self.builder.type_of(value);
        match value {
            Value::Const(_) if self.odd_bits(ty).is_some() => {
                self.builder.int(self.wide_type(ty), self.builder.module.int_value(value).unwrap_or(0))
            }
            _ => self.replacements.resolve(value),
        }
    }

    fn signed(&mut self, value: Value) -> Value {
        let (ty, wide) = (self.builder.type_of(value), self.unsigned(value));
        let Some(bits) = self.odd_bits(ty) else { return wide };
        if let Some(constant) = self.builder.module.signed_value(value) {
            return self.builder.int(self.wide_type(ty), constant as u64);
        }
        let extra = u64::from(bits.next_multiple_of(32) - bits);
        let raised = self.builder.binary_int(BinaryOp::Shl, wide, extra);
        self.builder.binary_int(BinaryOp::AShr, raised, extra)
    }

    /// Clears the bits that `ty` does not have.
    fn masked(&mut self, value: Value, ty: TypeId) -> Value {
        self.odd_bits(ty)
            .map_or(value, |bits| self.builder.binary_int(BinaryOp::And, value, truncate(u64::MAX, bits)))
    }

    fn widened_operands(&mut self, id: InstId) -> Operands {
        self.builder.body[id].operands.clone().into_iter().map(|operand| self.unsigned(operand)).collect()
    }

    /// The odd integers that an instruction makes or uses.
    fn odd_widths(&self, inst: &Inst) -> impl Iterator<Item = u32> {
        let is_call = matches!(inst.op, Op::Call(_));
        let operands = inst.operands.iter().filter(move |operand| !is_call || operand.as_const().is_none());
        operands
            .map(|&operand| self.builder.type_of(operand))
            .chain([inst.ty])
            .filter_map(|ty| self.odd_bits(ty))
    }

    /// The instruction's replacement, if it needs one; some are changed in place.
    fn instruction(&mut self, id: InstId) -> Result<Option<Value>> {
        let Some(bits) = self.odd_widths(&self.builder.body[id]).max() else { return Ok(None) };
        let inst = self.builder.body[id].clone();
        (self.builder.position, self.builder.line) = (Position::Before(id), inst.line);
        let is_odd_parameter =
            |&it: &Value| matches!(it, Value::Param(_)) && self.odd_bits(self.builder.type_of(it)).is_some();
        if bits > 64 || inst.operands.iter().any(is_odd_parameter) {
            return Err(self.unsupported(&inst, bits));
        }
        let (wide, first_new) = (self.wide_type(inst.ty), self.builder.body.inst_count());
        let value = match (inst.op, &inst.operands[..]) {
            (Op::Binary(op), &[left, right]) => self.binary(op, left, right, inst.ty),
            (Op::Cast(op), &[value]) => {
                self.cast(op, value, inst.ty).ok_or_else(|| self.unsupported(&inst, bits))?
            }
            (Op::Cmp(predicate), &[left, right]) => {
                let [left, right] = [left, right]
                    .map(|it| if predicate.is_signed() { self.signed(it) } else { self.unsigned(it) });
                self.builder.cmp(predicate, left, right)
            }
            (Op::Phi, _) => self.builder.phi(wide, &[]).into(),
            (Op::Select | Op::Freeze, _) => {
                let operands = self.widened_operands(id);
                self.builder.add(inst.op, wide, operands).into()
            }
            _ => {
                return self
                    .widen_indices(id, &inst)
                    .map(|()| None)
                    .ok_or_else(|| self.unsupported(&inst, bits));
            }
        };
        if let Some(new) = value.as_inst().filter(|new| new.index() >= first_new) {
            self.builder.body[new].name = inst.name;
        }
        Ok(Some(value))
    }

    /// Widens in place the operands of an instruction that only selects by them.
    fn widen_indices(&mut self, id: InstId, inst: &Inst) -> Option<()> {
        let is_plain = |ty| self.odd_bits(ty).is_none();
        self.builder.body[id].operands = match inst.op {
            Op::Gep(_) => inst.operands.iter().map(|&operand| self.signed(operand)).collect(),
            Op::Switch => self.widened_operands(id),
            Op::ExtractElement if is_plain(inst.ty) => self.widened_operands(id),
            Op::InsertElement if is_plain(self.builder.type_of(inst.operands[1])) => {
                self.widened_operands(id)
            }
            _ => return None,
        };
        Some(())
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value, ty: TypeId) -> Value {
        use BinaryOp::*;
        let (left, right) = match op {
            SDiv | SRem => (self.signed(left), self.signed(right)),
            AShr => (self.signed(left), self.unsigned(right)),
            _ => (self.unsigned(left), self.unsigned(right)),
        };
        let result = self.builder.binary(op, left, right);
        if matches!(op, And | Or | Xor | LShr | UDiv | URem) { result } else { self.masked(result, ty) }
    }

    fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Option<Value> {
        use CastOp::*;
        let (wide, is_signed) = (self.wide_type(ty), matches!(op, SExt | SiToFp));
        let operand = if is_signed { self.signed(value) } else { self.unsigned(value) };
        let result = match op {
            Trunc | ZExt | SExt => self.builder.resize(operand, wide, is_signed),
            UiToFp | SiToFp | FpToUi | FpToSi => self.builder.cast(op, operand, wide),
            Bitcast if self.builder.type_of(value) == ty => operand,
            _ => return None,
        };
        Some(if op == ZExt { result } else { self.masked(result, ty) })
    }

    fn unsupported(&self, inst: &Inst, bits: u32) -> Error {
        let user = match inst.callee() {
            Some(callee) => format!("@{}", self.builder.module.name_of(callee).escape_ascii()),
            None => inst.op.keyword().into(),
        };
        let way_out = if bits == 16 {
            "enable 16-bit types, which sets the module flag \"dx.nativelowprec\""
        } else {
            "use 32- or 64-bit integers, or compile with -O0"
        };
        Error::unsupported(inst.line, format!("the target has no `i{bits}` for this `{user}`; {way_out}"))
    }
}
