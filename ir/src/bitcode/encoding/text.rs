//! The text of an [`Encoding`]: one hint a line, a keyword and then words.

use std::fmt::{self, Display};
use std::str::{FromStr, SplitAsciiWhitespace};

use super::respell::{Item, Patch};
use super::{ConstantLayout, Encoding, Order, Scope, UseList};
use crate::bitstream::{Abbreviation, Entry, Operand, Record};
use crate::limits::{MAX_ABBREVIATION_CHOICES, MAX_ORDER_LENGTH};

/// A line that is not a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodingError {
    /// Which line, from 1.
    pub line: usize,
}

impl Display for EncodingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this line is not a hint; hints only choose a layout, so it is safe to delete them")
    }
}

impl std::error::Error for EncodingError {}

impl Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.kinds.is_empty() {
            line(out, "kinds", self.kinds.iter().map(|kind| Escaped(kind)))?;
        }
        match self.constants {
            ConstantLayout::Sorted => {}
            ConstantLayout::Unsorted => line(out, "constants", ["unsorted"])?,
            ConstantLayout::Global => line(out, "constants", ["global"])?,
        }
        if let Some(width) = self.type_width {
            line(out, "type-width", [width])?;
        }
        order(out, "types", &self.types)?;
        order(out, "attributes", &self.attributes)?;
        order(out, "metadata", &self.metadata)?;
        self.module.fmt(out)?;
        for (index, scope) in &self.functions {
            write!(out, "function {index}\n{scope}")?;
        }
        for (&(block, code), ids) in &self.respelling.abbreviations {
            line(out, "abbreviate", [block, code].iter().chain(ids))?;
        }
        for patch in &self.respelling.patches {
            line(out, "replace", [patch.start, patch.removed])?;
            patch.inserted.iter().try_for_each(|item| item.fmt(out))?;
        }
        match self.respelling.padding {
            0 => Ok(()),
            bytes => line(out, "padding", [bytes]),
        }
    }
}

impl Display for Scope {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        order(out, "values", &self.values)?;
        order(out, "symbols", &self.symbols)?;
        for (bits, places) in &self.fast_math {
            writeln!(out, "fast-math {bits}{places}")?;
        }
        self.uses.iter().try_for_each(|list| {
            let keyword = if list.of_block { "block-uses" } else { "uses" };
            writeln!(out, "{keyword} {}{}", list.id, list.order)
        })
    }
}

impl Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.entry {
            Entry::Enter { block, width } => line(out, "  enter", [block, width]),
            Entry::End => writeln!(out, "  end"),
            Entry::Define(shape) => line(out, "  define", shape.operands().iter().map(spell)),
            Entry::Record => {
                let head = [self.record.abbreviation, self.record.code].map(u64::from);
                line(out, "  record", head.iter().chain(&self.record.fields))
            }
        }
    }
}

fn line(
    out: &mut fmt::Formatter,
    keyword: &str,
    words: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    out.write_str(keyword)?;
    words.into_iter().try_for_each(|word| write!(out, " {word}"))?;
    writeln!(out)
}

fn order(out: &mut fmt::Formatter, keyword: &str, order: &Order) -> fmt::Result {
    if order.is_empty() {
        return Ok(());
    }
    writeln!(out, "{keyword}{order}")
}

fn spell(operand: &Operand) -> String {
    match operand {
        Operand::Literal(value) => value.to_string(),
        Operand::Fixed(width) => format!("fixed{width}"),
        Operand::Vbr(width) => format!("vbr{width}"),
        Operand::Char6 => "char6".into(),
        Operand::Array => "array".into(),
        Operand::Blob => "blob".into(),
    }
}

fn operand(word: &str) -> Option<Operand> {
    let width = |prefix| word.strip_prefix(prefix)?.parse().ok();
    match word {
        "char6" => Some(Operand::Char6),
        "array" => Some(Operand::Array),
        "blob" => Some(Operand::Blob),
        _ => (width("fixed").map(Operand::Fixed))
            .or(width("vbr").map(Operand::Vbr))
            .or(word.parse().ok().map(Operand::Literal)),
    }
}

/// A name as one word, with `\XX` for a space, a backslash and what is not printable.
struct Escaped<'a>(&'a [u8]);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            b'!'..=b'~' if byte != b'\\' => write!(out, "{}", char::from(byte)),
            _ => write!(out, "\\{byte:02X}"),
        })
    }
}

fn unescape(word: &str) -> Option<Box<[u8]>> {
    let mut pieces = word.split('\\');
    let mut name = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        name.push(u8::from_str_radix(digits, 16).ok()?);
        name.extend(rest.bytes());
    }
    Some(name.into())
}

impl FromStr for Encoding {
    type Err = EncodingError;

