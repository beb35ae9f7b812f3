//! Finding the shaders that another file holds.

use memchr::memmem;

use super::{File, arrays, files};
use crate::Result;
use crate::dx::wire::Budget;
use crate::dx::{Frame, MAGIC};
use crate::inspect::usual_extension;
use crate::spirv::{ByteOrder, Op};

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// Every shader in `file`: whole among its bytes, or as an array or string in C, C++, C# or Rust source.
///
/// Each is named after its array, or else its offset.
pub fn embedded(file: &[u8]) -> Result<Vec<File>> {
    let mut found = Vec::new();
    let mut shaders = shaders_within(file)?;
    if matches!(shaders[..], [(0, whole)] if whole.len() == file.len()) {
        // A shader may hold others, as an effect does.
        shaders = Some(shaders_from(file, 1)?).filter(|inner| !inner.is_empty()).unwrap_or(shaders);
    }
    for (offset, shader) in shaders {
        found.push((format!("{offset:08x}.{}", usual_extension(shader)), shader.to_vec()));
    }
    for (name, bytes) in arrays::arrays(file) {
        for (offset, shader) in shaders_within(&bytes)? {
            let suffix = if offset == 0 { String::new() } else { format!("_{offset:x}") };
            found.push((format!("{name}{suffix}.{}", usual_extension(shader)), shader.to_vec()));
        }
    }
    Ok(files(found))
}

/// The offset and bytes of each shader that lies whole in `bytes`, and within no other.
pub(in crate::edit) fn shaders_within(bytes: &[u8]) -> Result<Vec<(usize, &[u8])>> {
    shaders_from(bytes, 0)
}

fn shaders_from(bytes: &[u8], first: usize) -> Result<Vec<(usize, &[u8])>> {
    let magics = [MAGIC, SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()];
    let mut starts: Vec<usize> = magics.iter().flat_map(|magic| memmem::find_iter(bytes, magic)).collect();
    starts.sort_unstable();
    let budget = Budget::for_bytes(bytes);
    let (mut found, mut end) = (Vec::new(), first);
    for start in starts {
        if start < end {
            continue;
        }
        let rest = &bytes[start..];
        let length = match ByteOrder::of(rest) {
            Some(order) => spirv_length(rest, order, &budget)?,
            None => container_length(rest, &budget)?,
        };
        if let Some(length) = length {
            end = start + length;
            found.push((start, &rest[..length]));
        }
    }
    Ok(found)
}

fn word(bytes: &[u8], index: usize, order: ByteOrder) -> Option<u32> {
    let word = *bytes.as_chunks().0.get(index)?;
    Some(if order == ByteOrder::Little { u32::from_le_bytes(word) } else { u32::from_be_bytes(word) })
}

fn container_length(bytes: &[u8], budget: &Budget) -> Result<Option<usize>> {
    let [Some(1), Some(size), Some(count)] = [5, 6, 7].map(|index| word(bytes, index, ByteOrder::Little))
    else {
        return Ok(None);
    };
    let Some(container) = bytes.get(..size as usize) else { return Ok(None) };
    budget.spend(container.len().min(4 * count as usize))?;
    Ok(Frame::parse(container).ok().map(|_| container.len()))
}

/// A module does not state its length: it ends where the next word cannot go on with it.
fn spirv_length(bytes: &[u8], order: ByteOrder, budget: &Budget) -> Result<Option<usize>> {
    const HEADER_WORDS: usize = 5;
    let (mut at, mut end) = (HEADER_WORDS, None);
    let (mut has_model, mut in_function, mut has_function) = (false, false, false);
    while let Some(first) = word(bytes, at, order) {
        budget.spend(4)?;
        let (count, op) = ((first >> 16) as usize, Op(first as u16));
        let may_follow = match op {
            _ if at == HEADER_WORDS => matches!(op, Op::Capability | Op::Source | Op::MemoryModel),
            _ if in_function => first != SPIRV_MAGIC,
            Op::Function | Op::Line | Op::NoLine | Op::ExtInst => true,
            _ => !has_function && op != Op::Nop && first != SPIRV_MAGIC,
        };
        if !may_follow || count == 0 || word(bytes, at + count - 1, order).is_none() {
            break;
        }
        at += count;
        has_model |= op == Op::MemoryModel;
        has_function |= op == Op::Function;
        in_function = (in_function || op == Op::Function) && op != Op::FunctionEnd;
        if has_model && !in_function && op.name().is_some() {
            end = Some(4 * at);
        }
    }
    // A function without an end means that the module is cut short.
    Ok(end.filter(|_| !in_function))
}
