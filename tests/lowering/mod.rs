//! `shaderbox lower` before outside judges. What it prints is held by `cases/lowering`.

mod seeds;

use std::fs;

use crate::support::{SHADERBOX, files_in, for_each_file, in_repository, run, stdout_of, text};

#[test]
#[ignore = "needs dxc-oracle"]
fn each_case_is_valid_dxil_or_refused_in_each_shader_model() {
    let cases = files_in(&in_repository("tests/cases/lowering"), |path| path.extension().unwrap() == "ll");
    let lowered = for_each_file(&cases, |case| {
        let in_model = |minor| {
            let triple = format!("dxil-pc-shadermodel6.{minor}-compute");
            let output = run(SHADERBOX, &["lower", "--triple", &triple], &fs::read(case).unwrap());
            assert!(matches!(output.status.code(), Some(0 | 1)), "{}", text(&output.stderr));
            output.status.success().then_some(output.stdout)
        };
        let shaders: Vec<_> = [0, 2, 6, 8].into_iter().filter_map(in_model).collect();
        shaders.iter().for_each(|it| drop(stdout_of("dxc-oracle", &["validate", "/dev/stdin"], it)));
        shaders.len()
    });
    assert!(lowered.iter().sum::<usize>() >= 3 * cases.len(), "{lowered:?}");
}

/// Runs `tests/shaders` on lavapipe. Their expected values were not computed by this project's code.
fn run_shaders(target: &str) {
    let (folder, lower) = (in_repository("tests/shaders"), format!("'{SHADERBOX}' lower {{in}} -o {{out}}"));
    let count = fs::read_dir(&folder).unwrap().count();
    for level in ["-O3", "-O0"] {
        let arguments = ["--target", target, level, "--lower", &lower, folder.to_str().unwrap()];
        let report = text(&stdout_of("run-shaders", &arguments, b""));
        // Clang 22 breaks its own convergence tokens when it optimises some loops for SPIR-V.
        let broken = if target == "spirv" { report.matches("Broken module").count() } else { 0 };
        let for_the_other = report.matches("REQUIRES Vulkan").count();
        assert_eq!(report.matches("pass ").count() + broken + for_the_other, count, "{report}");
    }
}

#[test]
#[ignore = "needs clang, run-shaders and lavapipe"]
fn our_shaders_compute_the_right_values_as_dxil() {
    run_shaders("dxil");
}

#[test]
#[ignore = "needs clang, run-shaders and lavapipe"]
fn our_shaders_compute_the_right_values_as_spirv() {
    run_shaders("spirv");
}

#[test]
fn a_shader_that_would_grow_without_bound_is_refused() {
    let copy = "call void @llvm.memcpy.p0.p0.i32(ptr @to, ptr @from, i32 4000, i1 false)\n".repeat(200);
    let ir = format!(
        r#"@from = global [500 x {{ i32, float }}] zeroinitializer
           @to = global [500 x {{ i32, float }}] zeroinitializer
           define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
             {copy} ret void
           }}"#
    );
    let output = run(SHADERBOX, &["lower", "--triple", "dxil-shadermodel6.6-compute"], ir.as_bytes());
    assert!(text(&output.stderr).contains("written out, the shader takes over"), "{}", text(&output.stderr));
}
