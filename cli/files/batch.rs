//! Works through the inputs on all cores, and reports on them in their order.

use std::path::PathBuf;

use super::input::{Input, Inputs, Wanted, has_extension};
use super::output::print;
use super::parallel::in_parallel;
use super::plan::SHADER_EXTENSIONS;
use crate::report::{Log, Problem, Result, Status, count, to_stderr};

/// Runs `work` on the bytes of each input, and `consume` on the results, until that returns false.
/// `done` is the summary's word for a file that went well.
pub fn for_each<T: Send>(
    inputs: Inputs,
    wanted: Wanted,
    done: &str,
    work: impl Fn(&Input, &[u8], &mut Log) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<bool>,
) -> Result<Status> {
    let run = |input: &Input| run_one(input, wanted, inputs.is_batch, &work);
    if let ([input], false) = (inputs.files.as_slice(), inputs.is_batch) {
        let (result, log) = run(input);
        let status = log.print();
        return result.map(consume).transpose().map(|_| status);
    }
    let mut status = inputs.log.print();
    let (mut succeeded, mut failed, mut passed_over) = (0, 0, inputs.others);
    for (result, log) in in_parallel(&inputs.files, run) {
        match (&result, log.status()) {
            (None, Status::Success) => passed_over += 1,
            (_, Status::Success) => succeeded += 1,
            _ => failed += 1,
        }
        status = status.max(log.print());
        if result.map(&mut consume).transpose()? == Some(false) {
            return Ok(status);
        }
    }
    to_stderr(&summary(format!("{} {done}", count(succeeded, "file")), failed, passed_over));
    if succeeded + failed == 0 && inputs.files.iter().any(|input| !input.was_found) {
        return Err(Problem::new("none of the files named is for this command; give one alone to learn why"));
    }
    Ok(status)
}

/// No result and no error in the log means that the file was passed over.
fn run_one<T>(
    input: &Input,
    wanted: Wanted,
    may_pass_over: bool,
    work: impl Fn(&Input, &[u8], &mut Log) -> Result<T>,
) -> (Option<T>, Log) {
    let mut log = input.log();
    let result = input.read(wanted).and_then(|bytes| {
        let is_suspect = wanted != Wanted::Text && has_extension(&input.path, &SHADER_EXTENSIONS);
        if may_pass_over && !input.is(wanted, &bytes) {
            if is_suspect {
                log.warn(Problem::new("passed over: in spite of its name, it is not a compiled shader"));
            }
            return Ok(None);
        }
        work(input, &bytes, &mut log).map(Some)
    });
    let result = result.unwrap_or_else(|problem| {
        if !(may_pass_over && problem.is_wrong_input()) {
            log.error(problem);
        }
        None
    });
    (result, log)
}

fn summary(mut line: String, failed: usize, passed_over: usize) -> String {
    if failed > 0 {
        line += &format!(", {failed} failed");
    }
    if passed_over > 0 {
        line += &format!(", {passed_over} passed over as not shaders");
    }
    line + "\n"
}

/// Prints the text that `describe` gives for each shader among `paths`, binary or YAML.
pub fn print_each(
    paths: &[PathBuf],
    done: &str,
    describe: impl Fn(&[u8], &mut Log) -> Result<String> + Sync,
) -> Result<Status> {
    let work = |_: &Input, bytes: &[u8], log: &mut Log| describe(&shaderbox_yaml::load(bytes)?, log);
    for_each(Inputs::gather(paths, None)?, Wanted::ShaderOrDocument, done, work, |text| print(&text))
}
