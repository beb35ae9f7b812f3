//! A container's sizes, offsets and digests, and whether its parts decode.

use rustc_hash::FxHashSet;

use crate::dx::rdat::RuntimeData;
use crate::dx::rdef::Reflection;
use crate::dx::{
    Content, Digest, FeatureFlags, FourCc, Frame, ProgramView, PsvInfo, RawPart, RootSignature, ShaderHash,
    Signature, Signing,
};
use crate::inspect::finding::{FIX, Finding, Path, Rule, SIGN, Severity};
use crate::inspect::parts::{CODE_PARTS, INPUT_PARTS, OUTPUT_PARTS, PATCH_PARTS, find_part};

/// A library has a part for each function, and each of those may have level 9 code for two stages.
const REPEATABLE: [FourCc; 2] = [FourCc::LIBF, FourCc::Aon9];

/// All but the header's digest. The frame lies at the start of a file of `length` bytes.
pub(super) fn check(frame: &Frame<'_>, length: usize, findings: &mut Vec<Finding>) {
    // DXIL's validator refuses a frame that Direct3D takes from FXC.
    let strictness = if frame.part(FourCc::DXIL).is_some() { Severity::Error } else { Severity::Warning };
    layout(frame, length, strictness, findings);
    let mut seen = FxHashSet::default();
    for (index, part) in frame.parts().iter().enumerate() {
        let path = Path::part(index);
        if seen.insert(part.name) {
            findings.extend(decoding(frame, part, &path));
            findings.extend(program_size(part, &path));
        } else if !REPEATABLE.contains(&part.name) {
            let repeated = path.key("Name").fault(Rule::Frame, format!("{} is there twice", part.name));
            findings.push(repeated.rated(strictness));
        }
    }
    findings.extend(hash(frame));
}

pub(super) fn digest(frame: &Frame<'_>) -> Option<Finding> {
    let path = Path::root("Header").key("Hash");
    let remark = |message| path.fault(Rule::Digest, message).rated(Severity::Note);
    let finding = match frame.signing() {
        Signing::Signed => return None,
        Signing::Bypass => {
            return Some(remark("is the bypass mark, which only newer runtimes take for a digest"));
        }
        Signing::PreviewBypass => return Some(remark("marks a preview, which runs only in developer mode")),
        Signing::Unsigned => {
            let expected = Digest::of_container(frame.bytes());
            let message =
                format!("is missing, so the runtime rejects the shader; the content makes it {expected}");
            path.fault(Rule::Digest, message).between(frame.digest(), expected)
        }
        Signing::Bytes(stale) => {
            path.differs(Rule::Digest, stale, "the content", Digest::of_container(frame.bytes()))
        }
    };
    // No runtime loads the container inside a PDB.
    let runs =
        find_part(frame, &[FourCc::DXIL, FourCc::RTS0]).or_else(|| find_part(frame, &CODE_PARTS)).is_some();
    Some(finding.mended_by(SIGN).rated(if runs { Severity::Error } else { Severity::Warning }))
}

fn layout(frame: &Frame<'_>, length: usize, strictness: Severity, findings: &mut Vec<Finding>) {
    let header = Path::root("Header");
    let version = frame.version();
    if version != Default::default() {
        let found = format!("{}.{}", version.major, version.minor);
        findings.push(header.key("Version").differs(Rule::Frame, found, "the format", "1.0"));
    }
    let mut in_file_order: Vec<_> = frame.parts().iter().enumerate().collect();
    in_file_order.sort_by_key(|(_, part)| part.offset);
    let mut end = frame.table_end();
    for (index, part) in in_file_order {
        if part.offset != end {
            let source = format!("the end of what precedes {}", part.name);
            let finding =
                header.key("PartOffsets").item(index).differs(Rule::Frame, part.offset, source, end);
            findings.push(finding.rated(if part.offset < end { Severity::Error } else { strictness }));
        }
        end = end.max(part.end());
    }
    let size = header.key("FileSize");
    if frame.file_size() != end {
        findings
            .push(size.differs(Rule::Frame, frame.file_size(), "the last part's end", end).rated(strictness));
    }
    if frame.file_size() != length {
        findings.push(
            size.differs(Rule::Frame, frame.file_size(), "the file's length", length)
                .rated(Severity::Warning),
        );
    }
}

/// Programs and HASH are left to the checks that read them.
fn decoding(frame: &Frame<'_>, part: &RawPart<'_>, path: &Path) -> Option<Finding> {
    fn error_of<T: Content>(frame: &Frame<'_>, name: FourCc) -> Option<crate::Error> {
        frame.read::<T>(name).err()
    }
    let is_signature =
        |name| [&INPUT_PARTS[..], &OUTPUT_PARTS, &PATCH_PARTS].iter().any(|names| names.contains(&name));
    let error_of = match part.name {
        FourCc::SFI0 => error_of::<FeatureFlags>,
        FourCc::PSV0 => error_of::<PsvInfo>,
        FourCc::RTS0 => error_of::<RootSignature>,
        FourCc::RDAT => error_of::<RuntimeData>,
        FourCc::RDEF => error_of::<Reflection>,
        name if is_signature(name) => error_of::<Signature>,
        _ => return None,
    };
    error_of(frame, part.name).map(|error| path.malformed(&error))
}

fn program_size(part: &RawPart<'_>, path: &Path) -> Option<Finding> {
    let program =
        ProgramView::parse(part.data).ok().filter(|_| matches!(part.name, FourCc::DXIL | FourCc::ILDB))?;
    let (found, expected) = (program.size_in_words() as usize, part.data.len() / 4);
    let finding =
        path.key("Program").key("Size").differs(Rule::Frame, found, "the part's size in words", expected);
    let finding = if part.name == FourCc::DXIL { finding.mended_by(FIX) } else { finding };
    (found != expected)
        .then(|| finding.rated(if found > expected { Severity::Error } else { Severity::Warning }))
}

fn hash(frame: &Frame<'_>) -> Option<Finding> {
    let (path, _) = find_part(frame, &[FourCc::HASH])?;
    let hash = match frame.read::<ShaderHash>(FourCc::HASH) {
        Ok(hash) => hash?,
        Err(error) => return Some(path.malformed(&error)),
    };
    let stale = hash.digest.fixed().filter(|_| !hash.includes_source)?;
    let (program, _) = find_part(frame, &[FourCc::DXIL])?;
    let source = format!("the bitcode in {program}");
    Some(
        path.key("Hash")
            .key("Digest")
            .differs(Rule::Hash, stale, source, frame.program()?.digest())
            .mended_by(FIX),
    )
}
