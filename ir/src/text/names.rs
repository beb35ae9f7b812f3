//! Numbers that text spells as names. One without a name here is written as a number.

use crate::debug_info::Form;

/// Names that share a prefix.
pub(super) struct Names {
    pub(super) prefix: &'static str,
    pub(super) entries: &'static [(u64, &'static str)],
}

impl Names {
    /// The name of `number`, less the prefix.
    pub(super) fn name(&self, number: u64) -> Option<&'static str> {
        self.entries.iter().find(|entry| entry.0 == number).map(|entry| entry.1)
    }

    /// The number of a whole name.
    pub(super) fn number(&self, word: &str) -> Option<u64> {
        let name = word.strip_prefix(self.prefix)?;
        self.entries.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    /// The names that a debug-info field of this form uses.
    pub(super) fn of(form: Form) -> Option<&'static Self> {
        match form {
            Form::Bool => Some(&BOOLS),
            Form::Tag => Some(&TAGS),
            Form::Encoding => Some(&ENCODINGS),
            Form::Language => Some(&LANGUAGES),
            Form::Virtuality => Some(&VIRTUALITIES),
            Form::Flags => Some(&DEBUG_FLAGS),
            _ => None,
        }
    }
}

macro_rules! names {
    ($($table:ident $prefix:literal { $($number:literal $name:ident)* })*) => {
        $(pub(super) const $table: Names = Names { prefix: $prefix, entries: &[$(($number, stringify!($name))),*] };)*
    };
}

names! {
    CONVENTIONS "" { 0 ccc 8 fastcc 9 coldcc 75 spir_func 76 spir_kernel }
    BOOLS "" { 0 false 1 true }
    TAGS "DW_TAG_" {
        0x01 array_type 0x02 class_type 0x04 enumeration_type 0x05 formal_parameter
        0x08 imported_declaration 0x0B lexical_block 0x0D member 0x0F pointer_type 0x10 reference_type
        0x11 compile_unit 0x12 string_type 0x13 structure_type 0x15 subroutine_type 0x16 typedef
        0x17 union_type 0x1C inheritance 0x1E module 0x1F ptr_to_member_type 0x21 subrange_type
        0x24 base_type 0x26 const_type 0x28 enumerator 0x29 file_type 0x2A friend 0x2E subprogram
        0x2F template_type_parameter 0x30 template_value_parameter 0x34 variable 0x35 volatile_type
        0x37 restrict_type 0x39 namespace 0x3A imported_module 0x3B unspecified_type
        0x42 rvalue_reference_type 0x100 auto_variable 0x101 arg_variable
        0x4106 GNU_template_template_param 0x4107 GNU_template_parameter_pack
    }
    ENCODINGS "DW_ATE_" {
        1 address 2 boolean 3 complex_float 4 float 5 signed 6 signed_char 7 unsigned 8 unsigned_char 16 UTF
    }
    LANGUAGES "DW_LANG_" { 1 C89 2 C 4 C_plus_plus 12 C99 21 OpenCL 26 C_plus_plus_11 33 C_plus_plus_14 }
    VIRTUALITIES "DW_VIRTUALITY_" { 0 none 1 virtual 2 pure_virtual }
    // `Public` holds the bits of the next two, so it goes first.
    DEBUG_FLAGS "DIFlag" {
        3 Public 1 Private 2 Protected 0x4 FwdDecl 0x8 AppleBlock 0x10 BlockByrefStruct 0x20 Virtual
        0x40 Artificial 0x80 Explicit 0x100 Prototyped 0x200 ObjcClassComplete 0x400 ObjectPointer
        0x800 Vector 0x1000 StaticMember 0x2000 LValueReference 0x4000 RValueReference
    }
    EXPRESSION_OPS "DW_OP_" { 0x06 deref 0x22 plus 0x9D bit_piece }
}

/// How many numbers follow an operator of `DIExpression`.
pub(super) fn expression_arguments(op: u64) -> usize {
    match EXPRESSION_OPS.name(op) {
        Some("plus") => 1,
        Some("bit_piece") => 2,
        _ => 0,
    }
}

/// The attributes since LLVM 3.7 that are known outside a group; inside one any word is.
#[rustfmt::skip]
pub(super) const MODERN_ATTRIBUTES: &[&str] = &[
    "noundef", "captures", "nofpclass", "range", "writeonly", "writable", "immarg", "initializes",
    "dead_on_return", "dead_on_unwind", "nofree", "noext", "elementtype", "byref", "allocalign",
    "allocptr", "memory", "mustprogress", "nocallback", "norecurse", "nosync", "willreturn",
    "speculatable", "hot", "nomerge", "strictfp", "inaccessiblememonly", "nodivergencesource",
    "nocreateundeforpoison",
];
