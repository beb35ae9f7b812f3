//! Making every handle a call, and finding the indices that are not uniform.

use rustc_hash::FxHashMap;
use shaderbox_ir::{Body, GlobalId, Inst, InstId, Module, Op, Replacements, Table, TypeId, Uses, Value};

use super::pointers::{choices, twin};
use super::{Address, Emitter, Intrinsic, Root, accessed, handle_kind, remove_dead_pointers};
use crate::pipeline::Context;
use crate::{Error, Result};

/// The position of the index among a handle call's arguments.
pub(crate) const INDEX: usize = 3;

/// Which element of its binding a handle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    /// The element, counted from the binding's first.
    pub index: Value,
    /// Whether the lanes of a wave may differ in it.
    pub non_uniform: bool,
}

impl Handle {
    /// Reads the call that gives `handle`. A counter has the index of its buffer.
    pub fn of(cx: &Context, module: &Module, body: &Body, handle: Value) -> Option<Self> {
        let mut call = body.definition(handle)?;
        if is_counter(cx, module, call) {
            call = body.definition(call.operands[0])?;
        }
        let is_bound = matches!(cx.intrinsic(module, call)?, Intrinsic::Handle | Intrinsic::ImplicitHandle);
        let index = *call.operands.get(INDEX).filter(|_| is_bound)?;
        let mark =
            body.definition(index).filter(|it| cx.intrinsic(module, it) == Some(Intrinsic::NonUniformIndex));
        Some(Self { index: mark.map_or(index, |mark| mark.operands[0]), non_uniform: mark.is_some() })
    }
}

pub(super) fn is_counter(cx: &Context, module: &Module, call: &Inst) -> bool {
    matches!(cx.intrinsic(module, call), Some(Intrinsic::CounterHandle | Intrinsic::ImplicitCounterHandle))
}

/// Merges indices in place of handles. Afterwards `nonuniformindex` is called exactly on the
/// indices of the handles that need it.
pub(super) fn resolve(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let is_handle = |inst: &InstId| !handle_kind(module, body[*inst].ty).is_empty();
    let makes_handle =
        |inst: &InstId| cx.intrinsic(module, &body[*inst]).is_some_and(Intrinsic::makes_handle);
    let (calls, others): (Vec<_>, Vec<_>) = body.all_insts().filter(is_handle).partition(makes_handle);
    if !others.is_empty() {
        let origins = find_origins(cx, module, body, &calls)?;
        merge_indices(cx, module, body, &origins, &others);
        remove_dead_pointers(cx, module, body);
    }
    mark_non_uniform(cx, module, body);
    Ok(())
}

/// Where a value goes: to its users, and through variables to their loads.
struct Flow {
    uses: Uses,
    loads: FxHashMap<(Value, TypeId), Vec<InstId>>,
}

impl Flow {
    fn new(cx: &Context, module: &Module, body: &Body) -> Self {
        let mut loads: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for load in body.all_insts().filter(|&inst| matches!(body[inst].op, Op::Load(_))) {
            if let Some(place) = Self::place(cx, module, body, load) {
                loads.entry(place).or_default().push(load);
            }
        }
        Self { uses: Uses::new(body), loads }
    }

    /// The variable that an access reaches, and the type of a handle that it moves.
    fn place(cx: &Context, module: &Module, body: &Body, access: InstId) -> Option<(Value, TypeId)> {
        let (pointer, ty) = accessed(module, body, &body[access])?;
        let Root::Object(variable) = Address::of(cx, module, body, pointer).root else { return None };
        Some((variable, if handle_kind(module, ty).is_empty() { TypeId::VOID } else { ty }))
    }

    /// The users of `inst`. The first store to a variable is followed by its loads, and later
    /// ones by the first of them, which keeps a walk linear.
    fn followers(&mut self, cx: &Context, module: &Module, body: &Body, inst: InstId) -> Vec<InstId> {
        if !matches!(body[inst].op, Op::Store(_)) {
            return self.uses.of(inst).to_vec();
        }
        let loads = Self::place(cx, module, body, inst).and_then(|place| self.loads.get_mut(&place));
        loads.map(|loads| std::mem::replace(loads, vec![loads[0]])).unwrap_or_default()
    }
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
                    "this handle may be {first} or {second}; make them one array, or use each in its own branch"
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

/// What two handles of one binding have in common.
pub(super) fn binding(body: &Body, call: InstId) -> (Option<GlobalId>, &[Value]) {
    let args = body[call].args();
    (body[call].callee(), if args.len() > INDEX { &args[..INDEX] } else { &args[1..] })
}

fn describe(module: &Module, call: &Inst) -> String {
    let name = call.operands.get(4).and_then(|&name| module[module.global_value(name)?].initializer());
    let letters = name.into_iter().flat_map(|name| module[name].operands());
    let name: Vec<u8> = letters.filter_map(|&letter| module.int_value(letter)?.try_into().ok()).collect();
    let name = name.strip_suffix(b"\0").filter(|name| !name.is_empty());
    let name = name.map_or_else(|| [b"%", module.bytes(call.name)].concat(), <[u8]>::to_vec);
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
            if at == INDEX && module.int_value(copy.operands[2]) == Some(1) {
                copy.operands[INDEX] = module.const_i32(0).into();
            }
            index = body.insert(position, copy).into();
        }
        replacements.insert(inst, index);
    }
    replacements.apply(body);
}

/// An index is not uniform if it is computed from the result of `nonuniformindex`.
fn mark_non_uniform(cx: &Context, module: &mut Module, body: &mut Body) {
    let is_mark = |inst: &InstId| cx.intrinsic(module, &body[*inst]) == Some(Intrinsic::NonUniformIndex);
    let marks: Vec<InstId> = body.all_insts().filter(is_mark).collect();
    if marks.is_empty() {
        return;
    }
    let mut flow = Flow::new(cx, module, body);
    let mut is_reached = Table::filled(body.inst_count(), false);
    let (mut reached, mut handles) = (marks.clone(), Vec::new());
    while let Some(inst) = reached.pop() {
        if std::mem::replace(&mut is_reached[inst], true) {
            continue;
        }
        match cx.intrinsic(module, &body[inst]) {
            Some(Intrinsic::Handle | Intrinsic::ImplicitHandle) => handles.push(inst),
            _ => reached.extend(flow.followers(cx, module, body, inst)),
        }
    }
    let mut replacements = Replacements::default();
    marks.into_iter().for_each(|mark| replacements.insert(mark, body[mark].operands[0]));
    replacements.apply(body);
    for handle in handles {
        let index = body[handle].operands[INDEX];
        let mut e = Emitter::before(cx, module, body, handle);
        body[handle].operands[INDEX] = e.intrinsic(Intrinsic::NonUniformIndex, TypeId::I32, &[index]);
    }
}
