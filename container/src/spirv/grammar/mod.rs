//! The SPIR-V grammar as data: every opcode, enumerant and extended instruction, with its operands.
//!
//! The tables hold indices, not pointers, and their hash indexes are built by the compiler, so a
//! process pays nothing for them until it reads one.

macro_rules! enumeration {
    ($name:ident($wire:ty) in $group:literal: $($member:ident = $value:literal,)*) => {
        #[doc = concat!("A SPIR-V `", stringify!($name), "`. Values without a name survive.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $wire);

        #[allow(non_upper_case_globals, missing_docs, reason = "the specification's names")]
        impl $name {
            pub const GROUP: super::Group = super::Group($group);
            $(pub const $member: Self = Self($value);)*

            /// The grammar's name for this value.
            #[inline]
            pub fn name(self) -> Option<&'static str> {
                Self::GROUP.by_value(self.0.into()).map(super::Entry::name)
            }
        }
    };
}

#[rustfmt::skip]
pub(super) mod names;
#[rustfmt::skip]
mod tables;

use names::Op;
use smallvec::SmallVec;
use tables::{ENTRIES, GROUPS, NAMES, SLOTS};

/// A run of rows in another table.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: u32,
    len: u16,
}

const fn span(start: u32, len: u16) -> Span {
    Span { start, len }
}

impl Span {
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

/// What the entries of a [`Group`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The core instructions.
    Opcodes,
    /// An enumeration.
    Values,
    /// The bits of a mask.
    Mask,
    /// An extended instruction set.
    Set,
}

/// The broad purpose of a core instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Names, source text, strings and line numbers.
    Debug,
    /// Decorations.
    Annotation,
    /// Type declarations.
    Type,
    /// Constants and specialization constants.
    Constant,
    /// Everything else.
    Other,
}

/// What the grammar expects of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expect {
    ResultType,
    Result,
    Id,
    Integer,
    Float,
    String,
    /// A number of the result's type.
    Typed,
    /// A number of the type of OpSwitch's selector.
    Case,
    ExtInst,
    InnerOpcode,
    Enum(Group),
}

/// An operand and how often it occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    One(Expect),
    Optional(Expect),
    Many(Expect),
    Pairs(Expect, Expect),
}

/// An instruction or an enumerant, under one of its names.
#[derive(Debug)]
pub struct Entry {
    value: u32,
    name: Span,
    slots: Span,
    group: Group,
    class: Class,
}

const fn entry(group: u8, value: u32, name: Span, slots: Span, class: Class) -> Entry {
    Entry { value, name, slots, group: Group(group), class }
}

impl Entry {
    /// The name; an opcode's starts with `Op`.
    #[inline]
    pub fn name(&self) -> &'static str {
        &NAMES[self.name.range()]
    }

    /// The number in a module.
    pub fn value(&self) -> u32 {
        self.value
    }

    #[inline]
    pub(super) fn slots(&self) -> &'static [Slot] {
        &SLOTS[self.slots.range()]
    }

    /// The operands after the result, which are those that OpSpecConstantOp takes.
    pub(super) fn argument_slots(&self) -> &'static [Slot] {
        &self.slots()[self.result_index().map_or(0, |index| index + 1)..]
    }

    /// Which operand is the result: 0, or 1 after a result type.
    #[inline]
    pub(super) fn result_index(&self) -> Option<usize> {
        match self.slots().first() {
            Some(Slot::One(Expect::ResultType)) => Some(1),
            Some(Slot::One(Expect::Result)) => Some(0),
            _ => None,
        }
    }
}

struct GroupRow {
    name: Span,
    form: Form,
    entries: Span,
}

const fn group(name: Span, form: Form, entries: Span) -> GroupRow {
    GroupRow { name, form, entries }
}

/// The opcodes, an enumeration, a mask or an extended instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group(u8);

impl Group {
    /// The extended instruction set that an OpExtInstImport names.
    pub fn imported_as(import: &[u8]) -> Option<Self> {
        let versionless = import.iter().rposition(|byte| !byte.is_ascii_digit());
        let versionless = &import[..versionless.map_or(0, |last| last + 1)];
        Self::all().filter(|group| group.form() == Form::Set).find(|group| {
            let name = group.name().as_bytes();
            name == import || name == versionless && name.ends_with(b".")
        })
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..GROUPS.len() as u8).map(Self)
    }

    /// The name of the enumeration, or the import name of the set, less any version number that
    /// a module may vary.
    pub fn name(self) -> &'static str {
        &NAMES[GROUPS[usize::from(self.0)].name.range()]
    }

    /// What the entries are.
    pub fn form(self) -> Form {
        GROUPS[usize::from(self.0)].form
    }

    /// Every entry, aliases included.
    pub fn entries(self) -> &'static [Entry] {
        &ENTRIES[GROUPS[usize::from(self.0)].entries.range()]
    }

    /// The entry for a number, under its preferred name.
    #[inline]
    pub fn by_value(self, value: u32) -> Option<&'static Entry> {
        find(&BY_VALUE, hash_value(self, value), |e| e.value == value && e.group == self)
    }

    /// The entry for a name or an alias.
    #[inline]
    pub fn by_name(self, name: &str) -> Option<&'static Entry> {
        let hash = hash_name(self, name.as_bytes(), 0, name.len());
        find(&BY_NAME, hash, |entry| entry.group == self && entry.name() == name)
    }

    /// The entries that make up an enumerant or a mask, lowest bit first; `None` stands for a
    /// value or bit without a name.
    pub fn parts(self, value: u32) -> SmallVec<[Option<&'static Entry>; 4]> {
        if self.form() != Form::Mask || value == 0 {
            return smallvec::smallvec![self.by_value(value)];
        }
        let bits = (0..u32::BITS - value.leading_zeros()).map(|bit| value & 1 << bit);
        bits.filter(|&bit| bit != 0).map(|bit| self.by_value(bit)).collect()
    }

    /// Whether any value is followed by operands of its own.
    pub(super) fn has_parameters(self) -> bool {
        self.entries().iter().any(|entry| entry.slots.len > 0)
    }
}

