//! `--llvm` against yaml2obj and obj2yaml, on seeded documents in LLVM's dialect.

mod generate;

use rayon::prelude::*;
use shaderbox_container::dx::{FourCc, Frame, PsvInfo};
use shaderbox_yaml::{BuildOptions, DumpOptions, build, dump, from_yaml, to_yaml};

use self::generate::{Care, document};
use crate::support::{is_set, run, text};

/// Runs `compare` on each document that yaml2obj takes, with its bytes. Most must be taken.
fn for_each_document(care: Care, compare: impl Fn(&str, &[u8]) -> Result<(), String> + Sync) {
    let seeds = if is_set("SHADERBOX_FULL") { 3000 } else { 250 };
    let judge = |seed| {
        let yaml = document(seed, care);
        let theirs = run("yaml2obj", &["-"], yaml.as_bytes());
        let fault = match (theirs.status.success(), care) {
            (true, _) => compare(&yaml, &theirs.stdout),
            (false, Care::Sound) => Err(text(&theirs.stderr)),
            (false, Care::Careless) => return None,
        };
        Some(fault.map_err(|fault| format!("seed {seed}: {fault}\n{yaml}")))
    };
    let results: Vec<_> = (0..seeds).into_par_iter().filter_map(judge).collect();
    let mut faults: Vec<_> = results.iter().filter_map(|result| result.as_ref().err()).collect();
    faults.sort_by_key(|fault| fault.len());
    let shortest: String = faults.iter().take(3).map(|fault| fault.as_str()).collect();
    assert!(faults.is_empty(), "{} of {} differ:\n{shortest}", faults.len(), results.len());
    assert!(results.len() as u64 > seeds * 3 / 4, "yaml2obj took only {}", results.len());
}

fn same_bytes(ours: shaderbox_yaml::Result<Vec<u8>>, theirs: &[u8]) -> Result<(), String> {
    let ours = ours.map_err(|error| error.to_string())?;
    let at = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    if ours == theirs {
        Ok(())
    } else {
        Err(format!("{} bytes for {}, from byte {at}", ours.len(), theirs.len()))
    }
}

#[test]
#[ignore = "needs yaml2obj"]
fn with_llvm_the_bytes_are_those_of_yaml2obj() {
    let options = BuildOptions { llvm: true, ..BuildOptions::default() };
    for_each_document(Care::Careless, |yaml, theirs| {
        same_bytes(build(yaml.as_bytes(), &options).map(|built| built.value), theirs)
    });
}

#[test]
#[ignore = "needs yaml2obj"]
fn without_llvm_they_are_too_where_the_document_is_sound() {
    for_each_document(Care::Sound, |yaml, theirs| {
        same_bytes(from_yaml(yaml), theirs)?;
        same_bytes(to_yaml(theirs).and_then(from_yaml), theirs)
    });
}

/// Whether obj2yaml looks for fields where they do not lie.
fn is_misread(frame: &Frame<'_>) -> bool {
    let stage = frame.read::<PsvInfo>(FourCc::PSV0).ok().flatten().map(|psv| psv.shader_stage);
    frame.part(FourCc::PSV0).is_some_and(|psv| psv.offset % 4 != 0)
        || stage.is_some_and(|stage| stage != frame.program().map(|program| program.kind()))
        || frame.part(FourCc::RTS0).is_some_and(|root| root.data.starts_with(&[0; 4]))
}

#[test]
#[ignore = "needs yaml2obj and obj2yaml"]
fn with_llvm_the_text_is_that_of_obj2yaml() {
    for care in [Care::Sound, Care::Careless] {
        for_each_document(care, |_, bytes| {
            let theirs = run("obj2yaml", &["-"], bytes);
            if !theirs.status.success() {
                // It does not know the root descriptors of version 1.2.
                let refusal = text(&theirs.stderr);
                return if care == Care::Careless || refusal.contains("version") {
                    Ok(())
                } else {
                    Err(refusal)
                };
            }
            let theirs = text(&theirs.stdout);
            let ours = dump(bytes, DumpOptions { llvm: true, ..DumpOptions::default() });
            // The manual lists the files on which the two tools differ.
            let is_known = Frame::parse(bytes).is_ok_and(|frame| is_misread(&frame))
                || theirs.contains(char::REPLACEMENT_CHARACTER)
                || ours.as_ref().is_err_and(|error| error.message().contains("cut short"));
            if care == Care::Careless && is_known {
                return Ok(());
            }
            let ours = ours.map_err(|error| error.to_string())?.value;
            let differing = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs);
            if ours == theirs { Ok(()) } else { Err(format!("ours and theirs have {differing:?}")) }
        });
    }
}
