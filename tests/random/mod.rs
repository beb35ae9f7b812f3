//! Seeded random shaders and IR, whose results are known. `SHADERBOX_SEEDS=100..600` picks other
//! seeds than the few that each test runs by default.

mod evaluate;
mod hlsl;
mod ir;
mod passes;
mod program;
pub mod rng;
mod shaders;
mod vulkan;

use std::ops::Range;

use crate::support::{stdout_of, text};

fn seeds(default_count: u64) -> Range<u64> {
    std::env::var("SHADERBOX_SEEDS").map_or(0..default_count, |text| {
        let range =
            text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
        range.expect("SHADERBOX_SEEDS is a range such as 100..600")
    })
}

/// What a program in LLVM IR prints.
fn interpret(program: &[u8]) -> String {
    text(&stdout_of("lli", &["-O0", "--jit-kind=mcjit"], program))
}
