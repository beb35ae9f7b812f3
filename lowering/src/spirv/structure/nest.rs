//! Builds the nested graph, moving each block's instructions into it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shaderbox_ir::{
    BlockId, Body, Builder, Inst, InstId, Module, Op, Position, Predicate, Replacements, TypeId, Value,
};

use super::plan::{NodeId, Plan};
use super::{Construct, Constructs, check_phi_pairs};
use crate::Result;
use crate::hlsl::LoopHint;
use crate::limits::MAX_SELECTION_NESTING;

/// How many blocks may still nest where selections are [`MAX_SELECTION_NESTING`] deep.
const FEW_BLOCKS: usize = 8;

/// Something that lanes carry along an edge of the old graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    /// The node that they are bound for.
    Target,
    /// The value of one of its phis.
    Phi(InstId),
}

/// The lanes at the end of an unfinished block.
#[derive(Clone)]
struct Flow {
    block: BlockId,
    /// How many edges of the old graph they may have set out on.
    edges: usize,
    /// What they bring for the blocks that they are bound for.
    carried: BTreeMap<Slot, Value>,
}

impl Flow {
    fn at(block: BlockId) -> Self {
        Self { block, edges: 0, carried: BTreeMap::new() }
    }
}

/// A way out of the innermost loop's body; an index into the arrays of [`Loop`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Continue,
    Break,
}

struct Loop {
    header: NodeId,
    /// The continue target and the merge block.
    exits: [BlockId; 2],
    /// The lanes that have branched to each.
    arrivals: [Vec<Flow>; 2],
}

/// The nodes that are yet to be placed in one sequence, the next one last.
type Agenda = Vec<NodeId>;

struct Nester<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    plan: &'a Plan,
    /// The values that each edge gives to phis.
    arguments: FxHashMap<(NodeId, NodeId), Vec<(Slot, Value)>>,
    order: Vec<BlockId>,
    constructs: Constructs,
    loops: Vec<Loop>,
    replacements: Replacements,
    /// How many pairs the new phis have in all.
    phi_pairs: usize,
    line: u32,
}

/// Rebuilds `body` by the plan, and gives its constructs.
pub(super) fn nest(module: &mut Module, body: &mut Body, plan: &Plan) -> Result<Constructs> {
    let mut arguments = FxHashMap::<_, Vec<_>>::default();
    for (to, &block) in plan.blocks.iter().enumerate() {
        for phi in body.phis(block) {
            for (value, from) in body[phi].incoming() {
                if let Some(from) = plan.node_of[from] {
                    arguments.entry((from, to)).or_default().push((Slot::Phi(phi), value));
                }
            }
        }
    }
    let mut nester = Nester {
        module,
        body,
        plan,
        arguments,
        order: Vec::new(),
        constructs: Constructs::default(),
        loops: Vec::new(),
        replacements: Replacements::default(),
        phi_pairs: 0,
        line: 0,
    };
    let entry = nester.open_new();
    nester.sequence(vec![0], Some(Flow::at(entry)), 0)?;
    let Nester { order, constructs, replacements, .. } = nester;
    body.set_blocks(order);
    replacements.apply(body);
    Ok(constructs)
}

