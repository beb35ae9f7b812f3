//! LLVM IR for shader tools: one model, its text, and LLVM 3.7 bitcode.
//!
//! | layer | start at |
//! |---|---|
//! | The model, for LLVM 3.7 (which DXIL is) and today's LLVM | [`Module`], [`Body`], [`Inst`] |
//! | Changing and analysing code | [`Builder`], [`Replacements`], [`Cfg`], [`DataLayout`] |
//! | The checks that all input passes | [`verify()`] |
//! | Text | [`parse()`], [`print()`] |
//! | LLVM 3.7 bitcode, and the stream under it | [`bitcode`], [`bitstream`] |
//!
//! ```
//! use shaderbox_ir::{BinaryOp, Dialect, Op, parse, print};
//!
//! let mut module = parse("define i32 @f(i32 %x) { %y = add i32 %x, 1  ret i32 %y }", Dialect::Dxil)?;
//! let function = module.find_global("f").unwrap();
//! module.edit_body(function, |_, body| {
//!     let first = body.first(body.entry()).unwrap();
//!     body[first].op = Op::Binary(BinaryOp::Shl);
//! });
//! assert!(print(&module)?.contains("%y = shl i32 %x, 1"));
//! # Ok::<(), shaderbox_ir::Error>(())
//! ```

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
