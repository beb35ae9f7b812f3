//! Instructions to text.
//!
//! Every function here fails rather than leave a bit unsaid, and the instruction is then shown as raw words.

use super::instruction::{self as tokens, Instruction, split};
use super::literal::{self, Literals};
use super::opcode::{Form, Opcode, Operation};
use super::operand::{self, Components, Index, Operand, RegisterFile, Role, next_word};
use super::syntax::{self, Field, Names, Piece};
use crate::limits::LISTING_INDENT;

/// Starts a line of words that stand for themselves.
pub(super) const RAW: &str = "raw";
pub(super) const CONSTANTS: &str = "dcl_immediateConstantBuffer";
pub(super) const LETTERS: &[u8; 4] = b"xyzw";

const OPENERS: [Opcode; 4] =
    [Opcode::named("if"), Opcode::named("else"), Opcode::named("loop"), Opcode::named("switch")];
const CLOSERS: [Opcode; 4] =
    [Opcode::named("else"), Opcode::named("endif"), Opcode::named("endloop"), Opcode::named("endswitch")];

/// The listing of a program's words. `has_ranges` is for shader model 5.1, where FXC writes `T0` for `t0`.
pub(super) fn print(words: &[u32], has_ranges: bool) -> String {
    let mut printer = Printer { out: Vec::with_capacity(words.len() * 6), has_ranges };
    let mut instruction = Instruction::default();
    let mut depth = 0usize;
    for words in split(words) {
        let start = printer.out.len();
        let printed = instruction.reread(words).and_then(|()| {
            depth = depth.saturating_sub(CLOSERS.contains(&instruction.opcode).into());
            printer.out.resize(start + 2 * depth.min(LISTING_INDENT), b' ');
            depth += usize::from(OPENERS.contains(&instruction.opcode));
            printer.instruction(&instruction)
        });
        if printed.is_some() {
            printer.text("\n");
        } else {
            printer.out.truncate(start);
            printer.raw(words);
        }
    }
    String::from_utf8(printer.out).expect("only ASCII is printed")
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

struct Printer {
    out: Vec<u8>,
    has_ranges: bool,
}

/// What is still to be printed of a declaration.
struct Unsaid<'a> {
    controls: u32,
    words: &'a [u32],
}

impl Printer {
    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn number(&mut self, number: u32) {
        literal::write_number(&mut self.out, number);
    }

    fn name(&mut self, names: Names, value: u32) -> Option<()> {
        let name = names.get(value as usize).filter(|&&name| name != syntax::UNNAMED)?;
        self.text(name);
        Some(())
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut item: impl FnMut(&mut Self, T) -> Option<()>,
    ) -> Option<()> {
        for (at, value) in items.into_iter().enumerate() {
            if at > 0 {
                self.text(separator);
            }
            item(self, value)?;
        }
        Some(())
    }

    /// Words with commas between them.
    fn words(&mut self, words: &[u32], write: impl Fn(&mut Vec<u8>, u32)) {
        self.list(words, ", ", |printer, &word| {
            write(&mut printer.out, word);
            Some(())
        });
    }

