//! Where the members of a buffer lie on the device, which for both targets is as in DirectX.
//!
//! The IR's types say otherwise in three ways. LLVM may give a three-lane vector the room of four.
//! In a constant buffer, clang 22 aligns a vector to its whole size, and writes a matrix as a flat
//! array. What can be told from its types is put right, and the rest is marked as lost.

use std::rc::Rc;

use shaderbox_ir::{Module, Type, TypeId};

use super::{Field, Shape};
use crate::Target;
use crate::context::Context;

/// The bytes in a row of a constant buffer.
pub const ROW: u64 = 16;

/// How the offsets on the device follow from a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Each member is aligned as its scalars are: structured buffers and push constants.
    Packed,
    /// In rows of 16 bytes: constant buffers.
    Rows,
}

/// Why the place of something cannot be told, and the way out.
pub type Lost = &'static str;

const SHAPELESS_MATRIX: Lost = "\
    clang 22 drops the shape of a matrix in a constant buffer, so only a 3x3 or 4x4 one, and what comes \
    before any other, can be placed; declare an array of vectors instead";
const HIDDEN_PACKOFFSET: Lost = "\
    clang 22 takes a struct or array in this constant buffer for larger than it is, which hides the \
    packoffset after it; leave a row free there";
const TOO_LARGE: Lost = "this constant buffer is larger than 4 GiB; use a structured buffer";

/// A type on the device. Which fields count depends on its [`Shape`].
#[derive(Debug, Default)]
pub struct Placement {
    /// Its bytes; if something in it is lost, at least those that are not.
    pub size: u64,
    /// Why some of it, or all of a sequence, has no known place.
    pub lost: Option<Lost>,
    /// Whether everything in it lies where the IR has it.
    pub is_as_in_ir: bool,
    /// The offset of each field of a struct.
    pub offsets: Vec<Result<u64, Lost>>,
    /// Other offsets for its first fields, which `packoffset`s could give them in the same IR.
    pub packoffsets: Vec<u64>,
    /// The bytes from one element of a sequence to the next, or from one column to the next.
    pub stride: u64,
    /// The lanes in a column, if the sequence is a matrix with a gap after each.
    pub column: Option<u64>,
}

impl Context {
    /// Where the members of a type lie under `rule`.
    pub fn placement(&self, module: &Module, ty: TypeId, rule: Rule) -> Rc<Placement> {
        if let Some(known) = self.caches.placements.borrow().get(&(ty, rule)) {
            return Rc::clone(known);
        }
        let placement = Rc::new(Placer { cx: self, module, rule }.place(ty));
        self.caches.placements.borrow_mut().insert((ty, rule), Rc::clone(&placement));
        placement
    }
}

/// Where a member goes after `end` bytes: no vector straddles two rows, and an aggregate starts one.
fn place_in_rows(end: u64, size: u64, align: u64, is_aggregate: bool) -> u64 {
    let start = end.next_multiple_of(align);
    if is_aggregate || start % ROW + size > ROW { start.next_multiple_of(ROW) } else { start }
}

struct Placer<'a> {
    cx: &'a Context,
    module: &'a Module,
    rule: Rule,
}

