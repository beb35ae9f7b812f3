//! Setting or adding a part.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use shaderbox_ir::bitcode;

use crate::dx::editor::{Editor, WrongDigests, try_decoding, with_bitcode};
use crate::dx::{FourCc, Frame, MAGIC, ProgramView};
use crate::inspect::{Rule, Severity, check_all_but_digest};
use crate::{Error, Outcome, Result};

/// Sets the part `name` of a container, or adds it.
///
/// `source` is the part's bytes, or another container that has such a part. For a program it may be bare
/// bitcode. The warnings say where the new part is malformed, or at odds with the others.
pub fn replace(shader: &[u8], name: FourCc, source: &[u8]) -> Result<Outcome<Vec<u8>>> {
    let frame = super::container(shader, "parts")?;
    let name = super::meant(&frame, name);
    let content = content(&frame, name, source)?;
    let mut editor = Editor::new(&frame);
    let fault = try_decoding(&frame, name, &content).err();
    editor.warnings.extend(
        fault
            .as_ref()
            .map(|fault| Error::invalid(format!("the new bytes do not read as {name}: {}", fault.message()))),
    );
    if let count @ 2.. = frame.parts().iter().filter(|part| part.name == name).count() {
        let message = format!("there are {count} {name} parts, and the first is replaced");
        editor.warnings.push(Error::invalid(message));
    }
    // The validator wants PRIV last, since its size need not be a multiple of four.
    let ends_with_private = frame.parts().last().is_some_and(|part| part.name == FourCc::PRIV);
    editor.set(name, content, frame.parts().len() - usize::from(ends_with_private));
    let mut outcome = editor.finish(WrongDigests::Keep)?;
    if fault.is_none()
        && name.is_known()
        && !matches!(name, FourCc::PRIV | FourCc::ILDN | FourCc::VERS | FourCc::SRCI)
    {
        outcome.warnings.extend(new_conflicts(shader, &outcome.value));
    }
    Ok(outcome)
}

/// The bytes that `source` gives the part `name`.
fn content<'a>(frame: &Frame<'_>, name: FourCc, source: &'a [u8]) -> Result<Cow<'a, [u8]>> {
    if matches!(name, FourCc::DXIL | FourCc::ILDB | FourCc::STAT) && source.starts_with(&bitcode::MAGIC) {
        let program = frame.part(name).or(frame.part(FourCc::DXIL));
        let program = program.ok_or_else(|| {
            Error::invalid("bare bitcode needs a program's header, and this shader has none to lend")
        })?;
        return with_bitcode(program.data, source.to_vec()).map(Cow::Owned);
    }
    let may_be_container = !name.is_known() || matches!(name, FourCc::LIBF | FourCc::PRIV);
    match Frame::parse(source).map(|other| other.part(name)) {
        Ok(Some(part)) => Ok(part.data.into()),
        Ok(None) if !may_be_container => {
            Err(Error::invalid(format!("the file to take {name} from is a container without that part")))
        }
        Err(fault) if !may_be_container && source.starts_with(&MAGIC) => {
            Err(Error::invalid(format!("the file to take {name} from is a damaged container: {fault}")))
        }
        // With `--in-place`, a wrong file here would be the end of the shader's code.
        _ if matches!(name, FourCc::DXIL | FourCc::ILDB) && ProgramView::parse(source).is_err() => {
            Err(Error::invalid(format!(
                "the file to take {name} from is no program; give bitcode, a container, or the bytes of such a part"
            )))
        }
        _ => Ok(source.into()),
    }
}

/// What `check` finds in the parts of `after`, and did not in those of `before`.
fn new_conflicts(before: &[u8], after: &[u8]) -> Vec<Error> {
    let mut findings = check_all_but_digest(after);
    findings.retain(|finding| finding.severity != Severity::Note && finding.rule != Rule::Frame);
    if !findings.is_empty() {
        let known: FxHashSet<_> =
            check_all_but_digest(before).into_iter().map(|finding| finding.message).collect();
        findings.retain(|finding| !known.contains(&finding.message));
    }
    findings.iter().map(Error::from).collect()
}
