//! The structs that a module uses, in the order in which LLVM's listing defines them.

use crate::{AttrListId, Attribute, ConstId, Inst, MdId, Metadata, Module, Op, Table, TypeId, Value};

/// The structs in use that are not literal.
pub(super) fn used_structs(module: &Module) -> Vec<TypeId> {
    let mut search = Search {
        module,
        seen_types: Table::filled(module.type_count(), false),
        seen_constants: Table::filled(module.constant_count(), false),
        seen_metadata: Table::filled(module.metadata_count(), false),
        found: Vec::new(),
    };
    for id in module.variables().chain(module.aliases()).chain(module.functions()) {
        let global = &module[id];
        search.ty(global.ty);
        search.attributes(global.attrs());
        global.initializer().into_iter().for_each(|constant| search.constant(constant));
        if let Some(body) = global.body() {
            body.all_insts().for_each(|inst| search.instruction(&body[inst]));
        }
    }
    module.named_metadata.iter().flat_map(|named| &named.nodes).for_each(|&node| search.metadata(node));

    let is_missing = |ty: TypeId| module[ty].has_identity() && !search.seen_types[ty];
    if !(0..module.type_count()).map(TypeId::new).any(is_missing) {
        return search.found;
    }
    // LLVM 3.7 overlooks these, and so may print text that it cannot read.
    for &id in module.globals() {
        module[id].attachments.iter().for_each(|attachment| search.metadata(attachment.node));
        if let Some(body) = module[id].body() {
            body.all_insts().filter_map(|inst| body[inst].location).for_each(|node| search.metadata(node));
        }
    }
    search.found
}

struct Search<'a> {
    module: &'a Module,
    seen_types: Table<TypeId, bool>,
    seen_constants: Table<ConstId, bool>,
    seen_metadata: Table<MdId, bool>,
    found: Vec<TypeId>,
}

fn first_visit(seen: &mut bool) -> bool {
    !std::mem::replace(seen, true)
}

impl Search<'_> {
    fn instruction(&mut self, inst: &Inst) {
        self.ty(inst.ty);
        for &operand in &inst.operands {
            match operand {
                Value::Const(constant) => self.constant(constant),
                Value::Metadata(metadata) => self.metadata(metadata),
                _ => {}
            }
        }
        self.operation(inst.op);
        inst.attachments.iter().for_each(|attachment| self.metadata(attachment.node));
    }

    /// With opaque pointers, an operation may be all that mentions a type.
    fn operation(&mut self, op: Op) {
        match op {
            Op::Alloca { ty, .. } | Op::Gep(ty) if self.module.opaque_pointers => self.ty(ty),
            Op::Call(call) if call.attrs != AttrListId::EMPTY => self.attributes(call.attrs),
            _ => {}
        }
    }

    fn attributes(&mut self, list: AttrListId) {
        let module = self.module;
        for attribute in module[list].params.iter().flat_map(|&set| &module[set]) {
            if let Attribute::Type(_, ty) = *attribute {
                self.ty(ty);
            }
        }
    }

    #[inline(always)]
    fn ty(&mut self, root: TypeId) {
        if first_visit(&mut self.seen_types[root]) {
            self.new_type(root);
        }
    }

    fn new_type(&mut self, root: TypeId) {
        let mut stack = smallvec::SmallVec::<[TypeId; 16]>::from_slice(&[root]);
        while let Some(id) = stack.pop() {
            let ty = &self.module[id];
            if ty.has_identity() {
                self.found.push(id);
            }
            stack.extend(ty.children().rev().filter(|&child| first_visit(&mut self.seen_types[child])));
        }
    }

    fn constant(&mut self, id: ConstId) {
        if !first_visit(&mut self.seen_constants[id]) || self.module.global_value(id).is_some() {
            return;
        }
        let constant = &self.module[id];
        self.ty(constant.ty);
        if let crate::ConstantKind::Expr(expr) = &constant.kind {
            self.operation(expr.op);
        }
        constant.operands().iter().for_each(|&operand| self.constant(operand));
    }

    fn metadata(&mut self, root: MdId) {
        let module = self.module;
        module.walk_metadata(root, |id| {
            let is_new = first_visit(&mut self.seen_metadata[id]);
            if let (true, &Metadata::Value(constant)) = (is_new, &module[id]) {
                self.constant(constant);
            }
            is_new
        });
    }
}
