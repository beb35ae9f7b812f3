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

/// A loop with `count` exits, each to a block with a phi and a use of a value from within the loop.
fn loop_with_exits(count: usize) -> String {
    let step = |n: usize| {
        format!(
            "step{n}:
               %x{n} = load i32, ptr addrspace(3) @shared
               switch i32 %x{n}, label %step{next} [ i32 0, label %exit{n} i32 1, label %aside{n} ]
             aside{n}:
               %y{n} = load i32, ptr addrspace(3) @shared
               %stays{n} = icmp eq i32 %y{n}, 0
               br i1 %stays{n}, label %step{next}, label %exit{n}
             exit{n}:
               %z{n} = phi i32 [ {n}, %step{n} ], [ %y{n}, %aside{n} ]
               %sum{n} = add i32 %x{n}, %z{n}
               store i32 %sum{n}, ptr addrspace(3) @shared
               ret void\n",
            next = n + 1
        )
    };
    format!(
        r#"target triple = "spirv-unknown-vulkan1.3-compute"
           @shared = addrspace(3) global i32 undef
           define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {{
             br label %step0
           {}step{count}:
             br label %step0
           }}"#,
        String::from_iter((0..count).map(step))
    )
}

#[test]
fn the_output_grows_linearly_with_a_loops_exits() {
    let [small, large] =
        [200, 800].map(|count| stdout_of(SHADERBOX, &["lower"], loop_with_exits(count).as_bytes()));
    assert!(large.len() < 5 * small.len(), "{} and {}", small.len(), large.len());
}

#[test]
#[ignore = "needs spirv-val"]
fn a_loop_with_many_exits_is_valid() {
    validate(&stdout_of(SHADERBOX, &["lower"], loop_with_exits(100).as_bytes()), "vulkan1.3");
}
