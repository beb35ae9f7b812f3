//! How a field of each type is read from a record and written to one, and the macros that declare records.

use super::pools::{Builder, Pools};
use crate::dx::linked::bytes_of;
use crate::value::Text;
use crate::{Error, Result};

/// A reference to nothing.
const NULL: u64 = 0xFFFF_FFFF;

/// Where a field lies in its record.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub offset: usize,
    shift: u32,
    width: u32,
    /// What is added to the stored number.
    bias: u64,
}

pub(super) const fn bits(offset: usize, shift: u32, width: u32) -> Place {
    Place { offset, shift, width, bias: 0 }
}

pub(super) const fn byte(offset: usize) -> Place {
    bits(offset, 0, 8)
}

pub(super) const fn half(offset: usize) -> Place {
    bits(offset, 0, 16)
}

pub(super) const fn word(offset: usize) -> Place {
    bits(offset, 0, 32)
}

impl Place {
    /// The same place, for a count that is stored less one.
    pub const fn less_one(self) -> Self {
        Self { bias: 1, ..self }
    }

    /// The same place, in a structure that starts at `outer`.
    pub const fn within(self, outer: Self) -> Self {
        Self { offset: outer.offset + self.offset, ..self }
    }

    fn end(self) -> usize {
        self.offset + (self.shift + self.width).div_ceil(8) as usize
    }

    pub fn get(self, record: &[u8]) -> u64 {
        let bytes = record.get(self.offset..self.end()).unwrap_or_default();
        let number = bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        (number >> self.shift & ((1 << self.width) - 1)) + self.bias
    }

    pub fn set(self, row: &mut Row, value: u64) -> Result<()> {
        let stored =
            value.checked_sub(self.bias).filter(|stored| stored >> self.width == 0).ok_or_else(|| {
                Error::invalid(format!(
                    "{value} does not fit this field, which holds {} to {}",
                    self.bias,
                    self.bias + (1 << self.width) - 1
                ))
            })?;
        let bytes = row.bytes[self.offset..self.end()].iter_mut();
        bytes.zip((stored << self.shift).to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
        row.used = row.used.max(self.end());
        Ok(())
    }
}

/// A record being written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Row {
    /// Room for every known field, then any unknown tail.
    pub bytes: Vec<u8>,
    /// Where the last field that was given ends.
    pub used: usize,
}

impl Row {
    pub fn new(size: usize) -> Self {
        Self { bytes: vec![0; size], used: 0 }
    }
}

/// A type that a record's field can have.
pub(super) trait Field: Sized {
    /// Whether the field leads elsewhere, and may be null.
    const IS_REFERENCE: bool = false;

    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self>;

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()>;
}

/// A record that has a table of its own.
pub(super) trait Table: Sized {
    /// The type of the table.
    const TYPE: u32;
    /// The size of the first version of the record, and of the last that is known.
    const SIZES: (usize, usize);

    fn from_record(record: &[u8], pools: &Pools<'_>) -> Result<Self>;

    fn to_row(&self, builder: &mut Builder<'_>) -> Result<Row>;
}

/// Null, or beyond the end of an older record.
impl<T: Field> Field for Option<T> {
    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        let is_absent = place.end() > record.len() || T::IS_REFERENCE && place.get(record) == NULL;
        if is_absent { Ok(None) } else { T::read(record, place, pools).map(Some) }
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        match self {
            Some(value) => value.write(row, place, builder)?,
            None if T::IS_REFERENCE => row.bytes[place.offset..place.end()].fill(0xFF),
            None => {}
        }
        Ok(())
    }
}

/// An offset among the strings.
impl Field for Text {
    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        pools.string(place.get(record) as u32)
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        place.set(row, builder.string(self)?.into())
    }
}

/// An offset among the index arrays.
impl<T: Field> Field for Vec<T> {
    const IS_REFERENCE: bool = true;

    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        pools.array(place.get(record) as u32)?.chunks(4).map(|item| T::read(item, word(0), pools)).collect()
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        let mut array = Row::new(4 * self.len());
        for (at, item) in self.iter().enumerate() {
            item.write(&mut array, word(4 * at), builder).map_err(|error| error.at_item(at))?;
        }
        place.set(row, builder.array([bytes_of(&[self.len() as u32]), array.bytes].concat()).into())
    }
}

