//! Splitting values into their members.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderbox_ir::{
    Body, Builder, CastOp, Inst, InstId, Module, Op, PathId, Position, Replacements, Table, Type, TypeId,
    Value,
};

use super::bits::read_bits;
use super::blocks::{in_flow_order, remove_unreachable};
use super::lanes::{part_name, pick, select_if};
use crate::limits::MAX_SPLIT_MEMBERS;

/// Computes with the members of structs and arrays, and with the lanes of those vectors that
/// `keep` refuses. A bitcast to or from a vector of `i1` or an odd integer is split too.
///
/// Calls, loads, stores and returns keep their types: their operands are put together by inserts,
/// and their results taken apart by extracts. Parts that nothing uses are left for
/// [`remove_dead_code`](super::remove_dead_code). Says whether anything was split.
pub fn scalarize(module: &mut Module, body: &mut Body, keep: impl Fn(&Module, TypeId) -> bool) -> bool {
    let cfg = remove_unreachable(body);
    let insts = in_flow_order(body, &cfg);
    let mut pass = Scalarizer {
        is_gone: Table::filled(body.inst_count(), false),
        builder: Builder::new(module, body, Position::Before(insts[0])),
        keep: &keep,
        leaf_types: Table::default(),
        leaves: FxHashMap::default(),
        replacements: Replacements::default(),
    };
    insts.iter().for_each(|&id| pass.instruction(id));
    if !insts.iter().any(|&id| pass.is_gone[id]) {
        return false;
    }
    for &id in &insts {
        match pass.is_gone[id] {
            true if pass.builder.body[id].op == Op::Phi => pass.fill_phis(id),
            true => {}
            false => pass.rebuild_operands(id),
        }
    }
    let Scalarizer { is_gone, replacements, .. } = pass;
    insts.into_iter().filter(|&id| is_gone[id]).for_each(|id| body.remove(id));
    replacements.apply(body);
    true
}

struct Scalarizer<'a> {
    builder: Builder<'a>,
    keep: &'a dyn Fn(&Module, TypeId) -> bool,
    /// What each type splits into in the end; a type that stays whole is its only leaf.
    leaf_types: Table<TypeId, Option<Rc<[TypeId]>>>,
    leaves: FxHashMap<Value, Rc<[Value]>>,
    /// The instructions that now exist only as their leaves or their replacement.
    is_gone: Table<InstId, bool>,
    replacements: Replacements,
}

