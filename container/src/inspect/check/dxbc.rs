//! One of FXC's programs against its reflection data, signatures and root signature.

use rustc_hash::FxHashSet;

use super::bindings::{check_resources, label};
use crate::dx::rdef::Reflection;
use crate::dx::shex::{Code, RegisterFile};
use crate::dx::{FourCc, Frame, ShaderKind, Signature};
use crate::dxil::{RegisterIndex, Resource};
use crate::inspect::finding::{Finding, Path, REBIND, Rule, Severity};
use crate::inspect::fxc;
use crate::inspect::parts::{CODE_PARTS, INPUT_PARTS, OUTPUT_PARTS, content, find_part};

pub(super) fn check(frame: &Frame<'_>, findings: &mut Vec<Finding>) {
    let Some((path, part)) = find_part(frame, &CODE_PARTS) else { return };
    let path = path.key("Shader");
    let code = match Code::read(part.data) {
        Ok((code, _)) => code,
        Err(error) => return findings.push(path.malformed(&error.rebased(part.data_offset()))),
    };
    let resources: Vec<_> = fxc::declared(&code).into_iter().map(|(resource, _)| resource).collect();
    check_resources(frame, &path, fxc::stage(&code), &resources, findings);
    reflection(frame, &path, &code, &resources, findings);
    // A hull shader's phases, and a library's functions, number their registers by other rules.
    if !matches!(fxc::stage(&code), ShaderKind::Hull | ShaderKind::Library) {
        signature(frame, &INPUT_PARTS, RegisterFile::INPUT, &path, &code, findings);
        signature(frame, &OUTPUT_PARTS, RegisterFile::OUTPUT, &path, &code, findings);
    }
}

/// The runtime does not read RDEF, but applications bind by it.
fn reflection(
    frame: &Frame<'_>,
    path: &Path,
    code: &Code,
    resources: &[Resource],
    findings: &mut Vec<Finding>,
) {
    let Some((part, reflection)) = content::<Reflection>(frame, &[FourCc::RDEF]) else { return };
    let part = part.key("Reflection");
    let numbers = [
        ("MajorVersion", reflection.major_version, code.version.0),
        ("MinorVersion", reflection.minor_version, code.version.1),
    ];
    for (key, found, expected) in numbers.into_iter().filter(|(_, found, expected)| found != expected) {
        let source = format!("the program in {path}");
        findings.push(
            part.key(key).differs(Rule::ProgramHeader, found, source, expected).rated(Severity::Warning),
        );
    }
    let listed: RegisterIndex<()> =
        reflection.bindings.iter().map(|binding| (binding.registers(), ())).collect();
    for resource in resources.iter().filter(|resource| listed.covering(resource.registers()).is_none()) {
        let message = format!("{path} declares {}, but no binding here has that", label(resource));
        findings.push(
            part.key("Bindings").fault(Rule::Binding, message).rated(Severity::Warning).mended_by(REBIND),
        );
    }
}

fn signature(
    frame: &Frame<'_>,
    names: &[FourCc],
    file: RegisterFile,
    path: &Path,
    code: &Code,
    findings: &mut Vec<Finding>,
) {
    let Some((part, signature)) = content::<Signature>(frame, names) else { return };
    let mut known: FxHashSet<_> = signature.parameters.iter().map(|parameter| parameter.register).collect();
    for declaration in
        code.instructions().flatten().take_while(|it| it.is_declaration() || it.operands.is_empty())
    {
        // The register is the last index; a stage that reads several vertices has theirs before it.
        let operand = declaration.operands.first().filter(|operand| operand.file == file);
        if let Some(register) = operand.and_then(|operand| operand.indices().last()?.offset)
            && known.insert(register)
        {
            let letter = file.name().unwrap_or_default();
            let message =
                format!("{path} declares {letter}{register}, but no parameter here has that register");
            findings.push(part.key("Signature").key("Parameters").fault(Rule::Signature, message));
        }
    }
}
