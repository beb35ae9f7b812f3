//! The source files that compilers embed for debuggers.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderbox_ir::bitcode;

use super::{File, files, fxc_debug};
use crate::dx::source_info::SourceInfo;
use crate::dx::wire::Budget;
use crate::dx::{Content, FourCc, Frame, ProgramView};
use crate::edit::Shader;
use crate::spirv::{Id, Module, Op};
use crate::{Error, Result};

/// Each file's name and text.
pub(super) type Sources = Vec<(Vec<u8>, Vec<u8>)>;

/// The embedded source files: those of SRCI, ILDB, SPDB or SDBG, or of SPIR-V's debug instructions.
pub fn sources(shader: &[u8]) -> Result<Vec<File>> {
    let (mut sources, way_out) = match Shader::parse(shader)? {
        Shader::DirectX(frame) => (in_container(&frame, 0)?, "-Zi -Qembed_debug"),
        Shader::Spirv(module) => {
            (in_spirv(&module, &Budget::for_bytes(shader))?, "-g, or DXC's -fspv-debug=vulkan-with-source")
        }
    };
    // A library's functions, and SPIR-V's two kinds of debug instruction, repeat a file.
    let mut seen = FxHashSet::default();
    sources.retain(|source| seen.insert(source.clone()));
    if sources.is_empty() {
        return Err(Error::invalid(format!(
            "the shader holds no source; a compiler embeds it when given {way_out}"
        )));
    }
    Ok(files(sources.into_iter().map(|(name, text)| (String::from_utf8_lossy(&name).into_owned(), text))))
}

fn in_container(frame: &Frame<'_>, depth: usize) -> Result<Sources> {
    for name in [FourCc::SRCI, FourCc::ILDB, FourCc::SPDB, FourCc::SDBG, FourCc::DXIL, FourCc::LIBF] {
        let mut sources = Sources::new();
        for part in frame.parts().iter().filter(|part| part.name == name) {
            let found = match name {
                FourCc::SRCI => SourceInfo::from_bytes(name, part.data)
                    .map(|info| info.files().map(|(name, text)| (name.to_vec(), text)).collect()),
                FourCc::SPDB => fxc_debug::in_pdb(part.data),
                FourCc::SDBG => fxc_debug::in_sdbg(part.data),
                FourCc::LIBF => {
                    Frame::nested(part.data, depth).and_then(|frame| in_container(&frame, depth + 1))
                }
                _ => in_program(part.data),
            };
            // Of containers within one another, the innermost names the part.
            let prefix = if name == FourCc::LIBF { String::new() } else { format!("{name}: ") };
            let locate = |error: Error| error.rebased(part.data_offset()).reworded(|cause| prefix + cause);
            sources.extend(found.map_err(locate)?);
        }
        if !sources.is_empty() {
            return Ok(sources);
        }
    }
    Ok(Sources::new())
}

fn in_program(part: &[u8]) -> Result<Sources> {
    let module = bitcode::read(ProgramView::parse(part)?.bitcode())?;
    let budget = Budget::for_bytes(part);
    // The second is the name that early versions of DXC used.
    let nodes =
        ["dx.source.contents", "llvm.dbg.contents"].into_iter().flat_map(|name| module.named_nodes(name));
    let files = nodes.filter_map(|&node| match *module[node].operands() {
        [Some(name), Some(text)] => module.md_as_string(name).zip(module.md_as_string(text)),
        _ => None,
    });
    files
        .map(|(name, text)| budget.spend(name.len() + text.len()).map(|()| (name.to_vec(), text.to_vec())))
        .collect()
}

/// The extended instructions that start and go on with a file, in both sets of debug information.
const DEBUG_SOURCE: u32 = 35;
const DEBUG_SOURCE_CONTINUED: u32 = 102;

fn in_spirv(module: &Module<'_>, budget: &Budget) -> Result<Sources> {
    let mut strings = FxHashMap::default();
    let mut debug_sets = FxHashSet::default();
    let mut sources = Sources::new();
    for instruction in module.instructions() {
        let text_at = |index| instruction.string(index).unwrap_or_default();
        let string = |id: Option<&Id>| {
            let text: &[u8] = id.and_then(|id| strings.get(id)).map_or(&[], |text: &Cow<[u8]>| text);
            budget.spend(text.len()).map(|()| text.to_vec())
        };
        let more = match (instruction.op(), instruction.operands()) {
            (Op::String, [id, ..]) => {
                strings.insert(*id, text_at(1));
                continue;
            }
            (Op::ExtInstImport, [id, ..]) if memchr::memmem::find(&text_at(1), b".DebugInfo.").is_some() => {
                debug_sets.insert(*id);
                continue;
            }
            (Op::Source, [_, _, file, ..]) => {
                sources.push((string(Some(file))?, Vec::new()));
                text_at(3).into_owned()
            }
            (Op::SourceContinued, _) => text_at(0).into_owned(),
            (Op::ExtInst, [_, _, set, DEBUG_SOURCE, ids @ ..]) if debug_sets.contains(set) => {
                sources.push((string(ids.first())?, Vec::new()));
                string(ids.get(1))?
            }
            (Op::ExtInst, [_, _, set, DEBUG_SOURCE_CONTINUED, ids @ ..]) if debug_sets.contains(set) => {
                string(ids.first())?
            }
            _ => continue,
        };
        if let Some((_, text)) = sources.last_mut() {
            text.extend(more);
        }
    }
    sources.retain(|(_, text)| !text.is_empty());
    Ok(sources)
}
