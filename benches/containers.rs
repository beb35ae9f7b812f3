//! Containers in LLVM's dialect, and the library's call each way.

use std::process::Command;

use shaderbox_yaml::{from_yaml, to_yaml};

use crate::measure::{Bench, Subject};
use crate::{DXC2YAML, YAML2DXC, inputs, process};

pub fn run(bench: &Bench) {
    for inputs::Input { label, path, .. } in inputs::dxil() {
        bench.row(
            "`dxc2yaml --llvm`",
            &label,
            process!(DXC2YAML, "--llvm", path),
            [process!("obj2yaml", path)],
        );
        let lists = bench.save("llvm.yaml", Command::new("obj2yaml").arg(&path).output().unwrap().stdout);
        bench.row(
            "`yaml2dxc --llvm`",
            &label,
            process!(YAML2DXC, "--llvm", lists),
            [process!("yaml2obj", lists)],
        );
    }
    for inputs::Input { label, bytes, .. } in inputs::all() {
        let yaml = to_yaml(&bytes).unwrap();
        bench.row("`to_yaml`", &label, Subject::call(|| to_yaml(&bytes).unwrap()), []);
        bench.row("`from_yaml`", &label, Subject::call(|| from_yaml(&yaml).unwrap()), []);
    }
}
