//! [`RootSignature`] to bytes.

use zerocopy::IntoBytes;

use super::*;
use crate::Error;
use crate::dx::wire::{check_size, narrow, place};

struct Writer {
    version: u32,
    llvm: bool,
    /// Each piece's offset and bytes. A list of offsets is filled in after what it points to.
    pieces: Vec<(usize, Vec<u8>)>,
    end: usize,
}

pub(super) fn root_signature(root: &RootSignature, writing: &mut Writing<'_>) -> Result<()> {
    let end = size_of::<HeaderRecord>();
    let mut writer = Writer { version: root.version, llvm: writing.options.llvm, pieces: Vec::new(), end };

    let table_size = root.parameters.len() * size_of::<ParameterRecord>();
    let parameters_offset =
        writer.reserve_checked(&root.root_parameters_offset, table_size, "RootParametersOffset")?;
    let mut records = Vec::new();
    for (index, parameter) in root.parameters.iter().enumerate() {
        let locate = |error: Error| error.in_item("Parameters", index);
        records.push(writing.within(locate, |writing| writer.parameter(parameter, writing))?);
    }
    writer.fill(parameters_offset, records.as_bytes().to_vec());

    let mut samplers = Vec::new();
    for (index, sampler) in root.samplers.iter().enumerate() {
        samplers.extend(writer.sampler(sampler).map_err(|error| error.in_item("Samplers", index))?);
    }
    let samplers_offset =
        writer.reserve_checked(&root.static_samplers_offset, samplers.len(), "StaticSamplersOffset")?;
    writer.fill(samplers_offset, samplers);

    let header = HeaderRecord {
        version: root.version.into(),
        parameters: list(
            &root.num_root_parameters,
            root.parameters.len(),
            "NumRootParameters",
            parameters_offset,
            writing,
        )?,
        samplers: list(
            &root.num_static_samplers,
            root.samplers.len(),
            "NumStaticSamplers",
            samplers_offset,
            writing,
        )?,
        flags: root.flags().into(),
    };
    writer.fill(0, header.as_bytes().to_vec());
    check_size(writer.end, writing.options.max_size)?;
    let pieces: Vec<_> = writer.pieces.iter().map(|(offset, bytes)| (*offset, bytes.as_slice())).collect();
    match place(&mut writing.out, &pieces) {
        None => Ok(()),
        Some(piece) => Err(Error::invalid(format!(
            "the content no longer fits its offsets: what lies at {} is overwritten; leave them out to have them computed",
            pieces[piece].0
        ))),
    }
}

fn list(
    stated: &Computed<u32>,
    length: usize,
    key: &'static str,
    offset: u32,
    writing: &mut Writing<'_>,
) -> Result<ListRecord> {
    let actual = narrow(length, key)?;
    // yaml2obj ignores stated counts.
    let count = if writing.options.llvm { actual } else { writing.stated(stated, actual, key) };
    Ok(ListRecord { count: count.into(), offset: offset.into() })
}

fn binding(register: u32, space: u32) -> RegisterRecord {
    RegisterRecord { register: register.into(), space: space.into() }
}

impl Writer {
    /// Finds room for `length` bytes: where `stated` says, or else after everything so far.
    fn reserve(&mut self, stated: &Computed<u32>, length: usize) -> u32 {
        let offset = stated.fixed().filter(|_| !self.llvm).map_or(self.end, |&offset| offset as usize);
        if length > 0 {
            self.end = self.end.max(offset + length);
        }
        offset as u32
    }

    /// Like [`Self::reserve`], for the offsets that yaml2obj refuses rather than ignores.
    fn reserve_checked(&mut self, stated: &Computed<u32>, length: usize, key: &'static str) -> Result<u32> {
        let offset = self.reserve(stated, length);
        if stated.or(offset) != offset {
            return Err(Error::invalid(format!("yaml2obj takes only {offset} here")).in_key(key));
        }
        Ok(offset)
    }

