//! Access chains, loads, stores and atomic operations.

use shaderbox_container::spirv::{
    Capability, Decoration, Id, MemoryAccess, MemorySemantics, Op, Scope, StorageClass,
};
use shaderbox_ir::{
    Access, Atomic, AtomicOp, CastOp, Flags, GlobalId, Inst, Op as IrOp, Ordering, TypeId, Value,
};

use super::calls::{DEVICE_MEMORY, GROUP_MEMORY};
use super::types::{Scalar, Shape};
use super::{Ids, VariableKey, Writer};
use crate::Result;
use crate::hlsl::{Intrinsic, accessed, unknown_pointer};
use crate::spirv::handles::{Descriptor, class_of};

/// A variable, or a part of one.
pub(super) struct Place {
    /// The variable, and the indices that lead into it.
    pub chain: Ids,
    pub class: StorageClass,
    /// Whether it lies in a descriptor that differs between lanes.
    pub non_uniform: bool,
}

impl Place {
    pub fn at(variable: Id, class: StorageClass) -> Self {
        Self { chain: Ids::from_slice(&[variable]), class, non_uniform: false }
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
            _ if is_shared => crate::hlsl::check_group_shared(module, id).map(|()| None),
            Some(value) if module[value].is_undefined() => Ok(None),
            Some(value) if matches!(module[id].address_space, 0 | 10) => self.constant(value).map(Some),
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
            (_, Some(call)) if self.cx.intrinsic(module, &body[call]) == Some(Intrinsic::BasePointer) => {
                let handle = body[call].operands[0];
                let (mut place, ..) = self.descriptor(handle)?;
                self.enter_block(&mut place, body.type_of(module, handle))?;
                place
            }
            _ => return Err(unknown_pointer(self.line)),
        };
        for &index in indices {
            place.chain.push(self.index(index)?);
        }
        Ok(place)
    }

    /// The pointer for an access to a `ty`, with its class and what it points to.
    fn target(&mut self, pointer: Value, ty: TypeId) -> Result<(Id, StorageClass, Shape)> {
        let call = self.body.definition(pointer);
        let Some(call) =
            call.filter(|call| self.cx.intrinsic(self.module, call) == Some(Intrinsic::GetPointer))
        else {
            let (shape, place) = (self.shape(ty)?, self.place(pointer)?);
            let pointee = self.shape_type(shape);
            return Ok((self.pointer(&place, pointee), place.class, shape));
        };
        let (place, Descriptor::Image(image), image_type) = self.descriptor(call.operands[0])? else {
            return Err(unknown_pointer(self.line));
        };
        let operands = [self.pointer(&place, image_type), self.value(call.operands[1])?, self.word(0)];
        let scalar = self.sampled_scalar(image)?;
        let pointee = self.shape_type(scalar);
        let ty = self.pointer_type(StorageClass::Image, pointee);
        let texel = self.emit_typed(Op::ImageTexelPointer, ty, &operands);
        self.mark(&place, texel);
        Ok((texel, StorageClass::Image, scalar.into()))
    }

    pub(super) fn access(&mut self, inst: &Inst) -> Result<Option<Id>> {
        let (pointer, ty) =
            accessed(self.module, self.body, inst).ok_or_else(|| unknown_pointer(self.line))?;
        let (pointer, class, stored) = self.target(pointer, ty)?;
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
            _ => self.atomic(inst, (pointer, class, stored), self.shape(ty)?),
        }
    }

    fn atomic(
        &mut self,
        inst: &Inst,
        (pointer, class, stored): (Id, StorageClass, Shape),
        shape: Shape,
    ) -> Result<Option<Id>> {
        let (memory, widest) =
            match class {
                StorageClass::Workgroup => (GROUP_MEMORY, Scope::Workgroup),
                StorageClass::StorageBuffer | StorageClass::Image => (DEVICE_MEMORY, Scope::Device),
                _ => return Err(self.error(
                    "Vulkan has atomic operations only on buffers and group-shared memory; use a plain one",
                )),
            };
        let (op, access, values) = match (inst.op, &inst.operands[..]) {
            (IrOp::Load(access), _) => (Op::AtomicLoad, access, Vec::new()),
            (IrOp::Store(access), &[value, _]) => (Op::AtomicStore, access, vec![value]),
            (IrOp::AtomicRmw(op, access), &[_, value]) => {
                (self.atomic_operator(op, shape.scalar)?, access, vec![value])
            }
            (IrOp::CmpXchg(access, _), &[_, expected, new]) => {
                (Op::AtomicCompareExchange, access, vec![new, expected])
            }
            _ => return Err(unknown_pointer(self.line)),
        };
        match (shape.scalar, shape.lanes) {
            (Scalar::Int(64), 1) => self.require(Capability::Int64Atomics),
            (Scalar::Int(32) | Scalar::Float(32 | 64), 1) => {}
            _ => {
                return Err(self
                    .error("Vulkan has atomic operations only on numbers of 32 or 64 bits; widen this one"));
            }
        }
        let atomic = access.atomic.unwrap_or(Atomic { ordering: Ordering::Monotonic, scope: None });
        let scope = self.scope(atomic, widest);
        let mut operands = Ids::from_slice(&[pointer, scope, self.semantics(op, atomic.ordering, memory)]);
        if let IrOp::CmpXchg(_, on_failure) = inst.op {
            let on_failure = if matches!(atomic.ordering, Ordering::Monotonic | Ordering::Release) {
                Ordering::Monotonic
            } else {
                on_failure
            };
            operands.push(self.semantics(Op::AtomicLoad, on_failure, memory));
        }
        for value in values {
            let mut id = self.value(value)?;
            if let IrOp::AtomicRmw(AtomicOp::FSub, _) = inst.op {
                id = self.emit(Op::FNegate, shape, &[id]);
            }
            operands.push(self.cast(CastOp::Bitcast, id, shape, stored));
        }
        if op == Op::AtomicStore {
            self.statement(op, &operands);
            return Ok(None);
        }
        let before = self.emit(op, stored, &operands);
        let before = self.cast(CastOp::Bitcast, before, stored, shape);
        if op != Op::AtomicCompareExchange {
            return Ok(Some(before));
        }
        let (expected, pair) = (self.value(inst.operands[1])?, self.value_type(inst.ty)?);
        let exchanged = self.emit(Op::IEqual, Scalar::Bool, &[before, expected]);
        Ok(Some(self.emit_typed(Op::CompositeConstruct, pair, &[before, exchanged])))
    }

    fn atomic_operator(&mut self, op: AtomicOp, scalar: Scalar) -> Result<Op> {
        use Capability as C;
        let of_floats = match op {
            AtomicOp::FAdd | AtomicOp::FSub => Some([C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT]),
            AtomicOp::FMin | AtomicOp::FMax => Some([C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT]),
            _ => None,
        };
        of_floats.into_iter().for_each(|by_width| self.require(by_width[usize::from(scalar.bits() == 64)]));
        Ok(match op {
            AtomicOp::Xchg => Op::AtomicExchange,
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::Sub => Op::AtomicISub,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::Max => Op::AtomicSMax,
            AtomicOp::Min => Op::AtomicSMin,
            AtomicOp::UMax => Op::AtomicUMax,
            AtomicOp::UMin => Op::AtomicUMin,
            AtomicOp::FAdd | AtomicOp::FSub => Op::AtomicFAddEXT,
            AtomicOp::FMax => Op::AtomicFMaxEXT,
            AtomicOp::FMin => Op::AtomicFMinEXT,
            AtomicOp::Nand => return Err(self.error("SPIR-V has no atomic `nand`; use `cmpxchg` in a loop")),
        })
    }

    /// A scope that is wider than was asked for is always right.
    fn scope(&mut self, atomic: Atomic, widest: Scope) -> Id {
        let is_narrow =
            matches!(self.module.bytes(atomic.scope), b"workgroup" | b"subgroup" | b"singlethread");
        self.word(if is_narrow { Scope::Workgroup.0 } else { widest.0 })
    }

    /// Vulkan has no sequential consistency, no load that releases and no store that acquires.
    fn semantics(&mut self, op: Op, ordering: Ordering, memory: u32) -> Id {
        let order = match (ordering, op) {
            (Ordering::Unordered | Ordering::Monotonic, _) => return self.word(MemorySemantics::Relaxed.0),
            (_, Op::AtomicLoad) => MemorySemantics::Acquire,
            (_, Op::AtomicStore) | (Ordering::Release, _) => MemorySemantics::Release,
            (Ordering::Acquire, _) => MemorySemantics::Acquire,
            _ => MemorySemantics::AcquireRelease,
        };
        self.word(order.0 | memory)
    }

    pub(super) fn fence(&mut self, atomic: Atomic) {
        let semantics = self.semantics(Op::MemoryBarrier, atomic.ordering, GROUP_MEMORY | DEVICE_MEMORY);
        let scope = self.scope(atomic, Scope::Device);
        self.statement(Op::MemoryBarrier, &[scope, semantics]);
    }
}
