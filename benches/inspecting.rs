//! `info`, `check` and `ops`, and what the checks add to `yaml2dxc`.

use std::process::Command;

use shaderbox_yaml::to_yaml;

use crate::measure::Bench;
use crate::{SHADERBOX, YAML2DXC, inputs, process};

pub fn run(bench: &Bench) {
    for inputs::Input { label, path, .. } in inputs::all() {
        bench.row("`info`", &label, process!(SHADERBOX, "info", path), []);
        // An unsigned shader fails the check, after the same work.
        let status = Command::new(SHADERBOX).arg("check").arg(&path).output().unwrap().status.code().unwrap();
        bench.row("`check`", &label, process!(SHADERBOX, "check", path).exiting_with(status), []);
    }
    for inputs::Input { label, path, bytes } in inputs::dxil() {
        bench.row("`check --fix`", &label, process!(SHADERBOX, "check", "--fix", path), []);
        let yaml = bench.save("checked.yaml", to_yaml(&bytes).unwrap());
        bench.row("`yaml2dxc --no-check`", &label, process!(YAML2DXC, "--no-check", yaml), []);
    }
    let [vertex, pixel] =
        ["vs", "ps"].map(|stage| format!("{}/fixtures/quad-{stage}.dxil", env!("CARGO_MANIFEST_DIR")));
    bench.row(
        "`check --pipeline`",
        "two of 4 KB",
        process!(SHADERBOX, "check", "--pipeline", vertex, pixel),
        [],
    );
    bench.row("`ops`", "the whole table", process!(SHADERBOX, "ops"), []);
}
