//! Writes a file whole or not at all, or to stdout.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use shaderbox_yaml::{Dump, usual_extension};

use super::input::{is_standard_stream, parent_of};
use super::interrupt;
use crate::report::{Problem, Result, show};

/// How many links in a row are followed, as on Linux.
const LINK_DEPTH: usize = 40;

/// What is being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Text that is safe for a terminal.
    Text,
    Binary,
}

/// What goes into an output.
pub trait Product {
    fn write_to(&self, sink: &mut dyn Write) -> io::Result<()>;

    /// The extension that it gets where its input's name gives none.
    fn extension(&self) -> &'static str;
}

impl Product for [u8] {
    fn write_to(&self, sink: &mut dyn Write) -> io::Result<()> {
        sink.write_all(self)
    }

    fn extension(&self) -> &'static str {
        usual_extension(self)
    }
}

impl Product for Dump {
    fn write_to(&self, sink: &mut dyn Write) -> io::Result<()> {
        self.write_to(sink)
    }

    fn extension(&self) -> &'static str {
        "yaml"
    }
}

/// Writes text to stdout. Returns false if its reader has gone, which is no error.
pub fn print(text: &str) -> Result<bool> {
    write_stream(io::stdout().lock(), text.as_bytes(), Content::Text).map_err(cannot_write("stdout"))
}

/// Writes to the file `path`, or to stdout if there is none or it is `-`.
pub fn write_output(path: Option<&Path>, product: &(impl Product + ?Sized), content: Content) -> Result<()> {
    match path.filter(|path| !is_standard_stream(path)) {
        Some(path) => write_file(path, product, content, false).map_err(cannot_write(&show(path))),
        None => write_stream(io::stdout().lock(), product, content).map(drop).map_err(cannot_write("stdout")),
    }
}

/// Writes over an input. That may be the only copy, so the new one reaches the disk first.
pub fn write_in_place(path: &Path, bytes: &[u8]) -> Result<()> {
    write_file(path, bytes, Content::Binary, true).map_err(cannot_write("it"))
}

fn cannot_write(name: &str) -> impl Fn(io::Error) -> Problem {
    move |error| Problem::new(format!("cannot write to {name}: {error}"))
}

fn write_stream(
    mut stream: impl Write + IsTerminal,
    product: &(impl Product + ?Sized),
    content: Content,
) -> io::Result<bool> {
    if content == Content::Binary && stream.is_terminal() {
        return Err(io::Error::other("it is a terminal and the output is binary; give -o FILE or a pipe"));
    }
    match product.write_to(&mut stream).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        result => result.map(|()| true),
    }
}

fn write_file(
    path: &Path,
    product: &(impl Product + ?Sized),
    content: Content,
    durably: bool,
) -> io::Result<()> {
    match follow_links(path)? {
        Target::Stream(path) => {
            write_stream(OpenOptions::new().append(true).open(path)?, product, content).map(drop)
        }
        Target::File(path, old) => {
            if let Some(old) = &old {
                check_is_writable(&path, old)?;
            }
            interrupt::held_back(|| replace(&path, old.as_ref(), product, durably))
        }
    }
}

/// A rename would get past the file's own protection.
fn check_is_writable(path: &Path, metadata: &Metadata) -> io::Result<()> {
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    OpenOptions::new().write(true).open(path).map(drop)
}

pub fn is_null_device(path: &Path) -> bool {
    if cfg!(windows) { path.as_os_str().eq_ignore_ascii_case("NUL") } else { path == "/dev/null" }
}

/// Where an output's path leads.
enum Target {
    /// A pipe, a device or an open descriptor, which is written through.
    Stream(PathBuf),
    /// A name, and the file that has it now.
    File(PathBuf, Option<Metadata>),
}

fn follow_links(path: &Path) -> io::Result<Target> {
    // Windows has no metadata for its devices and pipes, such as `NUL`, but gives them this prefix.
    if cfg!(windows) && path::absolute(path)?.as_os_str().as_encoded_bytes().starts_with(br"\\.\") {
        return Ok(Target::Stream(path.into()));
    }
    let mut path = path.to_owned();
    for _ in 0..LINK_DEPTH {
        let found = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Target::File(path, None)),
            found => found?,
        };
        // `/dev/stdout` leads here: to what looks like a link on Linux, and like a file on macOS.
        let is_descriptor = parent_of(&path) == "/dev/fd" || found.is_symlink() && path.starts_with("/proc");
        if is_descriptor || !(found.is_file() || found.is_symlink()) {
            return Ok(Target::Stream(path));
        }
        if found.is_file() {
            return Ok(Target::File(path, Some(found)));
        }
        path = parent_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its links go round in a circle"))
}

fn replace(
    path: &Path,
    old: Option<&Metadata>,
    product: &(impl Product + ?Sized),
    durably: bool,
) -> io::Result<()> {
    let folder = parent_of(path);
    let create =
        || tempfile::Builder::new().prefix(".shaderbox").make_in(folder, |name| File::create_new(name));
    let mut new = match create() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| create())
        }
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Err(io::Error::other("its folder is read-only"))
        }
        created => created,
    }?;
    let file = new.as_file_mut();
    if let Some(old) = old {
        keep_owner(file, old);
        file.set_permissions(old.permissions())?;
    }
    product.write_to(file)?;
    if durably {
        file.sync_data()?;
    }
    new.persist(path)?;
    Ok(())
}

#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away, and others may still write theirs.
    let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
