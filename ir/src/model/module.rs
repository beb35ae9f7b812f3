//! The module: its globals, and the tables that all its handles index.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::intern::{Interner, Strings};
use super::types::common_types;
use super::{
    AttrList, AttrListId, AttrSetId, Attribute, Body, Bundles, BundlesId, ConstId, Constant, Function,
    FunctionType, Global, GlobalId, GlobalKind, MdId, Metadata, NamedMetadata, PathId, Symbol, Table, Type,
    TypeId,
};

/// Nearly every `extractvalue` has one index, below this.
const COMMON_MEMBERS: u32 = 16;

/// Which LLVM a module is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// LLVM 3.7, as DXC has it.
    #[default]
    Dxil,
    /// Today's LLVM.
    Modern,
}

/// A module. Indexing it with a handle gives the item: `module[ty]`, `module[symbol]`.
///
/// To change a function while adding types, constants and declarations, use [`Self::edit_body`].
#[derive(Clone, Debug)]
pub struct Module {
    /// Which LLVM it is written for.
    pub dialect: Dialect,
    /// Whether new pointer types are `ptr` rather than `T*`.
    pub opaque_pointers: bool,
    /// `source_filename`
    pub source_filename: Option<Symbol>,
    /// `target datalayout`
    pub data_layout: Option<Symbol>,
    /// `target triple`
    pub triple: Option<Symbol>,
    /// The named metadata, in order.
    pub named_metadata: Vec<NamedMetadata>,
    pub(super) types: Interner<TypeId, Type>,
    pub(super) constants: Interner<ConstId, Constant>,
    pub(super) metadata: Interner<MdId, Metadata>,
    pub(super) attr_sets: Interner<AttrSetId, Vec<Attribute>>,
    pub(super) attr_lists: Interner<AttrListId, AttrList>,
    strings: Strings,
    paths: Interner<PathId, SmallVec<[u32; 4]>>,
    bundles: Interner<BundlesId, Vec<(Symbol, u32)>>,
    globals: Table<GlobalId, Global>,
    global_order: Vec<GlobalId>,
    global_names: FxHashMap<Symbol, GlobalId>,
}

impl Default for Module {
    fn default() -> Self {
        Self::new(Dialect::default())
    }
}

