//! RDEF's model to its bytes.
//!
//! FXC writes each block when it first needs it, and shares names and lists that it has written before.
//! vkd3d aligns every name, and shares only whole types.

use rustc_hash::FxHashMap;

use super::*;
use crate::dx::linked::{Writer, bytes_of, each, joined};
use crate::dx::wire::check_size;
use crate::limits::DEFAULT_VALUE_SIZE;
use crate::{Error, Result};

impl Reflection {
    pub(super) fn encode(&self, max_size: usize) -> Result<Vec<u8>> {
        let format = self.record_format.or(self.usual_format());
        let is_vkd3d = self.layout == Some(Layout::Vkd3d);
        let mut blocks =
            Blocks { writer: Writer::default(), format, is_vkd3d, max_size, types: FxHashMap::default() };
        blocks.needs(RecordFormat::D3D11, "InterfaceSlots", self.interface_slots != 0)?;
        let sizes = format.sizes();
        blocks.writer.reserve(sizes.header);

        let bindings = blocks.writer.aligned(&vec![0; self.bindings.len() * sizes.binding]);
        let records = each("Bindings", &self.bindings, |binding| blocks.binding(binding))?;
        blocks.fill(bindings, &records, sizes.binding);

        let buffers = blocks.writer.reserve(self.constant_buffers.len() * BUFFER_SIZE);
        let early_names = each("ConstantBuffers", &self.constant_buffers, |buffer| {
            is_vkd3d.then(|| blocks.name(&buffer.name)).transpose()
        })?;
        let mut early_names = early_names.into_iter();
        let records = each("ConstantBuffers", &self.constant_buffers, |buffer| {
            blocks.buffer(buffer, early_names.next().flatten())
        })?;
        blocks.fill(buffers, &records, BUFFER_SIZE);

        let creator = blocks.string(&self.creator).map_err(|error| error.in_key("Creator"))?;
        let target = joined(u16::from_le_bytes([self.minor_version, self.major_version]), self.shader_kind.0);
        let (buffer_count, binding_count) = (self.constant_buffers.len() as u32, self.bindings.len() as u32);
        let mut header = vec![buffer_count, buffers, binding_count, bindings, target, self.flags.0, creator];
        header.extend(format.header_extension());
        header.push(self.interface_slots);
        blocks.writer.fill(0, &header[..sizes.header / 4]);
        Ok(blocks.writer.finish_aligned())
    }
}

struct Blocks<'a> {
    writer: Writer,
    format: RecordFormat,
    is_vkd3d: bool,
    max_size: usize,
    /// The types so far.
    types: FxHashMap<&'a Type, u32>,
}

impl<'a> Blocks<'a> {
    /// Refuses a value that this generation of records has no place for.
    fn needs(&self, format: RecordFormat, key: &'static str, is_given: bool) -> Result<()> {
        if is_given && self.format < format {
            let model = if format == RecordFormat::D3D11 { "5.0" } else { "5.1" };
            return Err(Error::invalid(format!("RDEF holds this only from shader model {model}; remove it"))
                .in_key(key));
        }
        Ok(())
    }

    fn fill<const N: usize>(&mut self, offset: u32, records: &[[u32; N]], size: usize) {
        let words: Vec<u32> = records.iter().flat_map(|record| &record[..size / 4]).copied().collect();
        self.writer.fill(offset, &words);
    }

    fn string(&mut self, text: &Text) -> Result<u32> {
        if self.is_vkd3d { self.writer.aligned_string(text) } else { self.writer.shared_string(text) }
    }

    fn name(&mut self, name: &Text) -> Result<u32> {
        self.string(name).map_err(|error| error.in_key("Name"))
    }

    fn block(&mut self, words: &[u32]) -> u32 {
        if self.is_vkd3d {
            self.writer.aligned(&bytes_of(words))
        } else {
            self.writer.shared(bytes_of(words), Writer::aligned)
        }
    }

    fn binding(&mut self, binding: &Binding) -> Result<[u32; 10]> {
        self.needs(RecordFormat::D3D12, "Space", binding.space != 0)?;
        self.needs(RecordFormat::D3D12, "ID", binding.id.is_some())?;
        let Binding { input_type, return_type, dimension, bind_point, bind_count, flags, space, .. } =
            *binding;
        let (name, samples, id) =
            (self.name(&binding.name)?, binding.num_samples.cast_unsigned(), binding.id.unwrap_or(0));
        Ok([
            name,
            input_type.0,
            return_type.0,
            dimension.0,
            samples,
            bind_point,
            bind_count,
            flags.0,
            space,
            id,
        ])
    }

    fn buffer(&mut self, buffer: &'a ConstantBuffer, name: Option<u32>) -> Result<[u32; 6]> {
        let name = name.map_or_else(|| self.name(&buffer.name), Ok)?;
        let size = self.format.sizes().variable;
        let variables = self.writer.reserve(buffer.variables.len() * size);
        let records = each("Variables", &buffer.variables, |variable| self.variable(variable))?;
        self.fill(variables, &records, size);
        Ok([name, records.len() as u32, variables, buffer.size, buffer.flags.0, buffer.buffer_type.0])
    }

