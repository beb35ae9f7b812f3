//! Operands: registers with their indices, components and modifiers, and literals.

use super::syntax::{Field, Names, UNNAMED};
use crate::limits::OPERAND_NESTING;

/// A kind of register, or of literal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegisterFile(pub u8);

/// Which components of a register an operand has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Components {
    /// None: a sampler, a label, `null`.
    #[default]
    Void,
    /// The only one: `oDepth`, `l(1)`.
    Scalar,
    /// Those written, a bit each. A literal of four values has the empty mask.
    Mask(u8),
    /// Four that are read, two bits each.
    Swizzle(u8),
    /// One of four that is read.
    Select(u8),
}

/// One index of a register: `3`, `r0.x` or `r0.x + 3`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Index {
    /// The constant part.
    pub offset: Option<u32>,
    /// The register that is added to it.
    pub register: Option<Box<Operand>>,
}

/// A register or a literal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Operand {
    /// The kind of register.
    pub file: RegisterFile,
    /// The mask or swizzle.
    pub components: Components,
    /// `-`, `|..|`, minimum precision and non-uniformity, as the token that holds them; zero if there is none.
    pub modifiers: u32,
    /// A literal's words.
    pub values: [u32; 4],
    dimensions: u8,
    indices: [Index; 3],
}

/// An operand's place in its instruction, which settles what its text leaves unsaid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Destination,
    /// A declared input, output, stream or block of shared memory.
    Declared,
    /// A declared constant buffer, sampler, resource or UAV.
    Binding,
    /// The interface of an `fcall`, whose third bracket is not an index.
    Interface,
}

/// What a register's name means when no components follow it.
#[derive(Clone, Copy)]
enum Bare {
    Vector,
    Void,
    Scalar,
    /// Void where it is declared, scalar where it is used.
    ScalarInUse,
}

#[rustfmt::skip]
const FILES: &[(&str, Bare)] = &{
    use Bare::*;
    [
        ("r", Vector), ("v", Vector), ("o", Vector), ("x", Vector), ("l", Void), ("d", Void), ("s", Void), ("t", Void),
        ("cb", Vector), ("icb", Vector), ("l", Void), ("vPrim", ScalarInUse), ("oDepth", Scalar), ("null", Void),
        ("rasterizer", Void), ("oMask", ScalarInUse), ("m", Void), ("fb", Void), ("ft", Void), ("fp", Void),
        ("fi", Void), ("fo", Void), ("vOutputControlPointID", ScalarInUse), ("vForkInstanceID", Void),
        ("vJoinInstanceID", Void), ("vicp", Vector), ("vocp", Vector), ("vpc", Vector), ("vDomain", Vector),
        ("this", Vector), ("u", Void), ("g", Void), ("vThreadID", Vector), ("vThreadGroupID", Vector),
        ("vThreadIDInGroup", Vector), ("vCoverage", Scalar), ("vThreadIDInGroupFlattened", ScalarInUse),
        ("vGSInstanceID", ScalarInUse), ("oDepthGE", Scalar), ("oDepthLE", Scalar), ("vCycleCounter", Vector),
        ("oStencilRef", Scalar), ("vInnerCoverage", Scalar),
    ]
};

impl RegisterFile {
    /// `v#`.
    pub const INPUT: Self = Self(1);
    /// `o#`.
    pub const OUTPUT: Self = Self(2);
    /// `l(..)`.
    pub const LITERAL: Self = Self(4);
    /// `d(..)`.
    pub const DOUBLE_LITERAL: Self = Self(5);
    /// `s#`.
    pub const SAMPLER: Self = Self(6);
    /// `t#`.
    pub const RESOURCE: Self = Self(7);
    /// `cb#`.
    pub const CONSTANT_BUFFER: Self = Self(8);
    /// `u#`.
    pub const UAV: Self = Self(30);

