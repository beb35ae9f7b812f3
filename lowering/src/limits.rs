//! Bounds on what is lowered, each far above any real shader.

use shaderbox_ir::{Body, InstId};

use crate::{Error, Result};

/// The most instructions that a function may have once its calls are inlined.
pub const MAX_INLINED_INSTRUCTIONS: usize = 4_000_000;

/// The most members that one value is split into.
pub const MAX_SPLIT_MEMBERS: u64 = 1 << 14;

/// The members of all the large arrays, structs and vectors that one function moves or computes whole.
pub const MAX_WIDE_MEMBERS: u64 = 1 << 17;

/// The instructions that one pass may add to a function, besides [`MAX_GROWTH_FACTOR`].
pub const MAX_NEW_INSTRUCTIONS: usize = 1 << 19;

/// The instructions that one pass may make of each that a function has.
pub const MAX_GROWTH_FACTOR: usize = 32;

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

/// The instructions that are followed to list the values of a byte offset.
pub const MAX_OFFSET_STEPS: usize = 256;

/// The blocks that are walked in all, over the nested cycles of irreducible code.
pub const MAX_BLOCKS_UNTANGLED: usize = 1 << 22;

/// The members of a constant buffer that are weighed as the meaning of one address.
pub const MAX_MEMBERS_TRIED: usize = 1 << 14;

/// The members that are compared with one computed offset, to find its place on the device.
pub const MAX_MEMBERS_TRANSLATED: usize = 4096;

/// The variables and buffers that one `phi` or `select` of pointers chooses among.
pub const MAX_POINTER_TARGETS: usize = 256;

/// The pairs of phis, or their operands, that nesting a function for SPIR-V may make.
pub const MAX_NEW_PHI_PAIRS: usize = 8_000_000;

/// How deep loops nest. SPIR-V allows 1,023 levels of loops and selections together.
pub const MAX_LOOP_NESTING: u32 = 200;

/// The depth from which what follows a branch is put after its selection, not within it.
pub const MAX_SELECTION_NESTING: usize = 64;

/// The ids of a SPIR-V module. This and the next three are SPIR-V's own limits (section 2.17).
pub const MAX_SPIRV_IDS: u32 = 4_194_303;

/// The cases of one OpSwitch.
pub const MAX_SWITCH_CASES: usize = 16_383;

/// The members of one struct.
pub const MAX_STRUCT_MEMBERS: usize = 16_383;

/// The members of one constant, which must fit an instruction.
pub const MAX_CONSTANT_MEMBERS: usize = 65_532;

/// The bytes of a name that OpName keeps.
pub const MAX_NAME_BYTES: usize = 1024;

/// How far a function may grow in the pass that is running.
#[derive(Clone, Copy)]
pub(crate) struct Growth {
    limit: usize,
}

impl Growth {
    pub fn of(body: &Body) -> Self {
        Self {
            limit: body.inst_count().saturating_mul(MAX_GROWTH_FACTOR).saturating_add(MAX_NEW_INSTRUCTIONS),
        }
    }

    /// Fails, at `inst`, if the function has grown too far.
    pub fn check(self, body: &Body, inst: InstId) -> Result<()> {
        if body.inst_count() <= self.limit {
            return Ok(());
        }
        let message = format!(
            "written out, the shader takes over {} instructions; repeat such operations in a loop, \
             or split it",
            self.limit
        );
        Err(Error::limit(body[inst].line, message))
    }
}
