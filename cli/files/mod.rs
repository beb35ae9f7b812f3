//! From the paths of a command line to bytes, and back to files.
//!
//! | call | for a command that |
//! |---|---|
//! | [`print_each`] | reads each input and prints text |
//! | [`convert`] | writes an output for each input |
//! | [`Destination::edit`] | changes shaders, with `-o` or `--in-place` |
//! | [`Input`], [`write_output`] | handles one file by itself |

mod batch;
mod convert;
mod edit;
mod input;
mod interrupt;
mod output;
mod parallel;
mod plan;

pub use batch::{for_each, print_each};
pub use convert::{convert, output_folder};
pub use edit::Destination;
pub use input::{Input, Inputs, Wanted, is_batch, is_standard_stream, real_path};
pub use output::{Content, print, write_output};
pub use parallel::{THREADS, in_parallel};
pub use plan::{Naming, SHADER_EXTENSIONS, folded, overwrites_input, shares_output};
