//! Bounds on what is read, each far above any real shader.

/// How deep types, constants and inline metadata may nest. Code may recurse this far.
pub const MAX_NESTING: usize = 128;

/// The widest integer type, in bits. Constants hold at most 64 significant bits.
pub const MAX_INTEGER_BITS: u32 = 1 << 16;

/// The most lanes in a vector type. Shader model 6.9 allows 1,024.
pub const MAX_VECTOR_LANES: u32 = 1 << 12;

/// The highest address space, as in LLVM.
pub const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;

/// The largest alignment in bytes, as in LLVM 3.7.
pub const MAX_ALIGNMENT: u32 = 1 << 29;

/// The longest text that is read or printed, in bytes.
pub const MAX_TEXT_BYTES: usize = 256 << 20;

/// How much of a type's text a message shows, in bytes.
pub const MAX_QUOTED_TYPE_BYTES: usize = 400;
