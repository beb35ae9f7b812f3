//! Bytes to [`Container`].

use super::content::Reading;
use super::frame::table_end;
use super::{Container, Filler, FourCc, Frame, Header, Part, RawPart, ReadOptions, Signing, Version};
use crate::parallel::side_by_side;
use crate::value::Computed;
use crate::{Error, Outcome, Result};

impl Container {
    /// Reads a container so that [`Self::write`] gives back `bytes`, unless `options.llvm` is set.
    ///
    /// A part that does not decode stays raw, with a warning. A broken frame is an error.
    pub fn read(bytes: &[u8], options: ReadOptions) -> Result<Outcome<Self>> {
        Self::read_nested(bytes, options, 0)
    }

    /// [`Self::read`], but the parts that are not `wanted` stay raw.
    pub fn read_where(
        bytes: &[u8],
        options: ReadOptions,
        wanted: &dyn Fn(&RawPart<'_>) -> bool,
    ) -> Result<Outcome<Self>> {
        Self::read_some(bytes, options, 0, wanted)
    }

    /// Reads a container that lies within `depth` others.
    pub(crate) fn read_nested(bytes: &[u8], options: ReadOptions, depth: usize) -> Result<Outcome<Self>> {
        Self::read_some(bytes, options, depth, &|_| true)
    }

    fn read_some(
        bytes: &[u8],
        options: ReadOptions,
        depth: usize,
        wanted: &dyn Fn(&RawPart<'_>) -> bool,
    ) -> Result<Outcome<Self>> {
        if options.llvm {
            return super::llvm::read(bytes, options);
        }
        let (frame, fault) = match Frame::parse(bytes) {
            Ok(frame) => (frame, None),
            Err(fault) if options.salvage => (Frame::salvage(bytes)?, Some(fault)),
            Err(fault) => return Err(fault),
        };
        let mut reading = Reading { depth, ..Reading::of(&frame, options) };
        let mut warnings = Vec::from_iter(fault);
        let decode = |index, raw: &RawPart<'_>| {
            let part =
                if wanted(raw) { decode_or_keep(raw, &mut reading) } else { Part::raw(raw.name, raw.data) };
            warnings.extend(reading.warnings.drain(..).map(|warning| locate(warning, index, raw)));
            part
        };
        let (signing, mut container) =
            side_by_side(bytes.len(), || frame.signing(), || Self::around(&frame, decode));
        container.header.hash = signing;
        if container.header.stored_file_size.is_some() && container.header.hash == Signing::Signed {
            // The writer would hash the bytes that there are, which the stored size does not measure.
            container.header.hash = Signing::Bytes(frame.digest());
        }
        container.header.digest = (container.header.hash == Signing::Signed).then(|| frame.digest());
        Ok(Outcome { value: container, warnings })
    }

    /// The container that has `frame`'s layout around the parts that `decode` makes.
    pub(super) fn around<'a>(frame: &Frame<'a>, mut decode: impl FnMut(usize, &RawPart<'a>) -> Part) -> Self {
        let raw_parts = frame.parts();
        let mut parts = Vec::with_capacity(raw_parts.len());
        for (index, raw) in raw_parts.iter().enumerate() {
            parts.push(Part {
                size: Computed::Observed(raw.data.len() as u32),
                stored_size: (!raw.is_whole()).then_some(raw.size),
                ..decode(index, raw)
            });
        }

        let mut file_order: Vec<usize> = (0..parts.len()).collect();
        file_order.sort_by_key(|&index| raw_parts[index].offset);
        let mut end = table_end(frame.table.len());
        let mut in_sequence = file_order.is_sorted();
        for index in file_order {
            let raw = &raw_parts[index];
            in_sequence &= raw.offset >= end;
            parts[index].gap = frame.bytes.get(end..raw.offset).and_then(Filler::if_any);
            end = end.max(raw.end());
        }

        let size_is_sound = (end..=frame.bytes.len()).contains(&frame.file_size());
        let size = if size_is_sound { frame.file_size() } else { frame.bytes.len() };
        let table: Vec<u32> = frame.table.iter().map(|offset| offset.get()).collect();
        let offsets: Vec<u32> = raw_parts.iter().map(|raw| raw.offset as u32).collect();
        let header = Header {
            hash: Signing::Bytes(frame.digest()),
            digest: None,
            version: Version { major: frame.header.major.get(), minor: frame.header.minor.get() },
            file_size: Computed::Observed(size as u32),
            stored_file_size: (!size_is_sound).then_some(frame.header.file_size.get()),
            part_count: Computed::read(frame.header.part_count.get(), parts.len() as u32),
            stored_part_offsets: (table != offsets).then_some(table),
            part_offsets: if in_sequence { Computed::Observed(offsets) } else { Computed::Fixed(offsets) },
        };
        Self {
            header,
            parts,
            trailer: frame.bytes.get(end..size).and_then(Filler::if_any),
            overlay: Filler::if_any(&frame.bytes[size..]),
            cut_at: (frame.bytes.len() < end).then_some(frame.bytes.len() as u32),
        }
    }
}

fn decode_or_keep(raw: &RawPart<'_>, reading: &mut Reading<'_>) -> Part {
    reading.name = raw.name;
    if !raw.is_whole() {
        return Part::raw(raw.name, raw.data);
    }
    Part::read(raw.data, reading).unwrap_or_else(|error| {
        reading.warnings = vec![kept_raw(raw.name, error)];
        Part::raw(raw.name, raw.data)
    })
}

fn kept_raw(name: FourCc, cause: Error) -> Error {
    cause.reworded(|cause| format!("{name} stays `Data`: {cause}"))
}

/// Places what a part's reader said within the container.
pub(super) fn locate(error: Error, index: usize, raw: &RawPart<'_>) -> Error {
    error.rebased(raw.data_offset()).in_item("Parts", index)
}
