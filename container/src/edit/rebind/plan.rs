//! Where each range of DirectX registers goes.

use std::collections::BTreeMap;

use super::{Move, Slot};
use crate::dx::ResourceClass;
use crate::dxil::{RegisterIndex, Registers, overlaps};
use crate::{Error, Result};

/// Moves that fit the bindings of one shader.
pub(super) struct Plan {
    /// Each range that moves and its new place, by where it starts.
    moves: BTreeMap<Slot, (Registers, Registers)>,
}

pub(super) fn start_of(range: Registers) -> Slot {
    Slot { class: Some(range.class), space: range.space, number: range.first }
}

/// The range of the same length that starts at `to`.
fn placed(range: Registers, to: Slot) -> Result<Registers> {
    let last = if range.last == u32::MAX {
        Some(u32::MAX)
    } else {
        to.number.checked_add(range.last.saturating_sub(range.first)).filter(|&last| last < u32::MAX)
    };
    let last = last
        .filter(|_| to.number < u32::MAX)
        .ok_or_else(|| Error::invalid(format!("{range} does not fit at {to}: the registers end")))?;
    Ok(Registers { space: to.space, first: to.number, last, ..range })
}

impl Plan {
    /// Plans those of `moves` that name one of `bindings`, which are sorted and distinct.
    pub fn new(bindings: &[Registers], moves: &[Move]) -> Result<Self> {
        let targets: BTreeMap<Slot, Slot> = moves.iter().map(|each| (each.from, each.to)).collect();
        let mut plan = Self { moves: BTreeMap::new() };
        let mut after = bindings.to_vec();
        for range in &mut after {
            if let Some(&to) = targets.get(&start_of(*range)).filter(|&&to| to != start_of(*range)) {
                let new = placed(*range, to)?;
                plan.moves.insert(start_of(*range), (*range, new));
                *range = new;
            }
        }
        let index: RegisterIndex<Registers> = bindings.iter().map(|&range| (range, range)).collect();
        for from @ &Slot { class, space, number } in targets.keys() {
            let register = class.map(|class| Registers { class, space, first: number, last: number });
            let is_start = || bindings.binary_search_by_key(from, |&range| start_of(range)).is_ok();
            if let Some(array) =
                register.and_then(|register| index.covering(register)).filter(|_| !is_start())
            {
                let start = start_of(*array);
                return Err(Error::invalid(format!(
                    "{from} lies within the array {array}, which moves as a whole; move {start}"
                )));
            }
        }
        // What overlapped before may be why a binding is being moved, so only a moved range must be alone.
        for (one, other) in overlaps(after.iter().copied()).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            if after[one] != bindings[one] && start_of(bindings[one]) != start_of(bindings[other]) {
                let (old, new, taken) = (bindings[one], after[one], after[other]);
                return Err(Error::invalid(format!(
                    "{old} cannot move to {new}: it would overlap {taken}; choose free registers, or move that too"
                )));
            }
        }
        Ok(plan)
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Each range that moves, and its new place.
    pub fn moves(&self) -> impl Iterator<Item = (Registers, Registers)> {
        self.moves.values().copied()
    }

    pub fn moves_class(&self, class: ResourceClass) -> bool {
        self.moves().any(|(old, _)| old.class == class)
    }

    /// The new space of a register that moves, and what is added to its number, modulo 2^32.
    pub fn shift(&self, class: ResourceClass, space: u32, number: u32) -> Option<(u32, u32)> {
        let (_, (old, new)) = self.moves.range(..=Slot { class: Some(class), space, number }).next_back()?;
        let is_within = (old.class, old.space) == (class, space) && number <= old.last && number != u32::MAX;
        is_within.then(|| (new.space, new.first.wrapping_sub(old.first)))
    }

    /// The new number of a register of shader model 5.0 or before.
    pub fn register(&self, class: ResourceClass, number: u32) -> u32 {
        self.shift(class, 0, number).map_or(number, |(_, shift)| number.wrapping_add(shift))
    }

    /// Where a range goes, which is where it was unless it moves.
    pub fn moved(&self, mut range: Registers) -> Registers {
        self.apply(range.class, &mut range.space, &mut range.first, &mut range.last);
        range
    }

    /// Moves the range that some fields state, if it is one that moves.
    pub fn apply(&self, class: ResourceClass, space: &mut u32, first: &mut u32, last: &mut u32) {
        if let Some((_, new)) = self.moves.get(&Slot { class: Some(class), space: *space, number: *first }) {
            if *last != u32::MAX {
                *last = last.wrapping_sub(*first).wrapping_add(new.first);
            }
            (*space, *first) = (new.space, new.first);
        }
    }
}
