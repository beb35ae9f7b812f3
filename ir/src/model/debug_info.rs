//! LLVM 3.7's debug-info nodes, as one table that the parser, the printer and bitcode interpret.

use smallvec::SmallVec;

use super::keyword::keywords;
use super::{MdId, Node, NodeKind};

keywords! {
    /// The kinds of debug-info node that have named fields. The code is that of the record.
    DebugKind {
        Location = "DILocation", 7;
        Subrange = "DISubrange", 13;
        Enumerator = "DIEnumerator", 14;
        BasicType = "DIBasicType", 15;
        File = "DIFile", 16;
        DerivedType = "DIDerivedType", 17;
        CompositeType = "DICompositeType", 18;
        SubroutineType = "DISubroutineType", 19;
        CompileUnit = "DICompileUnit", 20;
        Subprogram = "DISubprogram", 21;
        LexicalBlock = "DILexicalBlock", 22;
        LexicalBlockFile = "DILexicalBlockFile", 23;
        Namespace = "DINamespace", 24;
        TemplateTypeParameter = "DITemplateTypeParameter", 25;
        TemplateValueParameter = "DITemplateValueParameter", 26;
        GlobalVariable = "DIGlobalVariable", 27;
        LocalVariable = "DILocalVariable", 28;
        ImportedEntity = "DIImportedEntity", 31;
        Module = "DIModule", 32;
    }
}

/// What a field holds. In a record an operand is its id plus one, and `null` is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An operand: any metadata, or `null`.
    Ref,
    /// An operand that is never `null`; a record holds its id as it is.
    RequiredRef,
    /// An operand that is a string; the empty string is `null`.
    String,
    /// A number.
    Unsigned,
    /// A signed number; a record holds it in two's complement.
    Signed,
    /// A signed number; a record holds it shifted left, and inverted if it is negative.
    Rotated,
    /// `true` or `false`.
    Bool,
    /// A `DW_TAG_` number.
    Tag,
    /// A `DW_ATE_` number.
    Encoding,
    /// A `DW_LANG_` number.
    Language,
    /// A `DW_VIRTUALITY_` number.
    Virtuality,
    /// `DIFlag` bits.
    Flags,
}

impl Form {
    /// Whether the field is among a node's operands, rather than its numbers.
    pub const fn is_operand(self) -> bool {
        matches!(self, Self::Ref | Self::RequiredRef | Self::String)
    }
}

/// When text shows a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// Always.
    Always,
    /// Unless it has this value, which for an operand is 0 and means `null`.
    Unless(u64),
    /// Unless it is 0 and the node's tag is this one.
    UnlessZeroWithTag(u64),
}

/// One field of a debug-info node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in text.
    pub name: &'static str,
    /// What it holds.
    pub form: Form,
    /// Its index in [`Node::operands`] or [`Node::numbers`], as its form says.
    pub slot: usize,
    /// Its index in the bitcode record, whose first number is the `distinct` flag.
    pub record: usize,
    /// When text shows it.
    pub shown: Shown,
}

macro_rules! fields {
    ($($kind:ident { $($name:literal $form:ident $slot:literal $record:literal $($shown:expr)?,)* })*) => {
        impl DebugKind {
            /// The fields, in the order of printing.
            pub const fn fields(self) -> &'static [Field] {
                use Shown::*;
                match self {
                    $(Self::$kind => &[$(Field {
                        name: $name,
                        form: Form::$form,
                        slot: $slot,
                        record: $record,
                        shown: fields!(@shown $($shown)?),
                    }),*],)*
                }
            }
        }
    };
    (@shown) => { Unless(0) };
    (@shown $shown:expr) => { $shown };
}

