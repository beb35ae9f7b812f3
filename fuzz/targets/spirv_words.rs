//! A SPIR-V module's words.
#![no_main]

use shaderbox_fuzz::{assert_nothing_is_lost, mutator};
use shaderbox_yaml::DumpOptions;

mutator!(damage_shader);

libfuzzer_sys::fuzz_target!(|module: &[u8]| {
    for raw_id in [false, true] {
        assert_nothing_is_lost(module, DumpOptions { raw_id, ..DumpOptions::default() });
    }
});
