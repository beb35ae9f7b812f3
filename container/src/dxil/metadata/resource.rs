//! The records of `!dx.resources`.

use std::iter::successors;

use shaderbox_ir::{ConstId, MdId, Module, Type, TypeId};

use super::set_named;
use super::tuple::{Fields, Reader, Tuple};
use crate::Result;
use crate::dx::{ResourceClass, ResourceKind, ResourceType};
use crate::limits::TYPE_WALK;
use crate::value::{Text, wire_enum};

wire_enum! {
    /// The type of each component of a typed resource or a signature element, in metadata.
    pub struct ElementType(u8) {
        Invalid = 0 as "invalid", I1 = 1 as "i1", I16 = 2 as "i16", U16 = 3 as "u16", I32 = 4 as "i32",
        U32 = 5 as "u32", I64 = 6 as "i64", U64 = 7 as "u64", F16 = 8 as "f16", F32 = 9 as "f32",
        F64 = 10 as "f64", SNormF16 = 11 as "snorm_f16", UNormF16 = 12 as "unorm_f16",
        SNormF32 = 13 as "snorm_f32", UNormF32 = 14 as "unorm_f32", SNormF64 = 15 as "snorm_f64",
        UNormF64 = 16 as "unorm_f64", PackedS8x32 = 17 as "p32i8", PackedU8x32 = 18 as "p32u8",
    }
}

wire_enum! {
    /// How a sampler samples.
    pub struct SamplerKind(u32) { Default = 0, Comparison = 1, Mono = 2 }
}

wire_enum! {
    /// What a feedback texture records.
    pub struct FeedbackKind(u32) { MinMip = 0, MipRegionUsed = 1 }
}

/// A resource, or an array of them, and its registers. Fields that its kind lacks are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resource {
    /// The register file.
    pub class: ResourceClass,
    /// The record id, which counts within the class.
    pub id: u32,
    /// A pointer whose type describes the resource: a global in a library, else `undef`.
    pub symbol: Option<ConstId>,
    /// The name in the source. DXC leaves it empty outside libraries and reflection data.
    pub name: Text,
    /// The register space, or Vulkan's descriptor set.
    pub space: u32,
    /// The first register, or Vulkan's binding; `u32::MAX` if a library leaves it to the linker.
    pub lower_bound: u32,
    /// The number of registers, or [`Self::UNBOUNDED`].
    pub size: u32,
    /// The shape.
    pub kind: ResourceKind,
    /// The component type of a texture or typed buffer.
    pub element_type: Option<ElementType>,
    /// The number of such components, which the symbol's type gives.
    pub element_count: u8,
    /// The samples of a multisampled texture.
    pub sample_count: u32,
    /// The bytes of a structured buffer's element, or of a whole constant buffer.
    pub byte_size: u32,
    /// A sampler's kind.
    pub sampler: SamplerKind,
    /// A feedback texture's kind.
    pub feedback: Option<FeedbackKind>,
    /// `globallycoherent`
    pub globally_coherent: bool,
    /// `reordercoherent`
    pub reorder_coherent: bool,
    /// Whether a structured buffer has a counter.
    pub has_counter: bool,
    /// Whether it is a rasterizer-ordered view.
    pub rasterizer_ordered: bool,
    /// Whether 64-bit atomics are used on it.
    pub atomic64: bool,
}

const NAME: &str = "dx.resources";

const ELEMENT_TYPE_TAG: u32 = 0;
const STRIDE_TAG: u32 = 1;
const FEEDBACK_TAG: u32 = 2;
const ATOMIC64_TAG: u32 = 3;
const REORDER_COHERENT_TAG: u32 = 4;
const TEXTURE_BUFFER_TAG: u32 = 0;

impl Resource {
    /// The size of an array without an end.
    pub const UNBOUNDED: u32 = u32::MAX;

    /// The last register; `u32::MAX` for an unbounded array.
    pub fn upper_bound(&self) -> u32 {
        match self.size {
            Self::UNBOUNDED => u32::MAX,
            size => self.lower_bound.wrapping_add(size).wrapping_sub(1),
        }
    }

