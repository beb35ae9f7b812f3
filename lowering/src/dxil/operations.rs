//! The operation that each intrinsic becomes.

use shaderbox_container::dxil::{Op, Version};
use shaderbox_ir::{Module, TypeId, Value};

use super::op_lower::Lowering;
use super::shader_model;
use crate::Result;
use crate::context::Context;
use crate::hlsl::{Barrier, Intrinsic, Lanes, unknown_call};

/// The bits of `Barrier`'s mode.
const SYNC_GROUP: u32 = 1;
const FENCE_DEVICE: u32 = 2;
const FENCE_GROUP_SHARED: u32 = 8;

/// The operation that takes an intrinsic's arguments as they are.
fn operation(intrinsic: Intrinsic) -> Option<Op> {
    use Intrinsic::*;
    Some(match intrinsic {
        FlatThreadIdInGroup => Op::FlattenedThreadIdInGroup,
        ThreadId => Op::ThreadId,
        GroupId => Op::GroupId,
        ThreadIdInGroup => Op::ThreadIdInGroup,
        LaneIndex => Op::WaveGetLaneIndex,
        LaneCount => Op::WaveGetLaneCount,
        IsFirstLane => Op::WaveIsFirstLane,
        WaveAll => Op::WaveAllTrue,
        WaveAny => Op::WaveAnyTrue,
        WaveBallot => Op::WaveActiveBallot,
        WaveCountBits => Op::WaveAllBitCount,
        WaveReadLane => Op::WaveReadLaneAt,
        DdxCoarse => Op::DerivCoarseX,
        DdyCoarse => Op::DerivCoarseY,
        DdxFine => Op::DerivFineX,
        DdyFine => Op::DerivFineY,
        Sin => Op::Sin,
        Cos => Op::Cos,
        Tan => Op::Tan,
        Asin => Op::Asin,
        Acos => Op::Acos,
        Atan => Op::Atan,
        Sinh => Op::Hsin,
        Cosh => Op::Hcos,
        Tanh => Op::Htan,
        Exp2 => Op::Exp,
        Log2 => Op::Log,
        Sqrt => Op::Sqrt,
        Rsqrt => Op::Rsqrt,
        Floor => Op::Round_ni,
        Ceil => Op::Round_pi,
        Trunc => Op::Round_z,
        RoundEven => Op::Round_ne,
        Frac => Op::Frc,
        FAbs => Op::FAbs,
        FMin => Op::FMin,
        FMax => Op::FMax,
        Saturate => Op::Saturate,
        Fma => Op::Fma,
        FMad => Op::FMad,
        IsNan => Op::IsNaN,
        IsInf => Op::IsInf,
        Dot2 => Op::Dot2,
        Dot3 => Op::Dot3,
        Dot4 => Op::Dot4,
        Dot2Add => Op::Dot2AddHalf,
        Dot4AddI8 => Op::Dot4AddI8Packed,
        Dot4AddU8 => Op::Dot4AddU8Packed,
        SMin => Op::IMin,
        SMax => Op::IMax,
        UMin => Op::UMin,
        UMax => Op::UMax,
        SMad => Op::IMad,
        UMad => Op::UMad,
        UAddOverflow => Op::UAddc,
        BitReverse => Op::Bfrev,
        CountBits => Op::Countbits,
        FirstBitLow => Op::FirstbitLo,
        FirstBitUFromTop => Op::FirstbitHi,
        FirstBitSFromTop => Op::FirstbitSHi,
        MakeDouble => Op::MakeDouble,
        SplitDouble => Op::SplitDouble,
        HalfBitsToFloat => Op::LegacyF16ToF32,
        FloatToHalfBits => Op::LegacyF32ToF16,
        _ => return None,
    })
}

/// `WaveActiveOp`'s operator, and whether it is unsigned.
fn reduction(intrinsic: Intrinsic) -> Option<[u64; 2]> {
    use Intrinsic::*;
    let operator = match intrinsic {
        WaveSum | WaveUSum => 0,
        WaveMin | WaveUMin => 2,
        WaveMax | WaveUMax => 3,
        _ => return None,
    };
    Some([operator, matches!(intrinsic, WaveUSum | WaveUMin | WaveUMax).into()])
}

