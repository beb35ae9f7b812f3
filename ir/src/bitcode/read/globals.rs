//! The module's own records: its target, and its variables, functions and aliases.

use super::fields::{Fields, OUT_OF_RANGE, entry};
use super::{Decoder, Step, UNKNOWN_RECORD};
use crate::bitcode::codes::module;
use crate::limits::MAX_ADDRESS_SPACE;
use crate::{
    Comdat, ComdatKind, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, Type, TypeId,
    UnnamedAddr, Variable, Visibility,
};

/// LLVM 3.6 had other numbers for four linkages.
fn linkage(code: u64) -> Option<Linkage> {
    match code {
        1 => Some(Linkage::Weak),
        4 => Some(Linkage::LinkOnce),
        10 => Some(Linkage::WeakOdr),
        11 => Some(Linkage::LinkOnceOdr),
        _ => Linkage::from_code(code),
    }
}

/// Takes a field for a feature that no shader has.
fn absent(fields: &mut Fields) -> Step {
    match fields.optional() {
        0 => Ok(()),
        _ => Err("a global uses a feature of LLVM that is not part of DXIL"),
    }
}

impl Decoder<'_> {
    pub(super) fn module_record(&mut self, code: u32, fields: &mut Fields) -> Step {
        match code {
            module::VERSION if fields.0 == [module::RELATIVE_IDS] => {}
            module::VERSION => return Err("the module's version is not that of LLVM 3.7"),
            module::TRIPLE => self.module.triple = Some(self.intern(fields.rest())),
            module::DATA_LAYOUT => self.module.data_layout = Some(self.intern(fields.rest())),
            module::SECTION_NAME => {
                let name = self.intern(fields.rest());
                self.sections.push(name);
            }
            module::COMDAT => {
                let (kind, _length) = (fields.decode(ComdatKind::from_code)?, fields.take()?);
                let name = self.intern(fields.rest());
                self.comdats.push(Comdat { name, kind });
            }
            module::VARIABLE => self.variable(fields)?,
            module::FUNCTION => self.prototype(fields)?,
            module::ALIAS => self.alias(fields)?,
            _ => return Err(UNKNOWN_RECORD),
        }
        Ok(())
    }

    fn add_global(&mut self, global: Global) -> GlobalId {
        let id = self.module.add_global(global);
        self.values.push(self.module.address_of(id).into());
        id
    }

    /// What a pointer type points to, and in which address space.
    fn target(&self, pointer: TypeId) -> Step<(TypeId, u32)> {
        match self.module[pointer] {
            Type::Pointer { pointee: Some(pointee), space } => Ok((pointee, space)),
            _ => Err("a global's type is not a pointer"),
        }
    }

    /// The run of fields that variables and functions have alike.
    fn placement(&self, global: &mut Global, fields: &mut Fields) -> Step {
        global.align = fields.alignment()?;
        global.section = fields.decode_optional(|id| entry(&self.sections, id - 1))?;
        global.visibility = fields.decode_optional(Visibility::from_code)?;
        Ok(())
    }

    fn linking(&self, global: &mut Global, fields: &mut Fields) -> Step {
        global.dll_storage = fields.decode_optional(DllStorage::from_code)?;
        global.comdat = fields.decode_optional(|id| entry(&self.comdats, id - 1))?;
        Ok(())
    }

    fn variable(&mut self, fields: &mut Fields) -> Step {
        let (ty, bits, initializer) = (self.storable_type(fields)?, fields.take()?, fields.take()?);
        let (ty, address_space) = match bits & module::EXPLICIT_TYPE {
            0 => self.target(ty)?,
            _ if bits >> 2 > MAX_ADDRESS_SPACE.into() => return Err(OUT_OF_RANGE),
            _ => (ty, (bits >> 2) as u32),
        };
        let mut variable = Variable { constant: bits & module::CONSTANT != 0, ..Variable::default() };
        let mut global =
            Global { address_space, ..Global::new(None, ty, GlobalKind::Variable(variable.clone())) };
        global.linkage = fields.decode(linkage)?;
        self.placement(&mut global, fields)?;
        variable.thread_local = fields.optional() != 0;
        global.unnamed_addr = fields.decode_optional(UnnamedAddr::from_code)?;
        variable.externally_initialized = fields.optional() != 0;
        self.linking(&mut global, fields)?;
        let id = self.add_global(Global { kind: GlobalKind::Variable(variable), ..global });
        self.initializers.extend(initializer.checked_sub(1).map(|value| (id, value)));
        Ok(())
    }

    fn prototype(&mut self, fields: &mut Fields) -> Step {
        let ty = self.ty(fields)?;
        let ty = self.module[ty].pointee().unwrap_or(ty);
        self.module[ty].as_function().ok_or("a function's type is not a function type")?;
        let (convention, is_declaration, linkage) =
            (fields.narrow()?, fields.flag()?, fields.decode(linkage)?);
        let function = Function { body: None, attrs: self.attributes(fields)?, convention };
        let mut global = Global { linkage, ..Global::new(None, ty, GlobalKind::Function(function)) };
        self.placement(&mut global, fields)?;
        absent(fields)?; // A garbage collector.
        global.unnamed_addr = fields.decode_optional(UnnamedAddr::from_code)?;
        absent(fields)?; // Prologue data.
        self.linking(&mut global, fields)?;
        absent(fields)?; // Prefix data.
        absent(fields)?; // A personality.
        let id = self.add_global(global);
        self.definitions.extend((!is_declaration).then_some(id));
        Ok(())
    }

    fn alias(&mut self, fields: &mut Fields) -> Step {
        let (pointer, target) = (self.ty(fields)?, fields.take()?);
        let (ty, address_space) = self.target(pointer)?;
        let unknown = GlobalKind::Alias(self.module.const_undef(pointer));
        let mut global =
            Global { address_space, linkage: fields.decode(linkage)?, ..Global::new(None, ty, unknown) };
        global.visibility = fields.decode_optional(Visibility::from_code)?;
        global.dll_storage = fields.decode_optional(DllStorage::from_code)?;
        absent(fields)?; // Thread-local storage.
        global.unnamed_addr = fields.decode_optional(UnnamedAddr::from_code)?;
        let id = self.add_global(global);
        self.initializers.push((id, target));
        Ok(())
    }

    pub(super) fn initialize_globals(&mut self) -> Step {
        for (global, id) in std::mem::take(&mut self.initializers) {
            let value = self.constant_by_id(id)?;
            match &mut self.module[global].kind {
                GlobalKind::Variable(variable) => variable.initializer = Some(value),
                kind => *kind = GlobalKind::Alias(value),
            }
        }
        Ok(())
    }
}
