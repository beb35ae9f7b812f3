//! Typed readers and writers for DirectX containers and SPIR-V modules.

pub mod dx;
pub mod dxil;
pub mod edit;
mod error;
mod graph;
pub mod inspect;
pub mod limits;
pub mod spirv;
pub mod value;

pub use error::{Error, ErrorKind, Outcome, Position, Result, Step, display_path};
