//! Whole folders, beside the peers under `xargs -P`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{Bench, Subject, peak_of};
use crate::{DXC2YAML, SHADERBOX, YAML2DXC, inputs, process};

/// How many shaders a folder has.
const FILES: usize = 1000;

/// A shell command that runs in `from` and writes to the folder `$0`, which is made anew each time.
fn into_folder<'a>(name: &str, from: &'a Path, script: String, to: &'a Path) -> Subject<'a> {
    let fresh = move || {
        let _ = fs::remove_dir_all(to);
        fs::create_dir(to).unwrap();
        ["sh".as_ref(), "-c".as_ref(), format!("cd \"$1\" && {script}").as_ref(), to, from]
            .map(Path::to_owned)
    };
    let to_weigh = fresh.clone();
    Subject::timed_by_itself(move || {
        let [program, arguments @ ..] = fresh();
        let mut command = Command::new(program);
        command.args(arguments).env_remove("LD_LIBRARY_PATH").stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        assert!(command.status().unwrap().success(), "{command:?}");
        start.elapsed()
    })
    .with_peak(move || peak_of(&to_weigh()))
    .named(name)
}

pub fn run(bench: &Bench) {
    if !bench.wants("a folder") {
        return;
    }
    let cores = std::thread::available_parallelism().unwrap();
    for (extensions, kind, [dumper, builder]) in [
        (&["dxil", "dxbc"][..], "DXIL and DXBC", ["obj2yaml", "yaml2obj"]),
        (&["dxil"], "DXIL", ["obj2yaml", "yaml2obj"]),
        (&["spv"], "SPIR-V", ["spirv-dis", "spirv-as"]),
    ] {
        let [shaders, ours, theirs, built] =
            ["in", "ours", "theirs", "built"].map(|name| bench.scratch(&format!("{name} {kind}")));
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
        let files: Vec<_> = extensions
            .iter()
            .flat_map(|extension| inputs::by_size(extension))
            .filter(|(_, path)| survives(path))
            .collect();
        for index in 0..FILES {
            let path = &files[index * files.len() / FILES].1;
            fs::copy(path, shaders.join(index.to_string()).with_extension(path.extension().unwrap()))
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
        let copy = bench.scratch(&format!("copy {kind}"));
        assert!(Command::new("cp").arg("-r").args([&shaders, &copy]).status().unwrap().success());
        let [ours, peer] =
            [process!(SHADERBOX, "diff", shaders, copy), process!("diff", "-r", shaders, copy)];
        bench.row("`diff`, a folder, equal", &label, ours, [peer]);
    }
}
