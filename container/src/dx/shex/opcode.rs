//! The table of opcodes, from which the reader, the writer, the printer and the parser all work.

use super::literal::Literals::{self, Bits, Float, Integer, Untyped};
use super::syntax::{self, Field, Piece};

/// What an instruction does. Numbers without a name are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Opcode(pub u16);

/// How an opcode's words and text are arranged.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// `name_suffixes destinations, sources`.
    Operation(Operation),
    /// A syntax of its own, as most declarations have.
    Pieces(&'static [Piece]),
}

/// The shape of an ordinary instruction.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub destinations: usize,
    pub sources: usize,
    pub literals: Literals,
    /// The control bits that end the mnemonic, with the suffix for each value.
    pub suffix: (Field, &'static [&'static str]),
}

const fn operation(destinations: usize, sources: usize, literals: Literals) -> Form {
    let suffix: (Field, &[&str]) = (Field::new(13, 1), &["", "_sat"]);
    Form::Operation(Operation { destinations, sources, literals, suffix })
}

/// An instruction that depends on whether its first operand is zero.
const fn test(sources: usize) -> Form {
    let suffix: (Field, &[&str]) = (Field::new(18, 1), &["_z", "_nz"]);
    Form::Operation(Operation { destinations: 0, sources, literals: Integer, suffix })
}

/// An instruction that asks about a resource, and has a choice of result types.
const fn query(sources: usize, results: &'static [&'static str]) -> Form {
    let suffix = (Field::new(11, 2), results);
    Form::Operation(Operation { destinations: 1, sources, literals: Integer, suffix })
}

const BARE: Form = operation(0, 0, Untyped);

