//! Following a value to where it is used.

use rustc_hash::FxHashMap;
use shaderbox_ir::{Body, InstId, Module, Op, TypeId, Uses, Value};

use crate::context::Context;
use crate::hlsl::{Address, Root, accessed, handle_kind};

/// Where a value goes: to its users, and through variables to their loads.
pub struct Flow {
    uses: Uses,
    loads: FxHashMap<(Value, TypeId), Vec<InstId>>,
}

impl Flow {
    pub fn new(cx: &Context, module: &Module, body: &Body) -> Self {
        let mut loads: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for load in body.all_insts().filter(|&inst| matches!(body[inst].op, Op::Load(_))) {
            if let Some(place) = Self::place(cx, module, body, load) {
                loads.entry(place).or_default().push(load);
            }
        }
        Self { uses: Uses::new(body), loads }
    }

    /// The variable that an access reaches, and the type of a handle that it moves.
    fn place(cx: &Context, module: &Module, body: &Body, access: InstId) -> Option<(Value, TypeId)> {
        let (pointer, ty) = accessed(module, body, &body[access])?;
        let Root::Object(variable) = Address::of(cx, module, body, pointer).root else { return None };
        Some((variable, if handle_kind(module, ty).is_empty() { TypeId::VOID } else { ty }))
    }

    /// The users of `inst`. The first store to a variable is followed by its loads, and later
    /// ones by the first of them, which keeps a walk linear.
    pub fn followers(&mut self, cx: &Context, module: &Module, body: &Body, inst: InstId) -> Vec<InstId> {
        if !matches!(body[inst].op, Op::Store(_)) {
            return self.uses.of(inst).to_vec();
        }
        let loads = Self::place(cx, module, body, inst).and_then(|place| self.loads.get_mut(&place));
        loads.map(|loads| std::mem::replace(loads, vec![loads[0]])).unwrap_or_default()
    }
}
