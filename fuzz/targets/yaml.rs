//! Both YAML documents, with the listings inside them.
#![no_main]

use shaderbox_fuzz::{MAX_SIZE, assert_nothing_is_lost, mutator};
use shaderbox_yaml::{BuildOptions, DumpOptions, build};

mutator!(damage_text);

libfuzzer_sys::fuzz_target!(|yaml: &[u8]| {
    for llvm in [false, true] {
        if let Ok(built) = build(yaml, &BuildOptions { llvm, max_size: MAX_SIZE, ..BuildOptions::default() })
        {
            assert_nothing_is_lost(&built.value, DumpOptions { salvage: true, ..DumpOptions::default() });
        }
    }
});
