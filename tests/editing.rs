//! `sign`, `strip`, `extract`, `replace` and `rebind`, on real shaders and on damaged ones.

use std::collections::BTreeSet;
use std::path::Path;

use memchr::memmem;
use proptest::prelude::*;
use shaderbox_container::dx::{Container, FourCc, Frame, Part, ResourceClass, Signing};
use shaderbox_container::edit::{self, Move, SignOptions, extract};
use shaderbox_container::inspect::{self, BindingInfo, Format};
use shaderbox_container::value::Computed;
use shaderbox_ir::bitcode;
use shaderbox_yaml::{load, to_yaml};

use crate::support::corpus::{self, ALL, CONTAINERS};
use crate::support::{fixture, is_spirv, judge, seeded, text};

const FORCE: SignOptions = SignOptions { bypass: false, force: true };

fn is_signed(shader: &[u8]) -> bool {
    Frame::parse(shader).is_ok_and(|frame| frame.signing() == Signing::Signed)
}

/// The names of the parts of `after` that `before` does not have with the same bytes.
fn changed_parts(before: &[u8], after: &[u8]) -> BTreeSet<FourCc> {
    let (Ok(before), Ok(after)) = (Frame::parse(before), Frame::parse(after)) else { return BTreeSet::new() };
    let is_kept = |name, data| before.parts().iter().any(|old| (old.name, old.data) == (name, data));
    after.parts().iter().filter(|new| !is_kept(new.name, new.data)).map(|new| new.name).collect()
}

fn assert_only_changed(before: &[u8], after: &[u8], allowed: &str) {
    let changed = changed_parts(before, after);
    assert!(changed.iter().all(|name| allowed.contains(&name.to_string())), "{changed:?} changed");
    assert_eq!(is_signed(before), is_signed(after));
}

#[test]
#[ignore = "needs the corpus"]
fn signing_gives_the_digest_that_microsofts_compilers_gave() {
    let remainders = corpus::for_each(&corpus::files(CONTAINERS), |_, shader| {
        let frame = Frame::parse(shader).ok().filter(|_| is_signed(shader))?;
        let unsigned = [&shader[..4], &[0; 16], &shader[20..]].concat();
        assert!(edit::sign(&unsigned, FORCE).unwrap() == shader);
        Some((frame.file_size() - 20) % 64)
    });
    // The digest's last block has two forms.
    let (short, long): (Vec<_>, Vec<_>) = remainders.into_iter().flatten().partition(|&rest| rest < 56);
    assert!(short.len() > 2000 && long.len() > 200, "{} and {}", short.len(), long.len());
}

/// What must not survive: the lines of the embedded sources, and all text that looks like a path.
fn secrets(shader: &[u8]) -> BTreeSet<Vec<u8>> {
    const SOURCES: [&str; 10] =
        [".hlsl", ".fx", ".glsl", ".frag", ".vert", ".comp", ".cl", ".cpp", ".rs", ".pdb"];
    let is_path = |run: &&[u8]| {
        let is_drive = |four: &[u8]| {
            four[0].is_ascii_alphabetic() && four[1..3] == *b":\\" && four[3].is_ascii_alphabetic()
        };
        run.len() >= 10
            && (run.windows(4).any(is_drive) || SOURCES.iter().any(|end| run.ends_with(end.as_bytes())))
    };
    let paths = shader.split(|byte| !byte.is_ascii_graphic() && *byte != b' ').filter(is_path);
    let mut secrets: BTreeSet<_> = paths.map(<[u8]>::to_vec).collect();
    for file in extract::sources(shader).unwrap_or_default() {
        // A line that is one name, or only numbers, may well be in the program too.
        let lines = file.bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        secrets.extend(
            lines
                .filter(|line| {
                    line.len() >= 16 && line.contains(&b' ') && line.iter().any(u8::is_ascii_alphabetic)
                })
                .map(<[u8]>::to_vec),
        );
    }
    secrets
}

