//! The named metadata by which a module describes its shaders.

mod entry;
mod resource;
mod signature;
mod tuple;

use shaderbox_ir::{ConstantKind, MdId, Module, TypeId};

pub use self::entry::{EntryPoint, StageState, WaveSize};
pub use self::resource::{ElementType, FeedbackKind, Resource, SamplerKind};
pub use self::signature::{SignatureElement, Signatures};
use self::tuple::{Fields, Reader, Tuple};
use super::{ShaderFlags, ShaderModel, Version};
use crate::{Error, Result};

/// What a module's `!dx.*` metadata says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// `!dx.version`
    pub dxil_version: Version,
    /// `!dx.valver`: 1.0 if absent, and 0.0 in a module that is not meant to be validated.
    pub validator_version: Version,
    /// `!dx.shaderModel`
    pub shader_model: ShaderModel,
    /// `!dx.resources`, by class.
    pub resources: Vec<Resource>,
    /// `!dx.entryPoints`
    pub entry_points: Vec<EntryPoint>,
    /// `!dx.viewIdState`: which outputs depend on which inputs.
    pub view_id_state: Vec<u32>,
}

const DXIL_VERSION: &str = "dx.version";
const VALIDATOR_VERSION: &str = "dx.valver";
const SHADER_MODEL: &str = "dx.shaderModel";
const VIEW_ID_STATE: &str = "dx.viewIdState";

impl Metadata {
    /// Reads a DXIL module's metadata.
    pub fn read(module: &Module) -> Result<Self> {
        let reader = Reader::new(module);
        let required = |name| {
            let missing = || Error::invalid(format!("the program has no `!{name}`, which DXIL needs"));
            reader.first(name)?.ok_or_else(missing)
        };
        let model = required(SHADER_MODEL)?;
        let stage = ShaderModel::stage_of(&model.text(0)?);
        required(entry::NAME)?;
        Ok(Self {
            dxil_version: read_version(required(DXIL_VERSION)?, 0)?,
            validator_version: Self::stated_validator_version(module)?.unwrap_or(Version::new(1, 0)),
            shader_model: ShaderModel {
                stage: stage.ok_or_else(|| model.fault(0, "a stage, such as \"cs\""))?,
                version: read_version(model, 1)?,
            },
            resources: Resource::read_lists(&reader)?,
            entry_points: reader
                .named(entry::NAME)
                .map(|record| EntryPoint::read(record?))
                .collect::<Result<_>>()?,
            view_id_state: reader.first(VIEW_ID_STATE)?.map_or(Ok(Vec::new()), read_words)?,
        })
    }

    /// `!dx.valver` alone, which a front end's IR may have too.
    pub fn stated_validator_version(module: &Module) -> Result<Option<Version>> {
        Reader::new(module).first(VALIDATOR_VERSION)?.map(|version| read_version(version, 0)).transpose()
    }

    /// Whether the validator version is older than 1.`minor`. Version 0.0 stands for the newest.
    pub fn validator_before(&self, minor: u32) -> bool {
        self.validator_version.major != 0 && self.validator_version < Version::new(1, minor)
    }

    /// Whether the program's version of DXIL is one whose operations are all in the table.
    pub fn is_known(&self) -> bool {
        self.dxil_version <= Version::NEWEST_DXIL
    }

    /// The shader flags, as the first entry point states them.
    pub fn flags(&self) -> ShaderFlags {
        self.entry_points.first().map(|entry| entry.flags).unwrap_or_default()
    }

    /// Sets the module's metadata. Each name keeps its place, or else goes last, in DXC's order.
    pub fn write(&self, module: &mut Module) {
        let ShaderModel { version: model, .. } = self.shader_model;
        for (name, version) in
            [(DXIL_VERSION, self.dxil_version), (VALIDATOR_VERSION, self.validator_version)]
        {
            set_named(module, name, |fields| _ = fields.i32s(&[version.major, version.minor]));
        }
        set_named(module, SHADER_MODEL, |fields| {
            fields.text(self.shader_model.prefix().as_bytes()).i32s(&[model.major, model.minor]);
        });
        let mut resources = Resource::write_all(&self.resources, module);
        set_named(module, VIEW_ID_STATE, |fields| write_words(fields, &self.view_id_state));
        let entries = (self.entry_points.iter())
            .filter_map(|entry| Fields::write(module, |record| entry.write(record, resources.take(), model)))
            .collect();
        module.set_named_nodes(entry::NAME, entries);
    }
}

/// Makes the tuple that `fill` writes the one node of `!name`. An empty one removes the name.
fn set_named(module: &mut Module, name: &str, fill: impl FnOnce(&mut Fields<'_>)) -> Option<MdId> {
    let node = Fields::write(module, fill);
    match (node, module.find_symbol(name)) {
        (Some(node), _) => module.set_named_nodes(name, vec![node]),
        (None, name) => module.named_metadata.retain(|named| Some(named.name) != name),
    }
    node
}

fn read_version(tuple: Tuple<'_>, at: usize) -> Result<Version> {
    Ok(Version::new(tuple.int(at)?, tuple.int(at + 1)?))
}

fn read_words(tuple: Tuple<'_>) -> Result<Vec<u32>> {
    let module = tuple.module();
    let words = match tuple.constant(0).map(|array| &module[array].kind) {
        Some(ConstantKind::Zero) => Some(Vec::new()),
        Some(ConstantKind::Aggregate(words)) => {
            words.iter().map(|word| module.int_value(*word)?.try_into().ok()).collect()
        }
        _ => None,
    };
    words.ok_or_else(|| tuple.fault(0, "an array of i32"))
}

fn write_words(fields: &mut Fields<'_>, words: &[u32]) {
    if words.iter().any(|word| *word != 0) {
        let members: Vec<_> = words.iter().map(|word| fields.module.const_i32(*word)).collect();
        let ty = fields.module.array_type(TypeId::I32, words.len() as u64);
        let array = fields.module.const_aggregate(ty, &members);
        fields.constant(Some(array));
    }
}
