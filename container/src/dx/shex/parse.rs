//! Text to instructions.

use super::cursor::{Cursor, is_word};
use super::instruction::{self as tokens, Instruction};
use super::literal::{self, Literals};
use super::opcode::{Form, Opcode, Operation};
use super::operand::{Operand, Role};
use super::parse_operand::mask;
use super::print::{CONSTANTS, RAW};
use super::syntax::{self, Field, Names, Piece};
use crate::Result;
use crate::value::unknown_name;

/// No mnemonic is longer, suffixes included.
const LONGEST_MNEMONIC: usize = 64;

/// Appends the words of a listing. A line that holds `profile` (`ps_5_0`), as FXC's first does, is passed over.
pub(super) fn parse(text: &str, profile: &str, out: &mut Vec<u32>) -> Result<()> {
    let mut parser = Parser { cursor: Cursor::new(text), instruction: Instruction::default() };
    while parser.cursor.skip_lines() {
        parser.statement(profile, out)?;
        if !parser.cursor.at_line_end() {
            return Err(parser.cursor.expected("the end of the line"));
        }
    }
    Ok(())
}

/// The opcode with the longest name that `mnemonic` starts with, and that name's length.
fn find_opcode(mut mnemonic: &str) -> Option<(Opcode, usize)> {
    while mnemonic.len() <= LONGEST_MNEMONIC {
        match Opcode::from_name(mnemonic.as_bytes()) {
            Some(opcode) => return Some((opcode, mnemonic.len())),
            None => mnemonic = mnemonic.rsplit_once('_')?.0,
        }
    }
    None
}

fn is_profile(word: &str) -> bool {
    matches!(word.as_bytes(), [.., b'_', b'0'..=b'9', b'_', b'0'..=b'9'])
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    instruction: Instruction,
}

