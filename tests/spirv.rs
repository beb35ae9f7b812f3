//! Real SPIR-V modules to YAML and back, and beside spirv-dis and spirv-as.

use std::path::Path;

use shaderbox_yaml::{from_yaml, to_yaml};

use crate::support::{corpus, run, stdout_of};

#[test]
#[ignore = "needs the corpus"]
fn every_module_comes_back_in_both_byte_orders() {
    corpus::for_each(&corpus::sample(&["spv"], 3), |_, bytes| {
        let mut swapped = bytes.to_vec();
        swapped.chunks_exact_mut(4).for_each(<[u8]>::reverse);
        for module in [bytes, &swapped] {
            assert!(from_yaml(to_yaml(module).unwrap()).unwrap() == module);
        }
    });
}

/// What spirv-dis prints, if it reads the module.
fn listing(path: &Path) -> Option<Vec<u8>> {
    let output = run("spirv-dis", &[path], b"");
    output.status.success().then_some(output.stdout)
}

#[test]
#[ignore = "needs the corpus and spirv-dis"]
fn no_instruction_is_raw_where_spirv_dis_reads_it() {
    corpus::for_each(&corpus::sample(&["spv"], 3), |path, bytes| {
        let yaml = to_yaml(bytes).unwrap();
        let raw = yaml.lines().find(|line| line.starts_with("  OpUnknown(") || line.starts_with("Data:"));
        assert!(raw.is_none() || listing(path).is_none(), "{raw:?}");
    });
}

#[test]
#[ignore = "needs the corpus, spirv-dis and spirv-as"]
fn spirv_dis_text_assembles_as_spirv_as_has_it() {
    let files = corpus::sample(&["spv"], 13);
    let compared = corpus::for_each(&files, |path, _| {
        let Some(listing) = listing(path).and_then(|bytes| String::from_utf8(bytes).ok()) else {
            return false;
        };
        // YAML reads every line break as a line feed.
        let listing = listing.replace("\r\n", "\n");
        let arguments = ["--preserve-numeric-ids", "-", "-o", "-"];
        let theirs = stdout_of("spirv-as", &arguments, listing.as_bytes());
        let indented: String = listing.lines().flat_map(|line| ["  ", line, "\n"]).collect();
        let ours = from_yaml(format!("# macros: off\n--- !spirv\nInstructions: |\n{indented}")).unwrap();
        assert!(ours[20..] == theirs[20..]);
        true
    });
    assert!(compared.iter().filter(|&&is_compared| is_compared).count() * 10 > files.len() * 9);
}
