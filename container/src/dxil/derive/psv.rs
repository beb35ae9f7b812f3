//! PSV0, from an entry point and the resource map.

use shaderbox_ir::{DataLayout, Module};

use super::Derived;
use super::signature::component_type;
use crate::dx::{
    self, InterpolationMode, Layout, Lengths, Masks, PsvInfo, ResourceBinding, ResourceClass, ResourceFlags,
    SemanticKind, ShaderKind, Sharing,
};
use crate::dxil::{
    Access, Binding, EntryPoint, GROUP_SHARED, Metadata, ShaderFlags, SignatureElement, Signatures,
    StageState, WaveSize,
};
use crate::value::Computed;

pub(super) fn group_shared_size(module: &Module) -> u32 {
    let layout = DataLayout::of(module);
    let shared = module.variables().filter(|id| module[*id].address_space == GROUP_SHARED);
    let size = shared.fold(0, |size, id| layout.size_of(module, module[id].ty).saturating_add(size));
    size.try_into().unwrap_or(u32::MAX)
}

impl Metadata {
    /// The version of PSV0 that the validator version expects.
    pub fn psv_version(&self) -> u32 {
        [1, 6, 8, 10].into_iter().filter(|minor| !self.validator_before(*minor)).count() as u32
    }
}

impl Derived {
    /// PSV0 at `version`, unless the program is a library.
    pub fn psv_info(&self, version: u32) -> Option<PsvInfo> {
        let entry = self.sole_entry()?;
        let stage = self.metadata.shader_model.stage;
        let mut info = PsvInfo { version, shader_stage: Some(stage), ..PsvInfo::default() };
        self.fill_stage(&mut info, entry);
        if let Some(WaveSize { minimum, maximum, .. }) = entry.wave_size.filter(|size| size.minimum != 0) {
            info.minimum_wave_lane_count = Some(minimum);
            info.maximum_wave_lane_count = Some(minimum.max(maximum));
        }
        for class in [ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV, ResourceClass::UAV]
        {
            let of_class = self.resources.bindings().iter().filter(|binding| binding.resource.class == class);
            info.resources.extend(of_class.map(|binding| resource_binding(binding, version)));
        }
        if version >= 1 {
            self.fill_signatures(&mut info, entry);
        }
        if let Some([x, y, z]) = entry.threads {
            [info.num_threads_x, info.num_threads_y, info.num_threads_z] =
                [x, y, z].map(|n| (version >= 2).then_some(n));
            info.num_bytes_group_shared_memory = (version >= 4).then_some(self.group_shared_size);
        }
        info.entry_name = (version >= 3).then(|| entry.name.clone());
        Some(info)
    }

    fn fill_stage(&self, info: &mut PsvInfo, entry: &EntryPoint) {
        use {InterpolationMode as Mode, SemanticKind as Kind, ShaderKind as Stage};
        let writes =
            |kinds: &[Kind]| Some(entry.signatures.outputs.iter().any(|it| kinds.contains(&it.kind)).into());
        let stage = self.metadata.shader_model.stage;
        if matches!(stage, Stage::Vertex | Stage::Domain | Stage::Geometry) {
            info.output_position_present = writes(&[Kind::Position]);
        }
        if stage == Stage::Pixel {
            let is_per_sample = |input: &SignatureElement| {
                input.kind == Kind::SampleIndex
                    || matches!(input.interpolation, Mode::LinearSample | Mode::LinearNoperspectiveSample)
            };
            info.sample_frequency = Some(entry.signatures.inputs.iter().any(is_per_sample).into());
            info.depth_output = writes(&[Kind::Depth, Kind::DepthLessEqual, Kind::DepthGreaterEqual]);
        }
        let is_extended = info.version >= 1;
        match (stage, entry.state) {
            (Stage::Geometry, Some(StageState::Geometry { input, max_vertices, streams, topology, .. })) => {
                info.input_primitive = Some(input);
                info.output_topology = Some(topology);
                // The runtime wants a stream even of a shader that writes none.
                info.output_stream_mask = Some(streams.max(1));
                info.max_vertex_count = is_extended.then_some(max_vertices as u16);
            }
            (Stage::Domain, Some(StageState::Domain { domain, input_points })) => {
                info.input_control_point_count = Some(input_points);
                info.tessellator_domain = Some(domain);
            }
            (Stage::Hull, Some(StageState::Hull { input_points, output_points, domain, output, .. })) => {
                info.input_control_point_count = Some(input_points);
                info.output_control_point_count = Some(output_points);
                info.tessellator_domain = Some(domain);
                info.tessellator_output_primitive = Some(output);
            }
            (
                Stage::Mesh,
                Some(StageState::Mesh { max_vertices, max_primitives, topology, payload_size }),
            ) => {
                info.group_shared_bytes_used = Some(self.group_shared_size);
                info.payload_size_in_bytes = Some(payload_size);
                info.max_output_vertices = Some(max_vertices as u16);
                info.max_output_primitives = Some(max_primitives as u16);
                info.mesh_output_topology = is_extended.then_some(topology);
            }
            (Stage::Amplification, Some(StageState::Amplification { payload_size })) => {
                info.payload_size_in_bytes = Some(payload_size);
            }
            _ => {}
        }
    }

