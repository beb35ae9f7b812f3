//! A DXIL program against its header, and against the parts that follow from it.

use serde::Serialize;
use shaderbox_ir::{GlobalId, Module, Table};

use super::compare::{Difference, differences};
use super::{bindings, copies, runtime_data};
use crate::Result;
use crate::dx::{
    Container, Content, FeatureFlags, FourCc, Frame, Part, PsvInfo, ShaderKind, Signature, Signing,
};
use crate::dxil::{Derived, Metadata, ShaderFlags, is_op_function};
use crate::inspect::finding::{FIX, Finding, Path, REBIND_OR_FIX, Rule, Severity};
use crate::inspect::parts::{Modules, content, find_part};
use crate::value::Text;

/// A program that has been read, in its container.
pub(super) struct Program<'a> {
    pub frame: &'a Frame<'a>,
    /// The place of its `Program` key.
    pub path: Path,
    pub module: Module,
    pub derived: Derived,
}

impl Program<'_> {
    /// The program as the other place of a finding.
    pub fn source(&self) -> String {
        format!("the program in {}", self.path)
    }
}

pub(super) fn check(frame: &Frame<'_>, modules: &mut Modules, findings: &mut Vec<Finding>) {
    let Some((path, module)) = modules.take(frame, FourCc::DXIL) else {
        return bindings::check_listed(frame, findings);
    };
    let program = match module.and_then(|module| Ok((Derived::of(&module)?, module))) {
        Ok((derived, module)) => Program { frame, path, module, derived },
        Err(error) => {
            findings.push(path.malformed(&error));
            return bindings::check_listed(frame, findings);
        }
    };
    header(&program, findings);
    flags(&program, findings);
    for function in idle_operations(&program.module) {
        let name = Text::from(program.module.name_of(function));
        let message = format!("`{name}` is declared and never called, which the validator refuses");
        findings.push(program.path.fault(Rule::Declaration, message).rated(Severity::Warning).mended_by(FIX));
    }
    match expected_parts(frame, &program.derived) {
        Ok(expected) => compare_parts(&program, &expected, findings),
        Err(error) => findings.push(program.path.malformed(&error)),
    }
    runtime_data::check(&program, findings);
    bindings::check_program(&program, findings);
    copies::check(&program, modules, findings);
}

fn header(program: &Program<'_>, findings: &mut Vec<Finding>) {
    let Some(view) = program.frame.program() else { return };
    let Metadata { shader_model, dxil_version, .. } = program.derived.metadata;
    if view.kind() != shader_model.stage {
        let path = program.path.key("ShaderKind");
        findings.push(
            path.differs(Rule::ProgramHeader, view.kind(), "`!dx.shaderModel`", shader_model.stage)
                .mended_by(FIX),
        );
    }
    let ((major, minor), (dxil_major, dxil_minor)) = (view.shader_model(), view.dxil_version());
    let numbers = [
        ("MajorVersion", major, "`!dx.shaderModel`", shader_model.version.major, Severity::Error),
        ("MinorVersion", minor, "`!dx.shaderModel`", shader_model.version.minor, Severity::Error),
        ("DXILMajorVersion", dxil_major, "`!dx.version`", dxil_version.major, Severity::Warning),
        ("DXILMinorVersion", dxil_minor, "`!dx.version`", dxil_version.minor, Severity::Warning),
    ];
    for (key, found, source, expected, severity) in numbers {
        if u32::from(found) != expected {
            let finding = program.path.key(key).differs(Rule::ProgramHeader, found, source, expected);
            findings.push(finding.rated(severity).mended_by(FIX));
        }
    }
}

fn flags(program: &Program<'_>, findings: &mut Vec<Finding>) {
    let (stated, derived) = (program.derived.metadata.flags(), program.derived.flags);
    if stated != derived {
        let only_in = |flags: ShaderFlags, other: ShaderFlags, sign: char| {
            ShaderFlags(flags.0 & !other.0).names().map(move |name| format!("{sign}{name}"))
        };
        let changes: Vec<_> = only_in(derived, stated, '+').chain(only_in(stated, derived, '-')).collect();
        let (stated, derived) = (stated.0, derived.0);
        let message = format!(
            "`!dx.entryPoints` states the shader flags {stated}, but the code makes them {derived} ({})",
            changes.join(", ")
        );
        findings.push(program.path.fault(Rule::ShaderFlags, message).between(stated, derived).mended_by(FIX));
    }
}

/// The functions of DXIL operations that nothing calls, as an edit to the code leaves them behind.
pub(in crate::inspect) fn idle_operations(module: &Module) -> Vec<GlobalId> {
    let mut is_called = Table::filled(module.global_count(), false);
    for (_, body) in module.bodies() {
        body.all_insts().filter_map(|inst| body[inst].callee()).for_each(|callee| is_called[callee] = true);
    }
    module.functions().filter(|function| !is_called[*function] && is_op_function(module, *function)).collect()
}

