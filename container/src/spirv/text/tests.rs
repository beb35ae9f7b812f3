//! Text to words and back, through the document that the commands use.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::spirv::grammar::{Form, Group};
use crate::spirv::{
    ByteOrder, Document, IdStyle, Module, Op, assemble, disassemble, push_instruction, push_string,
};

/// Reads `module` as a document, which must need no fallback and give the bytes back.
fn document(module: &Module<'_>, style: IdStyle) -> Document {
    let (bytes, mut warnings) = (module.to_bytes(), Vec::new());
    let document = Document::read(&bytes, style, &mut warnings).unwrap();
    assert_eq!(warnings.len(), usize::from(!module.tail.is_empty()), "{}", disassemble(module, style));
    assert_eq!(document.write(usize::MAX, &mut warnings).unwrap(), bytes);
    document
}

/// Checks that `text` is its own dump, and returns the operands of its last instruction.
#[track_caller]
fn last_operands(text: &str) -> Vec<u32> {
    let module = assemble(text).unwrap();
    assert_eq!(document(&module, IdStyle::Raw).instructions.trim_end(), text);
    module.instructions().last().unwrap().operands().to_vec()
}

#[test]
fn an_odd_header_and_sparse_ids_survive() {
    let module = assemble("%7 = OpTypeVoid %100 = OpTypeBool %3 = OpTypeFunction %7 %100").unwrap();
    assert_eq!(document(&module, IdStyle::Labelled).header.bound.fixed(), None);
    let module = Module { version: 0x0001_0300, generator: 0xABCD_0042, bound: 500, schema: 9, ..module };
    let document = document(&module, IdStyle::Labelled);
    assert_eq!(document.header.bound.fixed(), Some(&500));
    assert_eq!(
        document.instructions,
        "%7_void = OpTypeVoid\n%100_bool = OpTypeBool\n%3_fn = OpTypeFunction %7_void %100_bool\n"
    );
}

#[test]
fn a_pre_release_version_and_trailing_bytes_survive() {
    for tail in [&[1, 2, 3][..], &[0; 8], &[17, 0, 9, 0, 1, 0, 0, 0]] {
        let module = Module { version: 99, tail: tail.into(), ..assemble("OpNop").unwrap() };
        let document = document(&module, IdStyle::Raw);
        assert_eq!((document.instructions.as_str(), &document.data.unwrap().0[..]), ("OpNop\n", tail));
    }
}

#[test]
fn unassigned_values_are_numbers_and_the_rest_decodes() {
    assert_eq!(last_operands("OpCapability !60000"), [60_000]);
    assert_eq!(last_operands("OpUnknown(9999, 3) 5 0xdeadbeef\nOpCapability Shader"), [1]);
    assert_eq!(last_operands("OpStore %1 %2 !0x40000002 !4"), [1, 2, 0x4000_0002, 4]);
    assert_eq!(last_operands("%3 = OpTypePointer !777 %2"), [3, 777, 2]);
    assert_eq!(
        last_operands("%1 = OpExtInstImport \"Nobody.1\"\n%3 = OpExtInst %2 %1 6 %4"),
        [2, 3, 1, 6, 4]
    );
    assert_eq!(last_operands("OpUnknown(21, 3) %1 32\n%2 = OpConstant %1 !5"), [1, 2, 5]);
}

#[test]
fn words_can_be_forced() {
    let words = |text| assemble(text).unwrap().words.into_owned();
    assert_eq!(
        words("OpNop\n!0x00090011 1 \"a\" -1 0.5"),
        [0x1_0000, 0x9_0011, 1, 97, u32::MAX, 0x3F00_0000]
    );
    assert_eq!(words("%1 = OpTypeVoid !5"), [0x3_0013, 1, 5]);
    assert_eq!(words("OpMemoryModel !7 GLSL450"), [0x3_000E, 7, 1]);
}

#[test]
fn a_big_endian_module_reads_its_strings_and_stays_big_endian() {
    let text = "%1 = OpExtInstImport \"GLSL.std.450\"\n%3 = OpExtInst %2 %1 Sqrt %4\n";
    let module = Module { byte_order: ByteOrder::Big, ..assemble(text).unwrap() };
    let bytes = module.to_bytes();
    assert_eq!((&bytes[..4], &bytes[28..32]), (&[7, 0x23, 2, 3][..], &b"LSLG"[..]));
    assert_eq!(document(&module, IdStyle::Raw).instructions, text);
}

