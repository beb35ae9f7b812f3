//! Tables and JSON for stdout.

use std::fmt::{Display, Write as _};

use serde::Serialize;

/// The widest cell that others are lined up with. One long name must not pad every row.
const ALIGNED_WIDTH: usize = 48;

/// Lines up `rows` under `heads`, each line after `indent`. A column with nothing in it is left out,
/// and one whose head starts with `>` is flush right.
pub fn table<const N: usize>(indent: &str, heads: [&str; N], rows: &[[String; N]]) -> String {
    let titles = heads.map(|head| head.trim_start_matches('>').to_owned());
    let shown: Vec<_> = (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    let lines = || [&titles].into_iter().filter(|_| heads != [""; N]).chain(rows);
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines()
            .map(|row| row[column].chars().count())
            .filter(|width| *width <= ALIGNED_WIDTH)
            .max()
            .unwrap_or(0)
    });
    let mut text = String::new();
    for row in lines() {
        text += indent;
        for &column in &shown {
            let (cell, width) = (&row[column], widths[column]);
            _ = match heads[column].starts_with('>') {
                true => write!(text, "{cell:>width$}  "),
                false => write!(text, "{cell:width$}  "),
            };
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// `a, b, c`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The value, or nothing.
pub fn optional(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// One line of JSON. It is ASCII, so that it is safe for a terminal and survives any code page.
pub fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the reports have only strings for keys");
    let mut line = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match c {
            ' '..='~' => line.push(c),
            _ => c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(line, "\\u{unit:04x}")),
        }
    }
    line + "\n"
}
