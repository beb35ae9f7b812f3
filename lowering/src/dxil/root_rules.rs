//! What Direct3D forbids in a root signature, whatever the shader.

use shaderbox_container::dx::{
    ComparisonFunc, DescriptorRange, ResourceClass, RootSignature, ShaderVisibility, StaticSampler,
};
use shaderbox_container::dxil::overlaps;
use shaderbox_container::inspect::Coverage;

const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;

/// A range's count when it is unbounded, and its offset when it follows the one before.
const UNBOUNDED: u32 = u32::MAX;
const APPENDED: u32 = u32::MAX;

/// The bits of a filter that say how texels are combined, and their value for a comparison.
const REDUCTION: u32 = 0x180;
const COMPARISON: u32 = 0x80;

/// The first rule that `root` breaks.
pub(super) fn fault(root: &RootSignature) -> Option<String> {
    let in_table = root.parameters.iter().enumerate().find_map(|(number, parameter)| {
        Some(format!("root parameter {number} {}", table_fault(&parameter.table.as_ref()?.ranges)?))
    });
    let in_sampler = (root.samplers.iter().enumerate())
        .find_map(|(number, sampler)| Some(format!("static sampler {number} {}", sampler_fault(sampler)?)));
    let mut stages = (1..).map(ShaderVisibility).take_while(|stage| stage.name().is_some());
    in_table.or(in_sampler).or_else(|| stages.find_map(|stage| register_fault(root, stage)))
}

/// Ranges may share registers only if no stage sees both.
fn register_fault(root: &RootSignature, stage: ShaderVisibility) -> Option<String> {
    let ranges = Vec::from_iter(Coverage::seen_by(root, stage).map(|(registers, _)| registers));
    if let Some(range) = ranges.iter().find(|range| range.space >= FIRST_RESERVED_SPACE) {
        return Some(format!("{range} lies in a space that the system reserves"));
    }
    let &(first, second) = overlaps(ranges.iter().copied()).first()?;
    Some(format!("{} overlaps {}", ranges[second], ranges[first]))
}

fn table_fault(ranges: &[DescriptorRange]) -> Option<&'static str> {
    let is_sampler = |range: &DescriptorRange| range.range_type == ResourceClass::Sampler;
    let mut next = 0;
    for range in ranges {
        let (count, offset) = (range.num_descriptors, range.offset_in_descriptors_from_table_start);
        let start = if offset == APPENDED { next } else { offset.into() };
        let is_past = |first: u64| count != UNBOUNDED && first + u64::from(count) > 1 << 32;
        let has_data_flag =
            range.data_volatile || range.data_static || range.data_static_while_set_at_execute;
        next = if count == UNBOUNDED { 1 << 32 } else { start + u64::from(count) };
        return Some(match count {
            0 => "has a range of no descriptors",
            _ if is_sampler(range) != is_sampler(&ranges[0]) => "mixes samplers with other ranges",
            _ if start > u32::MAX.into() => "appends a range to an unbounded one",
            _ if is_past(start) => "has a range that runs past the last offset",
            _ if is_past(range.base_shader_register.into()) => "has a range that runs past the last register",
            _ if is_sampler(range) && has_data_flag => "has samplers with a DATA flag",
            _ if range.descriptors_volatile && range.data_static => "has volatile descriptors of static data",
            _ => continue,
        });
    }
    ranges.is_empty().then_some("is a table of no ranges")
}

fn sampler_fault(sampler: &StaticSampler) -> Option<&'static str> {
    let (modes, comparison) =
        ([sampler.address_u, sampler.address_v, sampler.address_w], sampler.comparison_func);
    let compares = sampler.filter.0 & REDUCTION == COMPARISON;
    Some(match sampler.filter.name() {
        None => "has an unknown filter",
        _ if modes.iter().any(|mode| mode.name().is_none()) => "has an unknown address mode",
        _ if compares && (comparison.name().is_none() || comparison == ComparisonFunc::None) => {
            "compares, but has no known comparison"
        }
        _ if !(-16.0..=15.99).contains(&sampler.mip_lod_bias) => "has a bias outside -16 to 15.99",
        _ if sampler.max_anisotropy > 16 => "has an anisotropy over 16",
        _ if sampler.min_lod.is_nan() || sampler.max_lod.is_nan() => "has a level of detail that is NaN",
        _ => return None,
    })
}
