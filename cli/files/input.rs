//! Finds and reads the inputs that a command line names.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use shaderbox_yaml::limits::INPUT_SIZE;
use shaderbox_yaml::{HEAD_SIZE, InputKind, has_yaml_extension};
use walkdir::WalkDir;

use crate::report::{Log, Problem, Result, show};

/// What a command reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Shader,
    Text,
    ShaderOrDocument,
    Anything,
}

/// A file, or stdin.
#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// Its place in a folder that mirrors the inputs.
    pub relative: PathBuf,
    /// Whether it was found in a folder, not named.
    pub was_found: bool,
}

/// Whether `path` is `-`, for stdin or stdout.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `paths` are a folder or several files.
pub fn is_batch(paths: &[PathBuf]) -> bool {
    paths.len() > 1 || paths.iter().any(|path| !is_standard_stream(path) && path.is_dir())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

impl Input {
    /// The file at `path`, or stdin for `-`.
    pub fn named(path: &Path) -> Self {
        Self { path: path.into(), relative: path.file_name().unwrap_or_default().into(), was_found: false }
    }

    pub fn is_stdin(&self) -> bool {
        is_standard_stream(&self.path)
    }

    /// A log for messages about this input.
    pub fn log(&self) -> Log {
        Log::new(if self.is_stdin() { "<stdin>".into() } else { self.path.to_string_lossy().into() })
    }

    /// Whether a file that starts with `head` is worth reading on.
    pub fn is(&self, wanted: Wanted, head: &[u8]) -> bool {
        let kind = InputKind::of(head);
        // A folder's other text is not parsed in the hope that it is a document.
        let may_be_document = kind == InputKind::Text && (!self.was_found || has_yaml_extension(&self.path));
        match wanted {
            Wanted::Shader => kind.is_shader(),
            Wanted::Text => may_be_document,
            Wanted::ShaderOrDocument => kind.is_shader() || may_be_document,
            Wanted::Anything => true,
        }
    }

    /// The whole input if it is what is wanted. Otherwise only its start, which is enough for a
    /// library call to say what it is.
    pub fn read(&self, wanted: Wanted) -> Result<Vec<u8>> {
        let read = || {
            if self.is_stdin() {
                return self.read_from(io::stdin().lock(), 0, wanted);
            }
            let file = File::open(&self.path)?;
            self.read_from(&file, file.metadata()?.len(), wanted)
        };
        read().map_err(|error| Problem::new(format!("cannot read it: {error}")))
    }

    fn read_from(&self, mut source: impl Read, size: u64, wanted: Wanted) -> io::Result<Vec<u8>> {
        let too_large =
            || io::Error::other(format!("it is larger than the limit of {} GiB", INPUT_SIZE >> 30));
        let mut bytes = Vec::with_capacity(HEAD_SIZE);
        source.by_ref().take(HEAD_SIZE as u64).read_to_end(&mut bytes)?;
        if bytes.len() < HEAD_SIZE || !self.is(wanted, &bytes) {
            return Ok(bytes);
        }
        let size = usize::try_from(size).ok().filter(|&size| size <= INPUT_SIZE).ok_or_else(too_large)?;
        bytes.try_reserve_exact(size.saturating_sub(HEAD_SIZE))?;
        source.by_ref().take((INPUT_SIZE - HEAD_SIZE) as u64).read_to_end(&mut bytes)?;
        if bytes.len() == INPUT_SIZE && source.read(&mut [0])? > 0 {
            return Err(too_large());
        }
        Ok(bytes)
    }
}

/// All the inputs of a run, in a fixed order.
#[derive(Debug, Default)]
pub struct Inputs {
    pub files: Vec<Input>,
    /// Whether a folder or several files were named.
    pub is_batch: bool,
    /// How many pipes, devices and links to folders were found.
    pub others: usize,
    /// The folders that could not be listed.
    pub log: Log,
}

impl Inputs {
    /// The files that `paths` name or hold. A folder below them that is `output` is left out.
    pub fn gather(paths: &[PathBuf], output: Option<&Path>) -> Result<Self> {
        let single = |path: &Path| Ok(Self { files: vec![Input::named(path)], ..Self::default() });
        match paths {
            [] => return single(Path::new("-")),
            [path] if !is_batch(paths) => return single(path),
            _ if paths.iter().any(|path| is_standard_stream(path)) => {
                return Err(Problem::usage("stdin (`-`) cannot be one of several inputs"));
            }
            _ => {}
        }
        let folders: Vec<_> = paths.iter().map(|path| real_path(folder_of(path))).collect();
        let root = folders.iter().fold(folders[0].as_path(), |root, folder| {
            root.ancestors().find(|ancestor| folder.starts_with(ancestor)).unwrap_or(Path::new(""))
        });
        let output = output.map(real_path);
        let mut inputs = Self { is_batch: true, ..Self::default() };
        for (path, folder) in paths.iter().zip(&folders) {
            // On Windows, folders on two drives have no common root.
            let names = folder.strip_prefix(root).unwrap_or(folder).components();
            let mirror: PathBuf = names.filter(|name| matches!(name, Component::Normal(_))).collect();
            if path.is_dir() {
                let skipped = output.as_ref().and_then(|output| output.strip_prefix(folder).ok());
                inputs.walk(path, &mirror, skipped.map(|skipped| path.join(skipped)));
            } else {
                let input = Input::named(path);
                inputs.files.push(Input { relative: mirror.join(&input.relative), ..input });
            }
        }
        Ok(inputs)
    }

    fn walk(&mut self, folder: &Path, mirror: &Path, skipped: Option<PathBuf>) {
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| Some(entry.path()) != skipped.as_deref()) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.file_type().is_file() || entry.path().is_file() => {
                    let relative = mirror.join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
                    self.files.push(Input { path: entry.into_path(), relative, was_found: true });
                }
                Ok(_) => self.others += 1,
                Err(error) => {
                    let (path, cause) = (error.path().unwrap_or(folder), error.source().unwrap_or(&error));
                    self.log.error(Problem::new(format!("cannot list {}: {cause}", show(path))));
                }
            }
        }
    }
}

/// `path` if it is a folder, or else the folder that it is in.
fn folder_of(path: &Path) -> &Path {
    if path.is_dir() { path } else { parent_of(path) }
}

pub fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The one spelling of `path`, with links resolved as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.file_name() {
        Some(name) => real_path(parent_of(path)).join(name),
        None => path.into(),
    })
}
