//! The code of a function: blocks and instructions, with their order apart from their identity.

use std::iter::successors;
use std::ops::{Index, IndexMut};

use super::handle::{Table, handle};
use super::{Inst, InstId, Module, Op, Symbol, TypeId, Value};

handle! {
    /// A block of one [`Body`]. `body[id]` gives the [`Block`].
    BlockId
}

/// A basic block.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Its label.
    pub name: Option<Symbol>,
    first: Option<InstId>,
    last: Option<InstId>,
}

/// A parameter of a defined function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    /// Its type.
    pub ty: TypeId,
    /// Its name.
    pub name: Option<Symbol>,
}

/// A place for an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Just before this instruction, which must be in a block.
    Before(InstId),
    /// Last in this block.
    End(BlockId),
}

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    block: Option<BlockId>,
    previous: Option<InstId>,
    next: Option<InstId>,
}

/// The code of a function.
///
/// Handles stay valid for good: a removed instruction or block is only left out of the order.
/// Inserting and removing an instruction take constant time.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The parameters, which [`Value::Param`] indexes.
    pub params: Vec<Param>,
    insts: Table<InstId, Inst>,
    links: Table<InstId, Link>,
    blocks: Table<BlockId, Block>,
    order: Vec<BlockId>,
}

impl Body {
    /// A body without blocks, whose parameters are unnamed.
    pub fn new(params: &[TypeId]) -> Self {
        let params = params.iter().map(|&ty| Param { ty, name: None }).collect();
        Self { params, ..Self::default() }
    }

    /// Makes room for `additional` more instructions.
    pub fn reserve(&mut self, additional: usize) {
        self.insts.reserve(additional);
        self.links.reserve(additional);
    }

    /// The number of instructions ever made; every [`InstId`] is below it.
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// The number of blocks ever made; every [`BlockId`] is below it.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks in order, the entry first.
    pub fn blocks(&self) -> &[BlockId] {
        &self.order
    }

    /// The entry block, which every verified body has.
    pub fn entry(&self) -> BlockId {
        self.order[0]
    }

    /// Adds an empty block, last in order.
    pub fn add_block(&mut self, name: Option<Symbol>) -> BlockId {
        let block = self.blocks.push(Block { name, ..Block::default() });
        self.order.push(block);
        block
    }

    /// Orders the blocks anew. Those left out are removed, with their instructions.
    pub fn set_blocks(&mut self, order: Vec<BlockId>) {
        let mut kept = Table::filled(self.block_count(), false);
        for &block in &order {
            kept[block] = true;
        }
        for block in std::mem::replace(&mut self.order, order) {
            while let Some(inst) = self[block].first.filter(|_| !kept[block]) {
                self.remove(inst);
            }
        }
    }

    /// The instructions of a block, in order.
    pub fn insts(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        successors(self[block].first, |&inst| self.next(inst))
    }

    /// All instructions, in order.
    pub fn all_insts(&self) -> impl Iterator<Item = InstId> {
        self.order.iter().flat_map(|&block| self.insts(block))
    }

    /// All instructions as they are now, to walk while changing the body.
    pub fn inst_ids(&self) -> Vec<InstId> {
        self.all_insts().collect()
    }

