//! What a type must do to be the content of a part, and what it is told meanwhile.

use std::fmt::Display;

use zerocopy::{Immutable, IntoBytes};

use super::wire::{Budget, U32, check_size, narrow};
use super::{FourCc, Frame, ProgramView, ShaderKind};
use crate::limits::{DECODED_OVERLAP, DEFAULT_OUTPUT_SIZE, SMALL_PART};
use crate::value::Computed;
use crate::{Error, Result};

/// How to read a container.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Keep only what LLVM 22's obj2yaml shows. That loses bytes, and a warning says where.
    pub llvm: bool,
    /// Leave programs as bytes.
    pub raw: bool,
    /// Read a broken frame all the same.
    pub salvage: bool,
}

/// How to write a container.
#[derive(Clone, Copy, Debug)]
pub struct WriteOptions {
    /// Write what LLVM 22's yaml2obj writes, even where that is malformed.
    pub llvm: bool,
    /// The most bytes to write.
    pub max_size: usize,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self { llvm: false, max_size: DEFAULT_OUTPUT_SIZE }
    }
}

/// The typed content of a part.
///
/// `read` need not prove that it lost nothing: the container writes the result again, keeps any
/// bytes that follow it as the part's `Data`, and on a mismatch keeps the whole part so.
pub trait Content: Sized {
    /// Whether `read` proves by itself that `write` gives back all of its bytes.
    const CHECKS_ITSELF: bool = false;

    /// Whether `bytes` are of this type, where a part's name allows more than one.
    fn claims(_name: FourCc, _bytes: &[u8]) -> bool {
        true
    }

    /// What a part that states no content holds, if not zeros. `sized` is whether it states a size.
    fn implied(_name: FourCc, _sized: bool) -> Option<Self> {
        None
    }

    /// Decodes a part's bytes. An error's offset counts from their start.
    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self>;

    /// Gives content that was read and proved a more readable form, if it can prove that too.
    fn refine(&mut self, _reading: &mut Reading<'_>) {}

    /// Encodes the content into `writing`.
    fn write(&self, writing: &mut Writing<'_>) -> Result<()>;

    /// Decodes the bytes of a lone part.
    fn from_bytes(name: FourCc, bytes: &[u8]) -> Result<Self> {
        Self::read(bytes, &mut Reading { name, ..Reading::new(ReadOptions::default(), None) })
    }

    /// Encodes the content as a lone part.
    fn to_bytes(&self, name: FourCc) -> Result<Vec<u8>> {
        let mut writing = Writing::new(name, WriteOptions::default(), None);
        self.write(&mut writing)?;
        Ok(writing.out)
    }
}

/// The state of reading one part.
pub struct Reading<'a> {
    pub(crate) name: FourCc,
    pub(crate) options: ReadOptions,
    /// The container's DXIL program.
    pub(crate) program: Option<ProgramView<'a>>,
    /// The stage of that program, or else of ILDB's.
    pub(crate) stage: Option<ShaderKind>,
    /// How many containers enclose this one.
    pub(crate) depth: usize,
    /// How many more bytes of parts may be decoded. Parts that overlap count each time.
    pub(super) room: usize,
    /// Whether a part has had the growth of a [`SMALL_PART`].
    pub(super) has_lent_growth: bool,
    pub(crate) warnings: Vec<Error>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(options: ReadOptions, program: Option<ProgramView<'a>>) -> Self {
        let stage = program.as_ref().map(ProgramView::kind);
        Self {
            name: FourCc::default(),
            options,
            program,
            stage,
            depth: 0,
            room: usize::MAX,
            has_lent_growth: false,
            warnings: Vec::new(),
        }
    }

    /// For the parts of `frame`.
    pub(super) fn of(frame: &Frame<'a>, options: ReadOptions) -> Self {
        let parse = if options.llvm { ProgramView::parse_with_any_magic } else { ProgramView::parse };
        let stage_of = |name| Some(parse(frame.part(name)?.data).ok()?.kind());
        let stage = stage_of(FourCc::DXIL).or_else(|| stage_of(FourCc::ILDB));
        let room = if options.llvm { usize::MAX } else { frame.bytes.len().saturating_mul(DECODED_OVERLAP) };
        Self { stage, room, ..Self::new(options, frame.program()) }
    }

    /// The budget of a part whose records share much. Only one in a file may grow as if it were larger.
    pub(super) fn generous_budget(&mut self, bytes: &[u8]) -> Budget {
        let is_first = self.depth == 0 && !std::mem::replace(&mut self.has_lent_growth, true);
        Budget::for_size(if is_first { bytes.len().max(SMALL_PART) } else { bytes.len() })
    }
}

/// The state of writing one part.
pub struct Writing<'a> {
    pub(crate) name: FourCc,
    pub(crate) options: WriteOptions,
    /// The container's DXIL program, which is written first.
    pub(crate) program: Option<&'a ProgramView<'a>>,
    /// The part's bytes so far.
    pub(crate) out: Vec<u8>,
    pub(crate) warnings: Vec<Error>,
}

impl<'a> Writing<'a> {
    pub(crate) fn new(name: FourCc, options: WriteOptions, program: Option<&'a ProgramView<'a>>) -> Self {
        Self { name, options, program, out: Vec::new(), warnings: Vec::new() }
    }

    pub(crate) fn put<T: IntoBytes + Immutable + ?Sized>(&mut self, record: &T) {
        self.out.extend_from_slice(record.as_bytes());
    }

    pub(crate) fn put_words(&mut self, words: &[u32]) {
        words.iter().for_each(|&word| self.put(&U32::new(word)));
    }

    /// Writes the size or count of what stands under `key`.
    pub(crate) fn put_count(&mut self, count: usize, key: &'static str) -> Result<()> {
        self.put(&U32::new(narrow(count, key)?));
        Ok(())
    }

    /// Pads the part with zeros to `size` bytes, which a document may have stated.
    pub(crate) fn pad_to(&mut self, size: usize) -> Result<()> {
        check_size(size, self.options.max_size)?;
        self.out.resize(size.max(self.out.len()), 0);
        Ok(())
    }

    /// The number to store for `field`, with a warning if it is pinned to other than `actual`.
    pub(crate) fn stated<T: Copy + PartialEq + Display>(
        &mut self,
        field: &Computed<T>,
        actual: T,
        key: &'static str,
    ) -> T {
        let stored = field.or(actual);
        if stored != actual && !self.options.llvm {
            self.warnings.push(stale_number(stored, actual).in_key(key));
        }
        stored
    }

    /// Runs `write`, and places its error and warnings by `locate`.
    pub(crate) fn within<T>(
        &mut self,
        locate: impl Fn(Error) -> Error,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let earlier = std::mem::take(&mut self.warnings);
        let result = write(self).map_err(&locate);
        let later = std::mem::replace(&mut self.warnings, earlier);
        self.warnings.extend(later.into_iter().map(locate));
        result
    }
}

/// The warning for a pinned number that disagrees with the content.
pub(super) fn stale_number(stored: impl Display, actual: impl Display) -> Error {
    Error::invalid(format!(
        "{stored} is written, but the content makes it {actual}; leave it out to have it computed"
    ))
}