impl Nester<'_> {
    /// Makes `block` the next in order.
    fn open(&mut self, block: BlockId) -> BlockId {
        self.order.push(block);
        block
    }

    fn open_new(&mut self) -> BlockId {
        let block = self.body.add_block(None);
        self.open(block)
    }

    fn at_end(&mut self, block: BlockId) -> Builder<'_> {
        Builder { line: self.line, ..Builder::new(self.module, self.body, Position::End(block)) }
    }

    /// Places the nodes of `agenda` one after another. Gives the lanes that are bound further on.
    fn sequence(&mut self, mut agenda: Agenda, mut flow: Option<Flow>, depth: usize) -> Result<Option<Flow>> {
        while let Some(node) = agenda.pop() {
            let Some(lanes) = flow else { break };
            flow = if lanes.edges > self.plan.nodes[node].entries.len() {
                Some(self.guard(node, lanes, &mut agenda, depth)?)
            } else {
                self.node(node, lanes, &mut agenda, depth)?
            };
        }
        Ok(flow)
    }

    /// Whether what `node` dominates goes in the sequence around it, so that a long chain of
    /// early exits stays within the depth that drivers take.
    fn flattens(&self, node: NodeId, depth: usize) -> bool {
        depth >= MAX_SELECTION_NESTING && self.plan.nodes[node].size > FEW_BLOCKS
    }

    /// `if (target == node) { node }`.
    fn guard(&mut self, node: NodeId, mut passing: Flow, agenda: &mut Agenda, depth: usize) -> Result<Flow> {
        let (inside, merge) = (self.open_new(), self.body.add_block(None));
        let chosen = self.is_bound_for(node, &passing);
        self.at_end(passing.block).cond_br(chosen, inside, merge);
        self.constructs.insert(passing.block, Construct::Selection { merge });

        let mut entering = Flow::at(inside);
        let slots = self.body.phis(self.plan.blocks[node]).map(Slot::Phi);
        entering.carried = slots.filter_map(|slot| passing.carried.remove_entry(&slot)).collect();
        passing.edges -= self.plan.nodes[node].entries.len();
        let leaving = if self.flattens(node, depth) {
            self.node(node, entering, agenda, depth + 1)?
        } else {
            self.sequence(vec![node], Some(entering), depth + 1)?
        };
        if let Some(leaving) = &leaving {
            self.at_end(leaving.block).br(merge);
        }
        self.join(merge, passing, leaving.as_slice())
    }

    fn is_bound_for(&mut self, node: NodeId, flow: &Flow) -> Value {
        let mut builder = self.at_end(flow.block);
        let number = builder.i32(node as u32);
        builder.cmp(Predicate::Eq, flow.carried[&Slot::Target], number)
    }

    /// Opens `merge`, to which `first` and `others` have branched. What only `first` carries costs nothing.
    fn join(&mut self, merge: BlockId, mut first: Flow, others: &[Flow]) -> Result<Flow> {
        self.open(merge);
        let mut slots = BTreeMap::<Slot, Option<Value>>::new();
        for (slot, &value) in others.iter().flat_map(|flow| &flow.carried) {
            let same = slots.entry(*slot).or_insert(Some(*first.carried.get(slot).unwrap_or(&value)));
            *same = same.filter(|&same| same == value);
        }
        for (slot, same) in slots {
            let value = match same {
                // Should it not dominate its uses, `repair` sees to that.
                Some(value) => value,
                None => self.phi(merge, slot, std::iter::once(&first).chain(others))?,
            };
            first.carried.insert(slot, value);
        }
        let edges = first.edges + others.iter().map(|flow| flow.edges).sum::<usize>();
        Ok(Flow { block: merge, edges, carried: first.carried })
    }

    fn phi<'f>(
        &mut self,
        block: BlockId,
        slot: Slot,
        flows: impl Iterator<Item = &'f Flow>,
    ) -> Result<Value> {
        let (ty, name) = match slot {
            Slot::Target => (TypeId::I32, Some(self.module.intern("target"))),
            Slot::Phi(old) => (self.body[old].ty, self.body[old].name),
        };
        let undefined = self.module.const_undef(ty).into();
        let pairs: Vec<_> =
            flows.map(|flow| (*flow.carried.get(&slot).unwrap_or(&undefined), flow.block)).collect();
        self.phi_pairs += pairs.len();
        check_phi_pairs(self.phi_pairs, self.line)?;
        let phi = self.at_end(block).phi(ty, &pairs);
        self.body[phi].name = name;
        Ok(phi.into())
    }

    /// Opens `merge` for the lanes that have branched to it, if any have.
    fn join_all(&mut self, merge: BlockId, mut flows: Vec<Flow>) -> Result<Option<Flow>> {
        let Some(last) = flows.pop() else {
            self.open(merge);
            self.at_end(merge).add(Op::Unreachable, TypeId::VOID, []);
            return Ok(None);
        };
        self.join(merge, last, &flows).map(Some)
    }

    /// Places `node`, for which all of `flow` is bound, and adds what follows it to `agenda`.
    fn node(&mut self, node: NodeId, flow: Flow, agenda: &mut Agenda, depth: usize) -> Result<Option<Flow>> {
        if self.plan.is_loop(node) {
            agenda.extend(&self.plan.nodes[node].after_loop);
            return self.whole_loop(node, flow, depth + 1);
        }
        for phi in self.body.phis(self.plan.blocks[node]).collect::<Vec<_>>() {
            let value = self.carried(&flow, phi);
            self.replacements.insert(phi, value);
            self.body.remove(phi);
        }
        self.block(node, flow.block, agenda, depth)
    }

    fn carried(&mut self, flow: &Flow, phi: InstId) -> Value {
        let value = flow.carried.get(&Slot::Phi(phi)).copied();
        value.unwrap_or_else(|| self.module.const_undef(self.body[phi].ty).into())
    }

    fn whole_loop(&mut self, node: NodeId, entering: Flow, depth: usize) -> Result<Option<Flow>> {
        let (header, first) = (self.open_new(), self.open_new());
        let exits @ [next, merge] = [self.body.add_block(None), self.body.add_block(None)];
        let phis: Vec<_> = self.body.phis(self.plan.blocks[node]).collect();
        phis.iter().for_each(|&phi| self.body.move_to(phi, Position::End(header)));
        self.at_end(entering.block).br(header);
        self.at_end(header).br(first);
        self.constructs.insert(header, Construct::Loop { merge, next, hint: self.loop_hint(node) });

        self.loops.push(Loop { header: node, exits, arrivals: Default::default() });
        let mut agenda = Agenda::new();
        let flow = self.block(node, first, &mut agenda, depth)?;
        if let Some(rest) = self.sequence(agenda, flow, depth)? {
            self.end_iteration(node, rest, &phis);
        }
        let [mut continuing, breaking] = self.loops.pop().map(|ended| ended.arrivals).unwrap_or_default();
        for flow in &mut continuing {
            flow.carried.remove(&Slot::Target);
        }
        let repeating = continuing.pop().unwrap_or(Flow::at(next));
        let repeating = self.join(next, repeating, &continuing)?;
        self.at_end(next).br(header);
        for phi in phis {
            let (initial, later) = (self.carried(&entering, phi), self.carried(&repeating, phi));
            self.body[phi].operands = [initial, entering.block.into(), later, next.into()].into();
        }
        self.join_all(merge, breaking)
    }

    fn loop_hint(&self, node: NodeId) -> Option<LoopHint> {
        let latches = self.plan.nodes[node].latches.iter();
        let mut branches = latches.filter_map(|&latch| self.body.terminator(self.plan.blocks[latch]));
        branches.find_map(|branch| LoopHint::of(self.module, &self.body[branch])).map(|(hint, _)| hint)
    }

    /// Lanes that reach the end of a loop's body left an inner loop for this one's header or exit.
    fn end_iteration(&mut self, node: NodeId, mut rest: Flow, phis: &[InstId]) {
        let Some(Loop { exits: [next, merge], arrivals: [continued, _], .. }) = self.loops.last() else {
            return;
        };
        let (next, merge) = (*next, *merge);
        let edges =
            self.plan.nodes[node].latches.len() - continued.iter().map(|flow| flow.edges).sum::<usize>();
        let carried = phis.iter().filter_map(|&phi| rest.carried.remove_entry(&Slot::Phi(phi))).collect();
        rest.edges -= edges;
        match (edges, rest.edges) {
            (0, _) => self.at_end(rest.block).br(merge),
            (_, 0) => self.at_end(rest.block).br(next),
            _ => {
                let continues = self.is_bound_for(node, &rest);
                self.at_end(rest.block).cond_br(continues, next, merge)
            }
        };
        for (exit, flow) in
            [(Exit::Continue, Flow { block: rest.block, edges, carried }), (Exit::Break, rest)]
        {
            if flow.edges > 0 {
                self.leave(exit, flow);
            }
        }
    }

    /// How an edge to `node` leaves the innermost loop's body, if it does.
    fn exit_to(&self, node: NodeId) -> Option<Exit> {
        match self.loops.last()?.header {
            header if header == node => Some(Exit::Continue),
            header => (self.plan.nodes[node].outer != Some(header)).then_some(Exit::Break),
        }
    }

    /// Notes that `flow` takes `exit`, and gives the block for it to branch to.
    fn leave(&mut self, exit: Exit, flow: Flow) -> BlockId {
        let innermost = self.loops.len() - 1;
        self.loops[innermost].arrivals[exit as usize].push(flow);
        self.loops[innermost].exits[exit as usize]
    }

    /// The lanes that set out from `from` to `to`, now in `block`.
    fn edge(&mut self, from: NodeId, to: NodeId, block: BlockId) -> Flow {
        let target = (Slot::Target, self.module.const_i32(to as u32).into());
        let arguments = self.arguments.remove(&(from, to)).unwrap_or_default();
        Flow { block, edges: 1, carried: arguments.into_iter().chain([target]).collect() }
    }

    /// Ends `flow` with a break or a continue, if that is the way to `to`.
    fn set_out(&mut self, to: NodeId, flow: Flow) -> Option<Flow> {
        let Some(exit) = self.exit_to(to) else { return Some(flow) };
        let block = flow.block;
        let target = self.leave(exit, flow);
        self.at_end(block).br(target);
        None
    }

    fn is_arm(&self, node: NodeId) -> bool {
        self.plan.nodes[node].is_arm && self.exit_to(node).is_none()
    }

    /// Moves the instructions of `node` to `block`, and rebuilds its branch.
    fn block(
        &mut self,
        node: NodeId,
        block: BlockId,
        agenda: &mut Agenda,
        depth: usize,
    ) -> Result<Option<Flow>> {
        let old = self.plan.blocks[node];
        self.body[block].name = self.body[block].name.or(self.body[old].name);
        while let Some(inst) = self.body.first(old) {
            self.body.move_to(inst, Position::End(block));
        }
        agenda.extend(&self.plan.nodes[node].after_block);
        let Some(branch) = self.body.terminator(block) else { return Ok(None) };
        let mut targets: Vec<_> =
            self.body[branch].successors().filter_map(|to| self.plan.node_of[to]).collect();
        if targets.is_empty() {
            return Ok(None);
        }
        self.line = self.body[branch].line;
        self.body.remove(branch);
        if targets.iter().all(|&to| to == targets[0]) {
            return Ok(self.go_on(node, targets[0], block, agenda));
        }
        if let Inst { op: Op::CondBr, operands, .. } = &self.body[branch]
            && (targets.iter().any(|&to| self.exit_to(to).is_some())
                || !targets.iter().any(|&to| self.is_arm(to)))
        {
            return Ok(self.fork(node, operands[0], [targets[0], targets[1]], block, agenda));
        }
        // The largest arm is last, since that one may not need to nest.
        targets.sort_by_key(|&to| (self.is_arm(to), self.plan.nodes[to].size, to));
        targets.dedup();
        self.selection(node, branch, &targets, block, agenda, depth)
    }

    fn go_on(&mut self, from: NodeId, to: NodeId, mut block: BlockId, agenda: &mut Agenda) -> Option<Flow> {
        if self.is_arm(to) {
            agenda.push(to);
            if !self.plan.is_loop(to) {
                let next = self.open_new();
                self.at_end(block).br(next);
                block = next;
            }
        }
        let flow = self.edge(from, to, block);
        self.set_out(to, flow)
    }

    /// A two-way branch that needs no selection: it has no arm, or it is a conditional break or continue.
    fn fork(
        &mut self,
        from: NodeId,
        condition: Value,
        targets: [NodeId; 2],
        block: BlockId,
        agenda: &mut Agenda,
    ) -> Option<Flow> {
        if self.exit_to(targets[0]) == self.exit_to(targets[1]) {
            let [mut both, other] = targets.map(|to| self.edge(from, to, block));
            let [yes, no] = [&both, &other].map(|flow| flow.carried[&Slot::Target]);
            both.carried.extend(other.carried);
            both.carried.insert(Slot::Target, self.at_end(block).select(condition, yes, no));
            return self.set_out(targets[0], Flow { edges: 2, ..both });
        }
        let mut staying = None;
        let [yes, no] = targets.map(|to| match self.exit_to(to) {
            Some(exit) => {
                let flow = self.edge(from, to, block);
                self.leave(exit, flow)
            }
            None => {
                agenda.extend(self.is_arm(to).then_some(to));
                let next = self.open_new();
                staying.insert(self.edge(from, to, next)).block
            }
        });
        self.at_end(block).cond_br(condition, yes, no);
        staying
    }

    /// An `if` or a `switch`.
    fn selection(
        &mut self,
        from: NodeId,
        branch: InstId,
        targets: &[NodeId],
        block: BlockId,
        agenda: &mut Agenda,
        depth: usize,
    ) -> Result<Option<Flow>> {
        let merge = self.body.add_block(None);
        self.constructs.insert(block, Construct::Selection { merge });
        let (mut ends, mut starts) = (Vec::new(), FxHashMap::default());
        let mut merge_is_an_arm = false;
        for &to in targets {
            let is_last = targets.last() == Some(&to);
            let deferred = self.is_arm(to) && is_last && (ends.is_empty() || self.flattens(to, depth));
            let nests = self.is_arm(to) && !deferred;
            agenda.extend(deferred.then_some(to));
            // Phis tell arms apart by their blocks, so only one can do without.
            if !nests && self.exit_to(to).is_none() && !std::mem::replace(&mut merge_is_an_arm, true) {
                starts.insert(self.plan.blocks[to], merge);
                ends.push(self.edge(from, to, block));
                continue;
            }
            let start = self.open_new();
            starts.insert(self.plan.blocks[to], start);
            let flow = self.edge(from, to, start);
            let end =
                if nests { self.sequence(vec![to], Some(flow), depth + 1)? } else { self.set_out(to, flow) };
            if let Some(end) = end {
                self.at_end(end.block).br(merge);
                ends.push(end);
            }
        }
        for operand in &mut self.body[branch].operands {
            *operand = operand.as_block().map_or(*operand, |old| starts[&old].into());
        }
        self.body.move_to(branch, Position::End(block));
        self.join_all(merge, ends)
    }
}
