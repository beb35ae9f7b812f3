//! Turns the two shaders into trees, without what is ignored and decoding only what differs.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use shaderbox_container::dx::{Container, FourCc, Frame, RawPart, ReadOptions};
use shaderbox_container::spirv::{self, IdStyle};
use shaderbox_container::value::Computed;
use shaderbox_container::{Error, Outcome, Step};

use super::{Diff, Ignore, Options, debug, only};
use crate::{Dialect, Document, InputKind, Node, Result, Value};

/// A part that only one side has is decoded up to this size, and else shown by its size.
const SMALL_PART: usize = 128;

/// The trees of both sides, unless one cannot be read at all. What is left out of them is counted in
/// `diff`, and `options` gains what follows from them for these shaders.
pub(super) fn trees(sides: [&[u8]; 2], options: &mut Options, diff: &mut Diff) -> Result<Option<[Node; 2]>> {
    let stripped = options.ignores(&Ignore::Debug).then(|| debug::stripped(sides, options, diff)).flatten();
    let sides = stripped.as_ref().map_or(sides, |both| both.each_ref().map(Vec::as_slice));
    match sides.map(InputKind::of) {
        [InputKind::Container, InputKind::Container] => {
            trees_of(containers(sides, options, diff), Document::Container, options)
        }
        [InputKind::Spirv, InputKind::Spirv] => {
            trees_of(modules(sides, !diff.ignored.is_empty()), Document::Spirv, options)
        }
        kinds if kinds.iter().all(|kind| kind.is_shader()) => {
            // No choice of fields makes these equal.
            options.only.clear();
            Ok(Some(kinds.map(format_alone)))
        }
        _ => Ok(None),
    }
}

fn trees_of<T: Serialize>(
    models: Option<[T; 2]>,
    document: fn(T) -> Document,
    options: &mut Options,
) -> Result<Option<[Node; 2]>> {
    let Some([old, new]) = models else { return Ok(None) };
    if !options.only.is_empty() {
        only::settle(&mut options.only, &[Node::with_every_key(&old)?, Node::with_every_key(&new)?])?;
    }
    let tree = |model| document(model).into_dump(Dialect::Shaderbox).map(|dump| dump.root);
    Ok(Some([tree(old)?, tree(new)?]))
}

fn format_alone(kind: InputKind) -> Node {
    let format = if kind == InputKind::Spirv { "SPIR-V" } else { "DirectX container" };
    Value::Map(vec![("Format".into(), Value::Text(format.into()).into())]).into()
}

fn modules(sides: [&[u8]; 2], is_stripped: bool) -> Option<[spirv::Document; 2]> {
    let [old, new] = sides.map(|bytes| spirv::Module::parse(bytes).ok());
    Some([old?, new?].map(|module| {
        let mut document = spirv::Document::unchecked(&module, IdStyle::Labelled);
        if is_stripped {
            // The bound was computed from ids that stripping took, too.
            document.header.bound = Computed::Observed(module.bound);
        }
        document
    }))
}

fn parts_by_name<'a>(frame: &Frame<'a>) -> FxHashMap<FourCc, Vec<&'a [u8]>> {
    let mut parts = FxHashMap::<_, Vec<_>>::default();
    frame.parts().iter().for_each(|part| parts.entry(part.name).or_default().push(part.data));
    parts
}

fn containers(sides: [&[u8]; 2], options: &Options, diff: &mut Diff) -> Option<[Container; 2]> {
    let frames = sides.map(|bytes| Frame::parse(bytes).ok());
    // Of a broken frame it is not known which parts it has.
    let parts = frames[0].as_ref().zip(frames[1].as_ref()).map(|(old, new)| [old, new].map(parts_by_name));
    let differing: Option<FxHashSet<FourCc>> = parts.as_ref().map(|[old, new]| {
        old.keys().chain(new.keys()).copied().filter(|name| old.get(name) != new.get(name)).collect()
    });
    let may_differ = |name: FourCc| differing.as_ref().is_none_or(|differing| differing.contains(&name));
    let may_be_on_both_sides = |name: FourCc| parts.iter().flatten().all(|side| side.contains_key(&name));
    let read = |kept_raw: &FxHashSet<FourCc>| {
        let is_wanted = |&RawPart { name, data, .. }: &RawPart<'_>| {
            may_differ(name)
                && (may_be_on_both_sides(name) || data.len() <= SMALL_PART)
                && !kept_raw.contains(&name)
                && !options.leaves_out_part(&name.to_string())
        };
        let options = ReadOptions { salvage: true, ..ReadOptions::default() };
        let [old, new] = sides.map(|bytes| Container::read_where(bytes, options, &is_wanted).ok());
        Some([old?, new?])
    };
    let mut both = read(&FxHashSet::default())?;

    // A part that decodes on one side alone is best compared as bytes.
    let [old_raw, new_raw] = both.each_ref().map(undecoded);
    let lopsided = old_raw.symmetric_difference(&new_raw).copied().filter(|&name| may_be_on_both_sides(name));
    let lopsided: FxHashSet<_> = lopsided.collect();
    if !lopsided.is_empty() {
        both = read(&lopsided)?;
    }
    let [mut old, mut new] = both.map(|outcome| outcome.value);

    // The same stored bytes are no difference, even if they are right for only one side.
    if matches!(&frames, [Some(a), Some(b)] if a.digest() == b.digest()) {
        (new.header.hash, new.header.digest) = (old.header.hash, old.header.digest);
    }
    if options.ignores(&Ignore::Producer) {
        let has_version = [&old, &new].iter().any(|side| side.part(FourCc::VERS).is_some());
        diff.count_ignored(Ignore::Producer, usize::from(has_version && may_differ(FourCc::VERS)));
        [&mut old, &mut new].into_iter().for_each(|side| side.parts.retain(|part| part.name != FourCc::VERS));
    }
    Some([old, new])
}

/// The names of the parts that are bytes, in whole or in part.
fn undecoded(Outcome { value, warnings }: &Outcome<Container>) -> FxHashSet<FourCc> {
    let part_of = |warning: &Error| match warning.path() {
        [_, Step::Item(index), ..] => value.parts.get(*index),
        _ => None,
    };
    let raw = value.parts.iter().filter(|part| part.content_key().is_none());
    warnings.iter().filter_map(part_of).chain(raw).map(|part| part.name).collect()
}
