//! Tables in which equal items share a handle.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::handle::{Handle, Table, handle};

handle! {
    /// An interned name or string: any bytes. `module[symbol]` gives them.
    Symbol
}

/// The index of an interner. It keeps each hash, so that growing reads no item again.
#[derive(Clone, Debug)]
struct HashIndex<H>(HashTable<(u32, H)>);

impl<H> Default for HashIndex<H> {
    fn default() -> Self {
        Self(HashTable::new())
    }
}

impl<H: Handle> HashIndex<H> {
    /// The table reads both ends of a 64-bit hash.
    fn widen(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    #[inline]
    fn find(&self, hash: u32, is_match: impl Fn(H) -> bool) -> Option<H> {
        let entry = self.0.find(Self::widen(hash), |&(h, handle)| h == hash && is_match(handle));
        entry.map(|&(_, handle)| handle)
    }

    fn insert(&mut self, hash: u32, handle: H) -> H {
        let rehash = |&(hash, _): &(u32, H)| Self::widen(hash);
        if self.0.len() == self.0.capacity() {
            // Doubling would spend as long on moving entries as on adding them.
            self.0.reserve(3 * self.0.len().max(8), rehash);
        }
        self.0.insert_unique(Self::widen(hash), (hash, handle), rehash);
        handle
    }
}

#[inline]
fn hash_of(item: &(impl Hash + ?Sized)) -> u32 {
    FxBuildHasher.hash_one(item) as u32
}

/// An arena that can find an equal item. Items pushed straight into `items` are never found.
#[derive(Clone, Debug)]
pub(super) struct Interner<H, T> {
    pub(super) items: Table<H, T>,
    index: HashIndex<H>,
    /// The items that [`Self::intern_by_key`] added, which `index` lacks.
    by_key: Vec<Option<H>>,
}

impl<H, T> Default for Interner<H, T> {
    fn default() -> Self {
        Self { items: Table::default(), index: HashIndex::default(), by_key: Vec::new() }
    }
}

impl<H: Handle, T: Hash + Eq> Interner<H, T> {
    /// An interner whose first handles are those of `items`.
    pub(super) fn starting_with(items: impl IntoIterator<Item = T>) -> Self {
        let mut interner = Self::default();
        for item in items {
            interner.intern(item);
        }
        interner
    }

    #[inline]
    pub(super) fn intern(&mut self, item: T) -> H {
        let hash = hash_of(&item);
        match self.index.find(hash, |handle| self.items[handle] == item) {
            Some(handle) => handle,
            None => self.index.insert(hash, self.items.push(item)),
        }
    }
}

impl<H: Handle, T: Eq> Interner<H, T> {
    /// Interns an item that a small number identifies, with no hashing. Such an item must always come this way.
    #[inline]
    pub(super) fn intern_by_key(&mut self, key: usize, item: T) -> H {
        if key >= self.by_key.len() {
            self.by_key.resize(2 * key + 1, None);
        }
        // An item can be changed after it is added.
        match self.by_key[key].filter(|&handle| self.items[handle] == item) {
            Some(handle) => handle,
            None => *self.by_key[key].insert(self.items.push(item)),
        }
    }
}

/// All strings, end to end in one buffer.
#[derive(Clone, Debug, Default)]
pub(super) struct Strings {
    bytes: Vec<u8>,
    spans: Table<Symbol, (usize, usize)>,
    index: HashIndex<Symbol>,
}

impl Strings {
    #[inline]
    pub(super) fn get(&self, symbol: Symbol) -> &[u8] {
        let (start, end) = self.spans[symbol];
        &self.bytes[start..end]
    }

    pub(super) fn find(&self, text: &[u8]) -> Option<Symbol> {
        self.index.find(hash_of(text), |symbol| self.get(symbol) == text)
    }

    pub(super) fn intern(&mut self, text: &[u8]) -> Symbol {
        let hash = hash_of(text);
        if let Some(symbol) = self.index.find(hash, |symbol| self.get(symbol) == text) {
            return symbol;
        }
        let start = self.bytes.len();
        self.bytes.extend_from_slice(text);
        self.index.insert(hash, self.spans.push((start, self.bytes.len())))
    }
}
