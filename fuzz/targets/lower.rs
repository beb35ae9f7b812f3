//! The lowering of IR text, for both targets.
#![no_main]

use libfuzzer_sys::Corpus;
use shaderbox_container::inspect::{Finding, check};
use shaderbox_fuzz::{assert_nothing_is_lost, mutator};
use shaderbox_ir::{Dialect, parse};
use shaderbox_lowering::{Emit, Options, lower};
use shaderbox_yaml::DumpOptions;

mutator!(damage_text);

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    // `ir_text` explores the parser's errors. Here they would crowd out the inputs that reach the passes.
    if parse(text, Dialect::Modern).is_err() {
        return Corpus::Reject;
    }
    _ = lower(text, &Options { emit: Emit::Resources, ..Options::default() });
    if let Ok(shader) = lower(text, &Options::default()).and_then(|lowered| lowered.value.into_bytes()) {
        assert_nothing_is_lost(&shader, DumpOptions::default());
        let errors = check(&shader).into_iter().filter(Finding::is_error);
        assert_eq!(Vec::from_iter(errors), [], "what is lowered is consistent");
    }
    Corpus::Keep
});
