//! Metadata.

use super::Parser;
use crate::debug_info::{DebugKind, Field, Form};
use crate::text::names::{EXPRESSION_OPS, Names};
use crate::{Attachment, MdId, Metadata, Module, NamedMetadata, Node, NodeKind, Result};

fn add_blank(module: &mut Module) -> MdId {
    module.add_metadata(Metadata::Node(Node::default()))
}

impl Parser<'_> {
    /// `!0 = ...` or `!name = ...`
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        if !self.scanner.byte(1).is_ascii_digit() {
            return self.named_metadata();
        }
        let start = self.scanner.at;
        self.scanner.skip_sigil();
        let number = self.scanner.number()?;
        let id = self
            .nodes
            .define(number, || add_blank(&mut self.module))
            .ok_or_else(|| self.defined_twice(start))?;
        self.scanner.expect(b'=')?;
        let distinct = self.scanner.eat_word("distinct");
        self.module[id] = Metadata::Node(Node { distinct, ..self.node()? });
        Ok(())
    }

    /// A name that comes again adds to its list, as in LLVM.
    fn named_metadata(&mut self) -> Result<()> {
        let name = self.module.intern(self.scanner.metadata_name()?);
        b"=!{".iter().try_for_each(|&byte| self.scanner.expect(byte))?;
        let nodes = self.gather(b'}', Self::node_reference)?;
        if self.is_modern() && self.module[name] == *b"llvm.dbg.cu" {
            return Ok(());
        }
        let all = &mut self.module.named_metadata;
        let index = *self.named_metadata.entry(name).or_insert_with(|| {
            all.push(NamedMetadata { name, nodes: Vec::new() });
            all.len() - 1
        });
        all[index].nodes.extend(nodes);
        Ok(())
    }

    /// `!kind !node`; `None` for debug info that is dropped.
    pub(super) fn attachment(&mut self) -> Result<Option<Attachment>> {
        let kind = self.scanner.metadata_name()?;
        let node = self.node_reference()?;
        let is_dropped = self.is_modern() && matches!(&*kind, b"dbg" | b"DIAssignID");
        Ok((!is_dropped).then(|| Attachment { kind: self.module.intern(kind), node }))
    }

    /// `!0`, or a node written in place.
    pub(super) fn node_reference(&mut self) -> Result<MdId> {
        let start = self.scanner.at;
        if self.scanner.peek() == b'!' && self.scanner.byte(1).is_ascii_digit() {
            self.scanner.skip_sigil();
            let number = self.scanner.number()?;
            return Ok(self.nodes.mention(number, start, || add_blank(&mut self.module)));
        }
        let node = self.nested(Self::node)?;
        Ok(self.module.intern_metadata(Metadata::Node(node)))
    }

    /// A node, string or constant.
    pub(super) fn metadata(&mut self) -> Result<MdId> {
        match (self.scanner.peek(), self.scanner.byte(1)) {
            (b'!', b'"') => {
                self.scanner.skip_sigil();
                Ok(self.module.md_string(self.scanner.string()?))
            }
            (b'!', _) => self.node_reference(),
            _ => self.typed_constant().map(|constant| self.module.md_value(constant)),
        }
    }

    fn metadata_or_null(&mut self) -> Result<Option<MdId>> {
        (!self.scanner.eat_word("null")).then(|| self.metadata()).transpose()
    }

    fn node(&mut self) -> Result<Node> {
        let mut node = Node::default();
        if !self.scanner.eat(b'!') {
            return Err(self.scanner.expected("a metadata node"));
        }
        if self.scanner.eat(b'{') {
            self.list(b'}', |parser| parser.metadata_or_null().map(|operand| node.operands.push(operand)))?;
        } else if self.is_modern() && self.scanner.keyword(|word| word.strip_prefix("DI")).is_some() {
            self.scanner.bracketed()?;
        } else if self.scanner.eat_word("DIExpression") {
            node.kind = NodeKind::Expression;
            self.scanner.expect(b'(')?;
            self.list(b')', |parser| parser.named_number(&EXPRESSION_OPS).map(|it| node.numbers.push(it)))?;
        } else {
            let kind = self
                .scanner
                .expect_keyword("`{`, or a kind of node such as `DIFile`", DebugKind::from_keyword)?;
            return self.debug_node(kind);
        }
        Ok(node)
    }

    fn debug_node(&mut self, kind: DebugKind) -> Result<Node> {
        let (start, mut node, mut given) = (self.scanner.at, Node::debug(kind), 0u32);
        let mut rest = kind.fields().iter();
        self.scanner.expect(b'(')?;
        self.list(b')', |parser| {
            let name_at = parser.scanner.at;
            // Printed text has the fields in their order.
            let mut likeliest_first = rest.by_ref().chain(kind.fields());
            let Some(field) = parser.scanner.keyword(|word| likeliest_first.find(|it| it.name == word))
            else {
                let names: Vec<_> = kind.fields().iter().map(|field| field.name).collect();
                return Err(parser.scanner.expected(&format!(
                    "a field of `{}` ({})",
                    kind.keyword(),
                    names.join(", ")
                )));
            };
            if given & 1 << field.record != 0 {
                return Err(parser.defined_twice(name_at));
            }
            given |= 1 << field.record;
            parser.scanner.expect(b':')?;
            parser.field(field, &mut node)
        })?;
        match kind.fields().iter().find(|it| it.form == Form::RequiredRef && node.operands[it.slot].is_none())
        {
            Some(field) => {
                Err(self.scanner.error_at(start, format!("`{}` needs a `{}`", kind.keyword(), field.name)))
            }
            None => Ok(node),
        }
    }

    fn field(&mut self, field: &Field, node: &mut Node) -> Result<()> {
        match (field.form, Names::of(field.form)) {
            (Form::Ref | Form::RequiredRef, _) => node.operands[field.slot] = self.metadata_or_null()?,
            (Form::String, _) => {
                let text = self.scanner.string()?;
                node.operands[field.slot] = (!text.is_empty()).then(|| self.module.md_string(text));
            }
            (Form::Signed | Form::Rotated, _) => {
                node.numbers[field.slot] = self.scanner.number::<i64>()? as u64
            }
            (_, None) => node.numbers[field.slot] = self.scanner.number()?,
            (form, Some(names)) => {
                node.numbers[field.slot] = self.named_number(names)?;
                while form == Form::Flags && self.scanner.eat(b'|') {
                    node.numbers[field.slot] |= self.named_number(names)?;
                }
            }
        }
        Ok(())
    }

    fn named_number(&mut self, names: &Names) -> Result<u64> {
        if self.scanner.peek().is_ascii_digit() {
            return self.scanner.number();
        }
        self.scanner.keyword(|word| names.number(word)).ok_or_else(|| {
            self.scanner
                .expected(&format!("a number, or a name such as `{}{}`", names.prefix, names.entries[0].1))
        })
    }
}
