//! The summary of a SPIR-V module.

use rustc_hash::FxHashMap;

use super::spirv_access::accesses;
use super::spirv_interface::{add_varyings, component_type};
use super::{BindingInfo, EntryInfo, Format, Info, PushConstants};
use crate::Result;
use crate::dx::{ComponentType, ShaderKind};
use crate::dxil::{Access, Version};
use crate::inspect::spirv_index::{Index, Variable};
use crate::limits::TYPE_WALK;
use crate::spirv::{
    BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, Id, Module, Op, StorageClass,
};
use crate::value::Text;

/// The tools that write most modules, by their number in Khronos's registry.
const GENERATORS: [(u32, &str); 18] = [
    (6, "LLVM/SPIR-V Translator"),
    (7, "SPIR-V Tools assembler"),
    (8, "glslang"),
    (13, "shaderc"),
    (14, "DXC"),
    (15, "rspirv"),
    (17, "SPIR-V Tools linker"),
    (18, "vkd3d"),
    (21, "clspv"),
    (22, "MLIR"),
    (23, "Tint"),
    (24, "ANGLE"),
    (27, "Rust GPU"),
    (28, "naga"),
    (30, "dxil-spirv"),
    (40, "Slang"),
    (41, "Zig"),
    (43, "LLVM's SPIR-V back end"),
];

pub(super) fn describe(bytes: &[u8]) -> Result<Info> {
    let module = Module::parse(bytes)?;
    let index = Index::new(&module);
    let mut info = Info {
        format: Format::Spirv,
        version: Some(Version::new(module.version >> 16 & 0xFF, module.version >> 8 & 0xFF)),
        producer: producer(module.generator),
        ..Info::default()
    };
    preamble(&module, &index, &mut info);
    info.stage = info
        .entry_points
        .iter()
        .map(|entry| entry.stage)
        .reduce(|a, b| if a == b { a } else { ShaderKind::Library });

    let is_bound = |variable: &Variable| index.binding(variable.id).is_some();
    let bound: Vec<_> = index.variables().filter(is_bound).collect();
    let accesses = accesses(&module, &index, &bound);
    info.bindings =
        bound.iter().zip(accesses).map(|(variable, access)| binding(&index, variable, access)).collect();
    info.bindings.sort_by_key(|binding| (binding.space, binding.register));
    for variable in index.variables() {
        match variable.storage {
            StorageClass::PushConstant => info.push_constants.push(PushConstants {
                name: index.variable_name(&variable),
                offset: index.outer_members(variable.ty).map_or(0, |[(offset, _), _]| offset),
                end: size(&index, variable.ty),
            }),
            StorageClass::Input | StorageClass::Output => add_varyings(&index, &variable, &mut info),
            _ => {}
        }
    }
    for varyings in [&mut info.inputs, &mut info.outputs, &mut info.patch_or_primitive] {
        varyings.sort_by_key(|varying| varying.register.unwrap_or(u32::MAX));
    }
    if !module.tail.is_empty() {
        info.unread.push(format!("the bytes from {} on are not a whole instruction", module.tail_offset()));
    }
    Ok(info)
}

fn producer(generator: u32) -> Option<Text> {
    let (tool, version) = (generator >> 16, generator & 0xFFFF);
    let text = match GENERATORS.iter().find(|(known, _)| *known == tool) {
        Some((_, name)) => format!("{name}, generator version {version}"),
        None => format!("generator {tool}, version {version}"),
    };
    (generator != 0).then(|| text.as_str().into())
}

fn preamble(module: &Module<'_>, index: &Index<'_>, info: &mut Info) {
    let mut functions = Vec::new();
    let mut threads = FxHashMap::default();
    let mut fixed_threads = None;
    let constants = |ids: [Id; 3]| ids.map(|id| index.constant(id).unwrap_or(0));
    for instruction in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
        let text = |at| Text::from(&*instruction.string(at).unwrap_or_default());
        match (instruction.op(), instruction.operands()) {
            (Op::Capability, &[capability]) => {
                info.features
                    .push(Capability(capability).name().map_or_else(|| capability.to_string(), String::from));
            }
            (Op::Extension, _) => info.extensions.push(text(0)),
            (Op::EntryPoint, &[model, function, ..]) => {
                functions.push(function);
                info.entry_points.push(EntryInfo {
                    name: text(2),
                    stage: stage(ExecutionModel(model)),
                    ..EntryInfo::default()
                });
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[function, mode, x, y, z]) => {
                match ExecutionMode(mode) {
                    ExecutionMode::LocalSize => _ = threads.insert(function, [x, y, z]),
                    ExecutionMode::LocalSizeId => _ = threads.insert(function, constants([x, y, z])),
                    _ => {}
                }
            }
            // A constant decorated as the group's size overrides the execution mode.
            (Op::ConstantComposite | Op::SpecConstantComposite, &[_, id, x, y, z])
                if index.decoration((id, None), Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0) =>
            {
                fixed_threads = Some(constants([x, y, z]));
            }
            _ => {}
        }
    }
    for (entry, function) in info.entry_points.iter_mut().zip(functions) {
        let has_groups =
            matches!(entry.stage, ShaderKind::Compute | ShaderKind::Mesh | ShaderKind::Amplification);
        entry.threads = fixed_threads.filter(|_| has_groups).or(threads.get(&function).copied());
    }
}

