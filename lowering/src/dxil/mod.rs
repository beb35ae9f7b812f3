//! The DXIL back end: operations in place of intrinsics, LLVM 3.7, and the container.

mod bindings;
mod buffers;
mod container;
mod finish;
mod flow;
mod handles;
mod legalize;
mod op_lower;
mod operations;
mod root_rules;
mod root_signature;
mod rules;

pub(crate) use container::container;
use shaderbox_container::dxil::{Op, ShaderModel};
use shaderbox_ir::{Body, Module};

use crate::census::Feature;
use crate::context::Context;
use crate::pipeline::{Pass, Run};
use crate::{Target, hlsl, passes};

/// The passes that follow [`hlsl::PASSES`].
pub(crate) const PASSES: &[Pass] = &[
    Pass {
        name: "expand",
        summary: "write out the intrinsics that DXIL lacks, and split the others into lanes",
        needs: &[],
        run: Run::Bodies(|cx, module, body| {
            hlsl::expand(cx, module, body, |module, it, ty| operations::is_native(cx, module, it, ty))
                .map(drop)
        }),
    },
    Pass {
        name: "op-lower",
        summary: "replace intrinsics and buffer accesses by DXIL operations",
        needs: &[],
        run: Run::Module(op_lower::lower),
    },
    Pass {
        name: "scalarize",
        summary: "split vectors and aggregates, and turn the locals that this frees into values",
        needs: &[Feature::Composites, Feature::Locals],
        run: Run::Bodies(|_, module, body| {
            passes::scalarize(module, body, |_, _| false);
            passes::promote(module, body);
            Ok(())
        }),
    },
    Pass {
        name: "widen",
        summary: "compute odd integers in wider ones",
        needs: &[Feature::OddIntegers],
        run: Run::Bodies(|cx, module, body| {
            remove_dead_code(module, body);
            passes::widen_integers(module, body, cx.has_16_bit_types)
        }),
    },
    Pass { name: "flow", summary: "make control flow reducible", needs: &[], run: Run::Bodies(flow::tidy) },
    Pass {
        name: "legalize",
        summary: "replace the instructions and operands that DXIL forbids",
        needs: &[],
        run: Run::Bodies(legalize::legalize),
    },
    Pass {
        name: "finish",
        summary: "turn to LLVM 3.7 with typed pointers, and write the metadata",
        needs: &[],
        run: Run::Module(finish::finish),
    },
];

fn shader_model(cx: &Context) -> ShaderModel {
    match cx.target {
        Target::Dxil(model) => model,
        Target::Spirv { .. } => unreachable!("these passes are chosen by the target"),
    }
}

fn remove_dead_code(module: &Module, body: &mut Body) {
    passes::remove_dead_code(module, body, |module, call| {
        Op::of_call(module, call).is_some_and(Op::is_removable)
    });
}
