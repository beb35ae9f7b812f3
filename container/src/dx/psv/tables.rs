//! The bit tables that end PSV0: which outputs depend on the view, and on which inputs.
//!
//! Their sizes follow from the counts of registers. A table that is left out is all zeros.

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{PsvInfo, SignatureElement, StreamVectors};
use crate::dx::ShaderKind;
use crate::dx::content::Writing;
use crate::dx::wire::{Cursor, U32};
use crate::value::{Computed, Mark, mark};
use crate::{Error, Result};

/// Words of bits, one bit for each component.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Masks(pub Vec<u32>);

/// A table for each of the four streams.
pub type StreamMasks = [Masks; 4];

/// Reads a value for each stream. As in yaml2obj, the last may be left out.
pub(super) fn by_stream<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<[T; 4], D::Error> {
    struct Streams<T>([T; 4]);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Streams<T> {
        type Value = [T; 4];

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a value for each of four streams")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<[T; 4], A::Error> {
            let mut places = self.0.iter_mut();
            while let Some(item) = items.next_element()? {
                *places.next().ok_or_else(|| A::Error::custom("there are only four streams"))? = item;
            }
            Ok(self.0)
        }
    }

    deserializer.deserialize_seq(Streams(Default::default()))
}

pub(super) fn stream_masks<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Computed<StreamMasks>, D::Error> {
    by_stream(deserializer).map(Computed::Fixed)
}

impl Serialize for Masks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Mark::Flow.on(Mark::Hex.on(&self.0)).serialize(serializer)
    }
}

/// The counts of vectors that give the tables their shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct TableLayout {
    /// Those of the inputs.
    pub inputs: u8,
    /// Those of each stream's outputs.
    pub outputs: StreamVectors,
    /// Those of the patch constants or primitives.
    #[serde(serialize_with = "mark::usual")]
    pub patch: u8,
}

/// One stream's table: some masks of so many words each.
#[derive(Clone, Copy)]
struct Shape {
    masks: usize,
    words: usize,
}

impl Shape {
    /// One mask for the components of these vectors.
    fn mask(vectors: u8) -> Self {
        Self { masks: 1, words: usize::from(vectors).div_ceil(8) }
    }

    /// A mask of `to` for each component of `from`.
    fn map(from: u8, to: u8) -> Self {
        Self { masks: 4 * usize::from(from), ..Self::mask(to) }
    }

    fn length(self) -> usize {
        self.masks * self.words
    }

    /// `table`, which has the shape `old`, in this one. Each bit keeps its meaning, and new ones are clear.
    fn refit(self, table: &[u32], old: Self) -> Vec<u32> {
        let word = |mask, word| (word < old.words).then(|| table.get(mask * old.words + word)).flatten();
        (0..self.length()).map(|at| word(at / self.words, at % self.words).copied().unwrap_or(0)).collect()
    }
}

impl TableLayout {
    /// The shapes of each table, in the order of [`PsvInfo::tables`].
    fn shapes(self) -> [Vec<Shape>; 5] {
        let Self { inputs, outputs: StreamVectors(outputs), patch } = self;
        [
            outputs.map(Shape::mask).into(),
            vec![Shape::mask(patch)],
            outputs.map(|outputs| Shape::map(inputs, outputs)).into(),
            vec![Shape::map(inputs, patch)],
            vec![Shape::map(patch, outputs[0])],
        ]
    }
}

/// The length in words of each table that the part has.
pub(crate) struct Lengths {
    pub output_masks: Option<[usize; 4]>,
    pub patch_masks: Option<usize>,
    pub input_output: [usize; 4],
    pub input_patch: Option<usize>,
    pub patch_output: Option<usize>,
}

/// How many registers the elements of one stream take up.
fn count_vectors(elements: &[SignatureElement], stream: u8) -> u8 {
    let placed = elements.iter().filter(|element| element.allocated && element.stream == stream);
    let rows = placed.map(|element| usize::from(element.start_row) + element.indices.len()).max();
    rows.unwrap_or(0).try_into().unwrap_or(u8::MAX)
}

impl PsvInfo {
    pub(super) fn counted_input_vectors(&self) -> Option<u8> {
        Some(count_vectors(self.element_lists()[0], 0))
    }

    pub(super) fn counted_output_vectors(&self) -> Option<u32> {
        Some(StreamVectors([0, 1, 2, 3].map(|stream| count_vectors(self.element_lists()[1], stream))).into())
    }

    pub(super) fn counted_patch_vectors(&self) -> Option<u8> {
        Some(count_vectors(self.element_lists()[2], 0))
    }

    fn vectors(&self, stage: Option<ShaderKind>) -> TableLayout {
        let is_mesh = stage == Some(ShaderKind::Mesh);
        let patch = if is_mesh { self.sig_prim_vectors } else { self.sig_patch_const_or_prim_vectors };
        TableLayout {
            inputs: self.sig_input_vectors.or(self.counted_input_vectors()).unwrap_or(0),
            outputs: self
                .sig_output_vectors
                .or(self.counted_output_vectors().map(Into::into))
                .unwrap_or_default(),
            patch: patch.or(self.counted_patch_vectors()).unwrap_or(0),
        }
    }

    /// Which of [`Self::tables`] the part has.
    fn has_tables(&self, stage: Option<ShaderKind>) -> [bool; 5] {
        let uses_view = self.uses_view_id.unwrap_or(0) != 0;
        let [is_hull, is_domain, is_mesh] =
            [ShaderKind::Hull, ShaderKind::Domain, ShaderKind::Mesh].map(|kind| stage == Some(kind));
        [uses_view, uses_view && (is_hull || is_mesh), true, is_hull, is_domain]
    }

