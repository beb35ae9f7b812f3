//! Keeps the output linear where many blocks follow one loop or switch.
//!
//! Lanes carry the values for a block's phis through every merge on their way there. With a phi
//! at the merge for each such block, and a pair in it for each way in, that is quadratic.

use shaderbox_ir::{Body, Builder, Inst, Module, Op};

use super::plan::Plan;

/// How many blocks may follow one construct and keep their phis.
const FEW_FOLLOWERS: usize = 16;

/// Replaces the phis of the blocks in a longer row by variables.
pub(super) fn crowded_phis(module: &mut Module, body: &mut Body, plan: &Plan) {
    let rows = plan.nodes.iter().flat_map(|node| [&node.after_block, &node.after_loop]);
    for &node in rows.filter(|row| row.len() > FEW_FOLLOWERS).flatten() {
        for phi in body.phis(plan.blocks[node]).collect::<Vec<_>>() {
            let (old, mut builder) = (body[phi].clone(), Builder::before(module, body, phi));
            let local = builder.alloca(old.ty, 0);
            for (value, from) in old.incoming() {
                builder.position = builder.body.before_terminator(from);
                builder.store(value, local, 0);
            }
            body[phi] = Inst { op: Op::Load(Default::default()), operands: [local][..].into(), ..old };
        }
    }
}
