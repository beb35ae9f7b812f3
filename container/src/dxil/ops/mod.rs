//! The DXIL operations, and what may be asked of each.

mod declare;
mod packed;
mod stages;
mod table;

use serde::Serialize;

pub(super) use self::declare::struct_name;
pub use self::declare::{is_op_function, opcode_of, write_comment};
use self::packed::{ROWS, Row};
pub use self::table::Op;
use super::{ShaderModel, Version};
use crate::dx::ShaderKind;
use crate::{Error, Result};

/// An attribute of an operation's function. All are `nounwind` besides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Attribute {
    /// Touches no memory.
    ReadNone,
    /// Writes no memory.
    ReadOnly,
    /// Touches only the memory that its arguments point to.
    ArgMemOnly,
    /// A call must not be copied.
    NoDuplicate,
    /// Ends the shader.
    NoReturn,
}

/// A group of operations that passes and shader flags treat alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Property {
    /// Orders memory or threads.
    IsBarrier,
    /// Takes derivatives across a quad of lanes.
    IsGradient,
    /// Writes sampler feedback.
    IsFeedback,
    /// Depends on the other lanes of the wave.
    IsWave,
    /// Needs the same arguments in every lane. No operation through DXIL 1.9 does.
    RequiresUniformInputs,
}

impl Property {
    const ALL: [Self; 5] =
        [Self::IsBarrier, Self::IsGradient, Self::IsFeedback, Self::IsWave, Self::RequiresUniformInputs];
}

/// A kind of type that an operation may be overloaded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Overload {
    /// `half`.
    F16,
    /// `float`.
    F32,
    /// `double`.
    F64,
    /// `i1`.
    I1,
    /// `i8`.
    I8,
    /// `i16`.
    I16,
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// A pointer to a structure of the user's.
    Pointer,
    /// A named structure, such as a resource.
    Object,
    /// From DXIL 1.9, also vectors of the other overloads.
    Vectors,
    /// Vectors of the other overloads, and not those themselves.
    VectorsOnly,
}

impl Overload {
    const ALL: [Self; 12] = {
        use Overload::*;
        [F16, F32, F64, I1, I8, I16, I32, I64, Pointer, Object, Vectors, VectorsOnly]
    };
}

/// The type of a parameter or a result. Structures are those named `dx.types.*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ValueType {
    /// No result.
    Void,
    /// `i1`.
    I1,
    /// `i8`.
    I8,
    /// `i16`.
    I16,
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// `half`.
    F16,
    /// `float`.
    F32,
    /// `double`.
    F64,
    /// `float*`.
    F32Pointer,
    /// The overload.
    T,
    /// The element of a vector overload.
    Lane,
    /// `i1`, in a vector if the overload is one.
    I1PerLane,
    /// `i32`, in a vector if the overload is one.
    I32PerLane,
    /// Four of the overload, or one vector, and a status.
    ResRet,
    /// A 16-byte row of the overload.
    CBufRet,
    /// Four of the overload.
    FourT,
    /// Two `i32`.
    TwoI32,
    /// Four `i32`.
    FourI32,
    /// An `i32` and a carry.
    I32Carry,
    /// The two halves of a `double`.
    SplitDouble,
    /// A resource's four extents.
    Dimensions,
    /// A sample's two coordinates.
    SamplePos,
    /// A resource.
    Handle,
    /// Lower bound, upper bound, space and class.
    ResBind,
    /// Two words that describe a resource.
    ResourceProperties,
    /// A ray's hit or miss.
    HitObject,
    /// An output of a work graph's node.
    NodeHandle,
    /// Two words that describe such an output.
    NodeInfo,
    /// Records of a node.
    NodeRecordHandle,
    /// Two words that describe such records.
    NodeRecordInfo,
}

