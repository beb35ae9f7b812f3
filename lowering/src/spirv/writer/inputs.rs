//! Built-in inputs and specialization constants.

use shaderbox_container::spirv::{BuiltIn, Capability, Decoration, Id, Op, Section, StorageClass};
use shaderbox_ir::{CastOp, ConstantKind, GlobalId, Inst, Value};

use super::types::{Scalar, Shape, literal};
use super::{VariableKey, Writer};
use crate::Result;

impl Writer<'_> {
    /// The variable for a built-in input of compute shaders, and its type.
    fn built_in(&mut self, built_in: BuiltIn) -> Result<(Id, Shape)> {
        use BuiltIn as B;
        let lanes = match built_in {
            B::NumWorkgroups | B::WorkgroupId | B::LocalInvocationId | B::GlobalInvocationId => 3,
            B::LocalInvocationIndex => 1,
            B::SubgroupSize | B::SubgroupLocalInvocationId | B::NumSubgroups | B::SubgroupId => {
                self.require_waves(Capability::GroupNonUniform).map(|()| 1)?
            }
            _ if (B::SubgroupEqMask..=B::SubgroupLtMask).contains(&built_in) => {
                self.require_waves(Capability::GroupNonUniformBallot).map(|()| 4)?
            }
            B::DeviceIndex => {
                self.require(Capability::DeviceGroup);
                1
            }
            _ => {
                let name = built_in.name().map_or_else(|| built_in.0.to_string(), String::from);
                return Err(
                    self.error(format!("the built-in {name} is no input of a compute shader; remove it"))
                );
            }
        };
        let shape = Scalar::WORD.times(lanes);
        let variable = self.variable(VariableKey::BuiltIn(built_in), StorageClass::Input, |this| {
            let ty = this.shape_type(shape);
            let variable = this.declare_variable(StorageClass::Input, ty, None);
            this.shared.out.decorate(variable, Decoration::BuiltIn, &[built_in.0]);
            this.name(variable, built_in.name().unwrap_or_default().as_bytes());
            Ok(variable)
        })?;
        Ok((variable, shape))
    }

    /// The built-in that a variable's `!spirv.Decorations` names.
    pub(super) fn input_variable(&mut self, id: GlobalId) -> Result<Id> {
        let module = self.module;
        let decorations = module.attached(&module[id].attachments, "spirv.Decorations");
        let mut decorations = decorations.into_iter().flat_map(|list| module[list].operands()).flatten();
        let built_in = decorations.find_map(|&decoration| match *module[decoration].operands() {
            [Some(kind), Some(number)] if module.md_as_int(kind) == Some(Decoration::BuiltIn.0.into()) => {
                Some(BuiltIn(module.md_as_int(number)? as u32))
            }
            _ => None,
        });
        let built_in = built_in.ok_or_else(|| {
            self.error("a compute shader has only built-in inputs; add `vk::ext_builtin_input`")
        })?;
        let (variable, shape) = self.built_in(built_in)?;
        if self.shape(module[id].ty).ok() != Some(shape) {
            let (name, lanes) = (built_in.name().unwrap_or_default(), shape.lanes);
            return Err(self.error(format!("{name} is {lanes} of `i32`; declare it so")));
        }
        Ok(variable)
    }

    /// A built-in, or the lane of one that the call's argument names.
    pub(super) fn read_built_in(&mut self, built_in: BuiltIn, call: &Inst) -> Result<Id> {
        let whole = if built_in == BuiltIn::WorkgroupSize {
            let (lanes, ty) =
                (self.entry.threads.map(|size| self.word(size)), self.shape_type(Scalar::WORD.times(3)));
            self.shared.out.intern(Op::ConstantComposite, Some(ty), &lanes)
        } else {
            let (variable, shape) = self.built_in(built_in)?;
            self.emit(Op::Load, shape, &[variable])
        };
        let word = match call.args().first().map(|&lane| (lane, self.module.int_value(lane))) {
            None => whole,
            Some((_, Some(lane @ 0..3))) => {
                self.emit(Op::CompositeExtract, Scalar::WORD, &[whole, lane as u32])
            }
            Some((_, Some(_))) => return Err(self.error("ids have three dimensions; ask for 0, 1 or 2")),
            Some((lane, None)) => {
                let lane = self.value(lane)?;
                self.emit(Op::VectorExtractDynamic, Scalar::WORD, &[whole, lane])
            }
        };
        Ok(self.cast(CastOp::ZExt, word, Scalar::WORD.into(), self.shape(call.ty)?))
    }

    pub(super) fn spec_constant(&mut self, call: &Inst) -> Result<Id> {
        let (module, shape) = (self.module, self.shape(call.ty)?);
        let (Some(number), Value::Const(default)) = (module.int_value(call.operands[0]), call.operands[1])
        else {
            return Err(self.error("a specialization constant's id and default must be constants"));
        };
        let (ConstantKind::Int(bits) | ConstantKind::Float(bits)) = module[default].kind else {
            return Err(self.error("a specialization constant is one number; declare one for each lane"));
        };
        let key = (number as u32, default);
        if let Some(&known) = self.shared.spec_constants.get(&key) {
            return Ok(known);
        }
        let (op, words) = match (shape.scalar, bits) {
            (Scalar::Bool, 0) => (Op::SpecConstantFalse, Default::default()),
            (Scalar::Bool, _) => (Op::SpecConstantTrue, Default::default()),
            _ => (Op::SpecConstant, literal(shape.scalar, bits)),
        };
        let ty = self.shape_type(shape);
        let id = self.shared.out.define(Section::Globals, op, Some(ty), &words);
        self.shared.out.decorate(id, Decoration::SpecId, &[key.0]);
        self.name(id, module.bytes(call.name));
        self.shared.spec_constants.insert(key, id);
        Ok(id)
    }
}
