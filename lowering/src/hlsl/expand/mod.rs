//! Writing out the intrinsics that a target lacks, in terms of those that it has.

mod bits;
mod float;
mod integer;
mod vector;

use std::ops::{Deref, DerefMut};

use shaderbox_ir::{Body, Call, InstId, Module, Op, Replacements, Type, TypeId, Value};

use super::{Emitter, Intrinsic, Lanes};
use crate::Result;
use crate::context::Context;
use crate::limits::Growth;
use crate::passes::part_name;

/// Whether a target has an intrinsic. The type is that of the first argument, or of the result
/// if there is none.
type IsNative<'a> = &'a dyn Fn(&Module, Intrinsic, TypeId) -> bool;

/// Rewrites each call for which `is_native` is false: lane by lane if that holds for a lane, else
/// by a formula. A call that has neither way is left for the target to refuse. Says whether any
/// was rewritten.
pub fn expand(
    cx: &Context,
    module: &mut Module,
    body: &mut Body,
    is_native: impl Fn(&Module, Intrinsic, TypeId) -> bool,
) -> Result<bool> {
    let (mut replacements, growth) = (Replacements::default(), Growth::of(body));
    let is_foreign = |inst: InstId| {
        let call = &body[inst];
        let intrinsic = cx.intrinsic(module, call).filter(|&it| it != Intrinsic::GetPointer)?;
        let overload = call.args().first().map_or(call.ty, |&first| body.type_of(module, first));
        (!is_native(module, intrinsic, overload)).then_some((inst, intrinsic))
    };
    for (inst, intrinsic) in Vec::from_iter(body.all_insts().filter_map(is_foreign)) {
        growth.check(body, inst)?;
        replacements.update(body, inst);
        let (args, result) = (Lanes::from_slice(body[inst].args()), body[inst].ty);
        let mut math = Math { e: Emitter::before(cx, module, body, inst), is_native: &is_native, inst };
        if let Some(value) = math.write_out(intrinsic, result, &args) {
            math.replace(inst, value, &mut replacements);
        }
    }
    let changed = !replacements.is_empty();
    replacements.apply(body);
    Ok(changed)
}

/// An [`Emitter`] whose calls of intrinsics are themselves written out if need be.
struct Math<'a> {
    e: Emitter<'a>,
    is_native: IsNative<'a>,
    /// The call being rewritten.
    inst: InstId,
}

impl<'a> Deref for Math<'a> {
    type Target = Emitter<'a>;

    fn deref(&self) -> &Emitter<'a> {
        &self.e
    }
}

impl<'a> DerefMut for Math<'a> {
    fn deref_mut(&mut self) -> &mut Emitter<'a> {
        &mut self.e
    }
}

impl Math<'_> {
    fn overload(&self, result: TypeId, args: &[Value]) -> TypeId {
        args.first().map_or(result, |&first| self.type_of(first))
    }

    fn has(&self, intrinsic: Intrinsic, result: TypeId, args: &[Value]) -> bool {
        (self.is_native)(self.module, intrinsic, self.overload(result, args))
    }

    /// An intrinsic that gives the type of its first argument.
    fn apply(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Value {
        self.apply_as(intrinsic, self.type_of(args[0]), args)
    }

    /// An intrinsic that gives a `result`.
    fn apply_as(&mut self, intrinsic: Intrinsic, result: TypeId, args: &[Value]) -> Value {
        if !self.has(intrinsic, result, args)
            && let Some(value) = self.write_out(intrinsic, result, args)
        {
            return value;
        }
        let call = self.intrinsic(intrinsic, result, args);
        self.inherit_token(intrinsic, call);
        call
    }

    /// Each part of a wave operation meets the same lanes as the whole did.
    fn inherit_token(&mut self, intrinsic: Intrinsic, call: Value) {
        let whole = &self.body[self.inst];
        if let (Op::Call(Call { bundles: bundles @ Some(_), .. }), Value::Inst(part)) = (whole.op, call)
            && self.cx.intrinsic(self.module, whole) == Some(intrinsic)
            && let Op::Call(plain) = self.body[part].op
        {
            let tokens = Lanes::from_slice(&whole.operands[whole.args().len()..]);
            self.body[part].op = Op::Call(Call { bundles, ..plain });
            self.body[part].operands.extend(tokens);
        }
    }

    fn write_out(&mut self, intrinsic: Intrinsic, result: TypeId, args: &[Value]) -> Option<Value> {
        let overload = self.overload(result, args);
        let lanes = self.module[overload].lanes().filter(|_| intrinsic.is_lanewise());
        if lanes.is_none() || !(self.is_native)(self.module, intrinsic, self.module.scalar_type(overload)) {
            let formula = (self.float_formula(intrinsic, result, args))
                .or_else(|| self.vector_formula(intrinsic, result, args))
                .or_else(|| self.integer_formula(intrinsic, result, args))
                .or_else(|| self.bit_formula(intrinsic, result, args));
            if formula.is_some() {
                return formula;
            }
        }
        Some(self.each_lane(intrinsic, result, args, lanes?))
    }

    /// A result is a vector, or a pair of vectors.
    fn each_lane(&mut self, intrinsic: Intrinsic, result: TypeId, args: &[Value], count: u32) -> Value {
        let pair = match &self.module[result] {
            Type::Struct(pair) => Some([pair.fields[0], pair.fields[1]]),
            _ => None,
        };
        let lane_type = match pair.map(|pair| pair.map(|ty| self.module.scalar_type(ty))) {
            Some(fields) => self.module.struct_type(&fields),
            None => self.module.scalar_type(result),
        };
        let name = self.body[self.inst].name;
        let mut lanes = Lanes::new();
        for index in 0..count {
            let args: Lanes = args.iter().map(|&arg| self.lane(arg, index)).collect();
            let lane = self.apply_as(intrinsic, lane_type, &args);
            let name = part_name(self.module, name, index as usize);
            self.name(lane, name);
            lanes.push(lane);
        }
        let Some([first, second]) = pair else { return self.compose(result, &lanes) };
        let halves = [(0, first), (1, second)].map(|(field, ty)| {
            let lanes: Lanes = lanes.iter().map(|&lane| self.lane(lane, field)).collect();
            self.compose(ty, &lanes)
        });
        self.compose(result, &halves)
    }
}
