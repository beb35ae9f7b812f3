//! Which intrinsics and types SPIR-V has, and the removal of the others.

use shaderbox_ir::{Body, Module, TypeId};

use crate::context::Context;
use crate::hlsl::{self, Intrinsic};
use crate::{Result, passes};

/// Leaves only calls that the writer has a form for, and no dead code.
pub(super) fn expand(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    tidy(cx, module, body);
    if hlsl::expand(cx, module, body, |module, it, ty| is_legal(cx, module, ty) && is_native(module, it, ty))?
    {
        tidy(cx, module, body);
    }
    Ok(())
}

/// Leaves no aggregates, and only vectors of two to four legal scalars.
pub(super) fn scalarize(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    if passes::scalarize(module, body, |module, ty| is_legal(cx, module, ty)) {
        tidy(cx, module, body);
    }
    Ok(())
}

/// Leaves only scalars of 1, 16, 32 and 64 bits.
pub(super) fn widen(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let count = body.inst_count();
    passes::widen_integers(module, body, cx.has_16_bit_types)?;
    if body.inst_count() != count {
        tidy(cx, module, body);
    }
    Ok(())
}

/// Unused handles go, as they do at `-O3`, so that implicit bindings do not depend on the level.
fn tidy(cx: &Context, module: &mut Module, body: &mut Body) {
    passes::simplify(module, body);
    passes::remove_dead_code(module, body, |module, call| {
        cx.intrinsic(module, call).is_some_and(|it| !it.has_effect())
    });
}

fn is_legal(cx: &Context, module: &Module, ty: TypeId) -> bool {
    matches!(module[ty].lanes(), None | Some(2..=4)) && !cx.is_odd_integer(module, module.scalar_type(ty))
}

/// Whether the writer has a form for an intrinsic whose first argument has the legal type `ty`.
fn is_native(module: &Module, intrinsic: Intrinsic, ty: TypeId) -> bool {
    use Intrinsic::*;
    let (lane, is_vector) = (module.scalar_type(ty), module[ty].lanes().is_some());
    match intrinsic {
        All | Any => is_vector && lane == TypeId::I1,
        FDot => is_vector,
        IsNan | IsInf => true,
        // Vulkan has these for 32 bits only.
        CountBits | BitReverse => lane == TypeId::I32,
        _ => extended_name(intrinsic, lane).is_some() || is_convergent(intrinsic),
    }
}

/// The instruction of GLSL.std.450 for an intrinsic on lanes of type `lane`. Its clamps are left
/// out: they are undefined when the bounds cross, and HLSL's are not.
pub(super) fn extended_name(intrinsic: Intrinsic, lane: TypeId) -> Option<&'static str> {
    use Intrinsic::*;
    let (is_double, is_word) = (lane == TypeId::DOUBLE, lane == TypeId::I32);
    Some(match intrinsic {
        _ if lane == TypeId::I1 => return None,
        Sin if !is_double => "Sin",
        Cos if !is_double => "Cos",
        Tan if !is_double => "Tan",
        Asin if !is_double => "Asin",
        Acos if !is_double => "Acos",
        Atan if !is_double => "Atan",
        Atan2 if !is_double => "Atan2",
        Sinh if !is_double => "Sinh",
        Cosh if !is_double => "Cosh",
        Tanh if !is_double => "Tanh",
        Exp if !is_double => "Exp",
        Exp2 if !is_double => "Exp2",
        Log if !is_double => "Log",
        Log2 if !is_double => "Log2",
        Pow if !is_double => "Pow",
        Degrees if !is_double => "Degrees",
        Radians if !is_double => "Radians",
        Ldexp => "Ldexp",
        Sqrt => "Sqrt",
        Rsqrt => "InverseSqrt",
        Floor => "Floor",
        Ceil => "Ceil",
        Trunc => "Trunc",
        RoundEven => "RoundEven",
        Frac => "Fract",
        FAbs => "FAbs",
        FMin => "NMin",
        FMax => "NMax",
        Fma | FMad => "Fma",
        Lerp => "FMix",
        Step => "Step",
        SmoothStep => "SmoothStep",
        Cross => "Cross",
        Normalize => "Normalize",
        Length => "Length",
        Distance => "Distance",
        Reflect => "Reflect",
        Refract => "Refract",
        FaceForward => "FaceForward",
        Abs => "SAbs",
        SMin => "SMin",
        SMax => "SMax",
        UMin => "UMin",
        UMax => "UMax",
        FirstBitLow if is_word => "FindILsb",
        FirstBitUHigh if is_word => "FindUMsb",
        FirstBitSHigh if is_word => "FindSMsb",
        UnpackHalf2 => "UnpackHalf2x16",
        _ => return None,
    })
}

/// Whether it matters which lanes make a call together.
pub(super) fn is_convergent(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, IsFirstLane | WaveAll | WaveAny | WaveBallot | WaveCountBits | WaveReadLane)
        || matches!(intrinsic, WaveSum | WaveUSum | WaveMin | WaveUMin | WaveMax | WaveUMax)
        || matches!(intrinsic, DdxCoarse | DdyCoarse | DdxFine | DdyFine | Fwidth)
        || intrinsic.barrier().is_some_and(|barrier| barrier.waits)
}
