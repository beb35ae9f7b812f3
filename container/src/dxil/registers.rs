//! Ranges of DirectX registers.

use std::fmt;

use super::Resource;
use crate::dx::{ResourceClass, ResourceType};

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
    /// A resource of no kind, that takes `registers`.
    pub fn at(Registers { class, space, first, last }: Registers) -> Self {
        let size = if last == u32::MAX { Self::UNBOUNDED } else { last.wrapping_sub(first).wrapping_add(1) };
        Self { class, space, lower_bound: first, size, ..Self::default() }
    }

    /// The registers that it takes.
    pub fn registers(&self) -> Registers {
        Registers { class: self.class, space: self.space, first: self.lower_bound, last: self.upper_bound() }
    }
}

impl ResourceType {
    /// The register file of a resource of this type.
    pub fn class(self) -> Option<ResourceClass> {
        Some(match self {
            Self::Sampler => ResourceClass::Sampler,
            Self::CBV => ResourceClass::CBuffer,
            Self::SRVTyped | Self::SRVRaw | Self::SRVStructured => ResourceClass::SRV,
            Self::UAVTyped | Self::UAVRaw | Self::UAVStructured | Self::UAVStructuredWithCounter => {
                ResourceClass::UAV
            }
            _ => return None,
        })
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

/// Ranges of registers, each with a value, arranged to find one that holds another.
#[derive(Clone, Debug)]
pub struct RegisterIndex<T> {
    /// In order, without those that lie inside another.
    ranges: Vec<(Registers, T)>,
}

impl Registers {
    /// Whether every register of `other` is one of these.
    pub fn contains(self, other: Self) -> bool {
        (self.class, self.space) == (other.class, other.space)
            && self.first <= other.first
            && other.last <= self.last
    }
}

impl<T> FromIterator<(Registers, T)> for RegisterIndex<T> {
    fn from_iter<I: IntoIterator<Item = (Registers, T)>>(ranges: I) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        ranges.sort_by_key(|(range, _)| *range);
        ranges.dedup_by(|(later, _), (earlier, _)| earlier.contains(*later));
        Self { ranges }
    }
}

impl<T> RegisterIndex<T> {
    /// The value of a range that holds all of `registers`.
    pub fn covering(&self, registers: Registers) -> Option<&T> {
        let starts_in_time =
            self.ranges.partition_point(|(range, _)| *range <= Registers { last: u32::MAX, ..registers });
        let (range, value) = self.ranges[..starts_in_time].last()?;
        range.contains(registers).then_some(value)
    }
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

        let index: RegisterIndex<usize> = ranges.into_iter().zip(0..).collect();
        let asked = [range(0, 0, 9, 12), range(0, 0, 1, 2), range(0, 1, 4, 4), range(1, 0, 2, 3)];
        assert_eq!(asked.map(|range| index.covering(range).copied()), [Some(0), None, Some(2), None]);
    }
}