    fn variable(&mut self, variable: &'a Variable) -> Result<[u32; 10]> {
        let Variable { offset, size, flags, textures, samplers, .. } = *variable;
        self.needs(RecordFormat::D3D11, "Textures", textures != Slots::default())?;
        self.needs(RecordFormat::D3D11, "Samplers", samplers != Slots::default())?;
        let name = self.name(&variable.name)?;
        let value_type = self.value_type(&variable.value_type).map_err(|error| error.in_key("Type"))?;
        let default = variable.default_words()?.map_or(0, |words| self.block(&words));
        // Zeros fill a default value, so a short document can ask for much.
        check_size(default as usize, self.max_size).map_err(|error| error.in_key("Size"))?;
        let (texture, sampler) = (textures.start.cast_unsigned(), samplers.start.cast_unsigned());
        Ok([
            name,
            offset,
            size,
            flags.0,
            value_type,
            default,
            texture,
            textures.count,
            sampler,
            samplers.count,
        ])
    }

    fn value_type(&mut self, value: &'a Type) -> Result<u32> {
        if let Some(&offset) = self.types.get(value) {
            return Ok(offset);
        }
        let offset = self.new_type(value)?;
        self.types.insert(value, offset);
        Ok(offset)
    }

    fn inner_type(&mut self, key: &'static str, value: Option<&'a Type>) -> Result<u32> {
        self.needs(RecordFormat::D3D11, key, value.is_some())?;
        value.map_or(Ok(0), |value| self.value_type(value).map_err(|error| error.in_key(key)))
    }

    fn new_type(&mut self, value: &'a Type) -> Result<u32> {
        self.needs(RecordFormat::D3D11, "Name", value.name.is_some())?;
        self.needs(RecordFormat::D3D11, "Interfaces", !value.interfaces.is_empty())?;
        let name = value.name.as_ref().map_or(Ok(0), |name| self.name(name))?;
        let sub_type = self.inner_type("SubType", value.sub_type.as_deref())?;
        let base_class = self.inner_type("BaseClass", value.base_class.as_deref())?;
        let interfaces = each("Interfaces", &value.interfaces, |interface| self.value_type(interface))?;
        let interface_list = if interfaces.is_empty() { 0 } else { self.block(&interfaces) };
        let member_count = u16::try_from(value.members.len())
            .map_err(|_| Error::invalid("a structure has at most 65,535 members").in_key("Members"))?;
        let members = self.members(value)?;
        let record = [
            joined(value.class.0, value.base_type.0),
            joined(value.rows, value.columns),
            joined(value.elements, member_count),
            members,
            sub_type,
            base_class,
            interfaces.len() as u32,
            interface_list,
            name,
        ];
        Ok(self.writer.aligned(&bytes_of(&record[..self.format.sizes().value_type / 4])))
    }

    fn members(&mut self, value: &'a Type) -> Result<u32> {
        // A structure or an interface has a list even when it is empty.
        if value.members.is_empty() && !matches!(value.class, TypeClass::Struct | TypeClass::InterfaceClass) {
            return Ok(self.is_vkd3d.into());
        }
        let records = each("Members", &value.members, |member| {
            let name = self.name(&member.name)?;
            let value_type = self.value_type(&member.value_type).map_err(|error| error.in_key("Type"))?;
            Ok([name, value_type, member.offset])
        })?;
        Ok(self.block(records.as_flattened()))
    }
}

impl Variable {
    fn default_words(&self) -> Result<Option<Vec<u32>>> {
        let Some(numbers) = &self.default_value else { return Ok(None) };
        let mut words = each("DefaultValue", numbers, |number| number.word(self.value_type.base_type))?;
        let size = self.size as usize;
        if size > DEFAULT_VALUE_SIZE {
            return Err(Error::limit(format!(
                "a variable with a default value has at most {DEFAULT_VALUE_SIZE} bytes"
            ))
            .in_key("Size"));
        }
        if words.len() > size.div_ceil(4) {
            let message =
                format!("`DefaultValue` takes {} bytes; raise `Size` or shorten it", 4 * words.len());
            return Err(Error::invalid(message).in_key("Size"));
        }
        words.resize(size.div_ceil(4), 0);
        Ok(Some(words))
    }
}

impl Number {
    fn word(self, base_type: BaseType) -> Result<u32> {
        match self {
            Self::Float(value) => Ok(value.to_bits()),
            Self::Whole(value) if base_type.is_float() => Ok((value as f32).to_bits()),
            Self::Whole(value) => (u32::try_from(value).or(i32::try_from(value).map(i32::cast_unsigned)))
                .map_err(|_| Error::invalid(format!("{value} does not fit 32 bits"))),
        }
    }
}
