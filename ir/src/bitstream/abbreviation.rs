//! Abbreviations: the shapes by which records are packed, and which block has which.

use rustc_hash::FxHashMap;

use super::FIRST_ABBREVIATION;
use super::bits::MAX_WIDTH;
use crate::limits::MAX_ABBREVIATION_OPERANDS;

/// The characters that six bits can name, in order.
pub(super) const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
const NOT_CHAR6: u8 = u8::MAX;
pub(super) const CHAR6_CODES: [u8; 256] = {
    let mut codes = [NOT_CHAR6; 256];
    let mut code = 0;
    while code < CHAR6.len() {
        codes[CHAR6[code] as usize] = code as u8;
        code += 1;
    }
    codes
};

/// Whether [`Operand::Char6`] can hold `byte`.
#[inline]
fn is_char6(byte: u8) -> bool {
    CHAR6_CODES[usize::from(byte)] != NOT_CHAR6
}

/// How one field of a record is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Always this value, in no bits.
    Literal(u64),
    /// In this many bits.
    Fixed(u8),
    /// In chunks of this many bits.
    Vbr(u8),
    /// A letter, digit, `.` or `_`, in six bits.
    Char6,
    /// All remaining fields, each stored as the next operand says.
    Array,
    /// All remaining fields, as aligned bytes.
    Blob,
}

impl Operand {
    #[inline(always)]
    fn holds(self, value: u64) -> bool {
        match self {
            Self::Literal(literal) => value == literal,
            Self::Fixed(width) => value >> width == 0,
            Self::Vbr(width) => width > 0 || value == 0,
            Self::Char6 => u8::try_from(value).is_ok_and(is_char6),
            Self::Array | Self::Blob => false,
        }
    }

    fn is_scalar(self) -> bool {
        match self {
            Self::Literal(_) | Self::Char6 => true,
            Self::Fixed(width) => u32::from(width) <= MAX_WIDTH,
            // A chunk of one bit has no room for a digit.
            Self::Vbr(width) => u32::from(width) <= MAX_WIDTH && width != 1,
            Self::Array | Self::Blob => false,
        }
    }

    /// An element of no bits would let a few bytes stand for any number of fields.
    fn is_element(self) -> bool {
        self.is_scalar() && !matches!(self, Self::Literal(_) | Self::Fixed(0) | Self::Vbr(0))
    }
}

/// How the fields after the scalar ones are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tail {
    None,
    Array(Operand),
    Blob,
}

/// The shape of a record. Its first operand stores the record's code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Abbreviation {
    operands: Box<[Operand]>,
    /// How many operands come before the tail.
    scalars: usize,
    tail: Tail,
}

impl Abbreviation {
    /// Returns `None` unless the operands are scalars, at least one, and then at most one array
    /// or blob.
    pub fn new(operands: &[Operand]) -> Option<Self> {
        let (scalars, tail) = split(operands);
        let valid = (1..=MAX_ABBREVIATION_OPERANDS).contains(&scalars.len())
            && scalars.iter().all(|operand| operand.is_scalar())
            && !matches!(tail, Tail::Array(element) if !element.is_element());
        valid.then(|| Self { operands: operands.into(), scalars: scalars.len(), tail })
    }

    /// The operands, as given to [`Abbreviation::new`].
    pub fn operands(&self) -> &[Operand] {
        &self.operands
    }

    /// The code's operand, the operands of the scalar fields, and the rest.
    #[inline]
    pub(super) fn parts(&self) -> (Operand, &[Operand], Tail) {
        (self.operands[0], &self.operands[1..self.scalars], self.tail)
    }

    /// Whether a record would come back unchanged from this shape.
    #[inline]
    pub fn fits(&self, code: u32, fields: &[u64]) -> bool {
        let (first, scalars, tail) = self.parts();
        let Some((head, rest)) = fields.split_at_checked(scalars.len()) else {
            return false;
        };
        let tail_fits = match tail {
            Tail::None => rest.is_empty(),
            Tail::Array(element @ Operand::Fixed(_)) => {
                element.holds(rest.iter().fold(0, |all, value| all | value))
            }
            Tail::Array(element) => rest.iter().all(|&value| element.holds(value)),
            Tail::Blob => rest.iter().all(|&value| value <= 0xFF),
        };
        tail_fits
            && first.holds(code.into())
            && scalars.iter().zip(head).all(|(operand, &value)| operand.holds(value))
    }
}

fn split(operands: &[Operand]) -> (&[Operand], Tail) {
    match operands {
        [scalars @ .., Operand::Array, element] => (scalars, Tail::Array(*element)),
        [scalars @ .., Operand::Blob] => (scalars, Tail::Blob),
        scalars => (scalars, Tail::None),
    }
}

/// The abbreviations that one open block can use.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// Which list of `Tables::shared` the block inherited, and how long it was then.
    shared: usize,
    inherited: usize,
    /// Where the block's own abbreviations start in `Tables::local`.
    local: usize,
}

/// Every abbreviation in force. Entering a block copies none.
#[derive(Default)]
pub(super) struct Tables {
    shared_by_block: FxHashMap<u32, usize>,
    shared: Vec<Vec<Abbreviation>>,
    local: Vec<Abbreviation>,
}

impl Tables {
    pub(super) fn enter(&self, block: u32) -> Scope {
        let shared = self.shared_by_block.get(&block).copied();
        Scope {
            shared: shared.unwrap_or(0),
            inherited: shared.map_or(0, |index| self.shared[index].len()),
            local: self.local.len(),
        }
    }

    pub(super) fn leave(&mut self, scope: Scope) {
        self.local.truncate(scope.local);
    }

    /// Adds to the open block, or to all later blocks with the id `target`.
    pub(super) fn define(&mut self, target: Option<u32>, abbreviation: Abbreviation) {
        let Some(block) = target else {
            return self.local.push(abbreviation);
        };
        let index = *self.shared_by_block.entry(block).or_insert_with(|| {
            self.shared.push(Vec::new());
            self.shared.len() - 1
        });
        self.shared[index].push(abbreviation);
    }

    #[inline]
    pub(super) fn get(&self, scope: Scope, id: u32) -> Option<&Abbreviation> {
        let index = id.checked_sub(FIRST_ABBREVIATION)? as usize;
        match index.checked_sub(scope.inherited) {
            None => Some(&self.shared[scope.shared][index]),
            Some(own) => self.local.get(scope.local + own),
        }
    }
}
