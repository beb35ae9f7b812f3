//! The bounds on what is read. Each is far above any real shader.

/// How deeply the blocks of a bitstream may nest. Bitcode nests three deep.
pub const MAX_BLOCK_DEPTH: usize = 64;
/// How many operands an abbreviation may have. Literal operands take no bits in a record, so this
/// bounds how much a stream can expand.
pub const MAX_ABBREVIATION_OPERANDS: usize = 32;
