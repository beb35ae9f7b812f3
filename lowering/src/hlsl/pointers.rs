//! Removing `phi`s and `select`s of pointers, which neither target has.
//!
//! LLVM makes them when it sinks the loads or stores of two branches into one. Each becomes
//! `phi`s or `select`s of plain values: which target, which handle, which element, what offset.
//! An access through one with several targets becomes a `switch` with an access for each.

use rustc_hash::FxHashMap;
use shaderbox_ir::{
    BlockId, Body, CastOp, Inst, InstId, Module, Op, Position, Predicate, Replacements, TypeId, Value,
};

use super::address::{gcd, is_constant_buffer};
use super::flatten::is_flattened;
use super::{Address, Emitter, Intrinsic, Root, remove_dead_pointers};
use crate::limits::MAX_POINTER_TARGETS;
use crate::pipeline::Context;
use crate::{Error, Result};

/// Something that a merged pointer may point into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Target {
    /// A variable, or a buffer's handle.
    base: Value,
    is_buffer: bool,
    /// The member's offset. Members are told apart where they will have to be named again.
    offset: i64,
}

/// A `phi` or `select` of pointers, and the values that take its place.
#[derive(Default)]
struct Merge {
    /// The numbers of its targets, each with the merged handle of a buffer.
    targets: Vec<(usize, Option<Value>)>,
    /// A divisor of every offset; 0 if that is always zero.
    granule: u64,
    /// The target's number, the buffer's element, and the offset.
    words: Vec<Value>,
}

#[derive(Default)]
struct Merges {
    merges: FxHashMap<InstId, Merge>,
    targets: Vec<Target>,
    numbers: FxHashMap<Target, usize>,
}

/// Removes the merges, comparisons of pointers, and stores that store nothing. Says whether there
/// was a merge.
pub(super) fn resolve(cx: &Context, module: &mut Module, body: &mut Body) -> Result<bool> {
    let mut insts = body.inst_ids();
    let is_merge =
        |&inst: &InstId| matches!(body[inst].op, Op::Phi | Op::Select) && module[body[inst].ty].is_pointer();
    let merged: Vec<InstId> = insts.iter().copied().filter(is_merge).collect();
    let mut merges = Merges::default();
    merges.find_targets(cx, module, body, &merged)?;
    merges.make_values(cx, module, body, &merged);

    // Going backwards, a split moves each instruction of a block only once.
    let mut replacements = Replacements::default();
    while let Some(inst) = insts.pop() {
        if has_no_effect(module, &body[inst]) {
            body.remove(inst);
        } else if !matches!(body[inst].op, Op::Phi | Op::Select | Op::Gep(_) | Op::Cast(_)) {
            let mut e = Emitter::before(cx, module, body, inst);
            match merges.resolve_operand(&mut e, inst, &mut replacements) {
                Some(copies) => insts.extend(copies),
                None => compare_offsets(&mut e, inst, &mut replacements),
            }
        }
    }
    replacements.apply(body);
    if !merged.is_empty() {
        remove_dead_pointers(cx, module, body);
    }
    Ok(!merged.is_empty())
}

/// Clang's constructors store `poison`, and LLVM marks unreachable code with a store to it.
fn has_no_effect(module: &Module, inst: &Inst) -> bool {
    matches!(inst.op, Op::Store(_)) && inst.operands.iter().any(|&operand| module.is_undefined(operand))
}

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

impl Merges {
    fn merge_at(&self, address: &Address) -> Option<InstId> {
        match address.root {
            Root::Other(Value::Inst(inst)) => self.merges.contains_key(&inst).then_some(inst),
            _ => None,
        }
    }

