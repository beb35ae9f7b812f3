//! The source files within FXC's two kinds of debug data: SDBG, and the PDB file in SPDB.

use super::sources::Sources;
use crate::dx::wire::{Budget, Cursor, Record, U32};
use crate::{Error, Result};

const SDBG_HEADER_WORDS: usize = 21;

pub(super) fn in_sdbg(part: &[u8]) -> Result<Sources> {
    let mut cursor = Cursor::new(part);
    let header: &[U32] = cursor.records(SDBG_HEADER_WORDS, "the header")?;
    let body = Cursor::new(cursor.rest());
    // The header's offsets count from its end.
    let (count, files, text) = (header[5], header[6], Cursor::new(body.at(header[20]).rest()));
    let budget = Budget::for_bytes(part);
    let string = |offset: U32, length: U32| {
        let string = text.at(offset).take(length.get() as usize, "a source file")?;
        budget.spend(string.len()).map(|()| string.to_vec())
    };
    let files: &[[U32; 4]] = body.at(files).records(count.get() as usize, "the list of files")?;
    files
        .iter()
        .map(|&[name, name_length, text, text_length]| {
            Ok((string(name, name_length)?, string(text, text_length)?))
        })
        .collect()
}

const PDB_MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n\x1ADS\0\0\0";
/// The stream that names the others.
const INFO_STREAM: u32 = 1;

/// A PDB file: streams that are cut into blocks.
struct Pdb<'a> {
    bytes: &'a [u8],
    block_size: usize,
    budget: Budget,
}

impl Pdb<'_> {
    fn blocks_for(&self, size: u32) -> usize {
        if size == u32::MAX { 0 } else { (size as usize).div_ceil(self.block_size) }
    }

    fn gather(&self, blocks: &[U32], size: u32) -> Result<Vec<u8>> {
        let mut stream = Vec::new();
        for block in blocks {
            self.budget.spend(self.block_size)?;
            let offset = block.get().saturating_mul(self.block_size as u32);
            stream.extend(Cursor::new(self.bytes).at(offset).take(self.block_size, "a block of the PDB")?);
        }
        stream.truncate(size as usize);
        Ok(stream)
    }
}

pub(super) fn in_pdb(part: &[u8]) -> Result<Sources> {
    let mut cursor = Cursor::new(part);
    let magic = cursor.take(PDB_MAGIC.len(), "the PDB's header")?;
    let [block_size, _, _, directory_size, _, directory_map] =
        cursor.record::<[U32; 6]>("the PDB's header")?.map(U32::get);
    if magic != PDB_MAGIC || block_size == 0 {
        return Err(Error::malformed(0, "this is not a PDB file"));
    }
    let pdb = Pdb { bytes: part, block_size: block_size as usize, budget: Budget::for_bytes(part) };
    let blocks = cursor
        .at(directory_map.saturating_mul(block_size))
        .records(pdb.blocks_for(directory_size), "the PDB's directory")?;
    let directory = pdb.gather(blocks, directory_size)?;

    let mut cursor = Cursor::new(&directory);
    let sizes = counted::<U32>(&mut cursor)?;
    let lists = sizes
        .iter()
        .map(|size| cursor.records::<U32>(pdb.blocks_for(size.get()), "the PDB's directory"))
        .collect::<Result<Vec<_>>>()?;
    let stream = |index: u32| match lists.get(index as usize) {
        Some(blocks) => pdb.gather(blocks, sizes[index as usize].get()),
        None => Err(Error::malformed(0, format!("the PDB has no stream {index}"))),
    };

    // After the version, time, age and GUID: the names, then a hash table of them and their streams.
    let info = stream(INFO_STREAM)?;
    let mut cursor = Cursor::new(&info).at(28u32);
    let names = counted::<u8>(&mut cursor)?;
    let [count, _capacity] = *cursor.record::<[U32; 2]>("the PDB's names")?;
    let (_present, _deleted) = (counted::<U32>(&mut cursor)?, counted::<U32>(&mut cursor)?);
    let mut sources = Sources::new();
    for &[name, index] in cursor.records::<[U32; 2]>(count.get() as usize, "the PDB's names")? {
        if let Some(name) = pdb.budget.string(names, name)?.strip_prefix(b"/src/files/") {
            sources.push((name.to_vec(), stream(index.get())?));
        }
    }
    Ok(sources)
}

/// A count, and that many items.
fn counted<'a, T: Record>(cursor: &mut Cursor<'a>) -> Result<&'a [T]> {
    let count = cursor.u32("a list of the PDB")?;
    cursor.records(count as usize, "a list of the PDB")
}
