//! Looks up what a SPIR-V module says about an id.

use rustc_hash::FxHashMap;

use crate::limits::{SHOWN_NAME, TYPE_WALK};
use crate::spirv::{Decoration, Id, IdMap, Instruction, Module, Op, StorageClass};
use crate::value::Text;

/// The decorations that are followed through a group.
const OF_GROUPS: [Decoration; 4] =
    [Decoration::DescriptorSet, Decoration::Binding, Decoration::Location, Decoration::BufferBlock];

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
    /// For each struct, the offset and number of the members that lie first and last.
    ends: FxHashMap<Id, [(u32, u32); 2]>,
    variables: Vec<Instruction<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(module: &'a Module<'_>) -> Self {
        let mut index = Self {
            definitions: IdMap::new(module.words.len()),
            names: FxHashMap::default(),
            decorations: FxHashMap::default(),
            ends: FxHashMap::default(),
            variables: Vec::new(),
        };
        for instruction in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
            match (instruction.op(), instruction.operands()) {
                (Op::Decorate, &[id, decoration, ref rest @ ..]) => {
                    index.decorate((id, None), Decoration(decoration), rest.first().copied());
                }
                (Op::MemberDecorate, &[id, member, decoration, ref rest @ ..]) => {
                    index.decorate((id, Some(member)), Decoration(decoration), rest.first().copied());
                }
                (Op::GroupDecorate, &[group, ref targets @ ..]) => {
                    for decoration in OF_GROUPS {
                        let Some(value) = index.decoration((group, None), decoration) else { continue };
                        targets.iter().for_each(|&id| index.decorate((id, None), decoration, Some(value)));
                    }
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

    fn decorate(&mut self, target: Target, decoration: Decoration, value: Option<u32>) {
        self.decorations.insert((target, decoration), value.unwrap_or(0));
        if let ((id, Some(member)), Decoration::Offset, Some(offset)) = (target, decoration, value) {
            let [first, last] = self.ends.entry(id).or_insert([(offset, member); 2]);
            (*first, *last) = ((offset, member).min(*first), (offset, member).max(*last));
        }
    }

    /// The offset and number of the members of a struct that lie first and last, in any order of declaration.
    pub fn outer_members(&self, ty: Id) -> Option<[(u32, u32); 2]> {
        self.ends.get(&ty).copied()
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
        Text(bytes.take(SHOWN_NAME).collect())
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
        for _ in 0..TYPE_WALK {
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
