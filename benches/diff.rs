//! `shaderbox diff`, on equal, changed and unrelated shaders.

use shaderbox_container::spirv::{Module, Op};
use shaderbox_yaml::diff::{Options, diff};
use shaderbox_yaml::{from_yaml, to_yaml};

use crate::inputs::{self, Input};
use crate::measure::{Bench, Subject};
use crate::{SHADERBOX, process};

/// The module with its instructions dealt out anew, so that no stretch of it is the original's.
fn shuffled(bytes: &[u8]) -> Vec<u8> {
    let module = Module::parse(bytes).unwrap();
    let mut instructions: Vec<_> = module.instructions().collect();
    let start = instructions.iter().position(|instruction| instruction.op() == Op::Function).unwrap();
    instructions[start..]
        .sort_by_key(|instruction| (instruction.position() as u32).wrapping_mul(0x9E37_79B9));
    let words: Vec<_> = instructions.iter().flat_map(|instruction| instruction.words()).copied().collect();
    Module { words: words.into(), ..module.clone() }.to_bytes()
}

/// The shader with the last of `old` in its dump changed to `new`.
fn edited(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let mut text = to_yaml(bytes).unwrap();
    let start = text.rfind(old).unwrap();
    text.replace_range(start..start + old.len(), new);
    from_yaml(text).unwrap()
}

pub fn run(bench: &Bench) {
    if !bench.wants("`diff`") {
        return;
    }
    for (size, Input { label, path, bytes }) in inputs::spirv().into_iter().enumerate() {
        let copy = bench.save("copy.spv", &bytes);
        bench.row(
            "`diff`, equal",
            &label,
            process!(SHADERBOX, "diff", path, copy),
            [process!("cmp", path, copy)],
        );

        let changed_bytes = edited(&bytes, "OpReturn\n", "OpKill\n");
        let changed = bench.save("changed.spv", &changed_bytes);
        // spirv-diff crashes on the large ones.
        let peer = || (size == 0).then(|| process!("spirv-diff", path, changed));
        let ours =
            |other, ignore| process!(SHADERBOX, "diff", path, other, "--ignore", ignore).exiting_with(1);
        bench.row("`diff`, one change", &label, ours(&changed, "digest"), peer());
        bench.row("`diff` of renumbered ids, one change", &label, ours(&changed, "ids"), peer());
        let call = Subject::call(|| diff(&bytes, &changed_bytes, &Options::default()).unwrap());
        bench.row("`diff` as a call, one change", &label, call, []);

        let unrelated = bench.save("unrelated.spv", shuffled(&bytes));
        bench.row("`diff`, unrelated", &label, ours(&unrelated, "digest"), []);
        bench.row("`diff` of renumbered ids, unrelated", &label, ours(&unrelated, "ids"), []);
    }
    for Input { label, path, bytes } in inputs::dxil() {
        let changed = bench.save("changed.dxil", edited(&bytes, "ret void", "unreachable"));
        bench.row(
            "`diff`, one change",
            &label,
            process!(SHADERBOX, "diff", path, changed).exiting_with(1),
            [],
        );
    }
}
