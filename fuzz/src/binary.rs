//! Damage to one part, record or word, with the sizes around it made right again.

use fastrand::Rng;
use shaderbox_container::dx::{Container, Content, Frame, Part, Program};
use shaderbox_ir::bitcode::MAGIC;
use shaderbox_ir::bitstream::{Reader, Record, Writer};

use crate::damage_bytes;

/// Damages one part of a container, or one word of anything else.
pub fn damage_shader(shader: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let Ok(frame) = Frame::parse(shader) else {
        return damage_word(shader, rng);
    };
    let index = rng.choice(0..frame.parts().len())?;
    let (name, bytes) = (frame.parts()[index].name, frame.parts()[index].data);
    let mut parts = raw_parts(&frame);
    match (rng.u8(..16), Program::from_bytes(name, bytes)) {
        (0, _) => drop(parts.remove(index)),
        (1, _) => parts[index].name = rng.choice(frame.parts())?.name,
        (4.., Ok(mut program)) => {
            program.data = Some(damage_bitcode(program.data.as_deref()?, rng)?.as_slice().into());
            parts[index] = Part { program: Some(program), ..Part::named(name) };
        }
        (9.., _) => parts[index] = Part::raw(name, &damage_word(bytes, rng)?),
        _ => parts[index] = Part::raw(name, &damage_bytes(bytes)),
    }
    Container { parts, ..Container::default() }.to_bytes().ok()
}

/// Puts a part of `donor` in place of its namesake in `shader`, or else after the others.
pub fn graft_part(shader: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let (mut parts, gift) =
        (raw_parts(&Frame::parse(shader).ok()?), rng.choice(raw_parts(&Frame::parse(donor).ok()?))?);
    match parts.iter_mut().find(|part| part.name == gift.name) {
        Some(namesake) => *namesake = gift,
        None => parts.push(gift),
    }
    Container { parts, ..Container::default() }.to_bytes().ok()
}

fn raw_parts(frame: &Frame<'_>) -> Vec<Part> {
    frame.parts().iter().map(|part| Part::raw(part.name, part.data)).collect()
}

/// Changes one word.
pub fn damage_word(bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut damaged = bytes.to_vec();
    let (words, _) = damaged.as_chunks_mut();
    let [other, word] = [rng.choice(0..words.len())?, rng.choice(0..words.len())?];
    let [other_value, value] = [other, word].map(|index| u32::from_le_bytes(words[index]).into());
    words[word] = (damage_number(value, other_value, rng) as u32).to_le_bytes();
    Some(damaged)
}

fn damage_number(value: u64, other: u64, rng: &mut Rng) -> u64 {
    match rng.u8(..6) {
        0 => other,
        1 => rng.u64(..48),
        2 => value ^ 1 << rng.u8(..33),
        3 => u64::MAX >> rng.u8(..64),
        _ => value.wrapping_add_signed(rng.i64(-4..=4)),
    }
}

/// Damages one record of a bitstream. A flipped bit would spoil all that follow it.
pub fn damage_bitcode(bitcode: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let (mut reader, mut record, mut entries) = (Reader::new(bitcode), Record::default(), Vec::new());
    while let Ok(entry) = reader.read(&mut record) {
        entries.push((entry, record.clone()));
    }
    let [other, index] = [rng.choice(0..entries.len())?, rng.choice(0..entries.len())?];
    let (other, record) = (entries[other].clone(), &mut entries[index].1);
    match rng.u8(..12) {
        0 => drop(entries.remove(index)),
        1 => entries.insert(index, other),
        2 => record.code = rng.u32(..48),
        3 => record.fields.push(rng.u64(..8)),
        4 => drop(record.fields.pop()),
        _ => {
            let (place, other) = (rng.choice(0..record.fields.len())?, *rng.choice(&record.fields)?);
            record.fields[place] = damage_number(record.fields[place], other, rng);
        }
    }
    let mut writer = Writer::new(MAGIC);
    for (entry, record) in &entries {
        writer.entry(entry, record, &[record.abbreviation]);
    }
    Some(writer.finish())
}
