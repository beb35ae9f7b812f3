//! Adding instructions at a position.

use super::{
    Access, BinaryOp, BlockId, Body, Call, CastOp, Flags, GlobalId, Inst, InstId, Module, Op, Position,
    Predicate, TypeId, Value,
};

/// Adds instructions one after another, working out their types. It folds nothing, and takes
/// operands to be of the right types: [`Module`]s are checked where they are read and written.
#[derive(Debug)]
pub struct Builder<'a> {
    /// The module, for types and constants.
    pub module: &'a mut Module,
    /// The code being changed.
    pub body: &'a mut Body,
    /// Where the next instruction goes.
    pub position: Position,
    /// The line that new instructions record.
    pub line: u32,
    /// The fast-math flags that new float arithmetic and comparisons get.
    pub fast_math: Flags,
}

impl<'a> Builder<'a> {
    /// A builder at `position`. Before an instruction, it takes over that one's line and
    /// fast-math flags.
    pub fn new(module: &'a mut Module, body: &'a mut Body, position: Position) -> Self {
        let (line, fast_math) = match position {
            Position::Before(inst) => (body[inst].line, body[inst].flags & Flags::FAST),
            Position::End(_) => (0, Flags::NONE),
        };
        Self { module, body, position, line, fast_math }
    }

    /// A builder just before `inst`.
    pub fn before(module: &'a mut Module, body: &'a mut Body, inst: InstId) -> Self {
        Self::new(module, body, Position::Before(inst))
    }

    /// The type of a value.
    pub fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(self.module, value)
    }

    /// Adds any instruction.
    pub fn add(&mut self, op: Op, ty: TypeId, operands: impl IntoIterator<Item = Value>) -> InstId {
        let flags = self.fast_math & op.dxil_flags();
        let inst = Inst { flags, line: self.line, ..Inst::new(op, ty, operands) };
        self.body.insert(self.position, inst)
    }

    /// An integer constant, in every lane if `ty` is a vector.
    pub fn int(&mut self, ty: TypeId, value: u64) -> Value {
        self.module.const_int(ty, value).into()
    }

    /// An `i32` constant.
    pub fn i32(&mut self, value: u32) -> Value {
        self.module.const_i32(value).into()
    }

    /// A float constant, in every lane if `ty` is a vector.
    pub fn float(&mut self, ty: TypeId, value: f64) -> Value {
        self.module.const_float(ty, value).into()
    }

    /// `undef`
    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.module.const_undef(ty).into()
    }

    /// A binary operator.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.add(Op::Binary(op), self.type_of(left), [left, right]).into()
    }

    /// A binary operator whose right operand is an integer constant.
    pub fn binary_int(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.binary(op, left, right)
    }

    /// A conversion; `value` itself if it has the type already.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty { value } else { self.add(Op::Cast(op), ty, [value]).into() }
    }

    /// An integer made wider or narrower.
    pub fn resize(&mut self, value: Value, ty: TypeId, signed: bool) -> Value {
        let bits = |ty| self.module[self.module.scalar_type(ty)].bits();
        let op = match bits(ty) < bits(self.type_of(value)) {
            true => CastOp::Trunc,
            false if signed => CastOp::SExt,
            false => CastOp::ZExt,
        };
        self.cast(op, value, ty)
    }

    /// `icmp` or `fcmp`
    pub fn cmp(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let ty = self.module.shaped_like(self.type_of(left), TypeId::I1);
        self.add(Op::Cmp(predicate), ty, [left, right]).into()
    }

    /// `select`
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.add(Op::Select, self.type_of(if_true), [condition, if_true, if_false]).into()
    }

    /// `phi`; [`Inst::push_pair`] adds more pairs.
    pub fn phi(&mut self, ty: TypeId, incoming: &[(Value, BlockId)]) -> InstId {
        self.add(Op::Phi, ty, incoming.iter().flat_map(|&(value, block)| [value, block.into()]))
    }

    /// `extractelement` of a vector or `extractvalue` of an aggregate.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        let ty = &self.module[self.type_of(whole)];
        let member = ty.member(index.into()).unwrap_or(TypeId::VOID);
        if ty.is_aggregate() {
            let path = self.module.intern_path(&[index]);
            return self.add(Op::ExtractValue(path), member, [whole]).into();
        }
        let index = self.i32(index);
        self.add(Op::ExtractElement, member, [whole, index]).into()
    }

    /// `insertelement` into a vector or `insertvalue` into an aggregate.
    pub fn insert(&mut self, whole: Value, member: Value, index: u32) -> Value {
        let ty = self.type_of(whole);
        if self.module[ty].is_aggregate() {
            let path = self.module.intern_path(&[index]);
            return self.add(Op::InsertValue(path), ty, [whole, member]).into();
        }
        let index = self.i32(index);
        self.add(Op::InsertElement, ty, [whole, member, index]).into()
    }

    /// A vector or aggregate of type `ty`, made of `members`.
    pub fn compose(&mut self, ty: TypeId, members: &[Value]) -> Value {
        let empty = self.undef(ty);
        members.iter().zip(0..).fold(empty, |whole, (&member, index)| self.insert(whole, member, index))
    }

    /// `alloca`, at the start of the entry block.
    pub fn alloca(&mut self, ty: TypeId, align: u32) -> Value {
        let (pointer, one) = (self.module.pointer_type(ty, 0), self.i32(1));
        let inst = Inst { line: self.line, ..Inst::new(Op::Alloca { ty, align }, pointer, [one]) };
        self.body.insert(self.body.start(self.body.entry()), inst).into()
    }

    /// `load`
    pub fn load(&mut self, ty: TypeId, pointer: Value, align: u32) -> Value {
        self.add(Op::Load(Access::aligned(align)), ty, [pointer]).into()
    }

    /// `store`
    pub fn store(&mut self, value: Value, pointer: Value, align: u32) -> InstId {
        self.add(Op::Store(Access::aligned(align)), TypeId::VOID, [value, pointer])
    }

    /// `getelementptr`
    pub fn gep(&mut self, source: TypeId, pointer: Value, indices: &[Value]) -> Value {
        let base = self.type_of(pointer);
        let ty = self.module.gep_type(source, base, indices).unwrap_or(base);
        self.add(Op::Gep(source), ty, [pointer].into_iter().chain(indices.iter().copied())).into()
    }

    /// `call`
    pub fn call(&mut self, callee: GlobalId, args: &[Value]) -> InstId {
        let ty = self.module.signature(callee).map_or(TypeId::VOID, |signature| signature.result);
        self.add(Op::Call(Call::to(callee)), ty, args.iter().copied())
    }

    /// `br label`
    pub fn br(&mut self, target: BlockId) -> InstId {
        self.add(Op::Br, TypeId::VOID, [target.into()])
    }

    /// `br i1`
    pub fn cond_br(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) -> InstId {
        self.add(Op::CondBr, TypeId::VOID, [condition, if_true.into(), if_false.into()])
    }
}
