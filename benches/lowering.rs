//! `shaderbox lower` on a typical shader, and on ever longer ones.

use std::path::PathBuf;
use std::process::Command;

use crate::measure::Bench;
use crate::{SHADERBOX, process};

/// A target: its name, triple, namespace of intrinsics, and the handle of a buffer of words.
const TARGETS: [[&str; 4]; 2] = [
    ["DXIL", "dxil-pc-shadermodel6.6-compute", "dx", r#"target("dx.RawBuffer", i32, 1, 0)"#],
    ["SPIR-V", "spirv-unknown-vulkan1.3-compute", "spv", r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#],
];

/// The instructions in each step of [`straight_line`], and in each of [`loops`].
const STEP_LENGTH: usize = 5;
const LOOP_LENGTH: usize = 20;

pub fn run(bench: &Bench) {
    for [name, triple, namespace, buffer] in TARGETS {
        let job = format!("`shaderbox lower` to {name}");
        if !bench.wants(&job) {
            continue;
        }
        let typical = compile(bench, triple);
        // Debian's llc lacks the DirectX back end.
        let llc =
            |ir: &PathBuf| (name == "SPIR-V").then(|| process!("llc", "-O3", "-filetype=obj", ir, "-o", "-"));
        bench.row(&job, "`scale.hlsl`", process!(SHADERBOX, "lower", typical), llc(&typical));
        for count in [1_000, 10_000, 100_000] {
            let shader = |body: String| bench.save("long.ll", entry_point(triple, namespace, buffer, &body));
            let long = shader(straight_line(namespace, buffer, count / STEP_LENGTH));
            let peer = llc(&long).filter(|_| count < 100_000);
            bench.row(
                &job,
                &format!("{count} instructions in a row"),
                process!(SHADERBOX, "lower", long),
                peer,
            );
            // llc crashes on these.
            let long = shader(loops(namespace, buffer, count / LOOP_LENGTH));
            bench.row(
                &job,
                &format!("{count} instructions in loops"),
                process!(SHADERBOX, "lower", long),
                [],
            );
        }
    }
}

fn compile(bench: &Bench, triple: &str) -> PathBuf {
    let flags = format!("-cc1 -x hlsl -triple {triple} -hlsl-entry main -Duint=unsigned -O3 -emit-llvm -o -");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/scale.hlsl");
    let output = Command::new("clang").args(flags.split(' ')).arg(source).output().expect("clang is on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    bench.save("typical.ll", output.stdout)
}

/// Loops in a row, each with a branch, a break and an early return.
fn loops(namespace: &str, buffer: &str, count: usize) -> String {
    let one_loop = |n: usize| {
        format!(
            "start{n}:
               br label %head{n}
             head{n}:
               %i{n} = phi i32 [ 0, %start{n} ], [ %next{n}, %latch{n} ]
               %at{n} = add i32 %id, %i{n}
               %p{n} = call ptr @llvm.{namespace}.resource.getpointer({buffer} %data, i32 %at{n})
               %x{n} = load i32, ptr %p{n}
               %is_end{n} = icmp eq i32 %x{n}, {n}
               br i1 %is_end{n}, label %done, label %body{n}
             body{n}:
               %is_odd{n} = trunc i32 %x{n} to i1
               br i1 %is_odd{n}, label %odd{n}, label %latch{n}
             odd{n}:
               %tripled{n} = mul i32 %x{n}, 3
               %y{n} = call i32 @llvm.umin.i32(i32 %tripled{n}, i32 1000)
               %is_small{n} = icmp ult i32 %y{n}, 9
               br i1 %is_small{n}, label %start{after}, label %latch{n}
             latch{n}:
               %z{n} = phi i32 [ %x{n}, %body{n} ], [ %y{n}, %odd{n} ]
               %mixed{n} = xor i32 %z{n}, %i{n}
               %halved{n} = lshr i32 %mixed{n}, 1
               store i32 %halved{n}, ptr %p{n}
               %next{n} = add i32 %i{n}, 1
               %goes_on{n} = icmp ult i32 %next{n}, 8
               br i1 %goes_on{n}, label %head{n}, label %start{after}\n",
            after = n + 1
        )
    };
    format!(
        "br label %start0\n{}start{count}:\nbr label %done\ndone:",
        (0..count).map(one_loop).collect::<String>()
    )
}

fn straight_line(namespace: &str, buffer: &str, count: usize) -> String {
    let step = |n: usize| {
        format!(
            "%at{n} = add i32 %id, {n}
             %p{n} = call ptr @llvm.{namespace}.resource.getpointer({buffer} %data, i32 %at{n})
             %x{n} = load i32, ptr %p{n}
             %y{n} = mul i32 %x{n}, %at{n}
             store i32 %y{n}, ptr %p{n}\n"
        )
    };
    (0..count).map(step).collect()
}

fn entry_point(triple: &str, namespace: &str, buffer: &str, body: &str) -> String {
    format!(
        r#"target triple = "{triple}"
           @name = constant [5 x i8] c"Data\00"
           define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {{
             %data = call {buffer} @llvm.{namespace}.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
             %id = call i32 @llvm.{namespace}.thread.id(i32 0)
             {body}
             ret void
           }}"#
    )
}
