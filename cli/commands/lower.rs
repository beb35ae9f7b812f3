//! `shaderbox lower`.

use std::fmt::Write;
use std::path::PathBuf;

use shaderbox_container::edit::extract;
use shaderbox_ir::{Place, bitcode};
use shaderbox_lowering::{
    self as lowering, ErrorKind, Options, Pass, dxil_passes, lower, shared_passes, spirv_passes,
};
use shaderbox_yaml::{InputKind, Location, decode_text, load, to_yaml, wrong_input};

use crate::files::{Naming, Wanted, convert};
use crate::report::{Log, Problem, Result, Status};

const EXAMPLES: &str = "\
Examples:
  shaderbox lower shader.ll -o shader.dxil
  shaderbox lower shader.ll --triple dxil-pc-shadermodel6.2-compute --emit yaml
  shaderbox lower shader.ll --stop-after op-lower --emit ir
  shaderbox lower shader.dxil --emit resources";

/// Compile a compute shader from clang's LLVM IR to signed DXIL or to SPIR-V
#[derive(Debug, clap::Args)]
#[command(after_help = passes_and_examples())]
pub struct Arguments {
    /// LLVM IR text; for --emit ir or resources, compiled DXIL too
    #[arg(value_name = "IN.ll", default_value = "-")]
    input: PathBuf,
    /// The file to write [default: stdout]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The target, such as dxil-pc-shadermodel6.6-compute [default: the module's]
    #[arg(long, value_name = "T")]
    triple: Option<String>,
    /// What to write [default: binary, or ir with --stop-after]
    #[arg(long, value_name = "WHAT")]
    emit: Option<Emit>,
    /// The last pass to run
    #[arg(long, value_name = "PASS")]
    stop_after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    Binary,
    Yaml,
    Ir,
    Resources,
}

fn passes_and_examples() -> String {
    let shared = shared_passes().len();
    let groups: [(&str, Vec<&Pass>); 3] = [
        ("Passes, in order", shared_passes().collect()),
        ("Then for DXIL", dxil_passes().skip(shared).collect()),
        ("Or for SPIR-V", spirv_passes().skip(shared).collect()),
    ];
    let mut text = String::new();
    for (title, passes) in groups {
        _ = writeln!(text, "{title}:");
        passes.iter().for_each(|pass| _ = writeln!(text, "  {:<13}{}", pass.name, pass.summary));
    }
    text + "\n" + EXAMPLES
}

pub fn run(Arguments { input, output, triple, emit, stop_after }: Arguments) -> Result<Status> {
    if input.is_dir() {
        return Err(Problem::usage("`lower` takes one file of LLVM IR, not a folder"));
    }
    let emit = emit.unwrap_or(if stop_after.is_some() { Emit::Ir } else { Emit::Binary });
    let (wanted, naming) = match emit {
        Emit::Binary => (lowering::Emit::Shader, Naming::Shader),
        Emit::Yaml => (lowering::Emit::Shader, Naming::Document),
        Emit::Ir => (lowering::Emit::Ir, Naming::Same),
        Emit::Resources => (lowering::Emit::Resources, Naming::Same),
    };
    let options = Options { triple: triple.as_deref(), emit: wanted, stop_after: stop_after.as_deref() };
    convert(&[input], output.as_deref(), Wanted::ShaderOrDocument, naming, |file, log| {
        let bytes = lower_file(file, &options, log)?;
        Ok(if emit == Emit::Yaml { to_yaml(&bytes)?.into_bytes() } else { bytes })
    })
}

fn lower_file(file: &[u8], options: &Options, log: &mut Log) -> Result<Vec<u8>> {
    let not_ir = |otherwise| Err(wrong_input(file, "LLVM IR text", otherwise).into());
    let text = match InputKind::of(file) {
        InputKind::Container => return lower_compiled(file, options),
        InputKind::Text => decode_text(file)?,
        _ if file.starts_with(b"BC\xC0\xDE") => {
            return Err(Problem::wrong_input(
                "not LLVM IR text: it is bitcode; give clang -S, or run llvm-dis",
            ));
        }
        _ => return not_ir("it is a binary file"),
    };
    let has_line = |start| text.lines().any(|line| line.trim_start().starts_with(start));
    let lowered = lower(&*text, options).and_then(|outcome| {
        outcome.warnings.iter().for_each(|warning| log.warn(problem(warning, &text)));
        outcome.value.into_bytes()
    });
    match lowered {
        Ok(bytes) => Ok(bytes),
        Err(_) if has_line("--- !dxcontainer") => lower_compiled(&load(file)?, options),
        Err(error) if error.kind() == ErrorKind::Options || has_line("define ") || has_line("target ") => {
            Err(problem(&error, &text))
        }
        Err(_) => not_ir("it defines no function"),
    }
}

fn lower_compiled(container: &[u8], options: &Options) -> Result<Vec<u8>> {
    let module = bitcode::read(extract::bitcode(container)?).map_err(Problem::new)?;
    lower(module, options).and_then(|outcome| outcome.value.into_bytes()).map_err(|error| problem(&error, ""))
}

fn problem(error: &lowering::Error, text: &str) -> Problem {
    match error.place() {
        _ if error.kind() == ErrorKind::Options => Problem::usage(error.message()),
        Place::Text { line, column } => {
            let mut location = Location::new(text, line as usize, column as usize);
            // A fault of a whole instruction has only its line.
            let indent = location.text.chars().take_while(char::is_ascii_whitespace).count();
            location.column = location.column.max(indent + 1);
            Problem::new(error.message()).at(location)
        }
        _ => Problem::new(error),
    }
}
