//! Telling the shader flags from a program's code and metadata.

use rustc_hash::FxHashMap;
use shaderbox_ir::{BinaryOp, Body, CastOp, GlobalId, Inst, Module, Op as Instruction, Table, TypeId, Value};

use super::ShaderFlags;
use crate::dx::{ResourceClass, ResourceKind, SemanticKind, ShaderKind};
use crate::dxil::resource_map::integer_members;
use crate::dxil::{
    EntryPoint, Metadata, Op, Property, Resource, ResourceMap, SignatureElement, Version, is_op_function,
};
use crate::graph::propagate;

impl ShaderFlags {
    /// The flags that record a choice, and cannot be told from the code.
    const OPTIONS: Self = Self(
        Self::DisableOptimizations.0
            | Self::DisableMathRefactoring.0
            | Self::ForceEarlyDepthStencil.0
            | Self::AllResourcesBound.0
            | Self::Level9ComparisonFiltering.0
            | Self::UseNativeLowPrecision.0,
    );

    /// The flags that the module's validator version expects of its code.
    ///
    /// Options stay as the metadata states them, as do flags without a name. `ResMayNotAlias` is
    /// an option too, but stays only from DXIL 1.7 on and in a program with UAVs.
    ///
    /// In a version of DXIL newer than the table, no stated flag is taken away.
    pub fn derive(module: &Module, metadata: &Metadata, resources: &ResourceMap) -> Self {
        let stated = metadata.flags();
        let mut survey = Survey::new(module, metadata, resources);
        survey.flags =
            Self(stated.0 & if metadata.is_known() { Self::OPTIONS.0 | stated.unnamed() } else { u64::MAX });
        module.bodies().for_each(|(function, body)| survey.function(function, body));
        metadata.entry_points.iter().for_each(|entry| survey.signatures(entry));
        survey.declarations();
        survey.flags()
    }

    /// The flags of each function of a library, as RDAT has them. From validator 1.8 on they
    /// include those of the functions that it calls.
    pub fn by_function(
        module: &Module,
        metadata: &Metadata,
        resources: &ResourceMap,
    ) -> Table<GlobalId, Self> {
        let entries: FxHashMap<_, _> =
            metadata.entry_points.iter().filter_map(|entry| Some((entry.function?, entry))).collect();
        let mut own = Vec::new();
        let mut callers = Vec::new();
        for (function, body) in module.bodies() {
            let mut survey = Survey::new(module, metadata, resources);
            survey.flags = Self(metadata.flags().0 & Self::OPTIONS.0);
            survey.function(function, body);
            entries.get(&function).into_iter().for_each(|entry| survey.signatures(entry));
            // The flag stands in for derivatives as such, until the stages are known.
            survey.raise(
                Self::DerivativesInMeshAndAmpShaders,
                survey.takes_derivatives && !metadata.validator_before(8),
            );
            own.push((function.index(), survey.flags()));
            let callees = body
                .all_insts()
                .filter_map(|inst| body[inst].callee())
                .filter(|_| !metadata.validator_before(8));
            callers.extend(callees.map(|callee| (callee.index(), function.index())));
        }
        callers.sort_unstable();
        let joined =
            propagate(vec![Self::default(); module.global_count()], &callers, own.into_iter(), |a, b| a | b);
        let settle = |(index, mut flags): (usize, Self)| {
            if !entries.get(&GlobalId::new(index)).and_then(|entry| entry.stage).is_some_and(is_mesh) {
                flags.set(Self::DerivativesInMeshAndAmpShaders, false);
            }
            flags
        };
        joined.into_iter().enumerate().map(settle).collect()
    }
}

fn is_mesh(stage: ShaderKind) -> bool {
    matches!(stage, ShaderKind::Mesh | ShaderKind::Amplification)
}

/// What the flags depend on in a handle.
#[derive(Clone, Copy, Default)]
struct View {
    is_uav: bool,
    kind: ResourceKind,
    components: u8,
}

