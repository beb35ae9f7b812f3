//! FXC's shaders, and a like amount of DXC's, so that the times can be compared by the byte.

use shaderbox_yaml::{from_yaml, to_yaml};

use crate::inputs::{self, Input};
use crate::measure::{Bench, Subject};
use crate::{DXC2YAML, YAML2DXC, process};

/// How many bytes of shaders each row takes.
const BATCH_SIZE: usize = 1_000_000;

/// Shaders of all sizes that add up to about [`BATCH_SIZE`].
fn batch(extension: &str) -> Vec<Vec<u8>> {
    let files = inputs::by_size(extension);
    let stride = files.iter().map(|(size, _)| *size as usize).sum::<usize>() / BATCH_SIZE;
    let shaders = files.iter().step_by(stride.max(1)).map(|(_, path)| std::fs::read(path).unwrap());
    shaders.filter(|bytes| inputs::has_program(bytes)).collect()
}

pub fn run(bench: &Bench) {
    for Input { label, path, bytes } in inputs::dxbc() {
        bench.row("`dxc2yaml`", &label, process!(DXC2YAML, path), []);
        let yaml = bench.save("fxc.yaml", to_yaml(&bytes).unwrap());
        bench.row("`yaml2dxc`", &label, process!(YAML2DXC, yaml), []);
    }
    for (extension, kind) in [("dxbc", "DXBC"), ("dxil", "DXIL")] {
        let shaders = batch(extension);
        let label =
            format!("{:.1} MB in {} {kind} files", shaders.concat().len() as f64 / 1e6, shaders.len());
        let dump = || shaders.iter().map(|shader| to_yaml(shader).unwrap()).collect::<Vec<_>>();
        bench.row("`to_yaml`", &label, Subject::call(dump), []);
        let dumps = dump();
        bench.row(
            "`from_yaml`",
            &label,
            Subject::call(|| dumps.iter().for_each(|yaml| drop(from_yaml(yaml).unwrap()))),
            [],
        );
    }
}
