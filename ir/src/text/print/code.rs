//! Blocks and instructions.

use super::{CallComment, Printer, is_printable};
use crate::{
    Access, Atomic, BlockId, Body, Call, Cfg, Inst, InstId, Op, Ordering, Symbol, Table, TypeId, Value,
};

/// Where the comment on a block's predecessors starts.
const PREDECESSORS_COLUMN: usize = 50;

impl Printer<'_> {
    /// Numbers the parameters, blocks and results that have no name.
    pub(super) fn number_locals(&mut self, body: &Body) {
        let mut next = 0;
        let mut take = |is_numbered: bool| {
            next += u32::from(is_numbered);
            next.wrapping_sub(1)
        };
        self.param_numbers = body.params.iter().map(|param| take(param.name.is_none())).collect();
        self.inst_numbers = Table::filled(body.inst_count(), 0);
        self.block_numbers = Table::filled(body.block_count(), 0);
        for &block in body.blocks() {
            self.block_numbers[block] = take(body[block].name.is_none());
            for inst in body.insts(block) {
                self.inst_numbers[inst] = take(body[inst].name.is_none() && body[inst].ty != TypeId::VOID);
            }
        }
    }

    pub(super) fn body(&mut self, body: &Body, comment: &mut CallComment<'_>) {
        let cfg = Cfg::new(body);
        let mut remark = String::new();
        self.put(" {");
        for &block in body.blocks() {
            self.label(body, block, cfg.predecessors(block));
            for id in body.insts(block) {
                let inst = &body[id];
                self.instruction(body, id);
                self.debug_comment(inst);
                if let Op::Call(_) = inst.op {
                    remark.clear();
                    comment(self.module, body, inst, &mut remark);
                    self.escaped(remark.trim_end().as_bytes(), is_printable);
                }
                self.put("\n");
            }
        }
        self.put("}");
    }

    fn label(&mut self, body: &Body, block: BlockId, predecessors: &[BlockId]) {
        let is_entry = block == body.entry();
        self.put("\n");
        let start = self.out.len();
        match body[block].name {
            Some(name) => self.name("", name),
            None if is_entry => return,
            None if self.is_modern() => self.number(self.block_numbers[block]),
            None if predecessors.is_empty() => _ = self.out.pop(),
            None => {
                self.put("; <label>:");
                self.number(self.block_numbers[block]);
            }
        }
        if body[block].name.is_some() || self.is_modern() {
            self.put(":");
        }
        if !is_entry {
            let start = start.min(self.out.len());
            self.out.resize((start + PREDECESSORS_COLUMN).max(self.out.len() + 1), b' ');
            self.put(if predecessors.is_empty() { "; No predecessors!" } else { "; preds = " });
            self.list(predecessors.iter().rev(), |printer, &from| printer.value(body, from.into()));
        }
        self.put("\n");
    }

    #[inline(always)]
    fn local(&mut self, name: Option<Symbol>, number: u32) {
        match name {
            Some(name) => self.name("%", name),
            None => {
                self.put("%");
                self.number(number);
            }
        }
    }

    pub(super) fn value(&mut self, body: &Body, value: Value) {
        match value {
            Value::Inst(inst) => self.local(body[inst].name, self.inst_numbers[inst]),
            Value::Param(index) => {
                self.local(body.params[index as usize].name, self.param_numbers[index as usize])
            }
            Value::Block(block) => self.local(body[block].name, self.block_numbers[block]),
            Value::Const(constant) => self.constant(constant),
            Value::Metadata(metadata) => self.metadata(Some(metadata)),
        }
    }

    fn typed(&mut self, body: &Body, value: Value) {
        self.ty(body.type_of(self.module, value));
        self.put(" ");
        self.value(body, value);
    }

    fn typed_list(&mut self, body: &Body, values: &[Value]) {
        self.list(values, |printer, &value| printer.typed(body, value));
    }

    fn instruction(&mut self, body: &Body, id: InstId) {
        let inst = &body[id];
        self.put("  ");
        if inst.ty != TypeId::VOID {
            self.value(body, id.into());
            self.put(" = ");
        }
        if let Op::Call(call) = inst.op {
            self.put_word(call.tail.map(|tail| tail.keyword()));
        }
        self.operator(inst.op, inst.flags);
        match inst.op {
            Op::Call(call) => self.call(body, inst, call),
            Op::Unreachable | Op::Fence(_) => {}
            _ => {
                self.put(" ");
                self.operands(body, inst);
            }
        }
        self.suffix(inst);
        if let Some(location) = inst.location {
            self.put(", !dbg ");
            self.metadata(Some(location));
        }
        self.attachments(&inst.attachments, ", ");
    }

    fn operands(&mut self, body: &Body, inst: &Inst) {
        match (inst.op, &inst.operands[..]) {
            (Op::Ret, []) => self.put("void"),
            (Op::Binary(_) | Op::Cmp(_), &[left, right]) => {
                self.typed(body, left);
                self.put(", ");
                self.value(body, right);
            }
            (Op::Phi, _) => {
                self.ty(inst.ty);
                self.put(if inst.operands.is_empty() { "" } else { " " });
                self.list(inst.incoming(), |printer, (value, block)| {
                    printer.put("[ ");
                    printer.list([value, block.into()], |printer, value| printer.value(body, value));
                    printer.put(" ]");
                });
            }
            (Op::Switch, [selector, default, cases @ ..]) => {
                self.typed_list(body, &[*selector, *default]);
                self.put(" [");
                for case in cases.chunks(2) {
                    self.put("\n    ");
                    self.typed_list(body, case);
                }
                self.put("\n  ]");
            }
            (Op::Alloca { ty, .. }, &[count])
                if self.module.int_value(count) == Some(1)
                    && body.type_of(self.module, count) == TypeId::I32 =>
            {
                self.ty(ty);
            }
            (op, operands) => {
                let leading_type = match op {
                    Op::Alloca { ty, .. } | Op::Gep(ty) => Some(ty),
                    Op::Load(_) => Some(inst.ty),
                    _ => None,
                };
                if let Some(ty) = leading_type {
                    self.ty(ty);
                    self.put(", ");
                }
                self.typed_list(body, operands);
            }
        }
    }

    /// What follows the operands.
    fn suffix(&mut self, inst: &Inst) {
        match inst.op {
            Op::Cast(_) => {
                self.put(" to ");
                self.ty(inst.ty);
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.put(", ");
                self.list(self.module[path].iter().copied(), Self::number);
            }
            Op::Alloca { align, .. } => {
                self.unless_zero(", align ", align, "");
                self.unless_zero(", addrspace(", self.module[inst.ty].address_space().unwrap_or(0), ")");
            }
            Op::Load(access) | Op::Store(access) => self.access(access, None, true),
            Op::AtomicRmw(_, access) => self.access(access, None, self.is_modern()),
            Op::CmpXchg(access, on_failure) => self.access(access, Some(on_failure), self.is_modern()),
            Op::Fence(atomic) => self.access(Access { align: 0, atomic: Some(atomic) }, None, false),
            _ => {}
        }
    }

    fn access(&mut self, access: Access, on_failure: Option<Ordering>, has_align: bool) {
        if let Some(Atomic { ordering, scope }) = access.atomic {
            match scope {
                Some(scope) if self.is_modern() => {
                    self.put(" syncscope(");
                    self.quoted(&self.module[scope]);
                    self.put(")");
                }
                Some(_) => self.put(" singlethread"),
                None => {}
            }
            for ordering in [ordering].into_iter().chain(on_failure) {
                self.put(" ");
                self.put(ordering.keyword());
            }
        }
        self.unless_zero(", align ", if has_align { access.align } else { 0 }, "");
    }

    fn call(&mut self, body: &Body, inst: &Inst, call: Call) {
        let module = self.module;
        let (attrs, signature) = (&module[call.attrs], module.signature(call.callee));
        self.convention(call.convention);
        self.attributes(attrs.result, false);
        self.put(" ");
        self.ty(if signature.is_some_and(|it| it.variadic) { module[call.callee].ty } else { inst.ty });
        self.put(" ");
        self.global_name(call.callee);
        self.put("(");
        self.list(inst.args().iter().enumerate(), |printer, (index, &arg)| {
            let ty = body.type_of(module, arg);
            if ty != TypeId::METADATA
                && signature.and_then(|it| it.params.get(index)) == Some(&TypeId::METADATA)
            {
                printer.put("metadata ");
            }
            printer.ty(ty);
            if let Some(&set) = attrs.params.get(index) {
                printer.attributes(set, false);
            }
            printer.put(" ");
            printer.value(body, arg);
        });
        self.put(")");
        self.group_reference(attrs.function);
        if let Some(bundles) = call.bundles {
            let mut rest = inst.operands[inst.args().len()..].iter();
            self.put(" [ ");
            self.list(&module[bundles.tags], |printer, &(tag, count)| {
                printer.quoted(&module[tag]);
                printer.put("(");
                printer
                    .list(rest.by_ref().take(count as usize), |printer, &value| printer.typed(body, value));
                printer.put(")");
            });
            self.put(" ]");
        }
    }
}
