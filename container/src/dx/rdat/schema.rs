//! Every record of RDAT, stated once for the reader, the writer and the document. Keys follow DXC's names.

use serde::{Deserialize, Serialize, Serializer};

use super::field::{Field, Place, Row, Table, bits, byte, half, numbers, records, refuse_arm, word};
use super::names::*;
use super::pools::{Builder, Pools};
use super::references::{Bytes, EmbeddedRootSignature, RawIndex, ResourceReference};
use crate::Result;
use crate::dx::{
    FeatureFlags, InputPrimitive, InterpolationMode, MeshOutputTopology, PrimitiveTopology, ResourceClass,
    ResourceKind, SemanticKind, ShaderKind, TessellatorDomain, TessellatorOutputPrimitive,
};
use crate::dxil::ElementType;
use crate::value::mark::{flags, flow, hex, identity, usual};
use crate::value::{Data, Mark, Text, mark};

numbers! {
    @new ElementType, FeatureFlags, HitGroupType, InputPrimitive, InterpolationMode, LaunchType, MeshOutputTopology,
    NodeAttributeKind, OptionalFeatures, PipelineFlags, PortAttributeKind, PortFlags, PortKind, PrimitiveTopology,
    ResourceClass, ResourceFlags, ResourceKind, SemanticKind, ShaderFlags, ShaderKind, Stages, StateObjectFlags,
    SubobjectKind, TessellatorDomain, TessellatorOutputPrimitive
}

type Signature = Option<Vec<SignatureElement>>;

/// Leaves out a zero that `ShaderFlags`, which follows it, shows to be there.
fn usual_zero<S: Serializer>(value: &Option<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(*value == Some(0), value).serialize(serializer)
}

fn rows<T: Serialize, S: Serializer>(items: &Option<Vec<T>>, serializer: S) -> Result<S::Ok, S::Error> {
    match items {
        Some(items) => mark::rows(items, serializer),
        None => serializer.serialize_none(),
    }
}

