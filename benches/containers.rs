//! Containers in LLVM's dialect and with raw programs, and whole folders.

use std::process::Command;

use shaderbox_container::dx::Frame;
use shaderbox_yaml::{from_yaml, to_yaml};

use crate::measure::{Bench, Subject};
use crate::{DXC2YAML, YAML2DXC, inputs, process};

pub fn run(bench: &Bench) {
    for inputs::Input { label, path, bytes } in inputs::dxil() {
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
        bench.row("`Frame::parse`", &label, Subject::call(|| Frame::parse(&bytes).unwrap()), []);
    }
    for inputs::Input { label, bytes, .. } in inputs::all() {
        let yaml = to_yaml(&bytes).unwrap();
        bench.row("`to_yaml`", &label, Subject::call(|| to_yaml(&bytes).unwrap()), []);
        bench.row("`from_yaml`", &label, Subject::call(|| from_yaml(&yaml).unwrap()), []);
    }
}
