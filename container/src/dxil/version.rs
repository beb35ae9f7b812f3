//! The versions that a module states.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::dx::ShaderKind;

/// A version of DXIL, of its validator or of the shader model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the point.
    pub major: u32,
    /// The number after it.
    pub minor: u32,
}

impl Version {
    /// The newest version of DXIL whose operations are all in the table, and of its validator.
    pub const NEWEST_DXIL: Self = Self::new(1, 9);

    /// The version `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A stage at a version of the shader model. It prints as a profile, such as `cs_6_6`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderModel {
    /// The stage, or `Library`.
    pub stage: ShaderKind,
    /// 6.0 or later, for DXIL.
    pub version: Version,
}

const PREFIXES: [(ShaderKind, &str); 9] = [
    (ShaderKind::Pixel, "ps"),
    (ShaderKind::Vertex, "vs"),
    (ShaderKind::Geometry, "gs"),
    (ShaderKind::Hull, "hs"),
    (ShaderKind::Domain, "ds"),
    (ShaderKind::Compute, "cs"),
    (ShaderKind::Library, "lib"),
    (ShaderKind::Mesh, "ms"),
    (ShaderKind::Amplification, "as"),
];

impl ShaderModel {
    /// `stage` at shader model 6.`minor`.
    pub const fn new(stage: ShaderKind, minor: u32) -> Self {
        Self { stage, version: Version::new(6, minor) }
    }

    /// The version of DXIL that goes with this model.
    pub const fn dxil_version(self) -> Version {
        Version::new(1, self.version.minor)
    }

    /// How the profile starts. Stages with no profile of their own live in libraries.
    pub fn prefix(self) -> &'static str {
        PREFIXES.iter().find(|(stage, _)| *stage == self.stage).map_or("lib", |(_, prefix)| prefix)
    }

    /// The stage whose profiles start with `prefix`.
    pub fn stage_of(prefix: &[u8]) -> Option<ShaderKind> {
        PREFIXES.iter().find(|(_, known)| known.as_bytes() == prefix).map(|(stage, _)| *stage)
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.prefix(), self.version.major, self.version.minor)
    }
}
