//! The bindings of FXC's programs, in the terms of DXIL's.

use rustc_hash::FxHashMap;

use crate::dx::rdef::{self, Dimension, InputFlags, InputType, Reflection, ReturnType};
use crate::dx::shex::{self, Code, Instruction, Operand, ProgramKind};
use crate::dx::{ResourceClass, ResourceKind, ShaderKind};
use crate::dxil::{Access, ElementType, RegisterIndex, Resource, SamplerKind};

// What a declaration's first word holds besides its opcode.
const DIMENSION_SHIFT: u32 = 11;
const COMPARISON_SAMPLER: u32 = 1 << 11;
const GLOBALLY_COHERENT: u32 = 1 << 16;
const RASTERIZER_ORDERED: u32 = 1 << 17;
const HAS_COUNTER: u32 = 1 << 23;

/// The stage of a program. Both compilers number the six that FXC knows alike.
pub(crate) fn stage(code: &Code) -> ShaderKind {
    if code.kind == ProgramKind::Library { ShaderKind::Library } else { ShaderKind(code.kind.0) }
}

/// What a program binds, and what it does with each.
///
/// RDEF has the names, and whole arrays where code before shader model 5.1 declares only the registers it uses.
pub(crate) fn bindings(code: &Code, reflection: &Reflection) -> Vec<(Resource, Access)> {
    let sizes: FxHashMap<_, _> = reflection.constant_buffers.iter().map(|it| (&it.name, it.size)).collect();
    let mut bindings: Vec<_> =
        reflection.bindings.iter().map(|binding| (reflected(binding), Access::default())).collect();
    for (resource, _) in bindings.iter_mut().filter(|(resource, _)| resource.class == ResourceClass::CBuffer)
    {
        resource.byte_size = sizes.get(&resource.name).copied().unwrap_or(0);
    }
    let listed: RegisterIndex<usize> =
        bindings.iter().map(|(resource, _)| resource.registers()).zip(0..).collect();
    for (resource, access) in declared(code) {
        match listed.covering(resource.registers()) {
            Some(&index) => {
                bindings[index].0.rasterizer_ordered |= resource.rasterizer_ordered;
                bindings[index].1 |= access;
            }
            None => bindings.push((resource, access)),
        }
    }
    bindings
}

/// What the code declares, with what it does with each. Resources have no names here.
pub(super) fn declared(code: &Code) -> Vec<(Resource, Access)> {
    let mut resources = Vec::new();
    let mut accesses = FxHashMap::<_, Access>::default();
    for instruction in code.instructions().flatten() {
        match instruction.binding() {
            Some(binding) => resources.push(declaration(&instruction, binding)),
            None => visit_uses(&instruction, &mut |key, access| *accesses.entry(key).or_default() |= access),
        }
    }
    let with_access = |resource: Resource| {
        let access = accesses.get(&(resource.class, resource.id)).copied().unwrap_or_default();
        (
            Resource { has_counter: resource.has_counter || access.contains(Access::Counter), ..resource },
            access,
        )
    };
    resources.into_iter().map(with_access).collect()
}

fn visit_uses(instruction: &Instruction, found: &mut impl FnMut((ResourceClass, u32), Access)) {
    let access = match instruction.opcode.name().unwrap_or_default() {
        "imm_atomic_alloc" | "imm_atomic_consume" => Access::Counter,
        "resinfo" | "bufinfo" | "sampleinfo" | "samplepos" => Access::default(),
        name if name.contains("atomic") => Access::Atomic,
        name if name.starts_with("store") => Access::Written,
        _ => Access::Read,
    };
    let mut pending: Vec<&Operand> = instruction.operands.iter().collect();
    while let Some(operand) = pending.pop() {
        pending.extend(operand.indices().iter().filter_map(|index| index.register.as_deref()));
        if let Some((class, id)) = operand.file.class().zip(operand.constant_index(0)) {
            let is_plain_source = class == ResourceClass::CBuffer || class == ResourceClass::Sampler;
            found((class, id), if is_plain_source { Access::Read } else { access });
        }
    }
}

