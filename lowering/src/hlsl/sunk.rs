//! Undoing the optimiser's merging of accesses to different resources.
//!
//! LLVM turns `if (c) A[i] = x; else B[i] = x;` into one `getpointer` on a choice of handles.
//! Here that becomes a choice of pointers, for which [`super::pointers`] makes the branches again.
//! A choice of handles that the source itself makes is left for [`super::handles`] to refuse.

use rustc_hash::FxHashMap;
use shaderbox_ir::{Body, Call, Inst, InstId, Module, Op, Replacements, TypeId, Value};

use super::handles::{INDEX, binding};
use super::pointers::{choices, twin};
use super::{Emitter, Intrinsic, handle_kind};
use crate::limits::MAX_POINTER_TARGETS;
use crate::pipeline::Context;

/// The `phi`s and `select`s that pass handles to each other, and a call for each of their bindings.
#[derive(Default)]
struct Web {
    merges: Vec<InstId>,
    bindings: Vec<InstId>,
    /// Whether each handle comes from a call, and there are not too many.
    is_known: bool,
}

pub(super) fn choose_pointers(cx: &Context, module: &mut Module, body: &mut Body) {
    let is_merge =
        |inst: &Inst| matches!(inst.op, Op::Phi | Op::Select) && !handle_kind(module, inst.ty).is_empty();
    let (mut neighbours, mut accesses) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    let mut starts = Vec::new();
    for id in body.all_insts() {
        let inst = &body[id];
        let sources = inst.operands.iter().filter_map(|it| it.as_inst()).filter(|&it| is_merge(&body[it]));
        for source in sources {
            if is_merge(inst) {
                neighbours.entry(id).or_default().push(source);
                neighbours.entry(source).or_default().push(id);
            } else if is_optimised_access(cx, module, inst) {
                accesses.entry(source).or_default().push(id);
                neighbours.entry(source).or_default();
                starts.push(source);
            }
        }
    }
    let mut replacements = Replacements::default();
    for start in starts {
        let web = Web::around(cx, module, body, start, &mut neighbours);
        if web.is_known && web.bindings.len() > 1 {
            let twins = web.twins(module, body);
            for merge in &web.merges {
                for &access in accesses.get(merge).into_iter().flatten() {
                    let e = &mut Emitter::before(cx, module, body, access);
                    let pointer = web.pointer(e, access, twins[merge]);
                    e.replace(access, pointer, &mut replacements);
                }
            }
        }
    }
    replacements.apply(body);
}

/// Clang marks no call as `tail`; the optimiser marks all that it can.
fn is_optimised_access(cx: &Context, module: &Module, inst: &Inst) -> bool {
    matches!(inst.op, Op::Call(Call { tail: Some(_), .. }))
        && cx.intrinsic(module, inst) == Some(Intrinsic::GetPointer)
}

impl Web {
    /// Takes the web of `start` out of `neighbours`.
    fn around(
        cx: &Context,
        module: &Module,
        body: &Body,
        start: InstId,
        neighbours: &mut FxHashMap<InstId, Vec<InstId>>,
    ) -> Self {
        let (mut web, mut reached) = (Self { is_known: true, ..Self::default() }, vec![start]);
        while let Some(merge) = reached.pop() {
            let Some(others) = neighbours.remove(&merge) else { continue };
            web.merges.push(merge);
            reached.extend(others);
            for source in choices(&body[merge]).filter_map(|choice| body[merge].operands[choice].as_inst()) {
                if !web.is_known || matches!(body[source].op, Op::Phi | Op::Select) {
                    continue;
                }
                let is_bound = matches!(
                    cx.intrinsic(module, &body[source]),
                    Some(Intrinsic::Handle | Intrinsic::ImplicitHandle)
                );
                let is_fixed = || {
                    [0, 1, 2, 4].iter().all(|&argument| body[source].operands[argument].as_const().is_some())
                };
                web.is_known = is_bound && is_fixed() && web.bindings.len() < MAX_POINTER_TARGETS;
                if web.is_known && web.number_of(body, source).is_none() {
                    web.bindings.push(source);
                }
            }
        }
        web
    }

    fn number_of(&self, body: &Body, call: InstId) -> Option<usize> {
        self.bindings.iter().position(|&other| binding(body, other) == binding(body, call))
    }

    /// For each merge, one of the bindings' numbers and one of the handles' indices.
    fn twins(&self, module: &mut Module, body: &mut Body) -> FxHashMap<InstId, [InstId; 2]> {
        let pair = |&merge: &InstId| (merge, [(); 2].map(|()| twin(module, body, merge, TypeId::I32)));
        let twins: FxHashMap<_, _> = self.merges.iter().map(pair).collect();
        for &merge in &self.merges {
            for choice in choices(&body[merge]) {
                let Some(source) = body[merge].operands[choice].as_inst() else { continue };
                let values = twins.get(&source).map(|pair| pair.map(Value::from)).unwrap_or_else(|| {
                    let number = self.number_of(body, source).unwrap_or(0);
                    [module.const_i32(number as u32).into(), body[source].operands[INDEX]]
                });
                twins[&merge]
                    .into_iter()
                    .zip(values)
                    .for_each(|(twin, value)| body[twin].operands[choice] = value);
            }
        }
        twins
    }

    /// What `access` gives, as a choice among pointers into each binding.
    fn pointer(&self, e: &mut Emitter, access: InstId, [number, index]: [InstId; 2]) -> Value {
        let position = e.position;
        let into_binding = |&call: &InstId| {
            let (mut handle, mut pointer) = (e.body[call].clone(), e.body[access].clone());
            let is_single = e.module.int_value(handle.operands[2]) == Some(1);
            handle.operands[INDEX] = if is_single { e.i32(0) } else { index.into() };
            pointer.operands[0] = e.body.insert(position, handle).into();
            Value::Inst(e.body.insert(position, pointer))
        };
        let pointers: Vec<_> = self.bindings.iter().map(into_binding).collect();
        e.choose(number.into(), &pointers)
    }
}
