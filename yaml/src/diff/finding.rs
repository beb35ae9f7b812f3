//! One difference, and its text.

use std::fmt;

use serde::Serialize;
use shaderbox_container::value::{Mark, escape_controls};

use super::{ByteRun, Hunk};
use crate::{Node, Value, emit};

/// How many characters of a value, and how many runs of bytes, a finding's line shows.
const VALUE_WIDTH: usize = 200;
const RUNS_SHOWN: usize = 3;

/// One field that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// Such as `PSV0.Resources[2].LowerBound`. An index is the old side's, unless the item is new.
    pub path: String,
    /// How much it matters.
    pub kind: Kind,
    /// What became of it.
    #[serde(flatten)]
    pub change: Change,
}

/// How much a [`Finding`] matters, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The shaders say different things.
    Content,
    /// They store the same thing in different ways.
    Layout,
    /// A size, offset or digest that merely follows from another finding.
    Follows,
}

/// What became of a field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Change {
    /// It has another value.
    Value {
        /// What it was.
        old: Node,
        /// What it is.
        new: Node,
    },
    /// Only the new shader has it.
    Added {
        /// What it is.
        new: Node,
    },
    /// Only the old shader has it.
    Removed {
        /// What it was.
        old: Node,
    },
    /// The items of a list stand in another order.
    Order {
        /// The names, or the indices, of the items that both sides have.
        old: Node,
        /// The same, in their new order.
        new: Node,
    },
    /// Lines of text differ.
    Text {
        /// Where and how.
        hunks: Vec<Hunk>,
    },
    /// Raw bytes differ.
    Bytes {
        /// Where and how.
        runs: Vec<ByteRun>,
    },
}

impl Finding {
    /// The path with `[]` for each index, which the same field has in any shader.
    pub fn general_path(&self) -> String {
        let mut pieces = self.path.split('[');
        let head = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(head, |path, piece| path + "[" + piece.trim_start_matches(|c: char| c.is_ascii_digit()))
    }
}

/// One line, and the hunks if there are any, with no line break at the end. Safe for a terminal.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let note = match self.kind {
            Kind::Content => "",
            Kind::Layout => " (same content, another layout)",
            Kind::Follows => " (follows)",
        };
        write!(f, "{}{note}", escape_controls(&format!("{}: {}", self.path, self.change.summary())))?;
        match &self.change {
            Change::Text { hunks } => hunks.iter().try_for_each(|hunk| write!(f, "\n{hunk}")),
            _ => Ok(()),
        }
    }
}

impl Change {
    fn summary(&self) -> String {
        match self {
            Self::Value { old, new } => format!("{} -> {}", brief(old), brief(new)),
            Self::Added { new } => format!("added {}", brief(new)),
            Self::Removed { old } => format!("removed {}", brief(old)),
            Self::Order { old, new } => format!("order {} -> {}", brief(old), brief(new)),
            Self::Text { hunks } => {
                let count = |sign| {
                    hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.starts_with(sign)).count()
                };
                format!("-{} +{} lines", count('-'), count('+'))
            }
            Self::Bytes { runs } => {
                let mut shown: Vec<_> = runs.iter().take(RUNS_SHOWN).map(ByteRun::to_string).collect();
                shown.extend(
                    (runs.len() > RUNS_SHOWN).then(|| format!("and {} more", runs.len() - RUNS_SHOWN)),
                );
                shown.join("; ")
            }
        }
    }
}

/// A value on one short line.
fn brief(node: &Node) -> String {
    if let (Value::Bytes(bytes), true) = (&node.value, node.has(Mark::Digest)) {
        return format!("{bytes:?}");
    }
    let mut text = emit::inline(&abridged(node));
    if let Some((cut, _)) = text.char_indices().nth(VALUE_WIDTH) {
        text.replace_range(cut.., "...");
    }
    text
}

/// `node` with sizes in place of its bulk.
fn abridged(node: &Node) -> Node {
    node.with_value(match &node.value {
        Value::Bytes(bytes) if bytes.len() > 16 => Value::Text(format!("{} bytes", bytes.len())),
        Value::Text(text) if text.lines().nth(1).is_some() => {
            Value::Text(format!("{} lines", text.lines().count()))
        }
        Value::List(items) => Value::List(items.iter().take(VALUE_WIDTH).map(abridged).collect()),
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, node)| (key.clone(), abridged(node))).collect())
        }
        value => value.clone(),
    })
}
