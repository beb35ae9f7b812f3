//! Replacing instructions by values that are already there, and branches that go one way.

use shaderbox_ir::{
    BinaryOp, BlockId, Body, CastOp, Cfg, Dominators, Inst, InstId, Module, Op, Predicate, Replacements,
    Table, TypeId, Value, truncate,
};
use smallvec::SmallVec;

use super::blocks::remove_unreachable;
use super::fold::fold;
use crate::limits::{MAX_INSERTS_PASSED, MAX_PASS_ROUNDS};

/// Folds constants, identities, extracts of inserts, phis of one value and branches on constants;
/// removes unreachable blocks. It adds no instruction, and leaves those that have become unused.
pub fn simplify(module: &mut Module, body: &mut Body) {
    let mut cfg = remove_unreachable(body);
    for _ in 0..MAX_PASS_ROUNDS {
        let mut round = Round {
            module,
            dominators: Dominators::new(&cfg),
            cfg: &cfg,
            exits: Table::filled(body.block_count(), Exit::Unknown),
            replacements: Replacements::default(),
            body,
        };
        let changed_flow =
            cfg.reverse_postorder().iter().fold(false, |changed, &block| round.block(block) | changed);
        let mut replacements = round.replacements;
        // A phi may have looked at a value from further on, before that was replaced.
        let phis = body.blocks().iter().flat_map(|&block| body.phis(block));
        let is_stale =
            phis.flat_map(|phi| &body[phi].operands).any(|&value| replacements.resolve(value) != value);
        replacements.apply(body);
        if changed_flow {
            cfg = remove_unreachable(body);
        } else if !is_stale {
            break;
        }
    }
}

/// Where a block is known to lead.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// The block has not been looked at yet.
    Unknown,
    /// It is never reached.
    Nowhere,
    Only(BlockId),
    Anywhere,
}

/// One walk over the blocks.
struct Round<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    cfg: &'a Cfg,
    dominators: Dominators,
    exits: Table<BlockId, Exit>,
    replacements: Replacements,
}

impl Round<'_> {
    fn is_taken(&self, from: BlockId, to: BlockId) -> bool {
        match self.exits[from] {
            Exit::Unknown | Exit::Anywhere => true,
            Exit::Only(target) => target == to,
            Exit::Nowhere => false,
        }
    }

    /// Says whether the block lost an edge.
    fn block(&mut self, block: BlockId) -> bool {
        let enters = |&from: &BlockId| self.is_taken(from, block) && !self.dominators.dominates(block, from);
        if block != self.body.entry() && !self.cfg.predecessors(block).iter().any(enters) {
            self.exits[block] = Exit::Nowhere;
            return true;
        }
        let mut next = self.body.first(block);
        while let Some(id) = next {
            next = self.body.next(id);
            self.replacements.update(self.body, id);
            if let Some(value) = self.value_of(block, id) {
                self.replacements.insert(id, value);
            }
        }
        let decided =
            self.body.terminator(block).and_then(|id| Some((id, only_target(self.module, &self.body[id])?)));
        self.exits[block] = decided.map_or(Exit::Anywhere, |(_, target)| Exit::Only(target));
        if let Some((id, target)) = decided {
            self.body[id] =
                Inst { line: self.body[id].line, ..Inst::new(Op::Br, TypeId::VOID, [target.into()]) };
        }
        decided.is_some()
    }

    fn value_of(&mut self, block: BlockId, id: InstId) -> Option<Value> {
        match self.body[id].op {
            Op::Phi => return self.phi(block, id),
            Op::ExtractElement | Op::ExtractValue(_) => {
                if let Some(member) = self.look_through_inserts(id) {
                    return Some(member);
                }
            }
            Op::Call(_) | Op::Load(_) | Op::Store(_) => return None,
            _ => {}
        }
        let inst = &self.body[id];
        if inst.operands.iter().all(|operand| operand.as_const().is_some()) {
            let constants: SmallVec<[_; 3]> = inst.operands.iter().filter_map(|it| it.as_const()).collect();
            if let Some(folded) = fold(self.module, inst.op, inst.ty, &constants) {
                return Some(folded.into());
            }
        }
        identity(self.module, self.body, inst)
    }

    fn phi(&mut self, block: BlockId, id: InstId) -> Option<Value> {
        let (mut only, mut has_undefined) = (None, false);
        for (value, from) in self.body[id].incoming() {
            if value == id.into() || !self.is_taken(from, block) {
                continue;
            }
            if self.module.is_undefined(value) {
                has_undefined = true;
            } else if only.replace(value).is_some_and(|other| other != value) {
                return None;
            }
        }
        let home = only.and_then(|value| self.body.block_of(value.as_inst()?));
        let is_available = home
            .is_none_or(|home| home != block && (!has_undefined || self.dominators.dominates(home, block)));
        is_available.then(|| only.unwrap_or_else(|| self.module.const_undef(self.body[id].ty).into()))
    }

    /// The member that an extract finds in a chain of inserts and shuffles. Failing that, the
    /// extract is made to read from as far up the chain as it can.
    fn look_through_inserts(&mut self, id: InstId) -> Option<Value> {
        let mut path: SmallVec<[u32; 4]> = member_path(self.module, &self.body[id])?;
        let mut whole = self.body[id].operands[0];
        for _ in 0..MAX_INSERTS_PASSED {
            let Some(source) = self.body.definition(whole) else { break };
            match (source.op, member_path(self.module, source)) {
                (Op::InsertElement | Op::InsertValue(_), Some(inserted)) => {
                    match path.strip_prefix(&inserted[..]) {
                        Some([]) => return Some(source.operands[1]),
                        Some(rest) => (whole, path) = (source.operands[1], rest.into()),
                        None if inserted.starts_with(&path) => break,
                        None => whole = source.operands[0],
                    }
                }
                (Op::ShuffleVector, _) => {
                    let pick = self.module.const_member(source.operands[2].as_const()?, path[0].into())?;
                    let lanes = self.module[self.body.type_of(self.module, source.operands[0])].lanes()?;
                    let Some(pick) = self.module.int_value(pick) else { break };
                    (whole, path[0]) =
                        (source.operands[usize::from(pick >= lanes.into())], pick as u32 % lanes);
                }
                _ => break,
            }
        }
        let inst = &mut self.body[id];
        if std::mem::replace(&mut inst.operands[0], whole) != whole {
            match &mut inst.op {
                Op::ExtractValue(old) => *old = self.module.intern_path(&path),
                _ => inst.operands[1] = self.module.const_i32(path[0]).into(),
            }
        }
        None
    }
}

