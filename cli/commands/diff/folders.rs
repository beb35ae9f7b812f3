//! Compares two folders, and groups what it finds so that a person can read it.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use shaderbox_container::value::escape_controls;
use shaderbox_yaml::diff::{Finding, Kind, Options};
use shaderbox_yaml::has_yaml_extension;

use super::{Form, differ_line, finish, pair};
use crate::files::{Input, Inputs, SHADER_EXTENSIONS, THREADS, in_parallel};
use crate::render::json_line;
use crate::report::{Log, Result, Status, count, show};

/// How many added or removed files a report names, and how many lines of an example it shows.
const FILES_SHOWN: usize = 20;
const EXAMPLE_LINES: usize = 10;

type Files = BTreeMap<PathBuf, Input>;

/// The same field in several files.
struct Group {
    files: usize,
    example: String,
}

#[derive(Serialize)]
struct Changed {
    old: String,
    new: String,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Json<'a> {
    equal: bool,
    removed: Vec<String>,
    added: Vec<String>,
    changed: Vec<Changed>,
    ignored: &'a BTreeMap<String, usize>,
}

pub fn compare(old: &Path, new: &Path, options: &Options, form: Form) -> Result<Status> {
    let list = |folder: &Path| -> Result<(Files, bool)> {
        let Inputs { files, log, .. } = Inputs::gather(&[folder.to_owned()], None)?;
        Ok((
            files.into_iter().map(|file| (file.relative.clone(), file)).collect(),
            log.print() != Status::Success,
        ))
    };
    let (old_listing, new_listing) = THREADS.join(|| list(old), || list(new));
    let ((mut removed, old_trouble), (mut added, new_trouble)) = (old_listing?, new_listing?);
    let pairs = take_pairs(&mut removed, &mut added);

    let (mut groups, mut ignored) = (BTreeMap::new(), BTreeMap::<String, usize>::new());
    let (mut changed, mut lines, mut differing, mut failed) = (Vec::new(), String::new(), 0, 0);
    let results = in_parallel(&pairs, |[old, new]| pair::compare([old, new], options));
    for ([old, new], result) in pairs.iter().zip(results) {
        let Ok(diff) = result.map_err(Log::print) else {
            failed += 1;
            continue;
        };
        differing += usize::from(!diff.is_empty());
        diff.ignored.iter().for_each(|(what, count)| *ignored.entry(what.clone()).or_default() += count);
        match form {
            _ if diff.is_empty() => {}
            Form::Report => add_to_groups(&mut groups, &new.relative, &diff.findings),
            Form::Brief => lines += &differ_line(old, new),
            Form::Json => changed.push(Changed { old: name(old), new: name(new), findings: diff.findings }),
        }
    }

    let is_troubled = old_trouble || new_trouble || failed > 0;
    let equal = differing + removed.len() + added.len() == 0 && !is_troubled;
    let shown = if form == Form::Brief { usize::MAX } else { FILES_SHOWN };
    let mut text = only_in(old, &removed, shown) + &only_in(new, &added, shown) + &lines + &report(groups);
    if form == Form::Json {
        let [removed, added] = [removed, added].map(|files| files.values().map(name).collect());
        text = json_line(&Json { equal, removed, added, changed, ignored: &ignored });
    } else if form == Form::Report && !text.is_empty() {
        let same = pairs.len() - differing - failed;
        let _ = writeln!(
            text,
            "{differing} changed, {} added, {} removed, {same} equal",
            added.len(),
            removed.len()
        );
    }
    finish(&text, equal, &ignored).map(|status| if is_troubled { Status::Trouble } else { status })
}

fn name(file: &Input) -> String {
    file.relative.to_string_lossy().into_owned()
}

/// Takes out the files of equal names, and then each document with the binary that it is named after.
fn take_pairs(old: &mut Files, new: &mut Files) -> Vec<[Input; 2]> {
    let mut pairs = Vec::new();
    let same = |name: &Path| vec![name.to_owned()];
    let binaries = |name: &Path| match name.with_extension("") {
        _ if !has_yaml_extension(name) => Vec::new(),
        stem if stem.extension().is_some() => vec![stem],
        stem => SHADER_EXTENSIONS.iter().map(|it| stem.with_extension(it)).chain([stem.clone()]).collect(),
    };
    pairs.extend(take(old, new, same));
    pairs.extend(take(old, new, binaries));
    pairs.extend(take(new, old, binaries).into_iter().map(|[new, old]| [old, new]));
    pairs.sort_by(|a, b| a[0].relative.cmp(&b[0].relative));
    pairs
}

fn take(own: &mut Files, others: &mut Files, candidates: impl Fn(&Path) -> Vec<PathBuf>) -> Vec<[Input; 2]> {
    let mut pairs = Vec::new();
    for (name, file) in std::mem::take(own) {
        match candidates(&name).iter().find_map(|candidate| others.remove(candidate)) {
            Some(other) => pairs.push([file, other]),
            None => drop(own.insert(name, file)),
        }
    }
    pairs
}

fn only_in(folder: &Path, files: &Files, most: usize) -> String {
    let line = |what: String| format!("Only in {}: {what}\n", show(folder));
    let more = files.len().checked_sub(most).filter(|&more| more > 0);
    let more = more.map(|more| line(format!("{more} more, which --brief lists")));
    files.keys().take(most).map(|name| line(show(name))).chain(more).collect()
}

fn add_to_groups(groups: &mut BTreeMap<(Kind, String), Group>, file: &Path, findings: &[Finding]) {
    let mut counted = HashSet::new();
    for finding in findings {
        let key = (finding.kind, finding.general_path());
        if counted.insert(key.clone()) {
            let group =
                groups.entry(key).or_insert_with(|| Group { files: 0, example: example(file, finding) });
            group.files += 1;
        }
    }
}

fn example(file: &Path, finding: &Finding) -> String {
    let text = finding.to_string();
    let cut = text.lines().nth(EXAMPLE_LINES).map(|_| " ...");
    let lines: Vec<_> = text.lines().take(EXAMPLE_LINES).chain(cut).collect();
    format!("  {}: {}\n", show(file), lines.join("\n"))
}

fn report(groups: BTreeMap<(Kind, String), Group>) -> String {
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|((kind, _), group)| (*kind, std::cmp::Reverse(group.files)));
    let entry = |((_, path), group): &((Kind, String), Group)| {
        format!("{}: {}\n{}", escape_controls(path), count(group.files, "file"), group.example)
    };
    groups.iter().map(entry).collect()
}
