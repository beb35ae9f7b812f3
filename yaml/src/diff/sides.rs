//! Turns the two shaders into trees, without what is ignored and decoding only what differs.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderbox_container::dx::{Container, FourCc, Frame, RawPart, ReadOptions};
use shaderbox_container::spirv::{self, IdStyle};
use shaderbox_container::value::Computed;
use shaderbox_container::{Step, edit};

use super::{Diff, Ignore, Options};
use crate::{Error, ErrorKind, InputKind, Node, Result, Value};

/// A part that only one side has is decoded up to this size, and else shown by its size.
const SMALL_PART: usize = 128;

/// None if one of them cannot be read at all.
pub(super) fn trees(old: &[u8], new: &[u8], options: &Options, diff: &mut Diff) -> Result<Option<[Node; 2]>> {
    let mut sides = [old, new].map(Cow::Borrowed);
    if options.ignores(&Ignore::Debug)
        && let [Ok(old_stripped), Ok(new_stripped)] = [old, new].map(edit::strip)
    {
        sides = [old_stripped, new_stripped].map(|stripped| stripped.value.bytes.into());
        diff.count_ignored(Ignore::Debug, stripped_differences([old, new], &sides));
    }
    let sides = [&*sides[0], &*sides[1]];
    let trees = match sides.map(InputKind::of) {
        [InputKind::Container, InputKind::Container] => {
            containers(sides, options, diff).map(|both| both.map(|it| Node::of(&it)))
        }
        [InputKind::Spirv, InputKind::Spirv] => modules(sides, diff).map(|both| both.map(|it| Node::of(&it))),
        kinds if kinds.iter().all(|kind| kind.is_shader()) => return Ok(Some(kinds.map(format_alone))),
        _ => None,
    };
    let Some([old, new]) = trees else { return Ok(None) };
    let trees = [old?, new?];
    check_only(options, &trees)?;
    Ok(Some(trees))
}

fn format_alone(kind: InputKind) -> Node {
    let format = if kind == InputKind::Spirv { "SPIR-V" } else { "DirectX container" };
    Value::Map(vec![("Format".into(), Value::Text(format.into()).into())]).into()
}

/// A misspelt name would choose nothing, and make any two shaders equal.
fn check_only(options: &Options, trees: &[Node; 2]) -> Result<()> {
    fn holds(node: &Node, word: &str, depth: usize) -> bool {
        match &node.value {
            Value::Text(text) => text.eq_ignore_ascii_case(word),
            Value::List(items) => items.iter().any(|item| holds(item, word, depth)),
            _ => {
                depth < 2
                    && node.entries().any(|(key, node)| {
                        depth == 0 && key.eq_ignore_ascii_case(word) || holds(node, word, depth + 1)
                    })
            }
        }
    }
    let is_known = |name: &str| name.to_uppercase().parse().is_ok_and(FourCc::is_known);
    let exists = |name: &&str| is_known(name) || trees.iter().any(|tree| holds(tree, name, 0));
    match options.only.iter().map(|pattern| pattern.head()).find(|name| !exists(name)) {
        Some(name) => Err(Error::new(
            ErrorKind::Options,
            format!("neither shader has a part or field `{name}` to compare"),
        )),
        None => Ok(()),
    }
}

/// In how many parts or instructions the two differ, among those that stripping took or changed.
fn stripped_differences(originals: [&[u8]; 2], stripped: &[Cow<'_, [u8]>; 2]) -> usize {
    let mut balance = FxHashMap::<u64, isize>::default();
    for (shader, sign) in [(originals[0], 1), (&stripped[0], -1), (originals[1], -1), (&stripped[1], 1)] {
        let mut add = |piece: u64| *balance.entry(piece).or_default() += sign;
        if let Ok(frame) = Frame::parse(shader) {
            frame.parts().iter().for_each(|part| add(crate::align::hash((part.name, part.data))));
        } else if let Ok(module) = spirv::Module::parse(shader) {
            module.instructions().for_each(|instruction| add(crate::align::hash(instruction.words())));
        }
    }
    let total = |sign: isize| balance.values().map(|count| (count * sign).max(0)).sum::<isize>() as usize;
    total(1).max(total(-1)).max(usize::from(stripped[0] == stripped[1]))
}

fn modules(sides: [&[u8]; 2], diff: &Diff) -> Option<[spirv::Document; 2]> {
    let [old, new] = sides.map(|bytes| spirv::Module::parse(bytes).ok());
    Some([old?, new?].map(|module| {
        let mut document = spirv::Document::unchecked(&module, IdStyle::Labelled);
        if !diff.ignored.is_empty() {
            // The ids that stripping took helped to decide it.
            document.header.bound = Computed::Observed(module.bound);
        }
        document
    }))
}

fn containers(sides: [&[u8]; 2], options: &Options, diff: &mut Diff) -> Option<[Container; 2]> {
    let frames = sides.map(Frame::parse);
    let groups = frames.each_ref().map(|frame| {
        let mut groups = FxHashMap::<FourCc, Vec<&[u8]>>::default();
        frame
            .iter()
            .flat_map(Frame::parts)
            .for_each(|part| groups.entry(part.name).or_default().push(part.data));
        groups
    });
    let differing: FxHashSet<_> = groups
        .iter()
        .flat_map(FxHashMap::keys)
        .filter(|name| groups[0].get(name) != groups[1].get(name))
        .collect();
    let is_broken = frames.iter().any(Result::is_err);
    let may_be_on_both_sides =
        |name: &FourCc| is_broken || groups.iter().all(|groups| groups.contains_key(name));
    let read = |raw_names: &FxHashSet<FourCc>| {
        let is_wanted = |part: &RawPart<'_>| {
            (is_broken || differing.contains(&part.name))
                && (may_be_on_both_sides(&part.name) || part.data.len() <= SMALL_PART)
                && !raw_names.contains(&part.name)
        };
        let options = ReadOptions { salvage: true, ..ReadOptions::default() };
        let [old, new] = sides.map(|bytes| Container::read_where(bytes, options, &is_wanted).ok());
        Some([old?, new?])
    };
    let mut both = read(&FxHashSet::default())?;

    // A part that decodes on one side alone is best compared as bytes.
    let [old_raw, new_raw] = both.each_ref().map(|outcome| {
        let name = |warning: &shaderbox_container::Error| match warning.path() {
            [_, Step::Item(index), ..] => outcome.value.parts.get(*index).map(|part| part.name),
            _ => None,
        };
        let undecoded = outcome.value.parts.iter().filter(|part| part.content_key().is_none());
        let names = outcome.warnings.iter().filter_map(name).chain(undecoded.map(|part| part.name));
        names.filter(|name| may_be_on_both_sides(name)).collect::<FxHashSet<_>>()
    });
    if old_raw != new_raw {
        both = read(&(&old_raw ^ &new_raw))?;
    }
    let [mut old, mut new] = both.map(|outcome| outcome.value);

    // The same stored bytes are no difference, even if they are right for only one side.
    if matches!(&frames, [Ok(a), Ok(b)] if a.digest() == b.digest()) {
        (new.header.hash, new.header.digest) = (old.header.hash, old.header.digest);
    }
    if options.ignores(&Ignore::Producer) {
        diff.count_ignored(Ignore::Producer, usize::from(differing.contains(&FourCc::VERS)));
        [&mut old, &mut new].into_iter().for_each(|side| side.parts.retain(|part| part.name != FourCc::VERS));
    }
    Some([old, new])
}
