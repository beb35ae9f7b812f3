//! The last resort: how another producer's stream departs from ours, entry by entry.
//!
//! Nothing here knows what a record means, so a respelled stream is trusted only after it has been
//! read back as the same module.

use std::collections::{BTreeMap, BTreeSet};

use crate::bitcode::codes::MAGIC;
use crate::bitstream::{Entry, Reader, Record, UNABBREVIATED, Writer};
use crate::limits::{MAX_RESPELLED_ENTRIES, RESPELLING_ALLOWANCE, RESPELLING_WINDOW};

/// A kind of record: the id of its block, and its code.
pub type RecordKind = (u32, u32);

/// An entry of a stream, with its record if it is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub entry: Entry,
    pub record: Record,
}

/// Replaces `removed` entries of our stream, from the one at `start`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub start: usize,
    pub removed: usize,
    pub inserted: Vec<Item>,
}

/// How to turn the writer's stream into another producer's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Respelling {
    /// The abbreviations to try, in order, for a kind of record.
    pub abbreviations: BTreeMap<RecordKind, Vec<u32>>,
    pub patches: Vec<Patch>,
    /// Zero bytes after the module.
    pub padding: u16,
}

/// The items of a module, each with the id of the block that holds it.
struct Stream {
    items: Vec<(u32, Item)>,
    length: usize,
}

impl Stream {
    fn read(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader::new(bytes);
        let (mut items, mut open) = (Vec::new(), Vec::new());
        loop {
            let mut record = Record::default();
            let entry = reader.read(&mut record).ok()?;
            let holder = open.last().copied().unwrap_or_default();
            match entry {
                Entry::Enter { block, .. } => open.push(block),
                Entry::End => drop(open.pop()),
                Entry::Define(_) | Entry::Record => {}
            }
            items.push((holder, Item { entry, record }));
            if open.is_empty() {
                let length = (reader.position() / 8) as usize;
                return Some(Self { items, length });
            }
        }
    }

    fn abbreviations(&self) -> BTreeMap<RecordKind, BTreeSet<u32>> {
        let mut used = BTreeMap::<_, BTreeSet<_>>::new();
        for (block, Item { entry, record }) in &self.items {
            if *entry == Entry::Record {
                let ids = used.entry((*block, record.code)).or_default();
                ids.insert(record.abbreviation);
            }
        }
        used
    }
}

impl Respelling {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Returns `None` when so much differs that the result would be a copy of `theirs`.
    pub fn between(ours: &[u8], theirs: &[u8]) -> Option<Self> {
        let total = theirs.len();
        let (ours, theirs) = (Stream::read(ours)?, Stream::read(theirs)?);
        let (our_ids, mut their_ids) = (ours.abbreviations(), theirs.abbreviations());
        their_ids.retain(|kind, ids| our_ids.get(kind).is_some_and(|ours| ours != ids));
        // Producers define the general shape first, and prefer the special ones.
        let by_preference = |ids: BTreeSet<u32>| {
            let ids = ids.into_iter().rev();
            ids.filter(|&id| id != UNABBREVIATED).collect()
        };
        let abbreviations = their_ids.into_iter();
        let mut respelling = Self {
            abbreviations: abbreviations.map(|(kind, ids)| (kind, by_preference(ids))).collect(),
            patches: Vec::new(),
            padding: (total - theirs.length).try_into().ok()?,
        };
        respelling.patches = respelling.align(&ours.items, &theirs.items)?;
        Some(respelling)
    }

    fn matches(&self, (block, ours): &(u32, Item), (their_block, theirs): &(u32, Item)) -> bool {
        let (record, their_record) = (&ours.record, &theirs.record);
        (block, record.code, &ours.entry) == (their_block, their_record.code, &theirs.entry)
            && record.fields == their_record.fields
            && (record.abbreviation == their_record.abbreviation
                || self.abbreviations.contains_key(&(*block, record.code)))
    }

    /// Walks both streams, and at each difference skips as little as brings them together again.
    fn align(&self, ours: &[(u32, Item)], theirs: &[(u32, Item)]) -> Option<Vec<Patch>> {
        let mut budget = (theirs.len() / 4 + RESPELLING_ALLOWANCE).min(MAX_RESPELLED_ENTRIES);
        let (mut patches, mut here, mut there) = (Vec::new(), 0, 0);
        while here < ours.len() || there < theirs.len() {
            let meet = |&(removed, inserted): &(usize, usize)| match (
                ours.get(here + removed),
                theirs.get(there + inserted),
            ) {
                (Some(ours), Some(theirs)) => self.matches(ours, theirs),
                _ => (here + removed, there + inserted) == (ours.len(), theirs.len()),
            };
            let splits = |total| (0..=total).map(move |removed| (removed, total - removed));
            let (removed, inserted) = (0..RESPELLING_WINDOW).flat_map(splits).find(meet)?;
            if removed + inserted > 0 {
                budget = budget.checked_sub(inserted.max(1))?;
                let items = theirs[there..][..inserted].iter();
                patches.push(Patch {
                    start: here,
                    removed,
                    inserted: items.map(|(_, item)| item.clone()).collect(),
                });
            }
            here += removed + 1;
            there += inserted + 1;
        }
        Some(patches)
    }

    /// Returns `None` when the patches lie outside the stream.
    pub fn apply(&self, ours: &[u8]) -> Option<Vec<u8>> {
        let ours = Stream::read(ours)?.items;
        let mut writer = Writer::new(MAGIC);
        let mut next = 0;
        for patch in &self.patches {
            self.copy(&mut writer, ours.get(next..patch.start)?);
            for item in &patch.inserted {
                writer.entry(&item.entry, &item.record, &[item.record.abbreviation]);
            }
            next = patch.start.checked_add(patch.removed)?;
        }
        self.copy(&mut writer, ours.get(next..)?);
        let mut bytes = writer.finish();
        bytes.resize(bytes.len() + usize::from(self.padding), 0);
        Some(bytes)
    }

    fn copy(&self, writer: &mut Writer, items: &[(u32, Item)]) {
        for (block, item) in items {
            match self.abbreviations.get(&(*block, item.record.code)) {
                Some(ids) => writer.entry(&item.entry, &item.record, ids),
                None => writer.entry(&item.entry, &item.record, &[item.record.abbreviation]),
            }
        }
    }
}
