//! Named passes, and running those that have work to do.

use shaderbox_ir::{Body, Module};

use crate::Result;
use crate::census::{Census, Feature};
use crate::context::Context;

/// One step of the lowering.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// What [`Options::stop_after`](crate::Options::stop_after) calls it.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// It is skipped unless the code has one of these. With none, it always runs.
    pub(crate) needs: &'static [Feature],
    pub(crate) run: Run,
}

/// The code of a pass.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Run {
    /// Runs once.
    Module(fn(&Context, &mut Module) -> Result<()>),
    /// Runs on each defined function.
    Bodies(fn(&Context, &mut Module, &mut Body) -> Result<()>),
}

pub(crate) fn run(passes: &[&Pass], cx: &Context, module: &mut Module) -> Result<()> {
    let mut census = Census::default();
    for pass in passes {
        match pass.run {
            _ if !pass.needs.is_empty() && !census.finds_any(cx, module, pass.needs) => {}
            Run::Module(run) => run(cx, module)?,
            Run::Bodies(run) => module.edit_bodies(|module, body| run(cx, module, body))?,
        }
    }
    Ok(())
}
