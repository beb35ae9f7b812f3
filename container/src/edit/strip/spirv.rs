//! Removing debug instructions from SPIR-V.

use rustc_hash::FxHashSet;

use super::Stripped;
use crate::spirv::grammar::Class;
use crate::spirv::{Decoder, Id, Instruction, Module, Op, OperandKind};

/// The sets of extended instructions that only describe the source.
fn is_debug_set(name: &[u8]) -> bool {
    matches!(name, b"DebugInfo" | b"SPIRV.debug")
        || name.starts_with(b"OpenCL.DebugInfo.")
        || name.starts_with(b"NonSemantic.Shader.DebugInfo.")
}

/// The set and the operands of an extended instruction.
fn extended(instruction: Instruction<'_>) -> Option<(Id, &[Id])> {
    match (instruction.op(), instruction.operands()) {
        (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, _, set, _, operands @ ..]) => {
            Some((*set, operands))
        }
        _ => None,
    }
}

/// What goes, and which strings must stay.
#[derive(Default)]
struct Survey {
    /// The debug sets, and the results of their instructions and of those that depend on them.
    removed: FxHashSet<Id>,
    /// The sets whose instructions can go without changing what the module does. They take only ids.
    non_semantic: FxHashSet<Id>,
    /// The sets that are known to take no strings.
    arithmetic: FxHashSet<Id>,
    /// What may be a string's id, in an instruction that stays.
    mentioned: FxHashSet<Id>,
    /// The operands of the extended instructions that go.
    released: FxHashSet<Id>,
    has_unknown: bool,
    has_semantics: bool,
}

impl Survey {
    fn of(module: &Module<'_>) -> Self {
        let mut survey = Self::default();
        for instruction in module.instructions() {
            match (instruction.op(), extended(instruction)) {
                (Op::ExtInstImport, _) => survey.import(instruction),
                (Op::DecorateString | Op::MemberDecorateString, _) => survey.has_semantics = true,
                // The name of such a domain or scope is a string.
                (Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL, _) => {
                    survey.mentioned.extend(instruction.operands())
                }
                (_, Some((set, _))) if survey.arithmetic.contains(&set) => {}
                (_, Some((set, operands))) => {
                    let depends = || {
                        survey.non_semantic.contains(&set)
                            && operands.iter().any(|id| survey.removed.contains(id))
                    };
                    if survey.removed.contains(&set) || depends() {
                        survey.removed.extend(instruction.result());
                        survey.released.extend(operands);
                    } else {
                        survey.mentioned.extend(operands);
                    }
                }
                (op, _) if op.name().is_none() => {
                    survey.has_unknown = true;
                    survey.mentioned.extend(instruction.operands());
                }
                _ => {}
            }
        }
        survey
    }

    fn import(&mut self, instruction: Instruction<'_>) {
        let sets = match &*instruction.string(1).unwrap_or_default() {
            name if is_debug_set(name) => &mut self.removed,
            name if name.starts_with(b"NonSemantic.") => &mut self.non_semantic,
            b"GLSL.std.450" | b"OpenCL.std" => &mut self.arithmetic,
            _ => return,
        };
        sets.extend(instruction.result());
    }

    fn keeps(&self, instruction: Instruction<'_>) -> bool {
        let is_removed =
            |id: Option<&Id>| !self.removed.is_empty() && id.is_some_and(|id| self.removed.contains(id));
        let (op, operands) = (instruction.op(), instruction.operands());
        match (op, op.class()) {
            (Op::String, _) => operands.first().is_some_and(|id| self.mentioned.contains(id)),
            (_, Class::Debug) => false,
            (Op::Extension, _) if !self.removed.is_empty() && self.non_semantic.is_empty() => {
                instruction.string(0).is_none_or(|name| *name != *b"SPV_KHR_non_semantic_info")
            }
            (Op::ExtInstImport, _) | (_, Class::Annotation) => !is_removed(operands.first()),
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, _) => !is_removed(operands.get(1)),
            _ => true,
        }
    }
}

/// Removes the `candidates` that one of `ops` defines and nothing uses, and gives their types.
/// Debug information states its lines and columns as constants.
fn remove_unused(
    instructions: &mut Vec<Instruction<'_>>,
    decoder: &Decoder,
    ops: &[Op],
    candidates: &FxHashSet<Id>,
) -> FxHashSet<Id> {
    let mut unused = candidates.clone();
    for &instruction in &*instructions {
        let mut mention = |words: &[u32]| words.iter().for_each(|word| _ = unused.remove(word));
        match decoder.operands(instruction) {
            Some(operands) => operands
                .iter()
                .filter(|it| {
                    matches!(it.kind, OperandKind::Id | OperandKind::ResultType | OperandKind::Unknown)
                })
                .for_each(|operand| mention(operand.words)),
            None => mention(instruction.operands()),
        }
    }
    let is_unused = |it: &mut Instruction<'_>| {
        ops.contains(&it.op()) && it.result().is_some_and(|id| unused.contains(&id))
    };
    instructions.extract_if(.., is_unused).filter_map(Instruction::result_type).collect()
}

pub(super) fn strip(module: &Module<'_>) -> Stripped {
    let survey = Survey::of(module);
    let mut instructions: Vec<_> = module.instructions().filter(|&each| survey.keeps(each)).collect();
    if !survey.released.is_empty() {
        let decoder = Decoder::new(module);
        let constants = [Op::Constant, Op::ConstantTrue, Op::ConstantFalse];
        let types = remove_unused(&mut instructions, &decoder, &constants, &survey.released);
        remove_unused(&mut instructions, &decoder, &[Op::TypeInt, Op::TypeBool], &types);
    }
    let mut words = Vec::with_capacity(module.words.len());
    instructions.iter().for_each(|instruction| words.extend_from_slice(instruction.words()));
    let has_strings = instructions.iter().any(|instruction| instruction.op() == Op::String);
    let kept = [
        (has_strings, "the strings that other instructions use"),
        (survey.has_semantics, "string decorations"),
        (survey.has_unknown, "unknown instructions"),
    ];
    let stays = kept.into_iter().filter(|(is_there, _)| *is_there).map(|(_, what)| what.to_owned()).collect();
    let stripped = Module { words: words.into(), tail: module.tail.clone(), ..*module };
    Stripped { bytes: stripped.to_bytes(), stays }
}
