//! The pass that replaces intrinsics by calls of DXIL operations.

use rustc_hash::FxHashMap;
use shaderbox_container::dxil::{Op as DxOp, ResourceMap, ShaderModel};
use shaderbox_ir::{AttrListId, Body, Call, GlobalId, InstId, Module, Op, Replacements, TypeId, Value};

use super::bindings;
use super::handles::{Bound, unbound};
use super::shader_model;
use crate::context::Context;
use crate::hlsl::{Emitter, Intrinsic, Lanes, accessed, unknown_call, unknown_pointer};
use crate::limits::Growth;
use crate::{Error, Result, passes};

/// The function of each operation and overload that is declared, and the attributes of its calls.
type Functions = FxHashMap<(DxOp, Option<TypeId>), (GlobalId, AttrListId)>;

/// What lowering one instruction needs.
pub(super) struct Lowering<'a> {
    /// Adds code before the instruction.
    pub e: Emitter<'a>,
    pub model: ShaderModel,
    /// The handles that have been lowered.
    pub handles: &'a FxHashMap<Value, Bound<'a>>,
    /// The instruction.
    pub inst: InstId,
    functions: &'a mut Functions,
    replacements: &'a mut Replacements,
}

/// Gives the resources their registers, and leaves no intrinsic.
pub(super) fn lower(cx: &Context, module: &mut Module) -> Result<()> {
    let mut map = bindings::bind(cx, module)?;
    bindings::check_bindings(cx, module, &map);
    map.write_metadata(module);
    let mut functions = Functions::default();
    for function in module.bodies().map(|(id, _)| id).collect::<Vec<_>>() {
        let edit = |module: &mut Module, body: &mut Body| {
            lower_body(cx, module, body, (&map, function), &mut functions)
        };
        module.edit_body(function, edit).transpose()?;
    }
    module.retain_globals(|module, id| Intrinsic::of(module, id).is_none());
    Ok(())
}

fn lower_body(
    cx: &Context,
    module: &mut Module,
    body: &mut Body,
    (map, function): (&ResourceMap, GlobalId),
    functions: &mut Functions,
) -> Result<()> {
    let (model, mut replacements, mut handles) =
        (shader_model(cx), Replacements::default(), FxHashMap::default());
    let is_handle = |inst: &InstId| cx.intrinsic(module, &body[*inst]).is_some_and(Intrinsic::binds);
    let (calls, mut pending): (Vec<_>, Vec<_>) = body.all_insts().partition(is_handle);
    for inst in calls {
        let resource = map.binding_of(function, inst.into()).map(|binding| &map.bindings()[binding].resource);
        let resource = resource.ok_or_else(|| unbound(body[inst].line))?;
        let (e, replacements) = (Emitter::before(cx, module, body, inst), &mut replacements);
        let handle = Lowering { e, model, handles: &handles, inst, functions, replacements }
            .create_handle(resource)?;
        replacements.insert(inst, handle);
        handles.insert(inst.into(), Bound { handle, resource });
    }
    pending.reverse();
    let growth = Growth::of(body);
    while let Some(inst) = pending.pop() {
        let is_plain = matches!(body[inst].op, Op::Binary(_) | Op::Cmp(_) | Op::Phi | Op::InsertElement);
        if !is_plain && cx.intrinsic(module, &body[inst]) != Some(Intrinsic::GetPointer) {
            growth.check(body, inst)?;
            let first_new = body.inst_count();
            let (e, replacements) = (Emitter::before(cx, module, body, inst), &mut replacements);
            Lowering { e, model, handles: &handles, inst, functions, replacements }.instruction()?;
            // Putting a double together calls an intrinsic.
            pending.extend(
                passes::made_since(body, first_new).filter(|&new| cx.intrinsic(module, &body[new]).is_some()),
            );
        }
    }
    replacements.apply(body);
    passes::remove_dead_code(module, body, |module, call| {
        cx.intrinsic(module, call).is_some()
            || DxOp::of_call(module, call) == Some(DxOp::CheckAccessFullyMapped)
    });
    let mut insts = body.all_insts().map(|inst| &body[inst]);
    match insts.find(|inst| cx.intrinsic(module, inst).is_some()) {
        Some(pointer) => Err(unknown_pointer(pointer.line)),
        None => Ok(()),
    }
}

impl Lowering<'_> {
    fn instruction(&mut self) -> Result<()> {
        let inst = &self.e.body[self.inst];
        let (op, args) = (inst.op, Lanes::from_slice(&inst.operands));
        let result = match (self.e.cx.intrinsic(self.e.module, inst), op) {
            (Some(intrinsic), _) => self.intrinsic(intrinsic, &args)?,
            (None, Op::Call(_)) => {
                let error = unknown_call(self.e.cx, self.e.module, inst);
                if inst.callee().is_some_and(|callee| self.e.module.name_of(callee).starts_with(b"llvm.")) {
                    return Err(error);
                }
                self.e.cx.refuse_binary(error);
                return Ok(());
            }
            (None, Op::Fence(_)) => self.intrinsic(Intrinsic::AllBarrier, &[])?,
            (None, Op::ExtractElement | Op::ExtractValue(_)) => match self.lane_of_lowered(op, &args) {
                Some(lane) => lane,
                None => return Ok(()),
            },
            _ => match accessed(self.e.module, self.e.body, inst) {
                Some((pointer, ty)) if let Some(result) = self.access(pointer, ty)? => result,
                _ => return Ok(()),
            },
        };
        self.e.replace(self.inst, result, self.replacements);
        Ok(())
    }

    /// Takes a lane straight from the operation that gave it, so that its vector can go.
    fn lane_of_lowered(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        let whole = Some(self.current(args[0])).filter(|&whole| whole != args[0])?;
        let index = match op {
            Op::ExtractValue(path) => <[u32; 1]>::try_from(&self.e.module[path]).ok()?[0].into(),
            _ => self.e.module.int_value(args[1])?,
        };
        (Some(index) < self.e.module[self.e.type_of(whole)].member_count())
            .then(|| self.e.lane(whole, index as u32))
    }

    /// What stands for `value` by now.
    pub fn current(&mut self, value: Value) -> Value {
        self.replacements.resolve(value)
    }

    /// Calls an operation, with its attributes in today's spelling.
    pub fn op(&mut self, op: DxOp, overload: Option<TypeId>, args: &[Value]) -> Result<Value> {
        let (callee, attrs) = match self.functions.get(&(op, overload)) {
            Some(&known) => known,
            None => {
                let callee = op
                    .declare(self.e.module, overload, self.model)
                    .map_err(|it| self.unsupported(it.message()))?;
                let known = (callee, op.call_attributes(self.e.module, self.model.dxil_version()));
                *self.functions.entry((op, overload)).or_insert(known)
            }
        };
        let result = self.e.module.signature(callee).map_or(TypeId::VOID, |signature| signature.result);
        let opcode = self.e.i32(op.code());
        let call = Op::Call(Call { attrs, ..Call::to(callee) });
        Ok(self.e.add(call, result, [opcode].into_iter().chain(args.iter().copied())).into())
    }

    /// Calls the operation that the instruction becomes, which takes over its name.
    pub fn main_op(&mut self, op: DxOp, overload: Option<TypeId>, args: &[Value]) -> Result<Value> {
        let (call, name) = (self.op(op, overload, args)?, self.e.body[self.inst].name.take());
        self.e.name(call, name);
        Ok(call)
    }

    /// An error at the instruction.
    pub fn unsupported(&self, message: impl Into<String>) -> Error {
        Error::unsupported(self.e.line, message)
    }
}
