//! The `dxc2yaml` command.

fn main() {}
