//! Prints a module as its dialect's LLVM does. The text is printable ASCII, and no line ends in a
//! space.

mod code;
mod global;
mod metadata;
mod struct_order;
mod value;

use crate::limits::{MAX_QUOTED_TYPE_BYTES, MAX_TEXT_BYTES};
use crate::{
    AttrSetId, BlockId, Body, ConstId, Dialect, Error, GlobalId, Inst, InstId, MdId, Module, Place, Result,
    Symbol, Table, TypeId,
};

/// Called after each call instruction; what it appends, such as `"  ; Sin(value)"`, ends the line.
pub type CallComment<'a> = dyn FnMut(&Module, &Body, &Inst, &mut String) + 'a;

/// The text of a module whose operands are as [`Op`](crate::Op) lists them. It fails only if that
/// would be longer than [`MAX_TEXT_BYTES`].
pub fn print(module: &Module) -> Result<String> {
    print_with(module, &mut |_, _, _, _| {})
}

/// [`print()`], with a comment on calls.
pub fn print_with(module: &Module, comment: &mut CallComment<'_>) -> Result<String> {
    print_within(module, comment, MAX_TEXT_BYTES)
}

/// [`print_with`], with a lower limit on the length.
pub(crate) fn print_within(module: &Module, comment: &mut CallComment<'_>, limit: usize) -> Result<String> {
    let mut printer = Printer::new(module, limit.min(MAX_TEXT_BYTES));
    printer.module(comment);
    if printer.is_full() {
        return Err(Error::new(
            Place::Module,
            format!("the IR's text would be over {} KiB", printer.limit >> 10),
        ));
    }
    Ok(printer.finish())
}

impl Module {
    /// A type as text, for a message. A very long one is cut short.
    pub fn type_text(&self, ty: TypeId) -> String {
        let mut printer = Printer::new(self, MAX_QUOTED_TYPE_BYTES);
        printer.ty(ty);
        printer.out.truncate(MAX_QUOTED_TYPE_BYTES);
        printer.finish()
    }
}

/// The values of the two digits of each number below 100, the tens in the low byte.
const DIGIT_PAIRS: [u16; 100] = {
    let (mut pairs, mut number) = ([0; 100], 0);
    while number < 100 {
        pairs[number as usize] = (number / 10) | (number % 10) << 8;
        number += 1;
    }
    pairs
};

/// Where some text already stands in the output; empty until it does.
type Span = (u32, u32);

/// Numbers in the order of first use.
struct Slots<H> {
    numbers: Table<H, Option<u32>>,
    order: Vec<H>,
}

impl<H: crate::Handle> Slots<H> {
    fn new() -> Self {
        Self { numbers: Table::default(), order: Vec::new() }
    }

    /// Gives `handle` the next number, unless it has one. Says whether it did.
    fn add(&mut self, handle: H) -> bool {
        let slot = self.numbers.entry(handle);
        let is_new = slot.is_none();
        if is_new {
            *slot = Some(self.order.len() as u32);
            self.order.push(handle);
        }
        is_new
    }

    #[inline]
    fn get(&self, handle: H) -> Option<u32> {
        *self.numbers.get(handle)?
    }

    fn number(&mut self, handle: H) -> u32 {
        self.add(handle);
        self.get(handle).unwrap_or_default()
    }
}

