//! Sees that `--only` does not make two shaders equal by choosing nothing.

use shaderbox_container::dx::FourCc;
use shaderbox_container::value::{Mark, unknown_name};

use super::{Pattern, list};
use crate::{Error, ErrorKind, Node, Result, Value};

/// Refuses a misspelt path, and adds the bytes of each part that hides a chosen field by not decoding.
/// The trees hold every key, also those without a value.
pub(super) fn settle(only: &mut Vec<Pattern>, trees: &[Node; 2]) -> Result<()> {
    let mut raw_parts = Vec::new();
    for pattern in &*only {
        let keys: Vec<_> = pattern.keys().collect();
        let Some(&head) = keys.first() else { continue };
        let parts: Vec<_> =
            trees.iter().flat_map(Node::entries).flat_map(|(_, list)| named(list, head)).collect();
        if parts.iter().any(|part| is_raw(part)) && keys.len() > 1 {
            raw_parts.extend(format!("{head}.Data").parse::<Pattern>());
        }
        if parts.is_empty() && head.to_uppercase().parse().is_ok_and(FourCc::is_known) {
            continue;
        }
        let is_key = trees.iter().flat_map(Node::entries).any(|(key, _)| key.eq_ignore_ascii_case(head));
        let mut dead_end = DeadEnd { keys_left: usize::MAX, choices: Vec::new() };
        let message = if !is_key && parts.is_empty() {
            format!("neither shader has a part or field `{head}` to compare")
        } else if trees.iter().any(|tree| may_lead(tree, &keys, &mut dead_end)) {
            continue;
        } else {
            let key = keys[keys.len().saturating_sub(dead_end.keys_left)];
            format!("`{pattern}` cannot be compared: {}", unknown_name("field", key, dead_end.choices))
        };
        return Err(Error::new(ErrorKind::Options, message));
    }
    only.extend(raw_parts);
    Ok(())
}

/// The furthest that a path got, and the keys that it could have gone on with.
struct DeadEnd<'a> {
    keys_left: usize,
    choices: Vec<&'a str>,
}

/// The items called `name`, if `list` is one whose items go by name.
fn named<'a>(list: &'a Node, name: &str) -> Vec<&'a Node> {
    let is_called = |item: &&Node| matches!(list::identity(item).next(), Some(Value::Text(own)) if own.eq_ignore_ascii_case(name));
    match &list.value {
        Value::List(items) if list.has(Mark::Named) => items.iter().filter(is_called).collect(),
        _ => Vec::new(),
    }
}

fn is_content(node: &Node) -> bool {
    node.has(Mark::Inline) && node.value != Value::Absent
}

fn is_raw(part: &Node) -> bool {
    !part.entries().any(|(_, node)| is_content(node))
}

/// Whether `keys` lead to a field within `node`, or to something empty or raw that could hold one.
fn may_lead<'a>(node: &'a Node, keys: &[&str], dead_end: &mut DeadEnd<'a>) -> bool {
    let Some((&wanted, rest)) = keys.split_first() else { return true };
    match &node.value {
        Value::Absent => return true,
        Value::List(_) if node.has(Mark::Named) => {
            let parts = named(node, wanted);
            let is_missing_part = parts.is_empty() && wanted.parse::<FourCc>().is_ok();
            return is_missing_part
                || parts.iter().any(|part| is_raw(part) || may_lead(part, rest, dead_end));
        }
        Value::List(items) => {
            return items.is_empty() || items.iter().any(|item| may_lead(item, keys, dead_end));
        }
        _ => {}
    }
    if keys.len() < dead_end.keys_left {
        *dead_end = DeadEnd { keys_left: keys.len(), choices: Vec::new() };
    }
    node.entries().any(|(key, field)| {
        if keys.len() == dead_end.keys_left && !dead_end.choices.contains(&key) {
            dead_end.choices.push(key);
        }
        key.eq_ignore_ascii_case(wanted) && may_lead(field, rest, dead_end)
            || (is_content(field) || field.has(Mark::Named)) && may_lead(field, keys, dead_end)
    })
}