    fn raw(&mut self, words: &[u32]) {
        for line in words.chunks(8) {
            self.text(RAW);
            self.text(" ");
            self.words(line, literal::write_hex);
            self.text("\n");
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> Option<()> {
        match (instruction.opcode, instruction.controls) {
            (Opcode::CUSTOM_DATA, tokens::CONSTANTS_CLASS) => return self.constants(&instruction.words),
            (Opcode::CUSTOM_DATA, tokens::MESSAGE_CLASS) => return self.message(instruction),
            _ => {}
        }
        let (name, form) = instruction.opcode.describe()?;
        self.text(name);
        match form {
            Form::Operation(operation) => self.operation(instruction, operation),
            Form::Pieces(pieces) => {
                let mut unsaid = Unsaid { controls: instruction.controls, words: &instruction.words };
                self.pieces(pieces, instruction, &mut unsaid)?;
                require(unsaid.controls == 0 && unsaid.words.is_empty() && instruction.extensions.is_empty())
            }
        }
    }

    fn operation(&mut self, instruction: &Instruction, operation: &Operation) -> Option<()> {
        let mut controls = instruction.controls;
        let suffix = operation.suffix.0.take(&mut controls);
        let precise = syntax::PRECISE.take(&mut controls);
        require(controls == 0)?;
        if instruction.extensions.is_empty() {
            self.name(operation.suffix.1, suffix)?;
            self.precise(precise);
        } else {
            self.extensions(&instruction.extensions, precise)?;
            self.name(operation.suffix.1, suffix)?;
        }
        for (at, operand) in instruction.operands.iter().enumerate() {
            self.text(if at == 0 { " " } else { ", " });
            let role = if at < operation.destinations { Role::Destination } else { Role::Source };
            self.operand(operand, role, operation.literals)?;
        }
        if instruction.words != instruction.usual_padding() {
            self.text(" pad(");
            self.words(&instruction.words, |out, word| literal::write_word(out, word, Literals::Bits));
            self.text(")");
        }
        Some(())
    }

    fn precise(&mut self, mask: u32) {
        match mask {
            0 => {}
            15 => self.text(" [precise]"),
            _ => {
                self.text(" [precise(");
                self.mask(mask as u8);
                self.text(")]");
            }
        }
    }

    /// `_aoffimmi_indexable(1,0,0)(texture2d)(float,float,float,float)`, or a part of that.
    fn extensions(&mut self, mut extensions: &[u32], precise: u32) -> Option<()> {
        let mut next = |kind: u32| {
            let token = *extensions.first().filter(|&&token| tokens::EXTENSION_KIND.get(token) == kind)?;
            extensions = &extensions[1..];
            Some(token - kind)
        };
        let offsets = next(tokens::OFFSETS_EXTENSION);
        let resource = (next(tokens::DIMENSION_EXTENSION), next(tokens::RETURN_EXTENSION));
        require(extensions.is_empty())?;

        self.text(if offsets.is_some() { "_aoffimmi" } else { "" });
        self.text(if resource.0.is_some() { "_indexable" } else { "" });
        self.precise(precise);
        if let Some(token) = offsets {
            self.texel_offsets(token)?;
        }
        match resource {
            (Some(dimension), Some(mut returns)) => {
                self.dimension(dimension)?;
                self.return_types(tokens::EXTENSION_RETURN_TYPES.take(&mut returns))?;
                require(returns == 0)
            }
            (dimension, returns) => require(dimension.is_none() && returns.is_none()),
        }
    }

    fn texel_offsets(&mut self, mut token: u32) -> Option<()> {
        self.text("(");
        self.list(tokens::TEXEL_OFFSETS, ",", |printer, field| {
            let offset = (field.take(&mut token) ^ 8).wrapping_sub(8);
            literal::write_word(&mut printer.out, offset, Literals::Integer);
            Some(())
        })?;
        self.text(")");
        require(token == 0)
    }

    fn dimension(&mut self, mut token: u32) -> Option<()> {
        self.text("(");
        self.name(syntax::DIMENSIONS, tokens::EXTENSION_DIMENSION.take(&mut token))?;
        if let stride @ 1.. = tokens::EXTENSION_STRIDE.take(&mut token) {
            self.text(", stride=");
            self.number(stride);
        }
        self.text(")");
        require(token == 0)
    }

    fn return_types(&mut self, types: u32) -> Option<()> {
        self.text("(");
        self.list(0..4, ",", |printer, at| printer.name(syntax::RETURN_TYPES, types >> (4 * at) & 15))?;
        self.text(")");
        require(types >> 16 == 0)
    }

    fn pieces(&mut self, pieces: &[Piece], instruction: &Instruction, unsaid: &mut Unsaid) -> Option<()> {
        let operand = instruction.operands.first();
        for piece in pieces {
            match *piece {
                Piece::Text(text) => self.text(text),
                Piece::Choice(field, names) => self.name(names, field.take(&mut unsaid.controls))?,
                Piece::Implied(field, value, _) => require(field.take(&mut unsaid.controls) == value)?,
                Piece::Count(field) => self.number(field.take(&mut unsaid.controls)),
                Piece::Flags(field, names) => self.flags(field.take(&mut unsaid.controls), names),
                Piece::SampleCount if syntax::is_multisampled(instruction.controls) => {
                    self.bracketed("(", syntax::SAMPLE_COUNT.take(&mut unsaid.controls), ")");
                }
                Piece::Ranged(pieces) if operand?.is_range(Role::Binding) => {
                    self.pieces(pieces, instruction, unsaid)?
                }
                Piece::SampleCount | Piece::Ranged(_) => {}
                Piece::Operand(role) => self.operand(
                    operand.filter(|operand| !operand.file.is_literal())?,
                    role,
                    Literals::Untyped,
                )?,
                Piece::Number => self.number(next_word(&mut unsaid.words)?),
                Piece::Name(names) => self.name(names, next_word(&mut unsaid.words)?)?,
                Piece::FloatLiteral => {
                    self.text("l(");
                    literal::write_word(&mut self.out, next_word(&mut unsaid.words)?, Literals::Float);
                    self.text(")");
                }
                Piece::ReturnTypes => self.return_types(next_word(&mut unsaid.words)?)?,
                Piece::List(prefix) => {
                    self.numbered(prefix, next_word(&mut unsaid.words)?, &mut unsaid.words)?
                }
                Piece::InterfaceTables => {
                    let (functions, lengths) = (next_word(&mut unsaid.words)?, next_word(&mut unsaid.words)?);
                    self.bracketed("[", lengths >> 16, "]");
                    self.bracketed("[", functions, "] = ");
                    self.numbered("ft", lengths & 0xFFFF, &mut unsaid.words)?;
                }
            }
        }
        Some(())
    }

    fn bracketed(&mut self, before: &str, number: u32, after: &str) {
        self.text(before);
        self.number(number);
        self.text(after);
    }

    fn flags(&mut self, flags: u32, names: Names) {
        let set = names.iter().enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
        for (at, (_, name)) in set.enumerate() {
            self.text(if at == 0 { " " } else { " | " });
            self.text(name);
        }
    }

    /// `{fb0, fb1}`, from the first `count` of `words`.
    fn numbered(&mut self, prefix: &str, count: u32, words: &mut &[u32]) -> Option<()> {
        self.text("{");
        self.words(words.split_off(..count as usize)?, |out, word| {
            out.extend(prefix.as_bytes());
            literal::write_number(out, word);
        });
        self.text("}");
        Some(())
    }

    fn constants(&mut self, words: &[u32]) -> Option<()> {
        self.text(CONSTANTS);
        self.text(" { ");
        self.list(words.chunks(4), ",\n                              ", |printer, row| {
            printer.text("{ ");
            printer.words(row, |out, word| literal::write_word(out, word, Literals::Untyped));
            printer.text("}");
            require(row.len() == 4)
        })?;
        self.text(" }");
        Some(())
    }

    fn message(&mut self, instruction: &Instruction) -> Option<()> {
        let [id, tokens::PRINTF_FORMAT, length, _, operand_words, ref text @ ..] = instruction.words[..]
        else {
            return None;
        };
        let bytes: Vec<u8> = text.iter().flat_map(|word| word.to_le_bytes()).collect();
        let (text, padding) = bytes.split_at_checked(length as usize)?;
        require(
            instruction.operand_words() == operand_words as usize
                && matches!(padding, [0] | [0, 0] | [0, 0, 0] | [0, 0, 0, 0]),
        )?;

        self.text(tokens::MESSAGES.iter().find(|message| message.1 == id)?.0);
        self.text(" \"");
        self.out.extend(text.escape_ascii());
        self.text("\"");
        for operand in &instruction.operands {
            self.text(", ");
            self.operand(operand, Role::Source, Literals::Untyped)?;
        }
        Some(())
    }

    fn operand(&mut self, operand: &Operand, role: Role, literals: Literals) -> Option<()> {
        let mut modifiers = operand.modifiers;
        let mut modifier = |field: Field| field.take(&mut modifiers);
        let [negate, absolute, precision, non_uniform] =
            [operand::NEGATE, operand::ABSOLUTE, operand::PRECISION, operand::NON_UNIFORM].map(&mut modifier);
        require(operand.modifiers == 0 || modifiers == operand::MODIFIERS && operand.modifiers != modifiers)?;

        if negate == 1 {
            self.out.push(b'-');
        }
        if absolute == 1 {
            self.out.push(b'|');
        }
        if operand.file.is_literal() {
            self.literal(operand, literals)?;
        } else {
            self.register(operand, role)?;
            self.components(operand, role)?;
        }
        if precision != 0 {
            self.text(" {");
            self.name(operand::PRECISIONS, precision)?;
            self.text("}");
        }
        if non_uniform == 1 {
            self.text(" { nonuniform }");
        }
        if absolute == 1 {
            self.out.push(b'|');
        }
        Some(())
    }

    fn literal(&mut self, operand: &Operand, literals: Literals) -> Option<()> {
        require(
            matches!(operand.components, Components::Scalar | Components::Mask(0))
                && operand.indices().is_empty(),
        )?;
        let values = &operand.values[..operand.literal_words()];
        if operand.file == RegisterFile::LITERAL {
            self.text("l(");
            self.words(values, |out, word| literal::write_word(out, word, literals));
        } else {
            self.text("d(");
            self.list(values.chunks(2), ", ", |printer, halves| {
                literal::write_double(&mut printer.out, u64::from(halves[0]) | u64::from(halves[1]) << 32);
                Some(())
            })?;
        }
        self.text(")");
        Some(())
    }

    fn register(&mut self, operand: &Operand, role: Role) -> Option<()> {
        let name = operand.file.name()?;
        if self.has_ranges && operand.file.class().is_some() {
            self.out.extend(name.bytes().map(|letter| letter.to_ascii_uppercase()));
        } else {
            self.text(name);
        }
        let mut indices = operand.indices();
        require(!operand.lacks_number() && (role != Role::Interface || indices.len() == 2))?;
        if operand.is_range(role) {
            self.number(operand.constant_index(0)?);
            self.bracketed("[", operand.constant_index(1)?, ":");
            match operand.constant_index(2)? {
                u32::MAX => self.text("*]"),
                upper => self.bracketed("", upper, "]"),
            }
            return Some(());
        }
        // The first index of these is a position in an array, not a register's number.
        let is_array = matches!((name, indices.len()), ("icb" | "this", _) | ("v" | "vicp" | "vocp", 2));
        if let Some(number) = operand.constant_index(0).filter(|_| !is_array) {
            self.number(number);
            indices = &indices[1..];
        }
        indices.iter().try_for_each(|index| self.index(index))
    }

    fn index(&mut self, index: &Index) -> Option<()> {
        self.out.push(b'[');
        match (&index.register, index.offset) {
            (None, offset) => self.number(offset?),
            // FXC writes `r0.x + 0` for a register alone, so a stored zero goes in front.
            (Some(register), Some(0)) => {
                self.text("0 + ");
                self.operand(register, Role::Source, Literals::Integer)?;
            }
            (Some(register), offset) => {
                self.operand(register, Role::Source, Literals::Integer)?;
                self.text(" + ");
                self.text(itoa::Buffer::new().format(offset.unwrap_or(0).cast_signed()));
            }
        }
        self.out.push(b']');
        Some(())
    }

    fn mask(&mut self, mask: u8) {
        self.out.extend((0..4).filter(|bit| mask >> bit & 1 == 1).map(|bit| LETTERS[bit]));
    }

    /// The letters, and a note in braces where the operand's place would give them another meaning.
    fn components(&mut self, operand: &Operand, role: Role) -> Option<()> {
        let is_written = role.is_written();
        let is_bare = operand.components == operand.bare_components(role);
        let note = match operand.components {
            _ if is_bare && role == Role::Binding => None,
            Components::Void => (!is_bare).then_some(" {void}"),
            Components::Scalar => (!is_bare).then_some(" {scalar}"),
            Components::Mask(0) => Some(" {mask}"),
            Components::Mask(mask) => {
                self.out.push(b'.');
                self.mask(mask);
                (!is_written).then_some(" {mask}")
            }
            Components::Swizzle(swizzle) => {
                let [x, y, z, w] = [0, 2, 4, 6].map(|shift| LETTERS[usize::from(swizzle >> shift & 3)]);
                self.out.extend([b'.', x, y, z, w]);
                is_written.then_some(" {swizzle}")
            }
            Components::Select(component) => {
                self.out.extend([b'.', *LETTERS.get(usize::from(component))?]);
                is_written.then_some(" {swizzle}")
            }
        };
        if let Some(note) = note {
            self.text(note);
        }
        Some(())
    }
}