records! {
    /// A resource that the library binds.
    Resource in 3, (32, 32); {
        "Name" name: Text = word(24); "identity",
        "Class" class: ResourceClass = word(0),
        "Kind" kind: ResourceKind = word(4),
        "ID" id: u32 = word(8),
        "Space" space: u32 = word(12),
        "LowerBound" lower_bound: u32 = word(16),
        "UpperBound" upper_bound: u32 = word(20),
        "Flags" flags: ResourceFlags = word(28); "flags",
    }

    /// A function that the library defines. The fields from byte 44 on came with validator 1.8.
    Function in 4, (44, 52); {
        "Name" name: Text = word(0); "identity",
        "UnmangledName" unmangled_name: Text = word(4),
        "ShaderKind" shader_kind: ShaderKind = word(16),
        "Resources" resources: Option<Vec<ResourceReference>> = word(8); "flow",
        "FunctionDependencies" dependencies: Option<Vec<Text>> = word(12),
        "PayloadSizeInBytes" payload_size: u32 = word(20); "usual",
        "AttributeSizeInBytes" attribute_size: u32 = word(24); "usual",
        "Features" features: FeatureFlags = bits(28, 0, 40); "flags",
        "OptionalFeatures" optional_features: OptionalFeatures = bits(33, 0, 24); "flags",
        "ShaderStageFlag" stages: Stages = word(36),
        "MinShaderTarget" min_shader_target: ShaderTarget = word(40); "flow",
        "MinimumExpectedWaveLaneCount" min_wave_size: Option<u8> = byte(44); "usual_zero",
        "MaximumExpectedWaveLaneCount" max_wave_size: Option<u8> = byte(45); "usual_zero",
        "ShaderFlags" shader_flags: Option<ShaderFlags> = half(46); "flow",
        "Node" node: Option<Node> = word(48) => shader_kind is ShaderKind::Node,
        "VS" vertex: Option<VertexInfo> = word(48) => shader_kind is ShaderKind::Vertex,
        "PS" pixel: Option<PixelInfo> = word(48) => shader_kind is ShaderKind::Pixel,
        "HS" hull: Option<HullInfo> = word(48) => shader_kind is ShaderKind::Hull,
        "DS" domain: Option<DomainInfo> = word(48) => shader_kind is ShaderKind::Domain,
        "GS" geometry: Option<GeometryInfo> = word(48) => shader_kind is ShaderKind::Geometry,
        "CS" compute: Option<ComputeInfo> = word(48) => shader_kind is ShaderKind::Compute,
        "MS" mesh: Option<MeshInfo> = word(48) => shader_kind is ShaderKind::Mesh,
        "AS" amplification: Option<AmplificationInfo> = word(48) => shader_kind is ShaderKind::Amplification,
        "RawShaderRef" raw_shader_ref: Option<RawIndex> = word(48) => shader_kind is ShaderKind(6..=12 | 16..),
    }

    /// The least shader model that a function needs.
    ShaderTarget {
        "ShaderKind" shader_kind: ShaderKind = half(2),
        "Major" major: u16 = bits(0, 4, 12),
        "Minor" minor: u8 = bits(0, 0, 4),
    }

    /// A part of a ray-tracing state object.
    Subobject in 6, (24, 24); {
        "Name" name: Text = word(4); "identity",
        "Kind" kind: SubobjectKind = word(0),
        "Flags" state_object_flags: Option<StateObjectFlags> = word(8); "flow" => kind is SubobjectKind::StateObjectConfig,
        "RootSignature" root_signature: Option<EmbeddedRootSignature> = word(8)
            => kind is SubobjectKind::GlobalRootSignature | SubobjectKind::LocalRootSignature,
        "Subobject" subobject: Option<Text> = word(8) => kind is SubobjectKind::SubobjectToExportsAssociation,
        "Exports" exports: Option<Vec<Text>> = word(12); "flow" => kind is SubobjectKind::SubobjectToExportsAssociation,
        "MaxPayloadSizeInBytes" max_payload_size: Option<u32> = word(8) => kind is SubobjectKind::RaytracingShaderConfig,
        "MaxAttributeSizeInBytes" max_attribute_size: Option<u32> = word(12) => kind is SubobjectKind::RaytracingShaderConfig,
        "MaxTraceRecursionDepth" max_trace_recursion_depth: Option<u32> = word(8)
            => kind is SubobjectKind::RaytracingPipelineConfig | SubobjectKind::RaytracingPipelineConfig1,
        "PipelineFlags" pipeline_flags: Option<PipelineFlags> = word(12); "flow" => kind is SubobjectKind::RaytracingPipelineConfig1,
        "Type" hit_group_type: Option<HitGroupType> = word(8) => kind is SubobjectKind::HitGroup,
        "AnyHit" any_hit: Option<Text> = word(12) => kind is SubobjectKind::HitGroup,
        "ClosestHit" closest_hit: Option<Text> = word(16) => kind is SubobjectKind::HitGroup,
        "Intersection" intersection: Option<Text> = word(20) => kind is SubobjectKind::HitGroup,
        "Unknown" unknown: Option<UnknownSubobject> = word(8); "flow" => kind is SubobjectKind(3..=7 | 13..),
    }

    /// The words of a subobject whose kind has no name.
    UnknownSubobject {
        "Word0" word0: u32 = word(0),
        "Word1" word1: u32 = word(4),
        "Word2" word2: u32 = word(8),
        "Word3" word3: u32 = word(12),
    }

    /// A node of a work graph.
    Node in 11, (20, 20); {
        "LaunchType" launch_type: LaunchType = word(0),
        "GroupSharedBytesUsed" group_shared_bytes: u32 = word(4); "usual",
        "Attribs" attributes: Option<Vec<NodeAttribute>> = word(8); "rows",
        "Inputs" inputs: Option<Vec<Port>> = word(16),
        "Outputs" outputs: Option<Vec<Port>> = word(12),
    }

    /// The name of a node.
    NodeId in 7, (8, 8); {
        "Name" name: Text = word(0),
        "Index" index: u32 = word(4); "usual",
    }

    /// One attribute of a node: a node's name, three sizes or a number.
    NodeAttribute in 9, (8, 8); {
        "Kind" kind: NodeAttributeKind = word(0); "identity",
        "ID" id: Option<NodeId> = word(4); "flow" => kind is NodeAttributeKind::ID | NodeAttributeKind::ShareInputOf,
        "Size" size: Option<Vec<u32>> = word(4)
            => kind is NodeAttributeKind::NumThreads | NodeAttributeKind::DispatchGrid | NodeAttributeKind::MaxDispatchGrid,
        "Value" value: Option<u32> = word(4) => kind is NodeAttributeKind(0 | 5 | 6 | 8..),
    }

    /// An input or output of a node.
    Port in 10, (8, 8); {
        "Kind" kind: PortKind = byte(0),
        "Flags" flags: PortFlags = bits(1, 0, 24); "flags",
        "Attribs" attributes: Option<Vec<PortAttribute>> = word(4); "rows",
    }

    /// One attribute of a node's input or output: a node's name, a field of the record or a number.
    PortAttribute in 8, (8, 8); {
        "Kind" kind: PortAttributeKind = word(0); "identity",
        "ID" id: Option<NodeId> = word(4); "flow" => kind is PortAttributeKind::OutputID,
        "Field" field: Option<DispatchGridField> = word(4); "flow" => kind is PortAttributeKind::RecordDispatchGrid,
        "Value" value: Option<u32> = word(4) => kind is PortAttributeKind(0 | 2..=4 | 6..),
    }

    /// Where a node's record holds its `SV_DispatchGrid`.
    DispatchGridField {
        "ByteOffset" byte_offset: u16 = half(0),
        "NumComponents" components: u8 = bits(2, 0, 2),
        "ComponentType" component_type: ElementType = bits(2, 2, 14),
    }

    /// An input or output of an entry point.
    SignatureElement in 13, (16, 16); {
        "SemanticName" semantic_name: Text = word(0); "identity",
        "SemanticIndices" semantic_indices: Option<Vec<u32>> = word(4); "identity",
        "SemanticKind" semantic_kind: SemanticKind = byte(8),
        "ComponentType" component_type: ElementType = byte(9),
        "InterpolationMode" interpolation: InterpolationMode = byte(10),
        "StartRow" start_row: u8 = byte(11),
        "Cols" columns: u8 = bits(12, 0, 2).less_one(),
        "StartCol" start_column: u8 = bits(12, 2, 2),
        "OutputStream" stream: u8 = bits(12, 4, 4); "usual",
        "UsageMask" usage_mask: u8 = bits(13, 0, 4); "hex",
        "DynamicIndexMask" dynamic_index_mask: u8 = bits(13, 4, 4); "usual",
    }

    /// A vertex shader in a library.
    VertexInfo in 14, (16, 16); {
        "SigInputElements" inputs: Signature = word(0),
        "SigOutputElements" outputs: Signature = word(4),
        "ViewIDOutputMask" view_id_outputs: Bytes = word(8); "usual",
    }

    /// A pixel shader in a library.
    PixelInfo in 15, (8, 8); {
        "SigInputElements" inputs: Signature = word(0),
        "SigOutputElements" outputs: Signature = word(4),
    }

    /// A hull shader in a library.
    HullInfo in 16, (48, 48); {
        "SigInputElements" inputs: Signature = word(0),
        "SigOutputElements" outputs: Signature = word(4),
        "SigPatchConstOutputElements" patch_constants: Signature = word(8),
        "ViewIDOutputMask" view_id_outputs: Bytes = word(12); "usual",
        "ViewIDPatchConstOutputMask" view_id_patch_constants: Bytes = word(20); "usual",
        "InputToOutputMasks" inputs_to_outputs: Bytes = word(28); "usual",
        "InputToPatchConstOutputMasks" inputs_to_patch_constants: Bytes = word(36); "usual",
        "InputControlPointCount" input_control_points: u8 = byte(44),
        "OutputControlPointCount" output_control_points: u8 = byte(45),
        "TessellatorDomain" domain: TessellatorDomain = byte(46),
        "TessellatorOutputPrimitive" output_primitive: TessellatorOutputPrimitive = byte(47),
    }

    /// A domain shader in a library.
    DomainInfo in 17, (40, 40); {
        "SigInputElements" inputs: Signature = word(0),
        "SigOutputElements" outputs: Signature = word(4),
        "SigPatchConstInputElements" patch_constants: Signature = word(8),
        "ViewIDOutputMask" view_id_outputs: Bytes = word(12); "usual",
        "InputToOutputMasks" inputs_to_outputs: Bytes = word(20); "usual",
        "PatchConstInputToOutputMasks" patch_constants_to_outputs: Bytes = word(28); "usual",
        "InputControlPointCount" input_control_points: u8 = byte(36),
        "TessellatorDomain" domain: TessellatorDomain = byte(37),
    }

    /// A geometry shader in a library.
    GeometryInfo in 18, (28, 28); {
        "SigInputElements" inputs: Signature = word(0),
        "SigOutputElements" outputs: Signature = word(4),
        "ViewIDOutputMask" view_id_outputs: Bytes = word(8); "usual",
        "InputToOutputMasks" inputs_to_outputs: Bytes = word(16); "usual",
        "InputPrimitive" input_primitive: InputPrimitive = byte(24),
        "OutputTopology" output_topology: PrimitiveTopology = byte(25),
        "MaxVertexCount" max_vertex_count: u8 = byte(26),
        "OutputStreamMask" output_streams: u8 = byte(27); "hex",
    }

    /// A compute shader in a library.
    ComputeInfo in 19, (8, 8); {
        "NumThreads" num_threads: Option<Vec<u32>> = word(0),
        "GroupSharedBytesUsed" group_shared_bytes: u32 = word(4); "usual",
    }

    /// A mesh shader in a library.
    MeshInfo in 20, (48, 48); {
        "SigOutputElements" outputs: Signature = word(0),
        "SigPrimOutputElements" primitive_outputs: Signature = word(4),
        "ViewIDOutputMask" view_id_outputs: Bytes = word(8); "usual",
        "ViewIDPrimOutputMask" view_id_primitive_outputs: Bytes = word(16); "usual",
        "NumThreads" num_threads: Option<Vec<u32>> = word(24),
        "GroupSharedBytesUsed" group_shared_bytes: u32 = word(28); "usual",
        "GroupSharedBytesDependentOnViewID" view_id_group_shared_bytes: u32 = word(32); "usual",
        "PayloadSizeInBytes" payload_size: u32 = word(36); "usual",
        "MaxOutputVertices" max_output_vertices: u16 = half(40),
        "MaxOutputPrimitives" max_output_primitives: u16 = half(42),
        "MeshOutputTopology" output_topology: MeshOutputTopology = byte(44),
    }

    /// An amplification shader in a library.
    AmplificationInfo in 21, (12, 12); {
        "NumThreads" num_threads: Option<Vec<u32>> = word(0),
        "GroupSharedBytesUsed" group_shared_bytes: u32 = word(4); "usual",
        "PayloadSizeInBytes" payload_size: u32 = word(8); "usual",
    }
}
