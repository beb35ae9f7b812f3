//! Text through the parser, the verifier and the printer.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::limits::MAX_QUOTED_TYPE_BYTES;
use crate::{Dialect, Function, Global, GlobalKind, Module, TypeId, parse, print, print_with};

const DXIL: &str = include_str!("samples/dxil.ll");
const MODERN: &str = include_str!("samples/modern.ll");

fn reprint(text: &str, dialect: Dialect) -> String {
    print(&parse(text, dialect).unwrap()).unwrap()
}

fn error(text: &str) -> String {
    parse(text, Dialect::Dxil).unwrap_err().to_string()
}

fn function(code: &str) -> String {
    format!("define void @f(i32 %a, float %x) {{\n{code}\n}}\n")
}

#[test]
fn both_dialects_print_as_they_were_read() {
    assert_eq!(reprint(DXIL, Dialect::Dxil), DXIL);
    assert_eq!(reprint(MODERN, Dialect::Modern), MODERN);
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    let saved = format!("\u{FEFF}{}", DXIL.replace('\n', " \r\n").replace("\n  ", "\n\t"));
    assert_eq!(reprint(&saved, Dialect::Dxil), DXIL);
}

#[test]
fn a_comment_on_a_call_stays_on_its_line() {
    let module = parse(MODERN, Dialect::Modern).unwrap();
    let text = print_with(&module, &mut |_, _, _, out| out.push_str("  ; a\nb ")).unwrap();
    assert!(text.contains("convergence.entry()  ; a\\0Ab\n"), "{text}");
}

#[test]
fn deleting_or_inserting_an_instruction_needs_no_renumbering() {
    let without = DXIL.replace("  %2 = alloca [2 x <2 x double>], align 8\n", "");
    assert!(reprint(&without, Dialect::Dxil).contains("; <label>:3 "));
    let inserted = without.replace("  %3 = load", "  %900 = add i32 1, 2\n  add i32 %900, 3\n  %3 = load");
    assert!(reprint(&inserted, Dialect::Dxil).contains("  %3 = add i32 %2, 3\n  %4 = load"));
}

#[test]
fn a_stale_label_comment_is_passed_over() {
    let text = function("  br label %1\n; <label>:7\n  ret void");
    assert!(reprint(&text, Dialect::Dxil).contains("; <label>:1 "));
}

#[test]
fn a_decimal_is_rounded_to_its_type() {
    let text =
        reprint("@a = global { float, half, double } { float 0.1, half 2, double -1e+300 }", Dialect::Dxil);
    assert!(text.contains("float 0x3FB99999A0000000, half 0xH4000, double -1.000000e+300"), "{text}");
}

#[test]
fn an_undeclared_intrinsic_is_declared_for_each_signature() {
    let text = function("  call void @llvm.use(i32 %a)\n  call void @llvm.use(float %x) #9\n  ret void");
    let text = reprint(&text, Dialect::Modern);
    assert!(text.ends_with("declare void @llvm.use(i32)\n\ndeclare void @llvm.use(float)\n"), "{text}");
    assert_eq!(reprint(&text, Dialect::Modern), text);
}

#[test]
fn modern_text_loses_its_debug_info_and_pointer_types() {
    let code = "  %p = alloca i32*, !dbg !0\n    #dbg_value(i32 %a, !0, !DIExpression(), !0)\n  ret void";
    let text = function(code) + "!llvm.dbg.cu = !{!0}\n!0 = distinct !DISubprogram(name: \")\", spFlags: 1)";
    assert_eq!(reprint(&text, Dialect::Modern), function("  %p = alloca ptr\n  ret void"));
}

#[test]
fn a_fault_in_code_is_named_with_its_place() {
    let cases = [
        ("  %b = addd i32 %a, 1", "line 2, column 8: expected an instruction, found `addd`"),
        ("  %b = add i32 %a, %x", "line 2, column 20: this has type `float`, where `i32` is needed"),
        ("  %b = add i32 %a, %c", "line 2, column 20: `%c` is used but never defined"),
        ("  %a = add i32 1, 1", "line 2, column 3: `%a` is defined twice"),
        ("  %b = add i8 1, 256", "line 2, column 18: 256 does not fit `i8`"),
        ("  %b = add i32 1, 1.5", "line 2, column 19: expected a whole number, found `1.5`"),
        (
            "  %b = fadd i32 %a, %a",
            "line 2, column 3: `fadd` cannot take these operands (i32, i32) and give `i32`",
        ),
        ("  %b = fneg float %x", "line 2, column 3: DXIL is LLVM 3.7, which does not have `fneg`"),
        ("  call void @f(i32 %a)", "line 2, column 3: `@f` takes 2 arguments, not 1"),
        ("  call void @g()", "line 2, column 13: `@g` is used but never defined"),
        ("  %b = alloca i8, align 3", "line 2, column 25: an alignment is a power of two up to 536870912"),
        ("  ret i32 0\nb:", "line 2, column 3: the value returned has type `i32`, but must have `void`"),
        ("b:\n  br label %b\nc:", "line 3, column 3: nothing may branch to the entry block"),
        (
            "  %b = add i32 %c, 1\n  %c = add i32 1, 1",
            "line 2, column 3: the operand from the next line is not computed on every path to this use",
        ),
        (
            "  br label %b\nb:\n  %c = phi i32 [ 1, %b ]",
            "line 4, column 3: a phi needs one value for each of the 1 branches into its block, and no others",
        ),
        (
            "  %b = add i32 1, 1\nc:",
            "line 3, column 1: expected `ret`, `br`, `switch` or `unreachable` to end the block, found `c`",
        ),
    ];
    for (code, expected) in cases {
        assert_eq!(error(&function(&format!("{code}\n  ret void"))), expected);
    }
}

