//! RDEF: FXC's reflection data, which names the bindings and lays out the constant buffers.

mod names;
mod read;
mod write;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use names::*;
pub(crate) use read::rebind;

use super::ResourceClass;
use super::content::{Content, Reading, Writing};
use super::linked::Reader;
use crate::dxil::Registers;
use crate::value::{Computed, Mark, Text, deserialize_parsed, mark, parse_f32, parse_integer};

/// The content of RDEF.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Reflection {
    /// The shader model's major number.
    pub major_version: u8,
    /// The shader model's minor number.
    pub minor_version: u8,
    /// The stage.
    pub shader_kind: Target,
    /// The compiler.
    #[serde(default, serialize_with = "mark::producer")]
    pub creator: Text,
    /// The compiler's options.
    #[serde(default, serialize_with = "mark::flags")]
    pub flags: CompileFlags,
    /// How many interfaces the program binds.
    #[serde(default, serialize_with = "mark::usual")]
    pub interface_slots: u32,
    /// Which fields the records have. It follows from the version and stage.
    #[serde(default)]
    pub record_format: Computed<RecordFormat>,
    /// The order of the blocks, if it is not FXC's.
    #[serde(serialize_with = "mark::layout")]
    pub layout: Option<Layout>,
    /// What the application binds.
    #[serde(default, serialize_with = "mark::usual")]
    pub bindings: Vec<Binding>,
    /// The variables of constant buffers, and the elements of structured buffers.
    #[serde(default, serialize_with = "mark::usual")]
    pub constant_buffers: Vec<ConstantBuffer>,
}

/// A resource, sampler or constant buffer, and its registers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Binding {
    /// The name in the source.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// What is bound.
    #[serde(rename = "Type")]
    pub input_type: InputType,
    /// The type of a texel's components.
    #[serde(default, serialize_with = "mark::usual")]
    pub return_type: ReturnType,
    /// The shape.
    #[serde(default, serialize_with = "mark::usual")]
    pub dimension: Dimension,
    /// The samples of a texel, -1 if it is not multisampled; or a structured buffer's stride.
    #[serde(default, serialize_with = "mark::usual")]
    pub num_samples: i32,
    /// The register space, from shader model 5.1.
    #[serde(default, serialize_with = "mark::usual")]
    pub space: u32,
    /// The first register.
    pub bind_point: u32,
    /// How many registers; zero for an unbounded array.
    pub bind_count: u32,
    /// The number by which operands name the range, from shader model 5.1.
    #[serde(rename = "ID")]
    pub id: Option<u32>,
    /// How it was declared.
    #[serde(default, serialize_with = "mark::flags")]
    pub flags: InputFlags,
}

/// A list of variables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ConstantBuffer {
    /// The name, which is also its binding's.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// What the variables describe.
    #[serde(rename = "Type", default, serialize_with = "mark::usual")]
    pub buffer_type: BufferType,
    /// The size in bytes.
    pub size: u32,
    /// How it was declared.
    #[serde(default, serialize_with = "mark::flags")]
    pub flags: BufferFlags,
    /// The content.
    #[serde(default)]
    pub variables: Vec<Variable>,
}

/// A variable of a constant buffer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Variable {
    /// The name in the source.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// Where it starts in its buffer, in bytes.
    pub offset: u32,
    /// The size in bytes.
    pub size: u32,
    /// How it was declared, and whether it is used.
    #[serde(default, serialize_with = "mark::flags")]
    pub flags: VariableFlags,
    /// The type.
    #[serde(rename = "Type", serialize_with = "brief_type")]
    pub value_type: Type,
    /// The initial value, a word an item. Zeros fill it up to `size`.
    #[serde(serialize_with = "mark::flow")]
    pub default_value: Option<Vec<Number>>,
    /// The `t` registers of the textures within a class instance.
    #[serde(default, serialize_with = "mark::usual_flow")]
    pub textures: Slots,
    /// The `s` registers of the samplers within a class instance.
    #[serde(default, serialize_with = "mark::usual_flow")]
    pub samplers: Slots,
}

/// A run of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Slots {
    /// The first, or -1 if there are none.
    pub start: i32,
    /// How many.
    pub count: u32,
}

