//! Access chains, loads and stores.

use shaderbox_container::spirv::{Decoration, Id, MemoryAccess, Op, StorageClass};
use shaderbox_ir::{Access, Flags, GlobalId, Inst, Op as IrOp, Value};

use super::types::{Scalar, Shape};
use super::{Ids, VariableKey, Writer};
use crate::Result;
use crate::hlsl::{Intrinsic, accessed, check_group_shared, is_private, unknown_pointer};
use crate::spirv::handles::{Descriptor, class_of};
use crate::spirv::memory::Kind;

/// A variable, or a part of one.
#[derive(Clone)]
pub(super) struct Place {
    /// The variable, and the indices that lead into it.
    pub chain: Ids,
    pub class: StorageClass,
    /// Whether it lies in a descriptor that differs between lanes.
    pub non_uniform: bool,
    /// The type of the texel that it is, if it is one.
    texel: Option<Scalar>,
}

impl Place {
    pub fn at(variable: Id, class: StorageClass) -> Self {
        Self { chain: Ids::from_slice(&[variable]), class, non_uniform: false, texel: None }
    }
}

impl Writer<'_> {
    /// The pointer to the value of type `pointee` at `place`.
    pub(super) fn pointer(&mut self, place: &Place, pointee: Id) -> Id {
        if let [variable] = place.chain[..] {
            return variable;
        }
        let ty = self.pointer_type(place.class, pointee);
        let pointer = self.emit_typed(Op::AccessChain, ty, &place.chain);
        self.mark(place, pointer);
        pointer
    }

    /// Vulkan wants NonUniform on the very operand that an access takes, so each step has it.
    pub(super) fn mark(&mut self, place: &Place, id: Id) {
        if place.non_uniform {
            self.shared.out.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    fn global(&mut self, id: GlobalId) -> Result<Place> {
        let global = &self.module[id];
        let class = class_of(global);
        if class == StorageClass::Input {
            return Ok(Place::at(self.input_variable(id)?, class));
        }
        let variable = self.variable(VariableKey::Global(id), class, |this| {
            let (ty, initializer) = match class {
                StorageClass::PushConstant => (this.block_type(global.ty, class, false)?, None),
                _ => (this.value_type(global.ty)?, this.initializer(id, class)?),
            };
            let variable = this.declare_variable(class, ty, initializer);
            this.name(variable, this.module.name_of(id));
            Ok(variable)
        })?;
        let mut place = Place::at(variable, class);
        if class == StorageClass::PushConstant {
            self.enter_block(&mut place, global.ty)?;
        }
        Ok(place)
    }

    fn initializer(&mut self, id: GlobalId, class: StorageClass) -> Result<Option<Id>> {
        let (module, is_shared) = (self.module, class == StorageClass::Workgroup);
        let name = module.name_of(id).escape_ascii();
        match module[id].initializer() {
            _ if is_shared => check_group_shared(module, id).map(|()| None),
            Some(value) if module[value].is_undefined() => Ok(None),
            Some(value) if is_private(module[id].address_space) => self.constant(value).map(Some),
            _ => Err(self.error(format!(
                "@{name} is neither defined as a static nor in a buffer; make it one of them"
            ))),
        }
    }

    /// Follows `pointer` back to its variable, which earlier passes have left one step away.
    fn place(&mut self, mut pointer: Value) -> Result<Place> {
        let (module, body) = (self.module, self.body);
        let mut indices = &[][..];
        if let Some(Inst { op: IrOp::Gep(_), operands, .. }) = body.definition(pointer) {
            (pointer, indices) = (operands[0], operands.get(2..).unwrap_or_default());
        }
        let mut place = match (module.global_value(pointer), pointer.as_inst()) {
            (Some(global), _) => self.global(global)?,
            (_, Some(local)) if let Some(&variable) = self.locals.get(&local) => {
                Place::at(variable, StorageClass::Function)
            }
            (_, Some(call)) if self.cx.intrinsic(module, &body[call]) == Some(Intrinsic::GetPointer) => {
                self.part_of_resource(body[call].operands[0], body[call].operands[1])?
            }
            _ => return Err(unknown_pointer(self.line)),
        };
        for &index in indices {
            place.chain.push(self.index(index)?);
        }
        Ok(place)
    }

    /// What `getpointer` gives: a member of a buffer's block, or a texel.
    fn part_of_resource(&mut self, handle: Value, index: Value) -> Result<Place> {
        let (mut place, descriptor, ty) = self.descriptor(handle)?;
        let Descriptor::Image(image) = descriptor else {
            let content = self.enter_block(&mut place, self.body.type_of(self.module, handle))?;
            // A buffer of one number, such as a counter, has nothing to index.
            if !matches!(content.kind, Kind::Scalar) {
                place.chain.push(self.index(index)?);
            }
            return Ok(place);
        };
        let operands = [self.pointer(&place, ty), self.value(index)?, self.word(0)];
        let scalar = self.sampled_scalar(image)?;
        let pointee = self.shape_type(scalar);
        let ty = self.pointer_type(StorageClass::Image, pointee);
        let texel = self.emit_typed(Op::ImageTexelPointer, ty, &operands);
        self.mark(&place, texel);
        Ok(Place { texel: Some(scalar), ..Place::at(texel, StorageClass::Image) })
    }

    /// Gives what a load or an atomic operation read.
    pub(super) fn access(&mut self, inst: &Inst) -> Result<Option<Id>> {
        let (pointer, ty) =
            accessed(self.module, self.body, inst).ok_or_else(|| unknown_pointer(self.line))?;
        let (shape, place) = (self.shape(ty)?, self.place(pointer)?);
        let stored = place.texel.map_or(shape, Shape::from);
        let pointee = self.shape_type(stored);
        let pointer = self.pointer(&place, pointee);
        let volatile = inst.flags.contains(Flags::VOLATILE).then_some(MemoryAccess::Volatile.0);
        let mut operands = Ids::from_slice(&[pointer]);
        match inst.op {
            IrOp::Load(Access { atomic: None, .. }) => {
                operands.extend(volatile);
                Ok(Some(self.emit(Op::Load, stored, &operands)))
            }
            IrOp::Store(Access { atomic: None, .. }) => {
                operands.extend([self.value(inst.operands[0])?].into_iter().chain(volatile));
                self.statement(Op::Store, &operands);
                Ok(None)
            }
            _ => self.atomic(inst, (pointer, place.class, stored), shape),
        }
    }
}
