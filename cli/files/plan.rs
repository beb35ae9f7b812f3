//! Names the outputs of a folder run, and finds those that would clash before any is written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use shaderbox_yaml::{has_yaml_extension, load, usual_extension};

use super::input::{Input, Wanted, has_extension, real_path};
use crate::report::{Problem, show};

pub const SHADER_EXTENSIONS: [&str; 3] = ["dxil", "dxbc", "spv"];

/// How an output's name follows from its input's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// `x.dxil` gives `x.dxil.yaml`.
    Document,
    /// `x.dxil.yaml` and `x.dxil` give `x.dxil`; `x.yaml` and `x.ll` give `x.dxil`, `x.dxbc` or `x.spv`.
    Shader,
    /// `x.yaml` gives `x.yaml`.
    Same,
}

impl Naming {
    /// The output's place in its folder. `extension` is asked only if the name needs one.
    pub fn name(self, input: &Input, extension: impl FnOnce() -> &'static str) -> PathBuf {
        let name = &input.relative;
        match self {
            Self::Document => name.with_added_extension("yaml"),
            Self::Shader if has_yaml_extension(name) => match name.with_extension("") {
                stem if stem.extension().is_some() => stem,
                stem => stem.with_extension(extension()),
            },
            Self::Shader if has_extension(name, &["ll"]) => name.with_extension(extension()),
            Self::Shader | Self::Same => name.clone(),
        }
    }
}

/// What Windows and macOS take for one name.
fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// Paths that may turn out to be the same once their extensions are known share this.
fn rough_key(path: &Path) -> String {
    if has_extension(path, &SHADER_EXTENSIONS) { folded(&path.with_extension("")) } else { folded(path) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Reads,
    Writes,
}

/// The inputs whose output would be another's too, or would be an input, each with its error.
pub fn clashes(inputs: &[Input], wanted: Wanted, naming: Naming, folder: &Path) -> HashMap<PathBuf, Problem> {
    // Links can only be in a folder that exists, and so can inputs.
    let exists = folder.exists();
    let place = |input: &Input, using: Use, extension: &'static str| match using {
        Use::Reads => real_path(&input.path),
        Use::Writes if exists => real_path(&folder.join(naming.name(input, || extension))),
        Use::Writes => naming.name(input, || extension),
    };
    let uses: &[Use] = if exists { &[Use::Writes, Use::Reads] } else { &[Use::Writes] };
    let mut claims: Vec<_> = (inputs.par_iter())
        .flat_map_iter(|input| uses.iter().map(move |&using| (input, using)))
        .map(|(input, using)| (rough_key(&place(input, using, SHADER_EXTENSIONS[0])), input, using))
        .collect();
    claims.sort_by(|a, b| a.0.cmp(&b.0));

    // Only where names meet is it worth reading the files, to see if they take part at all.
    let exact = |&(_, input, using): &(String, _, Use)| {
        Some((folded(&place(input, using, extension_of(input, wanted, naming)?)), input, using))
    };
    let meetings = claims.par_chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
    let meetings = meetings.filter(|group| group.iter().any(|claim| claim.2 == Use::Writes));
    meetings.flat_map_iter(|group| errors(group.iter().filter_map(exact).collect())).collect()
}

/// The extension that the input's output gets if it needs one; none if the input is passed over.
fn extension_of(input: &Input, wanted: Wanted, naming: Naming) -> Option<&'static str> {
    if !input.path.is_file() {
        return None;
    }
    let bytes = input.read(wanted).ok().filter(|bytes| input.is(wanted, bytes))?;
    let mut extension = "";
    naming.name(input, || {
        extension = load(&bytes).map_or(SHADER_EXTENSIONS[0], |shader| usual_extension(&shader));
        extension
    });
    Some(extension)
}

fn errors(claims: Vec<(String, &Input, Use)>) -> Vec<(PathBuf, Problem)> {
    let writers = claims.iter().filter(|claim| claim.2 == Use::Writes);
    let error = |(place, input, _): &(String, &Input, Use)| {
        let is_rival = |(other_place, other, using): &&(String, &Input, Use)| {
            other_place == place && (*using == Use::Reads || other.relative != input.relative)
        };
        let (_, rival, using) = claims.iter().find(is_rival)?;
        let message = match using {
            Use::Reads => overwrites_input(&rival.path),
            Use::Writes => format!(
                "its output would be that of {} too, letter case aside; rename one of them",
                show(&rival.path)
            ),
        };
        Some((input.path.clone(), Problem::new(message)))
    };
    writers.filter_map(error).collect()
}

pub fn overwrites_input(input: &Path) -> String {
    format!("the output would replace the input {}; give -o another place", show(input))
}
