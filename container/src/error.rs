//! The crate's one error type: a cause and the place where it lies.

use std::borrow::Cow;
use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault and its place. Warnings have the same type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    path: Vec<Step>,
    offset: Option<usize>,
    position: Option<Position>,
}

/// A result, with what its maker had to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome<T, Warning = Error> {
    /// The result.
    pub value: T,
    /// What looked wrong but did not stop the work.
    pub warnings: Vec<Warning>,
}

impl<T, Warning> Outcome<T, Warning> {
    /// Converts the result and keeps the warnings.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U, Warning> {
        Outcome { value: convert(self.value), warnings: self.warnings }
    }
}

/// What sort of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The bytes are not what their format says.
    Malformed,
    /// A model, or a request to change one, cannot be carried out as it stands.
    Invalid,
    /// The shader is SPIR-V, and the call is for containers alone.
    WrongFormat,
    /// One of the [`limits`](crate::limits) was passed.
    Limit,
}

/// One step of a field path, in the document's spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A mapping's key.
    Key(Cow<'static, str>),
    /// A list's item, from zero.
    Item(usize),
}

/// A line and column within block text, both from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, path: Vec::new(), offset: None, position: None }))
    }

    /// Bytes that break their format, `offset` bytes into what was being read.
    pub fn malformed(offset: usize, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorKind::Malformed, message.into());
        error.0.offset = Some(offset);
        error
    }

    /// A model or request that cannot be carried out. The message gives the way out.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message.into())
    }

    /// A limit that was passed. The message states it.
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message.into())
    }

    /// Places the error under `key`. Callers add steps as it travels outward.
    #[must_use]
    pub fn in_key(mut self, key: impl Into<Cow<'static, str>>) -> Self {
        self.0.path.insert(0, Step::Key(key.into()));
        self
    }

    /// Places the error in item `index` of the list under `key`.
    #[must_use]
    pub fn in_item(self, key: impl Into<Cow<'static, str>>, index: usize) -> Self {
        self.at_item(index).in_key(key)
    }

    /// Places the error under all of `path`.
    #[must_use]
    pub(crate) fn in_path(mut self, path: &[Step]) -> Self {
        self.0.path.splice(..0, path.iter().cloned());
        self
    }

    /// Places the error in item `index` of a list whose key a caller adds.
    #[must_use]
    pub fn at_item(mut self, index: usize) -> Self {
        self.0.path.insert(0, Step::Item(index));
        self
    }

    /// Places the error within the block text that its path leads to.
    #[must_use]
    pub fn at_position(mut self, line: usize, column: usize) -> Self {
        self.0.position = Some(Position { line, column });
        self
    }

    /// Counts the offset from an enclosing buffer, in which the one read starts at `base`.
    #[must_use]
    pub fn rebased(mut self, base: usize) -> Self {
        self.0.offset = self.0.offset.map(|offset| offset.saturating_add(base));
        self
    }

    /// Rewords the message and keeps the place.
    #[must_use]
    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.message = reword(&self.0.message);
        self
    }

    /// What sort of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The field at fault, from the document's root.
    pub fn path(&self) -> &[Step] {
        &self.0.path
    }

    /// The byte at fault.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The place at fault within block text.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }
}

/// Spells a path as `Parts[1].Size`.
pub fn display_path(path: &[Step]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        path.iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Key(key) if depth == 0 => f.write_str(key),
            Step::Key(key) => write!(f, ".{key}"),
            Step::Item(index) => write!(f, "[{index}]"),
        })
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path().is_empty() {
            write!(f, "{}: ", display_path(self.path()))?;
        }
        if let Some(Position { line, column }) = self.position() {
            write!(f, "line {line}, column {column}: ")?;
        }
        if let Some(offset) = self.offset() {
            write!(f, "offset {offset} ({offset:#x}): ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

impl From<shaderbox_ir::Error> for Error {
    fn from(error: shaderbox_ir::Error) -> Self {
        Self::invalid(format!("the program cannot be read: {error}"))
    }
}
