//! The shaders that the rows share.

use std::path::{Path, PathBuf};
use std::sync::Once;

use shaderbox_container::dx::{FourCc, Frame};

use crate::tenfold;

/// The least size of a small shader, in bytes.
const SMALL: u64 = 5120;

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

/// The smallest shader of at least [`SMALL`] bytes, the two largest, and the largest's tenfold, which
/// `grow` makes once. Size alone chooses them.
fn chosen(extension: &str, kind: &str, made: &Once, grow: fn(&[u8]) -> Vec<u8>) -> [Input; 4] {
    let files = by_size(extension);
    let [small, second, largest] =
        [files.partition_point(|(size, _)| *size < SMALL), files.len() - 2, files.len() - 1]
            .map(|index| Input::new(files[index].1.clone(), kind));
    let tenfold = Path::new(env!("CARGO_TARGET_TMPDIR")).join(largest.path.file_name().unwrap());
    made.call_once(|| std::fs::write(&tenfold, grow(&largest.bytes)).unwrap());
    [small, second, largest, Input::new(tenfold, kind)]
}

pub fn dxil() -> [Input; 4] {
    static MADE: Once = Once::new();
    chosen("dxil", "DXIL", &MADE, tenfold::dxil)
}

pub fn spirv() -> [Input; 4] {
    static MADE: Once = Once::new();
    chosen("spv", "SPIR-V", &MADE, tenfold::spirv)
}

/// The small and the largest of FXC's shaders that have a program. An effect is only `Data`.
pub fn dxbc() -> [Input; 2] {
    let files = by_size("dxbc").into_iter().map(|(_, path)| Input::new(path, "DXBC"));
    let mut programs = files.filter(|input| input.bytes.len() as u64 >= SMALL && has_program(&input.bytes));
    [programs.next(), programs.next_back()].map(Option::unwrap)
}

pub fn has_program(bytes: &[u8]) -> bool {
    let programs = [FourCc::SHEX, FourCc::SHDR, FourCc::DXIL];
    Frame::parse(bytes).is_ok_and(|frame| programs.into_iter().any(|name| frame.part(name).is_some()))
}

/// Those of each format.
pub fn all() -> impl Iterator<Item = Input> {
    dxil().into_iter().chain(dxbc()).chain(spirv())
}
