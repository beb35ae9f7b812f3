//! IR text in both dialects, and the hints that follow a line `Encoding:`.
#![no_main]

use shaderbox_fuzz::mutator;
use shaderbox_ir::bitcode::{read, write, write_with};
use shaderbox_ir::{Dialect, parse, print};

mutator!(damage_text);

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, hints) = input.split_once("\nEncoding:").unwrap_or((input, ""));
    for dialect in [Dialect::Modern, Dialect::Dxil] {
        if let Ok(printed) = parse(text, dialect).and_then(|module| print(&module)) {
            parse(&printed, dialect).unwrap_or_else(|error| panic!("{error}\n{printed}"));
        }
    }
    let Ok(module) = parse(text, Dialect::Dxil) else { return };
    let Ok(plain) = write(&module) else { return };
    let plain = read(&plain).expect("what is written is read back");
    if let Ok(encoding) = hints.parse() {
        let hinted = write_with(&module, &encoding).expect("hints cause no error");
        let hinted = read(&hinted).expect("hints do not spoil bitcode");
        // The table of metadata kinds orders attachments, so both are compared under the same one.
        assert!(write_with(&hinted, &encoding) == write_with(&plain, &encoding), "hints changed the module");
    }
});
