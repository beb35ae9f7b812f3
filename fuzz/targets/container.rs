//! A container's frame and every part's decoder.
#![no_main]

use shaderbox_fuzz::{assert_nothing_is_lost, mutator};
use shaderbox_yaml::{DumpOptions, dump};

mutator!(damage_shader);

libfuzzer_sys::fuzz_target!(|shader: &[u8]| {
    assert_nothing_is_lost(shader, DumpOptions { salvage: true, ..DumpOptions::default() });
    _ = dump(shader, DumpOptions { llvm: true, ..DumpOptions::default() });
});