impl Op {
    /// Every operation, in order of opcode.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().flatten().map(|row| row.op)
    }

    /// The operation with this opcode, unless it is reserved or newer than DXIL 1.9.
    pub fn from_code(code: u64) -> Option<Self> {
        ROWS.get(usize::try_from(code).ok()?)?.as_ref().map(|row| row.op)
    }

    /// The operation with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|op| op.name().eq_ignore_ascii_case(name))
    }

    fn row(self) -> &'static Row {
        ROWS[self as usize].as_ref().expect("the enum and the rows come from one listing")
    }

    /// The opcode, which is the first argument of every call.
    pub fn code(self) -> u32 {
        self as u32
    }

    /// The name, such as `BufferLoad`.
    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// The class, which names the function: `unary` for `dx.op.unary.f32`.
    pub fn class(self) -> &'static str {
        self.row().class.text()
    }

    /// The name with the parameters' names: `BufferLoad(srv,index,wot)`.
    pub fn summary(self) -> &'static str {
        self.row().summary.text()
    }

    /// The types of the parameters after the opcode.
    pub fn parameter_types(self) -> &'static [ValueType] {
        self.row().parameters.types()
    }

    /// The names and types of the parameters after the opcode.
    pub fn parameters(self) -> impl Iterator<Item = (&'static str, ValueType)> {
        self.summary().split(['(', ',', ')']).skip(1).zip(self.parameter_types().iter().copied())
    }

    /// The type of the result.
    pub fn result(self) -> ValueType {
        self.row().result
    }

    /// What the operation is overloaded on; nothing, if it has one form.
    pub fn overloads(self) -> impl Iterator<Item = Overload> {
        Overload::ALL.into_iter().filter(move |overload| self.takes(*overload))
    }

    /// Whether `overload` is among [`Self::overloads`].
    pub fn takes(self, overload: Overload) -> bool {
        self.row().overloads >> overload as u8 & 1 != 0
    }

    /// The stages that the operation is confined to; nothing, if it runs in all.
    pub fn stages(self) -> impl Iterator<Item = ShaderKind> {
        let stages = Some(self.row().stages).filter(|stages| *stages != u16::MAX).unwrap_or(0);
        (0..16).filter(move |bit| stages >> bit & 1 != 0).map(ShaderKind)
    }

    /// Whether `stage` may use the operation. A library may hold functions for any stage.
    pub fn runs_in(self, stage: ShaderKind) -> bool {
        stage == ShaderKind::Library
            || self.row().stages.checked_shr(stage.0.into()).is_some_and(|stages| stages & 1 != 0)
    }

    /// The first shader model that has the operation.
    pub fn shader_model(self) -> Version {
        Version::new(6, self.row().since.into())
    }

    /// The first version of DXIL that has the operation.
    pub fn dxil_version(self) -> Version {
        Version::new(1, self.row().since.into())
    }

    /// The first shader model that no longer has the operation.
    pub fn removed_in(self) -> Option<Version> {
        (self == Self::CreateHandle).then_some(Version::new(6, 6))
    }

    /// The attributes of the operation's function in version `dxil` of DXIL.
    pub fn attributes(self, dxil: Version) -> impl Iterator<Item = Attribute> {
        self.row().attribute.filter(|_| dxil >= self.dxil_version()).into_iter()
    }

    /// The operation's properties.
    pub fn properties(self) -> impl Iterator<Item = Property> {
        Property::ALL.into_iter().filter(move |property| self.has(*property))
    }

    /// Whether the operation has `property`.
    pub fn has(self, property: Property) -> bool {
        self.row().properties >> property as u8 & 1 != 0
    }

    /// Whether a call whose result is unused may be dropped.
    pub fn is_removable(self) -> bool {
        matches!(self.row().attribute, Some(Attribute::ReadNone | Attribute::ReadOnly))
    }

    /// Whether a call may move to another block or be merged with an equal one: it depends on
    /// its arguments alone, and not on memory or on which other lanes reach it.
    pub fn is_movable(self) -> bool {
        self.row().attribute == Some(Attribute::ReadNone) && self.row().properties == 0
    }

    /// Fails, saying why, if a shader of `model` may not use the operation.
    pub fn check_model(self, model: ShaderModel) -> Result<()> {
        let ShaderModel { stage, version } = model;
        // Thread groups gained quads, and so derivatives, in shader model 6.6.
        let needs_quads = self.has(Property::IsGradient)
            && matches!(stage, ShaderKind::Compute | ShaderKind::Mesh | ShaderKind::Amplification);
        let first = self.shader_model().max(Version::new(6, if needs_quads { 6 } else { 0 }));
        let fault = if !self.runs_in(stage) {
            let stages: Vec<String> = self.stages().map(|stage| stage.to_string()).collect();
            format!("is not available in the {stage} stage, only in {}", stages.join(", "))
        } else if version < first {
            format!("needs shader model {first}, and the target is {model}; raise the target")
        } else if let Some(removed) = self.removed_in().filter(|removed| version >= *removed) {
            format!("was removed in shader model {removed}, and the target is {model}")
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("the DXIL operation {} {fault}", self.name())))
    }
}

#[cfg(test)]
mod tests;
