//! Guesses which id of one listing is which of the other.
//!
//! Lines that look alike vote for pairs of their ids. A poor guess only makes the diff longer:
//! the result is one to one, and the lines are compared again under it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::listing::Listing;
use crate::align::{Pair, align, gaps, hash};

/// How many steps from a line to the definitions of its operands tell it from its like.
const DEPTH: usize = 2;

/// A definition outweighs one use, so that a changed operand shows as that, but not two.
const USE: u32 = 2;
const DEFINITION: u32 = 3;
/// A use that leads to a copy of the definition: of two equal lines, the wrong one was paired.
const USE_OF_COPY: u32 = 4;
/// Lines that agree in their surroundings count for more than those that agree in shape alone.
const SURE: u32 = 2;

/// For each id of `old`, its partner in `new`.
pub(super) fn partners(old: &Listing<'_>, new: &Listing<'_>) -> Vec<Option<u32>> {
    if old.names.is_empty() || new.names.is_empty() {
        return vec![None; old.names.len()];
    }
    let keys = [old, new].map(deep_keys);
    let sure = align(&keys[0], &keys[1]);
    let mut likely = Vec::new();
    for (a, b) in gaps(&sure, (old.lines.len(), new.lines.len())) {
        let pairs = align(&old.shapes[a.clone()], &new.shapes[b.clone()]);
        likely.extend(pairs.into_iter().map(|pair| (a.start + pair.0, b.start + pair.1)));
    }
    let mut is_paired = [old, new].map(|side| vec![false; side.lines.len()]);
    sure.iter().for_each(|&(a, b)| (is_paired[0][a], is_paired[1][b]) = (true, true));

    let weight = |lines: Pair, a: u32, b: u32| match old.definition(a).zip(new.definition(b)) {
        Some(definitions) if definitions == lines => DEFINITION,
        Some((a, b)) if keys[0][a] == keys[1][b] && is_paired[0][a] != is_paired[1][b] => USE_OF_COPY,
        _ => USE,
    };
    let may_pair = |&(a, b): &(u32, u32)| {
        let (a, b) = (old.names[a as usize], new.names[b as usize]);
        a.number == b.number || !a.is_pinned && !b.is_pinned
    };
    let mut votes = Votes { first: vec![None; old.names.len()], others: FxHashMap::default() };
    for (pairs, factor) in [(&sure, SURE), (&likely, 1)] {
        for &lines in pairs {
            let ids = old.ids(lines.0).iter().copied().zip(new.ids(lines.1).iter().copied());
            ids.filter(may_pair).for_each(|(a, b)| votes.add(a, b, weight(lines, a, b) * factor));
        }
    }
    votes.elect(new.names.len())
}

/// For each line, a hash of its shape, of whether its result is used, and of the lines that define its operands.
fn deep_keys(listing: &Listing<'_>) -> Vec<u64> {
    let shapes = &listing.shapes;
    let mut is_used = vec![false; shapes.len()];
    for line in 0..shapes.len() {
        let definitions = listing.ids(line).iter().filter_map(|&id| listing.definition(id));
        definitions.filter(|&at| at != line).for_each(|at| is_used[at] = true);
    }
    (0..DEPTH).fold(shapes.to_vec(), |keys, _| {
        let of_operand = |&id: &u32| listing.definition(id).map(|line| keys[line]);
        let of_line = |line| {
            listing
                .ids(line)
                .iter()
                .map(of_operand)
                .fold(hash((shapes[line], is_used[line])), |a, b| hash((a, b)))
        };
        (0..shapes.len()).map(of_line).collect()
    })
}

/// The votes for each pair of an old id and a new one.
struct Votes {
    /// For each old id, its first candidate and their votes. Most have no other.
    first: Vec<Option<(u32, u32)>>,
    others: FxHashMap<(u32, u32), u32>,
}

impl Votes {
    fn add(&mut self, old: u32, new: u32, weight: u32) {
        let count = match self.first[old as usize].get_or_insert((new, 0)) {
            (candidate, count) if *candidate == new => count,
            _ => self.others.entry((old, new)).or_default(),
        };
        *count = count.saturating_add(weight);
    }

    /// The partner of each old id. The pairs with the most votes are taken first.
    fn elect(self, new_count: usize) -> Vec<Option<u32>> {
        let (mut partners, mut is_taken) = (vec![None; self.first.len()], vec![false; new_count]);
        let first =
            (0..).zip(self.first).filter_map(|(old, first)| first.map(|(new, count)| ((old, new), count)));
        let mut votes: Vec<_> = first.chain(self.others).collect();
        votes.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));
        for ((old, new), _) in votes {
            if partners[old as usize].is_none() && !is_taken[new as usize] {
                (partners[old as usize], is_taken[new as usize]) = (Some(new), true);
            }
        }
        partners
    }
}
