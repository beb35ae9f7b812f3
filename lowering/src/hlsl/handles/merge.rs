//! Making every handle a call, by choosing among indices in place of handles.

use rustc_hash::FxHashMap;
use shaderbox_container::dxil::resource_name;
use shaderbox_ir::{Body, Inst, InstId, Module, Op, Replacements, Table, TypeId, Value};

use super::flow::Flow;
use super::{INDEX, NAME, binding, handle_kind, is_counter, is_single};
use crate::context::Context;
use crate::hlsl::choices::{choices, twin};
use crate::hlsl::{Emitter, Intrinsic, remove_dead_pointers};
use crate::{Error, Result};

/// Replaces each `phi`, `select` and load of a handle. Fails if one may be of two bindings.
pub fn resolve(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let is_handle = |inst: &InstId| !handle_kind(module, body[*inst].ty).is_empty();
    let makes_handle =
        |inst: &InstId| cx.intrinsic(module, &body[*inst]).is_some_and(Intrinsic::makes_handle);
    let (calls, others): (Vec<_>, Vec<_>) = body.all_insts().filter(is_handle).partition(makes_handle);
    if !others.is_empty() {
        let origins = find_origins(cx, module, body, &calls)?;
        merge_indices(cx, module, body, &origins, &others);
        remove_dead_pointers(cx, module, body);
    }
    Ok(())
}

/// For each instruction that passes a handle on, one of the calls that it may come from.
type Origins = Table<InstId, Option<InstId>>;

fn find_origins(cx: &Context, module: &Module, body: &Body, calls: &[InstId]) -> Result<Origins> {
    let mut flow = Flow::new(cx, module, body);
    let mut origins = Table::filled(body.inst_count(), None);
    let mut reached: Vec<_> = calls.iter().rev().map(|&call| (call, call)).collect();
    while let Some((inst, origin)) = reached.pop() {
        match origins[inst] {
            Some(other) if binding(body, other) != binding(body, origin) => {
                let [first, second] = [other, origin].map(|call| describe(module, &body[call]));
                let message = format!(
                    "this handle may be {first} or {second}; make them one array, or use each in its \
                     own branch"
                );
                return Err(Error::unsupported(body[inst].line, message));
            }
            Some(_) => continue,
            None => origins[inst] = Some(origin),
        }
        let passes_on =
            |next: &InstId| matches!(body[*next].op, Op::Phi | Op::Select | Op::Store(_) | Op::Load(_));
        let followers = flow.followers(cx, module, body, inst);
        reached.extend(followers.into_iter().filter(passes_on).map(|next| (next, origin)));
    }
    Ok(origins)
}

fn describe(module: &Module, call: &Inst) -> String {
    let name =
        call.operands.get(NAME).and_then(|&name| resource_name(module, name)).filter(|name| !name.is_empty());
    let name = name.map_or_else(|| [b"%", module.bytes(call.name)].concat(), |name| name.to_vec());
    match &name[..] {
        b"%" => format!("the resource of line {}", call.line),
        name => format!("`{}` (line {})", name.escape_ascii(), call.line),
    }
}

fn merge_indices(cx: &Context, module: &mut Module, body: &mut Body, origins: &Origins, others: &[InstId]) {
    let carriers: Vec<_> = others.iter().filter_map(|&inst| Some((inst, origins[inst]?))).collect();
    let mut indices = FxHashMap::default();
    for &(inst, _) in &carriers {
        let index = match body[inst].op {
            Op::Load(_) => {
                let pointer = body[inst].operands[0];
                Emitter::before(cx, module, body, inst).load(TypeId::I32, pointer, 4)
            }
            _ => twin(module, body, inst, TypeId::I32).into(),
        };
        indices.insert(Value::Inst(inst), index);
    }
    let index_of = |module: &mut Module, body: &Body, mut handle: Value| {
        if let Some(counter) = body.definition(handle).filter(|call| is_counter(cx, module, call)) {
            handle = counter.operands[0];
        }
        let of_call = || body.definition(handle)?.args().get(INDEX).copied();
        indices.get(&handle).copied().or_else(of_call).unwrap_or_else(|| module.const_i32(0).into())
    };
    for (store, _) in origins.iter().filter(|(_, origin)| origin.is_some()) {
        if matches!(body[store].op, Op::Store(_)) {
            body[store].operands[0] = index_of(module, body, body[store].operands[0]);
        }
    }
    let mut replacements = Replacements::default();
    for (inst, origin) in carriers {
        let mut index = indices[&Value::Inst(inst)];
        if let (Op::Phi | Op::Select, Value::Inst(twin)) = (body[inst].op, index) {
            for choice in choices(&body[inst]) {
                if !module.is_undefined(body[inst].operands[choice]) {
                    body[twin].operands[choice] = index_of(module, body, body[inst].operands[choice]);
                }
            }
        }
        // A counter's handle is made from that of its buffer.
        let buffer = is_counter(cx, module, &body[origin])
            .then(|| *origins.get(body[origin].operands[0].as_inst()?)?);
        let position = body.after(inst);
        for call in buffer.flatten().into_iter().chain([origin]) {
            let mut copy = Inst { name: body[inst].name, line: body[inst].line, ..body[call].clone() };
            let at = if is_counter(cx, module, &copy) { 0 } else { INDEX };
            copy.operands[at] = index;
            if at == INDEX && is_single(module, &copy) {
                copy.operands[INDEX] = module.const_i32(0).into();
            }
            index = body.insert(position, copy).into();
        }
        replacements.insert(inst, index);
    }
    replacements.apply(body);
}
