//! Pairs the equal items of two sequences, in time close to linear however unlike they are.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Stretches up to this long go to Myers's algorithm whole. Its time is the square of their length.
const SHORT: usize = 512;
/// How much of a longer stretch with no anchor in it goes there at a time.
const WINDOW: usize = 128;
/// An anchor is a run of this many items that occurs once on each side.
const ANCHOR: usize = 4;
/// A stretch several times this long needs few anchors, so only one run in up to [`SPARSEST`] is tried.
const LONG: usize = 8192;
const SPARSEST: usize = 8;

/// An index into the old sequence, and one into the new.
pub(crate) type Pair = (usize, usize);

/// A stretch of each sequence.
pub(crate) type Gap = (Range<usize>, Range<usize>);

pub(crate) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The pairs of equal keys, rising on both sides.
pub(crate) fn align(old: &[u64], new: &[u64]) -> Vec<Pair> {
    let mut aligner = Aligner { old, new, pairs: Vec::with_capacity(old.len().min(new.len())) };
    aligner.trimmed((0..old.len(), 0..new.len()), Aligner::anchored);
    aligner.pairs
}

/// The stretches between `pairs`, in sequences of these lengths. One side of each may be empty.
pub(crate) fn gaps(pairs: &[Pair], lengths: Pair) -> impl Iterator<Item = Gap> {
    let starts = [(0, 0)].into_iter().chain(pairs.iter().map(|&(old, new)| (old + 1, new + 1)));
    let ends = pairs.iter().copied().chain([lengths]);
    starts.zip(ends).filter(|(start, end)| start != end).map(|(start, end)| (start.0..end.0, start.1..end.1))
}

struct Aligner<'a> {
    old: &'a [u64],
    new: &'a [u64],
    pairs: Vec<Pair>,
}

impl Aligner<'_> {
    /// Pairs the common start and end of `gap`, and leaves what lies between to `middle`.
    fn trimmed(&mut self, (old, new): Gap, middle: fn(&mut Self, Gap)) {
        let is_equal = |&(a, b): &Pair| self.old[a] == self.new[b];
        let head = old.clone().zip(new.clone()).take_while(is_equal).count();
        let (old_rest, new_rest) = (old.start + head..old.end, new.start + head..new.end);
        let tail = old_rest.clone().rev().zip(new_rest.clone().rev()).take_while(is_equal).count();
        self.pairs.extend(old.clone().zip(new.clone()).take(head));
        if old_rest.len() > tail && new_rest.len() > tail {
            middle(self, (old_rest.start..old.end - tail, new_rest.start..new.end - tail));
        }
        self.pairs.extend((old.end - tail..old.end).zip(new.end - tail..));
    }

    /// Cuts a long stretch at its anchors, and pairs what lies between them.
    fn anchored(&mut self, (old, new): Gap) {
        let is_short = old.len().max(new.len()) <= SHORT;
        let anchors =
            if is_short { Vec::new() } else { anchors(&self.old[old.clone()], &self.new[new.clone()]) };
        let mut from = (old.start, new.start);
        for (a, b) in anchors.into_iter().map(|(a, b)| (old.start + a, new.start + b)) {
            self.trimmed((from.0..a, from.1..b), Self::windowed);
            self.pairs.push((a, b));
            from = (a + 1, b + 1);
        }
        self.trimmed((from.0..old.end, from.1..new.end), Self::windowed);
    }

    /// Pairs a stretch piece by piece, which bounds the time and may miss a long shift.
    fn windowed(&mut self, (mut old, mut new): Gap) {
        while !old.is_empty() && !new.is_empty() {
            let is_last = old.len().max(new.len()) <= SHORT;
            let size = if is_last { SHORT } else { WINDOW };
            let ends = (old.end.min(old.start + size), new.end.min(new.start + size));
            let mut found = myers(&self.old[old.start..ends.0], &self.new[new.start..ends.1]);
            // Where the two are alike, the window's edge may have cut a run: look at its end again.
            let is_alike = !is_last && found.len() > WINDOW / 2;
            found.truncate(if is_alike { WINDOW / 2 } else { usize::MAX });
            self.pairs.extend(found.into_iter().map(|(a, b)| (old.start + a, new.start + b)));
            (old.start, new.start) =
                self.pairs.last().filter(|_| is_alike).map_or(ends, |&(a, b)| (a + 1, b + 1));
        }
    }
}

