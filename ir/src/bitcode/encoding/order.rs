//! A table's order, relative to the order that the writer would give it.

use std::fmt;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// For each place in a table, the place that its entry has by default. Empty means the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order(pub Vec<u32>);

impl Order {
    /// A place that holds something the module does not use.
    pub const UNUSED: u32 = u32::MAX;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The order that turns `default` into `actual`. What `actual` lacks goes last.
    pub fn between<T: Hash + Eq>(
        default: impl IntoIterator<Item = T>,
        actual: impl IntoIterator<Item = T>,
    ) -> Self {
        let mut unplaced: FxHashMap<T, u32> = default.into_iter().zip(0..).collect();
        let count = unplaced.len() as u32;
        let place = |entry| unplaced.remove(&entry).unwrap_or(Self::UNUSED);
        let mut places: Vec<u32> = actual.into_iter().map(place).collect();
        let placed = places.len();
        places.extend(unplaced.into_values());
        places[placed..].sort_unstable();
        if places.iter().copied().eq(0..count) {
            places.clear();
        }
        Self(places)
    }

    /// Rearranges `table`, with `None` in the unused places. An order that does not name each
    /// entry once was made for another table, and changes nothing.
    pub fn apply<T: Copy>(&self, table: &[T]) -> Vec<Option<T>> {
        if !self.is_permutation(table.len()) {
            return table.iter().copied().map(Some).collect();
        }
        let entry = |&place: &u32| table.get(place as usize).copied();
        self.0.iter().map(entry).collect()
    }

    /// Whether the used places are those below `length`, each once.
    pub fn is_permutation(&self, length: usize) -> bool {
        let used = || self.0.iter().filter(|&&place| place != Self::UNUSED);
        if used().count() != length {
            return false;
        }
        let mut seen = vec![false; length];
        used().all(|&place| seen.get_mut(place as usize).is_some_and(|seen| !std::mem::replace(seen, true)))
    }

    /// Reads words such as `7`, `2-5`, `5-2` and `_`, taking their expanded length from `budget`.
    pub fn parse<'a>(words: impl Iterator<Item = &'a str>, budget: &mut usize) -> Option<Self> {
        let mut places = Vec::new();
        for word in words {
            let (first, last): (u32, u32) = match word.split_once('-') {
                Some((first, last)) => (first.parse().ok()?, last.parse().ok()?),
                None if word == "_" => (Self::UNUSED, Self::UNUSED),
                None => word.parse().ok().map(|place| (place, place))?,
            };
            *budget = budget.checked_sub(first.abs_diff(last) as usize)?;
            if first <= last {
                places.extend(first..=last);
            } else {
                places.extend((last..=first).rev());
            }
        }
        Some(Self(places))
    }
}

/// Each word has a space before it.
impl fmt::Display for Order {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut rest = &self.0[..];
        while let [first, ..] = *rest {
            let run = |step: i64| {
                let expected = (0..).map(|index| i64::from(first) + index * step);
                let places = rest.iter().zip(expected);
                places.take_while(|(place, expected)| i64::from(**place) == *expected).count()
            };
            let length = if first == Self::UNUSED { 1 } else { run(1).max(run(-1)) };
            match length {
                _ if first == Self::UNUSED => out.write_str(" _")?,
                1 => write!(out, " {first}")?,
                _ => write!(out, " {first}-{}", rest[length - 1])?,
            }
            rest = &rest[length..];
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_gives_the_actual_table_with_gaps_for_strangers_and_repeats() {
        let order = Order::between("abcdef".chars(), "cdexbac".chars());
        assert_eq!(order.to_string(), " 2-4 _ 1-0 _ 5");
        let table: Vec<char> = "abcdef".chars().collect();
        let placed = order.apply(&table).into_iter();
        let placed: String = placed.map(|entry| entry.unwrap_or('_')).collect();
        assert_eq!(placed, "cde_ba_f");
        let text = order.to_string();
        assert_eq!(Order::parse(text.split_whitespace(), &mut 9), Some(order));
    }

    #[test]
    fn a_stale_order_changes_nothing() {
        for stale in [vec![1, 0], vec![2, 2, 0], vec![3, 1, 0], vec![3, 2, 1, 0]] {
            let placed = Order(stale).apply(&[7, 8, 9]);
            assert_eq!(placed, [Some(7), Some(8), Some(9)]);
        }
    }

    #[test]
    fn a_run_cannot_exceed_the_budget() {
        assert_eq!(Order::parse(["0-4000000000"].into_iter(), &mut 99), None);
    }
}
