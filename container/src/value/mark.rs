//! Marks tell the emitter and the diff about a value without their knowing its field.
//!
//! A mark travels as the name of a serde newtype, which every other serializer passes through.
//! The functions here are for `#[serde(serialize_with = "mark::hex")]`; marks nest with
//! [`Mark::on`].

use serde::{Serialize, Serializer};

use super::SetFlags;

macro_rules! marks {
    ($($(#[$doc:meta])* $variant:ident $(=> $function:ident)?,)*) => {
        /// Something to know about a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mark { $($(#[$doc])* $variant,)* }

        impl Mark {
            fn newtype_name(self) -> &'static str {
                match self { $(Self::$variant => concat!("$", stringify!($variant)),)* }
            }

            /// The mark that a newtype of this name carries.
            pub fn from_newtype_name(name: &str) -> Option<Self> {
                match name.strip_prefix('$')? {
                    $(stringify!($variant) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        $($(
            #[doc = concat!("Serializes a field with [`Mark::", stringify!($variant), "`].")]
            pub fn $function<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
                Mark::$variant.on(value).serialize(serializer)
            }
        )?)*
    };
}

marks! {
    /// The integers within print as `0xF`.
    Hex => hex,
    /// The integers within print with every digit of their type, as `0x0000000F`.
    PaddedHex => padded_hex,
    /// A list or mapping goes on one line; bytes print as a list of numbers.
    Flow => flow,
    /// LLVM's dialect prints this name as its number.
    LlvmNumber => llvm_number,
    /// The value is the default, so a dump leaves it out. See [`usual`].
    Usual,
    /// The value is the default, and LLVM's dialect leaves it out too.
    Hidden,
    /// The value follows from others, so a dump leaves it out.
    Computed,
    /// The field says which item of its list this is, so a diff pairs items by it.
    Identity => identity,
    /// The text names an item of a list by position and name, as `2_Output` does.
    Reference => reference,
    /// The field chooses how content is laid out, never what it is.
    Layout => layout,
    /// The field is LLVM IR, whose numbered names a diff sees through.
    Ir => ir,
    /// The field is SPIR-V assembly.
    Assembly => assembly,
    /// The field follows from how SPIR-V ids are numbered.
    Ids => ids,
    /// The items of the list go by their names, in any order, as parts do.
    Named => named,
    /// The field is all that its parent is about, so a diff's paths leave its key out.
    Inline => inline,
    /// The field is a digest.
    Digest => digest,
    /// The field names the compiler.
    Producer => producer,
}

impl Mark {
    /// `value` with this mark.
    pub fn on<T: Serialize>(self, value: T) -> impl Serialize {
        Marked(Some(self.newtype_name()), value)
    }

    /// `value`, with this mark if `condition` holds.
    pub fn on_if<T: Serialize>(self, condition: bool, value: T) -> impl Serialize {
        Marked(condition.then(|| self.newtype_name()), value)
    }
}

/// `value` under a comment, which starts with `#` and is one line.
pub fn commented<T: Serialize>(comment: Option<&'static str>, value: T) -> impl Serialize {
    Marked(comment, value)
}

struct Marked<T>(Option<&'static str>, T);

impl<T: Serialize> Serialize for Marked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Some(name) => serializer.serialize_newtype_struct(name, &self.1),
            None => self.1.serialize(serializer),
        }
    }
}

/// Leaves a `#[serde(default)]` field out of a dump while it has its type's default value.
/// A diff still sees it, and can say `false -> true`.
pub fn usual<T: Serialize + Default + PartialEq, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(is_default(value), value).serialize(serializer)
}

/// Whether a field has its type's default value, for `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Serializes a list with each item on a line of its own.
pub fn rows<T: Serialize, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.iter().map(|item| Mark::Flow.on(item)))
}

/// [`usual`] for a value that goes on one line when it is shown.
pub fn usual_flow<T: Serialize + Default + PartialEq, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(is_default(value), Mark::Flow.on(value)).serialize(serializer)
}

/// [`usual_flow`] for flags. It leaves out the clear ones, which would be most of a long list's tree.
pub(crate) fn flags<T: Copy + Into<SetFlags>, S: Serializer>(
    flags: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let set: SetFlags = (*flags).into();
    Mark::Usual.on_if(set.1 == 0, Mark::Flow.on(set)).serialize(serializer)
}
