//! The Direct3D 9 programs that FXC adds for level 9 hardware (Aon9) and for XNA (XNAS, XNAP).
//!
//! They stay `Data` in a document; this is as much of their layout as an edit needs.

use crate::dx::wire::{Cursor, U16, U32, wire_records};
use crate::dx::{FourCc, ResourceClass};
use crate::{Error, Result};

pub(super) const PARTS: [FourCc; 3] = [FourCc::Aon9, FourCc::XNAS, FourCc::XNAP];

wire_records! {
    struct Header {
        size: U32,
        version: U32,
        program_size: U32,
        program_offset: U32,
        constants: List,
        loops: List,
        booleans: List,
        samplers: List,
        runtime_constants: List,
    }

    struct List {
        count: U16,
        offset: U16,
    }
}

/// The low half of a comment's first token. The high half counts the words that follow.
const COMMENT: u32 = 0xFFFE;

/// The part without the debug comments that follow its program's version, if it has any.
pub(super) fn without_debug_comments(part: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut header: Header = *Cursor::new(part).record("the header")?;
    let mut cursor = Cursor::new(part).at(header.program_offset);
    cursor.u32("the program's version")?;
    let mut stripped = part[..cursor.position()].to_vec();
    while let Ok(token) = { cursor }.u32("a token")
        && token & 0xFFFF == COMMENT
    {
        let comment = cursor.take(4 + 4 * (token >> 16 & 0x7FFF) as usize, "a comment")?;
        if !comment[4..].starts_with(b"DBUG") {
            stripped.extend(comment);
        }
    }
    stripped.extend(cursor.rest());
    let removed = (part.len() - stripped.len()) as u32;
    if removed == 0 {
        return Ok(None);
    }
    let lists = [header.constants, header.loops, header.booleans, header.samplers, header.runtime_constants];
    let start = header.program_offset.get();
    if (start as usize) < size_of::<Header>()
        || lists.iter().any(|list| list.count != 0 && u32::from(list.offset.get()) > start)
    {
        return Err(Error::malformed(0, "its tables do not lie between its header and its program"));
    }
    for size in [&mut header.size, &mut header.program_size] {
        size.set(size.get().saturating_sub(removed));
    }
    stripped[..size_of::<Header>()].copy_from_slice(zerocopy::IntoBytes::as_bytes(&header));
    Ok(Some(stripped))
}

/// Passes each register that the part's tables map to a Direct3D 9 register through `moved`.
pub(super) fn rebind(part: &[u8], moved: impl Fn(ResourceClass, u32) -> u32) -> Result<Vec<u8>> {
    let header: &Header = Cursor::new(part).record("the header")?;
    let mut part = part.to_vec();
    // A register fits the low byte of its field.
    for (list, stride, field, class) in [
        (header.constants, 12, 0, ResourceClass::CBuffer),
        (header.loops, 8, 0, ResourceClass::CBuffer),
        (header.booleans, 8, 0, ResourceClass::CBuffer),
        (header.samplers, 4, 0, ResourceClass::SRV),
        (header.samplers, 4, 1, ResourceClass::Sampler),
    ] {
        let start = usize::from(list.offset.get());
        let records = part.get_mut(start..start + stride * usize::from(list.count.get()));
        for record in records
            .ok_or_else(|| Error::malformed(start, "a table of mappings is cut short"))?
            .chunks_mut(stride)
        {
            record[field] = moved(class, record[field].into()) as u8;
        }
    }
    Ok(part)
}
