//! Turns a reducible graph into SPIR-V's nested selections and loops (section 2.11).
//!
//! No block is copied, so the lanes that reach a block in one iteration of its loops run it
//! together, and the output is linear in the input. A block with one way in nests in that arm of its
//! branch. Any other block follows the construct of its dominator; lanes on their way there carry
//! its number, and `if (target == number)` picks them out wherever others are passing too.
//!
//! `plan` decides where each block goes, `demote` takes out phis that would cost too much, `nest`
//! builds the new graph, and `repair` adds the phis for values whose definition no longer
//! dominates their uses.

mod demote;
mod nest;
mod plan;
mod repair;

use rustc_hash::FxHashMap;
use shaderbox_ir::{BlockId, Body, Module};

use crate::context::Context;
use crate::hlsl::LoopHint;
use crate::limits::MAX_NEW_PHI_PAIRS;
use crate::{Error, Result};

/// The construct that a block heads.
#[derive(Clone, Copy, Debug)]
pub(super) enum Construct {
    Selection {
        merge: BlockId,
    },
    /// `next` is the continue target.
    Loop {
        merge: BlockId,
        next: BlockId,
        hint: Option<LoopHint>,
    },
}

/// The construct of each header.
pub(super) type Constructs = FxHashMap<BlockId, Construct>;

/// Rebuilds `body`, with its blocks in an order in which only the back edges of loops go back.
pub(super) fn structurize(cx: &Context, module: &mut Module, body: &mut Body) -> Result<Constructs> {
    if let [only] = *body.blocks()
        && body.successors(only).next().is_none()
    {
        return Ok(Constructs::default());
    }
    let plan = plan::Plan::of(cx, module, body)?;
    demote::crowded_phis(module, body, &plan);
    let constructs = nest::nest(module, body, &plan)?;
    repair::repair(cx, module, body, &constructs)?;
    Ok(constructs)
}

/// Fails if nesting has made too many pairs of phis.
fn check_phi_pairs(count: usize, line: u32) -> Result<()> {
    if count > MAX_NEW_PHI_PAIRS {
        return Err(Error::limit(line, "the shader grows too large as SPIR-V; split it"));
    }
    Ok(())
}
