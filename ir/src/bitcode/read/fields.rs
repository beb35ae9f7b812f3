//! A cursor over a record's fields.

use super::Step;
use crate::bitcode::scalars::decode_alignment;

const TOO_SHORT: &str = "a record has too few fields";
pub const OUT_OF_RANGE: &str = "a field is out of range";

/// The fields of a record that have not been taken yet.
pub struct Fields<'a>(pub &'a [u64]);

impl<'a> Fields<'a> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn take(&mut self) -> Step<u64> {
        self.0.split_off_first().copied().ok_or(TOO_SHORT)
    }

    /// The next field, or 0 if an older writer left it out.
    #[inline]
    pub fn optional(&mut self) -> u64 {
        self.take().unwrap_or(0)
    }

    pub fn flag(&mut self) -> Step<bool> {
        Ok(self.take()? != 0)
    }

    #[inline]
    pub fn narrow<T: TryFrom<u64>>(&mut self) -> Step<T> {
        self.take()?.try_into().map_err(|_| OUT_OF_RANGE)
    }

    /// The next field, as `decode` reads it.
    #[inline]
    pub fn decode<T>(&mut self, decode: impl FnOnce(u64) -> Option<T>) -> Step<T> {
        decode(self.take()?).ok_or(OUT_OF_RANGE)
    }

    /// Like [`Self::decode`], for a field where 0 means none.
    pub fn decode_optional<T>(&mut self, decode: impl FnOnce(u64) -> Option<T>) -> Step<Option<T>> {
        match self.optional() {
            0 => Ok(None),
            field => decode(field).map(Some).ok_or(OUT_OF_RANGE),
        }
    }

    pub fn alignment(&mut self) -> Step<u32> {
        self.decode(decode_alignment)
    }

    pub fn rest(&mut self) -> &'a [u64] {
        std::mem::take(&mut self.0)
    }

    /// The fields before the next zero, which is dropped.
    pub fn terminated(&mut self) -> Step<&'a [u64]> {
        let length = self.0.iter().position(|&field| field == 0).ok_or(TOO_SHORT)?;
        let (text, rest) = self.0.split_at(length);
        self.0 = &rest[1..];
        Ok(text)
    }

    /// Calls `item` until no field is left.
    #[inline]
    pub fn list<T, C: FromIterator<T>>(&mut self, mut item: impl FnMut(&mut Self) -> Step<T>) -> Step<C> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| item(self))).collect()
    }
}

/// The entry of a table that a field names.
#[inline]
pub fn entry<T: Copy>(table: &[T], field: u64) -> Option<T> {
    table.get(usize::try_from(field).ok()?).copied()
}
