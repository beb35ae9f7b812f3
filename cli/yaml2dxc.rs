//! `yaml2dxc`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use shaderbox_container::limits::DEFAULT_OUTPUT_SIZE;
use shaderbox_yaml::{BuildOptions, build, is_macro_name, preprocess};

use crate::files::{Naming, Wanted, convert, is_batch};
use crate::memory::keep_freed_memory;
use crate::report::exit;

const EXAMPLES: &str = "\
Examples:
  yaml2dxc shader.yaml -o shader.dxil           build one shader
  yaml2dxc dumps/ -o shaders/                   a/x.dxil.yaml becomes shaders/a/x.dxil
  yaml2dxc test.yaml --docnum 2 -D N=4 -o t     the second document, with [[N]] as 4";

/// Build DirectX containers (DXIL, DXBC) and SPIR-V modules from YAML
#[derive(Debug, Parser)]
#[command(name = "yaml2dxc", version, after_help = EXAMPLES)]
pub struct Arguments {
    /// Documents, or folders of them [default: stdin]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write, or the folder for several inputs [default: stdout]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write the bytes that LLVM 22's yaml2obj writes, right or wrong
    #[arg(long)]
    llvm: bool,
    /// Give the macro [[NAME]] a value
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = definition, verbatim_doc_comment)]
    defines: Vec<(String, String)>,
    /// Print the input with its macros expanded, and build nothing
    #[arg(short = 'E')]
    preprocess: bool,
    /// Which of the file's documents to build, from 1
    #[arg(long, value_name = "N", default_value = "1")]
    docnum: NonZeroUsize,
    /// Refuse to write more bytes than this; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = DEFAULT_OUTPUT_SIZE)]
    max_size: usize,
    /// Do not warn where a part is at odds with a program that is given as text
    #[arg(long)]
    no_check: bool,
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if is_macro_name(name) => Ok((name.into(), value.into())),
        _ => Err("expected NAME=VALUE, with an identifier for NAME"),
    }
}

/// Runs the command.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // One document's tables only grow, and do so without a copy while glibc maps each by itself.
    if is_batch(&arguments.inputs) {
        keep_freed_memory();
    }
    let options = BuildOptions {
        llvm: arguments.llvm,
        check: !arguments.no_check,
        defines: arguments.defines,
        document: arguments.docnum.get(),
        max_size: if arguments.max_size == 0 { usize::MAX } else { arguments.max_size },
    };
    let naming = if arguments.preprocess { Naming::Same } else { Naming::Shader };
    exit(convert(&arguments.inputs, arguments.output.as_deref(), Wanted::Text, naming, |yaml, log| {
        if arguments.preprocess {
            return Ok(preprocess(yaml, &options.defines)?.into_bytes());
        }
        Ok(log.take(build(yaml, &options)?))
    }))
}