    fn from_str(text: &str) -> Result<Self, EncodingError> {
        let mut parser = Parser {
            encoding: Self::default(),
            function: None,
            budget: MAX_ORDER_LENGTH,
            words: "".split_ascii_whitespace(),
        };
        for (text, line) in text.lines().zip(1..) {
            parser.words = text.split_ascii_whitespace();
            if let Some(keyword) = parser.words.next()
                && (parser.hint(keyword).is_none() || parser.words.next().is_some())
            {
                return Err(EncodingError { line });
            }
        }
        Ok(parser.encoding)
    }
}

struct Parser<'a> {
    encoding: Encoding,
    /// The function that the last `function` line named.
    function: Option<u32>,
    budget: usize,
    words: SplitAsciiWhitespace<'a>,
}

impl Parser<'_> {
    fn hint(&mut self, keyword: &str) -> Option<()> {
        match keyword {
            "kinds" => self.encoding.kinds = self.list(unescape)?,
            "constants" => {
                self.encoding.constants = match self.words.next()? {
                    "unsorted" => ConstantLayout::Unsorted,
                    "global" => ConstantLayout::Global,
                    _ => return None,
                }
            }
            "type-width" => self.encoding.type_width = Some(self.number()?),
            "fast-math" => {
                let (bits, places) = (self.number()?, self.order()?);
                self.scope().fast_math.insert(bits, places);
            }
            "types" => self.encoding.types = self.order()?,
            "attributes" => self.encoding.attributes = self.order()?,
            "metadata" => self.encoding.metadata = self.order()?,
            "function" => self.function = Some(self.number()?),
            "values" => self.scope().values = self.order()?,
            "symbols" => self.scope().symbols = self.order()?,
            "uses" | "block-uses" => {
                let list = UseList { of_block: keyword != "uses", id: self.number()?, order: self.order()? };
                self.scope().uses.push(list);
            }
            _ => self.respelling(keyword)?,
        }
        Some(())
    }

    fn respelling(&mut self, keyword: &str) -> Option<()> {
        match keyword {
            "padding" => self.encoding.respelling.padding = self.number()?,
            "abbreviate" => {
                let kind = (self.number()?, self.number()?);
                let ids = self.numbers().filter(|ids| ids.len() <= MAX_ABBREVIATION_CHOICES)?;
                self.encoding.respelling.abbreviations.insert(kind, ids);
            }
            "replace" => {
                let patch = Patch { start: self.number()?, removed: self.number()?, inserted: Vec::new() };
                self.encoding.respelling.patches.push(patch);
            }
            _ => {
                let item = self.item(keyword)?;
                let patch = self.encoding.respelling.patches.last_mut()?;
                patch.inserted.push(item);
            }
        }
        Some(())
    }

    fn item(&mut self, keyword: &str) -> Option<Item> {
        let mut record = Record::default();
        let entry = match keyword {
            "enter" => Entry::Enter { block: self.number()?, width: self.number()? },
            "end" => Entry::End,
            "define" => Entry::Define(Abbreviation::new(&self.list(operand)?)?),
            "record" => {
                record.abbreviation = self.number()?;
                record.code = self.number()?;
                record.fields = self.numbers()?;
                Entry::Record
            }
            _ => return None,
        };
        Some(Item { entry, record })
    }

    fn scope(&mut self) -> &mut Scope {
        match self.function {
            Some(index) => self.encoding.functions.entry(index).or_default(),
            None => &mut self.encoding.module,
        }
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.words.next()?.parse().ok()
    }

    fn numbers<T: FromStr>(&mut self) -> Option<Vec<T>> {
        self.list(|word| word.parse().ok())
    }

    fn list<T>(&mut self, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
        self.words.by_ref().map(parse).collect()
    }

    fn order(&mut self) -> Option<Order> {
        Order::parse(&mut self.words, &mut self.budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hint_prints_as_it_was_read() {
        let text = "\
kinds dx.temp a\\20b\\5C\\FF
constants global
type-width 32
types 3 _ 0-2
attributes 1-0
metadata 2-0
values 1-0 2
symbols 1-0
uses 4 1-0
function 2
values 2 0-1
fast-math 29 0-3 7
block-uses 1 2-0
abbreviate 12 20
abbreviate 17 12 10
replace 38 1
  enter 15 3
  define 12 vbr8 char6 array fixed32
  record 3 6 1 2
  end
padding 4
";
        assert_eq!(text.parse::<Encoding>().unwrap().to_string(), text);
    }

    #[test]
    fn a_line_that_is_no_hint_is_named() {
        for bad in ["kind a", "type-width 3 4", "end", "types 1-", "kinds \\é"] {
            let parsed = format!("\r\nkinds a\r\n{bad}").parse::<Encoding>();
            assert_eq!(parsed, Err(EncodingError { line: 3 }), "{bad}");
        }
    }
}
