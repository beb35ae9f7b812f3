//! `shaderbox strip`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use shaderbox_container::dx::FourCc;
use shaderbox_container::edit::{Stripped, remove_parts, strip};

use crate::files::{Destination, is_batch};
use crate::report::{Log, Result, Status, count};

const EXAMPLES: &str = "\
Examples:
  shaderbox strip shader.dxil -o small.dxil       all debug and reflection data
  shaderbox strip shaders/ --in-place
  shaderbox strip shader.dxil --part RTS0,PRIV -o bare.dxil";

/// Remove debug and reflection data, so that no source text or path is left
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders, their YAML, or folders of them [default: stdin]
    #[arg(value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Remove these parts, and nothing else
    #[arg(long = "part", value_name = "NAME,...", value_delimiter = ',')]
    parts: Vec<FourCc>,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(Arguments { inputs, parts, destination }: Arguments) -> Result<Status> {
    if !parts.is_empty() {
        return destination.edit(&inputs, |shader, log| Ok(log.take(remove_parts(shader, &parts)?)));
    }
    // Every DXIL file has bitcode, so a folder gets one note, with counts.
    let is_batch = is_batch(&inputs);
    let totals = Mutex::new(BTreeMap::<String, usize>::new());
    let status = destination.edit(&inputs, |shader, log| {
        let Stripped { bytes, stays } = log.take(strip(shader)?);
        if is_batch {
            let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
            stays.into_iter().for_each(|what| *totals.entry(what).or_default() += 1);
        } else {
            note(log, &stays);
        }
        Ok(bytes)
    })?;
    let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
    let stays: Vec<_> =
        totals.iter().map(|(what, &files)| format!("{what} ({})", count(files, "file"))).collect();
    let mut log = Log::default();
    note(&mut log, &stays);
    Ok(status.max(log.print()))
}

fn note(log: &mut Log, stays: &[String]) {
    if !stays.is_empty() {
        log.note(format_args!("what stays may hold names: {}", stays.join(", ")));
    }
}
