//! `shaderbox check`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use shaderbox_container::display_path;
use shaderbox_container::inspect::{Finding, Severity, check, check_pipeline, fix, info};
use shaderbox_container::value::escape_controls;
use shaderbox_yaml::load;

use crate::files::{Destination, Inputs, Wanted, is_standard_stream, print, print_each};
use crate::render::{json_line, list};
use crate::report::{Log, Problem, Result, Status, count};

const EXAMPLES: &str = "\
This is not the DXIL validator, nor spirv-val: it compares what a shader states twice, and does not judge the code.

Examples:
  shaderbox check shaders/
  shaderbox check --pipeline vs.dxil ps.dxil
  shaderbox check --fix edited.yaml -o shader.dxil";

const NOT_A_VALIDATOR: &str =
    "This is not the DXIL validator or spirv-val: the code itself was not judged.\n";

/// Find where a shader contradicts itself, or its neighbours in a pipeline
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |it| it.requires("fix")), mut_arg("in_place", |it| it.requires("fix")))]
pub struct Arguments {
    /// Shaders or their YAML, or folders of them [default: stdin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also compare each stage's inputs with the outputs of the stage before
    #[arg(long, conflicts_with = "fix")]
    pipeline: bool,
    /// Compute the shader flags, SFI0, the signatures, PSV0 and the digests again from the program
    #[arg(long)]
    fix: bool,
    /// Print a line of JSON for each shader
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Serialize)]
struct Record<'a> {
    file: &'a str,
    ok: bool,
    findings: &'a [Finding],
    #[serde(skip_serializing_if = "Option::is_none")]
    mended: Option<&'a [Finding]>,
}

pub fn run(Arguments { files, pipeline, fix, json, destination }: Arguments) -> Result<Status> {
    if fix {
        let goes_to_stdout = destination.output.as_deref().is_none_or(is_standard_stream);
        if json && goes_to_stdout && !destination.in_place {
            return Err(Problem::usage("the JSON and the shader cannot share stdout; give -o or --in-place"));
        }
        return destination.edit(&files, |shader, log| mend(shader, json, log));
    }
    let has_reported = AtomicBool::new(false);
    let describe = |findings: &[Finding], log: &mut Log| {
        has_reported.store(true, Ordering::Relaxed);
        report(findings, json, log)
    };
    let status = match pipeline {
        true => run_pipeline(&files, describe)?,
        false => print_each(&files, "consistent", |shader, log| Ok(describe(&check(shader), log)))?,
    };
    if !json && has_reported.into_inner() {
        print(NOT_A_VALIDATOR)?;
    }
    Ok(status)
}

/// The findings of one file, which fail it if one is an error.
fn report(findings: &[Finding], json: bool, log: &mut Log) -> String {
    let ok = !findings.iter().any(Finding::is_error);
    if !ok {
        log.fail();
    }
    if json {
        return json_line(&Record { file: log.name(), ok, findings, mended: None });
    }
    let file = log.shown_name();
    let line = |finding: &Finding| {
        format!("{file}: {}: {}\n", finding.severity, escape_controls(&finding.to_string()))
    };
    let tally = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
        let number = findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| count(number, &severity.to_string()))
    });
    let verdict = if findings.is_empty() { "consistent".into() } else { list(tally) };
    findings.iter().map(line).chain([format!("{file}: {verdict}\n")]).collect()
}

fn run_pipeline(files: &[PathBuf], describe: impl Fn(&[Finding], &mut Log) -> String) -> Result<Status> {
    let Inputs { files, log, .. } = Inputs::gather(files, None)?;
    let mut status = log.print();
    let (mut infos, mut checked) = (Vec::new(), Vec::new());
    for input in files {
        let mut log = input.log();
        let inspected = input.read(Wanted::ShaderOrDocument).and_then(|bytes| {
            if input.was_found && !input.is(Wanted::ShaderOrDocument, &bytes) {
                return Ok(None);
            }
            let shader = load(&bytes)?;
            Ok(Some((info(&shader)?, check(&shader))))
        });
        match inspected {
            Ok(Some((info, findings))) => {
                infos.push(info);
                checked.push((log, findings));
            }
            Ok(None) => {}
            Err(problem) => {
                log.error(problem);
                status = status.max(log.print());
            }
        }
    }
    if status != Status::Success {
        return Ok(status);
    }
    if infos.len() < 2 {
        return Err(Problem::usage("--pipeline needs the shaders of at least two stages"));
    }
    for mismatch in check_pipeline(&infos)? {
        checked[mismatch.reader].1.push(mismatch.finding);
    }
    for (mut log, findings) in checked {
        print(&describe(&findings, &mut log))?;
        status = status.max(log.status());
    }
    Ok(status)
}

/// The mended shader, unless an error remains: it would come out signed, as if it were sound.
fn mend(shader: &[u8], json: bool, log: &mut Log) -> Result<Vec<u8>> {
    let fixed = fix(shader)?;
    let remaining = check(&fixed);
    let mut mended = if fixed == shader { Vec::new() } else { check(shader) };
    let left: HashSet<_> = remaining.iter().map(|finding| &finding.message).collect();
    mended.retain(|finding| !left.contains(&finding.message));
    let ok = !remaining.iter().any(Finding::is_error);
    if !ok {
        mended.clear();
    }
    if json {
        log.output = json_line(&Record { file: log.name(), ok, findings: &remaining, mended: Some(&mended) });
    } else {
        for finding in &mended {
            let message = finding
                .message
                .strip_prefix("is ")
                .map_or(finding.message.clone(), |rest| format!("was {rest}"));
            log.note(format_args!("mended {}: {message}", display_path(&finding.path)));
        }
        for finding in &remaining {
            match finding.severity {
                Severity::Error => log.error(Problem::new(finding)),
                Severity::Warning => log.warn(Problem::new(finding)),
                Severity::Note => log.note(finding),
            }
        }
    }
    if ok { Ok(fixed) } else { Err(Problem::new("nothing was written, since --fix cannot mend every error")) }
}
