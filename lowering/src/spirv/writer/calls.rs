//! Intrinsics: math, waves, barriers and derivatives.

use shaderbox_container::spirv::grammar::Group;
use shaderbox_container::spirv::{BuiltIn, Capability, GroupOperation, Id, MemorySemantics, Op, Scope};
use shaderbox_ir::{CastOp, Inst};

use super::types::{Scalar, Shape};
use super::{Ids, Shared, Writer};
use crate::Result;
use crate::hlsl::{Barrier, Intrinsic, no_quads, unknown_call};
use crate::spirv::legal::extended_name;

const EXTENDED_SET: &str = "GLSL.std.450";

/// The kinds of memory that a barrier orders.
pub(super) const GROUP_MEMORY: u32 = MemorySemantics::WorkgroupMemory.0;
pub(super) const DEVICE_MEMORY: u32 = MemorySemantics::UniformMemory.0 | MemorySemantics::ImageMemory.0;

impl Writer<'_> {
    /// Gives the call's result, if it has one.
    pub(super) fn call(&mut self, call: &Inst) -> Result<Option<Id>> {
        let Some(intrinsic) = self.cx.intrinsic(self.module, call) else {
            return Err(unknown_call(self.cx, self.module, call));
        };
        match intrinsic {
            Intrinsic::StoreTyped => self.write_texel(call)?,
            _ if let Some(barrier) = intrinsic.barrier() => self.barrier(barrier),
            _ => return self.call_with_result(intrinsic, call).map(Some),
        }
        Ok(None)
    }

    fn call_with_result(&mut self, intrinsic: Intrinsic, call: &Inst) -> Result<Id> {
        use Intrinsic::*;
        match intrinsic {
            LoadTyped => self.read_texel(call),
            Dimensions => self.dimensions(call),
            UpdateCounter => self.update_counter(call),
            NonUniformIndex => self.value(call.operands[0]),
            SpecConstant => self.spec_constant(call),
            ThreadId => self.read_built_in(BuiltIn::GlobalInvocationId, call),
            GroupId => self.read_built_in(BuiltIn::WorkgroupId, call),
            ThreadIdInGroup => self.read_built_in(BuiltIn::LocalInvocationId, call),
            FlatThreadIdInGroup => self.read_built_in(BuiltIn::LocalInvocationIndex, call),
            GroupSize => self.read_built_in(BuiltIn::WorkgroupSize, call),
            GroupCount => self.read_built_in(BuiltIn::NumWorkgroups, call),
            WaveIndex => self.read_built_in(BuiltIn::SubgroupId, call),
            WaveCount => self.read_built_in(BuiltIn::NumSubgroups, call),
            LaneIndex => self.read_built_in(BuiltIn::SubgroupLocalInvocationId, call),
            LaneCount => self.read_built_in(BuiltIn::SubgroupSize, call),
            IsFirstLane => self.wave(Op::GroupNonUniformElect, Capability::GroupNonUniform, call),
            WaveAll => self.wave(Op::GroupNonUniformAll, Capability::GroupNonUniformVote, call),
            WaveAny => self.wave(Op::GroupNonUniformAny, Capability::GroupNonUniformVote, call),
            WaveBallot => self.wave(Op::GroupNonUniformBallot, Capability::GroupNonUniformBallot, call),
            // Unlike a broadcast, a shuffle lets each lane name another.
            WaveReadLane => self.wave(Op::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle, call),
            WaveCountBits => self.count_lanes(call),
            WaveSum | WaveUSum => self.reduce([Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd], call),
            WaveMin => self.reduce([Op::GroupNonUniformSMin, Op::GroupNonUniformFMin], call),
            WaveMax => self.reduce([Op::GroupNonUniformSMax, Op::GroupNonUniformFMax], call),
            WaveUMin => self.reduce([Op::GroupNonUniformUMin; 2], call),
            WaveUMax => self.reduce([Op::GroupNonUniformUMax; 2], call),
            DdxCoarse => self.derivative(Op::DPdxCoarse, call),
            DdyCoarse => self.derivative(Op::DPdyCoarse, call),
            DdxFine => self.derivative(Op::DPdxFine, call),
            DdyFine => self.derivative(Op::DPdyFine, call),
            Fwidth => self.derivative(Op::FwidthCoarse, call),
            All => self.plain(Op::All, &[], call),
            Any => self.plain(Op::Any, &[], call),
            FDot => self.plain(Op::Dot, &[], call),
            IsNan => self.plain(Op::IsNan, &[], call),
            IsInf => self.plain(Op::IsInf, &[], call),
            CountBits => self.plain(Op::BitCount, &[], call),
            BitReverse => self.plain(Op::BitReverse, &[], call),
            _ => self.extended(intrinsic, call),
        }
    }

    /// An instruction that takes `leading` and then the call's arguments.
    fn plain(&mut self, op: Op, leading: &[u32], call: &Inst) -> Result<Id> {
        let mut operands = self.values(call.args())?;
        operands.insert_from_slice(0, leading);
        Ok(self.emit(op, self.shape(call.ty)?, &operands))
    }

    fn extended(&mut self, intrinsic: Intrinsic, call: &Inst) -> Result<Id> {
        let module = self.module;
        let lane = call.args().first().map(|&first| module.scalar_type(self.body.type_of(module, first)));
        let name = lane.and_then(|lane| extended_name(intrinsic, lane));
        let entry = name.and_then(|name| Group::imported_as(EXTENDED_SET.as_bytes())?.by_name(name));
        let number = entry.ok_or_else(|| unknown_call(self.cx, module, call))?.value();
        let (mut operands, shape) = (self.values(call.args())?, self.shape(call.ty)?);
        match intrinsic {
            Intrinsic::Abs => operands.truncate(1),
            Intrinsic::Refract if self.shape_of(call.operands[2])?.lanes > 1 => {
                operands[2] = self.emit(Op::CompositeExtract, shape.scalar, &[operands[2], 0]);
            }
            Intrinsic::Ldexp => {
                let words = Scalar::WORD.times(shape.lanes);
                operands[1] = self.cast(CastOp::SExt, operands[1], self.shape_of(call.operands[1])?, words);
            }
            Intrinsic::UnpackHalf2 if shape != Scalar::Float(32).times(2) => {
                return Err(unknown_call(self.cx, module, call));
            }
            _ => {}
        }
        let Shared { out, extended_set, .. } = &mut *self.shared;
        operands
            .insert_from_slice(0, &[*extended_set.get_or_insert_with(|| out.import(EXTENDED_SET)), number]);
        Ok(self.emit(Op::ExtInst, shape, &operands))
    }

    fn wave(&mut self, op: Op, capability: Capability, call: &Inst) -> Result<Id> {
        self.require_waves(capability)?;
        let scope = self.word(Scope::Subgroup.0);
        self.plain(op, &[scope], call)
    }

    fn reduce(&mut self, [on_integers, on_floats]: [Op; 2], call: &Inst) -> Result<Id> {
        self.require_waves(Capability::GroupNonUniformArithmetic)?;
        let op = match self.shape(call.ty)?.scalar {
            Scalar::Bool => return Err(unknown_call(self.cx, self.module, call)),
            Scalar::Float(_) => on_floats,
            _ => on_integers,
        };
        let scope = self.word(Scope::Subgroup.0);
        self.plain(op, &[scope, GroupOperation::Reduce.0], call)
    }

    fn count_lanes(&mut self, call: &Inst) -> Result<Id> {
        self.require_waves(Capability::GroupNonUniformBallot)?;
        let (scope, condition) = (self.word(Scope::Subgroup.0), self.value(call.operands[0])?);
        let ballot = self.emit(Op::GroupNonUniformBallot, Scalar::WORD.times(4), &[scope, condition]);
        Ok(self.emit(
            Op::GroupNonUniformBallotBitCount,
            Scalar::WORD,
            &[scope, GroupOperation::Reduce.0, ballot],
        ))
    }

    /// Vulkan takes derivatives of 32-bit floats only.
    fn derivative(&mut self, op: Op, call: &Inst) -> Result<Id> {
        self.require(Capability::DerivativeControl);
        self.quads = Some(self.entry.quads().ok_or_else(|| no_quads(self.line))?);
        let (shape, value) = (self.shape(call.ty)?, self.value(call.operands[0])?);
        let floats = Shape { scalar: Scalar::Float(32), ..shape };
        let value = self.cast(CastOp::FpExt, value, shape, floats);
        let slope = self.emit(op, floats, &[value]);
        Ok(self.cast(CastOp::FpTrunc, slope, floats, shape))
    }

    fn barrier(&mut self, Barrier { group_shared, device, waits }: Barrier) {
        let memory = (u32::from(group_shared) * GROUP_MEMORY) | (u32::from(device) * DEVICE_MEMORY);
        let scope = if device { Scope::Device } else { Scope::Workgroup };
        let mut operands =
            Ids::from_slice(&[scope.0, MemorySemantics::AcquireRelease.0 | memory].map(|it| self.word(it)));
        if waits {
            operands.insert(0, self.word(Scope::Workgroup.0));
        }
        self.statement(if waits { Op::ControlBarrier } else { Op::MemoryBarrier }, &operands);
    }
}
