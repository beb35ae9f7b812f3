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
mod choices;
mod emit;
mod entry;
mod expand;
mod flatten;
mod globals;
mod handles;
mod hints;
mod intrinsic;
mod members;
mod misnumbered;
mod offsets;
mod overload;
mod pieces;
mod placement;
mod pointers;
mod refusals;
mod shape;
mod spelling;
mod sum;
mod variables;

pub use address::{Address, Root, accessed, is_whole_element};
pub use emit::{Emitter, Lanes};
pub use entry::{EntryPoint, Quads, entry_points, is_unoptimised, no_quads};
pub use expand::expand;
pub use handles::{Handle, INDEX, NAME, content_type, handle_kind};
pub use hints::{BranchHint, LoopHint};
pub use intrinsic::{Barrier, Intrinsic};
pub use members::{DeviceOffset, Member, Spot};
pub use overload::Overload;
pub use pieces::{Piece, Pieces};
pub use placement::{Lost, Placement, ROW, Rule};
use shaderbox_ir::{Body, Inst, Module};
pub use shape::{Field, Shape};
pub use spelling::respell;
pub use sum::{Sum, Term};
pub use variables::{GROUP_SHARED, check_group_shared, is_flattened, is_private};

use crate::census::Feature::*;
use crate::context::Context;
use crate::limits::MAX_POINTER_STEPS;
use crate::pipeline::{Pass, Run};
use crate::{Error, Result, passes};

/// The passes that come before those of either target.
pub const PASSES: &[Pass] = &[
    Pass { name: "input", summary: "the module as it was read", needs: &[], run: Run::Module(|_, _| Ok(())) },
    Pass {
        name: "respell",
        summary: "check the intrinsics and spell them as today",
        needs: &[],
        run: Run::Module(respell),
    },
    Pass {
        name: "inline",
        summary: "make each entry point one function",
        needs: &[Functions],
        run: Run::Module(entry::inline),
    },
    Pass {
        name: "size",
        summary: "refuse values that would split into too many",
        needs: &[WideValues],
        run: Run::Bodies(refusals::wide_values),
    },
    Pass {
        name: "globals",
        summary: "reach constant buffers by handle; make small statics local",
        needs: &[Globals],
        run: Run::Module(globals::resolve),
    },
    Pass {
        name: "promote",
        summary: "turn locals into values, and remove dead code",
        needs: &[Locals, Offsets, Choices],
        run: Run::Bodies(promote),
    },
    Pass {
        name: "bounds",
        summary: "refuse accesses outside a buffer's element",
        needs: &[Offsets],
        run: Run::Bodies(refusals::outside_elements),
    },
    Pass {
        name: "pointers",
        summary: "remove phis and selects of pointers",
        needs: &[Choices, IdleStores, Offsets, Functions],
        run: Run::Bodies(resolve_pointers),
    },
    Pass {
        name: "members",
        summary: "mend clang 22's addresses within structs in constant buffers",
        needs: &[Offsets],
        run: Run::Module(misnumbered::mend),
    },
    Pass {
        name: "accesses",
        summary: "split copies, and loads and stores that span members",
        needs: &[Offsets],
        run: Run::Bodies(split_accesses),
    },
    Pass {
        name: "handles",
        summary: "remove phis and selects of handles",
        needs: &[Choices],
        run: Run::Bodies(handles::merge::resolve),
    },
    Pass {
        name: "non-uniform",
        summary: "find the handles whose index differs between lanes",
        needs: &[NonUniformIndices],
        run: Run::Bodies(handles::non_uniform::mark),
    },
    Pass {
        name: "flatten",
        summary: "make each variable one array of scalars",
        needs: &[Locals, Globals],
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
    if handles::sunk::separate(cx, module, body)? {
        pointers::resolve(cx, module, body)?;
    }
    offsets::separate(cx, module, body)
}

fn split_accesses(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    refusals::bit_fields(cx, module, body)?;
    if accesses::split(cx, module, body)? {
        promote(cx, module, body)?;
    }
    refusals::lost_members(cx, module, body)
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
    let message = format!(
        "cannot tell which variable or buffer this pointer points into; shaders cannot keep pointers \
         in memory, make them from integers, or move them in over {MAX_POINTER_STEPS} steps"
    );
    Error::unsupported(line, message)
}