    fn fill(&mut self, offset: u32, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.pieces.push((offset as usize, bytes));
        }
    }

    fn flags(&self, since: u32, flags: u32) -> Result<Vec<u8>> {
        if self.version >= since {
            Ok(flags.to_le_bytes().to_vec())
        } else if flags == 0 || self.llvm {
            Ok(Vec::new())
        } else {
            Err(Error::invalid(format!(
                "these flags need `Version` {since} or later; raise that or remove them"
            )))
        }
    }

    fn parameter(&mut self, parameter: &RootParameter, writing: &mut Writing<'_>) -> Result<ParameterRecord> {
        use RootParameterType as Type;
        let RootParameter { parameter_type, constants, descriptor, table, .. } = parameter;
        let offset = match (*parameter_type, constants, descriptor, table) {
            (Type::DescriptorTable, None, None, Some(table)) => {
                let offset = self.reserve(&parameter.offset, size_of::<ListRecord>());
                let list =
                    writing.within(|error| error.in_key("Table"), |writing| self.table(table, writing))?;
                self.fill(offset, list.as_bytes().to_vec());
                offset
            }
            (Type::Constants32Bit, Some(constants), None, None) => {
                let start = binding(constants.shader_register, constants.register_space);
                self.body(parameter, [start.as_bytes(), &constants.num_32_bit_values.to_le_bytes()].concat())
            }
            (Type::CBV | Type::SRV | Type::UAV, None, Some(descriptor), None) => {
                let start = binding(descriptor.shader_register, descriptor.register_space);
                let flags = self
                    .flags(DESCRIPTOR_FLAGS_SINCE, descriptor.flags())
                    .map_err(|error| error.in_key("Descriptor"))?;
                self.body(parameter, [start.as_bytes(), &flags].concat())
            }
            (unknown, None, None, None) if unknown.name().is_none() => self.body(parameter, Vec::new()),
            _ => return Err(wrong_body(*parameter_type)),
        };
        Ok(ParameterRecord {
            parameter_type: parameter_type.0.into(),
            visibility: parameter.shader_visibility.0.into(),
            offset: offset.into(),
        })
    }

    fn body(&mut self, parameter: &RootParameter, bytes: Vec<u8>) -> u32 {
        let offset = self.reserve(&parameter.offset, bytes.len());
        self.fill(offset, bytes);
        offset
    }

    fn table(&mut self, table: &DescriptorTable, writing: &mut Writing<'_>) -> Result<ListRecord> {
        let mut bytes = Vec::new();
        for (index, range) in table.ranges.iter().enumerate() {
            let record = RangeRecord {
                range_type: range.range_type.0.into(),
                count: range.num_descriptors.into(),
                first: binding(range.base_shader_register, range.register_space),
            };
            bytes.extend(record.as_bytes());
            bytes.extend(
                self.flags(DESCRIPTOR_FLAGS_SINCE, range.flags())
                    .map_err(|error| error.in_item("Ranges", index))?,
            );
            bytes.extend(range.offset_in_descriptors_from_table_start.to_le_bytes());
        }
        let offset = self.reserve(&table.ranges_offset, bytes.len());
        self.fill(offset, bytes);
        list(&table.num_ranges, table.ranges.len(), "NumRanges", offset, writing)
    }

    fn sampler(&self, sampler: &StaticSampler) -> Result<Vec<u8>> {
        let record = SamplerRecord {
            filter: sampler.filter.0.into(),
            address: [sampler.address_u, sampler.address_v, sampler.address_w].map(|mode| mode.0.into()),
            mip_lod_bias: sampler.mip_lod_bias.into(),
            max_anisotropy: sampler.max_anisotropy.into(),
            comparison: sampler.comparison_func.0.into(),
            border_color: sampler.border_color.0.into(),
            min_lod: sampler.min_lod.into(),
            max_lod: sampler.max_lod.into(),
            binding: binding(sampler.shader_register, sampler.register_space),
            visibility: sampler.shader_visibility.0.into(),
        };
        Ok([record.as_bytes(), &self.flags(SAMPLER_FLAGS_SINCE, sampler.flags())?].concat())
    }
}

fn wrong_body(parameter_type: RootParameterType) -> Error {
    let body = match parameter_type {
        RootParameterType::DescriptorTable => "`Table` and no other body",
        RootParameterType::Constants32Bit => "`Constants` and no other body",
        known if known.name().is_some() => "`Descriptor` and no other body",
        _ => "no body",
    };
    Error::invalid(format!("a parameter of type {parameter_type} takes {body}")).in_key("ParameterType")
}
