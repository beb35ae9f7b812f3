//! Real containers, with LLVM's tools as judges.

use shaderbox_container::dx::{Container, ReadOptions, Signing};
use shaderbox_yaml::{BuildOptions, DumpOptions, build, dump, from_yaml, to_yaml};

use super::laws::check_edit;
use crate::support::corpus::{self, CONTAINERS};
use crate::support::edits::bumped_numbers;
use crate::support::{run, stdout_of, text};

/// The parts that LLVM 22 has keys for.
const LLVMS_PARTS: [&str; 9] = ["DXIL", "ILDB", "HASH", "SFI0", "ISG1", "OSG1", "PSG1", "PSV0", "RTS0"];

#[test]
#[ignore = "needs the corpus"]
fn every_container_comes_back_exact_with_llvms_parts_as_fields() {
    let results = corpus::for_each(&corpus::files(CONTAINERS), |_, bytes| {
        assert!(from_yaml(to_yaml(bytes).unwrap()).unwrap() == bytes);
        let container = Container::read(bytes, ReadOptions { raw: true, ..ReadOptions::default() }).unwrap();
        for part in container.value.parts.iter().filter(|part| part.data.is_some()) {
            assert!(!LLVMS_PARTS.contains(&&*part.name.to_string()), "{} has raw bytes", part.name);
        }
    });
    println!("{} containers", results.len());
}

#[test]
#[ignore = "needs the corpus"]
fn a_zeroed_digest_is_computed_again() {
    let states = corpus::for_each(&corpus::files(CONTAINERS), |_, bytes| {
        let mut zeroed = bytes.to_vec();
        zeroed[4..20].fill(0);
        let mut container = Container::read_where(&zeroed, ReadOptions::default(), &|_| false).unwrap().value;
        container.header.hash = Signing::Signed;
        let is_placeholder = [0, 1, 2].iter().any(|&byte| bytes[4..20] == [byte; 16]);
        (!is_placeholder).then(|| container.to_bytes().unwrap() == bytes)
    });
    let [wrong, right] =
        [false, true].map(|is_right| states.iter().filter(|&&state| state == Some(is_right)).count());
    println!("{right} digests are right and {wrong} wrong");
    // The corpus's README counts the files that were published with a wrong digest.
    assert!(wrong <= 9 && right > 0);
}

#[test]
#[ignore = "needs the corpus, obj2yaml and yaml2obj"]
fn llvm_mode_gives_llvms_text_and_bytes() {
    let accepted = corpus::for_each(&corpus::sample(CONTAINERS, 3), |path, bytes| {
        let ours = dump(bytes, DumpOptions { llvm: true, ..DumpOptions::default() }).unwrap().value;
        let theirs = run("obj2yaml", &[path], &[]);
        if theirs.status.success() {
            let difference =
                ours.lines().zip(text(&theirs.stdout).lines().map(str::to_owned)).find(|(a, b)| a != b);
            assert!(ours.as_bytes() == theirs.stdout, "{difference:?}");
            let built =
                build(&theirs.stdout, &BuildOptions { llvm: true, ..BuildOptions::default() }).unwrap();
            assert!(built.value == stdout_of("yaml2obj", &["-"], &theirs.stdout), "the bytes differ");
        }
        theirs.status.success()
    });
    let count = accepted.iter().filter(|&&is_accepted| is_accepted).count();
    println!("obj2yaml accepts {count} of {}", accepted.len());
    assert!(count * 2 > accepted.len());
}

#[test]
#[ignore = "needs the corpus"]
fn an_edited_number_is_one_finding_and_keeps_the_signature() {
    let results = corpus::for_each(&corpus::sample(CONTAINERS, 4), |_, bytes| {
        let text = dump(bytes, DumpOptions { raw: true, ..DumpOptions::default() }).unwrap().value;
        let stride = 1 + text.lines().count() / 12;
        let edits = bumped_numbers(&text).skip(bytes.len() / 4 % stride).step_by(stride);
        edits.map(|(edited, line)| check_edit(bytes, &edited, &line)).collect::<Vec<_>>()
    })
    .concat();
    let built = results.iter().filter(|&&is_built| is_built).count();
    println!("{built} of {} edits build", results.len());
    assert!(built * 10 > results.len() * 9);
}
