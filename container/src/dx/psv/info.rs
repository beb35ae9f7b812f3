//! The model of PSV0, with the place of each field of its runtime record.

use serde::{Deserialize, Serialize, Serializer};

use super::tables::{Masks, StreamMasks, TableLayout, by_stream, stream_masks};
use super::{ResourceBinding, SignatureElement, needs_version};
use crate::dx::strings::{Layout, layout_hint};
use crate::dx::{
    InputPrimitive, MeshOutputTopology, PrimitiveTopology, ShaderKind, TessellatorDomain,
    TessellatorOutputPrimitive,
};
use crate::value::{Computed, Data, Mark, Text, mark};
use crate::{Error, Result};

/// Declares the struct and the reader and writer of its `record` fields. Each of those states
/// its wire type, the version that added it, its offset in the stages that have it (`*` is all),
/// and after `=>` what it is when left out, if not zero.
macro_rules! psv_info {
    (
        head { $($head:tt)* }
        record { $(
            $(#[$attribute:meta])*
            $key:literal => $field:ident: $type:ty as $wire:ty, since $since:literal,
                $($($stage:ident)|+ at $offset:literal),* $(* at $any_offset:literal)? $(=> $absent:expr)?;
        )* }
        tail { $($tail:tt)* }
    ) => {
        /// The content of PSV0. A field that the stage or version lacks is `None`.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "PascalCase")]
        pub struct PsvInfo {
            $($head)*
            $(
                $(#[$attribute])*
                #[serde(rename = $key, serialize_with = "mark::llvm_number")]
                pub $field: Option<$type>,
            )*
            $($tail)*
        }

        /// Where each field lies in a stage's record.
        mod offset {
            use crate::dx::ShaderKind;

            $(pub fn $field(stage: Option<ShaderKind>) -> Option<usize> {
                let by_stage: &[(&[ShaderKind], usize)] = &[$((&[$(ShaderKind::$stage),+], $offset)),*];
                let found = by_stage.iter().find(|(stages, _)| stage.is_some_and(|stage| stages.contains(&stage)));
                found.map(|&(_, offset)| offset)$(.or(Some($any_offset)))?
            })*
        }

        impl PsvInfo {
            pub(super) fn read_record(&mut self, record: &[u8]) {
                $(self.$field = offset::$field(self.shader_stage)
                    .filter(|_| ($since..).contains(&self.version))
                    .and_then(|offset| record.get(offset..)?.first_chunk())
                    .map(|bytes| <$wire>::from_le_bytes(*bytes).into());)*
            }

            /// Fills `record`. A field that has no place in it must be absent or zero.
            pub(super) fn write_record(&self, stage: Option<ShaderKind>, record: &mut [u8]) -> Result<()> {
                $(
                    let value = self.$field.map(<$wire>::from)$(.or_else(|| $absent(self)))?.unwrap_or(0).to_le_bytes();
                    let is_given = self.$field.is_some_and(|given| <$wire>::from(given) != 0);
                    match offset::$field(stage).map(|offset| record.get_mut(offset..offset + value.len())) {
                        Some(Some(place)) => place.copy_from_slice(&value),
                        Some(None) if is_given => return Err(needs_version($key, $since)),
                        None if is_given => return Err(not_in_stage(stage).in_key($key)),
                        _ => {}
                    }
                )*
                Ok(())
            }
        }
    };
}

psv_info! {
    head {
        /// 0 to 4, which the size of the runtime record tells. Left out, it is 3.
        #[serde(default = "usual_version")]
        pub version: u32,
        /// The stage. Left out, and in version 0, it is the program's.
        #[serde(serialize_with = "mark::llvm_number")]
        pub shader_stage: Option<ShaderKind>,
    }
    record {
        /// Whether a pixel shader writes the depth.
        "DepthOutput" => depth_output: u8 as u8, since 0, Pixel at 0;
        /// Whether a pixel shader runs for each sample.
        "SampleFrequency" => sample_frequency: u8 as u8, since 0, Pixel at 1;
        /// What a geometry shader reads.
        "InputPrimitive" => input_primitive: InputPrimitive as u32, since 0, Geometry at 0;
        /// What a geometry shader writes.
        "OutputTopology" => output_topology: PrimitiveTopology as u32, since 0, Geometry at 4;
        /// The streams that a geometry shader writes.
        "OutputStreamMask" => output_stream_mask: u32 as u32, since 0, Geometry at 8;
        /// The control points of an input patch.
        "InputControlPointCount" => input_control_point_count: u32 as u32, since 0, Hull | Domain at 0;
        /// The control points of an output patch.
        "OutputControlPointCount" => output_control_point_count: u32 as u32, since 0, Hull at 4;
        /// Whether the shader writes a position.
        "OutputPositionPresent" => output_position_present: u8 as u8, since 0, Vertex at 0, Domain at 4, Geometry at 12;
        /// The patch that is divided.
        "TessellatorDomain" => tessellator_domain: TessellatorDomain as u32, since 0, Hull | Domain at 8;
        /// What the tessellator makes.
        "TessellatorOutputPrimitive" => tessellator_output_primitive: TessellatorOutputPrimitive as u32, since 0, Hull at 12;
        /// A mesh shader's group-shared memory.
        "GroupSharedBytesUsed" => group_shared_bytes_used: u32 as u32, since 0, Mesh at 0;
        /// How much of that depends on the view.
        "GroupSharedBytesDependentOnViewID" => group_shared_bytes_dependent_on_view_id: u32 as u32, since 0, Mesh at 4;
        /// The size of what an amplification shader hands to a mesh shader.
        "PayloadSizeInBytes" => payload_size_in_bytes: u32 as u32, since 0, Mesh at 8, Amplification at 0;
        /// The most vertices that a mesh shader writes.
        "MaxOutputVertices" => max_output_vertices: u16 as u16, since 0, Mesh at 12;
        /// The most primitives that a mesh shader writes.
        "MaxOutputPrimitives" => max_output_primitives: u16 as u16, since 0, Mesh at 14;
        /// The fewest lanes that a wave may have.
        "MinimumWaveLaneCount" => minimum_wave_lane_count: u32 as u32, since 0, * at 16;
        /// The most lanes that a wave may have. Left out, there is no limit.
        "MaximumWaveLaneCount" => maximum_wave_lane_count: u32 as u32, since 0, * at 20 => |_| Some(u32::MAX);
        /// Whether the shader reads the view's index.
        "UsesViewID" => uses_view_id: u8 as u8, since 1, * at 25;
        /// The most vertices that a geometry shader writes.
        "MaxVertexCount" => max_vertex_count: u16 as u16, since 1, Geometry at 26;
        /// The registers of the patch constants. Left out, they are counted from the elements.
        "SigPatchConstOrPrimVectors" => sig_patch_const_or_prim_vectors: u8 as u8, since 1, Hull | Domain at 26 => Self::counted_patch_vectors;
        /// The registers of a mesh shader's primitives. Left out, they are counted from the elements.
        "SigPrimVectors" => sig_prim_vectors: u8 as u8, since 1, Mesh at 26 => Self::counted_patch_vectors;
        /// What a mesh shader writes.
        "MeshOutputTopology" => mesh_output_topology: MeshOutputTopology as u8, since 1, Mesh at 27;
        /// The registers of the inputs. Left out, they are counted from the elements.
        "SigInputVectors" => sig_input_vectors: u8 as u8, since 1, * at 31 => Self::counted_input_vectors;
        /// The registers of each stream's outputs. Left out, they are counted from the elements.
        "SigOutputVectors" => sig_output_vectors: StreamVectors as u32, since 1, * at 32 => Self::counted_output_vectors;
        /// A thread group's width.
        "NumThreadsX" => num_threads_x: u32 as u32, since 2, * at 36;
        /// A thread group's height.
        "NumThreadsY" => num_threads_y: u32 as u32, since 2, * at 40;
        /// A thread group's depth.
        "NumThreadsZ" => num_threads_z: u32 as u32, since 2, * at 44;
        /// The shader's group-shared memory.
        "NumBytesGroupSharedMemory" => num_bytes_group_shared_memory: u32 as u32, since 4, * at 52;
    }
    tail {
        /// The entry point's name, from version 3.
        pub entry_name: Option<Text>,
        /// What a newer compiler added to the runtime record.
        pub data: Option<Data>,
        /// How the names and semantic indices lie, where yaml2obj would do otherwise.
        #[serde(default, serialize_with = "layout_hint")]
        pub layout: Option<Layout>,
        /// The size of each resource's record.
        #[serde(default)]
        pub resource_stride: Computed<u32>,
        /// The bindings: constant buffers, samplers, SRVs, then UAVs.
        #[serde(default, serialize_with = "mark::usual")]
        pub resources: Vec<ResourceBinding>,
        /// The size of each element's record.
        #[serde(default)]
        pub element_stride: Computed<u32>,
        /// The inputs.
        #[serde(serialize_with = "usual_if_empty")]
        pub sig_input_elements: Option<Vec<SignatureElement>>,
        /// The outputs.
        #[serde(serialize_with = "usual_if_empty")]
        pub sig_output_elements: Option<Vec<SignatureElement>>,
        /// The patch constants, or a mesh shader's outputs for each primitive.
        #[serde(serialize_with = "usual_if_empty")]
        pub sig_patch_or_prim_elements: Option<Vec<SignatureElement>>,
        /// The counts of vectors for which the tables below are written, so that they can follow an edit of those.
        #[serde(default, serialize_with = "layout_hint")]
        pub table_layout: Option<TableLayout>,
        /// For each stream, the output components that depend on the view.
        #[serde(default, deserialize_with = "stream_masks")]
        pub output_vector_masks: Computed<StreamMasks>,
        /// The patch-constant or primitive components that depend on the view.
        #[serde(default)]
        pub patch_or_prim_masks: Computed<Masks>,
        /// For each stream and input component, the output components that depend on it.
        #[serde(default, deserialize_with = "stream_masks")]
        pub input_output_map: Computed<StreamMasks>,
        /// For each input component, the patch-constant components that depend on it.
        #[serde(default)]
        pub input_patch_map: Computed<Masks>,
        /// For each patch-constant component, the output components that depend on it.
        #[serde(default)]
        pub patch_output_map: Computed<Masks>,
    }
}

/// A count of registers for each of the four streams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StreamVectors(#[serde(deserialize_with = "by_stream")] pub [u8; 4]);

impl From<u32> for StreamVectors {
    fn from(word: u32) -> Self {
        Self(word.to_le_bytes())
    }
}

impl From<StreamVectors> for u32 {
    fn from(vectors: StreamVectors) -> Self {
        Self::from_le_bytes(vectors.0)
    }
}

fn usual_version() -> u32 {
    3
}

fn usual_if_empty<T: Serialize, S: Serializer>(
    list: &Option<Vec<T>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(list.as_ref().is_some_and(Vec::is_empty), list).serialize(serializer)
}

fn not_in_stage(stage: Option<ShaderKind>) -> Error {
    Error::invalid(match stage {
        Some(stage) => format!("the stage {stage} has no such field; remove it or change `ShaderStage`"),
        None => "this field depends on the stage; give `ShaderStage`".to_owned(),
    })
}
