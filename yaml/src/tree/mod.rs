//! The ordered tree of values that the emitter, the diff and JSON output walk.

mod serializer;
mod shaders;

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use serde::{Serialize, Serializer};
use shaderbox_container::value::{Data, Mark, display_f32};

pub(crate) use self::shaders::{of_container, of_module};

/// A value, with what its model said about it.
#[derive(Clone, Debug)]
pub struct Node {
    /// The value.
    pub value: Value,
    marks: u32,
    /// A line to print above it.
    pub comment: Option<&'static str>,
}

/// A value of a document.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Nothing. A mapping leaves such a value out.
    Absent,
    /// A truth value.
    Bool(bool),
    /// An integer, and the size in bytes of its type.
    Integer(i128, u8),
    /// The bits of a 32-bit float.
    Float(u32),
    /// A name, and the number that it stands for.
    Name(&'static str, u32),
    /// Text, of one line or many.
    Text(String),
    /// Raw bytes.
    Bytes(Data),
    /// A list.
    List(Vec<Node>),
    /// A mapping, in its model's order.
    Map(Vec<(Cow<'static, str>, Node)>),
}

/// Marks and comments do not count.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl Node {
    /// The tree of any model.
    pub fn of<T: Serialize + ?Sized>(model: &T) -> crate::Result<Self> {
        model.serialize(serializer::TreeSerializer { keeps_absent: false })
    }

    /// The same with the keys that have no value, to learn which keys there can be.
    pub(crate) fn with_every_key<T: Serialize>(model: &T) -> crate::Result<Self> {
        model.serialize(serializer::TreeSerializer { keeps_absent: true })
    }

    /// The keys and values of a mapping. Any other value has none.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = if let Value::Map(entries) = &self.value { entries.as_slice() } else { &[] };
        entries.iter().map(|(key, node)| (&**key, node))
    }

    /// The value under `key` in a mapping.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().find(|(own, _)| *own == key).map(|(_, node)| node)
    }

    /// The field of a mapping that has `mark`.
    fn marked_mut(&mut self, mark: Mark) -> Option<&mut Self> {
        let Value::Map(entries) = &mut self.value else { return None };
        entries.iter_mut().map(|(_, field)| field).find(|field| field.has(mark))
    }

    /// Another value with the same marks.
    pub(crate) fn with_value(&self, value: Value) -> Self {
        Self { value, ..*self }
    }

    /// Whether the model gave the value this mark.
    pub fn has(&self, mark: Mark) -> bool {
        self.marks & 1 << mark as u32 != 0
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { value, marks: 0, comment: None }
    }
}

/// For JSON: bytes are a string of hex, and a float that JSON cannot hold is a string too.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Absent => serializer.serialize_none(),
            Value::Bool(value) => value.serialize(serializer),
            Value::Integer(value, _) => value.serialize(serializer),
            Value::Float(bits) => match f32::from_bits(*bits) {
                value if value.is_finite() => value.serialize(serializer),
                value => serializer.collect_str(&display_f32(value)),
            },
            Value::Name(name, _) => name.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::Bytes(bytes) => serializer.collect_str(&format_args!("{bytes:?}")),
            Value::List(items) => items.serialize(serializer),
            Value::Map(entries) => serializer.collect_map(entries.iter().map(|(key, node)| (key, node))),
        }
    }
}
