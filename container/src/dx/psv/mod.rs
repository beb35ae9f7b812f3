//! PSV0: what the runtime checks a pipeline against, without reading the program.
//!
//! In order: the runtime record, whose size gives the version; the resources; and from version 1
//! the names, the semantic indices, the signature elements and the dependency tables.

mod element;
mod info;
mod resource;
mod tables;

pub use element::SignatureElement;
pub use info::{PsvInfo, StreamVectors};
pub use resource::ResourceBinding;
pub(crate) use tables::Lengths;
pub use tables::{Masks, StreamMasks, TableLayout};

use self::element::{ElementRecord, IndexTable};
use super::content::{Content, Reading, Writing};
use super::strings::{EmptyName, Layout, StringTable, check_name};
use super::wire::{Budget, Cursor, U32, narrow};
use super::{ProgramView, ShaderKind};
use crate::limits::SEMANTIC_INDICES;
use crate::value::{Computed, Data};
use crate::{Error, Result};

/// The size of the runtime record in each version.
const RECORD_SIZES: [usize; 5] = [24, 36, 48, 52, 56];

// The fields of the runtime record that follow from the rest of the part.
const STAGE_OFFSET: usize = 24;
const ELEMENT_COUNTS_OFFSET: usize = 28;
const ENTRY_NAME_OFFSET: usize = 48;

const ELEMENT_KEYS: [&str; 3] = ["SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"];

impl Content for PsvInfo {
    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self> {
        let mut cursor = Cursor::new(bytes);
        let size = cursor.u32("the size of the runtime record")? as usize;
        let record = cursor.take(size, "the runtime record")?;
        let version = RECORD_SIZES.iter().rposition(|&known| known <= size).ok_or_else(|| {
            Error::malformed(
                0,
                format!("the runtime record has {size} bytes, and needs at least {}", RECORD_SIZES[0]),
            )
        })?;
        let mut info = Self {
            version: version as u32,
            shader_stage: match version {
                0 => reading.stage,
                _ => Some(ShaderKind(record[STAGE_OFFSET].into())),
            },
            data: Data::if_any(&record[RECORD_SIZES[version]..]),
            ..Self::default()
        };
        info.read_record(record);
        info.read_resources(&mut cursor)?;
        if version > 0 {
            info.read_elements(record, &mut cursor)?;
            info.read_tables(&mut cursor, reading.options.llvm);
        }
        Ok(info)
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let version = self.checked_version(writing)?;
        let stage = self.shader_stage.or(writing.program.map(ProgramView::kind));
        let mut record = vec![0; RECORD_SIZES[version]];
        self.write_record(stage, &mut record)?;
        self.check_version_holds(version)?;

        let names = self.name_table()?;
        if version > 0 {
            let stage = stage.ok_or_else(|| {
                Error::invalid("there is no program to take the stage from; give `ShaderStage`")
            })?;
            record[STAGE_OFFSET] = narrow(stage.0, "ShaderStage")?;
            for (list, elements) in self.element_lists().into_iter().enumerate() {
                record[ELEMENT_COUNTS_OFFSET + list] = narrow(elements.len(), ELEMENT_KEYS[list])?;
            }
        }
        if let (Some(field), Some(offset)) =
            (record.get_mut(ENTRY_NAME_OFFSET..ENTRY_NAME_OFFSET + 4), names.offsets.last())
        {
            field.copy_from_slice(&offset.to_le_bytes());
        }
        record.extend_from_slice(self.data.as_deref().unwrap_or_default());
        writing.put_count(record.len(), "Data")?;
        writing.put(record.as_slice());

        self.write_resources(writing)?;
        if version > 0 {
            writing.put_count(names.bytes.len(), "Layout")?;
            writing.put(names.bytes.as_slice());
            self.write_elements(&names.offsets, writing)?;
            self.write_tables(stage, writing);
        }
        Ok(())
    }
}

