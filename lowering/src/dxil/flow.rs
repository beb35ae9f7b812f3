//! Control flow as the validator wants it: reducible, with a way out of every loop.

use shaderbox_ir::{BlockId, Body, Cfg, Dominators, Module, Op, Table};

use crate::context::Context;
use crate::{Error, Result, passes};

/// Leaves reducible code whose blocks follow their dominators, and refuses a loop without an exit.
pub(super) fn tidy(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    for block in body.blocks().to_vec() {
        let Some(end) = body.terminator(block) else { continue };
        let default = body[end].successors().next().and_then(|default| body.first(default));
        // A way out that is never taken would still keep the lanes of a wave from meeting again.
        if body[end].op == Op::Switch && default.is_some_and(|first| body[first].op == Op::Unreachable) {
            let operands = &mut body[end].operands;
            if let [_, default, .., _, last] = &mut operands[..] {
                *default = *last;
                operands.truncate(operands.len() - 2);
            }
        }
    }
    passes::make_reducible(module, body)?;
    passes::merge_blocks(body);
    let cfg = Cfg::new(body);
    put_dominators_first(body, &cfg);
    refuse_endless_loops(cx, body, &cfg);
    Ok(())
}

/// The validator lets a value be used ahead of its definition, but some readers of DXIL do not.
fn put_dominators_first(body: &mut Body, cfg: &Cfg) {
    let (dominators, mut is_seen) = (Dominators::new(cfg), Table::filled(body.block_count(), false));
    let follows_its_dominator = |&block: &BlockId| {
        is_seen[block] = true;
        dominators.parent(block).is_none_or(|parent| is_seen[parent])
    };
    if !body.blocks().iter().all(follows_its_dominator) {
        body.set_blocks(cfg.reverse_postorder().to_vec());
    }
}

fn refuse_endless_loops(cx: &Context, body: &Body, cfg: &Cfg) {
    let mut ends = Table::filled(body.block_count(), false);
    let mut reached: Vec<_> =
        body.blocks().iter().copied().filter(|&it| body.successors(it).next().is_none()).collect();
    while let Some(block) = reached.pop() {
        if !std::mem::replace(&mut ends[block], true) {
            reached.extend(cfg.predecessors(block));
        }
    }
    if let Some(branch) =
        body.blocks().iter().rfind(|&&block| !ends[block]).and_then(|&it| body.terminator(it))
    {
        cx.refuse_binary(Error::invalid(
            body[branch].line,
            "this loop never ends, which DXIL forbids; give it an exit",
        ));
    }
}
