//! Random IR as SPIR-V on lavapipe, against LLVM's interpreter.

use std::ops::Range;

use super::passes::{ARGUMENTS, program, run};
use super::{ir, seeds};
use crate::support::{SHADERBOX, stdout_of, text};

/// How many functions share a shader.
const BATCH: u64 = 10;

const BUFFER: &str = r#"target("spirv.VulkanBuffer", [0 x i64], 12, 1)"#;

/// A shader in which each lane replaces its arguments in the buffer by the functions' results.
fn shader(seeds: Range<u64>) -> String {
    let lanes = ARGUMENTS.len();
    let call = |(seed, place)| {
        format!(
            "%i{seed} = add i32 %lane, {place}
             %p{seed} = call ptr @llvm.spv.resource.getpointer({BUFFER} %data, i32 %i{seed})
             %x{seed} = load i64, ptr %p{seed}
             %y{seed} = call i64 @f{seed}(i64 %x{seed})
             store i64 %y{seed}, ptr %p{seed}\n"
        )
    };
    let calls: String = seeds.clone().zip((0..).step_by(lanes)).map(call).collect();
    let functions: String = seeds.map(ir::function).collect();
    format!(
        "target triple = \"spirv-unknown-vulkan1.3-compute\"
         {functions}define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"{lanes},1,1\" {{
         %data = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
         %lane = call i32 @llvm.spv.thread.id.i32(i32 0)
         {calls}ret void\n}}\n"
    )
}

/// Vulkan leaves the division of a float by zero undefined.
fn without_division(ir: &str) -> String {
    ir.replace("fdiv", "fadd")
}

/// A case for `run-shaders`, whose own source does not count.
fn case(seeds: Range<u64>) -> String {
    let printed = run(&without_division(&program(seeds.clone())));
    let expected = printed.lines().map(|line| format!("0x{}", line.rsplit(' ').next().unwrap()));
    let (arguments, expected) = (ARGUMENTS.repeat(seeds.count()), Vec::from_iter(expected).join(", "));
    format!(
        "#--- source.hlsl
[numthreads(1, 1, 1)] void main() {{}}
//--- pipeline.yaml
Shaders: [{{Stage: Compute, Entry: main}}]
Buffers:
  - {{Name: Data, Format: Hex64, Stride: 8, Data: {arguments:?}}}
  - {{Name: Want, Format: Hex64, Stride: 8, Data: [{expected}]}}
Results: [{{Result: Values, Rule: BufferExact, Actual: Data, Expected: Want}}]
DescriptorSets: [{{Resources: [{{Name: Data, Kind: RWStructuredBuffer, VulkanBinding: {{Binding: 0}}}}]}}]
#--- end
# RUN: %dxc_target -T cs_6_6 %t/source.hlsl
# RUN: %offloader %t/pipeline.yaml
"
    )
}

#[test]
#[ignore = "needs opt, lli, run-shaders and lavapipe"]
fn random_ir_computes_the_same_as_spirv() {
    let (all, folder) = (seeds(2 * BATCH), tempfile::tempdir().unwrap());
    for first in all.clone().step_by(BATCH as usize) {
        let (seeds, input) = (first..all.end.min(first + BATCH), folder.path().join("random.ll"));
        std::fs::write(&input, without_division(&shader(seeds.clone()))).unwrap();
        std::fs::write(input.with_extension("test"), case(seeds.clone())).unwrap();
        eprintln!("seeds {seeds:?}");
        let lower = format!("'{SHADERBOX}' lower '{}' -o {{out}}", input.display());
        let arguments = ["--target", "spirv", "--lower", &lower, folder.path().to_str().unwrap()];
        let report = text(&stdout_of("run-shaders", &arguments, b""));
        assert!(report.starts_with("pass"), "{report}");
    }
}