impl Parser<'_> {
    fn statement(&mut self, profile: &str, out: &mut Vec<u32>) -> Result<()> {
        let start = self.cursor.at;
        let mnemonic = self.cursor.take_while(is_word);
        let is = |name: &str| mnemonic.eq_ignore_ascii_case(name);
        if let Some((opcode, length)) = find_opcode(mnemonic) {
            self.cursor.at = start + length;
            self.instruction.reset(opcode);
            match opcode.describe() {
                Some((name, Form::Operation(operation))) => self.operation(name, operation)?,
                Some((_, Form::Pieces(pieces))) => self.pieces(pieces)?,
                None => {}
            }
        } else if is(CONSTANTS) {
            self.constants()?;
        } else if let Some((_, id)) = tokens::MESSAGES.iter().find(|message| is(message.0)) {
            self.message(*id)?;
        } else if is(RAW) {
            return self.raw(out);
        } else if is(profile) {
            return Ok(());
        } else {
            let others = [CONSTANTS, RAW].into_iter().chain(tokens::MESSAGES.map(|message| message.0));
            let message = match mnemonic {
                "" => return Err(self.cursor.expected("an instruction")),
                _ if is_profile(mnemonic) => {
                    format!(
                        "the keys above say `{profile}`, not `{mnemonic}`; change them, or remove this line"
                    )
                }
                _ => unknown_name("instruction", mnemonic, Opcode::names().chain(others)),
            };
            return Err(self.cursor.error_at(start, message));
        }
        let too_long = || self.cursor.error_at(start, "an instruction has at most 127 words");
        self.instruction.write(out).ok_or_else(too_long)
    }

    fn raw(&mut self, out: &mut Vec<u32>) -> Result<()> {
        loop {
            out.push(self.cursor.number()?);
            if !self.cursor.eat(b',') {
                return Ok(());
            }
        }
    }

    fn choice(&mut self, field: Field, names: Names) -> Result<()> {
        self.instruction.controls |= field.put(self.cursor.choice(names)?);
        Ok(())
    }

    fn operand(&mut self, role: Role, literals: Literals) -> Result<()> {
        let at = self.instruction.operands.len();
        self.instruction.operands.push(Operand::default());
        self.cursor.operand(&mut self.instruction.operands[at], role, literals, 0)
    }

    fn operation(&mut self, name: &str, operation: &Operation) -> Result<()> {
        if self.cursor.peek() == b'_' || !operation.suffix.1[0].is_empty() {
            self.suffixes(name, operation)?;
        }
        self.precise()?;
        let count = operation.destinations + operation.sources;
        for at in 0..count {
            if (at > 0 && !self.cursor.eat(b',')) || self.cursor.at_line_end() {
                return Err(self
                    .cursor
                    .expected(&format!("operand {} of the {count} that `{name}` takes", at + 1)));
            }
            let role = if at < operation.destinations { Role::Destination } else { Role::Source };
            self.operand(role, operation.literals)?;
        }
        if self.cursor.skip_spaces() == b',' {
            return Err(self
                .cursor
                .error_at(self.cursor.at, format!("too many operands: `{name}` takes {count}")));
        }
        if self.cursor.eat_text("pad(") {
            return self.words(b')', |cursor| cursor.word(Literals::Bits)).map(drop);
        }
        self.instruction.words.extend(self.instruction.usual_padding());
        Ok(())
    }

    /// All that follows the opcode's name in `resinfo_indexable(texture2d)(float,float,float,float)_uint`.
    fn suffixes(&mut self, name: &str, operation: &Operation) -> Result<()> {
        let (has_offsets, has_resource) =
            (self.cursor.eat_text("_aoffimmi"), self.cursor.eat_text("_indexable"));
        if has_offsets || has_resource {
            self.precise()?;
        }
        if has_offsets {
            self.texel_offsets()?;
        }
        if has_resource {
            self.resource()?;
        }
        let (field, names) = operation.suffix;
        let start = self.cursor.at;
        if self.choice(field, names).is_err()
            || is_word(self.cursor.peek()) && self.cursor.at > start
            || self.cursor.peek() == b'_'
        {
            let known: Vec<_> = names.iter().map(|suffix| format!("`{name}{suffix}`")).collect();
            return Err(self.cursor.error_at(start, format!("expected {}", known.join(" or "))));
        }
        Ok(())
    }

    fn precise(&mut self) -> Result<()> {
        if self.cursor.peek() == b'(' || !self.cursor.eat(b'[') {
            return Ok(());
        }
        self.cursor.expect(" precise")?;
        let mut components = 15;
        if self.cursor.eat(b'(') {
            components = self.cursor.numeral("letters of `xyzw`, in that order", mask)?;
            self.cursor.expect(")")?;
        }
        self.instruction.controls |= syntax::PRECISE.put(components.into());
        self.cursor.expect("]")
    }

    fn texel_offsets(&mut self) -> Result<()> {
        let mut token = tokens::OFFSETS_EXTENSION;
        for (before, field) in ["(", ",", ","].into_iter().zip(tokens::TEXEL_OFFSETS) {
            self.cursor.expect(before)?;
            let in_range = |text: &str| text.parse::<i32>().ok().filter(|offset| (-8..8).contains(offset));
            token |= field.put(self.cursor.numeral("an offset from -8 to 7", in_range)?.cast_unsigned());
        }
        self.instruction.extensions.push(token);
        self.cursor.expect(")")
    }

    fn resource(&mut self) -> Result<()> {
        self.cursor.expect("( ")?;
        let mut token = tokens::DIMENSION_EXTENSION
            | tokens::EXTENSION_DIMENSION.put(self.cursor.choice(syntax::DIMENSIONS)?);
        if self.cursor.eat(b',') {
            self.cursor.expect(" stride=")?;
            token |= self.cursor.number_in(tokens::EXTENSION_STRIDE)?;
        }
        self.cursor.expect(")")?;
        let returns = tokens::RETURN_EXTENSION | tokens::EXTENSION_RETURN_TYPES.put(self.return_types()?);
        self.instruction.extensions.extend([token, returns]);
        Ok(())
    }

    fn return_types(&mut self) -> Result<u32> {
        let mut types = 0;
        for (at, before) in ["( ", ", ", ", ", ", "].into_iter().enumerate() {
            self.cursor.expect(before)?;
            types |= self.cursor.choice(syntax::RETURN_TYPES)? << (4 * at);
        }
        self.cursor.expect(")").map(|()| types)
    }

    fn pieces(&mut self, pieces: &[Piece]) -> Result<()> {
        pieces.iter().try_for_each(|piece| self.piece(piece))
    }

    fn piece(&mut self, piece: &Piece) -> Result<()> {
        let Self { cursor, instruction } = self;
        match *piece {
            Piece::Text(text) => cursor.expect(text)?,
            Piece::Choice(field, names) => self.choice(field, names)?,
            Piece::Implied(field, value, name) => {
                cursor.eat_text(name);
                instruction.controls |= field.put(value);
            }
            Piece::Count(field) => instruction.controls |= cursor.number_in(field)?,
            Piece::Flags(field, names) => {
                let mut more = !cursor.at_line_end();
                while more {
                    instruction.controls |= field.put(1 << cursor.choice(names)?);
                    more = cursor.eat_text("| ");
                }
            }
            Piece::SampleCount => {
                let has_count = syntax::is_multisampled(instruction.controls) && cursor.peek() == b'(';
                if has_count && cursor.eat(b'(') {
                    instruction.controls |= cursor.number_in(syntax::SAMPLE_COUNT)?;
                    cursor.expect(")")?;
                }
            }
            Piece::Operand(role) => self.operand(role, Literals::Untyped)?,
            Piece::Number => instruction.words.push(cursor.number()?),
            Piece::Name(names) => instruction.words.push(cursor.choice(names)?),
            Piece::FloatLiteral => {
                cursor.expect("l(")?;
                instruction.words.push(cursor.word(Literals::Float)?);
                cursor.expect(")")?;
            }
            Piece::ReturnTypes => {
                let types = self.return_types()?;
                self.instruction.words.push(types);
            }
            Piece::Ranged(pieces) => {
                if instruction.operands.first().is_some_and(|operand| operand.is_range(Role::Binding)) {
                    self.pieces(pieces)?;
                }
            }
            Piece::List(prefix) => self.numbered(prefix, 0, u32::MAX)?,
            Piece::InterfaceTables => {
                cursor.expect("[")?;
                let array_length = cursor.number_in(Field::new(16, 16))?;
                cursor.expect("][")?;
                instruction.words.push(cursor.number()?);
                cursor.expect("] =")?;
                self.numbered("ft", array_length, u16::MAX.into())?;
            }
        }
        Ok(())
    }

    /// Appends the words of a list up to `close`, and returns how many there were.
    fn words(&mut self, close: u8, word: impl Fn(&mut Cursor) -> Result<u32>) -> Result<usize> {
        let words = &mut self.instruction.words;
        let before = words.len();
        self.cursor.list(close, |cursor| word(cursor).map(|word| words.push(word)))?;
        Ok(words.len() - before)
    }

    /// `{fb0, fb1}`, after a word that holds `others` and their count.
    fn numbered(&mut self, prefix: &str, others: u32, most: u32) -> Result<()> {
        self.cursor.expect("{")?;
        let (start, at) = (self.cursor.at, self.instruction.words.len());
        self.instruction.words.push(others);
        let count = self.words(b'}', |cursor| cursor.expect(prefix).and_then(|()| cursor.number()))?;
        let count = u32::try_from(count).ok().filter(|&count| count <= most);
        self.instruction.words[at] |= count
            .ok_or_else(|| self.cursor.error_at(start, format!("this list holds at most {most} items")))?;
        Ok(())
    }

    fn constants(&mut self) -> Result<()> {
        self.instruction.reset(Opcode::CUSTOM_DATA);
        self.instruction.controls = tokens::CONSTANTS_CLASS;
        let words = &mut self.instruction.words;
        self.cursor.expect("{")?;
        self.cursor.list(b'}', |cursor| {
            let (start, before) = (cursor.at, words.len());
            cursor.expect("{")?;
            cursor.list(b'}', |cursor| cursor.word(Literals::Untyped).map(|word| words.push(word)))?;
            match words.len() - before {
                4 => Ok(()),
                count => Err(cursor.error_at(start, format!("a row of constants has 4 values, not {count}"))),
            }
        })
    }

    fn message(&mut self, id: u32) -> Result<()> {
        self.instruction.reset(Opcode::CUSTOM_DATA);
        self.instruction.controls = tokens::MESSAGE_CLASS;
        let mut text = self.string()?;
        while self.cursor.eat(b',') {
            self.operand(Role::Source, Literals::Untyped)?;
        }
        let sizes = [text.len(), self.instruction.operands.len(), self.instruction.operand_words()];
        self.instruction.words.extend([id, tokens::PRINTF_FORMAT]);
        self.instruction.words.extend(sizes.map(|size| size as u32));
        text.resize((text.len() + 1).next_multiple_of(4), 0);
        self.instruction.words.extend(text.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)));
        Ok(())
    }

    fn string(&mut self) -> Result<Vec<u8>> {
        let cursor = &mut self.cursor;
        cursor.expect("\"")?;
        let mut text = Vec::new();
        loop {
            text.extend(cursor.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n')).bytes());
            if !cursor.eat(b'\\') {
                return cursor.expect("\"").map(|()| text);
            }
            let hex = || literal::parse_number(&format!("0{}", cursor.rest().get(..3)?));
            let (byte, length) = match cursor.peek() {
                b'n' => (b'\n', 1),
                b'r' => (b'\r', 1),
                b't' => (b'\t', 1),
                byte @ (b'\\' | b'"' | b'\'') => (byte, 1),
                b'x' if let Some(byte) = hex() => (byte as u8, 3),
                _ => return Err(cursor.expected(r#"one of the escapes \n \r \t \\ \" \xNN"#)),
            };
            text.push(byte);
            cursor.at += length;
        }
    }
}