    fn fill_signatures(&self, info: &mut PsvInfo, entry: &EntryPoint) {
        let list =
            |elements: &[SignatureElement]| Some(elements.iter().map(|it| self.psv_element(it)).collect());
        info.sig_input_elements = list(&entry.signatures.inputs);
        info.sig_output_elements = list(&entry.signatures.outputs);
        info.sig_patch_or_prim_elements = list(&entry.signatures.patch_or_primitive);
        info.layout = Some(Layout {
            names: Sharing::Repeated,
            padding: Some(0),
            indices: index_table(entry),
            ..Layout::default()
        });
        info.uses_view_id = Some(self.flags.contains(ShaderFlags::ViewID).into());
        if !self.metadata.view_id_state.is_empty() {
            self.fill_dependencies(info);
        }
    }

    fn psv_element(&self, element: &SignatureElement) -> dx::SignatureElement {
        let (row, column) = element.start.unwrap_or_default();
        dx::SignatureElement {
            name: if element.kind == SemanticKind::Arbitrary {
                element.name.clone()
            } else {
                Default::default()
            },
            indices: row_indices(element).to_vec(),
            start_row: row as u8,
            cols: element.columns & 0xF,
            start_col: column & 3,
            allocated: element.start.is_some(),
            kind: element.kind,
            component_type: component_type(element.element_type, &self.metadata),
            interpolation: element.interpolation,
            dynamic_mask: element.dynamic_mask as u8 & 0xF,
            stream: element.stream as u8 & 3,
            data: None,
        }
    }

    /// Copies `!dx.viewIdState`, which counts components where PSV0 counts whole registers.
    fn fill_dependencies(&self, info: &mut PsvInfo) {
        let stage = self.metadata.shader_model.stage;
        // A mask follows its count only if the code read the view when the state was computed.
        let has_masks = self.metadata.flags().contains(ShaderFlags::ViewID);
        let mut state = State(self.metadata.view_id_state.iter());
        let Lengths { output_masks, patch_masks, input_output, input_patch, patch_output } =
            info.lengths(Some(stage));
        let zeros = |length| Masks(vec![0; length]);
        let [mut output_masks, mut input_output] =
            [output_masks.unwrap_or_default(), input_output].map(|lengths| lengths.map(zeros));
        let [mut patch_masks, mut input_patch, mut patch_output] =
            [patch_masks, input_patch, patch_output].map(|length| zeros(length.unwrap_or(0)));
        let inputs = state.count();
        let mut first_outputs = 0;
        for stream in 0..if stage == ShaderKind::Geometry { 4 } else { 1 } {
            let outputs = state.count();
            if stream == 0 {
                first_outputs = outputs;
            }
            state.copy(has_masks.into(), outputs, &mut output_masks[stream]);
            state.copy(inputs, outputs, &mut input_output[stream]);
        }
        let patch = state.count();
        if stage == ShaderKind::Domain {
            state.copy(patch, first_outputs, &mut patch_output);
        } else {
            state.copy(has_masks.into(), patch, &mut patch_masks);
            state.copy(inputs, patch, &mut input_patch);
        }
        info.output_vector_masks = Computed::Fixed(output_masks);
        info.patch_or_prim_masks = Computed::Fixed(patch_masks);
        info.input_output_map = Computed::Fixed(input_output);
        info.input_patch_map = Computed::Fixed(input_patch);
        info.patch_output_map = Computed::Fixed(patch_output);
    }
}

fn row_indices(element: &SignatureElement) -> &[u32] {
    element.indices.get(..element.rows as usize).unwrap_or(&element.indices)
}

/// The table of semantic indices, where it is not the writer's own: DXC looks up an element's
/// rows, but stores all of its indices, and some releases give a mesh shader's outputs too many.
fn index_table(entry: &EntryPoint) -> Vec<u32> {
    let Signatures { inputs, outputs, patch_or_primitive } = &entry.signatures;
    let elements = || inputs.iter().chain(outputs).chain(patch_or_primitive);
    let mut table = Vec::new();
    if elements().any(|element| row_indices(element) != element.indices) {
        for element in elements() {
            if !(0..table.len()).any(|start| table[start..].starts_with(row_indices(element))) {
                table.extend(&element.indices);
            }
        }
    }
    table
}

/// The words of `!dx.viewIdState` that are still unread.
struct State<'a>(std::slice::Iter<'a, u32>);

impl State<'_> {
    fn count(&mut self) -> usize {
        self.0.next().map_or(0, |count| *count as usize)
    }

    /// Reads `rows` masks of `bits` bits each, into as much of `table` as they fill.
    fn copy(&mut self, rows: usize, bits: usize, table: &mut Masks) {
        for (index, word) in self.0.by_ref().take(rows.saturating_mul(bits.div_ceil(32))).enumerate() {
            if let Some(place) = table.0.get_mut(index) {
                *place = *word;
            }
        }
    }
}

fn resource_binding(Binding { resource, access, .. }: &Binding, version: u32) -> ResourceBinding {
    let mut flags = ResourceFlags::default();
    flags.set(ResourceFlags::UsedByAtomic64, resource.atomic64 || access.contains(Access::Atomic64));
    ResourceBinding {
        resource_type: resource.psv_type(),
        space: resource.space,
        lower_bound: resource.lower_bound,
        upper_bound: resource.upper_bound(),
        kind: (version >= 2).then_some(resource.kind),
        flags: (version >= 2).then_some(flags),
        data: None,
    }
}
