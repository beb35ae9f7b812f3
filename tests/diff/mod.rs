//! The diff as a library call. `cases/diff` has the command.

mod golden;
mod text;

use shaderbox_container::edit::strip;
use shaderbox_yaml::diff::{Kind, Options, diff};
use shaderbox_yaml::{from_yaml, to_yaml};

use crate::support::edits::{flipped, replaced};
use crate::support::{corpus, fixture};

fn dump_of(name: &str) -> String {
    to_yaml(&fixture(name)).unwrap()
}

/// The findings that do not follow from others, a line each and more for hunks.
fn causes(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, ignore: &str) -> Vec<String> {
    let options = if ignore.is_empty() { Options::default() } else { Options::ignoring(ignore).unwrap() };
    let found = diff(old.as_ref(), new.as_ref(), &options).unwrap();
    let causes: Vec<_> =
        found.findings.iter().filter(|it| it.kind != Kind::Follows).map(ToString::to_string).collect();
    assert_eq!(causes.is_empty(), found.is_empty(), "{found}");
    causes
}

const NONE: [&str; 0] = [];

#[test]
fn an_inserted_resource_is_one_finding() {
    let old = dump_of("scale.dxil");
    let item = "        - { Type: CBV, LowerBound: 7, UpperBound: 7, Kind: CBuffer }\n";
    let new = replaced(&old, "      Resources:\n", &format!("      Resources:\n{item}"));
    let value = "{ Type: CBV, Space: 0, LowerBound: 7, UpperBound: 7, Kind: CBuffer }";
    assert_eq!(causes(&old, &new, ""), [format!("PSV0.Resources[0]: added {value}")]);
    assert_eq!(causes(&new, &old, ""), [format!("PSV0.Resources[0]: removed {value}")]);

    let moved = replaced(&new, "LowerBound:      5", "LowerBound:      4");
    assert_eq!(causes(&old, moved, "PSV0.Resources[0]"), ["PSV0.Resources[2].LowerBound: 5 -> 4"]);
}

#[test]
fn parts_pair_by_name_and_occurrence() {
    let parts = |list: &[(&str, u8)]| {
        let part = |(name, byte): &(&str, u8)| format!("\n- {{ Name: {name}, Data: '{byte:02}' }}");
        format!("--- !dxcontainer\nParts:{}", list.iter().map(part).collect::<String>())
    };
    let old = parts(&[("AAAA", 1), ("BBBB", 2), ("AAAA", 3)]);
    let changed = parts(&[("AAAA", 1), ("BBBB", 2), ("AAAA", 4)]);
    assert_eq!(causes(&old, &changed, ""), ["AAAA[1].Data: offset 0 (0x0), length 1: 03 -> 04"]);
    assert_eq!(causes(&old, &changed, "aaaa[1]"), NONE);
    assert_eq!(causes(&old, &changed, "AAAA[0],BBBB").len(), 1);

    let reordered = parts(&[("BBBB", 2), ("AAAA", 1), ("AAAA", 3)]);
    assert_eq!(causes(&old, &reordered, "").len(), 1);
    assert_eq!(causes(&old, &reordered, "layout"), NONE);
}

#[test]
fn builds_that_differ_only_in_ildb_are_equal_without_debug() {
    let old = dump_of("scale-debug.dxil");
    let new = replaced(&old, "Multiplies each", "Scales each");
    let found = causes(&old, &new, "");
    assert!(found.len() == 1 && found[0].starts_with("ILDB.IR: -1 +1 lines"), "{found:?}");
    assert_eq!(causes(&old, &new, "debug,digest"), NONE);
    assert_eq!(causes(&old, new.replace("fmul", "fadd"), "debug,digest").len(), 1);
}

#[test]
fn each_word_ignores_its_own_and_no_more() {
    let (dxil, spirv) = (dump_of("quad-vs.dxil"), dump_of("scale.spv"));
    let with_version = format!("{dxil}  - {{ Name: VERS, CompilerVersion: {{ Major: 1, Minor: 8 }} }}\n");
    for (word, old, new) in [
        ("digest", &dxil, replaced(&dxil, "Signed", "Bypass")),
        ("producer", &dxil, dxil.replace("dxc(private)", "another")),
        ("producer", &dxil, with_version),
        ("producer", &spirv, replaced(&spirv, "0x000E0000", "0x00080001")),
        ("layout", &dxil, replaced(&dxil, "Names: Repeated", "Names: Shared")),
        ("layout", &spirv, replaced(&spirv, "Header:\n", "Header:\n  ByteOrder: Big\n")),
        ("ids", &spirv, replaced(&spirv, "Header:\n", "Header:\n  Bound: 500\n")),
        ("debug", &spirv, replaced(&spirv, "\"Factor\"", "\"Gain\"")),
    ] {
        assert_eq!(causes(old, &new, word), NONE, "{word}");
        let others = ["digest", "debug", "producer", "layout", "ids"].iter().filter(|other| **other != word);
        assert_ne!(causes(old, &new, &others.copied().collect::<Vec<_>>().join(",")), NONE, "{word}");
    }
}

fn check_flips(bytes: &[u8], bits: impl Iterator<Item = usize>) {
    for bit in bits {
        assert!(!diff(bytes, &flipped(bytes, bit), &Options::default()).unwrap().is_empty(), "bit {bit}");
    }
}

#[test]
fn no_flipped_bit_goes_unseen() {
    for bytes in [fixture("scale.spv"), fixture("scale.dxil")] {
        check_flips(&bytes, (0..400).chain((400..8 * bytes.len()).step_by(37)));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_real_shader_equals_its_dump_and_differs_by_one_bit() {
    corpus::for_each(&corpus::sample(corpus::ALL, 3), |_, bytes| {
        let yaml = to_yaml(bytes).unwrap();
        assert_eq!([causes(bytes, bytes, ""), causes(bytes, &yaml, "")], [NONE, NONE]);
        let stride = 2 * bytes.len() + 1;
        check_flips(bytes, (bytes.len() % 97..8 * bytes.len()).step_by(stride).chain([yaml.len() % 160]));
        if let Ok(stripped) = strip(bytes) {
            assert_eq!(causes(bytes, stripped.value.bytes, "debug,digest"), NONE);
        }
    });
}

#[test]
fn what_is_not_a_shader_is_an_error() {
    let error = diff(b"float4 main() : SV_Target", &from_yaml("--- !spirv").unwrap(), &Options::default())
        .unwrap_err();
    assert!(error.message().contains("HLSL"), "{error}");
}
