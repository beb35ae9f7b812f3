//! Text to operands.

use super::cursor::Cursor;
use super::literal::{self, Literals};
use super::operand::{self, Components, Index, Operand, RegisterFile, Role};
use crate::Result;
use crate::limits::OPERAND_NESTING;
use crate::value::unknown_name;

fn component(letter: u8) -> Option<u8> {
    match letter | 0x20 {
        b'x' | b'r' => Some(0),
        b'y' | b'g' => Some(1),
        b'z' | b'b' => Some(2),
        b'w' | b'a' => Some(3),
        _ => None,
    }
}

/// The bits of letters that come in order, each once.
pub(super) fn mask(letters: &str) -> Option<u8> {
    letters.bytes().try_fold(0, |mask, letter| {
        Some(1 << component(letter)?).filter(|&bit| bit > mask).map(|bit| mask | bit)
    })
}

/// As in HLSL, the last of two or three letters repeats.
fn swizzle(letters: &str) -> Option<Components> {
    let [x, y, z, w] = match *letters.as_bytes() {
        [x] => return component(x).map(Components::Select),
        [x, y] => [x, y, y, y],
        [x, y, z] => [x, y, z, z],
        [x, y, z, w] => [x, y, z, w],
        _ => return None,
    };
    Some(Components::Swizzle(component(x)? | component(y)? << 2 | component(z)? << 4 | component(w)? << 6))
}

impl Cursor<'_> {
    /// Fills a blank operand.
    pub(super) fn operand(
        &mut self,
        operand: &mut Operand,
        role: Role,
        literals: Literals,
        depth: usize,
    ) -> Result<()> {
        let (negate, absolute) = (self.eat(b'-'), self.eat(b'|'));
        operand.modifiers = operand::NEGATE.put(negate.into()) | operand::ABSOLUTE.put(absolute.into());
        self.skip_spaces();
        let start = self.at;
        match self.take_while(|byte| byte.is_ascii_alphabetic()) {
            "" => return Err(self.expected("a register, or a literal such as `l(1.0)`")),
            name @ ("l" | "d" | "L" | "D") if self.eat(b'(') => {
                let is_double = name.eq_ignore_ascii_case("d");
                self.literal(operand, is_double, literals)?;
                self.notes(operand)?;
            }
            name => {
                let unknown = || self.error_at(start, unknown_name("register", name, RegisterFile::names()));
                operand.file = RegisterFile::from_name(name.as_bytes()).ok_or_else(unknown)?;
                self.indices(operand, role, depth)?;
                if operand.lacks_number() {
                    return Err(self.error_at(start, format!("`{name}` needs a number, as in `{name}0`")));
                }
                self.components(operand, role)?;
            }
        }
        if absolute {
            self.expect("|")?;
        }
        if operand.modifiers != 0 {
            operand.modifiers |= operand::MODIFIERS;
        }
        Ok(())
    }

    /// A value of a literal, or of the immediate constant buffer.
    pub(super) fn word(&mut self, literals: Literals) -> Result<u32> {
        self.numeral("a number that fits 32 bits", |text| literal::parse_word(text, literals))
    }

    fn literal(&mut self, operand: &mut Operand, is_double: bool, literals: Literals) -> Result<()> {
        let (start, mut count) = (self.at, 0);
        self.list(b')', |cursor| {
            let bits = if is_double {
                cursor.numeral("a number", literal::parse_double)?
            } else {
                cursor.word(literals)?.into()
            };
            for &word in &[bits as u32, (bits >> 32) as u32][..1 + usize::from(is_double)] {
                if let Some(value) = operand.values.get_mut(count) {
                    *value = word;
                }
                count += 1;
            }
            Ok(())
        })?;
        operand.file = if is_double { RegisterFile::DOUBLE_LITERAL } else { RegisterFile::LITERAL };
        operand.components = if count == 4 { Components::Mask(0) } else { Components::Scalar };
        if count != operand.literal_words() {
            return Err(self.error_at(start, "`l(..)` holds one value or four, and `d(..)` one or two"));
        }
        Ok(())
    }

    fn indices(&mut self, operand: &mut Operand, role: Role, depth: usize) -> Result<()> {
        if self.peek().is_ascii_digit() {
            let number = Index::constant(self.number()?);
            self.push_index(operand, number)?;
        }
        let is_complete = |operand: &Operand| role == Role::Interface && operand.indices().len() == 2;
        while self.peek() == b'[' && !is_complete(operand) {
            self.at += 1;
            let index = self.index(depth)?;
            self.push_index(operand, index)?;
            if role == Role::Binding && self.eat(b':') {
                let upper = if self.eat(b'*') { u32::MAX } else { self.number()? };
                self.push_index(operand, Index::constant(upper))?;
                return self.expect("]");
            }
            self.expect("]")?;
        }
        Ok(())
    }

    fn push_index(&self, operand: &mut Operand, index: Index) -> Result<()> {
        operand
            .push_index(index)
            .ok_or_else(|| self.error_at(self.at, "a register has at most three indices"))
    }

    fn index(&mut self, depth: usize) -> Result<Index> {
        let mut offset = None;
        if self.skip_spaces().is_ascii_digit() {
            offset = Some(self.number()?);
            if !self.eat(b'+') {
                return Ok(Index { offset, register: None });
            }
        }
        if depth >= OPERAND_NESTING {
            return Err(self.error_at(self.at, format!("indices nest more than {OPERAND_NESTING} deep")));
        }
        let mut register = Box::default();
        self.operand(&mut register, Role::Source, Literals::Integer, depth + 1)?;
        if offset.is_none() && (self.eat(b'+') || self.peek() == b'-') {
            let is_negative = self.eat(b'-');
            let number = self.number()?;
            offset = (number != 0).then_some(if is_negative { number.wrapping_neg() } else { number });
        }
        Ok(Index { offset, register: Some(register) })
    }

    fn components(&mut self, operand: &mut Operand, role: Role) -> Result<()> {
        let start = self.at;
        let letters = (self.peek() == b'.').then(|| {
            self.at += 1;
            self.take_while(|byte| byte.is_ascii_alphabetic())
        });
        let noted = self.notes(operand)?;
        let Some(letters) = letters else {
            operand.components = noted.unwrap_or_else(|| operand.bare_components(role));
            return Ok(());
        };
        let (components, rule) = if noted.map_or(role.is_written(), |noted| noted == Components::Mask(0)) {
            (
                mask(letters).filter(|&mask| mask != 0).map(Components::Mask),
                "a mask has letters of `xyzw` in that order, each once",
            )
        } else {
            (swizzle(letters), "a swizzle has one to four letters of `xyzw`")
        };
        operand.components =
            components.ok_or_else(|| self.error_at(start, format!("`.{letters}` is wrong here: {rule}")))?;
        Ok(())
    }

    /// The notes in braces after an operand. Returns the kind of components, if one names it.
    fn notes(&mut self, operand: &mut Operand) -> Result<Option<Components>> {
        let mut components = None;
        while self.eat(b'{') {
            if let Some((_, kind)) = operand::COMPONENT_NOTES.iter().find(|note| self.eat_text(note.0)) {
                components = Some(*kind);
            } else if self.eat_text(" nonuniform") {
                operand.modifiers |= operand::NON_UNIFORM.put(1);
            } else {
                self.skip_spaces();
                operand.modifiers |= operand::PRECISION.put(self.choice(operand::PRECISIONS)?);
                // FXC adds the precision of the operation, which the other operands state.
                if self.eat_text(" as ") {
                    self.choice(operand::PRECISIONS)?;
                }
            }
            self.expect("}")?;
        }
        Ok(components)
    }
}
