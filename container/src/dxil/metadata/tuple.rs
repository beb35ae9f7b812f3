//! Reading and writing the fields of metadata tuples.

use std::cell::Cell;

use shaderbox_ir::{ConstId, GlobalId, MdId, Module, TypeId};

use crate::limits::METADATA_SIZE;
use crate::value::Text;
use crate::{Error, Result};

/// A module whose metadata is being read, and how much more of it may be.
pub(super) struct Reader<'a> {
    module: &'a Module,
    /// Nodes can be shared, so a small module could otherwise unfold without bound.
    budget: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, budget: Cell::new(METADATA_SIZE) }
    }

    /// The nodes of `!name`.
    pub fn named(&'a self, name: &'static str) -> impl Iterator<Item = Result<Tuple<'a>>> {
        self.module.named_nodes(name).iter().map(move |node| self.tuple(name, Some(*node)))
    }

    /// The first node of `!name`.
    pub fn first(&'a self, name: &'static str) -> Result<Option<Tuple<'a>>> {
        self.named(name).next().transpose()
    }

    fn tuple(&'a self, what: &'static str, node: Option<MdId>) -> Result<Tuple<'a>> {
        let fields = node.map_or(&[][..], |node| self.module[node].operands());
        self.spend(size_of_val(fields))?;
        Ok(Tuple { reader: self, what, fields })
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        let left = self.budget.get().checked_sub(bytes);
        let message = || format!("the DXIL metadata unfolds to more than {METADATA_SIZE} bytes");
        left.map(|left| self.budget.set(left)).ok_or_else(|| Error::limit(message()))
    }
}

/// A tuple, with a word for it in errors. `null` reads as an empty tuple.
#[derive(Clone, Copy)]
pub(super) struct Tuple<'a> {
    reader: &'a Reader<'a>,
    what: &'static str,
    fields: &'a [Option<MdId>],
}

impl<'a> Tuple<'a> {
    pub fn module(self) -> &'a Module {
        self.reader.module
    }

    pub fn field(self, index: usize) -> Option<MdId> {
        *self.fields.get(index)?
    }

    pub fn fault(self, index: usize, expected: &str) -> Error {
        Error::invalid(format!("field {index} of the metadata for {} must be {expected}", self.what))
    }

    pub fn int<T: TryFrom<u64>>(self, index: usize) -> Result<T> {
        let value = self.field(index).and_then(|field| self.module().md_as_int(field));
        let fault = || self.fault(index, &format!("an integer of {} bits", 8 * size_of::<T>()));
        value.and_then(|value| T::try_from(value).ok()).ok_or_else(fault)
    }

    pub fn flag(self, index: usize) -> Result<bool> {
        Ok(self.int::<u64>(index)? != 0)
    }

    pub fn ints(self) -> Result<Vec<u32>> {
        (0..self.fields.len()).map(|index| self.int(index)).collect()
    }

    pub fn text(self, index: usize) -> Result<Text> {
        let text = self.field(index).and_then(|field| self.module().md_as_string(field));
        let text = text.ok_or_else(|| self.fault(index, "a string"))?;
        self.reader.spend(text.len())?;
        Ok(text.into())
    }

    pub fn constant(self, index: usize) -> Option<ConstId> {
        self.module().md_as_const(self.field(index)?)
    }

    pub fn function(self, index: usize) -> Option<GlobalId> {
        self.module().global_value(self.constant(index)?)
    }

    pub fn tuple(self, index: usize, what: &'static str) -> Result<Self> {
        match self.field(index) {
            Some(field) if self.module()[field].as_node().is_none() => {
                Err(self.fault(index, "a tuple or null"))
            }
            field => self.reader.tuple(what, field),
        }
    }

    pub fn at_most(self, limit: usize) -> Result<Self> {
        let message = || format!("the metadata for {} has more than {limit} fields", self.what);
        if self.fields.len() > limit { Err(Error::limit(message())) } else { Ok(self) }
    }

    /// Reads each field as a tuple.
    pub fn list<T>(self, what: &'static str, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.fields.len()).map(|index| read(self.tuple(index, what)?)).collect()
    }

    /// For a list of tags and values: each tag, with the index of its value.
    pub fn tags(self) -> impl Iterator<Item = Result<(u32, usize)>> {
        (0..self.fields.len()).step_by(2).map(move |index| Ok((self.int(index)?, index + 1)))
    }
}

/// A tuple being written.
pub(super) struct Fields<'a> {
    pub module: &'a mut Module,
    fields: Vec<Option<MdId>>,
}

impl<'a> Fields<'a> {
    /// The tuple that `fill` gives fields to; `None`, for `null`, if it gives none.
    pub fn write(module: &'a mut Module, fill: impl FnOnce(&mut Fields<'_>)) -> Option<MdId> {
        let mut tuple = Self { module, fields: Vec::new() };
        fill(&mut tuple);
        (!tuple.fields.is_empty()).then(|| tuple.module.md_tuple(tuple.fields))
    }

    pub fn node(&mut self, node: Option<MdId>) -> &mut Self {
        self.fields.push(node);
        self
    }

    pub fn constant(&mut self, constant: Option<ConstId>) -> &mut Self {
        let node = constant.map(|constant| self.module.md_value(constant));
        self.node(node)
    }

    pub fn function(&mut self, function: Option<GlobalId>) -> &mut Self {
        let address = function.map(|function| self.module.address_of(function));
        self.constant(address)
    }

    pub fn int(&mut self, ty: TypeId, value: impl Into<u64>) -> &mut Self {
        let constant = self.module.const_int(ty, value.into());
        self.constant(Some(constant))
    }

    pub fn i32s(&mut self, values: &[u32]) -> &mut Self {
        for value in values {
            self.int(TypeId::I32, *value);
        }
        self
    }

    pub fn text(&mut self, text: &[u8]) -> &mut Self {
        let node = self.module.md_string(text);
        self.node(Some(node))
    }

    pub fn tuple(&mut self, fill: impl FnOnce(&mut Fields<'_>)) -> &mut Self {
        let node = Fields::write(self.module, fill);
        self.node(node)
    }

    pub fn i32_tuple(&mut self, values: &[u32]) -> &mut Self {
        self.tuple(|tuple| _ = tuple.i32s(values))
    }

    /// A tag and its `i32`, if there is one.
    pub fn tagged(&mut self, tag: u32, value: Option<u32>) -> &mut Self {
        match value {
            Some(value) => self.i32s(&[tag, value]),
            None => self,
        }
    }
}
