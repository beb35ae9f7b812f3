//! What waits for the end of the text: attribute groups, comdats and undeclared intrinsics.

use rustc_hash::FxHashMap;

use super::Parser;
use super::attribute::GROUP_MARK;
use crate::{
    AttrList, AttrListId, Attribute, Body, Global, GlobalId, GlobalKind, Module, Op, Result, TypeId,
};

/// The types of a call's arguments, and then that of its result.
type Signature = smallvec::SmallVec<[TypeId; 8]>;

impl Parser<'_> {
    pub(super) fn link(&mut self) -> Result<()> {
        if self.is_modern() {
            self.declare_intrinsics();
        }
        let groups = self.group_names.first_undefined().filter(|_| !self.is_modern());
        let undefined = [
            self.structs.first_undefined(),
            self.globals.first_undefined(),
            self.nodes.first_undefined(),
            groups,
        ];
        self.require_defined(undefined.into_iter().flatten().min())?;
        self.module.set_globals(self.defined_globals.clone());

        let mut resolved = FxHashMap::default();
        for id in std::mem::take(&mut self.defined_globals) {
            let (mut body, attrs) = (self.module.take_body(id), self.module[id].attrs());
            let mut resolve = |list| *resolved.entry(list).or_insert_with(|| self.with_groups(list));
            body.iter_mut().for_each(|body| resolve_calls(body, &mut resolve));
            let attrs = resolve(attrs);
            let global = &mut self.module[id];
            match &mut global.kind {
                GlobalKind::Function(function) => (function.attrs, function.body) = (attrs, body),
                GlobalKind::Variable(variable) => variable.attrs = attrs,
                GlobalKind::Alias(_) => {}
            }
            if let Some(comdat) = &mut global.comdat {
                comdat.kind = self.comdats.get(&comdat.name).copied().unwrap_or(comdat.kind);
            }
        }
        Ok(())
    }

    /// `list` with each `#N` replaced by that group's attributes.
    fn with_groups(&mut self, list: AttrListId) -> AttrListId {
        let mark = self.module.find_symbol(GROUP_MARK);
        let mut attributes = Vec::new();
        for &attribute in &self.module[self.module[list].function] {
            match attribute {
                Attribute::Modern(word, Some(group)) if Some(word) == mark => {
                    attributes.extend(self.groups.get(&group).into_iter().flatten());
                }
                _ => attributes.push(attribute),
            }
        }
        let function = self.module.attr_set(attributes);
        self.module.attr_list(AttrList { function, ..self.module[list].clone() })
    }

    /// Gives each call of an `llvm.*` function a declaration of its own type. LLVM would tell them
    /// apart by the suffix of their names; here they keep the name that they were written with.
    fn declare_intrinsics(&mut self) {
        let mut declarations: FxHashMap<(GlobalId, Signature), GlobalId> = FxHashMap::default();
        for function in self.defined_globals.clone() {
            self.module.edit_body(function, |module, body| {
                for inst in body.inst_ids() {
                    let Op::Call(mut call) = body[inst].op else { continue };
                    if !module.name_of(call.callee).starts_with(b"llvm.") {
                        continue;
                    }
                    let params = body[inst].args().iter().map(|&arg| body.type_of(module, arg));
                    let key: Signature = params.chain([body[inst].ty]).collect();
                    call.callee = *declarations.entry((call.callee, key)).or_insert_with_key(|(_, key)| {
                        let ty = module.function_type(body[inst].ty, &key[..key.len() - 1]);
                        let (id, is_new) = declaration(module, call.callee, ty, body[inst].line);
                        self.defined_globals.extend(is_new.then_some(id));
                        id
                    });
                    body[inst].op = Op::Call(call);
                }
            });
        }
        for mention in self.globals.0.values_mut().filter(|it| self.module[it.item].ty != TypeId::VOID) {
            mention.awaited_at = None;
        }
    }
}

/// The function to call for `named` with the signature `ty`, and whether it is newly declared.
fn declaration(module: &mut Module, named: GlobalId, ty: TypeId, line: u32) -> (GlobalId, bool) {
    let is_loose =
        module.signature(named).is_some_and(|it| it.variadic || it.params.contains(&TypeId::METADATA));
    let global = &mut module[named];
    if global.ty == TypeId::VOID {
        (global.ty, global.line) = (ty, line);
        return (named, true);
    }
    if global.ty == ty || is_loose || global.as_function().is_none_or(|function| function.body.is_some()) {
        return (named, false);
    }
    let twin = Global { ty, line, ..global.clone() };
    (module.add_global(twin), true)
}

fn resolve_calls(body: &mut Body, resolve: &mut impl FnMut(AttrListId) -> AttrListId) {
    for inst in (0..body.inst_count()).map(crate::InstId::new) {
        if let Op::Call(call) = &mut body[inst].op
            && call.attrs != AttrListId::EMPTY
        {
            call.attrs = resolve(call.attrs);
        }
    }
}
