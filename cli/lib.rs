//! The commands' own code: arguments, files and rendering. It is no API; programs use the crates
//! `shaderbox-yaml`, `shaderbox-container`, `shaderbox-lowering` and `shaderbox-ir`.

mod commands;
mod dxc2yaml;
mod files;
mod memory;
mod render;
mod report;
mod yaml2dxc;

pub use commands::main as shaderbox;
pub use dxc2yaml::main as dxc2yaml;
pub use yaml2dxc::main as yaml2dxc;

/// The manual's Rust runs as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/testing.md")]
struct Manual;
