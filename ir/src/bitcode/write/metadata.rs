//! The module's table of metadata, its named metadata and its kinds.

use super::Emitter;
use super::abbreviations::{self, METADATA, NONE};
use crate::bitcode::codes::{block, metadata};
use crate::bitcode::scalars::rotate_sign;
use crate::debug_info::{DebugKind, Form};
use crate::{MdId, Metadata, Node, NodeKind, Result};

impl Emitter<'_> {
    pub(super) fn metadata(&mut self, table: &[Option<MdId>]) -> Result<()> {
        let module = self.module;
        if table.is_empty() && module.named_metadata.is_empty() {
            return Ok(());
        }
        let any = |test: fn(&Metadata) -> bool| table.iter().flatten().any(|&id| test(&module[id]));
        let has_strings = any(|it| matches!(it, Metadata::String(_)));
        let has_locations =
            any(|it| it.as_node().is_some_and(|node| node.kind == NodeKind::Debug(DebugKind::Location)));
        self.out.enter(block::METADATA, 3);
        abbreviations::metadata(&mut self.out, has_strings, has_locations, !module.named_metadata.is_empty());
        for id in table {
            match id.map(|id| &module[id]) {
                None => self.record(metadata::TUPLE, NONE),
                Some(&Metadata::String(text)) => self.text_record(metadata::STRING, METADATA, &module[text]),
                Some(&Metadata::Value(constant)) => {
                    self.push_typed_constant(constant)?;
                    self.record(metadata::VALUE, NONE);
                }
                Some(Metadata::Node(node)) => self.node(node)?,
            }
        }
        for named in &module.named_metadata {
            self.text_record(metadata::NAME, METADATA, &module[named.name]);
            named.nodes.iter().for_each(|&node| self.push(self.metadata_ids[node]));
            self.record(metadata::NAMED, NONE);
        }
        self.out.end();
        Ok(())
    }

    pub(super) fn kinds(&mut self) {
        self.out.enter(block::METADATA, 3);
        for id in 0..self.plan.kinds.names.len() {
            self.push(id as u64);
            self.text_record(metadata::KIND, NONE, self.plan.kinds.names[id]);
        }
        self.out.end();
    }

    /// An operand's id plus one, or 0 for `null`.
    #[inline]
    pub(super) fn optional_id(&self, operand: Option<MdId>) -> u64 {
        operand.map_or(0, |id| u64::from(self.metadata_ids[id]) + 1)
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        match node.kind {
            NodeKind::Tuple => {
                node.operands.iter().for_each(|&operand| self.push(self.optional_id(operand)));
                self.record(if node.distinct { metadata::DISTINCT_TUPLE } else { metadata::TUPLE }, NONE);
            }
            NodeKind::Expression => {
                self.push(node.distinct);
                self.fields.extend_from_slice(&node.numbers);
                self.record(metadata::EXPRESSION, NONE);
            }
            NodeKind::Debug(kind) => self.debug_node(kind, node)?,
        }
        Ok(())
    }

    fn debug_node(&mut self, kind: DebugKind, node: &Node) -> Result<()> {
        self.push(node.distinct);
        self.fields.resize(kind.fields().len() + 1, 0);
        for field in kind.fields() {
            self.fields[field.record] = match field.form {
                Form::Ref | Form::String => self.optional_id(node.operands[field.slot]),
                Form::RequiredRef => (self.optional_id(node.operands[field.slot]).checked_sub(1))
                    .ok_or_else(|| self.error(format!("a `{}` needs a `{}`", kind.keyword(), field.name)))?,
                Form::Rotated => rotate_sign(node.numbers[field.slot]),
                _ => node.numbers[field.slot],
            };
        }
        let code = kind.code().ok_or_else(|| self.too_new(kind.keyword()))? as u32;
        self.record(code, if code == metadata::LOCATION { METADATA } else { NONE });
        Ok(())
    }
}
