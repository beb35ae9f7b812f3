//! Passes that know no target. Each takes verified code with opaque pointers and leaves it so, in
//! near-linear time. They keep names and source lines, and never copy, merge or move a call, so
//! the lanes that meet at a wave operation stay the same.

mod bits;
mod blocks;
mod dead_code;
mod fold;
mod halve;
mod idle_loops;
mod inline;
mod lanes;
mod loops;
mod promote;
mod reducible;
mod scalarize;
mod simplify;
mod slots;
mod ssa;
#[cfg(test)]
mod tests;
mod widen;

pub(crate) use bits::combine_bits;
pub(crate) use blocks::made_since;
pub use blocks::merge_blocks;
pub use dead_code::remove_dead_code;
pub(crate) use fold::fold;
pub(crate) use inline::inline;
pub(crate) use lanes::{part_name, pick, select_if};
pub(crate) use loops::Loops;
pub use promote::promote;
pub use reducible::make_reducible;
pub use scalarize::scalarize;
pub use simplify::simplify;
pub(crate) use ssa::Ssa;
pub(crate) use widen::odd_bits;
pub use widen::widen_integers;
