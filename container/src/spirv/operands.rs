//! Splits an instruction into operands of known kinds.

use std::borrow::Cow;

use super::grammar::{Entry, Expect, Form, Group, Pattern, Slot};
use super::words::{decode_string, string_words};
use super::{FPEncoding, Id, IdMap, Instruction, Module, Op};
use crate::limits::SPIRV_LITERAL_BITS;

/// How the bits of a literal number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    /// An unsigned integer of so many bits.
    Unsigned(u16),
    /// A signed integer of so many bits.
    Signed(u16),
    /// A float with a sign bit.
    Float {
        /// The width of the exponent.
        exponent_bits: u8,
        /// The width of the fraction.
        fraction_bits: u8,
    },
}

impl NumberType {
    pub(super) const U32: Self = Self::Unsigned(32);
    pub(super) const F32: Self = Self::Float { exponent_bits: 8, fraction_bits: 23 };

    fn declared(op: Op, operands: &[u32]) -> Option<Self> {
        let (exponent_bits, fraction_bits) = match (op, operands) {
            (Op::TypeInt, &[bits @ 1..=SPIRV_LITERAL_BITS, signed]) => {
                let kind = if signed == 0 { Self::Unsigned } else { Self::Signed };
                return Some(kind(bits as u16));
            }
            (Op::TypeFloat, [16]) => (5, 10),
            (Op::TypeFloat, [32]) => (8, 23),
            (Op::TypeFloat, [64]) => (11, 52),
            (Op::TypeFloat, [128]) => (15, 112),
            (Op::TypeFloat, &[bits, encoding]) => match (bits, FPEncoding(encoding)) {
                (16, FPEncoding::BFloat16KHR) => (8, 7),
                (8, FPEncoding::Float8E4M3EXT) => (4, 3),
                (8, FPEncoding::Float8E5M2EXT) => (5, 2),
                _ => return None,
            },
            _ => return None,
        };
        Some(Self::Float { exponent_bits, fraction_bits })
    }

    /// The width.
    pub fn bits(self) -> u32 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) => bits.into(),
            Self::Float { exponent_bits, fraction_bits } => (1 + exponent_bits + fraction_bits).into(),
        }
    }

    /// How many words a literal takes.
    pub fn words(self) -> usize {
        self.bits().div_ceil(32) as usize
    }
}

/// What an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// The id of the result's type.
    ResultType,
    /// The id that the instruction defines.
    Result,
    /// Any other id.
    Id,
    /// A literal number, low word first.
    Number(NumberType),
    /// A literal string.
    String,
    /// An enumerant, a mask, an extended instruction or OpSpecConstantOp's opcode. Its value
    /// need not have a name.
    Named(Group),
    /// All the remaining words, after something that the grammar does not know.
    Unknown,
}

/// One operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    /// What it is.
    pub kind: OperandKind,
    /// Where it starts in [`Instruction::operands`].
    pub index: usize,
    /// Its words: at least one.
    pub words: &'a [u32],
}

impl<'a> Operand<'a> {
    /// The id, if the operand is a result type, a result or another id.
    pub fn id(self) -> Option<Id> {
        use OperandKind::{Id, Result, ResultType};
        matches!(self.kind, ResultType | Result | Id).then(|| self.words[0])
    }

    /// The text, if the operand is a string.
    pub fn string(self) -> Option<Cow<'a, [u8]>> {
        (self.kind == OperandKind::String).then(|| decode_string(self.words))
    }
}

/// What earlier instructions say about an id, as far as it decides how operands are read.
#[derive(Clone, Copy, Debug, Default)]
enum Fact {
    #[default]
    None,
    Type(NumberType),
    Value(NumberType),
    Set(Group),
}

/// The number types and extended sets of a module, which its operands cannot be read without.
#[derive(Clone, Debug)]
pub struct Decoder {
    facts: IdMap<Fact>,
}

impl Decoder {
    /// A decoder for any instruction of `module`, in any order.
    pub fn new(module: &Module<'_>) -> Self {
        let mut decoder = Self::empty(module.words.len());
        module.instructions().for_each(|instruction| decoder.learn(instruction));
        decoder
    }

    pub(super) fn empty(words: usize) -> Self {
        Self { facts: IdMap::new(words) }
    }