fn barrier_mode(Barrier { group_shared, device, waits }: Barrier) -> u32 {
    u32::from(group_shared) * FENCE_GROUP_SHARED
        + u32::from(device) * FENCE_DEVICE
        + u32::from(waits) * SYNC_GROUP
}

/// Whether an intrinsic is left for its operation. One that is outside the operation's overloads
/// is left too, to be refused, unless the optimiser may have made it.
pub(super) fn is_native(cx: &Context, module: &Module, intrinsic: Intrinsic, ty: TypeId) -> bool {
    match intrinsic {
        Intrinsic::FDot => {
            matches!(module[ty].lanes(), Some(2..=4)) && module.scalar_type(ty) != TypeId::DOUBLE
        }
        Intrinsic::Fma => ty == TypeId::DOUBLE,
        Intrinsic::UAddOverflow => ty == TypeId::I32,
        Intrinsic::IsNan | Intrinsic::IsInf if ty == TypeId::DOUBLE => false,
        // Drivers need not have these for `half` before shader model 6.9.
        Intrinsic::IsNan | Intrinsic::IsInf if ty == TypeId::HALF => {
            shader_model(cx).version >= Version::new(6, 9)
        }
        _ if module[ty].lanes().is_some() || ty == TypeId::I1 || cx.is_odd_integer(module, ty) => false,
        _ => operation(intrinsic).is_some() || reduction(intrinsic).is_some(),
    }
}

impl Lowering<'_> {
    /// Lowers a call of any intrinsic but those that make handles and pointers.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Result<Value> {
        if let Some(result) = self.buffer_intrinsic(intrinsic, args)? {
            return Ok(result);
        }
        let result = self.e.body[self.inst].ty;
        let mut args: Lanes = args.iter().map(|&arg| self.current(arg)).collect();
        let overload = args.first().map_or(result, |&first| self.e.type_of(first));
        let (op, overload) = match intrinsic {
            Intrinsic::NonUniformIndex => return Ok(args[0]),
            Intrinsic::FDot => {
                args = args.iter().flat_map(|&vector| self.e.lanes(vector)).collect();
                ([Op::Dot2, Op::Dot3, Op::Dot4][args.len() / 2 - 2], result)
            }
            Intrinsic::Discard => {
                args.resize(1, self.e.module.const_bool(true).into());
                (Op::Discard, result)
            }
            Intrinsic::MakeDouble => (Op::MakeDouble, result),
            Intrinsic::ThreadId | Intrinsic::GroupId | Intrinsic::ThreadIdInGroup
                if self.e.module.int_value(args[0]).is_some_and(|axis| axis > 2) =>
            {
                return Err(self.unsupported("a thread or group id has only the components 0, 1 and 2"));
            }
            _ if let Some(barrier) = intrinsic.barrier() => {
                args.push(self.e.i32(barrier_mode(barrier)));
                (Op::Barrier, result)
            }
            _ if let Some(bytes) = reduction(intrinsic) => {
                args.extend(bytes.map(|byte| self.e.int(TypeId::I8, byte)));
                (Op::WaveActiveOp, overload)
            }
            _ if let Some(op) = operation(intrinsic) => (op, overload),
            _ => return Err(unknown_call(self.e.cx, self.e.module, &self.e.body[self.inst])),
        };
        if intrinsic == Intrinsic::HalfBitsToFloat {
            args[0] = self.e.resize(args[0], TypeId::I32, false);
        } else if intrinsic == Intrinsic::FloatToHalfBits && overload != TypeId::FLOAT {
            return Err(unknown_call(self.e.cx, self.e.module, &self.e.body[self.inst]));
        }
        let call = self.main_op(op, op.overloads().next().and(Some(overload)), &args)?;
        Ok(self.convert(call, result))
    }

    /// An operation's result as the intrinsic's: an integer of another width, or the first
    /// members of a struct.
    pub fn convert(&mut self, call: Value, result: TypeId) -> Value {
        let Some(count) = self.e.module[result].member_count() else {
            return self.e.resize(call, result, false);
        };
        let members: Lanes = (0..count as u32).map(|index| self.e.extract(call, index)).collect();
        self.e.compose(result, &members)
    }
}
