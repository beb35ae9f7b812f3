//! Mapping byte offsets back to members.
//!
//! Clang's IR reaches members by byte offsets in LLVM's layout. That is the real layout of a
//! constant buffer, but not of a structured one, where clang pads three-lane vectors.

use std::cell::Cell;
use std::rc::Rc;

use shaderbox_ir::{Module, Type, TypeId};
use smallvec::SmallVec;

use super::{Address, Sum, Term};
use crate::pipeline::Context;

/// The bytes in a row of a constant buffer.
pub const ROW: u64 = 16;

/// Why a read of a matrix in a constant buffer, or of what follows one, is refused.
pub(crate) const UNPADDED_MATRIX: &str = "clang 22 drops the shape of a matrix in a constant buffer, so only a 4x4 one, \
                               and what comes before it, can be placed; declare an array of vectors instead";

/// Where a member goes after `end` bytes: no vector straddles two rows, and an aggregate starts one.
pub fn place_in_rows(end: u64, size: u64, align: u64, is_aggregate: bool) -> u64 {
    let start = end.next_multiple_of(align);
    if is_aggregate || start % ROW + size > ROW { start.next_multiple_of(ROW) } else { start }
}

/// A type as HLSL wrote it: without the padding, and with padded arrays whole again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A number or a handle.
    Scalar,
    /// An array or a vector.
    Sequence {
        /// The type of its members.
        element: TypeId,
        /// How many there are.
        len: u64,
        /// The bytes from one to the next in the IR.
        stride: u64,
    },
    /// A struct's fields, in order.
    Struct(Vec<Field>),
}

/// A field that is not padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its type.
    pub ty: TypeId,
    /// Where it starts in the IR.
    pub offset: u64,
    /// Where it starts in a structured buffer, where everything is aligned as its scalars are.
    pub packed_offset: u64,
}

/// One step into a [`Shape`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// To the field with this number in [`Shape::Struct`].
    Field(u32),
    /// To the element with the number `index.emit(e, unit)`.
    Element {
        /// The element's offset.
        index: Sum,
        /// What to divide it by.
        unit: u64,
    },
}

/// The scalar member at an address.
#[derive(Clone, Debug)]
pub struct Member {
    /// The way to it. Each step comes with the type that it starts from.
    pub path: SmallVec<[(TypeId, Step); 4]>,
    /// Its type.
    pub ty: TypeId,
    /// How many bytes into it the address lies.
    pub within: u64,
    /// Where the address lies in a structured buffer's element.
    pub packed_offset: Sum,
}

/// What lies at an address.
#[derive(Clone, Debug)]
pub enum Spot {
    /// A scalar.
    Member(Box<Member>),
    /// Padding, or nothing at all.
    Padding,
    /// The indices fit no member, or several that lie differently.
    Unknown,
}

impl Context {
    /// The members of a type.
    pub fn shape(&self, module: &Module, ty: TypeId) -> Rc<Shape> {
        let mut shapes = self.shapes.borrow_mut();
        Rc::clone(shapes.entry(ty).get_or_insert_with(|| Rc::new(self.find_shape(module, ty))))
    }

    fn find_shape(&self, module: &Module, ty: TypeId) -> Shape {
        if let Some((element, len, padded)) = padded_array(module, ty) {
            return Shape::Sequence { element, len, stride: self.layout.size_of(module, padded) };
        }
        let sequence =
            |element, len| Shape::Sequence { element, len, stride: self.layout.stride_of(module, ty) };
        match &module[ty] {
            &Type::Array(element, len) => sequence(element, len),
            &Type::Vector(lane, len) => sequence(lane, len.into()),
            Type::Struct(body) => {
                let places = self.packing.offsets(module, &body.fields).into_iter().zip(0..);
                let fields = body.fields.iter().zip(places).map(|(&field, (packed_offset, index))| Field {
                    ty: field,
                    offset: self.layout.offset_of(module, ty, index),
                    packed_offset,
                });
                Shape::Struct(fields.filter(|field| !is_padding(module, field.ty)).collect())
            }
            _ => Shape::Scalar,
        }
    }

    /// What lies at `address`, whose root holds a `ty`.
    pub fn locate(&self, module: &Module, ty: TypeId, address: &Address) -> Spot {
        let search =
            Search { cx: self, module, may_step_back: address.may_step_back, has_rival: false.into() };
        let spot = search.within(ty, &address.offset);
        if search.has_rival.get() { Spot::Unknown } else { spot }
    }
}

/// HLSL has no bytes, so those in a struct are clang's filler.
fn is_padding(module: &Module, ty: TypeId) -> bool {
    match &module[ty] {
        Type::Target(target) => module[target.name].ends_with(b".Padding"),
        Type::Array(element, _) => *element == TypeId::I8,
        _ => ty == TypeId::I8,
    }
}

