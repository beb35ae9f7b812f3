//! The reflection instructions of clspv, which state each binding again, as the ids of constants.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Slot;
use crate::spirv::{Id, Module, Op, push_instruction};
use crate::{Error, Result};

/// Which operand of a reflection instruction is a descriptor set. The binding follows it.
fn set_operand(instruction: u32) -> Option<usize> {
    match instruction {
        3..=6 | 8..=10 | 27 | 32..=35 => Some(2),
        21..=23 | 28 | 39 => Some(0),
        _ => None,
    }
}

/// Makes the reflection follow the moves in `targets`.
pub(super) fn rebind(module: &mut Module<'_>, targets: &BTreeMap<Slot, Slot>) -> Result<()> {
    let mut sets = FxHashSet::default();
    // Each constant's type and value, and the reverse, up to where new ones go.
    let (mut values, mut constants) = (FxHashMap::default(), FxHashMap::default());
    let (mut constants_end, mut changes) = (None, Vec::new());
    for instruction in module.instructions() {
        match (instruction.op(), instruction.operands()) {
            (Op::ExtInstImport, &[id, ..])
                if instruction
                    .string(1)
                    .is_some_and(|name| name.starts_with(b"NonSemantic.ClspvReflection")) =>
            {
                sets.insert(id);
            }
            (Op::MemoryModel, _) if sets.is_empty() => return Ok(()),
            (Op::Constant, &[ty, id, value]) => {
                values.insert(id, (ty, value));
                if constants_end.is_none() {
                    constants.entry((ty, value)).or_insert(id);
                }
            }
            (Op::Function, _) => _ = constants_end.get_or_insert(instruction.position()),
            (Op::ExtInst, &[_, _, set, number, ref ids @ ..]) if sets.contains(&set) => {
                constants_end.get_or_insert(instruction.position());
                let Some(at) = set_operand(number) else { continue };
                let [Some(&(ty, space)), Some(&(_, number))] =
                    [at, at + 1].map(|at| values.get(ids.get(at)?))
                else {
                    return Err(Error::malformed(
                        instruction.offset(),
                        "this reflection states a binding that is not constant",
                    ));
                };
                if let Some(to) = targets.get(&Slot { class: None, space, number }) {
                    let places =
                        (instruction.position() + 5 + at..).zip([(space, to.space), (number, to.number)]);
                    changes.extend(
                        places.filter(|(_, (old, new))| old != new).map(|(at, (_, new))| (at, ty, new)),
                    );
                }
            }
            _ => {}
        }
    }

    let (mut added, mut replaced) = (Vec::new(), FxHashSet::default());
    for (at, ty, value) in changes {
        let id = *constants.entry((ty, value)).or_insert(module.bound);
        if id == module.bound {
            module.bound =
                id.checked_add(1).ok_or_else(|| Error::invalid("no id is left for a new constant"))?;
            push_instruction(&mut added, Op::Constant, &[ty, id, value])?;
        }
        replaced.insert(std::mem::replace(&mut module.words.to_mut()[at], id));
    }
    if let Some(at) = constants_end.filter(|_| !replaced.is_empty()) {
        module.words.to_mut().splice(at..at, added);
        remove_last_ids(module, &replaced);
    }
    Ok(())
}

/// Takes back the constants that an earlier move added: those of `replaced` with the highest ids, if unused.
fn remove_last_ids(module: &mut Module<'_>, replaced: &FxHashSet<Id>) {
    let mut mentions: FxHashMap<Id, usize> = FxHashMap::default();
    module
        .words
        .iter()
        .filter(|word| replaced.contains(word))
        .for_each(|&id| *mentions.entry(id).or_default() += 1);
    let bound = module.bound;
    while module.bound.checked_sub(1).is_some_and(|last| mentions.get(&last) == Some(&1)) {
        module.bound -= 1;
    }
    let is_unused = |id: Id| (module.bound..bound).contains(&id);
    let kept =
        module.instructions().filter(|it| it.op() != Op::Constant || !it.result().is_some_and(is_unused));
    module.words = kept.flat_map(|instruction| instruction.words()).copied().collect::<Vec<_>>().into();
}