/// Number, FXC's mnemonic and form.
#[rustfmt::skip]
const TABLE: &[(u16, &str, Form)] = &[
    (0, "add", operation(1, 2, Float)),
    (1, "and", operation(1, 2, Bits)),
    (2, "break", BARE),
    (3, "breakc", test(1)),
    (4, "call", operation(0, 1, Untyped)),
    (5, "callc", test(2)),
    (6, "case", operation(0, 1, Integer)),
    (7, "continue", BARE),
    (8, "continuec", test(1)),
    (9, "cut", BARE),
    (10, "default", BARE),
    (11, "deriv_rtx", operation(1, 1, Float)),
    (12, "deriv_rty", operation(1, 1, Float)),
    (13, "discard", test(1)),
    (14, "div", operation(1, 2, Float)),
    (15, "dp2", operation(1, 2, Float)),
    (16, "dp3", operation(1, 2, Float)),
    (17, "dp4", operation(1, 2, Float)),
    (18, "else", BARE),
    (19, "emit", BARE),
    (20, "emit_then_cut", BARE),
    (21, "endif", BARE),
    (22, "endloop", BARE),
    (23, "endswitch", BARE),
    (24, "eq", operation(1, 2, Float)),
    (25, "exp", operation(1, 1, Float)),
    (26, "frc", operation(1, 1, Float)),
    (27, "ftoi", operation(1, 1, Float)),
    (28, "ftou", operation(1, 1, Float)),
    (29, "ge", operation(1, 2, Float)),
    (30, "iadd", operation(1, 2, Integer)),
    (31, "if", test(1)),
    (32, "ieq", operation(1, 2, Integer)),
    (33, "ige", operation(1, 2, Integer)),
    (34, "ilt", operation(1, 2, Integer)),
    (35, "imad", operation(1, 3, Integer)),
    (36, "imax", operation(1, 2, Integer)),
    (37, "imin", operation(1, 2, Integer)),
    (38, "imul", operation(2, 2, Integer)),
    (39, "ine", operation(1, 2, Integer)),
    (40, "ineg", operation(1, 1, Integer)),
    (41, "ishl", operation(1, 2, Integer)),
    (42, "ishr", operation(1, 2, Integer)),
    (43, "itof", operation(1, 1, Integer)),
    (44, "label", operation(0, 1, Untyped)),
    (45, "ld", operation(1, 2, Integer)),
    (46, "ldms", operation(1, 3, Integer)),
    (47, "log", operation(1, 1, Float)),
    (48, "loop", BARE),
    (49, "lt", operation(1, 2, Float)),
    (50, "mad", operation(1, 3, Float)),
    (51, "min", operation(1, 2, Float)),
    (52, "max", operation(1, 2, Float)),
    (54, "mov", operation(1, 1, Untyped)),
    (55, "movc", operation(1, 3, Untyped)),
    (56, "mul", operation(1, 2, Float)),
    (57, "ne", operation(1, 2, Float)),
    (58, "nop", BARE),
    (59, "not", operation(1, 1, Bits)),
    (60, "or", operation(1, 2, Bits)),
    (61, "resinfo", query(2, &["", "_rcpFloat", "_uint"])),
    (62, "ret", BARE),
    (63, "retc", test(1)),
    (64, "round_ne", operation(1, 1, Float)),
    (65, "round_ni", operation(1, 1, Float)),
    (66, "round_pi", operation(1, 1, Float)),
    (67, "round_z", operation(1, 1, Float)),
    (68, "rsq", operation(1, 1, Float)),
    (69, "sample", operation(1, 3, Float)),
    (70, "sample_c", operation(1, 4, Float)),
    (71, "sample_c_lz", operation(1, 4, Float)),
    (72, "sample_l", operation(1, 4, Float)),
    (73, "sample_d", operation(1, 5, Float)),
    (74, "sample_b", operation(1, 4, Float)),
    (75, "sqrt", operation(1, 1, Float)),
    (76, "switch", operation(0, 1, Integer)),
    (77, "sincos", operation(2, 1, Float)),
    (78, "udiv", operation(2, 2, Integer)),
    (79, "ult", operation(1, 2, Integer)),
    (80, "uge", operation(1, 2, Integer)),
    (81, "umul", operation(2, 2, Integer)),
    (82, "umad", operation(1, 3, Integer)),
    (83, "umax", operation(1, 2, Integer)),
    (84, "umin", operation(1, 2, Integer)),
    (85, "ushr", operation(1, 2, Integer)),
    (86, "utof", operation(1, 1, Integer)),
    (87, "xor", operation(1, 2, Bits)),
    (88, "dcl_resource", Form::Pieces(syntax::RESOURCE)),
    (89, "dcl_constantbuffer", Form::Pieces(syntax::CONSTANT_BUFFER)),
    (90, "dcl_sampler", Form::Pieces(syntax::SAMPLER)),
    (91, "dcl_indexrange", Form::Pieces(syntax::INDEX_RANGE)),
    (92, "dcl_outputtopology", Form::Pieces(syntax::OUTPUT_TOPOLOGY)),
    (93, "dcl_inputprimitive", Form::Pieces(syntax::INPUT_PRIMITIVE)),
    (94, "dcl_maxout", Form::Pieces(syntax::NUMBER)),
    (95, "dcl_input", Form::Pieces(syntax::REGISTER)),
    (96, "dcl_input_sgv", Form::Pieces(syntax::SYSTEM_VALUE)),
    (97, "dcl_input_siv", Form::Pieces(syntax::SYSTEM_VALUE)),
    (98, "dcl_input_ps", Form::Pieces(syntax::PIXEL_INPUT)),
    (99, "dcl_input_ps_sgv", Form::Pieces(syntax::PIXEL_GENERATED_VALUE)),
    (100, "dcl_input_ps_siv", Form::Pieces(syntax::PIXEL_SYSTEM_VALUE)),
    (101, "dcl_output", Form::Pieces(syntax::REGISTER)),
    (102, "dcl_output_sgv", Form::Pieces(syntax::SYSTEM_VALUE)),
    (103, "dcl_output_siv", Form::Pieces(syntax::SYSTEM_VALUE)),
    (104, "dcl_temps", Form::Pieces(syntax::NUMBER)),
    (105, "dcl_indexableTemp", Form::Pieces(syntax::INDEXABLE_TEMP)),
    (106, "dcl_globalFlags", Form::Pieces(syntax::GLOBAL_FLAGS)),
    (108, "lod", operation(1, 3, Float)),
    (109, "gather4", operation(1, 3, Float)),
    (110, "samplepos", operation(1, 2, Integer)),
    (111, "sampleinfo", query(1, &["", "_uint"])),
    (113, "hs_decls", BARE),
    (114, "hs_control_point_phase", BARE),
    (115, "hs_fork_phase", BARE),
    (116, "hs_join_phase", BARE),
    (117, "emit_stream", operation(0, 1, Untyped)),
    (118, "cut_stream", operation(0, 1, Untyped)),
    (119, "emit_then_cut_stream", operation(0, 1, Untyped)),
    (120, "fcall", Form::Pieces(syntax::INTERFACE_CALL)),
    (121, "bufinfo", operation(1, 1, Integer)),
    (122, "deriv_rtx_coarse", operation(1, 1, Float)),
    (123, "deriv_rtx_fine", operation(1, 1, Float)),
    (124, "deriv_rty_coarse", operation(1, 1, Float)),
    (125, "deriv_rty_fine", operation(1, 1, Float)),
    (126, "gather4_c", operation(1, 4, Float)),
    (127, "gather4_po", operation(1, 4, Untyped)),
    (128, "gather4_po_c", operation(1, 5, Untyped)),
    (129, "rcp", operation(1, 1, Float)),
    (130, "f32tof16", operation(1, 1, Float)),
    (131, "f16tof32", operation(1, 1, Bits)),
    (132, "uaddc", operation(2, 2, Integer)),
    (133, "usubb", operation(2, 2, Integer)),
    (134, "countbits", operation(1, 1, Integer)),
    (135, "firstbit_hi", operation(1, 1, Integer)),
    (136, "firstbit_lo", operation(1, 1, Integer)),
    (137, "firstbit_shi", operation(1, 1, Integer)),
    (138, "ubfe", operation(1, 3, Integer)),
    (139, "ibfe", operation(1, 3, Integer)),
    (140, "bfi", operation(1, 4, Integer)),
    (141, "bfrev", operation(1, 1, Integer)),
    (142, "swapc", operation(2, 3, Untyped)),
    (143, "dcl_stream", Form::Pieces(syntax::REGISTER)),
    (144, "dcl_function_body", Form::Pieces(syntax::FUNCTION_BODY)),
    (145, "dcl_function_table", Form::Pieces(syntax::FUNCTION_TABLE)),
    (146, "dcl_interface", Form::Pieces(syntax::INTERFACE)),
    (147, "dcl_input_control_point_count", Form::Pieces(syntax::CONTROL_POINT_COUNT)),
    (148, "dcl_output_control_point_count", Form::Pieces(syntax::CONTROL_POINT_COUNT)),
    (149, "dcl_tessellator_domain", Form::Pieces(syntax::DOMAIN)),
    (150, "dcl_tessellator_partitioning", Form::Pieces(syntax::PARTITIONING)),
    (151, "dcl_tessellator_output_primitive", Form::Pieces(syntax::OUTPUT_PRIMITIVE)),
    (152, "dcl_hs_max_tessfactor", Form::Pieces(syntax::MAX_TESS_FACTOR)),
    (153, "dcl_hs_fork_phase_instance_count", Form::Pieces(syntax::NUMBER)),
    (154, "dcl_hs_join_phase_instance_count", Form::Pieces(syntax::NUMBER)),
    (155, "dcl_thread_group", Form::Pieces(syntax::THREAD_GROUP)),
    (156, "dcl_uav_typed", Form::Pieces(syntax::TYPED_UAV)),
    (157, "dcl_uav_raw", Form::Pieces(syntax::RAW_UAV)),
    (158, "dcl_uav_structured", Form::Pieces(syntax::STRUCTURED_UAV)),
    (159, "dcl_tgsm_raw", Form::Pieces(syntax::RAW_SHARED_MEMORY)),
    (160, "dcl_tgsm_structured", Form::Pieces(syntax::STRUCTURED_SHARED_MEMORY)),
    (161, "dcl_resource_raw", Form::Pieces(syntax::RAW_RESOURCE)),
    (162, "dcl_resource_structured", Form::Pieces(syntax::STRUCTURED_RESOURCE)),
    (163, "ld_uav_typed", operation(1, 2, Integer)),
    (164, "store_uav_typed", operation(1, 2, Untyped)),
    (165, "ld_raw", operation(1, 2, Integer)),
    (166, "store_raw", operation(1, 2, Untyped)),
    (167, "ld_structured", operation(1, 3, Integer)),
    (168, "store_structured", operation(1, 3, Untyped)),
    (169, "atomic_and", operation(1, 2, Integer)),
    (170, "atomic_or", operation(1, 2, Integer)),
    (171, "atomic_xor", operation(1, 2, Integer)),
    (172, "atomic_cmp_store", operation(1, 3, Integer)),
    (173, "atomic_iadd", operation(1, 2, Integer)),
    (174, "atomic_imax", operation(1, 2, Integer)),
    (175, "atomic_imin", operation(1, 2, Integer)),
    (176, "atomic_umax", operation(1, 2, Integer)),
    (177, "atomic_umin", operation(1, 2, Integer)),
    (178, "imm_atomic_alloc", operation(2, 0, Integer)),
    (179, "imm_atomic_consume", operation(2, 0, Integer)),
    (180, "imm_atomic_iadd", operation(2, 2, Integer)),
    (181, "imm_atomic_and", operation(2, 2, Integer)),
    (182, "imm_atomic_or", operation(2, 2, Integer)),
    (183, "imm_atomic_xor", operation(2, 2, Integer)),
    (184, "imm_atomic_exch", operation(2, 2, Integer)),
    (185, "imm_atomic_cmp_exch", operation(2, 3, Integer)),
    (186, "imm_atomic_imax", operation(2, 2, Integer)),
    (187, "imm_atomic_imin", operation(2, 2, Integer)),
    (188, "imm_atomic_umax", operation(2, 2, Integer)),
    (189, "imm_atomic_umin", operation(2, 2, Integer)),
    (190, "sync", Form::Pieces(syntax::SYNC)),
    (191, "dadd", operation(1, 2, Untyped)),
    (192, "dmax", operation(1, 2, Untyped)),
    (193, "dmin", operation(1, 2, Untyped)),
    (194, "dmul", operation(1, 2, Untyped)),
    (195, "deq", operation(1, 2, Untyped)),
    (196, "dge", operation(1, 2, Untyped)),
    (197, "dlt", operation(1, 2, Untyped)),
    (198, "dne", operation(1, 2, Untyped)),
    (199, "dmov", operation(1, 1, Untyped)),
    (200, "dmovc", operation(1, 3, Untyped)),
    (201, "dtof", operation(1, 1, Untyped)),
    (202, "ftod", operation(1, 1, Float)),
    (203, "eval_snapped", operation(1, 2, Integer)),
    (204, "eval_sample_index", operation(1, 2, Integer)),
    (205, "eval_centroid", operation(1, 1, Float)),
    (206, "dcl_gsinstances", Form::Pieces(syntax::NUMBER)),
    (207, "abort", BARE),
    (208, "debug_break", BARE),
    (210, "ddiv", operation(1, 2, Untyped)),
    (211, "dfma", operation(1, 3, Untyped)),
    (212, "drcp", operation(1, 1, Untyped)),
    (213, "msad", operation(1, 3, Integer)),
    (214, "dtoi", operation(1, 1, Untyped)),
    (215, "dtou", operation(1, 1, Untyped)),
    (216, "itod", operation(1, 1, Integer)),
    (217, "utod", operation(1, 1, Integer)),
    (219, "gather4_s", operation(2, 3, Float)),
    (220, "gather4_c_s", operation(2, 4, Float)),
    (221, "gather4_po_s", operation(2, 4, Untyped)),
    (222, "gather4_po_c_s", operation(2, 5, Untyped)),
    (223, "ld_s", operation(2, 2, Integer)),
    (224, "ldms_s", operation(2, 3, Integer)),
    (225, "ld_uav_typed_s", operation(2, 2, Integer)),
    (226, "ld_raw_s", operation(2, 2, Integer)),
    (227, "ld_structured_s", operation(2, 3, Integer)),
    (228, "sample_l_s", operation(2, 4, Float)),
    (229, "sample_c_lz_s", operation(2, 4, Float)),
    (230, "sample_cl_s", operation(2, 4, Float)),
    (231, "sample_b_cl_s", operation(2, 5, Float)),
    (232, "sample_d_cl_s", operation(2, 6, Float)),
    (233, "sample_c_cl_s", operation(2, 5, Float)),
    (234, "check_access_fully_mapped", operation(1, 1, Integer)),
];

