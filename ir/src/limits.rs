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

/// How many times longer than its bitcode a module's text may be. A shader's is about ten times.
pub const MAX_TEXT_GROWTH: usize = 1024;

/// The most parameters of a function.
pub const MAX_PARAMETERS: usize = 1024;

/// The most attributes in a group. Each function that names the group gets a copy.
pub const MAX_ATTRIBUTES: usize = 128;

/// How many lanes all the `splat` constants of a text may stand for.
pub const MAX_SPLAT_LANES: usize = 1 << 22;

/// How deeply the blocks of a bitstream may nest. Bitcode nests three deep.
pub const MAX_BLOCK_DEPTH: usize = 64;

/// The most operands of an abbreviation. Literal ones take no bits in a record, so this bounds how
/// far a stream can expand.
pub const MAX_ABBREVIATION_OPERANDS: usize = 32;

/// The most abbreviations that a hint may offer for one kind of record.
pub const MAX_ABBREVIATION_CHOICES: usize = 64;

/// How many places all the runs in an encoding's orders may stand for.
pub const MAX_ORDER_LENGTH: usize = 1 << 24;

/// The most entries of a stream that hints may spell out.
pub const MAX_RESPELLED_ENTRIES: usize = 4096;

/// How many entries hints may spell out beyond a quarter of the stream: a writer's fixed habits.
pub const RESPELLING_ALLOWANCE: usize = 48;

/// The most entries, of both streams together, in one stretch where they differ.
pub const RESPELLING_WINDOW: usize = 256;
