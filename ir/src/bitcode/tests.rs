use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::codes::{block, constant, instruction, metadata, ty};
use super::*;
use crate::bitstream::{Entry, Reader, Record, Writer};
use crate::print;

/// A module with every kind of record, as the printer lists it.
const EVERY_RECORD: &str = include_str!("every_record.ll");

const SMALL: &str = "\
@table = constant [2 x i16] [i16 1, i16 2]

define float @main(float %x) {
  %1 = fadd fast float %x, 1.000000e+00
  %2 = fmul fast float %1, %1
  %3 = load i16, i16* getelementptr ([2 x i16], [2 x i16]* @table, i32 0, i32 1)
  ret float %2
}

!note = !{!0}

!0 = !{!\"text\", i32 7}
";

fn build(text: &str, hints: &str) -> Vec<u8> {
    assemble(text, &hints.parse().unwrap()).unwrap()
}

fn dump(bytes: &[u8]) -> Result<(String, String)> {
    disassemble(bytes, &mut |_, _, _, _| {}).map(|(text, hints)| (text, hints.to_string()))
}

/// Copies a stream, passing each record through `edit` with the id of its block.
fn rewrite(bytes: &[u8], mut edit: impl FnMut(u32, &mut Record)) -> Vec<u8> {
    let (mut reader, mut writer) = (Reader::new(bytes), Writer::new(MAGIC));
    let (mut record, mut open) = (Record::default(), Vec::new());
    while let Ok(entry) = reader.read(&mut record) {
        match entry {
            Entry::Enter { block, .. } => open.push(block),
            Entry::End => drop(open.pop()),
            Entry::Define(_) => {}
            Entry::Record => edit(open[open.len() - 1], &mut record),
        }
        writer.entry(&entry, &record, &[record.abbreviation]);
    }
    writer.finish()
}

/// Why [`SMALL`] is refused once its records of one kind have these fields.
fn refusal(kind: (u32, u32), fields: &[u64]) -> String {
    let damaged = rewrite(&build(SMALL, ""), |block, record| {
        if (block, record.code) == kind {
            record.fields = fields.to_vec();
        }
    });
    read(&damaged).unwrap_err().message().to_owned()
}

#[test]
fn every_kind_of_record_comes_back_as_its_text() {
    assert_eq!(dump(&build(EVERY_RECORD, "")), Ok((EVERY_RECORD.into(), "kinds note\n".into())));
}

#[test]
fn each_hint_changes_the_bytes_and_is_found_again() {
    for hints in [
        "kinds dx.temp\n",
        "constants global\n",
        "type-width 32\n",
        "types 3 0-2 4-9\n",
        "metadata 2-0\n",
        "symbols 1-0\n",
        "function 0\nvalues 1-0 2-3\n",
        "function 0\nfast-math 29 1\n",
        "constants unsorted\nfunction 0\nuses 9 1-0\n",
        "abbreviate 12 20\n",
        "padding 4\n",
    ] {
        let bytes = build(SMALL, hints);
        assert_ne!(bytes, build(SMALL, ""), "{hints}");
        assert_eq!(dump(&bytes), Ok((SMALL.into(), hints.into())));
    }
}

#[test]
fn a_record_that_is_spelled_another_way_is_kept_until_an_edit_outdates_it() {
    // An `i32 7` with bits above its width, which LLVM cuts off.
    let foreign = rewrite(&build(SMALL, ""), |block, record| {
        if (block, record.code, &record.fields[..]) == (block::CONSTANTS, constant::INTEGER, &[14]) {
            record.fields[0] |= 1 << 40;
        }
    });
    let (text, hints) = dump(&foreign).unwrap();
    assert!(text == SMALL && hints.starts_with("replace "), "{hints}");
    assert_eq!(build(SMALL, &hints), foreign);

    let elsewhere = SMALL.replace("fmul", "fsub");
    assert_eq!(dump(&build(&elsewhere, &hints)), Ok((elsewhere, hints.clone())));
    let there = SMALL.replace("i32 7", "i32 8");
    assert_eq!(build(&there, &hints), build(&there, ""));
}

#[test]
fn hints_that_would_do_harm_are_passed_over() {
    for hints in [
        "types 9-0",                    // A type before those it is made of.
        "function 0\nvalues 3-0",       // A `getelementptr` before its indices.
        "function 0\nfast-math 2 0",    // `nnan` in place of `fast`.
        "function 0\nuses 99 1-0",      // No such value.
        "function 0\nblock-uses 0 1 1", // Not an order.
        "type-width 33",
        "replace 1 9999",
    ] {
        assert_eq!(build(SMALL, hints), build(SMALL, ""), "{hints}");
    }
}

#[test]
fn bitcode_that_differs_throughout_gets_no_copy_as_its_hints() {
    let many = SMALL.replace("  ret float", &format!("{}  ret float", "  fadd float %x, %x\n".repeat(500)));
    let foreign = rewrite(&build(&many, ""), |block, record| {
        if (block, record.code) == (block::FUNCTION, instruction::BINARY) {
            record.fields.push(0);
        }
    });
    assert!(read(&foreign).is_ok());
    assert!(dump(&foreign).unwrap_err().message().contains("would not give the same bytes"));
}

#[test]
fn damage_is_named() {
    let cases: [(_, &[u64], _); 7] = [
        ((block::TYPES, ty::COUNT), &[u64::MAX], "the table of types is not complete"),
        ((block::TYPES, ty::ARRAY), &[2, 99], "a type's id is not in the table of types"),
        ((block::TYPES, ty::ARRAY), &[u64::MAX, 0], "a constant does not fit its type"),
        ((block::METADATA, metadata::TUPLE), &[99], "metadata is used that is not in the file"),
        ((block::CONSTANTS, constant::GEP), &[2, 8], "a constant is made of itself"),
        (
            (block::FUNCTION, instruction::DECLARE_BLOCKS),
            &[1 << 40],
            "a function declares more blocks than it has",
        ),
        (
            (block::FUNCTION, instruction::RETURN),
            &[0, 3],
            "a value is used that is not in the function, or has another type",
        ),
    ];
    for (kind, fields, cause) in cases {
        assert_eq!(refusal(kind, fields), cause);
    }
}

#[test]
fn every_truncation_is_an_error_with_a_place() {
    let bytes = build(SMALL, "");
    for length in 0..bytes.len() {
        let place = read(&bytes[..length]).unwrap_err().place();
        assert!(matches!(place, Place::Bit(bit) if bit <= length as u64 * 8), "{length}");
    }
}

#[test]
fn what_llvm_3_7_lacks_is_refused_at_its_line() {
    let module =
        parse("\ndefine float @f(float %x) {\n  %y = fneg float %x\n  ret float %y\n}", Dialect::Modern);
    let error = write(&module.unwrap()).unwrap_err();
    assert_eq!(error, Error::new(Place::line(3), "DXIL is LLVM 3.7, which has no `fneg`"));
}

/// Fuzzing found both: they were written as bitcode that could not be read or printed back.
#[test]
fn only_metadata_and_local_values_are_arguments_for_metadata() {
    for (argument, cause) in [
        ("i32 3", "argument 1 of `@g` has type `i32`, but must have `metadata`"),
        ("i32* nonnull %x", "metadata has no attributes"),
    ] {
        let text = format!(
            "declare void @g(metadata)\ndefine void @f(i32* %x) {{\ncall void @g({argument})\nret void\n}}"
        );
        assert_eq!(assemble(&text, &Encoding::default()), Err(Error::new(Place::line(3), cause)));
    }
}

#[test]
fn short_bitcode_cannot_ask_for_long_text() {
    let mut module = parse("@g = external global i32", Dialect::Dxil).unwrap();
    let global = module.find_global("g").unwrap();
    module[global].ty = (0..24).fold(module[global].ty, |half, _| module.struct_type(&[half, half]));
    let bytes = write(&module).unwrap();
    assert_eq!(
        dump(&bytes).unwrap_err().message(),
        format!("the IR's text would be over {} KiB", bytes.len())
    );
}

#[test]
fn text_that_multiplies_itself_or_would_not_be_read_back_is_refused() {
    let repeated = |count: usize, item: fn(usize) -> String| (0..count).map(item).collect::<String>();
    let attributes = repeated(129, |index| format!("\"a{index}\" "));
    for (text, cause) in [
        (format!("attributes #0 = {{ {attributes} }}"), "a group has at most 128 attributes"),
        (format!("declare void @f() {attributes}"), "a group has at most 128 attributes"),
        (format!("declare void @f({}i32)", "i32, ".repeat(1024)), "a function has at most 1024 parameters"),
        (
            repeated(1025, |index| format!("@g{index} = global <4096 x i32> splat (i32 {index})\n")),
            "the splats have over 4194304 lanes in all",
        ),
    ] {
        assert_eq!(assemble(&text, &Encoding::default()).unwrap_err().message(), cause);
    }
}

#[test]
fn numbers_of_every_length_are_read_and_printed() {
    let numbers = (0..19).flat_map(|zeros| [10u64.pow(zeros) - 1, 10u64.pow(zeros), 10u64.pow(zeros) / 7]);
    let mut text: String =
        numbers.zip(0..).map(|(number, index)| format!("@g{index} = global i64 {number}\n")).collect();
    text += "\ndefine void @f() {\n";
    text.extend((1..=10_001).map(|number| format!("  %{number} = alloca i8\n")));
    text += "  ret void\n}\n";
    assert_eq!(dump(&build(&text, "")).unwrap().0, text);
}

/// A line of hints that is well formed and otherwise arbitrary.
fn hint() -> impl Strategy<Value = String> {
    let keywords =
        ["types", "attributes", "metadata", "values", "symbols", "uses 9", "fast-math 1", "abbreviate 12 2"];
    let shuffle = (0..12usize).prop_flat_map(|length| Just(Vec::from_iter(0..length)).prop_shuffle());
    let words = |numbers: Vec<usize>| numbers.iter().map(|number| format!(" {number}")).collect::<String>();
    prop_oneof![
        (select(keywords.to_vec()), shuffle)
            .prop_map(move |(keyword, order)| format!("{keyword}{}", words(order))),
        (0..120, 0..3, vec(0..20usize, 1..5)).prop_map(move |(start, count, fields)| format!(
            "replace {start} {count}\nrecord 3{}",
            words(fields)
        )),
        select(vec!["function 0", "constants global", "constants unsorted", "type-width 1"])
            .prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 500, ..Default::default() })]

    #[test]
    fn no_hints_change_a_module(hints in vec(hint(), 1..4)) {
        let module = read(&build(SMALL, &hints.join("\n"))).unwrap();
        prop_assert_eq!(print(&module).unwrap(), SMALL);
    }

    #[test]
    fn damaged_records_are_refused_or_come_back(target: Index, field: Index, value in prop_oneof![0..70u64, any::<u64>()]) {
        let bytes = build(EVERY_RECORD, "");
        let (mut count, mut index) = (0, 0);
        rewrite(&bytes, |_, _| count += 1);
        let damaged = rewrite(&bytes, |_, record| {
            if index == target.index(count) && !record.fields.is_empty() {
                *field.get_mut(&mut record.fields) = value;
            }
            index += 1;
        });
        if let Ok((text, hints)) = dump(&damaged) {
            prop_assert_eq!(build(&text, &hints), damaged);
        }
    }
}
