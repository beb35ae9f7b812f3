//! Metadata: its table, its names, its kinds, and what it is attached to.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fields::{Fields, entry};
use super::{Decoder, Step, UNKNOWN_RECORD};
use crate::bitcode::codes::{FIXED_KINDS, metadata};
use crate::bitcode::scalars::unrotate_sign;
use crate::debug_info::{DebugKind, Form};
use crate::{
    Attachment, Attachments, Body, GlobalId, InstId, MdId, Metadata, NamedMetadata, Node, NodeKind, Symbol,
};

/// What is known while a block is read.
#[derive(Default)]
struct Pending {
    /// The name of the next named metadata.
    name: Option<Symbol>,
    /// Handles for what has been used before its record, by id.
    promised: FxHashMap<u64, MdId>,
}

impl Decoder<'_> {
    pub(super) fn metadata(&mut self, in_function: bool) -> Step {
        let mut pending = Pending::default();
        self.records(|decoder, code, fields| match code {
            metadata::KIND => decoder.kind(fields),
            metadata::NAME => {
                pending.name = Some(decoder.intern(fields.rest()));
                Ok(())
            }
            metadata::NAMED => {
                let name = pending.name.take().ok_or("named metadata has no name")?;
                let nodes = fields.list(|fields| decoder.node_by_id(fields.take()?))?;
                decoder.module.named_metadata.push(NamedMetadata { name, nodes });
                Ok(())
            }
            metadata::VALUE
                if in_function && fields.0.get(1).is_some_and(|&id| decoder.constant_by_id(id).is_err()) =>
            {
                decoder.wrapped.push((decoder.ty(fields)?, fields.narrow()?));
                Ok(())
            }
            _ if !decoder.wrapped.is_empty() => Err("metadata follows the values that a function wraps"),
            _ => decoder.add_metadata(code, fields, &mut pending),
        })?;
        if pending.promised.is_empty() { Ok(()) } else { Err("metadata is used that is not in the file") }
    }

    fn kind(&mut self, fields: &mut Fields) -> Step {
        let (id, name) = (fields.take()?, self.intern(fields.rest()));
        let (text, custom) = (&self.module[name], &mut self.layout.encoding.kinds);
        let rank = FIXED_KINDS.iter().position(|fixed| fixed.as_bytes() == text).unwrap_or_else(|| {
            custom.push(text.into());
            FIXED_KINDS.len() + custom.len()
        });
        if text.is_empty() || self.kinds.insert(id, (rank, name)).is_some() {
            return Err("a metadata kind has no name, or two");
        }
        Ok(())
    }

    fn add_metadata(&mut self, code: u32, fields: &mut Fields, pending: &mut Pending) -> Step {
        let metadata = match code {
            metadata::STRING => Metadata::String(self.intern(fields.rest())),
            metadata::VALUE => {
                let (ty, constant) = (self.ty(fields)?, self.constant_by_id(fields.take()?)?);
                (self.module[constant].ty == ty)
                    .then_some(Metadata::Value(constant))
                    .ok_or("a constant does not fit its type")?
            }
            metadata::TUPLE | metadata::DISTINCT_TUPLE => {
                let operands =
                    fields.rest().iter().map(|&field| self.operand(field.checked_sub(1), pending)).collect();
                Metadata::Node(Node {
                    distinct: code == metadata::DISTINCT_TUPLE,
                    operands,
                    ..Node::default()
                })
            }
            metadata::EXPRESSION => {
                let (distinct, numbers) = (fields.flag()?, SmallVec::from_slice(fields.rest()));
                Metadata::Node(Node { kind: NodeKind::Expression, distinct, numbers, ..Node::default() })
            }
            _ => {
                let kind = DebugKind::from_code(code.into()).ok_or(UNKNOWN_RECORD)?;
                Metadata::Node(self.debug_node(kind, fields.rest(), pending)?)
            }
        };
        let id = match pending.promised.remove(&(self.layout.metadata.len() as u64)) {
            Some(id) => {
                self.module[id] = metadata;
                id
            }
            None => self.module.intern_metadata(metadata),
        };
        self.layout.metadata.push(id);
        Ok(())
    }

    #[inline]
    fn operand(&mut self, id: Option<u64>, pending: &mut Pending) -> Option<MdId> {
        let id = id?;
        let promise = || self.module.add_metadata(Metadata::Node(Node::default()));
        entry(&self.layout.metadata, id).or_else(|| Some(*pending.promised.entry(id).or_insert_with(promise)))
    }

    fn debug_node(&mut self, kind: DebugKind, record: &[u64], pending: &mut Pending) -> Step<Node> {
        // A compile unit's last field is younger than LLVM 3.7's reader requires.
        let expected = kind.fields().len() + 1;
        if !(expected - usize::from(kind == DebugKind::CompileUnit)..=expected).contains(&record.len()) {
            return Err("a debug-info record has the wrong number of fields");
        }
        let mut node = Node { distinct: record[0] != 0, ..Node::debug(kind) };
        for field in kind.fields() {
            let value = record.get(field.record).copied().unwrap_or(0);
            match field.form {
                Form::Ref => node.operands[field.slot] = self.operand(value.checked_sub(1), pending),
                Form::RequiredRef => node.operands[field.slot] = self.operand(Some(value), pending),
                Form::String => {
                    node.operands[field.slot] =
                        value.checked_sub(1).map(|id| self.string_by_id(id)).transpose()?
                }
                Form::Rotated => node.numbers[field.slot] = unrotate_sign(value),
                Form::Bool => node.numbers[field.slot] = (value != 0).into(),
                _ => node.numbers[field.slot] = value,
            }
        }
        Ok(node)
    }

    fn string_by_id(&self, id: u64) -> Step<MdId> {
        let is_string = |&id: &MdId| matches!(self.module[id], Metadata::String(_));
        entry(&self.layout.metadata, id).filter(is_string).ok_or("metadata here must be an earlier string")
    }

    #[inline]
    fn node_by_id(&self, id: u64) -> Step<MdId> {
        let is_node = |&id: &MdId| self.module[id].as_node().is_some();
        entry(&self.layout.metadata, id).filter(is_node).ok_or("metadata here must be an earlier node")
    }

    pub(super) fn location(&mut self, fields: &mut Fields) -> Step<MdId> {
        let (line, column) = (fields.take()?, fields.take()?);
        let scope = self.node_by_id(fields.take()?.wrapping_sub(1))?;
        let inlined_at = fields.take()?.checked_sub(1).map(|id| self.node_by_id(id)).transpose()?;
        Ok(self.module.intern_metadata(Metadata::Node(Node::location(line, column, scope, inlined_at))))
    }

    pub(super) fn attachments(&mut self, function: GlobalId, body: &mut Body) -> Step {
        self.records(|decoder, code, fields| {
            if code != metadata::ATTACHMENT {
                return Err(UNKNOWN_RECORD);
            }
            // Pairs of kind and node, after an instruction's index unless they are the function's.
            let index = (fields.0.len() % 2 == 1).then(|| fields.narrow::<usize>()).transpose()?;
            let attachments = decoder.attachment_pairs(fields)?;
            match index {
                None => decoder.module[function].attachments = attachments,
                Some(index) if index < body.inst_count() => {
                    body[InstId::new(index)].attachments = attachments
                }
                Some(_) => return Err("metadata is attached to an instruction that is not there"),
            }
            Ok(())
        })
    }

    fn attachment_pairs(&self, fields: &mut Fields) -> Step<Attachments> {
        let mut ranked: SmallVec<[_; 4]> = fields.list(|fields| {
            let &(rank, kind) = self.kinds.get(&fields.take()?).ok_or("a metadata kind is not defined")?;
            Ok((rank, Attachment { kind, node: self.node_by_id(fields.take()?)? }))
        })?;
        ranked.sort_by_key(|&(rank, _)| rank);
        Ok(ranked.into_iter().map(|(_, attachment)| attachment).collect())
    }
}
