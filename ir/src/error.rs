//! The crate's one error type.

use std::fmt;

/// Where in the input a fault lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In text.
    Text {
        /// The line, from 1.
        line: u32,
        /// The column in characters, from 1.
        column: u32,
    },
    /// In bitcode, this many bits from its start.
    Bit(u64),
    /// In a module that was not read from text; the message says where.
    Module,
}

impl Place {
    /// The start of a line that an instruction or global recorded, where 0 stands for none.
    pub fn line(line: u32) -> Self {
        match line {
            0 => Self::Module,
            _ => Self::Text { line, column: 1 },
        }
    }
}

/// A fault in text, in bitcode or in a module. Boxed, so that results stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(Place, String)>);

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error at `place`.
    #[cold]
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        Self(Box::new((place, message.into())))
    }

    /// Where the fault lies.
    pub fn place(&self) -> Place {
        self.0.0
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Place::Text { line, column } => write!(f, "line {line}, column {column}: ")?,
            Place::Bit(bit) => write!(f, "bitcode byte {:#x}, bit {}: ", bit / 8, bit % 8)?,
            Place::Module => {}
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
