//! LLVM 3.7 bitcode, which DXIL is.
//!
//! [`read`] and [`write()`] go between bytes and a [`Module`]. The writer makes the choices that DXC's
//! does; where a file departs from them, an [`Encoding`] holds the difference.

mod codes;
mod encoding;
mod read;
mod scalars;
#[cfg(test)]
mod tests;
mod write;

pub use codes::MAGIC;
pub use encoding::{Encoding, EncodingError};

use crate::limits::MAX_TEXT_GROWTH;
use crate::text::{parse_printed, print_within};
use crate::{CallComment, Dialect, Error, Module, Place, Result, parse};

/// Reads and [verifies](crate::verify) a module.
pub fn read(bytes: &[u8]) -> Result<Module> {
    Ok(read::decode(bytes)?.0)
}

/// Reads a module with the hints under which [`write_with`] gives the same bytes, so that after an
/// edit as little else as possible changes. There are none if no short hints would do.
pub fn read_with_encoding(bytes: &[u8]) -> Result<(Module, Option<Encoding>)> {
    let (module, layout) = read::decode(bytes)?;
    let encoding = Encoding::derive(bytes, layout.encoding, &module);
    Ok((module, encoding))
}

/// Writes a module as DXC would.
///
/// It must have typed pointers and nothing else that LLVM 3.7 lacks, except what can be weakened
/// safely: `poison` becomes `undef`, and newer flags of instructions are dropped.
pub fn write(module: &Module) -> Result<Vec<u8>> {
    write::emit(module, &Encoding::default())
}

/// Writes a module in the layout that `encoding` asks for, as far as that fits it.
///
/// Hints cannot change the outcome's meaning, or whether there is one: bytes written under those
/// that could are used only if they read back as the same module.
pub fn write_with(module: &Module, encoding: &Encoding) -> Result<Vec<u8>> {
    if !encoding.needs_proof() {
        return write::emit(module, encoding);
    }
    let harmless = encoding.harmless();
    let plain = write::emit(module, &harmless)?;
    let is_same =
        |bytes: &Vec<u8>| read(bytes).and_then(|again| write::emit(&again, &harmless)).as_ref() == Ok(&plain);
    let hinted = write::emit(module, encoding).ok().and_then(|bytes| encoding.respelling.apply(&bytes));
    Ok(hinted.filter(is_same).unwrap_or(plain))
}

/// Returns a module's text, with the hints under which [`assemble`] gives `bytes` again. That it
/// does has been tried: bitcode that would not come back is an error.
pub fn disassemble(bytes: &[u8], comment: &mut CallComment<'_>) -> Result<(String, Encoding)> {
    let lost =
        |why: &str| Error::new(Place::Module, format!("its text would not give the same bytes: {why}"));
    let (module, layout) = read::decode(bytes)?;
    let text = print_within(&module, comment, bytes.len().saturating_mul(MAX_TEXT_GROWTH))?;
    drop(module);
    let copy = parse_printed(&text).map_err(|error| lost(error.message()))?;
    let encoding = Encoding::derive(bytes, layout.encoding, &copy);
    Ok((text, encoding.ok_or_else(|| lost("it holds more than the text and short hints can say"))?))
}

/// Turns text into bitcode, with [`write_with`].
pub fn assemble(text: &str, encoding: &Encoding) -> Result<Vec<u8>> {
    write_with(&parse(text, Dialect::Dxil)?, encoding)
}
