//! Generators of the tables that are checked in.
//!
//! `cargo run -p xtask -- spirv-grammar DIR [--check]` turns the JSON grammars of SPIRV-Headers
//! (`include/spirv/unified1`) into the tables of `container/src/spirv/grammar`.

mod spirv_grammar;
mod spirv_tables;

use std::path::Path;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["spirv-grammar", folder] => spirv_grammar(Path::new(folder), write),
        ["spirv-grammar", folder, "--check"] => spirv_grammar(Path::new(folder), compare),
        _ => {
            eprintln!("usage: cargo run -p xtask -- spirv-grammar DIR [--check]");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn spirv_grammar(folder: &Path, deliver: fn(&Path, &str) -> Result<()>) -> Result<()> {
    let groups = spirv_grammar::read(folder)?;
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("../container/src/spirv/grammar");
    deliver(&home.join("tables.rs"), &spirv_tables::tables(&groups)?)?;
    deliver(&home.join("names.rs"), &spirv_tables::names(&groups)?)
}

fn write(path: &Path, text: &str) -> Result<()> {
    Ok(std::fs::write(path, text)?)
}

fn compare(path: &Path, text: &str) -> Result<()> {
    if std::fs::read_to_string(path)?.lines().eq(text.lines()) {
        return Ok(());
    }
    Err(format!("{} is stale; run again without --check", path.display()).into())
}
