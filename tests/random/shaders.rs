//! Random shaders through clang, both back ends and outside judges.

use std::ops::Range;
use std::path::Path;

use super::program::{Program, THREADS};
use super::{evaluate, hlsl, interpret, seeds};
use crate::support::{SHADERBOX, stdout_of, text};

/// Writes a case for `run-shaders`.
fn write_case(folder: &Path, seed: u64, has_waves: bool) {
    let program = Program::generate(seed, has_waves);
    let (source, input, expected) = (hlsl::source(&program), program.input, evaluate::output(&program));
    let bytes = THREADS * 4;
    let case = format!(
        "#--- source.hlsl
{source}//--- pipeline.yaml
---
Shaders: [{{Stage: Compute, Entry: main}}]
Buffers:
  - {{Name: In, Format: UInt32, Stride: 4, Data: {input:?}}}
  - {{Name: Out, Format: UInt32, Stride: 4, FillSize: {bytes}}}
  - {{Name: Want, Format: UInt32, Stride: 4, Data: {expected:?}}}
Results: [{{Result: Values, Rule: BufferExact, Actual: Out, Expected: Want}}]
DescriptorSets:
  - Resources:
    - {{Name: In, Kind: StructuredBuffer, DirectXBinding: {{Register: 0, Space: 0}}, VulkanBinding: {{Binding: 0}}}}
    - {{Name: Out, Kind: RWStructuredBuffer, DirectXBinding: {{Register: 1, Space: 0}}, VulkanBinding: {{Binding: 1}}}}
...
#--- end

# RUN: split-file %s %t
# RUN: %dxc_target -T cs_6_6 -fspv-enable-maximal-reconvergence -Fo %t.o %t/source.hlsl
# RUN: %offloader %t/pipeline.yaml %t.o
"
    );
    std::fs::write(folder.join(format!("seed-{seed}.test")), case).unwrap();
}

/// Runs the shaders on lavapipe at one of clang's levels.
fn run_spirv(level: &str, has_waves: bool, seeds: Range<u64>) {
    let (folder, count) = (tempfile::tempdir().unwrap(), seeds.clone().count());
    seeds.for_each(|seed| write_case(folder.path(), seed, has_waves));
    let (lower, cases) = (format!("'{SHADERBOX}' lower {{in}} -o {{out}}"), folder.path().to_str().unwrap());
    let report =
        text(&stdout_of("run-shaders", &["--target", "spirv", level, "--lower", &lower, cases], b""));
    // Clang 22 breaks its own convergence tokens in about one shader of twenty.
    let with = |word: &str| report.lines().filter(|line| line.contains(word)).count();
    assert_eq!(with("pass ") + with("(front end: "), count, "{report}");
    assert!(with("pass ") * 4 >= count * 3, "{report}");
}

#[test]
#[ignore = "needs clang, run-shaders and lavapipe"]
fn random_shaders_compute_the_right_values_as_spirv() {
    run_spirv("-O3", false, seeds(6));
    run_spirv("-O0", false, seeds(3));
}

#[test]
#[ignore = "needs clang, run-shaders and lavapipe"]
fn the_right_lanes_meet_in_random_shaders_as_spirv() {
    run_spirv("-O3", true, seeds(6));
    run_spirv("-O0", true, seeds(3));
}

/// Lowers and validates a program, and gives Microsoft's listing of it.
fn dxil_listing(program: &Program, level: &str) -> String {
    let flags = format!(
        "-cc1 -x hlsl -triple dxil-pc-shadermodel6.6-compute -hlsl-entry main {level} -w -emit-llvm -o - -"
    );
    let source =
        format!("typedef unsigned int uint; typedef vector<uint, 3> uint3;\n{}", hlsl::source(program));
    let ir = stdout_of("clang", &Vec::from_iter(flags.split(' ')), source.as_bytes());
    let shader = stdout_of(SHADERBOX, &["lower", "-"], &ir);
    stdout_of("dxc-oracle", &["validate", "/dev/stdin"], &shader);
    text(&stdout_of("dxc-oracle", &["disassemble", "/dev/stdin"], &shader))
}

/// The converter by which DXIL reaches lavapipe fails on such loops, so LLVM runs them instead.
#[test]
#[ignore = "needs clang, dxc-oracle and lli"]
fn random_shaders_compute_the_right_values_as_dxil() {
    for (seed, level) in seeds(8).flat_map(|seed| [(seed, "-O3"), (seed, "-O0")]) {
        eprintln!("seed {seed} at {level}");
        let program = Program::generate(seed, false);
        let listing = dxil_listing(&program, level);
        let is_shaders_own =
            |line: &&str| !["target ", "declare ", "%dx.types."].iter().any(|it| line.starts_with(it));
        let shader: Vec<_> = listing.lines().filter(is_shaders_own).collect();
        let runnable = format!(
            "{}@input = constant [{THREADS} x i32] [{}]\n{}",
            include_str!("runtime.ll"),
            program.input.map(|value| format!("i32 {value}")).join(", "),
            shader.join("\n").replace("@main", "@shader"),
        );
        let found: Vec<u32> =
            interpret(runnable.as_bytes()).lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(found, evaluate::output(&program), "{}", hlsl::source(&program));
    }
}
