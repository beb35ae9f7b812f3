//! Reads Khronos's JSON grammars into groups of named numbers.

use std::path::Path;

use serde::Deserialize;

use crate::Result;

/// Each grammar file's import name, which the files do not state. A name that ends in a dot is
/// followed by a version number in a module.
#[rustfmt::skip]
const IMPORT_NAMES: &[(&str, &str)] = &[
    ("arm.motion-engine.100", "Arm.MotionEngine.100"),
    ("debuginfo", "DebugInfo"),
    ("glsl.std.450", "GLSL.std.450"),
    ("nonsemantic.clspvreflection", "NonSemantic.ClspvReflection."),
    ("nonsemantic.debugbreak", "NonSemantic.DebugBreak"),
    ("nonsemantic.debugprintf", "NonSemantic.DebugPrintf"),
    ("nonsemantic.shader.debuginfo", "NonSemantic.Shader.DebugInfo."),
    ("nonsemantic.vkspreflection", "NonSemantic.VkspReflection."),
    ("opencl.debuginfo.100", "OpenCL.DebugInfo.100"),
    ("opencl.std.100", "OpenCL.std"),
    ("spv-amd-gcn-shader", "SPV_AMD_gcn_shader"),
    ("spv-amd-shader-ballot", "SPV_AMD_shader_ballot"),
    ("spv-amd-shader-explicit-vertex-parameter", "SPV_AMD_shader_explicit_vertex_parameter"),
    ("spv-amd-shader-trinary-minmax", "SPV_AMD_shader_trinary_minmax"),
    ("tosa.001000.1", "TOSA.001000.1"),
];

/// Frozen versions of a grammar whose newest version reads them too.
const SUPERSEDED: &[&str] = &["nonsemantic.shader.debuginfo.100"];

/// The opcodes, an enumeration, a mask or an extended instruction set.
pub struct Group {
    pub name: String,
    /// A variant of the container crate's `Form`.
    pub form: &'static str,
    /// The extended set that an enumeration belongs to; none for the core grammar's.
    pub owner: Option<&'static str>,
    pub entries: Vec<Entry>,
}

/// An instruction or an enumerant.
#[derive(Deserialize)]
pub struct Entry {
    #[serde(alias = "opname", alias = "enumerant")]
    pub name: String,
    #[serde(alias = "opcode", deserialize_with = "number")]
    pub value: u32,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub class: String,
    #[serde(default, alias = "parameters")]
    pub operands: Vec<Operand>,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Deserialize)]
pub struct Operand {
    pub kind: String,
    #[serde(default)]
    pub quantifier: String,
}

#[derive(Deserialize)]
struct File {
    instructions: Vec<Entry>,
    #[serde(default)]
    operand_kinds: Vec<OperandKind>,
}

#[derive(Deserialize)]
struct OperandKind {
    category: String,
    kind: String,
    #[serde(default)]
    enumerants: Vec<Entry>,
}

/// Values are JSON numbers, or strings of decimal or hex digits.
fn number<'de, D: serde::Deserializer<'de>>(input: D) -> std::result::Result<u32, D::Error> {
    let text = serde_json::Value::deserialize(input)?.to_string();
    let text = text.trim_matches('"');
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16))
        .map_err(serde::de::Error::custom)
}

/// Reads every grammar in `folder`. The opcodes are the first group.
pub fn read(folder: &Path) -> Result<Vec<Group>> {
    refuse_unnamed_sets(folder)?;
    let mut groups = read_file(&folder.join("spirv.core.grammar.json"), None)?;
    for (stem, import) in IMPORT_NAMES {
        let path = folder.join(format!("extinst.{stem}.grammar.json"));
        groups.extend(read_file(&path, Some(import))?);
    }
    Ok(groups)
}

fn refuse_unnamed_sets(folder: &Path) -> Result<()> {
    for file in folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))? {
        let name = file?.file_name().to_string_lossy().into_owned();
        let stem = name.strip_prefix("extinst.").and_then(|rest| rest.strip_suffix(".grammar.json"));
        if let Some(stem) = stem
            && !SUPERSEDED.contains(&stem)
            && !IMPORT_NAMES.iter().any(|(known, _)| *known == stem)
        {
            return Err(format!("{name} is a new set; add it to IMPORT_NAMES in {}", file!()).into());
        }
    }
    Ok(())
}

fn read_file(path: &Path, owner: Option<&'static str>) -> Result<Vec<Group>> {
    let parse = || -> Result<File> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    let file = parse().map_err(|error| format!("{}: {error}", path.display()))?;
    let mut groups = vec![Group {
        name: owner.unwrap_or("Op").to_owned(),
        form: if owner.is_some() { "Set" } else { "Opcodes" },
        owner,
        entries: file.instructions,
    }];
    for kind in file.operand_kinds {
        let form = match kind.category.as_str() {
            "ValueEnum" => "Values",
            "BitEnum" => "Mask",
            _ => continue,
        };
        groups.push(Group { name: kind.kind, form, owner, entries: kind.enumerants });
    }
    Ok(groups)
}
