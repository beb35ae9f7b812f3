//! Globals that are not really memory: members of constant buffers, and small statics.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderbox_ir::{Body, CastOp, ConstId, ConstantKind, GlobalId, Inst, Module, Op, TypeId, Value};

use super::handles::is_constant_buffer;
use super::{Emitter, Intrinsic, Rule, Shape, content_type, entry_points, handle_kind, is_private};
use crate::census::is_computed;
use crate::context::Context;
use crate::{Error, Result};

/// A static up to this size becomes a local, and so perhaps a value. A larger one would cost
/// a store for each member of its initializer.
const LARGEST_LOCAL_STATIC: u64 = 256;

/// Replaces those globals, and all constant expressions, by instructions in the entry block.
pub(super) fn resolve(cx: &Context, module: &mut Module) -> Result<()> {
    let statics_are_local = entry_points(module).is_ok();
    module.edit_bodies(|module, body| resolve_in(cx, module, body, statics_are_local))
}

fn resolve_in(cx: &Context, module: &mut Module, body: &mut Body, statics_are_local: bool) -> Result<()> {
    let mut globals = Globals {
        members: constant_buffer_members(module),
        handles: stored_handles(module, body),
        statics_are_local,
        starts: FxHashMap::default(),
        resolved: FxHashMap::default(),
        doubted: FxHashSet::default(),
    };
    let (insts, start) = (body.inst_ids(), body.start(body.entry()));
    let mut e = Emitter::new(cx, module, body, start);
    for inst in insts {
        for position in 0..e.body[inst].operands.len() {
            if let Value::Const(constant) = e.body[inst].operands[position] {
                e.line = e.body[inst].line;
                e.body[inst].operands[position] = globals.resolve(&mut e, constant)?;
            }
        }
    }
    Ok(())
}

struct Globals {
    /// For each member of a constant buffer, the buffer's global and the member's number.
    members: FxHashMap<GlobalId, (GlobalId, usize)>,
    /// The call whose result each global is given.
    handles: FxHashMap<GlobalId, Inst>,
    /// Only an entry point starts with the statics' initial values.
    statics_are_local: bool,
    /// The pointer to the start of each constant buffer.
    starts: FxHashMap<GlobalId, Value>,
    resolved: FxHashMap<ConstId, Value>,
    /// The constant buffers that have had their warning.
    doubted: FxHashSet<GlobalId>,
}

impl Globals {
    fn resolve(&mut self, e: &mut Emitter, constant: ConstId) -> Result<Value> {
        if !is_computed(e.module, constant) {
            return Ok(constant.into());
        }
        if let Some(&known) = self.resolved.get(&constant) {
            return Ok(known);
        }
        let value = match e.module[constant].kind.clone() {
            ConstantKind::Expr(expr) => {
                let operands = expr.operands.iter().map(|&operand| self.resolve(e, operand));
                let (operands, ty) = (operands.collect::<Result<Vec<_>>>()?, e.module[constant].ty);
                let inst = e.add(expr.op, ty, operands);
                e.body[inst].flags = expr.flags;
                inst.into()
            }
            ConstantKind::Aggregate(lanes) => {
                let lanes = lanes.iter().map(|&lane| self.resolve(e, lane)).collect::<Result<Vec<_>>>()?;
                let ty = e.module[constant].ty;
                e.compose(ty, &lanes)
            }
            ConstantKind::Global(global) if self.members.contains_key(&global) => self.member(e, global)?,
            ConstantKind::Global(global) => self.local_copy(e, global).unwrap_or(constant.into()),
            _ => constant.into(),
        };
        self.resolved.insert(constant, value);
        Ok(value)
    }

