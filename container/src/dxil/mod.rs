//! What a DXIL module means.
//!
//! | layer | gives |
//! |---|---|
//! | [`Op`] | every operation: its class, parameters, overloads, stages, attributes and properties |

mod ops;
mod version;

pub use ops::{Attribute, Op, Overload, Property, ValueType};
pub use version::{ShaderModel, Version};
