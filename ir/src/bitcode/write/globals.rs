//! The module's own records: its target, and its variables, functions and aliases.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Emitter;
use super::abbreviations::{self, NONE};
use crate::bitcode::codes::module;
use crate::bitcode::scalars::encode_alignment;
use crate::{ConstId, Function, Global, GlobalKind, Result, UnnamedAddr, Variable};

/// The distinct items in order, and the id of each, from 1.
fn distinct<T: Copy + Hash + Eq>(items: impl Iterator<Item = T>) -> (Vec<T>, FxHashMap<T, u64>) {
    let (mut order, mut ids) = (Vec::new(), FxHashMap::default());
    for item in items {
        ids.entry(item).or_insert_with(|| {
            order.push(item);
            order.len() as u64
        });
    }
    (order, ids)
}

/// The fields that every kind of global has; 0 means the default or none.
struct Common {
    linkage: u64,
    alignment: u64,
    section: u64,
    visibility: u64,
    unnamed_addr: u64,
    dll_storage: u64,
    comdat: u64,
}

impl Emitter<'_> {
    pub(super) fn globals(&mut self) -> Result<()> {
        let module = self.module;
        let globals = self.plan.globals.clone();
        let (comdats, comdat_ids) = distinct(globals.iter().filter_map(|&id| module[id].comdat));
        let (sections, section_ids) = distinct(globals.iter().filter_map(|&id| module[id].section));
        for comdat in comdats {
            self.push_code(comdat.kind.code(), comdat.kind.keyword())?;
            self.push(module[comdat.name].len() as u64);
            self.text_record(module::COMDAT, NONE, &module[comdat.name]);
        }
        for (code, text) in [(module::TRIPLE, module.triple), (module::DATA_LAYOUT, module.data_layout)] {
            if !module.bytes(text).is_empty() {
                self.text_record(code, NONE, module.bytes(text));
            }
        }
        for &section in &sections {
            self.text_record(module::SECTION_NAME, NONE, &module[section]);
        }
        if let Some(ty) = module.variables().map(|id| self.type_ids[module[id].ty]).max() {
            let alignment = globals.iter().map(|&id| module[id].align).max().unwrap_or(0);
            abbreviations::variable(
                &mut self.out,
                ty as usize,
                encode_alignment(alignment) as usize,
                sections.len(),
            );
        }
        for id in globals {
            let global = &module[id];
            self.line = global.line;
            if global.body().is_none() && !global.attachments.is_empty() {
                return Err(self.error("DXIL is LLVM 3.7, where a variable or declaration has no metadata"));
            }
            let common = Common {
                linkage: global.linkage.code().unwrap_or(0),
                alignment: encode_alignment(global.align),
                section: global.section.map_or(0, |section| section_ids[&section]),
                visibility: global.visibility.and_then(|it| it.code()).unwrap_or(0),
                unnamed_addr: (global.unnamed_addr == Some(UnnamedAddr::Global)).into(),
                dll_storage: global.dll_storage.and_then(|it| it.code()).unwrap_or(0),
                comdat: global.comdat.map_or(0, |comdat| comdat_ids[&comdat]),
            };
            match &global.kind {
                GlobalKind::Variable(variable) => self.variable(global, variable, &common)?,
                GlobalKind::Function(function) => self.prototype(global, function, &common),
                GlobalKind::Alias(target) => {
                    self.push_type(self.plan.addresses[id]);
                    self.alias(*target, &common)?;
                }
            }
        }
        self.line = 0;
        Ok(())
    }

    fn variable(&mut self, global: &Global, variable: &Variable, common: &Common) -> Result<()> {
        let initializer = variable.initializer.map(|id| self.present(self.constant_ids[id])).transpose()?;
        let constant = if variable.constant { module::CONSTANT } else { 0 };
        self.push_type(global.ty);
        self.push(u64::from(global.address_space) << 2 | module::EXPLICIT_TYPE | constant);
        self.push(initializer.map_or(0, |id| id + 1));
        self.fields.extend([common.linkage, common.alignment, common.section]);
        let rare = [
            common.visibility,
            variable.thread_local.into(),
            common.unnamed_addr,
            variable.externally_initialized.into(),
            common.dll_storage,
            common.comdat,
        ];
        if rare != [0; 6] {
            self.fields.extend(rare);
        }
        self.record(module::VARIABLE, abbreviations::VARIABLE);
        Ok(())
    }

    fn prototype(&mut self, global: &Global, function: &Function, common: &Common) {
        let [collector, prologue, prefix, personality] = [0; 4];
        self.push_type(global.ty);
        self.fields.extend([function.convention.into(), function.body.is_none().into(), common.linkage]);
        self.push_attributes(function.attrs);
        self.fields.extend([
            common.alignment,
            common.section,
            common.visibility,
            collector,
            common.unnamed_addr,
        ]);
        self.fields.extend([prologue, common.dll_storage, common.comdat, prefix, personality]);
        self.record(module::FUNCTION, NONE);
    }

    fn alias(&mut self, target: ConstId, common: &Common) -> Result<()> {
        let thread_local = 0;
        self.push_constant(target)?;
        self.fields.extend([
            common.linkage,
            common.visibility,
            common.dll_storage,
            thread_local,
            common.unnamed_addr,
        ]);
        self.record(module::ALIAS, NONE);
        Ok(())
    }
}
