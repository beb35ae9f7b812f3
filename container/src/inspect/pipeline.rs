//! Whether each stage of a pipeline writes what the next one reads.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::finding::{Finding, Path, Rule, Severity};
use super::parts::{INPUT_PARTS, PATCH_PARTS};
use super::{Format, Info, Varying};
use crate::dx::{FourCc, ShaderKind, SystemValue};
use crate::{Error, Result};

/// The stages of graphics pipelines, in the order in which they run.
const ORDER: [ShaderKind; 7] = {
    use ShaderKind as Stage;
    [
        Stage::Vertex,
        Stage::Hull,
        Stage::Domain,
        Stage::Geometry,
        Stage::Amplification,
        Stage::Mesh,
        Stage::Pixel,
    ]
};

/// What the system supplies where no stage writes it.
const GENERATED: [SystemValue; 9] = {
    use SystemValue as Value;
    [
        Value::PrimitiveID,
        Value::IsFrontFace,
        Value::SampleIndex,
        Value::Coverage,
        Value::InnerCoverage,
        Value::Barycentrics,
        Value::ShadingRate,
        Value::RenderTargetArrayIndex,
        Value::ViewPortArrayIndex,
    ]
};

/// An input that the stage before does not provide.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// The shader that writes, by its place in the list given.
    pub writer: usize,
    /// The shader that reads.
    pub reader: usize,
    /// The fault, with its path in the reader.
    pub finding: Finding,
}

/// Compares each stage's inputs with the outputs of the one before. `shaders` come in any order.
///
/// Fails if they cannot be one graphics pipeline.
pub fn check_pipeline(shaders: &[Info]) -> Result<Vec<Mismatch>> {
    let order = running_order(shaders)?;
    let mut mismatches = Vec::new();
    for &[writer, reader] in order.array_windows() {
        let link = Link { writer: &shaders[writer], reader: &shaders[reader] };
        mismatches.extend(link.findings().into_iter().map(|finding| Mismatch { writer, reader, finding }));
    }
    Ok(mismatches)
}

fn running_order(shaders: &[Info]) -> Result<Vec<usize>> {
    use ShaderKind as Stage;
    let refuse = |cause: String| Err(Error::invalid(format!("these shaders are not one pipeline: {cause}")));
    let mut order = Vec::new();
    for (index, shader) in shaders.iter().enumerate() {
        let Some(rank) = ORDER.iter().position(|stage| Some(*stage) == shader.stage) else {
            let stage = shader.stage.map_or_else(|| "no stage".into(), |stage| format!("the stage {stage}"));
            return refuse(format!(
                "number {} has {stage}, and only graphics stages pass values on",
                index + 1
            ));
        };
        order.push((rank, index));
    }
    order.sort_unstable();
    for &[(first, writer), (second, reader)] in order.array_windows() {
        let (from, to) = (ORDER[first], ORDER[second]);
        let can_follow = match to {
            Stage::Hull => from == Stage::Vertex,
            Stage::Domain => from == Stage::Hull,
            Stage::Geometry => matches!(from, Stage::Vertex | Stage::Domain),
            Stage::Mesh => from == Stage::Amplification,
            Stage::Pixel => matches!(from, Stage::Vertex | Stage::Domain | Stage::Geometry | Stage::Mesh),
            _ => false,
        };
        if !can_follow {
            return refuse(format!("the stage {to} cannot follow the stage {from}"));
        }
        if (shaders[writer].format == Format::Spirv) != (shaders[reader].format == Format::Spirv) {
            return refuse("some are SPIR-V and some are for DirectX".into());
        }
    }
    Ok(order.into_iter().map(|(_, index)| index).collect())
}

/// Two stages, one after the other.
struct Link<'a> {
    writer: &'a Info,
    reader: &'a Info,
}

/// What pairs an input with an output: a semantic and its index, or a location and component.
type Key = (Vec<u8>, u32, u32);

