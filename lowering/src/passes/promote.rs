//! Turning locals into values.

use std::ops::Range;

use shaderbox_ir::{
    BlockId, Body, Builder, CastOp, Cfg, DataLayout, Groups, Inst, InstId, Module, Op, Replacements, Symbol,
    Table, Type, TypeId, Value,
};

use super::bits::read_bits;
use super::blocks::{in_flow_order, remove_unreachable};
use super::idle_loops::remove_idle_loops;
use super::simplify::simplify;
use super::slots::{Slot, cut};
use super::ssa::Ssa;
use crate::limits::MAX_PASS_ROUNDS;

/// Replaces by values each `alloca` that is only loaded and stored at constant offsets, as
/// whatever types. It [simplifies](simplify) and repeats, since a promoted local may have held the
/// address of another, or an index into it.
pub fn promote(module: &mut Module, body: &mut Body) {
    let layout = DataLayout::of(module);
    for _ in 0..MAX_PASS_ROUNDS {
        let has_locals = body.all_insts().any(|inst| matches!(body[inst].op, Op::Alloca { .. }));
        if !(has_locals && (round(module, body, &layout) || remove_idle_loops(module, body))) {
            break;
        }
        simplify(module, body);
    }
}

/// Says whether any local was promoted.
fn round(module: &mut Module, body: &mut Body, layout: &DataLayout) -> bool {
    let cfg = remove_unreachable(body);
    let locals = Locals::find(module, body, layout, &cfg);
    let (mut ssa, mut replacements, mut changed) = (None, Replacements::default(), false);
    for &local in &locals.promotable {
        let uses = locals.uses.of(local);
        let accesses =
            uses.iter().filter_map(|&(inst, offset)| Some((offset, accessed_type(module, body, inst)?)));
        let accesses = accesses.collect();
        let Some(slots) = cut(module, layout, accesses) else { continue };
        let mut rewriter = Rewriter { layout, slots: &slots, events: Vec::new() };
        for &(inst, offset) in uses {
            rewriter.rewrite(&mut Builder::before(module, body, inst), inst, offset, &mut replacements);
        }
        let mut events = rewriter.events;
        events.sort_by_key(|event| event.slot);
        for events in events.chunk_by(|a, b| a.slot == b.slot) {
            let slot = SlotEvents { ty: slots[events[0].slot].ty, name: body[local].name, events };
            slot.resolve(module, body, ssa.get_or_insert_with(|| Ssa::new(&cfg)), &mut replacements);
        }
        uses.iter().for_each(|&(inst, _)| body.remove(inst));
        changed = true;
    }
    replacements.apply(body);
    changed
}

fn accessed_type(module: &Module, body: &Body, inst: InstId) -> Option<TypeId> {
    match body[inst].op {
        Op::Load(_) => Some(body[inst].ty),
        Op::Store(_) => Some(body.type_of(module, body[inst].operands[0])),
        _ => None,
    }
}

/// The locals whose address goes nowhere that cannot be followed.
struct Locals {
    promotable: Vec<InstId>,
    /// Each local itself, the pointers into it and the accesses, with offsets, in flow order.
    uses: Groups<InstId, (InstId, u64)>,
}

impl Locals {
    fn find(module: &Module, body: &Body, layout: &DataLayout, cfg: &Cfg) -> Self {
        let insts = in_flow_order(body, cfg);
        let mut addresses: Table<InstId, Option<(InstId, u64)>> = Table::filled(body.inst_count(), None);
        // Which operand of each instruction is an address that has been followed.
        let mut followed = Table::filled(body.inst_count(), None);
        let (mut promotable, mut uses) = (Vec::new(), Vec::new());
        for &id in &insts {
            let inst = &body[id];
            let operand = usize::from(matches!(inst.op, Op::Store(_)));
            let base = inst.operands.get(operand).and_then(|pointer| addresses[pointer.as_inst()?]);
            let address = match (inst.op, base) {
                (Op::Alloca { .. }, _) => Some((id, 0)),
                (Op::Load(_) | Op::Store(_) | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), _) => base,
                (Op::Gep(source), Some((local, offset))) => {
                    constant_offset(module, layout, source, &inst.operands[1..])
                        .and_then(|added| Some((local, offset.checked_add_signed(added)?)))
                }
                _ => None,
            };
            let Some((local, offset)) = address else { continue };
            addresses[id] = address.filter(|_| !matches!(inst.op, Op::Load(_)));
            followed[id] = Some(operand);
            promotable.extend((local == id).then_some(id));
            uses.push((local, (id, offset)));
        }
        let mut escapes = Table::filled(body.inst_count(), false);
        for &id in &insts {
            let others =
                body[id].operands.iter().enumerate().filter(|&(index, _)| Some(index) != followed[id]);
            others
                .filter_map(|(_, value)| addresses[value.as_inst()?])
                .for_each(|(local, _)| escapes[local] = true);
        }
        promotable.retain(|&local| !escapes[local]);
        Self { promotable, uses: Groups::new(body.inst_count(), &uses) }
    }
}

