//! Everyday changes to a compiled shader, each one call from bytes to bytes.
//!
//! | call | does |
//! |---|---|
//! | [`sign`] | stores a container's digest |
//! | [`strip`] | removes debug and reflection data; [`remove_parts`] removes the parts named |
//! | [`replace`] | sets or adds a part |
//! | [`rebind`] | moves bindings, wherever they are stated |
//! | [`extract`] | takes out a part, the bitcode, the root signature, the sources, or shaders within another file |
//!
//! A signed container stays signed, and parts that an edit does not concern keep their bytes.

pub mod extract;
mod level9;
mod rebind;
mod replace;
mod sign;
mod strip;

pub use rebind::{Move, Rebound, rebind, rebind_where_bound};
pub use replace::replace;
pub use sign::{SignOptions, sign};
pub use strip::{Stripped, remove_parts, strip};

use crate::dx::{FourCc, Frame};
use crate::spirv::{self, ByteOrder};
use crate::{Error, ErrorKind, Result};

/// A shader of either format.
enum Shader<'a> {
    DirectX(Frame<'a>),
    Spirv(spirv::Module<'a>),
}

impl<'a> Shader<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self> {
        if ByteOrder::of(bytes).is_none() {
            return Frame::parse(bytes).map(Self::DirectX);
        }
        let module = spirv::Module::parse(bytes)?;
        if module.tail.iter().any(|&byte| byte != 0) {
            return Err(Error::malformed(
                module.tail_offset(),
                "the module goes on with what is not an instruction",
            ));
        }
        Ok(Self::Spirv(module))
    }
}

/// The part that someone who writes `name` means: `stat` is STAT, unless a part has that very name.
fn meant(frame: &Frame<'_>, name: FourCc) -> FourCc {
    let names = frame.parts().iter().map(|part| part.name).chain(FourCc::KNOWN.iter().copied());
    names
        .filter(|other| other.0.eq_ignore_ascii_case(&name.0))
        .min_by_key(|&other| other != name)
        .unwrap_or(name)
}

/// The frame of a shader that must be a container, since SPIR-V has no `what`.
fn container<'a>(bytes: &'a [u8], what: &str) -> Result<Frame<'a>> {
    if ByteOrder::of(bytes).is_some() {
        let message = format!("this is SPIR-V, which has no {what}; only DirectX containers do");
        return Err(Error::new(ErrorKind::WrongFormat, message));
    }
    Frame::parse(bytes)
}
