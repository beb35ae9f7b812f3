//! ILDB and STAT, which repeat the program for debuggers and for reflection.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use shaderbox_ir::{Body, ConstantKind, Inst, InstId, Module, Op, Table, Value};

use super::bindings::label;
use super::dxil::Program;
use crate::dx::FourCc;
use crate::dxil::{EntryPoint, Metadata, Resource};
use crate::inspect::finding::{FIX, Finding, REBIND_OR_STRIP, Rule, STRIP, Severity};
use crate::inspect::parts::{Modules, shortened};
use crate::value::Text;

pub(in crate::inspect) const COPIES: [FourCc; 2] = [FourCc::STAT, FourCc::ILDB];

pub(super) fn check(program: &Program<'_>, modules: &mut Modules, findings: &mut Vec<Finding>) {
    for name in COPIES {
        let Some((path, copy)) = modules.take(program.frame, name) else { continue };
        let copy = match copy {
            Ok(copy) => copy,
            Err(error) => {
                findings.push(path.malformed(&error).rated(Severity::Warning).mended_by(STRIP));
                continue;
            }
        };
        let stated = Metadata::read(&copy).unwrap_or_default();
        let stale = |message: String| path.fault(Rule::StaleCopy, message).rated(Severity::Warning);
        for (found, expected) in moved_resources(&stated, program) {
            let message = format!("{name} binds {found}, but {} binds it at {expected}", program.source());
            findings.push(stale(message).between(found, expected).mended_by(REBIND_OR_STRIP));
        }
        for (index, expected) in stale_threads(&stated, &program.derived.metadata) {
            let entry = &stated.entry_points[index];
            let [found, expected] =
                [entry.threads.unwrap_or_default(), expected].map(|[x, y, z]| format!("{x} x {y} x {z}"));
            let message = format!(
                "{name} gives `{}` {found} threads, but {} gives it {expected}",
                entry.name,
                program.source()
            );
            findings.push(stale(message).between(found, expected).mended_by(FIX));
        }
        if name == FourCc::ILDB
            && let Some(function) = changed_function(&copy, &program.module)
        {
            let message = format!(
                "the instructions of `{function}` are no longer those of {}, so a debugger shows other code",
                program.source()
            );
            findings.push(stale(message).rated(Severity::Note).mended_by(STRIP));
        }
    }
}

/// Each resource that the copy binds elsewhere: its registers there, and in the program.
fn moved_resources(copy: &Metadata, program: &Program<'_>) -> Vec<(String, String)> {
    let resources = program.derived.metadata.resources.iter();
    let by_id: FxHashMap<_, _> = resources.map(|it| ((it.class, it.id), it.registers())).collect();
    let moved = |copied: &Resource| {
        let registers = by_id.get(&(copied.class, copied.id)).filter(|it| **it != copied.registers())?;
        Some((label(copied), registers.to_string()))
    };
    copy.resources.iter().filter_map(moved).collect()
}

/// The index of each entry point that has other thread counts in the copy, with the program's.
pub(in crate::inspect) fn stale_threads(copy: &Metadata, program: &Metadata) -> Vec<(usize, [u32; 3])> {
    let by_name: FxHashMap<_, _> =
        program.entry_points.iter().filter_map(|entry| Some((&entry.name, entry.threads?))).collect();
    let stale = |(index, entry): (usize, &EntryPoint)| {
        let threads = *by_name.get(&entry.name)?;
        (entry.threads? != threads).then_some((index, threads))
    };
    copy.entry_points.iter().enumerate().filter_map(stale).collect()
}

/// The first function of `module` that `copy` lacks, or has with other instructions.
fn changed_function(copy: &Module, module: &Module) -> Option<Text> {
    module.bodies().find_map(|(function, body)| {
        let name = module.name_of(function);
        let copied = copy.find_global(name).and_then(|function| copy[function].body());
        (copied.map(|copied| fingerprint(copy, copied)) != Some(fingerprint(module, body)))
            .then(|| name.into())
    })
}

/// A hash of the instructions and their operands, without names, metadata or debug calls.
fn fingerprint(module: &Module, body: &Body) -> u64 {
    let is_code = |inst: &InstId| {
        !body[*inst].callee().is_some_and(|callee| module.name_of(callee).starts_with(b"llvm.dbg."))
    };
    let mut positions = Table::filled(body.inst_count(), 0u32);
    (0..).zip(body.all_insts().filter(is_code)).for_each(|(position, inst)| positions[inst] = position);
    let state = &mut FxHasher::default();
    for inst in body.all_insts().filter(is_code).map(|inst| &body[inst]) {
        hash_operation(module, inst, state);
        for operand in &inst.operands {
            match *operand {
                Value::Inst(inst) => positions[inst].hash(state),
                Value::Const(constant) => hash_constant(module, &module[constant].kind, state),
                Value::Param(_) | Value::Block(_) => operand.hash(state),
                Value::Metadata(_) => {}
            }
        }
    }
    state.finish()
}

fn hash_operation(module: &Module, inst: &Inst, state: &mut FxHasher) {
    (inst.op.keyword(), inst.flags, module[inst.ty].bits()).hash(state);
    match inst.op {
        Op::Cmp(predicate) => predicate.hash(state),
        Op::AtomicRmw(operation, _) => operation.hash(state),
        Op::ExtractValue(path) | Op::InsertValue(path) => module[path].hash(state),
        Op::Call(call) => shortened(module.name_of(call.callee)).hash(state),
        _ => {}
    }
}

/// Numbers, and structs of numbers such as a handle's registers. Addresses all count as one.
fn hash_constant(module: &Module, kind: &ConstantKind, state: &mut FxHasher) {
    const MOST_MEMBERS: usize = 16;
    match kind {
        ConstantKind::Int(bits) | ConstantKind::Float(bits) => bits.hash(state),
        ConstantKind::Aggregate(members) => {
            members.iter().take(MOST_MEMBERS).for_each(|member| module.int_value(*member).hash(state));
        }
        _ => {}
    }
}
