//! ILDB and STAT, which repeat the program for debuggers and for reflection.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use shaderbox_ir::{Body, ConstantKind, Inst, InstId, Module, Op, Table, Value};

use super::bindings::label;
use super::dxil::Program;
use crate::dx::{FourCc, ProgramView};
use crate::dxil::Resource;
use crate::inspect::finding::{Finding, Rule, STRIP, Severity};
use crate::inspect::program::{find_part, read_module};
use crate::value::Text;

pub(super) fn check(program: &Program<'_>, findings: &mut Vec<Finding>) {
    for name in [FourCc::STAT, FourCc::ILDB] {
        let Some((path, part)) = find_part(program.frame, &[name]) else { continue };
        // FXC's STAT, which a converted shader may keep, holds counts and no program.
        if name == FourCc::STAT && ProgramView::parse(part.data).is_err() {
            continue;
        }
        let path = path.key("Program");
        let copy = match read_module(part) {
            Ok(copy) => copy,
            Err(error) => {
                findings.push(path.malformed(&error).rated(Severity::Warning).mended_by(STRIP));
                continue;
            }
        };
        for (found, expected) in moved_resources(&copy, program) {
            let message = format!("{name} binds {found}, but {} binds it at {expected}", program.source());
            let finding =
                path.fault(Rule::StaleCopy, message).between(found, expected).rated(Severity::Warning);
            findings.push(finding.mended_by(STRIP));
        }
        if let Some(function) = changed_function(&copy, &program.module).filter(|_| name == FourCc::ILDB) {
            let message = format!(
                "the instructions of `{function}` are no longer those of {}, so a debugger shows other code",
                program.source()
            );
            findings.push(path.fault(Rule::StaleCopy, message).rated(Severity::Note).mended_by(STRIP));
        }
    }
}

/// Each resource that the copy binds elsewhere: its registers there, and in the program.
fn moved_resources(copy: &Module, program: &Program<'_>) -> Vec<(String, String)> {
    let resources = program.derived.metadata.resources.iter();
    let by_id: FxHashMap<_, _> = resources.map(|it| ((it.class, it.id), it.registers())).collect();
    let moved = |copied: &Resource| {
        let registers = by_id.get(&(copied.class, copied.id)).filter(|it| **it != copied.registers())?;
        Some((label(copied), registers.to_string()))
    };
    Resource::read_all(copy).unwrap_or_default().iter().filter_map(moved).collect()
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
        Op::Call(call) => module.name_of(call.callee).hash(state),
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
