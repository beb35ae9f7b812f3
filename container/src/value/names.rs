//! Numbers and flags with names. Both are open: a value without a name survives as a number.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserializer, Serialize, Serializer};

use super::{Mark, parse_integer};

/// Where `word` stands in `names`, in any letter case if there is no exact match.
pub fn find_name(word: &str, names: &[&str]) -> Option<usize> {
    let exact = names.iter().position(|name| *name == word);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(word)))
}

/// The message for a `word` that is none of `names`: the nearest one, or else some of them.
pub fn unknown_name<'a>(what: &str, word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST_WORD: usize = 80;
    const MOST_LISTED: usize = 24;
    let word: String = word.chars().take(LONGEST_WORD).collect();
    let lower = word.to_lowercase();
    let names: Vec<&str> = names.into_iter().collect();
    let distance = |name: &str| strsim::damerau_levenshtein(&lower, &name.to_lowercase());
    let way_out = match names.iter().map(|name| (distance(name), name)).min_by_key(|pair| pair.0) {
        Some((distance, name)) if distance <= word.len().div_ceil(3) => format!("; did you mean `{name}`?"),
        Some(_) if names.len() <= MOST_LISTED => format!("; expected one of {}", names.join(", ")),
        Some((_, name)) => format!("; the nearest is `{name}`"),
        None => String::new(),
    };
    format!("unknown {what} `{word}`{way_out}")
}

/// Reads one of `names` as the matching one of `values`, or else a number.
pub(crate) fn parse_named<T: Copy + TryFrom<i128>>(
    text: &str,
    names: &[&str],
    values: &[T],
) -> Result<T, String> {
    match find_name(text, names) {
        Some(index) => Ok(values[index]),
        None if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => parse_integer(text),
        None => Err(unknown_name("name", text, names.iter().copied())),
    }
}

/// Declares a newtype over a wire integer, with a constant for each named value.
///
/// `Pixel = 0` makes the constant `Pixel` and the name in documents; `Texture = 2 as "texture"`
/// spells the two apart.
macro_rules! wire_enum {
    ($(#[$doc:meta])* $vis:vis struct $type:ident($int:ty) { $($constant:ident = $value:literal $(as $name:literal)?),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $type(pub $int);

        #[allow(non_upper_case_globals)]
        impl $type {
            $(
                #[doc = concat!("The value ", stringify!($value), ".")]
                pub const $constant: Self = Self($value);
            )*

            /// The value's name, if it has one.
            pub fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($value => Some([$($name,)? stringify!($constant)][0]),)*
                    _ => None,
                }
            }
        }

        impl From<$int> for $type {
            fn from(value: $int) -> Self {
                Self(value)
            }
        }

        impl From<$type> for $int {
            fn from(value: $type) -> Self {
                value.0
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                let names = const { &[$([$($name,)? stringify!($constant)][0]),*] };
                $crate::value::parse_named(text, names, &[$($value),*]).map(Self)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => std::fmt::Display::fmt(&self.0, f),
                }
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                match self.name() {
                    Some(name) => serializer.serialize_unit_variant(stringify!($type), self.0.into(), name),
                    None => serde::Serialize::serialize(&self.0, serializer),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                $crate::value::deserialize_parsed(deserializer, "a name or a number", str::parse)
            }
        }
    };
}
pub(crate) use wire_enum;

/// The names of a flag set, which a document shows as a mapping of truth values.
#[derive(Clone, Copy)]
pub(crate) struct FlagNames {
    /// Each flag's key, then [`Self::OTHER`].
    pub keys: &'static [&'static str],
    /// Each flag's bit.
    pub masks: &'static [u64],
}

impl FlagNames {
    /// The key of the bits that have no name.
    pub const OTHER: &str = "Other";

    pub fn flags(self, bits: u64) -> impl Iterator<Item = (&'static str, bool)> {
        self.keys.iter().zip(self.masks).map(move |(key, mask)| (*key, bits & mask != 0))
    }

    pub fn unnamed(self, bits: u64) -> u64 {
        self.masks.iter().fold(bits, |rest, mask| rest & !mask)
    }

    /// A clear flag is there as `false` if `has_clear`, for LLVM's dialect to print.
    pub fn serialize<S: Serializer>(
        self,
        bits: u64,
        has_clear: bool,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Flags", self.keys.len())?;
        for (key, set) in self.flags(bits) {
            if set || has_clear {
                fields.serialize_field(key, &Mark::Usual.on_if(!set, set))?;
            } else {
                fields.skip_field(key)?;
            }
        }
        if self.unnamed(bits) != 0 {
            fields.serialize_field(Self::OTHER, &Mark::Hex.on(self.unnamed(bits)))?;
        } else {
            fields.skip_field(Self::OTHER)?;
        }
        fields.end()
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
        self,
        deserializer: D,
    ) -> Result<T, D::Error> {
        let bits = deserializer.deserialize_struct("Flags", self.keys, self)?;
        T::try_from(bits)
            .map_err(|_| serde::de::Error::custom(format_args!("the flags {bits:#X} do not fit their field")))
    }
}

/// Flags of any type, of which only those that are set are serialized.
pub(crate) struct SetFlags(pub FlagNames, pub u64);

impl Serialize for SetFlags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(self.1, false, serializer)
    }
}

impl<'de> Visitor<'de> for FlagNames {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "flags, such as `{}: true`", self.keys[0])
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<u64, A::Error> {
        let mut bits = 0;
        while let Some(key) = entries.next_key::<String>()? {
            let index =
                find_name(&key, self.keys).ok_or_else(|| serde::de::Error::unknown_field(&key, self.keys))?;
            bits |= match self.masks.get(index) {
                Some(mask) => mask * u64::from(entries.next_value::<bool>()?),
                None => entries.next_value()?,
            };
        }
        Ok(bits)
    }
}

/// Declares a newtype over a wire integer, with a constant for each named bit: `WaveOps = 14`.
macro_rules! wire_flags {
    ($(#[$doc:meta])* $vis:vis struct $type:ident($int:ty) { $($constant:ident = $bit:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        $vis struct $type(pub $int);

        #[allow(non_upper_case_globals)]
        impl $type {
            $(
                #[doc = concat!("Bit ", stringify!($bit), ".")]
                pub const $constant: Self = Self(1 << $bit);
            )*

            const NAMES: $crate::value::FlagNames = $crate::value::FlagNames {
                keys: &[$(stringify!($constant),)* $crate::value::FlagNames::OTHER],
                masks: &[$(1 << $bit),*],
            };

            /// Whether every flag of `flags` is set.
            pub fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }

            /// Sets or clears `flags`.
            pub fn set(&mut self, flags: Self, on: bool) {
                self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
            }

            /// The names of the flags that are set.
            pub fn names(self) -> impl Iterator<Item = &'static str> {
                Self::NAMES.flags(self.0.into()).filter_map(|(name, set)| set.then_some(name))
            }

            /// The bits that are set and have no name.
            pub fn unnamed(self) -> $int {
                self.0 & !(0 $(| Self::$constant.0)*)
            }
        }

        impl From<$type> for $crate::value::SetFlags {
            fn from(flags: $type) -> Self {
                Self($type::NAMES, flags.0.into())
            }
        }

        impl std::ops::BitOr for $type {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                Self::NAMES.serialize(self.0.into(), true, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                Self::NAMES.deserialize(deserializer).map(Self)
            }
        }
    };
}
pub(crate) use wire_flags;
