//! LLVM's bitstream container: nested blocks of records, packed by abbreviations.
//!
//! Nothing here knows what a record means. [`Reader`] yields one [`Entry`] at a time, and
//! [`Writer`] takes the same entries, so a stream copied through the two is unchanged.

mod abbreviation;
mod bits;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

use std::fmt;

pub use abbreviation::{Abbreviation, Operand};
pub use reader::{Entry, Reader, Record};
pub use writer::Writer;

/// The block that defines abbreviations on behalf of other blocks.
pub const BLOCK_INFO: u32 = 0;
/// The record of [`BLOCK_INFO`] that selects the block to define abbreviations for.
pub const SET_BLOCK_ID: u32 = 1;
/// The abbreviation id of a record that has no abbreviation.
pub const UNABBREVIATED: u32 = 3;
/// The id of a block's first abbreviation.
pub const FIRST_ABBREVIATION: u32 = 4;

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
/// The width of an abbreviation id outside every block.
const TOP_LEVEL_WIDTH: u32 = 2;

/// A fault in a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    /// The offset of the fault, in bits from the start of the stream.
    pub bit: u64,
    /// What is wrong there.
    pub cause: &'static str,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at byte {} of the bitcode: {}", self.bit / 8, self.cause)
    }
}

impl std::error::Error for Error {}
