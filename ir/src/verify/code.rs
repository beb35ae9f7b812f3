//! The blocks of a function, and where its values may be used.

use super::{Check, Verifier, require};
use crate::{
    BlockId, Body, Cfg, Dominators, Flags, GlobalId, Inst, InstId, Op, Result, Table, TypeId, Value,
};

/// A body with what is known of its flow.
struct Flow<'a> {
    body: &'a Body,
    cfg: Cfg,
    dominators: Dominators,
    passed: Table<InstId, bool>,
}

impl Verifier<'_> {
    pub(super) fn body(&mut self, function: GlobalId, body: &Body) -> Result<()> {
        let result = self.outline(function, body);
        let result = result.map_err(|fault| self.error_in(function, self.module[function].line, fault))?;
        let mut types = Vec::new();
        for id in body.all_insts() {
            let checked = self.instruction(body, id, result, &mut types);
            checked.map_err(|fault| self.error_in(function, body[id].line, fault))?;
        }
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let mut flow = Flow { body, cfg, dominators, passed: Table::filled(body.inst_count(), false) };
        for &block in body.blocks() {
            for id in body.insts(block) {
                flow.instruction(block, id).map_err(|fault| self.error_in(function, body[id].line, fault))?;
            }
        }
        Ok(())
    }

    /// Checks the parameters and that there is code, and gives the type to return.
    fn outline(&self, function: GlobalId, body: &Body) -> Check<TypeId> {
        let signature = self.module.signature(function).ok_or("a function needs a function type")?;
        let params = body.params.iter().map(|param| &param.ty);
        require!(params.eq(&signature.params), "the parameters differ from the function's type");
        require!(!body.blocks().is_empty(), "a function needs at least one block");
        require!(body.blocks().iter().all(|&block| body.first(block).is_some()), "a block is empty");
        Ok(signature.result)
    }

    fn instruction(&mut self, body: &Body, id: InstId, result: TypeId, types: &mut Vec<TypeId>) -> Check {
        let inst = &body[id];
        require!(
            inst.op.is_terminator() == body.next(id).is_none(),
            "a block needs one terminator, at its end"
        );
        require!(
            inst.ty != TypeId::VOID || inst.name.is_none(),
            "an instruction without a result has no name"
        );
        if self.is_plain_arithmetic(body, inst) {
            return Ok(());
        }
        self.ty(inst.ty)?;
        types.clear();
        for &operand in &inst.operands {
            self.operand(body, operand)?;
            types.push(body.type_of(self.module, operand));
        }
        if let Some(signature) = inst.callee().and_then(|callee| self.module.signature(callee)) {
            // A result or parameter can stand for metadata.
            for ((ty, &param), operand) in types.iter_mut().zip(&signature.params).zip(&inst.operands) {
                if param == TypeId::METADATA && matches!(operand, Value::Inst(_) | Value::Param(_)) {
                    *ty = param;
                }
            }
        }
        self.operation(inst.op, inst.flags, inst.ty, &inst.operands, types)?;
        match inst.op {
            Op::Ret => {
                self.same_type("the value returned", types.first().copied().unwrap_or(TypeId::VOID), result)?
            }
            Op::Switch => distinct_cases(inst)?,
            _ => {}
        }
        inst.location.map_or(Ok(()), |location| self.location(location))?;
        self.attachments(&inst.attachments)
    }

    /// Most of a shader is `float` arithmetic on values already checked, which needs few questions.
    #[inline]
    fn is_plain_arithmetic(&self, body: &Body, inst: &Inst) -> bool {
        let is_float = |value| match value {
            Value::Inst(id) => {
                id.index() < body.inst_count() && body.block_of(id).is_some() && body[id].ty == TypeId::FLOAT
            }
            Value::Const(id) => self.constant_depths[id] != 0 && self.module[id].ty == TypeId::FLOAT,
            _ => false,
        };
        matches!((inst.op, &inst.operands[..]), (Op::Binary(op), &[left, right]) if op.is_float() && is_float(left) && is_float(right))
            && inst.ty == TypeId::FLOAT
            && Flags::FAST.contains(inst.flags)
            && inst.location.is_none()
            && inst.attachments.is_empty()
    }

    #[inline]
    fn operand(&mut self, body: &Body, operand: Value) -> Check {
        let exists = match operand {
            Value::Const(constant) => return self.constant(constant),
            Value::Metadata(metadata) => return self.metadata(metadata),
            Value::Param(index) => (index as usize) < body.params.len(),
            Value::Block(block) => block.index() < body.block_count() && body.first(block).is_some(),
            Value::Inst(inst) => {
                let exists = inst.index() < body.inst_count() && body.block_of(inst).is_some();
                exists && body[inst].ty != TypeId::VOID && self.ty(body[inst].ty).is_ok()
            }
        };
        require!(exists, "an operand is not a value of this function");
        Ok(())
    }
}

