//! Signals that reach a command between its files.
#![cfg(target_os = "linux")]

use crate::support::Sandbox;

/// The second input is a pipe, which is opened once the first is written and the handlers are set.
#[test]
fn a_hang_up_that_is_ignored_as_under_nohup_does_not_end_a_run() {
    let (status, output) = Sandbox::new().shell(
        "cp fixtures/scale.spv a; mkfifo b; trap '' HUP; RAYON_NUM_THREADS=1 dxc2yaml a b -o out & \
         { kill -HUP $!; cat a; } > b; wait $! && test -f out/b.yaml",
    );
    assert_eq!(status, 0, "{output}");
}
