//! What follows from a program: its shader flags, and the parts that repeat its metadata.
//!
//! The validator compares those parts byte for byte with its own, so they are laid out as the
//! validator version that the module states lays them out.

mod psv;
mod signature;

use shaderbox_ir::Module;

use super::{EntryPoint, Metadata, ResourceMap, ShaderFlags, StageState};
use crate::Result;
use crate::dx::{FourCc, Part, ShaderKind, TessellatorDomain};

/// A program's metadata, and what its code adds to that.
#[derive(Clone, Debug)]
pub struct Derived {
    /// The metadata, as stated.
    pub metadata: Metadata,
    /// The bindings and their uses.
    pub resources: ResourceMap,
    /// The flags that the code calls for. [`ShaderFlags::store`] puts them in the module.
    pub flags: ShaderFlags,
    group_shared_size: u32,
}

impl Derived {
    /// Analyses a DXIL module of any stage.
    pub fn of(module: &Module) -> Result<Self> {
        let metadata = Metadata::read(module)?;
        let resources = ResourceMap::of(module)?;
        let flags = ShaderFlags::derive(module, &metadata, &resources);
        Ok(Self { metadata, resources, flags, group_shared_size: psv::group_shared_size(module) })
    }

    /// SFI0 and, outside a library, ISG1, OSG1, any PSG1 and PSV0, in DXC's order.
    pub fn parts(&self) -> Vec<Part> {
        let mut parts = vec![Part { flags: Some(self.flags.features()), ..Part::named(FourCc::SFI0) }];
        let Some(entry) = self.sole_entry() else { return parts };
        let stage = self.metadata.shader_model.stage;
        let domain = match entry.state {
            Some(StageState::Hull { domain, .. } | StageState::Domain { domain, .. }) => domain,
            _ => TessellatorDomain::Undefined,
        };
        let signatures = [
            (FourCc::ISG1, &entry.signatures.inputs, true),
            (FourCc::OSG1, &entry.signatures.outputs, false),
            (FourCc::PSG1, &entry.signatures.patch_or_primitive, stage == ShaderKind::Domain),
        ];
        for (name, elements, is_input) in signatures {
            if name != FourCc::PSG1 || !elements.is_empty() {
                let rules = signature::Rules { metadata: &self.metadata, domain, is_input };
                parts.push(Part { signature: Some(rules.signature(elements)), ..Part::named(name) });
            }
        }
        parts
            .push(Part { psv_info: self.psv_info(self.metadata.psv_version()), ..Part::named(FourCc::PSV0) });
        parts
    }

    /// The entry point of a program that is not a library.
    fn sole_entry(&self) -> Option<&EntryPoint> {
        self.metadata.entry_points.first().filter(|_| self.metadata.shader_model.stage != ShaderKind::Library)
    }
}
