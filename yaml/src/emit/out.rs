//! Where the emitter's text goes.

use std::io::{self, Write};
use std::ops::{Deref, DerefMut};

/// Text is passed on in pieces of about this size, which stay in the processor's cache.
const PIECE: usize = 48 << 10;

/// The text so far. With a sink, only what has not been passed on to it.
#[derive(Default)]
pub(super) struct Out<'a> {
    text: String,
    sink: Option<&'a mut dyn Write>,
    error: Option<io::Error>,
}

impl<'a> Out<'a> {
    pub fn to(sink: &'a mut dyn Write) -> Self {
        Self { sink: Some(sink), ..Self::default() }
    }

    /// Says that about this many bytes are to come.
    pub fn expect(&mut self, size: usize) {
        self.text.reserve(if self.sink.is_some() { size.min(2 * PIECE) } else { size });
    }

    /// Passes the text on if there is enough of it. Nothing may look back past this point.
    #[inline]
    pub fn spill(&mut self) {
        if self.text.len() >= PIECE {
            self.pass_on();
        }
    }

    fn pass_on(&mut self) {
        if let Some(sink) = &mut self.sink {
            self.error = self.error.take().or_else(|| sink.write_all(self.text.as_bytes()).err());
            self.text.clear();
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.pass_on();
        self.error.map_or(Ok(()), Err)
    }
}

impl Deref for Out<'_> {
    type Target = String;

    fn deref(&self) -> &String {
        &self.text
    }
}

impl DerefMut for Out<'_> {
    fn deref_mut(&mut self) -> &mut String {
        &mut self.text
    }
}
