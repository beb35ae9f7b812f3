//! Replacing a `phi` or `select` that the targets lack by ones of plain values, and by branches.

use shaderbox_ir::{Body, Inst, InstId, Module, Op, Position, Replacements, TypeId, Value};

use super::Emitter;

/// The positions of the values among which a `phi` or `select` chooses.
pub(super) fn choices(merge: &Inst) -> impl Iterator<Item = usize> + use<> {
    if merge.op == Op::Phi { (0..merge.operands.len()).step_by(2) } else { (1..3).step_by(1) }
}

/// Adds a `phi` or `select` like `merge`, but of type `ty` and with `undef` for each choice.
pub(super) fn twin(module: &mut Module, body: &mut Body, merge: InstId, ty: TypeId) -> InstId {
    let original = &body[merge];
    let mut twin =
        Inst { line: original.line, ..Inst::new(original.op, ty, original.operands.iter().copied()) };
    choices(original).for_each(|choice| twin.operands[choice] = module.const_undef(ty).into());
    body.insert(Position::Before(merge), twin)
}

/// Replaces `inst` by a `switch` on `selector`, with a copy of it for each numbered case, which
/// `adapt` fits to that case. Gives the copies.
pub(super) fn dispatch<T>(
    e: &mut Emitter,
    inst: InstId,
    selector: Value,
    cases: impl Iterator<Item = (usize, T)>,
    replacements: &mut Replacements,
    mut adapt: impl FnMut(&mut Emitter, &mut Inst, T),
) -> Option<Vec<InstId>> {
    let head = e.body.block_of(inst).filter(|_| !e.body[inst].op.is_terminator())?;
    let tail = e.body.split_before(inst, None);
    let (mut switch, mut results) = (vec![selector], Vec::new());
    for (number, case) in cases {
        let block = e.body.add_block(None);
        if !results.is_empty() {
            switch.push(e.i32(number as u32));
        }
        switch.push(block.into());
        e.position = Position::End(block);
        let mut copy = e.body[inst].clone();
        adapt(e, &mut copy, case);
        results.push((Value::Inst(e.body.push(block, copy)), block));
        e.br(tail);
    }
    e.position = Position::End(head);
    e.add(Op::Switch, TypeId::VOID, switch);
    let result = e.body[inst].ty;
    if result != TypeId::VOID {
        e.position = Position::Before(inst);
        replacements.insert(inst, e.phi(result, &results));
    }
    e.body.remove(inst);
    Some(results.into_iter().filter_map(|(copy, _)| copy.as_inst()).collect())
}