    /// The name in FXC's listings.
    pub fn name(self) -> Option<&'static str> {
        FILES.get(usize::from(self.0)).map(|file| file.0)
    }

    /// The register with this name, in any letter case. Literals are told by their bracket.
    pub(super) fn from_name(name: &[u8]) -> Option<Self> {
        let files = (0..).map(Self).zip(FILES);
        files
            .filter(|(file, _)| !file.is_literal())
            .find(|(_, known)| known.0.as_bytes().eq_ignore_ascii_case(name))
            .map(|(file, _)| file)
    }

    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|file| file.0)
    }

    pub(super) fn is_literal(self) -> bool {
        matches!(self, Self::LITERAL | Self::DOUBLE_LITERAL)
    }
}

const COMPONENT_COUNT: Field = Field::new(0, 2);
const SELECTION_MODE: Field = Field::new(2, 2);
const SELECTION: Field = Field::new(4, 8);
const FILE: Field = Field::new(12, 8);
const DIMENSIONS: Field = Field::new(20, 2);
const INDEX_KINDS: [Field; 3] = [Field::new(22, 3), Field::new(25, 3), Field::new(28, 3)];
/// In any token: another follows that extends it.
pub(super) const EXTENDED: Field = Field::new(31, 1);

/// The low bits of a token of modifiers.
pub(super) const MODIFIERS: u32 = 1;
pub(super) const NEGATE: Field = Field::new(6, 1);
pub(super) const ABSOLUTE: Field = Field::new(7, 1);
pub(super) const PRECISION: Field = Field::new(14, 3);
pub(super) const NON_UNIFORM: Field = Field::new(17, 1);
pub(super) const PRECISIONS: Names = &["def32", "min16f", "min2_8f", UNNAMED, "min16i", "min16u"];

/// Takes the first of some words.
pub(super) fn next_word(words: &mut &[u32]) -> Option<u32> {
    words.split_off_first().copied()
}

/// The notes in braces that say what kind of components an operand has, where its place would not.
pub(super) const COMPONENT_NOTES: [(&str, Components); 4] = [
    ("void", Components::Void),
    ("scalar", Components::Scalar),
    ("mask", Components::Mask(0)),
    ("swizzle", Components::IDENTITY),
];

impl Role {
    /// Whether letters here are a mask, and not a swizzle.
    pub fn is_written(self) -> bool {
        matches!(self, Self::Destination | Self::Declared)
    }
}

impl Index {
    /// An index with no register.
    pub fn constant(offset: u32) -> Self {
        Self { offset: Some(offset), register: None }
    }
}

impl Components {
    /// `.xyzw`, read.
    pub const IDENTITY: Self = Self::Swizzle(0b11_10_01_00);

