//! `shaderbox`, with a file for each subcommand.

use std::process::ExitCode;

use clap::Parser;

use crate::memory::keep_freed_memory;
use crate::report::exit;

/// Each module has its `Arguments`, whose doc comment is the help, and `run`.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        /// Compare, inspect, patch and lower compiled shaders (DXIL, DXBC, SPIR-V). dxc2yaml and yaml2dxc turn them into YAML and back
        #[derive(Debug, Parser)]
        #[command(name = "shaderbox", version, after_help = "`shaderbox COMMAND --help` shows examples.")]
        enum Command { $($variant($module::Arguments),)* }

        /// Runs the command.
        pub fn main() -> ExitCode {
            keep_freed_memory();
            // Setting up every subcommand's parser takes longer than a small job does.
            let first = std::env::args_os().nth(1).unwrap_or_default();
            $(if first == stringify!($module) {
                #[derive(Parser)]
                #[command(name = "shaderbox")]
                enum Alone { $variant($module::Arguments) }

                let Alone::$variant(arguments) = Alone::parse();
                return exit($module::run(arguments));
            })*
            exit(match Command::parse() { $(Command::$variant(arguments) => $module::run(arguments),)* })
        }
    };
}

mod check;
mod completions;
mod diff;
mod extract;
mod info;
mod lower;
mod ops;
mod rebind;
mod replace;
mod sign;
mod strip;

commands! {
    Diff => diff,
    Info => info,
    Check => check,
    Sign => sign,
    Strip => strip,
    Extract => extract,
    Replace => replace,
    Rebind => rebind,
    Lower => lower,
    Ops => ops,
    Completions => completions,
}