struct Printer<'a> {
    module: &'a Module,
    out: Vec<u8>,
    /// Shared types and constants can make text exponentially longer than the module.
    limit: usize,
    type_spans: Table<TypeId, Span>,
    symbol_spans: Table<Symbol, Span>,
    constant_spans: Table<ConstId, Span>,
    global_spans: Table<GlobalId, Span>,
    struct_slots: Slots<TypeId>,
    global_slots: Slots<GlobalId>,
    group_slots: Slots<AttrSetId>,
    node_slots: Slots<MdId>,
    param_numbers: Vec<u32>,
    inst_numbers: Table<InstId, u32>,
    block_numbers: Table<BlockId, u32>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, limit: usize) -> Self {
        Self {
            module,
            out: Vec::new(),
            limit,
            type_spans: Table::default(),
            symbol_spans: Table::default(),
            constant_spans: Table::default(),
            global_spans: Table::default(),
            struct_slots: Slots::new(),
            global_slots: Slots::new(),
            group_slots: Slots::new(),
            node_slots: Slots::new(),
            param_numbers: Vec::new(),
            inst_numbers: Table::default(),
            block_numbers: Table::default(),
        }
    }

    fn finish(self) -> String {
        String::from_utf8(self.out).expect("all that is printed is ASCII")
    }

    fn is_full(&self) -> bool {
        self.out.len() > self.limit
    }

    fn is_modern(&self) -> bool {
        self.module.dialect == Dialect::Modern
    }

    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// A word and a space, if there is a word.
    fn put_word(&mut self, word: Option<&str>) {
        if let Some(word) = word {
            self.put(word);
            self.put(" ");
        }
    }

    #[inline(always)]
    fn number(&mut self, number: impl itoa::Integer + TryInto<u32>) {
        match number.try_into() {
            // Six digits are put together in one word, and the leading zeros shifted out.
            Ok(small @ ..1_000_000) => {
                let pair = |value: u32| u64::from(DIGIT_PAIRS[value as usize % 100]);
                let digits = pair(small / 10_000) | pair(small / 100) << 16 | pair(small) << 32;
                let zeros = ((digits | 1 << 40).trailing_zeros() / 8) as usize;
                let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
                self.put_first(text.to_le_bytes(), 6 - zeros);
            }
            _ => self.long_number(number),
        }
    }

    #[inline(never)]
    fn long_number(&mut self, number: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(number));
    }

    /// `before`, a number and `after`, unless the number is 0.
    fn unless_zero(&mut self, before: &str, number: u32, after: &str) {
        if number != 0 {
            self.put(before);
            self.number(number);
            self.put(after);
        }
    }

    /// Each item, with commas between.
    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index != 0 {
                self.put(", ");
            }
            print(self, item);
        }
    }

    /// Prints something the first time, and copies that text from then on.
    #[inline]
    fn once(&mut self, span: impl Fn(&mut Self) -> &mut Span, print: impl FnOnce(&mut Self)) {
        let known = *span(self);
        match known {
            _ if self.is_full() => {}
            (_, 0) => {
                let start = self.out.len() as u32;
                print(self);
                *span(self) = (start, self.out.len() as u32);
            }
            (start, end) => self.repeat(start as usize, (end - start) as usize),
        }
    }

    #[inline(always)]
    fn repeat(&mut self, start: usize, length: usize) {
        match self.out[start..].first_chunk::<32>() {
            Some(&chunk) if length <= chunk.len() => self.put_first(chunk, length),
            _ => self.out.extend_from_within(start..start + length),
        }
    }

    /// Copying a fixed size and dropping the spare bytes is quicker than copying just enough.
    #[inline(always)]
    fn put_first<const N: usize>(&mut self, bytes: [u8; N], length: usize) {
        let end = self.out.len() + length;
        self.out.extend_from_slice(&bytes);
        self.out.truncate(end);
    }

    /// Bytes, as `\XX` where `is_plain` refuses them.
    #[inline]
    fn escaped(&mut self, mut bytes: &[u8], is_plain: impl Fn(u8) -> bool) {
        const HEX: &[u8; 16] = b"0123456789ABCDEF";
        if self.is_full() {
            return;
        }
        while let Some(at) = first_refused(bytes, &is_plain) {
            let byte = usize::from(bytes[at]);
            self.out.extend_from_slice(&bytes[..at]);
            self.out.extend_from_slice(&[b'\\', HEX[byte >> 4], HEX[byte & 15]]);
            bytes = &bytes[at + 1..];
        }
        self.out.extend_from_slice(bytes);
    }

    fn quoted(&mut self, bytes: &[u8]) {
        self.put("\"");
        self.escaped(bytes, |byte| is_printable(byte) & (byte != b'"') & (byte != b'\\'));
        self.put("\"");
    }

    /// A name after its sigil, in quotes if it needs them.
    fn name(&mut self, sigil: &str, name: Symbol) {
        self.put(sigil);
        self.once(|printer| printer.symbol_spans.entry(name), |printer| printer.spell_name(name));
    }

    fn spell_name(&mut self, name: Symbol) {
        let name = &self.module[name];
        let starts_plain = name.first().is_some_and(|first| !first.is_ascii_digit());
        if starts_plain && name.iter().all(|&byte| is_plain_in_name(byte)) {
            self.out.extend_from_slice(name);
        } else {
            self.quoted(name);
        }
    }
}

/// The place of the first byte that `is_plain` refuses. Asking about many at once is quicker.
#[inline(always)]
fn first_refused(bytes: &[u8], is_plain: impl Fn(u8) -> bool) -> Option<usize> {
    let is_all_plain = |chunk: &&[u8; 16]| chunk.iter().fold(true, |all, &byte| all & is_plain(byte));
    let skipped = 16 * bytes.as_chunks().0.iter().take_while(is_all_plain).count();
    Some(skipped + bytes[skipped..].iter().position(|&byte| !is_plain(byte))?)
}

fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

fn is_plain_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}