    fn take(token: &mut u32) -> Option<Self> {
        Some(match COMPONENT_COUNT.take(token) {
            0 => Self::Void,
            1 => Self::Scalar,
            2 => match (SELECTION_MODE.take(token), SELECTION.take(token) as u8) {
                (0, mask @ ..16) => Self::Mask(mask),
                (1, swizzle) => Self::Swizzle(swizzle),
                (2, component @ ..4) => Self::Select(component),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn bits(self) -> u32 {
        let (mode, selection) = match self {
            Self::Void => return 0,
            Self::Scalar => return 1,
            Self::Mask(mask) => (0, mask),
            Self::Swizzle(swizzle) => (1, swizzle),
            Self::Select(component) => (2, component),
        };
        2 | SELECTION_MODE.put(mode) | SELECTION.put(selection.into())
    }
}

impl Operand {
    /// The indices, outermost first: 1 and 2 in `cb1[2]`.
    pub fn indices(&self) -> &[Index] {
        &self.indices[..usize::from(self.dimensions)]
    }

    /// The indices, to change.
    pub fn indices_mut(&mut self) -> &mut [Index] {
        &mut self.indices[..usize::from(self.dimensions)]
    }

    /// The index at a position, if it is a constant.
    pub fn constant_index(&self, position: usize) -> Option<u32> {
        let index = self.indices().get(position)?;
        index.offset.filter(|_| index.register.is_none())
    }

    /// Calls `visit` on this operand, then on those inside its indices.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for index in self.indices_mut() {
            if let Some(register) = &mut index.register {
                register.visit_mut(visit);
            }
        }
    }

    /// Adds an index, unless there are three already.
    pub(super) fn push_index(&mut self, index: Index) -> Option<()> {
        *self.indices.get_mut(usize::from(self.dimensions))? = index;
        self.dimensions += 1;
        Some(())
    }

    /// Whether this is one of many registers, and does not say which.
    pub(super) fn lacks_number(&self) -> bool {
        self.dimensions == 0 && matches!(self.file.0, 0..=3 | 6..=10 | 16..=21 | 25..=27 | 29..=31)
    }

    /// Whether this declares an id with a lower and an upper bound, as in shader model 5.1.
    pub(super) fn is_range(&self, role: Role) -> bool {
        role == Role::Binding && self.dimensions == 3
    }

    /// The components that this register has when its text shows none.
    pub(super) fn bare_components(&self, role: Role) -> Components {
        let bare = FILES.get(usize::from(self.file.0)).map_or(Bare::Void, |file| file.1);
        match (bare, role) {
            _ if self.is_range(role) => Components::IDENTITY,
            (Bare::Vector, Role::Destination | Role::Declared) => Components::Mask(15),
            (Bare::Vector, _) => Components::IDENTITY,
            (Bare::Void, _) | (Bare::ScalarInUse, Role::Declared) => Components::Void,
            (Bare::Scalar | Bare::ScalarInUse, _) => Components::Scalar,
        }
    }

    /// How many words of `values` are in use.
    pub(super) fn literal_words(&self) -> usize {
        match (self.file, self.components) {
            (RegisterFile::LITERAL, Components::Scalar) => 1,
            (RegisterFile::DOUBLE_LITERAL, Components::Scalar) => 2,
            (file, _) if file.is_literal() => 4,
            _ => 0,
        }
    }

    /// Fills a blank operand from the first of `words`. Fails if [`Operand::write`] would not give them back.
    pub(super) fn read(&mut self, words: &mut &[u32], depth: usize) -> Option<()> {
        let mut token = next_word(words)?;
        self.components = Components::take(&mut token)?;
        self.file = RegisterFile(FILE.take(&mut token) as u8);
        if EXTENDED.take(&mut token) == 1 {
            self.modifiers = next_word(words).filter(|&word| word != 0 && EXTENDED.get(word) == 0)?;
        }
        for at in 0..self.literal_words() {
            self.values[at] = next_word(words)?;
        }
        self.dimensions = DIMENSIONS.take(&mut token) as u8;
        for (index, kind) in self.indices_mut().iter_mut().zip(INDEX_KINDS) {
            let kind = kind.take(&mut token);
            match kind {
                0 | 3 => index.offset = Some(next_word(words)?),
                2 => {}
                _ => return None,
            }
            if kind != 0 {
                let register = (depth < OPERAND_NESTING).then(|| index.register.insert(Box::default()))?;
                register.read(words, depth + 1)?;
            }
        }
        (token == 0).then_some(())
    }

    pub(super) fn write(&self, out: &mut Vec<u32>) {
        let start = out.len();
        out.push(
            self.components.bits() | FILE.put(self.file.0.into()) | DIMENSIONS.put(self.dimensions.into()),
        );
        if self.modifiers != 0 {
            out[start] |= EXTENDED.put(1);
            out.push(self.modifiers);
        }
        out.extend(&self.values[..self.literal_words()]);
        for (index, kind) in self.indices().iter().zip(INDEX_KINDS) {
            let Some(register) = &index.register else {
                out.push(index.offset.unwrap_or(0));
                continue;
            };
            out[start] |= kind.put(if index.offset.is_some() { 3 } else { 2 });
            out.extend(index.offset);
            register.write(out);
        }
    }
}
