//! The order of a module's tables, as DXC's writer would choose it.
//!
//! Everything is numbered when it is first met, after what it is made of.

use std::cmp::Reverse;
use std::mem::replace;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::bitcode::codes::FIXED_KINDS;
use crate::bitcode::encoding::ConstantLayout;
use crate::{
    Attachment, AttrListId, Body, ConstId, ConstantKind, GlobalId, Inst, MdId, Metadata, Module, Op, Table,
    Type, TypeId, Value,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    New,
    /// A named struct whose fields are being visited.
    Open,
    Done,
}

/// The tables of a module, in their default order.
pub struct Plan<'m> {
    module: &'m Module,
    layout: ConstantLayout,
    pub types: Vec<TypeId>,
    pub attributes: Vec<AttrListId>,
    pub globals: Vec<GlobalId>,
    pub constants: Vec<ConstId>,
    pub metadata: Vec<MdId>,
    pub kinds: Kinds<'m>,
    /// The type of each global's address.
    pub addresses: Table<GlobalId, TypeId>,
    /// Address types that the module has no handle for. Theirs follow the module's own.
    missing_types: Vec<Type>,
    type_visits: Table<TypeId, Visit>,
    type_ranks: Table<TypeId, u32>,
    seen_attributes: Table<AttrListId, bool>,
    seen_metadata: Table<MdId, bool>,
    /// Whether a constant's types are all numbered.
    typed_constants: Table<ConstId, bool>,
    /// How often each constant has been met; 0 if it is in no open table.
    counts: Table<ConstId, u32>,
}

/// The table of metadata kinds.
#[derive(Default)]
pub struct Kinds<'m> {
    pub names: Vec<&'m [u8]>,
    ids: FxHashMap<&'m [u8], u32>,
}

impl<'m> Kinds<'m> {
    fn id(&mut self, name: &'m [u8]) -> u32 {
        *self.ids.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }

    /// Attachments as LLVM lists them: by the id of their kind.
    pub fn sort(&mut self, module: &'m Module, attachments: &[Attachment]) -> SmallVec<[(u32, MdId); 4]> {
        let numbered = attachments.iter().map(|it| (self.id(&module[it.kind]), it.node));
        let mut numbered: SmallVec<_> = numbered.collect();
        numbered.sort_by_key(|&(kind, _)| kind);
        numbered
    }
}

impl<'m> Plan<'m> {
    pub fn new(module: &'m Module, layout: ConstantLayout, kinds: &'m [Box<[u8]>]) -> Self {
        let mut plan = Self {
            module,
            layout,
            types: Vec::new(),
            attributes: Vec::new(),
            globals: module.variables().chain(module.functions()).chain(module.aliases()).collect(),
            constants: Vec::new(),
            metadata: Vec::new(),
            kinds: Kinds::default(),
            addresses: Table::filled(module.global_count(), TypeId::VOID),
            missing_types: Vec::new(),
            type_visits: Table::default(),
            type_ranks: Table::default(),
            seen_attributes: Table::default(),
            seen_metadata: Table::filled(module.metadata_count(), false),
            typed_constants: Table::filled(module.constant_count(), false),
            counts: Table::filled(module.constant_count(), 0),
        };
        for name in FIXED_KINDS.map(str::as_bytes).into_iter().chain(kinds.iter().map(|name| &name[..])) {
            plan.kinds.id(name);
        }
        plan.find_addresses();
        plan.visit_module();
        plan.sort_constants(0);
        plan
    }

    /// A type of the module, or one that only the plan has.
    pub fn ty(&self, id: TypeId) -> &Type {
        match id.index().checked_sub(self.module.type_count()) {
            Some(missing) => &self.missing_types[missing],
            None => &self.module[id],
        }
    }

    pub fn type_count(&self) -> usize {
        self.module.type_count() + self.missing_types.len()
    }

