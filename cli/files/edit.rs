//! The output options of every command that changes a shader.

use std::collections::HashSet;
use std::path::PathBuf;

use shaderbox_yaml::{InputKind, load, rewrite};

use super::batch::for_each;
use super::convert::convert;
use super::input::{Input, Inputs, Wanted, real_path};
use super::output::write_in_place;
use super::plan::Naming;
use crate::report::{Log, Problem, Result, Status};

#[derive(Debug, clap::Args)]
pub struct Destination {
    /// The file to write, or the folder for several inputs [default: stdout]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Replace each input; YAML stays YAML
    #[arg(long, conflicts_with = "output")]
    pub in_place: bool,
}

impl Destination {
    /// Writes what `change` makes of each shader among `paths`, binary or YAML.
    pub fn edit(
        &self,
        paths: &[PathBuf],
        change: impl Fn(&[u8], &mut Log) -> Result<Vec<u8>> + Sync,
    ) -> Result<Status> {
        let wanted = Wanted::ShaderOrDocument;
        if !self.in_place {
            let work = |bytes: &[u8], log: &mut Log| change(&load(bytes)?, log);
            return convert(paths, self.output.as_deref(), wanted, Naming::Shader, work);
        }
        let mut inputs = Inputs::gather(paths, None)?;
        if inputs.files.iter().any(|input| input.is_stdin() || input.path.exists() && !input.path.is_file()) {
            return Err(Problem::usage("--in-place needs files; for stdin or a pipe, give -o"));
        }
        // A file that is reached twice, by name or by link, must not be changed twice.
        let mut seen = HashSet::new();
        inputs.files.retain(|input| seen.insert(real_path(&input.path)));
        let work = |input: &Input, bytes: &[u8], log: &mut Log| {
            let old = load(bytes)?;
            match change(&old, log)? {
                new if new == *old => Ok(()),
                new if InputKind::of(bytes).is_shader() => write_in_place(&input.path, &new),
                new => write_in_place(&input.path, rewrite(bytes, &old, &new)?.as_bytes()),
            }
        };
        for_each(inputs, wanted, "done", work, |()| Ok(true))
    }
}