    /// The phis that start a block.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.insts(block).take_while(|&inst| self[inst].op == Op::Phi)
    }

    /// The first instruction of a block.
    pub fn first(&self, block: BlockId) -> Option<InstId> {
        self[block].first
    }

    /// The instruction that ends a block, once it has one.
    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self[block].last.filter(|&inst| self[inst].op.is_terminator())
    }

    /// The blocks that a block leads to, once for each edge.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self[block].last.into_iter().flat_map(|inst| self[inst].successors())
    }

    /// The block that holds an instruction; `None` once it is removed.
    #[inline]
    pub fn block_of(&self, inst: InstId) -> Option<BlockId> {
        self.links[inst].block
    }

    /// The next instruction in the same block.
    #[inline]
    pub fn next(&self, inst: InstId) -> Option<InstId> {
        self.links[inst].next
    }

    /// The previous instruction in the same block.
    #[inline]
    pub fn previous(&self, inst: InstId) -> Option<InstId> {
        self.links[inst].previous
    }

    /// The instruction whose result `value` is.
    pub fn definition(&self, value: Value) -> Option<&Inst> {
        value.as_inst().map(|inst| &self[inst])
    }

    /// The place before all that a block holds.
    pub fn start(&self, block: BlockId) -> Position {
        self[block].first.map_or(Position::End(block), Position::Before)
    }

    /// The place after a block's phis.
    pub fn after_phis(&self, block: BlockId) -> Position {
        let first = self.insts(block).find(|&inst| self[inst].op != Op::Phi);
        first.map_or(Position::End(block), Position::Before)
    }

    /// The place before a block's terminator.
    pub fn before_terminator(&self, block: BlockId) -> Position {
        self.terminator(block).map_or(Position::End(block), Position::Before)
    }

    /// The first place at which the result of `inst` can be used.
    pub fn after(&self, inst: InstId) -> Position {
        match (self.block_of(inst), self.next(inst)) {
            (Some(block), _) if self[inst].op == Op::Phi => self.after_phis(block),
            (Some(block), None) => Position::End(block),
            (_, next) => Position::Before(next.unwrap_or(inst)),
        }
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn create(&mut self, inst: Inst) -> InstId {
        self.links.push(Link::default());
        self.insts.push(inst)
    }

    /// Adds an instruction at `position`.
    #[inline]
    pub fn insert(&mut self, position: Position, inst: Inst) -> InstId {
        let id = self.create(inst);
        self.move_to(id, position);
        id
    }

    /// Adds an instruction at the end of a block.
    #[inline(always)]
    pub fn push(&mut self, block: BlockId, inst: Inst) -> InstId {
        let previous = self[block].last;
        self.links.push(Link { block: Some(block), previous, next: None });
        let id = self.insts.push(inst);
        self.blocks[block].last = Some(id);
        match previous {
            Some(previous) => self.links[previous].next = Some(id),
            None => self.blocks[block].first = Some(id),
        }
        id
    }

    /// Puts an instruction at `position`, taking it from where it was.
    #[inline]
    pub fn move_to(&mut self, inst: InstId, position: Position) {
        if position == Position::Before(inst) {
            return;
        }
        self.remove(inst);
        let (block, previous, next) = match position {
            Position::Before(next) => {
                let block = self.block_of(next).expect("a position is within a block");
                (block, self.previous(next), Some(next))
            }
            Position::End(block) => (block, self[block].last, None),
        };
        self.links[inst].block = Some(block);
        self.join(block, previous, Some(inst));
        self.join(block, Some(inst), next);
    }

    /// Takes an instruction out of its block. Its uses are the caller's to replace.
    #[inline]
    pub fn remove(&mut self, inst: InstId) {
        let link = std::mem::take(&mut self.links[inst]);
        if let Some(block) = link.block {
            self.join(block, link.previous, link.next);
        }
    }

    #[inline]
    fn join(&mut self, block: BlockId, previous: Option<InstId>, next: Option<InstId>) {
        match previous {
            Some(previous) => self.links[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.links[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Moves `inst` and all after it to a new block, last in order, and mends the phis that
    /// follow. The old block is left without a terminator.
    pub fn split_before(&mut self, inst: InstId, name: Option<Symbol>) -> BlockId {
        let old = self.block_of(inst).expect("a position is within a block");
        let new = self.add_block(name);
        let mut moving = Some(inst);
        while let Some(inst) = moving {
            moving = self.next(inst);
            self.move_to(inst, Position::End(new));
        }
        for successor in self.successors(new).collect::<Vec<_>>() {
            self.edit_phis(successor, |phi| phi.replace_operand(old, new));
        }
        new
    }

    /// Calls `edit` on each phi of a block.
    pub fn edit_phis(&mut self, block: BlockId, mut edit: impl FnMut(&mut Inst)) {
        let mut at = self[block].first;
        while let Some(phi) = at.filter(|&inst| self[inst].op == Op::Phi) {
            edit(&mut self[phi]);
            at = self.next(phi);
        }
    }

    /// Passes every operand of every instruction through `map`.
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        for (inst, (_, link)) in self.insts.values_mut().zip(self.links.iter()) {
            if link.block.is_some() {
                inst.operands.iter_mut().for_each(|operand| *operand = map(*operand));
            }
        }
    }

    /// The type of a value.
    #[inline]
    pub fn type_of(&self, module: &Module, value: Value) -> TypeId {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Param(index) => self.params[index as usize].ty,
            Value::Const(constant) => module[constant].ty,
            Value::Block(_) => TypeId::LABEL,
            Value::Metadata(_) => TypeId::METADATA,
        }
    }

    /// Adds a number to each name that an earlier parameter, block or instruction has too.
    /// Passes copy names freely; text and bitcode need them to differ.
    pub fn make_names_unique(&mut self, module: &mut Module) {
        let mut names: Vec<&mut Option<Symbol>> = Vec::new();
        names.extend(self.params.iter_mut().map(|param| &mut param.name));
        let insts = self.insts.values_mut().zip(self.links.iter());
        for (inst, _) in insts.filter(|(_, (_, link))| link.block.is_some()) {
            inst.name = inst.name.filter(|_| inst.ty != TypeId::VOID);
            names.push(&mut inst.name);
        }
        let blocks = self.blocks.values_mut().filter(|block| block.first.is_some());
        names.extend(blocks.map(|block| &mut block.name));

        let mut taken = Table::<Symbol, bool>::default();
        let named = names.into_iter().flatten();
        let repeats: Vec<_> = named.filter(|name| std::mem::replace(taken.entry(**name), true)).collect();
        let mut suffix = 0u64;
        for name in repeats {
            let stem = module[*name].to_vec();
            while std::mem::replace(taken.entry(*name), true) {
                suffix += 1;
                *name = module.intern([&stem, format!(".{suffix}").as_bytes()].concat());
            }
        }
    }
}

macro_rules! index_by {
    ($($handle:ident $field:ident $output:ty;)*) => {$(
        impl Index<$handle> for Body {
            type Output = $output;

            #[inline]
            fn index(&self, id: $handle) -> &$output {
                &self.$field[id]
            }
        }

        impl IndexMut<$handle> for Body {
            #[inline]
            fn index_mut(&mut self, id: $handle) -> &mut $output {
                &mut self.$field[id]
            }
        }
    )*};
}

index_by! {
    InstId insts Inst;
    BlockId blocks Block;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn freeze(name: Option<Symbol>) -> Inst {
        Inst { name, ..Inst::new(Op::Freeze, TypeId::I32, [Value::Param(0)]) }
    }

    #[test]
    fn order_follows_insertion_removal_and_splitting() {
        let mut body = Body::new(&[TypeId::I32]);
        let block = body.add_block(None);
        let [a, b, c] = [(); 3].map(|()| body.push(block, freeze(None)));
        let d = body.insert(Position::Before(a), freeze(None));
        body.remove(b);
        assert_eq!(body.inst_ids(), [d, a, c]);
        let tail = body.split_before(a, None);
        assert_eq!(body.insts(tail).collect::<Vec<_>>(), [a, c]);
        body.set_blocks(vec![tail]);
        assert_eq!((body.block_of(d), body.block_of(c)), (None, Some(tail)));
    }

    #[test]
    fn a_repeated_name_gets_a_number_that_no_other_has() {
        let (mut module, mut body) = (Module::default(), Body::new(&[TypeId::I32]));
        let block = body.add_block(None);
        let insts = ["x", "x", "x.1"].map(|name| body.push(block, freeze(Some(module.intern(name)))));
        body.make_names_unique(&mut module);
        assert_eq!(insts.map(|inst| module.text(body[inst].name)), ["x", "x.2", "x.1"]);
    }
}
