//! LLVM 3.7 bitcode.
#![no_main]

use shaderbox_fuzz::mutator;
use shaderbox_ir::bitcode::{assemble, disassemble, read, write};

mutator!(damage_bitcode);

libfuzzer_sys::fuzz_target!(|bitcode: &[u8]| {
    let Ok((text, encoding)) = disassemble(bitcode, &mut |_, _, _, _| {}) else { return };
    let encoding = encoding.to_string().parse().expect("printed hints are read back");
    let built = assemble(&text, &encoding).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(built == bitcode, "this text builds other bytes:\n{text}{encoding}");
    read(&write(&read(bitcode).unwrap()).unwrap()).expect("what is written without hints is read back");
});
