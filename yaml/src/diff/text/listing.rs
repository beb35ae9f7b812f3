//! Splits each line into its shape and its ids: `%7 = OpLoad %2 %5` is `% = OpLoad % %`, 7, 2, 5.

use rustc_hash::FxHashMap;

use super::Language;
use crate::align::hash;

/// The scope of what is numbered across the module, as metadata and attribute groups are.
const MODULE: u32 = 0;

/// An id as it is written: its sign, the function that it belongs to, and its number.
type Name = (u8, u32, u32);

pub(super) struct Listing<'a> {
    pub lines: Vec<&'a str>,
    shapes: Vec<u8>,
    /// Each id, as an index into `names`.
    ids: Vec<u32>,
    /// Where each line starts in `shapes` and `ids`, and where the last ends.
    starts: Vec<(usize, usize)>,
    names: Vec<Name>,
    /// For each id, the line that defines it.
    pub definitions: Vec<Option<u32>>,
    /// For each id, whether it must keep its number: an argument in IR, or what may be a raw word.
    pub is_pinned: Vec<bool>,
}

impl<'a> Listing<'a> {
    /// Without `renumber` there are no ids: their numbers are part of the shape, and only labels go.
    pub fn scan(text: &'a str, language: Language, renumber: bool) -> Self {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let mut starts = Vec::with_capacity(lines.len() + 1);
        starts.push((0, 0));
        let shapes = Vec::with_capacity(text.len());
        let listing = Self {
            lines,
            shapes,
            ids: vec![],
            starts,
            names: vec![],
            definitions: vec![],
            is_pinned: vec![],
        };
        let mut scanner =
            Scanner { listing, renumber, index: FxHashMap::default(), scope: MODULE, in_string: false };
        for index in 0..scanner.listing.lines.len() {
            let line = scanner.listing.lines[index].as_bytes();
            match language {
                Language::Plain => scanner.listing.shapes.extend_from_slice(line),
                Language::Ir => scanner.ir(line),
                Language::Spirv => scanner.spirv(line),
            }
            scanner.listing.starts.push((scanner.listing.shapes.len(), scanner.listing.ids.len()));
        }
        let mut listing = scanner.listing;
        if language == Language::Ir {
            listing.is_pinned = listing.definitions.iter().map(Option::is_none).collect();
        }
        listing
    }

    pub fn shape(&self, line: usize) -> &[u8] {
        &self.shapes[self.starts[line].0..self.starts[line + 1].0]
    }

    pub fn shape_hash(&self, line: usize) -> u64 {
        hash(self.shape(line))
    }

    pub fn ids(&self, line: usize) -> &[u32] {
        &self.ids[self.starts[line].1..self.starts[line + 1].1]
    }

    pub fn number(&self, id: u32) -> u32 {
        self.names[id as usize].2
    }
}

struct Scanner<'a> {
    listing: Listing<'a>,
    renumber: bool,
    index: FxHashMap<Name, u32>,
    scope: u32,
    /// A SPIR-V string may go on over several lines.
    in_string: bool,
}

/// The number that `text` starts with, and how many digits it has.
fn number(text: &[u8]) -> Option<(u32, usize)> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let add = |sum: u32, digit: &u8| sum.checked_mul(10)?.checked_add(u32::from(digit - b'0'));
    Some((text[..digits].iter().try_fold(0, add).filter(|_| digits > 0)?, digits))
}

impl Scanner<'_> {
    fn intern(&mut self, name: Name) -> usize {
        let listing = &mut self.listing;
        *self.index.entry(name).or_insert_with(|| {
            listing.names.push(name);
            listing.definitions.push(None);
            listing.is_pinned.push(false);
            listing.names.len() as u32 - 1
        }) as usize
    }

    fn id(&mut self, name: Name, is_definition: bool) {
        let id = self.intern(name);
        self.listing.ids.push(id as u32);
        if is_definition {
            self.listing.definitions[id] = Some(self.listing.starts.len() as u32 - 1);
        }
    }

    fn ir(&mut self, line: &[u8]) {
        if let Some((label, _)) = line.strip_prefix(b"; <label>:").and_then(number) {
            self.listing.shapes.push(b':');
            return self.id((b'%', self.scope, label), true);
        }
        if line.starts_with(b"define ") {
            self.scope = self.listing.starts.len() as u32;
        }
        let (mut at, mut in_string) = (0, false);
        // A comment at the end of a line only repeats what other text says.
        while let Some(&byte) = line.get(at).filter(|&&byte| in_string || byte != b';') {
            self.listing.shapes.push(byte);
            at += 1;
            in_string ^= byte == b'"';
            if matches!(byte, b'%' | b'!' | b'#' | b'@')
                && !in_string
                && let Some((number, digits)) = number(&line[at..])
            {
                at += digits;
                let scope = if byte == b'%' { self.scope } else { MODULE };
                self.id((byte, scope, number), line[at..].starts_with(b" = "));
            }
        }
    }

    fn spirv(&mut self, line: &[u8]) {
        let is_raw = !self.in_string && line.starts_with(b"OpUnknown");
        let mut at = 0;
        while let Some(&byte) = line.get(at) {
            self.listing.shapes.push(byte);
            at += 1;
            match byte {
                b'"' => self.in_string = !self.in_string,
                b'\\' => {
                    self.listing.shapes.extend(line.get(at));
                    at += 1;
                }
                b'%' if !self.in_string => at += self.spirv_id(&line[at..]),
                // Nobody knows whether a raw word is an id, so an id of that number cannot change.
                b'!' | b' ' if self.renumber && !self.in_string && (byte == b'!' || is_raw) => {
                    if let Some((word, _)) = number(&line[at..]) {
                        let id = self.intern((b'%', MODULE, word));
                        self.listing.is_pinned[id] = true;
                    }
                }
                _ => {}
            }
        }
    }

    /// Takes the id that `text` starts with, and gives its length with the label.
    fn spirv_id(&mut self, text: &[u8]) -> usize {
        let Some((number, digits)) = number(text) else { return 0 };
        let length = text.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        if self.renumber {
            self.id((b'%', MODULE, number), text[length..].starts_with(b" = "));
        } else {
            self.listing.shapes.extend_from_slice(&text[..digits]);
        }
        length
    }
}
