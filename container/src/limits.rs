//! Every limit of this crate. Each lies far above what real shaders need.

/// The largest output that a writer makes unless told otherwise, in bytes.
pub const DEFAULT_OUTPUT_SIZE: usize = 256 << 20;

/// How many times its own size a container or part may grow by naming the same bytes again.
pub const REUSE_FACTOR: usize = 64;

/// How many times its own size a container has decoded as fields. Past that, parts that overlap stay `Data`.
pub const DECODED_OVERLAP: usize = 2;

/// How deep containers may nest inside one another's parts.
pub const CONTAINER_NESTING: usize = 8;

/// How deep a register of one of FXC's programs may lie within the indices of others.
pub const OPERAND_NESTING: usize = 16;

/// How many levels of control flow a listing shows by indentation.
pub const LISTING_INDENT: usize = 32;

/// A file's RDEF or RDAT, if smaller than this, may grow as if it had this size: a few variables can share a large type.
pub const SMALL_PART: usize = 32 << 10;

/// How deep the types of RDEF may lie within one another. A document nests three levels for each.
pub const TYPE_NESTING: usize = 24;

/// The largest variable that has a default value, in bytes. A constant buffer holds a sixteenth of it.
pub const DEFAULT_VALUE_SIZE: usize = 1 << 20;

/// How many semantic indices PSV0 may have. Finding each run among the others takes the square of that.
pub const SEMANTIC_INDICES: usize = 4096;

/// The most bytes that the compressed sources of SRCI may expand to.
pub const EMBEDDED_SOURCE_SIZE: usize = 64 << 20;

/// The largest PRIV part that is shown as a list of numbers, which is slow to read. A larger one is `Data`.
pub const BYTE_LIST_SIZE: usize = 64 << 10;

/// The most words in one SPIR-V instruction: its count has 16 bits.
pub const SPIRV_INSTRUCTION_WORDS: usize = 0xFFFF;

/// The widest SPIR-V integer that is written as one number, in bits. Wider ones are raw words.
pub const SPIRV_LITERAL_BITS: u32 = 1024;

/// The longest label on a SPIR-V id. It is repeated at every use.
pub const SPIRV_LABEL_LENGTH: usize = 48;

/// How many bytes of DXIL metadata are read, with a shared node counted each time.
pub const METADATA_SIZE: usize = 16 << 20;

/// How many elements a signature in DXIL metadata may have, and how many indices each.
pub const SIGNATURE_LIST: usize = 256;

/// How many nested types or constants are looked through to describe a resource.
pub const TYPE_WALK: usize = 64;

/// How many members of a SPIR-V input or output are looked at, and how many of either are listed.
pub const INTERFACE_STEPS: usize = 1024;

/// How many bytes of a name a summary or a finding repeats.
pub const SHOWN_NAME: usize = 1024;
