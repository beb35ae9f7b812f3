//! The named numbers that several parts share. Names are LLVM's, where it has them.

use crate::value::{wire_enum, wire_flags};

wire_enum! {
    /// What a DXIL program is for.
    pub struct ShaderKind(u16) {
        Pixel = 0, Vertex = 1, Geometry = 2, Hull = 3, Domain = 4, Compute = 5, Library = 6,
        RayGeneration = 7, Intersection = 8, AnyHit = 9, ClosestHit = 10, Miss = 11, Callable = 12,
        Mesh = 13, Amplification = 14, Node = 15, Invalid = 16,
    }
}

wire_flags! {
    /// The optional hardware features that a shader needs: the content of SFI0.
    pub struct FeatureFlags(u64) {
        Doubles = 0, ComputeShadersPlusRawAndStructuredBuffers = 1, UAVsAtEveryStage = 2,
        Max64UAVs = 3, MinimumPrecision = 4, DX11_1_DoubleExtensions = 5,
        DX11_1_ShaderExtensions = 6, LEVEL9ComparisonFiltering = 7, TiledResources = 8,
        StencilRef = 9, InnerCoverage = 10, TypedUAVLoadAdditionalFormats = 11, ROVs = 12,
        ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer = 13, WaveOps = 14, Int64Ops = 15,
        ViewID = 16, Barycentrics = 17, NativeLowPrecision = 18, ShadingRate = 19,
        Raytracing_Tier_1_1 = 20, SamplerFeedback = 21, AtomicInt64OnTypedResource = 22,
        AtomicInt64OnGroupShared = 23, DerivativesInMeshAndAmpShaders = 24,
        ResourceDescriptorHeapIndexing = 25, SamplerDescriptorHeapIndexing = 26, RESERVED = 27,
        AtomicInt64OnHeapResource = 28, AdvancedTextureOps = 29, WriteableMSAATextures = 30,
        SampleCmpWithGradientOrBias = 31, ExtendedCommandInfo = 32, NextUnusedBit = 33,
    }
}

wire_enum! {
    /// The register file that a resource is bound in: `t`, `u`, `b` or `s`.
    pub struct ResourceClass(u32) { SRV = 0, UAV = 1, CBuffer = 2, Sampler = 3 }
}

wire_enum! {
    /// A resource's class and manner of access, as PSV0 states it.
    pub struct ResourceType(u32) {
        Invalid = 0, Sampler = 1, CBV = 2, SRVTyped = 3, SRVRaw = 4, SRVStructured = 5,
        UAVTyped = 6, UAVRaw = 7, UAVStructured = 8, UAVStructuredWithCounter = 9,
    }
}

wire_enum! {
    /// A resource's shape.
    pub struct ResourceKind(u32) {
        Invalid = 0, Texture1D = 1, Texture2D = 2, Texture2DMS = 3, Texture3D = 4, TextureCube = 5,
        Texture1DArray = 6, Texture2DArray = 7, Texture2DMSArray = 8, TextureCubeArray = 9,
        TypedBuffer = 10, RawBuffer = 11, StructuredBuffer = 12, CBuffer = 13, Sampler = 14,
        TBuffer = 15, RTAccelerationStructure = 16, FeedbackTexture2D = 17,
        FeedbackTexture2DArray = 18,
    }
}

wire_flags! {
    /// How a shader uses a resource, as PSV0 states it.
    pub struct ResourceFlags(u32) { UsedByAtomic64 = 0 }
}

wire_enum! {
    /// The meaning of a signature element in PSV0, RDAT and DXIL metadata.
    pub struct SemanticKind(u8) {
        Arbitrary = 0, VertexID = 1, InstanceID = 2, Position = 3, RenderTargetArrayIndex = 4,
        ViewPortArrayIndex = 5, ClipDistance = 6, CullDistance = 7, OutputControlPointID = 8,
        DomainLocation = 9, PrimitiveID = 10, GSInstanceID = 11, SampleIndex = 12, IsFrontFace = 13,
        Coverage = 14, InnerCoverage = 15, Target = 16, Depth = 17, DepthLessEqual = 18,
        DepthGreaterEqual = 19, StencilRef = 20, DispatchThreadID = 21, GroupID = 22,
        GroupIndex = 23, GroupThreadID = 24, TessFactor = 25, InsideTessFactor = 26, ViewID = 27,
        Barycentrics = 28, ShadingRate = 29, CullPrimitive = 30, StartVertexLocation = 31,
        StartInstanceLocation = 32,
    }
}

wire_enum! {
    /// The meaning of a parameter in a signature part.
    pub struct SystemValue(u32) {
        Undefined = 0, Position = 1, ClipDistance = 2, CullDistance = 3, RenderTargetArrayIndex = 4,
        ViewPortArrayIndex = 5, VertexID = 6, PrimitiveID = 7, InstanceID = 8, IsFrontFace = 9,
        SampleIndex = 10, FinalQuadEdgeTessfactor = 11, FinalQuadInsideTessfactor = 12,
        FinalTriEdgeTessfactor = 13, FinalTriInsideTessfactor = 14, FinalLineDetailTessfactor = 15,
        FinalLineDensityTessfactor = 16, Barycentrics = 23, ShadingRate = 24, CullPrimitive = 25,
        Target = 64, Depth = 65, Coverage = 66, DepthGE = 67, DepthLE = 68, StencilRef = 69,
        InnerCoverage = 70,
    }
}

wire_enum! {
    /// The type of each component of a signature element or parameter.
    pub struct ComponentType(u32) {
        Unknown = 0, UInt32 = 1, SInt32 = 2, Float32 = 3, UInt16 = 4, SInt16 = 5, Float16 = 6,
        UInt64 = 7, SInt64 = 8, Float64 = 9,
    }
}

wire_enum! {
    /// The least precision that a signature parameter may be held in.
    pub struct MinPrecision(u32) {
        Default = 0, Float16 = 1, Float2_8 = 2, Reserved = 3, SInt16 = 4, UInt16 = 5, Any16 = 0xF0,
        Any10 = 0xF1,
    }
}

wire_enum! {
    /// How a pixel shader's input is interpolated.
    pub struct InterpolationMode(u8) {
        Undefined = 0, Constant = 1, Linear = 2, LinearCentroid = 3, LinearNoperspective = 4,
        LinearNoperspectiveCentroid = 5, LinearSample = 6, LinearNoperspectiveSample = 7, Invalid = 8,
    }
}

wire_enum! {
    /// The patch that a tessellator divides.
    pub struct TessellatorDomain(u32) { Undefined = 0, IsoLine = 1, Tri = 2, Quad = 3 }
}

wire_enum! {
    /// What a tessellator makes.
    pub struct TessellatorOutputPrimitive(u32) {
        Undefined = 0, Point = 1, Line = 2, TriangleCW = 3, TriangleCCW = 4,
    }
}

wire_enum! {
    /// What a geometry shader reads. Patches of 1 to 32 control points are 8 to 39.
    pub struct InputPrimitive(u32) {
        Undefined = 0, Point = 1, Line = 2, Triangle = 3, LineWithAdjacency = 6,
        TriangleWithAdjacency = 7,
    }
}

wire_enum! {
    /// What a geometry shader writes.
    pub struct PrimitiveTopology(u32) {
        Undefined = 0, PointList = 1, LineList = 2, LineStrip = 3, TriangleList = 4, TriangleStrip = 5,
    }
}

wire_enum! {
    /// What a mesh shader writes.
    pub struct MeshOutputTopology(u8) { Undefined = 0, Line = 1, Triangle = 2 }
}