/// A look through a module. Each validator release set some flags by its own rule, and later
/// validators hold a module to the rules of the version that it states.
struct Survey<'a> {
    module: &'a Module,
    metadata: &'a Metadata,
    resources: &'a ResourceMap,
    flags: ShaderFlags,
    handles_uav: bool,
    takes_derivatives: bool,
}

impl<'a> Survey<'a> {
    fn new(module: &'a Module, metadata: &'a Metadata, resources: &'a ResourceMap) -> Self {
        let flags = ShaderFlags::default();
        Self { module, metadata, resources, flags, handles_uav: false, takes_derivatives: false }
    }

    fn raise(&mut self, flag: ShaderFlags, condition: bool) {
        if condition {
            self.flags.set(flag, true);
        }
    }

    fn function(&mut self, function: GlobalId, body: &Body) {
        for id in body.all_insts() {
            let inst = &body[id];
            let is_other_call = inst.callee().is_some_and(|callee| !is_op_function(self.module, callee));
            if is_other_call || matches!(inst.op, Instruction::ExtractElement | Instruction::InsertElement) {
                continue;
            }
            self.types(body, inst);
            if let Some(op) = Op::of_call(self.module, inst) {
                self.operation(op, inst, |survey, index| {
                    let handle = inst.operands.get(index).copied().filter(|_| index > 0);
                    survey.view(function, body, handle.unwrap_or(id.into()))
                });
                self.atomic_on_heap(op, function, inst);
            }
        }
    }

    fn types(&mut self, body: &Body, inst: &Inst) {
        let operands = inst.operands.iter().map(|operand| body.type_of(self.module, *operand));
        for ty in operands.chain([inst.ty]) {
            match ty {
                TypeId::HALF | TypeId::I16 => self.raise(ShaderFlags::LowPrecisionPresent, true),
                TypeId::DOUBLE => {
                    use CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
                    let is_extension = matches!(
                        inst.op,
                        Instruction::Binary(BinaryOp::FDiv)
                            | Instruction::Cast(FpToSi | FpToUi | SiToFp | UiToFp)
                    );
                    self.raise(ShaderFlags::Doubles, true);
                    self.raise(ShaderFlags::DoubleExtensions, is_extension);
                }
                TypeId::I64 => {
                    let is_atomic = matches!(inst.op, Instruction::AtomicRmw(..) | Instruction::CmpXchg(..));
                    self.raise(ShaderFlags::Int64Ops, true);
                    self.raise(ShaderFlags::AtomicInt64OnGroupShared, is_atomic);
                }
                _ => {}
            }
        }
    }

