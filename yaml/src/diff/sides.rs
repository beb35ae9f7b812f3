//! Turns the two shaders into trees, without what is ignored and decoding only what differs.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use shaderbox_container::Step;
use shaderbox_container::dx::{Container, FourCc, Frame, RawPart, ReadOptions};
use shaderbox_container::spirv::{self, IdStyle};
use shaderbox_container::value::Computed;

use super::{Diff, Ignore, Options, debug, only};
use crate::{InputKind, Node, Result, Value};

/// A part that only one side has is decoded up to this size, and else shown by its size.
const SMALL_PART: usize = 128;

/// None if one of them cannot be read at all. `options` gains what follows from them for these shaders.
pub(super) fn trees(sides: [&[u8]; 2], options: &mut Options, diff: &mut Diff) -> Result<Option<[Node; 2]>> {
    let stripped = options.ignores(&Ignore::Debug).then(|| debug::stripped(sides, options, diff)).flatten();
    let sides = stripped.as_ref().map_or(sides, |both| both.each_ref().map(Vec::as_slice));
    match sides.map(InputKind::of) {
        [InputKind::Container, InputKind::Container] => trees_of(containers(sides, options, diff), options),
        [InputKind::Spirv, InputKind::Spirv] => trees_of(modules(sides, diff), options),
        kinds if kinds.iter().all(|kind| kind.is_shader()) => {
            // No choice of fields makes these equal.
            options.only.clear();
            Ok(Some(kinds.map(format_alone)))
        }
        _ => Ok(None),
    }
}

fn trees_of(models: Option<[impl Serialize; 2]>, options: &mut Options) -> Result<Option<[Node; 2]>> {
    let Some([old, new]) = models else { return Ok(None) };
    if !options.only.is_empty() {
        only::settle(&mut options.only, &[Node::with_every_key(&old)?, Node::with_every_key(&new)?])?;
    }
    let tree = |model| Node::of(&model);
    Ok(Some([tree(old)?, tree(new)?]))
}

fn format_alone(kind: InputKind) -> Node {
    let format = if kind == InputKind::Spirv { "SPIR-V" } else { "DirectX container" };
    Value::Map(vec![("Format".into(), Value::Text(format.into()).into())]).into()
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
