//! `shaderbox rebind`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use shaderbox_container::edit::{Move, Rebound, rebind, rebind_where_bound};

use crate::files::{Destination, is_batch};
use crate::report::{Problem, Result, Status};

const EXAMPLES: &str = "\
Examples:
  shaderbox rebind shader.dxil --move u5,space3=u0,space1 -o moved.dxil
  shaderbox rebind shader.dxbc --move t0=t1 --move t1=t0 --in-place      the moves happen at once
  shaderbox rebind shader.spv --move 3.5=1.0 -o moved.spv                set and binding

Of several shaders, each gets the moves of what it binds.";

/// Move bindings, everywhere that a shader states them
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders, their YAML, or folders of them [default: stdin]
    #[arg(value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Where a binding or an array starts, and where it goes
    #[arg(long = "move", value_name = "OLD=NEW", required = true)]
    moves: Vec<Move>,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(Arguments { inputs, moves, destination }: Arguments) -> Result<Status> {
    if !is_batch(&inputs) {
        return destination.edit(&inputs, |shader, log| Ok(log.take(rebind(shader, &moves)?)));
    }
    let was_made: Vec<_> = moves.iter().map(|each| (each, AtomicBool::new(false))).collect();
    let status = destination.edit(&inputs, |shader, log| {
        let Rebound { bytes, made } = log.take(rebind_where_bound(shader, &moves)?);
        was_made.iter().for_each(|(each, was)| _ = was.fetch_or(made.contains(each), Ordering::Relaxed));
        Ok(bytes)
    })?;
    match was_made.iter().find(|(_, was)| !was.load(Ordering::Relaxed)) {
        Some((each, _)) if status == Status::Success => {
            Err(Problem::new(format!("`{each}` moved nothing: none of the shaders has that binding")))
        }
        _ => Ok(status),
    }
}
