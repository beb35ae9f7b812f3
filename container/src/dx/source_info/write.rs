//! SRCI's model to its bytes.

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};

use super::read::expand;
use super::*;
use crate::dx::linked::{bytes_of, each, joined, terminated};

/// Past this many bytes, the fixed code of deflate is not worth a try.
const SHORT_TEXT: usize = 4096;

/// The number that is given, or else the one computed.
fn stated(given: Option<u32>, computed: usize) -> u32 {
    given.unwrap_or(computed as u32)
}

/// A record: its size, more words, a body, and zeros up to a multiple of four.
fn sized(size: Option<u32>, words: &[u32], body: &[u8]) -> Vec<u8> {
    let length = (4 + size_of_val(words) + body.len()).next_multiple_of(4);
    let mut record = [&stated(size, length).to_le_bytes(), &*bytes_of(words), body].concat();
    record.resize(length, 0);
    record
}

fn section(header: &SectionHeader, usual: SectionType, body: &[u8]) -> Vec<u8> {
    sized(header.aligned_size_in_bytes, &[joined(header.flags, header.section_type.unwrap_or(usual).0)], body)
}

pub(super) fn source_info(info: &SourceInfo) -> Result<Vec<u8>> {
    let entries = info.contents.iter().flat_map(|contents| &contents.entries);
    let files: Vec<Vec<u8>> = entries.map(|entry| [entry.file(), vec![0]].concat()).collect();
    let sections = [
        info.names.as_ref().map(|it| names(it, &files).map_err(|error| error.in_key("Names"))),
        info.contents.as_ref().map(|it| contents(it, &files).map_err(|error| error.in_key("Contents"))),
        info.args.as_ref().map(|it| args(it).map_err(|error| error.in_key("Args"))),
    ];
    let sections = sections.into_iter().flatten().collect::<Result<Vec<_>>>()?;
    let count = info.header.section_count.unwrap_or(sections.len() as u16);
    Ok(sized(info.header.aligned_size_in_bytes, &[joined(info.header.flags, count)], &sections.concat()))
}

fn names(names: &Names, files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut sizes = files.iter().map(Vec::len);
    let entries = each("Entries", &names.entries, |entry| {
        let name = terminated(&entry.file_name)?;
        let content_size = stated(entry.content_size_in_bytes, sizes.next().unwrap_or(0));
        Ok(sized(
            entry.aligned_size_in_bytes,
            &[entry.flags, stated(entry.name_size_in_bytes, name.len()), content_size],
            &name,
        ))
    })?;
    let header = bytes_of(&[names.header.flags, stated(names.header.count, entries.len())]);
    let entries = entries.concat();
    // As in DXC, a size past 16 bits wraps; readers go by the count.
    let size = names.header.entries_size_in_bytes.unwrap_or(entries.len() as u16);
    Ok(section(
        &names.section_header,
        SectionType::SourceNames,
        &[&*header, &size.to_le_bytes(), &entries].concat(),
    ))
}

fn contents(contents: &Contents, files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let entry = |(entry, file): (&ContentEntry, &Vec<u8>)| {
        sized(
            entry.aligned_size_in_bytes,
            &[entry.flags, stated(entry.content_size_in_bytes, file.len())],
            file,
        )
    };
    let entries: Vec<u8> = contents.entries.iter().zip(files).flat_map(entry).collect();
    let (header, full_size) = (&contents.header, entries.len());
    let stored = match &contents.data {
        _ if header.compression == Compression::None => entries,
        Some(kept) if expand(kept, full_size).is_some_and(|expanded| expanded == entries) => kept.to_vec(),
        _ => compress(&entries),
    };
    let words = [
        joined(header.flags, header.compression.0),
        stated(header.entries_size_in_bytes, stored.len()),
        stated(header.uncompressed_entries_size_in_bytes, full_size),
        stated(header.count, files.len()),
    ];
    Ok(section(
        &contents.section_header,
        SectionType::SourceContents,
        &sized(header.aligned_size_in_bytes, &words, &stored),
    ))
}

/// The shorter of two ways. Like zlib, it weighs the fixed code against one made for the text, so
/// that a document's `Size` holds what it held for zlib.
fn compress(bytes: &[u8]) -> Vec<u8> {
    let with = |strategy: CompressionStrategy| {
        let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(9, 15, strategy as i32));
        let mut compressed = Vec::new();
        compress_to_output(&mut compressor, bytes, TDEFLFlush::Finish, |more| {
            compressed.extend_from_slice(more);
            true
        });
        compressed
    };
    let own = with(CompressionStrategy::Default);
    let fixed = (bytes.len() <= SHORT_TEXT).then(|| with(CompressionStrategy::Fixed));
    fixed.filter(|fixed| fixed.len() < own.len()).unwrap_or(own)
}

fn args(args: &Args) -> Result<Vec<u8>> {
    let pairs =
        each("Args", &args.args, |arg| Ok([terminated(&arg.arg)?, terminated(&arg.value)?].concat()))?
            .concat();
    let header = [
        args.header.flags,
        stated(args.header.size_in_bytes, pairs.len()),
        stated(args.header.count, args.args.len()),
    ];
    Ok(section(&args.section_header, SectionType::Args, &[bytes_of(&header), pairs].concat()))
}
