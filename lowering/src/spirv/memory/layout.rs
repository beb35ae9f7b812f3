//! Where the members of a buffer lie: in the IR, whose byte offsets name them, and on the device.
//!
//! The two differ. LLVM gives a three-lane vector the room of four, while buffers are laid out as
//! in DirectX, where it has the room of three.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderbox_container::spirv::StorageClass;
use shaderbox_ir::{Module, StructName, Symbol, Type, TypeId};

use crate::hlsl::{Field, ROW, Shape, content_type, place_in_rows};
use crate::pipeline::Context;
use crate::spirv::handles::Descriptor;
use crate::{Error, Result};

/// How the offsets on the device follow from a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Rule {
    /// Each member is aligned as its scalars are: structured buffers and push constants.
    Packed,
    /// In rows of 16 bytes, unless the padding shows `packoffset`: constant buffers.
    Rows,
}

/// A type in a buffer, without its padding.
#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    /// A type with the same members, which a `getelementptr` indexes as an access chain does.
    pub plain: TypeId,
    /// The bytes from its start to the end of its last number, in the IR.
    pub extent: u64,
    /// The same on the device.
    size: u64,
    pub has_16_bit_numbers: bool,
    /// Whether it is, or holds, a matrix in rows whose shape clang has dropped.
    pub is_shapeless: bool,
}

#[derive(Debug)]
pub enum Kind {
    Scalar,
    /// An array or a vector, whose elements are `step` bytes apart in the IR and `stride` on the
    /// device. A runtime array has a `count` of 0.
    Sequence {
        element: Rc<Node>,
        count: u64,
        step: u64,
        stride: u64,
    },
    Struct {
        name: Option<Symbol>,
        members: Vec<Member>,
    },
}

#[derive(Debug)]
pub struct Member {
    pub node: Rc<Node>,
    /// The offset in the IR.
    pub start: u64,
    /// The offset on the device.
    pub offset: u64,
    /// False if that depends on the shape of a matrix.
    pub is_placed: bool,
}

impl Node {
    /// Whether a struct lies anywhere within.
    pub fn has_struct(&self) -> bool {
        match &self.kind {
            Kind::Scalar => false,
            Kind::Sequence { element, .. } => element.has_struct(),
            Kind::Struct { .. } => true,
        }
    }

    /// Whether the byte at `offset` lies in a sequence that steps of `scale` bytes move along.
    pub fn is_indexed_by(&self, offset: u64, scale: i64) -> bool {
        match &self.kind {
            Kind::Scalar => false,
            Kind::Sequence { element, step, .. } => {
                scale.unsigned_abs().is_multiple_of(*step) || element.is_indexed_by(offset % step, scale)
            }
            Kind::Struct { members, .. } => member_at(members, offset)
                .is_some_and(|index| members[index].node.is_indexed_by(offset - members[index].start, scale)),
        }
    }
}

/// The member that holds the byte at `offset` in the IR.
pub fn member_at(members: &[Member], offset: u64) -> Option<usize> {
    let index = members.partition_point(|member| member.start <= offset).checked_sub(1)?;
    (offset - members[index].start < members[index].node.extent).then_some(index)
}

/// Lays out types, each once.
pub struct Layouts<'a> {
    cx: &'a Context,
    /// `None` for a type that holds nothing.
    nodes: FxHashMap<(TypeId, Rule), Option<Rc<Node>>>,
    line: u32,
}

