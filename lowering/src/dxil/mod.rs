//! The DXIL back end: operations in place of intrinsics, LLVM 3.7, and the container.

mod buffers;
mod container;
mod finish;
mod flow;
mod legalize;
mod op_lower;
mod operations;
mod packed;
mod resources;
mod root_rules;
mod root_signature;
mod rows;
mod rules;

pub(crate) use container::container;
use shaderbox_container::dxil::{Op, ShaderModel};
use shaderbox_ir::{Body, Module};

use crate::pipeline::{Context, Pass, Run};
use crate::{Result, Target, hlsl, passes};

/// The passes that follow [`hlsl::PASSES`].
pub(crate) const PASSES: &[Pass] = &[
    Pass {
        name: "expand",
        summary: "write out the intrinsics that DXIL lacks, and split the others into lanes",
        run: Run::Bodies(|cx, module, body| {
            hlsl::expand(cx, module, body, |module, intrinsic, ty| {
                operations::is_native(cx, module, intrinsic, ty)
            });
            Ok(())
        }),
    },
    Pass {
        name: "op-lower",
        summary: "replace intrinsics and buffer accesses by DXIL operations",
        run: Run::Module(op_lower::lower),
    },
    Pass {
        name: "scalarize",
        summary: "split vectors, widen odd integers, and remove what has no effect",
        run: Run::Bodies(scalarize),
    },
    Pass { name: "flow", summary: "make control flow reducible", run: Run::Bodies(flow::tidy) },
    Pass {
        name: "legalize",
        summary: "replace the instructions and operands that DXIL forbids",
        run: Run::Bodies(legalize::legalize),
    },
    Pass {
        name: "finish",
        summary: "turn to LLVM 3.7 with typed pointers, and write the metadata",
        run: Run::Module(finish::finish),
    },
];

fn shader_model(cx: &Context) -> ShaderModel {
    match cx.target {
        Target::Dxil(model) => model,
        Target::Spirv { .. } => unreachable!("these passes are chosen by the target"),
    }
}

fn scalarize(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    passes::scalarize(module, body, |_, _| false);
    passes::promote(module, body);
    remove_dead_code(module, body);
    Ok(passes::widen_integers(module, body, cx.has_16_bit_types)?)
}

fn remove_dead_code(module: &Module, body: &mut Body) {
    passes::remove_dead_code(module, body, |module, call| {
        Op::of_call(module, call).is_some_and(Op::is_removable)
    });
}