/// Makes fields of numbers, and of newtypes over numbers.
macro_rules! numbers {
    (@new $($type:ident),*) => { $(numbers!(@one $type, $type, |it: &$type| it.0);)* };
    (@one $type:ty, $new:expr, $number:expr) => {
        impl Field for $type {
            fn read(record: &[u8], place: Place, _: &Pools<'_>) -> Result<Self> {
                Ok($new(place.get(record) as _))
            }

            fn write(&self, row: &mut Row, place: Place, _: &mut Builder<'_>) -> Result<()> {
                place.set(row, $number(self).into())
            }
        }
    };
    ($($type:ty),*) => { $(numbers!(@one $type, std::convert::identity, <$type>::clone);)* };
}
pub(super) use numbers;

numbers!(u8, u16, u32);

/// Declares a record once: its model, its reader and its writer.
///
/// Fields are listed in the order in which DXC adds what they point at, since the validator wants DXC's very
/// bytes. A string after `;` is the field's mark, and `=> kind is A | B` makes a field an arm of a union.
/// A record with `in TYPE, SIZES` has a table, and a field of its type is an index into that; any other lies
/// within its owner.
macro_rules! records {
    ($(
        $(#[$doc:meta])* $name:ident $(in $table:literal, $sizes:expr;)? {
            $($key:literal $field:ident: $type:ty = $place:expr $(; $mark:literal)? $(=> $tag:ident is $pattern:pat)?,)*
        }
    )*) => {$(
        records!(@model $(#[$doc])* $name $(in $table)? { $(
            #[doc = concat!("The field at `", stringify!($place), "`", $(", if `", stringify!($tag), "` is `", stringify!($pattern), "`",)? ".")]
            #[serde(rename = $key $(, serialize_with = $mark)?)]
            pub $field: $type,
        )* });

        impl $name {
            fn read_fields(record: &[u8], outer: Place, pools: &Pools<'_>) -> Result<Self> {
                let mut this = Self::default();
                $(if true $(&& matches!(this.$tag, $pattern))? {
                    this.$field = Field::read(record, $place.within(outer), pools)?;
                })*
                Ok(this)
            }

            fn write_fields(&self, row: &mut Row, outer: Place, builder: &mut Builder<'_>) -> Result<()> {
                $(
                    let written = match () {
                        $(() if !matches!(self.$tag, $pattern) => refuse_arm(self.$field.is_some(), stringify!($tag), self.$tag),)?
                        () => self.$field.write(row, $place.within(outer), builder),
                    };
                    written.map_err(|error| error.in_key($key))?;
                )*
                Ok(())
            }
        }

        records!(@field $name $(in $table, $sizes)?);
    )*};
    (@model $(#[$doc:meta])* $name:ident in $table:literal { $($fields:tt)* }) => {
        records!(@model $(#[$doc])* $name {
            $($fields)*
            /// The fields that a later compiler added.
            pub data: Option<Data>,
        });
    };
    (@model $(#[$doc:meta])* $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "PascalCase", default)]
        pub struct $name { $($fields)* }
    };
    (@field $name:ident) => {
        impl Field for $name {
            fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
                Self::read_fields(record, place, pools)
            }

            fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
                self.write_fields(row, place, builder)
            }
        }
    };
    (@field $name:ident in $table:literal, $sizes:expr) => {
        impl Table for $name {
            const TYPE: u32 = $table;
            const SIZES: (usize, usize) = $sizes;

            fn from_record(record: &[u8], pools: &Pools<'_>) -> Result<Self> {
                let data = record.get(Self::SIZES.1..).and_then(Data::if_any);
                Ok(Self { data, ..Self::read_fields(record, word(0), pools)? })
            }

            fn to_row(&self, builder: &mut Builder<'_>) -> Result<Row> {
                let mut row = Row::new(Self::SIZES.1);
                self.write_fields(&mut row, word(0), builder)?;
                row.bytes.extend(self.data.as_deref().unwrap_or_default());
                Ok(row)
            }
        }
    };
}
pub(super) use records;

/// An index into a table, in which equal records are one.
impl<T: Table> Field for T {
    const IS_REFERENCE: bool = true;

    fn read(record: &[u8], place: Place, pools: &Pools<'_>) -> Result<Self> {
        pools.record(place.get(record) as u32)
    }

    fn write(&self, row: &mut Row, place: Place, builder: &mut Builder<'_>) -> Result<()> {
        place.set(row, builder.shared_record(self)?.into())
    }
}

/// Fails if an arm of a union is given that the record's kind does not choose.
pub(super) fn refuse_arm(is_given: bool, tag: &str, kind: impl std::fmt::Display) -> Result<()> {
    if is_given {
        let tag = tag.replace('_', " ");
        return Err(Error::invalid(format!(
            "this does not go with the {tag} `{kind}`; change that, or remove this"
        )));
    }
    Ok(())
}
