//! Links the commands statically on Linux, where loading is most of the run for a small shader.
//!
//! `-C target-feature=+crt-static` would do that, but a package cannot set it for itself. Giving
//! that flag, with `+` or `-`, turns this script off.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The libraries that rustc always asks for as shared ones.
const SHARED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
/// The linker script that stands in for each of them.
const ARCHIVES: &str = "GROUP(libc.a libdl.a libm.a libpthread.a librt.a libutil.a libgcc.a libgcc_eh.a)";

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native = variable("TARGET").ends_with("linux-gnu") && variable("TARGET") == variable("HOST");
    let is_chosen = variable("CARGO_ENCODED_RUSTFLAGS").contains("crt-static");
    // A folder whose name is not UTF-8 cannot be passed to cargo.
    let Some(folder) = env::var("OUT_DIR").ok().filter(|_| is_native && !is_chosen) else { return Ok(()) };
    SHARED.iter().try_for_each(|name| fs::write(format!("{folder}/lib{name}.so"), ARCHIVES))?;
    let arguments = ["-static", "-no-pie", &format!("-L{folder}")];
    // Some systems have no static C library.
    if works(&arguments, Path::new(&folder))? {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

/// Whether a program that is linked with `arguments` runs.
fn works(arguments: &[&str], folder: &Path) -> std::io::Result<bool> {
    fs::write(folder.join("probe.rs"), "fn main() { std::thread::spawn(|| ()).join().unwrap() }")?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(folder.join("probe.rs")).arg("--out-dir").arg(folder);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1F'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(folder.join("probe"))))
}
