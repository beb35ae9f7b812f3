//! The container's digest, as INF-0004 of the HLSL specifications defines it.

use std::fmt;

use md5::Digest as _;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::{Data, Mark, find_name, unknown_name};

/// Sixteen bytes of hash.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(transparent)]
pub struct Digest(pub [u8; 16]);

/// Where the header holds the digest, which covers everything after it.
pub(super) const DIGEST_RANGE: std::ops::Range<usize> = 4..20;

impl Digest {
    /// The digest that signs `container`: its bytes up to `FileSize`.
    pub fn of_container(container: &[u8]) -> Self {
        let hashed = container.get(DIGEST_RANGE.end..).unwrap_or_default();
        let (blocks, rest) = hashed.as_chunks::<64>();
        let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
        md5::block_api::compress(&mut state, blocks);

        // MD5, but for the last block: it starts with the length in bits and ends with another form of it.
        let length = hashed.len() as u32;
        let mut last = [0; 64];
        let mut padded = [0; 64];
        padded[..rest.len()].copy_from_slice(rest);
        padded[rest.len()] = 0x80;
        if rest.len() < 56 {
            last[4..].copy_from_slice(&padded[..60]);
        } else {
            md5::block_api::compress(&mut state, &[padded]);
        }
        last[..4].copy_from_slice(&(length << 3).to_le_bytes());
        last[60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
        md5::block_api::compress(&mut state, &[last]);
        Self(zerocopy::transmute!(state.map(u32::to_le_bytes)))
    }

    /// Puts the digest in the header of `container`.
    pub(crate) fn store_in(self, container: &mut [u8]) {
        container[DIGEST_RANGE].copy_from_slice(&self.0);
    }

    /// The digest that a HASH part holds for `bitcode`.
    pub fn of_bitcode(bitcode: &[u8]) -> Self {
        Self(md5::Md5::digest(bitcode).into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Mark::Digest.on(Mark::Flow.on(Data(self.0.to_vec()))).serialize(serializer)
    }
}

/// What the header's digest is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Signing {
    /// The right digest. That says nothing of whether a validator has run.
    #[default]
    Signed,
    /// Zeros.
    Unsigned,
    /// Sixteen 0x01, which the runtime takes for any content.
    Bypass,
    /// Sixteen 0x02, which marks a preview shader model.
    PreviewBypass,
    /// These bytes, whatever the content.
    Bytes(Digest),
}

impl Signing {
    const NAMES: [&str; 4] = ["Signed", "Unsigned", "Bypass", "PreviewBypass"];
    const NAMED: [Self; 4] = [Self::Signed, Self::Unsigned, Self::Bypass, Self::PreviewBypass];

    /// What `stored` is to `container`, the bytes up to `FileSize`.
    pub fn of(stored: Digest, container: &[u8]) -> Self {
        match Self::NAMED.into_iter().find(|signing| signing.fixed_digest() == Some(stored)) {
            Some(signing) => signing,
            None if stored == Digest::of_container(container) => Self::Signed,
            None => Self::Bytes(stored),
        }
    }

    /// The bytes to store, unless they follow from the content.
    pub fn fixed_digest(self) -> Option<Digest> {
        match self {
            Self::Signed => None,
            Self::Unsigned => Some(Digest([0; 16])),
            Self::Bypass => Some(Digest([1; 16])),
            Self::PreviewBypass => Some(Digest([2; 16])),
            Self::Bytes(digest) => Some(digest),
        }
    }
}

impl Serialize for Signing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match Self::NAMED.iter().position(|named| named == self) {
            Some(index) => Mark::Digest.on(Self::NAMES[index]).serialize(serializer),
            None => self.fixed_digest().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Signing {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameOrBytes)
    }
}

struct NameOrBytes;

impl<'de> Visitor<'de> for NameOrBytes {
    type Value = Signing;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} or a list of sixteen bytes", Signing::NAMES.join(", "))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Signing, E> {
        let index = find_name(name, &Signing::NAMES);
        index
            .map(|index| Signing::NAMED[index])
            .ok_or_else(|| E::custom(unknown_name("name", name, Signing::NAMES)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<Signing, A::Error> {
        let bytes = Vec::<u8>::deserialize(SeqAccessDeserializer::new(bytes))?;
        let digest =
            bytes.as_slice().try_into().map_err(|_| de::Error::invalid_length(bytes.len(), &self))?;
        Ok(Signing::Bytes(Digest(digest)))
    }
}
