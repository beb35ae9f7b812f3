//! Lowers LLVM IR to DXIL containers and SPIR-V modules.

pub mod limits;
pub mod passes;
