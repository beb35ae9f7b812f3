//! Global variables, functions and aliases.

use super::handle::handle;
use super::keyword::keywords;
use super::{Attachments, AttrListId, Body, ConstId, Symbol, TypeId};

handle! {
    /// A variable, function or alias. `module[id]` gives the [`Global`].
    GlobalId
}

keywords! {
    /// How a global links.
    Linkage {
        External = "external", 0;
        Appending = "appending", 2;
        Internal = "internal", 3;
        ExternWeak = "extern_weak", 7;
        Common = "common", 8;
        Private = "private", 9;
        AvailableExternally = "available_externally", 12;
        Weak = "weak", 16;
        WeakOdr = "weak_odr", 17;
        LinkOnce = "linkonce", 18;
        LinkOnceOdr = "linkonce_odr", 19;
    }
}

keywords! {
    /// A visibility other than the default, whose code is 0.
    Visibility {
        Hidden = "hidden", 1;
        Protected = "protected", 2;
    }
}

keywords! {
    /// A DLL storage class other than the default, whose code is 0.
    DllStorage {
        Import = "dllimport", 1;
        Export = "dllexport", 2;
    }
}

keywords! {
    /// Says that only a global's content matters, not its address.
    UnnamedAddr {
        Global = "unnamed_addr", 1;
        Local = "local_unnamed_addr";
    }
}

keywords! {
    /// How the linker chooses among comdats of one name.
    ComdatKind {
        Any = "any", 1;
        ExactMatch = "exactmatch", 2;
        Largest = "largest", 3;
        NoDuplicates = "noduplicates", 4;
        SameSize = "samesize", 5;
        NoDeduplicate = "nodeduplicate";
    }
}

/// `$name = comdat kind`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comdat {
    /// Its name.
    pub name: Symbol,
    /// Its kind.
    pub kind: ComdatKind,
}

/// A variable, function or alias.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its name. Change it with [`Module::rename_global`](super::Module::rename_global).
    pub name: Option<Symbol>,
    /// The type of what it holds, not of its address; for a function, the signature.
    pub ty: TypeId,
    /// The address space that it lives in.
    pub address_space: u32,
    /// What it is.
    pub kind: GlobalKind,
    /// How it links.
    pub linkage: Linkage,
    /// Its visibility.
    pub visibility: Option<Visibility>,
    /// Its DLL storage class.
    pub dll_storage: Option<DllStorage>,
    /// Whether its address matters.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// Today's `dso_local`.
    pub dso_local: bool,
    /// Its alignment in bytes; 0 if none is stated.
    pub align: u32,
    /// Its section.
    pub section: Option<Symbol>,
    /// Its comdat.
    pub comdat: Option<Comdat>,
    /// Its metadata.
    pub attachments: Attachments,
    /// The line of text that it came from; 0 if none.
    pub line: u32,
}

/// What a global is.
#[derive(Clone, Debug)]
pub enum GlobalKind {
    /// A variable.
    Variable(Variable),
    /// A function.
    Function(Function),
    /// Another name for this address.
    Alias(ConstId),
}

/// What only variables have.
#[derive(Clone, Debug, Default)]
pub struct Variable {
    /// Its first value; `None` for a declaration.
    pub initializer: Option<ConstId>,
    /// `constant` rather than `global`.
    pub constant: bool,
    /// `thread_local`
    pub thread_local: bool,
    /// `externally_initialized`
    pub externally_initialized: bool,
    /// Today's attributes on a variable, in the list's `function` set.
    pub attrs: AttrListId,
}

/// What only functions have.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its code; `None` for a declaration.
    pub body: Option<Body>,
    /// Its attributes.
    pub attrs: AttrListId,
    /// The number of its calling convention; 0 is C's.
    pub convention: u16,
}

impl Global {
    /// An external global in address space 0 with nothing else stated.
    pub fn new(name: Option<Symbol>, ty: TypeId, kind: GlobalKind) -> Self {
        Self {
            name,
            ty,
            address_space: 0,
            kind,
            linkage: Linkage::External,
            visibility: None,
            dll_storage: None,
            unnamed_addr: None,
            dso_local: false,
            align: 0,
            section: None,
            comdat: None,
            attachments: Attachments::new(),
            line: 0,
        }
    }

    /// The variable, if it is one.
    pub fn as_variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The variable, to change.
    pub fn as_variable_mut(&mut self) -> Option<&mut Variable> {
        match &mut self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The function, if it is one.
    pub fn as_function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The function, to change.
    pub fn as_function_mut(&mut self) -> Option<&mut Function> {
        match &mut self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The code of a defined function.
    pub fn body(&self) -> Option<&Body> {
        self.as_function()?.body.as_ref()
    }

    /// The initializer of a variable, or the target of an alias.
    pub fn initializer(&self) -> Option<ConstId> {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer,
            GlobalKind::Alias(target) => Some(*target),
            GlobalKind::Function(_) => None,
        }
    }

    /// The attributes of a function or variable.
    pub fn attrs(&self) -> AttrListId {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.attrs,
            GlobalKind::Function(function) => function.attrs,
            GlobalKind::Alias(_) => AttrListId::EMPTY,
        }
    }
}