/// The constant indices of an insert or extract.
fn member_path(module: &Module, inst: &Inst) -> Option<SmallVec<[u32; 4]>> {
    match inst.op {
        Op::ExtractValue(path) | Op::InsertValue(path) => Some(module[path].into()),
        Op::ExtractElement | Op::InsertElement => {
            Some([u32::try_from(module.int_value(*inst.operands.last()?)?).ok()?][..].into())
        }
        _ => None,
    }
}

/// The one block to which a conditional branch or a switch can go.
fn only_target(module: &Module, inst: &Inst) -> Option<BlockId> {
    let (&selector, first) = (inst.operands.first()?, inst.successors().next()?);
    match (inst.op, module.int_value(selector)) {
        (Op::Br, _) => None,
        (Op::CondBr, Some(0)) => inst.successors().last(),
        (Op::CondBr, Some(_)) => Some(first),
        (_, Some(_)) => {
            Some(inst.cases().find(|&(case, _)| case == selector).map_or(first, |(_, target)| target))
        }
        (_, None) => inst.successors().all(|target| target == first).then_some(first),
    }
}

/// An operand, or an operand's operand, that the instruction equals.
fn identity(module: &Module, body: &Body, inst: &Inst) -> Option<Value> {
    let cast_from = |value: Value, ty: TypeId| match body.definition(value)? {
        &Inst { op: Op::Cast(op), ref operands, .. } if body.type_of(module, operands[0]) == ty => {
            Some((op, operands[0]))
        }
        _ => None,
    };
    match (inst.op, &inst.operands[..]) {
        (Op::Binary(op), &[left, right]) => {
            let swapped = || binary_identity(module, op, right, left).filter(|_| op.is_commutative());
            binary_identity(module, op, left, right).or_else(swapped)
        }
        (Op::Select, &[condition, if_true, if_false]) => match module.int_value(condition) {
            Some(0) => Some(if_false),
            Some(_) => Some(if_true),
            None => (if_true == if_false).then_some(if_true),
        },
        (Op::Cast(CastOp::Bitcast), &[value]) if body.type_of(module, value) == inst.ty => Some(value),
        (Op::Cast(outer), &[value]) => match (outer, cast_from(value, inst.ty)?) {
            (CastOp::Trunc, (CastOp::ZExt | CastOp::SExt, source))
            | (CastOp::Bitcast, (CastOp::Bitcast, source))
            | (CastOp::AddrSpaceCast, (CastOp::AddrSpaceCast, source)) => Some(source),
            _ => None,
        },
        // How a `bool` comes back from memory.
        (Op::Cmp(Predicate::Ne), &[value, Value::Const(zero)]) if module[zero].is_zero() => {
            cast_from(value, inst.ty).filter(|&(op, _)| op == CastOp::ZExt).map(|(_, source)| source)
        }
        _ => None,
    }
}

fn binary_identity(module: &Module, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    let bits = module[module[right.as_const()?].ty].bits().filter(|&bits| bits <= 64)?;
    match (op, module.int_value(right)?) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv, 1) => Some(left),
        (Mul | And, 0) => Some(right),
        (And | Or, ones) if ones == truncate(u64::MAX, bits) => Some(if op == And { left } else { right }),
        _ => None,
    }
}
