//! Lowers LLVM IR to DXIL containers and SPIR-V modules.
