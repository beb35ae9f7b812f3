//! The `shaderbox` command.

fn main() {}
