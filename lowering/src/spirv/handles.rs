//! What the types of Vulkan's handles, and the address spaces of its variables, say.

use shaderbox_container::spirv::{Capability, Dim, ImageFormat, StorageClass};
use shaderbox_ir::{Global, Module, Type, TypeId};

use crate::hlsl::GROUP_SHARED;
use crate::{Error, Result};

/// The kind of descriptor behind a handle.
#[derive(Clone, Copy, Debug)]
pub enum Descriptor {
    Buffer { class: StorageClass, writable: bool },
    Image(Image),
}

/// A texel buffer, or an image of one dimension.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// The type that the shader gives a texel's lanes.
    pub lane: TypeId,
    /// The type in which the device hands them over. Narrower lanes are converted to it, and a
    /// 64-bit one without a format of its own fills two.
    pub sampled: TypeId,
    pub signed: bool,
    pub writable: bool,
    pub dim: Dim,
    pub depth: u32,
    pub format: ImageFormat,
}

impl Descriptor {
    pub fn of(module: &Module, ty: TypeId, line: u32) -> Result<Self> {
        Self::read(module, ty).ok_or_else(|| {
            let way_out = "use a constant, structured or byte-address buffer, or a typed buffer whose \
                           format suits its numbers";
            let ty = module.type_text(ty);
            Error::unsupported(line, format!("cannot lower `{ty}` for Vulkan; {way_out}"))
        })
    }

    fn read(module: &Module, ty: TypeId) -> Option<Self> {
        let Type::Target(target) = &module[ty] else { return None };
        match (&module[target.name], &target.types[..], &target.ints[..]) {
            (b"spirv.VulkanBuffer", [_], &[class, writable]) => {
                let class = StorageClass(class);
                let writable = writable != 0 && class == StorageClass::StorageBuffer;
                matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer)
                    .then_some(Self::Buffer { class, writable })
            }
            (name @ (b"spirv.Image" | b"spirv.SignedImage"), &[texel], operands) => {
                Image::read(module.scalar_type(texel), name == b"spirv.SignedImage", operands)
                    .map(Self::Image)
            }
            _ => None,
        }
    }

    pub fn class(self) -> StorageClass {
        match self {
            Self::Buffer { class, .. } => class,
            Self::Image(_) => StorageClass::UniformConstant,
        }
    }

    pub fn is_writable(self) -> bool {
        matches!(self, Self::Buffer { writable: true, .. } | Self::Image(Image { writable: true, .. }))
    }

    /// What indexing an array of these needs: by a variable, and by one that differs between lanes.
    pub fn indexing(self) -> [Capability; 2] {
        use Capability as C;
        match self {
            Self::Buffer { class: StorageClass::Uniform, .. } => {
                [C::UniformBufferArrayDynamicIndexing, C::UniformBufferArrayNonUniformIndexing]
            }
            Self::Buffer { .. } => {
                [C::StorageBufferArrayDynamicIndexing, C::StorageBufferArrayNonUniformIndexing]
            }
            Self::Image(Image { dim: Dim::Buffer, writable: true, .. }) => {
                [C::StorageTexelBufferArrayDynamicIndexing, C::StorageTexelBufferArrayNonUniformIndexing]
            }
            Self::Image(Image { dim: Dim::Buffer, .. }) => {
                [C::UniformTexelBufferArrayDynamicIndexing, C::UniformTexelBufferArrayNonUniformIndexing]
            }
            Self::Image(Image { writable: true, .. }) => {
                [C::StorageImageArrayDynamicIndexing, C::StorageImageArrayNonUniformIndexing]
            }
            Self::Image(_) => [C::SampledImageArrayDynamicIndexing, C::SampledImageArrayNonUniformIndexing],
        }
    }
}

impl Image {
    /// `operands` are those of OpTypeImage after the sampled type.
    fn read(lane: TypeId, signed: bool, operands: &[u32]) -> Option<Self> {
        let &[dim, depth @ 0..=2, 0, 0, usage @ 1..=2, format, ..] = operands else { return None };
        let (dim, format) = (Dim(dim), ImageFormat(format));
        let (name, is_unknown) = (format.name()?, format == ImageFormat::Unknown);
        let sampled = match (lane, name.ends_with('i'), name.starts_with("R64")) {
            (TypeId::HALF | TypeId::FLOAT, false, _) => TypeId::FLOAT,
            (TypeId::I64, _, true) => TypeId::I64,
            (TypeId::I16 | TypeId::I32, true, false) => TypeId::I32,
            (TypeId::I16 | TypeId::I32 | TypeId::I64 | TypeId::DOUBLE, ..) if is_unknown => TypeId::I32,
            _ => return None,
        };
        // Older IR has no `SignedImage`, and says so only in the format.
        let signed = sampled != TypeId::FLOAT && if is_unknown { signed } else { !name.ends_with("ui") };
        let image = Self { lane, sampled, signed, writable: usage == 2, dim, depth, format };
        matches!(dim, Dim::Buffer | Dim::Dim1D).then_some(image)
    }

    /// How many lanes its format has, if that is known.
    pub fn channels(self) -> Option<u32> {
        let name = self.format.name().filter(|_| self.format != ImageFormat::Unknown)?;
        Some(name.bytes().filter(|letter| b"RGBAgba".contains(letter)).count() as u32)
    }

    /// What its type needs.
    pub fn capabilities(self) -> impl Iterator<Item = Capability> {
        use ImageFormat as F;
        let of_dim = match (self.dim, self.writable) {
            (Dim::Buffer, true) => Capability::ImageBuffer,
            (Dim::Buffer, false) => Capability::SampledBuffer,
            (_, true) => Capability::Image1D,
            (_, false) => Capability::Sampled1D,
        };
        let of_format = match self.format {
            F::Unknown | F::Rgba32f | F::Rgba16f | F::R32f | F::Rgba8 | F::Rgba8Snorm => None,
            F::Rgba32i | F::Rgba16i | F::Rgba8i | F::R32i => None,
            F::Rgba32ui | F::Rgba16ui | F::Rgba8ui | F::R32ui => None,
            F::R64i | F::R64ui => Some(Capability::Int64ImageEXT),
            _ => Some(Capability::StorageImageExtendedFormats),
        };
        of_format.into_iter().chain([of_dim])
    }
}

/// The storage class of a variable, by clang's numbers for address spaces.
pub fn class_of(variable: &Global) -> StorageClass {
    match variable.address_space {
        GROUP_SHARED => StorageClass::Workgroup,
        7 => StorageClass::Input,
        13 => StorageClass::PushConstant,
        _ => StorageClass::Private,
    }
}

/// Whether a variable is filled from outside, and so keeps its members.
pub fn is_interface(variable: &Global) -> bool {
    matches!(class_of(variable), StorageClass::Input | StorageClass::PushConstant)
}