    /// Notes what an instruction defines.
    #[inline]
    pub(super) fn learn(&mut self, instruction: Instruction<'_>) {
        let (id, fact) = match (instruction.op(), instruction.operands()) {
            (op @ (Op::TypeInt | Op::TypeFloat), [id, rest @ ..]) => {
                (id, NumberType::declared(op, rest).map(Fact::Type))
            }
            (Op::ExtInstImport, [id, name @ ..]) => {
                (id, Group::imported_as(&decode_string(name)).map(Fact::Set))
            }
            (_, [ty, id, ..]) => {
                let number = self.number_type(*ty).filter(|_| instruction.result_type().is_some());
                (id, number.map(Fact::Value))
            }
            _ => return,
        };
        if let Some(fact) = fact {
            *self.facts.get_mut(*id) = fact;
        }
    }

    /// The integer or float type that `ty` declares.
    #[inline]
    pub fn number_type(&self, ty: Id) -> Option<NumberType> {
        match self.facts.get(ty) {
            Fact::Type(number) => Some(number),
            _ => None,
        }
    }

    /// The extended instruction set that `id` imports, if there is a grammar for it.
    pub fn set(&self, id: Id) -> Option<Group> {
        match self.facts.get(id) {
            Fact::Set(set) => Some(set),
            _ => None,
        }
    }

    /// The kind of the operand that follows the words `before`.
    #[inline]
    pub(super) fn resolve(&self, expect: Expect, before: &[u32]) -> OperandKind {
        let number = |ty: Option<_>| ty.map_or(OperandKind::Unknown, OperandKind::Number);
        match expect {
            Expect::ResultType => OperandKind::ResultType,
            Expect::Result => OperandKind::Result,
            Expect::Id => OperandKind::Id,
            Expect::Integer => OperandKind::Number(NumberType::U32),
            Expect::Float => OperandKind::Number(NumberType::F32),
            Expect::String => OperandKind::String,
            Expect::Typed => number(before.first().and_then(|&ty| self.number_type(ty))),
            Expect::Case => number(match before.first().map(|&id| self.facts.get(id)) {
                Some(Fact::Value(ty)) => Some(ty),
                _ => None,
            }),
            Expect::ExtInst => (before.last().and_then(|&id| self.set(id)))
                .map_or(OperandKind::Number(NumberType::U32), OperandKind::Named),
            Expect::InnerOpcode => OperandKind::Named(Op::GROUP),
            Expect::Enum(group) => OperandKind::Named(group),
        }
    }

    /// The operands of `instruction`, or `None` if its opcode is unknown or its words do not fit
    /// the grammar.
    pub fn operands<'a>(&self, instruction: Instruction<'a>) -> Option<Vec<Operand<'a>>> {
        let mut operands = Vec::with_capacity(instruction.operands().len().min(16));
        let entry = instruction.op().entry()?;
        self.walk(entry, instruction, |operand| operands.push(operand)).then_some(operands)
    }

    /// Visits each operand. False, perhaps after some visits, if the words do not fit the grammar.
    #[inline]
    pub(super) fn walk<'a>(
        &self,
        entry: &Entry,
        instruction: Instruction<'a>,
        mut visit: impl FnMut(Operand<'a>),
    ) -> bool {
        let all = instruction.operands();
        let mut pattern = Pattern::default();
        pattern.reset(entry.slots());
        let (mut index, mut on_track) = (0, true);
        while index < all.len() {
            let (before, rest) = all.split_at(index);
            let kind = match pattern.next() {
                _ if !on_track => OperandKind::Unknown,
                Some(expect) => self.resolve(expect, before),
                None => return false,
            };
            let count = match kind {
                OperandKind::Number(ty) => ty.words(),
                OperandKind::String => string_words(rest).unwrap_or(usize::MAX),
                OperandKind::Unknown => rest.len(),
                _ => 1,
            };
            let Some(words) = rest.get(..count) else { return false };
            match kind {
                OperandKind::Named(group) => on_track = follow(&mut pattern, group, words[0]),
                OperandKind::Unknown => on_track = false,
                _ => {}
            }
            visit(Operand { kind, index, words });
            index += count;
        }
        !on_track || pattern.required().is_none()
    }
}

/// Updates `pattern` for the operands that a named value brings. False if they are not known.
pub(super) fn follow(pattern: &mut Pattern, group: Group, value: u32) -> bool {
    const IDS: &[Slot] = &[Slot::Many(Expect::Id)];
    match group.form() {
        Form::Values | Form::Mask => pattern.insert_parameters(group, value) || !group.has_parameters(),
        // Every operand in a non-semantic set is an id, and versions differ in how many there are.
        Form::Set if group.name().starts_with("NonSemantic.") => {
            pattern.reset(IDS);
            true
        }
        Form::Set | Form::Opcodes => {
            group.by_value(value).inspect(|entry| pattern.reset(entry.argument_slots())).is_some()
        }
    }
}
