//! The named numbers of RDEF, after Direct3D's reflection interface.

use crate::value::{wire_enum, wire_flags};

wire_enum! {
    /// What a program is for, as RDEF states it: two letters, or Direct3D 9's version token.
    pub struct Target(u16) {
        Pixel = 0xFFFF, Vertex = 0xFFFE, Geometry = 0x4753, Hull = 0x4853, Domain = 0x4453, Compute = 0x4353,
        Library = 0x4C46,
    }
}

wire_enum! {
    /// The generation of RDEF's records, named by the Direct3D that brought it.
    pub struct RecordFormat(u8) { D3D10 = 10, D3D11 = 11, D3D12 = 12 }
}

wire_enum! {
    /// Whose habits order and share the blocks of an RDEF part.
    pub struct Layout(u8) { FXC = 0, Vkd3d = 1 }
}

wire_flags! {
    /// The options that a shader was compiled with. Both optimization bits clear is level 1, both set level 2.
    pub struct CompileFlags(u32) {
        Debug = 0, SkipValidation = 1, SkipOptimization = 2, PackMatrixRowMajor = 3, PackMatrixColumnMajor = 4,
        PartialPrecision = 5, ForceVSSoftwareNoOpt = 6, ForcePSSoftwareNoOpt = 7, NoPreshader = 8,
        AvoidFlowControl = 9, PreferFlowControl = 10, EnableStrictness = 11, EnableBackwardsCompatibility = 12,
        IEEEStrictness = 13, OptimizationLevel0 = 14, OptimizationLevel3 = 15, WarningsAreErrors = 18,
        ResourcesMayAlias = 19, EnableUnboundedDescriptorTables = 20, AllResourcesBound = 21,
        DebugNameForSource = 22, DebugNameForBinary = 23,
    }
}

wire_enum! {
    /// What is bound.
    pub struct InputType(u32) {
        CBuffer = 0, TBuffer = 1, Texture = 2, Sampler = 3, RWTyped = 4, Structured = 5, RWStructured = 6,
        ByteAddress = 7, RWByteAddress = 8, AppendStructured = 9, ConsumeStructured = 10,
        RWStructuredWithCounter = 11, RTAccelerationStructure = 12, FeedbackTexture = 13,
    }
}

wire_enum! {
    /// The type of the components that a resource gives.
    pub struct ReturnType(u32) {
        None = 0, UNorm = 1, SNorm = 2, SInt = 3, UInt = 4, Float = 5, Mixed = 6, Double = 7, Continued = 8,
    }
}

wire_enum! {
    /// A resource's shape.
    pub struct Dimension(u32) {
        Unknown = 0, Buffer = 1, Texture1D = 2, Texture1DArray = 3, Texture2D = 4, Texture2DArray = 5,
        Texture2DMS = 6, Texture2DMSArray = 7, Texture3D = 8, TextureCube = 9, TextureCubeArray = 10, BufferEx = 11,
    }
}

wire_flags! {
    /// How a resource was declared. The two component bits count a texel's components beyond the first.
    pub struct InputFlags(u32) {
        UserPacked = 0, ComparisonSampler = 1, TextureComponent0 = 2, TextureComponent1 = 3, Unused = 4,
    }
}

wire_enum! {
    /// What a list of variables describes.
    pub struct BufferType(u32) { CBuffer = 0, TBuffer = 1, InterfacePointers = 2, ResourceBindInfo = 3 }
}

wire_flags! {
    /// How a constant buffer was declared.
    pub struct BufferFlags(u32) { UserPacked = 0 }
}

wire_flags! {
    /// How a variable was declared, and whether the program reads it.
    pub struct VariableFlags(u32) { UserPacked = 0, Used = 1, InterfacePointer = 2, InterfaceParameter = 3 }
}

wire_enum! {
    /// The shape of a type.
    pub struct TypeClass(u16) {
        Scalar = 0, Vector = 1, MatrixRows = 2, MatrixColumns = 3, Object = 4, Struct = 5, InterfaceClass = 6,
        InterfacePointer = 7,
    }
}

wire_enum! {
    /// What a type is made of.
    pub struct BaseType(u16) {
        Void = 0, Bool = 1, Int = 2, Float = 3, String = 4, Texture = 5, Texture1D = 6, Texture2D = 7, Texture3D = 8,
        TextureCube = 9, Sampler = 10, Sampler1D = 11, Sampler2D = 12, Sampler3D = 13, SamplerCube = 14,
        PixelShader = 15, VertexShader = 16, PixelFragment = 17, VertexFragment = 18, UInt = 19, UInt8 = 20,
        GeometryShader = 21, Rasterizer = 22, DepthStencil = 23, Blend = 24, Buffer = 25, CBuffer = 26, TBuffer = 27,
        Texture1DArray = 28, Texture2DArray = 29, RenderTargetView = 30, DepthStencilView = 31, Texture2DMS = 32,
        Texture2DMSArray = 33, TextureCubeArray = 34, HullShader = 35, DomainShader = 36, InterfacePointer = 37,
        ComputeShader = 38, Double = 39, RWTexture1D = 40, RWTexture1DArray = 41, RWTexture2D = 42,
        RWTexture2DArray = 43, RWTexture3D = 44, RWBuffer = 45, ByteAddressBuffer = 46, RWByteAddressBuffer = 47,
        StructuredBuffer = 48, RWStructuredBuffer = 49, AppendStructuredBuffer = 50, ConsumeStructuredBuffer = 51,
        Min8Float = 52, Min10Float = 53, Min16Float = 54, Min12Int = 55, Min16Int = 56, Min16UInt = 57,
    }
}
