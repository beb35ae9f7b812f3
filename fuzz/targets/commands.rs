//! `info`, `check`, the edits and `diff` on a damaged shader, or on the shader of a damaged document.
#![no_main]

use shaderbox_container::dx::FourCc;
use shaderbox_container::edit::{self, Move, SignOptions, extract};
use shaderbox_container::inspect::{self, Info};
use shaderbox_fuzz::mutator;
use shaderbox_yaml::diff::{Options, diff};
use shaderbox_yaml::{BuildOptions, build};

mutator!(damage_either);

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let built = build(file, &BuildOptions { max_size: shaderbox_fuzz::MAX_SIZE, ..BuildOptions::default() });
    let shader = built.as_ref().map_or(file, |built| &built.value);

    inspect::check(shader);
    let info = inspect::info(shader);
    if let Ok(info) = &info {
        _ = inspect::check_pipeline(&[info.clone(), info.clone()]);
    }
    _ = (extract::bitcode(shader), extract::root_signature(shader));
    _ = (extract::sources(shader), extract::embedded(shader));

    let moves = Vec::from_iter(info.ok().as_ref().and_then(first_move));
    let edited = [
        inspect::fix(shader),
        edit::sign(shader, SignOptions { force: true, bypass: false }),
        edit::strip(shader).map(|stripped| stripped.value.bytes),
        edit::replace(shader, FourCc::DXIL, shader).map(|replaced| replaced.value),
        edit::rebind(shader, &moves).map(|rebound| rebound.value),
    ];
    for edited in edited.iter().flatten().filter(|&edited| edited != shader) {
        let found = diff(shader, edited, &Options::default());
        assert!(!found.is_ok_and(|found| found.to_string().is_empty()), "law 3: the bytes differ");
        _ = diff(shader, edited, &Options::ignoring("debug,digest,producer,layout,ids").unwrap());
    }
});

/// Moves the first binding to another space or set.
fn first_move(info: &Info) -> Option<Move> {
    let binding = info.bindings.first()?;
    let (space, first) = (binding.space, binding.register?);
    let text = match binding.class.map(|class| class.letter()) {
        Some(letter) => format!("{letter}{first},space{space}={letter}7,space9"),
        None => format!("{space}.{first}=9.7"),
    };
    text.parse().ok()
}
