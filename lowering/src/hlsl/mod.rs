//! What clang's IR means as a shader, and the passes that both targets need for it.
//!
//! After these passes:
//! - each entry point is one function, without calls of other defined functions;
//! - each handle is a call that [`Handle::of`] reads, never a `phi`, a `select` or a load;
//! - [`Address::of`] finds the root of each pointer, and constant buffers are reached by handle;
//! - there is no `memcpy`, and each lane of a buffer access is one scalar member;
//! - each local, static or group-shared variable is a scalar or one array of scalars.

mod accesses;
mod address;
mod bit_fields;
mod emit;
mod entry;
mod expand;
mod flatten;
mod globals;
mod handles;
mod intrinsic;
mod members;
mod misnumbered;
mod offsets;
mod pointers;
mod spelling;
mod sunk;

pub use address::{Address, Root, Sum, Term, accessed, content_type, handle_kind};
pub use emit::{Emitter, Lanes, Piece};
pub use entry::{EntryPoint, entry_points, is_unoptimised};
pub use expand::expand;
pub use flatten::{GROUP_SHARED, check_group_shared, is_flattened};
pub use handles::Handle;
pub(crate) use handles::INDEX;
pub use intrinsic::Intrinsic;
pub(crate) use members::UNPADDED_MATRIX;
pub use members::{Field, Member, ROW, Shape, Spot, Step, place_in_rows};
use shaderbox_ir::{Body, Inst, Module};
pub(crate) use spelling::respell;

use crate::pipeline::{Context, Pass, Run};
use crate::{Error, Result, passes};

/// The passes that come before those of either target.
pub(crate) const PASSES: &[Pass] = &[
    Pass { name: "input", summary: "the module as it was read", run: Run::Module(|_, _| Ok(())) },
    Pass {
        name: "respell",
        summary: "check the intrinsics and spell them as today",
        run: Run::Module(respell),
    },
    Pass { name: "inline", summary: "make each entry point one function", run: Run::Module(entry::inline) },
    Pass {
        name: "globals",
        summary: "reach constant buffers by handle; make small statics local",
        run: Run::Module(globals::resolve),
    },
    Pass { name: "promote", summary: "turn locals into values", run: Run::Bodies(promote) },
    Pass {
        name: "pointers",
        summary: "remove phis and selects of pointers",
        run: Run::Bodies(resolve_pointers),
    },
    Pass {
        name: "members",
        summary: "mend clang 22's addresses within structs in constant buffers",
        run: Run::Bodies(misnumbered::mend),
    },
    Pass {
        name: "accesses",
        summary: "split copies, and loads and stores that span members",
        run: Run::Bodies(|cx, module, body| {
            bit_fields::refuse(cx, module, body)?;
            if accesses::split(cx, module, body)? { promote(cx, module, body) } else { Ok(()) }
        }),
    },
    Pass {
        name: "handles",
        summary: "remove phis and selects of handles; find non-uniform indices",
        run: Run::Bodies(handles::resolve),
    },
    Pass {
        name: "flatten",
        summary: "make each variable one array of scalars",
        run: Run::Module(flatten::flatten),
    },
];

fn promote(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    passes::promote(module, body);
    remove_dead_pointers(cx, module, body);
    Ok(())
}

/// A choice among variables that hold handles is one among handles, once those are promoted.
fn resolve_pointers(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    if pointers::resolve(cx, module, body)? {
        promote(cx, module, body)?;
    }
    if sunk::separate(cx, module, body) {
        pointers::resolve(cx, module, body)?;
    }
    offsets::separate(cx, module, body);
    Ok(())
}

/// Removes dead code, but no call save `getpointer`: an unused handle keeps its binding, and the
/// target's operation is shown for every intrinsic.
fn remove_dead_pointers(cx: &Context, module: &Module, body: &mut Body) {
    passes::remove_dead_code(module, body, |module, call| {
        cx.intrinsic(module, call) == Some(Intrinsic::GetPointer)
    });
}

/// The error for a call that the target has no operation for.
pub fn unknown_call(cx: &Context, module: &Module, call: &Inst) -> Error {
    let name = module.text(call.callee().and_then(|callee| module[callee].name)).escape_debug().to_string();
    let message = match cx.intrinsic(module, call) {
        Some(_) => {
            format!("@{name} has no form for this target and these types; compile the HLSL for this triple")
        }
        None if name.starts_with("llvm.") => {
            format!("@{name} is not an intrinsic that can be lowered; write it out with other operations")
        }
        None => format!("@{name} is called but not defined; link its definition in first, as with llvm-link"),
    };
    Error::unsupported(call.line, message)
}

/// The error for a load or store whose [`Root`] is not known.
pub fn unknown_pointer(line: u32) -> Error {
    let message = "cannot tell which variable or buffer this pointer points into; \
                   shaders cannot keep pointers in memory or make them from integers";
    Error::unsupported(line, message)
}
