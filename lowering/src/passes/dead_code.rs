//! Removing what has no effect.

use shaderbox_ir::{Body, CastOp, Flags, Groups, Inst, InstId, Module, Op, Table};

/// Removes the instructions that nothing with an effect depends on: cycles of phis too, and
/// locals that are only written. `may_go` says which calls have no effect.
pub fn remove_dead_code(module: &Module, body: &mut Body, may_go: impl Fn(&Module, &Inst) -> bool) {
    let insts = body.inst_ids();
    let mut local_behind: Table<InstId, Option<InstId>> = Table::default();
    let (mut is_live, mut local_stores) = (Table::filled(body.inst_count(), false), Vec::new());
    let mut reached = Vec::new();
    for &id in &insts {
        let inst = &body[id];
        let local_of = |operand: usize| *local_behind.get(inst.operands[operand].as_inst()?)?;
        match inst.op {
            Op::Alloca { .. } => *local_behind.entry(id) = Some(id),
            Op::Gep(_) | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast)
                if let Some(local) = local_of(0) =>
            {
                *local_behind.entry(id) = Some(local);
            }
            Op::Store(_) if let Some(local) = local_of(1) => local_stores.push((local, id)),
            Op::Call(_) if may_go(module, inst) => {}
            _ if has_effect(inst) => {
                is_live[id] = true;
                reached.push(id);
            }
            _ => {}
        }
    }

    let local_stores = Groups::new(local_behind.len(), &local_stores);
    while let Some(id) = reached.pop() {
        let operands = body[id].operands.iter().filter_map(|operand| operand.as_inst());
        operands.chain(local_stores.of(id).iter().copied()).for_each(|needed| {
            if !std::mem::replace(&mut is_live[needed], true) {
                reached.push(needed);
            }
        });
    }
    insts.into_iter().filter(|&id| !is_live[id]).for_each(|id| body.remove(id));
}

pub(super) fn has_effect(inst: &Inst) -> bool {
    match inst.op {
        Op::Load(access) => access.atomic.is_some() || inst.flags.contains(Flags::VOLATILE),
        Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(..) | Op::Fence(_) | Op::Call(_) => true,
        op => op.is_terminator(),
    }
}
