//! What a program binds, and moving that to other registers.

use super::Code;
use super::instruction::{CLIP_PLANES_CLASS, COMMENT_CLASSES, Instruction, split};
use super::opcode::Opcode;
use super::operand::{Operand, RegisterFile, Role};
use crate::dx::ResourceClass;
use crate::dxil::Registers;
use crate::{Error, Result};

/// A constant buffer, sampler, resource or UAV that a program declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The declaration, which tells raw, structured and typed apart.
    pub opcode: Opcode,
    /// The first index of the operands that use it: its register, or from shader model 5.1 the id of its range.
    pub id: u32,
    /// The registers that it takes.
    pub registers: Registers,
}

impl RegisterFile {
    /// The class of what the application binds to such a register.
    pub fn class(self) -> Option<ResourceClass> {
        match self {
            Self::RESOURCE => Some(ResourceClass::SRV),
            Self::UAV => Some(ResourceClass::UAV),
            Self::CONSTANT_BUFFER => Some(ResourceClass::CBuffer),
            Self::SAMPLER => Some(ResourceClass::Sampler),
            _ => None,
        }
    }
}

impl Instruction {
    /// Whether this is one of the `dcl_` instructions.
    pub fn is_declaration(&self) -> bool {
        self.opcode.name().is_some_and(|name| name.starts_with("dcl_"))
    }

    /// What this instruction declares, if that is a binding.
    pub fn binding(&self) -> Option<Binding> {
        let operand = self.operands.first().filter(|_| self.is_declaration())?;
        let (class, id) = (operand.file.class()?, operand.constant_index(0)?);
        let (space, first, last) = if operand.is_range(Role::Binding) {
            (*self.words.last()?, operand.constant_index(1)?, operand.constant_index(2)?)
        } else {
            (0, id, id)
        };
        Some(Binding { opcode: self.opcode, id, registers: Registers { class, space, first, last } })
    }

    /// If this tells level 9 hardware where the clip planes are, passes each one's `b` register through `map`.
    pub(crate) fn map_clip_plane_buffers(&mut self, map: impl Fn(u32) -> u32) {
        if (self.opcode, self.controls) == (Opcode::CUSTOM_DATA, CLIP_PLANES_CLASS) {
            // After the count, each mapping has two words and starts with a 16-bit register.
            for word in self.words.iter_mut().skip(1).step_by(2) {
                *word = *word & !0xFFFF | map(*word & 0xFFFF);
            }
        }
    }

    /// Calls `visit` on every operand, those inside indices too.
    pub fn visit_operands(&mut self, mut visit: impl FnMut(&mut Operand)) {
        self.operands.iter_mut().for_each(|operand| operand.visit_mut(&mut visit));
    }
}

impl Code {
    /// The instructions in order. An unknown or malformed one is its words.
    pub fn instructions(&self) -> impl Iterator<Item = Result<Instruction, &[u32]>> {
        split(&self.words).map(|words| Instruction::read(words).ok_or(words))
    }

    /// The bindings, in the order of their declarations.
    pub fn bindings(&self) -> Vec<Binding> {
        self.instructions().filter_map(|instruction| instruction.ok()?.binding()).collect()
    }

    /// The size of a compute shader's thread group.
    pub fn thread_group(&self) -> Option<[u32; 3]> {
        const THREAD_GROUP: Opcode = Opcode::named("dcl_thread_group");
        let declaration =
            self.instructions().flatten().find(|instruction| instruction.opcode == THREAD_GROUP)?;
        declaration.words.try_into().ok()
    }

    /// Removes the blocks of comments and debug data, and says whether there were any.
    pub(crate) fn remove_comments(&mut self) -> bool {
        let is_comment = |words: &&[u32]| {
            COMMENT_CLASSES.map(|class| class | u32::from(Opcode::CUSTOM_DATA.0)).contains(&words[0])
        };
        let has_any = split(&self.words).any(|words| is_comment(&words));
        if has_any {
            self.words = split(&self.words).filter(|words| !is_comment(words)).flatten().copied().collect();
        }
        has_any
    }

    /// Passes every instruction through `edit`. Fails, and changes nothing, if one does not decode.
    pub fn rewrite(&mut self, mut edit: impl FnMut(&mut Instruction) -> Result<()>) -> Result<()> {
        let mut rewritten = Vec::with_capacity(self.words.len());
        let mut instruction = Instruction::default();
        let mut offset = super::HEADER_SIZE;
        for words in split(&self.words) {
            let unknown = || {
                Error::malformed(
                    offset,
                    "this instruction is unknown or malformed, and may name any register",
                )
            };
            instruction.reread(words).ok_or_else(unknown)?;
            edit(&mut instruction)?;
            let too_long = || Error::invalid("an edited instruction would pass 127 words");
            instruction.write(&mut rewritten).ok_or_else(too_long)?;
            offset += size_of_val(words);
        }
        self.words = rewritten;
        Ok(())
    }
}
