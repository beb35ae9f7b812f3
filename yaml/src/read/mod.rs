//! All reading of YAML: a file's bytes to a model, with a line and column for whatever is wrong.

mod blocks;
mod folding;
mod lenient;
mod locate;
pub(crate) mod macros;
mod nesting;
mod split;

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use shaderbox_container as container;

use self::blocks::Blocks;
use self::lenient::{Allowance, Lenient};
use crate::limits::{ALIAS_EXPANSION, INPUT_SIZE};
use crate::{Error, ErrorKind, Location, Result};

/// A text file's characters: UTF-8, or whatever its byte-order mark says.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.len() > INPUT_SIZE {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("the input is past the limit of {INPUT_SIZE} bytes"),
        ));
    }
    let (text, encoding, damaged) = encoding_rs::UTF_8.decode(bytes);
    if damaged {
        let place = Location::of_offset(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        let message = format!("this is not valid {}; save the file as UTF-8", encoding.name());
        return Err(Error::new(ErrorKind::Document, message).at(place));
    }
    Ok(text)
}

/// One document of a file, on the lines that it has there.
pub(crate) struct Source<'a> {
    text: Cow<'a, str>,
    /// The tag that starts it, and where.
    tag: Option<(usize, &'a str)>,
}

impl<'a> Source<'a> {
    /// The document `number` of `text`, from one.
    pub fn select(text: &'a str, number: usize) -> Result<Self> {
        let spans = split::documents(text);
        let span = match (number.checked_sub(1).and_then(|index| spans.get(index)), spans.len()) {
            (Some(span), _) => span.clone(),
            (None, 0) => 0..text.len(),
            (None, count) => {
                let message = format!("there is no document {number}: the file has {count}, counted from 1");
                return Err(Error::new(ErrorKind::Document, message));
            }
        };
        let tag = split::tag(&text[span.clone()]);
        let earlier_lines = text[..span.start].matches('\n').count();
        Ok(Self {
            tag: tag.map(|(line, tag)| (earlier_lines + line, tag)),
            text: match number {
                1 if !text[..span.start].contains("...") => text[..span.end].into(),
                _ => ("\n".repeat(earlier_lines) + &text[span]).into(),
            },
        })
    }

    /// The document's tag, such as `!spirv`, and its place.
    pub fn tag(&self) -> Option<(&'a str, Location)> {
        self.tag.map(|(line, tag)| {
            let mut place = Location::new(&self.text, line, 1);
            place.column += place.text.find(tag).unwrap_or(0);
            (tag, place)
        })
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        if let Some((outline, blocks)) = Blocks::lift(&self.text)
            && let Ok(model) = (Source { text: outline.into(), tag: None }).deserialize_with(&blocks)
            && blocks.are_taken()
        {
            return Ok(model);
        }
        // Only the whole text gives an error its true place.
        self.deserialize_with(&Blocks::default())
    }

    fn deserialize_with<T: DeserializeOwned>(&self, blocks: &Blocks) -> Result<T> {
        nesting::check(&self.text)?;
        folding::check(&self.text)?;
        let allowance = Allowance::new(2 * self.text.len() + ALIAS_EXPANSION);
        let deserializer = serde_yaml::Deserializer::from_str(&self.text);
        T::deserialize(Lenient::new(deserializer, &allowance, blocks))
            .map_err(|error| self.explain(&error, allowance.is_spent()))
    }

    fn explain(&self, error: &serde_yaml::Error, past_limit: bool) -> Error {
        let mut message = error.to_string();
        // The library's own limits, which it does not explain.
        let (is_deep, is_repetitive) =
            (message.contains("recursion limit exceeded"), message.contains("repetition limit exceeded"));
        let kind =
            if past_limit || is_deep || is_repetitive { ErrorKind::Limit } else { ErrorKind::Document };
        if is_deep {
            message = "mappings and lists nest past the limit of 128".into();
        } else if is_repetitive {
            message = "aliases of aliases repeat past the limit of 100 times the document".into();
        }
        let Some(place) = error.location() else { return Error::new(kind, message) };
        // The library gives only an offset for a character that it refuses.
        let offset =
            message.rsplit_once(" at position ").and_then(|(cause, at)| Some((cause, at.parse().ok()?)));
        let (mut message, mut place) = match offset {
            Some((cause, offset)) => (cause.to_owned(), Location::of_offset(&self.text, offset)),
            None => (
                message.replacen(&format!(" at line {} column {}", place.line(), place.column()), "", 1),
                Location::new(&self.text, place.line(), place.column()),
            ),
        };
        if let Some((offset, name)) = macros::first_use(&place.text) {
            place.column = place.text[..offset].chars().count() + 1;
            message = format!("the macro `{name}` has no value; give it one with `-D {name}=VALUE`");
        } else if place.text.trim_start_matches(' ').starts_with('\t') {
            message.push_str("; YAML is indented with spaces, not tabs");
        } else if message.contains("invalid type: string") && !place.text.contains(": ") {
            message.push_str("; a colon and a space follow each key");
        } else if place.text.ends_with('|') {
            place =
                message.split('`').nth(1).and_then(|word| self.find_word(word, place.line)).unwrap_or(place);
        }
        Error::new(kind, message).at(place)
    }

    /// The library places an error in a block at its head, so the word that the error quotes is looked up.
    fn find_word(&self, word: &str, head: usize) -> Option<Location> {
        self.text.lines().enumerate().skip(head).find_map(|(index, line)| {
            let before = format!(" {line} ").find(&format!(" {word} "))?;
            Some(Location { line: index + 1, column: line[..before].chars().count() + 1, text: line.into() })
        })
    }

    /// Finds in the text what `error`'s field path names.
    pub fn locate(&self, error: container::Error) -> Error {
        locate::locate(&self.text, error)
    }
}
