//! `shaderbox info`.

use std::path::PathBuf;

use serde::Serialize;
use shaderbox_container::dx::ShaderKind;
use shaderbox_container::dxil::Access;
use shaderbox_container::inspect::{
    BindingInfo, DigestState, EntryInfo, Format, Info, PartInfo, Varying, info,
};

use crate::files::{is_batch, print_each};
use crate::render::{json_line, list, optional, table};
use crate::report::{Problem, Result, Status};

const EXAMPLES: &str = "\
Examples:
  shaderbox info shader.dxil
  shaderbox info shaders/ --json | jq -r '\"\\(.crc32) \\(.file)\"'";

const INDENT: &str = "  ";

/// Show a shader's stage, entry points, parts, bindings, inputs and outputs
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders or their YAML, or folders of them [default: stdin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a line of JSON for each shader
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    file: &'a str,
    #[serde(flatten)]
    info: &'a Info,
}

pub fn run(Arguments { files, json }: Arguments) -> Result<Status> {
    let gap = if is_batch(&files) { "\n" } else { "" };
    print_each(&files, "shown", |shader, log| {
        let info = info(shader)?;
        info.unread.iter().for_each(|cause| log.warn(Problem::new(cause)));
        Ok(if json {
            json_line(&Record { file: log.name(), info: &info })
        } else {
            screen(&log.shown_name(), &info) + gap
        })
    })
}

fn screen(file: &str, info: &Info) -> String {
    let mut text = format!("{file}: {}\n{}", headline(info), table(INDENT, ["", ""], &facts(info)));
    let is_spirv = info.format == Format::Spirv;
    let patches =
        if info.stage == Some(ShaderKind::Mesh) { "Outputs for each primitive" } else { "Patch constants" };
    let push_constants: Vec<_> = (info.push_constants.iter())
        .map(|block| [block.name.to_string(), block.offset.to_string(), block.end.to_string()])
        .collect();
    let root_signature = info.root_signature.iter().flat_map(|text| text.lines());
    let sections = [
        ("Entry points", entry_points(&info.entry_points)),
        ("Parts", parts(&info.parts)),
        ("Bindings", bindings(&info.bindings, is_spirv)),
        ("Push constants", table(INDENT, ["name", ">offset", ">end"], &push_constants)),
        ("Inputs", varyings(&info.inputs, is_spirv)),
        ("Outputs", varyings(&info.outputs, is_spirv)),
        (patches, varyings(&info.patch_or_primitive, is_spirv)),
        ("Root signature", root_signature.map(|line| format!("{INDENT}{line}\n")).collect()),
    ];
    for (title, body) in sections.iter().filter(|(_, body)| !body.trim().is_empty()) {
        text += &format!("\n{title}\n{body}");
    }
    text
}

fn headline(info: &Info) -> String {
    let format = match info.format {
        Format::Container => "DirectX container without a program",
        Format::Dxil => "DXIL",
        Format::Dxbc => "DXBC",
        Format::Spirv => "SPIR-V",
    };
    let format = format!("{format} {}", optional(info.version));
    let stage = info.stage.map(|stage| match stage {
        ShaderKind::Library => "library".to_owned(),
        stage => format!("{stage} shader"),
    });
    list([format.trim_end()].into_iter().chain(stage.as_deref()).chain(info.model.as_deref()))
}

fn facts(info: &Info) -> Vec<[String; 2]> {
    let digest = info.digest.map(|state| match state {
        DigestState::Signed => "signed",
        DigestState::Unsigned => "unsigned",
        DigestState::Bypass => "bypass",
        DigestState::Preview => "preview bypass",
        DigestState::Stale => "stale",
    });
    let facts = [
        ("Size", format!("{} bytes", info.size)),
        ("CRC-32", format!("0x{:08X}", info.crc32)),
        ("Digest", optional(digest)),
        ("Shader hash", optional(info.shader_hash.as_ref())),
        ("Producer", optional(info.producer.as_ref())),
        ("Validator", optional(info.validator_version)),
        ("Debug name", optional(info.debug_name.as_ref())),
        (if info.format == Format::Spirv { "Capabilities" } else { "Features" }, list(&info.features)),
        ("Extensions", list(&info.extensions)),
    ];
    facts
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| [name.into(), value])
        .collect()
}

fn entry_points(entries: &[EntryInfo]) -> String {
    let row = |entry: &EntryInfo| {
        let lanes = |[least, most]: [u32; 2]| {
            if least == most { least.to_string() } else { format!("{least} to {most}") }
        };
        [
            entry.name.to_string(),
            entry.stage.to_string(),
            optional(entry.threads.map(|[x, y, z]| format!("{x} x {y} x {z}"))),
            optional(entry.wave_size.map(lanes)),
        ]
    };
    table(INDENT, ["name", "stage", "threads", "wave size"], &Vec::from_iter(entries.iter().map(row)))
}

fn parts(parts: &[PartInfo]) -> String {
    let row = |part: &PartInfo| {
        let share = format!("{:.1}%", 100.0 * part.share);
        [part.name.to_string(), part.size.to_string(), share, format!("0x{:08X}", part.fingerprint)]
    };
    table(INDENT, ["name", ">size", ">share", "fingerprint"], &Vec::from_iter(parts.iter().map(row)))
}

fn bindings(bindings: &[BindingInfo], is_spirv: bool) -> String {
    // Both spellings are those that `rebind --move` takes.
    let row = |binding: &BindingInfo| {
        let register = binding.register.map_or("?".into(), |register| register.to_string());
        let place = match (binding.class, binding.space) {
            (None, set) => format!("{set}.{register}"),
            (Some(class), 0) => format!("{}{register}", class.letter()),
            (Some(class), space) => format!("{}{register},space{space}", class.letter()),
        };
        let count = match binding.count {
            None => "unbounded".into(),
            count => optional(count.filter(|count| *count != 1)),
        };
        let uses = |access: Access| match list(access.names().map(str::to_lowercase)) {
            none if none.is_empty() => "none".into(),
            some => some,
        };
        let (element, bytes) = (optional(binding.element.as_ref()), optional(binding.bytes));
        [
            place,
            count,
            binding.name.to_string(),
            binding.type_name.clone(),
            element,
            bytes,
            optional(binding.access.map(uses)),
        ]
    };
    let place = if is_spirv { "set.binding" } else { "register" };
    let heads = [place, ">count", "name", "type", "element", ">bytes", "access"];
    table(INDENT, heads, &Vec::from_iter(bindings.iter().map(row)))
}

fn varyings(varyings: &[Varying], is_spirv: bool) -> String {
    let has_streams = varyings.iter().any(|varying| varying.stream != 0);
    let row = |varying: &Varying| {
        [
            optional(has_streams.then_some(varying.stream)),
            optional(varying.register),
            varying.name.to_string(),
            optional((!is_spirv || varying.index != 0).then_some(varying.index)),
            varying.min_precision.map_or(varying.component_type.to_string(), |least| format!("min {least}")),
            Varying::letters(varying.mask),
            optional(varying.used.map(Varying::letters)),
            optional(varying.system_value.as_ref()),
        ]
    };
    let heads = match is_spirv {
        true => ["", ">location", "name", ">row", "type", "components", "", "built-in"],
        false => [">stream", ">register", "semantic", ">index", "type", "mask", "used", "system value"],
    };
    table(INDENT, heads, &Vec::from_iter(varyings.iter().map(row)))
}
