//! What a triple asks for.

use shaderbox_container::dx::ShaderKind;
use shaderbox_container::dxil::{ShaderModel, Version};

use crate::{Error, Result};

/// The format that a module is lowered to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A DXIL container, from a triple like `dxil-pc-shadermodel6.6-compute`.
    Dxil(ShaderModel),
    /// A SPIR-V module, from a triple like `spirv-unknown-vulkan1.3-compute`.
    Spirv {
        /// The version in `spirv1.6`, if the triple has one.
        spirv: Option<Version>,
        /// The version in `vulkan1.3`, if the triple has one.
        vulkan: Option<Version>,
        /// The stage, or `Library`.
        stage: ShaderKind,
    },
}

/// The newest shader model, 6.9.
const LAST_MINOR: u32 = Version::NEWEST_DXIL.minor;

impl Target {
    /// Reads a triple. Its vendor may be left out.
    pub fn from_triple(triple: &str) -> Result<Self> {
        Self::parse(&triple.to_ascii_lowercase()).ok_or_else(|| {
            Error::unsupported(
                0,
                format!(
                    "cannot lower for the triple {triple:?}; use one like dxil-pc-shadermodel6.6-compute \
                     (6.0 to 6.{LAST_MINOR}) or spirv-unknown-vulkan1.3-compute"
                ),
            )
        })
    }

    fn parse(triple: &str) -> Option<Self> {
        let parts: Vec<&str> = triple.split('-').collect();
        let ([arch, _, system, stage] | [arch, system, stage]) = parts[..] else {
            return None;
        };
        let stage = stage_named(stage)?;
        if arch.starts_with("dxil") {
            let model = version(system.strip_prefix("shadermodel")?)?;
            let known = model.major == 6 && model.minor <= LAST_MINOR;
            return known.then_some(Self::Dxil(ShaderModel::new(stage, model.minor)));
        }
        let optional = |text: &str| if text.is_empty() { Some(None) } else { version(text).map(Some) };
        let spirv = optional(arch.strip_prefix("spirv")?.trim_start_matches('v'))?;
        Some(Self::Spirv { spirv, vulkan: optional(system.strip_prefix("vulkan")?)?, stage })
    }

    /// The stage, or `Library`.
    pub fn stage(self) -> ShaderKind {
        match self {
            Self::Dxil(ShaderModel { stage, .. }) | Self::Spirv { stage, .. } => stage,
        }
    }

    /// The word after `llvm.` in the target's intrinsics.
    pub(crate) fn namespace(self) -> &'static str {
        match self {
            Self::Dxil(_) => "dx",
            Self::Spirv { .. } => "spv",
        }
    }

    /// The data layout that clang gives the target, for modules that state none.
    pub(crate) fn data_layout(self) -> &'static str {
        match self {
            Self::Dxil(_) => {
                "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64\
                 -v48:16:16-v96:32:32-v192:64:64"
            }
            Self::Spirv { .. } => {
                "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024\
                 -n8:16:32:64-G10"
            }
        }
    }
}

fn version(text: &str) -> Option<Version> {
    let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
    Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
}

fn stage_named(name: &str) -> Option<ShaderKind> {
    Some(match name {
        "compute" => ShaderKind::Compute,
        "library" => ShaderKind::Library,
        "pixel" => ShaderKind::Pixel,
        "vertex" => ShaderKind::Vertex,
        "geometry" => ShaderKind::Geometry,
        "hull" => ShaderKind::Hull,
        "domain" => ShaderKind::Domain,
        "mesh" => ShaderKind::Mesh,
        "amplification" => ShaderKind::Amplification,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triples_are_read_with_and_without_their_optional_parts() {
        let read = |triple| Target::from_triple(triple).ok();
        let compute = Some(Target::Dxil(ShaderModel::new(ShaderKind::Compute, 5)));
        assert_eq!(read("dxilv1.5-pc-shadermodel6.5-compute"), compute);
        assert_eq!(read("DXIL--ShaderModel6.5-Compute"), compute);
        let library = Target::Spirv { spirv: None, vulkan: None, stage: ShaderKind::Library };
        assert_eq!(read("spirv-vulkan-library"), Some(library));
        let (spirv, vulkan) = (Some(Version::new(1, 6)), Some(Version::new(1, 3)));
        let versioned = Target::Spirv { spirv, vulkan, stage: ShaderKind::Compute };
        assert_eq!(read("spirv1.6-unknown-vulkan1.3-compute"), Some(versioned));
        for wrong in ["x86_64-pc-linux-gnu", "dxil-pc-shadermodel5.1-compute", "spirv64-unknown-unknown", ""]
        {
            assert_eq!(read(wrong), None);
        }
    }
}