    /// `view` describes the handle that is an argument of the call, or for 0 its result.
    fn operation(&mut self, op: Op, call: &Inst, view: impl Fn(&Self, usize) -> View) {
        self.raise(ShaderFlags::WaveOps, op.has(Property::IsWave));
        self.raise(ShaderFlags::SamplerFeedback, op.has(Property::IsFeedback));
        self.takes_derivatives |= op.has(Property::IsGradient) && !op.has(Property::IsFeedback);
        if op == Op::TextureLoad || op.class().starts_with("sample") {
            self.sampling(op, call);
        }
        let flag = match op {
            Op::CheckAccessFullyMapped => ShaderFlags::TiledResources,
            Op::Msad => ShaderFlags::Msad,
            Op::Fma if call.ty == TypeId::DOUBLE => ShaderFlags::DoubleExtensions,
            Op::InnerCoverage => ShaderFlags::InnerCoverage,
            Op::ViewID => ShaderFlags::ViewID,
            Op::AttributeAtVertex => ShaderFlags::Barycentrics,
            Op::AllocateRayQuery | Op::AllocateRayQuery2 | Op::GeometryIndex => {
                ShaderFlags::Raytracing_Tier_1_1
            }
            Op::SampleCmpGrad | Op::SampleCmpBias => ShaderFlags::SampleCmpWithGradientOrBias,
            Op::SampleCmpLevel | Op::TextureGatherRaw => ShaderFlags::AdvancedTextureOps,
            Op::TextureStoreSample => ShaderFlags::AdvancedTextureOps | ShaderFlags::WriteableMSAATextures,
            Op::StartVertexLocation | Op::StartInstanceLocation => ShaderFlags::ExtendedCommandInfo,
            Op::CreateHandleFromHeap => {
                match call.operands.get(2).and_then(|heap| self.module.int_value(*heap)) {
                    Some(1) => ShaderFlags::SamplerDescriptorHeapIndexing,
                    _ => ShaderFlags::ResourceDescriptorHeapIndexing,
                }
            }
            Op::AtomicBinOp | Op::AtomicCompareExchange
                if call.ty == TypeId::I64 && view(self, 1).kind.is_typed() =>
            {
                ShaderFlags::AtomicInt64OnTypedResource
            }
            Op::TextureLoad | Op::BufferLoad => {
                let View { is_uav, kind, components } = view(self, 1);
                let is_wide = kind.is_typed() && components > 1 || self.metadata.validator_before(1);
                return self.raise(ShaderFlags::TypedUAVLoadAdditionalFormats, is_uav && is_wide);
            }
            Op::CreateHandle | Op::CreateHandleForLib | Op::AnnotateHandle => {
                let View { is_uav, kind, .. } = view(self, 0);
                self.handles_uav |= is_uav;
                let is_multisampled_uav =
                    is_uav && kind.is_multisampled() && !self.metadata.validator_before(8);
                return self.raise(ShaderFlags::WriteableMSAATextures, is_multisampled_uav);
            }
            _ => return,
        };
        self.raise(flag, true);
    }

    /// Variable offsets are an advanced operation, and a clamp on the level needs tiled resources.
    fn sampling(&mut self, op: Op, call: &Inst) {
        for ((name, _), argument) in op.parameters().zip(call.operands.iter().skip(1)) {
            if name.starts_with("offset") {
                self.raise(ShaderFlags::AdvancedTextureOps, argument.as_const().is_none());
            } else if name == "clamp" && !self.metadata.validator_before(8) {
                let is_absent =
                    self.module.is_undefined(*argument) || self.module.float_value(*argument) == Some(0.0);
                self.raise(ShaderFlags::TiledResources, !is_absent);
            }
        }
    }

    /// The validator takes a library's array for the heap too, since it cannot follow the index.
    fn atomic_on_heap(&mut self, op: Op, function: GlobalId, call: &Inst) {
        if matches!(op, Op::AtomicBinOp | Op::AtomicCompareExchange) && call.ty == TypeId::I64 {
            let binding = call.operands.get(1).and_then(|handle| self.resource(function, *handle));
            let is_library = self.metadata.shader_model.stage == ShaderKind::Library;
            let is_bound = binding.is_some_and(|resource| !is_library || resource.size == 1);
            self.raise(ShaderFlags::AtomicInt64OnHeapResource, !is_bound);
        }
    }

    fn resource(&self, function: GlobalId, handle: Value) -> Option<&Resource> {
        Some(&self.resources.bindings()[self.resources.binding_of(function, handle)?].resource)
    }

    fn view(&self, function: GlobalId, body: &Body, handle: Value) -> View {
        let annotation =
            body.definition(handle).filter(|call| Op::of_call(self.module, call) == Some(Op::AnnotateHandle));
        let words = match annotation {
            Some(call) => {
                call.operands.get(2).and_then(|words| integer_members(self.module, words.as_const()?))
            }
            None => self.resource(function, handle).map(Resource::annotation),
        };
        let [first, second] = words.unwrap_or_default();
        View {
            is_uav: first >> 12 & 1 != 0,
            kind: ResourceKind(first & 0xFF),
            components: (second >> 8) as u8,
        }
    }