    /// The number of the target of a pointer that is not merged, whose offset is left to count
    /// from there. An undefined pointer has none.
    fn number(&mut self, module: &Module, body: &Body, address: &mut Address) -> Option<usize> {
        let (base, is_buffer) = match address.root {
            Root::Other(Value::Const(_)) => return None,
            Root::Object(base) | Root::Other(base) => (base, false),
            Root::Element { handle, .. } | Root::Constants { handle } => (handle, true),
        };
        let is_flat = !is_buffer && is_flattened(module, body, base);
        let offset = if is_flat { 0 } else { std::mem::take(&mut address.offset.constant) };
        let target = Target { base, is_buffer, offset };
        Some(*self.numbers.entry(target).or_insert_with(|| {
            self.targets.push(target);
            self.targets.len() - 1
        }))
    }

    fn find_targets(&mut self, cx: &Context, module: &Module, body: &Body, merged: &[InstId]) -> Result<()> {
        self.merges.extend(merged.iter().map(|&merge| (merge, Merge::default())));
        let mut followers: FxHashMap<InstId, Vec<InstId>> = FxHashMap::default();
        let mut news = Vec::new();
        for &merge in merged {
            for choice in choices(&body[merge]) {
                let mut address = Address::of(cx, module, body, body[merge].operands[choice]);
                let target = match self.merge_at(&address) {
                    Some(source) => {
                        followers.entry(source).or_default().push(merge);
                        None
                    }
                    None => self.number(module, body, &mut address),
                };
                news.push((merge, target, address.offset.granule()));
            }
        }
        while let Some((id, target, granule)) = news.pop() {
            let merge = self.merges.entry(id).or_default();
            let target = target.filter(|&target| !merge.targets.contains(&(target, None)));
            let granule = gcd(merge.granule, granule);
            if target.is_none() && granule == merge.granule {
                continue;
            }
            merge.granule = granule;
            merge.targets.extend(target.map(|target| (target, None)));
            if merge.targets.len() > MAX_POINTER_TARGETS {
                let message =
                    format!("this pointer has over {MAX_POINTER_TARGETS} targets; index one array instead");
                return Err(Error::limit(body[id].line, message));
            }
            news.extend(followers.get(&id).into_iter().flatten().map(|&next| (next, target, granule)));
        }
        Ok(())
    }

    fn make_values(&mut self, cx: &Context, module: &mut Module, body: &mut Body, merged: &[InstId]) {
        for &id in merged {
            let merge = self.merges.entry(id).or_default();
            merge.words = (0..3).map(|_| twin(module, body, id, TypeId::I32).into()).collect();
            for (number, handle) in &mut merge.targets {
                let Target { base, is_buffer, .. } = self.targets[*number];
                let ty = body.type_of(module, base);
                *handle = is_buffer.then(|| twin(module, body, id, ty).into());
            }
        }
        for &id in merged {
            // A block that leads to a phi twice must give it the same value each time.
            let mut known: FxHashMap<BlockId, Vec<(Value, Value)>> = FxHashMap::default();
            for choice in choices(&body[id]) {
                let from = body[id].operands.get(choice + 1).and_then(|from| from.as_block());
                let first_twin = self.merges[&id].words[0].as_inst().unwrap_or(id);
                let position = from.map_or(Position::Before(first_twin), |from| body.before_terminator(from));
                let parts = from.and_then(|from| known.remove(&from)).unwrap_or_else(|| {
                    let pointer = body[id].operands[choice];
                    self.parts(&mut Emitter::new(cx, module, body, position), id, pointer)
                });
                for (twin, value) in parts.iter().filter_map(|&(twin, value)| Some((twin.as_inst()?, value)))
                {
                    body[twin].operands[choice] = value;
                }
                known.extend(from.map(|from| (from, parts)));
            }
        }
    }

