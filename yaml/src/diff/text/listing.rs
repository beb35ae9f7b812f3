//! Splits each line into its shape and its ids: `%7 = OpLoad %2 %5` is `% = OpLoad % %`, 7, 2, 5.

use rustc_hash::FxHashMap;
use shaderbox_container::spirv::IdMap;

use super::Language;

/// The signs of IR's numbered names. Only the first is numbered anew in each function.
const SIGNS: [u8; 4] = *b"%!#@";

/// Some lines of text, as shapes and ids.
#[derive(Default)]
pub(super) struct Listing<'a> {
    pub lines: Vec<&'a str>,
    /// For each line, a number that it shares with just the lines of its shape, on either side.
    pub shapes: Vec<u64>,
    /// The ids of every line: indices into `names`, or their own numbers where none may change.
    ids: Vec<u32>,
    /// Where each line ends in `ids`.
    ends: Vec<usize>,
    pub names: Vec<Name>,
}

/// What is known of an id.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub number: u32,
    /// The line that defines it.
    pub definition: Option<u32>,
    /// Whether it must keep its number: an argument in IR, or what may be a raw word.
    pub is_pinned: bool,
}

impl Listing<'_> {
    pub fn ids(&self, line: usize) -> &[u32] {
        &self.ids[line.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[line]]
    }

    pub fn definition(&self, id: u32) -> Option<usize> {
        self.names[id as usize].definition.map(|line| line as usize)
    }
}

/// The listings of two texts, which follow `head`. Without `renumber` they have no `names`.
pub(super) fn scan<'a>(
    texts: [&'a str; 2],
    head: &str,
    language: Language,
    renumber: bool,
) -> [Listing<'a>; 2] {
    let in_string = language == Language::Spirv && ends_in_string(head);
    let mut shapes = FxHashMap::<Box<[u8]>, u64>::default();
    texts.map(|text| {
        let tables = SIGNS.map(|_| IdMap::new(text.len() / 8));
        let listing = Listing::default();
        let mut scanner =
            Scanner { listing, shape: Vec::new(), renumber, tables, function_start: 0, in_string };
        for line in text.split_inclusive('\n') {
            scanner.shape.clear();
            match language {
                Language::Plain => scanner.shape.extend_from_slice(line.as_bytes()),
                Language::Ir => scanner.ir(line.as_bytes()),
                Language::Spirv => scanner.spirv(line.as_bytes()),
            }
            let Scanner { listing, shape, .. } = &mut scanner;
            let next = shapes.len() as u64;
            let known = shapes.get(shape.as_slice()).copied();
            listing
                .shapes
                .push(known.unwrap_or_else(|| *shapes.entry(shape.as_slice().into()).or_insert(next)));
            listing.lines.push(line);
            listing.ends.push(listing.ids.len());
        }
        if language == Language::Ir {
            scanner.listing.names.iter_mut().for_each(|name| name.is_pinned = name.definition.is_none());
        }
        scanner.listing
    })
}

/// Whether SPIR-V text ends within a string, which may go on over several lines.
fn ends_in_string(text: &str) -> bool {
    let (mut in_string, mut escaped) = (false, None);
    for at in memchr::memchr2_iter(b'"', b'\\', text.as_bytes()) {
        match text.as_bytes()[at] {
            _ if escaped == Some(at) => {}
            b'"' => in_string = !in_string,
            _ => escaped = Some(at + 1),
        }
    }
    in_string
}

struct Scanner<'a> {
    listing: Listing<'a>,
    /// The shape of the line so far.
    shape: Vec<u8>,
    renumber: bool,
    /// For each of [`SIGNS`], the latest id of each number.
    tables: [IdMap<Option<u32>>; 4],
    /// The first id of the function that is being read.
    function_start: u32,
    in_string: bool,
}

/// Takes the number that `text` starts with.
fn take_number(text: &mut &[u8]) -> Option<u32> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let add = |sum: u32, digit: &u8| sum.checked_mul(10)?.checked_add(u32::from(digit - b'0'));
    let number = text[..digits].iter().try_fold(0, add).filter(|_| digits > 0)?;
    *text = &text[digits..];
    Some(number)
}

impl Scanner<'_> {
    /// Moves the start of `text` to the shape, up to and with the first byte that `is_special`.
    fn copy_through(&mut self, text: &mut &[u8], is_special: impl Fn(u8) -> bool) -> Option<u8> {
        let special = text.iter().position(|&byte| is_special(byte));
        let (copied, rest) = text.split_at(special.map_or(text.len(), |at| at + 1));
        self.shape.extend_from_slice(copied);
        *text = rest;
        special.map(|at| copied[at])
    }

    /// The id that has this number after `SIGNS[sign]`.
    fn intern(&mut self, sign: usize, number: u32) -> u32 {
        let (id, names) = (self.tables[sign].get_mut(number), &mut self.listing.names);
        id.take_if(|id| sign == 0 && *id < self.function_start);
        *id.get_or_insert_with(|| {
            names.push(Name { number, definition: None, is_pinned: false });
            names.len() as u32 - 1
        })
    }

    fn add_id(&mut self, sign: usize, number: u32, is_definition: bool) {
        if !self.renumber {
            return self.listing.ids.push(number);
        }
        let id = self.intern(sign, number);
        self.listing.ids.push(id);
        if is_definition {
            self.listing.names[id as usize].definition = Some(self.listing.lines.len() as u32);
        }
    }

    fn ir(&mut self, mut line: &[u8]) {
        if let Some(label) = line.strip_prefix(b"; <label>:").and_then(|mut rest| take_number(&mut rest)) {
            self.shape.push(b':');
            return self.add_id(0, label, true);
        }
        if line.starts_with(b"define ") {
            self.function_start = self.listing.names.len() as u32;
        }
        while let Some(byte) =
            self.copy_through(&mut line, |byte| matches!(byte, b'%' | b'!' | b'#' | b'@' | b'"' | b';'))
        {
            match SIGNS.iter().position(|&sign| sign == byte) {
                Some(sign) => {
                    if let Some(number) = take_number(&mut line) {
                        self.add_id(sign, number, line.starts_with(b" = "));
                    }
                }
                None if byte == b'"' => _ = self.copy_through(&mut line, |byte| byte == b'"'),
                // A comment at the end of a line only repeats what other text says.
                None => return self.shape.truncate(self.shape.len() - 1),
            }
        }
    }

    fn spirv(&mut self, mut line: &[u8]) {
        let is_raw = !self.in_string && line.starts_with(b"OpUnknown");
        let is_special = |byte| matches!(byte, b'"' | b'\\' | b'%' | b'!') || is_raw && byte == b' ';
        while let Some(byte) = self.copy_through(&mut line, is_special) {
            match byte {
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.shape.extend(line.split_off_first()),
                _ if self.in_string => {}
                b'%' => {
                    let Some(number) = take_number(&mut line) else { continue };
                    // The label is no part of the shape: it follows from other lines.
                    line = &line[line.iter().take_while(|byte| !byte.is_ascii_whitespace()).count()..];
                    self.add_id(0, number, line.starts_with(b" = "));
                }
                // Nobody knows whether a raw word is an id, so an id of that number cannot change.
                _ => {
                    if let Some(word) = take_number(&mut { line }).filter(|_| self.renumber) {
                        let id = self.intern(0, word);
                        self.listing.names[id as usize].is_pinned = true;
                    }
                }
            }
        }
    }
}
