//! The one place where older spellings of intrinsics become today's.

use shaderbox_ir::{Body, Builder, Call, GlobalId, Inst, InstId, Module, Op, Replacements, TypeId, Value};

use super::{Emitter, INDEX, Intrinsic, NAME, Overload};
use crate::context::Context;
use crate::{Error, Result, Target};

/// Checks each intrinsic's signature, respells it, and drops hints. Calls that stay keep their
/// [`InstId`], by which the resource map of the input is printed.
pub fn respell(cx: &Context, module: &mut Module) -> Result<()> {
    let keeps_tokens = matches!(cx.target, Target::Spirv { .. });
    let mut checked = vec![false; module.global_count()];
    module.edit_bodies(|module, body| {
        let mut replacements = Replacements::default();
        for inst in body.inst_ids() {
            if module[body[inst].ty].pointee().is_some() {
                let message =
                    "typed pointers cannot be lowered; use opaque ones (`ptr`), as clang emits them";
                return Err(Error::unsupported(body[inst].line, message));
            }
            let Op::Call(call) = body[inst].op else { continue };
            if !keeps_tokens {
                drop_bundles(&mut body[inst]);
            }
            let Some(intrinsic) = cx.intrinsic(module, &body[inst]) else { continue };
            if !std::mem::replace(&mut checked[call.callee.index()], true) {
                check(module, intrinsic, call.callee, body[inst].line)?;
            }
            match intrinsic {
                Intrinsic::Hint => replacements.insert(inst, module.const_undef(body[inst].ty)),
                Intrinsic::EntryToken | Intrinsic::LoopToken if !keeps_tokens => body.remove(inst),
                Intrinsic::Identity => replacements.insert(inst, body[inst].operands[0]),
                Intrinsic::Handle | Intrinsic::ImplicitHandle | Intrinsic::AbsoluteHandle => {
                    respell_handle(cx, module, body, inst, intrinsic)?;
                }
                Intrinsic::LoadTyped | Intrinsic::StoreTyped | Intrinsic::UpdateCounter => {
                    call_by_todays_name(cx, module, body, inst, intrinsic);
                }
                _ => {}
            }
        }
        replacements.apply(body);
        Ok(())
    })
}

fn drop_bundles(inst: &mut Inst) {
    if let Op::Call(call) = inst.op {
        inst.operands.truncate(inst.args().len());
        inst.op = Op::Call(Call { bundles: None, ..call });
    }
}

fn check(module: &Module, intrinsic: Intrinsic, callee: GlobalId, line: u32) -> Result<()> {
    if module.signature(callee).is_some_and(|signature| intrinsic.accepts(module, signature)) {
        return Ok(());
    }
    let name = module.text(module[callee].name);
    let message =
        format!("@{name} does not have this signature; call it with the types that clang 22 gives it");
    Err(Error::invalid(line, message))
}

/// Older handles say in a flag that their index is not uniform, have no name, and may count
/// their index from register 0.
fn respell_handle(
    cx: &Context,
    module: &mut Module,
    body: &mut Body,
    inst: InstId,
    intrinsic: Intrinsic,
) -> Result<()> {
    drop_bundles(&mut body[inst]);
    let args = body[inst].operands.clone();
    // The flag stands where the name does today.
    let flag = args[NAME];
    if body.type_of(module, flag) != TypeId::I1 {
        return Ok(());
    }
    let mut e = Emitter::before(cx, module, body, inst);
    let mut index = args[INDEX];
    if intrinsic == Intrinsic::AbsoluteHandle {
        let lower_bound = e.module.int_value(args[1]).ok_or_else(|| {
            Error::unsupported(
                e.line,
                "a handle's lower bound must be constant; put what varies in its index",
            )
        })?;
        index = e.plus(index, -(lower_bound as i64));
    }
    if e.module.int_value(flag) != Some(0) {
        index = e.intrinsic(Intrinsic::NonUniformIndex, TypeId::I32, &[index]);
    }
    let name = args.get(NAME + 1).copied().unwrap_or_else(|| Value::Const(module.const_zero(TypeId::PTR)));
    body[inst].operands = [args[0], args[1], args[2], index, name].into_iter().collect();
    let today = if intrinsic == Intrinsic::ImplicitHandle { intrinsic } else { Intrinsic::Handle };
    call_by_todays_name(cx, module, body, inst, today);
    Ok(())
}

fn call_by_todays_name(cx: &Context, module: &mut Module, body: &mut Body, inst: InstId, today: Intrinsic) {
    drop_bundles(&mut body[inst]);
    let builder = Builder::before(module, body, inst);
    let overload = Overload::new(&builder, today, builder.body[inst].ty, &builder.body[inst].operands);
    body[inst].op = Op::Call(Call::to(overload.declare(cx, module)));
}
