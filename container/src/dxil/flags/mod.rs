//! The shader flags: what a program needs of the hardware, as its first entry point states it.

mod survey;

use crate::dx::FeatureFlags;
use crate::value::wire_flags;

wire_flags! {
    /// The options that a program was compiled with, and the features that it uses.
    pub struct ShaderFlags(u64) {
        DisableOptimizations = 0, DisableMathRefactoring = 1, Doubles = 2, ForceEarlyDepthStencil = 3,
        RawAndStructuredBuffers = 4, LowPrecisionPresent = 5, DoubleExtensions = 6, Msad = 7,
        AllResourcesBound = 8, ViewportAndRTArrayIndex = 9, InnerCoverage = 10, StencilRef = 11,
        TiledResources = 12, TypedUAVLoadAdditionalFormats = 13, Level9ComparisonFiltering = 14,
        Max64UAVs = 15, UAVsAtEveryStage = 16, RawAndStructuredBuffersInModel4 = 17, ROVs = 18,
        WaveOps = 19, Int64Ops = 20, ViewID = 21, Barycentrics = 22, UseNativeLowPrecision = 23,
        ShadingRate = 24, Raytracing_Tier_1_1 = 25, SamplerFeedback = 26, AtomicInt64OnTypedResource = 27,
        AtomicInt64OnGroupShared = 28, DerivativesInMeshAndAmpShaders = 29,
        ResourceDescriptorHeapIndexing = 30, SamplerDescriptorHeapIndexing = 31,
        AtomicInt64OnHeapResource = 32, ResMayNotAlias = 33, AdvancedTextureOps = 34,
        WriteableMSAATextures = 35, SampleCmpWithGradientOrBias = 37, ExtendedCommandInfo = 38,
    }
}

/// The flags that SFI0 repeats, but for the two of low precision.
const FEATURES: [(ShaderFlags, FeatureFlags); 30] = {
    use {FeatureFlags as Feature, ShaderFlags as Flag};
    [
        (Flag::Doubles, Feature::Doubles),
        (Flag::DoubleExtensions, Feature::DX11_1_DoubleExtensions),
        (Flag::Msad, Feature::DX11_1_ShaderExtensions),
        (Flag::ViewportAndRTArrayIndex, Feature::ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer),
        (Flag::InnerCoverage, Feature::InnerCoverage),
        (Flag::StencilRef, Feature::StencilRef),
        (Flag::TiledResources, Feature::TiledResources),
        (Flag::TypedUAVLoadAdditionalFormats, Feature::TypedUAVLoadAdditionalFormats),
        (Flag::Level9ComparisonFiltering, Feature::LEVEL9ComparisonFiltering),
        (Flag::Max64UAVs, Feature::Max64UAVs),
        (Flag::UAVsAtEveryStage, Feature::UAVsAtEveryStage),
        (Flag::RawAndStructuredBuffersInModel4, Feature::ComputeShadersPlusRawAndStructuredBuffers),
        (Flag::ROVs, Feature::ROVs),
        (Flag::WaveOps, Feature::WaveOps),
        (Flag::Int64Ops, Feature::Int64Ops),
        (Flag::ViewID, Feature::ViewID),
        (Flag::Barycentrics, Feature::Barycentrics),
        (Flag::ShadingRate, Feature::ShadingRate),
        (Flag::Raytracing_Tier_1_1, Feature::Raytracing_Tier_1_1),
        (Flag::SamplerFeedback, Feature::SamplerFeedback),
        (Flag::AtomicInt64OnTypedResource, Feature::AtomicInt64OnTypedResource),
        (Flag::AtomicInt64OnGroupShared, Feature::AtomicInt64OnGroupShared),
        (Flag::DerivativesInMeshAndAmpShaders, Feature::DerivativesInMeshAndAmpShaders),
        (Flag::ResourceDescriptorHeapIndexing, Feature::ResourceDescriptorHeapIndexing),
        (Flag::SamplerDescriptorHeapIndexing, Feature::SamplerDescriptorHeapIndexing),
        (Flag::AtomicInt64OnHeapResource, Feature::AtomicInt64OnHeapResource),
        (Flag::AdvancedTextureOps, Feature::AdvancedTextureOps),
        (Flag::WriteableMSAATextures, Feature::WriteableMSAATextures),
        (Flag::SampleCmpWithGradientOrBias, Feature::SampleCmpWithGradientOrBias),
        (Flag::ExtendedCommandInfo, Feature::ExtendedCommandInfo),
    ]
};

impl ShaderFlags {
    /// The content of SFI0 that goes with these flags.
    pub fn features(self) -> FeatureFlags {
        let mut features = FeatureFlags::default();
        FEATURES.iter().for_each(|(flag, feature)| features.set(*feature, self.contains(*flag)));
        let native = self.contains(Self::UseNativeLowPrecision);
        let precision =
            if native { FeatureFlags::NativeLowPrecision } else { FeatureFlags::MinimumPrecision };
        features.set(precision, self.contains(Self::LowPrecisionPresent));
        features
    }
}
