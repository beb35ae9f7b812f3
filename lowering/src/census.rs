//! What a module's code holds, so that a pass with nothing to do need not walk it.
//!
//! Each instruction is looked at once, new ones too, and what is found is never forgotten. So a
//! pass may give an old instruction a [`Feature`] only if the code has had that feature already.

use shaderbox_ir::{Body, ConstId, ConstantKind, GlobalId, Inst, Module, Op, Table, Type, TypeId, Value};

use crate::context::Context;
use crate::hlsl::{Intrinsic, NAME, accessed, is_whole_element};
use crate::passes::made_since;

/// Something in the code that some pass works on.
#[derive(Clone, Copy, Debug)]
pub enum Feature {
    /// A second function, or a call of a defined one.
    Functions,
    /// The address of a global, other than as the name of a resource.
    Globals,
    /// An `alloca`.
    Locals,
    /// A copy, or an access that is not of one whole scalar or vector element of a buffer.
    Offsets,
    /// A `phi`, `select`, load or comparison of pointers or handles.
    Choices,
    /// A store of something undefined.
    IdleStores,
    /// A call of `nonuniformindex`.
    NonUniformIndices,
    /// A vector, or an aggregate other than the result of a call.
    Composites,
    /// A value of many members, by [`wide_members`].
    WideValues,
    /// An integer of a width that the targets lack.
    OddIntegers,
}

/// The features found so far.
#[derive(Default)]
pub struct Census {
    /// A bit for each [`Feature`].
    found: u16,
    /// How many instructions of each function have been looked at.
    seen: Table<GlobalId, usize>,
}

impl Census {
    /// Whether the module has, or once had, any of `features`.
    pub fn finds_any(&mut self, cx: &Context, module: &Module, features: &[Feature]) -> bool {
        let wanted = features.iter().fold(0, |bits, &feature| bits | 1 << feature as u16);
        if self.found & wanted == 0 {
            self.catch_up(cx, module);
        }
        self.found & wanted != 0
    }

    fn note(&mut self, feature: Feature, is_found: bool) {
        self.found |= u16::from(is_found) << feature as u16;
    }

    fn catch_up(&mut self, cx: &Context, module: &Module) {
        for (position, (function, body)) in module.bodies().enumerate() {
            self.note(Feature::Functions, position > 0);
            let seen = std::mem::replace(self.seen.entry(function), body.inst_count());
            for id in made_since(body, seen).filter(|&id| body.block_of(id).is_some()) {
                self.operation(cx, module, body, &body[id]);
                self.types(cx, module, body, &body[id]);
            }
        }
    }

    fn operation(&mut self, cx: &Context, module: &Module, body: &Body, inst: &Inst) {
        let intrinsic = cx.intrinsic(module, inst);
        match (inst.op, intrinsic) {
            (_, Some(Intrinsic::Copy | Intrinsic::Move | Intrinsic::Fill)) => {
                self.note(Feature::Offsets, true)
            }
            (_, Some(Intrinsic::NonUniformIndex)) => self.note(Feature::NonUniformIndices, true),
            (Op::Call(call), None) => self.note(Feature::Functions, module[call.callee].body().is_some()),
            (Op::Alloca { .. }, _) => self.note(Feature::Locals, true),
            (Op::Store(_), _) => self.note(Feature::IdleStores, module.is_undefined(inst.operands[0])),
            _ => {}
        }
        if let Some((pointer, ty)) = accessed(module, body, inst) {
            self.note(Feature::Offsets, !is_whole_element(cx, module, body, pointer, ty));
        }
        let binds = intrinsic.is_some_and(Intrinsic::binds);
        let operands = if binds { &inst.operands[..NAME] } else { &inst.operands };
        let mut constants = operands.iter().filter_map(|operand| operand.as_const());
        self.note(Feature::Globals, constants.any(|constant| is_computed(module, constant)));
    }

    fn types(&mut self, cx: &Context, module: &Module, body: &Body, inst: &Inst) {
        let operand =
            |at: usize| inst.operands.get(at).map_or(inst.ty, |&it: &Value| body.type_of(module, it));
        let is_address = |ty| matches!(module[ty], Type::Pointer { .. } | Type::Target(_));
        match inst.op {
            Op::Phi | Op::Select | Op::Load(_) => self.note(Feature::Choices, is_address(inst.ty)),
            Op::Cmp(_) => self.note(Feature::Choices, is_address(operand(0))),
            // Only a constant can be odd here without having been noticed where it was made.
            Op::Gep(_) | Op::ExtractElement | Op::InsertElement => {
                let is_odd = |at| cx.is_odd_integer(module, operand(at));
                self.note(Feature::OddIntegers, (1..inst.operands.len()).any(is_odd));
            }
            _ => {}
        }
        let is_call = matches!(inst.op, Op::Call(_));
        for ty in [inst.ty, operand(0)] {
            if module[ty].member_count().is_some() {
                self.note(Feature::WideValues, wide_members(cx, module, ty) > 0);
            }
            match module[ty] {
                Type::Int(_) => self.note(Feature::OddIntegers, cx.is_odd_integer(module, ty)),
                Type::Vector(..) => self.note(Feature::Composites, true),
                Type::Struct(_) | Type::Array(..) => {
                    self.note(Feature::Composites, !is_call && ty == inst.ty)
                }
                _ => {}
            }
        }
    }
}

/// Whether a constant is an address or an expression, or a vector with such a lane.
pub fn is_computed(module: &Module, constant: ConstId) -> bool {
    match &module[constant].kind {
        ConstantKind::Global(_) | ConstantKind::Expr(_) => true,
        ConstantKind::Aggregate(lanes) if module[module[constant].ty].lanes().is_some() => {
            lanes.iter().any(|&lane| is_computed(module, lane))
        }
        _ => false,
    }
}

/// About how many numbers a value of type `ty` splits into, if that is many; else 0.
pub fn wide_members(cx: &Context, module: &Module, ty: TypeId) -> u64 {
    /// As many as in eight 4x4 matrices.
    const FEW: u64 = 128;
    let members = module[ty].member_count().map_or(0, |count| count.max(cx.layout.size_of(module, ty) / 4));
    if members > FEW { members } else { 0 }
}
