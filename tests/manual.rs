//! Runs what the README and `docs/` show, each page in a [`Sandbox`] of its own.
//!
//! - In a `console` block, each `$ ` line runs. Output shown under it must match, where a line of
//!   `...` stands for any lines. A command with none shown must succeed.
//! - A `yaml` block that starts with `--- !` must build.
//! - `<!-- file: NAME -->` above a block saves it for the commands that follow.
//! - `<!-- needs: TOOLS -->` above a block leaves it to the test that has outside tools.
//! - A `sh` block holds `cargo` commands, which `.ci/manual` runs.

use std::path::Path;

use crate::support::{Sandbox, files_in, for_each_file, in_repository};

struct Block<'a> {
    above: &'a str,
    language: &'a str,
    lines: Vec<&'a str>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut above, mut lines) = (Vec::new(), "", page.lines());
    while let Some(line) = lines.next() {
        if let Some(language) = line.strip_prefix("```") {
            blocks.push(Block {
                above,
                language,
                lines: lines.by_ref().take_while(|line| *line != "```").collect(),
            });
        }
        above = if line.is_empty() { above } else { line };
    }
    blocks
}

fn matches(shown: &[&str], output: &[&str]) -> bool {
    match (shown.split_first(), output.split_first()) {
        (Some((line, rest)), _) if line.trim() == "..." => {
            (0..=output.len()).any(|skip| matches(rest, &output[skip..]))
        }
        (Some((a, shown)), Some((b, output))) => a.trim_end() == b.trim_end() && matches(shown, output),
        (a, b) => a.is_none() && b.is_none(),
    }
}

fn run_console(sandbox: &Sandbox, lines: &[&str]) {
    for lines in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
        let (command, shown) =
            lines.split_at(1 + lines.iter().take_while(|line| line.ends_with('\\')).count());
        let command = command.join("\n");
        let (status, output) = sandbox.shell(command.strip_prefix("$ ").expect("a block starts with `$ `"));
        let is_right =
            if shown.is_empty() { status == 0 } else { matches(shown, &Vec::from_iter(output.lines())) };
        assert!(is_right, "{command}\nexits with {status} and prints:\n{output}");
    }
}

fn check(with_outside_tools: bool) {
    let mut pages = files_in(&in_repository("docs"), |_| true);
    pages.extend(files_in(&in_repository("README.md"), |_| true));
    for_each_file(&pages, |page: &Path| {
        let (sandbox, text) = (Sandbox::new(), std::fs::read_to_string(page).unwrap());
        for Block { above, language, lines } in blocks(&text) {
            let content = lines.join("\n") + "\n";
            if let Some(name) = above.strip_prefix("<!-- file: ") {
                sandbox.write(name.trim_end_matches(" -->"), &content);
            } else if language == "console" && (with_outside_tools || !above.starts_with("<!-- needs: ")) {
                run_console(&sandbox, &lines);
            } else if language == "sh" {
                assert!(lines.iter().all(|line| line.contains("cargo ")), "no test runs:\n{content}");
            } else if language == "yaml" && content.starts_with("--- !") && !content.contains("...\n") {
                shaderbox_yaml::from_yaml(&content).unwrap_or_else(|error| panic!("{error}, in:\n{content}"));
            }
        }
    });
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn the_manuals_commands_print_what_it_shows() {
    check(false);
}

#[test]
#[ignore = "needs clang, FileCheck, git and the other judges"]
fn the_manuals_commands_work_with_outside_tools() {
    check(true);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn each_commands_help_has_examples_that_it_takes() {
    let sandbox = Sandbox::new();
    let (_, overview) = sandbox.shell("shaderbox --help");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let subcommands: Vec<_> = names.map(|name| format!("shaderbox {name}")).collect();
    assert!(subcommands.len() > 1, "{overview}");
    for command in subcommands.iter().map(String::as_str).chain(["dxc2yaml", "yaml2dxc"]) {
        let (_, help) = sandbox.shell(&format!("{command} --help"));
        let lines = help.lines().skip_while(|line| *line != "Examples:").map(str::trim_start);
        let examples: Vec<_> = lines.filter(|line| line.starts_with(command)).collect();
        assert!(!examples.is_empty(), "{command} has no examples");
        for example in examples {
            // A remark follows after two spaces. The files are absent, so only the command line is judged.
            let own = ["  ", " | ", " > "].iter().fold(example, |line, end| line.split(end).next().unwrap());
            let (_, output) = sandbox.shell(own);
            assert!(!output.contains("try '--help'"), "{example}\n{output}");
        }
    }
}
