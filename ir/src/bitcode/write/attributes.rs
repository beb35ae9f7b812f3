//! The tables of attribute groups and of the lists made of them.

use rustc_hash::FxHashMap;

use super::Emitter;
use super::abbreviations::NONE;
use crate::bitcode::codes::{attribute, block};
use crate::limits::MAX_ATTRIBUTES;
use crate::{AttrList, AttrListId, AttrSetId, Attribute, Result, Symbol};

/// The sets of a list that are not empty, each with its slot, in the order of the slots.
fn groups(list: &AttrList) -> impl Iterator<Item = (u64, AttrSetId)> {
    let params = (1..).zip(list.params.iter().copied());
    let all = [(0, list.result)].into_iter().chain(params).chain([(attribute::FUNCTION_SLOT, list.function)]);
    all.filter(|&(_, set)| set != AttrSetId::EMPTY)
}

impl Emitter<'_> {
    pub(super) fn attributes(&mut self, table: &[Option<AttrListId>]) -> Result<()> {
        if table.is_empty() {
            return Ok(());
        }
        let module = self.module;
        let mut group_ids = FxHashMap::default();
        self.out.enter(block::ATTRIBUTE_GROUPS, 3);
        for group @ (slot, set) in table.iter().flatten().flat_map(|&list| groups(&module[list])) {
            let next = group_ids.len() as u64 + 1;
            if *group_ids.entry(group).or_insert(next) == next {
                if module[set].len() > MAX_ATTRIBUTES {
                    return Err(self.error(format!("a group has at most {MAX_ATTRIBUTES} attributes")));
                }
                self.fields.extend([next, slot]);
                module[set].iter().try_for_each(|&attribute| self.attribute(attribute))?;
                self.record(attribute::GROUP, NONE);
            }
        }
        self.out.end();

        self.out.enter(block::ATTRIBUTE_LISTS, 3);
        for (&list, id) in table.iter().zip(1..) {
            if let Some(list) = list {
                *self.attribute_ids.entry(list) = id;
                self.fields.extend(groups(&module[list]).map(|group| group_ids[&group]));
            }
            self.record(attribute::LIST, NONE);
        }
        self.out.end();
        Ok(())
    }

    #[inline]
    pub(super) fn push_attributes(&mut self, list: AttrListId) {
        self.push(self.attribute_ids.get(list).copied().unwrap_or(0));
    }

    fn attribute(&mut self, attribute: Attribute) -> Result<()> {
        match attribute {
            Attribute::Flag(kind) => {
                self.push(attribute::FLAG);
                self.push_code(kind.code(), kind.keyword())
            }
            Attribute::Int(kind, value) => {
                self.push(attribute::NUMBER);
                self.push_code(kind.code(), kind.keyword())?;
                self.push(value);
                Ok(())
            }
            Attribute::String(key, value) => {
                let value = value.filter(|&value| !self.module[value].is_empty());
                self.push(if value.is_some() { attribute::KEY_AND_VALUE } else { attribute::KEY });
                [key].into_iter().chain(value).try_for_each(|text| self.push_terminated(text))
            }
            Attribute::Type(kind, _) => Err(self.too_new(&format!("{}(TYPE)", kind.keyword()))),
            Attribute::Modern(word, _) => Err(self.too_new(&self.module.text(word))),
        }
    }

    fn push_terminated(&mut self, text: Symbol) -> Result<()> {
        let text = &self.module[text];
        if text.contains(&0) {
            return Err(self.error("an attribute cannot hold a zero byte"));
        }
        self.push_bytes(text);
        self.push(0u8);
        Ok(())
    }
}
