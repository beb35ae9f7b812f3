//! Decides which item of a list became which.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use shaderbox_container::value::Mark;

use crate::align::{Pair, align, gaps, hash};
use crate::{Node, Value};

/// How far ahead an edited item is looked for.
const LOOKAHEAD: usize = 8;

/// The fields that say which item this is.
pub(super) fn identity(item: &Node) -> impl Iterator<Item = &Value> {
    item.entries().filter(|(_, node)| node.has(Mark::Identity)).map(|(_, node)| &node.value)
}

/// Equal for items that differ only in what is computed.
fn content_hash(node: &Node) -> u64 {
    match &node.value {
        _ if node.has(Mark::Computed) => 0,
        Value::Map(entries) => {
            entries.iter().fold(1, |sum, (key, node)| hash((sum, key, content_hash(node))))
        }
        Value::List(items) => items.iter().fold(2, |sum, item| hash((sum, content_hash(item)))),
        value => hash(value),
    }
}

/// For each old item, the new one that it became. Items that go by `names` pair only by those.
pub(super) fn partners(old: &[Node], new: &[Node], by_name: bool) -> Vec<Option<usize>> {
    let [old_hashes, new_hashes] = [old, new].map(|items| items.iter().map(content_hash).collect::<Vec<_>>());
    let unchanged = align(&old_hashes, &new_hashes);
    if old.len() == new.len() && !by_name {
        // A table with one cell changed must not look as if its rows had shifted.
        let has_identity = old.first().is_some_and(|item| identity(item).next().is_some());
        let changed_in_place = old_hashes.iter().zip(&new_hashes).filter(|(a, b)| a != b).count();
        if changed_in_place <= if has_identity { 1 } else { old.len() - unchanged.len() } {
            return (0..old.len()).map(Some).collect();
        }
    }

    let mut pairing = Pairing { partners: vec![None; old.len()], is_taken: vec![false; new.len()] };
    unchanged.iter().for_each(|&pair| pairing.join(pair));
    let identity_hash = |item: &Node| identity(item).map(hash).reduce(|a, b| hash((a, b)));
    let key =
        |items: &[Node], hashes: &[u64], index: usize| identity_hash(&items[index]).unwrap_or(hashes[index]);
    let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
    for index in (0..new.len()).filter(|&index| !pairing.is_taken[index]) {
        waiting.entry(key(new, &new_hashes, index)).or_default().push_back(index);
    }
    for index in 0..old.len() {
        if pairing.partners[index].is_none()
            && let Some(partner) =
                waiting.get_mut(&key(old, &old_hashes, index)).and_then(VecDeque::pop_front)
        {
            pairing.join((index, partner));
        }
    }
    for (old_gap, new_gap) in gaps(&unchanged, (old.len(), new.len())).filter(|_| !by_name) {
        let lonely: Vec<_> = old_gap.filter(|&index| pairing.partners[index].is_none()).collect();
        let mut free: VecDeque<_> = new_gap.filter(|&index| !pairing.is_taken[index]).collect();
        for index in lonely {
            if let Some(ahead) =
                free.iter().take(LOOKAHEAD).position(|&other| is_alike(&old[index], &new[other]))
            {
                pairing.join((index, free[ahead]));
                free.drain(..=ahead);
            }
        }
    }
    pairing.partners
}

struct Pairing {
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    fn join(&mut self, (old, new): Pair) {
        (self.partners[old], self.is_taken[new]) = (Some(new), true);
    }
}

/// Whether one item reads as an edit of the other: at most half of the fields differ.
fn is_alike(old: &Node, new: &Node) -> bool {
    let changed = old.entries().filter(|&(key, node)| new.get(key) != Some(node));
    changed.count() <= old.entries().count().div_ceil(2)
}
