//! Removing `phi`s and `select`s of pointers, which neither target has.
//!
//! LLVM makes them when it sinks the loads or stores of two branches into one. Each becomes
//! `phi`s or `select`s of plain values: which target, which handle, which element, what indices.
//! An access through one with several targets becomes a `switch` with an access for each.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use shaderbox_ir::{
    BlockId, Body, Cfg, Inst, InstId, Module, Op, Position, Predicate, Replacements, TypeId, Value,
};

use super::choices::{choices, dispatch, twin};
use super::handles::is_constant_buffer;
use super::sum::gcd;
use super::{Address, Emitter, Root, Term, is_flattened, remove_dead_pointers};
use crate::context::Context;
use crate::limits::{Growth, MAX_POINTER_TARGETS};
use crate::{Error, Result};

/// Something that a merged pointer may point into: one of its targets.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pointee {
    /// A variable, or a buffer's handle.
    base: Value,
    is_buffer: bool,
    /// Members are told apart where they will have to be named again.
    member: Option<Member>,
}

/// All of an address but the values of its indices.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Member {
    offset: i64,
    strides: BTreeSet<i64>,
    may_step_back: bool,
}

/// The words of a [`Merge`]: its target's number, the buffer's element, and the offset into a
/// target without members.
const NUMBER: usize = 0;
const ELEMENT: usize = 1;
const OFFSET: usize = 2;

/// A `phi` or `select` of pointers, and the values that take its place.
#[derive(Default)]
struct Merge {
    /// Its place in flow order.
    rank: usize,
    /// The numbers of its targets, each with the merged handle of a buffer.
    targets: Vec<(usize, Option<Value>)>,
    /// A divisor of every offset into a target without members; 0 if that is always zero.
    granule: u64,
    /// The values at [`NUMBER`], [`ELEMENT`] and [`OFFSET`].
    words: Vec<Value>,
    /// The index for each stride of a member.
    indices: BTreeMap<i64, Value>,
}

/// The merges of a function, and their targets by number.
#[derive(Default)]
struct Merges {
    merges: FxHashMap<InstId, Merge>,
    targets: Vec<Pointee>,
    numbers: FxHashMap<Pointee, usize>,
}

