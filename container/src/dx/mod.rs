//! DirectX containers: the frame, and a module for each part.

mod constants;
pub mod shex;

pub use constants::*;
