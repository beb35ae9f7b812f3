//! [`Container`] to bytes.

use zerocopy::IntoBytes;

use super::content::{Writing, stale_number};
use super::digest::DIGEST_RANGE;
use super::frame::{FileHeader, MAGIC, PartHeader, table_end};
use super::wire::{U32, check_size, narrow, place};
use super::{Container, Digest, Filler, FourCc, Part, ProgramView, Signing, WriteOptions};
use crate::{Error, Outcome, Result};

impl Container {
    /// Writes the container. What is not pinned is computed, the digests included.
    pub fn write(&self, options: WriteOptions) -> Result<Outcome<Vec<u8>>> {
        let mut warnings = Vec::new();
        let mut bytes = if options.llvm {
            super::llvm::write(self, options, &mut warnings)?
        } else {
            let contents = self.write_parts(options, &mut warnings, |part, writing| part.write(writing))?;
            let contents: Vec<_> = contents.into_iter().map(|(bytes, ())| bytes).collect();
            self.lay_out(&contents, options, &mut warnings)?
        };

        let digest = self.header.hash.fixed_digest().unwrap_or_else(|| Digest::of_container(&bytes));
        bytes[DIGEST_RANGE].copy_from_slice(&digest.0);
        if let Signing::Bytes(digest) = self.header.hash
            && !options.llvm
            && Signing::of(digest, &bytes) == self.header.hash
        {
            let message = "these bytes are not the container's digest; write `Signed` to have it computed";
            warnings.push(in_header(Error::invalid(message), "Hash"));
        }

        bytes.extend_from_slice(Filler::bytes(&self.overlay));
        check_size(bytes.len(), options.max_size)?;
        if let Some(length) = self.cut_at {
            if length as usize > bytes.len() {
                return Err(
                    Error::invalid(format!("the file has only {} bytes", bytes.len())).in_key("CutAt")
                );
            }
            bytes.truncate(length as usize);
        }
        Ok(Outcome { value: bytes, warnings })
    }

    /// Encodes each part by `write`. The program goes first, since other parts follow from it.
    pub(super) fn write_parts<T>(
        &self,
        options: WriteOptions,
        warnings: &mut Vec<Error>,
        write: impl Fn(&Part, &mut Writing<'_>) -> Result<T>,
    ) -> Result<Vec<(Vec<u8>, T)>> {
        let mut total = 0;
        let mut write_part = |index: usize, program: Option<&ProgramView<'_>>| {
            let part = &self.parts[index];
            let mut writing = Writing::new(part.name, options, program);
            let result =
                writing.within(|error| error.in_item("Parts", index), |writing| write(part, writing))?;
            warnings.append(&mut writing.warnings);
            total += writing.out.len();
            check_size(total, options.max_size).map_err(|error| error.in_item("Parts", index))?;
            Ok((writing.out, result))
        };

        let first = self.parts.iter().position(|part| part.name == FourCc::DXIL);
        let dxil = first.map(|index| write_part(index, None)).transpose()?;
        let program = dxil.as_ref().and_then(|(bytes, _)| ProgramView::parse(bytes).ok());
        let others = (0..self.parts.len()).filter(|&index| Some(index) != first);
        let mut contents =
            others.map(|index| write_part(index, program.as_ref())).collect::<Result<Vec<_>>>()?;
        if let Some((index, dxil)) = first.zip(dxil) {
            contents.insert(index, dxil);
        }
        Ok(contents)
    }

