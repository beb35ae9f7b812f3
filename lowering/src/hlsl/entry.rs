//! Entry points, as clang marks them.

use rustc_hash::FxHashSet;
use shaderbox_ir::{AttrKind, GlobalId, Inst, Module, TypeId};

use super::INDEX;
use super::handles::states_binding;
use crate::context::Context;
use crate::{Error, Result, passes};

/// A compute entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// Its function, which takes and returns nothing.
    pub function: GlobalId,
    /// The size of a thread group.
    pub threads: [u32; 3],
    /// The least, greatest and preferred size of a wave, if stated; 0 for each that is not.
    pub wave_size: Option<[u32; 3]>,
}

/// Which four threads a derivative is taken across.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quads {
    /// Four in a row, in a group of one dimension.
    Linear,
    /// Two by two.
    Square,
}

impl EntryPoint {
    /// How the group falls into quads, if it does.
    pub fn quads(&self) -> Option<Quads> {
        match self.threads {
            [x, 1, 1] if x % 4 == 0 => Some(Quads::Linear),
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some(Quads::Square),
            _ => None,
        }
    }
}

/// The error for a derivative in a group that has no [`Quads`].
pub fn no_quads(line: u32) -> Error {
    let message = "a derivative needs a group of whole quads; make \"hlsl.numthreads\" a multiple \
                   of 4,1,1 or of 2,2,1";
    Error::invalid(line, message)
}

fn attribute<'m>(module: &'m Module, function: GlobalId, key: &str) -> Option<&'m [u8]> {
    module.string_attr(module[module[function].attrs()].function, key)
}

/// Whether the front end compiled `function` at `-O0`.
pub fn is_unoptimised(module: &Module, function: GlobalId) -> bool {
    module.has_attr(module[module[function].attrs()].function, AttrKind::OptNone)
}

fn marked_functions(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.bodies().map(|(id, _)| id).filter(|&id| attribute(module, id, "hlsl.shader").is_some())
}

/// The entry points. It is an error if there is none, or one of another stage.
pub fn entry_points(module: &Module) -> Result<Vec<EntryPoint>> {
    let entries =
        marked_functions(module).map(|function| read(module, function)).collect::<Result<Vec<_>>>()?;
    if entries.is_empty() {
        let message = "there is no entry point; give one function the attributes \
                       \"hlsl.shader\"=\"compute\" and \"hlsl.numthreads\"=\"X,Y,Z\"";
        return Err(Error::invalid(module.bodies().next().map_or(0, |(id, _)| module[id].line), message));
    }
    Ok(entries)
}

fn read(module: &Module, function: GlobalId) -> Result<EntryPoint> {
    let line = module[function].line;
    let stage = attribute(module, function, "hlsl.shader").unwrap_or_default();
    if stage != b"compute" {
        let stage = stage.escape_ascii();
        let message =
            format!("this is a {stage} shader, and only compute shaders can be lowered; use DXC for it");
        return Err(Error::unsupported(line, message));
    }
    if module.signature(function).is_none_or(|it| !it.params.is_empty() || it.result != TypeId::VOID) {
        return Err(Error::invalid(
            line,
            "an entry point takes and returns nothing; read ids with intrinsics",
        ));
    }
    let three_numbers = |key: &str| {
        let fault = || Error::invalid(line, format!("\"{key}\" must be three numbers, like \"8,8,1\""));
        attribute(module, function, key).map(|text| parse_triple(text).ok_or_else(fault)).transpose()
    };
    let threads =
        three_numbers("hlsl.numthreads")?.filter(|threads| !threads.contains(&0)).ok_or_else(|| {
            Error::invalid(line, "a compute entry point needs \"hlsl.numthreads\"=\"X,Y,Z\", each at least 1")
        })?;
    Ok(EntryPoint { function, threads, wave_size: three_numbers("hlsl.wavesize")? })
}

fn parse_triple(text: &[u8]) -> Option<[u32; 3]> {
    let numbers = str::from_utf8(text).ok()?.split(',').map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()
}

/// Inlines all calls into the entry points and drops the other functions. A module without entry
/// points keeps them all.
pub(super) fn inline(cx: &Context, module: &mut Module) -> Result<()> {
    let mut kept: Vec<_> = marked_functions(module).collect();
    if kept.is_empty() {
        kept.extend(module.bodies().map(|(id, _)| id));
    }
    kept.iter().try_for_each(|&function| passes::inline(module, function))?;

    let is_kept: FxHashSet<_> = kept.iter().copied().collect();
    let dropped = module.bodies().filter(|(id, _)| !is_kept.contains(id));
    let insts = dropped.flat_map(|(_, body)| body.all_insts().map(|inst| &body[inst]));
    let handles: Vec<Inst> = insts.filter(|inst| states_binding(cx, module, inst)).cloned().collect();
    module.retain_globals(|module, id| module[id].body().is_none() || is_kept.contains(&id));

    // A handle keeps its binding even if its function is never called.
    if let Some(&entry) = kept.first() {
        module.edit_body(entry, |module, body| {
            for mut handle in handles {
                (handle.name, handle.operands[INDEX]) = (None, module.const_i32(0).into());
                body.insert(body.before_terminator(body.entry()), handle);
            }
        });
    }
    Ok(())
}