impl PsvInfo {
    /// The input, output and patch-constant or primitive elements.
    pub fn element_lists(&self) -> [&[SignatureElement]; 3] {
        [&self.sig_input_elements, &self.sig_output_elements, &self.sig_patch_or_prim_elements]
            .map(|elements| elements.as_deref().unwrap_or_default())
    }

    fn elements(&self) -> impl Iterator<Item = &SignatureElement> {
        self.element_lists().into_iter().flatten()
    }

    fn checked_version(&self, writing: &Writing<'_>) -> Result<usize> {
        let newest = RECORD_SIZES.len() - 1;
        match self.version as usize {
            version if writing.options.llvm => Ok(version.min(3)),
            version if version <= newest => Ok(version),
            version => {
                let message = format!(
                    "version {version} is not known; write {newest} and give the rest of the record as `Data`"
                );
                Err(Error::invalid(message).in_key("Version"))
            }
        }
    }

    /// Refuses what a part of this version has no room for.
    fn check_version_holds(&self, version: usize) -> Result<()> {
        let lists = ELEMENT_KEYS
            .into_iter()
            .zip(self.element_lists())
            .map(|(key, elements)| (key, 1, !elements.is_empty()));
        let tables = self.given_tables().map(|key| (key, 1, true));
        let has_entry_name = self.entry_name.as_ref().is_some_and(|name| !name.is_empty());
        match lists
            .chain(tables)
            .chain([("EntryName", 3, has_entry_name)])
            .find(|&(_, since, given)| given && version < since)
        {
            Some((key, since, _)) => Err(needs_version(key, since as u32)),
            None => Ok(()),
        }
    }

    /// The elements' names and then, from version 3, the entry point's.
    fn names(&self) -> Vec<&[u8]> {
        let entry_name = (self.version >= 3).then(|| self.entry_name.as_deref().unwrap_or_default());
        self.elements().map(|element| &*element.name).chain(entry_name).collect()
    }

    fn name_table(&self) -> Result<StringTable> {
        self.entry_name.iter().try_for_each(check_name).map_err(|error| error.in_key("EntryName"))?;
        Ok(match &self.layout {
            Some(layout) => layout.build(&self.names(), EmptyName::First),
            None => StringTable::tail_merged(&self.names()),
        })
    }

    fn read_elements(&mut self, record: &[u8], cursor: &mut Cursor<'_>) -> Result<()> {
        let names_size = cursor.u32("the size of the names")? as usize;
        let names_start = cursor.position();
        let mut names =
            StringTable { bytes: cursor.take(names_size, "the names")?.to_vec(), offsets: Vec::new() };
        let index_count = cursor.u32("the count of semantic indices")? as usize;
        let indices: Vec<u32> = cursor
            .records::<U32>(index_count, "the semantic indices")?
            .iter()
            .map(|index| index.get())
            .collect();

        let budget = Budget::for_bytes(cursor.at(0u32).rest());
        let mut name_at = |offset: u32| {
            names.offsets.push(offset);
            budget.string(&names.bytes, offset).map(Into::into).map_err(|error| error.rebased(names_start))
        };
        let counts = &record[ELEMENT_COUNTS_OFFSET..][..3];
        let stride = if counts == [0; 3] { None } else { Some(cursor.u32("the size of an element")?) };
        let mut index_offsets = Vec::new();
        let mut lists = Vec::new();
        for &count in counts {
            let start = cursor.position();
            let mut elements = Vec::new();
            for (record, tail) in cursor.strided::<ElementRecord>(
                count.into(),
                stride.unwrap_or(0) as usize,
                "the signature elements",
            )? {
                index_offsets.push(record.indices.get());
                let element = SignatureElement::read(record, tail, name_at(record.name.get())?, &indices);
                elements.push(element.ok_or_else(|| {
                    Error::malformed(start, "an element's indices lie outside their table")
                })?);
            }
            lists.push(elements);
        }
        if self.version >= 3 {
            self.entry_name =
                Some(name_at(Cursor::new(&record[ENTRY_NAME_OFFSET..]).u32("the entry name")?)?);
        }
        self.sig_patch_or_prim_elements = lists.pop();
        self.sig_output_elements = lists.pop();
        self.sig_input_elements = lists.pop();
        self.element_stride = stride.map_or(Computed::Auto, Computed::Observed);
        if self.elements().map(|element| element.indices.len()).sum::<usize>().max(indices.len())
            > SEMANTIC_INDICES
        {
            return Err(Error::limit(format!("there are more than {SEMANTIC_INDICES} semantic indices")));
        }
        self.layout = self.infer_layout(&names, indices, index_offsets);
        Ok(())
    }

