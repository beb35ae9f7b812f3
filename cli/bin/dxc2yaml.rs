//! The `dxc2yaml` command.

fn main() -> std::process::ExitCode {
    shaderbox::dxc2yaml()
}
