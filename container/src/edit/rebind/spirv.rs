//! Moving bindings in SPIR-V.

use std::collections::{BTreeMap, BTreeSet};

use super::{Bound, Move, Slot, clspv};
use crate::spirv::{Decoration, Id, Module, Op};
use crate::{Error, Result};

/// Where the module's words hold an id's descriptor set and its binding.
type Places = [Option<usize>; 2];

fn decorated(module: &Module<'_>) -> BTreeMap<Id, Places> {
    let mut places: BTreeMap<Id, Places> = BTreeMap::new();
    let mut groups = Vec::new();
    for instruction in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
        match (instruction.op(), instruction.operands()) {
            (Op::Decorate, &[target, decoration, _]) => {
                if let Some(which) = [Decoration::DescriptorSet.0, Decoration::Binding.0]
                    .iter()
                    .position(|&known| known == decoration)
                {
                    places.entry(target).or_default()[which] = Some(instruction.position() + 3);
                }
            }
            (Op::DecorationGroup, &[group]) => groups.push(group),
            (Op::GroupDecorate, [group, targets @ ..]) => {
                let Some(&shared) = places.get(group) else { continue };
                for target in targets {
                    let own = places.entry(*target).or_default();
                    *own = [own[0].or(shared[0]), own[1].or(shared[1])];
                }
            }
            _ => {}
        }
    }
    for group in groups {
        places.remove(&group);
    }
    places
}

pub(super) fn rebind(mut module: Module<'_>, moves: &[Move], bound: &mut Bound) -> Result<Vec<u8>> {
    let slot_of = |[set, binding]: Places| {
        Some(Slot {
            class: None,
            space: set.map_or(0, |at| module.words[at]),
            number: module.words[binding?],
        })
    };
    let variables: Vec<(Slot, Places)> =
        decorated(&module).into_values().filter_map(|places| Some((slot_of(places)?, places))).collect();
    bound.extend(variables.iter().map(|(slot, _)| (*slot, slot.to_string())));
    let moves = moves.iter().filter(|each| bound.contains_key(&each.from));
    let targets: BTreeMap<Slot, Slot> = moves.map(|each| (each.from, each.to)).collect();
    let mut taken: BTreeSet<Slot> =
        bound.keys().copied().filter(|slot| !targets.contains_key(slot)).collect();
    for (from, &to) in &targets {
        if !taken.insert(to) {
            return Err(Error::invalid(format!(
                "{from} cannot move to {to}: it would overlap what is bound there; choose a free binding, or move that too"
            )));
        }
    }

    // A decoration group makes one word serve several variables, which must then agree.
    let mut values = BTreeMap::new();
    for (from, [set, binding]) in variables {
        let to = targets.get(&from).copied().unwrap_or(from);
        if set.is_none() && to.space != 0 {
            return Err(Error::invalid(format!(
                "{from} cannot move to {to}: it has no descriptor set, as in OpenGL"
            )));
        }
        for (at, value) in [(set, to.space), (binding, to.number)] {
            if at.and_then(|at| values.insert(at, value)).is_some_and(|other| other != value) {
                return Err(Error::invalid(format!(
                    "{from} shares a decoration group with another binding; move both alike"
                )));
            }
        }
    }
    for (at, value) in values {
        module.words.to_mut()[at] = value;
    }
    clspv::rebind(&mut module, &targets)?;
    Ok(module.to_bytes())
}
