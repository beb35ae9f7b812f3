//! The checks at the boundary, after which code may index operands and recurse on types freely.

mod code;
mod operation;

use crate::debug_info::{DebugKind, Form};
use crate::limits::{MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_NESTING, MAX_PARAMETERS, MAX_VECTOR_LANES};
use crate::{
    Attachment, AttrListId, ConstId, ConstantKind, Dialect, Error, Global, GlobalId, GlobalKind, MdId,
    Metadata, Module, Node, NodeKind, Op, Operands, Place, Result, Table, Type, TypeId,
};

/// A fault whose place the caller knows.
type Check<T = ()> = Result<T, String>;

/// Fails with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}
use require;

/// Checks all that the module's globals and named metadata reach: that operands have the number
/// and types that their instruction needs, blocks end in one terminator, phis match their
/// block's edges, definitions dominate their uses, and nesting is within [`MAX_NESTING`] (a
/// pointer to a named struct starts the count again). A [`Dialect::Dxil`] module may hold only
/// what LLVM 3.7 has.
pub fn verify(module: &Module) -> Result<()> {
    let mut verifier = Verifier {
        module,
        type_depths: Table::filled(module.type_count(), 0),
        constant_depths: Table::filled(module.constant_count(), 0),
        seen_metadata: Table::filled(module.metadata_count(), false),
        listed: Table::filled(module.global_count(), false),
        pointees: Vec::new(),
    };
    module.globals().iter().for_each(|&id| verifier.listed[id] = true);
    for &id in module.globals() {
        verifier.global(&module[id]).map_err(|fault| verifier.error_in(id, module[id].line, fault))?;
    }
    for (id, body) in module.bodies() {
        verifier.body(id, body)?;
    }
    for named in &module.named_metadata {
        let checked = named.nodes.iter().try_for_each(|&node| verifier.node(node));
        let name = module[named.name].escape_ascii();
        checked.map_err(|fault| Error::new(Place::Module, format!("in `!{name}`: {fault}")))?;
    }
    Ok(())
}

struct Verifier<'a> {
    module: &'a Module,
    /// How deep each checked type is; 0 until it is checked.
    type_depths: Table<TypeId, u8>,
    constant_depths: Table<ConstId, u8>,
    seen_metadata: Table<MdId, bool>,
    listed: Table<GlobalId, bool>,
    /// Named structs behind pointers, which wait until the type at hand is done.
    pointees: Vec<TypeId>,
}

