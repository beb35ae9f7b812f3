//! The crate's one error type.

use std::fmt;

use shaderbox_container as container;
use shaderbox_container::value::escape_controls;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A result, with its warnings.
pub type Outcome<T> = container::Outcome<T, Error>;

/// A fault and, if it lies in a document, its place there. Warnings have the same type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    location: Option<Box<Location>>,
}

/// What sort of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input is some other kind of file.
    WrongInput,
    /// A shader's bytes are not what their format says.
    Binary,
    /// A document is not YAML, or does not describe a shader.
    Document,
    /// A stated limit was passed.
    Limit,
    /// An option makes no sense, or none for this input.
    Options,
}

/// A place in a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line, from one.
    pub line: usize,
    /// The column in characters, from one.
    pub column: usize,
    /// The whole line.
    pub text: String,
}

impl Location {
    /// The place `line` and `column` in `source`.
    pub fn new(source: &str, line: usize, column: usize) -> Self {
        let text = source.lines().nth(line.saturating_sub(1)).unwrap_or_default().to_owned();
        Self { line, column, text }
    }

    /// The place of the byte `offset` in `source`.
    pub(crate) fn of_offset(source: &str, offset: usize) -> Self {
        let before = source.get(..offset).unwrap_or(source);
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self::new(source, before.matches('\n').count() + 1, column)
    }
}

impl Error {
    /// An error with no place yet.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), location: None }
    }

    /// Gives the error a place.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(Box::new(location)), ..self }
    }

    /// What sort of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The field or offset at fault, the cause and the way out. It may quote the input as it stands.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The place in the text.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_deref()
    }
}

impl From<container::Error> for Error {
    fn from(error: container::Error) -> Self {
        let kind = match error.kind() {
            container::ErrorKind::Malformed => ErrorKind::Binary,
            container::ErrorKind::Invalid => ErrorKind::Document,
            container::ErrorKind::WrongFormat => ErrorKind::WrongInput,
            container::ErrorKind::Limit => ErrorKind::Limit,
        };
        Self::new(kind, error.to_string())
    }
}

/// Safe for a terminal.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { line, column, .. }) = self.location() {
            write!(f, "line {line}, column {column}: ")?;
        }
        escape_controls(&self.message).fmt(f)
    }
}

impl std::error::Error for Error {}
