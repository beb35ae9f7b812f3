//! Bindings against one another, against their handles, and against the root signature.

use super::dxil::Program;
use super::root_signature::Coverage;
use crate::dx::{FeatureFlags, FourCc, Frame, PsvInfo, RootSignature, ShaderKind};
use crate::dxil::{Handle, Op, Resource, overlaps};
use crate::inspect::finding::{Finding, Path, REBIND, Rule, Severity};
use crate::inspect::parts::{content, listed_resource, shortened};
use crate::value::Text;

const COVER: &str =
    "`shaderbox rebind` moves a binding, and `shaderbox replace --part RTS0` sets another root signature";

/// A resource as a message names it: ``u3,space1 (`out`)``.
pub(super) fn label(resource: &Resource) -> String {
    let registers = resource.registers();
    if resource.name.is_empty() {
        registers.to_string()
    } else {
        format!("{registers} (`{}`)", Text::from(shortened(&resource.name)))
    }
}

pub(super) fn check_program(program: &Program<'_>, findings: &mut Vec<Finding>) {
    let metadata = &program.derived.metadata;
    check_resources(program.frame, &program.path, metadata.shader_model.stage, &metadata.resources, findings);
    findings.extend(
        program.derived.resources.handles().iter().filter_map(|handle| stray_handle(program, *handle)),
    );
    heap_access(program, findings);
}

/// Where there is no program to read, PSV0 is all that states the bindings.
pub(super) fn check_listed(frame: &Frame<'_>, findings: &mut Vec<Finding>) {
    let Some((path, psv)) = content::<PsvInfo>(frame, &[FourCc::PSV0]) else { return };
    let resources: Vec<_> = psv.resources.iter().filter_map(listed_resource).collect();
    let stage = psv.shader_stage.unwrap_or(ShaderKind::Invalid);
    check_resources(frame, &path.key("PSVInfo").key("Resources"), stage, &resources, findings);
}

/// What holds for the resources of either compiler's program, which lies at `path`.
pub(super) fn check_resources(
    frame: &Frame<'_>,
    path: &Path,
    stage: ShaderKind,
    resources: &[Resource],
    findings: &mut Vec<Finding>,
) {
    // A library's functions may each use one of two resources that share a register.
    let severity = if stage == ShaderKind::Library { Severity::Warning } else { Severity::Error };
    for (first, second) in overlaps(resources.iter().map(Resource::registers)) {
        let message = format!("{} overlaps {}", label(&resources[second]), label(&resources[first]));
        findings.push(path.fault(Rule::Overlap, message).rated(severity).mended_by(REBIND));
    }
    if let Some((root_path, root)) = content::<RootSignature>(frame, &[FourCc::RTS0]) {
        let coverage = Coverage::new(&root, stage);
        for resource in resources {
            if let Some(fault) = coverage.fault(resource.registers(), resource.psv_type()) {
                let message = format!("{path} binds {}, but {fault}", label(resource));
                findings.push(
                    root_path.key("RootSignature").fault(Rule::RootSignature, message).mended_by(COVER),
                );
            }
        }
    }
}

/// Which argument of a call that makes a handle is the register's number. A library's handles have none:
/// they name their resource by its symbol, and count from its start.
pub(crate) fn register_argument(op: Op) -> Option<usize> {
    match op {
        Op::CreateHandle => Some(3),
        Op::CreateHandleFromBinding => Some(2),
        _ => None,
    }
}

/// A handle repeats its resource's registers, so an edit to one can leave the other behind.
fn stray_handle(program: &Program<'_>, Handle { site, binding }: Handle) -> Option<Finding> {
    let module = &program.module;
    let call = site.instruction(module);
    let op = Op::of_call(module, call)?;
    let index = module.int_value(*call.operands.get(register_argument(op)?)?);
    let fault = match binding.map(|binding| &program.derived.resources.bindings()[binding].resource) {
        // Old compilers chose the resource's id with a phi.
        None if op == Op::CreateHandle && module.int_value(call.operands[2]).is_none() => return None,
        None => "names a resource that `!dx.resources` does not have".to_owned(),
        Some(resource) => {
            let range = u64::from(resource.lower_bound)..=resource.upper_bound().into();
            let index = index.filter(|index| !range.contains(index))?;
            format!("takes register {index} of {}", label(resource))
        }
    };
    Some(program.path.fault(Rule::Binding, format!("a call of {} {fault}", op.name())).mended_by(REBIND))
}

fn heap_access(program: &Program<'_>, findings: &mut Vec<Finding>) {
    let Some((path, root)) = content::<RootSignature>(program.frame, &[FourCc::RTS0]) else { return };
    let heaps = [
        (
            FeatureFlags::ResourceDescriptorHeapIndexing,
            root.cbv_srv_uav_heap_directly_indexed,
            "CBVSRVUAVHeapDirectlyIndexed",
        ),
        (
            FeatureFlags::SamplerDescriptorHeapIndexing,
            root.sampler_heap_directly_indexed,
            "SamplerHeapDirectlyIndexed",
        ),
    ];
    for (feature, is_allowed, key) in heaps {
        if program.derived.flags.features().contains(feature) && !is_allowed {
            let source = format!("the use of the heap by {}", program.source());
            let finding =
                path.key("RootSignature").key(key).differs(Rule::RootSignature, false, source, true);
            findings.push(finding.rated(Severity::Warning));
        }
    }
}
