//! Every intrinsic that is understood, under all its spellings.

use shaderbox_ir::{FunctionType, GlobalId, Module, Type, TypeId};

/// Declares [`Intrinsic`] from rows of `Variant "signature" "name" | "older name";`.
///
/// A name follows `llvm.`; one that starts with a dot follows both `llvm.dx` and `llvm.spv`.
/// A signature has a letter for the result, a colon, and a letter for each parameter; `|` parts
/// alternatives. The overload, a scalar or a vector, is `F` (floats), `I` (integers) or `N` (either).
///
/// | letter | type | letter | type |
/// |---|---|---|---|
/// | `e` | a lane of the overload | `B` `W` `R` `D` | `i1`, `i32`, `float`, `double` in as many lanes |
/// | `b` `c` `w` | `i1`, `i8`, `i32` | `i` | any integer, `J` in as many lanes as the overload |
/// | `x` `r` `4` | `half`, `float`, `<4 x i32>` | `O` `P` | `{overload, B}`, `{W, W}` |
/// | `h` `p` `v` | a handle, a pointer, `void` | `*` | anything |
macro_rules! intrinsics {
    ($($variant:ident $signature:literal $name:literal $(| $alias:literal)*;)*) => {
        /// What a call to `llvm.*` means, whatever its spelling.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Intrinsic {
            fn named(name: &str) -> Option<Self> {
                match name {
                    $($name $(| $alias)* => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn row(self) -> (&'static str, &'static str) {
                match self {
                    $(Self::$variant => ($name, $signature),)*
                }
            }
        }
    };
}

intrinsics! {
    // After the first pass: (space, lower bound, size, index, name).
    Handle "h:wwwwp|h:wwwwb|h:wwwwbp" ".resource.handlefrombinding" | "spv.handle.fromBinding";
    // After the first pass: (order, space, size, index, name).
    ImplicitHandle "h:wwwwp|h:wwwwb|h:wwwwbp" ".resource.handlefromimplicitbinding";
    // Its index is absolute. The first pass turns it into `Handle`.
    AbsoluteHandle "h:wwwwb" "dx.handle.fromBinding";
    CounterHandle "h:hww" "spv.resource.counterhandlefrombinding";
    ImplicitCounterHandle "h:hww" "spv.resource.counterhandlefromimplicitbinding";
    NonUniformIndex "w:w" ".resource.nonuniformindex";
    GetPointer "p:hw" ".resource.getpointer";
    LoadTyped "N:hw|O:hw" ".resource.load.typedbuffer" | ".typedBufferLoad" | ".typedBufferLoad.checkbit"
        | ".resource.loadchecked.typedbuffer";
    StoreTyped "v:hwN" ".resource.store.typedbuffer" | ".typedBufferStore";
    LoadRaw "O:hww" "dx.resource.load.rawbuffer";
    StoreRaw "v:hwwN" "dx.resource.store.rawbuffer";
    LoadRow "*:hw" "dx.resource.load.cbufferrow.4" | "dx.resource.load.cbufferrow.2"
        | "dx.resource.load.cbufferrow.8";
    UpdateCounter "w:hc" ".resource.updatecounter" | ".bufferUpdateCounter";
    Dimensions "w:h" ".resource.getdimensions.x";

    ThreadId "i:w" ".thread.id";
    GroupId "i:w" ".group.id";
    ThreadIdInGroup "i:w" ".thread.id.in.group";
    FlatThreadIdInGroup "w:" ".flattened.thread.id.in.group";
    GroupSize "i:w" "spv.workgroup.size";
    GroupCount "i:w" "spv.num.workgroups";
    WaveIndex "w:" "spv.subgroup.id";
    WaveCount "w:" "spv.num.subgroups";
    GroupBarrierWithSync "v:" ".group.memory.barrier.with.group.sync";
    GroupBarrier "v:" ".group.memory.barrier";
    DeviceBarrierWithSync "v:" ".device.memory.barrier.with.group.sync";
    DeviceBarrier "v:" ".device.memory.barrier";
    AllBarrierWithSync "v:" ".all.memory.barrier.with.group.sync";
    AllBarrier "v:" ".all.memory.barrier";
    Discard "v:b|v:" ".discard";

    LaneIndex "w:" "dx.wave.getlaneindex" | "spv.subgroup.local.invocation.id";
    LaneCount "w:" ".wave.get.lane.count" | "spv.subgroup.size";
    IsFirstLane "b:" ".wave.is.first.lane";
    WaveAll "b:b" ".wave.all";
    WaveAny "b:b" ".wave.any";
    WaveBallot "4:b" ".wave.ballot";
    WaveCountBits "w:b" ".wave.active.countbits";
    WaveReadLane "N:Nw" ".wave.readlane";
    WaveSum "N:N" ".wave.reduce.sum";
    WaveUSum "I:I" ".wave.reduce.usum";
    WaveMin "N:N" ".wave.reduce.min";
    WaveUMin "I:I" ".wave.reduce.umin";
    WaveMax "N:N" ".wave.reduce.max";
    WaveUMax "I:I" ".wave.reduce.umax";
    DdxCoarse "F:F" ".ddx.coarse" | "spv.ddx";
    DdyCoarse "F:F" ".ddy.coarse" | "spv.ddy";
    DdxFine "F:F" ".ddx.fine";
    DdyFine "F:F" ".ddy.fine";
    Fwidth "F:F" "spv.fwidth";

    Sin "F:F" "sin";
    Cos "F:F" "cos";
    Tan "F:F" "tan";
    Asin "F:F" "asin";
    Acos "F:F" "acos";
    Atan "F:F" "atan";
    Atan2 "F:FF" "atan2";
    Sinh "F:F" "sinh";
    Cosh "F:F" "cosh";
    Tanh "F:F" "tanh";
    Exp "F:F" "exp";
    Exp2 "F:F" "exp2";
    Exp10 "F:F" "exp10";
    Log "F:F" "log";
    Log2 "F:F" "log2";
    Log10 "F:F" "log10";
    Pow "F:FF" "pow";
    PowI "F:Fi" "powi";
    Ldexp "F:FJ" "ldexp";
    Sqrt "F:F" "sqrt";
    Rsqrt "F:F" ".rsqrt";
    Floor "F:F" "floor";
    Ceil "F:F" "ceil";
    Trunc "F:F" "trunc";
    RoundEven "F:F" "roundeven" | "rint" | "nearbyint";
    RoundAway "F:F" "round";
    Frac "F:F" ".frac";
    FAbs "F:F" "fabs";
    CopySign "F:FF" "copysign";
    FMin "F:FF" "minnum" | "minimumnum";
    FMax "F:FF" "maxnum" | "maximumnum";
    FMinOrNan "F:FF" "minimum";
    FMaxOrNan "F:FF" "maximum";
    FClamp "F:FFF" ".nclamp";
    Saturate "F:F" ".saturate";
    Fma "F:FFF" "fma";
    FMad "F:FFF" "fmuladd";
    Degrees "F:F" ".degrees";
    Radians "F:F" ".radians";
    Lerp "F:FFF" ".lerp";
    Step "F:FF" ".step";
    SmoothStep "F:FFF" "spv.smoothstep";
    Sign "W:N" ".sign";
    IsNan "B:F" ".isnan";
    IsInf "B:F" ".isinf";
    IsClass "B:Fw" "is.fpclass";

    FDot "e:FF" ".fdot";
    SDot "e:II" ".sdot";
    UDot "e:II" ".udot";
    Dot2 "F:FFFF" "dx.dot2";
    Dot3 "F:FFFFFF" "dx.dot3";
    Dot4 "F:FFFFFFFF" "dx.dot4";
    Dot2Add "r:rxxxx" "dx.dot2add";
    Dot4AddI8 "w:www" ".dot4add.i8packed";
    Dot4AddU8 "w:www" ".dot4add.u8packed";
    Cross "F:FF" ".cross";
    Normalize "F:F" ".normalize";
    Length "e:F" ".length";
    Distance "e:FF" "spv.distance";
    Reflect "F:FF" "spv.reflect";
    Refract "F:FFe|F:FFF" "spv.refract";
    FaceForward "F:FFF" "spv.faceforward";

    // The second argument of `abs`, `ctlz` and `cttz` only allows poison.
    Abs "I:Ib" "abs";
    SMin "I:II" "smin";
    SMax "I:II" "smax";
    UMin "I:II" "umin";
    UMax "I:II" "umax";
    SClamp "I:III" ".sclamp";
    UClamp "I:III" ".uclamp";
    SMad "I:III" ".imad";
    UMad "I:III" ".umad";
    SCmp "J:II" "scmp";
    UCmp "J:II" "ucmp";
    UAddSat "I:II" "uadd.sat";
    USubSat "I:II" "usub.sat";
    SAddSat "I:II" "sadd.sat";
    SSubSat "I:II" "ssub.sat";
    UAddOverflow "O:II" "uadd.with.overflow";
    USubOverflow "O:II" "usub.with.overflow";
    UMulOverflow "O:II" "umul.with.overflow";
    SAddOverflow "O:II" "sadd.with.overflow";
    SSubOverflow "O:II" "ssub.with.overflow";
    SMulOverflow "O:II" "smul.with.overflow";
    FunnelLeft "I:III" "fshl";
    FunnelRight "I:III" "fshr";
    ByteSwap "I:I" "bswap";
    BitReverse "I:I" "bitreverse";
    CountBits "I:I" "ctpop";
    LeadingZeros "I:Ib" "ctlz";
    TrailingZeros "I:Ib" "cttz";
    // These give -1 when there is no such bit. DXIL counts high bits from the top.
    FirstBitLow "W:I" ".firstbitlow";
    FirstBitUHigh "W:I" "spv.firstbituhigh";
    FirstBitSHigh "W:I" "spv.firstbitshigh";
    FirstBitUFromTop "W:I" "dx.firstbituhigh";
    FirstBitSFromTop "W:I" "dx.firstbitshigh";

    All "b:N" ".all";
    Any "b:N" ".any";
    ReduceAdd "e:I" "vector.reduce.add";
    ReduceMul "e:I" "vector.reduce.mul";
    ReduceAnd "e:I" "vector.reduce.and";
    ReduceOr "e:I" "vector.reduce.or";
    ReduceXor "e:I" "vector.reduce.xor";
    ReduceSMin "e:I" "vector.reduce.smin";
    ReduceSMax "e:I" "vector.reduce.smax";
    ReduceUMin "e:I" "vector.reduce.umin";
    ReduceUMax "e:I" "vector.reduce.umax";
    ReduceFMin "e:F" "vector.reduce.fmin";
    ReduceFMax "e:F" "vector.reduce.fmax";
    ReduceFAdd "e:eF" "vector.reduce.fadd";
    ReduceFMul "e:eF" "vector.reduce.fmul";

    MakeDouble "D:II" "dx.asdouble";
    SplitDouble "P:F" "dx.splitdouble";
    HalfBitsToFloat "R:I" "dx.legacyf16tof32";
    FloatToHalfBits "W:F" "dx.legacyf32tof16";
    UnpackHalf2 "F:w" "spv.unpackhalf2x16";

    Copy "v:ppib" "memcpy" | "memcpy.inline";
    Move "v:ppib" "memmove";
    Fill "v:pcib" "memset" | "memset.inline";
    // The first pass removes these: the first gives its argument back, the second does nothing.
    Identity "N:N|N:NN" "expect" | "canonicalize" | "arithmetic.fence" | "ssa.copy";
    Hint "" "assume" | "lifetime.start" | "lifetime.end" | "invariant.start" | "invariant.end"
        | "experimental.noalias.scope.decl" | "dbg.declare" | "dbg.value" | "dbg.label" | "dbg.assign"
        | "donothing" | "sideeffect" | "fake.use";

    // These say which lanes meet. Only SPIR-V keeps them.
    EntryToken "*:" "experimental.convergence.entry" | "experimental.convergence.anchor";
    LoopToken "*:" "experimental.convergence.loop";
    // Clang calls `__spirv_SpecConstant(id, default)`.
    SpecConstant "N:wN" "spv.spec.constant";
}

/// What a barrier does.
#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    /// Whether it orders accesses to group-shared memory.
    pub group_shared: bool,
    /// Whether it orders accesses to buffers.
    pub device: bool,
    /// Whether each thread waits for the others of its group.
    pub waits: bool,
}

impl Intrinsic {
    /// The intrinsic that `function` declares.
    pub fn of(module: &Module, function: GlobalId) -> Option<Self> {
        let name = str::from_utf8(module.name_of(function)).ok()?;
        // Clang 22 calls these library functions for SPIR-V.
        if name.starts_with("_Z20__spirv_SpecConstant") {
            return Some(Self::SpecConstant);
        }
        if name == "__hlsl_wave_get_lane_index" {
            return Some(Self::LaneIndex);
        }
        let name = without_overloads(name.strip_prefix("llvm.")?);
        let shared = || name.strip_prefix("dx").or(name.strip_prefix("spv")).and_then(Self::named);
        Self::named(name).filter(|_| !name.starts_with('.')).or_else(shared)
    }

    /// Today's name, without overloads, where `namespace` is `dx` or `spv`.
    pub fn name(self, namespace: &str) -> String {
        let (name, _) = self.row();
        ["llvm.", if name.starts_with('.') { namespace } else { "" }, name].concat()
    }

    /// Whether `signature` is one that the intrinsic has. Passes rely on it.
    pub fn accepts(self, module: &Module, signature: &FunctionType) -> bool {
        let types = || [signature.result].into_iter().chain(signature.params.iter().copied());
        let fits = |pattern: &str| {
            let letters = || pattern.bytes().filter(|&letter| letter != b':').zip(types());
            let overload = letters().find_map(|(letter, ty)| match letter {
                b'F' | b'I' | b'N' => Some(ty),
                b'O' => module[ty].member(0),
                _ => None,
            });
            pattern.len() == signature.params.len() + 2
                && letters().all(|(letter, ty)| self.fits(module, letter, ty, overload.unwrap_or(ty)))
        };
        self == Self::Hint || self.row().1.split('|').any(fits)
    }

    fn fits(self, module: &Module, letter: u8, ty: TypeId, overload: TypeId) -> bool {
        let (lane, lanes) = (module.scalar_type(ty), module[ty].lanes());
        let same_lanes = lanes == module[overload].lanes();
        let pair = |first, second| {
            matches!(&module[ty], Type::Struct(pair) if pair.fields.len() == 2
                && self.fits(module, first, pair.fields[0], overload)
                && self.fits(module, second, pair.fields[1], overload))
        };
        match letter {
            b'F' if self == Self::Cross && lanes != Some(3) => false,
            b'F' if self == Self::SplitDouble && lane != TypeId::DOUBLE => false,
            b'I' if self == Self::MakeDouble && lane != TypeId::I32 => false,
            b'F' => ty == overload && module[lane].is_float(),
            b'I' => ty == overload && module[lane].is_int(),
            b'N' => ty == overload && module[lane].bits().is_some(),
            b'e' => ty == module.scalar_type(overload),
            b'B' => same_lanes && lane == TypeId::I1,
            b'W' => same_lanes && lane == TypeId::I32,
            b'R' => same_lanes && lane == TypeId::FLOAT,
            b'D' => same_lanes && lane == TypeId::DOUBLE,
            b'J' => same_lanes && module[lane].is_int(),
            b'O' => pair(b'N', if self == Self::LoadTyped || self == Self::LoadRaw { b'b' } else { b'B' }),
            b'P' => pair(b'W', b'W'),
            b'b' => ty == TypeId::I1,
            b'c' => ty == TypeId::I8,
            b'w' => ty == TypeId::I32,
            b'x' => ty == TypeId::HALF,
            b'r' => ty == TypeId::FLOAT,
            b'4' => lanes == Some(4) && lane == TypeId::I32,
            b'i' => module[ty].is_int(),
            b'h' => matches!(module[ty], Type::Target(_)),
            b'p' => module[ty].is_pointer(),
            b'v' => ty == TypeId::VOID,
            _ => true,
        }
    }

    /// Whether it makes a handle from a binding.
    pub fn binds(self) -> bool {
        matches!(self, Self::Handle | Self::ImplicitHandle)
    }

    /// What it orders, if it is a barrier.
    pub fn barrier(self) -> Option<Barrier> {
        use Intrinsic::*;
        let group_shared =
            matches!(self, GroupBarrier | GroupBarrierWithSync | AllBarrier | AllBarrierWithSync);
        let device = matches!(self, DeviceBarrier | DeviceBarrierWithSync | AllBarrier | AllBarrierWithSync);
        let waits = matches!(self, GroupBarrierWithSync | DeviceBarrierWithSync | AllBarrierWithSync);
        (group_shared || device).then_some(Barrier { group_shared, device, waits })
    }

    /// Whether it makes a handle from a binding, or a counter's handle from a buffer's.
    pub fn makes_handle(self) -> bool {
        self.binds() || matches!(self, Self::CounterHandle | Self::ImplicitCounterHandle)
    }

    /// Whether a call matters even if its result is not used.
    pub fn has_effect(self) -> bool {
        self == Self::UpdateCounter || self.row().1.starts_with('v')
    }

    /// Whether each lane of the result depends only on that lane of the arguments.
    pub fn is_lanewise(self) -> bool {
        use Intrinsic::*;
        self.row().1.starts_with(['F', 'I', 'N', 'B', 'W', 'R', 'D', 'J', 'O', 'P'])
            && !matches!(self, LoadTyped | LoadRaw | UnpackHalf2 | SpecConstant)
            && !matches!(self, Cross | Normalize | Reflect | Refract | FaceForward)
    }
}

/// Cuts a name at the first part that spells a type. What other parts follow a known name is
/// kept, so that a newer `wave.all.equal` is not taken for `wave.all`.
fn without_overloads(name: &str) -> &str {
    let is_type = |part: &str| {
        let numbered = matches!(part.as_bytes(), [b'v' | b'f' | b'i' | b'p' | b'a', b'0'..=b'9', ..]);
        (numbered && !part.ends_with("packed"))
            || ["tdx", "tspirv", "sl_", "s_"].iter().any(|start| part.starts_with(start))
            || matches!(part, "half" | "float" | "double")
    };
    let dots = name.match_indices('.').map(|(at, _)| at);
    let mut types = dots.filter(|&at| name[at + 1..].split('.').next().is_some_and(is_type));
    &name[..types.next().unwrap_or(name.len())]
}

#[cfg(test)]
mod tests {
    use shaderbox_ir::AttrListId;

    use super::*;

    fn named(name: &str) -> Option<Intrinsic> {
        let mut module = Module::default();
        let ty = module.function_type(TypeId::VOID, &[]);
        let function = module.declare_function(name, ty, AttrListId::EMPTY);
        Intrinsic::of(&module, function)
    }

    #[test]
    fn any_overload_suffix_is_passed_over() {
        assert_eq!(named("llvm.dx.typedBufferLoad"), Some(Intrinsic::LoadTyped));
        assert_eq!(named("llvm.dx.typedBufferLoad.checkbit.f32"), Some(Intrinsic::LoadTyped));
        assert_eq!(named("llvm.spv.resource.getpointer.p0.tspirv.Image_f32t"), Some(Intrinsic::GetPointer));
        assert_eq!(named("llvm.dx.dot4add.i8packed"), Some(Intrinsic::Dot4AddI8));
        assert_eq!(named("llvm.spv.thread.id.in.group.i32"), Some(Intrinsic::ThreadIdInGroup));
    }

    #[test]
    fn a_longer_name_is_not_taken_for_a_known_one() {
        assert_eq!(named("llvm.dx.wave.all.equal.i32"), None);
        assert_eq!(named("llvm.frac.f32"), None);
    }

    #[test]
    fn a_signature_must_agree_with_itself() {
        let mut module = Module::default();
        let float3 = module.vector_type(TypeId::FLOAT, 3);
        let dot = |result, params: &[TypeId]| {
            let signature = FunctionType { result, params: params.to_vec(), variadic: false };
            Intrinsic::FDot.accepts(&module, &signature)
        };
        assert!(dot(TypeId::FLOAT, &[float3, float3]));
        assert!(!dot(TypeId::HALF, &[float3, float3]));
        assert!(!dot(TypeId::FLOAT, &[float3, TypeId::FLOAT]));
        assert!(!dot(TypeId::FLOAT, &[float3]));
    }
}
