//! The listings of FXC's programs, without and with the ranges of shader model 5.1.
#![no_main]

use shaderbox_container::dx::shex::Shader;
use shaderbox_fuzz::mutator;

mutator!(damage_text);

libfuzzer_sys::fuzz_target!(|text: &str| {
    for minor_version in [0, 1] {
        let typed =
            Shader { major_version: 5, minor_version, instructions: text.into(), ..Shader::default() };
        let Ok(code) = typed.code() else { continue };
        let printed = Shader::of(&code);
        assert_eq!(
            printed.code().ok(),
            Some(code),
            "this listing builds other words:\n{}",
            printed.instructions
        );
    }
});