impl Op {
    #[inline]
    pub(super) fn entry(self) -> Option<&'static Entry> {
        Self::GROUP.by_value(self.0.into())
    }

    /// The broad purpose of the instruction; `Other` if it is unknown.
    pub fn class(self) -> Class {
        self.entry().map_or(Class::Other, |entry| entry.class)
    }
}

/// An open-addressed hash table of positions in `ENTRIES`.
type Index = [u16; 1 << INDEX_BITS];
const INDEX_BITS: u32 = 13;
const VACANT: u16 = u16::MAX;

static BY_VALUE: Index = build_index(false);
static BY_NAME: Index = build_index(true);

#[inline]
const fn hash_value(group: Group, value: u32) -> usize {
    ((value ^ (group.0 as u32) << 24).wrapping_mul(0x9E37_79B1) >> (32 - INDEX_BITS)) as usize
}

#[inline]
const fn hash_name(group: Group, text: &[u8], mut at: usize, end: usize) -> usize {
    let mut sum = 0u32;
    while at < end {
        sum = sum.rotate_left(5) ^ text[at] as u32;
        at += 1;
    }
    hash_value(group, sum)
}

/// An alias follows its entry in the table, so a search by value meets the preferred name first.
const fn build_index(by_name: bool) -> Index {
    let mut index = [VACANT; 1 << INDEX_BITS];
    assert!(ENTRIES.len() * 2 < index.len(), "raise INDEX_BITS");
    let mut row = 0;
    while row < ENTRIES.len() {
        let Entry { group, value, name, .. } = ENTRIES[row];
        let start = name.start as usize;
        let mut at = if by_name {
            hash_name(group, NAMES.as_bytes(), start, start + name.len as usize)
        } else {
            hash_value(group, value)
        };
        while index[at] != VACANT {
            at = (at + 1) % index.len();
        }
        index[at] = row as u16;
        row += 1;
    }
    index
}

#[inline]
fn find(index: &Index, mut at: usize, wanted: impl Fn(&Entry) -> bool) -> Option<&'static Entry> {
    loop {
        let entry = ENTRIES.get(usize::from(index[at % index.len()]))?;
        if wanted(entry) {
            return Some(entry);
        }
        at += 1;
    }
}

/// The operands that an instruction still expects. The decoder and the assembler both follow one,
/// so they cannot disagree about the grammar.
#[derive(Default)]
pub(super) struct Pattern {
    current: &'static [Slot],
    /// Lists interrupted by an enumerant's parameters, innermost last.
    suspended: Vec<&'static [Slot]>,
    second_of_pair: Option<Expect>,
}

impl Pattern {
    /// Forgets what was expected, in favour of `slots`.
    #[inline]
    pub fn reset(&mut self, slots: &'static [Slot]) {
        self.current = slots;
        self.suspended.clear();
        self.second_of_pair = None;
    }

    /// Expects `slots` before everything else.
    pub fn insert(&mut self, slots: &'static [Slot]) {
        if slots.is_empty() {
            return;
        }
        let interrupted = std::mem::replace(&mut self.current, slots);
        if !interrupted.is_empty() {
            self.suspended.push(interrupted);
        }
    }

    /// Expects the parameters of an enumerant or mask. False if it is not wholly known.
    pub fn insert_parameters(&mut self, group: Group, value: u32) -> bool {
        let parts = group.parts(value);
        let known = parts.iter().all(Option::is_some);
        if known {
            parts.iter().rev().flatten().for_each(|entry| self.insert(entry.slots()));
        }
        known
    }

    /// The next operand, given that there is one.
    #[inline]
    pub fn next(&mut self) -> Option<Expect> {
        if let Some(second) = self.second_of_pair.take() {
            return Some(second);
        }
        if self.current.is_empty() {
            self.current = self.suspended.pop()?;
        }
        let (slot, rest) = self.current.split_first()?;
        match *slot {
            Slot::One(expect) | Slot::Optional(expect) => {
                self.current = rest;
                Some(expect)
            }
            Slot::Many(expect) => Some(expect),
            Slot::Pairs(first, second) => {
                self.second_of_pair = Some(second);
                Some(first)
            }
        }
    }

    /// The operand that must come next, if the instruction cannot end here.
    #[inline]
    pub fn required(&self) -> Option<Expect> {
        let required = |slots: &&[Slot]| match slots.first() {
            Some(Slot::One(expect)) => Some(*expect),
            _ => None,
        };
        (self.second_of_pair)
            .or_else(|| required(&self.current))
            .or_else(|| self.suspended.iter().rev().find_map(required))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found_by_name_and_by_value() {
        for group in Group::all() {
            for entry in group.entries() {
                assert_eq!(group.by_name(entry.name()).map(Entry::value), Some(entry.value));
                let first = group.entries().iter().find(|other| other.value == entry.value);
                assert_eq!(group.by_value(entry.value).map(Entry::name), first.map(Entry::name));
            }
        }
    }

    #[test]
    fn only_versioned_sets_take_a_version() {
        let name = |import: &str| Group::imported_as(import.as_bytes()).map(Group::name);
        assert_eq!(name("GLSL.std.450"), Some("GLSL.std.450"));
        assert_eq!(name("GLSL.std.451"), None);
        assert_eq!(name("DebugInfo2"), None);
        assert_eq!(name("NonSemantic.ClspvReflection.6"), Some("NonSemantic.ClspvReflection."));
    }
}
