//! The tests of the four changes to LLVM that define the DXIL lowering, read from their patches.

use std::fs;
use std::path::Path;

use crate::support::{DXC2YAML, SHADERBOX, stdout_of, text};

/// The hunks that a change has for `file`, as the new text of each.
fn hunks(change: &str, file: &str) -> Vec<String> {
    let shared =
        std::env::var_os("SHADERBOX_SHARED").expect("SHADERBOX_SHARED names the folder with `seeds`");
    let patch = fs::read_to_string(Path::new(&shared).join("seeds").join(change)).unwrap();
    let lines = patch.lines().skip_while(|line| !(line.starts_with("+++ ") && line.ends_with(file))).skip(1);
    let is_after =
        |line: &str| ["diff --git", ">From", "```", "[truncated]"].iter().any(|it| line.starts_with(it));
    let lines: Vec<_> = lines.take_while(|line| !is_after(line)).collect();
    let new_text = |hunk: &[&str]| {
        let kept = hunk.iter().filter(|line| !line.starts_with('-'));
        kept.flat_map(|line| [line.trim_start_matches('+'), "\n"]).collect()
    };
    let hunks: Vec<_> = lines.split(|line| line.starts_with("@@")).skip(1).map(new_text).collect();
    assert!(!hunks.is_empty(), "{change} does not change {file}");
    hunks
}

fn replaced(text: &str, pairs: &[(&str, &str)]) -> String {
    pairs.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
}

/// Two opcodes were corrected after these changes.
const OPCODES: &[(&str, &str)] = &[("(i32 217,", "(i32 216,"), ("(i32 218,", "(i32 217,")];

fn lower(input: &str, model: &str, emit: &str, last_pass: &str) -> String {
    let triple = format!("dxil-pc-shadermodel{model}-compute");
    let arguments = ["lower", "--triple", &triple, "--emit", emit, "--stop-after", last_pass];
    text(&stdout_of(SHADERBOX, &arguments, input.as_bytes()))
}

fn file_check(checks: &str, prefixes: &str, output: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, checks).unwrap();
    stdout_of("FileCheck", &[file.path().to_str().unwrap(), "--check-prefixes", prefixes], output);
}

#[test]
#[ignore = "needs SHADERBOX_SHARED and FileCheck"]
fn the_resource_map_stays_true() {
    let input = hunks("000_4f625e403a816712.txt", "dx-resource-map.ll").concat();
    let accidents = [
        ("%uav11", "%uav1"),
        ("%data02", "%data0"),
        ("float %9, float %10, float %11, float %12", "{{(float %[0-9]+, ){3}float %[0-9]+}}"),
        ("TypedBuffer_v4f32_1_0_0t(i32 3", "TypedBuffer_f32_1_0(i32 3"),
        (".v4f32.tdx.TypedBuffer_v4f32_1_0_0t(", "("),
        (".tdx.TypedBuffer_v4f32_1_0_0t.v4f32(", "("),
    ];
    let checks = replaced(&replaced(&input, OPCODES), &accidents);
    for (model, prefixes) in [("6.6", "CHECK,CHECK_SM66"), ("6.2", "CHECK,CHECK_SM62")] {
        let maps = ["input", "op-lower"].map(|pass| lower(&input, model, "resources", pass));
        file_check(&checks, prefixes, maps.concat().as_bytes());
    }
}

#[test]
#[ignore = "needs SHADERBOX_SHARED and FileCheck"]
fn psv0_has_a_row_for_each_binding() {
    let input = hunks("001_75dee09dd7bf71f1.txt", "PSVResources.ll").concat();
    // A later commit of the change spells the flags so.
    let checks = input.replace("Flags: 0", "Flags:\n; DXC: UsedByAtomic64: false");
    let shader = stdout_of(SHADERBOX, &["lower"], input.as_bytes());
    file_check(&checks, "DXC", &stdout_of(DXC2YAML, &["--llvm"], &shader));
}