    /// What each twin of a merge takes where the merge takes `pointer`.
    fn parts(&mut self, e: &mut Emitter, id: InstId, pointer: Value) -> Vec<(Value, Value)> {
        let mut address = Address::of(e.cx, e.module, e.body, pointer);
        let (mut words, handles) = match self.merge_at(&address) {
            Some(source) => (self.merges[&source].words.clone(), self.merges[&source].targets.clone()),
            None => {
                let Some(number) = self.number(e.module, e.body, &mut address) else { return Vec::new() };
                let element = if let Root::Element { index, .. } = address.root { index } else { e.i32(0) };
                (
                    vec![e.i32(number as u32), element, e.i32(0)],
                    vec![(number, Some(self.targets[number].base))],
                )
            }
        };
        let offset = address.offset.emit(e, 1);
        words[2] = e.sum(words[2], offset);
        let merge = &self.merges[&id];
        let handles = merge
            .targets
            .iter()
            .filter_map(|&(number, twin)| twin.zip(handles.iter().find(|(other, _)| *other == number)?.1));
        merge.words.iter().copied().zip(words).chain(handles).collect()
    }

    /// Replaces the first merged pointer that `inst` uses. Gives the instructions that then stand
    /// for it, or `None` if it uses none.
    fn resolve_operand(
        &self,
        e: &mut Emitter,
        inst: InstId,
        replacements: &mut Replacements,
    ) -> Option<Vec<InstId>> {
        if self.merges.is_empty() {
            return None;
        }
        let (position, address, merge) =
            e.body[inst].operands.iter().enumerate().find_map(|(position, &operand)| {
                let address = Address::of(e.cx, e.module, e.body, operand);
                let merge = &self.merges[&self.merge_at(&address)?];
                (!merge.targets.is_empty()).then_some((position, address, merge))
            })?;
        let ty = e.type_of(e.body[inst].operands[position]);
        if let [target] = merge.targets[..] {
            e.body[inst].operands[position] = self.rebuild(e, merge, target, &address, ty);
            return Some(vec![inst]);
        }
        let cases = merge.targets.iter().map(|&target| (target.0, target));
        dispatch(e, inst, merge.words[0], cases, replacements, |e, copy, target| {
            copy.operands[position] = self.rebuild(e, merge, target, &address, ty);
        })
    }

    /// The pointer of type `ty` that is `address` when its merge points into `target`.
    fn rebuild(
        &self,
        e: &mut Emitter,
        merge: &Merge,
        (number, handle): (usize, Option<Value>),
        address: &Address,
        ty: TypeId,
    ) -> Value {
        let target = self.targets[number];
        let mut pointer = match handle {
            Some(handle) => {
                let is_whole = is_constant_buffer(e.module, e.type_of(handle));
                let element = if is_whole { e.i32(0) } else { merge.words[1] };
                e.intrinsic(Intrinsic::GetPointer, ty, &[handle, element])
            }
            None => e.cast(CastOp::AddrSpaceCast, target.base, ty),
        };
        pointer = e.displace(pointer, target.offset + address.offset.constant);
        if merge.granule != 0 {
            let steps = e.over(merge.words[2], merge.granule);
            pointer = e.advance(pointer, steps, merge.granule);
        }
        address.offset.terms.iter().fold(pointer, |pointer, term| {
            let index = e.word(term.index);
            let steps = e.times(index, term.stride.signum());
            e.advance(pointer, steps, term.stride.unsigned_abs())
        })
    }
}

/// Compares pointers into one variable by their offsets, as loops over arrays do.
fn compare_offsets(e: &mut Emitter, inst: InstId, replacements: &mut Replacements) {
    let (Op::Cmp(predicate), &[left, right]) = (e.body[inst].op, &e.body[inst].operands[..]) else { return };
    if !e.module[e.type_of(left)].is_pointer() {
        return;
    }
    let [left, right] = [left, right].map(|pointer| Address::of(e.cx, e.module, e.body, pointer));
    let result = match (left.root, right.root) {
        _ if left.root == right.root => {
            let (left, right) = (left.offset.emit(e, 1), right.offset.emit(e, 1));
            e.cmp(predicate, left, right)
        }
        (Root::Object(_), Root::Object(_)) => e.module.const_bool(predicate == Predicate::Ne).into(),
        _ => return,
    };
    e.replace(inst, result, replacements);
}
