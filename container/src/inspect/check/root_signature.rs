//! Which registers a root signature gives a stage.

use crate::dx::{ResourceClass, ResourceType, RootParameter, RootSignature, ShaderKind, ShaderVisibility};
use crate::dxil::{RegisterIndex, Registers};

/// The registers that one stage can reach through a root signature.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// Each range, with whether it is a root descriptor.
    ranges: RegisterIndex<bool>,
    is_denied: bool,
}

impl Coverage {
    /// Gathers what `stage` sees of `root`.
    pub fn new(root: &RootSignature, stage: ShaderKind) -> Self {
        use {ShaderKind as Stage, ShaderVisibility as Visibility};
        let (own, is_denied) = match stage {
            Stage::Vertex => (Visibility::Vertex, root.deny_vertex_shader_root_access),
            Stage::Hull => (Visibility::Hull, root.deny_hull_shader_root_access),
            Stage::Domain => (Visibility::Domain, root.deny_domain_shader_root_access),
            Stage::Geometry => (Visibility::Geometry, root.deny_geometry_shader_root_access),
            Stage::Pixel => (Visibility::Pixel, root.deny_pixel_shader_root_access),
            Stage::Amplification => (Visibility::Amplification, root.deny_amplification_shader_root_access),
            Stage::Mesh => (Visibility::Mesh, root.deny_mesh_shader_root_access),
            _ => (Visibility::All, false),
        };
        Self { ranges: Self::seen_by(root, own).collect(), is_denied }
    }

    /// The ranges of `root` that a stage with the visibility `own` sees, each with whether it is a
    /// root descriptor.
    pub fn seen_by(root: &RootSignature, own: ShaderVisibility) -> impl Iterator<Item = (Registers, bool)> {
        let sees = move |visibility| visibility == ShaderVisibility::All || visibility == own;
        let parameters = root.parameters.iter().filter(move |parameter| sees(parameter.shader_visibility));
        let samplers =
            (root.samplers.iter().filter(move |sampler| sees(sampler.shader_visibility))).map(|sampler| {
                (span(ResourceClass::Sampler, sampler.register_space, sampler.shader_register, 1), false)
            });
        parameters.flat_map(ranges).chain(samplers)
    }

    /// Why a resource of type `ty` cannot be bound at `registers`, if it cannot.
    pub fn fault(&self, mut registers: Registers, ty: ResourceType) -> Option<&'static str> {
        // An unbounded array needs only its start covered.
        if registers.last == u32::MAX {
            registers.last = registers.first;
        }
        let needs_table = matches!(
            ty,
            ResourceType::SRVTyped | ResourceType::UAVTyped | ResourceType::UAVStructuredWithCounter
        );
        match self.ranges.covering(registers) {
            _ if self.is_denied => Some("the root signature denies its stage all access"),
            None => Some("no parameter or sampler that its stage sees covers that"),
            Some(true) if needs_table => Some("a root descriptor cannot hold a typed resource or a counter"),
            Some(_) => None,
        }
    }
}

fn span(class: ResourceClass, space: u32, first: u32, count: u32) -> Registers {
    let last = if count == u32::MAX { u32::MAX } else { first.saturating_add(count.saturating_sub(1)) };
    Registers { class, space, first, last }
}

fn ranges(parameter: &RootParameter) -> impl Iterator<Item = (Registers, bool)> {
    let class = parameter.parameter_type.class();
    let constants = parameter
        .constants
        .iter()
        .map(move |it| (span(class, it.register_space, it.shader_register, 1), false));
    let descriptor = parameter
        .descriptor
        .iter()
        .map(move |it| (span(class, it.register_space, it.shader_register, 1), true));
    let table = (parameter.table.iter().flat_map(|table| &table.ranges))
        .filter(|range| range.num_descriptors > 0)
        .map(|it| {
            (span(it.range_type, it.register_space, it.base_shader_register, it.num_descriptors), false)
        });
    constants.chain(descriptor).chain(table)
}
