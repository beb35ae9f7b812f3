//! DirectX containers: the frame, and a module for each part.
//!
//! - [`Frame`] borrows the input, lists the parts and decodes one on request.
//! - [`Container`] is the whole file as editable fields, and writes the same bytes back.
//! - [`Content`] is what each part's model implements; the table in [`Part`] lists them.

mod compiler_version;
mod constants;
mod container;
mod content;
mod debug_name;
mod digest;
pub(crate) mod editor;
mod features;
mod four_cc;
mod frame;
mod function_signature;
pub mod interfaces;
mod library;
mod linked;
mod llvm;
mod part;
mod private_data;
mod program;
mod psv;
pub mod rdat;
pub mod rdef;
mod read;
mod root_signature;
mod shader_hash;
pub mod shex;
mod signature;
pub mod source_info;
mod statistics;
mod strings;
pub(crate) mod wire;
mod write;

pub use compiler_version::CompilerVersion;
pub use constants::*;
pub use container::{Container, Header, Version};
pub use content::{Content, ReadOptions, Reading, WriteOptions, Writing};
pub use debug_name::DebugName;
pub use digest::{Digest, Signing};
pub use four_cc::FourCc;
pub use frame::{Frame, MAGIC, RawPart};
pub use function_signature::{FunctionParameter, FunctionSignature, ParameterFlags};
pub use library::{Level9, Library, LibraryFunction};
pub use part::{Filler, Overwrite, Part};
pub use private_data::PrivateData;
pub use program::{Program, ProgramView};
pub(crate) use psv::Lengths;
pub use psv::{Masks, PsvInfo, ResourceBinding, SignatureElement, StreamMasks, StreamVectors, TableLayout};
pub use root_signature::*;
pub use shader_hash::ShaderHash;
pub use signature::{Parameter, Signature};
pub use statistics::{Statistics, TessellatorPartitioning};
pub use strings::{Layout, Sharing};
