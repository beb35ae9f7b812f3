//! Compares raw bytes.

use std::fmt;
use std::ops::Range;

use shaderbox_container::value::Data;

use super::Change;

/// How many bytes of each side a run shows.
const SHOWN: usize = 16;
/// Differences with fewer equal bytes than this between them are one run.
const LEAST_GAP: usize = 8;

/// A stretch of bytes that differs.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct ByteRun {
    /// Where it starts, from the start of the field.
    pub offset: usize,
    /// How long it was.
    pub old_length: usize,
    /// How long it is.
    pub new_length: usize,
    /// The first bytes that were there, as hex.
    pub old: String,
    /// The first bytes that are there, as hex.
    pub new: String,
}

impl ByteRun {
    fn new(offset: usize, old: &[u8], new: &[u8]) -> Self {
        let hex = |bytes: &[u8]| format!("{:?}", Data::from(&bytes[..bytes.len().min(SHOWN)]));
        Self { offset, old_length: old.len(), new_length: new.len(), old: hex(old), new: hex(new) }
    }
}

impl fmt::Display for ByteRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |hex: &str, length| match length {
            0 => "nothing".to_owned(),
            _ => format!("{hex}{}", if length > SHOWN { "..." } else { "" }),
        };
        write!(f, "offset {} ({0:#x}), length {}", self.offset, self.old_length)?;
        if self.old_length != self.new_length {
            write!(f, " -> {}", self.new_length)?;
        }
        write!(f, ": {} -> {}", side(&self.old, self.old_length), side(&self.new, self.new_length))
    }
}

/// How many items the two start with alike.
pub(super) fn common_start<T: PartialEq>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> usize {
    old.zip(new).take_while(|(a, b)| a == b).count()
}

/// The runs in which two values that differ do so. Those of other lengths have one.
pub(super) fn compare(old: &[u8], new: &[u8]) -> Change {
    if old.len() != new.len() {
        let head = common_start(old.iter(), new.iter());
        let tail = common_start(old[head..].iter().rev(), new[head..].iter().rev());
        let run = ByteRun::new(head, &old[head..old.len() - tail], &new[head..new.len() - tail]);
        return Change::Bytes { runs: vec![run] };
    }
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for offset in (0..old.len()).filter(|&offset| old[offset] != new[offset]) {
        match ranges.last_mut() {
            Some(last) if offset - last.end < LEAST_GAP => last.end = offset + 1,
            _ => ranges.push(offset..offset + 1),
        }
    }
    let run = |range: Range<usize>| ByteRun::new(range.start, &old[range.clone()], &new[range]);
    Change::Bytes { runs: ranges.into_iter().map(run).collect() }
}