/// Marks a free slot in the two indexes, which hold positions in `TABLE`.
const FREE: u8 = u8::MAX;

const BY_NUMBER: &[u8; 256] = &{
    let mut index = [FREE; 256];
    let mut row = 0;
    while row < TABLE.len() {
        index[TABLE[row].0 as usize] = row as u8;
        row += 1;
    }
    index
};

const NAME_SLOTS: usize = 1024;

/// A hash table with linear probing, filled at compile time.
const BY_NAME: &[u8; NAME_SLOTS] = &{
    let mut index = [FREE; NAME_SLOTS];
    let mut row = 0;
    while row < TABLE.len() {
        let mut slot = first_slot(TABLE[row].1.as_bytes());
        while index[slot] != FREE {
            slot = (slot + 1) % NAME_SLOTS;
        }
        index[slot] = row as u8;
        row += 1;
    }
    index
};

const fn first_slot(name: &[u8]) -> usize {
    let (mut hash, mut at) = (0usize, 0);
    while at < name.len() {
        hash = hash.wrapping_mul(31).wrapping_add((name[at] | 0x20) as usize);
        at += 1;
    }
    hash % NAME_SLOTS
}

impl Opcode {
    /// A block of data with a length word of its own: the immediate constant buffer, a message or a comment.
    pub const CUSTOM_DATA: Self = Self(53);

