//! The records of `!dx.entryPoints`.

use shaderbox_ir::{GlobalId, MdId, Module, TypeId};

use super::Signatures;
use super::tuple::{Fields, Reader, Tuple};
use crate::Result;
use crate::dx::{
    InputPrimitive, MeshOutputTopology, PrimitiveTopology, ShaderKind, TessellatorDomain,
    TessellatorOutputPrimitive,
};
use crate::dxil::{ShaderFlags, Version};
use crate::value::Text;

/// An entry point. A library's first has no function, and holds the flags of the whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntryPoint {
    /// Its code.
    pub function: Option<GlobalId>,
    /// Its name in the source.
    pub name: Text,
    /// Its stage, which only a library states here.
    pub stage: Option<ShaderKind>,
    /// Its inputs and outputs.
    pub signatures: Signatures,
    /// The shader flags, as stated.
    pub flags: ShaderFlags,
    /// The threads of a group, in x, y and z.
    pub threads: Option<[u32; 3]>,
    /// The lanes that it wants in a wave.
    pub wave_size: Option<WaveSize>,
    /// What only its stage has.
    pub state: Option<StageState>,
    /// The other properties, such as those of rays and nodes, by tag.
    pub other: Vec<(u32, Option<MdId>)>,
}

/// The `WaveSize` attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WaveSize {
    /// The fewest lanes, or the only number.
    pub minimum: u32,
    /// The most lanes of a range, else 0.
    pub maximum: u32,
    /// The best number within a range, else 0.
    pub preferred: u32,
}

/// The fixed-function state that goes with a stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StageState {
    /// A geometry shader's.
    Geometry {
        /// What it reads.
        input: InputPrimitive,
        /// The most vertices that it writes.
        max_vertices: u32,
        /// A bit for each stream that it writes to.
        streams: u32,
        /// What it writes.
        topology: PrimitiveTopology,
        /// How often it runs for each primitive.
        instances: u32,
    },
    /// A domain shader's.
    Domain {
        /// The patch that is divided.
        domain: TessellatorDomain,
        /// The control points that it reads.
        input_points: u32,
    },
    /// A hull shader's.
    Hull {
        /// The function that computes the patch constants.
        patch_function: Option<GlobalId>,
        /// The control points that it reads.
        input_points: u32,
        /// The control points that it writes.
        output_points: u32,
        /// The patch that is divided.
        domain: TessellatorDomain,
        /// How edges are divided.
        partitioning: u32,
        /// What the tessellator makes.
        output: TessellatorOutputPrimitive,
        /// The largest tessellation factor.
        max_factor: f64,
    },
    /// A mesh shader's.
    Mesh {
        /// The most vertices that it writes.
        max_vertices: u32,
        /// The most primitives that it writes.
        max_primitives: u32,
        /// What it writes.
        topology: MeshOutputTopology,
        /// The bytes of the payload that it reads.
        payload_size: u32,
    },
    /// An amplification shader's.
    Amplification {
        /// The bytes of the payload that it writes.
        payload_size: u32,
    },
}

pub(super) const NAME: &str = "dx.entryPoints";
const PROPERTIES_FIELD: usize = 4;

const FLAGS_TAG: u32 = 0;
const GEOMETRY_TAG: u32 = 1;
const DOMAIN_TAG: u32 = 2;
const HULL_TAG: u32 = 3;
const THREADS_TAG: u32 = 4;
const STAGE_TAG: u32 = 8;
const MESH_TAG: u32 = 9;
const AMPLIFICATION_TAG: u32 = 10;
const WAVE_SIZE_TAG: u32 = 11;
const WAVE_RANGE_TAG: u32 = 23;

impl EntryPoint {
    pub(super) fn read(record: Tuple<'_>) -> Result<Self> {
        let mut entry = Self {
            function: record.function(0),
            name: record.text(1)?,
            signatures: Signatures::read(record.tuple(2, "an entry point's signatures")?)?,
            ..Self::default()
        };
        let properties = record.tuple(PROPERTIES_FIELD, "an entry point's properties")?;
        for tag in properties.tags() {
            let (tag, at) = tag?;
            entry.read_property(tag, properties, at)?;
        }
        Ok(entry)
    }

