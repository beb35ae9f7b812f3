//! Removing parts from a container, and debug data from within those that stay.

use std::collections::BTreeSet;

use memchr::memmem;

use super::Stripped;
use crate::dx::editor::{Editor, WrongDigests, edit_module};
use crate::dx::shex::Code;
use crate::dx::{FourCc, Frame, MAGIC, ProgramView};
use crate::edit::extract::shaders_within;
use crate::edit::level9;
use crate::{Error, Outcome, Result};

const DEBUG_PARTS: [FourCc; 8] = [
    FourCc::ILDB,
    FourCc::ILDN,
    FourCc::SRCI,
    FourCc::PDBI,
    FourCc::SPDB,
    FourCc::SDBG,
    FourCc::STAT,
    FourCc::RDEF,
];

/// The effects runtime binds by reflection, so the shaders within an effect keep STAT and RDEF.
const DEBUG_PARTS_OF_EFFECTS: [FourCc; 2] = [FourCc::SPDB, FourCc::SDBG];

/// What to remove.
#[derive(Clone, Copy)]
struct Unwanted<'a> {
    parts: &'a [FourCc],
    /// Whether debug data also goes from within the other parts, and from between them.
    is_thorough: bool,
}

/// `frame` lies at the start of a file of `file_size` bytes.
pub(super) fn strip(frame: &Frame<'_>, file_size: usize) -> Result<Outcome<Stripped>> {
    let mut found = BTreeSet::new();
    let outcome = remove(frame, Unwanted { parts: &DEBUG_PARTS, is_thorough: true }, &mut found, 0)?;
    let mut stays: Vec<String> = found.into_iter().filter_map(names_within).collect();
    if file_size > frame.file_size() {
        stays.push("the bytes after the container".to_owned());
    }
    Ok(outcome.map(|bytes| Stripped { bytes, stays }))
}

pub(super) fn remove_parts(frame: &Frame<'_>, parts: &[FourCc]) -> Result<Outcome<Vec<u8>>> {
    let mut found = BTreeSet::new();
    let mut outcome = remove(frame, Unwanted { parts, is_thorough: false }, &mut found, 0)?;
    let missing = parts.iter().filter(|name| !found.contains(name));
    outcome.warnings.extend(missing.map(|name| Error::invalid(format!("there is no {name} part to remove"))));
    Ok(outcome)
}

/// What a part that stays may give away, beyond the semantics that every shader has.
fn names_within(name: FourCc) -> Option<String> {
    match name {
        FourCc::DXIL => Some("the bitcode".to_owned()),
        FourCc::PRIV
        | FourCc::RDAT
        | FourCc::IFCE
        | FourCc::LIBH
        | FourCc::LFS0
        | FourCc::FX10
        | FourCc::XNAP
        | FourCc::XNAS => Some(name.to_string()),
        _ => (!name.is_known()).then(|| name.to_string()),
    }
}

/// Strips a container and those within it, and adds the names of the parts that they had to `found`.
fn remove(
    frame: &Frame<'_>,
    unwanted: Unwanted<'_>,
    found: &mut BTreeSet<FourCc>,
    depth: usize,
) -> Result<Outcome<Vec<u8>>> {
    found.extend(frame.parts().iter().map(|part| part.name));
    let mut editor = Editor::new(frame);
    editor.edit_parts(|name, bytes, _| match name {
        _ if unwanted.parts.contains(&name) => Ok(None),
        FourCc::LIBF => Ok(Some(remove(&Frame::nested(bytes, depth)?, unwanted, found, depth + 1)?.value)),
        _ if !unwanted.is_thorough => Ok(None),
        FourCc::DXIL => without_debug_info(bytes),
        FourCc::SHDR | FourCc::SHEX => Ok(without_comments(bytes)),
        FourCc::FX10 => stripped_effect(bytes, depth).map(Some),
        _ if level9::PARTS.contains(&name) => level9::without_debug_comments(bytes),
        _ => Ok(None),
    })?;
    editor.remove(unwanted.parts);
    if unwanted.is_thorough {
        // A tool that takes a part out of the table alone leaves its bytes there.
        editor.clear_fillers();
    }
    editor.finish(WrongDigests::Keep)
}

/// An effect finds each shader by its offset, and its length in the word before it. So each stays in its place.
fn stripped_effect(part: &[u8], depth: usize) -> Result<Vec<u8>> {
    let mut stripped = part.to_vec();
    for (offset, shader) in shaders_within(part)?.into_iter().filter(|(_, shader)| shader.starts_with(&MAGIC))
    {
        let unwanted = Unwanted { parts: &DEBUG_PARTS_OF_EFFECTS, is_thorough: true };
        let mut new =
            remove(&Frame::nested(shader, depth)?, unwanted, &mut BTreeSet::new(), depth + 1)?.value;
        let length = (new.len() as u32).to_le_bytes();
        if new.len() > shader.len() {
            return Err(Error::malformed(offset, "the parts of this shader overlap"));
        }
        new.resize(shader.len(), 0);
        stripped[offset..][..new.len()].copy_from_slice(&new);
        if let Some(stated) = stripped[..offset]
            .last_chunk_mut()
            .filter(|stated| u32::from_le_bytes(**stated) as usize == shader.len())
        {
            *stated = length;
        }
    }
    Ok(stripped)
}

fn without_comments(part: &[u8]) -> Option<Vec<u8>> {
    let (mut code, rest) = Code::read(part).ok()?;
    code.remove_comments().then(|| [&code.to_bytes(), rest].concat())
}

/// DXC keeps debug information in ILDB, but a tool that assembles IR may leave it in the program.
fn without_debug_info(part: &[u8]) -> Result<Option<Vec<u8>>> {
    const SOURCE: &[u8] = b"dx.source.";
    const DEBUG: &[u8] = b"llvm.dbg.";
    const VERSION_FLAG: &[u8] = b"Debug Info Version";
    let Ok(program) = ProgramView::parse(part) else { return Ok(None) };
    let holds = |name: &[u8]| holds_bits(program.bitcode(), name);
    // The name that every program has shows that names are stored as plain bytes, where a search finds them.
    let is_clean = || holds(b"dx.shaderModel") && ![DEBUG, SOURCE, VERSION_FLAG].into_iter().any(holds);
    if program.bitcode().is_empty() || is_clean() {
        return Ok(None);
    }
    edit_module(part, |module| {
        let mut names = module.named_metadata.iter().map(|named| &module[named.name]);
        let has_any = names.any(|name| name.starts_with(DEBUG) || name.starts_with(SOURCE))
            || module.bodies().any(|(_, body)| body.all_insts().any(|inst| body[inst].location.is_some()));
        module.strip_debug_info();
        module.strip_metadata(|name| name.starts_with(SOURCE));
        Ok(has_any)
    })
}

/// Whether `name` may lie in a stream at any bit. This spares nearly every program being parsed.
fn holds_bits(stream: &[u8], name: &[u8]) -> bool {
    (0..8).any(|shift| {
        let shifted = name.windows(2).map(|pair| (u16::from_le_bytes([pair[0], pair[1]]) >> shift) as u8);
        memmem::find(stream, &shifted.collect::<Vec<_>>()).is_some()
    })
}
