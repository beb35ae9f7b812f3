//! `shaderbox completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::files::{Content, write_output};
use crate::report::{Result, Status};
use crate::{dxc2yaml, yaml2dxc};

const EXAMPLES: &str = "\
Examples:
  source <(shaderbox completions bash)
  shaderbox completions fish > ~/.config/fish/conf.d/shaderbox.fish
  shaderbox completions zsh --for dxc2yaml > ~/.zfunc/_dxc2yaml";

/// Print a shell's completions for shaderbox, dxc2yaml and yaml2dxc
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell
    shell: Shell,
    /// Only this command's, for a shell that loads a file for each
    #[arg(long = "for", value_name = "COMMAND", value_parser = ["shaderbox", "dxc2yaml", "yaml2dxc"])]
    only: Option<String>,
}

pub fn run(Arguments { shell, only }: Arguments) -> Result<Status> {
    let mut script = String::new();
    for mut command in
        [super::Command::command(), dxc2yaml::Arguments::command(), yaml2dxc::Arguments::command()]
    {
        let name = command.get_name().to_owned();
        if only.as_ref().is_none_or(|only| *only == name) {
            let mut part = Vec::new();
            clap_complete::generate(shell, &mut command, name, &mut part);
            // PowerShell takes `using` lines only at the top, where the first part has put them.
            let is_first = script.is_empty();
            let lines = String::from_utf8_lossy(&part);
            script.extend(lines.split_inclusive('\n').filter(|line| is_first || !line.starts_with("using ")));
        }
    }
    write_output(None, script.as_bytes(), Content::Text).map(|()| Status::Success)
}
