//! What the tests share.

pub mod corpus;
pub mod edits;
pub mod judge;
mod sandbox;

use std::ffi::OsStr;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rayon::prelude::*;
pub use sandbox::Sandbox;

pub const DXC2YAML: &str = env!("CARGO_BIN_EXE_dxc2yaml");
pub const SHADERBOX: &str = env!("CARGO_BIN_EXE_shaderbox");

/// A path from the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The bytes of a file in `fixtures/`.
pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(in_repository("fixtures").join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn is_spirv(shader: &[u8]) -> bool {
    shaderbox_container::spirv::ByteOrder::of(shader).is_some()
}

pub fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| value == "1")
}

/// The files below `folder` that `keep` takes and `SHADERBOX_ONLY` leaves, in order.
pub fn files_in(folder: &Path, keep: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let only = std::env::var("SHADERBOX_ONLY").unwrap_or_default();
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.filter(|path| keep(path) && path.to_string_lossy().contains(&only)).collect()
}

/// Runs `test` on each file, on all cores. It goes on after a panic, and then names all that failed.
pub fn for_each_file<T: Send>(files: &[PathBuf], test: impl Fn(&Path) -> T + Sync) -> Vec<T> {
    assert!(!files.is_empty(), "there are no files to test");
    let results: Vec<_> =
        files.par_iter().map(|file| catch_unwind(AssertUnwindSafe(|| test(file)))).collect();
    let failures: Vec<_> = (files.iter().zip(&results))
        .filter_map(|(file, result)| {
            let cause = result.as_ref().err()?;
            let text = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied());
            Some(format!("{}: {:.300}", file.display(), text.unwrap_or_default()))
        })
        .collect();
    let shown = failures[..failures.len().min(20)].join("\n");
    assert!(failures.is_empty(), "{} of {} files failed:\n{shown}", failures.len(), files.len());
    results.into_iter().flatten().collect()
}

/// Runs a program with `input` on stdin. A program that is missing fails the test.
pub fn run(program: &str, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Output {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A program may end without reading all of it.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    })
}

/// The stdout of [`run`], which must succeed.
pub fn stdout_of(program: &str, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Vec<u8> {
    let output = run(program, arguments, input);
    assert!(output.status.success(), "{program} failed: {}{}", text(&output.stderr), text(&output.stdout));
    output.stdout
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Settings for a property test that does the same on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
