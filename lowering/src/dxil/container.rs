//! The container around a finished module.

use shaderbox_container::dx::{Container, FourCc, Part, Program, ShaderHash};
use shaderbox_container::value::Data;
use shaderbox_ir::{Module, bitcode, verify};

use super::shader_model;
use crate::Result;
use crate::context::Context;

/// The parts, in DXC's order. Writing them computes the hash and the digest.
pub(crate) fn container(cx: &Context, module: &Module) -> Result<Container> {
    verify(module)?;
    let model = shader_model(cx);
    let program = Program {
        major_version: model.version.major as u8,
        minor_version: model.version.minor as u8,
        shader_kind: model.stage,
        data: Some(Data(bitcode::write(module)?)),
        ..Program::default()
    };
    let mut parts = cx.parts.take();
    parts.push(Part { hash: Some(ShaderHash::default()), ..Part::named(FourCc::HASH) });
    parts.push(Part { program: Some(program), ..Part::named(FourCc::DXIL) });
    Ok(Container { parts, ..Container::default() })
}
