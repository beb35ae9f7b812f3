//! The named numbers of root signatures.

use crate::dx::ResourceClass;
use crate::value::wire_enum;

wire_enum! {
    /// What a root parameter is.
    pub struct RootParameterType(u32) { DescriptorTable = 0, Constants32Bit = 1, CBV = 2, SRV = 3, UAV = 4 }
}

impl RootParameterType {
    /// The register file that constants or a root descriptor are bound in.
    pub(crate) fn class(self) -> ResourceClass {
        match self {
            Self::SRV => ResourceClass::SRV,
            Self::UAV => ResourceClass::UAV,
            _ => ResourceClass::CBuffer,
        }
    }
}

wire_enum! {
    /// The stage that sees a root parameter or sampler.
    pub struct ShaderVisibility(u32) {
        All = 0, Vertex = 1, Hull = 2, Domain = 3, Geometry = 4, Pixel = 5, Amplification = 6, Mesh = 7,
    }
}

wire_enum! {
    /// How a sampler filters.
    pub struct SamplerFilter(u32) {
        MinMagMipPoint = 0x0, MinMagPointMipLinear = 0x1, MinPointMagLinearMipPoint = 0x4,
        MinPointMagMipLinear = 0x5, MinLinearMagMipPoint = 0x10, MinLinearMagPointMipLinear = 0x11,
        MinMagLinearMipPoint = 0x14, MinMagMipLinear = 0x15, MinMagAnisotropicMipPoint = 0x54,
        Anisotropic = 0x55,
        ComparisonMinMagMipPoint = 0x80, ComparisonMinMagPointMipLinear = 0x81,
        ComparisonMinPointMagLinearMipPoint = 0x84, ComparisonMinPointMagMipLinear = 0x85,
        ComparisonMinLinearMagMipPoint = 0x90, ComparisonMinLinearMagPointMipLinear = 0x91,
        ComparisonMinMagLinearMipPoint = 0x94, ComparisonMinMagMipLinear = 0x95,
        ComparisonMinMagAnisotropicMipPoint = 0xD4, ComparisonAnisotropic = 0xD5,
        MinimumMinMagMipPoint = 0x100, MinimumMinMagPointMipLinear = 0x101,
        MinimumMinPointMagLinearMipPoint = 0x104, MinimumMinPointMagMipLinear = 0x105,
        MinimumMinLinearMagMipPoint = 0x110, MinimumMinLinearMagPointMipLinear = 0x111,
        MinimumMinMagLinearMipPoint = 0x114, MinimumMinMagMipLinear = 0x115,
        MinimumMinMagAnisotropicMipPoint = 0x154, MinimumAnisotropic = 0x155,
        MaximumMinMagMipPoint = 0x180, MaximumMinMagPointMipLinear = 0x181,
        MaximumMinPointMagLinearMipPoint = 0x184, MaximumMinPointMagMipLinear = 0x185,
        MaximumMinLinearMagMipPoint = 0x190, MaximumMinLinearMagPointMipLinear = 0x191,
        MaximumMinMagLinearMipPoint = 0x194, MaximumMinMagMipLinear = 0x195,
        MaximumMinMagAnisotropicMipPoint = 0x1D4, MaximumAnisotropic = 0x1D5,
    }
}

wire_enum! {
    /// What a sampler does with a coordinate outside the texture.
    pub struct TextureAddressMode(u32) { Wrap = 1, Mirror = 2, Clamp = 3, Border = 4, MirrorOnce = 5 }
}

wire_enum! {
    /// How a sampler compares.
    pub struct ComparisonFunc(u32) {
        None = 0, Never = 1, Less = 2, Equal = 3, LessEqual = 4, Greater = 5, NotEqual = 6, GreaterEqual = 7,
        Always = 8,
    }
}

wire_enum! {
    /// The colour outside a texture.
    pub struct StaticBorderColor(u32) {
        TransparentBlack = 0, OpaqueBlack = 1, OpaqueWhite = 2, OpaqueBlackUint = 3, OpaqueWhiteUint = 4,
    }
}
