//! The `yaml2dxc` command.

fn main() {}