    pub(crate) fn lengths(&self, stage: Option<ShaderKind>) -> Lengths {
        let (shapes, has) = (self.vectors(stage).shapes(), self.has_tables(stage));
        let single = |table: usize| has[table].then(|| shapes[table][0].length());
        let by_stream = |table: usize| std::array::from_fn(|stream| shapes[table][stream].length());
        Lengths {
            output_masks: has[0].then(|| by_stream(0)),
            patch_masks: single(1),
            input_output: by_stream(2),
            input_patch: single(3),
            patch_output: single(4),
        }
    }

    pub(super) fn read_tables(&mut self, cursor: &mut Cursor<'_>, llvm: bool) {
        let mut lengths = self.lengths(self.shader_stage);
        // obj2yaml does not know of a mesh shader's masks for its primitives.
        lengths.patch_masks.take_if(|_| llvm && self.shader_stage == Some(ShaderKind::Mesh));
        self.output_vector_masks = read_table(lengths.output_masks, cursor);
        self.patch_or_prim_masks = read_single(lengths.patch_masks, cursor);
        self.input_output_map = read_table(Some(lengths.input_output), cursor);
        self.input_patch_map = read_single(lengths.input_patch, cursor);
        self.patch_output_map = read_single(lengths.patch_output, cursor);
        let has_bits = self.given_tables().next().is_some();
        self.table_layout = has_bits.then(|| self.vectors(self.shader_stage));
    }

    /// Each table's key and, if it is given, its words for each stream.
    fn tables(&self) -> [(&'static str, Option<&[Masks]>); 5] {
        [
            ("OutputVectorMasks", self.output_vector_masks.fixed().map(StreamMasks::as_slice)),
            ("PatchOrPrimMasks", self.patch_or_prim_masks.fixed().map(std::slice::from_ref)),
            ("InputOutputMap", self.input_output_map.fixed().map(StreamMasks::as_slice)),
            ("InputPatchMap", self.input_patch_map.fixed().map(std::slice::from_ref)),
            ("PatchOutputMap", self.patch_output_map.fixed().map(std::slice::from_ref)),
        ]
    }

    /// The keys of the tables that are given and hold anything.
    pub(super) fn given_tables(&self) -> impl Iterator<Item = &'static str> {
        let holds_words = |rows: &[Masks]| rows.iter().any(|row| !row.0.is_empty());
        self.tables().into_iter().filter_map(move |(key, rows)| rows.is_some_and(holds_words).then_some(key))
    }

    pub(super) fn write_tables(&self, stage: Option<ShaderKind>, writing: &mut Writing<'_>) {
        let (shapes, has) = (self.vectors(stage).shapes(), self.has_tables(stage));
        let old_shapes = self.table_layout.map(TableLayout::shapes);
        for (table, (key, streams)) in self.tables().into_iter().enumerate() {
            let shape = |stream: usize| if has[table] { shapes[table][stream] } else { Shape::mask(0) };
            let lengths: Vec<usize> = (0..shapes[table].len()).map(|stream| shape(stream).length()).collect();
            let Some(streams) = streams else {
                // yaml2obj does not know of a mesh shader's masks for its primitives.
                writing.put_words(&vec![0; if writing.options.llvm { 0 } else { lengths.iter().sum() }]);
                continue;
            };
            let mut written = Vec::new();
            for (stream, Masks(words)) in streams.iter().enumerate() {
                let old = old_shapes.as_ref().map(|shapes| shapes[table][stream]);
                let refitted =
                    old.filter(|old| old.length() == words.len()).map(|old| shape(stream).refit(words, old));
                let words = refitted.as_ref().unwrap_or(words);
                writing.put_words(words);
                written.push(words.len());
            }
            if written != lengths && !writing.options.llvm {
                let message = format!(
                    "{written:?} words are written, but the counts of vectors call for {lengths:?}, so the \
                     part is malformed; give that many, or remove this key for zeros"
                );
                writing.warnings.push(Error::invalid(message).in_key(key));
            }
        }
    }

    pub(super) fn restrict_tables_to_llvm(&mut self) {
        self.table_layout = None;
        self.output_vector_masks.pin();
        self.patch_or_prim_masks.pin();
        self.input_output_map.pin();
        self.input_patch_map.pin();
        self.patch_output_map.pin();
    }
}

/// Reads a row of each length, or as much as there is: yaml2obj writes tables of any length.
fn read_table<const ROWS: usize>(
    lengths: Option<[usize; ROWS]>,
    cursor: &mut Cursor<'_>,
) -> Computed<[Masks; ROWS]> {
    let Some(lengths) = lengths else { return Computed::Auto };
    let rows = lengths.map(|length| {
        let words = cursor.records::<U32>(length.min(cursor.rest().len() / 4), "a table").unwrap_or_default();
        Masks(words.iter().map(|word| word.get()).collect())
    });
    Computed::read(rows, lengths.map(|length| Masks(vec![0; length])))
}

fn read_single(length: Option<usize>, cursor: &mut Cursor<'_>) -> Computed<Masks> {
    match read_table(length.map(|length| [length]), cursor) {
        Computed::Auto => Computed::Auto,
        Computed::Observed([row]) => Computed::Observed(row),
        Computed::Fixed([row]) => Computed::Fixed(row),
    }
}