fn declaration(instruction: &Instruction, binding: shex::Binding) -> Resource {
    let name = instruction.opcode.name().unwrap_or_default();
    let has = |bit: u32| instruction.controls & bit != 0;
    let is_uav = binding.registers.class == ResourceClass::UAV;
    let first_word = instruction.words.first().copied().unwrap_or(0);
    let mut resource = Resource {
        id: binding.id,
        globally_coherent: is_uav && has(GLOBALLY_COHERENT),
        rasterizer_ordered: is_uav && has(RASTERIZER_ORDERED),
        has_counter: is_uav && has(HAS_COUNTER),
        ..Resource::at(binding.registers)
    };
    match binding.registers.class {
        ResourceClass::CBuffer => resource.kind = ResourceKind::CBuffer,
        ResourceClass::Sampler => {
            (resource.kind, resource.sampler) =
                (ResourceKind::Sampler, SamplerKind(has(COMPARISON_SAMPLER).into()));
        }
        _ if name.ends_with("raw") => resource.kind = ResourceKind::RawBuffer,
        _ if name.ends_with("structured") => {
            (resource.kind, resource.byte_size) = (ResourceKind::StructuredBuffer, first_word);
        }
        _ => {
            // The code's list of dimensions is DXIL's list of kinds, but for starting with the buffer.
            resource.kind = match instruction.controls >> DIMENSION_SHIFT & 0x1F {
                1 => ResourceKind::TypedBuffer,
                texture @ 2..=10 => ResourceKind(texture - 1),
                _ => ResourceKind::Invalid,
            };
            resource.element_type = element_type(ReturnType(first_word & 0xF));
        }
    }
    resource
}

/// What RDEF says of a binding.
fn reflected(binding: &rdef::Binding) -> Resource {
    use {InputType as Input, ResourceKind as Kind};
    let kind = match binding.input_type {
        Input::CBuffer => Kind::CBuffer,
        Input::TBuffer => Kind::TBuffer,
        Input::Sampler => Kind::Sampler,
        Input::Texture | Input::RWTyped | Input::FeedbackTexture => shape(binding.dimension),
        Input::ByteAddress | Input::RWByteAddress => Kind::RawBuffer,
        Input::RTAccelerationStructure => Kind::RTAccelerationStructure,
        _ => Kind::StructuredBuffer,
    };
    let has = |flag| u8::from(binding.flags.contains(flag));
    Resource {
        kind,
        name: binding.name.clone(),
        element_type: element_type(binding.return_type).filter(|_| kind.is_typed()),
        element_count: 1 + has(InputFlags::TextureComponent0) + 2 * has(InputFlags::TextureComponent1),
        byte_size: if kind == Kind::StructuredBuffer { binding.num_samples.cast_unsigned() } else { 0 },
        sampler: SamplerKind(has(InputFlags::ComparisonSampler).into()),
        has_counter: (Input::AppendStructured..=Input::RWStructuredWithCounter).contains(&binding.input_type),
        ..Resource::at(binding.registers())
    }
}

fn shape(dimension: Dimension) -> ResourceKind {
    match dimension {
        Dimension::Buffer | Dimension::BufferEx => ResourceKind::TypedBuffer,
        // The textures have the same names in both lists.
        _ => dimension.name().and_then(|name| name.parse().ok()).unwrap_or(ResourceKind::Invalid),
    }
}

fn element_type(ty: ReturnType) -> Option<ElementType> {
    Some(match ty {
        ReturnType::UNorm => ElementType::UNormF32,
        ReturnType::SNorm => ElementType::SNormF32,
        ReturnType::SInt => ElementType::I32,
        ReturnType::UInt => ElementType::U32,
        ReturnType::Float => ElementType::F32,
        ReturnType::Double => ElementType::F64,
        _ => return None,
    })
}
