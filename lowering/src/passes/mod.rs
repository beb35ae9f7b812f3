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

pub use blocks::{in_flow_order, merge_blocks, remove_unreachable};
pub use dead_code::remove_dead_code;
pub(crate) use fold::fold;
pub use inline::inline;
pub use loops::Loops;
pub use promote::promote;
pub use reducible::make_reducible;
pub use scalarize::scalarize;
pub use simplify::simplify;
pub use ssa::{Ssa, Variable};
pub use widen::widen_integers;
