//! The one serializer: any model to a [`Node`].

use std::borrow::Cow;

use serde::Serialize;
use serde::ser::{self, Impossible};
use shaderbox_container::value::Mark;

use super::{Node, Value};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) struct TreeSerializer {
    /// Whether mappings also hold the keys that have no value.
    pub keeps_absent: bool,
}

impl ser::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::new(ErrorKind::Document, message.to_string())
    }
}

fn unsupported<T>(what: &str) -> Result<T> {
    Err(ser::Error::custom(format_args!("a document cannot hold {what}")))
}

macro_rules! integers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Node> {
            Ok(Value::Integer(value.into(), size_of::<$type>() as u8).into())
        }
    )*};
}

impl ser::Serializer for TreeSerializer {
    type Ok = Node;
    type Error = Error;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Impossible<Node, Error>;
    type SerializeTupleVariant = Impossible<Node, Error>;
    type SerializeMap = Entries;
    type SerializeStruct = Entries;
    type SerializeStructVariant = Impossible<Node, Error>;

    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);

    fn serialize_bool(self, value: bool) -> Result<Node> {
        Ok(Value::Bool(value).into())
    }

    fn serialize_f32(self, value: f32) -> Result<Node> {
        Ok(Value::Float(value.to_bits()).into())
    }

    fn serialize_f64(self, _: f64) -> Result<Node> {
        unsupported("a 64-bit float")
    }

    fn serialize_char(self, value: char) -> Result<Node> {
        Ok(Value::Text(value.into()).into())
    }

    fn serialize_str(self, value: &str) -> Result<Node> {
        Ok(Value::Text(value.into()).into())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<Node> {
        Ok(Value::Bytes(value.into()).into())
    }

    fn serialize_none(self) -> Result<Node> {
        Ok(Value::Absent.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Node> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Node> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Node> {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: &'static str, number: u32, name: &'static str) -> Result<Node> {
        Ok(Value::Name(name, number).into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Node> {
        let mut node = value.serialize(self)?;
        if let Some(mark) = Mark::from_newtype_name(name) {
            node.marks |= 1 << mark as u32;
        } else if name.starts_with('#') {
            node.comment = Some(name);
        }
        Ok(node)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        _: &T,
    ) -> Result<Node> {
        unsupported("an enum with data")
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Items> {
        Ok(Items(Vec::with_capacity(length.unwrap_or(0)), self))
    }

    fn serialize_tuple(self, length: usize) -> Result<Items> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self::SerializeTupleStruct> {
        unsupported("a tuple struct")
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant> {
        unsupported("an enum with data")
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries> {
        Ok(Entries(Vec::new(), self))
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Entries> {
        self.serialize_map(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant> {
        unsupported("an enum with data")
    }
}

pub(super) struct Items(Vec<Node>, TreeSerializer);

impl ser::SerializeSeq for Items {
    type Ok = Node;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.0.push(value.serialize(self.1)?);
        Ok(())
    }

    fn end(self) -> Result<Node> {
        Ok(Value::List(self.0).into())
    }
}

impl ser::SerializeTuple for Items {
    type Ok = Node;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        ser::SerializeSeq::serialize_element(self, value)
    }

    fn end(self) -> Result<Node> {
        ser::SerializeSeq::end(self)
    }
}

pub(super) struct Entries(Vec<(Cow<'static, str>, Node)>, TreeSerializer);

impl Entries {
    fn push(&mut self, key: Cow<'static, str>, node: Node) {
        if self.1.keeps_absent || node.value != Value::Absent {
            self.0.push((key, node));
        }
    }
}

impl ser::SerializeStruct for Entries {
    type Ok = Node;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
        self.push(key.into(), value.serialize(self.1)?);
        Ok(())
    }

    fn skip_field(&mut self, key: &'static str) -> Result<()> {
        self.push(key.into(), Value::Absent.into());
        Ok(())
    }

    fn end(mut self) -> Result<Node> {
        self.0.shrink_to_fit();
        Ok(Value::Map(self.0).into())
    }
}

impl ser::SerializeMap for Entries {
    type Ok = Node;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let key = match Node::of(key)?.value {
            Value::Text(text) => text.into(),
            Value::Name(name, _) => name.into(),
            _ => return unsupported("a key that is not text"),
        };
        self.0.push((key, Value::Absent.into()));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let Some((key, _)) = self.0.pop() {
            self.push(key, value.serialize(self.1)?);
        }
        Ok(())
    }

    fn end(self) -> Result<Node> {
        ser::SerializeStruct::end(self)
    }
}
