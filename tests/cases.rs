//! Each file in `cases/` is a test. Its `RUN:` lines go to `sh` in a [`Sandbox`], with `%s` for the
//! file and `%t` for a free name. What they print, and any exit status but 0, must equal the
//! `.out` file beside it. Those in `cases/judged/` use outside tools.

use std::fs;
use std::path::Path;

use crate::support::{Sandbox, files_in, for_each_file, in_repository, is_set, text};

fn transcript(case: &Path) -> String {
    let (sandbox, name, source) = (Sandbox::new(), case.file_name().unwrap(), fs::read(case).unwrap());
    sandbox.write(name, &source);
    let mut transcript = String::new();
    for line in text(&source).lines().filter_map(|line| Some(line.split_once("RUN:")?.1.trim())) {
        let line = line.replace("%s", name.to_str().unwrap()).replace("%t", "out");
        let (status, output) = sandbox.shell(&line);
        transcript += &format!("$ {line}\n{output}");
        if status != 0 {
            transcript += &format!("[exit {status}]\n");
        }
    }
    assert!(!transcript.is_empty(), "it has no RUN line");
    transcript
}

fn check(judged: bool) {
    let is_case = |path: &Path| {
        path.extension().is_none_or(|extension| extension != "out")
            && path.starts_with(in_repository("tests/cases/judged")) == judged
    };
    for_each_file(&files_in(&in_repository("tests/cases"), is_case), |case| {
        let (actual, golden) = (transcript(case), case.with_added_extension("out"));
        if is_set("SHADERBOX_BLESS") {
            fs::write(&golden, &actual).unwrap();
        }
        let expected = fs::read_to_string(&golden).expect("SHADERBOX_BLESS=1 writes the expected output");
        let line = actual.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
        let from = |text: &str| text.lines().skip(line).take(10).collect::<Vec<_>>().join("\n");
        assert!(
            actual == expected,
            "from line {}:\n{}\nand not:\n{}",
            line + 1,
            from(&actual),
            from(&expected)
        );
    });
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn each_case_prints_what_is_expected() {
    check(false);
}

#[test]
#[ignore = "needs the outside judges"]
fn each_judged_case_prints_what_is_expected() {
    check(true);
}
