//! `info`, `check` and the edits on a damaged shader, or on the shader of a damaged document.
#![no_main]

use std::path::Component;

use libfuzzer_sys::Corpus;
use shaderbox_container::dx::FourCc;
use shaderbox_container::edit::{self, Move, SignOptions, extract};
use shaderbox_container::inspect::{self, Info};
use shaderbox_fuzz::{assert_nothing_is_lost, mutator};
use shaderbox_yaml::{BuildOptions, DumpOptions, ErrorKind, build, from_yaml, rewrite};

mutator!(damage_either);

libfuzzer_sys::fuzz_target!(|file: &[u8]| -> Corpus {
    let built = build(file, &BuildOptions { max_size: shaderbox_fuzz::MAX_SIZE, ..BuildOptions::default() });
    let shader = built.as_ref().map_or(file, |built| &built.value);
    // `yaml` explores a document's errors.
    if built.as_ref().is_err_and(|error| error.kind() != ErrorKind::WrongInput) {
        return Corpus::Reject;
    }

    inspect::check(shader);
    let info = inspect::info(shader);
    if let Ok(info) = &info {
        _ = inspect::check_pipeline(&[info.clone(), info.clone()]);
    }
    _ = (extract::bitcode(shader), extract::root_signature(shader));
    for extracted in [extract::sources(shader), extract::embedded(file)].iter().flatten().flatten() {
        let stays_within = extracted.path.components().all(|name| matches!(name, Component::Normal(_)));
        assert!(stays_within, "{:?} leaves the output folder", extracted.path);
    }

    let moves = Vec::from_iter(info.ok().as_ref().and_then(first_move));
    let edited = [
        inspect::fix(shader),
        edit::sign(shader, SignOptions { force: true, bypass: false }),
        edit::strip(shader).map(|stripped| stripped.value.bytes),
        edit::replace(shader, FourCc::DXIL, shader).map(|replaced| replaced.value),
        edit::rebind(shader, &moves).map(|rebound| rebound.value),
    ];
    for edited in edited.iter().flatten().filter(|&edited| edited != shader) {
        if built.is_ok()
            && let Ok(rewritten) = rewrite(file, shader, edited)
        {
            assert!(
                from_yaml(&rewritten).is_ok_and(|again| again == *edited),
                "--in-place wrote:\n{rewritten}"
            );
        }
        assert_nothing_is_lost(edited, DumpOptions { raw: true, ..DumpOptions::default() });
    }
    Corpus::Keep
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
