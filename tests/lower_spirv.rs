//! The lowering to SPIR-V, before spirv-val and FileCheck.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{DXC2YAML, SHADERBOX, files_in, for_each_file, in_repository, run, stdout_of, text};

fn cases() -> Vec<PathBuf> {
    files_in(&in_repository("tests/cases/lower-spirv"), |path| path.extension().is_some_and(|it| it == "ll"))
}

fn validate(module: &[u8], vulkan: &str) {
    stdout_of("spirv-val", &["--target-env", vulkan, "--scalar-block-layout", "-"], module);
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    for_each_file(&cases(), |case| {
        let lower = || stdout_of(SHADERBOX, &[Path::new("lower"), case], b"");
        assert_eq!(lower(), lower());
    });
}

#[test]
#[ignore = "needs spirv-val"]
fn each_case_is_valid_for_each_version_of_vulkan() {
    for_each_file(&cases(), |case| {
        for vulkan in ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"] {
            let triple = format!("spirv-{vulkan}-compute");
            let output = run(SHADERBOX, &["lower", "-", "--triple", &triple], &fs::read(case).unwrap());
            if !(vulkan == "vulkan1.0" && text(&output.stderr).contains("wave operations need SPIR-V 1.3")) {
                assert_eq!(text(&output.stderr), "");
                validate(&output.stdout, vulkan);
            }
        }
    });
}

/// The input is the new file in LLVM's change, whose last line is cut short.
#[test]
#[ignore = "needs SHADERBOX_SHARED, spirv-val and FileCheck"]
fn llvms_test_of_buffer_loads_and_stores_holds() {
    let shared =
        std::env::var_os("SHADERBOX_SHARED").expect("SHADERBOX_SHARED names the folder with `seeds`");
    let change = fs::read_to_string(Path::new(&shared).join("seeds/004_1a252b6ae84dfb06.txt")).unwrap();
    let added =
        change.lines().skip_while(|line| !line.starts_with("+; RUN:")).map_while(|it| it.strip_prefix('+'));
    let whole: String =
        added.take_while(|line| !line.ends_with("...")).flat_map(|line| [line, "\n"]).collect();
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, whole + "attributes #1 = { nounwind }\n").unwrap();

    let path = input.path().to_str().unwrap();
    let module = stdout_of(SHADERBOX, &["lower", path, "--triple", "spirv-vulkan-library"], b"");
    stdout_of("spirv-val", &["-"], &module);
    stdout_of("FileCheck", &[path], &stdout_of(DXC2YAML, &["--raw-id"], &module));
}