/// A container of the parts that follow from the program.
pub(in crate::inspect) fn expected_parts(frame: &Frame<'_>, derived: &Derived) -> Result<Vec<u8>> {
    let mut parts = derived.parts();
    // Builds that state no validator, or 1.10 and later, differ in how much they add to version 3.
    if !derived.metadata.validator_before(10)
        && let Some((_, stored)) = content::<PsvInfo>(frame, &[FourCc::PSV0])
        && (stored.version >= 3 || derived.metadata.validator_version.major == 0)
        && let Some(part) = parts.iter_mut().find(|part| part.name == FourCc::PSV0)
    {
        part.psv_info = derived.psv_info(stored.version).map(|info| PsvInfo { data: stored.data, ..info });
    }
    unsigned(parts)
}

fn unsigned(parts: Vec<Part>) -> Result<Vec<u8>> {
    let mut container = Container { parts, ..Container::default() };
    container.header.hash = Signing::Unsigned;
    container.to_bytes()
}

fn compare_parts(program: &Program<'_>, expected: &[u8], findings: &mut Vec<Finding>) {
    let Ok(expected) = Frame::parse(expected) else { return };
    for part in expected.parts() {
        let Some((path, stored)) = find_part(program.frame, &[part.name]) else {
            let message = format!("there is no {}, which {} calls for", part.name, program.source());
            findings.push(Path::root("Parts").fault(Rule::Frame, message).mended_by(FIX));
            continue;
        };
        if stored.data == part.data {
            continue;
        }
        let (rule, fields) = match part.name {
            FourCc::SFI0 => {
                (Rule::Features, fields_of::<FeatureFlags>(program, &expected, part.name, path.key("Flags")))
            }
            FourCc::PSV0 => (Rule::Psv, psv_fields(program, &expected, path.key("PSVInfo"), findings)),
            name => {
                (Rule::Signature, fields_of::<Signature>(program, &expected, name, path.key("Signature")))
            }
        };
        match fields {
            Some(fields) if fields.is_empty() => {
                let message =
                    format!("{} says what the program does, but not in the validator's layout", part.name);
                findings.push(path.fault(rule, message).rated(Severity::Warning).mended_by(FIX));
            }
            fields => findings.extend(fields.into_iter().flatten().map(|field| field.finding(rule, program))),
        }
    }
    if let Some((path, _)) = find_part(program.frame, &[FourCc::PSG1])
        && has_stray_patch_signature(program.frame, &expected, &program.derived.metadata)
    {
        let message =
            format!("{} has no patch constants and no outputs for each primitive", program.source());
        findings.push(path.fault(Rule::Signature, message).mended_by(FIX));
    }
}

/// Whether `frame` has a PSG1 that is not among the `expected` parts. Outside a library an empty one may stay.
pub(in crate::inspect) fn has_stray_patch_signature(
    frame: &Frame<'_>,
    expected: &Frame<'_>,
    metadata: &Metadata,
) -> bool {
    let has_parameters =
        || content::<Signature>(frame, &[FourCc::PSG1]).is_some_and(|(_, it)| !it.parameters.is_empty());
    expected.part(FourCc::PSG1).is_none()
        && (metadata.shader_model.stage == ShaderKind::Library || has_parameters())
}

impl Difference {
    pub(super) fn finding(self, rule: Rule, program: &Program<'_>) -> Finding {
        let is_binding = self.path.to_string().contains(".Resources");
        let finding = self.path.differs(rule, self.found, program.source(), self.expected);
        finding.mended_by(if is_binding { REBIND_OR_FIX } else { FIX })
    }
}

/// The differing fields of a part, unless it does not decode.
fn fields_of<T: Content + Serialize>(
    program: &Program<'_>,
    expected: &Frame<'_>,
    name: FourCc,
    path: Path,
) -> Option<Vec<Difference>> {
    Some(differences::<T>(&path, &program.frame.read(name).ok()??, &expected.read(name).ok()??))
}

/// A wrong version is one finding, and then the fields are compared at the stored version.
fn psv_fields(
    program: &Program<'_>,
    expected: &Frame<'_>,
    path: Path,
    findings: &mut Vec<Finding>,
) -> Option<Vec<Difference>> {
    let stored: PsvInfo = program.frame.read(FourCc::PSV0).ok()??;
    let version = expected.read::<PsvInfo>(FourCc::PSV0).ok()??.version;
    // Version 0 takes its stage from the program, so the expected part is read beside the same one.
    let psv = Part { psv_info: program.derived.psv_info(stored.version), ..Part::named(FourCc::PSV0) };
    let dxil = Part::raw(FourCc::DXIL, program.frame.part(FourCc::DXIL)?.data);
    let rebuilt = unsigned(vec![psv, dxil]).ok()?;
    let fields = fields_of::<PsvInfo>(program, &Frame::parse(&rebuilt).ok()?, FourCc::PSV0, path.clone())?;
    if stored.version == version {
        return Some(fields);
    }
    let source =
        format!("validator version {} in {}", program.derived.metadata.validator_version, program.path);
    findings
        .push(path.key("Version").differs(Rule::PsvVersion, stored.version, source, version).mended_by(FIX));
    Some(fields).filter(|fields| !fields.is_empty())
}
