//! Containers whose programs are IR text.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use shaderbox_container::dx::Frame;
use shaderbox_ir::bitcode;
use shaderbox_yaml::to_yaml;

use crate::measure::{Bench, Subject};
use crate::{DXC2YAML, YAML2DXC, inputs, process};

fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// One call into DXC's library, which is already loaded and warm.
fn dxc<'a>(job: &'a str, path: &'a Path) -> Subject<'a> {
    let figure = move |index: usize| -> f64 {
        let figures =
            stdout(Command::new("python3").args(["-c", include_str!("time_dxc.py"), job]).arg(path));
        figures.split_whitespace().nth(index).unwrap().parse().unwrap()
    };
    Subject::timed_by_itself(move || Duration::from_secs_f64(figure(0)))
        .with_peak(move || figure(1))
        .named(&format!("DXC's {job}r"))
}

pub fn run(bench: &Bench) {
    for (index, inputs::Input { label, path, bytes }) in inputs::dxil().into_iter().enumerate() {
        let is_large = index > 0;
        let dump = bench.save("program.yaml", to_yaml(&bytes).unwrap());
        let lists = bench.save("lists.yaml", stdout(Command::new("obj2yaml").arg(&path)));
        let listing =
            bench.save("program.ll", stdout(Command::new("dxc-oracle").arg("disassemble").arg(&path)));

        // A small shader is mostly a process's start, which a call does not have.
        let peers =
            [process!("obj2yaml", path)].into_iter().chain(is_large.then(|| dxc("disassemble", &path)));
        bench.row("`dxc2yaml`, with IR text", &label, process!(DXC2YAML, path), peers);
        let peers =
            [process!("yaml2obj", lists)].into_iter().chain(is_large.then(|| dxc("assemble", &listing)));
        bench.row("`yaml2dxc`, with IR text", &label, process!(YAML2DXC, dump), peers);

        let code = Frame::parse(&bytes).unwrap().program().unwrap().bitcode();
        let module = bitcode::read(code).unwrap();
        bench.row("`bitcode::read`", &label, Subject::call(|| bitcode::read(code).unwrap()), []);
        bench.row("`bitcode::write`", &label, Subject::call(|| bitcode::write(&module).unwrap()), []);
    }
}
