//! Compares a shader with a golden file, in a test.

use std::path::Path;
use std::{env, fs, io};

use zerocopy::{Immutable, IntoBytes};

use crate::diff::{Options, diff};
use crate::{InputKind, from_yaml, has_yaml_extension, rewrite, to_yaml};

const BLESS: &str = "SHADERBOX_BLESS";

/// How many lines of findings a failure shows.
const LINES_SHOWN: usize = 200;

/// Asserts that `actual`, as bytes or SPIR-V words, equals the binary or YAML file at `golden`.
///
/// With `SHADERBOX_BLESS=1` in the environment, a file that is missing or differs is written
/// instead: as YAML if it is YAML or its name ends in `.yaml` or `.yml`.
///
/// # Panics
/// With the findings, if there are any; and if the file is missing or is no shader.
///
/// ```no_run
/// use shaderbox_yaml::{assert_golden, diff::Options};
///
/// let words: Vec<u32> = vec![0x0723_0203, 0x0001_0000, 0, 1, 0];
/// assert_golden(&words, "tests/golden/empty.spv.yaml", &Options::ignoring("producer")?);
/// # Ok::<(), shaderbox_yaml::Error>(())
/// ```
#[track_caller]
pub fn assert_golden<T: IntoBytes + Immutable>(actual: &[T], golden: impl AsRef<Path>, options: &Options) {
    let (golden, may_bless) = (golden.as_ref(), env::var_os(BLESS).is_some_and(|value| value == "1"));
    if let Err(failure) = check(actual.as_bytes(), golden, options, may_bless) {
        panic!("{}: {failure}", golden.display());
    }
}

fn check(
    actual: &[u8],
    golden: &Path,
    options: &Options,
    may_bless: bool,
) -> Result<(), Box<dyn std::error::Error>> {
    if !InputKind::of(actual).is_shader() {
        return Err(format!("the actual value is {}", crate::kind::not_a_shader(actual)).into());
    }
    let expected = match fs::read(golden) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    let document = expected.as_deref().filter(|file| InputKind::of(file) == InputKind::Text);
    let built = document.map(from_yaml).transpose()?;
    let failure = match built.as_ref().or(expected.as_ref()) {
        Some(expected) => match diff(expected, actual, options)? {
            found if found.is_empty() => return Ok(()),
            found => format!("the shader differs (golden -> actual):\n{}", first_lines(&found.to_string())),
        },
        None => "the golden file is missing. ".to_owned(),
    };
    if !may_bless {
        return Err(format!("{failure}{BLESS}=1 writes it.").into());
    }
    let blessed = match document.zip(built) {
        Some((yaml, old)) => rewrite(yaml, &old, actual)?.into_bytes(),
        None if has_yaml_extension(golden) => to_yaml(actual)?.into_bytes(),
        None => actual.to_vec(),
    };
    golden.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(golden, blessed)?)
}

fn first_lines(text: &str) -> String {
    let mut lines = text.split_inclusive('\n');
    let shown: String = lines.by_ref().take(LINES_SHOWN).collect();
    if lines.next().is_some() { shown + "...\n" } else { shown }
}
