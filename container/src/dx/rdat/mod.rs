//! RDAT: what the runtime needs to know of a DXIL library.
//!
//! The part is a small container of pools and tables. The model has their references resolved, and the
//! writer builds them again in DXC's order.

mod field;
mod names;
mod pools;
mod references;
mod schema;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize, Serializer};

pub use names::*;
pub use references::{Bytes, EmbeddedRootSignature, RawIndex, ResourceReference};
pub use schema::*;

use self::pools::{Builder, INDEX_ARRAYS, KNOWN_PARTS, Pools, RAW_BYTES, STRINGS, VERSION};
use super::content::{Content, Reading, Writing};
use super::linked::{Reader, bytes_of, each, terminated, words};
use super::wire::Budget;
use crate::Result;
use crate::value::{Data, Mark, Text, mark};

/// The content of RDAT.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct RuntimeData {
    /// What the library binds.
    #[serde(serialize_with = "mark::usual")]
    pub resources: Vec<Resource>,
    /// The functions that the library calls and does not define, in the order of their declarations.
    /// It is left out where that is the order in which `functions` first name them.
    pub declared_functions: Option<Vec<Text>>,
    /// The functions that it defines.
    #[serde(serialize_with = "mark::usual")]
    pub functions: Vec<Function>,
    /// The parts of ray-tracing state objects that it defines.
    #[serde(serialize_with = "mark::usual")]
    pub subobjects: Vec<Subobject>,
    /// The tables of a later compiler.
    #[serde(serialize_with = "mark::usual")]
    pub unknown_tables: Vec<UnknownTable>,
    /// Which numbers the tables have.
    #[serde(serialize_with = "numbers_hint")]
    pub table_numbers: TableNumbers,
    /// The pools as they were, where they are not what the fields alone give.
    #[serde(serialize_with = "mark::layout")]
    pub layout: Option<Layout>,
}

fn numbers_hint<S: Serializer>(numbers: &TableNumbers, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(mark::is_default(numbers), Mark::Layout.on(numbers)).serialize(serializer)
}

/// A table without a schema here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct UnknownTable {
    /// The number of its type.
    #[serde(rename = "Type", serialize_with = "mark::identity")]
    pub table_type: u32,
    /// Its header and records.
    pub data: Data,
}

/// What the pools start with. Nothing here moves after an edit, so offsets in unknown fields stay right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Layout {
    /// The types of the parts, in their order.
    pub part_order: Vec<u32>,
    /// The strings.
    pub strings: Vec<Text>,
    /// The index arrays.
    #[serde(serialize_with = "mark::usual")]
    pub index_arrays: Vec<Vec<u32>>,
    /// The raw bytes, cut where the known fields' begin and end.
    #[serde(serialize_with = "mark::usual")]
    pub raw_bytes: Vec<Bytes>,
}

impl Layout {
    fn of(pools: &Pools<'_>) -> Self {
        let strings = pools.part(STRINGS);
        let end = strings.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let mut index_arrays = Vec::new();
        let mut start = 0;
        while let Ok(items) = pools.array(start) {
            index_arrays.push(items.chunks(4).map(|item| words::<1>(item)[0]).collect());
            start += 1 + items.len() as u32 / 4;
        }
        let (raw, mut cuts) = (pools.part(RAW_BYTES), pools.raw_cuts.take());
        cuts.extend([0, raw.len()]);
        let blocks =
            cuts.iter().zip(cuts.iter().skip(1)).map(|(&start, &end)| Bytes { data: raw[start..end].into() });
        Self {
            part_order: pools.parts.iter().map(|part| part.0).collect(),
            strings: strings[..end].split(|&byte| byte == 0).map(Text::from).collect(),
            index_arrays,
            raw_bytes: blocks.collect(),
        }
    }

    fn place(&self, builder: &mut Builder<'_>) -> Result<()> {
        each("Strings", &self.strings, |text| terminated(text).map(|string| builder.place(STRINGS, string)))?;
        for array in &self.index_arrays {
            builder.place(INDEX_ARRAYS, bytes_of(&[&[array.len() as u32], &array[..]].concat()));
        }
        self.raw_bytes.iter().for_each(|block| builder.place(RAW_BYTES, block.data.to_vec()));
        Ok(())
    }
}

