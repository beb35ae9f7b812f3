//! Removing debug and reflection data.

mod directx;
mod spirv;

use super::Shader;
use crate::dx::FourCc;
use crate::{Outcome, Result};

/// A shader without its debug and reflection data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stripped {
    /// The shader.
    pub bytes: Vec<u8>,
    /// What stays in it that may hold names, such as `PRIV` or `the bitcode`.
    pub stays: Vec<String>,
}

/// Removes all debug and reflection data, so that no source text or path is left.
pub fn strip(shader: &[u8]) -> Result<Outcome<Stripped>> {
    match Shader::parse(shader)? {
        Shader::Spirv(module) => Ok(Outcome { value: spirv::strip(&module), warnings: Vec::new() }),
        Shader::DirectX(frame) => directx::strip(&frame, shader.len()),
    }
}

/// Removes the parts named, from a container and from those in its LIBF parts. A warning names any that
/// was not there.
pub fn remove_parts(shader: &[u8], parts: &[FourCc]) -> Result<Outcome<Vec<u8>>> {
    let frame = super::container(shader, "parts")?;
    let parts: Vec<_> = parts.iter().map(|&name| super::meant(&frame, name)).collect();
    directx::remove_parts(&frame, &parts)
}
