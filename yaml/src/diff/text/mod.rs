//! Compares block text, seeing through the numbers that IR and SPIR-V give their values.

mod hunk;
mod listing;
mod renumbering;

use std::borrow::Cow;

pub use hunk::Hunk;
use listing::{Listing, Name};
use rustc_hash::FxHashSet;
use shaderbox_container::dxil::write_comment;
use shaderbox_container::value::Mark;
use shaderbox_ir as ir;

use super::{Diff, Ignore, Options};
use crate::Node;
use crate::align::{Pair, align, gaps, hash};

/// A change within this fraction of a text is first tried without renumbering, which reads all of it.
const LOCAL_SHARE: usize = 4;

/// What a block of text is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Plain,
    Ir,
    Spirv,
}

impl Language {
    pub(super) fn of(node: &Node) -> Self {
        match node {
            _ if node.has(Mark::Ir) => Self::Ir,
            _ if node.has(Mark::Assembly) => Self::Spirv,
            _ => Self::Plain,
        }
    }
}

/// The hunks of two texts that differ. There are none only if `diff` counts something as ignored.
pub(super) fn compare(
    old: &str,
    new: &str,
    language: Language,
    options: &Options,
    diff: &mut Diff,
) -> Vec<Hunk> {
    let renumber = language == Language::Ir || language == Language::Spirv && options.ignores(&Ignore::Ids);
    let (mut hunks, renumbered) = compare_as(old, new, language, renumber);
    if language == Language::Spirv {
        diff.count_ignored(Ignore::Ids, renumbered);
    }
    // What differs only in labels, comments or numbers that are not ignored is still a difference.
    if hunks.is_empty() && (language == Language::Ir || renumbered == 0) {
        hunks = compare_as(old, new, Language::Plain, false).0;
    }
    if language == Language::Ir {
        let mut texts = [old, new].map(Cow::Borrowed);
        for what in [Ignore::Producer, Ignore::Debug].into_iter().filter(|what| options.ignores(what)) {
            if let [Ok(old), Ok(new)] = texts.each_ref().map(|text| without(text, &what)) {
                let fewer = compare_as(&old, &new, language, true).0;
                diff.count_ignored(what, hunks.len().saturating_sub(fewer.len()));
                (hunks, texts) = (fewer, [old, new].map(Cow::Owned));
            }
        }
    }
    hunks
}

/// IR without its producer, or else without the names of its values.
fn without(text: &str, what: &Ignore) -> ir::Result<String> {
    let mut module = ir::parse(text, ir::Dialect::Dxil)?;
    match what {
        Ignore::Producer => module.strip_metadata(|name| name == b"llvm.ident"),
        _ => module.strip_local_names(),
    }
    ir::print_with(&module, &mut |module, _, inst, out| write_comment(module, inst, out))
}

/// The hunks, and how many ids were taken to have another number.
fn compare_as(old: &str, new: &str, language: Language, renumber: bool) -> (Vec<Hunk>, usize) {
    let (head, changed) = hunk::without_common_ends(old, new);
    if !renumber || changed[0].len() + changed[1].len() <= old.len() / LOCAL_SHARE {
        let [old, new] = listing::scan(changed, head, language, false);
        let pairs = equal_lines(&old, &new, Some);
        if !renumber || !has_lookalikes(&old, &new, &pairs) {
            let skipped = memchr::memchr_iter(b'\n', head.as_bytes()).count();
            return (hunk::hunks(&old.lines, &new.lines, &pairs, skipped), 0);
        }
    }
    // Lines that are the same on both sides still tell which id is which.
    let [old, new] = listing::scan([old, new], "", language, true);
    let partners = renumbering::partners(&old, &new);
    let pairs = equal_lines(&old, &new, |id| partners[id as usize]);
    let is_renumbered = |(name, partner): &(&Name, &Option<u32>)| {
        partner.is_some_and(|partner| name.number != new.names[partner as usize].number)
    };
    let renumbered = old.names.iter().zip(&partners).filter(is_renumbered).count();
    (hunk::hunks(&old.lines, &new.lines, &pairs, 0), renumbered)
}

/// Whether a removed line has the shape of an added one. If none has, no renumbering pairs more lines.
fn has_lookalikes(old: &Listing<'_>, new: &Listing<'_>, pairs: &[Pair]) -> bool {
    let changes = || gaps(pairs, (old.lines.len(), new.lines.len()));
    let removed: FxHashSet<_> = changes().flat_map(|(removed, _)| &old.shapes[removed]).collect();
    changes().flat_map(|(_, added)| &new.shapes[added]).any(|shape| removed.contains(shape))
}

/// The lines that are the same once each old id is replaced by its `partner`.
fn equal_lines(old: &Listing<'_>, new: &Listing<'_>, partner: impl Fn(u32) -> Option<u32>) -> Vec<Pair> {
    let old_ids = |line| old.ids(line).iter().map(|&id| partner(id));
    let new_ids = |line| new.ids(line).iter().map(|&id| Some(id));
    let mix = |key: u64, id: Option<u32>| hash((key, id));
    let old_keys: Vec<_> =
        (0..old.lines.len()).map(|line| old_ids(line).fold(old.shapes[line], mix)).collect();
    let new_keys: Vec<_> =
        (0..new.lines.len()).map(|line| new_ids(line).fold(new.shapes[line], mix)).collect();
    let mut pairs = align(&old_keys, &new_keys);
    // Equal hashes do not prove that the lines are.
    pairs.retain(|&(a, b)| old.shapes[a] == new.shapes[b] && old_ids(a).eq(new_ids(b)));
    pairs
}
