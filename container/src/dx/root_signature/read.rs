//! Bytes to [`RootSignature`].

use super::*;
use crate::Error;
use crate::dx::ResourceClass;
use crate::dx::wire::{Budget, Cursor};

struct Reader<'a> {
    start: Cursor<'a>,
    version: u32,
    /// Where the writer would put the next thing.
    end: usize,
    budget: Budget,
}

pub(super) fn root_signature(bytes: &[u8]) -> Result<RootSignature> {
    let start = Cursor::new(bytes);
    let header: &HeaderRecord = { start }.record("the root signature's header")?;
    let version = header.version.get();
    let mut reader =
        Reader { start, version, end: size_of::<HeaderRecord>(), budget: Budget::for_bytes(bytes) };
    let (root_parameters_offset, records) =
        reader.list(header.parameters, |_, cursor| cursor.record("a root parameter"))?;
    let parameters = records.into_iter().map(|record| reader.parameter(record)).collect::<Result<_>>()?;
    let (static_samplers_offset, samplers) = reader.list(header.samplers, Reader::sampler)?;
    let root_signature = RootSignature {
        version,
        num_root_parameters: Computed::Observed(header.parameters.count.get()),
        root_parameters_offset,
        num_static_samplers: Computed::Observed(header.samplers.count.get()),
        static_samplers_offset,
        parameters,
        samplers,
        ..RootSignature::default()
    };
    Ok(root_signature.with_flags(header.flags.get()))
}

impl<'a> Reader<'a> {
    /// Reads what lies at `offset`, and notes whether the writer would have put it there.
    fn at<T>(
        &mut self,
        offset: U32,
        read: impl FnOnce(&Self, &mut Cursor<'a>) -> Result<T>,
    ) -> Result<(Computed<u32>, T)> {
        let mut cursor = self.start.at(offset);
        let value = read(self, &mut cursor)?;
        let length = cursor.position() - offset.get() as usize;
        self.budget.spend(length)?;
        let offset = Computed::read(offset.get(), self.end as u32);
        if length > 0 {
            self.end = self.end.max(cursor.position());
        }
        Ok((offset, value))
    }

    fn list<T>(
        &mut self,
        list: ListRecord,
        read: impl Fn(&Self, &mut Cursor<'a>) -> Result<T>,
    ) -> Result<(Computed<u32>, Vec<T>)> {
        self.at(list.offset, |reader, cursor| (0..list.count.get()).map(|_| read(reader, cursor)).collect())
    }

    fn flags(&self, since: u32, cursor: &mut Cursor<'a>) -> Result<u32> {
        if self.version >= since { cursor.u32("the flags") } else { Ok(0) }
    }

    fn parameter(&mut self, record: &ParameterRecord) -> Result<RootParameter> {
        let mut parameter = RootParameter {
            parameter_type: RootParameterType(record.parameter_type.get()),
            shader_visibility: ShaderVisibility(record.visibility.get()),
            ..RootParameter::default()
        };
        match parameter.parameter_type {
            RootParameterType::DescriptorTable => {
                let (offset, list) =
                    self.at(record.offset, |_, cursor| cursor.record::<ListRecord>("a descriptor table"))?;
                let (ranges_offset, ranges) = self.list(*list, Self::range)?;
                let num_ranges = Computed::Observed(list.count.get());
                (parameter.offset, parameter.table) =
                    (offset, Some(DescriptorTable { num_ranges, ranges_offset, ranges }));
            }
            RootParameterType::Constants32Bit => {
                (parameter.offset, parameter.constants) =
                    self.at(record.offset, |_, cursor| constants(cursor).map(Some))?;
            }
            RootParameterType::CBV | RootParameterType::SRV | RootParameterType::UAV => {
                (parameter.offset, parameter.descriptor) =
                    self.at(record.offset, |reader, cursor| reader.descriptor(cursor).map(Some))?;
            }
            unknown => {
                let message = format!("the body of a root parameter of type {unknown} is not known");
                return Err(Error::malformed(record.offset.get() as usize, message));
            }
        }
        Ok(parameter)
    }

    fn descriptor(&self, cursor: &mut Cursor<'a>) -> Result<RootDescriptor> {
        let record: &RegisterRecord = cursor.record("a root descriptor")?;
        let descriptor = RootDescriptor {
            register_space: record.space.get(),
            shader_register: record.register.get(),
            ..RootDescriptor::default()
        };
        Ok(descriptor.with_flags(self.flags(DESCRIPTOR_FLAGS_SINCE, cursor)?))
    }

    fn range(&self, cursor: &mut Cursor<'a>) -> Result<DescriptorRange> {
        let record: &RangeRecord = cursor.record("a descriptor range")?;
        let flags = self.flags(DESCRIPTOR_FLAGS_SINCE, cursor)?;
        let range = DescriptorRange {
            range_type: ResourceClass(record.range_type.get()),
            num_descriptors: record.count.get(),
            base_shader_register: record.first.register.get(),
            register_space: record.first.space.get(),
            offset_in_descriptors_from_table_start: cursor.u32("a descriptor range")?,
            ..DescriptorRange::default()
        };
        Ok(range.with_flags(flags))
    }

    fn sampler(&self, cursor: &mut Cursor<'a>) -> Result<StaticSampler> {
        let record: &SamplerRecord = cursor.record("a static sampler")?;
        let [address_u, address_v, address_w] = record.address.map(|mode| TextureAddressMode(mode.get()));
        let sampler = StaticSampler {
            filter: SamplerFilter(record.filter.get()),
            address_u,
            address_v,
            address_w,
            mip_lod_bias: record.mip_lod_bias.get(),
            max_anisotropy: record.max_anisotropy.get(),
            comparison_func: ComparisonFunc(record.comparison.get()),
            border_color: StaticBorderColor(record.border_color.get()),
            min_lod: record.min_lod.get(),
            max_lod: record.max_lod.get(),
            shader_register: record.binding.register.get(),
            register_space: record.binding.space.get(),
            shader_visibility: ShaderVisibility(record.visibility.get()),
            ..StaticSampler::default()
        };
        Ok(sampler.with_flags(self.flags(SAMPLER_FLAGS_SINCE, cursor)?))
    }
}

fn constants(cursor: &mut Cursor<'_>) -> Result<RootConstants> {
    let record: &RegisterRecord = cursor.record("root constants")?;
    Ok(RootConstants {
        num_32_bit_values: cursor.u32("root constants")?,
        register_space: record.space.get(),
        shader_register: record.register.get(),
    })
}
