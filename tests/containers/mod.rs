//! DirectX containers to YAML and back.

mod corpus;
mod laws;
mod layouts;

use shaderbox_container::dx::{Frame, Signing};
use shaderbox_yaml::{DumpOptions, dump, from_yaml};

const FIXTURES: [&str; 4] = ["scale.dxil", "scale-debug.dxil", "quad-vs.dxil", "quad-ps.dxil"];

/// The dump of `bytes`, which must build them again and need no warning.
fn exact_dump(bytes: &[u8]) -> String {
    let dumped = dump(bytes, DumpOptions::default()).unwrap();
    assert_eq!(dumped.warnings, [], "{}", dumped.value);
    assert!(from_yaml(&dumped.value).unwrap() == bytes, "other bytes come from:\n{}", dumped.value);
    dumped.value
}

fn is_signed(bytes: &[u8]) -> bool {
    Frame::parse(bytes).unwrap().signing() == Signing::Signed
}
