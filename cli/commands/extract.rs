//! `shaderbox extract`.

use std::collections::{HashMap, HashSet};
use std::path::{self, Path, PathBuf};

use shaderbox_container::dx::FourCc;
use shaderbox_container::edit::extract::{self, File};
use shaderbox_container::value::escape_controls;
use shaderbox_yaml::load;

use crate::files::{
    Content, Input, Inputs, Wanted, folded, for_each, is_standard_stream, output_folder, overwrites_input,
    real_path, shares_output, write_output,
};
use crate::report::{Log, Problem, Result, Status, count, show};

const EXAMPLES: &str = "\
Examples:
  shaderbox extract shader.dxil --bitcode -o shader.bc
  shaderbox extract shader.dxil --root-signature -o root.rts0
  shaderbox extract shader.dxil --sources -o src/
  shaderbox extract shaders.h --embedded -o shaders/";

/// Take a part, the bitcode, the root signature or the sources out of a shader, or shaders out of another file
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders, their YAML, or folders of them; any files for --embedded [default: stdin]
    #[arg(value_name = "FILE")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    what: What,
    /// The file to write, or the folder for several [default: stdout]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
struct What {
    /// The bytes of this part
    #[arg(long, value_name = "NAME")]
    part: Option<FourCc>,
    /// The program's LLVM bitcode
    #[arg(long)]
    bitcode: bool,
    /// The root signature, as a container of its own
    #[arg(long)]
    root_signature: bool,
    /// The source files that the compiler embedded
    #[arg(long)]
    sources: bool,
    /// Every shader within a binary file, or in an array of C, C++, C# or Rust source
    #[arg(long)]
    embedded: bool,
}

/// What came out of one input.
enum Extracted {
    One(Vec<u8>),
    Named(Vec<File>),
}

impl What {
    fn take_from(&self, file: &[u8]) -> Result<Extracted> {
        if self.embedded {
            return match extract::embedded(file)? {
                shaders if shaders.is_empty() => Err(Problem::wrong_input("no shader was found in it")),
                shaders => Ok(Extracted::Named(shaders)),
            };
        }
        let shader = &*load(file)?;
        Ok(match self.part {
            Some(name) => match &extract::parts(shader, name)?[..] {
                [part] => Extracted::One(part.to_vec()),
                parts => {
                    let file = |(number, part): (_, &&[u8])| File {
                        path: format!("{number}.{}", self.suffix()).into(),
                        bytes: part.to_vec(),
                    };
                    Extracted::Named((0..).zip(parts).map(file).collect())
                }
            },
            None if self.bitcode => Extracted::One(extract::bitcode(shader)?.to_vec()),
            None if self.root_signature => Extracted::One(extract::root_signature(shader)?),
            None => Extracted::Named(extract::sources(shader)?),
        })
    }

    /// What is added to an input's name, for its file or folder among those of others.
    fn suffix(&self) -> String {
        match self.part {
            Some(name) => name.to_string().replace(|c: char| !c.is_ascii_alphanumeric(), "_"),
            None if self.bitcode => "bc".into(),
            None if self.root_signature => "rts0".into(),
            None if self.sources => "sources".into(),
            None => "shaders".into(),
        }
    }
}

pub fn run(Arguments { inputs, what, output }: Arguments) -> Result<Status> {
    let output = output.as_deref().filter(|output| !is_standard_stream(output));
    let inputs = Inputs::gather(&inputs, output)?;
    let is_batch = inputs.is_batch;
    let folder =
        if is_batch || !(what.sources || what.embedded) { output_folder(&inputs, output)? } else { None };
    let protected: HashSet<_> = inputs.files.iter().map(|input| real_path(&input.path)).collect();
    let owners: HashMap<_, _> =
        inputs.files.iter().rev().map(|input| (folded(&input.relative), input.path.clone())).collect();

    let work = |input: &Input, file: &[u8], log: &mut Log| {
        let extracted = what.take_from(file)?;
        if let Some(owner) = owners.get(&folded(&input.relative)).filter(|&owner| *owner != input.path) {
            return Err(shares_output(owner));
        }
        let own = folder.map(|folder| folder.join(input.relative.with_added_extension(what.suffix())));
        let outputs = match extracted {
            Extracted::One(bytes) => vec![(own.or(output.map(Path::to_owned)), bytes)],
            Extracted::Named(files) if is_batch => place(files, own.as_deref(), log)?,
            Extracted::Named(files) => place(files, output, log)?,
        };
        let mut paths = outputs.iter().filter_map(|(path, _)| path.as_deref());
        if let Some(path) = paths.find(|path| path.is_file() && protected.contains(&real_path(path))) {
            return Err(overwrites_input(path));
        }
        outputs
            .iter()
            .try_for_each(|(path, bytes)| write_output(path.as_deref(), &bytes[..], content_of(bytes)))
    };
    let wanted = if what.embedded { Wanted::Anything } else { Wanted::ShaderOrDocument };
    for_each(inputs, wanted, "done", work, |()| Ok(true))
}

/// Where each file goes: into the folder `output`, unless there is one file and `output` is clearly for it.
fn place(files: Vec<File>, output: Option<&Path>, log: &mut Log) -> Result<Vec<(Option<PathBuf>, Vec<u8>)>> {
    let is_folder = |output: &Path| match &files[..] {
        _ if output.exists() => output.is_dir(),
        [file] => {
            output.extension().is_none()
                || output.extension() != file.path.extension()
                || output.to_string_lossy().ends_with(path::is_separator)
        }
        _ => true,
    };
    match output.filter(|output| is_folder(output)) {
        Some(folder) => {
            log.note(format_args!("{} in {}", count(files.len(), "file"), show(folder)));
            Ok(files.into_iter().map(|file| (Some(folder.join(file.path)), file.bytes)).collect())
        }
        None if files.len() == 1 => {
            Ok(files.into_iter().map(|file| (output.map(Path::to_owned), file.bytes)).collect())
        }
        None => Err(Problem::usage(format!("it holds {} files, which need -o FOLDER", files.len()))),
    }
}

/// Only text without control characters may go to a terminal.
fn content_of(bytes: &[u8]) -> Content {
    let is_safe = |line: &str| escape_controls(line).to_string() == line;
    if str::from_utf8(bytes).is_ok_and(|text| text.lines().all(is_safe)) {
        Content::Text
    } else {
        Content::Binary
    }
}