impl Scalarizer<'_> {
    fn leaf_types(&mut self, ty: TypeId) -> Rc<[TypeId]> {
        if let Some(known) = self.leaf_types.entry(ty) {
            return known.clone();
        }
        let leaves: Rc<[_]> = self.split_type(ty).unwrap_or_else(|| vec![ty]).into();
        self.leaf_types[ty].insert(leaves).clone()
    }

    fn split_type(&mut self, ty: TypeId) -> Option<Vec<TypeId>> {
        let shape = self.builder.module[ty].clone();
        if shape.lanes().is_some() && (self.keep)(self.builder.module, ty) {
            return None;
        }
        let mut leaves = Vec::new();
        for index in 0..shape.member_count().filter(|&count| count <= MAX_SPLIT_MEMBERS)? {
            leaves.extend_from_slice(&self.leaf_types(shape.member(index)?));
            if leaves.len() as u64 > MAX_SPLIT_MEMBERS {
                return None;
            }
        }
        Some(leaves)
    }

    fn splits(&mut self, ty: TypeId) -> bool {
        self.builder.module[ty].member_count().is_some() && *self.leaf_types(ty) != [ty]
    }

    fn member_types(&self, ty: TypeId) -> Vec<TypeId> {
        let shape = &self.builder.module[ty];
        (0..shape.member_count().unwrap_or(0)).filter_map(|index| shape.member(index)).collect()
    }

    fn is_gone(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|id| self.is_gone.get(id) == Some(&true))
    }

    /// Runs `build` where `value` has just become available, and so ahead of all its uses.
    fn at_definition<T>(&mut self, value: Value, build: impl FnOnce(&mut Self) -> T) -> T {
        let body = &*self.builder.body;
        let position = value.as_inst().map_or(body.start(body.entry()), |id| body.after(id));
        let saved = std::mem::replace(&mut self.builder.position, position);
        let built = build(self);
        self.builder.position = saved;
        built
    }

    fn leaves(&mut self, value: Value) -> Rc<[Value]> {
        if !self.splits(self.builder.type_of(value)) {
            return [self.replacements.resolve(value)].into();
        }
        if let Some(known) = self.leaves.get(&value) {
            return known.clone();
        }
        let mut leaves = Vec::new();
        self.at_definition(value, |pass| pass.take_apart(value, &mut leaves));
        self.leaves.entry(value).or_insert(leaves.into()).clone()
    }

    fn member(&mut self, whole: Value, index: u32) -> Value {
        let constant =
            whole.as_const().and_then(|whole| self.builder.module.const_member(whole, index.into()));
        constant.map_or_else(|| self.builder.extract(whole, index), Value::Const)
    }

    fn take_apart(&mut self, value: Value, leaves: &mut Vec<Value>) {
        let ty = self.builder.type_of(value);
        if !self.splits(ty) {
            return leaves.push(value);
        }
        for index in 0..self.member_types(ty).len() as u32 {
            let member = self.member(value, index);
            self.take_apart(member, leaves);
        }
    }

    fn put_together(&mut self, ty: TypeId, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        if !self.splits(ty) {
            return leaves.next().unwrap_or_else(|| self.builder.undef(ty));
        }
        let members: Vec<_> =
            self.member_types(ty).into_iter().map(|member| self.put_together(member, leaves)).collect();
        self.builder.compose(ty, &members)
    }

    /// The lanes of any vector; a scalar is its only lane.
    fn lanes(&mut self, value: Value) -> Rc<[Value]> {
        let (ty, leaves) = (self.builder.type_of(value), self.leaves(value));
        match self.builder.module[ty].lanes() {
            Some(lanes) if !self.splits(ty) => (0..lanes).map(|lane| self.member(leaves[0], lane)).collect(),
            _ => leaves,
        }
    }

    fn needs_splitting(&mut self, id: InstId) -> bool {
        let Inst { op, ty, ref operands, .. } = self.builder.body[id];
        let Some(&first) = operands.first() else { return self.splits(ty) && op == Op::Phi };
        let (last, source) = (operands[operands.len() - 1], self.builder.type_of(first));
        let is_odd = |ty| match self.builder.module[ty] {
            Type::Int(bits) => !matches!(bits, 16 | 32 | 64),
            ref other => matches!(other, Type::Vector(TypeId::I1, _)),
        };
        match op {
            Op::Cast(CastOp::Bitcast) if is_odd(ty) || is_odd(source) => true,
            Op::ExtractValue(_) => self.is_gone(first) && self.splits(source),
            Op::ExtractElement if self.builder.module.int_value(last).is_some() => {
                (self.is_gone(first) || first.as_const().is_some()) && self.splits(source)
            }
            Op::Phi | Op::InsertValue(_) => self.splits(ty),
            Op::Binary(_)
            | Op::FNeg
            | Op::Freeze
            | Op::Cast(_)
            | Op::Cmp(_)
            | Op::Select
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector => self.splits(ty) || self.splits(source),
            _ => false,
        }
    }

    fn instruction(&mut self, id: InstId) {
        if !self.needs_splitting(id) {
            return;
        }
        let inst = self.builder.body[id].clone();
        (self.builder.position, self.builder.line) = (Position::Before(id), inst.line);
        let is_by_leaf = matches!(inst.op, Op::Phi | Op::ExtractValue(_) | Op::InsertValue(_))
            || self.builder.module[inst.ty].is_aggregate();
        let parts = if is_by_leaf { self.by_leaf(&inst) } else { self.by_lane(&inst) };
        self.is_gone[id] = true;
        if self.splits(inst.ty) {
            self.leaves.insert(id.into(), parts.into());
        } else if is_by_leaf || self.builder.module[inst.ty].lanes().is_none() {
            self.replacements.insert(id, parts[0]);
        } else {
            self.replacements.insert(id, self.builder.compose(inst.ty, &parts));
        }
    }

    /// A copy of `inst` for one of its parts.
    fn part(
        &mut self,
        inst: &Inst,
        index: usize,
        ty: TypeId,
        operands: impl IntoIterator<Item = Value>,
    ) -> Value {
        let name = part_name(self.builder.module, inst.name, index);
        let part = Inst { name, flags: inst.flags, line: inst.line, ..Inst::new(inst.op, ty, operands) };
        self.builder.body.insert(self.builder.position, part).into()
    }

    fn by_leaf(&mut self, inst: &Inst) -> Vec<Value> {
        let types = self.leaf_types(inst.ty);
        let operands = if inst.op == Op::Phi { &[][..] } else { &inst.operands };
        let leaves: Vec<_> = operands.iter().map(|&operand| self.leaves(operand)).collect();
        match inst.op {
            Op::ExtractValue(path) => leaves[0][self.first_leaf(inst, path)..][..types.len()].to_vec(),
            Op::InsertValue(path) => {
                let mut all = leaves[0].to_vec();
                all[self.first_leaf(inst, path)..][..leaves[1].len()].copy_from_slice(&leaves[1]);
                all
            }
            _ => self.zip(inst, &types, &leaves),
        }
    }

    /// The index of the first leaf of the member that an extract or insert names.
    fn first_leaf(&mut self, inst: &Inst, path: PathId) -> usize {
        let (mut ty, mut first) = (self.builder.type_of(inst.operands[0]), 0);
        for step in 0..self.builder.module[path].len() {
            let index = self.builder.module[path][step] as usize;
            let members = self.member_types(ty);
            first += members[..index].iter().map(|&member| self.leaf_types(member).len()).sum::<usize>();
            ty = members[index];
        }
        first
    }

    /// A part for each type, from the operands' parts; a select's one condition serves them all.
    fn zip(&mut self, inst: &Inst, types: &[TypeId], operands: &[Rc<[Value]>]) -> Vec<Value> {
        let operands_at = |index: usize| operands.iter().map(move |parts| parts[index.min(parts.len() - 1)]);
        types.iter().enumerate().map(|(index, &ty)| self.part(inst, index, ty, operands_at(index))).collect()
    }

    fn by_lane(&mut self, inst: &Inst) -> Vec<Value> {
        let lanes: Vec<_> = inst.operands.iter().map(|&operand| self.lanes(operand)).collect();
        let (scalar, count) =
            (self.builder.module.scalar_type(inst.ty), self.builder.module[inst.ty].lanes().unwrap_or(1));
        let builder = &mut self.builder;
        match inst.op {
            Op::ExtractElement => vec![pick(builder, &lanes[0], lanes[1][0])],
            Op::InsertElement => {
                let replace = |(&old, lane)| select_if(builder, lanes[2][0], lane, lanes[1][0], old);
                lanes[0].iter().zip(0..).map(replace).collect()
            }
            Op::ShuffleVector => {
                let both = [&lanes[0][..], &lanes[1][..]].concat();
                lanes[2].iter().map(|&index| pick(builder, &both, index)).collect()
            }
            Op::Cast(CastOp::Bitcast) if let Some(width) = builder.module[scalar].bits() => {
                let source_width = width * count / lanes[0].len() as u32;
                let read = |lane: u32| {
                    let (first, end) =
                        (lane * width / source_width, ((lane + 1) * width).div_ceil(source_width));
                    read_bits(
                        builder,
                        &lanes[0][first as usize..end as usize],
                        lane * width % source_width,
                        scalar,
                    )
                };
                (0..count).map(read).collect()
            }
            _ => self.zip(inst, &vec![scalar; count as usize], &lanes),
        }
    }

    fn fill_phis(&mut self, id: InstId) {
        let parts = self.leaves(id.into());
        for (value, from) in self.builder.body[id].incoming().collect::<Vec<_>>() {
            for (phi, &leaf) in parts.iter().filter_map(|part| part.as_inst()).zip(&*self.leaves(value)) {
                self.builder.body[phi].push_pair(leaf, from);
            }
        }
    }

    /// Puts together each split operand of an instruction that stays.
    fn rebuild_operands(&mut self, id: InstId) {
        for index in 0..self.builder.body[id].operands.len() {
            let value = self.builder.body[id].operands[index];
            if let Value::Inst(split) = value
                && self.is_gone(value)
                && self.replacements.resolve(value) == value
            {
                let (leaves, ty) = (self.leaves(value), self.builder.type_of(value));
                self.builder.line = self.builder.body[split].line;
                let whole =
                    self.at_definition(value, |pass| pass.put_together(ty, &mut leaves.iter().copied()));
                self.replacements.insert(split, whole);
            }
        }
    }
}
