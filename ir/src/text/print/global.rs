//! The outline of a module, and its globals.

use super::struct_order::used_structs;
use super::{CallComment, Printer};
use crate::{
    AttrSetId, Attribute, Comdat, Function, Global, GlobalId, GlobalKind, Linkage, StructName, Type, Value,
    Variable,
};

/// A little more than the text of a usual instruction, to size the output by.
const BYTES_PER_INSTRUCTION: usize = 72;

impl Printer<'_> {
    pub(super) fn module(&mut self, comment: &mut CallComment<'_>) {
        let module = self.module;
        let items =
            module.bodies().map(|(_, body)| body.inst_count()).sum::<usize>() + module.metadata_count();
        self.out.reserve(items * BYTES_PER_INSTRUCTION);
        self.assign_slots();
        self.header();
        self.struct_definitions();
        self.comdats();
        self.paragraph(module.variables(), Self::variable_or_alias);
        self.paragraph(module.aliases(), Self::variable_or_alias);
        for id in module.functions() {
            if let Some(function) = module[id].as_function() {
                self.function(id, function, comment);
            }
        }
        self.paragraph(self.group_slots.order.clone(), Self::attribute_group);
        self.paragraph(&module.named_metadata, Self::named_metadata);
        self.paragraph(self.node_slots.order.clone(), Self::node_definition);
    }

    fn assign_slots(&mut self) {
        let module = self.module;
        for id in module.variables().chain(module.aliases()).chain(module.functions()) {
            if module[id].name.is_none() {
                self.global_slots.add(id);
            }
            let group = module[module[id].attrs()].function;
            if group != AttrSetId::EMPTY {
                self.group_slots.add(group);
            }
        }
        let attached =
            module.variables().flat_map(|id| &module[id].attachments).map(|attachment| &attachment.node);
        for &node in attached.chain(module.named_metadata.iter().flat_map(|named| &named.nodes)) {
            self.number_nodes(node);
        }
    }

    /// An empty line, unless nothing has been printed yet.
    fn gap(&mut self) {
        self.put(if self.out.is_empty() { "" } else { "\n" });
    }

    /// A line for each item, after an empty line if there are any.
    fn paragraph<T>(&mut self, items: impl IntoIterator<Item = T>, print: impl Fn(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.gap();
            }
            print(self, item);
            self.put("\n");
        }
    }

    fn header(&mut self) {
        let module = self.module;
        let source = module.source_filename.filter(|_| self.is_modern());
        let lines = [
            ("source_filename", source),
            ("target datalayout", module.data_layout),
            ("target triple", module.triple),
        ];
        for (key, value) in lines.into_iter().filter(|(_, value)| !module.bytes(*value).is_empty()) {
            self.put(key);
            self.put(" = ");
            self.quoted(module.bytes(value));
            self.put("\n");
        }
    }

    fn struct_definitions(&mut self) {
        let module = self.module;
        let body_of = |ty| match &module[ty] {
            Type::Struct(body) => Some((ty, body)),
            _ => None,
        };
        let mut structs: Vec<_> = used_structs(module).into_iter().filter_map(body_of).collect();
        structs.sort_by_key(|(_, body)| body.name != StructName::Numbered);
        for &(ty, _) in structs.iter().take_while(|(_, body)| body.name == StructName::Numbered) {
            self.struct_slots.add(ty);
        }
        self.paragraph(structs, |printer, (ty, body)| {
            printer.ty(ty);
            printer.put(" = type ");
            printer.struct_body(body);
        });
    }

    fn comdats(&mut self) {
        let module = self.module;
        let mut seen = rustc_hash::FxHashSet::default();
        for comdat in module.functions().chain(module.variables()).filter_map(|id| module[id].comdat) {
            if seen.insert(comdat.name) {
                self.gap();
                self.name("$", comdat.name);
                self.put(" = comdat ");
                self.put(comdat.kind.keyword());
                self.put("\n");
            }
        }
    }

    fn attribute_group(&mut self, set: AttrSetId) {
        self.put("attributes");
        self.group_reference(set);
        self.put(" = {");
        self.attributes(set, true);
        self.put(" }");
    }

    /// The linkage and the words that follow it, each before a space.
    fn linkage(&mut self, global: &Global) {
        let is_declared_variable =
            global.as_variable().is_some_and(|variable| variable.initializer.is_none());
        self.put_word(
            (global.linkage != Linkage::External || is_declared_variable).then(|| global.linkage.keyword()),
        );
        self.put_word((global.dso_local && self.is_modern()).then_some("dso_local"));
        self.put_word(global.visibility.map(|it| it.keyword()));
        self.put_word(global.dll_storage.map(|it| it.keyword()));
    }

    fn variable_or_alias(&mut self, id: GlobalId) {
        let global = &self.module[id];
        self.global_name(id);
        self.put(" = ");
        self.linkage(global);
        self.put_word(global.as_variable().filter(|variable| variable.thread_local).map(|_| "thread_local"));
        self.put_word(global.unnamed_addr.map(|it| it.keyword()));
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(global, variable),
            GlobalKind::Alias(target) => {
                self.put("alias ");
                if self.is_modern() {
                    self.ty(global.ty);
                    self.put(", ");
                }
                self.typed_constant(*target);
            }
            GlobalKind::Function(_) => {}
        }
    }

    fn variable(&mut self, global: &Global, variable: &Variable) {
        self.unless_zero("addrspace(", global.address_space, ") ");
        self.put_word(variable.externally_initialized.then_some("externally_initialized"));
        self.put(if variable.constant { "constant " } else { "global " });
        match variable.initializer {
            Some(initializer) => self.typed_constant(initializer),
            None => self.ty(global.ty),
        }
        self.placement(global, ", ");
        self.group_reference(self.module[variable.attrs].function);
    }

    /// The section, comdat, alignment and metadata, each after `separator`.
    fn placement(&mut self, global: &Global, separator: &str) {
        if let Some(section) = global.section {
            self.put(separator);
            self.put("section ");
            self.quoted(&self.module[section]);
        }
        if let Some(Comdat { name, .. }) = global.comdat {
            self.put(separator);
            self.put("comdat");
            if global.name != Some(name) {
                self.name("($", name);
                self.put(")");
            }
        }
        if global.align != 0 {
            self.put(separator);
            self.unless_zero("align ", global.align, "");
        }
        self.attachments(&global.attachments, separator);
    }

    fn function(&mut self, id: GlobalId, function: &Function, comment: &mut CallComment<'_>) {
        let (global, attrs) = (&self.module[id], &self.module[function.attrs]);
        let Some(signature) = self.module.signature(id) else {
            return;
        };
        self.gap();
        self.attribute_comment(attrs.function);
        self.put(if function.body.is_some() { "define " } else { "declare " });
        self.linkage(global);
        self.out.pop();
        self.convention(function.convention);
        self.attributes(attrs.result, false);
        self.put(" ");
        self.ty(signature.result);
        self.put(" ");
        self.global_name(id);
        self.put("(");
        function.body.iter().for_each(|body| self.number_locals(body));
        self.list(signature.params.iter().enumerate(), |printer, (index, &ty)| {
            printer.ty(ty);
            printer.attributes(attrs.param(index), false);
            if let Some(body) =
                function.body.as_ref().filter(|body| body.params[index].name.is_some() || printer.is_modern())
            {
                printer.put(" ");
                printer.value(body, Value::Param(index as u32));
            }
        });
        self.end_params(signature);
        if let Some(unnamed_addr) = global.unnamed_addr {
            self.put(" ");
            self.put(unnamed_addr.keyword());
        }
        self.unless_zero(" addrspace(", global.address_space, ")");
        self.group_reference(attrs.function);
        self.placement(global, " ");
        function.body.iter().for_each(|body| self.body(body, comment));
        self.put("\n");
    }

    fn attribute_comment(&mut self, set: AttrSetId) {
        let mut words = self.module[set]
            .iter()
            .filter(|attribute| !matches!(attribute, Attribute::String(..)))
            .peekable();
        if words.peek().is_some() {
            self.put("; Function Attrs:");
            words.for_each(|&attribute| self.attribute(attribute, false));
            self.put("\n");
        }
    }
}
