//! What a diff leaves out.

use std::fmt;
use std::str::FromStr;

use shaderbox_container::value::unknown_name;

use super::path::{Pattern, Step};
use crate::{Error, ErrorKind, Result};

/// What a diff leaves out. What follows only from that is left out too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The differences not to report.
    pub ignore: Vec<Ignore>,
    /// If there are any, the only parts or fields to compare.
    pub only: Vec<Pattern>,
}

impl Options {
    /// Options from a list as `--ignore` takes it, such as `debug,digest,PSV0.EntryName`.
    pub fn ignoring(list: &str) -> Result<Self> {
        Ok(Self { ignore: list.split(',').map(str::parse).collect::<Result<_>>()?, only: Vec::new() })
    }

    pub(super) fn ignores(&self, what: &Ignore) -> bool {
        self.ignore.contains(what)
    }

    /// Whether [`Self::only`] lets the field at `path`, or one within it, be compared.
    pub(super) fn chooses(&self, path: &[Step<'_>]) -> bool {
        self.only.is_empty() || self.only.iter().any(|pattern| pattern.meets(path))
    }

    /// Whether nothing in any part of this name is compared.
    pub(super) fn leaves_out_part(&self, name: &str) -> bool {
        let path = [Step::SilentKey("Parts"), Step::Key(name)];
        !self.chooses(&path)
            || self.ignore.iter().any(|what| matches!(what, Ignore::Path(it) if it.covers(&path)))
    }
}

/// A sort of difference to leave out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ignore {
    /// The header's digest and HASH's.
    Digest,
    /// All that `strip` removes, and the names of values in IR.
    Debug,
    /// `llvm.ident`, VERS, FXC's name for itself, and SPIR-V's generator word.
    Producer,
    /// How equal content is laid out.
    Layout,
    /// A one-to-one renumbering of SPIR-V ids, and the bound.
    Ids,
    /// A part or a field.
    Path(Pattern),
}

const WORDS: [(&str, Ignore); 5] = [
    ("digest", Ignore::Digest),
    ("debug", Ignore::Debug),
    ("producer", Ignore::Producer),
    ("layout", Ignore::Layout),
    ("ids", Ignore::Ids),
];

impl FromStr for Ignore {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some((_, what)) = WORDS.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            return Ok(what);
        }
        // Keys start with a capital, and a part's name has four characters.
        if text.len() != 4 && text.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Err(Error::new(
                ErrorKind::Options,
                unknown_name("word", text, WORDS.map(|(word, _)| word)),
            ));
        }
        text.parse().map(Self::Path)
    }
}

impl fmt::Display for Ignore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(pattern) => pattern.fmt(f),
            _ => f.write_str(WORDS.iter().find(|(_, what)| what == self).map_or("", |(word, _)| word)),
        }
    }
}
