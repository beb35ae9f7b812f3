//! Gathers a new module.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::words::first_word;
use super::{Capability, Decoration, Id, Module, Op, Version, push_string};
use crate::{Error, Result};

/// The sections that follow a module's capabilities and extensions, in the order that SPIR-V
/// requires (section 2.4).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// OpExtInstImport.
    Imports,
    /// OpMemoryModel.
    MemoryModel,
    /// OpEntryPoint.
    EntryPoints,
    /// OpExecutionMode.
    ExecutionModes,
    /// OpString, OpSource, OpName and OpMemberName.
    Debug,
    /// Decorations.
    Annotations,
    /// Types and constants.
    Globals,
    /// Global variables.
    Variables,
    /// Function bodies.
    Functions,
}

/// Takes instructions in any order of sections, numbers their results, and declares each type,
/// constant, capability and extension once. The same calls give the same words.
#[derive(Debug, Default)]
pub struct Builder {
    last_id: Id,
    capabilities: BTreeSet<Capability>,
    extensions: BTreeSet<&'static str>,
    sections: [Vec<u32>; Section::Functions as usize + 1],
    /// Results by their opcode and other operands.
    interned: FxHashMap<SmallVec<[u32; 6]>, Id>,
    /// The first instruction that was too long. It is reported at the end, so that adding one cannot fail.
    fault: Option<Error>,
    /// Room for the words of a name.
    scratch: Vec<u32>,
}

fn up_to_zero(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or(text)
}

impl Builder {
    /// A number that no other id has.
    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    /// Declares a capability.
    pub fn capability(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
    }

    /// Declares an extension.
    pub fn extension(&mut self, name: &'static str) {
        self.extensions.insert(name);
    }

    /// Appends an instruction whose operands are the runs of `operands`, one after another.
    #[inline]
    pub fn push(&mut self, section: Section, op: Op, operands: &[&[u32]]) {
        let words = &mut self.sections[section as usize];
        match first_word(op, 1 + operands.iter().map(|run| run.len()).sum::<usize>()) {
            Ok(first) => words.push(first),
            Err(error) => self.fault = self.fault.take().or(Some(error)),
        }
        // Runs are a word or two, for which a call of `memcpy` would cost more than the loop.
        operands.iter().copied().flatten().for_each(|&word| words.push(word));
    }

    /// The words of a section so far, in which an id that was not yet known can be filled in.
    pub fn words_mut(&mut self, section: Section) -> &mut [u32] {
        &mut self.sections[section as usize]
    }

    /// Appends an instruction with a new result, which is of type `ty` if the opcode has one.
    #[inline]
    pub fn define(&mut self, section: Section, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        self.push(section, op, &[ty.as_slice(), &[id], operands]);
        id
    }

    /// The type (`ty` is `None`) or constant with these operands, declared at its first use.
    pub fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let mut key = SmallVec::from_slice(&[op.0.into(), ty.unwrap_or(0)]);
        key.extend_from_slice(operands);
        if let Some(&id) = self.interned.get(&key) {
            return id;
        }
        let section = if op == Op::ExtInstImport { Section::Imports } else { Section::Globals };
        let id = self.define(section, op, ty, operands);
        self.interned.insert(key, id);
        id
    }

    /// The id of an extended instruction set, imported at its first use.
    pub fn import(&mut self, set: &str) -> Id {
        self.intern(Op::ExtInstImport, None, &Self::string(set.as_bytes()))
    }

    /// Names `target`, unless `name` is empty.
    pub fn name(&mut self, target: Id, name: &[u8]) {
        if !name.is_empty() {
            let mut text = std::mem::take(&mut self.scratch);
            text.clear();
            push_string(&mut text, up_to_zero(name));
            self.push(Section::Debug, Op::Name, &[&[target], &text]);
            self.scratch = text;
        }
    }

    /// Decorates `target`.
    pub fn decorate(&mut self, target: Id, decoration: Decoration, parameters: &[u32]) {
        self.push(Section::Annotations, Op::Decorate, &[&[target, decoration.0], parameters]);
    }

    /// Decorates a member of the struct type `target`.
    pub fn decorate_member(&mut self, target: Id, member: u32, decoration: Decoration, parameters: &[u32]) {
        self.push(Section::Annotations, Op::MemberDecorate, &[&[target, member, decoration.0], parameters]);
    }

    /// The words of a string operand, which ends at any zero byte in `text`.
    pub fn string(text: &[u8]) -> Vec<u32> {
        let mut words = Vec::with_capacity(text.len() / 4 + 1);
        push_string(&mut words, up_to_zero(text));
        words
    }

    /// The module. An instruction of more than 65,535 words is an error.
    pub fn finish(self, version: Version) -> Result<Module<'static>> {
        self.fault.map_or(Ok(()), Err)?;
        let mut words = Vec::new();
        for capability in self.capabilities {
            super::push_instruction(&mut words, Op::Capability, &[capability.0])?;
        }
        for extension in self.extensions {
            super::push_instruction(&mut words, Op::Extension, &Self::string(extension.as_bytes()))?;
        }
        words.reserve_exact(self.sections.iter().map(Vec::len).sum());
        self.sections.iter().for_each(|section| words.extend_from_slice(section));
        Ok(Module {
            version: version.word(),
            bound: self.last_id + 1,
            words: words.into(),
            ..Module::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spirv::{IdStyle, disassemble};

    #[test]
    fn sections_come_in_order_and_declarations_once() {
        let mut builder = Builder::default();
        for _ in 0..2 {
            let float = builder.intern(Op::TypeFloat, None, &[32]);
            builder.intern(Op::Constant, Some(float), &[1f32.to_bits()]);
            builder.import("GLSL.std.450");
            builder.capability(Capability::Shader);
        }
        builder.decorate(2, Decoration::SpecId, &[4]);
        builder.name(2, b"one");
        let module = builder.finish(Version::new(1, 3)).unwrap();
        assert_eq!((module.version, module.bound), (0x0001_0300, 4));
        assert_eq!(
            disassemble(&module, IdStyle::Raw),
            "OpCapability Shader\n%3 = OpExtInstImport \"GLSL.std.450\"\nOpName %2 \"one\"\n\
             OpDecorate %2 SpecId 4\n%1 = OpTypeFloat 32\n%2 = OpConstant %1 1\n"
        );
    }

    #[test]
    fn an_instruction_that_is_too_long_is_an_error() {
        let mut builder = Builder::default();
        builder.intern(Op::TypeStruct, None, &vec![1; 65_534]);
        let error = builder.finish(Version::NEWEST).unwrap_err();
        assert_eq!(error.message(), "OpTypeStruct has 65536 words, and SPIR-V allows 65535");
    }
}
