//! Variables, aliases, comdats and the heads of functions.

use super::{Name, Parser};
use crate::limits::MAX_ALIGNMENT;
use crate::{
    AttrList, Comdat, ComdatKind, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, Module,
    Result, Symbol, TypeId, UnnamedAddr, Variable, Visibility,
};

/// A global of which only the name is known yet.
fn blank(name: Option<Symbol>) -> Global {
    Global::new(name, TypeId::VOID, GlobalKind::Function(Function::default()))
}

fn add_blank(module: &mut Module, name: Name) -> GlobalId {
    module.add_global(blank(name.symbol()))
}

impl Parser<'_> {
    /// `@name`, as a use.
    pub(super) fn global_reference(&mut self) -> Result<GlobalId> {
        let start = self.scanner.at;
        let name = self.name()?;
        Ok(self.globals.mention(name, start, || add_blank(&mut self.module, name)))
    }

    /// `@name`, as a definition.
    fn global_definition(&mut self, is_declaration: bool) -> Result<GlobalId> {
        let start = self.scanner.at;
        if self.scanner.peek() != b'@' {
            return Err(self.scanner.expected("a name that starts with `@`"));
        }
        let name = self.name()?;
        let id = self.globals.define(name, || add_blank(&mut self.module, name));
        self.defined_globals.extend(id);
        match id {
            Some(id) => Ok(id),
            // An intrinsic is printed once for each signature; its calls declare the others again.
            None if self.is_modern()
                && self.module.bytes(name.symbol()).starts_with(b"llvm.")
                && is_declaration =>
            {
                Ok(add_blank(&mut self.module, name))
            }
            None => Err(self.defined_twice(start)),
        }
    }

    /// The linkage and the words that follow it. Says whether the linkage marks a declaration.
    fn linkage(&mut self, global: &mut Global) -> bool {
        let linkage = self.scanner.keyword(Linkage::from_keyword);
        global.linkage = linkage.unwrap_or(Linkage::External);
        global.dso_local = self.scanner.eat_word("dso_local");
        self.scanner.eat_word("dso_preemptable");
        global.visibility = self.scanner.keyword(Visibility::from_keyword);
        global.dll_storage = self.scanner.keyword(DllStorage::from_keyword);
        matches!(linkage, Some(Linkage::External | Linkage::ExternWeak))
    }

    pub(super) fn variable_or_alias(&mut self) -> Result<()> {
        let line = self.scanner.line;
        let id = self.global_definition(false)?;
        let mut global = Global { line, ..blank(self.module[id].name) };
        self.scanner.expect(b'=')?;
        let is_declaration = self.linkage(&mut global);
        let thread_local = self.scanner.eat_word("thread_local");
        global.unnamed_addr = self.scanner.keyword(UnnamedAddr::from_keyword);
        global.kind = match self.scanner.eat_word("alias") {
            true => self.alias(&mut global)?,
            false => {
                GlobalKind::Variable(Variable { thread_local, ..self.variable(&mut global, is_declaration)? })
            }
        };
        self.module[id] = global;
        Ok(())
    }

    fn alias(&mut self, global: &mut Global) -> Result<GlobalKind> {
        let ty = self.ty()?;
        let (value_type, target) = match self.scanner.eat(b',') {
            true => (ty, self.typed_constant()?),
            false => (self.module[ty].pointee().unwrap_or(TypeId::I8), self.constant(ty)?),
        };
        global.ty = value_type;
        global.address_space = self.module[self.module[target].ty].address_space().unwrap_or(0);
        Ok(GlobalKind::Alias(target))
    }

    fn variable(&mut self, global: &mut Global, is_declaration: bool) -> Result<Variable> {
        global.address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.scanner.eat_word("externally_initialized");
        let is_constant = |word| matches!(word, "global" | "constant").then(|| word == "constant");
        let constant = self.scanner.expect_keyword("`global` or `constant`", is_constant)?;
        global.ty = self.ty()?;
        let initializer = (!is_declaration).then(|| self.constant(global.ty)).transpose()?;
        while self.scanner.eat(b',') {
            if self.scanner.peek() == b'!' {
                self.global_attachment(global)?;
            } else if !self.placement(global)? {
                return Err(self.scanner.expected("`align`, `section`, `comdat` or metadata"));
            }
        }
        let function = self.function_attributes()?;
        let attrs = self.module.attr_list(AttrList { function, ..AttrList::default() });
        Ok(Variable { initializer, constant, thread_local: false, externally_initialized, attrs })
    }

    /// One of a section, comdat and alignment. Says whether there was one.
    fn placement(&mut self, global: &mut Global) -> Result<bool> {
        if self.scanner.eat_word("align") {
            global.align = self.alignment()?;
        } else if self.scanner.eat_word("section") {
            global.section = Some(self.string()?);
        } else if self.scanner.eat_word("comdat") {
            let name = match (self.scanner.peek(), global.name) {
                (b'(', _) | (_, None) => self.in_brackets(Self::comdat_name)?,
                (_, Some(name)) => name,
            };
            global.comdat = Some(Comdat { name, kind: ComdatKind::Any });
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn global_attachment(&mut self, global: &mut Global) -> Result<()> {
        let attachment = self.attachment()?;
        global.attachments.extend(attachment);
        Ok(())
    }

    pub(super) fn alignment(&mut self) -> Result<u32> {
        let start = self.scanner.at;
        match self.scanner.number::<u32>()? {
            align if align.is_power_of_two() && align <= MAX_ALIGNMENT => Ok(align),
            _ => Err(self
                .scanner
                .error_at(start, format!("an alignment is a power of two up to {MAX_ALIGNMENT}"))),
        }
    }

    fn comdat_name(&mut self) -> Result<Symbol> {
        let name = (self.scanner.peek() == b'$').then(|| self.name()).transpose()?;
        name.and_then(Name::symbol).ok_or_else(|| self.scanner.expected("a name that starts with `$`"))
    }

    /// `$name = comdat any`
    pub(super) fn comdat_definition(&mut self) -> Result<()> {
        let name = self.comdat_name()?;
        self.scanner.expect(b'=')?;
        self.scanner.expect_word("comdat")?;
        let kind =
            self.scanner.expect_keyword("a kind of comdat, such as `any`", ComdatKind::from_keyword)?;
        self.comdats.insert(name, kind);
        Ok(())
    }

    /// What follows `define` or `declare`.
    pub(super) fn function(&mut self, has_body: bool) -> Result<()> {
        let mut global = Global { line: self.scanner.line, ..blank(None) };
        while self.scanner.peek() == b'!' {
            self.global_attachment(&mut global)?;
        }
        self.linkage(&mut global);
        let convention = self.convention()?;
        let mut attrs = AttrList { result: self.value_attributes()?, ..AttrList::default() };
        let result = self.ty()?;
        let id = self.global_definition(!has_body)?;
        global.name = self.module[id].name;
        self.locals = Default::default();
        global.ty = self.function_type(result, |parser| {
            let ty = parser.ty()?;
            attrs.params.push(parser.value_attributes()?);
            parser.parameter(ty).map(|()| ty)
        })?;
        global.unnamed_addr = self.scanner.keyword(UnnamedAddr::from_keyword);
        global.address_space = self.address_space()?.unwrap_or(0);
        attrs.function = self.function_attributes()?;
        while self.placement(&mut global)? {}
        // After a declaration, metadata on a new line starts the next item.
        while self.scanner.peek() == b'!' && (has_body || !self.scanner.gap().contains('\n')) {
            self.global_attachment(&mut global)?;
        }
        let body = has_body.then(|| self.body()).transpose()?;
        global.kind =
            GlobalKind::Function(Function { body, attrs: self.module.attr_list(attrs), convention });
        self.module[id] = global;
        Ok(())
    }
}