/// The stage under its DirectX name, so that both formats compare.
fn stage(model: ExecutionModel) -> ShaderKind {
    use ExecutionModel as Model;
    match model {
        Model::Vertex => ShaderKind::Vertex,
        Model::TessellationControl => ShaderKind::Hull,
        Model::TessellationEvaluation => ShaderKind::Domain,
        Model::Geometry => ShaderKind::Geometry,
        Model::Fragment => ShaderKind::Pixel,
        Model::GLCompute | Model::Kernel => ShaderKind::Compute,
        Model::TaskNV | Model::TaskEXT => ShaderKind::Amplification,
        Model::MeshNV | Model::MeshEXT => ShaderKind::Mesh,
        Model::RayGenerationKHR => ShaderKind::RayGeneration,
        Model::IntersectionKHR => ShaderKind::Intersection,
        Model::AnyHitKHR => ShaderKind::AnyHit,
        Model::ClosestHitKHR => ShaderKind::ClosestHit,
        Model::MissKHR => ShaderKind::Miss,
        Model::CallableKHR => ShaderKind::Callable,
        _ => ShaderKind::Invalid,
    }
}

fn binding(index: &Index<'_>, variable: &Variable, access: Access) -> BindingInfo {
    const STORAGE_IMAGE: u32 = 2;
    let (ty, count) = index.element(variable.ty);
    let (space, register) = index.binding(variable.id).unzip();
    let is_storage_block = index.decoration((ty, None), Decoration::BufferBlock).is_some();
    let (type_name, image) = match index.definition(ty) {
        (Op::TypeImage, &[_, dimension, _, _, _, sampled, ..]) => {
            let name = match (Dim(dimension), sampled) {
                (Dim::SubpassData, _) => "InputAttachment",
                (Dim::Buffer, STORAGE_IMAGE) => "StorageTexelBuffer",
                (Dim::Buffer, _) => "UniformTexelBuffer",
                (_, STORAGE_IMAGE) => "StorageImage",
                _ => "SampledImage",
            };
            (name, Some(ty))
        }
        (Op::TypeSampledImage, &[image]) => ("CombinedImageSampler", Some(image)),
        (Op::TypeSampler, _) => ("Sampler", None),
        (Op::TypeAccelerationStructureKHR, _) => ("AccelerationStructure", None),
        _ if variable.storage == StorageClass::StorageBuffer || is_storage_block => ("StorageBuffer", None),
        _ if variable.storage == StorageClass::Uniform => ("UniformBuffer", None),
        _ => (variable.storage.name().unwrap_or("Unknown"), None),
    };
    BindingInfo {
        name: index.variable_name(variable),
        type_name: type_name.into(),
        class: None,
        space: space.unwrap_or(0),
        register,
        count,
        element: image.and_then(|image| texel(index, image)),
        bytes: (type_name == "UniformBuffer").then(|| size(index, ty)),
        access: Some(access),
    }
}

/// An image's shape and component: `2DArray f32`.
fn texel(index: &Index<'_>, image: Id) -> Option<String> {
    let (Op::TypeImage, &[component, dimension, _, arrayed, multisampled, ..]) = index.definition(image)
    else {
        return None;
    };
    let component = match component_type(index, component) {
        ComponentType::Float16 => "f16",
        ComponentType::Float32 => "f32",
        ComponentType::SInt32 => "i32",
        ComponentType::UInt32 => "u32",
        ComponentType::SInt64 => "i64",
        ComponentType::UInt64 => "u64",
        _ => "other",
    };
    let suffix = |is_set: u32, text| if is_set == 0 { "" } else { text };
    Some(format!(
        "{}{}{} {component}",
        Dim(dimension).name()?,
        suffix(multisampled, "MS"),
        suffix(arrayed, "Array")
    ))
}

/// Where the last member of an explicitly laid out type ends.
fn size(index: &Index<'_>, mut ty: Id) -> u32 {
    let mut start = 0u32;
    let mut member = None;
    for _ in 0..TYPE_WALK {
        let of_member = |decoration| index.decoration(member?, decoration);
        let repeated =
            |count: u32, stride: Option<u32>| start.saturating_add(count.saturating_mul(stride.unwrap_or(0)));
        match index.definition(ty) {
            (Op::TypeStruct, fields) => {
                let Some([_, (offset, last)]) = index.outer_members(ty) else { break };
                let Some(&field) = fields.get(last as usize) else { break };
                (member, start, ty) = (Some((ty, Some(last))), start.saturating_add(offset), field);
            }
            (Op::TypeArray, &[_, length]) => {
                return repeated(
                    index.constant(length).unwrap_or(0),
                    index.decoration((ty, None), Decoration::ArrayStride),
                );
            }
            (Op::TypeMatrix, &[column, columns]) => {
                let rows = index
                    .definition(column)
                    .1
                    .get(1)
                    .copied()
                    .filter(|_| of_member(Decoration::RowMajor).is_some());
                return repeated(rows.unwrap_or(columns), of_member(Decoration::MatrixStride));
            }
            (Op::TypeVector, &[scalar, lanes]) => {
                return repeated(lanes, index.definition(scalar).1.first().map(|bits| bits / 8));
            }
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => return repeated(1, Some(bits / 8)),
            (Op::TypePointer, _) => return repeated(1, Some(8)),
            _ => break,
        }
    }
    start
}
