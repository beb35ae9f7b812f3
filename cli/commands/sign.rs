//! `shaderbox sign`.

use std::path::PathBuf;

use shaderbox_container::edit::{SignOptions, sign};

use crate::files::Destination;
use crate::report::{Result, Status};

const EXAMPLES: &str = "\
Examples:
  shaderbox sign shader.dxil -o signed.dxil
  shaderbox sign shaders/ --in-place

Signing is no validation: it stores the digest without which Direct3D refuses a shader.";

/// Store a container's digest, so that Direct3D loads it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Containers, their YAML, or folders of them [default: stdin]
    #[arg(value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Store the mark that tells the runtime not to look at the digest
    #[arg(long)]
    bypass: bool,
    /// Sign a preview, or a file in which `check` finds an error
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(Arguments { inputs, bypass, force, destination }: Arguments) -> Result<Status> {
    destination.edit(&inputs, |shader, _| Ok(sign(shader, SignOptions { bypass, force })?))
}
