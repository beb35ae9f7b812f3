//! Tidying the blocks of a body.

use shaderbox_ir::{BlockId, Body, Cfg, InstId, Op, Position, Replacements, Table, Value};

/// Removes the blocks that cannot be reached, and the pairs of phis whose edge is gone. The other
/// blocks keep their order. Gives the graph of what is left.
pub(super) fn remove_unreachable(body: &mut Body) -> Cfg {
    let mut cfg = Cfg::new(body);
    if cfg.reverse_postorder().len() != body.blocks().len() {
        body.set_blocks(body.blocks().iter().copied().filter(|&block| cfg.is_reachable(block)).collect());
        cfg = Cfg::new(body);
    }
    let mut edges_left = Table::filled(body.block_count(), 0u32);
    for &block in cfg.reverse_postorder() {
        let edges = cfg.predecessors(block);
        body.edit_phis(block, |phi| {
            if phi.operands.len() != 2 * edges.len() {
                edges.iter().for_each(|&from| edges_left[from] += 1);
                phi.retain_incoming(|_, from| {
                    edges_left[from].checked_sub(1).map(|left| edges_left[from] = left).is_some()
                });
            }
        });
    }
    cfg
}

/// All instructions, each after those that it uses except through a phi.
pub(super) fn in_flow_order(body: &Body, cfg: &Cfg) -> Vec<InstId> {
    cfg.reverse_postorder().iter().flat_map(|&block| body.insts(block)).collect()
}

/// The instructions that have been made since the body had `count` of them.
pub fn made_since(body: &Body, count: usize) -> impl Iterator<Item = InstId> + use<> {
    (count..body.inst_count()).map(InstId::new)
}

/// Makes phis name the block that `renamed` gives in place of the one that they come from.
pub(super) fn rename_phi_sources(body: &mut Body, renamed: &Table<BlockId, Option<BlockId>>) {
    for block in body.blocks().to_vec() {
        body.edit_phis(block, |phi| {
            for operand in &mut phi.operands {
                let new = operand.as_block().and_then(|from| *renamed.get(from)?);
                *operand = new.map_or(*operand, Value::Block);
            }
        });
    }
}

/// Joins each block to the one before it, where the edge between them is the only one of both.
pub fn merge_blocks(body: &mut Body) {
    let cfg = remove_unreachable(body);
    let mut merged_into = Table::filled(body.block_count(), None);
    let mut replacements = Replacements::default();
    for &block in cfg.reverse_postorder() {
        let &[from] = cfg.predecessors(block) else { continue };
        let into = merged_into[from].unwrap_or(from);
        let Some(branch) = body.terminator(into).filter(|&branch| body[branch].op == Op::Br) else {
            continue;
        };
        body.remove(branch);
        while let Some(inst) = body.first(block) {
            if body[inst].op == Op::Phi {
                replacements.insert(inst, body[inst].operands[0]);
            }
            body.move_to(inst, Position::End(into));
        }
        merged_into[block] = Some(into);
    }
    replacements.apply(body);
    body.set_blocks(body.blocks().iter().copied().filter(|&block| merged_into[block].is_none()).collect());
    rename_phi_sources(body, &merged_into);
}