impl<'a> Layouts<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, nodes: FxHashMap::default(), line: 0 }
    }

    /// All that is behind a buffer's handle, or in a variable, of type `ty`.
    pub fn of(&mut self, module: &mut Module, ty: TypeId, line: u32) -> Result<Rc<Node>> {
        self.line = line;
        let is_uniform = matches!(module[ty], Type::Target(_))
            && Descriptor::of(module, ty, line)?.class() == StorageClass::Uniform;
        let rule = if is_uniform { Rule::Rows } else { Rule::Packed };
        let content = match module[ty] {
            // A byte-address buffer holds words.
            Type::Target(_) if content_type(module, ty) == Some(TypeId::I8) => TypeId::I32,
            Type::Target(_) => content_type(module, ty).unwrap_or(TypeId::VOID),
            _ => ty,
        };
        let node =
            self.node(module, content, rule)?.ok_or_else(|| self.refuse(module, ty, "it has no members"))?;
        if !is_runtime_array(module, ty) {
            return Ok(node);
        }
        if is_uniform {
            return Err(self.refuse(module, ty, "a constant buffer has a fixed size; use a structured one"));
        }
        let (step, stride) =
            (self.cx.layout.size_of(module, content), self.cx.packing.size_of(module, content));
        Ok(Rc::new(Node { extent: u64::MAX, ..sequence(module, node, 0, step, stride) }))
    }

    fn refuse(&self, module: &Module, ty: TypeId, reason: &str) -> Error {
        Error::unsupported(self.line, format!("a buffer cannot hold `{}`: {reason}", module.type_text(ty)))
    }

    fn node(&mut self, module: &mut Module, ty: TypeId, rule: Rule) -> Result<Option<Rc<Node>>> {
        if let Some(known) = self.nodes.get(&(ty, rule)) {
            return Ok(known.clone());
        }
        let size = self.cx.layout.size_of(module, ty);
        if size > i32::MAX as u64 {
            return Err(self.refuse(module, ty, "it is larger than 2 GiB"));
        }
        let node = match *self.cx.shape(module, ty) {
            Shape::Scalar if matches!(module[ty].bits(), Some(16 | 32 | 64)) => Some(Node {
                kind: Kind::Scalar,
                plain: ty,
                extent: size,
                size,
                has_16_bit_numbers: size == 2,
                is_shapeless: false,
            }),
            Shape::Scalar => return Err(self.refuse(module, ty, "use numbers of 16, 32 or 64 bits")),
            Shape::Sequence { len: 0, .. } => return Err(self.refuse(module, ty, "give the array a length")),
            Shape::Sequence { element, len, stride } => self
                .node(module, element, rule)?
                .map(|inner| self.array(module, ty, inner, (len, stride), rule)),
            Shape::Struct(ref fields) => self.structure(module, ty, fields, rule)?,
        };
        Ok(self.nodes.entry((ty, rule)).or_insert(node.map(Rc::new)).clone())
    }

    /// An array or a vector of `len` elements that are `step` bytes apart in the IR.
    fn array(
        &self,
        module: &mut Module,
        ty: TypeId,
        inner: Rc<Node>,
        (len, step): (u64, u64),
        rule: Rule,
    ) -> Node {
        // Scalars without a row each are the lanes of a vector or a matrix.
        let is_dense = matches!(inner.kind, Kind::Scalar) && step < ROW;
        let stride = match rule {
            Rule::Packed => self.cx.packing.size_of(module, ty) / len,
            Rule::Rows if is_dense => step,
            Rule::Rows => inner.size.next_multiple_of(ROW),
        };
        let is_matrix = rule == Rule::Rows && is_dense && len > 1 && module[ty].is_aggregate();
        let mut node = sequence(module, inner, len, step, stride);
        node.is_shapeless |= self.cx.is_from_clang_22 && is_matrix && !(len == 16 && step >= 4);
        Node { plain: if matches!(module[ty].lanes(), Some(2..=4)) { ty } else { node.plain }, ..node }
    }

    /// The offsets that `packoffset` gave the fields of a constant buffer, unless clang would have
    /// padded them so anyway. Its own padding aligns a vector to its whole size, as HLSL does not.
    fn stated_offsets(&self, module: &Module, fields: &[Field]) -> Option<Vec<u64>> {
        let (layout, mut is_stated) = (&self.cx.layout, !self.cx.is_from_clang_22);
        let (mut end_in_ir, mut end) = (0, 0);
        let offset = |&Field { ty, offset, .. }: &Field| {
            let (start, size) = (end + (offset - end_in_ir), layout.store_size_of(module, ty));
            is_stated |=
                start != place_in_rows(end, size, layout.align_of(module, ty), module[ty].is_aggregate());
            (end_in_ir, end) = (offset + layout.size_of(module, ty), start + size);
            start
        };
        let offsets = fields.iter().map(offset).collect();
        is_stated.then_some(offsets)
    }

    fn structure(
        &mut self,
        module: &mut Module,
        ty: TypeId,
        fields: &[Field],
        rule: Rule,
    ) -> Result<Option<Node>> {
        let stated = if rule == Rule::Rows { self.stated_offsets(module, fields) } else { None };
        let (mut members, mut size) = (Vec::new(), 0);
        let mut is_shapeless = false;
        for (index, field) in fields.iter().enumerate() {
            let Some(node) = self.node(module, field.ty, rule)? else { continue };
            let align = self.cx.packing.align_of(module, field.ty);
            let offset = match (rule, &stated) {
                (Rule::Packed, _) => field.packed_offset,
                (Rule::Rows, Some(offsets)) if offsets[index].is_multiple_of(align) => offsets[index],
                (Rule::Rows, Some(_)) => {
                    return Err(self.refuse(module, ty, "align each member as its numbers are"));
                }
                (Rule::Rows, None) => place_in_rows(size, node.size, align, module[field.ty].is_aggregate()),
            };
            size = offset + node.size;
            let is_placed = !is_shapeless || stated.is_some();
            is_shapeless |= node.is_shapeless;
            members.push(Member { node, start: field.offset, offset, is_placed });
        }
        let Some(extent) = members.last().map(|last| last.start + last.node.extent) else { return Ok(None) };
        let plain = module.struct_type(&members.iter().map(|member| member.node.plain).collect::<Vec<_>>());
        let name = match &module[ty] {
            Type::Struct(body) if let StructName::Named(name) = body.name => Some(name),
            _ => None,
        };
        let has_16_bit_numbers = members.iter().any(|member| member.node.has_16_bit_numbers);
        Ok(Some(Node {
            kind: Kind::Struct { name, members },
            plain,
            extent,
            size,
            has_16_bit_numbers,
            is_shapeless,
        }))
    }
}

fn is_runtime_array(module: &Module, handle: TypeId) -> bool {
    let Type::Target(target) = &module[handle] else { return false };
    target.types.first().is_some_and(|&content| matches!(module[content], Type::Array(_, 0)))
}

fn sequence(module: &mut Module, element: Rc<Node>, count: u64, step: u64, stride: u64) -> Node {
    let before_last = count.saturating_sub(1);
    Node {
        plain: module.array_type(element.plain, count),
        extent: before_last * step + element.extent,
        size: before_last * stride + element.size,
        is_shapeless: element.is_shapeless,
        has_16_bit_numbers: element.has_16_bit_numbers,
        kind: Kind::Sequence { element, count, step, stride },
    }
}
