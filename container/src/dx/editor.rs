//! Changing some parts of a container while the others keep their bytes.

use std::borrow::Cow;

use shaderbox_ir::{self as ir, Module, bitcode};

use super::content::Reading;
use super::{
    Container, Content, Digest, Filler, FourCc, Frame, Part, Program, ProgramView, RawPart, ReadOptions,
    ShaderHash, ShaderKind, Signing, WriteOptions,
};
use crate::parallel::side_by_side;
use crate::value::{Computed, Data};
use crate::{Error, Outcome, Result};

/// A container whose parts are bytes, borrowed until they change.
pub(crate) struct Editor<'a> {
    frame: &'a Frame<'a>,
    /// All but the parts.
    container: Container,
    /// Each part's name and gap, and its bytes.
    parts: Vec<(Part, Cow<'a, [u8]>)>,
    pub warnings: Vec<Error>,
}

/// What becomes of a digest that was wrong or missing before the edit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrongDigests {
    Keep,
    Mend,
}

impl<'a> Editor<'a> {
    pub fn new(frame: &'a Frame<'a>) -> Self {
        let mut container = Container::around(frame, |_, raw| Part::named(raw.name));
        let parts = container.parts.drain(..).zip(frame.parts().iter().map(|raw| raw.data.into())).collect();
        Self { frame, container, parts, warnings: Vec::new() }
    }

    /// Calls `edit` on each part, and stores the bytes that it returns.
    pub fn edit_parts(
        &mut self,
        mut edit: impl FnMut(FourCc, &[u8], &mut Vec<Error>) -> Result<Option<Vec<u8>>>,
    ) -> Result<()> {
        for (index, (part, bytes)) in self.parts.iter_mut().enumerate() {
            let (name, mut warnings) = (part.name, Vec::new());
            let start = self.frame.parts().get(index).map_or(0, RawPart::data_offset);
            let locate = |error: Error| {
                let error = match error.path() {
                    [_, ..] if name == FourCc::LIBF => error.in_key("Container"),
                    _ => error.reworded(|message| format!("{name}: {message}")),
                };
                error.rebased(start).in_item("Parts", index)
            };
            if let Some(edited) = edit(name, bytes, &mut warnings).map_err(locate)? {
                *bytes = edited.into();
            }
            self.warnings.extend(warnings.into_iter().map(locate));
        }
        Ok(())
    }

    /// Replaces the first part of this name, or else adds one at `position`.
    pub fn set(&mut self, name: FourCc, bytes: Cow<'a, [u8]>, position: usize) {
        match self.parts.iter_mut().find(|(part, _)| part.name == name) {
            Some((_, old)) => *old = bytes,
            None => self.parts.insert(position.min(self.parts.len()), (Part::named(name), bytes)),
        }
    }

    pub fn remove(&mut self, names: &[FourCc]) {
        self.parts.retain(|(part, _)| !names.contains(&part.name));
    }

    /// Makes zeros of the bytes between and after the parts.
    pub fn clear_fillers(&mut self) {
        let gaps = self.parts.iter_mut().map(|(part, _)| &mut part.gap);
        gaps.chain([&mut self.container.trailer]).flatten().for_each(|Filler { data }| data.0.fill(0));
    }

    /// The container's bytes. Digests that were right are right again, and a mark stays.
    pub fn finish(mut self, wrong: WrongDigests) -> Result<Outcome<Vec<u8>>> {
        self.rehash_program(wrong)?;
        let sizes = self.parts.iter().map(|(_, bytes)| bytes.len());
        if !sizes.eq(self.frame.parts().iter().map(|part| part.data.len())) {
            self.container.header.part_offsets = Computed::Auto;
            self.keep_aligned();
        }
        let contents: Vec<_>;
        (self.container.parts, contents) = std::mem::take(&mut self.parts).into_iter().unzip();
        let options = WriteOptions { max_size: usize::MAX, ..WriteOptions::default() };
        let mut bytes = self.container.lay_out(&contents, options, &mut Vec::new())?;
        self.digest_for(&bytes, wrong).store_in(&mut bytes);
        bytes.extend_from_slice(Filler::bytes(&self.container.overlay));
        Ok(Outcome { value: bytes, warnings: self.warnings })
    }

    fn digest_for(&mut self, edited: &[u8], wrong: WrongDigests) -> Digest {
        let (frame, stored) = (self.frame, self.frame.digest());
        let is = |signing: Signing| signing.fixed_digest() == Some(stored);
        match wrong {
            _ if is(Signing::Bypass) || is(Signing::PreviewBypass) => return stored,
            WrongDigests::Mend => return Digest::of_container(edited),
            WrongDigests::Keep if is(Signing::Unsigned) => return stored,
            WrongDigests::Keep => {}
        }
        match side_by_side(edited.len(), || frame.signing(), || Digest::of_container(edited)) {
            (Signing::Signed, digest) => digest,
            _ => {
                let message = "the digest was wrong before this edit, and is left so; `sign` mends it";
                self.warnings.push(Error::invalid(message));
                stored
            }
        }
    }

