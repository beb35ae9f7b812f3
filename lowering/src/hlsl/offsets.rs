//! Telling apart the members that a computed byte offset chooses among.
//!
//! LLVM turns `c ? s.a : s.b` into one load at `s + (c ? 0 : 16)`. A buffer's members do not lie
//! where the IR has them, so the access becomes a `switch` with a case for each offset.

use std::collections::BTreeSet;

use shaderbox_ir::{BinaryOp, Body, ConstId, Module, Op, Replacements, TypeId, Value};

use super::choices::dispatch;
use super::pointers::uses_pointer;
use super::{Address, Emitter, Member, Root, Spot, accessed, remove_dead_pointers};
use crate::Result;
use crate::context::Context;
use crate::limits::{Growth, MAX_OFFSET_STEPS, MAX_POINTER_TARGETS};
use crate::passes::fold;

/// Leaves an access as it is if its offsets cannot be listed.
pub(super) fn separate(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let (mut replacements, count, growth) = (Replacements::default(), body.inst_count(), Growth::of(body));
    let mut pending: Vec<_> =
        body.all_insts().filter(|&inst| uses_pointer(module, body, &body[inst])).collect();
    // Going backwards, a split moves each instruction of a block only once.
    while let Some(inst) = pending.pop() {
        let is_pointer = |&(_, &operand): &(_, &Value)| module[body.type_of(module, operand)].is_pointer();
        let mut pointers = body[inst].operands.iter().enumerate().filter(is_pointer);
        let Some((position, ty, mut address, content, term)) = pointers.find_map(|(position, &pointer)| {
            let address = Address::of(cx, module, body, pointer);
            let term = address.offset.terms.iter().position(|term| term.stride == 1)?;
            let content = address.buffer_type(module, body).filter(|&it| module[it].is_aggregate())?;
            Some((position, body.type_of(module, pointer), address, content, term))
        }) else {
            continue;
        };
        let index = address.offset.terms.remove(term).index;
        let Some(offsets) = possible_values(cx, module, body, index)
            .or_else(|| member_offsets(cx, module, content, &address))
        else {
            continue;
        };
        growth.check(body, inst)?;
        let e = &mut Emitter::before(cx, module, body, inst);
        let (selector, cases) =
            (e.word(index), offsets.into_iter().map(|offset| (offset as u32 as usize, offset)));
        let copies = dispatch(e, inst, selector, cases, &mut replacements, |e, copy, offset| {
            copy.operands[position] = address.plus(offset).emit(e, ty);
        });
        // A copy has a second pointer.
        pending.extend(
            copies.into_iter().flatten().filter(|&copy| position == 0 && body[copy].callee().is_some()),
        );
    }
    replacements.apply(body);
    if body.inst_count() != count {
        remove_dead_pointers(cx, module, body);
    }
    Ok(())
}

/// How far from a fixed `address` each scalar of a small `content` starts.
fn member_offsets(
    cx: &Context,
    module: &Module,
    content: TypeId,
    address: &Address,
) -> Option<BTreeSet<i64>> {
    let size = cx.layout.size_of(module, content);
    let is_start = |&at: &i64| {
        matches!(cx.locate(module, content, &address.plus(at)), Spot::Member(Member { within: 0, .. }))
    };
    let offsets = (0..size as i64).step_by(2).map(|at| at - address.offset.constant).filter(is_start);
    let is_small = address.offset.terms.is_empty() && size <= 4 * MAX_POINTER_TARGETS as u64;
    is_small.then(|| offsets.collect()).filter(|offsets: &BTreeSet<_>| !offsets.is_empty())
}

/// A few numbers, one of which `value` surely is.
fn possible_values(cx: &Context, module: &mut Module, body: &Body, value: Value) -> Option<BTreeSet<i64>> {
    let constants = Search { cx, module, body, steps: 0 }.values(value)?;
    let numbers = constants.into_iter().map(|it| Some(i64::from(module.signed_value(it)? as i32)));
    numbers.collect::<Option<BTreeSet<_>>>().filter(|numbers| !numbers.is_empty())
}

struct Search<'a> {
    cx: &'a Context,
    module: &'a mut Module,
    body: &'a Body,
    steps: usize,
}

impl Search<'_> {
    fn values(&mut self, value: Value) -> Option<Vec<ConstId>> {
        let ty = self.body.type_of(self.module, value);
        self.steps += 1;
        let mut values = match (value, self.body.definition(value)) {
            (Value::Const(constant), _) => {
                Vec::from_iter((!self.module[constant].is_undefined()).then_some(constant))
            }
            _ if ty == TypeId::I1 => [false, true].map(|truth| self.module.const_bool(truth)).into(),
            (_, Some(inst)) if self.steps <= MAX_OFFSET_STEPS && self.module[ty].is_int() => {
                match (inst.op, &inst.operands[..]) {
                    (Op::Select, &[_, first, second]) => [self.values(first)?, self.values(second)?].concat(),
                    (Op::Phi, _) => {
                        inst.incoming().map(|(it, _)| self.values(it)).collect::<Option<Vec<_>>>()?.concat()
                    }
                    (Op::Load(_), _) => self.table(accessed(self.module, self.body, inst)?)?,
                    (Op::Binary(BinaryOp::And), &[_, mask])
                        if let Some(mask) = self.module.int_value(mask) =>
                    {
                        let fewer = |&bits: &u64| (bits != 0).then(|| (bits - 1) & mask);
                        let subsets = std::iter::successors(Some(mask), fewer).take(MAX_POINTER_TARGETS + 1);
                        subsets.map(|bits| self.module.const_int(ty, bits)).collect()
                    }
                    (Op::Cast(_) | Op::Freeze, &[source]) => self
                        .values(source)?
                        .into_iter()
                        .map(|it| fold(self.module, inst.op, ty, &[it]))
                        .collect::<Option<_>>()?,
                    (Op::Binary(_), &[left, Value::Const(right)]) => {
                        let lefts = self.values(left)?.into_iter();
                        lefts.map(|it| fold(self.module, inst.op, ty, &[it, right])).collect::<Option<_>>()?
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        values.sort_unstable();
        values.dedup();
        (values.len() <= MAX_POINTER_TARGETS).then_some(values)
    }

    /// The entries of the table that LLVM made of a `switch`.
    fn table(&mut self, (pointer, ty): (Value, TypeId)) -> Option<Vec<ConstId>> {
        let address = Address::of(self.cx, self.module, self.body, pointer);
        let Root::Object(table) = address.root else { return None };
        let table = self.module[self.module.global_value(table)?].as_variable().filter(|it| it.constant)?;
        let entries = self.module[table.initializer?].operands();
        let is_whole = address.offset.granule().is_multiple_of(self.cx.layout.size_of(self.module, ty));
        let is_small = (1..=MAX_POINTER_TARGETS).contains(&entries.len());
        (is_whole && is_small && entries.iter().all(|&entry| self.module[entry].ty == ty))
            .then(|| entries.to_vec())
    }
}