impl Link<'_> {
    fn is_vulkan(&self) -> bool {
        self.reader.format == Format::Spirv
    }

    fn findings(&self) -> Vec<Finding> {
        let (writer, reader) = (self.writer, self.reader);
        let primitives = writer.patch_or_primitive.iter().filter(|_| writer.stage == Some(ShaderKind::Mesh));
        let mut findings =
            self.compare(writer.outputs.iter().chain(primitives), &reader.inputs, &INPUT_PARTS);
        if reader.stage == Some(ShaderKind::Domain) {
            findings.extend(self.compare(
                writer.patch_or_primitive.iter(),
                &reader.patch_or_primitive,
                &PATCH_PARTS,
            ));
        }
        findings
    }

    fn key(&self, varying: &Varying) -> Key {
        match self.is_vulkan() {
            true => (Vec::new(), varying.register.unwrap_or(u32::MAX), varying.mask.trailing_zeros()),
            false => (varying.name.to_ascii_uppercase(), varying.index, 0),
        }
    }

    fn compare<'a>(
        &self,
        outputs: impl DoubleEndedIterator<Item = &'a Varying>,
        inputs: &[Varying],
        parts: &[FourCc],
    ) -> Vec<Finding> {
        // Reversed, so that of several streams with one semantic the first counts.
        let outputs: FxHashMap<_, _> = outputs.rev().map(|output| (self.key(output), output)).collect();
        let part = self.reader.parts.iter().position(|part| parts.contains(&part.name));
        let finding = |(position, input): (usize, &Varying)| {
            let path = part.map_or(Path::root("Instructions"), |part| {
                Path::part(part).key("Signature").key("Parameters").item(position)
            });
            self.fault(&path, input, outputs.get(&self.key(input)).copied())
        };
        inputs.iter().enumerate().filter_map(finding).collect()
    }

    fn fault(&self, path: &Path, input: &Varying, output: Option<&Varying>) -> Option<Finding> {
        let is_supplied = if self.is_vulkan() {
            input.register.is_none()
        } else {
            GENERATED.iter().any(|it| input.is(*it))
        };
        if is_supplied && (self.is_vulkan() || output.is_none()) {
            return None;
        }
        let (writer, reader, name) = (stage_name(self.writer), stage_name(self.reader), self.label(input));
        let Some(output) = output else {
            return Some(path.fault(
                Rule::Pipeline,
                format!("the {reader} reads {name}, which the {writer} does not write"),
            ));
        };
        let differs = |to: &str, written: String, from: &str, read: String| {
            let message =
                format!("the {writer} writes {name} {to} {written}, and the {reader} reads it {from} {read}");
            Some(path.fault(Rule::Pipeline, message).between(read, written))
        };
        let place =
            |varying: &Varying| varying.register.map_or("no register".into(), |it| format!("register {it}"));
        let components = |mask| format!("components {}", Varying::letters(mask));
        let type_of = |it: &Varying| {
            it.min_precision
                .map_or_else(|| it.component_type.to_string(), |least| format!("at least {least}"))
        };
        // A mesh shader's outputs are found by their semantics, wherever they lie.
        let is_by_place = self.is_vulkan() || self.writer.stage != Some(ShaderKind::Mesh);
        let (read, written) = match is_by_place {
            true => (input.mask, output.mask),
            false => (
                input.mask >> (input.mask.trailing_zeros() & 7),
                output.mask >> (output.mask.trailing_zeros() & 7),
            ),
        };
        let unwritten = input.used.zip(output.used).map_or(0, |(read, written)| read & !written);
        if is_by_place && input.register != output.register {
            differs("to", place(output), "from", place(input))
        } else if read & !written != 0 {
            differs("to", components(output.mask), "from", components(input.mask))
        } else if type_of(input) != type_of(output) {
            differs("as", type_of(output), "as", type_of(input))
        } else if is_by_place && unwritten != 0 {
            let message = format!(
                "the {reader} reads {} of {name}, which the {writer} never writes",
                components(unwritten)
            );
            Some(path.fault(Rule::Pipeline, message).rated(Severity::Warning))
        } else {
            None
        }
    }

    fn label(&self, varying: &Varying) -> String {
        match varying.register.filter(|_| self.is_vulkan()) {
            Some(location) if varying.name.is_empty() => format!("location {location}"),
            Some(location) => format!("location {location} (`{}`)", varying.name),
            None => format!("{}{}", varying.name, varying.index),
        }
    }
}

fn stage_name(shader: &Info) -> String {
    format!("{} shader", shader.stage.unwrap_or_default().to_string().to_lowercase())
}
