//! `dxc2yaml`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use shaderbox_yaml::{DumpOptions, prepare_dump};

use crate::files::{Naming, Wanted, convert};
use crate::memory::keep_freed_memory;
use crate::report::exit;

const EXAMPLES: &str = "\
Examples:
  dxc2yaml shader.dxil                  print one shader
  dxc2yaml shaders/ -o dumps/           a/x.dxil becomes dumps/a/x.dxil.yaml
  dxc2yaml --llvm shader.dxil           print what obj2yaml prints";

/// Print DirectX containers (DXIL, DXBC) and SPIR-V modules as YAML, from which yaml2dxc builds the same bytes
#[derive(Debug, Parser)]
#[command(name = "dxc2yaml", version, after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders, or folders of them [default: stdin]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write, or the folder for several inputs [default: stdout]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print a container as LLVM 22's obj2yaml does, and warn of what that loses
    #[arg(long, conflicts_with = "salvage")]
    llvm: bool,
    /// Leave a container's programs as hex
    #[arg(long)]
    raw: bool,
    /// Print SPIR-V ids as bare numbers
    #[arg(long)]
    raw_id: bool,
    /// Print a container that is cut short or has offsets outside it
    #[arg(long)]
    salvage: bool,
}

/// Runs the command.
pub fn main() -> ExitCode {
    keep_freed_memory();
    let Arguments { inputs, output, llvm, raw, raw_id, salvage } = Arguments::parse();
    let options = DumpOptions { llvm, raw, raw_id, salvage };
    exit(convert(&inputs, output.as_deref(), Wanted::Shader, Naming::Document, |bytes, log| {
        Ok(Box::new(log.take(prepare_dump(bytes, options)?)))
    }))
}
