//! Makes every definition dominate its uses again.
//!
//! Nesting adds paths around a definition that no lane takes on its way to a use, so those paths
//! bring `undef`. Nor does a lane that needs the value go round a loop that holds its definition
//! without passing it again, so the back edges are left out, and no loop header gets a phi.
//!
//! A loop with many exits would need a wide phi for each. Once the phis outgrow the function, the
//! remaining values go through variables, which drivers turn back into phis.

use rustc_hash::FxHashMap;
use shaderbox_ir::{Body, Builder, Cfg, Inst, Module, Op, Position, Type};

use super::{Construct, Constructs, check_phi_pairs};
use crate::Result;
use crate::context::Context;
use crate::hlsl::Intrinsic;
use crate::passes::{Ssa, made_since};

/// How many operands of phis even the smallest function may gain.
const FEW_PHI_OPERANDS: usize = 4096;

/// Mends each use that its definition no longer dominates.
pub(super) fn repair(
    cx: &Context,
    module: &mut Module,
    body: &mut Body,
    constructs: &Constructs,
) -> Result<()> {
    let goes_back =
        |from, to| matches!(constructs.get(&to), Some(Construct::Loop { next, .. }) if *next == from);
    let edges = body.blocks().iter().flat_map(|&from| body.successors(from).map(move |to| (from, to)));
    let mut edges: Vec<_> = edges.filter(|&(from, to)| !goes_back(from, to)).collect();
    // OpPhi has one pair for a block, however many of its cases lead there.
    edges.sort_unstable();
    edges.dedup();
    let cfg = Cfg::from_edges(body.block_count(), body.entry(), edges);
    let (mut ssa, mut variables) = (Ssa::new(&cfg), FxHashMap::default());
    let (mut work, mut growth) = (body.inst_ids(), 0);
    let (budget, mut locals) = (FEW_PHI_OPERANDS + work.len(), FxHashMap::default());
    while let Some(user) = work.pop() {
        for index in 0..body[user].args().len() {
            let Inst { op, ref operands, line, .. } = body[user];
            let Some(definition) = operands[index].as_inst() else { continue };
            let used_in = if op == Op::Phi { operands[index + 1].as_block() } else { body.block_of(user) };
            let (Some(defined_in), Some(used_in)) = (body.block_of(definition), used_in) else { continue };
            if ssa.dominators().dominates(defined_in, used_in) {
                continue;
            }
            let (Inst { ty, name, .. }, count) = (&body[definition], body.inst_count());
            let is_mark = cx.intrinsic(module, &body[definition]) == Some(Intrinsic::NonUniformIndex);
            let is_address = is_mark || matches!(module[*ty], Type::Pointer { .. } | Type::Target(_));
            let mended = if is_address && op != Op::Phi {
                // SPIR-V has no phi of these, and computing one has no effect, so it is done again.
                let copy = body.insert(Position::Before(user), body[definition].clone());
                work.push(copy);
                copy.into()
            } else if growth > budget && !is_address {
                let (ty, position) = (*ty, body.after(definition));
                let mut builder = Builder { line, ..Builder::new(module, body, position) };
                let local = *locals.entry(definition).or_insert_with(|| {
                    let local = builder.alloca(ty, 0);
                    builder.store(definition.into(), local, 0);
                    local
                });
                builder.position = if op == Op::Phi {
                    builder.body.before_terminator(used_in)
                } else {
                    Position::Before(user)
                };
                builder.load(ty, local, 0)
            } else {
                let assignment = [(defined_in, definition.into())];
                let variable =
                    variables.entry(definition).or_insert_with(|| ssa.variable(*ty, *name, &assignment));
                ssa.value_before(module, body, variable, used_in)
            };
            body[user].operands[index] = mended;
            growth += made_since(body, count).map(|new| body[new].operands.len()).sum::<usize>();
            check_phi_pairs(growth, line)?;
        }
    }
    Ok(())
}
