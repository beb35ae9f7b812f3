//! Ranges of DirectX registers.

use std::fmt;

use super::Resource;
use crate::dx::ResourceClass;

/// The registers that one resource or array takes. It prints as `t2-t5,space1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Registers {
    /// The register file.
    pub class: ResourceClass,
    /// The register space.
    pub space: u32,
    /// The first register; `u32::MAX` if a library leaves it to the linker.
    pub first: u32,
    /// The last register; `u32::MAX` for an unbounded array.
    pub last: u32,
}

impl Resource {
    /// The registers that it takes.
    pub fn registers(&self) -> Registers {
        Registers { class: self.class, space: self.space, first: self.lower_bound, last: self.upper_bound() }
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = self.class.letter();
        match (self.first, self.last) {
            (u32::MAX, _) => return write!(f, "{letter}?"),
            (first, last) if first == last => write!(f, "{letter}{first}"),
            (first, u32::MAX) => write!(f, "{letter}{first}-"),
            (first, last) => write!(f, "{letter}{first}-{letter}{last}"),
        }?;
        if self.space == 0 { Ok(()) } else { write!(f, ",space{}", self.space) }
    }
}

/// Pairs of positions in `ranges` that share a register. Each range that overlaps any other is in
/// some pair, and there are fewer pairs than ranges.
pub fn overlaps(ranges: impl IntoIterator<Item = Registers>) -> Vec<(usize, usize)> {
    let mut sorted: Vec<_> =
        ranges.into_iter().zip(0..).filter(|(range, _)| range.first != u32::MAX).collect();
    sorted.sort_unstable();
    let mut pairs = Vec::new();
    for file in sorted.chunk_by(|(a, _), (b, _)| (a.class, a.space) == (b.class, b.space)) {
        let mut furthest = file[0];
        for &(range, index) in &file[1..] {
            if range.first <= furthest.0.last {
                pairs.push((furthest.1, index));
            }
            if range.last > furthest.0.last {
                furthest = (range, index);
            }
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ranges_of_one_class_and_space_overlap() {
        let range = |class, space, first, last| Registers { class: ResourceClass(class), space, first, last };
        let ranges = [
            range(0, 0, 2, u32::MAX),
            range(1, 0, 3, 3),
            range(0, 1, 3, 4),
            range(0, 0, 9, 9),
            range(0, 0, 0, 1),
        ];
        assert_eq!(overlaps(ranges), [(0, 3)]);
        assert_eq!(ranges.map(|range| range.to_string()), ["t2-", "u3", "t3-t4,space1", "t9", "t0-t1"]);
    }
}
