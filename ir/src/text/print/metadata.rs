//! Metadata, and the comments that DXC draws from debug info.

use super::{Printer, is_plain_in_name};
use crate::debug_info::{DebugKind, Field, Form, Shown};
use crate::limits::MAX_NESTING;
use crate::text::names::{DEBUG_FLAGS, EXPRESSION_OPS, Names, expression_arguments};
use crate::{Attachment, Inst, MdId, Metadata, NamedMetadata, Node, NodeKind, Symbol, Value};

impl Printer<'_> {
    /// Numbers the nodes that `root` reaches, each before its operands.
    pub(super) fn number_nodes(&mut self, root: MdId) {
        let module = self.module;
        module.walk_metadata(root, |id| module[id].as_node().is_some() && self.node_slots.add(id));
    }

    /// Metadata as an operand.
    pub(super) fn metadata(&mut self, id: Option<MdId>) {
        let Some(id) = id else {
            return self.put("null");
        };
        match self.module[id] {
            Metadata::Value(constant) => self.typed_constant(constant),
            Metadata::String(text) => {
                self.put("!");
                self.quoted(&self.module[text]);
            }
            Metadata::Node(_) => {
                let number = self.node_slots.get(id).unwrap_or_else(|| {
                    self.number_nodes(id);
                    self.node_slots.number(id)
                });
                self.put("!");
                self.number(number);
            }
        }
    }

    fn metadata_name(&mut self, name: Symbol) {
        let name = &self.module[name];
        let (first, rest) = name.split_at(name.len().min(1));
        let is_plain = |byte| is_plain_in_name(byte) || byte == b'$';
        self.put("!");
        self.escaped(first, |byte| is_plain(byte) && !byte.is_ascii_digit());
        self.escaped(rest, is_plain);
    }

    #[inline]
    pub(super) fn attachments(&mut self, attachments: &[Attachment], separator: &str) {
        for attachment in attachments {
            self.put(separator);
            self.metadata_name(attachment.kind);
            self.put(" ");
            self.metadata(Some(attachment.node));
        }
    }

    pub(super) fn named_metadata(&mut self, named: &NamedMetadata) {
        self.metadata_name(named.name);
        self.put(" = !{");
        self.list(named.nodes.iter().copied().map(Some), Self::metadata);
        self.put("}");
    }

    pub(super) fn node_definition(&mut self, id: MdId) {
        let Some(node) = self.module[id].as_node() else {
            return;
        };
        self.metadata(Some(id));
        self.put(if node.distinct { " = distinct " } else { " = " });
        match node.kind {
            NodeKind::Tuple => {
                self.put("!{");
                self.list(node.operands.iter().copied(), Self::metadata);
                self.put("}");
            }
            NodeKind::Expression => self.debug_expression(&node.numbers),
            NodeKind::Debug(kind) => {
                self.put("!");
                self.put(kind.keyword());
                self.put("(");
                let shown = kind.fields().iter().filter(|field| is_shown(node, field));
                self.list(shown, |printer, field| printer.field(node, field));
                self.put(")");
            }
        }
    }

    fn field(&mut self, node: &Node, field: &Field) {
        self.put(field.name);
        self.put(": ");
        match field.form {
            Form::Ref | Form::RequiredRef => self.metadata(node.operands[field.slot]),
            Form::String => self.string_field(node.operands[field.slot]),
            Form::Signed | Form::Rotated => self.number(node.numbers[field.slot] as i64),
            Form::Flags => self.debug_flags(node.numbers[field.slot]),
            form => self.named_number(Names::of(form), node.numbers[field.slot]),
        }
    }

    fn string_field(&mut self, string: Option<MdId>) {
        self.quoted(string.and_then(|id| self.module.md_as_string(id)).unwrap_or_default());
    }

    fn named_number(&mut self, names: Option<&Names>, number: u64) {
        match names.and_then(|names| Some((names.prefix, names.name(number)?))) {
            Some((prefix, name)) => {
                self.put(prefix);
                self.put(name);
            }
            None => self.number(number),
        }
    }

    fn debug_flags(&mut self, mut flags: u64) {
        while flags != 0 {
            let mut known = DEBUG_FLAGS.entries.iter().map(|&(bits, _)| bits);
            let part = known.find(|&bits| flags & bits == bits).unwrap_or(flags);
            self.named_number(Some(&DEBUG_FLAGS), part);
            flags &= !part;
            self.put(if flags == 0 { "" } else { " | " });
        }
    }

    fn debug_expression(&mut self, elements: &[u64]) {
        self.put("!DIExpression(");
        let mut arguments_left = 0;
        self.list(elements, |printer, &element| {
            printer.named_number((arguments_left == 0).then_some(&EXPRESSION_OPS), element);
            arguments_left =
                if arguments_left == 0 { expression_arguments(element) } else { arguments_left - 1 };
        });
        self.put(")");
    }

    /// The source position of an instruction, or the variable that a debug intrinsic describes.
    #[inline]
    pub(super) fn debug_comment(&mut self, inst: &Inst) {
        if let [.., Value::Metadata(variable), Value::Metadata(expression)] = inst.operands[..] {
            self.variable_comment(variable, expression);
        } else if let Some(location) = inst.location.and_then(|id| self.module[id].as_node())
            && let [line @ (1..), column] = location.numbers[..]
        {
            self.put(" ; line:");
            self.number(line);
            self.put(" col:");
            self.number(column);
        }
    }

    fn variable_comment(&mut self, variable: MdId, expression: MdId) -> Option<()> {
        let module = self.module;
        let variable =
            module[variable].as_node().filter(|it| it.kind == NodeKind::Debug(DebugKind::LocalVariable))?;
        let expression =
            module[expression].as_node().filter(|it| it.kind == NodeKind::Expression && !self.is_full())?;
        self.put(" ; var:");
        self.string_field(variable.operand_named("name"));
        self.put(" ");
        self.debug_expression(&expression.numbers);
        let scopes =
            std::iter::successors(Some(variable), |node| module[node.operand_named("scope")?].as_node());
        let function =
            scopes.take(MAX_NESTING).find(|node| node.kind == NodeKind::Debug(DebugKind::Subprogram))?;
        self.put(" func:");
        self.string_field(function.operand_named("name"));
        Some(())
    }
}

fn is_shown(node: &Node, field: &Field) -> bool {
    match field.shown {
        Shown::Always => true,
        _ if field.form.is_operand() => node.operands[field.slot].is_some(),
        Shown::Unless(default) => node.numbers[field.slot] != default,
        Shown::UnlessZeroWithTag(tag) => node.numbers[field.slot] != 0 || node.numbers[0] != tag,
    }
}
