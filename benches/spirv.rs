//! SPIR-V to text and back, beside spirv-dis and spirv-as.

use std::process::Command;

use shaderbox_yaml::to_yaml;

use crate::measure::Bench;
use crate::{DXC2YAML, YAML2DXC, inputs, process};

pub fn run(bench: &Bench) {
    for inputs::Input { label, path, bytes } in inputs::spirv() {
        bench.row("`dxc2yaml`", &label, process!(DXC2YAML, path), [process!("spirv-dis", path)]);
        let raw_ids = process!("spirv-dis", "--raw-id", path);
        bench.row("`dxc2yaml --raw-id`", &label, process!(DXC2YAML, "--raw-id", path), [raw_ids]);

        let yaml = bench.save("module.yaml", to_yaml(&bytes).unwrap());
        let listing =
            bench.save("module.spvasm", Command::new("spirv-dis").arg(&path).output().unwrap().stdout);
        bench.row("`yaml2dxc`", &label, process!(YAML2DXC, yaml), [process!("spirv-as", listing, "-o", "-")]);
    }
}