    /// The constants that a function has in a table of its own.
    pub fn constants_of(&mut self, body: &Body) -> Vec<ConstId> {
        let first = self.constants.len();
        self.visit_constants_in(body);
        self.sort_constants(first);
        let own = self.constants.split_off(first);
        own.iter().for_each(|&constant| self.counts[constant] = 0);
        own
    }

    fn find_addresses(&mut self) {
        let module = self.module;
        let pointer = |id: TypeId| Some(((module[id].pointee()?, module[id].address_space()?), id));
        let mut pointers: FxHashMap<_, _> =
            (0..module.type_count()).map(TypeId::new).filter_map(pointer).collect();
        for &global in &self.globals {
            let (pointee, space) = (module[global].ty, module[global].address_space);
            self.addresses[global] = *pointers.entry((pointee, space)).or_insert_with(|| {
                self.missing_types.push(Type::Pointer { pointee: Some(pointee), space });
                TypeId::new(module.type_count() + self.missing_types.len() - 1)
            });
        }
        self.type_visits = Table::filled(self.type_count(), Visit::New);
        self.type_ranks = Table::filled(self.type_count(), 0);
    }

    fn visit_module(&mut self) {
        let module = self.module;
        let globals = self.globals.clone();
        for &global in &globals {
            self.visit_type(self.addresses[global]);
            self.visit_attributes(module[global].attrs());
        }
        for initializer in globals.iter().filter_map(|&global| module[global].initializer()) {
            self.visit_constant(initializer);
        }
        self.visit_type(TypeId::METADATA);
        for &node in module.named_metadata.iter().flat_map(|named| &named.nodes) {
            self.visit_metadata(node);
        }
        for function in module.functions() {
            let Some(body) = module[function].body() else { continue };
            self.visit_attachments(&module[function].attachments);
            body.all_insts().for_each(|inst| self.visit_instruction(&body[inst]));
            if self.layout == ConstantLayout::Global {
                self.visit_constants_in(body);
            }
        }
    }

    #[inline(always)]
    fn visit_instruction(&mut self, inst: &Inst) {
        for &operand in &inst.operands {
            match operand {
                Value::Const(constant) => self.visit_types_in(constant),
                Value::Metadata(metadata) => self.visit_metadata(metadata),
                // LLVM keeps a phi's blocks apart from its operands.
                Value::Block(_) if !matches!(inst.op, Op::Phi) => self.visit_type(TypeId::LABEL),
                Value::Block(_) | Value::Param(_) | Value::Inst(_) => {}
            }
        }
        self.visit_type(inst.ty);
        if let Op::Call(call) = inst.op {
            self.visit_attributes(call.attrs);
        }
        if !inst.attachments.is_empty() {
            self.visit_attachments(&inst.attachments);
        }
        if let Some(location) = inst.location {
            // The location itself has a record of its own, after the instruction's.
            let module = self.module;
            module[location].operands().iter().flatten().for_each(|&scope| self.visit_metadata(scope));
        }
    }

    fn visit_attachments(&mut self, attachments: &[Attachment]) {
        for (_, node) in self.kinds.sort(self.module, attachments) {
            self.visit_metadata(node);
        }
    }

    #[inline(always)]
    fn visit_attributes(&mut self, list: AttrListId) {
        if list != AttrListId::EMPTY && !replace(self.seen_attributes.entry(list), true) {
            self.attributes.push(list);
        }
    }

    #[inline(always)]
    fn visit_type(&mut self, root: TypeId) {
        if self.type_visits[root] == Visit::New {
            self.visit_new_type(root);
        }
    }

    #[inline(never)]
    fn visit_new_type(&mut self, root: TypeId) {
        let mut stack: SmallVec<[_; 32]> = SmallVec::from_slice(&[(root, false)]);
        while let Some((ty, is_complete)) = stack.pop() {
            match (self.type_visits[ty], is_complete) {
                (Visit::Done, _) | (Visit::Open, false) => {}
                (_, true) => {
                    self.type_visits[ty] = Visit::Done;
                    self.type_ranks[ty] = self.types.len() as u32;
                    self.types.push(ty);
                }
                (Visit::New, false) => {
                    if self.ty(ty).has_identity() {
                        self.type_visits[ty] = Visit::Open;
                    }
                    stack.push((ty, true));
                    stack.extend(self.ty(ty).children().rev().map(|child| (child, false)));
                }
            }
        }
    }

