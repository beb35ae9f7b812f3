//! LLVM IR for shader tools: one model, its text, and LLVM 3.7 bitcode.
//!
//! The model serves both LLVM 3.7, which DXIL is, and today's LLVM. Start at [`Module`].

mod error;
pub mod limits;
mod model;

pub use error::{Error, Place, Result};
pub use model::*;
