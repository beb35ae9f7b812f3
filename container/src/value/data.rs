//! Raw bytes.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::deserialize_parsed;

/// Bytes that a document shows as hex.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Data(pub Vec<u8>);

const SPACE: u8 = 0x10;
const NOT_HEX: u8 = 0x20;

/// Each byte's value as a hex digit, or else `SPACE` or `NOT_HEX`.
const DIGITS: [u8; 256] = {
    let mut table = [NOT_HEX; 256];
    let mut byte = 0;
    while byte < 128 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            table[byte] = digit as u8;
        } else if (byte as u8).is_ascii_whitespace() {
            table[byte] = SPACE;
        }
        byte += 1;
    }
    table
};

impl Data {
    /// Reads pairs of hex digits, with any white space between the pairs.
    pub fn from_hex(text: &str) -> Result<Self, String> {
        let mut bytes = Vec::with_capacity(text.len() / 2);
        let mut rest = text.as_bytes();
        loop {
            match *rest {
                [] => return Ok(Self(bytes)),
                [high, low, ..] if DIGITS[usize::from(high)] | DIGITS[usize::from(low)] < SPACE => {
                    bytes.push(DIGITS[usize::from(high)] << 4 | DIGITS[usize::from(low)]);
                    rest = &rest[2..];
                }
                [space, ..] if DIGITS[usize::from(space)] == SPACE => rest = &rest[1..],
                _ => return Err(describe_bad_hex(text, text.len() - rest.len())),
            }
        }
    }

    /// `bytes`, unless there are none.
    pub fn if_any(bytes: &[u8]) -> Option<Self> {
        (!bytes.is_empty()).then(|| bytes.into())
    }
}

fn describe_bad_hex(text: &str, at: usize) -> String {
    let (before, after) = text.split_at(at);
    let start = before.trim_end_matches(|c: char| !c.is_ascii_whitespace()).len();
    let end = at + after.find(|c: char| c.is_ascii_whitespace()).unwrap_or(after.len());
    let word: String = text[start..end].chars().take(40).collect();
    format!("`{word}` is not hex bytes: write two digits a byte, as in `01020304 05`")
}

impl Deref for Data {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Data {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|byte| write!(f, "{byte:02X}"))
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self)
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_parsed(deserializer, "hex bytes, such as `01020304 05`", Self::from_hex)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_takes_either_case_and_any_spacing() {
        assert_eq!(Data::from_hex("01aB\n  Cd\t02 "), Ok(Data(vec![1, 0xAB, 0xCD, 2])));
    }

    #[test]
    fn a_lost_digit_is_found_on_its_line() {
        let message = Data::from_hex("0102\n030 405").unwrap_err();
        assert!(message.starts_with("`030` is not hex"), "{message}");
    }
}
