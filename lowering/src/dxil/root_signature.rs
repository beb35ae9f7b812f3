//! The root signature that clang leaves in `!dx.rootsignatures`.

use shaderbox_container::dx::{
    ComparisonFunc, DescriptorRange, DescriptorTable, ResourceClass, RootConstants, RootDescriptor,
    RootParameter, RootParameterType, RootSignature, SamplerFilter, ShaderVisibility, StaticBorderColor,
    StaticSampler, TextureAddressMode,
};
use shaderbox_container::dxil::Resource;
use shaderbox_container::inspect::Coverage;
use shaderbox_ir::{GlobalId, MdId, Module};

use super::bindings::describe;
use super::root_rules;
use crate::context::Context;
use crate::{Error, Result};

/// The flags that Direct3D defines. At most one may say how volatile the data is.
const ROOT_FLAGS: u32 = 0xFFF;
const DATA_FLAGS: u32 = 0xE;
const RANGE_FLAGS: u32 = DATA_FLAGS | 0x1_0001;
const SAMPLER_FLAGS: u32 = 0x3;

fn has_one_volatility(flags: &u32) -> bool {
    (flags & DATA_FLAGS).count_ones() <= 1
}

/// The root signature of `entry`, if it has one.
pub(super) fn read(module: &Module, entry: GlobalId) -> Result<Option<RootSignature>> {
    let is_of_entry = |list: &Element| {
        list.node(0).and_then(|it| module.global_value(module.md_as_const(it)?)) == Some(entry)
    };
    let mut lists = module.named_nodes("dx.rootsignatures").iter().map(|&node| Element { module, node });
    let malformed = || {
        let message = "this function's root signature in !dx.rootsignatures is not as clang writes it: \
                       !{ptr @function, !{elements}, i32 version}, with version 1, 2 or 3, \
                       and flags and visibilities that Direct3D defines";
        Error::invalid(module[entry].line, message)
    };
    lists.find(is_of_entry).map(|list| list.root_signature().ok_or_else(malformed)).transpose()
}

/// Refuses a binary whose root signature is invalid, or does not bind all its resources.
pub(super) fn check(cx: &Context, root: &RootSignature, resources: &[Resource], line: u32) {
    if let Some(fault) = root_rules::fault(root) {
        cx.refuse_binary(Error::invalid(line, format!("in the root signature, {fault}; mend it")));
    }
    let coverage = Coverage::new(root, cx.target.stage());
    for resource in resources {
        if let Some(fault) = coverage.fault(resource.registers(), resource.psv_type()) {
            let message = format!("{} cannot be bound: {fault}; mend the root signature", describe(resource));
            cx.refuse_binary(Error::invalid(line, message));
        }
    }
}

/// A tuple that starts with its kind.
#[derive(Clone, Copy)]
struct Element<'a> {
    module: &'a Module,
    node: MdId,
}

impl<'a> Element<'a> {
    fn node(self, position: usize) -> Option<MdId> {
        *self.module[self.node].operands().get(position)?
    }