    fn read_property(&mut self, tag: u32, properties: Tuple<'_>, at: usize) -> Result<()> {
        match tag {
            FLAGS_TAG => self.flags = ShaderFlags(properties.int(at)?),
            STAGE_TAG => self.stage = Some(ShaderKind(properties.int(at)?)),
            THREADS_TAG => self.threads = Some(read_threads(properties, at)?),
            WAVE_SIZE_TAG | WAVE_RANGE_TAG => {
                let sizes = properties.tuple(at, "a wave size")?;
                let rest = |index| if tag == WAVE_RANGE_TAG { sizes.int(index) } else { Ok(0) };
                self.wave_size =
                    Some(WaveSize { minimum: sizes.int(0)?, maximum: rest(1)?, preferred: rest(2)? });
            }
            GEOMETRY_TAG | DOMAIN_TAG | HULL_TAG | MESH_TAG | AMPLIFICATION_TAG => {
                let state = properties.tuple(at, "a stage's state")?;
                self.state = Some(StageState::read(tag, state)?);
                if matches!(tag, MESH_TAG | AMPLIFICATION_TAG) {
                    self.threads = Some(read_threads(state, 0)?);
                }
            }
            _ => self.other.push((tag, properties.field(at))),
        }
        Ok(())
    }

    pub(super) fn write(&self, record: &mut Fields<'_>, resources: Option<MdId>, model: Version) {
        record.function(self.function).text(&self.name).tuple(|lists| self.signatures.write(lists));
        record.node(resources).tuple(|properties| self.write_properties(properties, model));
    }

    fn write_properties(&self, properties: &mut Fields<'_>, model: Version) {
        write_flags(properties, self.flags);
        properties.tagged(STAGE_TAG, self.stage.map(|stage| stage.0.into()));
        match (self.state, self.threads) {
            (Some(state), threads) => state.write(properties, threads.unwrap_or_default()),
            (None, Some(threads)) => _ = properties.i32s(&[THREADS_TAG]).i32_tuple(&threads),
            (None, None) => {}
        }
        if let Some(WaveSize { minimum, maximum, preferred }) = self.wave_size {
            match model >= Version::new(6, 8) {
                true => properties.i32s(&[WAVE_RANGE_TAG]).i32_tuple(&[minimum, maximum, preferred]),
                false => properties.i32s(&[WAVE_SIZE_TAG]).i32_tuple(&[minimum]),
            };
        }
        for (tag, value) in &self.other {
            properties.i32s(&[*tag]).node(*value);
        }
    }
}

fn read_threads(parent: Tuple<'_>, at: usize) -> Result<[u32; 3]> {
    let counts = parent.tuple(at, "thread counts")?;
    Ok([counts.int(0)?, counts.int(1)?, counts.int(2)?])
}

fn write_flags(properties: &mut Fields<'_>, flags: ShaderFlags) {
    if flags.0 != 0 {
        properties.i32s(&[FLAGS_TAG]).int(TypeId::I64, flags.0);
    }
}

/// Changes the tags and values that are the properties of entry point `index`, and nothing else.
fn edit_properties(
    module: &mut Module,
    index: usize,
    edit: impl FnOnce(&mut Module, &mut Vec<(u32, Option<MdId>)>),
) -> Result<()> {
    let mut entries = module.named_nodes(NAME).to_vec();
    let reader = Reader::new(module);
    let Some(record) = reader.named(NAME).nth(index).transpose()? else { return Ok(()) };
    let head: Vec<_> = (0..PROPERTIES_FIELD).map(|index| record.field(index)).collect();
    let stored = record.tuple(PROPERTIES_FIELD, "an entry point's properties")?;
    let mut tagged =
        stored.tags().map(|tag| tag.map(|(tag, at)| (tag, stored.field(at)))).collect::<Result<_>>()?;
    edit(module, &mut tagged);
    let properties = Fields::write(module, |properties| {
        tagged.iter().for_each(|(tag, value)| _ = properties.i32s(&[*tag]).node(*value));
    });
    entries[index] = module.md_tuple(head.into_iter().chain([properties]));
    module.set_named_nodes(NAME, entries);
    Ok(())
}