    /// Readers take part headers as words. If all were aligned, an odd size must not shift those after it.
    fn keep_aligned(&mut self) {
        if !self.frame.parts().iter().all(|part| part.data_offset().is_multiple_of(4)) {
            return;
        }
        let mut previous_size = 0;
        for (part, bytes) in &mut self.parts {
            let gap = Filler::bytes(&part.gap).len();
            let aligned = (previous_size + gap).next_multiple_of(4) - previous_size;
            if aligned > gap {
                part.gap.get_or_insert_default().data.0.resize(aligned, 0);
            }
            previous_size = bytes.len();
        }
    }

    /// Makes HASH follow the program, unless it is of the source. One that does not decode stays.
    fn rehash_program(&mut self, wrong: WrongDigests) -> Result<()> {
        let program = self.parts.iter().find(|(part, _)| part.name == FourCc::DXIL);
        let Some(new) = program.and_then(|(_, bytes)| ProgramView::parse(bytes).ok()) else { return Ok(()) };
        let old = self.frame.program();
        let is_unchanged = || old.as_ref().is_none_or(|old| old.bitcode() == new.bitcode());
        if self.frame.part(FourCc::HASH).is_none() || wrong == WrongDigests::Keep && is_unchanged() {
            return Ok(());
        }
        let digest = new.digest();
        let follow = |hash: &mut ShaderHash| {
            let was_right = || hash.digest.known().copied() == old.as_ref().map(ProgramView::digest);
            if !hash.includes_source && (wrong == WrongDigests::Mend || was_right()) {
                hash.digest = Computed::Fixed(digest);
            }
            Ok(())
        };
        self.edit_parts(|name, bytes, _| match name {
            FourCc::HASH => edit_content(name, bytes, follow).or(Ok(None)),
            _ => Ok(None),
        })
    }
}

/// Fails if a dump would not show `bytes` as fields, were they the part `name` of `frame`.
pub(crate) fn try_decoding(frame: &Frame<'_>, name: FourCc, bytes: &[u8]) -> Result<()> {
    let options = ReadOptions { raw: true, ..ReadOptions::default() };
    Part::read(bytes, &mut Reading { name, room: bytes.len(), ..Reading::of(frame, options) }).map(drop)
}

/// The bytes of a part after `edit`, if that changes its content. What follows the content is kept.
pub(crate) fn edit_content<T: Content + Clone + PartialEq>(
    name: FourCc,
    bytes: &[u8],
    edit: impl FnOnce(&mut T) -> Result<()>,
) -> Result<Option<Vec<u8>>> {
    let old = T::from_bytes(name, bytes)?;
    let mut new = old.clone();
    edit(&mut new)?;
    if new == old {
        return Ok(None);
    }
    let rest = bytes.strip_prefix(&*old.to_bytes(name)?);
    let rest = rest.ok_or_else(|| Error::invalid("it is laid out in a way that an edit would not keep"))?;
    Ok(Some([&*new.to_bytes(name)?, rest].concat()))
}

/// The bytes of a program's part with other bitcode.
pub(crate) fn with_bitcode(part: &[u8], bitcode: Vec<u8>) -> Result<Vec<u8>> {
    let view = ProgramView::parse(part)?;
    program_part(view.kind(), view.shader_model(), view.dxil_version(), bitcode)
}

/// The bytes of a program's part, from its stage, its shader model and its DXIL version.
pub(crate) fn program_part(
    shader_kind: ShaderKind,
    (major_version, minor_version): (u8, u8),
    (dxil_major, dxil_minor): (u8, u8),
    bitcode: Vec<u8>,
) -> Result<Vec<u8>> {
    let program = Program {
        major_version,
        minor_version,
        shader_kind,
        dxil_major_version: Some(dxil_major),
        dxil_minor_version: Some(dxil_minor),
        data: Some(Data(bitcode)),
        ..Program::default()
    };
    program.to_bytes(FourCc::DXIL)
}

/// The bytes of a program's part after `edit`, if that says that it changed the module.
pub(crate) fn edit_module(
    part: &[u8],
    edit: impl FnOnce(&mut Module) -> Result<bool>,
) -> Result<Option<Vec<u8>>> {
    let (mut module, encoding) = bitcode::read_with_encoding(ProgramView::parse(part)?.bitcode())?;
    if !edit(&mut module)? {
        return Ok(None);
    }
    ir::verify(&module)?;
    let bitcode = bitcode::write_with(&module, &encoding.unwrap_or_default())?;
    with_bitcode(part, bitcode).map(Some)
}
