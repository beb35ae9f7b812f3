//! One output for each input: on stdout, in a file, or in a folder that mirrors the inputs.

use std::ops::Deref;
use std::path::{self, Path, PathBuf};

use super::batch::for_each;
use super::input::{Input, Inputs, Wanted, is_standard_stream, real_path};
use super::output::{Content, Product, is_null_device, write_output};
use super::plan::{Naming, clashes, overwrites_input};
use crate::report::{Log, Problem, Result, Status, show};

/// Writes what `work` makes of each input.
pub fn convert<T: Deref<Target: Product>>(
    paths: &[PathBuf],
    output: Option<&Path>,
    wanted: Wanted,
    naming: Naming,
    work: impl Fn(&[u8], &mut Log) -> Result<T> + Sync,
) -> Result<Status> {
    let output = output.filter(|output| !is_standard_stream(output));
    let inputs = Inputs::gather(paths, output)?;
    // The null device also stands for a folder, to learn whether every input converts.
    let folder = if output.is_some_and(is_null_device) { None } else { output_folder(&inputs, output)? };
    let refused = match (folder, inputs.is_batch) {
        (Some(folder), true) => {
            let extension = |bytes: &[u8]| Some(work(bytes, &mut Log::default()).ok()?.extension());
            clashes(&inputs.files, wanted, naming, folder, &extension)
        }
        _ => Default::default(),
    };
    let is_batch = inputs.is_batch;
    let content = if naming == Naming::Shader { Content::Binary } else { Content::Text };
    let convert_one = |input: &Input, bytes: &[u8], log: &mut Log| {
        let result = work(bytes, log)?;
        if let Some(problem) = refused.get(&input.path) {
            return Err(problem.clone());
        }
        let in_folder = folder.map(|folder| folder.join(naming.name(input, || result.extension())));
        let output = in_folder.as_deref().or(output);
        if !is_batch && output.is_some_and(|output| is_same_file(input, output)) {
            return Err(overwrites_input(&input.path));
        }
        write_output(output, &*result, content)
    };
    for_each(inputs, wanted, "written", convert_one, |()| Ok(true))
}

/// `output`, if it stands for a folder.
pub fn output_folder<'a>(inputs: &Inputs, output: Option<&'a Path>) -> Result<Option<&'a Path>> {
    let Some(output) = output else {
        let needs_one = "a folder or several files need -o FOLDER";
        return if inputs.is_batch { Err(Problem::usage(needs_one)) } else { Ok(None) };
    };
    let is_folder = output.is_dir() || output.to_string_lossy().ends_with(path::is_separator);
    if inputs.is_batch && !is_folder && output.exists() {
        return Err(Problem::usage(format!(
            "several inputs need a folder after -o, and {} is none",
            show(output)
        )));
    }
    if is_folder && inputs.files.iter().any(Input::is_stdin) {
        return Err(Problem::usage("stdin has no name to give its output in a folder; give -o a file"));
    }
    Ok((inputs.is_batch || is_folder).then_some(output))
}

fn is_same_file(input: &Input, output: &Path) -> bool {
    !input.is_stdin() && output.is_file() && real_path(output) == real_path(&input.path)
}
