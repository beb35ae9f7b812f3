//! Versions, capabilities, and the extensions that bring them.

use shaderbox_container::spirv::{Capability, Version};

use super::Writer;
use crate::{Error, Result, Target};

/// The version in the triple, or else the newest that its Vulkan has. A triple with neither is
/// taken for Vulkan 1.1, the first with waves.
pub(super) fn version_for(target: Target) -> Result<Version> {
    let Target::Spirv { spirv, vulkan, .. } = target else { return Ok(Version::NEWEST) };
    let newest = vulkan.map(|vulkan| match (vulkan.major, vulkan.minor) {
        (1, 0) => 0,
        (1, 1) => 3,
        (1, 2) => 5,
        _ => Version::NEWEST.minor,
    });
    let limit = newest.unwrap_or(Version::NEWEST.minor);
    match spirv {
        None => Ok(Version::new(1, newest.unwrap_or(3))),
        Some(spirv) if spirv.major == 1 && spirv.minor <= limit.into() => {
            Ok(Version::new(1, spirv.minor as u8))
        }
        Some(_) => Err(Error::unsupported(
            0,
            format!("this triple can have SPIR-V 1.0 to 1.{limit}; change its version"),
        )),
    }
}

/// The extension that has a capability, and the minor version of SPIR-V that took it in.
fn extension_of(capability: Capability) -> Option<(&'static str, u8)> {
    use Capability as C;
    const NEVER: u8 = u8::MAX;
    Some(match capability {
        C::StorageBuffer16BitAccess | C::UniformAndStorageBuffer16BitAccess | C::StoragePushConstant16 => {
            ("SPV_KHR_16bit_storage", 3)
        }
        _ if (C::ShaderNonUniform..=C::StorageTexelBufferArrayNonUniformIndexing).contains(&capability) => {
            ("SPV_EXT_descriptor_indexing", 5)
        }
        C::DeviceGroup => ("SPV_KHR_device_group", 3),
        C::Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER),
        C::AtomicFloat32AddEXT | C::AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", NEVER),
        C::AtomicFloat32MinMaxEXT | C::AtomicFloat64MinMaxEXT => {
            ("SPV_EXT_shader_atomic_float_min_max", NEVER)
        }
        C::ComputeDerivativeGroupLinearKHR | C::ComputeDerivativeGroupQuadsKHR => {
            ("SPV_KHR_compute_shader_derivatives", NEVER)
        }
        _ => return None,
    })
}

impl Writer<'_> {
    /// Declares a capability, and its extension unless the version has it.
    pub(super) fn require(&mut self, capability: Capability) {
        self.shared.out.capability(capability);
        if let Some((extension, core)) = extension_of(capability) {
            self.require_before(core, extension);
        }
    }

    /// Declares an extension that is part of SPIR-V from the minor version `core` on.
    pub(super) fn require_before(&mut self, core: u8, extension: &'static str) {
        if self.version.minor < core {
            self.shared.out.extension(extension);
        }
    }

    /// Declares one of the capabilities for waves, which no extension has.
    pub(super) fn require_waves(&mut self, capability: Capability) -> Result<()> {
        if self.version.minor < 3 {
            return Err(self.error("wave operations need SPIR-V 1.3; use a triple for vulkan1.1 or later"));
        }
        self.require(capability);
        Ok(())
    }
}
