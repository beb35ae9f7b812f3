//! Stands between the YAML library and a model, so that plain derived structs read as people type.
//!
//! Scalars are parsed from their text, null is an empty list or mapping, and keys may have any
//! letter case. An unknown or repeated key is an error. Each error is raised inside a visitor,
//! where the library gives it a position.

use std::cell::Cell;
use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use shaderbox_container::limits::CONTAINER_NESTING;
use shaderbox_container::value::{
    deserialize_parsed, find_name, parse_bool, parse_f32, parse_integer, unknown_name,
};

use super::blocks::Blocks;
use crate::limits::ALIAS_EXPANSION;

/// What a document may still use of the limits.
pub(super) struct Allowance {
    /// How many more bytes of values may be read. Only aliases can use them up.
    bytes: Cell<Option<usize>>,
    /// How many containers lie around the value that is being read. Each takes much of the stack.
    containers: Cell<usize>,
}

impl Allowance {
    pub fn new(bytes: usize) -> Self {
        Self { bytes: Cell::new(Some(bytes)), containers: Cell::new(0) }
    }

    pub fn is_spent(&self) -> bool {
        self.bytes.get().is_none()
    }

    fn within_container<T, E: Error>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let depth = self.containers.get();
        if depth > CONTAINER_NESTING {
            self.bytes.set(None);
            return Err(E::custom(format_args!("containers nest more than {CONTAINER_NESTING} deep")));
        }
        self.containers.set(depth + 1);
        read().inspect(|_| self.containers.set(depth))
    }

    fn spend<E: Error>(&self, bytes: usize) -> Result<(), E> {
        self.bytes.set(self.bytes.get().and_then(|left| left.checked_sub(bytes)));
        match self.is_spent() {
            true => {
                Err(E::custom(format_args!("aliases add more than the limit of {ALIAS_EXPANSION} bytes")))
            }
            false => Ok(()),
        }
    }
}

/// Wraps a deserializer, and in turn each visitor, seed and list that passes through it.
pub(super) struct Lenient<'a, T> {
    inner: T,
    allowance: &'a Allowance,
    blocks: &'a Blocks,
}

impl<'a, T> Lenient<'a, T> {
    pub fn new(inner: T, allowance: &'a Allowance, blocks: &'a Blocks) -> Self {
        Self { inner, allowance, blocks }
    }

    fn wrap<U>(&self, inner: U) -> Lenient<'a, U> {
        Lenient::new(inner, self.allowance, self.blocks)
    }
}

macro_rules! scalars {
    ($($method:ident => $visit:ident($parse:expr, $expecting:literal);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            visitor.$visit(deserialize_parsed(self.inner, $expecting, $parse)?)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lenient<'_, D> {
    type Error = D::Error;

    scalars! {
        deserialize_bool => visit_bool(parse_bool, "`true` or `false`");
        deserialize_u8 => visit_u8(parse_integer, "a number");
        deserialize_u16 => visit_u16(parse_integer, "a number");
        deserialize_u32 => visit_u32(parse_integer, "a number");
        deserialize_u64 => visit_u64(parse_integer, "a number");
        deserialize_i8 => visit_i8(parse_integer, "a number");
        deserialize_i16 => visit_i16(parse_integer, "a number");
        deserialize_i32 => visit_i32(parse_integer, "a number");
        deserialize_i64 => visit_i64(parse_integer, "a number");
        deserialize_f32 => visit_f32(parse_f32, "a number");
    }

    serde::forward_to_deserialize_any!(f64 char bytes byte_buf unit unit_struct tuple_struct map identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let visitor = self.wrap(visitor);
        self.inner.deserialize_any(visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let visitor = self.wrap(visitor);
        self.inner.deserialize_str(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_str(visitor)
    }

    /// A key that is there has a value: `Header:` is an empty mapping, and `Name: null` a name.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let list = List(self.wrap(visitor));
        self.inner.deserialize_option(list)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: Names,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let mapping = Mapping(self.wrap(visitor), keys);
        let read = || self.inner.deserialize_option(mapping);
        if name == "Container" { self.allowance.within_container(read) } else { read() }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let name = deserialize_parsed(self.inner, "a name", |word| one_of("name", word, names))?;
        visitor.visit_enum(name.into_deserializer())
    }
}

type Names = &'static [&'static str];

fn one_of(what: &str, word: &str, names: Names) -> Result<&'static str, String> {
    find_name(word, names)
        .map(|index| names[index])
        .ok_or_else(|| unknown_name(what, word, names.iter().copied()))
}

macro_rules! forward_visits {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.inner.$method(value)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Lenient<'_, V> {
    type Value = V::Value;

    forward_visits!(visit_bool: bool, visit_u64: u64, visit_i64: i64, visit_f64: f64);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        self.allowance.spend(text.len())?;
        match self.blocks.take(text) {
            Some(block) => self.inner.visit_string(block.map_err(E::custom)?),
            None => self.inner.visit_str(text),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(Lenient::new(items, self.allowance, self.blocks))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(Lenient::new(entries, self.allowance, self.blocks))
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lenient<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.allowance.spend(2)?;
        self.inner.deserialize(Lenient::new(deserializer, self.allowance, self.blocks))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Lenient<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(self.wrap(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Lenient<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(self.wrap(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.wrap(seed))
    }
}

/// Visits a list, or null in its place.
struct List<'a, V>(Lenient<'a, V>);

impl<'de, V: Visitor<'de>> Visitor<'de> for List<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.inner.visit_seq(SeqDeserializer::new(std::iter::empty::<()>()))
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(items)
    }
}

/// Visits a mapping with these keys, or null in its place.
struct Mapping<'a, V>(Lenient<'a, V>, Names);

impl<'de, V: Visitor<'de>> Visitor<'de> for Mapping<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            [first, ..] => write!(f, "a mapping, with keys such as `{first}`"),
            [] => f.write_str("a mapping"),
        }
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.inner.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()))
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_map(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        let entries = self.0.wrap(entries);
        self.0.inner.visit_map(Fields { entries, keys: Keys { known: self.1, seen: Vec::new() } })
    }
}

/// The entries of a mapping whose keys are known.
struct Fields<'a, A> {
    entries: Lenient<'a, A>,
    keys: Keys,
}

struct Keys {
    known: Names,
    seen: Vec<&'static str>,
}

impl<'de> DeserializeSeed<'de> for &mut Keys {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        let key = deserialize_parsed(deserializer, "a key", |word| match one_of("key", word, self.known)? {
            key if self.seen.contains(&key) => Err(format!("`{key}` is given twice; remove one")),
            key => Ok(key),
        })?;
        self.seen.push(key);
        Ok(key)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Fields<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let key = self.entries.inner.next_key_seed(&mut self.keys)?;
        key.map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.entries.next_value_seed(seed)
    }
}