impl ShaderFlags {
    /// Makes these the flags of the module's first entry point, and changes nothing else.
    pub fn store(self, module: &mut Module) -> Result<()> {
        edit_properties(module, 0, |module, tagged| {
            tagged.retain(|(tag, _)| *tag != FLAGS_TAG);
            if self.0 != 0 {
                let flags = module.const_int(TypeId::I64, self.0);
                tagged.insert(0, (FLAGS_TAG, Some(module.md_value(flags))));
            }
        })
    }
}

impl EntryPoint {
    /// Replaces the thread counts that entry point `index` states, and changes nothing else.
    pub fn store_threads(module: &mut Module, index: usize, threads: [u32; 3]) -> Result<()> {
        edit_properties(module, index, |module, tagged| {
            let threads = Fields::write(module, |counts| _ = counts.i32s(&threads));
            for (tag, value) in tagged {
                match (*tag, *value) {
                    (THREADS_TAG, _) => *value = threads,
                    (MESH_TAG | AMPLIFICATION_TAG, Some(state)) => {
                        let rest: Vec<_> = module[state].operands().iter().skip(1).copied().collect();
                        *value = Some(module.md_tuple([threads].into_iter().chain(rest)));
                    }
                    _ => {}
                }
            }
        })
    }
}

impl StageState {
    fn read(tag: u32, state: Tuple<'_>) -> Result<Self> {
        Ok(match tag {
            GEOMETRY_TAG => Self::Geometry {
                input: InputPrimitive(state.int(0)?),
                max_vertices: state.int(1)?,
                streams: state.int(2)?,
                topology: PrimitiveTopology(state.int(3)?),
                instances: state.int(4)?,
            },
            DOMAIN_TAG => {
                Self::Domain { domain: TessellatorDomain(state.int(0)?), input_points: state.int(1)? }
            }
            HULL_TAG => Self::Hull {
                patch_function: state.function(0),
                input_points: state.int(1)?,
                output_points: state.int(2)?,
                domain: TessellatorDomain(state.int(3)?),
                partitioning: state.int(4)?,
                output: TessellatorOutputPrimitive(state.int(5)?),
                max_factor: (state.constant(6).and_then(|factor| state.module().float_value(factor)))
                    .ok_or_else(|| state.fault(6, "a float"))?,
            },
            MESH_TAG => Self::Mesh {
                max_vertices: state.int(1)?,
                max_primitives: state.int(2)?,
                topology: MeshOutputTopology(state.int(3)?),
                payload_size: state.int(4)?,
            },
            _ => Self::Amplification { payload_size: state.int(1)? },
        })
    }

    fn write(self, properties: &mut Fields<'_>, threads: [u32; 3]) {
        match self {
            Self::Geometry { input, max_vertices, streams, topology, instances } => properties
                .i32s(&[GEOMETRY_TAG])
                .i32_tuple(&[input.0, max_vertices, streams, topology.0, instances]),
            Self::Domain { domain, input_points } => {
                properties.i32s(&[DOMAIN_TAG]).i32_tuple(&[domain.0, input_points])
            }
            Self::Hull {
                patch_function,
                input_points,
                output_points,
                domain,
                partitioning,
                output,
                max_factor,
            } => {
                let max_factor = properties.module.const_float(TypeId::FLOAT, max_factor);
                let numbers = [input_points, output_points, domain.0, partitioning, output.0];
                properties.i32s(&[HULL_TAG]).tuple(|state| {
                    _ = state.function(patch_function).i32s(&numbers).constant(Some(max_factor))
                })
            }
            Self::Mesh { max_vertices, max_primitives, topology, payload_size } => {
                let numbers = [max_vertices, max_primitives, topology.0.into(), payload_size];
                properties.i32s(&[MESH_TAG]).tuple(|state| _ = state.i32_tuple(&threads).i32s(&numbers))
            }
            Self::Amplification { payload_size } => properties
                .i32s(&[AMPLIFICATION_TAG])
                .tuple(|state| _ = state.i32_tuple(&threads).i32s(&[payload_size])),
        };
    }
}
