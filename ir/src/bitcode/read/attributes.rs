//! Attribute groups, and the lists made of them.

use super::fields::{Fields, OUT_OF_RANGE, entry};
use super::{Decoder, Step, UNKNOWN_RECORD};
use crate::bitcode::codes::attribute;
use crate::limits::{MAX_ATTRIBUTES, MAX_PARAMETERS};
use crate::{AttrKind, AttrList, AttrListId, Attribute};

impl Decoder<'_> {
    pub(super) fn attribute_group(&mut self, code: u32, fields: &mut Fields) -> Step {
        if code != attribute::GROUP {
            return Err(UNKNOWN_RECORD);
        }
        let (id, slot) = (fields.take()?, fields.take()?);
        let attributes: Vec<_> = fields.list(|fields| self.attribute(fields))?;
        if !(1..=MAX_ATTRIBUTES).contains(&attributes.len()) {
            return Err("an attribute group is empty, or past the limit on its size");
        }
        self.groups.insert(id, (slot, self.module.attr_set(attributes)));
        Ok(())
    }

    fn attribute(&mut self, fields: &mut Fields) -> Step<Attribute> {
        let kind = |fields: &mut Fields, takes_int| {
            fields.decode(|code| AttrKind::from_code(code).filter(|kind| kind.takes_int() == takes_int))
        };
        Ok(match fields.take()? {
            attribute::FLAG => Attribute::Flag(kind(fields, false)?),
            attribute::NUMBER => Attribute::Int(kind(fields, true)?, fields.take()?),
            attribute::KEY => Attribute::String(self.intern(fields.terminated()?), None),
            attribute::KEY_AND_VALUE => {
                let (key, value) = (fields.terminated()?, fields.terminated()?);
                Attribute::String(self.intern(key), (!value.is_empty()).then(|| self.intern(value)))
            }
            _ => return Err(OUT_OF_RANGE),
        })
    }

    pub(super) fn attribute_list(&mut self, code: u32, fields: &mut Fields) -> Step {
        if code != attribute::LIST {
            return Err(UNKNOWN_RECORD);
        }
        let mut list = AttrList::default();
        for id in fields.rest() {
            let &(slot, set) = self.groups.get(id).ok_or("an attribute group is not defined")?;
            match slot {
                attribute::FUNCTION_SLOT => list.function = set,
                0 => list.result = set,
                _ if slot > MAX_PARAMETERS as u64 => return Err(OUT_OF_RANGE),
                _ => {
                    list.params.resize(list.params.len().max(slot as usize), Default::default());
                    list.params[slot as usize - 1] = set;
                }
            }
        }
        self.layout.attributes.push(self.module.attr_list(list));
        Ok(())
    }

    #[inline]
    pub(super) fn attributes(&self, fields: &mut Fields) -> Step<AttrListId> {
        Ok(fields.decode_optional(|id| entry(&self.layout.attributes, id - 1))?.unwrap_or_default())
    }
}