/// Removes the merges, comparisons of pointers, and stores that store nothing. Says whether there
/// was a merge.
pub(super) fn resolve(cx: &Context, module: &mut Module, body: &mut Body) -> Result<bool> {
    let (mut insts, growth) = (body.inst_ids(), Growth::of(body));
    let is_merge =
        |&inst: &InstId| matches!(body[inst].op, Op::Phi | Op::Select) && module[body[inst].ty].is_pointer();
    let mut merged: Vec<InstId> = insts.iter().copied().filter(is_merge).collect();
    if merged.len() > 1 {
        let cfg = Cfg::new(body);
        merged.sort_by_key(|&merge| body.block_of(merge).and_then(|block| cfg.rank(block)));
    }
    let mut merges = Merges::default();
    merges.find_targets(cx, module, body, &merged)?;
    merges.make_values(cx, module, body, &merged);

    // Going backwards, a split moves each instruction of a block only once.
    let mut replacements = Replacements::default();
    while let Some(inst) = insts.pop() {
        growth.check(body, inst)?;
        if has_no_effect(module, &body[inst]) {
            body.remove(inst);
        } else if uses_pointer(module, body, &body[inst]) {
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

/// Whether an instruction does something with a pointer, other than to make another.
pub(super) fn uses_pointer(module: &Module, body: &Body, inst: &Inst) -> bool {
    !matches!(inst.op, Op::Phi | Op::Select | Op::Gep(_) | Op::Cast(_) | Op::Binary(_))
        && inst.operands.iter().any(|&operand| module[body.type_of(module, operand)].is_pointer())
}

/// Clang's constructors store `poison`, and LLVM marks unreachable code with a store to it.
fn has_no_effect(module: &Module, inst: &Inst) -> bool {
    matches!(inst.op, Op::Store(_)) && inst.operands.iter().any(|&operand| module.is_undefined(operand))
}

impl Merges {
    fn merge_at(&self, address: &Address) -> Option<InstId> {
        match address.root {
            Root::Other(Value::Inst(inst)) => self.merges.contains_key(&inst).then_some(inst),
            _ => None,
        }
    }

    fn number(&mut self, target: Pointee) -> usize {
        *self.numbers.entry(target).or_insert_with_key(|target| {
            self.targets.push(target.clone());
            self.targets.len() - 1
        })
    }

    /// The number of the start of what a pointer that is not merged points into. An undefined
    /// pointer has none.
    fn start(&mut self, module: &Module, body: &Body, root: Root) -> Option<usize> {
        let (base, is_buffer) = match root {
            Root::Other(Value::Const(_)) => return None,
            Root::Object(base) | Root::Other(base) => (base, false),
            Root::Element { handle, .. } | Root::Constants { handle } => (handle, true),
        };
        let member = (is_buffer || !is_flattened(module, body, base)).then(Member::default);
        Some(self.number(Pointee { base, is_buffer, member }))
    }

    /// The number of the target that lies `step`'s offset on from another.
    fn moved(&mut self, number: usize, step: &Address) -> usize {
        let mut target = self.targets[number].clone();
        if let Some(member) = &mut target.member {
            member.offset = (member.offset.wrapping_add(step.offset.constant) as i32).into();
            member.strides.extend(step.offset.terms.iter().map(|term| term.stride));
            member.may_step_back |= step.may_step_back;
        }
        self.number(target)
    }

    /// The address that the merge `id` takes. A loop's constant step counts as an index.
    fn choice(&self, cx: &Context, module: &mut Module, body: &Body, id: InstId, pointer: Value) -> Address {
        let mut address = Address::of(cx, module, body, pointer);
        let loops = self.merge_at(&address).is_some_and(|it| self.merges[&it].rank >= self.merges[&id].rank);
        if loops && address.offset.constant != 0 {
            let stride = std::mem::take(&mut address.offset.constant);
            address.offset.terms.push(Term { index: module.const_i32(1).into(), stride });
        }
        address
    }

    fn find_targets(
        &mut self,
        cx: &Context,
        module: &mut Module,
        body: &Body,
        merged: &[InstId],
    ) -> Result<()> {
        self.merges
            .extend(merged.iter().zip(0..).map(|(&id, rank)| (id, Merge { rank, ..Merge::default() })));
        let mut followers: FxHashMap<InstId, Vec<(InstId, Address)>> = FxHashMap::default();
        // Each is a merge, with perhaps a target that it has, and a divisor of an offset that it adds.
        let mut findings = Vec::new();
        for &merge in merged {
            for choice in choices(&body[merge]) {
                let address = self.choice(cx, module, body, merge, body[merge].operands[choice]);
                let granule = address.offset.granule();
                if let Some(source) = self.merge_at(&address) {
                    followers.entry(source).or_default().push((merge, address));
                    findings.push((merge, None, granule));
                } else if let Some(start) = self.start(module, body, address.root) {
                    let granule = if self.targets[start].member.is_some() { 0 } else { granule };
                    findings.push((merge, Some(self.moved(start, &address)), granule));
                }
            }
        }
        while let Some((id, target, granule)) = findings.pop() {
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
            for (next, step) in followers.get(&id).into_iter().flatten() {
                findings.push((*next, target.map(|target| self.moved(target, step)), granule));
            }
        }
        Ok(())
    }

    fn make_values(&mut self, cx: &Context, module: &mut Module, body: &mut Body, merged: &[InstId]) {
        for &id in merged {
            let merge = self.merges.entry(id).or_default();
            merge.words = (NUMBER..=OFFSET).map(|_| twin(module, body, id, TypeId::I32).into()).collect();
            for (number, handle) in &mut merge.targets {
                let Pointee { base, is_buffer, ref member } = self.targets[*number];
                for &stride in member.iter().flat_map(|member| &member.strides) {
                    merge.indices.entry(stride).or_insert_with(|| twin(module, body, id, TypeId::I32).into());
                }
                let ty = body.type_of(module, base);
                *handle = is_buffer.then(|| twin(module, body, id, ty).into());
            }
        }
        for &id in merged {
            // A block that leads to a phi twice must give it the same value each time.
            let mut known: FxHashMap<BlockId, Vec<(Value, Value)>> = FxHashMap::default();
            for choice in choices(&body[id]) {
                let from = body[id].operands.get(choice + 1).and_then(|from| from.as_block());
                let first_twin = self.merges[&id].words[NUMBER].as_inst().unwrap_or(id);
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
        let (cx, zero, builder) = (e.cx, e.i32(0), &mut **e);
        let address = self.choice(cx, builder.module, builder.body, id, pointer);
        let (mut words, targets, mut indices) = match self.merge_at(&address).map(|it| &self.merges[&it]) {
            Some(source) => (source.words.clone(), source.targets.clone(), source.indices.clone()),
            None => {
                let Some(start) = self.start(e.module, e.body, address.root) else { return Vec::new() };
                let element = if let Root::Element { index, .. } = address.root { index } else { zero };
                let words = vec![e.i32(start as u32), element, zero];
                (words, vec![(start, Some(self.targets[start].base))], BTreeMap::new())
            }
        };
        let (old_number, mut handles) = (words[NUMBER], FxHashMap::default());
        for &(old, handle) in &targets {
            let new = self.moved(old, &address);
            handles.insert(new, handle);
            if new != old {
                let new = e.i32(new as u32);
                let is_old = (targets.len() > 1).then(|| e.cmp_int(Predicate::Eq, old_number, old as u64));
                words[NUMBER] = is_old.map_or(new, |is_old| e.select(is_old, new, words[NUMBER]));
            }
        }
        let offset = address.offset.emit(e, 1);
        words[OFFSET] = e.sum(words[OFFSET], offset);
        for term in &address.offset.terms {
            let (sum, index) = (indices.entry(term.stride).or_insert(zero), e.word(term.index));
            *sum = e.sum(*sum, index);
        }
        let merge = &self.merges[&id];
        let handles = merge.targets.iter().filter_map(|&(number, twin)| twin.zip(*handles.get(&number)?));
        let indices =
            merge.indices.iter().map(|(stride, &twin)| (twin, *indices.get(stride).unwrap_or(&zero)));
        merge.words.iter().copied().zip(words).chain(handles).chain(indices).collect()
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
        dispatch(e, inst, merge.words[NUMBER], cases, replacements, |e, copy, target| {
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
        let (target, mut address) = (&self.targets[number], address.clone());
        address.root = match handle {
            Some(handle) if is_constant_buffer(e.module, e.type_of(handle)) => Root::Constants { handle },
            Some(handle) => Root::Element { handle, index: merge.words[ELEMENT] },
            None => Root::Object(target.base),
        };
        if let Some(member) = &target.member {
            address.offset.add_constant(member.offset);
            address
                .offset
                .terms
                .extend(member.strides.iter().map(|&stride| Term { index: merge.indices[&stride], stride }));
            address.may_step_back |= member.may_step_back;
        } else if merge.granule != 0 {
            let index = e.over(merge.words[OFFSET], merge.granule);
            address.offset.terms.push(Term { index, stride: merge.granule as i64 });
        }
        address.emit(e, ty)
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
