//! Symbol tables and use lists: what a module and a function both say about their values by id.

use super::Emitter;
use super::abbreviations::{BLOCK_SYMBOL, NONE, VALUE_SYMBOL};
use crate::bitcode::codes::{block, subject};
use crate::bitcode::encoding::{Scope, UseList};

/// A name, whether it is a block's, and the id of what it names.
pub(super) type Name<'m> = (&'m [u8], bool, u32);

impl<'m> Emitter<'m> {
    pub(super) fn module_symbols(&mut self) {
        let (module, scope) = (self.module, &self.encoding.module);
        let names =
            self.plan.globals.iter().zip(0..).map(|(&global, id)| (module.name_of(global), false, id));
        self.symbols(names.collect(), scope);
        self.use_lists(scope, self.value_count, 0);
    }

    pub(super) fn symbols(&mut self, mut names: Vec<Name<'m>>, scope: &Scope) {
        names.retain(|(name, ..)| !name.is_empty());
        if names.is_empty() {
            return;
        }
        names.sort_unstable();
        self.out.enter(block::SYMBOLS, 4);
        for (name, of_block, id) in scope.symbols.apply(&names).into_iter().flatten() {
            self.push(id);
            match of_block {
                true => self.text_record(subject::BLOCK, BLOCK_SYMBOL, name),
                false => self.text_record(subject::VALUE, VALUE_SYMBOL, name),
            }
        }
        self.out.end();
    }

    pub(super) fn use_lists(&mut self, scope: &Scope, value_count: u32, block_count: u32) {
        let fits = |list: &&UseList| list.fits(value_count, block_count);
        let mut lists = scope.uses.iter().filter(fits).peekable();
        if lists.peek().is_none() {
            return;
        }
        self.out.enter(block::USE_LISTS, 3);
        for list in lists {
            self.fields.extend(list.order.0.iter().chain([&list.id]).map(|&field| u64::from(field)));
            self.record(if list.of_block { subject::BLOCK } else { subject::VALUE }, NONE);
        }
        self.out.end();
    }
}
