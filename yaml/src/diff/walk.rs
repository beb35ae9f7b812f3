//! Walks two trees side by side.

use rustc_hash::FxHashMap;
use shaderbox_container::value::Mark;

use super::path::{Step, spell};
use super::{Change, Diff, Finding, Ignore, Kind, NOT_CHOSEN, Options, bytes, list, text};
use crate::{Node, Value};

/// A list of numbers up to this long is one value, unless just one of them differs.
const SHORT_LIST: usize = 16;

const IGNORED_BY_MARK: [(Mark, Ignore); 3] =
    [(Mark::Digest, Ignore::Digest), (Mark::Producer, Ignore::Producer), (Mark::Ids, Ignore::Ids)];

pub(super) fn compare(old: &Node, new: &Node, options: &Options, diff: &mut Diff) {
    Walker { options, diff, path: Vec::new(), content_changes: 0 }.field(Some(old), Some(new), None);
}

struct Walker<'a> {
    options: &'a Options,
    diff: &'a mut Diff,
    path: Vec<Step<'a>>,
    /// How many differences of content there have been, ignored or not.
    content_changes: usize,
}

type Side<'a> = Option<&'a Node>;

fn either_has(old: Side<'_>, new: Side<'_>, mark: Mark) -> bool {
    old.into_iter().chain(new).any(|node| node.has(mark))
}

