//! The way from the shared passes to a SPIR-V module for Vulkan.
//!
//! | step | does |
//! |---|---|
//! | [`memory`] | turns byte offsets into members, and pointers into images into whole texels |
//! | [`legal`] | leaves only the intrinsics and types that SPIR-V has |
//! | [`structure`] | nests the control flow in selections and loops |
//! | [`writer`] | gives each instruction its SPIR-V form |

mod handles;
mod legal;
mod memory;
mod structure;
mod writer;

pub(crate) use writer::write;

use crate::census::Feature;
use crate::passes;
use crate::pipeline::{Pass, Run};

/// The passes that follow the shared ones.
pub(crate) const PASSES: &[Pass] = &[
    Pass {
        name: "address",
        summary: "reach buffers by member and images by texel",
        needs: &[],
        run: Run::Bodies(memory::address_members),
    },
    Pass {
        name: "expand",
        summary: "write out the intrinsics that SPIR-V lacks",
        needs: &[],
        run: Run::Bodies(legal::expand),
    },
    Pass {
        name: "scalarize",
        summary: "split aggregates, and the vectors that SPIR-V lacks",
        needs: &[Feature::Composites],
        run: Run::Bodies(legal::scalarize),
    },
    Pass {
        name: "widen",
        summary: "compute odd integers in wider ones",
        needs: &[Feature::OddIntegers],
        run: Run::Bodies(legal::widen),
    },
    Pass {
        name: "reducible",
        summary: "give each cycle one entry",
        needs: &[],
        run: Run::Bodies(|_, module, body| passes::make_reducible(module, body)),
    },
];
