//! The model of a root signature.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    ComparisonFunc, RootParameterType, SamplerFilter, ShaderVisibility, StaticBorderColor, TextureAddressMode,
};
use crate::dx::ResourceClass;
use crate::value::{Computed, Mark, deserialize_parsed, mark, parse_integer};

/// Declares a struct that ends with flags, which LLVM's dialect has beside the other fields.
macro_rules! with_flags {
    (
        $(#[$attribute:meta])*
        pub struct $type:ident { $($fields:tt)* }
        flags { $($key:literal => $flag:ident = $mask:literal,)* }
    ) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "PascalCase")]
        $(#[$attribute])*
        pub struct $type {
            $($fields)*
            $(
                #[doc = concat!("The flag `", $key, "`.")]
                #[serde(rename = $key, default, serialize_with = "flag")]
                pub $flag: bool,
            )*
            /// The flags that have no name.
            #[serde(default, skip_serializing_if = "mark::is_default", serialize_with = "mark::hex")]
            pub other_flags: u32,
        }

        impl $type {
            /// All the flags, as the wire has them.
            pub fn flags(&self) -> u32 {
                self.other_flags $(| if self.$flag { $mask } else { 0 })*
            }

            /// Sets all the flags from the wire's form.
            #[must_use]
            pub fn with_flags(mut self, flags: u32) -> Self {
                $(self.$flag = (flags & $mask).count_ones() > 0;)*
                self.other_flags = flags & !(0 $(| $mask)*);
                self
            }
        }
    };
}

/// Neither dialect prints one of these flags while it is clear.
fn flag<S: Serializer>(set: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Hidden.on_if(!set, set).serialize(serializer)
}

with_flags! {
    /// The content of RTS0.
    #[derive(Default)]
    pub struct RootSignature {
        /// 1, 2 or 3, for 1.0, 1.1 or 1.2.
        pub version: u32,
        /// The count of parameters.
        #[serde(default)]
        pub num_root_parameters: Computed<u32>,
        /// Where the parameters go.
        #[serde(default)]
        pub root_parameters_offset: Computed<u32>,
        /// The count of samplers.
        #[serde(default)]
        pub num_static_samplers: Computed<u32>,
        /// Where the samplers go.
        #[serde(default)]
        pub static_samplers_offset: Computed<u32>,
        /// The parameters.
        #[serde(default)]
        pub parameters: Vec<RootParameter>,
        /// The static samplers.
        #[serde(default, serialize_with = "hidden_if_empty")]
        pub samplers: Vec<StaticSampler>,
    }
    flags {
        "None" => none = 0,
        "AllowInputAssemblerInputLayout" => allow_input_assembler_input_layout = 0x1,
        "DenyVertexShaderRootAccess" => deny_vertex_shader_root_access = 0x2,
        "DenyHullShaderRootAccess" => deny_hull_shader_root_access = 0x4,
        "DenyDomainShaderRootAccess" => deny_domain_shader_root_access = 0x8,
        "DenyGeometryShaderRootAccess" => deny_geometry_shader_root_access = 0x10,
        "DenyPixelShaderRootAccess" => deny_pixel_shader_root_access = 0x20,
        "AllowStreamOutput" => allow_stream_output = 0x40,
        "LocalRootSignature" => local_root_signature = 0x80,
        "DenyAmplificationShaderRootAccess" => deny_amplification_shader_root_access = 0x100,
        "DenyMeshShaderRootAccess" => deny_mesh_shader_root_access = 0x200,
        "CBVSRVUAVHeapDirectlyIndexed" => cbv_srv_uav_heap_directly_indexed = 0x400,
        "SamplerHeapDirectlyIndexed" => sampler_heap_directly_indexed = 0x800,
    }
}

fn hidden_if_empty<T: Serialize, S: Serializer>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Hidden.on_if(list.is_empty(), list).serialize(serializer)
}

/// One slot of a root signature. It has the one of its three bodies that its type calls for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct RootParameter {
    /// What the parameter is.
    pub parameter_type: RootParameterType,
    /// The stage that sees it.
    #[serde(default)]
    pub shader_visibility: ShaderVisibility,
    /// Where its body goes.
    #[serde(default)]
    pub offset: Computed<u32>,
    /// The body of `Constants32Bit`.
    pub constants: Option<RootConstants>,
    /// The body of `CBV`, `SRV` and `UAV`.
    pub descriptor: Option<RootDescriptor>,
    /// The body of `DescriptorTable`.
    pub table: Option<DescriptorTable>,
}

/// Constants that lie in the root signature itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct RootConstants {
    /// How many words.
    #[serde(rename = "Num32BitValues")]
    pub num_32_bit_values: u32,
    /// The register space.
    #[serde(default)]
    pub register_space: u32,
    /// The `b` register.
    pub shader_register: u32,
}

