//! What the target extension type of a front end's handle says about its resource.

use shaderbox_ir::{DataLayout, Module, Type, TypeId};

use crate::dx::{ResourceClass, ResourceKind};
use crate::dxil::{ElementType, FeedbackKind, Packing, Resource, SamplerKind};

/// SPIR-V's numbers for what its types take.
const UNIFORM_STORAGE: u32 = 2;
const STORAGE_IMAGE: u32 = 2;

/// The resource that handles of type `ty` stand for, without its registers.
pub(super) fn describe(
    module: &Module,
    layout: &DataLayout,
    packing: &Packing,
    ty: TypeId,
) -> Option<Resource> {
    let Type::Target(target) = &module[ty] else { return None };
    let content = target.types.first().copied().unwrap_or(TypeId::VOID);
    let narrow = |size: u64| u32::try_from(size).unwrap_or(u32::MAX);
    let stride_of = |element| match is_vulkan(module, ty) {
        true => narrow(layout.size_of(module, element)),
        false => narrow(packing.size_of(module, element)),
    };
    let view = |kind, writable: u32, ordered: u32| Resource {
        class: if writable == 0 { ResourceClass::SRV } else { ResourceClass::UAV },
        kind,
        rasterizer_ordered: writable != 0 && ordered != 0,
        ..Resource::default()
    };
    let typed = |view: Resource, signed: bool| Resource {
        element_type: Some(element_type(module.scalar_type(content), signed)),
        element_count: module[content].lanes().map_or(1, |lanes| lanes.try_into().unwrap_or(u8::MAX)),
        ..view
    };
    let buffer = |element, writable, ordered| match element {
        TypeId::VOID | TypeId::I8 => view(ResourceKind::RawBuffer, writable, ordered),
        _ => Resource {
            byte_size: stride_of(element),
            ..view(ResourceKind::StructuredBuffer, writable, ordered)
        },
    };
    let constants = || Resource {
        class: ResourceClass::CBuffer,
        kind: ResourceKind::CBuffer,
        byte_size: match &module[content] {
            Type::Target(explicit_layout) => explicit_layout.ints.first().copied().unwrap_or(0),
            _ => narrow(layout.size_of(module, content)),
        },
        ..Resource::default()
    };
    let sampler = |kind| Resource {
        class: ResourceClass::Sampler,
        kind: ResourceKind::Sampler,
        sampler: SamplerKind(kind),
        ..Resource::default()
    };
    Some(match (&module[target.name], &target.ints[..]) {
        (b"dx.RawBuffer", &[writable, ordered]) => buffer(content, writable, ordered),
        (b"dx.TypedBuffer", &[writable, ordered, signed]) => {
            typed(view(ResourceKind::TypedBuffer, writable, ordered), signed != 0)
        }
        (b"dx.Texture", &[writable, ordered, signed, kind]) => {
            typed(view(ResourceKind(kind), writable, ordered), signed != 0)
        }
        (b"dx.MSTexture", &[writable, sample_count, signed, kind]) => {
            Resource { sample_count, ..typed(view(ResourceKind(kind), writable, 0), signed != 0) }
        }
        (b"dx.FeedbackTexture", &[feedback, kind]) => {
            Resource { feedback: Some(FeedbackKind(feedback)), ..view(ResourceKind(kind), 1, 0) }
        }
        (b"dx.CBuffer", _) | (b"spirv.VulkanBuffer", &[UNIFORM_STORAGE, _]) => constants(),
        (b"dx.Sampler", &[kind]) => sampler(kind),
        (b"spirv.Sampler", _) => sampler(0),
        (b"spirv.VulkanBuffer", &[_, writable]) => match module[content] {
            Type::Array(element, 0) => buffer(element, writable, 0),
            _ => buffer(content, writable, 0),
        },
        (
            name @ (b"spirv.Image" | b"spirv.SignedImage"),
            &[dimension, _, arrayed, multisampled, sampled, ..],
        ) => {
            let kind = image_kind(dimension, arrayed != 0, multisampled != 0);
            typed(view(kind, (sampled == STORAGE_IMAGE).into(), 0), name == b"spirv.SignedImage")
        }
        _ => return None,
    })
}

/// Whether handles of type `ty` are Vulkan's, where one binding holds an array of any class.
pub(super) fn is_vulkan(module: &Module, ty: TypeId) -> bool {
    matches!(&module[ty], Type::Target(target) if module[target.name].starts_with(b"spirv."))
}

fn element_type(scalar: TypeId, signed: bool) -> ElementType {
    match (scalar, signed) {
        (TypeId::HALF, _) => ElementType::F16,
        (TypeId::FLOAT, _) => ElementType::F32,
        (TypeId::I16, true) => ElementType::I16,
        (TypeId::I16, false) => ElementType::U16,
        (TypeId::I32, true) => ElementType::I32,
        // No format has 64-bit components; each is stored as two of 32 bits.
        (TypeId::I32 | TypeId::I64 | TypeId::DOUBLE, _) => ElementType::U32,
        _ => ElementType::Invalid,
    }
}

fn image_kind(dimension: u32, arrayed: bool, multisampled: bool) -> ResourceKind {
    let (single, array) = match (dimension, multisampled) {
        (0, _) => (ResourceKind::Texture1D, ResourceKind::Texture1DArray),
        (2, _) => return ResourceKind::Texture3D,
        (3, _) => (ResourceKind::TextureCube, ResourceKind::TextureCubeArray),
        (5, _) => return ResourceKind::TypedBuffer,
        (_, false) => (ResourceKind::Texture2D, ResourceKind::Texture2DArray),
        (_, true) => (ResourceKind::Texture2DMS, ResourceKind::Texture2DMSArray),
    };
    if arrayed { array } else { single }
}