impl Verifier<'_> {
    fn error_in(&self, global: GlobalId, line: u32, fault: String) -> Error {
        match line {
            0 => Error::new(
                Place::Module,
                format!("in `@{}`: {fault}", self.module.name_of(global).escape_ascii()),
            ),
            _ => Error::new(Place::line(line), fault),
        }
    }

    fn is_dxil(&self) -> bool {
        self.module.dialect == Dialect::Dxil
    }

    /// Refuses a construct of today's LLVM in a DXIL module.
    fn modern(&self, what: impl std::fmt::Display) -> Check {
        require!(!self.is_dxil(), "DXIL is LLVM 3.7, which does not have {what}");
        Ok(())
    }

    #[inline]
    fn same_type(&self, what: &str, found: TypeId, expected: TypeId) -> Check {
        let text = |ty| self.module.type_text(ty);
        require!(found == expected, "{what} has type `{}`, but must have `{}`", text(found), text(expected));
        Ok(())
    }

    fn global(&mut self, global: &Global) -> Check {
        self.ty(global.ty)?;
        self.attachments(&global.attachments)?;
        self.attributes(global.attrs())?;
        let is_function = self.module[global.ty].as_function().is_some();
        match &global.kind {
            GlobalKind::Function(_) => require!(is_function, "a function needs a function type"),
            GlobalKind::Variable(variable) => {
                self.holds_value(global.ty)?;
                if let Some(initializer) = variable.initializer {
                    self.same_type("the initializer", self.module[initializer].ty, global.ty)?;
                }
            }
            GlobalKind::Alias(target) => self.points_to(self.module[*target].ty, global.ty)?,
        }
        global.initializer().map_or(Ok(()), |initializer| self.constant(initializer))
    }

    #[inline]
    fn attributes(&self, list: AttrListId) -> Check {
        if list == AttrListId::EMPTY || !self.is_dxil() {
            return Ok(());
        }
        let list = &self.module[list];
        let sets = [&list.function, &list.result].into_iter().chain(&list.params);
        match sets.flat_map(|&set| &self.module[set]).any(|attribute| attribute.is_modern()) {
            true => self.modern("one of these attributes"),
            false => Ok(()),
        }
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) -> Check {
        if self.type_depths[ty] == 0 {
            self.pointees.push(ty);
            while let Some(ty) = self.pointees.pop() {
                self.type_depth(ty, 0)?;
            }
        }
        Ok(())
    }

    fn type_depth(&mut self, id: TypeId, above: usize) -> Check<u8> {
        let known = self.type_depths[id];
        require!(
            above + usize::from(known) < MAX_NESTING,
            "a type holds itself, or nests over {MAX_NESTING} deep"
        );
        if known != 0 {
            return Ok(known);
        }
        let (ty, mut depth) = (&self.module[id], 0);
        for child in ty.children() {
            if ty.is_pointer() && self.module[child].has_identity() {
                self.pointees.push(child);
            } else {
                depth = depth.max(self.type_depth(child, above + 1)?);
            }
        }
        self.type_shape(ty)?;
        self.type_depths[id] = depth + 1;
        Ok(depth + 1)
    }

    fn type_shape(&self, ty: &Type) -> Check {
        match ty {
            Type::Token => self.modern("tokens")?,
            Type::Target(_) => self.modern("target extension types")?,
            Type::Int(bits) => {
                require!(
                    (1..=MAX_INTEGER_BITS).contains(bits),
                    "an integer has 1 to {MAX_INTEGER_BITS} bits"
                );
            }
            Type::Float(bits) => require!(matches!(bits, 16 | 32 | 64), "a float has 16, 32 or 64 bits"),
            Type::Pointer { pointee, space } => {
                require!(*space <= MAX_ADDRESS_SPACE, "address space {space} is over {MAX_ADDRESS_SPACE}");
                match *pointee {
                    None => self.modern("`ptr`; write the pointer as `float*`")?,
                    Some(pointee) if self.module[pointee].as_function().is_some() => {}
                    Some(pointee) => self.holds_value(pointee)?,
                }
            }
            Type::Vector(element, lanes) => {
                let element = &self.module[*element];
                require!(
                    element.bits().is_some() || element.is_pointer(),
                    "a vector holds numbers or pointers"
                );
                require!(
                    (1..=MAX_VECTOR_LANES).contains(lanes),
                    "a vector has 1 to {MAX_VECTOR_LANES} lanes"
                );
            }
            Type::Array(..) | Type::Struct(_) => {
                ty.children().try_for_each(|member| self.holds_value(member))?
            }
            Type::Function(signature) => {
                require!(
                    signature.params.len() <= MAX_PARAMETERS,
                    "a function has at most {MAX_PARAMETERS} parameters"
                );
                let params = signature.params.iter().filter(|&&param| param != TypeId::METADATA);
                let result = Some(&signature.result).filter(|&&result| result != TypeId::VOID);
                params.chain(result).try_for_each(|&ty| self.holds_value(ty))?;
            }
            Type::Void | Type::Label | Type::Metadata => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn holds_value(&self, ty: TypeId) -> Check {
        match self.module[ty] {
            Type::Void | Type::Label | Type::Metadata | Type::Function(_) => Err(self.holds_nothing(ty)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn holds_nothing(&self, ty: TypeId) -> String {
        format!("no value has the type `{}`", self.module.type_text(ty))
    }

    /// Checks that `pointer` is the type of an address at which a `ty` lies.
    fn points_to(&self, pointer: TypeId, ty: TypeId) -> Check {
        match self.module[pointer] {
            Type::Pointer { pointee, .. } => {
                self.same_type("what the pointer points to", pointee.unwrap_or(ty), ty)
            }
            _ => Err(format!("expected a pointer, found `{}`", self.module.type_text(pointer))),
        }
    }

    #[inline]
    fn constant(&mut self, id: ConstId) -> Check {
        if self.constant_depths[id] == 0 {
            self.constant_depth(id, 0)?;
        }
        Ok(())
    }

    fn constant_depth(&mut self, id: ConstId, above: usize) -> Check<u8> {
        let known = self.constant_depths[id];
        require!(above + usize::from(known) < MAX_NESTING, "a constant nests over {MAX_NESTING} deep");
        if known != 0 {
            return Ok(known);
        }
        let mut depth = 0;
        for &operand in self.module[id].operands() {
            depth = depth.max(self.constant_depth(operand, above + 1)?);
        }
        self.ty(self.module[id].ty)?;
        self.constant_shape(id)?;
        self.constant_depths[id] = depth + 1;
        Ok(depth + 1)
    }

    fn constant_shape(&mut self, id: ConstId) -> Check {
        let module = self.module;
        let (constant, ty) = (&module[id], &module[module[id].ty]);
        self.holds_value(constant.ty)?;
        let fits = match &constant.kind {
            ConstantKind::Int(_) => ty.is_int(),
            ConstantKind::Float(_) => ty.is_float(),
            ConstantKind::Zero | ConstantKind::Undef => true,
            ConstantKind::Poison => return self.modern("`poison`; write `undef`"),
            ConstantKind::Aggregate(members) => {
                ty.member_count() == Some(members.len() as u64)
                    && members
                        .iter()
                        .zip(0..)
                        .all(|(&member, index)| ty.member(index) == Some(module[member].ty))
            }
            ConstantKind::Global(global) => return self.address(constant.ty, *global),
            ConstantKind::Expr(expr) => {
                use Op::*;
                let computes = matches!(expr.op, Binary(_) | Cast(_) | Cmp(_) | Gep(_) | Select)
                    || matches!(expr.op, ExtractElement | InsertElement | ShuffleVector);
                require!(computes, "`{}` cannot be a constant", expr.op.keyword());
                let operands: Operands = expr.operands.iter().map(|&operand| operand.into()).collect();
                let types: Vec<_> = expr.operands.iter().map(|&operand| module[operand].ty).collect();
                return self.operation(expr.op, expr.flags, constant.ty, &operands, &types);
            }
        };
        require!(fits, "a constant does not fit its type, `{}`", module.type_text(constant.ty));
        Ok(())
    }

    fn address(&self, ty: TypeId, id: GlobalId) -> Check {
        let (global, name) = (&self.module[id], self.module.name_of(id).escape_ascii());
        require!(self.listed[id], "`@{name}` is used, but was removed");
        require!(
            self.points_to(ty, global.ty).is_ok()
                && self.module[ty].address_space() == Some(global.address_space),
            "`@{name}` is a `{}` in address space {}, but is used as `{}`",
            self.module.type_text(global.ty),
            global.address_space,
            self.module.type_text(ty),
        );
        Ok(())
    }

    #[inline]
    fn attachments(&mut self, attachments: &[Attachment]) -> Check {
        attachments.iter().try_for_each(|attachment| self.node(attachment.node))
    }

    fn location(&mut self, id: MdId) -> Check {
        let kind = self.module[id].as_node().map(|node| node.kind);
        require!(kind == Some(NodeKind::Debug(DebugKind::Location)), "`!dbg` needs a `!DILocation`");
        self.metadata(id)
    }

    fn node(&mut self, id: MdId) -> Check {
        require!(self.module[id].as_node().is_some(), "expected a metadata node, found a string or constant");
        self.metadata(id)
    }

    fn metadata(&mut self, root: MdId) -> Check {
        let (module, mut checked) = (self.module, Ok(()));
        module.walk_metadata(root, |id| {
            let is_new = checked.is_ok() && !std::mem::replace(&mut self.seen_metadata[id], true);
            match &module[id] {
                Metadata::Value(constant) if is_new => checked = self.constant(*constant),
                Metadata::Node(node) if is_new => checked = self.node_shape(node),
                _ => {}
            }
            is_new
        });
        checked
    }

    fn node_shape(&self, node: &Node) -> Check {
        let NodeKind::Debug(kind) = node.kind else {
            return Ok(());
        };
        for field in kind.fields() {
            let operand = node.operands.get(field.slot).map(|operand| operand.map(|id| &self.module[id]));
            let fits = match field.form {
                Form::Ref => operand.is_some(),
                Form::RequiredRef => matches!(operand, Some(Some(Metadata::Node(_)))),
                Form::String => matches!(operand, Some(None | Some(Metadata::String(_)))),
                _ => field.slot < node.numbers.len(),
            };
            require!(fits, "the `{}` of a `!{}` is missing or of the wrong kind", field.name, kind.keyword());
        }
        Ok(())
    }
}
