//! Questions about a whole shader, of either format, answered as data.
//!
//! | call | gives |
//! |---|---|
//! | [`info`] | what the shader is, binds, reads and writes |
//! | [`check`] | every inconsistency within it, each a [`Finding`] |
//! | [`check_parts`] | only those between the parts of a container |
//! | [`write_checked`] | a container's bytes, and a warning for each of those |
//! | [`check_pipeline`] | outputs and inputs of several stages that do not meet |
//! | [`fix`] | the shader with all that follows from its program computed again |

mod check;
mod finding;
mod fix;
pub(crate) mod fxc;
mod info;
mod parts;
mod pipeline;
mod spirv_index;
#[cfg(test)]
mod tests;

pub use check::{Coverage, check, check_parts, write_checked};
pub(crate) use check::{check_all_but_digest, register_argument};
pub use finding::{Finding, Rule, Severity};
pub use fix::fix;
pub use info::{BindingInfo, DigestState, EntryInfo, Format, Info, PartInfo, PushConstants, Varying, info};
pub use parts::usual_extension;
pub use pipeline::{Mismatch, check_pipeline};
