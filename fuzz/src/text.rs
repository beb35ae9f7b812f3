//! Damage to text by whole lines and words, which a parser more often takes than a changed letter.

use fastrand::Rng;

/// Numbers at the edges of common fields.
const EDGES: [&str; 14] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "33",
    "64",
    "255",
    "4096",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551615",
];

/// Removes or copies a line, or changes a word in one place or in all.
pub fn damage_text(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let by_lines = rng.u8(..4) == 0;
    let (mut pieces, places) = split(text, by_lines)?;
    let place = *rng.choice(&places)?;
    let old = pieces[place];
    // A word that starts alike is often of the same kind: a value, a type or a key.
    let (any, is_alike) = (by_lines || rng.u8(..3) == 0, |other: &&[u8]| other[0] == old[0]);
    let others = places.iter().map(|&place| pieces[place]).filter(|other| any || is_alike(other));
    let new = rng.choice(others.collect::<Vec<_>>())?;
    match (by_lines, rng.u8(..4)) {
        (true, 0 | 1) => drop(pieces.remove(place)),
        (true, _) => pieces.insert(place, new),
        (false, 0) => pieces.iter_mut().filter(|piece| **piece == old).for_each(|piece| *piece = new),
        (false, _) if old[0].is_ascii_digit() => pieces[place] = rng.choice(EDGES)?.as_bytes(),
        (false, _) => pieces[place] = new,
    }
    Some(pieces.concat())
}

/// Puts a line or a word of `donor` into `text`. That brings in keys and instructions which `text` lacks.
pub fn graft_text(text: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let by_lines = rng.bool();
    let (mut pieces, places) = split(text, by_lines)?;
    let (gifts, gift_places) = split(donor, by_lines)?;
    let (place, gift) = (rng.choice(places)?, gifts[rng.choice(gift_places)?]);
    match by_lines {
        true => pieces.insert(place, gift),
        false => pieces[place] = gift,
    }
    Some(pieces.concat())
}

/// The pieces of `text`, and which of them are lines or words, not the gaps between words.
fn split(text: &[u8], by_lines: bool) -> Option<(Vec<&[u8]>, Vec<usize>)> {
    let text = str::from_utf8(text).ok()?;
    let pieces: Vec<&[u8]> = match by_lines {
        true => text.split_inclusive('\n').map(str::as_bytes).collect(),
        false => text.as_bytes().chunk_by(|&left, &right| in_word(left) == in_word(right)).collect(),
    };
    let places = (0..pieces.len()).filter(|&place| by_lines || in_word(pieces[place][0])).collect();
    Some((pieces, places))
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"%@!._".contains(&byte)
}
