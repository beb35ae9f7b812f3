//! The types of buffers as SPIR-V states them, with each member's offset in the IR and on the device.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderbox_container::spirv::StorageClass;
use shaderbox_ir::{Module, StructName, Symbol, Type, TypeId};

use crate::context::Context;
use crate::hlsl::{Field, Placement, Rule, Shape, content_type};
use crate::spirv::handles::Descriptor;
use crate::{Error, Result};

/// A type in a buffer, without its padding.
#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    /// A type with the same members, which a `getelementptr` indexes as an access chain does.
    pub plain: TypeId,
    /// The bytes from its start to the end of its last number, in the IR.
    pub extent: u64,
    pub has_16_bit_numbers: bool,
}

/// What a [`Node`] holds.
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

/// A member of a struct.
#[derive(Debug)]
pub struct Member {
    pub node: Rc<Node>,
    /// The offset in the IR.
    pub start: u64,
    /// The offset on the device.
    pub offset: u64,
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
    /// `None` for a type that holds nothing, or whose layout is lost.
    nodes: FxHashMap<(TypeId, Rule), Option<Rc<Node>>>,
    /// The nodes that [`Self::of`] gave.
    wholes: FxHashMap<TypeId, Rc<Node>>,
    line: u32,
}

impl<'a> Layouts<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, nodes: FxHashMap::default(), wholes: FxHashMap::default(), line: 0 }
    }

    /// All that is behind a buffer's handle, or in a variable, of type `ty`.
    pub fn of(&mut self, module: &mut Module, ty: TypeId, line: u32) -> Result<Rc<Node>> {
        if let Some(known) = self.wholes.get(&ty) {
            return Ok(Rc::clone(known));
        }
        self.line = line;
        let whole = self.whole(module, ty)?;
        Ok(Rc::clone(self.wholes.entry(ty).or_insert(whole)))
    }

    fn whole(&mut self, module: &mut Module, ty: TypeId) -> Result<Rc<Node>> {
        let is_uniform = matches!(module[ty], Type::Target(_))
            && Descriptor::of(module, ty, self.line)?.class() == StorageClass::Uniform;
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
        let placement = self.cx.placement(module, ty, rule);
        let node = match *self.cx.shape(module, ty) {
            Shape::Scalar if matches!(module[ty].bits(), Some(16 | 32 | 64)) => {
                Some(Node { kind: Kind::Scalar, plain: ty, extent: size, has_16_bit_numbers: size == 2 })
            }
            Shape::Scalar => return Err(self.refuse(module, ty, "use numbers of 16, 32 or 64 bits")),
            Shape::Sequence { len: 0, .. } => return Err(self.refuse(module, ty, "give the array a length")),
            Shape::Sequence { .. } if placement.lost.is_some() => None,
            Shape::Sequence { element, len, stride: step } => {
                self.node(module, element, rule)?.map(|element| match placement.column {
                    Some(lanes) => {
                        let column = Rc::new(vector(module, element, lanes, step));
                        sequence(module, column, len / lanes, lanes * step, placement.stride)
                    }
                    None if matches!(module[ty].lanes(), Some(2..=4)) => vector(module, element, len, step),
                    None => sequence(module, element, len, step, placement.stride),
                })
            }
            Shape::Struct(ref fields) => self.structure(module, ty, fields, &placement, rule)?,
        };
        Ok(self.nodes.entry((ty, rule)).or_insert(node.map(Rc::new)).clone())
    }

    /// Leaves out the fields whose place is lost, which nothing reads by now.
    fn structure(
        &mut self,
        module: &mut Module,
        ty: TypeId,
        fields: &[Field],
        placement: &Placement,
        rule: Rule,
    ) -> Result<Option<Node>> {
        let mut members = Vec::new();
        for (field, &offset) in fields.iter().zip(&placement.offsets) {
            let (Some(node), Ok(offset)) = (self.node(module, field.ty, rule)?, offset) else { continue };
            if !offset.is_multiple_of(self.cx.packing.align_of(module, field.ty)) {
                return Err(self.refuse(module, ty, "align each member as its numbers are"));
            }
            members.push(Member { node, start: field.offset, offset });
        }
        let Some(extent) = members.last().map(|last| last.start + last.node.extent) else { return Ok(None) };
        let plain = module.struct_type(&members.iter().map(|member| member.node.plain).collect::<Vec<_>>());
        let name = match &module[ty] {
            Type::Struct(body) if let StructName::Named(name) = body.name => Some(name),
            _ => None,
        };
        let has_16_bit_numbers = members.iter().any(|member| member.node.has_16_bit_numbers);
        Ok(Some(Node { kind: Kind::Struct { name, members }, plain, extent, has_16_bit_numbers }))
    }
}

/// Whether a handle is of a structured or byte-address buffer.
pub fn is_runtime_array(module: &Module, handle: TypeId) -> bool {
    let Type::Target(target) = &module[handle] else { return false };
    target.types.first().is_some_and(|&content| matches!(module[content], Type::Array(_, 0)))
}

fn sequence(module: &mut Module, element: Rc<Node>, count: u64, step: u64, stride: u64) -> Node {
    Node {
        plain: module.array_type(element.plain, count),
        extent: count.saturating_sub(1) * step + element.extent,
        has_16_bit_numbers: element.has_16_bit_numbers,
        kind: Kind::Sequence { element, count, step, stride },
    }
}

fn vector(module: &mut Module, lane: Rc<Node>, lanes: u64, step: u64) -> Node {
    Node { plain: module.vector_type(lane.plain, lanes as u32), ..sequence(module, lane, lanes, step, step) }
}
