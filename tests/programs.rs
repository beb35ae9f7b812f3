//! The corpus's programs as IR text, with DXC's disassembler and validator as the judges.

use shaderbox_container::dx::{Container, FourCc, Frame, Program, ProgramView};
use shaderbox_container::inspect::{self, Rule};

use crate::support::{corpus, judge, run, text};

fn programs(container: &Container) -> impl Iterator<Item = (usize, &Program)> {
    container.parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.program.as_ref()?)))
}

fn text_of(container: &Container, name: FourCc) -> Option<&str> {
    container.part(name)?.program.as_ref()?.ir.as_deref()
}

#[test]
#[ignore = "needs the corpus"]
fn every_program_is_text_with_short_hints_and_comes_back_exact() {
    let shares = corpus::for_each(&corpus::files(&["dxil"]), |_, bytes| {
        let (frame, container) = (Frame::parse(bytes).unwrap(), Container::from_bytes(bytes).unwrap());
        let share = |(index, program): (usize, &Program)| {
            let text = program.ir.as_ref().expect("the bitcode stays `Data`");
            let original = ProgramView::parse(frame.parts()[index].data).unwrap().bitcode();
            assert!(program.bitcode().unwrap() == original, "the text gives other bitcode");
            program.encoding.as_ref().map_or(0, String::len) as f64 / text.len() as f64
        };
        programs(&container).map(share).collect::<Vec<_>>()
    });
    let mut shares = shares.concat();
    shares.sort_by(f64::total_cmp);
    let (median, largest) = (shares[shares.len() / 2], shares[shares.len() - 1]);
    println!(
        "{} programs; hints are {median:.3} of the text at the median, {largest:.3} at most",
        shares.len()
    );
    assert!(median < 0.01 && largest < 0.15);
}

/// The lines of a listing, without comments other than the numbers of blocks.
fn code(listing: &str) -> Vec<&str> {
    fn strip(line: &str) -> &str {
        let is_comment = |&(at, _): &(usize, &str)| {
            line[..at].matches('"').count().is_multiple_of(2) && !line[at..].starts_with("; <label>")
        };
        line[..line.match_indices(';').find(is_comment).map_or(line.len(), |(at, _)| at)].trim_end()
    }
    listing.lines().map(strip).filter(|line| !line.is_empty()).collect()
}

#[test]
#[ignore = "needs the corpus and dxc-oracle"]
fn the_text_is_dxcs_listing() {
    let verdicts = corpus::for_each(&corpus::sample(&["dxil"], 16), |path, bytes| {
        let listing = run("dxc-oracle", &["disassemble", "/dev/stdin"], bytes);
        let container = Container::from_bytes(bytes).unwrap();
        // DXC lists the copy with debug info if there is one.
        let ours = text_of(&container, FourCc::ILDB).or(text_of(&container, FourCc::DXIL))?;
        listing.status.success().then(|| (code(ours) == code(&text(&listing.stdout)), path.to_owned()))
    });
    let read: Vec<_> = verdicts.iter().flatten().collect();
    let different: Vec<_> = read.iter().filter(|(is_same, _)| !is_same).collect();
    println!("DXC reads {} of {}; these differ: {different:?}", read.len(), verdicts.len());
    // For one shader of model 6.9, DXC 1.8 lists a declaration that the file does not have.
    assert!(read.len() * 10 > verdicts.len() * 9 && different.len() <= 1);
}

fn change_opcode(text: &str) -> Option<String> {
    let changes = [("= fadd ", "= fsub "), ("= fmul ", "= fadd "), ("= add ", "= sub "), ("= and ", "= or ")];
    changes.into_iter().find(|(old, _)| text.contains(old)).map(|(old, new)| text.replacen(old, new, 1))
}

fn insert_instruction(text: &str) -> Option<String> {
    let (head, tail) = text.split_at(text.find("\n  ret ").or(text.find("\n  unreachable"))?);
    Some(format!("{head}\n  %900000 = add i32 12345, 54321{tail}"))
}

fn rename_function(text: &str) -> Option<String> {
    let head = &text[text.find("\ndefine ")?..];
    let name = &head[head.find('@')?..];
    let name = &name[..name.find('(')?];
    let rename = |text: String, next| text.replace(&format!("{name}{next}"), &format!("@renamed{next}"));
    Some(['(', ',', ' ', '}', ')'].into_iter().fold(text.into(), rename))
}

/// The shader after `edit` to the text of its DXIL part, if the edit applies.
fn edited(shader: &[u8], edit: fn(&str) -> Option<String>) -> Option<Vec<u8>> {
    let mut container = Container::from_bytes(shader).unwrap();
    let program = container.part_mut(FourCc::DXIL)?.program.as_mut()?;
    program.ir = Some(edit(program.ir.as_ref()?)?);
    let built = container.to_bytes().unwrap();
    assert!(built != shader, "the edit is lost");
    Some(built)
}

fn without_hints(shader: &[u8]) -> Option<Vec<u8>> {
    let mut container = Container::from_bytes(shader).unwrap();
    container.parts.iter_mut().flat_map(|part| &mut part.program).for_each(|program| program.encoding = None);
    Some(container.to_bytes().unwrap())
}

/// A library's RDAT names its functions too. A build warns of that, and `check --fix` mends it.
fn renamed(shader: &[u8]) -> Option<Vec<u8>> {
    let built = edited(shader, rename_function)?;
    if Frame::parse(shader).unwrap().part(FourCc::RDAT).is_none() {
        return Some(built);
    }
    assert!(inspect::check_parts(&built).iter().any(|finding| finding.rule == Rule::RuntimeData));
    Some(inspect::fix(&built).unwrap())
}

fn digest_faults(shader: &[u8]) -> usize {
    inspect::check(shader).iter().filter(|finding| matches!(finding.rule, Rule::Digest | Rule::Hash)).count()
}

#[test]
#[ignore = "needs the corpus and dxc-oracle"]
fn the_validator_accepts_a_shader_without_hints_and_after_edits() {
    let files = corpus::sample(&["dxil"], 9);
    let verdicts = judge::accepted(&corpus::for_each(&files, |_, bytes| bytes.to_vec()));
    let valid: Vec<_> = files.into_iter().zip(verdicts).filter_map(|(path, ok)| ok.then_some(path)).collect();
    type Change = fn(&[u8]) -> Option<Vec<u8>>;
    let changes: [(&str, Change); 5] = [
        ("no hints", without_hints),
        ("an opcode changed", |shader| edited(shader, change_opcode)),
        ("an instruction inserted", |shader| edited(shader, insert_instruction)),
        ("the same with no hints", |shader| edited(&without_hints(shader)?, insert_instruction)),
        ("a function renamed", renamed),
    ];
    for (name, change) in changes {
        let changed = corpus::for_each(&valid, |path, bytes| {
            let built = change(bytes)?;
            assert!(digest_faults(&built) <= digest_faults(bytes), "a digest is stale");
            Some((path.to_owned(), built))
        });
        let (paths, shaders): (Vec<_>, Vec<_>) = changed.into_iter().flatten().unzip();
        let refused: Vec<_> = paths.iter().zip(judge::accepted(&shaders)).filter(|(_, ok)| !ok).collect();
        println!("{name}: {} of {} shaders, {} refused", paths.len(), valid.len(), refused.len());
        assert!(paths.len() * 2 > valid.len() && refused.is_empty(), "{name}: {refused:?}");
    }
}
