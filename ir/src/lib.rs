//! LLVM IR for shader tools: one model, its text, and LLVM 3.7 bitcode.
//!
//! The model serves both LLVM 3.7, which DXIL is, and today's LLVM. Start at [`Module`].

pub mod bitcode;
pub mod bitstream;
mod error;
pub mod limits;
mod model;
mod strip;
mod text;
mod verify;

pub use error::{Error, Place, Result};
pub use model::*;
pub use text::{CallComment, parse, print, print_with};
pub use verify::verify;
