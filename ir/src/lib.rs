//! LLVM IR for shader tools: one model, its text, and LLVM 3.7 bitcode.

pub mod bitstream;
pub mod limits;
