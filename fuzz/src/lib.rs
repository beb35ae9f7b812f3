//! What the fuzz targets share: the oracle, and mutators that keep an input's outer layers whole.

mod binary;
mod text;

pub use binary::{damage_bitcode, damage_shader, damage_word};
pub use text::damage_text;

use shaderbox_yaml::{DumpOptions, dump, from_yaml};

/// The most that a document may build. It can ask for any size, which would only slow the search.
pub const MAX_SIZE: usize = 1 << 17;

/// Damages a shader or its document.
pub fn damage_either(file: &[u8], rng: &mut fastrand::Rng) -> Option<Vec<u8>> {
    damage_text(file, rng).or_else(|| damage_shader(file, rng))
}

/// Law 1: whatever is dumped builds the same bytes.
pub fn assert_nothing_is_lost(shader: &[u8], options: DumpOptions) {
    let Ok(dumped) = dump(shader, options) else { return };
    let yaml = dumped.value;
    assert_is_plain(&yaml);
    match from_yaml(&yaml) {
        Ok(built) => assert!(built == shader, "this dump builds other bytes:\n{yaml}"),
        Err(error) => panic!("this dump does not build: {error}\n{yaml}"),
    }
}

/// Text out of a shader must not reach a terminal as a control character.
pub fn assert_is_plain(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{text:?}");
}

/// libFuzzer's own mutation, which may lengthen `bytes` a little.
fn damage_bytes(bytes: &[u8]) -> Vec<u8> {
    const GROWTH: usize = 64;
    let mut damaged = [bytes, &[0; GROWTH]].concat();
    let length = libfuzzer_sys::fuzzer_mutate(&mut damaged, bytes.len(), bytes.len() + GROWTH);
    damaged.truncate(length);
    damaged
}

/// Runs `damage` for libFuzzer three times in four, and otherwise, or if it declines, libFuzzer's own.
pub fn mutate(
    damage: fn(&[u8], &mut fastrand::Rng) -> Option<Vec<u8>>,
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
) -> usize {
    let rng = &mut fastrand::Rng::with_seed(seed.into());
    match (rng.u8(..4) != 0).then(|| damage(&data[..size], rng)).flatten() {
        Some(damaged) if damaged.len() <= max_size => {
            data[..damaged.len()].copy_from_slice(&damaged);
            damaged.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// Writes `file` with a piece of `donor` to `out`, and returns its length. Zero declines.
pub fn cross(file: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> usize {
    let rng = &mut fastrand::Rng::with_seed(seed.into());
    match binary::graft_part(file, donor, rng).or_else(|| text::graft_text(file, donor, rng)) {
        Some(crossed) if crossed.len() <= out.len() => {
            out[..crossed.len()].copy_from_slice(&crossed);
            crossed.len()
        }
        _ => 0,
    }
}

/// Makes one of this crate's `damage_*` functions the target's mutator.
#[macro_export]
macro_rules! mutator {
    ($damage:ident) => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate($crate::$damage, data, size, max_size, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|file: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::cross(file, donor, out, seed)
        });
    };
}
