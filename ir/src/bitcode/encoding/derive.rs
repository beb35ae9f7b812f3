//! Finds the hints under which the writer gives a file's own bytes.

use super::respell::Respelling;
use super::{ConstantLayout, Encoding, Order, Scope};
use crate::Module;
use crate::bitcode::read::{Layout, decode};
use crate::bitcode::write::{Plan, emit, width_for};
use crate::bitcode::write_with;

impl Encoding {
    /// The hints under which `module` is written as `bytes`, if there are any. `plain` has those
    /// that reading the bytes showed, which for DXC's files are all that is needed.
    pub(in crate::bitcode) fn derive(bytes: &[u8], mut plain: Self, module: &Module) -> Option<Self> {
        let is_exact = |encoding: &Self| write_with(module, encoding).is_ok_and(|written| written == bytes);
        if plain.scopes().any(|scope| !scope.uses.is_empty()) {
            plain.constants = ConstantLayout::Unsorted;
        }
        if is_exact(&plain) {
            return Some(plain);
        }
        // A layout speaks in the handles of the module that was read with it.
        let (original, layout) = decode(bytes).ok()?;
        let attempt = |constants| {
            let mut encoding = Self { constants, ..plain.clone() }.with_orders(&original, &layout);
            encoding.respelling = Respelling::between(&emit(module, &encoding).ok()?, bytes)?;
            Some(encoding).filter(is_exact)
        };
        let layouts = [ConstantLayout::Sorted, ConstantLayout::Unsorted, ConstantLayout::Global];
        layouts.into_iter().filter_map(attempt).min_by_key(|encoding| encoding.to_string().len())
    }

    fn with_orders(mut self, module: &Module, layout: &Layout) -> Self {
        let kinds = self.kinds.clone();
        let mut plan = Plan::new(module, self.constants, &kinds);
        self.types = Order::between(&plan.types, &layout.types);
        self.attributes = Order::between(&plan.attributes, &layout.attributes);
        self.metadata = Order::between(&plan.metadata, &layout.metadata);
        self.module.values = Order::between(&plan.constants, &layout.constants);
        for (((_, body), actual), index) in module.bodies().zip(&layout.function_constants).zip(0..) {
            self.functions.entry(index).or_default().values =
                Order::between(&plan.constants_of(body), actual);
        }
        self.functions.retain(|_, scope| *scope != Scope::default());
        let default_width = width_for(plan.types.len().max(self.types.0.len()));
        self.type_width = layout.type_width.filter(|&width| width != default_width);
        self
    }
}
