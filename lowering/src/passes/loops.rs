//! The natural loops of a reducible graph.

use shaderbox_ir::{BlockId, Cfg, Dominators, Table};

/// How the loops nest. A loop is named by its header.
#[derive(Clone, Debug)]
pub struct Loops {
    around: Table<BlockId, Option<BlockId>>,
    depths: Table<BlockId, u32>,
}

impl Loops {
    /// Finds the loops, in near-linear time.
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let count = cfg.block_count();
        let (mut around, mut is_header) = (Table::filled(count, None), Table::filled(count, false));
        // Leads from a block towards the outermost loop that is known to hold it so far.
        let mut outermost: Table<BlockId, BlockId> = (0..count).map(BlockId::new).collect();
        for &header in cfg.reverse_postorder().iter().rev() {
            let inside = |&&block: &&BlockId| dominators.dominates(header, block);
            let mut members: Vec<BlockId> = cfg.predecessors(header).iter().filter(inside).copied().collect();
            is_header[header] = !members.is_empty();
            while let Some(mut block) = members.pop() {
                while outermost[block] != block {
                    outermost[block] = outermost[outermost[block]];
                    block = outermost[block];
                }
                if block != header {
                    (around[block], outermost[block]) = (Some(header), header);
                    members.extend(cfg.predecessors(block).iter().filter(inside));
                }
            }
        }
        let mut depths = Table::filled(count, 0);
        for &block in cfg.reverse_postorder() {
            depths[block] = around[block].map_or(0, |header| depths[header]) + u32::from(is_header[block]);
        }
        Self { around, depths }
    }

    /// The innermost loop that holds `block`, not counting one that it heads.
    pub fn around(&self, block: BlockId) -> Option<BlockId> {
        self.around[block]
    }

    /// How many loops hold `block`.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.depths[block]
    }
}
