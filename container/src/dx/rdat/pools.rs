//! RDAT's own parts: the pools of strings, index arrays and raw bytes, and the tables of records.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::field::{Row, Table};
use super::names::TableNumbers;
use super::schema::{Function, Resource};
use crate::dx::linked::{Reader, bytes_of, terminated, words};
use crate::dx::wire::{Cursor, check_size};
use crate::value::Text;
use crate::{Error, Result};

pub(super) const VERSION: u32 = 0x10;
pub(super) const STRINGS: u32 = 1;
pub(super) const INDEX_ARRAYS: u32 = 2;
pub(super) const RAW_BYTES: u32 = 5;

/// The types of part that have a schema, in the order in which DXC writes them.
pub(super) const KNOWN_PARTS: [u32; 20] =
    [1, 3, 4, 2, 5, 6, 7, 9, 8, 10, 11, 13, 14, 15, 16, 17, 18, 19, 20, 21];

/// The parts of an RDAT that is being read.
pub(super) struct Pools<'a> {
    reader: Reader<'a>,
    /// Each part's type and bytes, in the file's order.
    pub parts: Vec<(u32, &'a [u8])>,
    known: BTreeMap<u32, &'a [u8]>,
    /// Where the raw bytes that were read begin and end.
    pub raw_cuts: RefCell<BTreeSet<usize>>,
    /// Whether a table that was read has fields without a schema.
    pub has_longer_records: Cell<bool>,
}

/// A fault found by following a reference, whose offset would count from some pool.
fn dangling(what: &str, at: impl std::fmt::Display) -> Error {
    Error::malformed(0, format!("a record refers to {what} {at}, which is not there"))
}

impl<'a> Pools<'a> {
    pub fn parse(reader: Reader<'a>, numbers: TableNumbers) -> Result<Self> {
        let [VERSION, count] = reader.words(0)? else {
            return Err(Error::malformed(0, "only version 0x10 is known"));
        };
        let parts = reader.table(8, count, 4, |offset| {
            let [offset] = words(offset);
            let [part_type, size] = reader.words(offset)?;
            Ok((numbers.current(part_type), reader.slice(offset + 8, size as usize)?))
        })?;
        Ok(Self {
            reader,
            known: parts.iter().copied().collect(),
            parts,
            raw_cuts: RefCell::default(),
            has_longer_records: Cell::default(),
        })
    }

    pub fn part(&self, part_type: u32) -> &'a [u8] {
        self.known.get(&part_type).copied().unwrap_or_default()
    }

    pub fn string(&self, offset: u32) -> Result<Text> {
        self.reader.budget.string(self.part(STRINGS), offset).map(Text::from)
    }

    /// The items of the array that starts at word `start`.
    pub fn array(&self, start: u32) -> Result<&'a [u8]> {
        let mut cursor = Cursor::new(self.part(INDEX_ARRAYS)).at(start.saturating_mul(4));
        let items = cursor.u32("").and_then(|count| cursor.take((count as usize).saturating_mul(4), ""));
        self.spent(items.map_err(|_| dangling("index array", start))?)
    }

    pub fn raw_bytes(&self, offset: usize, size: usize) -> Result<&'a [u8]> {
        let bytes = self.part(RAW_BYTES).get(offset..).and_then(|rest| rest.get(..size));
        let bytes = bytes.ok_or_else(|| dangling("raw bytes at", offset))?;
        self.raw_cuts.borrow_mut().extend([offset, offset + size]);
        self.spent(bytes)
    }

    fn spent(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        self.reader.budget.spend(bytes.len()).map(|()| bytes)
    }

    fn rows<T: Table>(&self) -> Result<std::slice::ChunksExact<'a, u8>> {
        let part = self.part(T::TYPE);
        let [count, stride] = words(part).map(|word| word as usize);
        self.has_longer_records.update(|known| known || stride > T::SIZES.1);
        match part.get(8..).unwrap_or_default().get(..count.saturating_mul(stride)) {
            Some(rows) if count == 0 || stride >= T::SIZES.0 => Ok(rows.chunks_exact(stride.max(1))),
            _ => Err(Error::malformed(
                0,
                format!("table {} cannot hold {count} records of {stride} bytes", T::TYPE),
            )),
        }
    }

    pub fn record<T: Table>(&self, index: u32) -> Result<T> {
        let record = self.rows::<T>()?.nth(index as usize);
        T::from_record(
            self.spent(record.ok_or_else(|| dangling(&format!("table {}, record", T::TYPE), index))?)?,
            self,
        )
    }

    pub fn table<T: Table>(&self) -> Result<Vec<T>> {
        self.rows::<T>()?.map(|record| T::from_record(record, self)).collect()
    }
}

/// Bytes that grow by blocks, in which equal blocks are one.
#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, u32>,
}

impl Pool {
    fn append(&mut self, block: Vec<u8>) -> u32 {
        let offset = self.bytes.len() as u32;
        self.bytes.extend(&block);
        *self.offsets.entry(block).or_insert(offset)
    }

