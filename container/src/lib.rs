//! Typed readers and writers for DirectX containers and SPIR-V modules.
//!
//! | layer | what |
//! |---|---|
//! | [`inspect`], [`edit`] | a question about a whole shader of either format, or a change to it, as one call |
//! | [`dxil`] | what a DXIL module means: its operations, metadata and resources, and the parts that follow from it |
//! | [`dx`] | a DirectX container's bytes to a model of each part, and back |
//! | [`spirv`] | a SPIR-V module as words and as assembly text |
//! | [`value`] | what models are made of |
//! | [`Error`], [`limits`] | a fault with its place, and how large an input may grow |

pub mod dx;
pub mod dxil;
pub mod edit;
mod error;
mod graph;
pub mod inspect;
pub mod limits;
mod parallel;
pub mod spirv;
pub mod value;

pub use error::{Error, ErrorKind, Outcome, Position, Result, Step, display_path};
