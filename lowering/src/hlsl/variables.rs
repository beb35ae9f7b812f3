//! The kinds of variable that a shader has.

pub use shaderbox_container::dxil::GROUP_SHARED;
use shaderbox_ir::{Body, GlobalId, Module, Op, Value};

use crate::{Error, Result};

/// Fails if a group-shared variable has a first value, which no device would give it. Clang's
/// zeros do not count, as HLSL leaves such variables undefined.
pub fn check_group_shared(module: &Module, variable: GlobalId) -> Result<()> {
    if module[variable].initializer().is_none_or(|it| module[it].is_zero() || module[it].is_undefined()) {
        return Ok(());
    }
    let name = module.name_of(variable).escape_ascii();
    let message = format!("group-shared @{name} cannot have a first value; store it");
    Err(Error::unsupported(module[variable].line, message))
}

/// Whether each thread has its own globals in this address space; 10 is SPIR-V's for statics.
pub fn is_private(space: u32) -> bool {
    matches!(space, 0 | 10)
}

/// Whether `variable` is the shader's own, so that its layout is free.
pub fn is_flattened(module: &Module, body: &Body, variable: Value) -> bool {
    match module.global_value(variable).map(|global| &module[global]) {
        Some(global) => {
            global.address_space == GROUP_SHARED
                || (is_private(global.address_space) && global.initializer().is_some())
        }
        None => body.definition(variable).is_some_and(|inst| matches!(inst.op, Op::Alloca { .. })),
    }
}