#[test]
#[ignore = "needs the corpus"]
fn no_path_or_source_line_survives_strip() {
    let counts = corpus::for_each(&corpus::files(ALL), |path, shader| {
        if is_before_spirv_1(path) {
            return 0;
        }
        let stripped = edit::strip(shader).unwrap().value.bytes;
        assert_only_changed(shader, &stripped, "DXIL HASH Aon9 XNAS XNAP LIBF SHDR SHEX FX10");
        assert!(edit::strip(&stripped).unwrap().value.bytes == stripped);
        assert!(extract::sources(&stripped).is_err());
        let secrets = secrets(shader);
        if !secrets.is_empty() {
            // Bitcode holds its strings at any bit, and the dump shows them.
            let everything = [&stripped, to_yaml(&stripped).unwrap().as_bytes()].concat();
            let left = secrets.iter().find(|secret| memmem::find(&everything, secret).is_some());
            assert_eq!(left.map(|secret| text(secret)), None);
        }
        secrets.len()
    });
    let files = counts.iter().filter(|&&count| count > 0).count();
    println!("{} paths and lines, in {files} files, are gone", counts.iter().sum::<usize>());
    assert!(files > 600, "{files}");
}

fn is_before_spirv_1(path: &Path) -> bool {
    path.to_string_lossy().contains("Zoclee+Shade")
}

/// A place that is free in the shader, and there and back as moves.
fn moves_of(binding: &BindingInfo, all: &[BindingInfo], has_spaces: bool) -> Option<[Move; 2]> {
    let (register, count) = (binding.register?, binding.count.unwrap_or(1));
    let new = if has_spaces {
        (
            all.iter().map(|other| other.space).filter(|&space| space < 1 << 30).max().unwrap_or(0) + 1,
            register ^ 5,
        )
    } else {
        let limit = [
            (ResourceClass::SRV, 128),
            (ResourceClass::UAV, 64),
            (ResourceClass::CBuffer, 14),
            (ResourceClass::Sampler, 16),
        ];
        let limit: u32 = limit.into_iter().find(|limit| Some(limit.0) == binding.class)?.1;
        let taken: Vec<_> = all
            .iter()
            .filter(|other| other.class == binding.class)
            .filter_map(BindingInfo::registers)
            .collect();
        let is_free =
            |first: &u32| taken.iter().all(|other| other.last < *first || first + count <= other.first);
        (0, (0..=limit.checked_sub(count)?).rev().find(is_free)?)
    };
    let [old, new] = [(binding.space, register), new].map(|(space, number)| match binding.class {
        Some(class) => format!("{}{number},space{space}", class.letter()),
        None => format!("{space}.{number}"),
    });
    Some([format!("{old}={new}"), format!("{new}={old}")].map(|text| text.parse().unwrap()))
}

/// The same bytes. A program that DXC's writer did not write comes back in its encoding, and as the same text.
fn assert_same(old: &[u8], new: &[u8]) {
    let text = |shader| {
        let (module, encoding) = bitcode::read_with_encoding(extract::bitcode(shader).unwrap()).unwrap();
        (shaderbox_ir::print(&module).unwrap(), encoding.unwrap().to_string())
    };
    if old != new {
        assert_only_changed(old, new, "DXIL HASH");
        let ((old, encoding), (new, _)) = (text(old), text(new));
        assert!(old == new && encoding.lines().count() > 2, "the move back gives another shader");
    }
}

