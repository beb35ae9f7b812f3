//! The lowering of IR text, for both targets.
#![no_main]

use shaderbox_container::inspect::{Finding, check};
use shaderbox_fuzz::{assert_nothing_is_lost, mutator};
use shaderbox_lowering::{Emit, Options, lower};
use shaderbox_yaml::DumpOptions;

mutator!(damage_text);

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = lower(text, &Options { emit: Emit::Resources, ..Options::default() });
    if let Ok(shader) = lower(text, &Options::default()).and_then(|lowered| lowered.value.into_bytes()) {
        assert_nothing_is_lost(&shader, DumpOptions::default());
        let errors = check(&shader).into_iter().filter(Finding::is_error);
        assert_eq!(Vec::from_iter(errors), [], "what is lowered is consistent");
    }
});
