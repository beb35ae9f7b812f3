//! A field that follows from the others unless a document pins it.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Mark;

/// A size, count, offset or digest. Declare it with `#[serde(default)]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Computed<T> {
    /// The writer works it out.
    #[default]
    Auto,
    /// The file held what the writer would work out, so the writer does so again after an edit.
    /// A dump leaves it out, and a diff shows it as following from other findings.
    Observed(T),
    /// Exactly this value.
    Fixed(T),
}

impl<T> Computed<T> {
    /// What a reader makes of `stored`, where the writer would work out `expected`.
    pub fn read(stored: T, expected: T) -> Self
    where
        T: PartialEq,
    {
        if stored == expected { Self::Observed(stored) } else { Self::Fixed(stored) }
    }

    /// The value, if it is pinned.
    pub fn fixed(&self) -> Option<&T> {
        match self {
            Self::Fixed(value) => Some(value),
            _ => None,
        }
    }

    /// The value that the file held or the document gave.
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Auto => None,
            Self::Observed(value) | Self::Fixed(value) => Some(value),
        }
    }

    /// What a writer stores, having worked out `computed`.
    pub fn or(&self, computed: T) -> T
    where
        T: Clone,
    {
        self.fixed().cloned().unwrap_or(computed)
    }

    /// Pins the value that the file held.
    pub fn pin(&mut self) {
        *self = match std::mem::take(self) {
            Self::Observed(value) => Self::Fixed(value),
            other => other,
        };
    }
}

impl<T: Serialize> Serialize for Computed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Auto => serializer.serialize_none(),
            Self::Observed(value) => Mark::Computed.on(value).serialize(serializer),
            Self::Fixed(value) => value.serialize(serializer),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Computed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::Fixed)
    }
}