fn myers(old: &[u64], new: &[u64]) -> Vec<Pair> {
    let mut input = InternedInput::default();
    input.reserve(old.len() as u32, new.len() as u32);
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let diff = Diff::compute(Algorithm::MyersMinimal, &input);
    let kept = (0..old.len()).filter(|&index| !diff.is_removed(index as u32));
    kept.zip((0..new.len()).filter(|&index| !diff.is_added(index as u32))).collect()
}

/// The most anchors that lie in the same order on both sides.
fn anchors(old: &[u64], new: &[u64]) -> Vec<Pair> {
    const NOWHERE: u32 = u32::MAX;
    const SEVERAL: u32 = u32::MAX - 1;
    // The hash chooses the runs, so that both sides choose the same.
    let stride = (old.len() / LONG).clamp(1, SPARSEST).next_power_of_two();
    let runs = |items| {
        (0..).zip(<[u64]>::windows(items, ANCHOR).map(hash)).filter(|(_, run)| run % stride as u64 == 0)
    };
    let mut places = FxHashMap::with_capacity_and_hasher(old.len() / stride, FxBuildHasher);
    for (index, run) in runs(old) {
        places.entry(run).and_modify(|place: &mut [u32; 2]| place[0] = SEVERAL).or_insert([index, NOWHERE]);
    }
    for (index, run) in runs(new) {
        if let Some([_, place]) = places.get_mut(&run) {
            *place = if *place == NOWHERE { index } else { SEVERAL };
        }
    }
    let unique = places.into_values().filter(|place| place[0].max(place[1]) < SEVERAL);
    let mut unique: Vec<Pair> =
        unique.map(|[a, b]| (a as usize, b as usize)).filter(|&(a, b)| old[a] == new[b]).collect();
    unique.sort_unstable();
    longest_rising(&unique)
}

/// The most of `unique`, which is sorted, that also rise on the new side, as in patience sorting.
fn longest_rising(unique: &[Pair]) -> Vec<Pair> {
    let (mut pile_tops, mut previous) = (Vec::<usize>::new(), Vec::with_capacity(unique.len()));
    for (index, &(_, b)) in unique.iter().enumerate() {
        let pile = pile_tops.partition_point(|&top| unique[top].1 < b);
        previous.push(pile.checked_sub(1).map(|pile| pile_tops[pile]));
        match pile_tops.get_mut(pile) {
            Some(top) => *top = index,
            None => pile_tops.push(index),
        }
    }
    let chain = std::iter::successors(pile_tops.last().copied(), |&index| previous[index]);
    let mut chain: Vec<Pair> = chain.map(|index| unique[index]).collect();
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(seed: u64, length: u64, kinds: u64) -> Vec<u64> {
        (0..length).map(|index| hash(hash((seed, index))) % kinds).collect()
    }

    #[test]
    fn pairs_are_equal_and_rise() {
        for (length, kinds) in [(0, 1), (9, 3), (700, 2), (3000, 5), (3000, 5000)] {
            let (old, new) = (noise(1, length, kinds), noise(2, length + 40, kinds));
            let pairs = align(&old, &new);
            assert!(pairs.iter().all(|&(a, b)| old[a] == new[b]));
            assert!(pairs.is_sorted_by(|p, q| p.0 < q.0 && p.1 < q.1));
        }
    }

    #[test]
    fn scattered_insertions_lose_no_pair() {
        for (length, kinds, longest) in [(5000, 2, 20), (5000, 50, 1000), (70_000, 50, 1000)] {
            let old = noise(1, length, kinds);
            let mut new = old.clone();
            new.splice(4000..4000, [99; 3]);
            new.splice(2000..2000, vec![99; longest]);
            new.insert(10, 99);
            assert_eq!(align(&old, &new).len(), old.len());
        }
    }
}
