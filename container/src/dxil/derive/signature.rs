//! ISG1, OSG1 and PSG1, from an entry point's signatures.

use rustc_hash::FxHashMap;

use crate::dx::{
    ComponentType, Layout, MinPrecision, Parameter, SemanticKind, Signature, SystemValue, TessellatorDomain,
};
use crate::dxil::{ElementType, Metadata, ShaderFlags, SignatureElement};

/// What a signature part depends on besides its elements.
pub(super) struct Rules<'a> {
    pub metadata: &'a Metadata,
    pub domain: TessellatorDomain,
    pub is_input: bool,
}

impl Rules<'_> {
    /// A parameter for each row, by stream and register. The names go in the elements' order.
    pub fn signature(&self, elements: &[SignatureElement]) -> Signature {
        // Before 1.7 only system values shared their names, and nothing padded the table.
        let is_old = self.metadata.validator_before(7);
        let mut first_with_name = FxHashMap::default();
        let mut rows = Vec::new();
        for (position, element) in (0u32..).zip(elements) {
            let is_shared = !is_old || element.kind != SemanticKind::Arbitrary;
            let rank =
                if is_shared { *first_with_name.entry(&element.name).or_insert(position) } else { position };
            rows.extend(
                (0..).zip(&element.indices).map(|(row, index)| (rank, self.parameter(element, row, *index))),
            );
        }
        rows.sort_by_key(|(rank, parameter)| (parameter.stream, parameter.register, *rank));
        let (order, parameters): (_, Vec<_>) = rows.into_iter().unzip();
        let layout = Layout { order, padding: (!is_old).then_some(0), ..Layout::default() };
        Signature { layout: (!parameters.is_empty()).then_some(layout), parameters }
    }

    fn parameter(&self, element: &SignatureElement, row: u32, index: u32) -> Parameter {
        let column = element.start.map_or(0, |(_, column)| column.min(3));
        let mask = ((1u8 << element.columns.min(4)) - 1) << column & 0xF;
        // Some releases list a mesh shader's output once for each vertex, all in one register.
        let step = u32::from(element.rows as usize >= element.indices.len());
        let used = (element.usage_mask << column) as u8;
        // Usage was first recorded by validator 1.5.
        let exclusive_mask = match (self.metadata.validator_before(5), self.is_input) {
            (true, true) => 0,
            (true, false) => !mask,
            (false, true) => used,
            (false, false) => !used & 0xF,
        };
        let min_precision = match element.element_type {
            _ if self.metadata.flags().contains(ShaderFlags::UseNativeLowPrecision) => MinPrecision::Default,
            ElementType::F16 => MinPrecision::Float16,
            ElementType::I16 => MinPrecision::SInt16,
            ElementType::U16 => MinPrecision::UInt16,
            _ => MinPrecision::Default,
        };
        Parameter {
            stream: Some(element.stream),
            name: element.name.clone(),
            index,
            system_value: self.system_value(element.kind, row),
            comp_type: component_type(element.element_type, self.metadata),
            register: element.start.map_or(u32::MAX, |(first, _)| first.wrapping_add(row * step)),
            mask,
            exclusive_mask,
            min_precision: Some(min_precision),
        }
    }

    fn system_value(&self, kind: SemanticKind, row: u32) -> SystemValue {
        use {SemanticKind as Kind, SystemValue as Value, TessellatorDomain as Domain};
        match (kind, self.domain) {
            (Kind::TessFactor, Domain::IsoLine) if row == 0 => Value::FinalLineDensityTessfactor,
            (Kind::TessFactor, Domain::IsoLine) => Value::FinalLineDetailTessfactor,
            (Kind::TessFactor, Domain::Tri) => Value::FinalTriEdgeTessfactor,
            (Kind::TessFactor, Domain::Quad) => Value::FinalQuadEdgeTessfactor,
            (Kind::InsideTessFactor, Domain::Tri) => Value::FinalTriInsideTessfactor,
            (Kind::InsideTessFactor, Domain::Quad) => Value::FinalQuadInsideTessfactor,
            (Kind::Arbitrary, _) => Value::Undefined,
            (Kind::DepthLessEqual, _) => Value::DepthLE,
            (Kind::DepthGreaterEqual, _) => Value::DepthGE,
            // The others have one name in both lists, or are no system value of a signature.
            _ => kind.name().and_then(|name| name.parse().ok()).unwrap_or(Value::Undefined),
        }
    }
}

pub(super) fn component_type(element: ElementType, metadata: &Metadata) -> ComponentType {
    match element {
        ElementType::I1 if !metadata.validator_before(5) => ComponentType::UInt32,
        ElementType::U16 => ComponentType::UInt16,
        ElementType::U32 => ComponentType::UInt32,
        ElementType::U64 => ComponentType::UInt64,
        ElementType::I16 => ComponentType::SInt16,
        ElementType::I32 => ComponentType::SInt32,
        ElementType::I64 => ComponentType::SInt64,
        ElementType::F16 => ComponentType::Float16,
        ElementType::F32 => ComponentType::Float32,
        ElementType::F64 => ComponentType::Float64,
        _ => ComponentType::Unknown,
    }
}