/// The bytes that a `getelementptr` adds, if its indices are constant.
fn constant_offset(module: &Module, layout: &DataLayout, source: TypeId, indices: &[Value]) -> Option<i64> {
    let scaled = |size: u64, index: i64| i64::try_from(size).ok()?.checked_mul(index);
    let Some((&first, rest)) = indices.split_first() else {
        return Some(0);
    };
    let start = scaled(layout.size_of(module, source), module.signed_value(first)?)?;
    let step = |(offset, ty): (i64, TypeId), &index: &Value| {
        let index = module.signed_value(index)?;
        let added = match module[ty] {
            Type::Struct(_) => scaled(layout.offset_of(module, ty, index as u64), 1)?,
            _ => scaled(layout.stride_of(module, ty), index)?,
        };
        Some((offset.checked_add(added)?, module[ty].member(index as u64)?))
    };
    rest.iter().try_fold((start, source), step).map(|(offset, _)| offset)
}

#[derive(Clone, Copy)]
struct Event {
    slot: usize,
    block: BlockId,
    action: Action,
}

#[derive(Clone, Copy)]
enum Action {
    /// This instruction stands in for the slot's value.
    Read(InstId),
    Write(Value),
}

/// Turns the accesses of one local into reads and writes of its slots.
struct Rewriter<'a> {
    layout: &'a DataLayout,
    slots: &'a [Slot],
    events: Vec<Event>,
}

impl Rewriter<'_> {
    fn rewrite(
        &mut self,
        builder: &mut Builder<'_>,
        inst: InstId,
        offset: u64,
        replacements: &mut Replacements,
    ) {
        let Some(block) = builder.body.block_of(inst) else { return };
        match builder.body[inst].op {
            Op::Load(_) => {
                replacements.insert(inst, self.read(builder, block, offset, builder.body[inst].ty))
            }
            Op::Store(_) => self.write(builder, block, offset, builder.body[inst].operands[0]),
            _ => {}
        }
    }

    /// The slots that a value of this type covers.
    fn covered(&self, module: &Module, start: u64, ty: TypeId) -> Range<usize> {
        let end = start.saturating_add(self.layout.store_size_of(module, ty));
        self.slots.partition_point(|slot| slot.start < start)
            ..self.slots.partition_point(|slot| slot.start < end)
    }

    /// The offset and type of each member, unless the value is a scalar or has a slot as a whole.
    fn members(&self, module: &Module, start: u64, ty: TypeId) -> Option<Vec<(u64, TypeId)>> {
        let count = module[ty].member_count()?;
        if matches!(self.slots[self.covered(module, start, ty)], [slot] if slot.ty == ty) {
            return None;
        }
        (0..count)
            .map(|index| Some((start + self.layout.offset_of(module, ty, index), module[ty].member(index)?)))
            .collect()
    }

    fn read(&mut self, builder: &mut Builder<'_>, block: BlockId, start: u64, ty: TypeId) -> Value {
        if let Some(members) = self.members(builder.module, start, ty) {
            let members: Vec<_> =
                members.into_iter().map(|(start, ty)| self.read(builder, block, start, ty)).collect();
            return builder.compose(ty, &members);
        }
        let covered = self.covered(builder.module, start, ty);
        let read_slot = |slot: usize| {
            let stand_in = builder.body.create(Inst::new(Op::Freeze, self.slots[slot].ty, []));
            self.events.push(Event { slot, block, action: Action::Read(stand_in) });
            Value::Inst(stand_in)
        };
        let parts: smallvec::SmallVec<[_; 2]> = covered.map(read_slot).collect();
        match parts[..] {
            [whole] if builder.type_of(whole) == ty => whole,
            [] => builder.undef(ty),
            _ => read_bits(builder, &parts, 0, ty),
        }
    }

    fn write(&mut self, builder: &mut Builder<'_>, block: BlockId, start: u64, value: Value) {
        let ty = builder.type_of(value);
        if let Some(members) = self.members(builder.module, start, ty) {
            for ((start, _), index) in members.into_iter().zip(0..) {
                let member = builder.extract(value, index);
                self.write(builder, block, start, member);
            }
            return;
        }
        for index in self.covered(builder.module, start, ty) {
            let slot = self.slots[index];
            let part = if slot.ty == ty {
                value
            } else {
                read_bits(builder, &[value], (slot.start - start) as u32 * 8, slot.ty)
            };
            self.events.push(Event { slot: index, block, action: Action::Write(part) });
        }
    }
}

/// All that happens to one slot, in flow order.
struct SlotEvents<'a> {
    ty: TypeId,
    name: Option<Symbol>,
    events: &'a [Event],
}

impl SlotEvents<'_> {
    /// Gives each read the value that reaches it.
    fn resolve(
        &self,
        module: &mut Module,
        body: &mut Body,
        ssa: &mut Ssa<'_>,
        replacements: &mut Replacements,
    ) {
        let (mut assignments, mut from_outside) = (Vec::new(), Vec::new());
        for events in self.events.chunk_by(|a, b| a.block == b.block) {
            let mut current = None;
            for event in events {
                match (event.action, current) {
                    (Action::Write(value), _) => current = Some(value),
                    (Action::Read(read), Some(value)) => replacements.insert(read, value),
                    (Action::Read(read), None) => from_outside.push((read, event.block)),
                }
            }
            assignments.extend(current.map(|value| (events[0].block, value)));
        }
        let mut variable = None;
        for (read, block) in from_outside {
            let value = match assignments[..] {
                [(only, value)] if only != block && ssa.dominators().dominates(only, block) => value,
                _ => {
                    let variable =
                        variable.get_or_insert_with(|| ssa.variable(self.ty, self.name, &assignments));
                    ssa.value_before(module, body, variable, block)
                }
            };
            replacements.insert(read, value);
        }
    }
}
