//! Moving bindings in a DXIL module: its metadata, and the calls that make handles.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderbox_ir::{
    self as ir, BinaryOp, Body, Builder, Flags, GlobalId, InstId, Module, Replacements, Uses, Value,
};

use super::plan::Plan;
use crate::dx::ResourceClass;
use crate::dxil::{Op, Registers, ResourceMap, opcode_of};
use crate::inspect::register_argument;
use crate::{Error, Result};

/// Where a resource's record holds its space and its first register.
const SPACE_FIELD: usize = 3;
const LOWER_BOUND_FIELD: usize = 4;

/// A call that makes a handle for a binding that moves.
struct Call {
    inst: InstId,
    /// Which argument is the register's number.
    index_at: usize,
    shift: u32,
    /// The new range, if the call states it.
    range: Option<Registers>,
}

/// Says whether anything changed.
pub(super) fn rebind(module: &mut Module, plan: &Plan) -> Result<bool> {
    if plan.is_empty() {
        return Ok(false);
    }
    for (function, calls) in calls(module, plan)? {
        module.edit_body(function, |module, body| rebind_calls(module, body, &calls));
    }
    Ok(rebind_records(module, plan))
}

fn calls(module: &Module, plan: &Plan) -> Result<Vec<(GlobalId, Vec<Call>)>> {
    let map = ResourceMap::of(module)?;
    let mut functions: Vec<(GlobalId, Vec<Call>)> = Vec::new();
    for handle in map.handles() {
        let call = handle.site.instruction(module);
        let op = opcode_of(module, call).and_then(Op::from_code);
        let Some(index_at) = op.and_then(register_argument) else { continue };
        let binding = handle.binding.filter(|_| index_at < call.operands.len()).ok_or_else(|| {
            Error::invalid("a handle is made for a binding that is not constant or not declared, so the move could miss it")
        })?;
        let old = map.bindings()[binding].resource.registers();
        let new = plan.moved(old);
        if new != old {
            let call = Call {
                inst: handle.site.inst,
                index_at,
                shift: new.first.wrapping_sub(old.first),
                range: (op == Some(Op::CreateHandleFromBinding)).then_some(new),
            };
            match functions.last_mut() {
                Some((function, calls)) if *function == handle.site.function => calls.push(call),
                _ => functions.push((handle.site.function, vec![call])),
            }
        }
    }
    Ok(functions)
}

/// Changes the records in place, so that the rest of the metadata keeps its order.
fn rebind_records(module: &mut Module, plan: &Plan) -> bool {
    let Some(&lists) = module.named_nodes("dx.resources").first() else { return false };
    let mut seen = FxHashSet::default();
    let mut changed = false;
    for (class, list) in ResourceClass::ALL.into_iter().zip(module[lists].operands().to_vec()) {
        let records: Vec<_> =
            list.iter().flat_map(|&list| module[list].operands()).flatten().copied().collect();
        for record in records.into_iter().filter(|&record| seen.insert(record)) {
            let number = |field: usize| {
                module.md_as_int((*module[record].operands().get(field)?)?).map(|value| value as u32)
            };
            let Some(old) = number(SPACE_FIELD).zip(number(LOWER_BOUND_FIELD)) else { continue };
            let (mut space, mut first) = old;
            plan.apply(class, &mut space, &mut first, &mut 0);
            let values = [module.md_i32(space), module.md_i32(first)].map(Some);
            if let ir::Metadata::Node(node) = &mut module[record]
                && (space, first) != old
            {
                node.operands[SPACE_FIELD..=LOWER_BOUND_FIELD].copy_from_slice(&values);
                changed = true;
            }
        }
    }
    changed
}

fn rebind_calls(module: &mut Module, body: &mut Body, calls: &[Call]) {
    let sums = own_sums(module, body, calls);
    for call in calls {
        if let (Some(range), Some(old)) = (call.range, body[call.inst].operands[1].as_const()) {
            let ty = module[old].ty;
            let mut members =
                [range.first, range.last, range.space].map(|number| module.const_i32(number)).to_vec();
            members.extend(module.const_member(old, 3));
            body[call.inst].operands[1] = module.const_aggregate(ty, &members).into();
        }
        let index = body[call.inst].operands[call.index_at];
        if call.shift != 0 && !index.as_inst().is_some_and(|inst| sums.contains_key(&inst)) {
            body[call.inst].operands[call.index_at] = shifted(module, body, call, index);
        }
    }
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_unstable();
    let mut removed = Replacements::default();
    for (sum, (at, shift)) in sums {
        let constant = (module.int_value(body[sum].operands[at]).unwrap_or(0) as u32).wrapping_add(shift);
        body[sum].operands[at] = module.const_i32(constant).into();
        if (at, constant) == (0, 0) {
            removed.insert(sum, body[sum].operands[1]);
            body.remove(sum);
        }
    }
    removed.apply(body);
}

/// A register's number, moved. A new sum has its constant first, as no compiler's does: that marks it as one to
/// remove when a later move takes the constant back to zero.
fn shifted(module: &mut Module, body: &mut Body, call: &Call, index: Value) -> Value {
    if let Some(number) = module.int_value(index) {
        return module.const_i32((number as u32).wrapping_add(call.shift)).into();
    }
    let shift = module.const_i32(call.shift).into();
    Builder::before(module, body, call.inst)
        .add(ir::Op::Binary(BinaryOp::Add), ir::TypeId::I32, [shift, index])
        .into()
}

/// The sums with a constant that serve only as the numbers of registers that move alike: where that constant is,
/// and what to add to it. DXC adds an array's first register to a dynamic index in this way.
fn own_sums(module: &Module, body: &Body, calls: &[Call]) -> FxHashMap<InstId, (usize, u32)> {
    let mut users: FxHashMap<InstId, Vec<u32>> = FxHashMap::default();
    for call in calls.iter().filter(|call| call.shift != 0) {
        if let Some(index) = body[call.inst].operands[call.index_at].as_inst() {
            users.entry(index).or_default().push(call.shift);
        }
    }
    if users.is_empty() {
        return FxHashMap::default();
    }
    let uses = Uses::new(body);
    let own = |(sum, shifts): (InstId, Vec<u32>)| {
        let is_plain_sum = body[sum].op == ir::Op::Binary(BinaryOp::Add) && body[sum].flags == Flags::NONE;
        let is_own = uses.of(sum).len() == shifts.len() && shifts.iter().all(|&shift| shift == shifts[0]);
        let at = body[sum].operands.iter().rposition(|&operand| module.int_value(operand).is_some())?;
        (is_plain_sum && is_own).then_some((sum, (at, shifts[0])))
    };
    users.into_iter().filter_map(own).collect()
}