    #[inline(always)]
    fn visit_metadata(&mut self, root: MdId) {
        if !self.seen_metadata[root] {
            self.visit_new_metadata(root);
        }
    }

    #[inline(never)]
    fn visit_new_metadata(&mut self, root: MdId) {
        let module = self.module;
        let mut stack: SmallVec<[_; 32]> = SmallVec::from_slice(&[(root, false)]);
        while let Some((id, is_complete)) = stack.pop() {
            if is_complete {
                self.metadata.push(id);
            } else if !replace(&mut self.seen_metadata[id], true) {
                stack.push((id, true));
                stack.extend(module[id].operands().iter().rev().flatten().map(|&operand| (operand, false)));
                if let Metadata::Value(constant) = module[id] {
                    self.visit_constant(constant);
                }
            }
        }
    }

    #[inline(always)]
    fn visit_types_in(&mut self, constant: ConstId) {
        if !replace(&mut self.typed_constants[constant], true) {
            self.visit_new_types_in(constant);
        }
    }

    #[inline(never)]
    fn visit_new_types_in(&mut self, constant: ConstId) {
        let constant = &self.module[constant];
        self.visit_type(constant.ty);
        constant.operands().iter().for_each(|&operand| self.visit_types_in(operand));
    }

    fn visit_constants_in(&mut self, body: &Body) {
        for inst in body.all_insts() {
            let constants = body[inst].operands.iter().filter_map(|operand| operand.as_const());
            constants.for_each(|constant| self.visit_constant(constant));
        }
    }

    #[inline(always)]
    fn visit_constant(&mut self, id: ConstId) {
        self.counts[id] = self.counts[id].saturating_add(1);
        if self.counts[id] == 1 {
            self.visit_new_constant(id);
        }
    }

    #[inline(never)]
    fn visit_new_constant(&mut self, id: ConstId) {
        let constant = &self.module[id];
        if matches!(constant.kind, ConstantKind::Global(_)) {
            return;
        }
        self.visit_type(constant.ty);
        if !is_data(self.module, id) {
            constant.operands().iter().for_each(|&operand| self.visit_constant(operand));
        }
        self.constants.push(id);
    }

    /// Sorts by type and then by use, and moves integers to the front, where a `getelementptr`
    /// finds its indices before it needs them.
    fn sort_constants(&mut self, first: usize) {
        if self.layout != ConstantLayout::Sorted {
            return;
        }
        let module = self.module;
        let constants = &mut self.constants[first..];
        constants.sort_by_cached_key(|&id| (self.type_ranks[module[id].ty], Reverse(self.counts[id])));
        partition(constants, |id| module[module.scalar_type(module[id].ty)].is_int());
    }
}

/// C++'s `std::partition`, whose swaps from both ends decide the order in DXC's files.
fn partition(mut rest: &mut [ConstId], goes_first: impl Fn(ConstId) -> bool) {
    while let Some(early) = rest.iter().position(|&id| !goes_first(id))
        && let Some(late) = rest.iter().rposition(|&id| goes_first(id)).filter(|&late| late > early)
    {
        rest.swap(early, late);
        rest = &mut rest[early + 1..late];
    }
}

/// Whether an array or vector is stored as its members' bits, rather than as their ids.
pub fn is_data(module: &Module, id: ConstId) -> bool {
    let (ConstantKind::Aggregate(members), Type::Array(element, _) | Type::Vector(element, _)) =
        (&module[id].kind, &module[module[id].ty])
    else {
        return false;
    };
    let is_number =
        |&member: &ConstId| matches!(module[member].kind, ConstantKind::Int(_) | ConstantKind::Float(_));
    matches!(module[*element], Type::Int(8 | 16 | 32 | 64) | Type::Float(32 | 64))
        && members.iter().all(is_number)
}
