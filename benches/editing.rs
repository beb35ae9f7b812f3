//! The commands that change a shader or take it apart.

use shaderbox_container::dx::{FourCc, Frame};
use shaderbox_container::inspect::info;

use crate::inputs::{self, Input};
use crate::measure::Bench;
use crate::{SHADERBOX, process};

/// The smallest shader of at least 2 KB, and the largest, that have a binding and no root signature to hold it;
/// each with a move of that binding.
fn rebindable(extension: &str, kind: &str) -> [(Input, String); 2] {
    let with_move = |(_, path): &(u64, std::path::PathBuf)| {
        let input = Input::new(path.clone(), kind);
        let is_free = Frame::parse(&input.bytes).map_or(true, |frame| frame.part(FourCc::RTS0).is_none());
        let binding = info(&input.bytes).ok().filter(|_| is_free)?.bindings.into_iter().next()?;
        let (space, register) = (binding.space, binding.register?);
        let change = match binding.class.map(|class| class.letter()) {
            Some(letter) => format!("{letter}{register},space{space}={letter}13"),
            None => format!("{space}.{register}=9.0"),
        };
        shaderbox_container::edit::rebind(&input.bytes, &[change.parse().unwrap()])
            .is_ok()
            .then_some((input, change))
    };
    let files = inputs::by_size(extension);
    [
        files.iter().filter(|(size, _)| *size >= 2000).find_map(with_move),
        files.iter().rev().find_map(with_move),
    ]
    .map(Option::unwrap)
}

pub fn run(bench: &Bench) {
    let private = bench.save("private", "a build's number");
    for Input { label, path, .. } in inputs::dxil() {
        bench.row("`sign`", &label, process!(SHADERBOX, "sign", path), []);
        bench.row("`sign --force`", &label, process!(SHADERBOX, "sign", "--force", path), []);
        bench.row("`strip`", &label, process!(SHADERBOX, "strip", path), []);
        let peer = process!("llvm-objcopy", "--remove-section=STAT", path, "-");
        bench.row("`strip --part`", &label, process!(SHADERBOX, "strip", "--part=STAT", path), [peer]);
        let peer = process!("llvm-objcopy", "--dump-section=DXIL=/dev/null", path, "/dev/null");
        bench.row("`extract --bitcode`", &label, process!(SHADERBOX, "extract", "--bitcode", path), [peer]);
        bench.row(
            "`replace`",
            &label,
            process!(SHADERBOX, "replace", "--part=PRIV", "--from", private, path),
            [],
        );
    }
    for Input { label, path, bytes } in inputs::spirv() {
        let peer = process!("spirv-opt", "--skip-validation", "--strip-debug", path, "-o", "-");
        bench.row("`strip`", &label, process!(SHADERBOX, "strip", path), [peer]);
        let numbers: String = bytes.iter().map(|byte| format!("{byte:#04x},\n")).collect();
        let header =
            Input::new(bench.save("array.h", format!("const char code[] = {{\n{numbers}}};")), "C array");
        bench.row(
            "`extract --embedded`",
            &header.label,
            process!(SHADERBOX, "extract", "--embedded", header.path),
            [],
        );
    }
    if bench.wants("`rebind`") {
        for (extension, kind) in [("dxil", "DXIL"), ("dxbc", "DXBC"), ("spv", "SPIR-V")] {
            for (Input { label, path, .. }, change) in rebindable(extension, kind) {
                bench.row("`rebind`", &label, process!(SHADERBOX, "rebind", "--move", change, path), []);
            }
        }
    }
}