with_flags! {
    /// A descriptor that lies in the root signature itself. It has flags from version 2.
    #[derive(Default)]
    pub struct RootDescriptor {
        /// The register space.
        #[serde(default)]
        pub register_space: u32,
        /// The register.
        pub shader_register: u32,
    }
    flags {
        "NONE" => none = 0,
        "DATA_VOLATILE" => data_volatile = 0x2,
        "DATA_STATIC_WHILE_SET_AT_EXECUTE" => data_static_while_set_at_execute = 0x4,
        "DATA_STATIC" => data_static = 0x8,
    }
}

/// Ranges of descriptors in a heap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct DescriptorTable {
    /// The count of ranges.
    pub num_ranges: Computed<u32>,
    /// Where the ranges go.
    pub ranges_offset: Computed<u32>,
    /// The ranges.
    pub ranges: Vec<DescriptorRange>,
}

with_flags! {
    /// Registers that take their descriptors from a heap. It has flags from version 2.
    #[derive(Default)]
    pub struct DescriptorRange {
        /// The register file.
        pub range_type: ResourceClass,
        /// How many registers, or `u32::MAX`, which is written -1, for all the rest.
        #[serde(serialize_with = "serialize_count", deserialize_with = "deserialize_count")]
        pub num_descriptors: u32,
        /// The first register.
        pub base_shader_register: u32,
        /// The register space.
        #[serde(default)]
        pub register_space: u32,
        /// Where it starts in the table. Left out or `u32::MAX`, it follows the range before.
        #[serde(default = "appended", deserialize_with = "deserialize_count")]
        pub offset_in_descriptors_from_table_start: u32,
    }
    flags {
        "NONE" => none = 0,
        "DESCRIPTORS_VOLATILE" => descriptors_volatile = 0x1,
        "DATA_VOLATILE" => data_volatile = 0x2,
        "DATA_STATIC_WHILE_SET_AT_EXECUTE" => data_static_while_set_at_execute = 0x4,
        "DATA_STATIC" => data_static = 0x8,
        "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS" => descriptors_static_keeping_buffer_bounds_checks = 0x10000,
    }
}

fn appended() -> u32 {
    u32::MAX
}

fn serialize_count<S: Serializer>(count: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    if *count == u32::MAX { serializer.serialize_i32(-1) } else { serializer.serialize_u32(*count) }
}

fn deserialize_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    deserialize_parsed(deserializer, "a number or -1", |text| {
        if text == "-1" { Ok(u32::MAX) } else { parse_integer(text) }
    })
}

with_flags! {
    /// A sampler that is fixed in the root signature. It has flags from version 3.
    #[serde(default)]
    pub struct StaticSampler {
        /// How it filters.
        pub filter: SamplerFilter,
        /// What it does outside the texture's width.
        pub address_u: TextureAddressMode,
        /// What it does outside the texture's height.
        pub address_v: TextureAddressMode,
        /// What it does outside the texture's depth.
        pub address_w: TextureAddressMode,
        /// What it adds to the level of detail.
        #[serde(rename = "MipLODBias")]
        pub mip_lod_bias: f32,
        /// The most samples of an anisotropic filter.
        pub max_anisotropy: u32,
        /// How it compares.
        pub comparison_func: ComparisonFunc,
        /// The colour outside the texture.
        pub border_color: StaticBorderColor,
        /// The finest level of detail.
        #[serde(rename = "MinLOD")]
        pub min_lod: f32,
        /// The coarsest level of detail.
        #[serde(rename = "MaxLOD")]
        pub max_lod: f32,
        /// The `s` register.
        pub shader_register: u32,
        /// The register space.
        pub register_space: u32,
        /// The stage that sees it.
        pub shader_visibility: ShaderVisibility,
    }
    flags {
        "SAMPLER_FLAG_NONE" => none = 0,
        "SAMPLER_FLAG_UINT_BORDER_COLOR" => uint_border_color = 0x1,
        "SAMPLER_FLAG_NON_NORMALIZED_COORDINATES" => non_normalized_coordinates = 0x2,
    }
}

/// The defaults of HLSL's `StaticSampler`.
impl Default for StaticSampler {
    fn default() -> Self {
        Self {
            filter: SamplerFilter::Anisotropic,
            address_u: TextureAddressMode::Wrap,
            address_v: TextureAddressMode::Wrap,
            address_w: TextureAddressMode::Wrap,
            mip_lod_bias: 0.0,
            max_anisotropy: 16,
            comparison_func: ComparisonFunc::LessEqual,
            border_color: StaticBorderColor::OpaqueWhite,
            min_lod: 0.0,
            max_lod: f32::MAX,
            shader_register: 0,
            register_space: 0,
            shader_visibility: ShaderVisibility::All,
            none: false,
            uint_border_color: false,
            non_normalized_coordinates: false,
            other_flags: 0,
        }
    }
}
