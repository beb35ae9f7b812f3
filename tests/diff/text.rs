//! Instructions, and the numbers that they go by.

use shaderbox_container::spirv::{Decoder, Module};
use shaderbox_yaml::{DumpOptions, dump, from_yaml, to_yaml};

use super::{NONE, causes, dump_of};
use crate::support::corpus;
use crate::support::edits::replaced;

/// The changed lines of the one finding that there must be.
fn changed_lines(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, ignore: &str) -> Vec<String> {
    let found = causes(old, new, ignore);
    assert_eq!(found.len(), 1, "{found:?}");
    found[0].lines().filter(|line| line.starts_with(['-', '+'])).map(str::to_owned).collect()
}

fn module(instructions: &str) -> Vec<u8> {
    from_yaml(format!("--- !spirv\nInstructions: {instructions:?}")).unwrap()
}

/// The module with each id replaced.
fn renumbered(bytes: &[u8], new_id: impl Fn(u32) -> u32) -> Option<Vec<u8>> {
    let module = Module::parse(bytes).unwrap();
    let (decoder, mut words) = (Decoder::new(&module), module.words.to_vec());
    for instruction in module.instructions() {
        for operand in decoder.operands(instruction)? {
            operand.id().inspect(|&id| words[instruction.position() + 1 + operand.index] = new_id(id));
        }
    }
    Some(Module { words: words.into(), bound: new_id(0).max(new_id(module.bound)) + 1, ..module }.to_bytes())
}

#[test]
fn an_instruction_inserted_in_ir_does_not_cascade() {
    let old = dump_of("scale.dxil");
    let moved_up = |text: String, number: u32| {
        [" ", ",", "\n"].iter().fold(text, |text, end| {
            text.replace(&format!("%{number}{end}"), &format!("%{}{end}", number + 1))
        })
    };
    let new =
        replaced(&(5..=12).rev().fold(old.clone(), moved_up), "%6 = ", "%5 = add i32 1, 2\n          %6 = ");
    assert_eq!(changed_lines(&old, new, ""), ["+  %5 = add i32 1, 2"]);

    let swapped = replaced(&old, "float %10, %8", "float %8, %10");
    assert_eq!(
        changed_lines(&old, swapped, ""),
        ["-  %11 = fmul fast float %10, %8", "+  %11 = fmul fast float %8, %10"]
    );
}

#[test]
fn a_change_within_a_long_text_is_seen_through_as_in_a_short_one() {
    let padding = "OpNop ".repeat(200);
    let long = |middle: &str| module(&format!("{padding}{middle} {padding}"));
    let old = long("%1 = OpTypeFloat 32 %2 = OpTypeVector %1 2");
    assert_eq!(causes(&old, long("%2 = OpTypeFloat 32 %1 = OpTypeVector %2 2"), "ids"), NONE);
    let found = causes(&old, long("%1 = OpTypeFloat 32 %2 = OpTypeVector %1 3"), "ids").concat();
    assert!(found.starts_with("Instructions: -1 +1 lines\n@@ -200,5 +200,5 @@"), "{found}");
}

#[test]
fn names_in_ir_are_debug_information() {
    let old = dump_of("scale.dxil");
    let new = old.replace("%12", "%output");
    assert_ne!(causes(&old, &new, ""), NONE);
    assert_eq!(causes(&old, &new, "debug"), NONE);
}

#[test]
fn permuted_ids_are_equal_only_if_asked() {
    let old = module(
        "OpTypeForwardPointer %9 PhysicalStorageBuffer %3 = OpTypeStruct %9 %9 = OpTypePointer PhysicalStorageBuffer %3",
    );
    assert_eq!(causes(&old, to_yaml(&old).unwrap(), ""), NONE);
    let new = renumbered(&old, |id| 100 - id).unwrap();
    assert_ne!(causes(&old, &new, ""), NONE);
    assert_eq!(causes(&old, &new, "ids"), NONE);
}

