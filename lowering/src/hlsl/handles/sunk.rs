//! Undoing the optimiser's merging of accesses to different resources.
//!
//! LLVM turns `if (c) A[i] = x; else B[i] = x;` into one `getpointer` on a choice of handles.
//! Here that gets its branches back. Where the optimiser has not been, such a choice is the
//! source's own, and is left for [`super::merge`] to refuse.

use rustc_hash::FxHashMap;
use shaderbox_ir::{Body, Call, Inst, InstId, Module, Op, Replacements, TypeId, Value};

use super::{INDEX, binding, handle_kind, is_counter, is_single, states_binding};
use crate::Result;
use crate::context::Context;
use crate::hlsl::choices::{choices, dispatch, twin};
use crate::hlsl::{Emitter, Intrinsic};
use crate::limits::{Growth, MAX_POINTER_TARGETS};
use crate::passes::pick;

/// A list of instructions for each `phi` or `select` of handles.
type ByMerge = FxHashMap<InstId, Vec<InstId>>;

/// Gives each access a handle of one binding; a `getpointer` becomes a choice of pointers. Says
/// whether there was one.
pub fn separate(cx: &Context, module: &mut Module, body: &mut Body) -> Result<bool> {
    let growth = Growth::of(body);
    let is_merge =
        |inst: &Inst| matches!(inst.op, Op::Phi | Op::Select) && !handle_kind(module, inst.ty).is_empty();
    let (mut neighbours, mut accesses) = (ByMerge::default(), Vec::new());
    for id in body.all_insts() {
        let inst = &body[id];
        if is_merge(inst) {
            neighbours.entry(id).or_default();
            for source in inst.operands.iter().filter_map(|it| it.as_inst()).filter(|&it| is_merge(&body[it]))
            {
                neighbours.entry(id).or_default().push(source);
                neighbours.entry(source).or_default().push(id);
            }
        } else if is_access(cx, module, inst) {
            accesses.extend(
                inst.operands[0].as_inst().filter(|&it| is_merge(&body[it])).map(|merge| (id, merge)),
            );
        }
    }
    if accesses.is_empty() || !is_optimised(cx, module, body) {
        return Ok(false);
    }
    let (mut webs, mut twins, mut replacements) = (Vec::new(), FxHashMap::default(), Replacements::default());
    // Going backwards, a split moves each instruction of a block only once.
    for (access, merge) in accesses.into_iter().rev() {
        if let Some(web) = Web::around(cx, module, body, merge, &mut neighbours) {
            twins.extend(
                web.twins(cx, module, body).into_iter().map(|(merge, pair)| (merge, (webs.len(), pair))),
            );
            webs.push(web);
        }
        if let Some(&(web, pair)) = twins.get(&merge) {
            growth.check(body, access)?;
            let e = &mut Emitter::before(cx, module, body, access);
            webs[web].rewrite(e, access, pair, &mut replacements);
        }
    }
    replacements.apply(body);
    Ok(!webs.is_empty())
}

/// Clang marks no call as `tail`; the optimiser marks most.
fn is_optimised(cx: &Context, module: &Module, body: &Body) -> bool {
    body.all_insts()
        .map(|id| &body[id])
        .any(|inst| matches!(inst.op, Op::Call(Call { tail: Some(_), .. })) && is_access(cx, module, inst))
}

fn is_access(cx: &Context, module: &Module, inst: &Inst) -> bool {
    use Intrinsic::*;
    matches!(cx.intrinsic(module, inst), Some(GetPointer | UpdateCounter | Dimensions))
}

/// The call that has a handle's index: for a counter, its buffer's.
fn indexed_call(cx: &Context, module: &Module, body: &Body, call: InstId) -> InstId {
    let buffer = is_counter(cx, module, &body[call]).then(|| body[call].operands[0].as_inst());
    buffer.flatten().unwrap_or(call)
}

/// The `phi`s and `select`s that pass handles to each other, and a call for each of their bindings.
#[derive(Default)]
struct Web {
    merges: Vec<InstId>,
    bindings: Vec<InstId>,
}

