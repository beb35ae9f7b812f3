//! Shortens the commands' start on Linux, where loading is most of the run for a small shader.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_native = variable("TARGET").ends_with("linux-gnu") && variable("TARGET") == variable("HOST");
    if !is_native || variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return;
    }
    // At a fixed address there are no pointers to relocate. Heap, stack and libraries still move.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // With GCC's unwinder linked in, there is one shared library less to load.
    let linker = env::var("RUSTC_LINKER").unwrap_or_else(|_| "cc".into());
    let found = Command::new(linker).arg("-print-file-name=libgcc_eh.a").output();
    if found.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_file()) {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