/// The shader with each binding moved in turn, and how many moves its root signatures forbid. Each result has
/// that binding elsewhere, nothing new for `check` to find, and is the original again when moved back.
fn each_rebound(shader: &[u8]) -> (Vec<Vec<u8>>, usize) {
    let Ok(info) = inspect::info(shader) else { return Default::default() };
    let has_spaces =
        info.format != Format::Dxbc || info.model.as_ref().is_some_and(|model| model.ends_with("5_1"));
    let faults = |shader: &[u8]| inspect::check(shader).len();
    let (known_faults, mut results, mut forbidden) = (faults(shader), Vec::new(), 0);
    for binding in &info.bindings {
        let Some([there, back]) = moves_of(binding, &info.bindings, has_spaces) else { continue };
        let moved = match edit::rebind(shader, &[there]) {
            Ok(outcome) => outcome.value,
            Err(error) if error.message().contains("root signature does not cover") => {
                forbidden += 1;
                continue;
            }
            Err(error) => panic!("{there}: {error}"),
        };
        assert_only_changed(
            shader,
            &moved,
            "DXIL ILDB STAT HASH PSV0 RDAT RDEF SHDR SHEX IFCE Aon9 XNAS XNAP LIBF",
        );
        let place = |it: &BindingInfo| (it.class, it.space, it.register);
        assert!(
            inspect::info(&moved).unwrap().bindings.iter().all(|new| place(new) != place(binding)),
            "{there}"
        );
        assert!(faults(&moved) <= known_faults, "{there}: {:?}", inspect::check(&moved));
        match edit::rebind(&moved, &[back]) {
            Ok(outcome) => assert_same(shader, &outcome.value),
            // Two bindings that shared a register have been parted for good.
            Err(error) => assert!(faults(&moved) < known_faults, "{back}: {error}"),
        }
        results.push(moved);
    }
    (results, forbidden)
}

/// A root signature forbids most moves, so the way out that the error gives is taken first.
fn without_root_signature(shader: &[u8]) -> Vec<u8> {
    edit::remove_parts(shader, &[FourCc::RTS0]).map_or_else(|_| shader.to_vec(), |outcome| outcome.value)
}

#[test]
#[ignore = "needs the corpus"]
fn each_binding_moves_and_moves_back() {
    let counts = corpus::for_each(&corpus::sample(ALL, 3), |path, shader| {
        let (moved, forbidden) = if is_before_spirv_1(path) {
            Default::default()
        } else {
            each_rebound(&without_root_signature(shader))
        };
        [moved.len(), forbidden]
    });
    let [moved, forbidden] = [0, 1].map(|at| counts.iter().map(|count| count[at]).sum::<usize>());
    println!("{moved} bindings moved and came back; a subobject's root signature forbade {forbidden}");
    assert!(moved > counts.len() && forbidden < moved / 100);
}

