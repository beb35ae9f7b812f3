//! Golden files, and documents that change in place.

use std::process::Command;

use shaderbox_yaml::diff::Options;
use shaderbox_yaml::{assert_golden, from_yaml, rewrite};

use super::dump_of;
use crate::support::edits::replaced;
use crate::support::{Sandbox, fixture, in_repository, text};

#[test]
fn fixtures_equal_their_golden_dumps() {
    for name in ["scale.dxil", "scale.spv"] {
        assert_golden(&fixture(name), in_repository(&format!("fixtures/{name}.yaml")), &Options::default());
    }
}

/// Blessing is told by the environment, so the tests below run this one as a process.
#[test]
fn words_equal_the_golden_file() {
    let words: Vec<_> =
        fixture("scale.spv").as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect();
    let golden = std::env::var_os("GOLDEN").map_or_else(|| in_repository("fixtures/scale.spv"), Into::into);
    assert_golden(&words, golden, &Options::ignoring("producer").unwrap());
}

/// The failure of that test, if it fails.
fn failure(golden: &std::path::Path, bless: &str) -> Option<String> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command
        .arg("words_equal_the_golden_file")
        .env("GOLDEN", golden)
        .env("SHADERBOX_BLESS", bless)
        .output()
        .unwrap();
    (!output.status.success()).then(|| text(&output.stdout))
}

#[test]
fn a_missing_golden_file_fails_until_it_is_blessed() {
    let sandbox = Sandbox::new();
    for (name, expected) in
        [("new/a.spv", fixture("scale.spv")), ("a.spv.yaml", dump_of("scale.spv").into_bytes())]
    {
        assert!(failure(&sandbox.path(name), "").unwrap().contains("is missing"));
        assert_eq!(failure(&sandbox.path(name), "1"), None);
        assert_eq!(std::fs::read(sandbox.path(name)).unwrap(), expected);
    }
}

#[test]
fn blessing_rewrites_only_what_differs() {
    let (sandbox, right) = (Sandbox::new(), format!("# Mine.\n{}", dump_of("scale.spv")));
    let read = || std::fs::read_to_string(sandbox.path("a.yaml")).unwrap();
    sandbox.write("a.yaml", replaced(&right, "OpFMul", "OpFAdd"));
    assert!(failure(&sandbox.path("a.yaml"), "0").unwrap().contains("Instructions: -1 +1 lines"));
    assert_eq!((failure(&sandbox.path("a.yaml"), "1"), read()), (None, right.clone()));

    let other_producer = replaced(&right, "0x000E0000", "0x00010000");
    sandbox.write("a.yaml", &other_producer);
    assert_eq!((failure(&sandbox.path("a.yaml"), "1"), read()), (None, other_producer));
}

#[test]
fn a_rewritten_document_keeps_its_comments_or_is_refused() {
    let old = "# RUN: x\r\n--- !dxcontainer\r\nHeader:\r\n  Hash: Unsigned  # for now\r\nParts: []\r\n--- !spirv\r\n";
    let signed = from_yaml("--- !dxcontainer").unwrap();
    let rewrite = |yaml: &str| rewrite(yaml.as_bytes(), &from_yaml(yaml).unwrap(), &signed);
    assert_eq!(rewrite(old).unwrap(), old.replace("Hash: Unsigned", "Hash:            Signed"));

    let flow = "--- !dxcontainer\n{ Header: { Hash: Unsigned } }\n";
    assert_eq!(from_yaml(rewrite(flow).unwrap()).unwrap(), signed);
    assert!(rewrite(&format!("# Mine.\n{flow}")).unwrap_err().message().contains("comments"));
}
