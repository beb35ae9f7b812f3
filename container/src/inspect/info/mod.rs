//! What a shader is, binds, reads and writes: the same fields for every format.

mod container;
mod root_signature;
mod spirv;
mod spirv_access;
mod spirv_interface;

use serde::{Serialize, Serializer};

use crate::Result;
use crate::dx::{ComponentType, FourCc, MinPrecision, ResourceClass, ShaderKind, SystemValue};
use crate::dxil::{Access, Registers, Version};
use crate::spirv::ByteOrder;
use crate::value::Text;

/// Describes a container or a SPIR-V module.
///
/// Only a broken frame is an error. A part that cannot be read is named in [`Info::unread`].
pub fn info(bytes: &[u8]) -> Result<Info> {
    let info =
        if ByteOrder::of(bytes).is_some() { spirv::describe(bytes) } else { container::describe(bytes) }?;
    Ok(Info { size: bytes.len(), crc32: crc32fast::hash(bytes), ..info })
}

/// A summary of a shader. What its format or its parts do not say is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Info {
    /// The kind of program.
    pub format: Format,
    /// The file's size in bytes.
    pub size: usize,
    /// The CRC-32 of the file, by which ReShade and RenoDX name a shader.
    #[serde(serialize_with = "hex")]
    pub crc32: u32,
    /// The stage; for SPIR-V, that of every entry point, or `Library` if they differ.
    pub stage: Option<ShaderKind>,
    /// The profile, such as `cs_6_6`.
    pub model: Option<String>,
    /// The version of DXIL or of SPIR-V.
    pub version: Option<Version>,
    /// The validator version that a DXIL program states.
    pub validator_version: Option<Version>,
    /// The compiler.
    pub producer: Option<Text>,
    /// What a container's digest is.
    pub digest: Option<DigestState>,
    /// The content of HASH, in hex.
    pub shader_hash: Option<String>,
    /// The name of the PDB that goes with it.
    pub debug_name: Option<Text>,
    /// The entry points.
    pub entry_points: Vec<EntryInfo>,
    /// The flags of SFI0, or SPIR-V's capabilities.
    pub features: Vec<String>,
    /// SPIR-V's extensions.
    pub extensions: Vec<Text>,
    /// A container's parts.
    pub parts: Vec<PartInfo>,
    /// The resources.
    pub bindings: Vec<BindingInfo>,
    /// SPIR-V's blocks of push constants.
    pub push_constants: Vec<PushConstants>,
    /// The inputs, a register or location each.
    pub inputs: Vec<Varying>,
    /// The outputs.
    pub outputs: Vec<Varying>,
    /// The patch constants, or a mesh shader's outputs for each primitive.
    pub patch_or_primitive: Vec<Varying>,
    /// The embedded root signature in HLSL's syntax, a clause to a line.
    pub root_signature: Option<String>,
    /// Why something is missing from the rest.
    pub unread: Vec<String>,
}

/// The kind of program in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// A container with no program, such as a root signature.
    #[default]
    Container,
    /// A container with LLVM bitcode.
    Dxil,
    /// A container with FXC's code.
    Dxbc,
    /// A SPIR-V module.
    Spirv,
}

/// What a container's digest is. None of these says whether a validator has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DigestState {
    /// It is right.
    Signed,
    /// It is zeros.
    Unsigned,
    /// It is the mark that skips the runtime's check.
    Bypass,
    /// It is the mark of a preview shader model.
    Preview,
    /// It is not that of the content.
    Stale,
}

/// An entry point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct EntryInfo {
    /// Its name. FXC keeps none.
    pub name: Text,
    /// Its stage.
    pub stage: ShaderKind,
    /// The threads of a group, in x, y and z.
    pub threads: Option<[u32; 3]>,
    /// The fewest and the most lanes that its waves may have, if it says.
    pub wave_size: Option<[u32; 2]>,
}

/// A part of a container.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PartInfo {
    /// Its name.
    pub name: FourCc,
    /// Where its header starts.
    pub offset: usize,
    /// The bytes of its content.
    pub size: usize,
    /// Its share of the file, from 0 to 1.
    pub share: f64,
    /// The CRC-32 of its content.
    #[serde(serialize_with = "hex")]
    pub fingerprint: u32,
}

/// A resource, or an array of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct BindingInfo {
    /// Its name in the source, if any part still has it.
    pub name: Text,
    /// Its type in HLSL, such as `RWTexture2D`, or its kind of Vulkan descriptor.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The register file. Vulkan has none.
    pub class: Option<ResourceClass>,
    /// The register space, or the descriptor set.
    pub space: u32,
    /// The first register, or the binding; none if a library leaves it to the linker.
    pub register: Option<u32>,
    /// The length of the array, 1 for a single resource; none if it is unbounded.
    pub count: Option<u32>,
    /// The type of a texel, such as `f32x4`.
    pub element: Option<String>,
    /// The bytes of a structured buffer's element, or of a constant buffer.
    pub bytes: Option<u32>,
    /// What the code does with it; none if the code cannot be read.
    #[serde(serialize_with = "access_names")]
    pub access: Option<Access>,
}

impl BindingInfo {
    /// The DirectX registers that it takes.
    pub fn registers(&self) -> Option<Registers> {
        let first = self.register.unwrap_or(u32::MAX);
        let last = self.count.map_or(u32::MAX, |count| first.saturating_add(count.saturating_sub(1)));
        Some(Registers { class: self.class?, space: self.space, first, last })
    }
}

/// A block of push constants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PushConstants {
    /// The name of the variable, or else of its type.
    pub name: Text,
    /// Where its first member starts.
    pub offset: u32,
    /// Where its last member ends.
    pub end: u32,
}

/// One register or location of a stage's inputs or outputs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Varying {
    /// The semantic, or the variable's name.
    pub name: Text,
    /// The semantic's index, or the row within the variable.
    pub index: u32,
    /// What the system takes it for: DirectX's system value or SPIR-V's built-in.
    pub system_value: Option<String>,
    /// The register or location, if it has one.
    pub register: Option<u32>,
    /// The components that it takes, a bit each.
    pub mask: u8,
    /// Those that the code reads or writes, where the signature says.
    pub used: Option<u8>,
    /// The type of each component.
    #[serde(rename = "type")]
    pub component_type: ComponentType,
    /// The least precision, if it is not the type's.
    pub min_precision: Option<MinPrecision>,
    /// A geometry shader's stream.
    pub stream: u32,
}

impl Varying {
    /// The components of a mask as letters: `xy`.
    pub fn letters(mask: u8) -> String {
        "xyzw".chars().zip(0..).filter_map(|(letter, bit)| (mask >> bit & 1 != 0).then_some(letter)).collect()
    }

    pub(super) fn is(&self, value: SystemValue) -> bool {
        self.system_value.as_deref() == value.name()
    }
}

fn hex<S: Serializer>(value: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("0x{value:08X}"))
}

fn access_names<S: Serializer>(access: &Option<Access>, serializer: S) -> Result<S::Ok, S::Error> {
    access.map(|access| access.names().map(str::to_lowercase).collect::<Vec<_>>()).serialize(serializer)
}
