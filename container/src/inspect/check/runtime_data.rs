//! A library's RDAT against its program: the bindings, and each function's features and threads.

use rustc_hash::FxHashMap;
use shaderbox_ir::Module;

use super::compare::differences;
use super::dxil::Program;
use crate::dx::rdat::{Function, NodeAttributeKind, RuntimeData};
use crate::dx::{FeatureFlags, FourCc};
use crate::dxil::{Derived, ShaderFlags};
use crate::inspect::finding::{Finding, Rule};
use crate::inspect::parts::{content, unmangled};

/// Old validators set these for reasons that lie outside a function.
const AS_STATED: FeatureFlags =
    FeatureFlags(FeatureFlags::Raytracing_Tier_1_1.0 | FeatureFlags::WriteableMSAATextures.0);

pub(super) fn check(program: &Program<'_>, findings: &mut Vec<Finding>) {
    let Some((path, stored)) = content::<RuntimeData>(program.frame, &[FourCc::RDAT]) else { return };
    let path = path.key("RuntimeData");
    let mut expected = stored.clone();
    follow_program(&mut expected, &program.module, &program.derived);
    if expected != stored {
        findings.extend(
            differences(&path, &stored, &expected)
                .into_iter()
                .map(|it| it.finding(Rule::RuntimeData, program)),
        );
    }
    let counts = [
        ("Resources", stored.resources.len(), program.derived.metadata.resources.len()),
        ("Functions", stored.functions.len(), program.module.bodies().count()),
    ];
    for (key, found, expected) in counts.into_iter().filter(|(_, found, expected)| found != expected) {
        let message = format!("lists {found}, but {} has {expected}", program.source());
        findings.push(path.key(key).fault(Rule::RuntimeData, message).between(found, expected));
    }
    for (index, Function { name, .. }) in expected.functions.iter().enumerate() {
        if program.module.find_global(&**name).is_none() {
            let message = format!("is `{name}`, but {} has no such function", program.source());
            findings.push(path.key("Functions").item(index).key("Name").fault(Rule::RuntimeData, message));
        }
    }
}

/// Gives `data` the names, registers, features and thread counts that the program has.
pub(in crate::inspect) fn follow_program(data: &mut RuntimeData, module: &Module, derived: &Derived) {
    follow_names(&mut data.functions, module);
    let metadata = &derived.metadata;
    let registers: FxHashMap<_, _> =
        metadata.resources.iter().map(|it| ((it.class, it.id), it.registers())).collect();
    for resource in &mut data.resources {
        if let Some(registers) = registers.get(&(resource.class, resource.id)) {
            (resource.space, resource.lower_bound, resource.upper_bound) =
                (registers.space, registers.first, registers.last);
        }
    }
    let flags = ShaderFlags::by_function(module, metadata, &derived.resources);
    let threads: FxHashMap<_, _> =
        metadata.entry_points.iter().filter_map(|it| it.function.zip(it.threads)).collect();
    for function in &mut data.functions {
        let Some(id) = module.find_global(&*function.name) else { continue };
        let kept = if metadata.is_known() { AS_STATED.0 | function.features.unnamed() } else { u64::MAX };
        function.features = FeatureFlags(flags[id].features().0 | function.features.0 & kept);
        if let Some((stated, threads)) = stated_threads(function).zip(threads.get(&id)) {
            *stated = threads.to_vec();
        }
    }
}

/// RDAT lists functions in the program's order, which tells what a renamed one is now called.
fn follow_names(functions: &mut [Function], module: &Module) {
    let names: Vec<_> = module.bodies().map(|(id, _)| module.name_of(id)).collect();
    let is_in_step = |(function, &name): (&Function, &&[u8])| {
        *function.name == *name || module.find_global(&*function.name).is_none()
    };
    if functions.len() != names.len() || !functions.iter().zip(&names).all(is_in_step) {
        return;
    }
    for (function, name) in functions.iter_mut().zip(names).filter(|(old, new)| *old.name != **new) {
        (function.name, function.unmangled_name) = (name.into(), unmangled(name).into());
    }
}

fn stated_threads(function: &mut Function) -> Option<&mut Vec<u32>> {
    let mut attributes = function.node.iter_mut().flat_map(|node| node.attributes.iter_mut().flatten());
    let places = [
        attributes
            .find(|attribute| attribute.kind == NodeAttributeKind::NumThreads)
            .map(|attribute| &mut attribute.size),
        function.compute.as_mut().map(|info| &mut info.num_threads),
        function.mesh.as_mut().map(|info| &mut info.num_threads),
        function.amplification.as_mut().map(|info| &mut info.num_threads),
    ];
    places.into_iter().flatten().next()?.as_mut()
}
