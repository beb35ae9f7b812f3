//! Symbol tables and use lists: what a module and a function both say about their values by id.

use super::fields::{Fields, entry};
use super::{Decoder, Step, UNKNOWN_RECORD};
use crate::bitcode::codes::subject;
use crate::bitcode::encoding::{Order, UseList};
use crate::{Body, Symbol, Value};

const UNNAMEABLE: &str = "a name is given to something that cannot have one, or has one already";

fn is_about_block(code: u32) -> Step<bool> {
    match code {
        subject::VALUE | subject::BLOCK => Ok(code == subject::BLOCK),
        _ => Err(UNKNOWN_RECORD),
    }
}

impl Decoder<'_> {
    pub(super) fn module_symbols(&mut self) -> Step {
        self.layout.encoding.module.symbols = self.symbols(|decoder, of_block, id, name| {
            let global = entry(&decoder.values, id).and_then(|value| decoder.module.global_value(value));
            let global = global.filter(|&global| !of_block && decoder.module[global].name.is_none());
            decoder.module.rename_global(global.ok_or(UNNAMEABLE)?, Some(name));
            Ok(())
        })?;
        Ok(())
    }

    pub(super) fn function_symbols(&mut self, body: &mut Body) -> Step<Order> {
        self.symbols(|decoder, of_block, id, name| {
            let value =
                if of_block { entry(body.blocks(), id).map(Value::from) } else { entry(&decoder.values, id) };
            let slot = match value {
                Some(Value::Inst(inst)) => &mut body[inst].name,
                Some(Value::Block(block)) => &mut body[block].name,
                Some(Value::Param(index)) => &mut body.params[index as usize].name,
                _ => return Err(UNNAMEABLE),
            };
            slot.replace(name).map_or(Ok(()), |_| Err(UNNAMEABLE))
        })
    }

    /// Reads a symbol table. Returns its order, relative to the alphabet's.
    fn symbols(&mut self, mut assign: impl FnMut(&mut Self, bool, u64, Symbol) -> Step) -> Step<Order> {
        let mut names = Vec::new();
        self.records(|decoder, code, fields| {
            let id = fields.take()?;
            if fields.is_empty() {
                return Err("a name is empty");
            }
            let name = decoder.intern(fields.rest());
            names.push(name);
            assign(decoder, is_about_block(code)?, id, name)
        })?;
        if names.is_sorted_by(|&earlier, &later| self.module[earlier] < self.module[later]) {
            return Ok(Order::default());
        }
        let mut sorted = names.clone();
        sorted.sort_unstable_by_key(|&name| &self.module[name]);
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err("two values have one name");
        }
        Ok(Order::between(sorted, names))
    }

    pub(super) fn use_lists(&mut self, block_count: usize) -> Step<Vec<UseList>> {
        let mut lists = Vec::new();
        self.records(|decoder, code, fields| {
            let mut order: Vec<u32> = fields.list(Fields::narrow)?;
            let id = order.pop().unwrap_or_default();
            let list = UseList { of_block: is_about_block(code)?, id, order: Order(order) };
            if !list.fits(decoder.values.len() as u32, block_count as u32) {
                return Err("a use list is not an order of some value's uses");
            }
            lists.push(list);
            Ok(())
        })?;
        Ok(lists)
    }
}
