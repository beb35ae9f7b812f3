//! Tells what a file is from how it starts.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use shaderbox_container::{dx, spirv};

use crate::{Error, ErrorKind};

/// How many of a file's first bytes [`InputKind::of`] looks at.
pub const HEAD_SIZE: usize = 4096;

/// What a file seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// A DirectX container.
    Container,
    /// A SPIR-V module.
    Spirv,
    /// Text, which may be a document.
    Text,
    /// Anything else.
    Other,
}

impl InputKind {
    /// The kind of the file that starts with `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(HEAD_SIZE)];
        if head.starts_with(&dx::MAGIC) {
            Self::Container
        } else if spirv::ByteOrder::of(head).is_some() {
            Self::Spirv
        } else if known_binary(head).is_none() && (Encoding::for_bom(head).is_some() || !head.contains(&0)) {
            Self::Text
        } else {
            Self::Other
        }
    }

    /// Whether this is a compiled shader.
    pub fn is_shader(self) -> bool {
        matches!(self, Self::Container | Self::Spirv)
    }
}

/// Whether `path` ends in `.yaml` or `.yml`, in any letter case.
pub fn has_yaml_extension(path: &Path) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case("yaml") || own.eq_ignore_ascii_case("yml"))
}

fn known_binary(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [] => "it is empty",
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            "it is bare LLVM bitcode, with no container around it; a document's `Program` takes such bytes as `Data`"
        }
        _ if head.starts_with(b"Microsoft C/C++ MSF") => {
            "it is a PDB; a shader's PDB holds its container as stream 5"
        }
        [0x7F, b'E', b'L', b'F', ..] => {
            "it is an ELF file; `shaderbox extract --embedded` takes out the shaders in it"
        }
        [b'M', b'Z', _, 0, ..] => {
            "it is a Windows program; `shaderbox extract --embedded` takes out the shaders in it"
        }
        [_, 1..=3, 0xFE | 0xFF, 0xFF, ..] => "it is a Direct3D 9 shader, which has no container",
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "it is UTF-32; save it as UTF-8",
        _ if is_bare_utf16(head) => "it is UTF-16 without a byte-order mark; save it as UTF-8",
        _ => return None,
    })
}

/// Whether the first letters each have a zero byte beside them.
fn is_bare_utf16(head: &[u8]) -> bool {
    let is_letter = |unit: &[u8]| matches!(unit, [b'\t'..=b'~', 0] | [0, b'\t'..=b'~']);
    head.get(..16).is_some_and(|start| start.chunks(2).all(is_letter))
}

fn known_text(text: &str) -> Option<&'static str> {
    const SIGNS: [(&[&str], &str); 5] = [
        (&["--- !dxcontainer", "--- !spirv"], "it is a YAML document; yaml2dxc builds the shader from it"),
        (&["--- !ELF"], "it is an ELF document, which LLVM's yaml2obj builds"),
        (
            &["target triple", "target datalayout", "\ndefine ", "; ModuleID"],
            "it is LLVM IR text, which `shaderbox lower` compiles",
        ),
        (
            &["OpCapability ", "OpMemoryModel "],
            "it is SPIR-V assembly, which goes under `Instructions: |` in a `--- !spirv` document",
        ),
        (&["SV_", "[numthreads", "cbuffer ", "register(", "float4"], "it is HLSL source; compile it first"),
    ];
    SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| text.contains(sign))).map(|(_, what)| *what)
}

/// The error for a file that is not `expected`. It names what the file is, or else says `otherwise`.
pub fn wrong_input(bytes: &[u8], expected: &str, otherwise: &str) -> Error {
    let head = &bytes[..bytes.len().min(HEAD_SIZE)];
    let what = match InputKind::of(head) {
        InputKind::Container | InputKind::Spirv => {
            Some("it is a compiled shader, which dxc2yaml prints as YAML")
        }
        InputKind::Text => known_text(&UTF_8.decode(head).0),
        InputKind::Other => known_binary(head),
    };
    Error::new(ErrorKind::WrongInput, format!("not {expected}: {}", what.unwrap_or(otherwise)))
}

pub(crate) fn not_a_shader(bytes: &[u8]) -> Error {
    wrong_input(bytes, "a compiled shader", "it starts with neither `DXBC` nor SPIR-V's magic number")
}
