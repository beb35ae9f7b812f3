//! Strings out of a shader, which are bytes and need not be UTF-8.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, RangeInclusive};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::deserialize_parsed;

/// A string of any bytes.
///
/// YAML and JSON hold only Unicode, so there a byte `NN` that is not part of UTF-8 stands as the
/// private-use character `U+F7NN`. `Display` is safe for a terminal.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(pub Vec<u8>);

const STAND_INS: RangeInclusive<char> = '\u{F780}'..='\u{F7FF}';

fn stand_in(byte: &u8) -> char {
    char::from_u32(0xF700 + u32::from(*byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Text {
    /// The text as a document holds it.
    pub fn to_unicode(&self) -> Cow<'_, str> {
        if let Ok(text) = str::from_utf8(self)
            && (text.is_ascii() || !text.contains(|c| STAND_INS.contains(&c)))
        {
            return text.into();
        }
        let mut text = String::with_capacity(self.len());
        for chunk in self.utf8_chunks() {
            for c in chunk.valid().chars() {
                if STAND_INS.contains(&c) {
                    text.extend(c.encode_utf8(&mut [0; 4]).as_bytes().iter().map(stand_in));
                } else {
                    text.push(c);
                }
            }
            text.extend(chunk.invalid().iter().map(stand_in));
        }
        text.into()
    }

    /// The reverse of [`Self::to_unicode`].
    pub fn from_unicode(text: &str) -> Self {
        if text.is_ascii() {
            return text.into();
        }
        let mut bytes = Vec::with_capacity(text.len());
        for c in text.chars() {
            if STAND_INS.contains(&c) {
                bytes.push(c as u8);
            } else {
                bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        Self(bytes)
    }
}

/// Whether a terminal would act on `c`, or a YAML reader drop or change it. A tab is safe.
pub fn needs_escape(c: char) -> bool {
    let separates_or_reorders = matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    c.is_control() && c != '\t'
        || separates_or_reorders
        || matches!(c, '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
        || STAND_INS.contains(&c)
}

/// Shows `text` with escapes for whatever could move, reorder or recolour a terminal's output.
pub fn escape_controls(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            _ if STAND_INS.contains(&c) => write!(f, "\\x{:02X}", c as u8),
            _ if needs_escape(c) => write!(f, "{}", c.escape_default()),
            _ => fmt::Write::write_char(f, c),
        })
    })
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&escape_controls(&self.to_unicode()).to_string())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_unicode())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_parsed(deserializer, "text", |text| Ok(Self::from_unicode(text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_as_unicode() {
        for bytes in [b"caf\xE9".as_slice(), "é\u{F7E9}".as_bytes(), b"\xEF\x9F", b"\0\r\n"] {
            assert_eq!(*Text::from_unicode(&Text::from(bytes).to_unicode()), *bytes);
        }
    }

    #[test]
    fn display_is_safe_for_a_terminal() {
        assert_eq!(Text::from(b"a\x1B[2J\xFF\n".as_slice()).to_string(), r"a\u{1b}[2J\xFF\n");
    }
}
