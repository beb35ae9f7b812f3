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
use crate::value::{Computed, Mark};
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

    pub(crate) fn lengths(&self, stage: Option<ShaderKind>) -> Lengths {
        let inputs = self.sig_input_vectors.or(self.counted_input_vectors()).unwrap_or(0);
        let outputs =
            self.sig_output_vectors.or(self.counted_output_vectors().map(Into::into)).unwrap_or_default().0;
        let stated_patch = if stage == Some(ShaderKind::Mesh) {
            self.sig_prim_vectors
        } else {
            self.sig_patch_const_or_prim_vectors
        };
        let patch = stated_patch.or(self.counted_patch_vectors()).unwrap_or(0);

        let mask = |vectors: u8| usize::from(vectors).div_ceil(8);
        let map = |from: u8, to: u8| 4 * usize::from(from) * mask(to);
        let uses_view = self.uses_view_id.unwrap_or(0) != 0;
        let is = |kind| stage == Some(kind);
        Lengths {
            output_masks: uses_view.then(|| outputs.map(mask)),
            patch_masks: (uses_view && (is(ShaderKind::Hull) || is(ShaderKind::Mesh))).then(|| mask(patch)),
            input_output: outputs.map(|outputs| map(inputs, outputs)),
            input_patch: is(ShaderKind::Hull).then(|| map(inputs, patch)),
            patch_output: is(ShaderKind::Domain).then(|| map(patch, outputs[0])),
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
    }

    /// Each table's key, and its rows if they are given.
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
        let Lengths { output_masks, patch_masks, input_output, input_patch, patch_output } =
            self.lengths(stage);
        let single = |length: Option<usize>| vec![length.unwrap_or(0)];
        let lengths = [
            output_masks.unwrap_or_default().to_vec(),
            single(patch_masks),
            input_output.to_vec(),
            single(input_patch),
            single(patch_output),
        ];
        for ((key, rows), lengths) in self.tables().into_iter().zip(lengths) {
            match rows {
                Some(rows) => {
                    rows.iter().for_each(|row| writing.put_words(&row.0));
                    let given: Vec<usize> = rows.iter().map(|row| row.0.len()).collect();
                    if given != lengths && !writing.options.llvm {
                        let message = format!(
                            "{given:?} words are written, but the counts of vectors call for {lengths:?}, so the \
                             part is malformed; give that many, or remove this key for zeros"
                        );
                        writing.warnings.push(Error::invalid(message).in_key(key));
                    }
                }
                // yaml2obj does not know of a mesh shader's masks for its primitives.
                None if writing.options.llvm => {}
                None => writing.put_words(&vec![0; lengths.iter().sum()]),
            }
        }
    }

    pub(super) fn restrict_tables_to_llvm(&mut self) {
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
