//! Guesses which id of one listing is which of the other.
//!
//! Lines that look alike vote for pairs of their ids. A poor guess only makes the diff longer:
//! the result is one to one, and the lines are compared again under it.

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
    if old.definitions.is_empty() || new.definitions.is_empty() {
        return vec![None; old.definitions.len()];
    }
    let shapes =
        [old, new].map(|side| (0..side.lines.len()).map(|line| side.shape_hash(line)).collect::<Vec<_>>());
    let keys = [deep_keys(old, &shapes[0]), deep_keys(new, &shapes[1])];
    let sure = align(&keys[0], &keys[1]);
    let mut likely = Vec::new();
    for (a, b) in gaps(&sure, (old.lines.len(), new.lines.len())) {
        let pairs = align(&shapes[0][a.clone()], &shapes[1][b.clone()]);
        likely.extend(pairs.into_iter().map(|pair| (a.start + pair.0, b.start + pair.1)));
    }
    let mut is_paired = [old, new].map(|side| vec![false; side.lines.len()]);
    sure.iter().for_each(|&(a, b)| (is_paired[0][a], is_paired[1][b]) = (true, true));

    let weight =
        |lines: Pair, a: u32, b: u32| match (old.definitions[a as usize], new.definitions[b as usize]) {
            (Some(a), Some(b)) => match (a as usize, b as usize) {
                definitions if definitions == lines => DEFINITION,
                (a, b) if keys[0][a] == keys[1][b] && is_paired[0][a] != is_paired[1][b] => USE_OF_COPY,
                _ => USE,
            },
            _ => USE,
        };
    let may_pair = |&(a, b): &(u32, u32)| {
        old.number(a) == new.number(b) || !old.is_pinned[a as usize] && !new.is_pinned[b as usize]
    };
    let mut votes = Vec::new();
    for (pairs, factor) in [(&sure, SURE), (&likely, 1)] {
        for &lines in pairs {
            let ids = old.ids(lines.0).iter().copied().zip(new.ids(lines.1).iter().copied());
            votes.extend(ids.filter(may_pair).map(|(a, b)| ((a, b), weight(lines, a, b) * factor)));
        }
    }
    elect(votes, old.definitions.len(), new.definitions.len())
}

/// For each line, a hash of its shape, of whether its result is used, and of the lines that define its operands.
fn deep_keys(listing: &Listing<'_>, shapes: &[u64]) -> Vec<u64> {
    let mut is_used = vec![false; shapes.len()];
    for line in 0..shapes.len() {
        let definitions = listing.ids(line).iter().filter_map(|&id| listing.definitions[id as usize]);
        definitions.filter(|&at| at as usize != line).for_each(|at| is_used[at as usize] = true);
    }
    (0..DEPTH).fold(shapes.to_vec(), |keys, _| {
        let of_operand = |&id: &u32| listing.definitions[id as usize].map(|line| keys[line as usize]);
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

/// Takes the pairs with the most votes first.
fn elect(mut votes: Vec<((u32, u32), u32)>, old_count: usize, new_count: usize) -> Vec<Option<u32>> {
    votes.sort_unstable_by_key(|&((a, b), _)| u64::from(a) << 32 | u64::from(b));
    votes.dedup_by(|next, kept| {
        kept.1 = kept.1.saturating_add(if next.0 == kept.0 { next.1 } else { 0 });
        next.0 == kept.0
    });
    votes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (mut partners, mut is_taken) = (vec![None; old_count], vec![false; new_count]);
    for ((a, b), _) in votes {
        if partners[a as usize].is_none() && !is_taken[b as usize] {
            (partners[a as usize], is_taken[b as usize]) = (Some(b), true);
        }
    }
    partners
}
