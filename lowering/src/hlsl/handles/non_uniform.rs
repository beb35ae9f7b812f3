//! Finding the handles whose index differs between lanes.

use shaderbox_ir::{Body, InstId, Module, Replacements, Table, TypeId};

use super::INDEX;
use super::flow::Flow;
use crate::Result;
use crate::context::Context;
use crate::hlsl::{Emitter, Intrinsic};

/// An index is not uniform if it is computed from the result of `nonuniformindex`.
/// Afterwards that is called exactly on such indices of handles.
pub fn mark(cx: &Context, module: &mut Module, body: &mut Body) -> Result<()> {
    let is_mark = |inst: &InstId| cx.intrinsic(module, &body[*inst]) == Some(Intrinsic::NonUniformIndex);
    let marks: Vec<InstId> = body.all_insts().filter(is_mark).collect();
    let mut flow = Flow::new(cx, module, body);
    let mut is_reached = Table::filled(body.inst_count(), false);
    let (mut reached, mut handles) = (marks.clone(), Vec::new());
    while let Some(inst) = reached.pop() {
        if std::mem::replace(&mut is_reached[inst], true) {
            continue;
        }
        match cx.intrinsic(module, &body[inst]) {
            Some(intrinsic) if intrinsic.binds() => handles.push(inst),
            _ => reached.extend(flow.followers(cx, module, body, inst)),
        }
    }
    let mut replacements = Replacements::default();
    marks.into_iter().for_each(|mark| replacements.insert(mark, body[mark].operands[0]));
    replacements.apply(body);
    for handle in handles {
        let index = body[handle].operands[INDEX];
        let mut e = Emitter::before(cx, module, body, handle);
        body[handle].operands[INDEX] = e.intrinsic(Intrinsic::NonUniformIndex, TypeId::I32, &[index]);
    }
    Ok(())
}
