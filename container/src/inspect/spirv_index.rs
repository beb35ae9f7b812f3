//! Looks up what a SPIR-V module says about an id.

use rustc_hash::FxHashMap;

use crate::spirv::{Decoration, Id, IdMap, Instruction, Module, Op, StorageClass};
use crate::value::Text;

/// An id, or a member of the struct type with that id.
pub(super) type Target = (Id, Option<u32>);

/// A variable outside every function.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub id: Id,
    pub storage: StorageClass,
    /// The type that it holds.
    pub ty: Id,
}

/// The definitions, names and decorations that precede a module's functions.
pub(super) struct Index<'a> {
    definitions: IdMap<Option<Instruction<'a>>>,
    names: FxHashMap<Target, Instruction<'a>>,
    /// The first operand of each decoration, or zero.
    decorations: FxHashMap<(Target, Decoration), u32>,
    variables: Vec<Instruction<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(module: &'a Module<'_>) -> Self {
        let mut index = Self {
            definitions: IdMap::new(module.words.len()),
            names: FxHashMap::default(),
            decorations: FxHashMap::default(),
            variables: Vec::new(),
        };
        for instruction in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
            let mut decorate = |target, decoration, rest: &[u32]| {
                index
                    .decorations
                    .insert((target, Decoration(decoration)), rest.first().copied().unwrap_or(0));
            };
            match (instruction.op(), instruction.operands()) {
                (Op::Decorate, &[id, decoration, ref rest @ ..]) => decorate((id, None), decoration, rest),
                (Op::MemberDecorate, &[id, member, decoration, ref rest @ ..]) => {
                    decorate((id, Some(member)), decoration, rest)
                }
                (Op::Name, &[id, ..]) => _ = index.names.insert((id, None), instruction),
                (Op::MemberName, &[id, member, ..]) => {
                    _ = index.names.insert((id, Some(member)), instruction)
                }
                (Op::Variable | Op::UntypedVariableKHR, _) => index.variables.push(instruction),
                _ => {}
            }
            if let Some(id) = instruction.result() {
                *index.definitions.get_mut(id) = Some(instruction);
            }
        }
        index
    }

    /// The opcode that defines `id`, and its operands after the result.
    pub fn definition(&self, id: Id) -> (Op, &'a [u32]) {
        let Some(instruction) = self.definitions.get(id) else { return (Op::Nop, &[]) };
        let results = 1 + usize::from(instruction.result_type().is_some());
        (instruction.op(), instruction.operands().get(results..).unwrap_or_default())
    }

    /// The value of an integer constant, or the default of a specialization constant.
    pub fn constant(&self, id: Id) -> Option<u32> {
        match self.definition(id) {
            (Op::Constant | Op::SpecConstant, &[low, ..]) => Some(low),
            _ => None,
        }
    }

    /// The name of `target`, cut to a length that a table can show.
    pub fn name(&self, target: Target) -> Text {
        let operand = 1 + usize::from(target.1.is_some());
        let words = self.names.get(&target).and_then(|instruction| instruction.operands().get(operand..));
        let words = words.unwrap_or_default();
        let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0);
        Text(bytes.take(crate::limits::SHOWN_NAME).collect())
    }

    /// A variable's name, or else that of its block.
    pub fn variable_name(&self, variable: &Variable) -> Text {
        let name = self.name((variable.id, None));
        if name.is_empty() { self.name((self.element(variable.ty).0, None)) } else { name }
    }

    pub fn decoration(&self, target: Target, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(target, decoration)).copied()
    }

    /// A variable's descriptor set and binding.
    pub fn binding(&self, id: Id) -> Option<(u32, u32)> {
        let set = self.decoration((id, None), Decoration::DescriptorSet).unwrap_or(0);
        Some((set, self.decoration((id, None), Decoration::Binding)?))
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.variables.iter().filter_map(|variable| {
            let &[pointer, id, storage, ref rest @ ..] = variable.operands() else { return None };
            let ty = match self.definition(pointer) {
                (Op::TypePointer, &[_, pointee]) => pointee,
                _ => rest.first().copied().unwrap_or(0),
            };
            Some(Variable { id, storage: StorageClass(storage), ty })
        })
    }

    /// What lies inside any arrays around `ty`, and how many there are unless that is open.
    pub fn element(&self, mut ty: Id) -> (Id, Option<u32>) {
        let mut count = Some(1u32);
        for _ in 0..crate::limits::TYPE_WALK {
            (ty, count) = match self.definition(ty) {
                (Op::TypeArray, &[element, length]) => (
                    element,
                    count.zip(self.constant(length)).map(|(count, length)| count.saturating_mul(length)),
                ),
                (Op::TypeRuntimeArray, &[element]) => (element, None),
                _ => break,
            };
        }
        (ty, count)
    }
}