    /// The opcode with this mnemonic, in any letter case and without suffixes such as `_sat`.
    pub const fn from_name(name: &[u8]) -> Option<Self> {
        let mut slot = first_slot(name);
        while BY_NAME[slot] != FREE {
            let (number, known, _) = &TABLE[BY_NAME[slot] as usize];
            if known.as_bytes().eq_ignore_ascii_case(name) {
                return Some(Self(*number));
            }
            slot = (slot + 1) % NAME_SLOTS;
        }
        None
    }

    /// [`Opcode::from_name`] for constants, where a wrong name stops the build.
    pub const fn named(name: &str) -> Self {
        Self::from_name(name.as_bytes()).expect("a mnemonic of the table")
    }

    /// FXC's mnemonic, without suffixes.
    pub fn name(self) -> Option<&'static str> {
        self.describe().map(|(name, _)| name)
    }

    pub(super) fn describe(self) -> Option<(&'static str, &'static Form)> {
        let row = *BY_NUMBER.get(usize::from(self.0))?;
        TABLE.get(usize::from(row)).map(|(_, name, form)| (*name, form))
    }

    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        TABLE.iter().map(|row| row.1)
    }
}

impl Form {
    pub(super) fn operand_count(&self) -> usize {
        match self {
            Self::Operation(operation) => operation.destinations + operation.sources,
            Self::Pieces(pieces) => pieces.iter().filter(|piece| matches!(piece, Piece::Operand(_))).count(),
        }
    }
}
