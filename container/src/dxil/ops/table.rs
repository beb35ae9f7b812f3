//! Every operation through DXIL 1.9, under the class whose function it shares.
//!
//! ```text
//! class(parameter: Type, ...) -> Type
//!     opcode Name <overloads> in STAGES since MINOR [attribute] {properties};
//! ```
//!
//! `T` is the overload. An operation with no `in` runs in every stage. `since 6` is shader model
//! 6.6 and DXIL 1.6; the attribute holds from that version on. Missing opcodes are reserved.

use super::packed::{ClassSource, OpSource, operations};
use super::stages::*;
use super::{Attribute, Overload, Property, ValueType};

operations! {
    tempRegLoad(index: I32) -> T
        0 TempRegLoad <F16, F32, I16, I32> [ReadOnly];
    tempRegStore(index: I32, value: T) -> Void
        1 TempRegStore <F16, F32, I16, I32>;
    minPrecXRegLoad(regIndex: F32Pointer, index: I32, component: I8) -> T
        2 MinPrecXRegLoad <F16, I16> [ReadOnly];
    minPrecXRegStore(regIndex: F32Pointer, index: I32, component: I8, value: T) -> Void
        3 MinPrecXRegStore <F16, I16>;
    loadInput(inputSigId: I32, rowIndex: I32, colIndex: I8, gsVertexAxis: I32) -> T
        4 LoadInput <F16, F32, I16, I32> [ReadNone];
    storeOutput(outputSigId: I32, rowIndex: I32, colIndex: I8, value: T) -> Void
        5 StoreOutput <F16, F32, I16, I32>;
    unary(value: T) -> T
        6 FAbs <F16, F32, F64, Vectors> [ReadNone];
        7 Saturate <F16, F32, F64, Vectors> [ReadNone];
        12 Cos <F16, F32, Vectors> [ReadNone];
        13 Sin <F16, F32, Vectors> [ReadNone];
        14 Tan <F16, F32, Vectors> [ReadNone];
        15 Acos <F16, F32, Vectors> [ReadNone];
        16 Asin <F16, F32, Vectors> [ReadNone];
        17 Atan <F16, F32, Vectors> [ReadNone];
        18 Hcos <F16, F32, Vectors> [ReadNone];
        19 Hsin <F16, F32, Vectors> [ReadNone];
        20 Htan <F16, F32, Vectors> [ReadNone];
        21 Exp <F16, F32, Vectors> [ReadNone];
        22 Frc <F16, F32, Vectors> [ReadNone];
        23 Log <F16, F32, Vectors> [ReadNone];
        24 Sqrt <F16, F32, Vectors> [ReadNone];
        25 Rsqrt <F16, F32, Vectors> [ReadNone];
        26 Round_ne <F16, F32, Vectors> [ReadNone];
        27 Round_ni <F16, F32, Vectors> [ReadNone];
        28 Round_pi <F16, F32, Vectors> [ReadNone];
        29 Round_z <F16, F32, Vectors> [ReadNone];
        30 Bfrev <I16, I32, I64, Vectors> [ReadNone];
        83 DerivCoarseX <F16, F32, Vectors> in PIXEL | GROUPS [ReadNone] {IsGradient};
        84 DerivCoarseY <F16, F32, Vectors> in PIXEL | GROUPS [ReadNone] {IsGradient};
        85 DerivFineX <F16, F32, Vectors> in PIXEL | GROUPS [ReadNone] {IsGradient};
        86 DerivFineY <F16, F32, Vectors> in PIXEL | GROUPS [ReadNone] {IsGradient};
    isSpecialFloat(value: T) -> I1PerLane
        8 IsNaN <F16, F32, Vectors> [ReadNone];
        9 IsInf <F16, F32, Vectors> [ReadNone];
        10 IsFinite <F16, F32, Vectors> [ReadNone];
        11 IsNormal <F16, F32, Vectors> [ReadNone];
    unaryBits(value: T) -> I32PerLane
        31 Countbits <I16, I32, I64, Vectors> [ReadNone];
        32 FirstbitLo <I16, I32, I64, Vectors> [ReadNone];
        33 FirstbitHi <I16, I32, I64, Vectors> [ReadNone];
        34 FirstbitSHi <I16, I32, I64, Vectors> [ReadNone];
    binary(a: T, b: T) -> T
        35 FMax <F16, F32, F64, Vectors> [ReadNone];
        36 FMin <F16, F32, F64, Vectors> [ReadNone];
        37 IMax <I16, I32, I64, Vectors> [ReadNone];
        38 IMin <I16, I32, I64, Vectors> [ReadNone];
        39 UMax <I16, I32, I64, Vectors> [ReadNone];
        40 UMin <I16, I32, I64, Vectors> [ReadNone];
    binaryWithTwoOuts(a: T, b: T) -> TwoI32
        41 IMul <I32> [ReadNone];
        42 UMul <I32> [ReadNone];
        43 UDiv <I32> [ReadNone];
    binaryWithCarryOrBorrow(a: T, b: T) -> I32Carry
        44 UAddc <I32> [ReadNone];
        45 USubb <I32> [ReadNone];
    tertiary(a: T, b: T, c: T) -> T
        46 FMad <F16, F32, F64, Vectors> [ReadNone];
        47 Fma <F64, Vectors> [ReadNone];
        48 IMad <I16, I32, I64, Vectors> [ReadNone];
        49 UMad <I16, I32, I64, Vectors> [ReadNone];
        50 Msad <I32> [ReadNone];
        51 Ibfe <I32> [ReadNone];
        52 Ubfe <I32> [ReadNone];
    quaternary(width: T, offset: T, value: T, replacedValue: T) -> T
        53 Bfi <I32> [ReadNone];
    dot2(ax: T, ay: T, bx: T, by: T) -> T
        54 Dot2 <F16, F32> [ReadNone];
    dot3(ax: T, ay: T, az: T, bx: T, by: T, bz: T) -> T
        55 Dot3 <F16, F32> [ReadNone];
    dot4(ax: T, ay: T, az: T, aw: T, bx: T, by: T, bz: T, bw: T) -> T
        56 Dot4 <F16, F32> [ReadNone];
    createHandle(resourceClass: I8, rangeId: I32, index: I32, nonUniformIndex: I1) -> Handle
        57 CreateHandle [ReadOnly];
    cbufferLoad(handle: Handle, byteOffset: I32, alignment: I32) -> T
        58 CBufferLoad <F16, F32, F64, I8, I16, I32, I64> [ReadOnly];
    cbufferLoadLegacy(handle: Handle, regIndex: I32) -> CBufRet
        59 CBufferLoadLegacy <F16, F32, F64, I16, I32, I64> [ReadOnly];
    sample(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, clamp: F32) -> ResRet
        60 Sample <F16, F32, I16, I32> in PIXEL | GROUPS [ReadOnly] {IsGradient};
    sampleBias(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, bias: F32, clamp: F32) -> ResRet
        61 SampleBias <F16, F32, I16, I32> in PIXEL | GROUPS [ReadOnly] {IsGradient};
    sampleLevel(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, LOD: F32) -> ResRet
        62 SampleLevel <F16, F32, I16, I32> [ReadOnly];
    sampleGrad(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32,
            ddy1: F32, ddy2: F32, clamp: F32) -> ResRet
        63 SampleGrad <F16, F32, I16, I32> [ReadOnly];
    sampleCmp(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, compareValue: F32, clamp: F32) -> ResRet
        64 SampleCmp <F16, F32> in PIXEL | GROUPS [ReadOnly] {IsGradient};
    sampleCmpLevelZero(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
            coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32) -> ResRet
        65 SampleCmpLevelZero <F16, F32> [ReadOnly];
    textureLoad(srv: Handle, mipLevelOrSampleCount: I32, coord0: I32, coord1: I32, coord2: I32,
            offset0: I32, offset1: I32, offset2: I32) -> ResRet
        66 TextureLoad <F16, F32, I16, I32> [ReadOnly];
    textureStore(srv: Handle, coord0: I32, coord1: I32, coord2: I32, value0: T, value1: T,
            value2: T, value3: T, mask: I8) -> Void
        67 TextureStore <F16, F32, I16, I32>;
    bufferLoad(srv: Handle, index: I32, wot: I32) -> ResRet
        68 BufferLoad <F16, F32, I16, I32> [ReadOnly];
    bufferStore(uav: Handle, coord0: I32, coord1: I32, value0: T, value1: T, value2: T, value3: T,
            mask: I8) -> Void
        69 BufferStore <F16, F32, I16, I32>;
    bufferUpdateCounter(uav: Handle, inc: I8) -> I32
        70 BufferUpdateCounter;
    checkAccessFullyMapped(status: T) -> I1
        71 CheckAccessFullyMapped <I32> [ReadOnly];
    getDimensions(handle: Handle, mipLevel: I32) -> Dimensions
        72 GetDimensions [ReadOnly];
    textureGather(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, channel: I32) -> ResRet
        73 TextureGather <F16, F32, I16, I32> [ReadOnly];
    textureGatherCmp(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
            coord3: F32, offset0: I32, offset1: I32, channel: I32, compareValue: F32) -> ResRet
        74 TextureGatherCmp <F16, F32, I16, I32> [ReadOnly];
    texture2DMSGetSamplePosition(srv: Handle, index: I32) -> SamplePos
        75 Texture2DMSGetSamplePosition [ReadOnly];
    renderTargetGetSamplePosition(index: I32) -> SamplePos
        76 RenderTargetGetSamplePosition in PIXEL [ReadOnly];
    renderTargetGetSampleCount() -> I32
        77 RenderTargetGetSampleCount in PIXEL [ReadOnly];
    atomicBinOp(handle: Handle, atomicOp: I32, offset0: I32, offset1: I32, offset2: I32,
            newValue: T) -> T
        78 AtomicBinOp <I32, I64>;
    atomicCompareExchange(handle: Handle, offset0: I32, offset1: I32, offset2: I32, compareValue: T,
            newValue: T) -> T
        79 AtomicCompareExchange <I32, I64>;
    barrier(barrierMode: I32) -> Void
        80 Barrier [NoDuplicate] {IsBarrier};
    calculateLOD(handle: Handle, sampler: Handle, coord0: T, coord1: T, coord2: T,
            clamped: I1) -> F32
        81 CalculateLOD <F32> in PIXEL | GROUPS [ReadOnly] {IsGradient};
    discard(condition: I1) -> Void
        82 Discard in PIXEL;
    evalSnapped(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, offsetX: I32,
            offsetY: I32) -> T
        87 EvalSnapped <F16, F32> in PIXEL [ReadNone];
    evalSampleIndex(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, sampleIndex: I32) -> T
        88 EvalSampleIndex <F16, F32> in PIXEL [ReadNone];
    evalCentroid(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8) -> T
        89 EvalCentroid <F16, F32> in PIXEL [ReadNone];
    sampleIndex() -> T
        90 SampleIndex <I32> in PIXEL [ReadNone];
    coverage() -> T
        91 Coverage <I32> in PIXEL [ReadNone];
    innerCoverage() -> T
        92 InnerCoverage <I32> in PIXEL [ReadNone];
    threadId(component: I32) -> T
        93 ThreadId <I32> in GROUPS [ReadNone];
    groupId(component: I32) -> T
        94 GroupId <I32> in GROUPS [ReadNone];
    threadIdInGroup(component: I32) -> T
        95 ThreadIdInGroup <I32> in GROUPS [ReadNone];
    flattenedThreadIdInGroup() -> T
        96 FlattenedThreadIdInGroup <I32> in GROUPS [ReadNone];
    emitStream(streamId: I8) -> Void
        97 EmitStream in GEOMETRY;
    cutStream(streamId: I8) -> Void
        98 CutStream in GEOMETRY;
    emitThenCutStream(streamId: I8) -> Void
        99 EmitThenCutStream in GEOMETRY;
    gsInstanceID() -> T
        100 GSInstanceID <I32> in GEOMETRY [ReadNone];
    makeDouble(lo: I32, hi: I32) -> T
        101 MakeDouble <F64> [ReadNone];
    splitDouble(value: T) -> SplitDouble
        102 SplitDouble <F64> [ReadNone];
    loadOutputControlPoint(inputSigId: I32, row: I32, col: I8, index: I32) -> T
        103 LoadOutputControlPoint <F16, F32, I16, I32> in HULL | DOMAIN [ReadNone];
    loadPatchConstant(inputSigId: I32, row: I32, col: I8) -> T
        104 LoadPatchConstant <F16, F32, I16, I32> in HULL | DOMAIN [ReadNone];
    domainLocation(component: I8) -> T
        105 DomainLocation <F32> in DOMAIN [ReadNone];
    storePatchConstant(outputSigID: I32, row: I32, col: I8, value: T) -> Void
        106 StorePatchConstant <F16, F32, I16, I32> in HULL;
    outputControlPointID() -> T
        107 OutputControlPointID <I32> in HULL [ReadNone];
    primitiveID() -> T
        108 PrimitiveID <I32> in GEOMETRY | HULL | DOMAIN [ReadNone];
    cycleCounterLegacy() -> TwoI32
        109 CycleCounterLegacy;
    waveIsFirstLane() -> I1
        110 WaveIsFirstLane {IsWave};
    waveGetLaneIndex() -> I32
        111 WaveGetLaneIndex [ReadOnly] {IsWave};
    waveGetLaneCount() -> I32
        112 WaveGetLaneCount [ReadNone] {IsWave};
    waveAnyTrue(cond: I1) -> I1
        113 WaveAnyTrue {IsWave};
    waveAllTrue(cond: I1) -> I1
        114 WaveAllTrue {IsWave};
    waveActiveAllEqual(value: T) -> I1PerLane
        115 WaveActiveAllEqual <F16, F32, F64, I1, I8, I16, I32, I64, Vectors> {IsWave};
    waveActiveBallot(cond: I1) -> FourI32
        116 WaveActiveBallot {IsWave};
    waveReadLaneAt(value: T, lane: I32) -> T
        117 WaveReadLaneAt <F16, F32, F64, I1, I8, I16, I32, I64, Vectors> {IsWave};
    waveReadLaneFirst(value: T) -> T
        118 WaveReadLaneFirst <F16, F32, F64, I1, I8, I16, I32, I64, Vectors> {IsWave};
    waveActiveOp(value: T, op: I8, sop: I8) -> T
        119 WaveActiveOp <F16, F32, F64, I1, I8, I16, I32, I64, Vectors> {IsWave};
    waveActiveBit(value: T, op: I8) -> T
        120 WaveActiveBit <I8, I16, I32, I64, Vectors> {IsWave};
    wavePrefixOp(value: T, op: I8, sop: I8) -> T
        121 WavePrefixOp <F16, F32, F64, I8, I16, I32, I64, Vectors> {IsWave};
    quadReadLaneAt(value: T, quadLane: I32) -> T
        122 QuadReadLaneAt <F16, F32, F64, I1, I8, I16, I32, I64, Vectors> in PIXEL | GROUPS {IsWave};
    quadOp(value: T, op: I8) -> T
        123 QuadOp <F16, F32, F64, I8, I16, I32, I64, Vectors> in PIXEL | GROUPS {IsWave};
    bitcastI16toF16(value: I16) -> F16
        124 BitcastI16toF16 [ReadNone];
    bitcastF16toI16(value: F16) -> I16
        125 BitcastF16toI16 [ReadNone];
    bitcastI32toF32(value: I32) -> F32
        126 BitcastI32toF32 [ReadNone];
    bitcastF32toI32(value: F32) -> I32
        127 BitcastF32toI32 [ReadNone];
    bitcastI64toF64(value: I64) -> F64
        128 BitcastI64toF64 [ReadNone];
    bitcastF64toI64(value: F64) -> I64
        129 BitcastF64toI64 [ReadNone];
    legacyF32ToF16(value: F32) -> I32
        130 LegacyF32ToF16 [ReadNone];
    legacyF16ToF32(value: I32) -> F32
        131 LegacyF16ToF32 [ReadNone];
    legacyDoubleToFloat(value: F64) -> F32
        132 LegacyDoubleToFloat [ReadNone];
    legacyDoubleToSInt32(value: F64) -> I32
        133 LegacyDoubleToSInt32 [ReadNone];
    legacyDoubleToUInt32(value: F64) -> I32
        134 LegacyDoubleToUInt32 [ReadNone];
    waveAllOp(value: I1) -> I32
        135 WaveAllBitCount {IsWave};
    wavePrefixOp(value: I1) -> I32
        136 WavePrefixBitCount {IsWave};
    attributeAtVertex(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, VertexID: I8) -> T
        137 AttributeAtVertex <F16, F32, I16, I32> in PIXEL since 1 [ReadNone];
    viewID() -> T
        138 ViewID <I32> in PIXEL | VERTEX | GEOMETRY | HULL | DOMAIN | MESH since 1 [ReadNone];
    rawBufferLoad(srv: Handle, index: I32, elementOffset: I32, mask: I8, alignment: I32) -> ResRet
        139 RawBufferLoad <F16, F32, F64, I16, I32, I64> since 2 [ReadOnly];
    rawBufferStore(uav: Handle, index: I32, elementOffset: I32, value0: T, value1: T, value2: T,
            value3: T, mask: I8, alignment: I32) -> Void
        140 RawBufferStore <F16, F32, F64, I16, I32, I64> since 2;
    instanceID() -> T
        141 InstanceID <I32> in HITS since 3 [ReadNone];
    instanceIndex() -> T
        142 InstanceIndex <I32> in HITS since 3 [ReadNone];
    hitKind() -> T
        143 HitKind <I32> in HITS since 3 [ReadNone];
    rayFlags() -> T
        144 RayFlags <I32> in MISS | HITS since 3 [ReadNone];
    dispatchRaysIndex(col: I8) -> T
        145 DispatchRaysIndex <I32> in RAYS since 3 [ReadNone];
    dispatchRaysDimensions(col: I8) -> T
        146 DispatchRaysDimensions <I32> in RAYS since 3 [ReadNone];
    worldRayOrigin(col: I8) -> T
        147 WorldRayOrigin <F32> in MISS | HITS since 3 [ReadNone];
    worldRayDirection(col: I8) -> T
        148 WorldRayDirection <F32> in MISS | HITS since 3 [ReadNone];
    objectRayOrigin(col: I8) -> T
        149 ObjectRayOrigin <F32> in HITS since 3 [ReadNone];
    objectRayDirection(col: I8) -> T
        150 ObjectRayDirection <F32> in HITS since 3 [ReadNone];
    objectToWorld(row: I32, col: I8) -> T
        151 ObjectToWorld <F32> in HITS since 3 [ReadNone];
    worldToObject(row: I32, col: I8) -> T
        152 WorldToObject <F32> in HITS since 3 [ReadNone];
    rayTMin() -> T
        153 RayTMin <F32> in MISS | HITS since 3 [ReadNone];
    rayTCurrent() -> T
        154 RayTCurrent <F32> in MISS | HITS since 3 [ReadOnly];
    ignoreHit() -> Void
        155 IgnoreHit in ANY_HIT since 3 [NoReturn];
    acceptHitAndEndSearch() -> Void
        156 AcceptHitAndEndSearch in ANY_HIT since 3 [NoReturn];
    traceRay(AccelerationStructure: Handle, RayFlags: I32, InstanceInclusionMask: I32,
            RayContributionToHitGroupIndex: I32,
            MultiplierForGeometryContributionToShaderIndex: I32, MissShaderIndex: I32,
            Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32,
            Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: T) -> Void
        157 TraceRay <Pointer> in TRACERS since 3;
    reportHit(THit: F32, HitKind: I32, Attributes: T) -> I1
        158 ReportHit <Pointer> in INTERSECTION since 3;
    callShader(ShaderIndex: I32, Parameter: T) -> Void
        159 CallShader <Pointer> in CALLABLE | TRACERS since 3;
    createHandleForLib(Resource: T) -> Handle
        160 CreateHandleForLib <Object> since 3 [ReadOnly];
    primitiveIndex() -> T
        161 PrimitiveIndex <I32> in HITS since 3 [ReadNone];
    dot2AddHalf(acc: T, ax: F16, ay: F16, bx: F16, by: F16) -> T
        162 Dot2AddHalf <F32> since 4 [ReadNone];
    dot4AddPacked(acc: T, a: I32, b: I32) -> T
        163 Dot4AddI8Packed <I32> since 4 [ReadNone];
        164 Dot4AddU8Packed <I32> since 4 [ReadNone];
    waveMatch(value: T) -> FourI32
        165 WaveMatch <F16, F32, F64, I8, I16, I32, I64, Vectors> since 5 {IsWave};
    waveMultiPrefixOp(value: T, mask0: I32, mask1: I32, mask2: I32, mask3: I32, op: I8,
            sop: I8) -> T
        166 WaveMultiPrefixOp <F16, F32, F64, I8, I16, I32, I64, Vectors> since 5 {IsWave};
    waveMultiPrefixBitCount(value: I1, mask0: I32, mask1: I32, mask2: I32, mask3: I32) -> I32
        167 WaveMultiPrefixBitCount since 5 {IsWave};
    setMeshOutputCounts(numVertices: I32, numPrimitives: I32) -> Void
        168 SetMeshOutputCounts in MESH since 5;
    emitIndices(PrimitiveIndex: I32, VertexIndex0: I32, VertexIndex1: I32,
            VertexIndex2: I32) -> Void
        169 EmitIndices in MESH since 5;
    getMeshPayload() -> T
        170 GetMeshPayload <Pointer> in MESH since 5 [ReadOnly];
    storeVertexOutput(outputSigId: I32, rowIndex: I32, colIndex: I8, value: T,
            vertexIndex: I32) -> Void
        171 StoreVertexOutput <F16, F32, I16, I32> in MESH since 5;
    storePrimitiveOutput(outputSigId: I32, rowIndex: I32, colIndex: I8, value: T,
            primitiveIndex: I32) -> Void
        172 StorePrimitiveOutput <F16, F32, I16, I32> in MESH since 5;
    dispatchMesh(threadGroupCountX: I32, threadGroupCountY: I32, threadGroupCountZ: I32,
            payload: T) -> Void
        173 DispatchMesh <Pointer> in AMPLIFICATION since 5;
    writeSamplerFeedback(feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32, c1: F32,
            c2: F32, c3: F32, clamp: F32) -> Void
        174 WriteSamplerFeedback in PIXEL since 5 {IsGradient, IsFeedback};
    writeSamplerFeedbackBias(feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32,
            c1: F32, c2: F32, c3: F32, bias: F32, clamp: F32) -> Void
        175 WriteSamplerFeedbackBias in PIXEL since 5 {IsGradient, IsFeedback};
    writeSamplerFeedbackLevel(feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32,
            c1: F32, c2: F32, c3: F32, lod: F32) -> Void
        176 WriteSamplerFeedbackLevel since 5 {IsFeedback};
    writeSamplerFeedbackGrad(feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32,
            c1: F32, c2: F32, c3: F32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32,
            ddy2: F32, clamp: F32) -> Void
        177 WriteSamplerFeedbackGrad since 5 {IsFeedback};
    allocateRayQuery(constRayFlags: I32) -> I32
        178 AllocateRayQuery since 5;
    rayQuery_TraceRayInline(rayQueryHandle: I32, accelerationStructure: Handle, rayFlags: I32,
            instanceInclusionMask: I32, origin_X: F32, origin_Y: F32, origin_Z: F32, tMin: F32,
            direction_X: F32, direction_Y: F32, direction_Z: F32, tMax: F32) -> Void
        179 RayQuery_TraceRayInline since 5;
    rayQuery_Proceed(rayQueryHandle: I32) -> T
        180 RayQuery_Proceed <I1> since 5;
    rayQuery_Abort(rayQueryHandle: I32) -> Void
        181 RayQuery_Abort since 5;
    rayQuery_CommitNonOpaqueTriangleHit(rayQueryHandle: I32) -> Void
        182 RayQuery_CommitNonOpaqueTriangleHit since 5;
    rayQuery_CommitProceduralPrimitiveHit(rayQueryHandle: I32, t: F32) -> Void
        183 RayQuery_CommitProceduralPrimitiveHit since 5;
    rayQuery_StateScalar(rayQueryHandle: I32) -> T
        184 RayQuery_CommittedStatus <I32> since 5 [ReadOnly];
        185 RayQuery_CandidateType <I32> since 5 [ReadOnly];
        190 RayQuery_CandidateProceduralPrimitiveNonOpaque <I1> since 5 [ReadOnly];
        191 RayQuery_CandidateTriangleFrontFace <I1> since 5 [ReadOnly];
        192 RayQuery_CommittedTriangleFrontFace <I1> since 5 [ReadOnly];
        195 RayQuery_RayFlags <I32> since 5 [ReadOnly];
        198 RayQuery_RayTMin <F32> since 5 [ReadOnly];
        199 RayQuery_CandidateTriangleRayT <F32> since 5 [ReadOnly];
        200 RayQuery_CommittedRayT <F32> since 5 [ReadOnly];
        201 RayQuery_CandidateInstanceIndex <I32> since 5 [ReadOnly];
        202 RayQuery_CandidateInstanceID <I32> since 5 [ReadOnly];
        203 RayQuery_CandidateGeometryIndex <I32> since 5 [ReadOnly];
        204 RayQuery_CandidatePrimitiveIndex <I32> since 5 [ReadOnly];
        207 RayQuery_CommittedInstanceIndex <I32> since 5 [ReadOnly];
        208 RayQuery_CommittedInstanceID <I32> since 5 [ReadOnly];
        209 RayQuery_CommittedGeometryIndex <I32> since 5 [ReadOnly];
        210 RayQuery_CommittedPrimitiveIndex <I32> since 5 [ReadOnly];
        214 RayQuery_CandidateInstanceContributionToHitGroupIndex <I32> since 5 [ReadOnly];
        215 RayQuery_CommittedInstanceContributionToHitGroupIndex <I32> since 5 [ReadOnly];
    rayQuery_StateMatrix(rayQueryHandle: I32, row: I32, col: I8) -> T
        186 RayQuery_CandidateObjectToWorld3x4 <F32> since 5 [ReadOnly];
        187 RayQuery_CandidateWorldToObject3x4 <F32> since 5 [ReadOnly];
        188 RayQuery_CommittedObjectToWorld3x4 <F32> since 5 [ReadOnly];
        189 RayQuery_CommittedWorldToObject3x4 <F32> since 5 [ReadOnly];
    rayQuery_StateVector(rayQueryHandle: I32, component: I8) -> T
        193 RayQuery_CandidateTriangleBarycentrics <F32> since 5 [ReadOnly];
        194 RayQuery_CommittedTriangleBarycentrics <F32> since 5 [ReadOnly];
        196 RayQuery_WorldRayOrigin <F32> since 5 [ReadOnly];
        197 RayQuery_WorldRayDirection <F32> since 5 [ReadOnly];
        205 RayQuery_CandidateObjectRayOrigin <F32> since 5 [ReadOnly];
        206 RayQuery_CandidateObjectRayDirection <F32> since 5 [ReadOnly];
        211 RayQuery_CommittedObjectRayOrigin <F32> since 5 [ReadOnly];
        212 RayQuery_CommittedObjectRayDirection <F32> since 5 [ReadOnly];
    geometryIndex() -> T
        213 GeometryIndex <I32> in HITS since 5 [ReadNone];
    annotateHandle(res: Handle, props: ResourceProperties) -> Handle
        216 AnnotateHandle since 6 [ReadNone];
    createHandleFromBinding(bind: ResBind, index: I32, nonUniformIndex: I1) -> Handle
        217 CreateHandleFromBinding since 6 [ReadNone];
    createHandleFromHeap(index: I32, samplerHeap: I1, nonUniformIndex: I1) -> Handle
        218 CreateHandleFromHeap since 6 [ReadNone];
    unpack4x8(unpackMode: I8, pk: I32) -> FourT
        219 Unpack4x8 <I16, I32> since 6 [ReadNone];
    pack4x8(packMode: I8, x: T, y: T, z: T, w: T) -> I32
        220 Pack4x8 <I16, I32> since 6 [ReadNone];
    isHelperLane() -> T
        221 IsHelperLane <I1> since 6 [ReadOnly];
    quadVote(cond: I1, op: I8) -> I1PerLane
        222 QuadVote <I1> in PIXEL | GROUPS since 7 {IsWave};
    textureGatherRaw(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
            coord3: F32, offset0: I32, offset1: I32) -> ResRet
        223 TextureGatherRaw <I16, I32, I64> since 7 [ReadOnly];
    sampleCmpLevel(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, compareValue: F32, lod: F32) -> ResRet
        224 SampleCmpLevel <F16, F32> since 7 [ReadOnly];
    textureStoreSample(srv: Handle, coord0: I32, coord1: I32, coord2: I32, value0: T, value1: T,
            value2: T, value3: T, mask: I8, sampleIdx: I32) -> Void
        225 TextureStoreSample <F16, F32, I16, I32> since 7;
    allocateNodeOutputRecords(output: NodeHandle, numRecords: I32,
            perThread: I1) -> NodeRecordHandle
        238 AllocateNodeOutputRecords in NODE since 8;
    getNodeRecordPtr(recordhandle: NodeRecordHandle, arrayIndex: I32) -> T
        239 GetNodeRecordPtr <Pointer> in NODE since 8 [ReadNone];
    incrementOutputCount(output: NodeHandle, count: I32, perThread: I1) -> Void
        240 IncrementOutputCount in NODE since 8;
    outputComplete(output: NodeRecordHandle) -> Void
        241 OutputComplete in NODE since 8;
    getInputRecordCount(input: NodeRecordHandle) -> I32
        242 GetInputRecordCount in NODE since 8 [ReadOnly];
    finishedCrossGroupSharing(input: NodeRecordHandle) -> I1
        243 FinishedCrossGroupSharing in NODE since 8;
    barrierByMemoryType(MemoryTypeFlags: I32, SemanticFlags: I32) -> Void
        244 BarrierByMemoryType since 8 [NoDuplicate] {IsBarrier};
    barrierByMemoryHandle(object: Handle, SemanticFlags: I32) -> Void
        245 BarrierByMemoryHandle since 8 [NoDuplicate] {IsBarrier};
    barrierByNodeRecordHandle(object: NodeRecordHandle, SemanticFlags: I32) -> Void
        246 BarrierByNodeRecordHandle in NODE since 8 [NoDuplicate] {IsBarrier};
    createNodeOutputHandle(MetadataIdx: I32) -> NodeHandle
        247 CreateNodeOutputHandle in NODE since 8 [ReadNone];
    indexNodeHandle(NodeOutputHandle: NodeHandle, ArrayIndex: I32) -> NodeHandle
        248 IndexNodeHandle in NODE since 8 [ReadNone];
    annotateNodeHandle(node: NodeHandle, props: NodeInfo) -> NodeHandle
        249 AnnotateNodeHandle in NODE since 8 [ReadNone];
    createNodeInputRecordHandle(MetadataIdx: I32) -> NodeRecordHandle
        250 CreateNodeInputRecordHandle in NODE since 8 [ReadNone];
    annotateNodeRecordHandle(noderecord: NodeRecordHandle,
            props: NodeRecordInfo) -> NodeRecordHandle
        251 AnnotateNodeRecordHandle in NODE since 8 [ReadNone];
    nodeOutputIsValid(output: NodeHandle) -> I1
        252 NodeOutputIsValid in NODE since 8 [ReadOnly];
    getRemainingRecursionLevels() -> I32
        253 GetRemainingRecursionLevels in NODE since 8 [ReadOnly];
    sampleCmpGrad(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, compareValue: F32, ddx0: F32, ddx1: F32,
            ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> ResRet
        254 SampleCmpGrad <F16, F32> since 8 [ReadOnly];
    sampleCmpBias(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
            offset0: I32, offset1: I32, offset2: I32, compareValue: F32, bias: F32,
            clamp: F32) -> ResRet
        255 SampleCmpBias <F16, F32> in PIXEL | GROUPS since 8 [ReadOnly] {IsGradient};
    startVertexLocation() -> T
        256 StartVertexLocation <I32> in VERTEX since 8 [ReadNone];
    startInstanceLocation() -> T
        257 StartInstanceLocation <I32> in VERTEX since 8 [ReadNone];
    allocateRayQuery2(constRayFlags: I32, constRayQueryFlags: I32) -> I32
        258 AllocateRayQuery2 since 9;
    hitObject_TraceRay(accelerationStructure: Handle, rayFlags: I32, instanceInclusionMask: I32,
            rayContributionToHitGroupIndex: I32,
            multiplierForGeometryContributionToHitGroupIndex: I32, missShaderIndex: I32,
            Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32,
            Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: T) -> HitObject
        262 HitObject_TraceRay <Pointer> in TRACERS since 9;
    hitObject_FromRayQuery(rayQueryHandle: I32) -> HitObject
        263 HitObject_FromRayQuery in TRACERS since 9 [ReadOnly];
    hitObject_FromRayQueryWithAttrs(rayQueryHandle: I32, HitKind: I32,
            CommittedAttribs: T) -> HitObject
        264 HitObject_FromRayQueryWithAttrs <Pointer> in TRACERS since 9 [ReadOnly];
    hitObject_MakeMiss(RayFlags: I32, MissShaderIndex: I32, Origin_X: F32, Origin_Y: F32,
            Origin_Z: F32, TMin: F32, Direction_X: F32, Direction_Y: F32, Direction_Z: F32,
            TMax: F32) -> HitObject
        265 HitObject_MakeMiss in TRACERS since 9 [ReadNone];
    hitObject_MakeNop() -> HitObject
        266 HitObject_MakeNop in TRACERS since 9 [ReadNone];
    hitObject_Invoke(hitObject: HitObject, payload: T) -> Void
        267 HitObject_Invoke <Pointer> in TRACERS since 9;
    maybeReorderThread(hitObject: HitObject, coherenceHint: I32,
            numCoherenceHintBitsFromLSB: I32) -> Void
        268 MaybeReorderThread in RAY_GENERATION since 9;
    hitObject_StateScalar(hitObject: HitObject) -> T
        269 HitObject_IsMiss <I1> in TRACERS since 9 [ReadNone];
        270 HitObject_IsHit <I1> in TRACERS since 9 [ReadNone];
        271 HitObject_IsNop <I1> in TRACERS since 9 [ReadNone];
        272 HitObject_RayFlags <I32> in TRACERS since 9 [ReadNone];
        273 HitObject_RayTMin <F32> in TRACERS since 9 [ReadNone];
        274 HitObject_RayTCurrent <F32> in TRACERS since 9 [ReadNone];
        281 HitObject_GeometryIndex <I32> in TRACERS since 9 [ReadNone];
        282 HitObject_InstanceIndex <I32> in TRACERS since 9 [ReadNone];
        283 HitObject_InstanceID <I32> in TRACERS since 9 [ReadNone];
        284 HitObject_PrimitiveIndex <I32> in TRACERS since 9 [ReadNone];
        285 HitObject_HitKind <I32> in TRACERS since 9 [ReadNone];
        286 HitObject_ShaderTableIndex <I32> in TRACERS since 9 [ReadNone];
    hitObject_StateVector(hitObject: HitObject, component: I32) -> T
        275 HitObject_WorldRayOrigin <F32> in TRACERS since 9 [ReadNone];
        276 HitObject_WorldRayDirection <F32> in TRACERS since 9 [ReadNone];
        277 HitObject_ObjectRayOrigin <F32> in TRACERS since 9 [ReadNone];
        278 HitObject_ObjectRayDirection <F32> in TRACERS since 9 [ReadNone];
    hitObject_StateMatrix(hitObject: HitObject, row: I32, col: I32) -> T
        279 HitObject_ObjectToWorld3x4 <F32> in TRACERS since 9 [ReadNone];
        280 HitObject_WorldToObject3x4 <F32> in TRACERS since 9 [ReadNone];
    hitObject_SetShaderTableIndex(hitObject: HitObject, shaderTableIndex: I32) -> HitObject
        287 HitObject_SetShaderTableIndex in TRACERS since 9 [ReadNone];
    hitObject_LoadLocalRootTableConstant(hitObject: HitObject, offset: I32) -> I32
        288 HitObject_LoadLocalRootTableConstant in TRACERS since 9 [ReadOnly];
    hitObject_Attributes(hitObject: HitObject, attributes: T) -> Void
        289 HitObject_Attributes <Pointer> in TRACERS since 9 [ArgMemOnly];
    rawBufferVectorLoad(buf: Handle, index: I32, elementOffset: I32, alignment: I32) -> ResRet
        303 RawBufferVectorLoad <F16, F32, F64, I16, I32, I64, Vectors> since 9 [ReadOnly];
    rawBufferVectorStore(uav: Handle, index: I32, elementOffset: I32, value0: T,
            alignment: I32) -> Void
        304 RawBufferVectorStore <F16, F32, F64, I16, I32, I64, Vectors> since 9;
    vectorReduce(a: T) -> Lane
        309 VectorReduceAnd <I1, I8, I16, I32, I64, VectorsOnly> since 9 [ReadNone];
        310 VectorReduceOr <I1, I8, I16, I32, I64, VectorsOnly> since 9 [ReadNone];
    dot(a: T, b: T) -> Lane
        311 FDot <F16, F32, VectorsOnly> since 9 [ReadNone];
}
