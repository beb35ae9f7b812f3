//! Writes a module: first a plan of its tables, then their records.

mod abbreviations;
mod attributes;
mod constants;
mod function;
mod globals;
mod instruction;
mod metadata;
mod plan;
mod symbols;
mod types;

pub(super) use abbreviations::width_for;
pub(super) use plan::Plan;

use super::Encoding;
use super::codes::{MAGIC, block, module};
use super::encoding::Scope;
use crate::bitstream::Writer;
use crate::{
    AttrListId, ConstId, ConstantKind, Error, GlobalId, Handle, MdId, Module, Place, Result, Table, TypeId,
};

/// The id of what is in no table.
const ABSENT: u32 = u32::MAX;

/// Writes `module` as the hints say, trusting them.
pub(super) fn emit(module: &Module, encoding: &Encoding) -> Result<Vec<u8>> {
    let plan = Plan::new(module, encoding.constants, &encoding.kinds);
    let types = encoding.types.apply(&plan.types);
    let attributes = encoding.attributes.apply(&plan.attributes);
    let constants = encoding.module.values.apply(&plan.constants);
    let metadata = encoding.metadata.apply(&plan.metadata);
    let mut emitter = Emitter {
        module,
        encoding,
        out: Writer::new(MAGIC),
        fields: Vec::new(),
        line: 0,
        fast_math: Vec::new().into_iter(),
        type_ids: ids(plan.type_count(), types.iter().copied()),
        attribute_ids: Table::default(),
        global_ids: ids(module.global_count(), plan.globals.iter().copied().map(Some)),
        constant_ids: Table::filled(module.constant_count(), ABSENT),
        metadata_ids: ids(module.metadata_count(), metadata.iter().copied()),
        value_count: (plan.globals.len() + constants.len()) as u32,
        metadata_count: metadata.len() as u32,
        plan,
    };
    emitter.number_addresses();
    emitter.number_constants(&constants, emitter.plan.globals.len() as u32);

    let type_width = encoding.type_width.filter(|width| (1..=32).contains(width));
    let type_width = type_width.unwrap_or(width_for(types.len()));
    emitter.out.enter(block::MODULE, 3);
    emitter.out.record(module::VERSION, &[module::RELATIVE_IDS]);
    abbreviations::shared(&mut emitter.out, type_width);
    emitter.attributes(&attributes)?;
    emitter.types(&types, type_width)?;
    emitter.globals()?;
    emitter.constants(&constants, true)?;
    emitter.metadata(&metadata)?;
    emitter.kinds();
    emitter.module_symbols();
    let no_hints = Scope::default();
    for ((function, body), index) in module.bodies().zip(0..) {
        emitter.function(function, body, encoding.functions.get(&index).unwrap_or(&no_hints))?;
    }
    Ok(emitter.out.finish())
}

/// The place in `table` of each of `count` handles.
fn ids<H: Handle>(count: usize, table: impl Iterator<Item = Option<H>>) -> Table<H, u32> {
    let mut ids = Table::filled(count, ABSENT);
    for (handle, id) in table.zip(0..) {
        if let Some(handle) = handle {
            ids[handle] = id;
        }
    }
    ids
}

struct Emitter<'m> {
    module: &'m Module,
    encoding: &'m Encoding,
    plan: Plan<'m>,
    out: Writer,
    /// The record being put together.
    fields: Vec<u64>,
    /// The line of text that what is being written came from.
    line: u32,
    /// How to store the function's remaining `fast` flags, as far as hints say.
    fast_math: std::vec::IntoIter<u8>,
    type_ids: Table<TypeId, u32>,
    /// From 1, since 0 means no attributes.
    attribute_ids: Table<AttrListId, u32>,
    global_ids: Table<GlobalId, u32>,
    constant_ids: Table<ConstId, u32>,
    metadata_ids: Table<MdId, u32>,
    /// The sizes of the module's own tables, which each function's continue.
    value_count: u32,
    metadata_count: u32,
}

impl Emitter<'_> {
    fn number_addresses(&mut self) {
        for id in (0..self.module.constant_count()).map(ConstId::new) {
            if let ConstantKind::Global(global) = self.module[id].kind {
                self.constant_ids[id] = self.global_ids[global];
            }
        }
    }

    fn number_constants(&mut self, table: &[Option<ConstId>], first: u32) {
        for (&constant, id) in table.iter().zip(first..) {
            if let Some(constant) = constant {
                self.constant_ids[constant] = id;
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, field: impl Into<u64>) {
        self.fields.push(field.into());
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        self.fields.extend(bytes.iter().map(|&byte| u64::from(byte)));
    }

    #[inline]
    fn push_type(&mut self, ty: TypeId) {
        self.push(self.type_ids[ty]);
    }

    /// Adds the number that LLVM 3.7 has for `keyword`.
    #[inline]
    fn push_code(&mut self, code: Option<u64>, keyword: &str) -> Result<()> {
        self.push(code.ok_or_else(|| self.too_new(keyword))?);
        Ok(())
    }

    /// Writes the fields gathered so far as a record.
    #[inline]
    fn record(&mut self, code: u32, abbreviations: &[u32]) {
        self.out.abbreviated(abbreviations, code, &self.fields);
        self.fields.clear();
    }

    fn text_record(&mut self, code: u32, abbreviations: &[u32], text: &[u8]) {
        self.push_bytes(text);
        self.record(code, abbreviations);
    }

    #[inline(always)]
    fn present(&self, id: u32) -> Result<u32> {
        match id {
            ABSENT => Err(self.error("something is used here that has been removed from the module")),
            _ => Ok(id),
        }
    }

    #[cold]
    fn too_new(&self, what: &str) -> Error {
        self.error(format!("DXIL is LLVM 3.7, which has no `{what}`"))
    }

    #[cold]
    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(Place::line(self.line), message)
    }
}
