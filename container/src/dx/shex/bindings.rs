//! What a program binds, and moving that to other registers.

use super::Code;
use super::instruction::{Instruction, split};
use super::opcode::Opcode;
use super::operand::{Operand, RegisterFile, Role};
use crate::dx::ResourceClass;
use crate::{Error, Result};

/// A constant buffer, sampler, resource or UAV that a program declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The declaration, which tells raw, structured and typed apart.
    pub opcode: Opcode,
    /// The register file.
    pub class: ResourceClass,
    /// The first index of the operands that use it: its register, or from shader model 5.1 the id of its range.
    pub id: u32,
    /// The register space; zero before shader model 5.1.
    pub space: u32,
    /// The first register.
    pub lower_bound: u32,
    /// The last register, or `u32::MAX` for an unbounded array.
    pub upper_bound: u32,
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
        let (space, lower_bound, upper_bound) = if operand.is_range(Role::Binding) {
            (*self.words.last()?, operand.constant_index(1)?, operand.constant_index(2)?)
        } else {
            (0, id, id)
        };
        Some(Binding { opcode: self.opcode, class, id, space, lower_bound, upper_bound })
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