impl<'a> Walker<'a> {
    fn within(&mut self, steps: &[Step<'a>], work: impl FnOnce(&mut Self)) {
        self.path.extend(steps);
        work(self);
        self.path.truncate(self.path.len() - steps.len());
    }

    /// Whether the options leave out the field at the path, which is then counted.
    fn is_ignored(&mut self, old: Side<'_>, new: Side<'_>) -> bool {
        let applies = |what: &&Ignore| match what {
            Ignore::Path(pattern) => pattern.covers(&self.path),
            _ => IGNORED_BY_MARK.iter().any(|(mark, by)| by == *what && either_has(old, new, *mark)),
        };
        let only = &self.options.only;
        let is_chosen = only.is_empty() || only.iter().any(|pattern| pattern.meets(&self.path));
        match self.options.ignore.iter().find(applies) {
            _ if !is_chosen => self.diff.count_ignored(NOT_CHOSEN, 1),
            Some(what) => self.diff.count_ignored(what, 1),
            None => return false,
        }
        true
    }

    fn report(&mut self, kind: Kind, change: Change) {
        self.content_changes += usize::from(kind == Kind::Content);
        if kind == Kind::Layout && self.options.ignores(&Ignore::Layout) {
            return self.diff.count_ignored(Ignore::Layout, 1);
        }
        self.diff.findings.push(Finding { path: spell(&self.path), kind, change });
    }

    /// Compares the values at the path. With a `kind` they are one finding of that kind.
    fn field(&mut self, old: Side<'a>, new: Side<'a>, kind: Option<Kind>) {
        if old == new {
            return;
        }
        let is_computed = old.into_iter().chain(new).all(|node| node.has(Mark::Computed));
        if is_computed && old.and(new).is_none() {
            return;
        }
        if self.is_ignored(old, new) {
            self.content_changes += usize::from(!is_computed && kind.is_none());
            return;
        }
        let kind = if is_computed { Some(Kind::Follows) } else { kind };
        let change = match (old, new) {
            (Some(old), Some(new)) if kind.is_none() && self.descend(old, new) => return,
            (Some(old), Some(new)) => Change::Value { old: old.clone(), new: new.clone() },
            // A list that is left out is an empty one, and its items are the news.
            (Some(list @ Node { value: Value::List(_), .. }), None)
            | (None, Some(list @ Node { value: Value::List(_), .. }))
                if kind.is_none() && items(Some(list)).iter().any(is_record) =>
            {
                return self.list(items(old), items(new), false);
            }
            (Some(old), None) => Change::Removed { old: old.clone() },
            (None, Some(new)) => Change::Added { new: new.clone() },
            (None, None) => return,
        };
        self.report(kind.unwrap_or(Kind::Content), change);
    }

    /// Compares what two values hold. False if they are better shown whole.
    fn descend(&mut self, old: &'a Node, new: &'a Node) -> bool {
        match (&old.value, &new.value) {
            (Value::Map(_), Value::Map(_)) => self.map(old, new),
            (Value::List(a), Value::List(b)) if !is_one_value(a, b) => self.list(a, b, old.has(Mark::Named)),
            (Value::Bytes(a), Value::Bytes(b)) if !old.has(Mark::Flow) => {
                self.report(Kind::Content, bytes::compare(a, b))
            }
            (Value::Text(a), Value::Text(b)) if a.contains('\n') || b.contains('\n') => {
                let hunks = text::compare(a, b, text::Language::of(old), self.options, self.diff);
                self.content_changes += 1;
                if !hunks.is_empty() {
                    self.report(Kind::Content, Change::Text { hunks });
                }
            }
            _ => return false,
        }
        true
    }

    fn map(&mut self, old: &'a Node, new: &'a Node) {
        let entries = paired_entries(old, new);
        let changes_before = self.content_changes;
        let (layouts, contents): (Vec<_>, Vec<_>) =
            entries.iter().partition(|(_, a, b)| either_has(*a, *b, Mark::Layout));
        for &(key, a, b) in contents {
            if let (Some(a), Some(b), true) = (a, b, either_has(a, b, Mark::Inline)) {
                self.inline(key, a, b, old);
            } else {
                let step = if either_has(a, b, Mark::Named) { Step::SilentKey(key) } else { Step::Key(key) };
                self.within(&[step], |walker| walker.field(a, b, None));
            }
        }
        // Other content needs other hints, so beside a change of content a hint is no news.
        let kind = if self.content_changes > changes_before { Kind::Follows } else { Kind::Layout };
        for &(key, a, b) in layouts {
            self.within(&[Step::Key(key)], |walker| walker.field(a, b, Some(kind)));
        }
    }

    /// Compares a value whose key paths leave out, except where `parent` has a field of the same name.
    fn inline(&mut self, key: &'a str, old: &'a Node, new: &'a Node, parent: &Node) {
        let (start, first) = (spell(&self.path).len(), self.diff.findings.len());
        let changes_before = self.content_changes;
        self.within(&[Step::SilentKey(key)], |walker| walker.field(Some(old), Some(new), None));
        for finding in &mut self.diff.findings[first..] {
            // A hint may count across the whole part, as the copies of a type in RDEF do.
            if finding.kind == Kind::Layout && self.content_changes > changes_before {
                finding.kind = Kind::Follows;
            }
            if finding.path[start..].strip_prefix('.').is_none_or(|rest| parent.get(rest).is_some()) {
                finding.path.insert_str(start, &format!(".{key}"));
            }
        }
    }

    fn list(&mut self, old: &'a [Node], new: &'a [Node], by_name: bool) {
        let partners = list::partners(old, new, by_name);
        let [old_steps, new_steps] = item_steps(old, new, by_name);
        let mut is_new = vec![true; new.len()];
        for (index, &partner) in partners.iter().enumerate() {
            partner.inspect(|&partner| is_new[partner] = false);
            self.within(&old_steps[index], |walker| {
                walker.field(Some(&old[index]), partner.map(|at| &new[at]), None)
            });
        }
        for index in (0..new.len()).filter(|&index| is_new[index]) {
            self.within(&new_steps[index], |walker| walker.field(None, Some(&new[index]), None));
        }

        if !partners.iter().flatten().is_sorted() {
            let label = |index: usize| {
                if by_name { Value::Text(spell(&old_steps[index])) } else { Value::Integer(index as i128, 4) }
            };
            let labels = |order: &[usize]| {
                Value::List(order.iter().map(|&index| label(index).into()).collect()).into()
            };
            let mut order: Vec<_> = (0..old.len()).filter(|&index| partners[index].is_some()).collect();
            let old = labels(&order);
            order.sort_by_key(|&index| partners[index]);
            self.reordered(Change::Order { old, new: labels(&order) }, by_name);
        }
    }

    /// Items that go by name mean the same in any order.
    fn reordered(&mut self, change: Change, by_name: bool) {
        match self.path.last() {
            Some(&Step::SilentKey(key)) if by_name => self.within(&[Step::Key(key)], |walker| {
                if !walker.is_ignored(None, None) {
                    walker.report(Kind::Layout, change);
                }
            }),
            _ => self.report(Kind::Content, change),
        }
    }
}

fn items(list: Side<'_>) -> &[Node] {
    if let Some(Node { value: Value::List(items), .. }) = list { items } else { &[] }
}

fn is_record(item: &Node) -> bool {
    matches!(item.value, Value::Map(_) | Value::List(_))
}

fn is_one_value(old: &[Node], new: &[Node]) -> bool {
    let is_single_change =
        || old.len() == new.len() && old.iter().zip(new).filter(|(a, b)| a != b).count() == 1;
    old.len().max(new.len()) <= SHORT_LIST && !old.iter().chain(new).any(is_record) && !is_single_change()
}

/// Each key of either mapping, with its value in each.
fn paired_entries<'a>(old: &'a Node, new: &'a Node) -> Vec<(&'a str, Side<'a>, Side<'a>)> {
    let common = old.entries().map(|(key, node)| (key, Some(node), new.get(key)));
    let added = new.entries().filter(|(key, _)| old.get(key).is_none());
    common.chain(added.map(|(key, node)| (key, None, Some(node)))).collect()
}

/// What leads to each item: its index, or its name and, if that repeats, its occurrence.
fn item_steps<'a>(old: &'a [Node], new: &'a [Node], by_name: bool) -> [Vec<Vec<Step<'a>>>; 2] {
    let name = |item: &'a Node| match list::identity(item).next() {
        Some(Value::Text(name)) if by_name => Some(name.as_str()),
        _ => None,
    };
    let occurrences = [old, new].map(|items| {
        let mut counts = FxHashMap::<&str, usize>::default();
        let count = |name| (name, *counts.entry(name).and_modify(|count| *count += 1).or_default());
        let occurrences: Vec<_> = items.iter().filter_map(name).map(count).collect();
        (occurrences, counts)
    });
    let repeats = |name| occurrences.iter().any(|(_, counts)| counts.get(name) > Some(&0));
    let steps = |side: usize, index: usize| match occurrences[side].0.get(index) {
        Some(&(name, occurrence)) if repeats(name) => vec![Step::Key(name), Step::Index(occurrence)],
        Some(&(name, _)) => vec![Step::Key(name), Step::SilentIndex],
        None => vec![Step::Index(index)],
    };
    [(0, old), (1, new)].map(|(side, items)| (0..items.len()).map(|index| steps(side, index)).collect())
}