impl RuntimeData {
    /// The functions that others depend on, each at its first mention.
    fn dependencies(&self) -> Vec<&Text> {
        let mut seen = FxHashSet::default();
        let all = self.functions.iter().flat_map(|function| function.dependencies.iter().flatten());
        all.filter(|&name| seen.insert(name)).collect()
    }

    /// The dependencies in the order of the strings, if that is not the order of their first mentions.
    fn declared_in(&self, strings: &[u8]) -> Option<Vec<Text>> {
        let mentioned = self.dependencies();
        if mentioned.len() < 2 {
            return None;
        }
        let positions: FxHashMap<&[u8], usize> = strings.split(|&byte| byte == 0).zip(0..).collect();
        let mut declared = mentioned.clone();
        declared.sort_by_key(|name| positions.get(&***name));
        (declared != mentioned).then(|| declared.into_iter().cloned().collect())
    }

    fn parts(&self, max_size: usize) -> Result<Vec<(u32, Vec<u8>)>> {
        let mut builder = Builder::new(&self.resources, &self.functions);
        if let Some(layout) = &self.layout {
            layout.place(&mut builder).map_err(|error| error.in_key("Layout"))?;
        }
        builder.string(&Text::default())?;
        each("Resources", &self.resources, |resource| builder.record(resource))?;
        for name in self.declared_functions.iter().flatten().chain(self.dependencies()) {
            builder.string(name).map_err(|error| error.in_key("Functions"))?;
        }
        each("Functions", &self.functions, |function| builder.record(function))?;
        each("Subobjects", &self.subobjects, |subobject| builder.record(subobject))?;

        let mut parts = builder.finish(max_size)?;
        parts.extend(self.unknown_tables.iter().map(|table| (table.table_type, table.data.to_vec())));
        if let Some(layout) = &self.layout {
            let positions: FxHashMap<u32, usize> = layout.part_order.iter().copied().zip(0..).collect();
            parts.sort_by_key(|part| positions.get(&part.0).copied().unwrap_or(usize::MAX));
        }
        Ok(parts)
    }

    fn encode(&self, max_size: usize) -> Result<Vec<u8>> {
        let parts = self.parts(max_size)?;
        let mut header = vec![VERSION, parts.len() as u32];
        let mut body = Vec::new();
        let start = 8 + 4 * parts.len();
        for (part_type, mut bytes) in parts {
            header.push((start + body.len()) as u32);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
            body.extend(bytes_of(&[self.table_numbers.stored(part_type), bytes.len() as u32]));
            body.extend(bytes);
        }
        Ok([bytes_of(&header), body].concat())
    }

    fn decode(bytes: &[u8], budget: Budget, table_numbers: TableNumbers) -> Result<Self> {
        let pools = Pools::parse(Reader::within(bytes, budget), table_numbers)?;
        let unknown = pools.parts.iter().filter(|part| !KNOWN_PARTS.contains(&part.0));
        let mut data = Self {
            resources: pools.table()?,
            functions: pools.table()?,
            subobjects: pools.table()?,
            unknown_tables: unknown
                .map(|&(table_type, bytes)| UnknownTable { table_type, data: bytes.into() })
                .collect(),
            table_numbers,
            ..Self::default()
        };
        data.declared_functions = data.declared_in(pools.part(STRINGS));
        // Unknown fields may hold offsets into the pools, which an edit must then leave alone.
        let has_unknowns = !data.unknown_tables.is_empty() || pools.has_longer_records.get();
        if has_unknowns || !data.encode(bytes.len()).is_ok_and(|encoded| bytes.starts_with(&encoded)) {
            data.layout = Some(Layout::of(&pools));
        }
        Ok(data)
    }
}

impl Content for RuntimeData {
    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self> {
        let budget = reading.generous_budget(bytes);
        // Nothing states the numbering, but under the wrong one the last stage's table is missing.
        Self::decode(bytes, budget.clone(), TableNumbers::Current)
            .or_else(|error| Self::decode(bytes, budget, TableNumbers::DXC18).or(Err(error)))
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let bytes = self.encode(writing.options.max_size)?;
        writing.put(&*bytes);
        Ok(())
    }
}
