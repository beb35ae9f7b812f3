//! IR as text, in both dialects.

mod float;
mod names;
mod parse;
mod print;

pub use parse::parse;
pub use print::{CallComment, print, print_with};
