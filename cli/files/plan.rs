//! Names the outputs of a folder run, and finds those that would clash before any is written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use shaderbox_yaml::has_yaml_extension;

use super::input::{Input, Wanted, has_extension, real_path};
use super::parallel::THREADS;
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
pub fn folded(path: &Path) -> Vec<u8> {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.flat_map(|chunk| [chunk.valid().to_lowercase().as_bytes(), chunk.invalid()].concat()).collect()
}

/// Paths that may turn out to be the same once their extensions are known share this.
fn rough_key(path: &Path) -> Vec<u8> {
    if has_extension(path, &SHADER_EXTENSIONS) { folded(&path.with_extension("")) } else { folded(path) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Reads,
    Writes,
}

type Extension<'a> = dyn Fn(&[u8]) -> Option<&'static str> + Sync + 'a;

/// A place that an input reads or writes.
struct Claim<'a> {
    /// The place, letter case aside.
    key: Vec<u8>,
    input: &'a Input,
    using: Use,
}

/// The inputs whose output would be another's too, or would be an input, each with its error.
/// `extension` gives that of the output which an input's bytes make.
pub fn clashes(
    inputs: &[Input],
    wanted: Wanted,
    naming: Naming,
    folder: &Path,
    extension: &Extension<'_>,
) -> HashMap<PathBuf, Problem> {
    // Links can only be in a folder that exists, and so can inputs.
    let exists = folder.exists();
    let place = |input: &Input, using: Use, extension: &'static str| match using {
        Use::Reads => real_path(&input.path),
        Use::Writes if exists => real_path(&folder.join(naming.name(input, || extension))),
        Use::Writes => naming.name(input, || extension),
    };
    let uses: &[Use] = if exists { &[Use::Writes, Use::Reads] } else { &[Use::Writes] };
    let rough =
        |input, using| Claim { key: rough_key(&place(input, using, SHADER_EXTENSIONS[0])), input, using };
    // Only where names meet is it worth reading the files, to see if they take part at all.
    let exact = |input, using| {
        Some(Claim {
            key: folded(&place(input, using, extension_of(input, wanted, naming, extension)?)),
            input,
            using,
        })
    };
    THREADS.install(|| {
        let claims =
            inputs.par_iter().flat_map_iter(|input| uses.iter().map(move |&using| rough(input, using)));
        let mut claims: Vec<_> = claims.collect();
        claims.sort_by(|a, b| a.key.cmp(&b.key));
        (claims.par_chunk_by(|a, b| a.key == b.key))
            .filter(|group| group.len() > 1 && group.iter().any(|claim| claim.using == Use::Writes))
            .flat_map_iter(|group| {
                errors(&Vec::from_iter(group.iter().filter_map(|claim| exact(claim.input, claim.using))))
            })
            .collect()
    })
}

/// The extension that the input's output gets if it needs one; none if the input is passed over.
fn extension_of(
    input: &Input,
    wanted: Wanted,
    naming: Naming,
    of_bytes: &Extension<'_>,
) -> Option<&'static str> {
    if !input.path.is_file() {
        return None;
    }
    let bytes = input.read(wanted).ok().filter(|bytes| input.is(wanted, bytes))?;
    let mut extension = "";
    naming.name(input, || {
        extension = of_bytes(&bytes).unwrap_or(SHADER_EXTENSIONS[0]);
        extension
    });
    Some(extension)
}

fn errors(claims: &[Claim<'_>]) -> Vec<(PathBuf, Problem)> {
    let error = |own: &Claim<'_>| {
        let is_rival = |other: &&Claim<'_>| {
            other.key == own.key && (other.using == Use::Reads || other.input.relative != own.input.relative)
        };
        let rival = claims.iter().find(is_rival)?;
        let problem = match rival.using {
            Use::Reads => overwrites_input(&rival.input.path),
            Use::Writes => shares_output(&rival.input.path),
        };
        Some((own.input.path.clone(), problem))
    };
    claims.iter().filter(|claim| claim.using == Use::Writes).filter_map(error).collect()
}

pub fn overwrites_input(input: &Path) -> Problem {
    Problem::new(format!("the output would replace the input {}; give -o another place", show(input)))
}

pub fn shares_output(other: &Path) -> Problem {
    Problem::new(format!(
        "its output would be that of {} too, letter case aside; rename one of them",
        show(other)
    ))
}