#[test]
fn a_renumbering_must_be_one_to_one() {
    let types = "%1 = OpTypeFloat 32 %2 = OpTypeFloat 32 %3 = OpTypeStruct";
    for (old, new) in [("%1 %2", "%1 %1"), ("%1 %1", "%1 %2"), ("%1 %2", "%2 %1"), ("%1 %2 %2", "%2 %1 %1")] {
        assert_ne!(causes(module(&format!("{types} {old}")), module(&format!("{types} {new}")), "ids"), NONE);
    }
    let with_raw_word =
        |id: u32| module(&format!("%{id} = OpTypeVoid %{} = OpTypeBool OpUnknown(9999, 2) 1", 3 - id));
    assert_ne!(causes(with_raw_word(1), with_raw_word(2), "ids"), NONE);
}

#[test]
fn a_string_that_the_program_prints_is_not_debug_information() {
    let printing = |format: &str, file: &str| {
        module(&format!(
            "%set = OpExtInstImport \"NonSemantic.DebugPrintf\" %file = OpString \"{file}\" %format = OpString \"{format}\" \
             OpSource GLSL 450 %file %void = OpTypeVoid %call = OpExtInst %void %set 1 %format"
        ))
    };
    assert_eq!(changed_lines(printing("%1d", "a"), printing("%2d", "a"), "debug,ids").len(), 2);
    assert_eq!(causes(printing("%d", "a"), printing("%d", "b"), "debug"), NONE);
}

#[test]
fn swapped_interface_ids_and_a_new_name_change_one_line() {
    let text = "OpEntryPoint Vertex %1 \"main\" %3 %4 OpName %3 \"a\" %2 = OpTypeVoid %3 = OpVariable %2 Input \
                %4 = OpVariable %2 Input %1 = OpFunction %2 None %2 %5 = OpLoad %2 %3";
    for ignore in ["", "ids"] {
        assert_eq!(changed_lines(module(text), module(&replaced(text, "%3 %4", "%4 %3")), ignore).len(), 2);
        assert_eq!(changed_lines(module(text), module(&replaced(text, "\"a\"", "\"b\"")), ignore).len(), 2);
    }
}

#[test]
fn a_change_deep_in_a_string_of_many_lines_has_its_place() {
    let source = |label: &str| {
        let padding = "a line of \\\" source\n".repeat(50);
        module(&format!("%1 = OpString \"{padding}%1_{label}\n{padding}\" OpName %1 \"{label}\""))
    };
    let found = causes(source("a"), source("b"), "").concat();
    assert!(found.contains("@@ -49,5 +49,5 @@") && found.contains("\n-%1_a\n+%1_b\n"), "{found}");
}

#[test]
#[ignore = "needs the corpus"]
fn real_modules_equal_their_renumbering_and_an_insertion_does_not_cascade() {
    let sizes = corpus::for_each(&corpus::sample(&["spv"], 3), |_, bytes| {
        let reversed = renumbered(bytes, |id| 0x40_0000 - id.min(0x40_0000))?;
        let text = dump(&reversed, DumpOptions { raw_id: true, ..DumpOptions::default() }).unwrap().value;
        (!text.replace("--- !", "").contains(" !")).then_some(())?;
        assert_eq!(causes(bytes, &reversed, "ids"), NONE);
        // A copy of its neighbour is the hardest instruction to tell apart.
        let loads: Vec<_> =
            text.lines().filter(|line| line.starts_with("  %") && line.contains(" = OpLoad ")).collect();
        let load = loads.get(loads.len() / 2)?;
        let copy = format!("  %new = {}\n{load}", load.split_once(" = ")?.1);
        Some(changed_lines(bytes, replaced(&text, load, &copy), "ids").len())
    });
    let sizes: Vec<_> = sizes.into_iter().flatten().collect();
    let single = sizes.iter().filter(|&&lines| lines == 1).count();
    println!("{single} of {} insertions are one line; the most is {:?}", sizes.len(), sizes.iter().max());
    assert!(single > 0 && single * 100 >= sizes.len() * 99 && sizes.iter().all(|&lines| lines < 10));
}
