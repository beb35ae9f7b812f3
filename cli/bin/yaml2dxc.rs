//! The `yaml2dxc` command.

fn main() -> std::process::ExitCode {
    shaderbox::yaml2dxc()
}