#[test]
#[ignore = "needs SHADERBOX_SHARED and FileCheck"]
fn handles_keep_their_names() {
    let code = hunks("002_b95ead0d35a2ab0f.txt", "CreateHandleFromBinding.ll").concat();
    let (code, _discussion) = code.split_once("ret void").unwrap();
    let input = format!("define void @test(i32 %typed3_ix) {{\n{code}ret void\n}}\n");
    let output = lower(&input, "6.6", "ir", "op-lower");
    file_check(&replaced(code, OPCODES), "CHECK", output.as_bytes());
    for name in ["typed0", "typed1", "typed2", "struct0", "byteaddr0", "typed3"] {
        assert!(output.contains(&format!("%{name} = call %dx.types.Handle @dx.op.createHandleFromBinding")));
        assert!(output.contains(&format!("%{name}_annot = call %dx.types.Handle @dx.op.annotateHandle")));
    }
}

/// A hunk's whole calls and extracts as a function, with a handle and arguments for what it lacks.
fn function_of(hunk: &str, number: usize) -> String {
    let code: Vec<_> = hunk.lines().map(str::trim).filter(|line| !line.starts_with(';')).collect();
    let statements = code.chunk_by(|_, next| next.starts_with("target(") || next.starts_with(['@', 'i']));
    let is_kept = |it: &String| {
        let is_whole_call = it.contains("call") && it.contains("@llvm.dx") && it.ends_with(')');
        (is_whole_call && !it.starts_with("%buffer")) || it.contains("%check")
    };
    let mut code: Vec<_> = statements.map(|lines| lines.join(" ")).filter(is_kept).collect();
    let all = code.concat();
    if let Some(end) = all.find(" %buffer") {
        let handle = &all[all[..end].rfind("target(").unwrap()..end];
        let make = "@llvm.dx.handle.fromBinding.tdx";
        code.insert(
            0,
            format!("%buffer = call {handle} {make}{number}(i32 0, i32 0, i32 1, i32 0, i1 false)"),
        );
    }
    code.extend(all.contains("%check").then(|| "call void @check_user(i1 %check)".into()));
    let data = all.find(" %data)").map_or("i1", |end| &all[all[..end].rfind('<').unwrap()..end]);
    format!(
        "define void @f{number}(i32 %index, i32 %bufindex, {data} %data) {{\n{}\nret void\n}}\n",
        code.join("\n")
    )
}

#[test]
#[ignore = "needs SHADERBOX_SHARED and FileCheck"]
fn calls_carry_their_attributes() {
    for (file, model) in [("BufferLoad.ll", "6.6"), ("BufferStore.ll", "6.6"), ("CreateHandle.ll", "6.0")] {
        let hunks = hunks("003_a88166a6dab19ab8.txt", file);
        let mut input: String =
            hunks.iter().zip(0..).map(|(hunk, number)| function_of(hunk, number)).collect();
        input += "declare void @check_user(i1)\n";
        let all = hunks.concat();
        let is_about_calls =
            |line: &&str| line.contains("CHECK:") && (line.contains("@dx.op") || line.contains("attributes"));
        let mut checks = all.lines().filter(is_about_calls).collect::<Vec<_>>().join("\n");
        // These are defined by lines that the hunks leave out.
        for variable in ["HANDLE", "STATUS", "DATA0_0", "DATA0_1", "DATA0_2", "DATA0_3"] {
            checks = checks.replace(&format!("[[{variable}]]"), "{{%[^,)]+}}");
        }
        if file == "CreateHandle.ll" {
            // The patch is cut short before the two last views, which the record ids count.
            let view = "call target(\"dx.RawBuffer\", i8, 0, 0) @llvm.dx.handle.fromBinding.tdx.rest";
            input += &format!(
                "define void @rest() {{\n{view}(i32 1, i32 8, i32 1, i32 8, i1 false)\n\
                 {view}(i32 0, i32 7, i32 1, i32 7, i1 false)\nret void\n}}\n"
            );
        }
        file_check(&checks, "CHECK", lower(&input, model, "ir", "op-lower").as_bytes());
    }
}
