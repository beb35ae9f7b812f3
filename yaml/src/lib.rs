//! Compiled shaders as YAML documents, and a field-by-field diff for tests.
//!
//! | layer | what |
//! |---|---|
//! | [`to_yaml`], [`from_yaml`] | one call each way |
//! | [`dump`], [`build`] | the same with options and warnings, as the commands run them |
//! | [`diff`], [`assert_golden`] | which fields of two shaders differ, as data or as a test's failure |
//! | [`Document`] | a shader of either format, as the container crate's models |
//! | [`Node`] | any model as an ordered tree, which the emitter and the diff walk |
//!
//! ```
//! let yaml = "--- !dxcontainer\nParts:\n  - Name: SFI0\n    Flags: { WaveOps: true }\n";
//! let bytes = shaderbox_yaml::from_yaml(yaml)?;
//! assert_eq!(&bytes[..4], b"DXBC");
//! assert!(shaderbox_yaml::to_yaml(&bytes)?.contains("WaveOps:         true"));
//! # Ok::<(), shaderbox_yaml::Error>(())
//! ```

mod align;
pub mod diff;
mod document;
mod emit;
mod error;
mod golden;
mod kind;
pub mod limits;
mod read;
mod rewrite;
mod tree;

use std::borrow::Cow;

pub use document::{BuildOptions, Document, DumpOptions, build, dump, prepare_dump, preprocess};
pub use emit::{Dialect, Dump};
pub use error::{Error, ErrorKind, Location, Outcome, Result};
pub use golden::assert_golden;
pub use kind::{HEAD_SIZE, InputKind, has_yaml_extension, wrong_input};
pub use read::decode_text;
pub use read::macros::is_macro_name;
pub use rewrite::rewrite;
pub use shaderbox_container::inspect::usual_extension;
pub use tree::{Node, Value};

/// Prints a shader as YAML, with the default options.
pub fn to_yaml(bytes: &[u8]) -> Result<String> {
    dump(bytes, DumpOptions::default()).map(|outcome| outcome.value)
}

/// Builds a shader from YAML, with the default options.
pub fn from_yaml(yaml: impl AsRef<[u8]>) -> Result<Vec<u8>> {
    build(yaml.as_ref(), &BuildOptions { check: false, ..BuildOptions::default() })
        .map(|outcome| outcome.value)
}

/// The bytes of the shader that `file` either is or describes in YAML.
pub fn load(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    match InputKind::of(file) {
        InputKind::Container | InputKind::Spirv => Ok(file.into()),
        InputKind::Text => from_yaml(file).map(Cow::Owned),
        InputKind::Other => Err(kind::not_a_shader(file)),
    }
}
