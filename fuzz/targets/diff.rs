//! `diff` of a shader against itself with one word changed, and against its stripped self.
#![no_main]

use shaderbox_container::edit::strip;
use shaderbox_fuzz::{assert_is_plain, damage_word, mutator};
use shaderbox_yaml::diff::{Options, diff};

mutator!(damage_shader);

libfuzzer_sys::fuzz_target!(|old: &[u8]| {
    // The input alone chooses the word, so that a find can be run again.
    let rng = &mut fastrand::Rng::with_seed(old.iter().map(|&byte| u64::from(byte)).sum());
    let others = [damage_word(old, rng), strip(old).ok().map(|stripped| stripped.value.bytes)];
    for new in others.iter().flatten() {
        let Ok(found) = diff(old, new, &Options::default()) else { continue };
        let report = found.to_string();
        // Text may be two spellings of one document.
        if shaderbox_yaml::InputKind::of(old).is_shader() {
            assert_eq!(report.is_empty(), old == new, "law 3:\n{report}");
        }
        assert_is_plain(&report);
        _ = diff(old, new, &Options::ignoring("debug,digest,producer,layout,ids").unwrap());
    }
});