impl Module {
    /// An empty module, with the dialect's own kind of pointer.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            opaque_pointers: dialect == Dialect::Modern,
            source_filename: None,
            data_layout: None,
            triple: None,
            named_metadata: Vec::new(),
            types: common_types(),
            constants: Interner::default(),
            metadata: Interner::default(),
            attr_sets: Interner::starting_with([Vec::new()]),
            attr_lists: Interner::starting_with([AttrList::default()]),
            strings: Strings::default(),
            paths: Interner::default(),
            bundles: Interner::default(),
            globals: Table::default(),
            global_order: Vec::new(),
            global_names: FxHashMap::default(),
        }
    }

    /// Interns a name or string.
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Symbol {
        self.strings.intern(text.as_ref())
    }

    /// The symbol of a string that is already interned.
    pub fn find_symbol(&self, text: impl AsRef<[u8]>) -> Option<Symbol> {
        self.strings.find(text.as_ref())
    }

    /// The bytes of a symbol; empty for `None`.
    pub fn bytes(&self, symbol: impl Into<Option<Symbol>>) -> &[u8] {
        symbol.into().map_or(&[], |symbol| &self[symbol])
    }

    /// A symbol as text, with U+FFFD for what is not UTF-8; empty for `None`.
    pub fn text(&self, symbol: impl Into<Option<Symbol>>) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(symbol))
    }

    /// Interns the indices of an `extractvalue` or `insertvalue`.
    pub fn intern_path(&mut self, indices: &[u32]) -> PathId {
        match *indices {
            [index @ ..COMMON_MEMBERS] => self.paths.intern_by_key(index as usize, smallvec![index]),
            _ => self.paths.intern(SmallVec::from_slice(indices)),
        }
    }

    /// Interns the tags of a call's bundles, each with its number of operands.
    pub fn intern_bundles(&mut self, tags: Vec<(Symbol, u32)>) -> Bundles {
        let operand_count = tags.iter().map(|&(_, count)| count).sum();
        Bundles { tags: self.bundles.intern(tags), operand_count }
    }

    /// Adds a global, last in order.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        let name = global.name;
        let id = self.globals.push(global);
        self.global_order.push(id);
        self.rename_global(id, name);
        id
    }

    /// Changes a global's name.
    pub fn rename_global(&mut self, id: GlobalId, name: Option<Symbol>) {
        self.forget_name(id);
        self[id].name = name;
        if let Some(name) = name {
            self.global_names.insert(name, id);
        }
    }

    fn forget_name(&mut self, id: GlobalId) {
        if let Some(name) = self[id].name.filter(|name| self.global_names.get(name) == Some(&id)) {
            self.global_names.remove(&name);
        }
    }

    /// The global that was last given this name.
    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.global_names.get(&self.find_symbol(name)?).copied()
    }

    /// A global's name; empty if it has none.
    pub fn name_of(&self, id: GlobalId) -> &[u8] {
        self.bytes(self[id].name)
    }

    /// The global of this name, after declaring it as a function of type `ty` if there is none.
    pub fn declare_function(&mut self, name: impl AsRef<[u8]>, ty: TypeId, attrs: AttrListId) -> GlobalId {
        self.find_global(&name).unwrap_or_else(|| {
            let kind = GlobalKind::Function(Function { attrs, ..Function::default() });
            let name = self.intern(name);
            self.add_global(Global::new(Some(name), ty, kind))
        })
    }

    /// The number of globals ever made; every [`GlobalId`] is below it.
    pub fn global_count(&self) -> usize {
        self.globals.len()
    }

    /// All globals, in order. Text and bitcode list each kind by itself.
    pub fn globals(&self) -> &[GlobalId] {
        &self.global_order
    }

    /// Orders the globals anew. Those left out are removed; their uses are the caller's to replace.
    pub fn set_globals(&mut self, order: Vec<GlobalId>) {
        self.global_names = order.iter().filter_map(|&id| Some((self[id].name?, id))).collect();
        self.global_order = order;
    }

    /// Removes the globals that `keep` refuses.
    pub fn retain_globals(&mut self, mut keep: impl FnMut(&Self, GlobalId) -> bool) {
        let kept = self.global_order.iter().copied().filter(|&id| keep(self, id));
        self.set_globals(kept.collect());
    }

    fn globals_where(&self, is: fn(&Global) -> bool) -> impl DoubleEndedIterator<Item = GlobalId> {
        self.global_order.iter().copied().filter(move |&id| is(&self[id]))
    }

    /// The variables, in order.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = GlobalId> {
        self.globals_where(|global| global.as_variable().is_some())
    }

    /// The functions, declared and defined, in order.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = GlobalId> {
        self.globals_where(|global| global.as_function().is_some())
    }

    /// The aliases, in order.
    pub fn aliases(&self) -> impl DoubleEndedIterator<Item = GlobalId> {
        self.globals_where(|global| matches!(global.kind, GlobalKind::Alias(_)))
    }

    /// The defined functions with their code, in order.
    pub fn bodies(&self) -> impl DoubleEndedIterator<Item = (GlobalId, &Body)> {
        self.global_order.iter().filter_map(|&id| Some((id, self[id].body()?)))
    }

    /// The signature of a function.
    pub fn signature(&self, function: GlobalId) -> Option<&FunctionType> {
        self[self[function].ty].as_function()
    }

    /// Takes a function's code out, leaving a declaration.
    pub fn take_body(&mut self, function: GlobalId) -> Option<Body> {
        self[function].as_function_mut()?.body.take()
    }

    /// Gives a function its code.
    pub fn set_body(&mut self, function: GlobalId, body: Body) {
        if let Some(function) = self[function].as_function_mut() {
            function.body = Some(body);
        }
    }

    /// Lends out the module and one function's code together. Meanwhile that function looks like
    /// a declaration. Gives `None` if it has no code.
    pub fn edit_body<T>(
        &mut self,
        function: GlobalId,
        edit: impl FnOnce(&mut Self, &mut Body) -> T,
    ) -> Option<T> {
        let mut body = self.take_body(function)?;
        let result = edit(self, &mut body);
        self.set_body(function, body);
        Some(result)
    }

    /// Calls [`Self::edit_body`] for each defined function, up to the first error.
    pub fn edit_bodies<E>(
        &mut self,
        mut edit: impl FnMut(&mut Self, &mut Body) -> Result<(), E>,
    ) -> Result<(), E> {
        let functions: Vec<_> = self.bodies().map(|(id, _)| id).collect();
        functions.into_iter().try_for_each(|id| self.edit_body(id, &mut edit).unwrap_or(Ok(())))
    }
}

macro_rules! index_by {
    ($($handle:ident $($field:ident).+: $output:ty;)*) => {$(
        impl Index<$handle> for Module {
            type Output = $output;

            #[inline]
            fn index(&self, id: $handle) -> &$output {
                &self.$($field).+[id]
            }
        }
    )*};
}

index_by! {
    TypeId types.items: Type;
    ConstId constants.items: Constant;
    MdId metadata.items: Metadata;
    AttrSetId attr_sets.items: [Attribute];
    AttrListId attr_lists.items: AttrList;
    PathId paths.items: [u32];
    BundlesId bundles.items: [(Symbol, u32)];
    GlobalId globals: Global;
}

impl Index<Symbol> for Module {
    type Output = [u8];

    #[inline]
    fn index(&self, symbol: Symbol) -> &[u8] {
        self.strings.get(symbol)
    }
}

impl IndexMut<GlobalId> for Module {
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id]
    }
}

/// Changes metadata for all that refer to it.
impl IndexMut<MdId> for Module {
    fn index_mut(&mut self, id: MdId) -> &mut Metadata {
        &mut self.metadata.items[id]
    }
}
