//! The crate's one error type.

use std::fmt;

use shaderbox_ir::Place;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input is not a well-formed shader.
    Invalid,
    /// The input may be right, but the target or this crate has no way to say it.
    Unsupported,
    /// One of the [`limits`](crate::limits) was passed.
    Limit,
    /// The [`Options`](crate::Options) contradict each other or name nothing known.
    Options,
}

/// Why a module was not lowered, or what may be wrong with the result, and where in its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    fault: shaderbox_ir::Error,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault.fmt(f)
    }
}

impl std::error::Error for Error {}

impl Error {
    #[cold]
    fn new(kind: ErrorKind, line: u32, message: impl Into<String>) -> Self {
        Self { kind, fault: shaderbox_ir::Error::new(Place::line(line), message) }
    }

    /// Each of these takes the line that an instruction or global recorded, or 0 for none.
    pub(crate) fn invalid(line: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, line, message)
    }

    pub(crate) fn unsupported(line: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, line, message)
    }

    pub(crate) fn limit(line: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, line, message)
    }

    pub(crate) fn options(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Options, 0, message)
    }

    /// What sort of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the fault lies.
    pub fn place(&self) -> Place {
        self.fault.place()
    }

    /// The cause and the way out, without the place.
    pub fn message(&self) -> &str {
        self.fault.message()
    }
}

impl From<shaderbox_ir::Error> for Error {
    fn from(fault: shaderbox_ir::Error) -> Self {
        Self { kind: ErrorKind::Invalid, fault }
    }
}

impl From<shaderbox_container::Error> for Error {
    fn from(fault: shaderbox_container::Error) -> Self {
        let line = fault.position().map_or(0, |position| position.line as u32);
        Self::invalid(line, fault.message())
    }
}
