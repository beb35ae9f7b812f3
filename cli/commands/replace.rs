//! `shaderbox replace`.

use std::path::PathBuf;

use shaderbox_container::dx::FourCc;
use shaderbox_container::edit::replace;
use shaderbox_yaml::{InputKind, decode_text, load};

use crate::files::{Destination, Input, Wanted, is_standard_stream};
use crate::report::{Problem, Result, Status};

const EXAMPLES: &str = "\
Examples:
  shaderbox replace shader.dxil --part RTS0 --from root.rts0 -o new.dxil
  shaderbox replace shader.dxil --part DXIL --from program.bc -o new.dxil
  shaderbox replace shaders/ --part PRIV --from build-id.txt --in-place";

/// Set or add a part of a container
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Containers, their YAML, or folders of them [default: stdin]
    #[arg(value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The part's four characters
    #[arg(long, value_name = "NAME")]
    part: FourCc,
    /// The part's bytes, bare bitcode, or a container (or its YAML) that has the part
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(Arguments { inputs, part, from, destination }: Arguments) -> Result<Status> {
    let from = Input::named(&from);
    if from.is_stdin() && inputs.iter().all(|input| is_standard_stream(input)) {
        return Err(Problem::usage("stdin cannot be both the shader and `--from`; name a file for one"));
    }
    match source(&from) {
        Ok(source) => destination.edit(&inputs, |shader, log| Ok(log.take(replace(shader, part, &source)?))),
        Err(problem) => {
            let mut log = from.log();
            log.error(problem);
            Ok(log.print())
        }
    }
}

/// The file's bytes, or the container that it describes. Other text is a part's content.
fn source(from: &Input) -> Result<Vec<u8>> {
    let bytes = from.read(Wanted::Anything)?;
    let is_tag =
        |line: &str| line.trim_start_matches(['-', ' ']).to_ascii_lowercase().starts_with("!dxcontainer");
    let is_document = InputKind::of(&bytes) == InputKind::Text
        && decode_text(&bytes).is_ok_and(|text| text.split(['\n', '\r']).any(is_tag));
    Ok(if is_document { load(&bytes)?.into_owned() } else { bytes })
}