    fn signatures(&mut self, entry: &EntryPoint) {
        use {SemanticKind as Kind, ShaderKind as Stage};
        let stage = entry.stage.unwrap_or(self.metadata.shader_model.stage);
        let has = |elements: &[SignatureElement], kind| elements.iter().any(|element| element.kind == kind);
        let reads = |kind| has(&entry.signatures.inputs, kind);
        let writes = |kind| has(&entry.signatures.outputs, kind);
        let tessellates = matches!(stage, Stage::Hull | Stage::Domain);
        for kind in [Kind::ViewPortArrayIndex, Kind::RenderTargetArrayIndex] {
            let on_input = stage == Stage::Geometry || tessellates && !self.metadata.validator_before(4);
            let on_output = stage == Stage::Vertex || tessellates;
            self.raise(
                ShaderFlags::ViewportAndRTArrayIndex,
                on_input && reads(kind) || on_output && writes(kind),
            );
        }
        self.raise(ShaderFlags::ShadingRate, reads(Kind::ShadingRate) || writes(Kind::ShadingRate));
        self.raise(ShaderFlags::Barycentrics, reads(Kind::Barycentrics));
        self.raise(ShaderFlags::StencilRef, stage == Stage::Pixel && writes(Kind::StencilRef));
        self.raise(ShaderFlags::InnerCoverage, stage == Stage::Pixel && writes(Kind::InnerCoverage));
    }

    fn declarations(&mut self) {
        use ShaderKind as Stage;
        const FEW_UAVS: u64 = 8;
        let Metadata { resources, shader_model, dxil_version, .. } = self.metadata;
        let uavs = || resources.iter().filter(|resource| resource.class == ResourceClass::UAV);
        let has_uavs = uavs().next().is_some();
        let is_raw = |kind| matches!(kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer);
        self.raise(
            ShaderFlags::RawAndStructuredBuffers,
            resources.iter().any(|resource| is_raw(resource.kind)),
        );
        self.raise(ShaderFlags::ROVs, uavs().any(|uav| uav.rasterizer_ordered));

        let slots: u64 =
            uavs().map(|uav| if self.metadata.validator_before(6) { 1 } else { u64::from(uav.size) }).sum();
        self.raise(ShaderFlags::Max64UAVs, slots > FEW_UAVS);

        let is_old = self.metadata.validator_before(8);
        let is_unusual_stage = match shader_model.stage {
            Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
            Stage::Compute | Stage::Pixel => false,
            _ => is_old,
        };
        self.raise(ShaderFlags::UAVsAtEveryStage, has_uavs && is_unusual_stage);
        self.raise(
            ShaderFlags::WriteableMSAATextures,
            is_old && uavs().any(|uav| uav.kind.is_multisampled()),
        );

        let stated = self.metadata.flags();
        let could_alias = *dxil_version >= Version::new(1, 7) && (self.handles_uav || is_old && has_uavs);
        self.raise(ShaderFlags::ResMayNotAlias, could_alias && stated.contains(ShaderFlags::ResMayNotAlias));

        let needs_quads = match shader_model.stage {
            _ if !self.takes_derivatives => false,
            Stage::Library => {
                let functions = ShaderFlags::by_function(self.module, self.metadata, self.resources);
                functions.iter().any(|(_, flags)| flags.contains(ShaderFlags::DerivativesInMeshAndAmpShaders))
            }
            stage => is_mesh(stage),
        };
        self.raise(ShaderFlags::DerivativesInMeshAndAmpShaders, needs_quads);

        // Validators 1.5 to 1.7 set this for subobjects, which the program no longer holds.
        let from_subobjects = is_old && !self.metadata.validator_before(5);
        self.raise(
            ShaderFlags::Raytracing_Tier_1_1,
            from_subobjects && stated.contains(ShaderFlags::Raytracing_Tier_1_1),
        );
    }

    /// The flags found, less those that the validator version did not yet set.
    fn flags(mut self) -> ShaderFlags {
        for (flag, first) in [(ShaderFlags::Barycentrics, 6), (ShaderFlags::SamplerFeedback, 9)] {
            if self.metadata.validator_before(first) {
                self.flags.set(flag, false);
            }
        }
        self.flags
    }
}
