//! `shaderbox diff`.

mod folders;
mod pair;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anstream::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use shaderbox_yaml::diff::{Diff, Ignore, Options, Pattern};

use crate::files::{Input, print};
use crate::render::json_line;
use crate::report::{Problem, Result, Status, to_stderr};

const EXAMPLES: &str = "\
Exits with 0 if the two are equal, 1 if they differ and 2 on trouble.

Examples:
  shaderbox diff old.dxil new.dxil
  shaderbox diff golden.yaml actual.spv --ignore ids,producer
  shaderbox diff build1/ build2/ --ignore debug,digest
  shaderbox diff a.dxil b.dxil --only PSV0,RTS0 --json";

/// Say which fields of two shaders, or two folders of them, differ
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A shader, its YAML, or a folder
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The one to compare it with
    #[arg(value_name = "B")]
    new: PathBuf,
    /// Leave out digest, debug, producer, layout, ids, a part, or a field such as PSV0.Resources[2].Space
    #[arg(long, value_name = "WHAT", value_delimiter = ',', verbatim_doc_comment)]
    ignore: Vec<Ignore>,
    /// Compare only these parts or fields
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Pattern>,
    /// Name only the files that differ
    #[arg(short = 'q', long)]
    brief: bool,
    /// Print JSON
    #[arg(long, conflicts_with = "brief")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Report,
    Brief,
    Json,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let Arguments { old, new, ignore, only, brief, json } = arguments;
    let options = Options { ignore, only };
    let form = match (brief, json) {
        (true, _) => Form::Brief,
        (_, true) => Form::Json,
        _ => Form::Report,
    };
    // As in diff(1), a folder beside a file stands for its file of that name.
    let within = |folder: &Path, file: &Path| folder.join(file.file_name().unwrap_or_default());
    let result = match (old.is_dir(), new.is_dir()) {
        (true, true) => folders::compare(&old, &new, &options, form),
        (true, false) => files([&within(&old, &new), &new], &options, form),
        (false, true) => files([&old, &within(&new, &old)], &options, form),
        (false, false) => files([&old, &new], &options, form),
    };
    result.map_err(Problem::trouble)
}

fn files(paths: [&Path; 2], options: &Options, form: Form) -> Result<Status> {
    #[derive(Serialize)]
    struct Json<'a> {
        equal: bool,
        #[serde(flatten)]
        diff: &'a Diff,
    }

    let [old, new] = paths.map(Input::named);
    if old.is_stdin() && new.is_stdin() {
        return Err(Problem::usage("only one side can be stdin"));
    }
    let diff = match pair::compare([&old, &new], options) {
        Ok(diff) => diff,
        Err(log) => return Ok(log.print()),
    };
    let text = match form {
        Form::Json => json_line(&Json { equal: diff.is_empty(), diff: &diff }),
        Form::Brief if !diff.is_empty() => differ_line(&old, &new),
        _ => diff.to_string(),
    };
    finish(&text, diff.is_empty(), &diff.ignored)
}

fn differ_line(old: &Input, new: &Input) -> String {
    format!("Files {} and {} differ\n", old.log().shown_name(), new.log().shown_name())
}

fn finish(text: &str, is_equal: bool, ignored: &BTreeMap<String, usize>) -> Result<Status> {
    // This also turns on escape codes in a Windows console.
    let has_colour = anstream::stdout().current_choice() == ColorChoice::AlwaysAnsi;
    print(&if has_colour { coloured(text) } else { text.into() })?;
    if !ignored.is_empty() {
        let counts: Vec<_> = ignored.iter().map(|(what, count)| format!("{count} {what}")).collect();
        to_stderr(&format!("ignored: {}\n", counts.join(", ")));
    }
    Ok(if is_equal { Status::Success } else { Status::Failure })
}

fn coloured(text: &str) -> String {
    let colour = |line: &str| {
        let style = match line.as_bytes().first() {
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            Some(b' ' | b'{') | None => Style::new(),
            _ if line.ends_with("(follows)") => Style::new().dimmed(),
            _ => Style::new().bold(),
        };
        format!("{style}{line}{style:#}\n")
    };
    text.lines().map(colour).collect()
}
