//! Changing some parts of a container while the others keep their bytes.

use shaderbox_ir::{Module, bitcode};

use crate::dx::{
    Container, Content, FourCc, Frame, Part, Program, ProgramView, RawPart, ShaderHash, Signing, WriteOptions,
};
use crate::value::{Computed, Data};
use crate::{Error, Outcome, Result};

/// A container whose parts are all raw.
pub(super) struct Editor<'a> {
    pub frame: &'a Frame<'a>,
    pub container: Container,
    pub warnings: Vec<Error>,
}

impl<'a> Editor<'a> {
    pub fn new(frame: &'a Frame<'a>) -> Self {
        Self { frame, container: Container::read_raw(frame), warnings: Vec::new() }
    }

    /// Calls `edit` on each part, and stores the bytes that it returns.
    pub fn edit_parts(
        &mut self,
        mut edit: impl FnMut(FourCc, &[u8], &mut Vec<Error>) -> Result<Option<Vec<u8>>>,
    ) -> Result<()> {
        for (index, part) in self.container.parts.iter_mut().enumerate() {
            let (name, mut warnings) = (part.name, Vec::new());
            let start = self.frame.parts().get(index).map_or(0, RawPart::data_offset);
            let locate = |error: Error| {
                error.rebased(start).reworded(|message| format!("{name}: {message}")).in_item("Parts", index)
            };
            if let Some(bytes) = edit(name, bytes_of(part), &mut warnings).map_err(locate)? {
                part.data = Some(Data(bytes));
            }
            self.warnings.extend(warnings.into_iter().map(locate));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Outcome<Vec<u8>>> {
        self.follow_program()?;
        let sizes = self.container.parts.iter().map(|part| bytes_of(part).len());
        if !sizes.eq(self.frame.parts().iter().map(|part| part.data.len())) {
            self.container.header.part_offsets = Computed::Auto;
            self.keep_aligned();
        }
        if let Signing::Bytes(_) = self.container.header.hash {
            self.warnings.push(Error::invalid(
                "the digest was wrong before this edit, and is left so; `sign` mends it",
            ));
        }
        let value =
            self.container.write(WriteOptions { max_size: usize::MAX, ..WriteOptions::default() })?.value;
        Ok(Outcome { value, warnings: self.warnings })
    }

    /// Readers take part headers as words. If all were aligned, an odd size must not shift those after it.
    fn keep_aligned(&mut self) {
        if !self.frame.parts().iter().all(|part| part.data_offset().is_multiple_of(4)) {
            return;
        }
        let mut previous_size = 0;
        for part in &mut self.container.parts {
            let gap = part.gap.as_ref().map_or(0, |gap| gap.data.len());
            let aligned = (previous_size + gap).next_multiple_of(4) - previous_size;
            if aligned > gap {
                part.gap.get_or_insert_default().data.0.resize(aligned, 0);
            }
            previous_size = bytes_of(part).len();
        }
    }

    /// Computes a HASH part again if it was the digest of a program that has changed.
    fn follow_program(&mut self) -> Result<()> {
        let new = self.container.part(FourCc::DXIL).and_then(|part| ProgramView::parse(bytes_of(part)).ok());
        let (Some(old), Some(new)) = (self.frame.program(), new) else { return Ok(()) };
        if old.bitcode() == new.bitcode() {
            return Ok(());
        }
        let new = new.digest();
        self.edit_parts(|name, bytes, _| match name {
            FourCc::HASH => edit_content(name, bytes, |hash: &mut ShaderHash| {
                if !hash.includes_source && hash.digest.known() == Some(&old.digest()) {
                    hash.digest = Computed::Fixed(new);
                }
                Ok(())
            })
            .or(Ok(None)),
            _ => Ok(None),
        })
    }
}

pub(super) fn bytes_of(part: &Part) -> &[u8] {
    part.data.as_deref().unwrap_or_default()
}

/// The bytes of a part after `edit`, if that changes its content. What follows the content is kept.
pub(super) fn edit_content<T: Content + Clone + PartialEq>(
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
pub(super) fn with_bitcode(part: &[u8], bitcode: Vec<u8>) -> Result<Vec<u8>> {
    let view = ProgramView::parse(part)?;
    let ((major_version, minor_version), (dxil_major, dxil_minor)) =
        (view.shader_model(), view.dxil_version());
    let program = Program {
        major_version,
        minor_version,
        shader_kind: view.kind(),
        dxil_major_version: Some(dxil_major),
        dxil_minor_version: Some(dxil_minor),
        data: Some(Data(bitcode)),
        ..Program::default()
    };
    program.to_bytes(FourCc::DXIL)
}

/// The bytes of a program's part after `edit`, if that says that it changed the module.
pub(super) fn edit_module(
    part: &[u8],
    edit: impl FnOnce(&mut Module) -> Result<bool>,
) -> Result<Option<Vec<u8>>> {
    let (mut module, encoding) = bitcode::read_with_encoding(ProgramView::parse(part)?.bitcode())?;
    if !edit(&mut module)? {
        return Ok(None);
    }
    with_bitcode(part, bitcode::write_with(&module, &encoding.unwrap_or_default())?).map(Some)
}
