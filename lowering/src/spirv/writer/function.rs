//! Blocks, branches and phis, and the way from each other instruction to its form.

use shaderbox_container::spirv::{
    Decoration, FunctionControl, Id, LoopControl, Op, Section, SelectionControl, StorageClass,
};
use shaderbox_ir::{Flags, Inst, InstId, Op as IrOp, Type, TypeId, Value};

use super::types::literal;
use super::{Ids, Writer};
use crate::Result;
use crate::hlsl::{BranchHint, LoopHint};
use crate::limits::MAX_SWITCH_CASES;
use crate::spirv::structure::{Construct, Constructs};

impl Writer<'_> {
    pub(super) fn function(&mut self, constructs: &Constructs) -> Result<()> {
        let (module, body) = (self.module, self.body);
        let void = self.shared.out.intern(Op::TypeVoid, None, &[]);
        let signature = self.shared.out.intern(Op::TypeFunction, None, &[void]);
        self.function = self.emit_typed(Op::Function, void, &[FunctionControl::None.0, signature]);
        self.name(self.function, module.name_of(self.entry.function));
        body.blocks().iter().for_each(|&block| self.labels[block] = self.shared.out.id());

        // Each phi with the place of its first operand, which a later block may define.
        let mut phis = Vec::new();
        for &block in body.blocks() {
            self.statement(Op::Label, &[self.labels[block]]);
            self.name(self.labels[block], module.bytes(body[block].name));
            if block == body.entry() {
                self.locals()?;
            }
            for id in body.insts(block) {
                let inst = &body[id];
                self.line = if inst.line == 0 { self.line } else { inst.line };
                if inst.op.is_terminator() {
                    self.branch(inst, constructs.get(&block))?;
                } else if self.has_form(inst) {
                    self.define(id)?;
                }
                if inst.op == IrOp::Phi {
                    phis.push((inst, self.written() - inst.operands.len()));
                }
            }
        }
        for (phi, start) in phis {
            self.line = phi.line;
            for ((value, from), at) in phi.incoming().zip((start..).step_by(2)) {
                let pair = [self.value(value)?, self.labels[from]];
                self.shared.out.words_mut(Section::Functions)[at..at + 2].copy_from_slice(&pair);
            }
        }
        self.statement(Op::FunctionEnd, &[]);
        Ok(())
    }

    /// The words of all functions so far.
    fn written(&mut self) -> usize {
        self.shared.out.words_mut(Section::Functions).len()
    }

    /// Variables come first in a function (section 2.4).
    fn locals(&mut self) -> Result<()> {
        let body = self.body;
        for id in body.all_insts() {
            if let IrOp::Alloca { ty, .. } = body[id].op {
                self.line = body[id].line;
                let ty = self.value_type(ty)?;
                let pointer = self.pointer_type(StorageClass::Function, ty);
                let variable = self.emit_typed(Op::Variable, pointer, &[StorageClass::Function.0]);
                self.name(variable, self.module.bytes(body[id].name));
                self.locals.insert(id, variable);
            }
        }
        Ok(())
    }

    /// Pointers and handles are followed back from their uses, and tokens have done their work.
    fn has_form(&self, inst: &Inst) -> bool {
        let is_address = matches!(self.module[inst.ty], Type::Pointer { .. } | Type::Target(_) | Type::Token);
        !is_address
            || matches!(inst.op, IrOp::AtomicRmw(..))
            || (inst.callee().is_some() && self.cx.intrinsic(self.module, inst).is_none())
    }

    fn define(&mut self, id: InstId) -> Result<()> {
        let inst = &self.body[id];
        let start = self.written();
        self.results[id] = self.instruction(inst)?;
        // An instruction that came to nothing stands for a value that has its own name.
        if let Some(result) = self.results[id].filter(|_| self.written() > start) {
            self.name(result, self.module.bytes(inst.name));
        }
        Ok(())
    }

    fn instruction(&mut self, inst: &Inst) -> Result<Option<Id>> {
        Ok(Some(match (inst.op, &inst.operands[..]) {
            (IrOp::Call(_), _) => return self.call(inst),
            (IrOp::Load(_) | IrOp::Store(_) | IrOp::AtomicRmw(..) | IrOp::CmpXchg(..), _) => {
                return self.access(inst);
            }
            (IrOp::Fence(atomic), _) => {
                self.fence(atomic);
                return Ok(None);
            }
            (IrOp::Phi, pairs) => {
                let ty = self.value_type(inst.ty)?;
                self.emit_typed(Op::Phi, ty, &Ids::from_elem(0, pairs.len()))
            }
            (IrOp::Binary(op), &[left, right]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                let result = self.binary(op, self.shape(inst.ty)?, left, right);
                if op.is_float() && (inst.flags & (Flags::CONTRACT | Flags::REASSOC)).is_empty() {
                    self.shared.out.decorate(result, Decoration::NoContraction, &[]);
                }
                result
            }
            (IrOp::FNeg, &[operand]) => {
                let operand = self.value(operand)?;
                self.emit(Op::FNegate, self.shape(inst.ty)?, &[operand])
            }
            // Each use of OpUndef may see another value.
            (IrOp::Freeze, &[operand]) if self.module.is_undefined(operand) => {
                self.splat(self.shape(inst.ty)?, 0)
            }
            (IrOp::Freeze, &[operand]) => self.value(operand)?,
            (IrOp::Cast(op), &[operand]) => {
                let id = self.value(operand)?;
                self.cast(op, id, self.shape_of(operand)?, self.shape(inst.ty)?)
            }
            (IrOp::Cmp(predicate), &[left, right]) => {
                let operands = [self.value(left)?, self.value(right)?];
                self.compare(predicate, self.shape_of(left)?, operands)
            }
            (IrOp::Select, _) => self.select(inst, self.shape(inst.ty)?)?,
            (IrOp::ExtractElement | IrOp::InsertElement, _) => self.element(inst, self.shape(inst.ty)?)?,
            (IrOp::ShuffleVector, _) => self.shuffle(inst, self.shape(inst.ty)?)?,
            (IrOp::ExtractValue(path), &[whole]) => {
                let (mut operands, ty) = (self.values(&[whole])?, self.value_type(inst.ty)?);
                operands.extend_from_slice(&self.module[path]);
                self.emit_typed(Op::CompositeExtract, ty, &operands)
            }
            (op, _) => {
                let (op, ty) = (op.keyword(), self.module.type_text(inst.ty));
                return Err(
                    self.error(format!("cannot lower `{op}` on `{ty}`; keep so large a value in a variable"))
                );
            }
        }))
    }

    fn branch(&mut self, inst: &Inst, construct: Option<&Construct>) -> Result<()> {
        let mut operands: Ids = match inst.op {
            IrOp::CondBr => self.values(&inst.operands[..1])?,
            IrOp::Switch => self.cases(inst)?,
            _ => Ids::new(),
        };
        if inst.op != IrOp::Switch {
            operands.extend(inst.successors().map(|block| self.labels[block]));
        }
        match construct.copied() {
            Some(Construct::Selection { merge }) => {
                let control = match BranchHint::of(self.module, inst) {
                    Some(BranchHint::Branch) => SelectionControl::DontFlatten,
                    Some(BranchHint::Flatten) => SelectionControl::Flatten,
                    None => SelectionControl::None,
                };
                self.statement(Op::SelectionMerge, &[self.labels[merge], control.0]);
            }
            Some(Construct::Loop { merge, next, hint }) => {
                let control = match hint {
                    Some(LoopHint::Never) => LoopControl::DontUnroll,
                    Some(LoopHint::Unroll | LoopHint::Exactly) => LoopControl::Unroll,
                    None => LoopControl::None,
                };
                self.statement(Op::LoopMerge, &[self.labels[merge], self.labels[next], control.0]);
            }
            None => {}
        }
        let op = match inst.op {
            IrOp::Br => Op::Branch,
            IrOp::CondBr => Op::BranchConditional,
            IrOp::Switch => Op::Switch,
            IrOp::Ret => Op::Return,
            _ => Op::Unreachable,
        };
        self.statement(op, &operands);
        Ok(())
    }

    /// The operands of OpSwitch.
    fn cases(&mut self, switch: &Inst) -> Result<Ids> {
        if switch.cases().count() > MAX_SWITCH_CASES {
            return Err(self.error(format!("SPIR-V allows {MAX_SWITCH_CASES} cases in a switch; split it")));
        }
        let selector: Value = switch.operands[0];
        let (id, mut shape) = (self.value(selector)?, self.shape_of(selector)?);
        let mut operands = Ids::from_slice(&[id]);
        if self.body.type_of(self.module, selector) == TypeId::I1 {
            (operands[0], shape) = (self.index(selector)?, self.shape(TypeId::I32)?);
        }
        operands.extend(switch.successors().take(1).map(|default| self.labels[default]));
        for (case, block) in switch.cases() {
            operands.extend(literal(shape.scalar, self.module.int_value(case).unwrap_or(0)));
            operands.push(self.labels[block]);
        }
        Ok(operands)
    }
}
