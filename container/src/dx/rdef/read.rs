//! RDEF's bytes to its model.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::*;
use crate::dx::FourCc;
use crate::dx::linked::{halves, words};
use crate::limits::TYPE_NESTING;
use crate::{Error, Result};

impl Reflection {
    pub(super) fn decode(reader: Reader<'_>) -> Result<Self> {
        let [buffer_count, buffers, binding_count, bindings, target, flags, creator] = reader.words(0)?;
        let [extension @ .., interface_slots] = reader.words::<8>(28).unwrap_or_default();
        let longer = [RecordFormat::D3D11, RecordFormat::D3D12]
            .into_iter()
            .find(|format| format.header_extension() == extension);
        let format = longer.unwrap_or(RecordFormat::D3D10);
        let records = Records { reader, format, copies: RefCell::default() };
        let (reader, sizes) = (&records.reader, format.sizes());

        let [minor_version, major_version, ..] = target.to_le_bytes();
        let creator = reader.string(creator)?;
        let mut reflection = Self {
            major_version,
            minor_version,
            shader_kind: Target(halves(target).1),
            flags: CompileFlags(flags),
            interface_slots: longer.map_or(0, |_| interface_slots),
            record_format: Computed::Auto,
            layout: creator.starts_with(b"vkd3d").then_some(Layout::Vkd3d),
            creator,
            bindings: reader
                .table(bindings, binding_count, sizes.binding, |record| records.binding(record))?,
            constant_buffers: reader
                .table(buffers, buffer_count, BUFFER_SIZE, |record| records.buffer(record))?,
        };
        reflection.record_format = Computed::read(format, reflection.usual_format());
        Ok(reflection)
    }
}

/// The bytes of a part after `edit` has seen each binding's class, space and first register.
///
/// Nothing else moves, so this also serves a part that is not laid out as FXC's are.
pub fn rebind(part: &[u8], edit: impl Fn(ResourceClass, &mut u32, &mut u32)) -> Result<Vec<u8>> {
    const BIND_POINT: usize = 20;
    const SPACE: usize = 32;
    let reflection = Reflection::from_bytes(FourCc::RDEF, part)?;
    let size = reflection.record_format.known().map_or(SPACE, |format| format.sizes().binding);
    let [_, _, _, offset] = words(part);
    let mut part = part.to_vec();
    let records = part.get_mut(offset as usize..).unwrap_or_default().chunks_mut(size);
    for (record, mut binding) in records.zip(reflection.bindings) {
        edit(binding.input_type.class(), &mut binding.space, &mut binding.bind_point);
        for (at, value) in [(BIND_POINT, binding.bind_point), (SPACE, binding.space)] {
            if let Some(field) = record.get_mut(at..at + 4) {
                field.copy_from_slice(&value.to_le_bytes());
            }
        }
    }
    Ok(part)
}

struct Records<'a> {
    reader: Reader<'a>,
    format: RecordFormat,
    /// For the bytes of each type's record, the offsets that hold them, numbered as they were met.
    copies: RefCell<FxHashMap<&'a [u8], FxHashMap<u32, u32>>>,
}

impl<'a> Records<'a> {
    fn copy_number(&self, record: &'a [u8], offset: u32) -> u32 {
        let mut copies = self.copies.borrow_mut();
        let offsets = copies.entry(record).or_default();
        let next = offsets.len() as u32;
        *offsets.entry(offset).or_insert(next)
    }

    fn binding(&self, record: &[u8]) -> Result<Binding> {
        let [name, input_type, return_type, dimension, samples, bind_point, bind_count, flags, space, id] =
            words(record);
        Ok(Binding {
            name: self.reader.string(name)?,
            input_type: InputType(input_type),
            return_type: ReturnType(return_type),
            dimension: Dimension(dimension),
            num_samples: samples.cast_signed(),
            space,
            bind_point,
            bind_count,
            id: (self.format == RecordFormat::D3D12).then_some(id),
            flags: InputFlags(flags),
        })
    }

    fn buffer(&self, record: &[u8]) -> Result<ConstantBuffer> {
        let [name, count, variables, size, flags, buffer_type] = words(record);
        Ok(ConstantBuffer {
            name: self.reader.string(name)?,
            buffer_type: BufferType(buffer_type),
            size,
            flags: BufferFlags(flags),
            variables: self
                .reader
                .table(variables, count, self.format.sizes().variable, |record| self.variable(record))?,
        })
    }

    fn variable(&self, record: &[u8]) -> Result<Variable> {
        let [name, offset, size, flags, value_type, default, texture, textures, sampler, samplers] =
            words(record);
        let slots = |start: u32, count| match self.format {
            RecordFormat::D3D10 => Slots::default(),
            _ => Slots { start: start.cast_signed(), count },
        };
        let value_type = self.value_type(value_type, 0)?;
        let number = |record| Ok(Number::of(words::<1>(record)[0], value_type.base_type));
        Ok(Variable {
            name: self.reader.string(name)?,
            offset,
            size,
            flags: VariableFlags(flags),
            default_value: (default != 0)
                .then(|| self.reader.table(default, size.div_ceil(4), 4, number))
                .transpose()?,
            value_type,
            textures: slots(texture, textures),
            samplers: slots(sampler, samplers),
        })
    }

    fn value_type(&self, offset: u32, depth: usize) -> Result<Type> {
        if depth > TYPE_NESTING {
            return Err(Error::limit(format!("types nest more than {TYPE_NESTING} deep")));
        }
        let record = self.reader.slice(offset, self.format.sizes().value_type)?;
        let [kinds, shape, counts, members, sub_type, base_class, interface_count, interfaces, name] =
            words(record);
        let ((class, base_type), (rows, columns), (elements, member_count)) =
            (halves(kinds), halves(shape), halves(counts));
        let inner = |offset| self.value_type(offset, depth + 1);
        let optional = |offset| (offset != 0).then(|| inner(offset).map(Box::new)).transpose();
        let member = |record| {
            let [name, value_type, offset] = words(record);
            Ok(Member { name: self.reader.string(name)?, offset, value_type: inner(value_type)? })
        };
        Ok(Type {
            name: (name != 0).then(|| self.reader.string(name)).transpose()?,
            class: TypeClass(class),
            base_type: BaseType(base_type),
            rows,
            columns,
            elements,
            copy: self.copy_number(record, offset),
            sub_type: optional(sub_type)?,
            base_class: optional(base_class)?,
            interfaces: self
                .reader
                .table(interfaces, interface_count, 4, |record| inner(words::<1>(record)[0]))?,
            members: self.reader.table(members, member_count.into(), MEMBER_SIZE, member)?,
        })
    }
}

impl Number {
    fn of(word: u32, base_type: BaseType) -> Self {
        match base_type {
            _ if base_type.is_float() => Self::Float(f32::from_bits(word)),
            BaseType::Int | BaseType::Min12Int | BaseType::Min16Int => Self::Whole(word.cast_signed().into()),
            _ => Self::Whole(word.into()),
        }
    }
}
