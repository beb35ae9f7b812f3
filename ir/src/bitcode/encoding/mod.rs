//! What the text of a module cannot say and its bytes need.
//!
//! The writer makes DXC's choices by default, so most modules need only their table of metadata
//! kinds. The other hints describe a departure from those choices: a table in another order, and
//! last, for what no named hint covers, the records that are spelled differently.

mod derive;
mod order;
mod respell;
mod text;

use std::collections::BTreeMap;

pub(super) use order::Order;
pub use text::EncodingError;

/// Hints for [`write_with`](super::write_with). They choose a layout and never a meaning: those
/// that no longer fit an edited module are passed over.
///
/// The text form, of [`Display`](std::fmt::Display) and [`FromStr`](std::str::FromStr), has one
/// hint a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    /// The metadata kinds after the fixed ones, used or not.
    pub(super) kinds: Vec<Box<[u8]>>,
    pub(super) constants: ConstantLayout,
    /// The bits that abbreviations give to a type's number, if not the fewest possible.
    pub(super) type_width: Option<u8>,
    pub(super) types: Order,
    pub(super) attributes: Order,
    pub(super) metadata: Order,
    pub(super) module: Scope,
    /// By position among the functions that have a body.
    pub(super) functions: BTreeMap<u32, Scope>,
    pub(super) respelling: respell::Respelling,
}

/// Where constants go, and in which order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ConstantLayout {
    /// By type, then by how often they are used.
    #[default]
    Sorted,
    /// By first use, as DXC does when it keeps use lists.
    Unsorted,
    /// By first use, and all in the module's table, as Mesa does.
    Global,
}

/// The hints for the values of a module, or of one function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Scope {
    pub values: Order,
    pub symbols: Order,
    pub uses: Vec<UseList>,
    /// For each other way to store `fast`, which of the function's `fast` instructions have it.
    /// The lowest bit implies the rest, so all the ways mean and print the same.
    pub fast_math: BTreeMap<u8, Order>,
}

/// The order that the uses of a value had in the compiler's memory.
///
/// LLVM passes over a list whose length is not the number of uses, so a stale one is harmless.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct UseList {
    pub of_block: bool,
    pub id: u32,
    pub order: Order,
}

impl Scope {
    fn harmless(&self) -> Self {
        Self { values: Order::default(), ..self.clone() }
    }
}

impl UseList {
    /// Whether LLVM can read the list, in a scope that has this many values and blocks.
    pub fn fits(&self, value_count: u32, block_count: u32) -> bool {
        let length = self.order.0.len();
        self.id < if self.of_block { block_count } else { value_count }
            && length >= 2
            && self.order.is_permutation(length)
    }
}

impl Encoding {
    /// Whether there are no hints.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.functions.values().chain([&self.module])
    }

    /// Whether some hint could spoil a module that it was not made for.
    pub(super) fn needs_proof(&self) -> bool {
        let mut orders =
            self.scopes().map(|scope| &scope.values).chain([&self.types, &self.attributes, &self.metadata]);
        !self.respelling.is_empty() || orders.any(|order| !order.is_empty())
    }

    /// The hints that suit any module.
    pub(super) fn harmless(&self) -> Self {
        Self {
            kinds: self.kinds.clone(),
            constants: self.constants,
            type_width: self.type_width,
            module: self.module.harmless(),
            functions: self.functions.iter().map(|(&index, scope)| (index, scope.harmless())).collect(),
            ..Self::default()
        }
    }
}
