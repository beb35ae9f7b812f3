//! Says which fields of two shaders differ.
//!
//! Both become trees, and the walk over them knows [`Mark`](shaderbox_container::value::Mark)s
//! but no field, so a new part needs no code here.
//!
//! ```
//! use shaderbox_yaml::diff::{Options, diff};
//!
//! let old = "--- !dxcontainer\nParts: [{ Name: SFI0, Flags: {} }]";
//! let new = "--- !dxcontainer\nParts: [{ Name: SFI0, Flags: { WaveOps: true } }]";
//! let found = diff(old.as_bytes(), new.as_bytes(), &Options::default())?;
//! assert_eq!(found.findings[0].to_string(), "SFI0.WaveOps: false -> true");
//! assert!(diff(old.as_bytes(), new.as_bytes(), &Options::ignoring("SFI0")?)?.is_empty());
//! # Ok::<(), shaderbox_yaml::Error>(())
//! ```

mod bytes;
mod debug;
mod finding;
mod list;
mod only;
mod options;
mod path;
mod sides;
mod text;
mod walk;

use std::collections::BTreeMap;
use std::fmt;

pub use bytes::ByteRun;
pub use finding::{Change, Finding, Kind};
pub use options::{Ignore, Options};
pub use path::Pattern;
pub use text::Hunk;

use crate::{InputKind, Result, load};

/// The reason for what lies outside [`Options::only`].
const NOT_CHOSEN: &str = "not chosen";

/// How two shaders differ.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Diff {
    /// Content first, then layout, then what follows from those.
    pub findings: Vec<Finding>,
    /// How many differences each of the options left out.
    pub ignored: BTreeMap<String, usize>,
}

impl Diff {
    /// Whether the shaders are equal. With the default options, that means every byte.
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    /// Compares two files of any kind.
    pub fn of_bytes(old: &[u8], new: &[u8]) -> Self {
        let finding = |change| Finding { path: "Data".into(), kind: Kind::Content, change };
        Self {
            findings: Vec::from_iter((old != new).then(|| finding(bytes::compare(old, new)))),
            ..Self::default()
        }
    }

    fn ignored_among_chosen(&self) -> usize {
        self.ignored.iter().filter(|(reason, _)| *reason != NOT_CHOSEN).map(|(_, count)| count).sum()
    }

    fn count_ignored(&mut self, reason: impl fmt::Display, count: usize) {
        if count > 0 {
            *self.ignored.entry(reason.to_string()).or_default() += count;
        }
    }
}

/// The findings, each ending in a line break. Safe for a terminal.
impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))
    }
}

/// Compares two shaders, each a binary or a YAML document.
///
/// A binary that is too damaged to read is compared with the other as bytes.
pub fn diff(old: &[u8], new: &[u8], options: &Options) -> Result<Diff> {
    let bytes_of = |file, other| match (InputKind::of(file), InputKind::of(other)) {
        (InputKind::Other, other) if other != InputKind::Other => Ok(file.into()),
        _ => load(file),
    };
    let (old, new) = (bytes_of(old, new)?, bytes_of(new, old)?);
    if old == new {
        return Ok(Diff::default());
    }
    let (mut diff, mut options) = (Diff::default(), options.clone());
    let Some([old_tree, new_tree]) = sides::trees([&old, &new], &mut options, &mut diff)? else {
        return Ok(Diff::of_bytes(&old, &new));
    };
    let is_stripped = !diff.ignored.is_empty();
    let ignored_before = diff.ignored_among_chosen();
    walk::compare(&old_tree, &new_tree, &options, &mut diff);

    let drops_what_follows = if diff.findings.iter().any(|finding| finding.kind != Kind::Follows) {
        // After stripping, sizes and digests are not those that the files hold.
        is_stripped
    } else {
        // They follow from what is ignored. But one that was chosen is wanted even if its cause was not.
        diff.ignored_among_chosen() > ignored_before || is_stripped && options.only.is_empty()
    };
    if drops_what_follows {
        diff.findings.retain(|finding| finding.kind != Kind::Follows);
    }
    diff.findings.sort_by_key(|finding| finding.kind);
    // Whatever the trees miss, other bytes are never an empty diff.
    Ok(if diff == Diff::default() { Diff::of_bytes(&old, &new) } else { diff })
}
