//! Field paths, such as `PSV0.Resources[2].LowerBound`, and the patterns that choose among them.

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::{Error, ErrorKind, Result};

/// One step of the way to a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
    /// A key that the path does not show, and a pattern may give or not.
    SilentKey(&'a str),
    /// The same for the `[0]` of a part that occurs once.
    SilentIndex,
}

pub(super) fn spell(path: &[Step<'_>]) -> String {
    let mut text = String::new();
    for step in path {
        let _ = match step {
            Step::Key(key) => write!(text, "{}{key}", if text.is_empty() { "" } else { "." }),
            Step::Index(index) => write!(text, "[{index}]"),
            Step::SilentKey(_) | Step::SilentIndex => Ok(()),
        };
    }
    text
}

/// A part's name or the start of a field path, in any letter case. An index that is left out, or is
/// `[]` or `[*]`, stands for every item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    text: String,
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Key(String),
    Index(usize),
}

impl Pattern {
    /// Whether `path` is the field that this names, or lies within it.
    pub(super) fn covers(&self, path: &[Step<'_>]) -> bool {
        fits(&self.pieces, path, false)
    }

    /// Whether `path` covers, or is covered by, the field that this names.
    pub(super) fn meets(&self, path: &[Step<'_>]) -> bool {
        fits(&self.pieces, path, true)
    }

    /// The part or top-level key, and those below it.
    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| if let Piece::Key(key) = piece { Some(&**key) } else { None })
    }
}

/// Whether `path` starts with `pieces` or, if it `may_be_short`, ends among them.
fn fits(pieces: &[Piece], path: &[Step<'_>], may_be_short: bool) -> bool {
    let Some((piece, other_pieces)) = pieces.split_first() else { return true };
    let Some((step, other_steps)) = path.split_first() else { return may_be_short };
    let (is_same, may_skip) = match (piece, *step) {
        (Piece::Key(wanted), Step::Key(key)) => (wanted.eq_ignore_ascii_case(key), false),
        (Piece::Key(wanted), Step::SilentKey(key)) => (wanted.eq_ignore_ascii_case(key), true),
        (Piece::Index(wanted), Step::Index(index)) => (*wanted == index, false),
        (Piece::Index(wanted), Step::SilentIndex) => (*wanted == 0, false),
        (Piece::Key(_), Step::Index(_) | Step::SilentIndex) => (false, true),
        (Piece::Index(_), Step::Key(_) | Step::SilentKey(_)) => (false, false),
    };
    is_same && fits(other_pieces, other_steps, may_be_short)
        || may_skip && fits(pieces, other_steps, may_be_short)
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let wrong = || {
            let message =
                format!("`{text}` is neither a part's name nor a path like `PSV0.Resources[2].Space`");
            Error::new(ErrorKind::Options, message)
        };
        let mut pieces = Vec::new();
        for field in text.split('.') {
            let mut words = field.split('[');
            pieces.push(Piece::Key(words.next().filter(|key| !key.is_empty()).ok_or_else(wrong)?.into()));
            for index in words {
                match index.strip_suffix(']').ok_or_else(wrong)? {
                    "" | "*" => {}
                    index => pieces.push(Piece::Index(index.parse().map_err(|_| wrong())?)),
                }
            }
        }
        Ok(Self { text: text.into(), pieces })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
