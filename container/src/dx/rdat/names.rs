//! The named numbers that only RDAT has.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::dx::ShaderKind;
use crate::value::{mark, wire_enum, wire_flags};

wire_flags! {
    /// How a resource is declared and used.
    pub struct ResourceFlags(u32) {
        UAVGloballyCoherent = 0, UAVCounter = 1, UAVRasterizerOrderedView = 2, DynamicIndexing = 3, Atomics64Use = 4,
        UAVReorderCoherent = 5,
    }
}

wire_flags! {
    /// What a function needs of its caller's stage.
    pub struct OptionalFeatures(u32) { UsesDerivatives = 0, RequiresGroup = 1 }
}

/// The stages in which a function can run, a bit for each [`ShaderKind`]. A document lists their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stages(pub u32);

impl Serialize for Stages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kinds: Vec<_> = (0..32).filter(|bit| self.0 >> bit & 1 == 1).map(ShaderKind).collect();
        mark::flow(&kinds, serializer)
    }
}

impl<'de> Deserialize<'de> for Stages {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<ShaderKind>::deserialize(deserializer)?.into_iter().try_fold(Self(0), |stages, kind| {
            let bit = 1u32.checked_shl(kind.0.into());
            bit.map(|bit| Self(stages.0 | bit))
                .ok_or_else(|| de::Error::custom(format!("stage {kind} has no bit; the last is 31")))
        })
    }
}

wire_flags! {
    /// What an entry point does that the runtime must know.
    pub struct ShaderFlags(u16) {
        NodeProgramEntry = 0, OutputPositionPresent = 1, DepthOutput = 2, SampleFrequency = 3, UsesViewID = 4,
    }
}

wire_enum! {
    /// How a work graph's node is launched.
    pub struct LaunchType(u32) { Invalid = 0, Broadcasting = 1, Coalescing = 2, Thread = 3 }
}

wire_enum! {
    /// Which attribute of a node a record states.
    pub struct NodeAttributeKind(u32) {
        None = 0, ID = 1, NumThreads = 2, ShareInputOf = 3, DispatchGrid = 4, MaxRecursionDepth = 5,
        LocalRootArgumentsTableIndex = 6, MaxDispatchGrid = 7,
    }
}

wire_enum! {
    /// Which attribute of a node's input or output a record states.
    pub struct PortAttributeKind(u32) {
        None = 0, OutputID = 1, MaxRecords = 2, MaxRecordsSharedWith = 3, RecordSizeInBytes = 4,
        RecordDispatchGrid = 5, OutputArraySize = 6, AllowSparseNodes = 7, RecordAlignmentInBytes = 8,
    }
}

wire_enum! {
    /// The HLSL type of a node's input or output.
    pub struct PortKind(u8) {
        Invalid = 0, EmptyInput = 0x09, NodeOutput = 0x06, NodeOutputArray = 0x16, EmptyOutput = 0x0A,
        EmptyOutputArray = 0x1A, DispatchNodeInputRecord = 0x61, GroupNodeInputRecords = 0x41,
        ThreadNodeInputRecord = 0x21, RWDispatchNodeInputRecord = 0x65, RWGroupNodeInputRecords = 0x45,
        RWThreadNodeInputRecord = 0x25, GroupNodeOutputRecords = 0x46, ThreadNodeOutputRecords = 0x26,
    }
}

wire_flags! {
    /// How a node's records are shared.
    pub struct PortFlags(u32) { TrackRWInputSharing = 0, GloballyCoherent = 1 }
}

wire_enum! {
    /// What a subobject of a ray-tracing state object is.
    pub struct SubobjectKind(u32) {
        StateObjectConfig = 0, GlobalRootSignature = 1, LocalRootSignature = 2, SubobjectToExportsAssociation = 8,
        RaytracingShaderConfig = 9, RaytracingPipelineConfig = 10, HitGroup = 11, RaytracingPipelineConfig1 = 12,
    }
}

wire_flags! {
    /// What a state object allows.
    pub struct StateObjectFlags(u32) {
        AllowLocalDependenciesOnExternalDefinitions = 0, AllowExternalDependenciesOnLocalDefinitions = 1,
        AllowStateObjectAdditions = 2,
    }
}

wire_flags! {
    /// What a ray-tracing pipeline skips or allows.
    pub struct PipelineFlags(u32) { SkipTriangles = 8, SkipProceduralPrimitives = 9, AllowOpacityMicromaps = 10 }
}

wire_enum! {
    /// The geometry that a hit group is for.
    pub struct HitGroupType(u32) { Triangle = 0, ProceduralPrimitive = 1 }
}

wire_enum! {
    /// Whose numbers the tables of signatures and stages have. DXC 1.9 raised each by one.
    pub struct TableNumbers(u8) { Current = 0, DXC18 = 1 }
}

impl TableNumbers {
    /// The current type of a table that is stored as `stored`.
    pub(super) fn current(self, stored: u32) -> u32 {
        match (self, stored) {
            (Self::DXC18, 12..=20) => stored + 1,
            (Self::DXC18, 21) => 12,
            _ => stored,
        }
    }

    /// The reverse of [`Self::current`].
    pub(super) fn stored(self, current: u32) -> u32 {
        (12..=21).find(|&stored| self.current(stored) == current).unwrap_or(current)
    }
}
