//! Parts whose records point at one another by offset: RDEF, IFCE, LIBH, LFS0 and RDAT.

use rustc_hash::FxHashMap;

use super::strings::check_name;
use super::wire::{Budget, Cursor};
use crate::Result;
use crate::value::Text;

/// Reads at offsets, and bounds the total, since many records may point at the same bytes.
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    pub budget: Budget,
}

/// The first `N` words of a record, with zeros for any beyond its end.
pub(super) fn words<const N: usize>(record: &[u8]) -> [u32; N] {
    let chunks = record.as_chunks().0;
    std::array::from_fn(|at| chunks.get(at).map_or(0, |word| u32::from_le_bytes(*word)))
}

/// The low and high halves of a word.
pub(super) fn halves(word: u32) -> (u16, u16) {
    (word as u16, (word >> 16) as u16)
}

/// The reverse of [`halves`].
pub(super) fn joined(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

pub(super) fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// `text` with the zero that ends it.
pub(super) fn terminated(text: &Text) -> Result<Vec<u8>> {
    check_name(text).map(|()| [text, &[0][..]].concat())
}

/// Maps a list, placing any error in its item.
pub(super) fn each<'a, T, U>(
    key: &'static str,
    items: &'a [T],
    mut map: impl FnMut(&'a T) -> Result<U>,
) -> Result<Vec<U>> {
    items.iter().enumerate().map(|(at, item)| map(item).map_err(|error| error.in_item(key, at))).collect()
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::within(bytes, Budget::for_bytes(bytes))
    }

    pub fn within(bytes: &'a [u8], budget: Budget) -> Self {
        Self { bytes, budget }
    }

    pub fn slice(&self, offset: u32, size: usize) -> Result<&'a [u8]> {
        let slice = Cursor::new(self.bytes).at(offset).take(size, "a record")?;
        self.budget.spend(size).map(|()| slice)
    }

    pub fn words<const N: usize>(&self, offset: u32) -> Result<[u32; N]> {
        self.slice(offset, 4 * N).map(words)
    }

    /// Reads `count` records of `stride` bytes.
    pub fn table<T>(
        &self,
        offset: u32,
        count: u32,
        stride: usize,
        read: impl FnMut(&'a [u8]) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        self.slice(offset, (count as usize).saturating_mul(stride))?.chunks(stride).map(read).collect()
    }

    pub fn string(&self, offset: u32) -> Result<Text> {
        self.budget.string(self.bytes, offset).map(Text::from)
    }
}

/// Lays blocks out as FXC does. What adds a block returns its offset.
#[derive(Default)]
pub(super) struct Writer {
    bytes: Vec<u8>,
    shared: FxHashMap<Vec<u8>, u32>,
}

impl Writer {
    /// What FXC aligns with.
    const FILLER: u8 = 0xAB;

    /// Appends with no alignment.
    pub fn append(&mut self, block: &[u8]) -> u32 {
        self.bytes.extend(block);
        (self.bytes.len() - block.len()) as u32
    }

    /// Appends at the next multiple of four.
    pub fn aligned(&mut self, block: &[u8]) -> u32 {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), Self::FILLER);
        self.append(block)
    }

    /// Makes room for a table that [`Self::fill`] completes. An empty one is at offset zero.
    pub fn reserve(&mut self, size: usize) -> u32 {
        if size == 0 { 0 } else { self.aligned(&vec![0; size]) }
    }

    pub fn fill(&mut self, offset: u32, words: &[u32]) {
        self.bytes[offset as usize..][..size_of_val(words)].copy_from_slice(&bytes_of(words));
    }

    /// The offset of an earlier shared block with the same bytes, or else of this one, added by `add`.
    pub fn shared(&mut self, block: Vec<u8>, add: fn(&mut Self, &[u8]) -> u32) -> u32 {
        if let Some(&offset) = self.shared.get(&block) {
            return offset;
        }
        let offset = add(self, &block);
        self.shared.insert(block, offset);
        offset
    }

    pub fn shared_string(&mut self, text: &Text) -> Result<u32> {
        Ok(self.shared(terminated(text)?, Self::append))
    }

    pub fn aligned_string(&mut self, text: &Text) -> Result<u32> {
        Ok(self.aligned(&terminated(text)?))
    }

    /// The bytes, as they stand.
    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    /// The bytes, filled up to a multiple of four.
    pub fn finish_aligned(mut self) -> Vec<u8> {
        self.aligned(&[]);
        self.bytes
    }
}
