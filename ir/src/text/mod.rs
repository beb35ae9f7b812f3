//! IR as text, in both dialects.

mod float;
mod names;
mod parse;
mod print;
#[cfg(test)]
mod tests;

pub use parse::parse;
pub(crate) use parse::parse_printed;
pub(crate) use print::print_within;
pub use print::{CallComment, print, print_with};
