//! A root signature in HLSL's syntax. What has its default value is left out.

use std::fmt::Display;

use crate::dx::{
    DescriptorRange, ResourceClass, RootParameter, RootSignature, ShaderVisibility, StaticSampler,
};

/// The names of the flags, from bit 0.
const ROOT_FLAGS: &[&str] = &[
    "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT",
    "DENY_VERTEX_SHADER_ROOT_ACCESS",
    "DENY_HULL_SHADER_ROOT_ACCESS",
    "DENY_DOMAIN_SHADER_ROOT_ACCESS",
    "DENY_GEOMETRY_SHADER_ROOT_ACCESS",
    "DENY_PIXEL_SHADER_ROOT_ACCESS",
    "ALLOW_STREAM_OUTPUT",
    "LOCAL_ROOT_SIGNATURE",
    "DENY_AMPLIFICATION_SHADER_ROOT_ACCESS",
    "DENY_MESH_SHADER_ROOT_ACCESS",
    "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
    "SAMPLER_HEAP_DIRECTLY_INDEXED",
];
const DESCRIPTOR_FLAGS: &[&str] =
    &["DESCRIPTORS_VOLATILE", "DATA_VOLATILE", "DATA_STATIC_WHILE_SET_AT_EXECUTE", "DATA_STATIC"];
const KEEPS_BOUNDS_CHECKS: u32 = 1 << 16;
const SAMPLER_FLAGS: &[&str] = &["UINT_BORDER_COLOR", "NON_NORMALIZED_COORDINATES"];

pub(super) fn to_hlsl(root: &RootSignature) -> String {
    let flags = (root.flags() != 0).then(|| format!("RootFlags({})", flag_list(root.flags(), ROOT_FLAGS)));
    let clauses = flags
        .into_iter()
        .chain(root.parameters.iter().map(parameter))
        .chain(root.samplers.iter().map(sampler));
    clauses.collect::<Vec<_>>().join(",\n")
}

/// `Name(argument, key = value)`, under construction.
struct Clause(Vec<String>);

impl Clause {
    fn at(class: ResourceClass, register: u32, space: u32) -> Self {
        Self(vec![format!("{}{register}", class.letter())]).with(space != 0, "space", space)
    }

    fn with(mut self, is_stated: bool, key: &str, value: impl Display) -> Self {
        self.0.extend(is_stated.then(|| format!("{key} = {value}")));
        self
    }

    fn unless_default<T: PartialEq + Display>(self, key: &str, prefix: &str, value: T, default: T) -> Self {
        self.with(value != default, key, constant(prefix, value))
    }

    fn seen_by(self, visibility: ShaderVisibility) -> Self {
        self.unless_default("visibility", "SHADER_VISIBILITY", visibility, ShaderVisibility::All)
    }

    fn flagged(self, flags: u32, names: &[&str]) -> Self {
        self.with(flags != 0, "flags", flag_list(flags, names))
    }

    fn named(self, name: impl Display) -> String {
        format!("{name}({})", self.0.join(", "))
    }
}

fn parameter(parameter: &RootParameter) -> String {
    let visibility = parameter.shader_visibility;
    if let Some(constants) = &parameter.constants {
        let mut clause =
            Clause::at(ResourceClass::CBuffer, constants.shader_register, constants.register_space);
        clause.0.insert(0, format!("num32BitConstants = {}", constants.num_32_bit_values));
        clause.seen_by(visibility).named("RootConstants")
    } else if let Some(descriptor) = &parameter.descriptor {
        let clause = Clause::at(
            parameter.parameter_type.class(),
            descriptor.shader_register,
            descriptor.register_space,
        );
        clause
            .flagged(descriptor.flags(), DESCRIPTOR_FLAGS)
            .seen_by(visibility)
            .named(parameter.parameter_type)
    } else {
        let ranges = parameter.table.iter().flat_map(|table| &table.ranges);
        Clause(ranges.map(range).collect()).seen_by(visibility).named(parameter.parameter_type)
    }
}

fn range(range: &DescriptorRange) -> String {
    let (count, offset) = (range.num_descriptors, range.offset_in_descriptors_from_table_start);
    Clause::at(range.range_type, range.base_shader_register, range.register_space)
        .with(
            count != 1,
            "numDescriptors",
            if count == u32::MAX { "unbounded".into() } else { count.to_string() },
        )
        .with(offset != u32::MAX, "offset", offset)
        .flagged(range.flags(), DESCRIPTOR_FLAGS)
        .named(if range.range_type == ResourceClass::CBuffer {
            "CBV".into()
        } else {
            range.range_type.to_string()
        })
}

fn sampler(sampler: &StaticSampler) -> String {
    let usual = StaticSampler::default();
    let number = |clause: Clause, key, value: f32, usual: f32| {
        clause.with(value != usual, key, format_args!("{value:?}"))
    };
    let mut clause = Clause::at(ResourceClass::Sampler, sampler.shader_register, sampler.register_space)
        .unless_default("filter", "FILTER", sampler.filter, usual.filter)
        .unless_default("addressU", "TEXTURE_ADDRESS", sampler.address_u, usual.address_u)
        .unless_default("addressV", "TEXTURE_ADDRESS", sampler.address_v, usual.address_v)
        .unless_default("addressW", "TEXTURE_ADDRESS", sampler.address_w, usual.address_w)
        .with(sampler.max_anisotropy != usual.max_anisotropy, "maxAnisotropy", sampler.max_anisotropy)
        .unless_default("comparisonFunc", "COMPARISON", sampler.comparison_func, usual.comparison_func)
        .unless_default("borderColor", "STATIC_BORDER_COLOR", sampler.border_color, usual.border_color);
    clause = number(clause, "mipLODBias", sampler.mip_lod_bias, usual.mip_lod_bias);
    clause = number(clause, "minLOD", sampler.min_lod, usual.min_lod);
    clause = number(clause, "maxLOD", sampler.max_lod, usual.max_lod);
    clause.flagged(sampler.flags(), SAMPLER_FLAGS).seen_by(sampler.shader_visibility).named("StaticSampler")
}

/// `PREFIX_LESS_EQUAL` for `LessEqual`. A value without a name stays a number.
fn constant(prefix: &str, value: impl Display) -> String {
    let name = value.to_string();
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return name;
    }
    let mut constant = prefix.to_owned();
    for letter in name.chars() {
        constant.extend(letter.is_ascii_uppercase().then_some('_'));
        constant.push(letter.to_ascii_uppercase());
    }
    constant
}

fn flag_list(flags: u32, names: &[&str]) -> String {
    let name = |bit: usize| match names.get(bit) {
        Some(name) => (*name).to_owned(),
        None if names == DESCRIPTOR_FLAGS && 1 << bit == KEEPS_BOUNDS_CHECKS => {
            "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS".to_owned()
        }
        None => format!("{:#X}", 1u32 << bit),
    };
    (0..32).filter(|bit| flags >> bit & 1 != 0).map(name).collect::<Vec<_>>().join(" | ")
}