    /// The frame around the bytes of the parts, with no digest yet.
    pub(super) fn lay_out(
        &self,
        contents: &[impl AsRef<[u8]>],
        options: WriteOptions,
        warnings: &mut Vec<Error>,
    ) -> Result<Vec<u8>> {
        let sizes: Vec<usize> = contents.iter().map(|bytes| bytes.as_ref().len()).collect();
        let start = table_end(self.header.stored_part_offsets.as_ref().map_or(self.parts.len(), Vec::len));
        let (offsets, parts_end) = self.part_offsets(start, &sizes)?;
        let trailer = Filler::bytes(&self.trailer);
        let file_size = self.file_size(parts_end + trailer.len(), options)?;

        let actual_count = narrow(self.parts.len(), "Parts")?;
        let part_count = self.header.part_count.or(actual_count);
        if part_count != actual_count {
            warnings.push(in_header(stale_number(part_count, actual_count), "PartCount"));
        }
        let mut bytes = self.head(file_size, part_count, &offsets);
        bytes.reserve(file_size as usize);

        let headers: Vec<PartHeader> =
            self.parts.iter().zip(&sizes).map(|(part, &size)| part.header(size)).collect();
        let mut pieces = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let (offset, gap) = (offsets[index], Filler::bytes(&part.gap));
            let gap_offset = offset.checked_sub(gap.len()).filter(|&gap_offset| gap_offset >= start);
            pieces.push((gap_offset.ok_or_else(|| no_room(part, offset))?, gap));
            pieces.push((offset, headers[index].as_bytes()));
            pieces.push((offset + size_of::<PartHeader>(), contents[index].as_ref()));
        }
        if let Some(piece) = place(&mut bytes, &pieces) {
            return Err(no_room(&self.parts[piece / 3], offsets[piece / 3]));
        }
        bytes.extend_from_slice(trailer);
        bytes.resize(file_size as usize, 0);
        Ok(bytes)
    }

    /// Where each part goes, given their sizes, and where the last ends.
    pub(super) fn part_offsets(&self, start: usize, sizes: &[usize]) -> Result<(Vec<usize>, usize)> {
        let stated = self.header.part_offsets.fixed();
        if let Some(stated) = stated.filter(|stated| stated.len() != sizes.len()) {
            let message = format!(
                "{} offsets for {} parts; leave them out to have them computed",
                stated.len(),
                sizes.len()
            );
            return Err(in_header(Error::invalid(message), "PartOffsets"));
        }
        let early =
            stated.into_iter().flatten().zip(&self.parts).find(|(offset, _)| (**offset as usize) < start);
        if let Some((offset, part)) = early {
            return Err(no_room(part, *offset as usize));
        }
        let mut end = start;
        let offsets = self.parts.iter().zip(sizes).enumerate().map(|(index, (part, size))| {
            let offset = stated.map_or(end + Filler::bytes(&part.gap).len(), |stated| stated[index] as usize);
            end = end.max(offset + size_of::<PartHeader>() + size);
            offset
        });
        Ok((offsets.collect(), end))
    }

    /// The container's size, of which its content needs `needed`.
    pub(super) fn file_size(&self, needed: usize, options: WriteOptions) -> Result<u32> {
        let size = self.header.file_size.fixed().map_or(needed, |&size| size as usize);
        if size < needed {
            let message = format!(
                "{size} is too small: the content needs {needed} bytes; \
                 leave `FileSize` out, or give `StoredFileSize` to store a wrong number on purpose"
            );
            return Err(in_header(Error::invalid(message), "FileSize"));
        }
        check_size(size, options.max_size)
    }

    /// The header, with no digest yet, and the table of parts.
    pub(super) fn head(&self, file_size: u32, part_count: u32, offsets: &[usize]) -> Vec<u8> {
        let header = FileHeader {
            magic: MAGIC,
            digest: [0; 16],
            major: self.header.version.major.into(),
            minor: self.header.version.minor.into(),
            file_size: self.header.stored_file_size.unwrap_or(file_size).into(),
            part_count: part_count.into(),
        };
        let table: Vec<U32> = match &self.header.stored_part_offsets {
            Some(stored) => stored.iter().copied().map(U32::new).collect(),
            None => offsets.iter().map(|&offset| U32::new(offset as u32)).collect(),
        };
        [header.as_bytes(), table.as_bytes()].concat()
    }
}

impl Part {
    pub(super) fn header(&self, size: usize) -> PartHeader {
        PartHeader { name: self.name.0, size: self.stored_size.unwrap_or(size as u32).into() }
    }
}

fn in_header(error: Error, key: &'static str) -> Error {
    error.in_key(key).in_key("Header")
}

pub(super) fn no_room(part: &Part, offset: usize) -> Error {
    let message = format!(
        "there is no room for {} at {offset}; leave the offsets out to have them computed, \
         or give `StoredPartOffsets` to store wrong ones on purpose",
        part.name
    );
    in_header(Error::invalid(message), "PartOffsets")
}