impl Web {
    /// Takes the web of `start` out of `neighbours`. Gives it if all its handles come from calls.
    fn around(
        cx: &Context,
        module: &Module,
        body: &Body,
        start: InstId,
        neighbours: &mut ByMerge,
    ) -> Option<Self> {
        let (mut web, mut reached) = (Self::default(), vec![start]);
        while let Some(merge) = reached.pop() {
            if let Some(others) = neighbours.remove(&merge) {
                web.merges.push(merge);
                reached.extend(others);
            }
        }
        let sources = web
            .merges
            .iter()
            .flat_map(|&merge| choices(&body[merge]).map(move |at| body[merge].operands[at]));
        let calls: Vec<_> = sources
            .filter_map(Value::as_inst)
            .filter(|&it| !matches!(body[it].op, Op::Phi | Op::Select))
            .collect();
        for call in calls {
            let is_known = states_binding(cx, module, &body[indexed_call(cx, module, body, call)]);
            if !is_known || web.bindings.len() > MAX_POINTER_TARGETS {
                return None;
            }
            web.bindings.extend(web.number_of(body, call).is_none().then_some(call));
        }
        (!web.bindings.is_empty()).then_some(web)
    }

    fn number_of(&self, body: &Body, call: InstId) -> Option<usize> {
        self.bindings.iter().position(|&other| binding(body, other) == binding(body, call))
    }

    /// For each merge, one of the bindings' numbers and one of the handles' indices.
    fn twins(&self, cx: &Context, module: &mut Module, body: &mut Body) -> FxHashMap<InstId, [InstId; 2]> {
        let pair = |&merge: &InstId| (merge, [(); 2].map(|()| twin(module, body, merge, TypeId::I32)));
        let twins: FxHashMap<_, _> = self.merges.iter().map(pair).collect();
        for &merge in &self.merges {
            for choice in choices(&body[merge]) {
                let Some(source) = body[merge].operands[choice].as_inst() else { continue };
                let values = twins.get(&source).map(|pair| pair.map(Value::from)).unwrap_or_else(|| {
                    let number = self.number_of(body, source).unwrap_or(0);
                    let index = body[indexed_call(cx, module, body, source)].operands[INDEX];
                    [module.const_i32(number as u32).into(), index]
                });
                twins[&merge]
                    .into_iter()
                    .zip(values)
                    .for_each(|(twin, value)| body[twin].operands[choice] = value);
            }
        }
        twins
    }

    fn rewrite(
        &self,
        e: &mut Emitter,
        access: InstId,
        [number, index]: [InstId; 2],
        replacements: &mut Replacements,
    ) {
        let adapt =
            |e: &mut Emitter, copy: &mut Inst, call| copy.operands[0] = handle_like(e, call, index.into());
        if !e.module[e.body[access].ty].is_pointer() {
            let cases = self.bindings.iter().copied().enumerate();
            dispatch(e, access, number.into(), cases, replacements, adapt);
            return;
        }
        let pointer = |&call: &InstId| {
            let (mut copy, position) = (e.body[access].clone(), e.position);
            adapt(e, &mut copy, call);
            Value::Inst(e.body.insert(position, copy))
        };
        let pointers: Vec<_> = self.bindings.iter().map(pointer).collect();
        let chosen = pick(e, &pointers, number.into());
        e.replace(access, chosen, replacements);
    }
}

/// A handle of the binding of `call`, for the element `index`. The lanes that took different
/// branches now differ in that index, so it is not uniform.
fn handle_like(e: &mut Emitter, call: InstId, index: Value) -> Value {
    let (mut copy, position) = (e.body[call].clone(), e.position);
    match indexed_call(e.cx, e.module, e.body, call) {
        buffer if buffer != call => copy.operands[0] = handle_like(e, buffer, index),
        _ if is_single(e.module, &copy) => copy.operands[INDEX] = e.i32(0),
        _ => copy.operands[INDEX] = e.intrinsic(Intrinsic::NonUniformIndex, TypeId::I32, &[index]),
    }
    e.body.insert(position, copy).into()
}
