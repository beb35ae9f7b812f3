//! SPIR-V assembly.
#![no_main]

use shaderbox_container::spirv::assemble;
use shaderbox_fuzz::{assert_nothing_is_lost, mutator};
use shaderbox_yaml::DumpOptions;

mutator!(damage_text);

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(module) = assemble(text) {
        assert_nothing_is_lost(&module.to_bytes(), DumpOptions::default());
    }
});
