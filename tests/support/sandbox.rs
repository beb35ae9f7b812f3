//! A scratch folder in which shell commands find our tools and a copy of `fixtures/`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::{SHADERBOX, in_repository, text};

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for entry in walkdir::WalkDir::new(in_repository("fixtures")).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(in_repository("")).unwrap();
                sandbox.write(name, fs::read(entry.path()).unwrap());
            }
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Runs a line with `sh`, and gives its exit status and all that it printed.
    pub fn shell(&self, line: &str) -> (i32, String) {
        let tools = Path::new(SHADERBOX).parent().unwrap().to_owned();
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([tools].into_iter().chain(env::split_paths(&path))).unwrap();
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("exec 2>&1\n{line}")).current_dir(self.0.path());
        let output = command.env("PATH", path).env("LC_ALL", "C").stdin(Stdio::null()).output().unwrap();
        let status = output.status.code().unwrap_or(-1);
        assert!(status != 127, "a program is missing: {}", text(&output.stdout));
        (status, text(&output.stdout))
    }
}