#[test]
fn a_fault_outside_code_is_named_with_its_place() {
    let cases = [
        ("@a = global [2 x i8] [i8 1]", "line 1, column 22: `[2 x i8]` has 2 members, not 1"),
        (
            "%T = type { %T }\n@a = external global %T",
            "line 2, column 1: a type holds itself, or nests over 128 deep",
        ),
        ("declare void @f() #3", "line 1, column 19: `#3` is used but never defined"),
        ("!a = !{!1}", "line 1, column 8: `!1` is used but never defined"),
        ("!0 = !{!\"é}", "line 1, column 9: this string has no closing quote"),
        (
            "!0 = !DIFile(file: 1)",
            "line 1, column 14: expected a field of `DIFile` (filename, directory), found `file`",
        ),
        ("@a = global i32", "line 1, column 16: expected a value of type `i32`, found the end of the text"),
        (
            "@a = global float 0x3F800000",
            "line 1, column 19: expected a `float`: a decimal, or in hex the bits of a `double` with exactly such \
             a value, found `0x3F800000`",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(error(text), expected);
    }
}

#[test]
fn deep_nesting_is_an_error() {
    for (start, step) in [
        ("@a = global ", "[1 x "),
        ("@a = global i8", "*"),
        ("@a = global ", "void ("),
        ("@a = global i8 ", "add (i8 "),
        ("!0 = ", "!{"),
    ] {
        assert!(error(&format!("{start}{}", step.repeat(100_000))).contains("nests over 128 deep"), "{step}");
    }
}

#[test]
fn a_long_chain_of_metadata_needs_no_stack() {
    let nodes: String = (0..50_000).map(|index| format!("!{index} = !{{!{}}}\n", index + 1)).collect();
    let text = format!("!a = !{{!0}}\n\n{nodes}!50000 = !{{}}\n");
    assert!(reprint(&text, Dialect::Dxil) == text);
}

#[test]
fn text_of_exponential_length_is_refused() {
    let mut module = Module::default();
    let ty = (0..100).fold(TypeId::I8, |ty, _| module.struct_type(&[ty, ty]));
    assert_eq!(module.type_text(ty).len(), MAX_QUOTED_TYPE_BYTES);
    let signature = module.function_type(ty, &[]);
    module.add_global(Global::new(None, signature, GlobalKind::Function(Function::default())));
    assert_eq!(print(&module).unwrap_err().message(), "the IR's text would be over 262144 KiB");
}

/// Applies edits, each of which drops, copies or swaps tokens, or overwrites one with noise.
fn damage(text: &str, edits: &[(u8, Index, Index, char)]) -> String {
    let mut tokens: Vec<String> = text.split_inclusive([' ', ',', '(', '\n']).map(String::from).collect();
    for &(kind, first, second, noise) in edits {
        let (first, second) = (first.index(tokens.len()), second.index(tokens.len()));
        match kind % 4 {
            0 => tokens[first].clear(),
            1 => tokens[first] = tokens[second].clone(),
            2 => tokens.swap(first, second),
            _ => tokens[first] = tokens[first].chars().take(second % 4).chain([noise]).collect(),
        }
    }
    tokens.concat()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 1500, ..ProptestConfig::default() })]

    #[test]
    fn damaged_text_is_refused_or_prints_as_text_that_reads_back(
        edits in prop::collection::vec(any::<(u8, Index, Index, char)>(), 1..3),
    ) {
        for (sample, dialect) in [(DXIL, Dialect::Dxil), (MODERN, Dialect::Modern)] {
            let Ok(module) = parse(&damage(sample, &edits), dialect) else { continue };
            let text = print(&module).unwrap();
            prop_assert!(text.lines().all(|line| !line.ends_with(' ') && line.bytes().all(|it| matches!(it, b' '..=b'~'))));
            prop_assert_eq!(reprint(&text, dialect), text);
        }
    }
}

#[test]
fn text_that_starts_like_an_earlier_type_or_constant_is_read_anew() {
    let text = "\
%\"a b\" = type { i8 }
%\"a c\" = type { i16 }
%a = type { i32 }
%a.b = type { i64 }

@0 = external global %\"a b\"
@1 = external global %\"a c\"
@2 = external global %a
@3 = external global %a.b
@4 = external global [2 x [3 x i8]]
@5 = external global [2 x [3 x i8]*]
@6 = global i64 add (i64 ptrtoint (%a* @2 to i64), i64 1)
@7 = global i64 add (i64 ptrtoint (%a* @2 to i64), i64 2)
@8 = global float 1.000000e+00
@9 = global double 1.000000e+00
";
    assert_eq!(reprint(text, Dialect::Dxil), text);
}
