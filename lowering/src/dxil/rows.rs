//! Where the members of a constant buffer lie.
//!
//! The IR's types say so, but clang 22 gets two things wrong: it aligns a vector to its whole
//! size, and it leaves the padding out of a matrix. What can be told from its types is put right,
//! and reading the rest is an error.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderbox_ir::{Module, Type, TypeId};

use crate::hlsl::{Address, Field, ROW, Shape, Spot, Step, Sum, Term, UNPADDED_MATRIX, place_in_rows};
use crate::pipeline::Context;

const MISALIGNED: &str = "clang 22 places this member of a constant buffer where HLSL does not, unless by \
                          packoffset; give the members a packoffset, or declare a member in each gap";

/// A type as HLSL packs it. What depends on the shape of a matrix is `None`.
struct Packed {
    size: Option<u64>,
    /// The offsets of a struct's fields.
    offsets: Vec<Option<u64>>,
    /// Whether clang would pad a struct's fields so by itself, without `packoffset`.
    is_clangs_own: bool,
}

/// Packs types, each once.
#[derive(Default)]
pub(super) struct Rows(FxHashMap<TypeId, Rc<Packed>>);

impl Rows {
    /// The offset on the device of the scalar at `address`, in a buffer that holds a `content`.
    pub fn offset(
        &mut self,
        cx: &Context,
        module: &Module,
        content: TypeId,
        address: Address,
    ) -> Result<Sum, &'static str> {
        if !cx.is_from_clang_22 {
            return Ok(address.offset);
        }
        let whole = self.packed(cx, module, content);
        let Spot::Member(member) = cx.locate(module, content, &address) else {
            let is_unmoved = whole.size == Some(cx.layout.size_of(module, content));
            return if is_unmoved { Ok(address.offset) } else { Err(MISALIGNED) };
        };
        let mut sum = Sum { constant: member.within as i64, ..Sum::default() };
        for (ty, step) in member.path {
            let packed = self.packed(cx, module, ty);
            match (&*cx.shape(module, ty), step) {
                (Shape::Struct(fields), Step::Field(number)) => {
                    let (stated, natural) = (fields[number as usize].offset, packed.offsets[number as usize]);
                    // Only the buffer's own members can have a `packoffset`.
                    sum.add_constant(match natural {
                        _ if ty == content && !whole.is_clangs_own => stated,
                        None => return Err(UNPADDED_MATRIX),
                        Some(natural) if ty == content && natural != stated => return Err(MISALIGNED),
                        Some(natural) => natural,
                    } as i64);
                }
                (&Shape::Sequence { element, .. }, Step::Element { index, unit }) => {
                    let size =
                        packed.size.and(self.packed(cx, module, element).size).ok_or(UNPADDED_MATRIX)?;
                    let stride = if unit < ROW { unit } else { size.next_multiple_of(ROW) };
                    let scaled = |bytes: i64| match stride == unit {
                        true => bytes,
                        false => (bytes / unit as i64).wrapping_mul(stride as i64),
                    };
                    sum.add_constant(scaled(index.constant));
                    sum.terms.extend(index.terms.iter().map(|it| Term { stride: scaled(it.stride), ..*it }));
                }
                _ => {}
            }
        }
        Ok(sum)
    }

    fn packed(&mut self, cx: &Context, module: &Module, ty: TypeId) -> Rc<Packed> {
        if let Some(known) = self.0.get(&ty) {
            return Rc::clone(known);
        }
        let sized = |size| Packed { size, offsets: Vec::new(), is_clangs_own: true };
        let size = cx.layout.store_size_of(module, ty);
        let packed = match *cx.shape(module, ty) {
            _ if size > u32::MAX.into() => sized(None),
            Shape::Struct(ref fields) => self.pack_fields(cx, module, fields),
            // An array has each element in a row of its own, so this is a matrix.
            Shape::Sequence { len: len @ 2.., stride: stride @ ..ROW, .. }
                if matches!(module[ty], Type::Array(..)) =>
            {
                sized((len == 16 && stride >= 4).then_some(size))
            }
            Shape::Sequence { element, len, .. } if module[ty].is_aggregate() => {
                let last = self.packed(cx, module, element).size;
                sized(last.map(|last| len.saturating_sub(1) * last.next_multiple_of(ROW) + last))
            }
            _ => sized(Some(size)),
        };
        Rc::clone(self.0.entry(ty).or_insert(Rc::new(packed)))
    }

    fn pack_fields(&mut self, cx: &Context, module: &Module, fields: &[Field]) -> Packed {
        let mut packed = Packed { size: Some(0), offsets: Vec::new(), is_clangs_own: true };
        let mut end_in_ir = 0;
        for &Field { ty, offset, .. } in fields {
            let (is_aggregate, size_in_ir) = (module[ty].is_aggregate(), cx.layout.store_size_of(module, ty));
            let clangs = place_in_rows(end_in_ir, size_in_ir, cx.layout.align_of(module, ty), is_aggregate);
            packed.is_clangs_own &= offset == clangs;
            end_in_ir = offset + size_in_ir;
            let align = cx.layout.align_of(module, module.scalar_type(ty));
            let start = packed.size.map(|end| place_in_rows(end, size_in_ir, align, is_aggregate));
            packed.offsets.push(start);
            packed.size = start.zip(self.packed(cx, module, ty).size).map(|(start, size)| start + size);
        }
        packed
    }
}