// Each row: name, form, slot, index in the record, and when it is shown if not `Unless(0)`.
fields! {
    Location {
        "line" Unsigned 0 1 Always,
        "column" Unsigned 1 2,
        "scope" RequiredRef 0 3 Always,
        "inlinedAt" Ref 1 4,
    }
    Subrange {
        "count" Signed 0 1 Always,
        "lowerBound" Rotated 1 2,
    }
    Enumerator {
        "name" String 0 2 Always,
        "value" Rotated 0 1 Always,
    }
    BasicType {
        "tag" Tag 0 1 Unless(0x24),
        "name" String 0 2,
        "size" Unsigned 1 3,
        "align" Unsigned 2 4,
        "encoding" Encoding 3 5,
    }
    File {
        "filename" String 0 1 Always,
        "directory" String 1 2 Always,
    }
    DerivedType {
        "tag" Tag 0 1 Always,
        "name" String 2 2,
        "scope" Ref 1 5,
        "file" Ref 0 3,
        "line" Unsigned 1 4,
        "baseType" Ref 3 6 Always,
        "size" Unsigned 2 7,
        "align" Unsigned 3 8,
        "offset" Unsigned 4 9,
        "flags" Flags 5 10,
        "extraData" Ref 4 11,
    }
    CompositeType {
        "tag" Tag 0 1 Always,
        "name" String 2 2,
        "scope" Ref 1 5,
        "file" Ref 0 3,
        "line" Unsigned 1 4,
        "baseType" Ref 3 6,
        "size" Unsigned 2 7,
        "align" Unsigned 3 8,
        "offset" Unsigned 4 9,
        "flags" Flags 5 10,
        "elements" Ref 4 11,
        "runtimeLang" Language 6 12,
        "vtableHolder" Ref 5 13,
        "templateParams" Ref 6 14,
        "identifier" String 7 15,
    }
    SubroutineType {
        "flags" Flags 0 1,
        "types" Ref 0 2 Always,
    }
    CompileUnit {
        "language" Language 0 1,
        "file" Ref 0 2 Always,
        "producer" String 1 3,
        "isOptimized" Bool 1 4 Always,
        "flags" String 2 5,
        "runtimeVersion" Unsigned 2 6 Always,
        "splitDebugFilename" String 3 7,
        "emissionKind" Unsigned 3 8 Always,
        "enums" Ref 4 9,
        "retainedTypes" Ref 5 10,
        "subprograms" Ref 6 11,
        "globals" Ref 7 12,
        "imports" Ref 8 13,
        "dwoId" Unsigned 4 14,
    }
    Subprogram {
        "name" String 2 2,
        "linkageName" String 3 3,
        "scope" Ref 1 1 Always,
        "file" Ref 0 4,
        "line" Unsigned 0 5,
        "type" Ref 4 6,
        "isLocal" Bool 1 7 Always,
        "isDefinition" Bool 2 8 Always,
        "scopeLine" Unsigned 3 9,
        "containingType" Ref 5 10,
        "virtuality" Virtuality 4 11,
        "virtualIndex" Unsigned 5 12,
        "flags" Flags 6 13,
        "isOptimized" Bool 7 14 Always,
        "function" Ref 6 15,
        "templateParams" Ref 7 16,
        "declaration" Ref 8 17,
        "variables" Ref 9 18,
    }
    LexicalBlock {
        "scope" Ref 1 1 Always,
        "file" Ref 0 2,
        "line" Unsigned 0 3,
        "column" Unsigned 1 4,
    }
    LexicalBlockFile {
        "scope" Ref 1 1 Always,
        "file" Ref 0 2,
        "discriminator" Unsigned 0 3 Always,
    }
    Namespace {
        "name" String 2 3,
        "scope" Ref 1 1 Always,
        "file" Ref 0 2,
        "line" Unsigned 0 4,
    }
    TemplateTypeParameter {
        "name" String 0 1,
        "type" Ref 1 2 Always,
    }
    TemplateValueParameter {
        "tag" Tag 0 1 Unless(0x30),
        "name" String 0 2,
        "type" Ref 1 3,
        "value" Ref 2 4 Always,
    }
    GlobalVariable {
        "name" String 1 2,
        "linkageName" String 4 3,
        "scope" Ref 0 1 Always,
        "file" Ref 2 4,
        "line" Unsigned 0 5,
        "type" Ref 3 6,
        "isLocal" Bool 1 7 Always,
        "isDefinition" Bool 2 8 Always,
        "variable" Ref 5 9,
        "declaration" Ref 6 10,
    }
    LocalVariable {
        "tag" Tag 0 1 Always,
        "name" String 1 3,
        "arg" Unsigned 1 7 UnlessZeroWithTag(0x100),
        "scope" Ref 0 2 Always,
        "file" Ref 2 4,
        "line" Unsigned 2 5,
        "type" Ref 3 6,
        "flags" Flags 3 8,
    }
    ImportedEntity {
        "tag" Tag 0 1 Always,
        "name" String 2 5,
        "scope" Ref 0 2 Always,
        "entity" Ref 1 3,
        "line" Unsigned 1 4,
    }
    Module {
        "scope" Ref 0 1 Always,
        "name" String 1 2,
        "configMacros" String 2 3,
        "includePath" String 3 4,
        "isysroot" String 4 5,
    }
}

impl Node {
    /// A debug-info node whose fields are as if text had left them all out.
    pub fn debug(kind: DebugKind) -> Self {
        let fields = kind.fields();
        let operands = fields.iter().filter(|field| field.form.is_operand()).count();
        let mut node = Self {
            kind: NodeKind::Debug(kind),
            distinct: false,
            operands: std::iter::repeat_n(None, operands).collect(),
            numbers: std::iter::repeat_n(0, fields.len() - operands).collect(),
        };
        for field in fields {
            if let Shown::Unless(default @ 1..) = field.shown {
                node.numbers[field.slot] = default;
            }
        }
        node
    }

    /// A `DILocation`: its numbers are line and column, its operands scope and `inlined_at`.
    pub fn location(line: u64, column: u64, scope: MdId, inlined_at: Option<MdId>) -> Self {
        Self {
            kind: NodeKind::Debug(DebugKind::Location),
            distinct: false,
            operands: SmallVec::from_slice(&[Some(scope), inlined_at]),
            numbers: [line, column].into(),
        }
    }

    /// The operand that a debug-info node has under this field name.
    pub fn operand_named(&self, name: &str) -> Option<MdId> {
        let NodeKind::Debug(kind) = self.kind else {
            return None;
        };
        let field = kind.fields().iter().find(|it| it.name == name && it.form.is_operand())?;
        *self.operands.get(field.slot)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_run_from(first: usize, numbers: impl Iterator<Item = usize>) -> bool {
        let mut numbers: Vec<_> = numbers.collect();
        numbers.sort_unstable();
        numbers.iter().copied().eq(first..first + numbers.len())
    }

    #[test]
    fn every_slot_and_record_index_is_used_once() {
        for kind in DebugKind::ALL {
            let fields = || kind.fields().iter();
            assert!(is_run_from(1, fields().map(|field| field.record)), "{kind:?}");
            for operands in [false, true] {
                let group = fields().filter(|field| field.form.is_operand() == operands);
                assert!(is_run_from(0, group.map(|field| field.slot)), "{kind:?}");
            }
        }
    }
}
