//! LLVM 22's dialect: what obj2yaml keeps of a container, and how yaml2obj frames one.

use zerocopy::IntoBytes;

use super::content::{Reading, Writing};
use super::frame::{PartHeader, table_end};
use super::read::locate;
use super::write::no_room;
use super::{Container, Digest, FeatureFlags, FourCc, Frame, Part, ProgramView, ReadOptions, WriteOptions};
use crate::value::Computed;
use crate::{Error, Outcome, Result};

/// The parts whose content LLVM knows. Of the others it keeps the name and size.
const KNOWN_PARTS: [FourCc; 8] = [
    FourCc::DXIL,
    FourCc::SFI0,
    FourCc::HASH,
    FourCc::PSV0,
    FourCc::RTS0,
    FourCc::ISG1,
    FourCc::OSG1,
    FourCc::PSG1,
];

/// Whether yaml2obj takes, and drops from the part `name`, a key that belongs in the parts `homes`.
/// It refuses the keys that came after it, so those are written as they are without `llvm`.
pub(super) fn ignores(homes: &[FourCc], name: FourCc) -> bool {
    let is_known = |name: &FourCc| KNOWN_PARTS.contains(name);
    homes.iter().any(is_known) && !(homes.contains(&name) && is_known(&name))
}

/// Reads what obj2yaml shows, with every number pinned as in its text.
pub(super) fn read(bytes: &[u8], options: ReadOptions) -> Result<Outcome<Container>> {
    let frame = Frame::parse_offsets(bytes)?;
    let mut reading = Reading::of(&frame, options);
    let mut container = Container::around(&frame, |_, raw| Part::named(raw.name));
    let mut lost = Vec::new();
    if container.trailer.take().or(container.overlay.take()).is_some()
        || container.parts.iter().any(|part| part.gap.is_some())
    {
        lost.push("the bytes outside the parts".to_owned());
    }
    container.overlay = None;
    container.header.stored_file_size = None;
    container.header.file_size = Computed::Fixed(frame.header.file_size.get());
    container.header.part_count.pin();
    container.header.part_offsets.pin();

    for (index, (part, raw)) in container.parts.iter_mut().zip(frame.parts()).enumerate() {
        reading.name = raw.name;
        *part = Part::named(raw.name);
        if KNOWN_PARTS.contains(&raw.name) {
            *part = Part::read(raw.data, &mut reading).map_err(|error| locate(error, index, raw))?;
            part.restrict_to_llvm();
        }
        part.size = Computed::Fixed(raw.size);
    }

    let program = frame.part(FourCc::DXIL).and_then(|raw| ProgramView::parse_with_any_magic(raw.data).ok());
    for (part, raw) in container.parts.iter_mut().zip(frame.parts()) {
        if !comes_back(part, raw.data, program.as_ref()) {
            lost.push(raw.name.to_string());
        }
    }
    lost.dedup();
    let warning =
        format!("LLVM's dialect drops or changes {}; without --llvm every byte is kept", lost.join(", "));
    let warnings = Vec::from_iter((!lost.is_empty()).then(|| Error::invalid(warning)));
    Ok(Outcome { value: container, warnings })
}

/// Whether yaml2obj would make `bytes` of `part`. It refuses some of what obj2yaml prints, such as a
/// root signature's unusual offsets.
fn comes_back(part: &mut Part, bytes: &[u8], program: Option<&ProgramView<'_>>) -> bool {
    // Bitcode goes last and as it is, so it need not be copied to be compared.
    let bitcode = part.program.as_mut().and_then(|program| program.dxil.take());
    let mut writing =
        Writing::new(part.name, WriteOptions { llvm: true, ..WriteOptions::default() }, program);
    let rest =
        part.write_unpadded(&mut writing).ok().and_then(|_| bytes.strip_prefix(writing.out.as_slice()));
    let padding = rest.and_then(|rest| rest.strip_prefix(bitcode.as_deref().unwrap_or_default()));
    if let Some(program) = &mut part.program {
        program.dxil = bitcode;
    }
    padding.is_some_and(|padding| padding.iter().all(|&byte| byte == 0))
}

impl Part {
    fn restrict_to_llvm(&mut self) {
        self.data = None;
        self.flags =
            self.flags.filter(|flags| flags.0 != 0).map(|flags| FeatureFlags(flags.0 & !flags.unnamed()));
        self.hash.take_if(|hash| !hash.includes_source && hash.digest.known() == Some(&Digest::default()));
        if let Some(program) = &mut self.program {
            program.restrict_to_llvm();
        }
        if let Some(info) = &mut self.psv_info {
            info.restrict_to_llvm();
        }
        if let Some(signature) = &mut self.signature {
            signature.layout = None;
        }
        if let Some(root_signature) = &mut self.root_signature {
            root_signature.restrict_to_llvm();
        }
    }
}

/// Frames the parts as yaml2obj does, faults included. The digest is left to the caller.
pub(super) fn write(
    container: &Container,
    options: WriteOptions,
    warnings: &mut Vec<Error>,
) -> Result<Vec<u8>> {
    let contents = container.write_parts(options, warnings, Part::write_unpadded)?;
    let parts = container.parts.iter().zip(&contents);
    let sizes: Vec<usize> =
        parts.map(|(part, (bytes, _))| part.size.or(bytes.len() as u32) as usize).collect();

    // The offsets follow from the stated count, though the true one is stored.
    let part_count = container.parts.len() as u32;
    let start = table_end(container.header.part_count.or(part_count) as usize);
    let (offsets, end) = container.part_offsets(start, &sizes)?;
    let mut bytes = container.head(container.file_size(end, options)?, part_count, &offsets);

    let (mut stated_end, mut assumed_end) = (start, start);
    for (index, (mut content, has_content)) in contents.into_iter().enumerate() {
        let (part, offset, size) = (&container.parts[index], offsets[index], sizes[index]);
        if offset < stated_end {
            return Err(no_room(part, offset));
        }
        stated_end = offset + size_of::<PartHeader>() + size;
        bytes.resize(bytes.len() + offset.saturating_sub(assumed_end), 0);
        bytes.extend_from_slice(part.header(size).as_bytes());

        // yaml2obj counts content twice, so it shortens the gap after it. It leaves a known part
        // without content for the next gap to fill, so it cuts the last one off.
        assumed_end = offset + size_of::<PartHeader>();
        if has_content || !KNOWN_PARTS.contains(&part.name) {
            assumed_end += content.len() + size;
            content.resize(size.max(content.len()), 0);
        }
        part.apply_overwrites(&mut content).map_err(|error| error.in_item("Parts", index))?;
        bytes.append(&mut content);
    }
    bytes.extend_from_slice(super::Filler::bytes(&container.trailer));
    Ok(bytes)
}
