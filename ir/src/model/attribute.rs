//! Attributes of functions, calls, parameters and results.

use super::handle::handle;
use super::keyword::keywords;
use super::{Module, Symbol, TypeId};

keywords! {
    /// The attributes of LLVM 3.7, in the order in which it sorts them.
    AttrKind {
        Align = "align", 1;
        AlwaysInline = "alwaysinline", 2;
        Builtin = "builtin", 35;
        ByVal = "byval", 3;
        InAlloca = "inalloca", 38;
        Cold = "cold", 36;
        Convergent = "convergent", 43;
        InlineHint = "inlinehint", 4;
        InReg = "inreg", 5;
        JumpTable = "jumptable", 40;
        MinSize = "minsize", 6;
        Naked = "naked", 7;
        Nest = "nest", 8;
        NoAlias = "noalias", 9;
        NoBuiltin = "nobuiltin", 10;
        NoCapture = "nocapture", 11;
        NoDuplicate = "noduplicate", 12;
        NoImplicitFloat = "noimplicitfloat", 13;
        NoInline = "noinline", 14;
        NonLazyBind = "nonlazybind", 15;
        NonNull = "nonnull", 39;
        Dereferenceable = "dereferenceable", 41;
        DereferenceableOrNull = "dereferenceable_or_null", 42;
        NoRedZone = "noredzone", 16;
        NoReturn = "noreturn", 17;
        NoUnwind = "nounwind", 18;
        OptSize = "optsize", 19;
        OptNone = "optnone", 37;
        ReadNone = "readnone", 20;
        ReadOnly = "readonly", 21;
        ArgMemOnly = "argmemonly", 45;
        Returned = "returned", 22;
        ReturnsTwice = "returns_twice", 23;
        SignExt = "signext", 24;
        AlignStack = "alignstack", 25;
        Ssp = "ssp", 26;
        SspReq = "sspreq", 27;
        SspStrong = "sspstrong", 28;
        SafeStack = "safestack", 44;
        SRet = "sret", 29;
        SanitizeAddress = "sanitize_address", 30;
        SanitizeThread = "sanitize_thread", 31;
        SanitizeMemory = "sanitize_memory", 32;
        UwTable = "uwtable", 33;
        ZeroExt = "zeroext", 34;
    }
}

impl AttrKind {
    /// Whether it comes with a number.
    pub fn takes_int(self) -> bool {
        use AttrKind::*;
        matches!(self, Align | AlignStack | Dereferenceable | DereferenceableOrNull)
    }
}

/// One attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// `nounwind`
    Flag(AttrKind),
    /// `align 4`, `dereferenceable(16)`
    Int(AttrKind, u64),
    /// Today's `byval(T)` and `sret(T)`.
    Type(AttrKind, TypeId),
    /// An attribute newer than LLVM 3.7, as its word and the text in its brackets:
    /// `noundef`, `memory(none)`.
    Modern(Symbol, Option<Symbol>),
    /// `"key"` or `"key"="value"`
    String(Symbol, Option<Symbol>),
}

impl Attribute {
    /// Its kind, if LLVM 3.7 has it.
    pub fn kind(self) -> Option<AttrKind> {
        match self {
            Self::Flag(kind) | Self::Int(kind, _) | Self::Type(kind, _) => Some(kind),
            Self::Modern(..) | Self::String(..) => None,
        }
    }

    /// Whether LLVM 3.7 cannot say it.
    pub fn is_modern(self) -> bool {
        matches!(self, Self::Type(..) | Self::Modern(..))
    }
}

handle! {
    /// An interned set of attributes. `module[set]` gives them.
    AttrSetId
}

impl AttrSetId {
    /// No attributes, in every module.
    pub const EMPTY: Self = Self::new(0);
}

impl Default for AttrSetId {
    fn default() -> Self {
        Self::EMPTY
    }
}

handle! {
    /// An interned [`AttrList`]. `module[list]` gives it.
    AttrListId
}

impl AttrListId {
    /// No attributes anywhere, in every module.
    pub const EMPTY: Self = Self::new(0);
}

impl Default for AttrListId {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// All the attributes of a function or a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrList {
    /// Those of the function or call as a whole: `#0`.
    pub function: AttrSetId,
    /// Those of the result.
    pub result: AttrSetId,
    /// Those of each parameter, up to the last that has any.
    pub params: Vec<AttrSetId>,
}

impl AttrList {
    /// The attributes of a parameter.
    pub fn param(&self, index: usize) -> AttrSetId {
        self.params.get(index).copied().unwrap_or_default()
    }
}

impl Module {
    /// Interns a set. One that LLVM 3.7 can hold is put in that version's order.
    pub fn attr_set(&mut self, attributes: impl IntoIterator<Item = Attribute>) -> AttrSetId {
        let mut attributes: Vec<_> = attributes.into_iter().collect();
        if !attributes.iter().any(|attribute| attribute.is_modern()) {
            attributes.sort_by_key(|attribute| match *attribute {
                Attribute::String(key, value) => (2, 0, &self[key], value.map(|v| &self[v])),
                Attribute::Int(_, value) => (1, value, &[][..], None),
                other => (0, other.kind().map_or(0, |kind| kind as u64), &[][..], None),
            });
        }
        attributes.dedup();
        self.attr_sets.intern(attributes)
    }

    /// Interns a list.
    pub fn attr_list(&mut self, mut list: AttrList) -> AttrListId {
        while list.params.pop_if(|set| *set == AttrSetId::EMPTY).is_some() {}
        self.attr_lists.intern(list)
    }

    /// A list with attributes on the function alone.
    pub fn function_attrs(&mut self, attributes: impl IntoIterator<Item = Attribute>) -> AttrListId {
        let function = self.attr_set(attributes);
        self.attr_list(AttrList { function, ..AttrList::default() })
    }

    /// Whether the set holds an attribute of this kind.
    pub fn has_attr(&self, set: AttrSetId, kind: AttrKind) -> bool {
        self[set].iter().any(|attribute| attribute.kind() == Some(kind))
    }

    /// The value of `"key"="value"`; empty for a key alone.
    pub fn string_attr(&self, set: AttrSetId, key: &str) -> Option<&[u8]> {
        self[set].iter().find_map(|attribute| match *attribute {
            Attribute::String(name, value) if self[name] == *key.as_bytes() => Some(self.bytes(value)),
            _ => None,
        })
    }
}