    fn kind(self) -> Option<&'a [u8]> {
        self.module.md_as_string(self.node(0)?)
    }

    fn word(self, position: usize) -> Option<u32> {
        self.module.md_as_int(self.node(position)?)?.try_into().ok()
    }

    fn visibility(self, position: usize) -> Option<ShaderVisibility> {
        Some(ShaderVisibility(self.word(position)?)).filter(|visibility| visibility.name().is_some())
    }

    fn float(self, position: usize) -> Option<f32> {
        Some(self.module.float_value(self.module.md_as_const(self.node(position)?)?)? as f32)
    }

    fn children(self, first: usize) -> impl Iterator<Item = Option<Self>> {
        self.module[self.node]
            .operands()
            .iter()
            .skip(first)
            .map(move |&node| Some(Self { node: node?, ..self }))
    }

    fn root_signature(self) -> Option<RootSignature> {
        let version = self.word(2).filter(|version| (1..=3).contains(version))?;
        let mut root = RootSignature { version, ..RootSignature::default() };
        for element in (Self { node: self.node(1)?, ..self }).children(0) {
            let element = element?;
            match element.kind()? {
                b"RootFlags" => root = root.with_flags(element.flags(1, true, ROOT_FLAGS)?),
                b"StaticSampler" => root.samplers.push(element.sampler(version)?),
                _ => root.parameters.push(element.parameter(version)?),
            }
        }
        Some(root)
    }

    /// Flags that the version has no room for are the defaults that clang filled in.
    fn flags(self, position: usize, is_stored: bool, known: u32) -> Option<u32> {
        if is_stored { self.word(position).filter(|flags| flags & !known == 0) } else { Some(0) }
    }

    fn parameter(self, version: u32) -> Option<RootParameter> {
        let parameter_type = match self.kind()? {
            b"DescriptorTable" => RootParameterType::DescriptorTable,
            b"RootConstants" => RootParameterType::Constants32Bit,
            b"RootCBV" => RootParameterType::CBV,
            b"RootSRV" => RootParameterType::SRV,
            b"RootUAV" => RootParameterType::UAV,
            _ => return None,
        };
        let shader_visibility = self.visibility(1)?;
        let mut parameter = RootParameter { parameter_type, shader_visibility, ..RootParameter::default() };
        if parameter_type == RootParameterType::DescriptorTable {
            let ranges = self.children(2).map(|range| range?.range(version)).collect::<Option<_>>()?;
            parameter.table = Some(DescriptorTable { ranges, ..DescriptorTable::default() });
            return Some(parameter);
        }
        let (shader_register, register_space) = (self.word(2)?, self.word(3)?);
        if parameter_type == RootParameterType::Constants32Bit {
            parameter.constants =
                Some(RootConstants { num_32_bit_values: self.word(4)?, register_space, shader_register });
        } else {
            let descriptor = RootDescriptor { register_space, shader_register, ..RootDescriptor::default() };
            parameter.descriptor = Some(
                descriptor.with_flags(self.flags(4, version >= 2, DATA_FLAGS).filter(has_one_volatility)?),
            );
        }
        Some(parameter)
    }

    fn range(self, version: u32) -> Option<DescriptorRange> {
        let range = DescriptorRange {
            range_type: match self.kind()? {
                b"SRV" => ResourceClass::SRV,
                b"UAV" => ResourceClass::UAV,
                b"CBV" => ResourceClass::CBuffer,
                b"Sampler" => ResourceClass::Sampler,
                _ => return None,
            },
            num_descriptors: self.word(1)?,
            base_shader_register: self.word(2)?,
            register_space: self.word(3)?,
            offset_in_descriptors_from_table_start: self.word(4)?,
            ..DescriptorRange::default()
        };
        Some(range.with_flags(self.flags(5, version >= 2, RANGE_FLAGS).filter(has_one_volatility)?))
    }

    fn sampler(self, version: u32) -> Option<StaticSampler> {
        let sampler = StaticSampler {
            filter: SamplerFilter(self.word(1)?),
            address_u: TextureAddressMode(self.word(2)?),
            address_v: TextureAddressMode(self.word(3)?),
            address_w: TextureAddressMode(self.word(4)?),
            mip_lod_bias: self.float(5)?,
            max_anisotropy: self.word(6)?,
            comparison_func: ComparisonFunc(self.word(7)?),
            border_color: StaticBorderColor(self.word(8)?),
            min_lod: self.float(9)?,
            max_lod: self.float(10)?,
            shader_register: self.word(11)?,
            register_space: self.word(12)?,
            shader_visibility: self.visibility(13)?,
            ..StaticSampler::default()
        };
        Some(sampler.with_flags(self.flags(14, version >= 3, SAMPLER_FLAGS)?))
    }
}
