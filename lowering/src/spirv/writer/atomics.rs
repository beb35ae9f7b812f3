//! Atomic operations and fences.

use shaderbox_container::spirv::{Capability, Id, MemorySemantics, Op, Scope, StorageClass};
use shaderbox_ir::{Atomic, AtomicOp, CastOp, Inst, Op as IrOp, Ordering};

use super::calls::{DEVICE_MEMORY, GROUP_MEMORY};
use super::types::{Scalar, Shape};
use super::{Ids, Writer};
use crate::Result;
use crate::hlsl::unknown_pointer;

impl Writer<'_> {
    /// The access `inst`, of a `shape`, through a pointer of `class` to a `stored`.
    pub(super) fn atomic(
        &mut self,
        inst: &Inst,
        (pointer, class, stored): (Id, StorageClass, Shape),
        shape: Shape,
    ) -> Result<Option<Id>> {
        let (memory, widest) = match class {
            StorageClass::Workgroup => (GROUP_MEMORY, Scope::Workgroup),
            StorageClass::StorageBuffer | StorageClass::Image => (DEVICE_MEMORY, Scope::Device),
            _ => {
                let message =
                    "Vulkan has atomic operations only on buffers and group-shared memory; use a plain one";
                return Err(self.error(message));
            }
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