    fn member(&mut self, e: &mut Emitter, global: GlobalId) -> Result<Value> {
        let (buffer, number) = self.members[&global];
        let (ty, line) = (e.module[buffer].ty, e.module[global].line);
        let shape = content_type(e.module, ty).map(|content| e.cx.shape(e.module, content));
        let offset = match shape.as_deref() {
            Some(Shape::Struct(fields)) if is_constant_buffer(e.module, ty) => fields.get(number),
            _ => None,
        };
        let (Some(field), Some(call)) = (offset, self.handles.get(&buffer)) else {
            let message = "this member's constant buffer has no field for it, or is never given a \
                           handle with a constant binding; check !hlsl.cbs";
            return Err(Error::invalid(line, message));
        };
        let address = e.module.address_of(global);
        let pointer_type = e.module[address].ty;
        let start = *self.starts.entry(buffer).or_insert_with(|| {
            let (position, zero) = (e.position, e.i32(0));
            let handle = e.body.insert(position, call.clone());
            e.intrinsic(Intrinsic::GetPointer, pointer_type, &[handle.into(), zero])
        });
        let pointer = e.displace(start, field.offset as i64);
        if let Some(doubt) = doubt(e, global, ty, number).filter(|_| self.doubted.insert(buffer)) {
            e.cx.warnings.borrow_mut().push(doubt);
        }
        Ok(pointer)
    }

    fn local_copy(&self, e: &mut Emitter, id: GlobalId) -> Option<Value> {
        let global = &e.module[id];
        let (ty, align, name, space) = (global.ty, global.align, global.name, global.address_space);
        let variable = global.as_variable().filter(|variable| !variable.constant && is_private(space))?;
        let initializer = variable.initializer?;
        let is_empty = e.module[initializer].is_undefined();
        let is_cheap = is_empty || e.cx.layout.size_of(e.module, ty) <= LARGEST_LOCAL_STATIC;
        if !is_cheap || !(self.statics_are_local || is_constant_buffer(e.module, ty)) {
            return None;
        }
        let local = e.alloca(ty, align);
        e.name(local, name);
        if !is_empty {
            e.store(initializer.into(), local, align);
        }
        let pointer = e.module.pointer_type(ty, space);
        Some(e.cast(CastOp::AddrSpaceCast, local, pointer))
    }
}

/// The warning for field `number` of a constant buffer, if a `packoffset` may have put it elsewhere.
fn doubt(e: &Emitter, member: GlobalId, handle: TypeId, number: usize) -> Option<Error> {
    let placement = e.cx.placement(e.module, content_type(e.module, handle)?, Rule::Rows);
    let (offset, other) = (placement.offsets[number].ok()?, *placement.packoffsets.get(number)?);
    let name = e.module.name_of(member).escape_ascii();
    (offset != other).then(|| {
        let message = format!(
            "`{name}` is read at byte {offset}, where HLSL packs it, but clang 22 gives the same IR if a \
             packoffset puts it at byte {other}; if one does, declare a member in the gap instead"
        );
        Error::unsupported(e.module[member].line, message)
    })
}

/// Each node of `!hlsl.cbs` has the buffer, then its members, or `null` for one that was removed.
fn constant_buffer_members(module: &Module) -> FxHashMap<GlobalId, (GlobalId, usize)> {
    let mut members = FxHashMap::default();
    for &node in module.named_nodes("hlsl.cbs") {
        let mut globals =
            module[node].operands().iter().map(|&md| module.global_value(module.md_as_const(md?)?));
        if let Some(Some(buffer)) = globals.next() {
            members
                .extend(globals.enumerate().filter_map(|(number, member)| Some((member?, (buffer, number)))));
        }
    }
    members
}

fn stored_handles(module: &Module, body: &Body) -> FxHashMap<GlobalId, Inst> {
    let stores = body.all_insts().map(|inst| &body[inst]).filter(|inst| matches!(inst.op, Op::Store(_)));
    let handles = stores.filter_map(|store| {
        let (global, call) = (module.global_value(store.operands[1])?, body.definition(store.operands[0])?);
        let is_fixed = call.callee().is_some() && call.operands.iter().all(|it| it.as_const().is_some());
        (is_fixed && !handle_kind(module, call.ty).is_empty()).then(|| (global, call.clone()))
    });
    handles.collect()
}
