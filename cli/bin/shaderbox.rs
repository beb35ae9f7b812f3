//! The `shaderbox` command.

fn main() -> std::process::ExitCode {
    shaderbox::shaderbox()
}
