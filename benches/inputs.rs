//! The shaders that the rows share.

use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::tenfold;

/// A file, and what the table calls it.
pub struct Input {
    pub label: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn new(path: PathBuf, kind: &str) -> Self {
        let bytes = std::fs::read(&path).unwrap();
        let label = match bytes.len() as f64 {
            size if size < 1e6 => format!("{:.0} KB {kind}", size / 1e3),
            size => format!("{:.1} MB {kind}", size / 1e6),
        };
        Self { label, path, bytes }
    }
}

pub fn corpus() -> PathBuf {
    std::env::var_os("SHADERBOX_CORPUS").expect("SHADERBOX_CORPUS names the folder of real shaders").into()
}

/// The public shaders with this extension, smallest first.
pub fn by_size(extension: &str) -> Vec<(u64, PathBuf)> {
    let entries = walkdir::WalkDir::new(corpus().join("public")).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|own| own == extension));
    let mut files: Vec<_> = files.map(|entry| (entry.metadata().unwrap().len(), entry.into_path())).collect();
    files.sort();
    files
}

/// The first shader of at least `small` bytes, and the largest. Size alone chooses them.
fn small_and_large(extension: &str, kind: &str, small: u64) -> [Input; 2] {
    let files = by_size(extension);
    [files.iter().find(|(size, _)| *size >= small), files.last()]
        .map(|file| Input::new(file.unwrap().1.clone(), kind))
}

/// Adds the large one's tenfold, which `grow` makes once.
fn with_tenfold(
    [small, large]: [Input; 2],
    kind: &str,
    made: &Once,
    grow: fn(&[u8]) -> Vec<u8>,
) -> [Input; 3] {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(large.path.file_name().unwrap());
    made.call_once(|| std::fs::write(&path, grow(&large.bytes)).unwrap());
    [small, large, Input::new(path, kind)]
}

pub fn dxil() -> [Input; 3] {
    static MADE: Once = Once::new();
    with_tenfold(small_and_large("dxil", "DXIL", 5000), "DXIL", &MADE, tenfold::dxil)
}

pub fn spirv() -> [Input; 3] {
    static MADE: Once = Once::new();
    with_tenfold(small_and_large("spv", "SPIR-V", 2000), "SPIR-V", &MADE, tenfold::spirv)
}

/// Those of each format.
pub fn all() -> impl Iterator<Item = Input> {
    dxil().into_iter().chain(small_and_large("dxbc", "DXBC", 5000)).chain(spirv())
}
