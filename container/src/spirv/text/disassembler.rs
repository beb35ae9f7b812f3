//! Words to text.

use std::fmt::Write;

use super::{Labels, number, string};
use crate::spirv::grammar::{Entry, Form, Group};
use crate::spirv::{Decoder, Id, Instruction, Module, NumberType, Operand, OperandKind};

/// How ids are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IdStyle {
    /// `%7_float`.
    #[default]
    Labelled,
    /// `%7`.
    Raw,
}

/// The instructions of `module`, one a line.
pub fn disassemble(module: &Module<'_>, style: IdStyle) -> String {
    let labels = match style {
        IdStyle::Labelled => Labels::new(module),
        IdStyle::Raw => Labels::none(),
    };
    // The assembler knows only the instructions above a line, so the same must do here.
    let mut decoder = Decoder::empty(module.words.len());
    let mut out = String::with_capacity(module.words.len() * 12);
    for instruction in module.instructions() {
        print_instruction(&decoder, instruction, |id, out| labels.print(id, out), &mut out);
        out.push('\n');
        decoder.learn(instruction);
    }
    out
}

/// Every instruction as raw words.
pub(in crate::spirv) fn disassemble_raw(module: &Module<'_>) -> String {
    let mut out = String::new();
    for instruction in module.instructions() {
        print_raw(instruction, Labels::print_number, &mut out);
        out.push('\n');
    }
    out
}

/// Appends one instruction, without a line break, and has `print_id` append each id with its `%`.
/// An unknown or malformed instruction is `OpUnknown(opcode, count)` and its words.
pub fn print_instruction(
    decoder: &Decoder,
    instruction: Instruction<'_>,
    mut print_id: impl FnMut(Id, &mut String),
    out: &mut String,
) {
    let start = out.len();
    if let Some(entry) = instruction.op().entry() {
        if let Some(&result) = entry.result_index().and_then(|index| instruction.operands().get(index)) {
            print_id(result, out);
            out.push_str(" = ");
        }
        out.push_str(entry.name());
        let mut after_immediate = false;
        let well_formed = decoder.walk(entry, instruction, |operand| match operand.kind {
            OperandKind::Result => {}
            OperandKind::ResultType | OperandKind::Id => {
                out.push(' ');
                print_id(operand.words[0], out);
            }
            _ => print_literal(operand, &mut after_immediate, out),
        });
        if well_formed {
            return;
        }
    }
    out.truncate(start);
    print_raw(instruction, print_id, out);
}

/// The result of a known opcode is shown as an id, since other lines refer to it.
fn print_raw(instruction: Instruction<'_>, mut print_id: impl FnMut(Id, &mut String), out: &mut String) {
    let _ = write!(out, "OpUnknown({}, {})", instruction.op().0, instruction.words().len());
    let last_id = instruction.op().entry().and_then(Entry::result_index);
    for (index, &word) in instruction.operands().iter().enumerate() {
        out.push(' ');
        if Some(index) <= last_id { print_id(word, out) } else { print_word(word, out) }
    }
}

/// After a `!N`, spirv-as reads no names and no typed numbers, so those become `!N` too.
fn print_literal(operand: Operand<'_>, after_immediate: &mut bool, out: &mut String) {
    let Operand { kind, words, .. } = operand;
    let start = out.len();
    out.push(' ');
    let printed = match kind {
        OperandKind::String => {
            string::print(words, out);
            true
        }
        OperandKind::Number(ty) if !*after_immediate || ty == NumberType::U32 => {
            number::print(ty, words, out)
        }
        OperandKind::Named(group) if !*after_immediate => print_named(group, words[0], out),
        _ => false,
    };
    if printed {
        return;
    }
    out.truncate(start);
    *after_immediate = true;
    let is_bits = matches!(kind, OperandKind::Named(group) if group.form() == Form::Mask)
        || matches!(kind, OperandKind::Number(_));
    for &word in words {
        out.push_str(" !");
        if is_bits {
            let _ = write!(out, "{word:#x}");
        } else {
            print_word(word, out);
        }
    }
}

fn print_named(group: Group, value: u32, out: &mut String) -> bool {
    for (index, part) in group.parts(value).into_iter().enumerate() {
        let Some(entry) = part else { return false };
        if index > 0 {
            out.push('|');
        }
        let prefix = if group.form() == Form::Opcodes { "Op".len() } else { 0 };
        out.push_str(&entry.name()[prefix..]);
    }
    true
}

/// Small words are likely ids or enumerants, and large ones bits or text.
fn print_word(word: u32, out: &mut String) {
    let _ = if word < 0x10_0000 { write!(out, "{word}") } else { write!(out, "{word:#010x}") };
}
