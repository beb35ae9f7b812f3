//! Giving every cycle one entry, without copying any code.
//!
//! A cycle with several entries gets a new header, which dispatches on where control was going.
//! The edges from outside go through it, and so do those back to the entry that comes first in
//! the source. Edges within an iteration stay, so lanes that ran an iteration together still do.
//! A block that dominated another still does, so only the entries' phis need mending.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderbox_ir::{BlockId, Body, Builder, Dominators, Inst, Module, Op, Position, Table, TypeId, Value};

use super::blocks::remove_unreachable;
use crate::limits::{MAX_BLOCKS_UNTANGLED, MAX_ENTRIES_KEPT};
use crate::{Error, Result};

/// Makes the control flow reducible, and removes the blocks that cannot be reached.
pub fn make_reducible(module: &mut Module, body: &mut Body) -> Result<()> {
    let cfg = remove_unreachable(body);
    let dominators = Dominators::new(&cfg);
    let is_natural = |from, to| cfg.rank(to) > cfg.rank(from) || dominators.dominates(to, from);
    let is_tangled = |&to: &BlockId| cfg.predecessors(to).iter().any(|&from| !is_natural(from, to));
    let tangled: FxHashSet<_> = body.blocks().iter().copied().filter(is_tangled).collect();
    let Some(&first) = tangled.iter().min() else { return Ok(()) };
    let mut graph =
        Graph { module, nodes: Table::filled(body.block_count(), Node::default()), body, regions: 0 };
    for (place, &block) in graph.body.blocks().iter().enumerate() {
        graph.nodes[block].place = place;
        graph.nodes[block].predecessors = cfg.predecessors(block).to_vec();
    }
    let mut regions = vec![graph.body.blocks().to_vec()];
    let mut walked = 0;
    while let Some(region) = regions.pop() {
        walked += region.len();
        if walked > MAX_BLOCKS_UNTANGLED {
            let line = graph.body.terminator(first).map_or(0, |branch| graph.body[branch].line);
            let message =
                "this loop has several entries and is nested too deeply to give it one; compile with -O0";
            return Err(Error::limit(line, message));
        }
        for cycle in graph.cycles(&region) {
            if cycle.iter().any(|block| tangled.contains(block)) {
                regions.push(graph.give_one_entry(cycle));
            }
        }
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Node {
    predecessors: Vec<BlockId>,
    /// Its index in the order of the source.
    place: usize,
    /// The last set of blocks that it was marked as part of.
    region: u32,
}

struct Graph<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    nodes: Table<BlockId, Node>,
    regions: u32,
}

/// An edge, or several with the same ends, that now passes through `via` to the new header.
struct Detour {
    from: BlockId,
    via: BlockId,
    /// The index of the entry that it led to.
    entry: usize,
}

impl Graph<'_> {
    fn mark(&mut self, blocks: &[BlockId]) -> u32 {
        self.regions += 1;
        blocks.iter().for_each(|&block| self.nodes[block].region = self.regions);
        self.regions
    }

    /// Takes a block's mark, if it has it.
    fn unmark(&mut self, block: BlockId, mark: u32) -> bool {
        let region = &mut self.nodes[block].region;
        let had_it = *region == mark;
        *region = if had_it { 0 } else { *region };
        had_it
    }

    /// The strongly connected sets of several blocks within `region`, by Kosaraju's algorithm.
    fn cycles(&mut self, region: &[BlockId]) -> Vec<Vec<BlockId>> {
        let (unseen, mut postorder) = (self.mark(region), Vec::new());
        let mut stack: Vec<_> = region.iter().map(|&block| (block, false)).collect();
        while let Some((block, is_finished)) = stack.pop() {
            if is_finished {
                postorder.push(block);
            } else if self.unmark(block, unseen) {
                stack.push((block, true));
                stack.extend(self.body.successors(block).map(|next| (next, false)));
            }
        }
        let (unclaimed, mut cycles) = (self.mark(region), Vec::new());
        for root in postorder.into_iter().rev() {
            let (mut cycle, mut stack) = (Vec::new(), vec![root]);
            while let Some(block) = stack.pop() {
                if self.unmark(block, unclaimed) {
                    cycle.push(block);
                    stack.extend(&self.nodes[block].predecessors);
                }
            }
            cycles.extend((cycle.len() > 1).then_some(cycle));
        }
        cycles
    }

    /// Gives the blocks of the loop less its header, among which inner cycles may remain.
    fn give_one_entry(&mut self, mut cycle: Vec<BlockId>) -> Vec<BlockId> {
        let inside = self.mark(&cycle);
        let is_entry = |&block: &BlockId| {
            self.nodes[block].predecessors.iter().any(|&from| self.nodes[from].region != inside)
        };
        let mut entries: Vec<_> = cycle.iter().copied().filter(is_entry).collect();
        entries.sort_by_key(|&entry| self.nodes[entry].place);
        if let [header] = entries[..] {
            cycle.retain(|&block| block != header);
        } else {
            self.add_header(&entries, inside);
        }
        cycle
    }

    fn add_block(&mut self, name: &str, predecessors: Vec<BlockId>) -> BlockId {
        self.nodes.push(Node { predecessors, ..Node::default() });
        self.body.add_block(Some(self.module.intern(name)))
    }

    fn add_header(&mut self, entries: &[BlockId], inside: u32) {
        let header = self.add_block("cycle", Vec::new());
        let mut detours = Vec::new();
        for (index, &entry) in entries.iter().enumerate() {
            let all = std::mem::take(&mut self.nodes[entry].predecessors).into_iter();
            let (mut kept, mut moved): (Vec<_>, Vec<_>) = all.partition(|&from| {
                index != 0 && entries.len() <= MAX_ENTRIES_KEPT && self.nodes[from].region == inside
            });
            kept.push(header);
            self.nodes[entry].predecessors = kept;
            moved.sort_unstable();
            moved.dedup();
            detours.extend(moved.into_iter().map(|from| Detour {
                from,
                via: self.detour(from, entry, header),
                entry: index,
            }));
        }
        for (index, &entry) in entries.iter().enumerate() {
            self.move_phis(entry, index, header, &detours);
        }
        self.dispatch(header, entries, &detours);
    }

    fn detour(&mut self, from: BlockId, entry: BlockId, header: BlockId) -> BlockId {
        let via = self.add_block("cycle.edge", vec![from]);
        self.nodes[header].predecessors.push(via);
        if let Some(branch) = self.body.terminator(from) {
            self.body[branch].replace_operand(entry, via);
        }
        Builder::new(self.module, self.body, Position::End(via)).br(header);
        via
    }

    /// Makes the phis of an entry take the values of the moved edges from phis in the header.
    fn move_phis(&mut self, entry: BlockId, index: usize, header: BlockId, detours: &[Detour]) {
        for phi in self.body.phis(entry).collect::<Vec<_>>() {
            let mut kept: FxHashMap<BlockId, Value> =
                self.body[phi].incoming().map(|(value, from)| (from, value)).collect();
            let undef = self.module.const_undef(self.body[phi].ty).into();
            let mut moved = Inst { operands: Default::default(), ..self.body[phi].clone() };
            for detour in detours {
                let value = if detour.entry == index { kept.remove(&detour.from) } else { None };
                moved.push_pair(value.unwrap_or(undef), detour.via);
            }
            let moved = self.body.push(header, moved);
            self.body[phi].retain_incoming(|_, from| kept.contains_key(&from));
            self.body[phi].push_pair(moved.into(), header);
        }
    }

    fn dispatch(&mut self, header: BlockId, entries: &[BlockId], detours: &[Detour]) {
        let mut builder = Builder::new(self.module, self.body, Position::End(header));
        let ty = if entries.len() == 2 { TypeId::I1 } else { TypeId::I32 };
        let incoming: Vec<_> =
            detours.iter().map(|detour| (builder.int(ty, detour.entry as u64), detour.via)).collect();
        let selector = builder.phi(ty, &incoming).into();
        if let [first, second] = *entries {
            builder.cond_br(selector, second, first);
            return;
        }
        let switch = builder.add(Op::Switch, TypeId::VOID, [selector, entries[0].into()]);
        for (&entry, index) in entries.iter().zip(0..).skip(1) {
            let case = builder.i32(index);
            builder.body[switch].push_pair(case, entry);
        }
    }
}
