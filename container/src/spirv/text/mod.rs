//! Instructions as text, in spirv-as's syntax with pinned and labelled ids.

mod assembler;
mod disassembler;
mod ids;
mod labels;
mod lexer;
mod number;
mod string;
#[cfg(test)]
mod tests;

pub use assembler::assemble;
pub(super) use assembler::{assemble_within, bound_if_exact};
pub(super) use disassembler::disassemble_raw;
pub use disassembler::{IdStyle, disassemble, print_instruction};
pub use labels::Labels;
