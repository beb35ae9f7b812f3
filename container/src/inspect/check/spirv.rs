//! A SPIR-V module's instruction stream, bound and ids.

use crate::inspect::finding::{FIX, Finding, Path, Rule, Severity};
use crate::inspect::spirv_index::{Index, Variable};
use crate::spirv::{Decoder, Id, IdMap, Instruction, Module};

const FIRST_VERSION: u32 = 0x0001_0000;

pub(super) fn check(bytes: &[u8], findings: &mut Vec<Finding>) {
    let module = match Module::parse(bytes) {
        Ok(module) => module,
        Err(error) => return findings.push(Path::root("Header").malformed(&error)),
    };
    if module.version < FIRST_VERSION {
        let message = format!("{:#X} is from before SPIR-V 1.0, whose opcodes were others", module.version);
        return findings.push(Path::root("Header").key("Version").fault(Rule::Malformed, message));
    }
    let least = ids(&module, findings);
    if u64::from(module.bound) < least {
        let finding =
            Path::root("Header").key("Bound").differs(Rule::Bound, module.bound, "the largest id", least);
        findings.push(finding.mended_by(FIX));
    }
    if !module.tail.is_empty() {
        let (offset, length) = (module.tail_offset(), module.tail.len());
        let message = format!("the {length} bytes from byte {offset} on are not a whole instruction");
        findings.push(Path::root("Data").fault(Rule::Malformed, message));
    }
    shared_bindings(&module, findings);
}

/// One more than the largest id, where ids can be told.
pub(in crate::inspect) fn least_bound(module: &Module<'_>) -> u32 {
    if module.version < FIRST_VERSION {
        0
    } else {
        ids(module, &mut Vec::new()).try_into().unwrap_or(u32::MAX)
    }
}

/// Checks that each id is defined once, and returns one more than the largest.
fn ids(module: &Module<'_>, findings: &mut Vec<Finding>) -> u64 {
    let fault = |rule, instruction: Instruction<'_>, what: String| {
        let name = instruction.op().name().unwrap_or("the instruction");
        Path::root("Instructions").fault(rule, format!("{name} at byte {} {what}", instruction.offset()))
    };
    let mut is_defined = IdMap::<bool>::new(module.words.len());
    let mut largest = 0;
    let mut unknown = None;
    for instruction in module.instructions() {
        if instruction.op().name().is_none() {
            unknown = unknown.or(Some(instruction));
        }
        let Some(id) = instruction.result() else { continue };
        largest = largest.max(id);
        if id == 0 {
            findings.push(fault(Rule::Id, instruction, "defines %0, and ids start at 1".into()));
        } else if std::mem::replace(is_defined.get_mut(id), true) {
            findings.push(fault(Rule::Id, instruction, format!("defines %{id} a second time")));
        }
    }
    if let Some(instruction) = unknown {
        let what = format!("has the unknown opcode {}, and may define any id", instruction.op().0);
        findings.push(fault(Rule::Malformed, instruction, what).rated(Severity::Warning));
    }
    let severity = if unknown.is_some() { Severity::Warning } else { Severity::Error };
    let decoder = Decoder::new(module);
    for instruction in module.instructions() {
        let mut used = |id: Id| {
            // Each undefined id is reported at its first use.
            if !is_defined.get(id) {
                *is_defined.get_mut(id) = true;
                largest = largest.max(id);
                findings.push(
                    fault(Rule::Id, instruction, format!("uses %{id}, which nothing defines"))
                        .rated(severity),
                );
            }
        };
        match decoder.operands(instruction) {
            Some(operands) => operands.iter().filter_map(|operand| operand.id()).for_each(&mut used),
            None if instruction.op().name().is_some() => {
                findings.push(fault(
                    Rule::Malformed,
                    instruction,
                    "does not have the operands that it takes".into(),
                ));
            }
            None => {}
        }
    }
    u64::from(largest) + 1
}

/// Vulkan lets variables alias a descriptor, but more often two registers fell on one binding.
fn shared_bindings(module: &Module<'_>, findings: &mut Vec<Finding>) {
    let index = Index::new(module);
    let mut bound: Vec<_> =
        index.variables().filter_map(|variable| Some((index.binding(variable.id)?, variable))).collect();
    bound.sort_by_key(|(binding, _)| *binding);
    let label = |variable: &Variable| match index.variable_name(variable) {
        name if name.is_empty() => format!("%{}", variable.id),
        name => format!("%{} (`{name}`)", variable.id),
    };
    for [((set, binding), first), (other, second)] in bound.array_windows() {
        if (*set, *binding) == *other {
            let message =
                format!("{} and {} share set {set}, binding {binding}", label(first), label(second));
            findings.push(Path::root("Instructions").fault(Rule::Overlap, message).rated(Severity::Note));
        }
    }
}