fn distinct_cases(switch: &Inst) -> Check {
    let mut cases: Vec<_> = switch.cases().map(|(value, _)| value).collect();
    cases.sort_unstable();
    require!(cases.windows(2).all(|pair| pair[0] != pair[1]), "a switch has two cases with one value");
    Ok(())
}

impl Flow<'_> {
    fn instruction(&mut self, block: BlockId, id: InstId) -> Check {
        let (body, inst) = (self.body, &self.body[id]);
        if matches!(inst.op, Op::Phi) {
            self.phi(block, id)?;
        } else if self.cfg.is_reachable(block) {
            // A value that debug info mentions need not be there yet; such calls return nothing.
            let is_debug = || {
                inst.ty == TypeId::VOID && inst.operands.iter().any(|operand| operand.as_metadata().is_some())
            };
            for used in inst.operands.iter().filter_map(|operand| operand.as_inst()) {
                let is_there = if body.block_of(used) == Some(block) {
                    self.passed[used]
                } else {
                    self.reaches(used, block)
                };
                require!(is_there || is_debug(), "{}", self.too_early(used, id));
            }
        }
        require!(inst.successors().all(|next| next != body.entry()), "nothing may branch to the entry block");
        self.passed[id] = true;
        Ok(())
    }

    fn reaches(&self, definition: InstId, block: BlockId) -> bool {
        self.body.block_of(definition).is_some_and(|home| self.dominators.dominates(home, block))
    }

    /// The text may lie within a document, so the operand's line is told from that of its use.
    fn too_early(&self, used: InstId, user: InstId) -> String {
        let operand = match i64::from(self.body[used].line) - i64::from(self.body[user].line) {
            0 => "an operand".into(),
            1 => "the operand from the next line".into(),
            lines @ 2.. => format!("the operand from {lines} lines below"),
            lines => format!("the operand from {} lines above", -lines),
        };
        format!("{operand} is not computed on every path to this use")
    }

    fn phi(&self, block: BlockId, id: InstId) -> Check {
        let body = self.body;
        require!(
            body.previous(id).is_none_or(|it| matches!(body[it].op, Op::Phi)),
            "phis must come first in their block"
        );
        let mut incoming: smallvec::SmallVec<[_; 4]> =
            body[id].incoming().map(|(value, from)| (from, value)).collect();
        let mut edges = smallvec::SmallVec::<[_; 4]>::from_slice(self.cfg.predecessors(block));
        incoming.sort_unstable();
        edges.sort_unstable();
        require!(
            incoming.iter().map(|(from, _)| from).eq(&edges),
            "a phi needs one value for each of the {} branches into its block, and no others",
            edges.len()
        );
        let agrees = incoming.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1);
        require!(agrees, "a phi has two values for one block");
        for (from, value) in incoming {
            if let Some(used) = value.as_inst().filter(|_| self.cfg.is_reachable(from)) {
                require!(self.reaches(used, from), "{}", self.too_early(used, id));
            }
        }
        Ok(())
    }
}
