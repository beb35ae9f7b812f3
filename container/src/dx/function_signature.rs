//! LFS0: what a function of one of FXC's libraries takes and gives.

use serde::{Deserialize, Serialize};

use super::InterpolationMode;
use super::content::{Content, Reading, Writing};
use super::linked::{Reader, Writer, each, words};
use super::rdef::{BaseType, TypeClass};
use crate::Result;
use crate::value::{Text, mark, wire_flags};

const HEADER_SIZE: usize = 8;
const PARAMETER_SIZE: usize = 48;
const NO_REGISTER: [u32; 2] = [u32::MAX; 2];

wire_flags! {
    /// Which way a parameter is passed.
    pub struct ParameterFlags(u32) { In = 0, Out = 1 }
}

/// The content of LFS0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct FunctionSignature {
    /// The result, under the function's name, and then the parameters.
    pub parameters: Vec<FunctionParameter>,
}

/// A function's result, or one of its parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct FunctionParameter {
    /// The name in the source.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// The semantic, if it has one.
    pub semantic: Option<Text>,
    /// The shape.
    pub class: TypeClass,
    /// What it is made of.
    #[serde(rename = "Type")]
    pub base_type: BaseType,
    /// A matrix's rows; otherwise one.
    pub rows: u32,
    /// The columns.
    pub columns: u32,
    /// How it is interpolated.
    #[serde(serialize_with = "mark::usual")]
    pub interpolation: InterpolationMode,
    /// Which way it is passed.
    #[serde(serialize_with = "mark::flags")]
    pub flags: ParameterFlags,
    /// The `v` register and the component at which it comes in.
    pub input: Option<[u32; 2]>,
    /// The `o` register and the component at which it goes out.
    pub output: Option<[u32; 2]>,
}

impl Content for FunctionSignature {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        let reader = Reader::new(bytes);
        let [count, offset] = reader.words(0)?;
        let parameters = reader.table(offset, count, PARAMETER_SIZE, |record| {
            let [name, semantic, base_type, class, rows, columns, interpolation, flags] = words(record);
            let register = |at: usize| Some(words(&record[at..])).filter(|&place| place != NO_REGISTER);
            Ok(FunctionParameter {
                name: reader.string(name)?,
                semantic: (semantic != 0).then(|| reader.string(semantic)).transpose()?,
                class: TypeClass(class as u16),
                base_type: BaseType(base_type as u16),
                rows,
                columns,
                interpolation: InterpolationMode(interpolation as u8),
                flags: ParameterFlags(flags),
                input: register(32),
                output: register(40),
            })
        })?;
        Ok(Self { parameters })
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let mut writer = Writer::default();
        writer.reserve(HEADER_SIZE + self.parameters.len() * PARAMETER_SIZE);
        let records = each("Parameters", &self.parameters, |it| {
            let name = writer.shared_string(&it.name)?;
            let semantic = it.semantic.as_ref().map_or(Ok(0), |semantic| writer.shared_string(semantic))?;
            let kind =
                [it.base_type.0.into(), it.class.0.into(), it.rows, it.columns, it.interpolation.0.into()];
            let registers = [it.input, it.output].map(|place| place.unwrap_or(NO_REGISTER));
            Ok([&[name, semantic][..], &kind, &[it.flags.0], registers.as_flattened()].concat())
        })?;
        writer.fill(0, &[vec![records.len() as u32, HEADER_SIZE as u32], records.concat()].concat());
        writing.put(&*writer.finish_aligned());
        Ok(())
    }
}
