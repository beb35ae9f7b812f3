//! What a SPIR-V module does with each of its bound variables.

use crate::dxil::Access;
use crate::graph::propagate;
use crate::inspect::spirv_index::{Index, Variable};
use crate::spirv::{Id, IdMap, Module, Op};

/// The accesses through each of `variables`, followed through pointers, images and calls.
pub(super) fn accesses(module: &Module<'_>, index: &Index<'_>, variables: &[Variable]) -> Vec<Access> {
    if variables.is_empty() {
        return Vec::new();
    }
    let mut graph = Graph {
        nodes: IdMap::new(module.words.len()),
        node_count: 0,
        edges: Vec::new(),
        accesses: Vec::new(),
    };
    let mut parameters = rustc_hash::FxHashMap::<Id, Vec<Id>>::default();
    let mut function = 0;
    let code = || module.instructions().skip_while(|instruction| instruction.op() != Op::Function);
    for instruction in code() {
        match (instruction.op(), instruction.operands()) {
            (Op::Function, &[_, id, ..]) => function = id,
            (Op::FunctionParameter, &[_, id]) => parameters.entry(function).or_default().push(id),
            _ => {}
        }
    }
    let is_opaque = |ty| {
        let kinds = [Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage, Op::TypeAccelerationStructureKHR];
        kinds.contains(&index.definition(index.element(ty).0).0)
    };
    let carries =
        |ty| is_opaque(ty) || matches!(index.definition(ty).0, Op::TypePointer | Op::TypeUntypedPointerKHR);
    let mut is_handle = IdMap::<bool>::new(module.words.len());
    for instruction in code() {
        if let Some((ty, result)) = instruction.result_type().zip(instruction.result())
            && is_opaque(ty)
        {
            *is_handle.get_mut(result) = true;
        }
        match (instruction.op(), instruction.operands()) {
            (Op::Load, &[_, result, pointer, ..]) if is_handle.get(result) => graph.derive(result, pointer),
            (Op::Load | Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV, &[_, _, source, ..])
            | (Op::TraceRayKHR | Op::TraceNV, &[source, ..])
            | (Op::RayQueryInitializeKHR, &[_, source, ..]) => graph.access(source, Access::Read),
            // A handle may pass through a local variable, which does not write its resource.
            (Op::Store, &[pointer, value, ..]) if is_handle.get(value) => graph.derive(pointer, value),
            (
                Op::Store | Op::ImageWrite | Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV,
                &[target, ..],
            ) => {
                graph.access(target, Access::Written);
            }
            (Op::CopyMemory | Op::CopyMemorySized, &[target, source, ..]) => {
                graph.access(target, Access::Written);
                graph.access(source, Access::Read);
            }
            (Op::AtomicStore | Op::AtomicFlagClear, &[pointer, ..]) => graph.access(pointer, Access::Atomic),
            (Op::FunctionCall, &[_, _, callee, ref arguments @ ..]) => {
                let pairs = parameters.get(&callee).into_iter().flatten().zip(arguments);
                pairs.for_each(|(parameter, argument)| graph.derive(*parameter, *argument));
            }
            (Op::Phi | Op::Select | Op::SampledImage, &[ty, result, ref sources @ ..]) if carries(ty) => {
                sources.iter().for_each(|source| graph.derive(result, *source));
            }
            (Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR, &[_, result, _, base, ..]) => {
                graph.derive(result, base)
            }
            (Op::Variable | Op::Function | Op::FunctionParameter | Op::ExtInst, _) => {}
            (_, &[ty, result, base, ..]) if instruction.result_type().is_some() && carries(ty) => {
                graph.derive(result, base)
            }
            (op, &[ty, _, source, ..]) => {
                let is_wide = || index.definition(ty).1.first() == Some(&64);
                match op.name().unwrap_or_default() {
                    name if name.starts_with("OpAtomic") && is_wide() => {
                        graph.access(source, Access::Atomic | Access::Atomic64)
                    }
                    name if name.starts_with("OpAtomic") => graph.access(source, Access::Atomic),
                    name if name.starts_with("OpImage") && !name.starts_with("OpImageQuery")
                        || op == Op::ImageQueryLod =>
                    {
                        graph.access(source, Access::Read);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    let roots: Vec<_> = variables.iter().map(|variable| graph.node(variable.id)).collect();
    graph.edges.sort_unstable();
    let gathered = propagate(
        vec![Access::default(); graph.node_count],
        &graph.edges,
        graph.accesses.into_iter(),
        |a, b| a | b,
    );
    roots.into_iter().map(|node| gathered[node]).collect()
}

/// Edges lead from a value back to what it was derived from.
struct Graph {
    nodes: IdMap<Option<u32>>,
    node_count: usize,
    edges: Vec<(usize, usize)>,
    accesses: Vec<(usize, Access)>,
}

impl Graph {
    fn node(&mut self, id: Id) -> usize {
        *self.nodes.get_mut(id).get_or_insert_with(|| {
            self.node_count += 1;
            self.node_count as u32 - 1
        }) as usize
    }

    fn derive(&mut self, result: Id, source: Id) {
        let edge = (self.node(result), self.node(source));
        self.edges.push(edge);
    }

    fn access(&mut self, id: Id, access: Access) {
        let node = self.node(id);
        self.accesses.push((node, access));
    }
}
