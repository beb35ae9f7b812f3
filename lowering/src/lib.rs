//! Lowers LLVM IR to DXIL containers and SPIR-V modules.
//!
//! | layer | does |
//! |---|---|
//! | [`lower`] | reads the triple, runs the [`Pass`]es for it, and gives what [`Options`] asks for |
//! | [`passes`] | inlining, promotion, folding and control flow, which know nothing of shaders |
//! | `hlsl` | what clang's IR means as a shader, for both targets |
//! | `dxil` | operations, LLVM 3.7 and the container |
//! | `spirv` | logical addressing, structured control flow and the module's words |
//!
//! ```
//! use shaderbox_lowering::{Options, lower};
//!
//! let text = r#"
//!     target triple = "dxil-pc-shadermodel6.6-compute"
//!     define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" {
//!       ret void
//!     }"#;
//! let lowered = lower(text, &Options::default())?;
//! assert!(lowered.warnings.is_empty());
//! assert!(lowered.value.into_bytes()?.starts_with(b"DXBC"));
//! # Ok::<(), shaderbox_lowering::Error>(())
//! ```

mod census;
mod context;
mod dxil;
mod error;
mod hlsl;
pub mod limits;
pub mod passes;
mod pipeline;
mod spirv;
mod target;

use shaderbox_container::Outcome;
use shaderbox_container::dx::Container;
use shaderbox_container::dxil::ResourceMap;
use shaderbox_ir::{self as ir, Dialect, Module};

use crate::context::Context;
pub use crate::error::{Error, ErrorKind, Result};
pub use crate::pipeline::Pass;
pub use crate::target::Target;

/// What to lower.
#[derive(Debug)]
pub enum Input<'a> {
    /// IR text.
    Text(&'a str),
    /// A module.
    Module(Box<Module>),
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<Module> for Input<'_> {
    fn from(module: Module) -> Self {
        Self::Module(Box::new(module))
    }
}

/// What to give back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emit {
    /// The finished shader.
    #[default]
    Shader,
    /// The IR, as text.
    Ir,
    /// The resource map, as text.
    Resources,
}

/// How to lower.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Takes the place of the module's `target triple`.
    pub triple: Option<&'a str>,
    /// What to give back.
    pub emit: Emit,
    /// The name of the last [`Pass`] to run. A shader needs them all.
    pub stop_after: Option<&'a str>,
}

/// What [`lower`] gives.
#[derive(Debug)]
pub enum Output {
    /// A container. Writing it signs it.
    Dxil(Box<Container>),
    /// A SPIR-V module.
    Spirv(shaderbox_container::spirv::Module<'static>),
    /// The IR or the resource map.
    Text(String),
}

impl Output {
    /// The content of the file: a signed container, a module, or text.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Dxil(container) => container.to_bytes()?,
            Self::Spirv(module) => module.to_bytes(),
            Self::Text(text) => text.into_bytes(),
        })
    }
}

/// The passes with which both targets start, in order.
pub fn shared_passes() -> impl ExactSizeIterator<Item = &'static Pass> {
    hlsl::PASSES.iter()
}

/// The passes that lead to DXIL, in order.
pub fn dxil_passes() -> impl Iterator<Item = &'static Pass> {
    shared_passes().chain(dxil::PASSES)
}

/// The passes that lead to SPIR-V, in order.
pub fn spirv_passes() -> impl Iterator<Item = &'static Pass> {
    shared_passes().chain(spirv::PASSES)
}

/// Lowers a module for its triple. The same input always gives the same output.
pub fn lower<'a>(input: impl Into<Input<'a>>, options: &Options) -> Result<Outcome<Output, Error>> {
    if options.emit == Emit::Shader && options.stop_after.is_some() {
        return Err(Error::options(
            "a shader needs every pass; to stop after one, ask for the IR or the resources",
        ));
    }
    let mut module = match input.into() {
        Input::Text(text) => ir::parse(text, Dialect::Modern)?,
        Input::Module(module) => ir::verify(&module).map(|()| *module)?,
    };
    if module.bytes(module.triple) == b"dxil-ms-dx" {
        return Ok(Outcome { value: describe_compiled(module, options.emit)?, warnings: Vec::new() });
    }
    let target = choose_target(&mut module, options.triple)?;
    let passes = passes_until(target, options.stop_after)?;
    let cx = Context::new(target, &module);
    let value = run(&cx, module, &passes, options.emit)?;
    Ok(Outcome { value, warnings: cx.warnings.into_inner() })
}

fn run(cx: &Context, mut module: Module, passes: &[&Pass], emit: Emit) -> Result<Output> {
    if emit == Emit::Resources && passes.len() == 1 {
        // The map reads only today's spelling, but the input's calls are shown as they were.
        let mut respelled = module.clone();
        hlsl::respell(cx, &mut respelled)?;
        return Ok(Output::Text(ResourceMap::of(&respelled)?.print(&module)?));
    }
    pipeline::run(passes, cx, &mut module)?;
    if emit != Emit::Shader {
        return describe(module, emit);
    }
    cx.allow_binary()?;
    match cx.target {
        Target::Dxil(_) => Ok(Output::Dxil(Box::new(dxil::container(cx, &module)?))),
        Target::Spirv { .. } => Ok(Output::Spirv(spirv::write(cx, module)?)),
    }
}

fn choose_target(module: &mut Module, triple: Option<&str>) -> Result<Target> {
    module.triple = triple.map(|triple| module.intern(triple)).or(module.triple);
    if module.triple.is_none() {
        let message = "the module has no `target triple`; add one, or give one like \
                       dxil-pc-shadermodel6.6-compute or spirv-unknown-vulkan1.3-compute with --triple";
        return Err(Error::invalid(0, message));
    }
    let target = Target::from_triple(&module.text(module.triple))?;
    module.data_layout = module.data_layout.or_else(|| Some(module.intern(target.data_layout())));
    (module.dialect, module.opaque_pointers) = (Dialect::Modern, true);
    Ok(target)
}

fn passes_until(target: Target, last: Option<&str>) -> Result<Vec<&'static Pass>> {
    let mut passes: Vec<_> = match target {
        Target::Dxil(_) => dxil_passes().collect(),
        Target::Spirv { .. } => spirv_passes().collect(),
    };
    if let Some(last) = last {
        let Some(position) = passes.iter().position(|pass| pass.name == last) else {
            let names: Vec<_> = passes.iter().map(|pass| pass.name).collect();
            return Err(Error::options(format!(
                "this target has no pass {last:?}; it has {}",
                names.join(", ")
            )));
        };
        passes.truncate(position + 1);
    }
    Ok(passes)
}

fn describe_compiled(module: Module, emit: Emit) -> Result<Output> {
    if emit == Emit::Shader {
        let message =
            "this is DXIL already; to build a container from it, put it under `Program.IR` for yaml2dxc";
        return Err(Error::unsupported(0, message));
    }
    describe(module, emit)
}

fn describe(mut module: Module, emit: Emit) -> Result<Output> {
    module.edit_bodies(|module, body| {
        body.make_names_unique(module);
        Ok::<_, Error>(())
    })?;
    Ok(Output::Text(match emit {
        Emit::Resources => ResourceMap::of(&module)?.print(&module)?,
        _ => ir::print(&module)?,
    }))
}