/// Clang writes an array in a constant buffer as `<{ [N-1 x <{ T, padding }>], T }>`.
/// Gives `T`, `N` and the padded element.
fn padded_array(module: &Module, ty: TypeId) -> Option<(TypeId, u64, TypeId)> {
    let pair = |ty| match &module[ty] {
        Type::Struct(body) => <[TypeId; 2]>::try_from(&body.fields[..]).ok(),
        _ => None,
    };
    let [most, last] = pair(ty)?;
    let Type::Array(padded, len) = module[most] else { return None };
    let [element, padding] = pair(padded)?;
    let is_marked = matches!(module[padding], Type::Target(_)) && is_padding(module, padding);
    (element == last && is_marked).then_some((element, len.saturating_add(1), padded))
}

struct Search<'a> {
    cx: &'a Context,
    module: &'a Module,
    may_step_back: bool,
    /// Whether some struct has two members that fit.
    has_rival: Cell<bool>,
}

impl Search<'_> {
    fn within(&self, ty: TypeId, offset: &Sum) -> Spot {
        let is_fixed = offset.terms.is_empty();
        if is_fixed && offset.constant as u64 >= self.cx.layout.size_of(self.module, ty) {
            return Spot::Padding;
        }
        match &*self.cx.shape(self.module, ty) {
            Shape::Scalar if is_fixed => {
                let (within, packed_offset) = (offset.constant as u64, offset.clone());
                Spot::Member(Box::new(Member { path: SmallVec::new(), ty, within, packed_offset }))
            }
            Shape::Scalar | Shape::Sequence { stride: 0, .. } => Spot::Unknown,
            &Shape::Sequence { len, stride, .. } if is_fixed && offset.constant as u64 / stride >= len => {
                Spot::Padding
            }
            &Shape::Sequence { element, stride, .. } => self.in_sequence(ty, element, stride, offset),
            Shape::Struct(_) if offset.terms.iter().any(|term| term.stride.abs() == 1) => Spot::Unknown,
            Shape::Struct(fields) => self.in_struct(ty, fields, offset),
        }
    }

    fn in_sequence(&self, ty: TypeId, element: TypeId, unit: u64, offset: &Sum) -> Spot {
        let stride = unit.min(i32::MAX as u64) as i64;
        let packed_size = self.cx.packing.size_of(self.module, element);
        // Nothing lies within a scalar, so steps of a byte must add up to whole elements.
        let is_scalar = *self.cx.shape(self.module, element) == Shape::Scalar;
        let (outer, inner) = offset
            .terms
            .iter()
            .copied()
            .partition(|term| (is_scalar && term.stride == 1) || term.stride % stride == 0);
        let rest = Sum { constant: offset.constant.rem_euclid(stride), terms: inner };
        let index = Sum { constant: offset.constant - rest.constant, terms: outer };
        let mut spot = self.within(element, &rest);
        if let Spot::Member(member) = &mut spot {
            let packed = |bytes: i64| match is_scalar && packed_size == unit {
                true => bytes,
                false => (bytes / stride).wrapping_mul(packed_size as i64),
            };
            member.packed_offset.add_constant(packed(index.constant));
            let terms = index.terms.iter().map(|term: &Term| Term { stride: packed(term.stride), ..*term });
            member.packed_offset.terms.extend(terms);
            member.path.insert(0, (ty, Step::Element { index, unit }));
        }
        spot
    }

    fn in_struct(&self, ty: TypeId, fields: &[Field], offset: &Sum) -> Spot {
        let in_field = |number: usize| {
            let (field, mut rest) = (fields[number], offset.clone());
            rest.add_constant((field.offset as i64).wrapping_neg());
            let mut spot = self.within(field.ty, &rest);
            if let Spot::Member(member) = &mut spot {
                member.packed_offset.add_constant(field.packed_offset as i64);
                member.path.insert(0, (ty, Step::Field(number as u32)));
            }
            spot
        };
        let after = fields.partition_point(|field| (field.offset as i64) <= offset.constant);
        if offset.terms.is_empty() {
            return after.checked_sub(1).map_or(Spot::Padding, in_field);
        }
        // The field that the constant points at, or a later one that is indexed from below zero.
        let mut fitting = (after.saturating_sub(1)..fields.len()).map(in_field);
        let Some(first) = fitting.find(|spot| !matches!(spot, Spot::Unknown)) else {
            return after.checked_sub(2).map_or(Spot::Unknown, in_field);
        };
        let is_rival = |other: Spot| match (&first, other) {
            (Spot::Member(first), Spot::Member(other)) => {
                first.ty == other.ty
                    && first.within == other.within
                    && first.packed_offset != other.packed_offset
            }
            _ => false,
        };
        if self.may_step_back && !self.has_rival.get() && fitting.any(is_rival) {
            self.has_rival.set(true);
        }
        first
    }
}