#[test]
fn a_narrow_constant_keeps_its_upper_bits() {
    assert_eq!(last_operands("%1 = OpTypeInt 16 1\n%2 = OpConstant %1 -100"), [1, 2, 0xFFFF_FF9C]);
    assert_eq!(last_operands("%1 = OpTypeInt 16 1\n%2 = OpConstant %1 !0xff9c"), [1, 2, 0xFF9C]);
}

#[test]
fn cases_are_as_wide_as_the_selector() {
    let text = "%1 = OpTypeInt 64 0\n%2 = OpUndef %1\nOpSwitch %2 %3 1 %4 1099511627776 %5";
    assert_eq!(last_operands(text), [2, 3, 1, 0, 4, 0, 256, 5]);
}

#[test]
fn spec_constant_operands_follow_the_inner_opcode() {
    assert_eq!(last_operands("%2 = OpSpecConstantOp %1 CompositeExtract %3 4 5"), [1, 2, 81, 3, 4, 5]);
    assert_eq!(last_operands("%2 = OpSpecConstantOp %1 VectorShuffle %3 %4 5 6"), [1, 2, 79, 3, 4, 5, 6]);
    assert_eq!(last_operands("%2 = OpSpecConstantOp %1 IMul %3 %4"), [1, 2, 132, 3, 4]);
}

#[test]
fn parameters_follow_their_mask_bits_in_order() {
    assert_eq!(
        last_operands("OpCopyMemory %1 %2 Aligned|MakePointerAvailable 16 %3 Volatile"),
        [1, 2, 10, 16, 3, 1]
    );
    assert_eq!(last_operands("OpDecorate %1 LinkageAttributes \"f\" Import"), [1, 41, 102, 1]);
}

