//! Turns a field path into a line and column.
//!
//! The YAML library tells a position only in an error, so this walks to the field and fails there.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use shaderbox_container::{self as container, Position, Step, display_path};

use crate::{Error, Location};

const ARRIVED: &str = "arrived";

/// The rest of the way. Where the document leaves a key out, the walk ends at its mapping.
struct Walk<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0.first() {
            Some(Step::Item(_)) => deserializer.deserialize_seq(self),
            Some(Step::Key(_)) => deserializer.deserialize_map(self),
            None => deserializer.deserialize_str(self),
        }
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ARRIVED)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Step::Item(index), rest @ ..] = self.0 {
            for _ in 0..*index {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(Walk(rest))?;
        }
        Err(A::Error::custom(ARRIVED))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let (Some(key), [Step::Key(wanted), rest @ ..]) = (entries.next_key::<String>()?, self.0) {
            if key.eq_ignore_ascii_case(wanted) {
                return entries.next_value_seed(Walk(rest));
            }
            entries.next_value::<IgnoredAny>()?;
        }
        Err(A::Error::custom(ARRIVED))
    }
}

pub(super) fn locate(text: &str, error: container::Error) -> Error {
    let stop = (!error.path().is_empty())
        .then(|| Walk(error.path()).deserialize(serde_yaml::Deserializer::from_str(text)));
    let Some(stop) = stop.and_then(Result::err).and_then(|stop| stop.location()) else { return error.into() };
    let value = Location::new(text, stop.line(), stop.column());
    match error.position().and_then(|position| within_block(text, &value, position)) {
        Some(place) => {
            let message = format!("{}: {}", display_path(error.path()), error.message());
            Error::new(Error::from(error).kind(), message).at(place)
        }
        None => Error::from(error).at(value),
    }
}

/// The place in the file of `position`, if `value` starts a literal block.
fn within_block(text: &str, value: &Location, position: Position) -> Option<Location> {
    let header: String =
        value.text.chars().skip(value.column - 1).take_while(|c| !c.is_whitespace()).collect();
    let stated_indent = header.strip_prefix('|')?.chars().find_map(|c| c.to_digit(10));
    let margin = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let indent = match stated_indent {
        Some(indent) => value.text.len() - value.text.trim_start_matches([' ', '-']).len() + indent as usize,
        None => text.lines().skip(value.line).find(|line| !line.trim().is_empty()).map_or(0, margin),
    };
    Some(Location::new(text, value.line + position.line, indent + position.column))
}
