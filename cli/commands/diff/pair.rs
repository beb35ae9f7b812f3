//! Compares two files.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader};

use shaderbox_yaml::diff::{Diff, Options, diff};
use shaderbox_yaml::{ErrorKind, InputKind, load};

use crate::files::{Input, Wanted};
use crate::report::{Log, Problem};

const BUFFER_SIZE: usize = 64 << 10;

/// Files found in folders may be anything. What fails gives the log that says why.
pub fn compare(sides: [&Input; 2], options: &Options) -> Result<Diff, Log> {
    if are_identical(sides).unwrap_or(false) {
        return Ok(Diff::default());
    }
    let trouble = |side: usize, problem: Problem| {
        let mut log = sides[side].log();
        log.error(problem.trouble());
        log
    };
    let read = |side: usize| sides[side].read(Wanted::Anything).map_err(|problem| trouble(side, problem));
    let files = [read(0)?, read(1)?];
    let is_shader = files.each_ref().map(|file| InputKind::of(file).is_shader());
    // Each is built here, so that an error names its file. None is no shader.
    let shader = |side: usize| match sides[side].is(Wanted::ShaderOrDocument, &files[side]) {
        false if sides[side].was_found => Ok(None),
        false if is_shader[1 - side] => Ok(Some(Cow::Borrowed(files[side].as_slice()))),
        _ => match load(&files[side]) {
            Err(error) if error.kind() == ErrorKind::WrongInput && sides[side].was_found => Ok(None),
            // Git gives an empty file for the side that lacks one.
            Err(_) if files[side].is_empty() => Ok(None),
            result => result.map(Some).map_err(|error| trouble(side, error.into())),
        },
    };
    match (shader(0)?, shader(1)?) {
        (Some(old), Some(new)) => diff(&old, &new, options).map_err(|error| trouble(0, error.into())),
        _ => Ok(Diff::of_bytes(&files[0], &files[1])),
    }
}

/// Most pairs are equal, and telling that needs neither file in memory.
fn are_identical(sides: [&Input; 2]) -> io::Result<bool> {
    if sides.iter().any(|side| side.is_stdin()) {
        return Ok(false);
    }
    let (old, new) = (sides[0].path.metadata()?, sides[1].path.metadata()?);
    if !(old.is_file() && new.is_file() && old.len() == new.len()) {
        return Ok(false);
    }
    let open = |side: &Input| File::open(&side.path).map(|file| BufReader::with_capacity(BUFFER_SIZE, file));
    let (mut old, mut new) = (open(sides[0])?, open(sides[1])?);
    loop {
        let (a, b) = (old.fill_buf()?, new.fill_buf()?);
        let length = a.len().min(b.len());
        if length == 0 || a[..length] != b[..length] {
            return Ok(a.is_empty() && b.is_empty());
        }
        old.consume(length);
        new.consume(length);
    }
}
