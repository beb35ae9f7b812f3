//! Mapping the IR's byte offsets back to members, and so to their offsets on the device.

use std::cell::Cell;

use shaderbox_ir::{Module, TypeId};

use super::{Address, Field, Lost, Rule, Shape, Sum};
use crate::context::Context;

/// The scalar member at an address.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its type.
    pub ty: TypeId,
    /// How many bytes into it the address lies.
    pub within: u64,
    /// Where the address lies on the device.
    pub offset: DeviceOffset,
}

/// An offset on the device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceOffset {
    /// This, with the indices of the IR's offset.
    Sum(Sum),
    /// One that no sum gives, as an index runs over the columns of a matrix.
    Uneven,
    /// One that the IR does not tell.
    Lost(Lost),
}

/// What lies at an address.
#[derive(Clone, Debug)]
pub enum Spot {
    /// A scalar.
    Member(Member),
    /// Padding, or nothing at all.
    Padding,
    /// The indices fit no member, or several that lie differently.
    Unknown,
}

impl Spot {
    /// The same spot as seen from further out, where it is `start` bytes on.
    fn moved_by(mut self, start: DeviceOffset) -> Self {
        if let Self::Member(Member { offset, .. }) = &mut self {
            match (&mut *offset, start) {
                (DeviceOffset::Sum(sum), DeviceOffset::Sum(start)) => {
                    sum.add_constant(start.constant);
                    sum.terms.extend(start.terms);
                }
                (DeviceOffset::Lost(_), _) | (_, DeviceOffset::Sum(_)) => {}
                (_, start) => *offset = start,
            }
        }
        self
    }
}

impl Context {
    /// What lies at `address`, whose root holds a `ty`.
    pub fn locate(&self, module: &Module, ty: TypeId, address: &Address) -> Spot {
        let (rule, may_step_back) = (address.rule(), address.may_step_back);
        let search = Search { cx: self, module, rule, may_step_back, has_rival: false.into() };
        let spot = search.within(ty, &address.offset);
        if search.has_rival.get() { Spot::Unknown } else { spot }
    }
}

struct Search<'a> {
    cx: &'a Context,
    module: &'a Module,
    rule: Rule,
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
            Shape::Scalar if is_fixed => Spot::Member(Member {
                ty,
                within: offset.constant as u64,
                offset: DeviceOffset::Sum(offset.clone()),
            }),
            Shape::Scalar | Shape::Sequence { stride: 0, .. } => Spot::Unknown,
            &Shape::Sequence { len, stride, .. } if is_fixed && offset.constant as u64 / stride >= len => {
                Spot::Padding
            }
            &Shape::Sequence { element, stride, .. } => {
                self.in_sequence(ty, element, stride.min(i32::MAX as u64) as i64, offset)
            }
            Shape::Struct(_) if offset.terms.iter().any(|term| term.stride.abs() == 1) => Spot::Unknown,
            Shape::Struct(fields) => self.in_struct(ty, fields, offset),
        }
    }

    /// The elements are `step` bytes apart in the IR.
    fn in_sequence(&self, ty: TypeId, element: TypeId, step: i64, offset: &Sum) -> Spot {
        // Nothing lies within a scalar, so steps of a byte must add up to whole elements.
        let is_scalar = self.module[element].member_count().is_none();
        let (start, rest) =
            offset.split(step, |term| (is_scalar && term.stride == 1) || term.stride % step == 0);

        let placement = self.cx.placement(self.module, ty, self.rule);
        let stride = placement.stride as i64;
        let start = match (placement.lost, placement.column.map(|lanes| lanes as i64 * step)) {
            (Some(lost), _) => DeviceOffset::Lost(lost),
            (_, Some(column)) if start.terms.is_empty() => {
                DeviceOffset::Sum(start.plus(start.constant / column * (stride - column)))
            }
            (_, None) if stride == step => DeviceOffset::Sum(start),
            (_, None) if start.moves_by(step as u64) => DeviceOffset::Sum(start.rescaled(step, stride)),
            _ => DeviceOffset::Uneven,
        };
        self.within(element, &rest).moved_by(start)
    }

    fn in_struct(&self, ty: TypeId, fields: &[Field], offset: &Sum) -> Spot {
        let placement = self.cx.placement(self.module, ty, self.rule);
        let in_field = |number: usize| {
            let start = match placement.offsets[number] {
                Ok(start) => DeviceOffset::Sum(Sum::default().plus(start as i64)),
                Err(lost) => DeviceOffset::Lost(lost),
            };
            let Field { ty, offset: start_in_ir } = fields[number];
            self.within(ty, &offset.plus((start_in_ir as i64).wrapping_neg())).moved_by(start)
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
                first.ty == other.ty && first.within == other.within && first.offset != other.offset
            }
            _ => false,
        };
        if self.may_step_back && !self.has_rival.get() && fitting.any(is_rival) {
            self.has_rival.set(true);
        }
        first
    }
}
