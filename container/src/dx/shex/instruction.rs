//! Instructions, and their words.

use super::opcode::{Form, Opcode};
use super::operand::{EXTENDED, Operand, RegisterFile, next_word};
use super::syntax::Field;

const OPCODE: Field = Field::new(0, 11);
const LENGTH: Field = Field::new(24, 7);

/// The low bits of a token that extends an opcode.
pub(super) const EXTENSION_KIND: Field = Field::new(0, 6);
pub(super) const OFFSETS_EXTENSION: u32 = 1;
pub(super) const TEXEL_OFFSETS: [Field; 3] = [Field::new(9, 4), Field::new(13, 4), Field::new(17, 4)];
pub(super) const DIMENSION_EXTENSION: u32 = 2;
pub(super) const EXTENSION_DIMENSION: Field = Field::new(6, 5);
pub(super) const EXTENSION_STRIDE: Field = Field::new(11, 12);
pub(super) const RETURN_EXTENSION: u32 = 3;
pub(super) const EXTENSION_RETURN_TYPES: Field = Field::new(6, 16);

/// The controls of the kinds of custom data.
pub(super) const COMMENT_CLASSES: [u32; 2] = [0, 1 << 11];
pub(super) const CLIP_PLANES_CLASS: u32 = 5 << 11;
pub(super) const CONSTANTS_CLASS: u32 = 3 << 11;
pub(super) const MESSAGE_CLASS: u32 = 4 << 11;
/// The mnemonic of each kind of message, and its id.
pub(super) const MESSAGES: [(&str, u32); 2] = [("printf", 0x0020_0102), ("errorf", 0x0020_0103)];
/// A message's second word: its text has printf's conventions.
pub(super) const PRINTF_FORMAT: u32 = 1;

const INTERFACE_CALL: Opcode = Opcode::named("fcall");
const FUNCTION_TABLE: Opcode = Opcode::named("dcl_function_table");
const INTERFACE: Opcode = Opcode::named("dcl_interface");
const SAMPLE_POSITION: Opcode = Opcode::named("samplepos");

/// A declaration or an operation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// The bits of the first word that are neither opcode nor length, in their places.
    pub controls: u32,
    /// The tokens that extend the opcode: texel offsets, and the resource's dimension and return types.
    pub extensions: Vec<u32>,
    /// Destinations, then sources; the register that a declaration declares; a message's arguments.
    pub operands: Vec<Operand>,
    /// The plain words: counts, strides, a register space, constants, padding.
    pub words: Vec<u32>,
}

/// Whether an opcode's extension is its length, for lists too long for the first word to count.
fn extends_to_length(opcode: Opcode) -> bool {
    matches!(opcode, FUNCTION_TABLE | INTERFACE)
}

/// Cuts a program's words into instructions. From a length that cannot be right, the rest is one piece.
pub fn split(mut words: &[u32]) -> impl Iterator<Item = &[u32]> {
    std::iter::from_fn(move || {
        let token = *words.first()?;
        let opcode = Opcode(OPCODE.get(token) as u16);
        let is_long = opcode == Opcode::CUSTOM_DATA || extends_to_length(opcode) && EXTENDED.get(token) == 1;
        let length = if is_long { words.get(1).copied().unwrap_or(0) } else { LENGTH.get(token) } as usize;
        let length = if length == 0 { words.len() } else { length.min(words.len()) };
        words.split_off(..length)
    })
}

impl Instruction {
    /// The instruction in one piece from `split`, unless it is unknown or malformed.
    pub fn read(words: &[u32]) -> Option<Self> {
        let mut instruction = Self::default();
        instruction.reread(words).map(|()| instruction)
    }

    /// Makes this a blank instruction, keeping its allocations.
    pub(super) fn reset(&mut self, opcode: Opcode) {
        (self.opcode, self.controls) = (opcode, 0);
        self.extensions.clear();
        self.operands.clear();
        self.words.clear();
    }

    /// [`Instruction::read`] without allocating. Fails if [`Instruction::write`] would not give the words back.
    pub(super) fn reread(&mut self, mut words: &[u32]) -> Option<()> {
        let length = u32::try_from(words.len()).ok()?;
        let mut token = next_word(&mut words)?;
        self.reset(Opcode(OPCODE.take(&mut token) as u16));
        if self.opcode == Opcode::CUSTOM_DATA {
            self.controls = token;
            (next_word(&mut words)? == length).then_some(())?;
            return self.read_custom_data(words);
        }
        let (stated, mut extended) = (LENGTH.take(&mut token), EXTENDED.take(&mut token) == 1);
        self.controls = token;
        if extended && extends_to_length(self.opcode) {
            extended = false;
            (stated == 0 && length - 1 > LENGTH.max() && next_word(&mut words)? == length).then_some(())?;
        } else if stated != length {
            return None;
        }
        while extended {
            let mut extension = next_word(&mut words)?;
            extended = EXTENDED.take(&mut extension) == 1;
            self.extensions.push(extension);
        }
        let count = self.opcode.describe().map(|(_, form)| Form::operand_count(form))?;
        self.read_arguments(count, words)
    }

    fn read_custom_data(&mut self, words: &[u32]) -> Option<()> {
        // A message starts with its id, its format, and the sizes of its text and arguments.
        let count = if self.controls == MESSAGE_CLASS { *words.get(3)? } else { 0 };
        self.read_arguments(count as usize, words)
    }

    fn read_arguments(&mut self, operand_count: usize, mut words: &[u32]) -> Option<()> {
        self.words.extend(words.split_off(..self.words_before_operands())?);
        for _ in 0..operand_count {
            self.operands.push(Operand::default());
            self.operands.last_mut()?.read(&mut words, 0)?;
        }
        self.words.extend(words);
        Some(())
    }

    fn words_before_operands(&self) -> usize {
        match self.opcode {
            INTERFACE_CALL => 1,
            Opcode::CUSTOM_DATA if self.controls == MESSAGE_CLASS => 5,
            _ => 0,
        }
    }

    /// How many words the operands take.
    pub(super) fn operand_words(&self) -> usize {
        let mut words = Vec::new();
        self.operands.iter().for_each(|operand| operand.write(&mut words));
        words.len()
    }

    /// The words that FXC puts after an operation's operands, which its listings do not show.
    pub(super) fn usual_padding(&self) -> &'static [u32] {
        let is_texture = |operand: &Operand| operand.file == RegisterFile::RESOURCE;
        if self.opcode == SAMPLE_POSITION && self.operands.get(1).is_some_and(is_texture) {
            &[0]
        } else {
            &[]
        }
    }

    /// Appends the words, with the length computed. Fails if the length does not fit its field.
    #[must_use]
    pub fn write(&self, out: &mut Vec<u32>) -> Option<()> {
        let start = out.len();
        out.push(OPCODE.put(self.opcode.0.into()) | self.controls);
        for (at, extension) in self.extensions.iter().enumerate() {
            out[start + at] |= EXTENDED.put(1);
            out.push(*extension);
        }
        let (before, after) = self.words.split_at_checked(self.words_before_operands())?;
        out.extend(before);
        self.operands.iter().for_each(|operand| operand.write(out));
        out.extend(after);

        let length = u32::try_from(out.len() - start).ok()?;
        if self.opcode == Opcode::CUSTOM_DATA {
            out.insert(start + 1, length + 1);
        } else if length <= LENGTH.max() {
            out[start] |= LENGTH.put(length);
        } else if extends_to_length(self.opcode) {
            out[start] |= EXTENDED.put(1);
            out.insert(start + 1, length + 1);
        } else {
            return None;
        }
        Some(())
    }
}
