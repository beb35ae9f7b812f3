//! SRCI's bytes to its model.

use super::*;
use crate::dx::linked::{halves, words};
use crate::dx::wire::Cursor;
use crate::limits::EMBEDDED_SOURCE_SIZE;

/// Takes a record that starts with its own size, and splits it after its header.
fn sized<'a>(cursor: &mut Cursor<'a>, header_size: usize, what: &str) -> Result<(&'a [u8], &'a [u8])> {
    let size = { *cursor }.u32(what)? as usize;
    Ok(cursor.take(size.max(header_size), what)?.split_at(header_size))
}

/// The text of `size` bytes, less the NUL that ends them.
fn text<'a>(bytes: &'a [u8], size: u32, what: &str) -> Result<&'a [u8]> {
    Cursor::new(bytes).take(size.saturating_sub(1) as usize, what)
}

pub(super) fn source_info(bytes: &[u8]) -> Result<SourceInfo> {
    let mut cursor = Cursor::new(bytes);
    let (flags, count) = halves(words::<2>(cursor.take(8, "the header")?)[1]);
    let mut info = SourceInfo { header: Header { flags, ..Header::default() }, ..SourceInfo::default() };
    for _ in 0..count {
        let start = cursor.position();
        let (header, body) = sized(&mut cursor, SECTION_HEADER_SIZE, "a section")?;
        let (flags, section_type) = halves(words::<2>(header)[1]);
        let (header, body) = (SectionHeader { flags, ..SectionHeader::default() }, Cursor::new(body));
        let located = |error: Error| error.rebased(start + SECTION_HEADER_SIZE);
        match SectionType(section_type) {
            SectionType::SourceNames if info.names.is_none() => {
                info.names = Some(names(header, body).map_err(located)?)
            }
            SectionType::SourceContents if info.contents.is_none() => {
                info.contents = Some(contents(header, body).map_err(located)?)
            }
            SectionType::Args if info.args.is_none() => {
                info.args = Some(args(header, body).map_err(located)?)
            }
            other => {
                return Err(Error::malformed(
                    start,
                    format!("a section of type {other} is unknown or repeated"),
                ));
            }
        }
    }
    let mut sizes =
        info.contents.iter().flat_map(|contents| &contents.entries).map(|entry| entry.file().len() + 1);
    for entry in info.names.iter_mut().flat_map(|names| &mut names.entries) {
        let computed = sizes.next().unwrap_or(0);
        entry.content_size_in_bytes.take_if(|stored| *stored as usize == computed);
    }
    Ok(info)
}

fn names(section_header: SectionHeader, mut cursor: Cursor<'_>) -> Result<Names> {
    let [flags, count] = words(cursor.take(NAMES_HEADER_SIZE, "the header of the names")?);
    let entries = (0..count).map(|_| {
        let (header, name) = sized(&mut cursor, NAME_ENTRY_SIZE, "a file's name")?;
        let [_, flags, name_size, content_size] = words(header);
        let file_name = text(name, name_size, "a file's name")?.into();
        Ok(NameEntry { flags, content_size_in_bytes: Some(content_size), file_name, ..NameEntry::default() })
    });
    Ok(Names {
        section_header,
        header: NamesHeader { flags, ..NamesHeader::default() },
        entries: entries.collect::<Result<_>>()?,
    })
}

fn contents(section_header: SectionHeader, mut cursor: Cursor<'_>) -> Result<Contents> {
    let [size, kinds, stored_size, full_size, count] =
        words(cursor.take(CONTENTS_HEADER_SIZE, "the header of the sources")?);
    let (flags, compression) = halves(kinds);
    let stored = cursor.take(stored_size as usize, "the sources")?;
    let expanded = match Compression(compression) {
        Compression::None => None,
        _ if full_size as usize > EMBEDDED_SOURCE_SIZE => {
            return Err(Error::limit(format!(
                "the sources expand to more than {EMBEDDED_SOURCE_SIZE} bytes"
            )));
        }
        _ => Some(expand(stored, full_size as usize).ok_or_else(|| {
            Error::malformed(CONTENTS_HEADER_SIZE, "the sources do not expand as zlib data")
        })?),
    };
    let mut cursor = Cursor::new(expanded.as_deref().unwrap_or(stored));
    let entries = (0..count).map(|_| {
        let (header, file) = sized(&mut cursor, CONTENT_ENTRY_SIZE, "a source file")?;
        let [_, flags, size] = words(header);
        Ok(ContentEntry { flags, ..ContentEntry::of_file(text(file, size, "a source file")?) })
    });
    let header = ContentsHeader {
        aligned_size_in_bytes: Some(size)
            .filter(|&size| size as usize != (CONTENTS_HEADER_SIZE + stored.len()).next_multiple_of(4)),
        flags,
        compression: Compression(compression),
        ..ContentsHeader::default()
    };
    let entries = entries.collect::<Result<_>>()?;
    Ok(Contents { section_header, header, entries, data: expanded.map(|_| stored.into()) })
}

/// What zlib data expands to, if that is `size` bytes.
pub(super) fn expand(compressed: &[u8], size: usize) -> Option<Vec<u8>> {
    let expanded = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(compressed, size + 1).ok()?;
    (expanded.len() == size).then_some(expanded)
}

fn args(section_header: SectionHeader, mut cursor: Cursor<'_>) -> Result<Args> {
    let [flags, size, count] = words(cursor.take(12, "the header of the arguments")?);
    let mut strings = cursor.take(size as usize, "the arguments")?.split(|&byte| byte == 0).map(Text::from);
    let args = (0..count).map_while(|_| Some(Arg { arg: strings.next()?, value: strings.next()? })).collect();
    Ok(Args { section_header, header: ArgsHeader { flags, ..ArgsHeader::default() }, args })
}
