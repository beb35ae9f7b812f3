//! Real shaders, from the folder that `SHADERBOX_CORPUS` names.

use std::path::{Path, PathBuf};

use super::{files_in, for_each_file, is_set};

pub const CONTAINERS: &[&str] = &["dxil", "dxbc"];
pub const ALL: &[&str] = &["dxil", "dxbc", "spv"];

pub fn folder() -> PathBuf {
    std::env::var_os("SHADERBOX_CORPUS").expect("SHADERBOX_CORPUS names the folder of real shaders").into()
}

/// The shaders with one of these extensions.
pub fn files(extensions: &[&str]) -> Vec<PathBuf> {
    files_in(&folder(), |path| {
        path.extension().is_some_and(|own| extensions.iter().any(|other| own == *other))
    })
}

/// Every `stride`th of [`files`], or all of them under `SHADERBOX_FULL=1`.
pub fn sample(extensions: &[&str], stride: usize) -> Vec<PathBuf> {
    files(extensions).into_iter().step_by(if is_set("SHADERBOX_FULL") { 1 } else { stride }).collect()
}

/// [`for_each_file`], with the bytes.
pub fn for_each<T: Send>(files: &[PathBuf], test: impl Fn(&Path, &[u8]) -> T + Sync) -> Vec<T> {
    for_each_file(files, |path| test(path, &std::fs::read(path).unwrap()))
}
