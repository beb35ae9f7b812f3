//! Bounds on what is lowered, each far above any real shader.

/// The most instructions that a function may have once its calls are inlined.
pub const MAX_INLINED_INSTRUCTIONS: usize = 4_000_000;

/// The most members that one value is split into.
pub const MAX_SPLIT_MEMBERS: u64 = 1 << 14;

/// How often a pass repeats while it finds more to do. Stopping early leaves correct code.
pub const MAX_PASS_ROUNDS: usize = 32;

/// How far up a chain of inserts an extract looks for its member.
pub const MAX_INSERTS_PASSED: usize = 128;

/// The most entries of a cycle for which edges within an iteration are kept as they are. Keeping
/// them costs a block for each entry in each inner cycle.
pub const MAX_ENTRIES_KEPT: usize = 32;

/// The size in bytes of a variable, of a buffer's element, or of one copy.
pub const MAX_OBJECT_BYTES: u64 = 1 << 22;

/// The casts and `getelementptr`s between a pointer and what it points into.
pub const MAX_POINTER_STEPS: usize = 1024;

/// The variables and buffers that one `phi` or `select` of pointers chooses among.
pub const MAX_POINTER_TARGETS: usize = 256;
