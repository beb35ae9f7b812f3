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
    Walker { options, diff, path: Vec::new(), content_changes: 0 }.field(Some(old), Some(new));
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
        match self.options.ignore.iter().find(applies) {
            _ if !self.options.chooses(&self.path) => self.diff.count_ignored(NOT_CHOSEN, 1),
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

    /// Compares the values at the path.
    fn field(&mut self, old: Side<'a>, new: Side<'a>) {
        if old == new {
            return;
        }
        let is_computed = old.into_iter().chain(new).all(|node| node.has(Mark::Computed));
        let kind = match old.zip(new) {
            None if is_computed => return,
            Some(_) if is_computed => Kind::Follows,
            Some((old, new)) if self.content_changes > 0 && have_only_shifted(old, new) => Kind::Follows,
            _ if either_has(old, new, Mark::Layout) => Kind::Layout,
            _ => Kind::Content,
        };
        if self.is_ignored(old, new) {
            self.content_changes += usize::from(kind == Kind::Content);
            return;
        }
        let is_flag = |node: &Node| node.value == Value::Bool(true);
        let clear = || Value::Bool(false).into();
        let change = match (old, new) {
            (Some(old), Some(new)) if kind == Kind::Content && self.descend(old, new) => return,
            (Some(old), Some(new)) => Change::Value { old: old.clone(), new: new.clone() },
            // A list that is left out is an empty one, and its items are the news.
            _ if kind == Kind::Content && items(old.or(new)).iter().any(is_record) => {
                return self.list(items(old), items(new), false);
            }
            // A flag that is left out is false.
            (Some(old), None) if is_flag(old) => Change::Value { old: old.clone(), new: clear() },
            (None, Some(new)) if is_flag(new) => Change::Value { old: clear(), new: new.clone() },
            (Some(old), None) => Change::Removed { old: old.clone() },
            (None, Some(new)) => Change::Added { new: new.clone() },
            (None, None) => return,
        };
        self.report(kind, change);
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
        for (key, a, b) in paired_entries(old, new) {
            if let (Some(a), Some(b), true) = (a, b, either_has(a, b, Mark::Inline)) {
                self.inline(key, a, b, old);
            } else {
                let step = if either_has(a, b, Mark::Named) { Step::SilentKey(key) } else { Step::Key(key) };
                self.within(&[step], |walker| walker.field(a, b));
            }
        }
    }

    /// Compares a value whose key paths leave out, except where `parent` has a field of the same name.
    fn inline(&mut self, key: &'a str, old: &'a Node, new: &'a Node, parent: &Node) {
        let (start, first) = (spell(&self.path).len(), self.diff.findings.len());
        self.within(&[Step::SilentKey(key)], |walker| walker.field(Some(old), Some(new)));
        for finding in &mut self.diff.findings[first..] {
            if finding.path[start..].strip_prefix('.').is_none_or(|rest| parent.get(rest).is_some()) {
                finding.path.insert_str(start, &format!(".{key}"));
            }
        }
    }

    /// Other content needs other hints, so in a part whose content changed a hint is no news.
    fn part(&mut self, old: Side<'a>, new: Side<'a>) {
        let (first, changes_before) = (self.diff.findings.len(), self.content_changes);
        self.field(old, new);
        if self.content_changes > changes_before {
            let hints = self.diff.findings[first..].iter_mut().filter(|finding| finding.kind == Kind::Layout);
            hints.for_each(|hint| hint.kind = Kind::Follows);
        }
    }

    fn list(&mut self, old: &'a [Node], new: &'a [Node], by_name: bool) {
        let partners = list::partners(old, new, by_name);
        let [old_steps, new_steps] = item_steps(old, new, by_name);
        let mut is_new = vec![true; new.len()];
        for (index, &partner) in partners.iter().enumerate() {
            partner.inspect(|&partner| is_new[partner] = false);
            let (old, new) = (Some(&old[index]), partner.map(|at| &new[at]));
            let compare = if by_name { Self::part } else { Self::field };
            self.within(&old_steps[index], |walker| compare(walker, old, new));
        }
        for index in (0..new.len()).filter(|&index| is_new[index]) {
            self.within(&new_steps[index], |walker| walker.field(None, Some(&new[index])));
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

/// Whether these are references, or lists of them, that name the same items at other positions.
fn have_only_shifted(old: &Node, new: &Node) -> bool {
    match (&old.value, &new.value) {
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| list::referent(a).is_some() && have_only_shifted(a, b))
        }
        _ => list::referent(old).is_some_and(|name| list::referent(new) == Some(name)),
    }
}

/// Whether two lists are better shown whole than item by item.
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
