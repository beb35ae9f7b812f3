//! `info` and `check` on real shaders, with DXC and spirv-val as the judges.

mod listing;

use std::path::PathBuf;

use shaderbox_container::dx::{FourCc, Frame, Signing};
use shaderbox_container::dxil::{EntryPoint, Metadata};
use shaderbox_container::inspect::{Finding, Rule, check, fix};
use shaderbox_ir::{Dialect, parse, print};
use shaderbox_yaml::{BuildOptions, Dialect as YamlDialect, Document, DumpOptions, build, to_yaml};

use crate::support::{corpus, judge, run};

/// Every `stride`th shader that has a DXIL program.
fn dxil_shaders(stride: usize) -> Vec<PathBuf> {
    let has_program =
        |path: &PathBuf| Frame::parse(&std::fs::read(path).unwrap()).is_ok_and(|it| it.program().is_some());
    corpus::sample(corpus::CONTAINERS, stride).into_iter().filter(has_program).collect()
}

/// Those of them that Microsoft's validator accepts.
fn valid_shaders(stride: usize) -> Vec<PathBuf> {
    let files = dxil_shaders(stride);
    let verdicts = judge::accepted(&corpus::for_each(&files, |_, bytes| bytes.to_vec()));
    files.into_iter().zip(verdicts).filter_map(|(file, is_accepted)| is_accepted.then_some(file)).collect()
}

fn errors(bytes: &[u8]) -> Vec<String> {
    check(bytes).iter().filter(|finding| finding.is_error()).map(Finding::to_string).collect()
}

#[test]
#[ignore = "needs the corpus and dxc-oracle"]
fn what_the_validator_accepts_is_consistent_and_needs_no_fix() {
    let accepted = valid_shaders(1);
    let derived =
        [Rule::ShaderFlags, Rule::Features, Rule::PsvVersion, Rule::Psv, Rule::Signature, Rule::RuntimeData];
    let agrees = corpus::for_each(&accepted, |_, bytes| {
        let agrees = !check(bytes).iter().any(|finding| derived.contains(&finding.rule));
        if Frame::parse(bytes).unwrap().signing() == Signing::Signed {
            assert_eq!(errors(bytes), [""; 0]);
            assert!(!agrees || fix(bytes).unwrap() == bytes, "`fix` changed a sound shader");
        }
        agrees
    });
    let agreeing = agrees.iter().filter(|agrees| **agrees).count();
    println!("the derived parts are the stored ones in {agreeing} of {} shaders", accepted.len());
    assert!(agreeing * 100 >= accepted.len() * 99);
}

#[test]
#[ignore = "needs the corpus"]
fn a_signed_shader_of_fxc_has_no_error() {
    corpus::for_each(&corpus::files(&["dxbc"]), |_, bytes| {
        let frame = Frame::parse(bytes).unwrap();
        if frame.program().is_none() && frame.signing() == Signing::Signed {
            assert_eq!(errors(bytes), [""; 0]);
        }
    });
}

#[test]
#[ignore = "needs the corpus and spirv-val"]
fn an_error_in_spirv_is_one_for_spirv_val_too() {
    corpus::for_each(&corpus::files(&["spv"]), |path, bytes| {
        let errors = errors(bytes);
        assert!(errors.is_empty() || !run("spirv-val", &[path], b"").status.success(), "{errors:?}");
    });
}

/// Edits the IR of each accepted shader that `edit` takes. Building must warn, and only then, and the
/// validator must accept what `fix` makes of it.
fn edits_are_mended(edit: impl Fn(&str) -> Option<String> + Sync) {
    let mended = corpus::for_each(&valid_shaders(12), |path, bytes| {
        let built = |yaml: String| build(yaml.as_bytes(), &BuildOptions::default()).unwrap();
        let calls_for_fix = |warning: &shaderbox_yaml::Error| warning.message().contains("check --fix");
        assert_eq!(built(to_yaml(bytes).unwrap()).warnings.into_iter().find(calls_for_fix), None);
        let mut document = Document::read(bytes, DumpOptions::default()).unwrap().value;
        let Document::Container(container) = &mut document else { unreachable!() };
        let ir = container.part_mut(FourCc::DXIL)?.program.as_mut()?.ir.as_mut()?;
        *ir = edit(ir)?;
        let edited = built(document.into_yaml(YamlDialect::Shaderbox).unwrap());
        assert!(edited.warnings.iter().any(calls_for_fix), "yaml2dxc does not warn");
        let fixed = fix(&edited.value).unwrap();
        assert_eq!(errors(&fixed), [""; 0]);
        Some((path.to_owned(), fixed))
    });
    let (paths, mended): (Vec<_>, Vec<_>) = mended.into_iter().flatten().unzip();
    let verdicts = paths.iter().zip(judge::accepted(&mended));
    let refused: Vec<_> = verdicts.filter(|(_, is_accepted)| !is_accepted).collect();
    println!("the validator refuses {} of {} mended shaders", refused.len(), mended.len());
    assert!(refused.is_empty() && !mended.is_empty(), "{refused:?}");
}

#[test]
#[ignore = "needs the corpus and dxc-oracle"]
fn a_changed_thread_count_is_warned_of_and_mended() {
    edits_are_mended(|ir| {
        let mut module = parse(ir, Dialect::Dxil).unwrap();
        let metadata = Metadata::read(&module).unwrap();
        // Before version 2, PSV0 has no thread counts.
        let [x, y, z] = metadata.entry_points[0].threads.filter(|_| metadata.psv_version() >= 2)?;
        // Derivatives need whole quads.
        let other = if x % 8 == 0 { [x / 2, y, z] } else { [4, 4, 3] };
        EntryPoint::store_threads(&mut module, 0, other).unwrap();
        Some(print(&module).unwrap())
    });
}

#[test]
#[ignore = "needs the corpus and dxc-oracle"]
fn an_added_wave_operation_is_warned_of_and_mended() {
    edits_are_mended(|ir| {
        let (before, after) = ir
            .rsplit_once("  ret void")
            .filter(|_| !ir.contains("@dx.op.wave") && !ir.contains("@dx.op.quad"))?;
        let call = "  %first = call i1 @dx.op.waveIsFirstLane(i32 110)\n";
        Some(format!("{before}{call}  ret void{after}\ndeclare i1 @dx.op.waveIsFirstLane(i32) nounwind\n"))
    });
}
