//! `info` against the tables at the head of DXC's listing.

use std::ffi::OsStr;

use shaderbox_container::dx::{ComponentType, ResourceClass, ShaderKind};
use shaderbox_container::inspect::{BindingInfo, Varying, info};

use super::dxil_shaders;
use crate::support::{corpus, run, text};

/// The rows of the first table under `title`, without spaces: its columns can run together.
fn rows(listing: &str, title: &str) -> Vec<String> {
    let table = listing.lines().skip_while(|line| !line.starts_with(title)).skip(4);
    let rows = table.take_while(|line| line.len() > 1 && *line != "; no parameters");
    rows.map(|row| row[1..].replace(' ', "")).collect()
}

/// What a binding's row has before its id, and after.
fn binding_row(binding: &BindingInfo) -> (String, String) {
    let class = binding.class.unwrap();
    let shape = binding.type_name.trim_start_matches("RW").trim_start_matches("RasterizerOrdered");
    let element = binding.element.as_deref().unwrap_or_default().split('x').next().unwrap();
    let mode = if class == ResourceClass::UAV { "r/w" } else { "r/o" };
    let kind = match (class, shape.strip_prefix("Texture")) {
        (ResourceClass::CBuffer, _) => "cbufferNANA".into(),
        (ResourceClass::Sampler, _) => "samplerNANA".into(),
        _ => {
            let form = match shape {
                "StructuredBuffer" => format!("struct{mode}"),
                "ByteAddressBuffer" => format!("byte{mode}"),
                "Buffer" => format!("{element}buf"),
                "Texture2DMSArray" => format!("{element}2darrayMS"),
                _ if element.is_empty() => String::new(),
                texture => format!("{element}{}", texture.trim_start_matches("Texture")),
            };
            format!("{}{form}", if class == ResourceClass::UAV { "UAV" } else { "texture" })
        }
    };
    let letter = if class == ResourceClass::CBuffer { "cb".into() } else { class.letter().to_string() };
    let space = if binding.space == 0 { String::new() } else { format!(",space{}", binding.space) };
    let count = binding.count.map_or("unbounded".into(), |count| count.to_string());
    (
        format!("{}{kind}", binding.name),
        format!("{letter}{}{space}{count}", binding.register.unwrap_or(u32::MAX)),
    )
}

/// The listing's abbreviations. It spells the other system values as `info` does.
const SYSTEM_VALUES: [(&str, &str); 19] = [
    ("Position", "POS"),
    ("ClipDistance", "CLIPDST"),
    ("CullDistance", "CULLDST"),
    ("RenderTargetArrayIndex", "RTINDEX"),
    ("ViewPortArrayIndex", "VPINDEX"),
    ("VertexID", "VERTID"),
    ("PrimitiveID", "PRIMID"),
    ("InstanceID", "INSTID"),
    ("IsFrontFace", "FFACE"),
    ("SampleIndex", "SAMPLE"),
    ("FinalQuadEdgeTessfactor", "QUADEDGE"),
    ("FinalQuadInsideTessfactor", "QUADINT"),
    ("FinalTriEdgeTessfactor", "TRIEDGE"),
    ("FinalTriInsideTessfactor", "TRIINT"),
    ("FinalLineDetailTessfactor", "LINEDET"),
    ("FinalLineDensityTessfactor", "LINEDEN"),
    ("Barycentrics", "BARYCEN"),
    ("ShadingRate", "SHDINGRATE"),
    ("InnerCoverage", "INNERCOV"),
];

/// A parameter's row, up to the components used.
fn varying_row(varying: &Varying) -> String {
    let format = match varying.component_type {
        ComponentType::Float16 => "fp16",
        ComponentType::Float32 => "float",
        ComponentType::SInt16 => "int16",
        ComponentType::SInt32 => "int",
        ComponentType::UInt16 => "uint16",
        ComponentType::UInt32 => "uint",
        _ => "unknown",
    };
    let system = varying.system_value.as_deref().unwrap_or("NONE");
    let system = SYSTEM_VALUES.iter().find(|(name, _)| *name == system).map_or(system, |(_, short)| short);
    let place = match varying.register {
        Some(register) => format!("{}{register}{system}{format}", Varying::letters(varying.mask)),
        // The name of a register of its own follows.
        None => "N/A".into(),
    };
    format!("{}{}{place}", varying.name, varying.index)
}

/// The end of that row. DXC takes the patch constants that a domain shader reads for ones that it
/// never writes, and so lists the other components.
fn used(varying: &Varying, is_inverted: bool) -> String {
    match (varying.register, varying.used.map(|used| if is_inverted { !used } else { used })) {
        (_, None) => String::new(),
        (None, Some(0)) => "NO".into(),
        (None, _) => "YES".into(),
        (_, Some(used)) => Varying::letters(used),
    }
}

fn compare(listed: &[String], ours: impl ExactSizeIterator<Item = (String, String)>) {
    assert_eq!(listed.len(), ours.len(), "{listed:?}");
    for (row, (start, end)) in listed.iter().zip(ours) {
        let (row, start, end) = (row.to_lowercase(), start.to_lowercase(), end.to_lowercase());
        assert!(
            row.starts_with(&start) && row.ends_with(&end),
            "DXC has `{row}`, and info `{start}`, `{end}`"
        );
    }
}

#[test]
#[ignore = "needs the corpus and dxc-oracle"]
fn info_agrees_with_dxc_on_bindings_and_signatures() {
    let compared = corpus::for_each(&dxil_shaders(20), |path, bytes| {
        let listing = text(&run("dxc-oracle", &[OsStr::new("disassemble"), path.as_ref()], b"").stdout);
        // DXC lists nothing of a shader model that is newer than itself.
        if !listing.contains("; Resource Bindings:") {
            return false;
        }
        let mut info = info(bytes).unwrap();
        let order = [ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV, ResourceClass::UAV];
        info.bindings.sort_by_key(|binding| order.iter().position(|class| binding.class == Some(*class)));
        compare(&rows(&listing, "; Resource Bindings:"), info.bindings.iter().map(binding_row));
        let signatures =
            [("Input", info.inputs), ("Output", info.outputs), ("Patch Constant", info.patch_or_primitive)];
        for (title, varyings) in signatures {
            let has_streams = varyings.iter().any(|varying| varying.stream != 0);
            let row = |varying: &Varying| {
                let stream = if has_streams { format!("m{}:", varying.stream) } else { String::new() };
                let is_inverted = title == "Patch Constant" && info.stage == Some(ShaderKind::Domain);
                let (start, end) = (stream + &varying_row(varying), used(varying, is_inverted));
                // With both known, nothing may lie between them.
                let whole = varying.register.and(varying.used).map(|_| format!("{start}{end}"));
                whole.map_or((start, end), |whole| (whole.clone(), whole))
            };
            compare(&rows(&listing, &format!("; {title} signature")), varyings.iter().map(row));
        }
        true
    });
    let listed = compared.iter().filter(|compared| **compared).count();
    println!("info agrees on all {listed} shaders that DXC lists, of {}", compared.len());
    assert!(listed * 10 >= compared.len() * 9);
}