    /// The type that PSV0 gives the resource.
    pub fn psv_type(&self) -> ResourceType {
        match (self.kind, self.class == ResourceClass::UAV) {
            (ResourceKind::Sampler, _) => ResourceType::Sampler,
            (ResourceKind::CBuffer, _) => ResourceType::CBV,
            (ResourceKind::StructuredBuffer, true) if self.has_counter => {
                ResourceType::UAVStructuredWithCounter
            }
            (ResourceKind::StructuredBuffer, true) => ResourceType::UAVStructured,
            (ResourceKind::StructuredBuffer, false) => ResourceType::SRVStructured,
            (ResourceKind::RawBuffer, true) => ResourceType::UAVRaw,
            (ResourceKind::RawBuffer | ResourceKind::RTAccelerationStructure, _) => ResourceType::SRVRaw,
            (_, true) => ResourceType::UAVTyped,
            (_, false) => ResourceType::SRVTyped,
        }
    }

    /// The two words of `%dx.types.ResourceProperties`, which `annotateHandle` takes.
    pub fn annotation(&self) -> [u32; 2] {
        let flags = [
            self.class == ResourceClass::UAV,
            self.rasterizer_ordered,
            self.globally_coherent,
            self.has_counter || self.sampler == SamplerKind::Comparison,
            self.reorder_coherent,
        ];
        let first = (12..).zip(flags).fold(self.kind.0 & 0xFF, |word, (bit, on)| word | u32::from(on) << bit);
        let second = match self.element_type {
            Some(element) if self.kind.is_typed() => {
                u32::from_le_bytes([element.0, self.element_count, self.sample_count as u8, 0])
            }
            _ => self.feedback.map_or(self.byte_size, |feedback| feedback.0),
        };
        [first, second]
    }

    /// The records of a module's `!dx.resources`, by class and then as listed.
    pub fn read_all(module: &Module) -> Result<Vec<Self>> {
        Self::read_lists(&Reader::new(module))
    }

    pub(super) fn read_lists(reader: &Reader<'_>) -> Result<Vec<Self>> {
        let mut resources = Vec::new();
        if let Some(lists) = reader.first(NAME)? {
            for class in ResourceClass::ALL {
                let records = lists.tuple(class.0 as usize, NAME)?;
                resources.extend(records.list("a resource", |record| Self::read(class, record))?);
            }
        }
        Ok(resources)
    }

    fn read(class: ResourceClass, record: Tuple<'_>) -> Result<Self> {
        let mut resource = Self {
            class,
            id: record.int(0)?,
            symbol: record.constant(1),
            name: record.text(2)?,
            space: record.int(3)?,
            lower_bound: record.int(4)?,
            size: record.int(5)?,
            ..Self::default()
        };
        match class {
            ResourceClass::Sampler => {
                (resource.kind, resource.sampler) = (ResourceKind::Sampler, SamplerKind(record.int(6)?));
            }
            ResourceClass::CBuffer => {
                let is_texture_buffer = record.tuple(7, "a resource's tags")?.flag(1).unwrap_or(false);
                resource.kind = if is_texture_buffer { ResourceKind::TBuffer } else { ResourceKind::CBuffer };
                resource.byte_size = record.int(6)?;
            }
            ResourceClass::SRV => {
                resource.sample_count = record.int(7)?;
                resource.read_view(record, 8)?;
            }
            _ => {
                resource.globally_coherent = record.flag(7)?;
                resource.has_counter = record.flag(8)?;
                resource.rasterizer_ordered = record.flag(9)?;
                resource.read_view(record, 10)?;
            }
        }
        Ok(resource)
    }

