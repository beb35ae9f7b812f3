//! The variables and types of buffers and images, and the operations on their handles.

use shaderbox_container::dxil::Resource;
use shaderbox_container::spirv::{
    Capability, Decoration, Dim, Id, ImageFormat, Op, Scope, Section, StorageClass,
};
use shaderbox_ir::{CastOp, Inst, TypeId, Value};

use super::access::Place;
use super::types::Scalar;
use super::{Ids, VariableKey, Writer};
use crate::Result;
use crate::hlsl::{Handle, content_type, unknown_call};
use crate::limits::MAX_STRUCT_MEMBERS;
use crate::spirv::handles::{Descriptor, Image};
use crate::spirv::memory::{Kind, Node};

/// A `Block` is a struct, so other content is the only member of one.
fn is_wrapped(content: &Node) -> bool {
    !matches!(content.kind, Kind::Struct { .. })
}

impl<'a> Writer<'a> {
    /// What lies in a buffer or an interface variable of type `ty`.
    pub(super) fn content(&self, ty: TypeId) -> Result<&'a Node> {
        match self.layouts.get(&ty) {
            Some(Ok(node)) => Ok(node),
            Some(Err(fault)) => Err(self.error(fault.message())),
            None => Err(self.error("this needs the handle of a buffer")),
        }
    }

    /// The type of a part of a buffer, with its offsets and strides.
    fn laid_out_type(&mut self, node: &Node) -> Result<Id> {
        if !self.module[node.plain].is_aggregate() {
            return self.value_type(node.plain);
        }
        if let Some(&known) = self.shared.laid_out.get(&std::ptr::from_ref(node)) {
            return Ok(known);
        }
        let id = self.new_aggregate(node)?;
        self.shared.laid_out.insert(node, id);
        Ok(id)
    }

    fn new_aggregate(&mut self, node: &Node) -> Result<Id> {
        Ok(match &node.kind {
            Kind::Scalar => self.value_type(node.plain)?,
            Kind::Sequence { element, count, stride, .. } => {
                let mut operands = Ids::from_slice(&[self.laid_out_type(element)?]);
                operands.extend((*count > 0).then(|| self.word(*count as u32)));
                let op = if *count > 0 { Op::TypeArray } else { Op::TypeRuntimeArray };
                let id = self.shared.out.define(Section::Globals, op, None, &operands);
                self.shared.out.decorate(id, Decoration::ArrayStride, &[*stride as u32]);
                id
            }
            Kind::Struct { name, members } => {
                let id = self.new_struct(members.iter().map(|member| (&*member.node, member.offset)))?;
                self.name(id, self.module.bytes(*name));
                id
            }
        })
    }

    fn new_struct<'n>(&mut self, members: impl Iterator<Item = (&'n Node, u64)>) -> Result<Id> {
        let (id, mut types) = (self.shared.out.id(), Vec::new());
        for ((node, offset), number) in members.zip(0..) {
            types.push(self.laid_out_type(node)?);
            self.shared.out.decorate_member(id, number, Decoration::Offset, &[offset as u32]);
        }
        if types.len() > MAX_STRUCT_MEMBERS {
            return Err(
                self.error(format!("SPIR-V allows {MAX_STRUCT_MEMBERS} members in a struct; use an array"))
            );
        }
        self.shared.out.push(Section::Globals, Op::TypeStruct, &[&[id], &types]);
        Ok(id)
    }

    /// The `Block` for a buffer or the push constants, by the type of its handle or variable.
    pub(super) fn block_type(&mut self, ty: TypeId, class: StorageClass, writable: bool) -> Result<Id> {
        if let Some(&known) = self.shared.blocks.get(&ty) {
            return Ok(known);
        }
        let content = self.content(ty)?;
        let (id, members) = match &content.kind {
            Kind::Struct { members, .. } => (self.new_aggregate(content)?, members.len() as u32),
            _ => (self.new_struct([(content, 0)].into_iter())?, 1),
        };
        self.shared.out.decorate(id, Decoration::Block, &[]);
        if class == StorageClass::StorageBuffer {
            self.require_before(3, "SPV_KHR_storage_buffer_storage_class");
            for member in (0..members).filter(|_| !writable) {
                self.shared.out.decorate_member(id, member, Decoration::NonWritable, &[]);
            }
        }
        if content.has_16_bit_numbers {
            self.require(match class {
                StorageClass::StorageBuffer => Capability::StorageBuffer16BitAccess,
                StorageClass::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StoragePushConstant16,
            });
        }
        self.shared.blocks.insert(ty, id);
        Ok(id)
    }

    /// Moves `place`, which is a `Block`, to what that holds.
    pub(super) fn enter_block(&mut self, place: &mut Place, ty: TypeId) -> Result<&'a Node> {
        let content = self.content(ty)?;
        place.chain.extend(is_wrapped(content).then(|| self.word(0)));
        Ok(content)
    }

    pub(super) fn sampled_scalar(&self, image: Image) -> Result<Scalar> {
        let scalar = self.shape(image.sampled)?.scalar;
        Ok(if image.signed { Scalar::Signed(scalar.bits()) } else { scalar })
    }

    /// The type of one descriptor.
    fn descriptor_type(&mut self, ty: TypeId, descriptor: Descriptor) -> Result<Id> {
        match descriptor {
            Descriptor::Buffer { class, writable } => self.block_type(ty, class, writable),
            Descriptor::Image(image @ Image { dim, depth, writable, format, .. }) => {
                image.capabilities().for_each(|capability| self.require(capability));
                let sampled = self.shape_type(self.sampled_scalar(image)?);
                let operands = [sampled, dim.0, depth, 0, 0, 1 + u32::from(writable), format.0];
                Ok(self.shared.out.intern(Op::TypeImage, None, &operands))
            }
        }
    }

    fn resource_variable(&mut self, resource: &Resource, class: StorageClass, single: Id) -> Id {
        let ty = match resource.size {
            1 => single,
            Resource::UNBOUNDED => {
                self.require(Capability::RuntimeDescriptorArray);
                self.shared.out.intern(Op::TypeRuntimeArray, None, &[single])
            }
            size => {
                let size = self.word(size);
                self.shared.out.intern(Op::TypeArray, None, &[single, size])
            }
        };
        let variable = self.declare_variable(class, ty, None);
        self.shared.out.decorate(variable, Decoration::DescriptorSet, &[resource.space]);
        self.shared.out.decorate(variable, Decoration::Binding, &[resource.lower_bound]);
        self.name(variable, &resource.name);
        variable
    }

    /// The way to the descriptor that `handle` stands for, and the descriptor's type.
    pub(super) fn descriptor(&mut self, handle: Value) -> Result<(Place, Descriptor, Id)> {
        if let Some(known) = self.descriptors.get(&handle) {
            return Ok(known.clone());
        }
        let ty = self.body.type_of(self.module, handle);
        let descriptor = Descriptor::of(self.module, ty, self.line)?;
        let binding = self.resources.binding_of(self.entry.function, handle);
        let (Some(binding), Some(element)) = (binding, Handle::of(self.cx, self.module, self.body, handle))
        else {
            return Err(
                self.error("cannot tell which resource this is; give it a constant set, binding and size")
            );
        };
        let resource = &self.resources.bindings()[binding].resource;
        let (class, single) = (descriptor.class(), self.descriptor_type(ty, descriptor)?);
        let key = VariableKey::Resource {
            set: resource.space,
            binding: resource.lower_bound,
            size: resource.size,
            ty,
        };
        let variable =
            self.variable(key, class, |this| Ok(this.resource_variable(resource, class, single)))?;
        let mut place = Place::at(variable, class);
        match self.module.int_value(element.index) {
            Some(index) if index >= resource.size.into() => {
                let size = resource.size;
                return Err(self.error(format!(
                    "this is element {index} of an array of {size} resources; enlarge the array"
                )));
            }
            _ if resource.size == 1 => {}
            Some(index) => place.chain.push(self.word(index as u32)),
            None => {
                let [dynamic, non_uniform] = descriptor.indexing();
                self.require(dynamic);
                let mut index = self.value(element.index)?;
                if element.non_uniform {
                    [Capability::ShaderNonUniform, non_uniform].into_iter().for_each(|it| self.require(it));
                    (place.non_uniform, index) = (true, self.emit(Op::CopyObject, Scalar::WORD, &[index]));
                    self.mark(&place, index);
                }
                place.chain.push(index);
            }
        }
        if !place.non_uniform {
            self.descriptors.insert(handle, (place.clone(), descriptor, single));
        }
        Ok((place, descriptor, single))
    }

    /// Loads the image that a call's first argument stands for.
    fn image(&mut self, call: &Inst) -> Result<(Id, Image)> {
        let (place, Descriptor::Image(image), ty) = self.descriptor(call.operands[0])? else {
            return Err(unknown_call(self.cx, self.module, call));
        };
        let pointer = self.pointer(&place, ty);
        let loaded = self.emit_typed(Op::Load, ty, &[pointer]);
        self.mark(&place, loaded);
        Ok((loaded, image))
    }

    pub(super) fn read_texel(&mut self, call: &Inst) -> Result<Id> {
        let ((id, image), index) = (self.image(call)?, self.value(call.operands[1])?);
        if image.writable && image.format == ImageFormat::Unknown {
            self.require(Capability::StorageImageReadWithoutFormat);
        }
        let sampled = self.sampled_scalar(image)?.times(4);
        let texel =
            self.emit(if image.writable { Op::ImageRead } else { Op::ImageFetch }, sampled, &[id, index]);
        Ok(self.cast(CastOp::Bitcast, texel, sampled, self.shape(call.ty)?))
    }

    pub(super) fn write_texel(&mut self, call: &Inst) -> Result<()> {
        let ((id, image), index) = (self.image(call)?, self.value(call.operands[1])?);
        if image.format == ImageFormat::Unknown {
            self.require(Capability::StorageImageWriteWithoutFormat);
        }
        let (value, shape) = (self.value(call.operands[2])?, self.shape_of(call.operands[2])?);
        let texel = self.cast(CastOp::Bitcast, value, shape, self.sampled_scalar(image)?.times(shape.lanes));
        self.statement(Op::ImageWrite, &[id, index, texel]);
        Ok(())
    }

    /// The number of texels or elements; of bytes, for a byte-address buffer.
    pub(super) fn dimensions(&mut self, call: &Inst) -> Result<Id> {
        let ty = self.body.type_of(self.module, call.operands[0]);
        if let Descriptor::Image(_) = Descriptor::of(self.module, ty, self.line)? {
            self.require(Capability::ImageQuery);
            let (id, image) = self.image(call)?;
            if image.writable || image.dim == Dim::Buffer {
                return Ok(self.emit(Op::ImageQuerySize, Scalar::WORD, &[id]));
            }
            let level = self.word(0);
            return Ok(self.emit(Op::ImageQuerySizeLod, Scalar::WORD, &[id, level]));
        }
        let (place, _, block) = self.descriptor(call.operands[0])?;
        if !matches!(self.content(ty)?.kind, Kind::Sequence { count: 0, .. }) {
            return Err(unknown_call(self.cx, self.module, call));
        }
        let pointer = self.pointer(&place, block);
        let length = self.emit(Op::ArrayLength, Scalar::WORD, &[pointer, 0]);
        if content_type(self.module, ty) != Some(TypeId::I8) {
            return Ok(length);
        }
        let word_size = self.word(4);
        Ok(self.emit(Op::IMul, Scalar::WORD, &[length, word_size]))
    }

    /// Gives the count before an increment, and the count after a decrement.
    pub(super) fn update_counter(&mut self, call: &Inst) -> Result<Id> {
        let ty = self.body.type_of(self.module, call.operands[0]);
        let (mut place, descriptor, _) = self.descriptor(call.operands[0])?;
        let is_counter = descriptor.is_writable() && self.enter_block(&mut place, ty)?.plain == TypeId::I32;
        let Some(step) = self.module.signed_value(call.operands[1]).filter(|_| is_counter) else {
            return Err(self.error("this needs a counter's handle and a constant step, as clang 22 gives it"));
        };
        let word = self.shape_type(Scalar::WORD);
        let pointer = self.pointer(&place, word);
        let [scope, relaxed, step_id] = [Scope::Device.0, 0, step as u32].map(|it| self.word(it));
        let before = self.emit(Op::AtomicIAdd, Scalar::WORD, &[pointer, scope, relaxed, step_id]);
        Ok(if step < 0 { self.emit(Op::IAdd, Scalar::WORD, &[before, step_id]) } else { before })
    }
}
