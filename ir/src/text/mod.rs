//! IR as text, in both dialects.

mod float;
mod names;
mod parse;
mod print;

pub use parse::parse;
pub(crate) use parse::parse_printed;
pub use print::{CallComment, print, print_with};

#[cfg(test)]
mod tests;
pub(crate) use print::print_within;
