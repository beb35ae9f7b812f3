//! DirectX containers: the frame, and a module for each part.
//!
//! - [`Frame`] borrows the input, lists the parts and decodes one on request.
//! - [`Container`] is the whole file as editable fields, and writes the same bytes back.
//! - [`Content`] is what each part's model implements; the table in [`Part`] lists them.

mod constants;
mod container;
mod content;
mod digest;
mod features;
mod four_cc;
mod frame;
mod llvm;
mod part;
mod program;
mod psv;
mod read;
mod root_signature;
mod shader_hash;
pub mod shex;
mod signature;
mod strings;
pub(crate) mod wire;
mod write;

pub use constants::*;
pub use container::{Container, Header, Version};
pub use content::{Content, ReadOptions, Reading, WriteOptions, Writing};
pub use digest::{Digest, Signing};
pub use four_cc::FourCc;
pub use frame::{Frame, MAGIC, RawPart};
pub use part::{Filler, Overwrite, Part};
pub use program::{Program, ProgramView};
pub use psv::{Masks, PsvInfo, ResourceBinding, SignatureElement, StreamMasks, StreamVectors};
pub use root_signature::*;
pub use shader_hash::ShaderHash;
pub use signature::{Parameter, Signature};
pub use strings::{Layout, Sharing};
