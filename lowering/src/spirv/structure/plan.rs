//! Decides where each block goes in the nest of constructs.

use shaderbox_ir::{BlockId, Body, Cfg, Dominators, Inst, InstId, Module, Op, Table, TypeId};
use smallvec::SmallVec;

use crate::context::Context;
use crate::limits::MAX_LOOP_NESTING;
use crate::passes::Loops;
use crate::spirv::legal::is_convergent;
use crate::{Error, Result};

/// A block's position in reverse postorder.
pub(super) type NodeId = usize;

/// A block, and for a loop's header also the whole loop. All edges from one block to another count as one.
#[derive(Default)]
pub(super) struct Node {
    /// The blocks before this one that lead to it.
    pub entries: SmallVec<[NodeId; 2]>,
    /// The blocks that lead back to it, if it heads a loop.
    pub latches: Vec<NodeId>,
    /// The header of the innermost loop around it, not counting its own.
    pub outer: Option<NodeId>,
    /// Whether it nests in an arm of its only predecessor's branch.
    pub is_arm: bool,
    /// What follows the block's branch, last first.
    pub after_block: Vec<NodeId>,
    /// What follows its loop, last first.
    pub after_loop: Vec<NodeId>,
    /// How many blocks it dominates.
    pub size: usize,
    /// Whether any of those has a call for which it matters which lanes meet.
    is_convergent: bool,
}

/// Where each block that can be reached goes.
pub(super) struct Plan {
    /// The block of each node.
    pub blocks: Vec<BlockId>,
    pub nodes: Vec<Node>,
    pub node_of: Table<BlockId, Option<NodeId>>,
}

impl Plan {
    pub fn of(cx: &Context, module: &Module, body: &Body) -> Result<Self> {
        let cfg = Cfg::new(body);
        let (blocks, dominators) = (cfg.reverse_postorder().to_vec(), Dominators::new(&cfg));
        let mut node_of = Table::filled(body.block_count(), None);
        let mut nodes: Vec<_> = blocks.iter().map(|_| Node::default()).collect();
        for (node, &block) in blocks.iter().enumerate() {
            node_of[block] = Some(node);
        }
        for (from, &block) in blocks.iter().enumerate() {
            for to in body.successors(block).filter_map(|block| node_of[block]) {
                let Node { entries, latches, .. } = &mut nodes[to];
                if from < to && entries.last() != Some(&from) {
                    entries.push(from);
                } else if from >= to && latches.last() != Some(&from) {
                    latches.push(from);
                }
            }
        }
        let mut plan = Self { blocks, nodes, node_of };
        plan.find_loops(cx, module, body, &dominators)?;
        plan.place(body, &dominators);
        Ok(plan)
    }

    /// A loop is all that leads to its latches, or to a call that belongs to its iterations. Such
    /// a call can lie on the way out, as in `if (c) { WaveActiveSum(x); break; }`, and so can
    /// an inner loop, whose token is such a call.
    fn find_loops(
        &mut self,
        cx: &Context,
        module: &Module,
        body: &Body,
        dominators: &Dominators,
    ) -> Result<()> {
        let iterations = self.loops_of_tokens(body);
        let mut edges = Vec::new();
        for (node, &block) in self.blocks.iter().enumerate() {
            edges.extend(body.successors(block).map(|to| (block, to)));
            for call in body.insts(block).map(|inst| &body[inst]) {
                self.nodes[node].is_convergent |= cx.intrinsic(module, call).is_some_and(is_convergent);
                let header = token_of(call).and_then(|token| *iterations.get(token)?);
                // As if the block could go round again, which changes no dominator.
                let header = header.map(|header| self.blocks[header]);
                edges.extend(
                    header.filter(|&header| dominators.dominates(header, block)).map(|to| (block, to)),
                );
            }
        }
        let loops = Loops::new(&Cfg::from_edges(body.block_count(), body.entry(), edges), dominators);
        for (node, &block) in self.nodes.iter_mut().zip(&self.blocks) {
            node.outer = loops.around(block).and_then(|header| self.node_of[header]);
            if loops.depth(block) > MAX_LOOP_NESTING {
                let line = body.terminator(block).map_or(0, |inst| body[inst].line);
                return Err(Error::limit(line, format!("loops nest more than {MAX_LOOP_NESTING} deep here")));
            }
        }
        Ok(())
    }

    /// The loop whose iterations each convergence token counts. The token of a loop that was
    /// optimised away stands for the token that it was made from.
    fn loops_of_tokens(&self, body: &Body) -> Table<InstId, Option<NodeId>> {
        let mut loops: Table<InstId, Option<NodeId>> = Table::default();
        for (node, &block) in self.blocks.iter().enumerate() {
            let mut unclaimed = Some(node).filter(|&node| self.is_loop(node));
            for token in body.insts(block).filter(|&inst| body[inst].ty == TypeId::TOKEN) {
                if let Some(source) = token_of(&body[token]) {
                    *loops.entry(token) = unclaimed.take().or_else(|| *loops.get(source)?);
                }
            }
        }
        loops
    }

    pub fn is_loop(&self, node: NodeId) -> bool {
        !self.nodes[node].latches.is_empty()
    }

    fn place(&mut self, body: &Body, dominators: &Dominators) {
        for node in (1..self.nodes.len()).rev() {
            self.nodes[node].size += 1;
            let Node { size, is_convergent, outer, ref entries, .. } = self.nodes[node];
            let dominator =
                dominators.parent(self.blocks[node]).and_then(|block| self.node_of[block]).unwrap_or(0);
            // Lanes that take one case for different values need not run it together; at an `if` they do.
            let branch = body.terminator(self.blocks[dominator]).map(|inst| body[inst].op);
            let can_be_arm = entries.len() == 1 && !(is_convergent && branch == Some(Op::Switch));
            let innermost =
                if self.is_loop(dominator) { Some(dominator) } else { self.nodes[dominator].outer };
            let loops = std::iter::successors(innermost, |&header| self.nodes[header].outer);
            match loops.take_while(|&header| Some(header) != outer).last() {
                Some(left) => self.nodes[left].after_loop.push(node),
                None if can_be_arm => self.nodes[node].is_arm = true,
                None => self.nodes[dominator].after_block.push(node),
            }
            self.nodes[dominator].size += size;
            self.nodes[dominator].is_convergent |= is_convergent;
        }
    }
}

/// The token in a call's `convergencectrl` bundle.
fn token_of(call: &Inst) -> Option<InstId> {
    call.operands.get(call.args().len())?.as_inst()
}