    fn infer_layout(
        &self,
        names: &StringTable,
        indices: Vec<u32>,
        index_offsets: Vec<u32>,
    ) -> Option<Layout> {
        let actual = IndexTable { indices, offsets: index_offsets };
        let gives_actual = |layout: &Layout| IndexTable::build(self.elements(), layout) == actual;
        if gives_actual(&Layout::default()) && StringTable::tail_merged(&self.names()) == *names {
            return None;
        }
        let mut layout = Layout::infer(&self.names(), names, EmptyName::First, 0);
        if !gives_actual(&layout) {
            layout.indices.clone_from(&actual.indices);
        }
        if !gives_actual(&layout) {
            layout.index_offsets.clone_from(&actual.offsets);
        }
        Some(layout)
    }

    fn write_elements(&self, name_offsets: &[u32], writing: &mut Writing<'_>) -> Result<()> {
        for (key, elements) in ELEMENT_KEYS.into_iter().zip(self.element_lists()) {
            for (index, element) in elements.iter().enumerate() {
                element.check().map_err(|error| error.in_item(key, index))?;
            }
        }
        let table = IndexTable::build(self.elements(), &self.layout.clone().unwrap_or_default());
        writing.put_count(table.indices.len(), "Layout")?;
        writing.put_words(&table.indices);

        let records = self.elements().zip(name_offsets).zip(table.offsets);
        let records: Vec<Vec<u8>> =
            records.map(|((element, &name), indices)| element.to_record(name, indices)).collect();
        write_strided(&records, &self.element_stride, "ElementStride", writing)
    }

    pub(super) fn restrict_to_llvm(&mut self) {
        self.version = self.version.min(3);
        self.num_bytes_group_shared_memory = None;
        self.data = None;
        self.layout = None;
        self.element_stride = Computed::Auto;
        for elements in [
            &mut self.sig_input_elements,
            &mut self.sig_output_elements,
            &mut self.sig_patch_or_prim_elements,
        ] {
            elements.iter_mut().flatten().for_each(|element| element.data = None);
        }
        self.restrict_resources_to_llvm();
        self.restrict_tables_to_llvm();
    }
}

/// Writes the stride, and each record padded to it.
fn write_strided(
    records: &[Vec<u8>],
    stated: &Computed<u32>,
    key: &'static str,
    writing: &mut Writing<'_>,
) -> Result<()> {
    let Some(needed) = records.iter().map(Vec::len).max() else { return Ok(()) };
    let stride = stated.fixed().map_or(needed, |&stride| stride as usize);
    if stride < needed {
        let message =
            format!("{stride} is too small: a record needs {needed} bytes; leave it out to have it computed");
        return Err(Error::invalid(message).in_key(key));
    }
    writing.put_count(stride, key)?;
    for record in records {
        let end = writing.out.len() + stride;
        writing.put(record.as_slice());
        writing.pad_to(end).map_err(|error| error.in_key(key))?;
    }
    Ok(())
}

fn needs_version(key: &'static str, since: u32) -> Error {
    Error::invalid(format!("this needs `Version` {since} or later; raise that or remove this")).in_key(key)
}
