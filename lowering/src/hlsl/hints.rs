//! The attributes of branches and loops, as clang leaves them in metadata.

use shaderbox_ir::{Inst, MdId, Module};

/// `[branch]` or `[flatten]`, by the number that both clang and DXIL give it.
#[derive(Clone, Copy, Debug)]
pub enum BranchHint {
    Branch = 1,
    Flatten = 2,
}

impl BranchHint {
    /// The attribute of the `if` or `switch` that `branch` starts.
    pub fn of(module: &Module, branch: &Inst) -> Option<Self> {
        let node = module.attached(&branch.attachments, "hlsl.controlflow.hint")?;
        match module.md_as_int((*module[node].operands().get(1)?)?)? {
            1 => Some(Self::Branch),
            2 => Some(Self::Flatten),
            _ => None,
        }
    }
}

/// What a loop's attribute says about unrolling it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    /// `[loop]`
    Never,
    /// `[unroll]`
    Unroll,
    /// `[unroll(N)]`, or an order to unroll it in full.
    Exactly,
}

impl LoopHint {
    /// The attribute of the loop that `branch` closes, and the node that states it.
    pub fn of(module: &Module, branch: &Inst) -> Option<(Self, MdId)> {
        let read = |property: MdId| {
            let (name, values) = module[property].operands().split_first()?;
            match (module.md_as_string((*name)?)?.strip_prefix(b"llvm.loop.unroll.")?, values) {
                (b"disable", []) => Some(Self::Never),
                (b"enable", []) => Some(Self::Unroll),
                (b"full", []) => Some(Self::Exactly),
                (b"count", &[Some(count)]) => module.md_as_int(count).map(|_| Self::Exactly),
                _ => None,
            }
        };
        let properties = module[module.attached(&branch.attachments, "llvm.loop")?].operands();
        properties.iter().flatten().find_map(|&property| Some((read(property)?, property)))
    }
}
