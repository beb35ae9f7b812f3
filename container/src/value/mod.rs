//! The scalar types that models are made of, and the marks that say how a field is shown.
//!
//! A model is a plain struct that derives serde with `rename_all = "PascalCase"`. Integers,
//! `bool`, `f32`, `String`, `Vec` and `Option` need nothing more: `None` is left out of a
//! document, a list of numbers goes on one line, a string of several lines becomes a block, and
//! the document reader refuses unknown and repeated keys. Avoid serde's `flatten`, `untagged` and
//! `try_from`, which lose an error's position.
//!
//! | for | use |
//! |---|---|
//! | a size, count or offset that follows from the rest | [`Computed`] |
//! | raw bytes, under the key `Data` | [`Data`] |
//! | a string out of a shader, which may not be UTF-8 | [`Text`] |
//! | a number with names, or a set of flags | `wire_enum!`, `wire_flags!` |
//! | hex, a value left out when it is the default, a role in a diff | [`mark`] |

mod computed;
mod data;
pub mod mark;
mod names;
mod scalar;
mod text;

pub use computed::Computed;
pub use data::Data;
pub use mark::Mark;
pub(crate) use names::{FlagNames, SetFlags, parse_named, wire_enum, wire_flags};
pub use names::{find_name, unknown_name};
pub use scalar::{deserialize_parsed, display_f32, parse_bool, parse_f32, parse_integer};
pub use text::{Text, escape_controls, needs_escape};