/// A type of HLSL.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Type {
    /// The name, from shader model 5.0.
    pub name: Option<Text>,
    /// The shape.
    pub class: TypeClass,
    /// What it is made of.
    #[serde(rename = "Type", default, serialize_with = "mark::usual")]
    pub base_type: BaseType,
    /// A matrix's rows; otherwise one.
    pub rows: u16,
    /// The columns, or all the components of a structure.
    pub columns: u16,
    /// An array's length; otherwise zero.
    #[serde(default, serialize_with = "mark::usual")]
    pub elements: u16,
    /// Equal types share one record unless this number differs. FXC gives each array its own, among others.
    #[serde(default, serialize_with = "copy_hint")]
    pub copy: u32,
    /// The interface that a pointer leads to.
    pub sub_type: Option<Box<Type>>,
    /// The class that this one extends.
    pub base_class: Option<Box<Type>>,
    /// The interfaces that a class implements.
    #[serde(default, serialize_with = "mark::usual")]
    pub interfaces: Vec<Type>,
    /// A structure's fields.
    #[serde(default, serialize_with = "mark::usual")]
    pub members: Vec<Member>,
}

/// A field of a structure.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Member {
    /// The name in the source.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// Where it starts in its structure, in bytes.
    pub offset: u32,
    /// The type.
    #[serde(rename = "Type", serialize_with = "brief_type")]
    pub value_type: Type,
}

/// One word of a default value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A float, whatever the variable's type.
    Float(f32),
    /// A float if the variable holds floats, and else an integer.
    Whole(i64),
}

impl Default for Slots {
    fn default() -> Self {
        Self { start: -1, count: 0 }
    }
}

fn copy_hint<S: Serializer>(copy: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(*copy == 0, Mark::Layout.on(copy)).serialize(serializer)
}

/// A type that holds no others goes on one line.
fn brief_type<S: Serializer>(value: &Type, serializer: S) -> Result<S::Ok, S::Error> {
    let is_leaf = value.members.is_empty()
        && value.interfaces.is_empty()
        && value.sub_type.is_none()
        && value.base_class.is_none();
    Mark::Flow.on_if(is_leaf, value).serialize(serializer)
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Float(value) => serializer.serialize_f32(value),
            Self::Whole(value) => serializer.serialize_i64(value),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_parsed(deserializer, "a number", |text| match parse_integer(text) {
            Ok(value) if text != "-0" => Ok(Self::Whole(value)),
            _ => parse_f32(text).map(Self::Float),
        })
    }
}

impl BaseType {
    fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Min8Float | Self::Min10Float | Self::Min16Float)
    }
}

impl InputType {
    /// The register file that this is bound in.
    pub fn class(self) -> ResourceClass {
        match self {
            Self::CBuffer => ResourceClass::CBuffer,
            Self::Sampler => ResourceClass::Sampler,
            Self::TBuffer
            | Self::Texture
            | Self::Structured
            | Self::ByteAddress
            | Self::RTAccelerationStructure => ResourceClass::SRV,
            _ => ResourceClass::UAV,
        }
    }
}

impl Binding {
    /// The registers that it takes.
    pub fn registers(&self) -> Registers {
        let last =
            self.bind_count.checked_sub(1).map_or(u32::MAX, |more| self.bind_point.saturating_add(more));
        Registers { class: self.input_type.class(), space: self.space, first: self.bind_point, last }
    }
}

/// The size in bytes of each kind of record.
#[derive(Clone, Copy)]
struct Sizes {
    header: usize,
    binding: usize,
    variable: usize,
    value_type: usize,
}

const BUFFER_SIZE: usize = 24;
const MEMBER_SIZE: usize = 12;

impl RecordFormat {
    fn sizes(self) -> Sizes {
        match self {
            Self::D3D10 => Sizes { header: 28, binding: 32, variable: 24, value_type: 16 },
            Self::D3D11 => Sizes { header: 60, binding: 32, variable: 40, value_type: 36 },
            _ => Sizes { header: 60, binding: 40, variable: 40, value_type: 36 },
        }
    }

    /// The words with which a longer header goes on: a mark, and the sizes of the records.
    fn header_extension(self) -> [u32; 7] {
        let mark = if self == Self::D3D11 { *b"RD11" } else { *b"\x13\x13\x44\x25" };
        let Sizes { header, binding, variable, value_type } = self.sizes();
        let mark = u32::from_le_bytes(mark) as usize;
        [mark, header, BUFFER_SIZE, binding, variable, value_type, MEMBER_SIZE].map(|word| word as u32)
    }
}

impl Reflection {
    fn usual_format(&self) -> RecordFormat {
        match (self.major_version, self.minor_version) {
            (..5, _) if self.shader_kind != Target::Library => RecordFormat::D3D10,
            (..5, _) | (5, 0) => RecordFormat::D3D11,
            _ => RecordFormat::D3D12,
        }
    }
}

impl Content for Reflection {
    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> crate::Result<Self> {
        Self::decode(Reader::within(bytes, reading.generous_budget(bytes)))
    }

    fn write(&self, writing: &mut Writing<'_>) -> crate::Result<()> {
        let bytes = self.encode(writing.options.max_size)?;
        writing.put(&*bytes);
        Ok(())
    }
}
