//! Decides which item of a list became which.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use shaderbox_container::value::Mark;

use crate::align::{Gap, Pair, align, gaps, hash};
use crate::{Node, Value};

/// How far ahead an edited item is looked for.
const LOOKAHEAD: usize = 8;

/// The fields that say which item this is.
pub(super) fn identity(item: &Node) -> impl Iterator<Item = &Value> {
    item.entries().filter(|(_, node)| node.has(Mark::Identity)).map(|(_, node)| &node.value)
}

/// The name of the item that a reference leads to, if it has one.
pub(super) fn referent(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Text(text) if node.has(Mark::Reference) => {
            text.split_once('_').map(|(_, name)| name).filter(|name| !name.is_empty())
        }
        _ => None,
    }
}

/// Equal for items that differ only in what is computed.
fn content_hash(node: &Node) -> u64 {
    match &node.value {
        _ if node.has(Mark::Computed) => 0,
        _ if let Some(name) = referent(node) => hash(name),
        Value::Map(entries) => {
            entries.iter().fold(1, |sum, (key, node)| hash((sum, key, content_hash(node))))
        }
        Value::List(items) => items.iter().fold(2, |sum, item| hash((sum, content_hash(item)))),
        value => hash(value),
    }
}

/// For each old item, the new one that it became. With `by_name`, items pair only by their names.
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
    let key =
        |item: &Node, content: u64| identity(item).map(hash).reduce(|a, b| hash((a, b))).unwrap_or(content);
    pairing.join_by_key(
        |index| key(&old[index], old_hashes[index]),
        |index| key(&new[index], new_hashes[index]),
    );
    if !by_name {
        for gap in gaps(&unchanged, (old.len(), new.len())) {
            pairing.join_alike(gap, |a, b| is_alike(&old[a], &new[b]));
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

    /// Joins the free items that have the same key, wherever they stand.
    fn join_by_key(&mut self, old_key: impl Fn(usize) -> u64, new_key: impl Fn(usize) -> u64) {
        let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
        for new in (0..self.is_taken.len()).filter(|&new| !self.is_taken[new]) {
            waiting.entry(new_key(new)).or_default().push_back(new);
        }
        for old in 0..self.partners.len() {
            if self.partners[old].is_none()
                && let Some(new) = waiting.get_mut(&old_key(old)).and_then(VecDeque::pop_front)
            {
                self.join((old, new));
            }
        }
    }

    /// Joins the free items of a gap that are alike, in their order.
    fn join_alike(&mut self, (old_gap, new_gap): Gap, is_alike: impl Fn(usize, usize) -> bool) {
        let mut free: VecDeque<_> = new_gap.filter(|&new| !self.is_taken[new]).collect();
        for old in old_gap {
            if self.partners[old].is_none()
                && let Some(ahead) = free.iter().take(LOOKAHEAD).position(|&new| is_alike(old, new))
            {
                self.join((old, free[ahead]));
                free.drain(..=ahead);
            }
        }
    }
}

/// Whether one item reads as an edit of the other: at most half of the fields differ.
fn is_alike(old: &Node, new: &Node) -> bool {
    let changed = old.entries().filter(|&(key, node)| new.get(key) != Some(node));
    changed.count() <= old.entries().count().div_ceil(2)
}
