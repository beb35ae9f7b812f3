//! Instructions.

use smallvec::SmallVec;

use super::Parser;
use crate::model::pair;
use crate::{
    Access, Atomic, AtomicOp, AttrList, AttrListId, AttrSetId, BinaryOp, Call, CastOp, Flags, Inst, Op,
    Operands, Ordering, Predicate, Result, TailCall, Type, TypeId, Value,
};

impl Parser<'_> {
    /// Fills `inst` from an instruction after its name, with its metadata.
    #[inline(always)]
    pub(super) fn instruction(&mut self, inst: &mut Inst) -> Result<()> {
        let start = self.scanner.at;
        match self.operator()? {
            Some((op, flags)) => {
                (inst.op, inst.flags) = (op, flags);
                self.computation(start, inst)?;
            }
            None => self.other_instruction(inst)?,
        }
        while self.scanner.eat(b',') {
            if self.scanner.peek() != b'!' {
                return Err(self.scanner.expected("metadata such as `!dbg !1`"));
            }
            if self.scanner.eat_word("!dbg") {
                inst.location = Some(self.node_reference()?).filter(|_| !self.is_modern());
            } else {
                inst.attachments.extend(self.attachment()?);
            }
        }
        Ok(())
    }

    /// The words that start an operation which a constant can be too. A `getelementptr` is left
    /// without its type.
    pub(super) fn operator(&mut self) -> Result<Option<(Op, Flags)>> {
        for op in [BinaryOp::FMul, BinaryOp::FAdd, BinaryOp::FSub, BinaryOp::FDiv] {
            // These are most of a shader, and comparing with them is quicker than finding a word's end.
            if self.scanner.eat_word(op.keyword()) {
                return Ok(Some((Op::Binary(op), self.flags())));
            }
        }
        let read = |word| match word {
            "call" => None,
            "icmp" => Some(Op::Cmp(Predicate::Eq)),
            "fcmp" => Some(Op::Cmp(Predicate::FOeq)),
            "select" => Some(Op::Select),
            "getelementptr" => Some(Op::Gep(TypeId::VOID)),
            "extractelement" => Some(Op::ExtractElement),
            "insertelement" => Some(Op::InsertElement),
            "shufflevector" => Some(Op::ShuffleVector),
            "fneg" => Some(Op::FNeg),
            "freeze" => Some(Op::Freeze),
            _ => BinaryOp::from_keyword(word)
                .map(Op::Binary)
                .or_else(|| CastOp::from_keyword(word).map(Op::Cast)),
        };
        let Some(mut op) = self.scanner.keyword(read) else {
            return Ok(None);
        };
        let flags = self.flags();
        if let Op::Cmp(predicate) = &mut op {
            let mut family = Predicate::ALL.iter().filter(|it| it.is_float() == predicate.is_float());
            let what =
                if predicate.is_float() { "a predicate such as `oeq`" } else { "a predicate such as `eq`" };
            *predicate = *self.scanner.expect_keyword(what, |word| family.find(|it| it.keyword() == word))?;
        }
        Ok(Some((op, flags)))
    }

    #[inline]
    fn flags(&mut self) -> Flags {
        let mut flags = if self.scanner.eat_word("fast") { Flags::FAST } else { Flags::NONE };
        while !self.scanner.at_word("float")
            && let Some(flag) = self.scanner.keyword(Flags::from_keyword)
        {
            flags |= flag;
        }
        flags
    }

    #[inline]
    fn typed_value(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// `count` typed values with commas between.
    fn typed_values(&mut self, count: usize, operands: &mut Operands) -> Result<()> {
        for index in 0..count {
            if index != 0 {
                self.scanner.expect(b',')?;
            }
            operands.push(self.typed_value()?);
        }
        Ok(())
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.locals.body.type_of(&self.module, value)
    }

    fn computation(&mut self, start: usize, inst: &mut Inst) -> Result<()> {
        let operands = &mut inst.operands;
        match &mut inst.op {
            Op::Binary(_) | Op::Cmp(_) => {
                let ty = self.ty()?;
                let left = self.value(ty)?;
                self.scanner.expect(b',')?;
                *operands = pair(left, self.value(ty)?);
                inst.ty = if let Op::Cmp(_) = inst.op { self.module.shaped_like(ty, TypeId::I1) } else { ty };
                return Ok(());
            }
            Op::Gep(source) => {
                *source = self.ty()?;
                self.scanner.expect(b',')?;
                operands.push(self.typed_value()?);
                while self.scanner.eat_comma_before(|next| next != b'!') {
                    operands.push(self.typed_value()?);
                }
            }
            Op::Select | Op::InsertElement | Op::ShuffleVector => self.typed_values(3, operands)?,
            Op::ExtractElement => self.typed_values(2, operands)?,
            _ => self.typed_values(1, operands)?,
        }
        inst.ty = self.result_type(start, inst.op, operands)?;
        Ok(())
    }

    /// The type that an operation from [`Self::operator`] gives; for a cast, this reads `to T`.
    pub(super) fn result_type(&mut self, start: usize, op: Op, operands: &[Value]) -> Result<TypeId> {
        let (first, last) = (self.type_of(operands[0]), operands[operands.len() - 1]);
        let ty = match op {
            Op::Cast(_) => {
                self.scanner.expect_word("to")?;
                Some(self.ty()?)
            }
            Op::Cmp(_) => Some(self.module.shaped_like(first, TypeId::I1)),
            Op::Select => Some(self.type_of(last)),
            Op::Gep(source) => self.module.gep_type(source, first, &operands[1..]),
            Op::ExtractElement => Some(self.module.scalar_type(first)),
            Op::ShuffleVector => {
                Some(self.module.shaped_like(self.type_of(last), self.module.scalar_type(first)))
            }
            _ => Some(first),
        };
        let fault = "`getelementptr` needs a pointer, then indices within a type that is defined above";
        ty.ok_or_else(|| self.scanner.error_at(start, fault))
    }

    fn other_instruction(&mut self, inst: &mut Inst) -> Result<()> {
        let parse: fn(&mut Self, &mut Inst) -> Result<()> = match self.scanner.word() {
            "call" | "tail" | "musttail" | "notail" => return self.call(inst),
            "extractvalue" => |parser, inst| parser.member_access(inst, 1),
            "insertvalue" => |parser, inst| parser.member_access(inst, 2),
            "phi" => Self::phi,
            "br" => Self::branch,
            "switch" => Self::switch,
            "ret" => Self::ret,
            "unreachable" => |_, _| Ok(()),
            "alloca" => Self::alloca,
            "load" => Self::load,
            "store" => Self::store,
            "atomicrmw" => Self::atomic_rmw,
            "cmpxchg" => Self::compare_exchange,
            "fence" => |parser, inst| parser.atomic().map(|atomic| inst.op = Op::Fence(atomic)),
            _ if self.scanner.peek() == b'}' || self.scanner.at_label() => {
                return Err(self.scanner.expected("`ret`, `br`, `switch` or `unreachable` to end the block"));
            }
            _ => return Err(self.scanner.expected("an instruction")),
        };
        self.scanner.keyword(Some);
        parse(self, inst)
    }

    fn member_access(&mut self, inst: &mut Inst, operands: usize) -> Result<()> {
        self.typed_values(operands, &mut inst.operands)?;
        self.scanner.expect(b',')?;
        let start = self.scanner.at;
        let mut indices = SmallVec::<[u32; 4]>::from_slice(&[self.scanner.number()?]);
        while self.scanner.eat_comma_before(|next| next != b'!') {
            indices.push(self.scanner.number()?);
        }
        let (whole, path) = (self.type_of(inst.operands[0]), self.module.intern_path(&indices));
        let Some(member) = self.module.type_at(whole, &indices) else {
            return Err(self
                .scanner
                .error_at(start, format!("`{}` has no such member", self.module.type_text(whole))));
        };
        (inst.op, inst.ty) =
            if operands == 1 { (Op::ExtractValue(path), member) } else { (Op::InsertValue(path), whole) };
        Ok(())
    }

    fn phi(&mut self, inst: &mut Inst) -> Result<()> {
        (inst.op, inst.flags, inst.ty) = (Op::Phi, self.flags(), self.ty()?);
        let mut more = self.scanner.peek() == b'[';
        while more {
            self.scanner.expect(b'[')?;
            inst.operands.push(self.value(inst.ty)?);
            self.scanner.expect(b',')?;
            inst.operands.push(self.value(TypeId::LABEL)?);
            self.scanner.expect(b']')?;
            more = self.scanner.eat_comma_before(|next| next != b'!');
        }
        Ok(())
    }

    fn branch(&mut self, inst: &mut Inst) -> Result<()> {
        let is_plain = self.scanner.peek() == b'l';
        inst.op = if is_plain { Op::Br } else { Op::CondBr };
        self.typed_values(if is_plain { 1 } else { 3 }, &mut inst.operands)
    }

    fn switch(&mut self, inst: &mut Inst) -> Result<()> {
        inst.op = Op::Switch;
        self.typed_values(2, &mut inst.operands)?;
        self.scanner.expect(b'[')?;
        while !self.scanner.eat(b']') {
            self.typed_values(2, &mut inst.operands)?;
        }
        Ok(())
    }

    fn ret(&mut self, inst: &mut Inst) -> Result<()> {
        inst.op = Op::Ret;
        match self.ty()? {
            TypeId::VOID => Ok(()),
            ty => self.value(ty).map(|value| inst.operands.push(value)),
        }
    }

    fn alloca(&mut self, inst: &mut Inst) -> Result<()> {
        let ty = self.ty()?;
        let (mut count, mut align, mut space) = (self.module.const_i32(1).into(), 0, 0);
        while self.scanner.eat_comma_before(|next| next != b'!') {
            if self.scanner.eat_word("align") {
                align = self.alignment()?;
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else {
                count = self.typed_value()?;
            }
        }
        (inst.op, inst.ty) = (Op::Alloca { ty, align }, self.module.pointer_type(ty, space));
        inst.operands.push(count);
        Ok(())
    }

    fn load(&mut self, inst: &mut Inst) -> Result<()> {
        let is_atomic = self.scanner.eat_word("atomic");
        (inst.flags, inst.ty) = (self.flags(), self.ty()?);
        self.scanner.expect(b',')?;
        self.typed_values(1, &mut inst.operands)?;
        inst.op = Op::Load(self.access(is_atomic)?);
        Ok(())
    }

    fn store(&mut self, inst: &mut Inst) -> Result<()> {
        let is_atomic = self.scanner.eat_word("atomic");
        inst.flags = self.flags();
        self.typed_values(2, &mut inst.operands)?;
        inst.op = Op::Store(self.access(is_atomic)?);
        Ok(())
    }

    fn atomic_rmw(&mut self, inst: &mut Inst) -> Result<()> {
        inst.flags = self.flags();
        let op = self.scanner.expect_keyword("an operator such as `add`", AtomicOp::from_keyword)?;
        self.typed_values(2, &mut inst.operands)?;
        (inst.op, inst.ty) = (Op::AtomicRmw(op, self.access(true)?), self.type_of(inst.operands[1]));
        Ok(())
    }

    fn compare_exchange(&mut self, inst: &mut Inst) -> Result<()> {
        inst.flags = self.flags();
        self.typed_values(3, &mut inst.operands)?;
        let (atomic, on_failure) = (Some(self.atomic()?), self.ordering()?);
        inst.op = Op::CmpXchg(Access { atomic, ..self.access(false)? }, on_failure);
        inst.ty = self.module.struct_type(&[self.type_of(inst.operands[2]), TypeId::I1]);
        Ok(())
    }

    fn access(&mut self, is_atomic: bool) -> Result<Access> {
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        if !self.scanner.eat_comma_before(|next| next != b'!') {
            return Ok(Access { align: 0, atomic });
        }
        self.scanner.expect_word("align")?;
        Ok(Access { align: self.alignment()?, atomic })
    }

    fn atomic(&mut self) -> Result<Atomic> {
        let scope = if self.scanner.eat_word("singlethread") {
            Some(self.module.intern("singlethread"))
        } else if self.is_modern() && self.scanner.eat_word("syncscope") {
            Some(self.in_brackets(Self::string)?)
        } else {
            None
        };
        Ok(Atomic { scope, ordering: self.ordering()? })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.scanner.expect_keyword("an ordering such as `seq_cst`", Ordering::from_keyword)
    }

    fn call(&mut self, inst: &mut Inst) -> Result<()> {
        let tail = self.scanner.keyword(TailCall::from_keyword);
        self.scanner.expect_word("call")?;
        inst.flags = self.flags();
        let convention = self.convention()?;
        let mut attrs = AttrList { result: self.value_attributes()?, ..AttrList::default() };
        let ty = self.ty()?;
        let stated = self.module[ty]
            .pointee()
            .filter(|&it| matches!(self.module[it], Type::Function(_)))
            .unwrap_or(ty);
        inst.ty = self.module[stated].as_function().map_or(ty, |signature| signature.result);
        if self.scanner.peek() != b'@' {
            return Err(self
                .scanner
                .expected("the name of a function, since a shader has no indirect calls"));
        }
        let callee = self.global_reference()?;
        self.scanner.expect(b'(')?;
        self.list(b')', |parser| parser.argument(&mut inst.operands, &mut attrs.params))?;
        // A word or string on a later line starts the next instruction or label.
        if self.scanner.peek() == b'#' || !self.scanner.gap().contains('\n') {
            attrs.function = self.function_attributes()?;
        }
        let attrs =
            if attrs == AttrList::default() { AttrListId::EMPTY } else { self.module.attr_list(attrs) };
        let bundles = self.scanner.eat(b'[').then(|| self.bundles(&mut inst.operands)).transpose()?;
        inst.op = Op::Call(Call { callee, attrs, convention, tail, bundles });
        Ok(())
    }

    fn argument(&mut self, operands: &mut Operands, attrs: &mut Vec<AttrSetId>) -> Result<()> {
        let ty = self.ty()?;
        let set = self.value_attributes()?;
        if set != AttrSetId::EMPTY {
            attrs.resize(operands.len(), AttrSetId::EMPTY);
            attrs.push(set);
        }
        let value = match ty {
            TypeId::METADATA if self.scanner.peek() == b'!' => self.metadata()?.into(),
            TypeId::METADATA => match self.typed_value()? {
                Value::Const(constant) => self.module.md_value(constant).into(),
                local => local,
            },
            _ => self.value(ty)?,
        };
        operands.push(value);
        Ok(())
    }

    /// `"tag"(operands), ... ]`
    fn bundles(&mut self, operands: &mut Operands) -> Result<crate::Bundles> {
        let tags = self.gather(b']', |parser| {
            let (tag, before) = (parser.string()?, operands.len());
            parser.scanner.expect(b'(')?;
            parser.list(b')', |parser| parser.typed_values(1, operands))?;
            Ok((tag, (operands.len() - before) as u32))
        })?;
        Ok(self.module.intern_bundles(tags))
    }
}
