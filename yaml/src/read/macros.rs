//! yaml2obj's macros: `[[NAME]]` and `[[NAME=default]]`.

use std::borrow::Cow;

use crate::limits::INPUT_SIZE;
use crate::{Error, ErrorKind, Result};

/// The line after which nothing expands.
pub(crate) const OFF: &str = "# macros: off";

/// The value with which LLVM's tests leave a key out.
const NONE: &str = "<none>";

struct Use<'a> {
    start: usize,
    end: usize,
    name: &'a str,
    default: Option<&'a str>,
}

/// Whether `name` can name a macro.
pub fn is_macro_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn uses(text: &str) -> impl Iterator<Item = Use<'_>> {
    memchr::memmem::find_iter(text.as_bytes(), "[[").filter_map(move |start| {
        // In `[[[A]], 1]` the macro starts at the second bracket.
        let start = start + usize::from(text[start + 2..].starts_with('['));
        let inner = &text[start + 2..];
        let inner = &inner[..inner.find(['[', ']', '\n'])?];
        let end = start + 2 + inner.len() + 2;
        let (name, default) =
            inner.split_once('=').map_or((inner, None), |(name, default)| (name, Some(default)));
        (text.get(end - 2..end) == Some("]]") && is_macro_name(name)).then_some(Use {
            start,
            end,
            name,
            default,
        })
    })
}

/// The offset and name of the first thing in `text` that could expand.
pub(crate) fn first_use(text: &str) -> Option<(usize, &str)> {
    uses(text).next().map(|found| (found.start, found.name))
}

/// Whether `text` could expand once it is printed, when a line break in a default may be an escape.
pub(crate) fn may_occur_in(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "[[").any(|start| {
        let inner = &text[start + 2..];
        let inner = inner.strip_prefix('[').unwrap_or(inner);
        let (name, rest) =
            inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(0));
        is_macro_name(name) && (rest.starts_with('=') || rest.starts_with("]]"))
    })
}

/// Where the line that turns macros off starts, or else the text's end.
fn off_from(text: &str) -> usize {
    let is_whole_line = |&at: &usize| {
        let after = text[at + OFF.len()..].trim_start_matches([' ', '\t']);
        (at == 0 || text[..at].ends_with('\n')) && (after.is_empty() || after.starts_with(['\n', '\r']))
    };
    memchr::memmem::find_iter(text.as_bytes(), OFF).find(is_whole_line).unwrap_or(text.len())
}

/// What to do with `Key: [[NAME=<none>]]`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NoneValues {
    Keep,
    RemoveKey,
}

/// Expands each macro that has a value, and leaves the others as they stand. The last definition wins.
pub(crate) fn expand<'a>(
    text: &'a str,
    defines: &[(String, String)],
    none: NoneValues,
) -> Result<Cow<'a, str>> {
    let values = || {
        uses(&text[..off_from(text)]).filter_map(|found| {
            let defined =
                defines.iter().rfind(|(name, _)| name == found.name).map(|(_, value)| value.as_str());
            defined.or(found.default).map(|value| (found, value))
        })
    };
    // A default is shorter than its macro, so only definitions make the text grow.
    if !defines.is_empty() && values().map(|(_, value)| value.len() as u64).sum::<u64>() > INPUT_SIZE as u64 {
        let message = format!("the macros expand past the limit of {INPUT_SIZE} bytes");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let mut out = String::new();
    let mut copied = 0;
    for (found, value) in values() {
        out.push_str(&text[copied..found.start]);
        copied = found.end;
        match (value == NONE && none == NoneValues::RemoveKey).then(|| key_start(&out)).flatten() {
            Some(start) => out.truncate(start),
            None => out.push_str(value),
        }
    }
    Ok(if copied == 0 { text.into() } else { (out + &text[copied..]).into() })
}

/// Where the key starts, if `text` ends with a key and its colon.
fn key_start(text: &str) -> Option<usize> {
    let key = text.trim_end_matches(' ').strip_suffix(':')?;
    Some(key.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> String {
        expand(text, &[("A".into(), "1".into())], NoneValues::RemoveKey).unwrap().into_owned()
    }

    #[test]
    fn a_definition_wins_over_a_default() {
        assert_eq!(expanded("[[A]] [[A=2]] [[B=3]] [[C=]]. [[D]] [[[A]], [[A]]]"), "1 1 3 . [[D]] [1, 1]");
    }

    #[test]
    fn only_an_identifier_is_a_name() {
        let text = "[[1=2]] [[vk::binding(0)]] [[a b=1]] [[A] [[A=\n]]";
        assert_eq!(expanded(text), text);
    }

    #[test]
    fn nothing_expands_after_the_switch() {
        assert_eq!(expanded("[[A]]\r\n# macros: off\r\n[[A]]"), "1\r\n# macros: off\r\n[[A]]");
    }

    #[test]
    fn none_leaves_the_key_out() {
        assert_eq!(expanded("- Size: [[S=<none>]]\n  Name: X"), "- \n  Name: X");
    }
}