impl Placer<'_> {
    fn inner(&self, ty: TypeId) -> Rc<Placement> {
        self.cx.placement(self.module, ty, self.rule)
    }

    fn size_in_ir(&self, ty: TypeId) -> u64 {
        self.cx.layout.store_size_of(self.module, ty)
    }

    fn place(&self, ty: TypeId) -> Placement {
        let mut placement = match *self.cx.shape(self.module, ty) {
            ref shape if self.rule == Rule::Rows && self.size_in_ir(ty) > u32::MAX.into() => {
                let count = if let Shape::Struct(fields) = shape { fields.len() } else { 0 };
                Placement {
                    lost: Some(TOO_LARGE),
                    offsets: vec![Err(TOO_LARGE); count],
                    ..Placement::default()
                }
            }
            Shape::Scalar => {
                Placement { size: self.size_in_ir(ty), is_as_in_ir: true, ..Placement::default() }
            }
            Shape::Sequence { element, len, stride } => self.sequence(ty, element, len, stride),
            Shape::Struct(ref fields) => self.structure(fields),
        };
        if self.rule == Rule::Packed {
            placement.size = self.cx.packing.size_of(self.module, ty);
        }
        placement.is_as_in_ir &= placement.lost.is_none();
        placement
    }

    /// An array or a vector of `len` elements that are `step` bytes apart in the IR.
    fn sequence(&self, ty: TypeId, element: TypeId, len: u64, step: u64) -> Placement {
        let inner = self.inner(element);
        // An array has each element in a row of its own, so scalars without one are lanes.
        let is_dense = step < ROW && self.module[element].member_count().is_none();
        let is_matrix = is_dense && len > 1 && matches!(self.module[ty], Type::Array(..));
        let stride = match self.rule {
            Rule::Packed => inner.size,
            Rule::Rows if is_matrix && self.cx.is_from_clang_22 => return self.matrix(len, step),
            Rule::Rows if is_dense => step,
            Rule::Rows => inner.size.next_multiple_of(ROW),
        };
        Placement {
            size: len.checked_sub(1).map_or(0, |most| most.saturating_mul(stride).saturating_add(inner.size)),
            lost: inner.lost,
            is_as_in_ir: inner.is_as_in_ir && (stride == step || len == 1),
            stride,
            ..Placement::default()
        }
    }

    /// A matrix of `len` numbers of `step` bytes. Only 9 and 16 are the product of just one shape.
    /// Each column starts a row; in a row-major matrix, read "row" for "column" here.
    fn matrix(&self, len: u64, step: u64) -> Placement {
        if !matches!(len, 9 | 16) {
            return Placement { lost: Some(SHAPELESS_MATRIX), ..Placement::default() };
        }
        let side = len.isqrt();
        let stride = (side * step).next_multiple_of(ROW);
        // For DXIL alone, DXC counts four bytes for each 16-bit number of the last column.
        let room = if matches!(self.cx.target, Target::Dxil(_)) { step.max(4) } else { step };
        let size = (side - 1) * stride + side * room;
        match stride == side * step {
            true => Placement { size, stride: step, is_as_in_ir: true, ..Placement::default() },
            false => Placement { size, stride, column: Some(side), ..Placement::default() },
        }
    }

    fn structure(&self, fields: &[Field]) -> Placement {
        let mut placement = match self.rule {
            Rule::Packed => {
                let types = Vec::from_iter(fields.iter().map(|field| field.ty));
                let offsets = self.cx.packing.offsets(self.module, &types).into_iter().take(fields.len());
                Placement { offsets: offsets.map(Ok).collect(), ..Placement::default() }
            }
            Rule::Rows => self.in_rows(fields),
        };
        placement.is_as_in_ir = true;
        for (field, &offset) in fields.iter().zip(&placement.offsets) {
            let inner = self.inner(field.ty);
            placement.size =
                offset.map_or(placement.size, |at| placement.size.max(at.saturating_add(inner.size)));
            placement.lost = placement.lost.or(offset.err()).or(inner.lost);
            placement.is_as_in_ir &= inner.is_as_in_ir && offset == Ok(field.offset);
        }
        placement
    }

    /// Padding that clang would not have made by itself shows that the fields have `packoffset`s.
    /// Without such a sign they are taken to have none.
    fn in_rows(&self, fields: &[Field]) -> Placement {
        let (meant, is_clangs_own) = self.meant_offsets(fields);
        if !(self.cx.is_from_clang_22 && is_clangs_own) {
            return Placement { offsets: self.stated_offsets(fields, &meant), ..Placement::default() };
        }
        // After a matrix that clang takes for smaller than it is, no `packoffset` can lie where clang meant.
        let has_room =
            |&at: &usize| at == 0 || meant[at - 1] + self.inner(fields[at - 1].ty).size <= meant[at];
        let packoffsets = (0..fields.len()).take_while(has_room).map(|at| meant[at]).collect();
        Placement { offsets: self.natural_offsets(fields), packoffsets, ..Placement::default() }
    }

    /// Where HLSL puts a `ty` that follows `end` bytes.
    fn after(&self, end: u64, ty: TypeId) -> u64 {
        let align = self.cx.packing.align_of(self.module, ty);
        place_in_rows(end, self.inner(ty).size, align, self.module[ty].is_aggregate())
    }

    /// Each field follows the one before, as long as that one's size is known.
    fn natural_offsets(&self, fields: &[Field]) -> Vec<Result<u64, Lost>> {
        let mut end = Ok(0);
        let place = |&Field { ty, .. }: &Field| {
            let (start, inner) = (self.after(end?, ty), self.inner(ty));
            end = inner.lost.map_or(Ok(start + inner.size), Err);
            Ok(start)
        };
        fields.iter().map(place).collect()
    }

    /// Each field lies where it was `meant` to. But if clang takes the one before for larger than
    /// it is, no padding shows a `packoffset` within the difference, and all later ones are off too.
    fn stated_offsets(&self, fields: &[Field], meant: &[u64]) -> Vec<Result<u64, Lost>> {
        let is_hidden = |at: usize| {
            let (before, start) = (fields[at - 1].ty, meant[at - 1]);
            meant[at] == start + self.size_in_ir(before)
                && self.after(start + self.inner(before).size, fields[at].ty) < meant[at]
        };
        let hidden =
            (1..fields.len()).find(|&at| self.cx.is_from_clang_22 && is_hidden(at)).unwrap_or(fields.len());
        meant
            .iter()
            .enumerate()
            .map(|(at, &start)| if at < hidden { Ok(start) } else { Err(HIDDEN_PACKOFFSET) })
            .collect()
    }

    /// Where clang meant each field to lie when it padded them, which was without LLVM's extra room
    /// for three-lane vectors; and whether it would have padded them so by itself.
    fn meant_offsets(&self, fields: &[Field]) -> (Vec<u64>, bool) {
        let (layout, module) = (&self.cx.layout, self.module);
        let (mut end_in_ir, mut end, mut is_clangs_own) = (0, 0, true);
        let meant = |&Field { ty, offset }: &Field| {
            let (start, size) = (end + (offset - end_in_ir), self.size_in_ir(ty));
            is_clangs_own &=
                start == place_in_rows(end, size, layout.align_of(module, ty), module[ty].is_aggregate());
            (end_in_ir, end) = (offset + layout.size_of(module, ty), start + size);
            start
        };
        (fields.iter().map(meant).collect(), is_clangs_own)
    }
}
