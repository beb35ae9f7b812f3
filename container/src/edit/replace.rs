//! Setting or adding a part.

use rustc_hash::FxHashSet;

use super::editor::{Editor, with_bitcode};
use crate::dx::{Container, FourCc, Frame, MAGIC, Part, ReadOptions};
use crate::inspect::{Severity, check_parts};
use crate::value::Data;
use crate::{Error, Outcome, Result};

const BITCODE_MAGIC: &[u8] = b"BC\xC0\xDE";

/// Sets the part `name` of a container, or adds it.
///
/// `source` is the part's bytes, or another container that has such a part. For a program it may be bare
/// bitcode. The warnings say where the new part is malformed, or at odds with the others.
pub fn replace(shader: &[u8], name: FourCc, source: &[u8]) -> Result<Outcome<Vec<u8>>> {
    let frame = super::container(shader, "parts")?;
    let name = super::meant(&frame, name);
    let content = content(&frame, name, source)?;
    let mut editor = Editor::new(&frame);
    editor.warnings.extend(doubts(name, &content)?);
    let parts = &mut editor.container.parts;
    let count = parts.iter().filter(|part| part.name == name).count();
    if count > 1 {
        editor
            .warnings
            .push(Error::invalid(format!("there are {count} {name} parts, and the first is replaced")));
    }
    match parts.iter_mut().find(|part| part.name == name) {
        Some(part) => part.data = Some(Data(content)),
        None => {
            // The validator wants PRIV last, since its size need not be a multiple of four.
            let private = parts.last().is_some_and(|part| part.name == FourCc::PRIV);
            parts.insert(parts.len() - usize::from(private), Part::raw(name, &content));
        }
    }
    let mut outcome = editor.finish()?;
    if name.is_known() && !matches!(name, FourCc::PRIV | FourCc::ILDN | FourCc::VERS | FourCc::SRCI) {
        outcome.warnings.extend(new_conflicts(shader, &outcome.value));
    }
    Ok(outcome)
}

fn content(frame: &Frame<'_>, name: FourCc, source: &[u8]) -> Result<Vec<u8>> {
    if matches!(name, FourCc::DXIL | FourCc::ILDB | FourCc::STAT) && source.starts_with(BITCODE_MAGIC) {
        let program = frame.part(name).or(frame.part(FourCc::DXIL));
        let program = program.ok_or_else(|| {
            Error::invalid("bare bitcode needs a program's header, and this shader has none to lend")
        })?;
        return with_bitcode(program.data, source.to_vec());
    }
    let may_be_container = !name.is_known() || matches!(name, FourCc::LIBF | FourCc::PRIV);
    match Frame::parse(source).map(|other| other.part(name)) {
        Ok(Some(part)) => Ok(part.data.to_vec()),
        Ok(None) if !may_be_container => {
            Err(Error::invalid(format!("the file to take {name} from is a container without that part")))
        }
        Err(fault) if !may_be_container && source.starts_with(&MAGIC) => {
            Err(Error::invalid(format!("the file to take {name} from is a damaged container: {fault}")))
        }
        _ => Ok(source.to_vec()),
    }
}

/// Why the bytes would not read as a part of this name.
fn doubts(name: FourCc, content: &[u8]) -> Result<Vec<Error>> {
    let alone = Container { parts: vec![Part::raw(name, content)], ..Container::default() }.to_bytes()?;
    let faults = Container::read(&alone, ReadOptions { raw: true, ..ReadOptions::default() })?.warnings;
    let doubt = |fault: &Error| {
        let cause = fault.message().split_once(": ").map_or(fault.message(), |(_, cause)| cause);
        Error::invalid(format!("the new bytes do not read as {name}: {cause}"))
    };
    Ok(faults.iter().map(doubt).collect())
}

/// Where the parts of `after` are at odds, and those of `before` were not.
fn new_conflicts(before: &[u8], after: &[u8]) -> Vec<Error> {
    let mut findings = check_parts(after);
    findings.retain(|finding| finding.severity != Severity::Note);
    if !findings.is_empty() {
        let known: FxHashSet<_> = check_parts(before).into_iter().map(|finding| finding.message).collect();
        findings.retain(|finding| !known.contains(&finding.message));
    }
    findings.iter().map(Error::from).collect()
}
