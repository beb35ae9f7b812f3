//! Bounds-checked reading of little-endian records, and placing bytes at stated offsets.

use std::cell::Cell;
use std::fmt::Display;

pub(crate) use zerocopy::little_endian::{F32, U16, U32};
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use crate::limits::REUSE_FACTOR;
use crate::{Error, Result};

/// Declares structs that are read in place and written as they lie.
macro_rules! wire_records {
    ($($record:item)*) => {$(
        #[derive(Clone, Copy, Debug, Default, zerocopy::FromBytes, zerocopy::IntoBytes)]
        #[derive(zerocopy::Immutable, zerocopy::KnownLayout, zerocopy::Unaligned)]
        #[repr(C)]
        $record
    )*};
}
pub(crate) use wire_records;

/// What can be read in place at any offset.
pub(crate) trait Record: FromBytes + Immutable + KnownLayout + Unaligned {}
impl<T: FromBytes + Immutable + KnownLayout + Unaligned> Record for T {}

/// Reads forward through bytes. Each `what` names the thing read, for the error.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// A cursor on the same bytes, at an offset that the file states.
    pub fn at(self, offset: impl Into<u32>) -> Self {
        Self { position: offset.into() as usize, ..self }
    }

    pub fn position(self) -> usize {
        self.position
    }

    pub fn rest(self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    pub fn take(&mut self, length: usize, what: &str) -> Result<&'a [u8]> {
        self.records(length, what)
    }

    pub fn records<T: Record>(&mut self, count: usize, what: &str) -> Result<&'a [T]> {
        let (records, _) = <[T]>::ref_from_prefix_with_elems(self.rest(), count)
            .map_err(|_| self.cut_short(count.saturating_mul(size_of::<T>()), what))?;
        self.position += size_of_val(records);
        Ok(records)
    }

    pub fn record<T: Record>(&mut self, what: &str) -> Result<&'a T> {
        self.records(1, what).map(|records| &records[0])
    }

    pub fn u32(&mut self, what: &str) -> Result<u32> {
        self.record::<U32>(what).map(|word| word.get())
    }

    /// `count` records of `stride` bytes, each split into a `T` and what a newer compiler added.
    pub fn strided<T: Record + 'a>(
        &mut self,
        count: usize,
        stride: usize,
        what: &str,
    ) -> Result<Vec<(&'a T, &'a [u8])>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        if stride < size_of::<T>() {
            let message = format!("{what} are {stride} bytes each, and need at least {}", size_of::<T>());
            return Err(Error::malformed(self.position, message));
        }
        let bytes = self.take(count.saturating_mul(stride), what)?;
        Ok(bytes.chunks_exact(stride).filter_map(|record| T::ref_from_prefix(record).ok()).collect())
    }

    fn cut_short(self, length: usize, what: &str) -> Error {
        let left = self.rest().len();
        Error::malformed(
            self.position,
            format!("cut short in {what}: {length} bytes are needed and {left} remain"),
        )
    }
}

/// Caps what may be copied out of a buffer whose records can name the same bytes many times.
#[derive(Clone)]
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub fn for_bytes(bytes: &[u8]) -> Self {
        Self::for_size(bytes.len())
    }

    pub fn for_size(size: usize) -> Self {
        Self(Cell::new(size.saturating_mul(REUSE_FACTOR)))
    }

    pub fn spend(&self, length: usize) -> Result<()> {
        let left = self.0.get().checked_sub(length).ok_or_else(|| {
            Error::limit(format!(
                "the same bytes are named so often that they would grow {REUSE_FACTOR} times"
            ))
        })?;
        self.0.set(left);
        Ok(())
    }

    /// The string at `offset` of `bytes`, without its terminating zero.
    pub fn string<'a>(&self, bytes: &'a [u8], offset: impl Into<u32>) -> Result<&'a [u8]> {
        let cursor = Cursor::new(bytes).at(offset);
        let length = memchr::memchr(0, cursor.rest())
            .ok_or_else(|| Error::malformed(cursor.position, "no string ends after this offset"))?;
        self.spend(length)?;
        Ok(&cursor.rest()[..length])
    }
}

/// Converts a value or count to its field's type, or says that it does not fit.
pub(crate) fn narrow<T: TryFrom<U>, U: Copy + Display>(value: U, key: &'static str) -> Result<T> {
    T::try_from(value).map_err(|_| too_wide(value, 8 * size_of::<T>()).in_key(key))
}

/// Passes on a value that shares its byte or word with others, if it fits its `bits`.
pub(crate) fn check_bits<T: Copy + Display + Into<u32>>(value: T, bits: u32, key: &'static str) -> Result<T> {
    if value.into() >> bits == 0 { Ok(value) } else { Err(too_wide(value, bits).in_key(key)) }
}

fn too_wide(value: impl Display, bits: impl Display) -> Error {
    Error::invalid(format!("{value} does not fit in {bits} bits"))
}

/// Refuses to make `size` bytes of output where `max_size` is the most allowed.
pub(crate) fn check_size(size: usize, max_size: usize) -> Result<u32> {
    let limit = max_size.min(u32::MAX as usize);
    if size > limit {
        let way_out = if limit == max_size { "raise it with --max-size" } else { "the format holds no more" };
        return Err(Error::limit(format!(
            "the output would be {size} bytes, past the limit of {limit}; {way_out}"
        )));
    }
    Ok(size as u32)
}

/// Puts each piece at its offset in `out`, which grows with zeros to hold it.
///
/// Pieces may overlap where they agree. Returns the index of the first that another overwrote.
pub(crate) fn place(out: &mut Vec<u8>, pieces: &[(usize, &[u8])]) -> Option<usize> {
    for &(offset, bytes) in pieces {
        out.resize(out.len().max(offset + bytes.len()), 0);
        out[offset..][..bytes.len()].copy_from_slice(bytes);
    }
    pieces.iter().position(|&(offset, bytes)| out[offset..][..bytes.len()] != *bytes)
}
