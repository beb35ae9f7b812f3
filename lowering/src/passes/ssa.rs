//! Finding the value of a variable at a block, with only those phis that are asked for.

use std::ops::Range;

use shaderbox_ir::{
    BlockId, Body, Cfg, Dominators, Groups, Inst, InstId, Module, Op, Symbol, Table, TypeId, Value,
};

/// What placing phis needs to know of a graph whose blocks can all be reached.
#[derive(Debug)]
pub struct Ssa<'a> {
    cfg: &'a Cfg,
    dominators: Dominators,
    frontiers: Groups<BlockId, BlockId>,
    /// The last variable that was given a place for a phi in each block.
    marks: Table<BlockId, u32>,
    variables: u32,
}

/// A variable whose assignments are known.
#[derive(Debug)]
pub struct Variable {
    ty: TypeId,
    name: Option<Symbol>,
    /// In the dominator tree's preorder.
    sites: Vec<Site>,
    /// From each place in that preorder on, the nearest site that dominates it.
    nearest: Vec<(u32, Option<usize>)>,
}

/// A block that assigns the variable, or in which assignments meet, or both.
#[derive(Debug)]
struct Site {
    block: BlockId,
    assigned: Option<Value>,
    is_join: bool,
    phi: Option<InstId>,
}

impl<'a> Ssa<'a> {
    /// Finds the dominance frontiers.
    pub fn new(cfg: &'a Cfg) -> Self {
        let dominators = Dominators::new(cfg);
        let mut frontiers = Vec::new();
        let mut last_join = Table::filled(cfg.block_count(), None);
        for &join in cfg.reverse_postorder() {
            for &from in cfg.predecessors(join) {
                let above = std::iter::successors(Some(from), |&block| dominators.parent(block));
                let is_new = |&block: &BlockId| {
                    Some(block) != dominators.parent(join) && last_join[block].replace(join) != Some(join)
                };
                frontiers.extend(above.take_while(is_new).map(|block| (block, join)));
            }
        }
        let frontiers = Groups::new(cfg.block_count(), &frontiers);
        Self { cfg, dominators, frontiers, marks: Table::filled(cfg.block_count(), 0), variables: 0 }
    }

    /// The dominator tree.
    pub fn dominators(&self) -> &Dominators {
        &self.dominators
    }

    /// A variable that has the given value at the end of each of these distinct blocks.
    pub fn variable(
        &mut self,
        ty: TypeId,
        name: Option<Symbol>,
        assignments: &[(BlockId, Value)],
    ) -> Variable {
        let site =
            |block, assigned: Option<Value>| Site { block, assigned, is_join: assigned.is_none(), phi: None };
        let mut sites: Vec<_> = assignments.iter().map(|&(block, value)| site(block, Some(value))).collect();
        self.variables += 1;
        let mut done = 0;
        while let Some(&Site { block, .. }) = sites.get(done) {
            let is_new = |&&join: &&BlockId| {
                std::mem::replace(&mut self.marks[join], self.variables) != self.variables
            };
            sites.extend(self.frontiers.of(block).iter().filter(is_new).map(|&join| site(join, None)));
            done += 1;
        }
        sites.sort_by_key(|site| self.dominators.span(site.block).start);
        sites.dedup_by(|join, assigning| {
            assigning.is_join |= join.block == assigning.block;
            join.block == assigning.block
        });
        let nearest = innermost_spans(sites.iter().map(|site| self.dominators.span(site.block)));
        Variable { ty, name, sites, nearest }
    }

    /// The variable's value at the start of `block`: `undef` on a path without an assignment.
    pub fn value_before(
        &self,
        module: &mut Module,
        body: &mut Body,
        variable: &mut Variable,
        block: BlockId,
    ) -> Value {
        let mut search = Search { ssa: self, module, body, variable, unfilled: Vec::new() };
        let value = match search.nearest(block) {
            Some(site)
                if search.variable.sites[site].block == block && search.variable.sites[site].is_join =>
            {
                search.phi(site)
            }
            _ => search.value_after(self.dominators.parent(block)),
        };
        while let Some((phi, block)) = search.unfilled.pop() {
            for &from in self.cfg.predecessors(block) {
                let value = search.value_after(Some(from));
                search.body[phi].push_pair(value, from);
            }
        }
        value
    }
}

/// For nested spans in order of their starts: from each place on, the innermost one around it.
fn innermost_spans(spans: impl Iterator<Item = Range<u32>>) -> Vec<(u32, Option<usize>)> {
    let mut changes = vec![(0, None)];
    let mut open: Vec<(usize, u32)> = Vec::new();
    for (index, span) in spans.chain(std::iter::once(u32::MAX..u32::MAX)).enumerate() {
        while let Some((_, end)) = open.pop_if(|(_, end)| *end <= span.start) {
            changes.push((end, open.last().map(|&(outer, _)| outer)));
        }
        open.push((index, span.end));
        changes.push((span.start, Some(index)));
    }
    changes
}

struct Search<'a> {
    ssa: &'a Ssa<'a>,
    module: &'a mut Module,
    body: &'a mut Body,
    variable: &'a mut Variable,
    unfilled: Vec<(InstId, BlockId)>,
}

impl Search<'_> {
    fn nearest(&self, block: BlockId) -> Option<usize> {
        let (place, changes) = (self.ssa.dominators.span(block).start, &self.variable.nearest);
        changes[changes.partition_point(|&(start, _)| start <= place) - 1].1
    }

    fn value_after(&mut self, block: Option<BlockId>) -> Value {
        match block.and_then(|block| self.nearest(block)) {
            Some(site) => self.variable.sites[site].assigned.unwrap_or_else(|| self.phi(site)),
            None => self.module.const_undef(self.variable.ty).into(),
        }
    }

    fn phi(&mut self, site: usize) -> Value {
        let Variable { ty, name, ref mut sites, .. } = *self.variable;
        let Site { block, phi, .. } = &mut sites[site];
        let create = || {
            let line = self.body.first(*block).map_or(0, |first| self.body[first].line);
            let phi =
                self.body.insert(self.body.start(*block), Inst { name, line, ..Inst::new(Op::Phi, ty, []) });
            self.unfilled.push((phi, *block));
            phi
        };
        Value::Inst(*phi.get_or_insert_with(create))
    }
}
