//! Tables of zero-terminated names, in the styles that compilers lay them out.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::value::{Data, Text, mark, wire_enum};
use crate::{Error, Result};

wire_enum! {
    /// Whether equal names are stored once.
    pub struct Sharing(u8) { Shared = 0, Repeated = 1 }
}

/// How a part lays out its names, where yaml2obj would do otherwise. It never chooses a value,
/// and no edit makes it an error.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Layout {
    /// Whether equal names are stored once. Either way they go in the order of their first use.
    pub names: Sharing,
    /// The byte that pads the table to a multiple of four.
    #[serde(serialize_with = "mark::hex")]
    pub padding: Option<u8>,
    /// Each name's rank in the table. Equal names of equal rank are stored once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub order: Vec<u32>,
    /// Each name's offset in the table, as a last resort. A name that no longer fits goes last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offsets: Vec<u32>,
    /// The table that `offsets` point into, with zeros for the names.
    pub data: Option<Data>,
    /// PSV0 only: what the table of semantic indices starts with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub indices: Vec<u32>,
    /// PSV0 only: where each element's indices lie in that table, while they still do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub index_offsets: Vec<u32>,
}

/// Serializes a `Layout` field on one line, marked for the diff.
pub(crate) fn layout_hint<T: Serialize, S: serde::Serializer>(
    hint: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    mark::Mark::Layout.on(mark::Mark::Flow.on(hint)).serialize(serializer)
}

/// A table's bytes, and the offset in it of each name.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct StringTable {
    pub bytes: Vec<u8>,
    pub offsets: Vec<u32>,
}

/// Where an empty name points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EmptyName {
    /// To a zero of its own, like any other name.
    InPlace,
    /// To a zero that starts the table.
    First,
}

/// Refuses a name that would end early when read back.
pub(crate) fn check_name(name: &Text) -> Result<()> {
    if name.contains(&0) {
        return Err(Error::invalid(format!("`{name}` holds a NUL, which would end it early")));
    }
    Ok(())
}

impl StringTable {
    fn append(&mut self, name: &[u8]) -> u32 {
        let offset = self.bytes.len() as u32;
        self.bytes.extend_from_slice(name);
        self.bytes.push(0);
        offset
    }

    fn pad(&mut self, padding: Option<u8>) {
        if let Some(byte) = padding {
            self.bytes.resize(self.bytes.len().next_multiple_of(4), byte);
        }
    }

    /// LLVM's style for PSV0: sorted by their ends, so that a suffix shares its longer name.
    pub fn tail_merged(names: &[&[u8]]) -> Self {
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by(|&a, &b| names[b].iter().rev().cmp(names[a].iter().rev()));
        let mut table = Self { bytes: vec![0], offsets: vec![0; names.len()] };
        let mut previous: &[u8] = &[];
        for index in order {
            if !previous.ends_with(names[index]) {
                previous = names[index];
                table.append(previous);
            }
            table.offsets[index] = (table.bytes.len() - names[index].len() - 1) as u32;
        }
        table.pad(Some(0));
        table
    }
}

impl Layout {
    /// Lays out `names`.
    pub(crate) fn build(&self, names: &[&[u8]], empty: EmptyName) -> StringTable {
        let mut table = match &self.data {
            Some(background) => self.build_at_offsets(names, background),
            None => self.build_in_order(names, empty),
        };
        table.pad(self.padding);
        table
    }

    fn build_in_order(&self, names: &[&[u8]], empty: EmptyName) -> StringTable {
        let rank = |index: usize| match self.order.get(index) {
            Some(&rank) => u64::from(rank),
            None if self.names == Sharing::Repeated => (1 << 32) + index as u64,
            None => 1 << 32,
        };
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&index| rank(index));
        let mut table = StringTable { bytes: Vec::new(), offsets: vec![0; names.len()] };
        if empty == EmptyName::First {
            table.bytes.push(0);
            order.retain(|&index| !names[index].is_empty());
        }
        let mut stored = FxHashMap::default();
        for index in order {
            let name = names[index];
            table.offsets[index] = *stored.entry((rank(index), name)).or_insert_with(|| table.append(name));
        }
        table
    }

    fn build_at_offsets(&self, names: &[&[u8]], background: &[u8]) -> StringTable {
        let mut table = StringTable { bytes: background.to_vec(), offsets: Vec::new() };
        let mut taken: Vec<bool> = background.iter().map(|&byte| byte != 0).collect();
        for (index, name) in names.iter().enumerate() {
            let terminated = [name, [0].as_slice()].concat();
            let span = |offset: u32| offset as usize..offset as usize + terminated.len();
            let fits = |offset: &u32| {
                let free = |(at, byte): (usize, &u8)| {
                    taken.get(at).is_some_and(|taken| !taken || table.bytes[at] == *byte)
                };
                span(*offset).zip(&terminated).all(free)
            };
            let offset = match self.offsets.get(index).copied().filter(fits) {
                Some(offset) => {
                    table.bytes[span(offset)].copy_from_slice(&terminated);
                    taken[span(offset)].fill(true);
                    offset
                }
                None => table.append(name),
            };
            table.offsets.push(offset);
        }
        table
    }

    /// The shortest layout under which `names` give `actual`, which must hold them at its offsets.
    ///
    /// `habit` is the padding to assume where the names happen to end on a word.
    pub(crate) fn infer(names: &[&[u8]], actual: &StringTable, empty: EmptyName, habit: u8) -> Self {
        let spans = actual
            .offsets
            .iter()
            .zip(names)
            .map(|(&offset, name)| offset as usize..offset as usize + name.len() + 1);
        let names_end =
            spans.clone().map(|span| span.end).max().unwrap_or(usize::from(empty == EmptyName::First));
        let padding = match actual.bytes.get(names_end..names_end.next_multiple_of(4)) {
            Some([]) => Some(habit),
            Some([first, rest @ ..]) if rest.iter().all(|byte| byte == first) => Some(*first),
            _ => None,
        };
        // A table that starts with a zero has its own size. Any other ends after its names.
        let length = match (empty, padding) {
            (EmptyName::First, _) => actual.bytes.len(),
            (EmptyName::InPlace, Some(_)) => names_end.next_multiple_of(4),
            (EmptyName::InPlace, None) => names_end,
        };

        let mut distinct = actual.offsets.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let order = actual
            .offsets
            .iter()
            .map(|offset| distinct.partition_point(|other| other < offset) as u32)
            .collect();
        let plain = Self { padding, ..Self::default() };
        let candidates =
            [plain.clone(), Self { names: Sharing::Repeated, ..plain.clone() }, Self { order, ..plain }];
        let gives_actual = |layout: &Self| {
            let built = layout.build(names, empty);
            built.offsets == actual.offsets && built.bytes == actual.bytes[..length]
        };
        candidates.into_iter().find(gives_actual).unwrap_or_else(|| {
            let mut background = actual.bytes[..length].to_vec();
            spans.for_each(|span| background[span].fill(0));
            let padding = length.is_multiple_of(4).then_some(habit);
            Self { offsets: actual.offsets.clone(), data: Some(Data(background)), padding, ..Self::default() }
        })
    }
}
