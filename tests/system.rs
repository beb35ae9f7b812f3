//! What the operating system does to a run: signals, permissions, odd names and limits on memory.
#![cfg(target_os = "linux")]

use shaderbox_container::dx::{Container, Frame, Part};

use crate::support::{Sandbox, fixture};

/// The second input is a pipe, which is opened once the first is written and the handlers are set.
#[test]
fn a_hang_up_that_is_ignored_as_under_nohup_does_not_end_a_run() {
    let (status, output) = Sandbox::new().shell(
        "cp fixtures/scale.spv a; mkfifo b; trap '' HUP; RAYON_NUM_THREADS=1 dxc2yaml a b -o out & \
         { kill -HUP $!; cat a; } > b; wait $! && test -f out/b.yaml",
    );
    assert_eq!(status, 0, "{output}");
}

#[test]
fn an_interrupt_within_a_folder_leaves_only_whole_files() {
    let (sandbox, shader) = (Sandbox::new(), fixture("scale.spv"));
    (0..300).for_each(|index| sandbox.write(format!("in/{index}.spv"), &shader));
    // Nothing writes to the pipe, so the run cannot end before the signal.
    let (_, output) = sandbox.shell(
        "mkfifo pipe; dxc2yaml in pipe -o out & until [ -f out/in/0.spv.yaml ]; do :; done; kill $!; \
         wait $! 2>/dev/null; echo $?; find out -type f ! -exec cmp -s {} fixtures/scale.spv.yaml ';' -print",
    );
    assert_eq!(output, "143\n");
}

#[test]
fn a_file_that_only_others_may_write_is_not_replaced() {
    let (_, output) = Sandbox::new().shell(
        "cp \"$(command -v dxc2yaml)\" .; echo old > theirs; chmod 464 theirs; chmod 777 .; \
         [ $(id -u) != 0 ] || user='setpriv --reuid=65534 --regid=65534 --clear-groups'; \
         $user ./dxc2yaml -o theirs < fixtures/scale.spv; cat theirs",
    );
    assert_eq!(output, "<stdin>: error: cannot write to theirs: Permission denied (os error 13)\nold\n");
}

#[test]
fn names_that_differ_only_in_bytes_outside_utf8_are_two_names() {
    let (_, output) = Sandbox::new().shell(
        r#"mkdir in; for name in 'caf\351' 'caf\350'; do cp fixtures/scale.spv "in/$(printf $name)"; done
           dxc2yaml in -o out && shaderbox diff in out && echo equal"#,
    );
    assert_eq!(output, "2 files written\nequal\n");
}

#[test]
fn folders_are_done_where_threads_cannot_start_or_allocate() {
    let sandbox = Sandbox::new();
    sandbox.shell("mkdir in; cp fixtures/scale.spv in; cd in; touch $(seq 3000)");
    for limit in ["export RUST_MIN_STACK=1000000000; ulimit -v 500000", "ulimit -v 55000"] {
        let (_, output) =
            sandbox.shell(&format!("{limit}; dxc2yaml in -o out && shaderbox diff in in && echo equal"));
        assert_eq!(output, "1 file written, 3000 passed over as not shaders\nequal\n", "{limit}");
    }
}

/// Each word of each part in turn is a quarter of a billion, which as a size would pass the cap.
#[test]
fn no_count_in_a_part_sizes_an_allocation() {
    const WORDS_OF_A_PART: usize = 100;
    let (sandbox, mut files) = (Sandbox::new(), 0);
    let typed = shaderbox_yaml::from_yaml(fixture("every-part.yaml")).unwrap();
    for shader in [typed, fixture("quad-ps.dxil")] {
        for part in Frame::parse(&shader).unwrap().parts() {
            for word in 0..(part.data.len() / 4).min(WORDS_OF_A_PART) {
                let mut data = part.data.to_vec();
                data[4 * word..][..4].copy_from_slice(&0x1000_0000_u32.to_le_bytes());
                let container =
                    Container { parts: vec![Part::raw(part.name, &data)], ..Container::default() };
                sandbox.write(format!("in/{files}"), container.to_bytes().unwrap());
                files += 1;
            }
        }
    }
    for command in
        ["dxc2yaml -o /dev/null", "shaderbox info", "shaderbox check", "shaderbox strip -o /dev/null"]
    {
        let (status, output) = sandbox.shell(&format!("ulimit -v 200000; {command} in"));
        let has_summary = output.lines().rev().take(2).any(|line| line.contains(" files "));
        assert!(matches!(status, 0 | 1) && has_summary, "{command}: {:?}", output.lines().last());
    }
}
