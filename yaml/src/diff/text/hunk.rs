//! Unified hunks.

use std::fmt;

use shaderbox_container::value::escape_controls;

use crate::align::{Gap, Pair, gaps};
use crate::diff::bytes::common_start;

/// How many unchanged lines stand on each side of a change.
const CONTEXT: usize = 2;
/// How many bytes of a line are shown. IR holds a whole source file in one.
const LINE_WIDTH: usize = 400;

/// Changed lines that lie close together, with a few unchanged ones around them.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Hunk {
    /// The number of its first line in the old text, from one.
    pub old_line: usize,
    /// The same in the new text.
    pub new_line: usize,
    /// Each starts with `-`, `+` or a space. Unchanged lines are spelt as in the new text.
    pub lines: Vec<String>,
}

/// The lines that both texts start with, and the rest of each up to the lines that both end with.
/// Those that a hunk would show stay in the rest.
pub(super) fn without_common_ends<'a>(old: &'a str, new: &'a str) -> (&'a str, [&'a str; 2]) {
    /// Comparing this many bytes at once is faster than singly, and little is lost by stopping early.
    const BLOCK: usize = 64;
    let (a, b) = (old.as_bytes(), new.as_bytes());
    let head = BLOCK * common_start(a.chunks_exact(BLOCK), b.chunks_exact(BLOCK));
    let tail = BLOCK * common_start(a[head..].rchunks_exact(BLOCK), b[head..].rchunks_exact(BLOCK));
    let start = memchr::memrchr_iter(b'\n', &a[..head]).nth(CONTEXT).map_or(0, |at| at + 1);
    let tail = memchr::memchr_iter(b'\n', &a[a.len() - tail..]).nth(CONTEXT).map_or(0, |at| tail - at - 1);
    (&old[..start], [old, new].map(|text| &text[start..text.len() - tail]))
}

/// The hunks for the lines that `pairs` leaves out. `skipped` lines precede those of either side.
pub(super) fn hunks(old: &[&str], new: &[&str], pairs: &[Pair], skipped: usize) -> Vec<Hunk> {
    let changes: Vec<Gap> = gaps(pairs, (old.len(), new.len())).collect();
    let hunk = |changes: &[Gap]| {
        let lead = changes[0].1.start.min(CONTEXT);
        let mut at = changes[0].1.start - lead;
        let [old_line, new_line] = [changes[0].0.start - lead, at].map(|line| skipped + line + 1);
        let mut hunk = Hunk { old_line, new_line, lines: Vec::new() };
        for (removed, added) in changes {
            let (removed_lines, added_lines) = (&old[removed.clone()], &new[added.clone()]);
            hunk.add(" ", &new[at..added.start], &[]);
            hunk.add("-", removed_lines, added_lines);
            hunk.add("+", added_lines, removed_lines);
            at = added.end;
        }
        hunk.add(" ", &new[at..new.len().min(at + CONTEXT)], &[]);
        hunk
    };
    changes.chunk_by(|a, b| b.1.start - a.1.end <= 2 * CONTEXT).map(hunk).collect()
}

impl Hunk {
    /// A long line is cut down to where it parts from its counterpart in `others`.
    fn add(&mut self, sign: &str, lines: &[&str], others: &[&str]) {
        for (index, line) in lines.iter().enumerate() {
            let line = line.strip_suffix('\n').unwrap_or(line);
            let other = others.get(index).filter(|_| line.len() > LINE_WIDTH);
            let parting = other.map_or(0, |other| common_start(line.bytes(), other.bytes()));
            let start = line.floor_char_boundary(parting.saturating_sub(LINE_WIDTH / 2));
            let end = line.floor_char_boundary(start + LINE_WIDTH);
            let dots = |is_cut| if is_cut { "..." } else { "" };
            self.lines.push([sign, dots(start > 0), &line[start..end], dots(end < line.len())].concat());
        }
    }
}

/// With no line break at the end. Safe for a terminal.
impl fmt::Display for Hunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let without = |sign| self.lines.iter().filter(|line| !line.starts_with(sign)).count();
        write!(f, "@@ -{},{} +{},{} @@", self.old_line, without('+'), self.new_line, without('-'))?;
        self.lines.iter().try_for_each(|line| write!(f, "\n{}", escape_controls(line)))
    }
}