    fn share(&mut self, block: Vec<u8>) -> u32 {
        self.offsets.get(&block).copied().unwrap_or_else(|| self.append(block))
    }
}

#[derive(Default)]
struct Rows {
    rows: Vec<Vec<u8>>,
    indices: FxHashMap<Row, u32>,
    stride: usize,
}

/// The parts of an RDAT that is being written.
pub(super) struct Builder<'a> {
    strings: Pool,
    arrays: Pool,
    raw: Pool,
    tables: BTreeMap<u32, Rows>,
    resources: &'a [Resource],
    /// The position of each resource whose name no other has.
    resource_names: FxHashMap<&'a [u8], Option<u32>>,
    /// Whether some reference names a resource that is no longer at its position.
    have_resources_moved: bool,
}

impl<'a> Builder<'a> {
    pub fn new(resources: &'a [Resource], functions: &[Function]) -> Self {
        let mut resource_names = FxHashMap::default();
        for (position, resource) in (0..).zip(resources) {
            resource_names.entry(&*resource.name).and_modify(|known| *known = None).or_insert(Some(position));
        }
        let references = functions.iter().flat_map(|function| function.resources.iter().flatten());
        let have_resources_moved = references.map(|reference| reference.parts()).any(|(stated, name)| {
            let named = resource_names.get(name).copied().flatten().filter(|_| !name.is_empty());
            stated.zip(named).is_some_and(|(stated, named)| stated != named)
        });
        let [strings, arrays, raw] = Default::default();
        Self {
            strings,
            arrays,
            raw,
            tables: BTreeMap::new(),
            resources,
            resource_names,
            have_resources_moved,
        }
    }

    /// Puts a block at the end of a pool, even if an equal one is there.
    pub fn place(&mut self, pool: u32, block: Vec<u8>) {
        match pool {
            STRINGS => self.strings.append(block),
            INDEX_ARRAYS => self.arrays.append(block),
            _ => self.raw.append(block),
        };
    }

    pub fn string(&mut self, text: &Text) -> Result<u32> {
        Ok(self.strings.share(terminated(text)?))
    }

    /// Adds a count and that many words.
    pub fn array(&mut self, array: Vec<u8>) -> u32 {
        self.arrays.share(array) / 4
    }

    pub fn raw_bytes(&mut self, bytes: &[u8]) -> u32 {
        if bytes.is_empty() { 0 } else { self.raw.share(bytes.to_vec()) }
    }

    pub fn find_resource(&self, position: Option<u32>, name: &[u8]) -> Option<u32> {
        let named = self.resource_names.get(name).copied().flatten().filter(|_| !name.is_empty());
        // Another name at the position is a new name, unless the list has shifted: then this one was removed.
        let is_meant =
            |resource: &Resource| !self.have_resources_moved || name.is_empty() || *resource.name == *name;
        named.or(position.filter(|&position| self.resources.get(position as usize).is_some_and(is_meant)))
    }

    fn push_row<T: Table>(&mut self, row: Row) -> u32 {
        let table = self.tables.entry(T::TYPE).or_default();
        let is_short = row.used <= T::SIZES.0 && row.bytes.len() == T::SIZES.1;
        table.stride =
            table.stride.max(if is_short { T::SIZES.0 } else { row.bytes.len().next_multiple_of(4) });
        table.rows.push(row.bytes);
        table.rows.len() as u32 - 1
    }

    pub fn record<T: Table>(&mut self, record: &T) -> Result<u32> {
        record.to_row(self).map(|row| self.push_row::<T>(row))
    }

    pub fn shared_record<T: Table>(&mut self, record: &T) -> Result<u32> {
        let row = record.to_row(self)?;
        if let Some(&index) = self.tables.get(&T::TYPE).and_then(|table| table.indices.get(&row)) {
            return Ok(index);
        }
        let index = self.push_row::<T>(row.clone());
        self.tables.entry(T::TYPE).or_default().indices.insert(row, index);
        Ok(index)
    }

    /// The parts that are not empty, in DXC's order.
    pub fn finish(self, max_size: usize) -> Result<Vec<(u32, Vec<u8>)>> {
        let mut parts = BTreeMap::from([
            (STRINGS, self.strings.bytes),
            (INDEX_ARRAYS, self.arrays.bytes),
            (RAW_BYTES, self.raw.bytes),
        ]);
        for (part_type, Rows { rows, stride, .. }) in self.tables {
            check_size(rows.len().saturating_mul(stride), max_size)?;
            let mut bytes = bytes_of(&[rows.len() as u32, stride as u32]);
            for mut row in rows {
                row.resize(stride, 0);
                bytes.extend(row);
            }
            parts.insert(part_type, bytes);
        }
        let ordered = KNOWN_PARTS.iter().filter_map(|part_type| parts.remove_entry(part_type));
        Ok(ordered.filter(|(_, bytes)| !bytes.is_empty()).collect())
    }
}
