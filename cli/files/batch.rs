//! Works through the inputs on all cores, and reports on them in their order.

use std::path::PathBuf;

use super::input::{Input, Inputs, Wanted, has_extension};
use super::output::print;
use super::parallel::in_parallel;
use super::plan::SHADER_EXTENSIONS;
use crate::report::{Log, Problem, Result, Status, Unsuited, count, to_stderr};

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
        let status = report(log)?;
        return result.ok().map(consume).transpose().map(|_| status);
    }
    let mut status = inputs.log.print();
    let (mut succeeded, mut failed, mut others, mut spirv) = (0, 0, inputs.others, 0);
    for (result, log) in in_parallel(&inputs.files, run) {
        match (&result, log.status()) {
            (Err(Some(Unsuited::NotAShader)), _) => others += 1,
            (Err(Some(Unsuited::Spirv)), _) => spirv += 1,
            (_, Status::Success) => succeeded += 1,
            _ => failed += 1,
        }
        status = status.max(report(log)?);
        if result.ok().map(&mut consume).transpose()? == Some(false) {
            return Ok(status);
        }
    }
    let rest = [(failed, "failed"), (others, "passed over as not shaders"), (spirv, "passed over as SPIR-V")];
    let rest: String = rest
        .iter()
        .filter(|(files, _)| *files > 0)
        .map(|(files, fate)| format!(", {files} {fate}"))
        .collect();
    to_stderr(&format!("{} {done}{rest}\n", count(succeeded, "file")));
    if succeeded + failed == 0 && inputs.files.iter().any(|input| !input.was_found) {
        return Err(Problem::new("none of the files named is for this command; give one alone to learn why"));
    }
    Ok(status)
}

fn report(log: Log) -> Result<Status> {
    if !log.output.is_empty() {
        print(&log.output)?;
    }
    Ok(log.print())
}

/// The result; or else why the file was passed over, unless the log has an error.
fn run_one<T>(
    input: &Input,
    wanted: Wanted,
    may_pass_over: bool,
    work: impl Fn(&Input, &[u8], &mut Log) -> Result<T>,
) -> (Result<T, Option<Unsuited>>, Log) {
    let mut log = input.log();
    let result = input.read(wanted).and_then(|bytes| {
        let is_suspect = wanted != Wanted::Text && has_extension(&input.path, &SHADER_EXTENSIONS);
        if may_pass_over && !input.is(wanted, &bytes) {
            if is_suspect {
                log.warn(Problem::new("passed over: in spite of its name, it is not a compiled shader"));
            }
            return Err(Problem::wrong_input("not a shader"));
        }
        work(input, &bytes, &mut log)
    });
    let result = result.map_err(|problem| {
        let unsuited = problem.unsuited().filter(|_| may_pass_over);
        if unsuited.is_none() {
            log.error(problem);
        }
        unsuited
    });
    (result, log)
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
