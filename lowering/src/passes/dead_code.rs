//! Removing what has no effect.

use shaderbox_ir::{Body, CastOp, Flags, Groups, Inst, InstId, Module, Op, Table};

/// Removes the instructions that nothing with an effect depends on: cycles of phis too, and
/// locals that are only written. `may_go` says which calls have no effect.
pub fn remove_dead_code(module: &Module, body: &mut Body, may_go: impl Fn(&Module, &Inst) -> bool) {
    let insts = body.inst_ids();
    let mut local_behind: Table<InstId, Option<InstId>> = Table::filled(body.inst_count(), None);
    let (mut needed, mut local_stores) = (Vec::new(), Vec::new());
    for &id in &insts {
        let inst = &body[id];
        let local_of = |operand: usize| local_behind[inst.operands[operand].as_inst()?];
        match inst.op {
            Op::Alloca { .. } => local_behind[id] = Some(id),
            Op::Gep(_) | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => local_behind[id] = local_of(0),
            Op::Store(_) if let Some(local) = local_of(1) => local_stores.push((local, id)),
            Op::Call(_) if may_go(module, inst) => {}
            _ if has_effect(inst) => needed.push(id),
            _ => {}
        }
    }

    let local_stores = Groups::new(body.inst_count(), &local_stores);
    let mut is_live = Table::filled(body.inst_count(), false);
    while let Some(id) = needed.pop() {
        if !std::mem::replace(&mut is_live[id], true) {
            needed.extend(body[id].operands.iter().filter_map(|operand| operand.as_inst()));
            needed.extend(local_stores.of(id));
        }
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
