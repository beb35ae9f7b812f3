//! Shaders that are sound, and then wrong in one way each.

mod damage;
mod dxbc;
mod dxil;
mod pipeline;
mod spirv;

use shaderbox_ir::{Dialect, bitcode, parse};

use super::*;
use crate::dx::{Container, FourCc, Part, Program, ShaderHash};
use crate::dxil::Derived;

/// A DXIL or ILDB part that holds the program `text`.
fn program_part(name: FourCc, text: &str) -> Part {
    let module = parse(text, Dialect::Dxil).unwrap();
    let model = Derived::of(&module).unwrap().metadata.shader_model;
    let program = Program {
        major_version: 6,
        minor_version: model.version.minor as u8,
        shader_kind: model.stage,
        data: Some(bitcode::write(&module).unwrap().as_slice().into()),
        ..Program::default()
    };
    Part { program: Some(program), ..Part::named(name) }
}

/// SFI0, ISG1, OSG1, PSV0, HASH and DXIL for the program `text`.
fn compiled(text: &str) -> Container {
    let mut parts = Derived::of(&parse(text, Dialect::Dxil).unwrap()).unwrap().parts();
    parts.push(Part { hash: Some(ShaderHash::default()), ..Part::named(FourCc::HASH) });
    parts.push(program_part(FourCc::DXIL, text));
    Container { parts, ..Container::default() }
}

/// Each finding as a line, without its way out.
fn lines(findings: &[Finding]) -> Vec<String> {
    let line = |finding: &Finding| {
        format!("{} {:?} {}", finding.severity, finding.rule, Finding { remedy: None, ..finding.clone() })
    };
    findings.iter().map(line).collect()
}

fn checked(container: &Container) -> Vec<String> {
    lines(&check(&container.to_bytes().unwrap()))
}