    fn read_view(&mut self, record: Tuple<'_>, tags_field: usize) -> Result<()> {
        self.kind = ResourceKind(record.int(6)?);
        if self.kind.is_typed() {
            self.element_count = self.symbol.map_or(1, |symbol| component_count(record.module(), symbol));
        }
        let tags = record.tuple(tags_field, "a resource's tags")?;
        for tag in tags.tags() {
            match tag? {
                (ELEMENT_TYPE_TAG, at) => self.element_type = Some(ElementType(tags.int(at)?)),
                (STRIDE_TAG, at) => self.byte_size = tags.int(at)?,
                (FEEDBACK_TAG, at) => self.feedback = Some(FeedbackKind(tags.int(at)?)),
                (ATOMIC64_TAG, at) => self.atomic64 = tags.flag(at)?,
                (REORDER_COHERENT_TAG, at) => self.reorder_coherent = tags.flag(at)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Sets `!dx.resources`, and gives its tuple. With no resources there is none.
    pub(in crate::dxil) fn write_all(resources: &[Self], module: &mut Module) -> Option<MdId> {
        set_named(module, NAME, |lists| {
            for class in ResourceClass::ALL.into_iter().filter(|_| !resources.is_empty()) {
                lists.tuple(|list| {
                    for resource in resources.iter().filter(|resource| resource.class == class) {
                        list.tuple(|record| resource.write(record));
                    }
                });
            }
        })
    }

    fn write(&self, record: &mut Fields<'_>) {
        record.i32s(&[self.id]).constant(self.symbol).text(&self.name);
        record.i32s(&[self.space, self.lower_bound, self.size]);
        match self.class {
            ResourceClass::Sampler => record.i32s(&[self.sampler.0]).node(None),
            ResourceClass::CBuffer => record.i32s(&[self.byte_size]).tuple(|tags| {
                if self.kind == ResourceKind::TBuffer {
                    tags.i32s(&[TEXTURE_BUFFER_TAG]).int(TypeId::I1, true);
                }
            }),
            ResourceClass::SRV => {
                record.i32s(&[self.kind.0, self.sample_count]).tuple(|tags| self.write_tags(tags))
            }
            _ => {
                record.i32s(&[self.kind.0]);
                for flag in [self.globally_coherent, self.has_counter, self.rasterizer_ordered] {
                    record.int(TypeId::I1, flag);
                }
                record.tuple(|tags| self.write_tags(tags))
            }
        };
    }

    fn write_tags(&self, tags: &mut Fields<'_>) {
        tags.tagged(ELEMENT_TYPE_TAG, self.element_type.map(|element| element.0.into()));
        tags.tagged(STRIDE_TAG, (self.kind == ResourceKind::StructuredBuffer).then_some(self.byte_size));
        tags.tagged(FEEDBACK_TAG, self.feedback.map(|feedback| feedback.0));
        tags.tagged(ATOMIC64_TAG, self.atomic64.then_some(1));
        if self.reorder_coherent {
            tags.i32s(&[REORDER_COHERENT_TAG]).int(TypeId::I1, true);
        }
    }
}

/// The scalars in the first field of the struct that `symbol` points to, or to an array of.
fn component_count(module: &Module, symbol: ConstId) -> u8 {
    let element_of = |ty: &TypeId| match module[*ty] {
        Type::Array(element, _) => Some(element),
        _ => None,
    };
    let record = successors(module[module[symbol].ty].pointee(), element_of).take(TYPE_WALK).last();
    let mut pending: Vec<_> =
        record.and_then(|ty| module[ty].member(0)).map(|ty| (ty, 1)).into_iter().collect();
    let mut count = 0u64;
    for _ in 0..TYPE_WALK {
        let Some((ty, times)) = pending.pop() else { break };
        match &module[ty] {
            Type::Struct(body) => {
                pending.extend(body.fields.iter().take(TYPE_WALK).map(|field| (*field, times)))
            }
            Type::Array(element, len) => pending.push((*element, len.saturating_mul(times))),
            other => count = count.saturating_add(times.saturating_mul(other.lanes().unwrap_or(1).into())),
        }
    }
    count.try_into().unwrap_or(u8::MAX)
}

impl ResourceClass {
    /// The classes, in the order of `!dx.resources`.
    pub const ALL: [Self; 4] = [Self::SRV, Self::UAV, Self::CBuffer, Self::Sampler];

    /// The letter of the class's registers.
    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'].get(self.0 as usize).copied().unwrap_or('?')
    }
}

impl ResourceKind {
    /// Whether it is a texture or a typed buffer, whose elements have a format.
    pub fn is_typed(self) -> bool {
        (Self::Texture1D..=Self::TypedBuffer).contains(&self)
    }

    /// Whether it is a multisampled texture.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }
}