#[test]
#[ignore = "needs the corpus, dxc-oracle and spirv-val"]
fn the_judges_accept_what_they_did_before_strip_and_rebind() {
    let files = corpus::sample(&["dxil", "spv"], 13);
    let counts: Vec<_> = (files.chunks(200).flat_map(|files| {
        let shaders: Vec<_> = files.iter().map(|file| std::fs::read(file).unwrap()).collect();
        let accepted: Vec<_> =
            files.iter().zip(judge::accepted(&shaders)).filter(|it| it.1).map(|it| it.0.clone()).collect();
        let edited = corpus::for_each(&accepted, |_, shader| {
            let (mut edited, _) = each_rebound(&without_root_signature(shader));
            edited.push(edit::strip(shader).unwrap().value.bytes);
            edited
        });
        let mut verdicts = judge::accepted(&edited.concat()).into_iter();
        let count = |(file, edited): (&std::path::PathBuf, &Vec<Vec<u8>>)| {
            let refused = verdicts.by_ref().take(edited.len()).position(|is_accepted| !is_accepted);
            assert_eq!(
                refused,
                None,
                "{}: of {} edits, the last of which is strip",
                file.display(),
                edited.len()
            );
            (is_spirv(&edited[0]), edited.len() - 1)
        };
        accepted.iter().zip(&edited).map(count).collect::<Vec<_>>()
    }))
    .collect();
    for (format, spirv) in [("DXIL", false), ("SPIR-V", true)] {
        let moves: Vec<_> = counts.iter().filter(|count| count.0 == spirv).map(|count| count.1).collect();
        println!(
            "{format}: {} shaders stripped, {} bindings moved",
            moves.len(),
            moves.iter().sum::<usize>()
        );
        assert!(moves.len() > 50);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_shader_comes_out_of_a_binary_and_of_an_array() {
    corpus::for_each(&corpus::sample(ALL, 5), |path, shader| {
        // Only its structure tells where a SPIR-V module ends.
        let is_sound = || !inspect::check(shader).iter().any(inspect::Finding::is_error);
        let is_whole = Frame::parse(shader).map_or_else(
            |_| !is_before_spirv_1(path) && is_sound(),
            |frame| frame.file_size() == shader.len(),
        );
        if !is_whole {
            return;
        }
        let array: String = shader.iter().map(|byte| format!("{byte},")).collect();
        let binary = [b"\x7FELF\0", shader, b"\0\0\0\0 and more", shader].concat();
        for (file, copies) in [(format!("const BYTE code[] = {{ {array} }};").into_bytes(), 1), (binary, 2)] {
            let found = extract::embedded(&file).unwrap();
            let lengths: Vec<_> = found.iter().map(|file| file.bytes.len()).collect();
            assert!(
                found.len() == copies && found.iter().all(|file| file.bytes == shader),
                "{lengths:?} of {}",
                shader.len()
            );
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn each_part_can_be_taken_out_and_put_back() {
    corpus::for_each(&corpus::sample(CONTAINERS, 5), |_, shader| {
        for part in Frame::parse(shader).unwrap().parts() {
            let bytes = extract::parts(shader, part.name).unwrap()[0];
            assert!(edit::replace(shader, part.name, bytes).unwrap().value == shader, "{}", part.name);
        }
    });
}

const FIXTURES: [&str; 7] =
    ["shadow.dxil", "shadow.spv", "sky.dxil", "scale.dxil", "level9.yaml", "ranges.yaml", "every-part.yaml"];

#[test]
fn each_binding_of_the_fixtures_moves_and_moves_back() {
    let moved = FIXTURES[..6].iter().map(|name| each_rebound(&load(&fixture(name)).unwrap()));
    let counts: Vec<_> = moved.map(|(moved, forbidden)| (moved.len(), forbidden)).collect();
    assert_eq!(counts, [(4, 0), (4, 0), (0, 2), (3, 0), (3, 0), (3, 0)]);
}

#[test]
fn containers_that_name_the_same_nested_one_many_times_are_not_unfolded() {
    let mut shader = Container::default().to_bytes().unwrap();
    for _ in 0..8 {
        let mut outer =
            Container { parts: vec![Part::raw(FourCc::LIBF, &shader); 30], ..Container::default() };
        outer.header.part_offsets = Computed::Fixed(vec![32 + 4 * 30; 30]);
        shader = outer.to_bytes().unwrap();
    }
    let faults = [
        edit::strip(&shader).err(),
        edit::rebind_where_bound(&shader, &[]).err(),
        extract::sources(&shader).err(),
    ];
    assert!(faults.into_iter().all(|fault| fault.unwrap().message().ends_with("overlap")));
    assert!(shaderbox_yaml::from_yaml(to_yaml(&shader).unwrap()).unwrap() == shader);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn an_edit_of_a_damaged_shader_fails_or_gives_a_shader(
        name in prop::sample::select(&FIXTURES[..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0), Just(0xFF), any::<u8>()]), 1..4),
    ) {
        let mut shader = load(&fixture(name)).unwrap().into_owned();
        for (at, byte) in damage {
            *at.get_mut(&mut shader) = byte;
        }
        let moves = ["t0=t9", "t2=t20", "s0=s3", "u0=u1", "b0=b1", "0.0=1.1"].map(|text| text.parse().unwrap());
        let results = [
            edit::sign(&shader, SignOptions::default()),
            edit::strip(&shader).map(|outcome| outcome.value.bytes),
            edit::rebind_where_bound(&shader, &moves).map(|outcome| outcome.value.bytes),
            edit::replace(&shader, FourCc::SFI0, &[1; 8]).map(|outcome| outcome.value),
            extract::root_signature(&shader),
        ];
        for result in results.into_iter().flatten() {
            prop_assert!(is_spirv(&result) || Frame::parse(&result).is_ok());
        }
        for file in [extract::sources(&shader), extract::embedded(&shader)].into_iter().flatten().flatten() {
            prop_assert!(file.path.components().all(|step| matches!(step, std::path::Component::Normal(_))));
        }
    }
}