#[test]
fn strings_hold_any_bytes() {
    assert_eq!(last_operands("OpSource HLSL 600 %1 \"a\n\té\\xC3\"\nOpSourceContinued \"\\xA9\""), [0xA9]);
    assert_eq!(last_operands(r#"OpSourceContinued "\xEF\xBB\xBF\r\"\\""#), [0x0DBF_BBEF, 0x5C22]);
    assert_eq!(last_operands(r#"OpName %1 "a\x00\x7Fz""#), [1, 0x7A7F_0061]);
}

#[test]
fn free_names_take_the_numbers_that_nothing_pins() {
    let module = assemble(
        "; Version: 1.3\nOpName %main \"\" OpUnknown(9999, 2) 3 %t=OpTypeVoid ; a comment\n%main = OpLabel %1_x = OpLabel OpBranch %1",
    );
    let module = module.unwrap();
    assert_eq!((module.version, module.bound), (0x0001_0300, 5));
    assert_eq!(
        disassemble(&module, IdStyle::Raw),
        "OpName %2 \"\"\nOpUnknown(9999, 2) 3\n%4 = OpTypeVoid\n%2 = OpLabel\n%1 = OpLabel\nOpBranch %1\n"
    );
}

#[test]
fn labels_come_from_names_types_and_values() {
    let text = "OpName %4_type_Buf \"type.Buf\"\nOpName %9 \"undefined\"\nOpDecorate %6_FragCoord BuiltIn FragCoord\n\
        %1_float = OpTypeFloat 32\n%2_v4float = OpTypeVector %1_float 4\n%3_float_n1_5 = OpConstant %1_float -1.5\n\
        %4_type_Buf = OpTypeStruct %2_v4float\n%5_ptr_Input_v4float = OpTypePointer Input %2_v4float\n\
        %6_FragCoord = OpVariable %5_ptr_Input_v4float Input\n%7_sampler = OpTypeSampler\n";
    assert_eq!(disassemble(&assemble(text).unwrap(), IdStyle::Labelled), text);
}

#[test]
fn errors_give_the_place_and_the_way_out() {
    let long = format!("OpSourceContinued \"{}\"", "x".repeat(4 * 65_534));
    let cases = [
        ("%7_a = OpTypeVoid\n  OpName %7_b \"\"", "2, column 10: `%7_b` and `%7_a` are both id 7"),
        ("%7 = OpTypeVoid %7_a = OpTypeBool", "1, column 17: `%7_a` and `%7` are both id 7"),
        ("%7_a = OpTypeVoid %7 = OpTypeBool", "1, column 19: `%7` and `%7_a` are both id 7"),
        ("%main = OpLabel OpBranch %mian", "26: `%mian` is used but never defined; did you mean `%main`?"),
        ("OpBranch %3_exit", "`%3_exit` is used but never defined; write `%3`"),
        ("%a = OpLabel %a = OpLabel", "14: `%a` is defined twice"),
        ("OpBranch %4294967296", "does not fit in 32 bits"),
        ("OpCapability shader", "14: unknown Capability `shader`; did you mean `Shader`?"),
        ("OpNop\nopreturn", "2, column 1: unknown opcode `opreturn`; did you mean `OpReturn`?"),
        ("%1 = OpTypeInt 32\nOpNop", "1, column 6: OpTypeInt needs another operand"),
        ("OpReturn %1", "10: OpReturn has no place for `%1`"),
        ("OpLabel", "OpLabel needs a result"),
        ("%2 = OpConstant %1 5", "20: expected `!N` words"),
        ("%1 = OpTypeInt 8 0 %2 = OpConstant %1 256", "`256` does not fit in an unsigned 8-bit integer"),
        ("OpName %1 \"é\\xZ\"", "13: `\\x` needs two hex digits"),
        ("OpName %1 \"a\\", "11: this string has no closing quote"),
        ("OpUnknown(1, 3) 4", "the word count is 2, not 3"),
        (&long, "OpSourceContinued has 65536 words, and SPIR-V allows 65535"),
    ];
    for (text, expected) in cases {
        let message = assemble(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

/// Number types as ids 1 to 8, values of them, and every extended set.
fn prelude() -> Vec<u32> {
    let text = "%1 = OpTypeInt 32 1 %2 = OpTypeInt 64 0 %3 = OpTypeInt 7 1 %4 = OpTypeInt 150 1
        %5 = OpTypeFloat 16 %6 = OpTypeFloat 32 %7 = OpTypeFloat 64 %8 = OpTypeFloat 128
        %9 = OpUndef %2 %10 = OpUndef %3";
    let mut words = assemble(text).unwrap().words.into_owned();
    for (set, id) in Group::all().filter(|group| group.form() == Form::Set).zip(11..) {
        let mut operands = vec![id];
        push_string(&mut operands, set.name().as_bytes());
        push_instruction(&mut words, Op::ExtInstImport, &operands).unwrap();
    }
    words
}

fn any_instruction() -> impl Strategy<Value = (Op, Vec<u32>)> {
    let known =
        prop::sample::select(Op::GROUP.entries().iter().map(|e| Op(e.value() as u16)).collect::<Vec<_>>());
    let intricate =
        [Op::Constant, Op::Switch, Op::ExtInst, Op::SpecConstantOp, Op::Decorate, Op::Name, Op::Store];
    let op = prop_oneof![4 => known, 4 => prop::sample::select(intricate.to_vec()), 1 => any::<u16>().prop_map(Op)];
    (op, prop::collection::vec(prop_oneof![4 => 0..26u32, 1 => 0..256u32, 2 => any::<u32>()], 0..8))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_instructions_come_back(instructions in prop::collection::vec(any_instruction(), 0..100), big: bool) {
        let mut words = prelude();
        for (op, operands) in instructions {
            push_instruction(&mut words, op, &operands).unwrap();
        }
        let byte_order = if big { ByteOrder::Big } else { ByteOrder::Little };
        document(&Module { byte_order, words: words.into(), ..Module::default() }, IdStyle::Labelled);
    }

    #[test]
    fn any_string_comes_back_without_control_characters(text: String, bytes: Vec<u8>) {
        let mut operands = Vec::new();
        push_string(&mut operands, &[text.as_bytes(), &bytes].concat());
        let mut words = Vec::new();
        push_instruction(&mut words, Op::SourceContinued, &operands).unwrap();
        let text = document(&Module { words: words.into(), ..Module::default() }, IdStyle::Raw).instructions;
        prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
    }

    #[test]
    fn any_text_assembles_or_names_a_place(
        text in r#"(%[a1_é]{0,3}|=|Op(Name|Constant|TypeInt|Store|Unknown\(1, 2\)?)|!?-?[0-9x.p]{1,4}|["\\;|é\n]| | )*"#
    ) {
        if let Err(error) = assemble(&text) {
            prop_assert!(error.position().is_some_and(|place| place.line <= text.split('\n').count()));
        }
    }
}
