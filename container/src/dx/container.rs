//! The model of a whole container.

use serde::{Deserialize, Serialize};

use super::{Digest, Filler, FourCc, Part, ReadOptions, Signing, WriteOptions};
use crate::Result;
use crate::value::{Computed, Mark, mark};

/// A DirectX container, DXIL or DXBC, as editable fields.
///
/// ```
/// use shaderbox_container::dx::{Container, FeatureFlags, FourCc, Frame, Part, Signing};
///
/// let part = Part { flags: Some(FeatureFlags::WaveOps), ..Part::named(FourCc::SFI0) };
/// let bytes = Container { parts: vec![part], ..Container::default() }.to_bytes()?;
///
/// let frame = Frame::parse(&bytes)?;
/// assert_eq!(frame.signing(), Signing::Signed);
/// assert_eq!(frame.read(FourCc::SFI0)?, Some(FeatureFlags::WaveOps));
/// # Ok::<(), shaderbox_container::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Container {
    /// The digest, the version and the table of parts.
    pub header: Header,
    /// The parts, in the table's order.
    #[serde(serialize_with = "mark::named")]
    pub parts: Vec<Part>,
    /// Bytes after the last part that `FileSize` counts.
    #[serde(serialize_with = "mark::layout")]
    pub trailer: Option<Filler>,
    /// Bytes past `FileSize`, which the digest does not cover.
    pub overlay: Option<Filler>,
    /// Cuts the finished file short, to this many bytes.
    pub cut_at: Option<u32>,
}

/// A container's header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Header {
    /// What to store as the digest.
    pub hash: Signing,
    /// The digest that a signed file held, for a diff to show. The writer does not use it.
    #[serde(skip_deserializing, serialize_with = "observed")]
    pub digest: Option<Digest>,
    /// The version of the container format.
    pub version: Version,
    /// The container's size. A larger one pads with zeros.
    pub file_size: Computed<u32>,
    /// The size to store, whatever follows.
    pub stored_file_size: Option<u32>,
    /// The number of parts to store.
    pub part_count: Computed<u32>,
    /// Where each part goes.
    #[serde(serialize_with = "offsets")]
    pub part_offsets: Computed<Vec<u32>>,
    /// The table to store, wherever the parts go.
    pub stored_part_offsets: Option<Vec<u32>>,
}

fn observed<S: serde::Serializer>(digest: &Option<Digest>, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Computed.on(digest).serialize(serializer)
}

fn offsets<S: serde::Serializer>(offsets: &Computed<Vec<u32>>, serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Layout.on(Mark::Flow.on(offsets)).serialize(serializer)
}

/// The version of the container format, which is 1.0 in every real file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Version {
    /// The major number.
    pub major: u16,
    /// The minor number.
    pub minor: u16,
}

impl Default for Version {
    fn default() -> Self {
        Self { major: 1, minor: 0 }
    }
}

impl Container {
    /// Reads a container with the default options. A part that does not decode stays raw.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes, ReadOptions::default()).map(|outcome| outcome.value)
    }

    /// Writes the container with the default options.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.write(WriteOptions::default()).map(|outcome| outcome.value)
    }

    /// The first part of this name.
    pub fn part(&self, name: FourCc) -> Option<&Part> {
        self.parts.iter().find(|part| part.name == name)
    }

    /// The first part of this name, to change.
    pub fn part_mut(&mut self, name: FourCc) -> Option<&mut Part> {
        self.parts.iter_mut().find(|part| part.name == name)
    }
}
