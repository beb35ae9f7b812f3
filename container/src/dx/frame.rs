//! A borrowed view of a container: its header and where its parts lie. Nothing is decoded.

use super::content::{Content, Reading};
use super::wire::{Budget, Cursor, U16, U32, wire_records};
use super::{Digest, FourCc, ProgramView, ReadOptions, Signing, Version};
use crate::{Error, Result};

/// The first four bytes of every container, DXIL or DXBC.
pub const MAGIC: [u8; 4] = *b"DXBC";

wire_records! {
    pub(super) struct FileHeader {
        pub magic: [u8; 4],
        pub digest: [u8; 16],
        pub major: U16,
        pub minor: U16,
        pub file_size: U32,
        pub part_count: U32,
    }

    pub(super) struct PartHeader {
        pub name: [u8; 4],
        pub size: U32,
    }
}

/// Where the first part may start, after a table of `entries` offsets.
pub(super) fn table_end(entries: usize) -> usize {
    size_of::<FileHeader>() + 4 * entries
}

/// A container whose parts have been found.
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) header: FileHeader,
    pub(super) table: &'a [U32],
    parts: Vec<RawPart<'a>>,
}

/// One part's bytes, within the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawPart<'a> {
    /// The part's name.
    pub name: FourCc,
    /// Where its eight-byte header starts in the container.
    pub offset: usize,
    /// The size that its header states. Only in a salvaged frame is `data` shorter.
    pub size: u32,
    /// What follows its header.
    pub data: &'a [u8],
}

impl<'a> RawPart<'a> {
    /// Where `data` starts in the container.
    pub fn data_offset(&self) -> usize {
        self.offset + size_of::<PartHeader>()
    }

    /// Where `data` ends in the container.
    pub fn end(&self) -> usize {
        self.data_offset() + self.data.len()
    }

    /// The part at `offset`, with as much of its data as `bytes` holds.
    fn find(bytes: &'a [u8], offset: U32) -> Result<Self> {
        let mut cursor = Cursor::new(bytes).at(offset);
        let offset = cursor.position();
        let header: &PartHeader = cursor.record("a part's header")?;
        let size = header.size.get();
        let data = cursor.rest().get(..size as usize).unwrap_or(cursor.rest());
        Ok(Self { name: FourCc(header.name), offset, size, data })
    }

    pub(super) fn is_whole(&self) -> bool {
        self.data.len() == self.size as usize
    }
}

impl<'a> Frame<'a> {
    /// Finds the parts. Fails if the file is cut short or an offset lies outside it.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let frame = Self::parse_offsets(bytes)?;
        let size = frame.file_size();
        let size_offset = std::mem::offset_of!(FileHeader, file_size);
        if size > bytes.len() {
            let message = format!("the file is cut short: it ends here, and its header states {size} bytes");
            return Err(Error::malformed(bytes.len(), message));
        }
        if size < table_end(frame.table.len()) {
            return Err(Error::malformed(
                size_offset,
                format!("the stated size, {size}, ends inside the header"),
            ));
        }
        match frame.parts.iter().find(|part| !part.is_whole() || part.end() > size) {
            Some(RawPart { name, offset, size: part_size, .. }) => Err(Error::malformed(
                *offset,
                format!("part {name}, of {part_size} bytes, runs past the container's end at {size}"),
            )),
            None => Ok(frame),
        }
    }

    /// Finds the parts, and like obj2yaml trusts no size.
    pub(super) fn parse_offsets(bytes: &'a [u8]) -> Result<Self> {
        check_magic(bytes)?;
        let mut cursor = Cursor::new(bytes);
        let header: FileHeader = *cursor.record("the header")?;
        let table: &[U32] = cursor.records(header.part_count.get() as usize, "the table of parts")?;
        let budget = Budget::for_bytes(bytes);
        let find = |(index, &offset): (usize, &U32)| {
            if !(cursor.position()..bytes.len()).contains(&(offset.get() as usize)) {
                let (first, last) = (cursor.position(), bytes.len());
                let message = format!("part {index} is said to start at {offset}, outside {first} to {last}");
                return Err(Error::malformed(table_end(index), message));
            }
            let part = RawPart::find(bytes, offset)?;
            budget.spend(part.data.len())?;
            Ok(part)
        };
        let parts = table.iter().enumerate().map(find).collect::<Result<_>>()?;
        Ok(Self { bytes, header, table, parts })
    }

    /// Keeps of a broken frame the parts that follow one another. The last may be cut short.
    pub(super) fn salvage(bytes: &'a [u8]) -> Result<Self> {
        check_magic(bytes)?;
        let mut header = FileHeader::default();
        let present = bytes.len().min(size_of::<FileHeader>());
        zerocopy::IntoBytes::as_mut_bytes(&mut header)[..present].copy_from_slice(&bytes[..present]);

        let mut cursor = Cursor::new(bytes).at(size_of::<FileHeader>() as u32);
        let fitting = (cursor.rest().len() / 4).min(header.part_count.get() as usize);
        let mut table: &[U32] = cursor.records(fitting, "the table of parts")?;
        // A wrong count would run the table into the first part.
        if let Some(entries) =
            table.first().and_then(|first| (first.get() as usize).checked_sub(table_end(0)))
        {
            table = &table[..table.len().min((entries / 4).max(1))];
        }
        let mut end = table_end(table.len());
        let mut parts = Vec::new();
        for part in table.iter().filter_map(|&offset| RawPart::find(bytes, offset).ok()) {
            if part.offset >= end {
                end = part.end();
                parts.push(part);
            }
        }
        Ok(Self { bytes, header, table, parts })
    }

    /// The version of the container format.
    pub fn version(&self) -> Version {
        Version { major: self.header.major.get(), minor: self.header.minor.get() }
    }

    /// Where the table of parts ends, and the first part may start.
    pub fn table_end(&self) -> usize {
        table_end(self.table.len())
    }

    /// The size that the header states. The input may go on past it.
    pub fn file_size(&self) -> usize {
        self.header.file_size.get() as usize
    }

    /// The container's bytes, up to the size that its header states.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes.get(..self.file_size()).unwrap_or(self.bytes)
    }

    /// The digest that the header holds.
    pub fn digest(&self) -> Digest {
        Digest(self.header.digest)
    }

    /// What that digest is. This hashes the container.
    pub fn signing(&self) -> Signing {
        Signing::of(self.digest(), self.bytes())
    }

    /// The parts, in the table's order.
    pub fn parts(&self) -> &[RawPart<'a>] {
        &self.parts
    }

    /// The first part of this name.
    pub fn part(&self, name: FourCc) -> Option<RawPart<'a>> {
        self.parts.iter().copied().find(|part| part.name == name)
    }

    /// The program in the DXIL part, if there is one and its header reads.
    pub fn program(&self) -> Option<ProgramView<'a>> {
        ProgramView::parse(self.part(FourCc::DXIL)?.data).ok()
    }

    /// Decodes the first part of this name, and no other.
    pub fn read<T: Content>(&self, name: FourCc) -> Result<Option<T>> {
        let read = |part: RawPart<'a>| {
            let mut reading = Reading::of(self, ReadOptions::default());
            reading.name = name;
            let locate = |error: Error| error.rebased(part.data_offset()).in_key(name.to_string());
            T::read(part.data, &mut reading).map_err(locate)
        };
        self.part(name).map(read).transpose()
    }
}

fn check_magic(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(&MAGIC) {
        Ok(())
    } else {
        Err(Error::malformed(0, "not a DirectX container: it does not start with `DXBC`"))
    }
}
