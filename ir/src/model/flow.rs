//! The control-flow graph of a body, and its dominator tree.

use super::{BlockId, Body, Groups, Table};

/// The edges between blocks, as they were when this was made.
#[derive(Clone, Debug)]
pub struct Cfg {
    successors: Groups<BlockId, BlockId>,
    predecessors: Groups<BlockId, BlockId>,
    reverse_postorder: Vec<BlockId>,
    ranks: Table<BlockId, Option<u32>>,
    /// The blocks as the search first met them, each with the index here of the one that led to it.
    preorder: Vec<(BlockId, usize)>,
}

impl Cfg {
    /// The graph of a body.
    pub fn new(body: &Body) -> Self {
        let edges_from = |&from: &BlockId| body.successors(from).map(move |to| (from, to));
        Self::from_edges(
            body.block_count(),
            body.entry(),
            body.blocks().iter().flat_map(edges_from).collect(),
        )
    }

    /// Any graph over handles below `block_count`, such as a reversed one.
    pub fn from_edges(block_count: usize, entry: BlockId, mut edges: Vec<(BlockId, BlockId)>) -> Self {
        let successors = Groups::new(block_count, &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        let predecessors = Groups::new(block_count, &edges);

        let mut ranks = Table::filled(block_count, None);
        let (mut preorder, mut order) = (vec![(entry, 0)], Vec::new());
        let mut stack = vec![(0, successors.of(entry).iter())];
        ranks[entry] = Some(0);
        // Last successor first, so that the first one comes first in reverse postorder.
        while let Some((index, rest)) = stack.last_mut() {
            if let Some(&next) = rest.rfind(|&&next| ranks[next].is_none()) {
                ranks[next] = Some(0);
                preorder.push((next, *index));
                stack.push((preorder.len() - 1, successors.of(next).iter()));
            } else {
                order.push(preorder[*index].0);
                stack.pop();
            }
        }
        order.reverse();
        for (&block, rank) in order.iter().zip(0..) {
            ranks[block] = Some(rank);
        }
        Self { successors, predecessors, reverse_postorder: order, ranks, preorder }
    }

    /// The blocks that `block` leads to, once for each edge.
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.of(block)
    }

    /// The blocks that lead to `block`, reachable or not, once for each edge.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.of(block)
    }

    /// The reachable blocks, each before its successors except along an edge that closes a cycle.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// A block's index in [`Self::reverse_postorder`]; `None` if it cannot be reached.
    pub fn rank(&self, block: BlockId) -> Option<u32> {
        *self.ranks.get(block)?
    }

    /// Whether a path leads from the entry to `block`.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank(block).is_some()
    }

    /// The number that every block's handle is below.
    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }
}

/// The dominator tree of the reachable blocks.
#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Table<BlockId, TreeNode>,
    children: Groups<BlockId, BlockId>,
}

#[derive(Clone, Copy, Debug, Default)]
struct TreeNode {
    parent: Option<BlockId>,
    depth: u32,
    /// The node's subtree is `first..first + size` in a preorder of the tree.
    first: u32,
    size: u32,
}

impl Dominators {
    /// Finds the tree, in near-linear time.
    pub fn new(cfg: &Cfg) -> Self {
        let mut nodes = Table::filled(cfg.block_count(), TreeNode::default());
        for (&(block, _), parent) in cfg.preorder.iter().zip(immediate_dominators(cfg)).skip(1) {
            nodes[block].parent = Some(cfg.preorder[parent].0);
        }
        let order = cfg.reverse_postorder();
        let edges: Vec<_> = order.iter().filter_map(|&block| Some((nodes[block].parent?, block))).collect();
        order.iter().for_each(|&block| nodes[block].size = 1);
        for &(parent, block) in edges.iter().rev() {
            nodes[parent].size += nodes[block].size;
        }
        let children = Groups::new(cfg.block_count(), &edges);
        for &block in order {
            let (mut first, depth) = (nodes[block].first + 1, nodes[block].depth + 1);
            for &child in children.of(block) {
                (nodes[child].first, nodes[child].depth) = (first, depth);
                first += nodes[child].size;
            }
        }
        Self { nodes, children }
    }

    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block].parent
    }

    /// The blocks that `block` immediately dominates, in reverse postorder.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        self.children.of(block)
    }

    /// How many other blocks dominate `block`.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.nodes[block].depth
    }

    /// The places of `block` and all that it dominates in a preorder of the tree; its own is first.
    pub fn span(&self, block: BlockId) -> std::ops::Range<u32> {
        self.nodes[block].first..self.nodes[block].first + self.nodes[block].size
    }

    /// Whether both can be reached and every path to `block` passes `dominator`, or they are one.
    #[inline]
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (above, below) = (self.nodes[dominator], self.nodes[block]);
        below.size != 0 && below.first.wrapping_sub(above.first) < above.size
    }
}

/// Georgiadis's Semi-NCA algorithm. Blocks are their indices in the search's preorder.
fn immediate_dominators(cfg: &Cfg) -> Vec<usize> {
    let mut indices = Table::filled(cfg.block_count(), None);
    for (index, &(block, _)) in cfg.preorder.iter().enumerate() {
        indices[block] = Some(index);
    }
    let mut dominators: Vec<usize> = cfg.preorder.iter().map(|&(_, parent)| parent).collect();
    let mut ancestors = dominators.clone();
    let mut semi: Vec<usize> = (0..dominators.len()).collect();
    // The lowest semidominator on the way from each block up to its entry in `ancestors`.
    let mut lowest = semi.clone();
    let mut path = Vec::new();
    for block in (1..dominators.len()).rev() {
        for from in cfg.predecessors(cfg.preorder[block].0).iter().filter_map(|&from| indices[from]) {
            let mut top = from;
            while top > block && ancestors[top] > block {
                path.push(top);
                top = ancestors[top];
            }
            while let Some(below) = path.pop() {
                lowest[below] = lowest[below].min(lowest[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            semi[block] = semi[block].min(lowest[from]);
        }
        lowest[block] = semi[block];
    }
    for block in 1..dominators.len() {
        while dominators[block] > semi[block] {
            dominators[block] = dominators[dominators[block]];
        }
    }
    dominators
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const BLOCKS: usize = 10;

    fn graph(edges: impl Iterator<Item = (usize, usize)>) -> Cfg {
        let edges = edges.map(|(from, to)| (BlockId::new(from), BlockId::new(to)));
        Cfg::from_edges(BLOCKS, BlockId::new(0), edges.collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_block_dominates_those_that_it_alone_leads_to(
            edges in prop::collection::vec((0..BLOCKS, 0..BLOCKS), 0..25)
        ) {
            let cfg = graph(edges.iter().copied());
            let dominators = Dominators::new(&cfg);
            for cut in (0..BLOCKS).map(BlockId::new) {
                let rest = graph(edges.iter().copied().filter(|edge| edge.0 != cut.index()));
                for block in (0..BLOCKS).map(BlockId::new) {
                    let expected = cfg.is_reachable(block) && (block == cut || !rest.is_reachable(block));
                    prop_assert_eq!(dominators.dominates(cut, block), expected);
                }
            }
        }
    }
}
