//! Times every command and the library's main calls beside their peers, and prints a table.
//!
//! `cargo bench -- TEXT...` runs only the rows whose job holds one of the texts. It needs
//! `SHADERBOX_CORPUS`, GNU time, and the peers on `PATH`.

mod containers;
mod diff;
mod editing;
mod folders;
mod inputs;
mod inspecting;
mod lowering;
mod measure;
mod parts;
mod programs;
mod spirv;
mod tenfold;

use measure::Bench;

const DXC2YAML: &str = env!("CARGO_BIN_EXE_dxc2yaml");
const SHADERBOX: &str = env!("CARGO_BIN_EXE_shaderbox");
const YAML2DXC: &str = env!("CARGO_BIN_EXE_yaml2dxc");

fn main() {
    let bench = Bench::start();
    containers::run(&bench);
    diff::run(&bench);
    folders::run(&bench);
    spirv::run(&bench);
    lowering::run(&bench);
    editing::run(&bench);
    parts::run(&bench);
    inspecting::run(&bench);
    programs::run(&bench);
}
