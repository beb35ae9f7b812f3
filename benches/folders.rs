//! Whole folders, beside the peers under `xargs -P`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{Bench, Subject};
use crate::{DXC2YAML, SHADERBOX, YAML2DXC, inputs, process};

/// How many shaders a folder has.
const FILES: usize = 1000;

/// A shell command that runs in `from` and writes to the folder `$0`, which is made anew each time.
fn into_folder<'a>(name: &str, from: &'a Path, script: String, to: &'a Path) -> Subject<'a> {
    Subject::timed_by_itself(move || {
        let _ = fs::remove_dir_all(to);
        fs::create_dir(to).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", &script]).arg(to).current_dir(from).env_remove("LD_LIBRARY_PATH");
        let start = Instant::now();
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        assert!(status.success(), "{script}");
        start.elapsed()
    })
    .named(name)
}

pub fn run(bench: &Bench) {
    if !bench.wants("a folder") {
        return;
    }
    let cores = std::thread::available_parallelism().unwrap();
    for (extension, kind, dumper, builder) in
        [("dxil", "DXIL", "obj2yaml", "yaml2obj"), ("spv", "SPIR-V", "spirv-dis", "spirv-as")]
    {
        let [shaders, ours, theirs, built] =
            ["in", "ours", "theirs", "built"].map(|name| bench.scratch(&format!("{name}-{extension}")));
        fs::create_dir(&shaders).unwrap();
        // Shaders of all sizes, from those that the peers take.
        let survives = |path: &Path| {
            let script = format!("{dumper} \"$0\" -o \"$1\" && {builder} \"$1\" -o /dev/null");
            Command::new("sh")
                .args(["-c", &script])
                .arg(path)
                .arg(bench.scratch("probe"))
                .output()
                .unwrap()
                .status
                .success()
        };
        let files: Vec<_> =
            inputs::by_size(extension).into_iter().filter(|(_, path)| survives(path)).collect();
        for index in 0..FILES {
            fs::copy(&files[index * files.len() / FILES].1, shaders.join(format!("{index}.{extension}")))
                .unwrap();
        }

        let label = format!("{FILES} {kind} files");
        let own = |tool: &str, from, to| into_folder("", from, format!("'{tool}' . -o \"$0\""), to);
        let peer = |tool: &str, from, to| {
            into_folder(tool, from, format!("ls | xargs -P{cores} -I@ {tool} @ -o \"$0/@\""), to)
        };
        bench.row(
            "`dxc2yaml`, a folder",
            &label,
            own(DXC2YAML, &shaders, &ours),
            [peer(dumper, &shaders, &theirs)],
        );
        bench.row(
            "`yaml2dxc`, a folder",
            &label,
            own(YAML2DXC, &ours, &built),
            [peer(builder, &theirs, &built)],
        );
        if kind == "DXIL" {
            let same_work = into_folder("", &shaders, format!("'{DXC2YAML}' --llvm . -o \"$0\""), &ours);
            bench.row("`dxc2yaml --llvm`, a folder", &label, same_work, [peer(dumper, &shaders, &theirs)]);
        }
        for job in ["strip . -o \"$0\"", "info ."] {
            let name = format!("`{}`, a folder", job.split(' ').next().unwrap());
            bench.row(&name, &label, into_folder("", &shaders, format!("'{SHADERBOX}' {job}"), &built), []);
        }
        let copy = bench.scratch(&format!("copy-{extension}"));
        assert!(Command::new("cp").arg("-r").args([&shaders, &copy]).status().unwrap().success());
        let [ours, peer] =
            [process!(SHADERBOX, "diff", shaders, copy), process!("diff", "-r", shaders, copy)];
        bench.row("`diff`, a folder, equal", &label, ours, [peer]);
    }
}
