//! Changes a document to describe another shader, and keeps what a person wrote in it.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::align::{align, gaps, hash};
use crate::{DumpOptions, Error, ErrorKind, Result, decode_text, dump, from_yaml};

/// The document `yaml`, which builds `old`, changed so that it builds `new`.
///
/// Lines that the change does not concern stay as they are, and so do comments. Where that cannot
/// be done the result is a new dump, or an error if that would lose comments, macros or documents.
pub fn rewrite(yaml: &[u8], old: &[u8], new: &[u8]) -> Result<String> {
    let text = decode_text(yaml)?;
    let options = style_of(&text);
    let (old_dump, new_dump) = (dump(old, options)?.value, dump(new, options)?.value);
    if text == old_dump {
        return Ok(new_dump);
    }
    let [own_lines, old_lines, new_lines] =
        [&*text, &old_dump, &new_dump].map(|text| text.lines().collect::<Vec<_>>());
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let merged = merge(&own_lines, &old_lines, &new_lines).join(line_end) + line_end;
    if from_yaml(&merged).is_ok_and(|bytes| bytes == new) {
        return Ok(merged);
    }
    if has_own_remarks(&own_lines, &old_lines) {
        let message = "the change cannot be made in this document without losing its comments, macros or \
                       other documents; write the result to another file";
        return Err(Error::new(ErrorKind::Document, message));
    }
    Ok(new_dump)
}

/// The options of the dump that is most like `text`.
fn style_of(text: &str) -> DumpOptions {
    let has_key = |key: &str| text.lines().any(|line| line.trim_start().starts_with(key));
    let has_label = |id: &str| id.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('_');
    DumpOptions {
        raw: has_key("Program:") && !has_key("IR:"),
        raw_id: !text.split('%').skip(1).any(has_label),
        ..DumpOptions::default()
    }
}

/// Whether a line that `dump` lacks may hold a comment or a macro, or start another document.
fn has_own_remarks(own: &[&str], dump: &[&str]) -> bool {
    let dumped: FxHashSet<_> = dump.iter().map(|line| line.trim()).collect();
    let mut written = own.iter().filter(|line| !dumped.contains(line.trim()));
    written.any(|line| line.contains(['#', ';']) || line.contains("[["))
        || own.iter().filter(|line| line.starts_with("---")).count() > 1
}

/// A line's content, and the comment after it.
fn split_comment(line: &str) -> (&str, &str) {
    let content = line.find(" # ").map_or(line, |start| line[..start].trim_end());
    line.split_at(content.len())
}

/// For each line of `dump`, the line of `own` that says the same, in any spacing and with any comment.
fn places(dump: &[&str], own: &[&str]) -> Vec<Option<usize>> {
    let key = |line: &&str| split_comment(line).0.split_whitespace().fold(0, |sum, word| hash((sum, word)));
    let [dump_keys, own_keys] = [dump, own].map(|lines| lines.iter().map(key).collect::<Vec<_>>());
    let mut places = vec![None; dump.len()];
    align(&dump_keys, &own_keys).into_iter().for_each(|(line, place)| places[line] = Some(place));
    places
}

/// Makes in `own` the changes that lead from `old` to `new`.
fn merge<'a>(own: &[&'a str], old: &[&str], new: &[&'a str]) -> Vec<Cow<'a, str>> {
    let places = places(old, own);
    let borrowed = |lines: &[&'a str]| lines.iter().copied().map(Cow::Borrowed).collect::<Vec<_>>();
    let [old_keys, new_keys] = [old, new].map(|lines| lines.iter().map(hash).collect::<Vec<_>>());
    // How far `own` has been copied, and where in `old` the last change ended.
    let (mut merged, mut copied, mut searched) = (Vec::new(), 0, 0);
    for (removed, added) in gaps(&align(&old_keys, &new_keys), (old.len(), new.len())) {
        let first_removed = places[removed.clone()].iter().flatten().next().copied();
        let after_previous =
            places[searched..removed.start].iter().flatten().next_back().map(|place| place + 1);
        let start = first_removed.or(after_previous).unwrap_or(copied);
        merged.extend(borrowed(&own[copied..start]));
        let first_added = merged.len();
        merged.extend(borrowed(&new[added]));
        (copied, searched) = (start, removed.end);
        for (line, place) in removed.clone().filter_map(|line| Some((line, places[line]?))) {
            merged.extend(borrowed(&own[copied..place]));
            copied = place + 1;
            // A person's comment on a line that goes passes to the line in its place.
            let comment = split_comment(own[place]).1;
            match merged.get_mut(first_added + line - removed.start) {
                _ if comment == split_comment(old[line]).1 => {}
                Some(successor) => successor.to_mut().push_str(comment),
                None => merged.push(comment.trim_start().into()),
            }
        }
    }
    merged.extend(borrowed(&own[copied..]));
    merged
}
