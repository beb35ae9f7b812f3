//! Leaving loops that do nothing.
//!
//! At `-O0`, clang constructs a local array of resources in a loop that walks a pointer over it
//! and stores `poison`. That pointer would keep the array, and so its handles, in memory.

use shaderbox_ir::{BlockId, Body, Cfg, Inst, InstId, Module, Op, Table, TypeId, Uses, Value};

use super::blocks::remove_unreachable;
use super::dead_code::{has_effect, remove_dead_code};

/// Removes each loop of straight code that walks a pointer, has no effect, and computes nothing
/// that is used after it. Says whether there was one.
pub(super) fn remove_idle_loops(module: &Module, body: &mut Body) -> bool {
    let walks_pointer = |&block: &BlockId| body.phis(block).any(|phi| module[body[phi].ty].is_pointer());
    let headers: Vec<_> = body.blocks().iter().copied().filter(walks_pointer).collect();
    if headers.is_empty() {
        return false;
    }
    let (cfg, uses) = (Cfg::new(body), Uses::new(body));
    let (mut loop_of, mut changed) = (Table::filled(body.inst_count(), None), false);
    for header in headers {
        let Some((insts, exit)) = straight_loop(body, &cfg, header) else { continue };
        insts.iter().for_each(|&inst| loop_of[inst] = Some(header));
        let is_idle = |&inst: &InstId| {
            is_harmless(module, &body[inst])
                && uses.of(inst).iter().all(|&user| loop_of[user] == Some(header))
        };
        if let (true, [rest @ .., branch]) = (insts.iter().all(is_idle), &insts[..]) {
            body[*branch] = Inst::new(Op::Br, TypeId::VOID, [Value::Block(exit)]);
            let work: Vec<_> = rest.iter().copied().filter(|&inst| body[inst].op != Op::Br).collect();
            work.into_iter().for_each(|inst| body.remove(inst));
            changed = true;
        }
    }
    if changed {
        remove_unreachable(body);
        remove_dead_code(module, body, |_, _| false);
    }
    changed
}

/// The instructions and the exit of a loop whose only choice is at its end.
fn straight_loop(body: &Body, cfg: &Cfg, header: BlockId) -> Option<(Vec<InstId>, BlockId)> {
    let (mut block, mut insts) = (header, Vec::new());
    loop {
        insts.extend(body.insts(block));
        match *cfg.successors(block) {
            [next] if cfg.predecessors(next).len() == 1 && next != header => block = next,
            [exit, back] | [back, exit] if back == header && exit != header => return Some((insts, exit)),
            _ => return None,
        }
    }
}

fn is_harmless(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Store(_) => module.is_undefined(inst.operands[0]),
        Op::Call(_) => inst.ty == TypeId::TOKEN,
        op => op.is_terminator() || !has_effect(inst),
    }
}
