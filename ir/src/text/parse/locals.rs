//! The body of a function, and the names of its parameters, blocks and results.

use rustc_hash::FxHashMap;

use super::{Name, Parser};
use crate::{BlockId, Body, Inst, InstId, Op, Param, Position, Result, TypeId, Value};

/// How DXC shows the number of a block without a name.
const LABEL_COMMENT: &str = "; <label>:";

/// How far past the values so far a number may lie and still be found by index.
const DENSE_SLACK: usize = 1 << 12;

/// How many places the table of numbers gains at a time.
const DENSE_STEP: usize = 64;

#[derive(Clone, Copy)]
struct Local {
    value: Value,
    ty: TypeId,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Used at this offset, and not yet defined.
    Awaited(u32),
    /// Numbered by its place alone; text may yet give the number to something else.
    Implied,
    Defined,
}

/// The function being read.
#[derive(Default)]
pub(super) struct Locals {
    pub(super) body: Body,
    /// Those with small numbers, which are nearly all.
    dense: Vec<Option<Local>>,
    sparse: FxHashMap<Name, Option<Local>>,
    next_number: u32,
}

impl Locals {
    #[inline(always)]
    fn slot(&mut self, name: Name) -> &mut Option<Local> {
        match name {
            Name::Number(number) if (number as usize) < self.dense.len() => &mut self.dense[number as usize],
            _ => self.distant_slot(name),
        }
    }

    fn distant_slot(&mut self, name: Name) -> &mut Option<Local> {
        match name {
            Name::Number(number) if self.grow_to(number as usize) => &mut self.dense[number as usize],
            _ => self.sparse.entry(name).or_default(),
        }
    }

    /// Makes `number` dense, unless it is out of proportion.
    fn grow_to(&mut self, number: usize) -> bool {
        let is_near = number < self.body.inst_count() + self.body.block_count() + DENSE_SLACK;
        if is_near && self.sparse.is_empty() {
            self.dense.resize(number + DENSE_STEP, None);
        }
        while is_near && self.dense.len() <= number {
            let moved = self.sparse.remove(&Name::Number(self.dense.len() as u32));
            self.dense.push(moved.flatten());
        }
        is_near
    }

    /// A new block or, until it is defined, a stand-in for an instruction.
    fn create(&mut self, ty: TypeId) -> Value {
        match ty {
            TypeId::LABEL => self.body.add_block(None).into(),
            _ => self.body.create(Inst::new(Op::Unreachable, ty, [])).into(),
        }
    }

    /// The value for a name that is used at `offset` before it is defined.
    fn promise(&mut self, name: Name, ty: TypeId, offset: usize) -> Value {
        let value = self.create(ty);
        *self.slot(name) = Some(Local { value, ty, state: State::Awaited(offset as u32) });
        value
    }

    fn first_undefined(&self) -> Option<usize> {
        let awaited_at = |local: &Local| match local.state {
            State::Awaited(offset) => Some(offset as usize),
            _ => None,
        };
        self.dense.iter().chain(self.sparse.values()).flatten().filter_map(awaited_at).min()
    }
}

impl Parser<'_> {
    /// A value of type `ty`.
    #[inline(always)]
    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        if self.scanner.peek() != b'%' {
            return self.constant(ty).map(Value::Const);
        }
        let start = self.scanner.at;
        let name = self.name()?;
        match *self.locals.slot(name) {
            Some(local) if local.ty == ty => Ok(local.value),
            Some(local) => Err(self.wrong_type(start, local.ty, ty)),
            None => Ok(self.locals.promise(name, ty, start)),
        }
    }

    /// Defines the name that stands at `start`, or else the next number. Gives the value that
    /// earlier uses were promised, or else that of `create`.
    #[inline]
    fn define(
        &mut self,
        start: usize,
        name: Option<Name>,
        ty: TypeId,
        create: impl FnOnce(&mut Locals) -> Value,
    ) -> Result<Value> {
        let state = if name.is_some() { State::Defined } else { State::Implied };
        let name = name.unwrap_or(Name::Number(self.locals.next_number));
        if let Name::Number(number) = name {
            self.locals.next_number = number.saturating_add(1);
        }
        let value = match self.locals.slot(name).map(|local| (local.state, local)) {
            Some((State::Awaited(_), local)) if local.ty == ty => local.value,
            Some((State::Awaited(used_at), local)) if state == State::Defined => {
                return Err(self.wrong_type(used_at as usize, ty, local.ty));
            }
            Some((State::Defined, _)) if state == State::Defined => return Err(self.defined_twice(start)),
            Some((State::Awaited(_) | State::Defined, _)) => return Ok(create(&mut self.locals)),
            Some((State::Implied, _)) | None => create(&mut self.locals),
        };
        *self.locals.slot(name) = Some(Local { value, ty, state });
        Ok(value)
    }

    /// The name of a parameter, if it has one.
    pub(super) fn parameter(&mut self, ty: TypeId) -> Result<()> {
        let start = self.scanner.at;
        let name = (self.scanner.peek() == b'%').then(|| self.name()).transpose()?;
        let value = Value::Param(self.locals.body.params.len() as u32);
        self.locals.body.params.push(Param { ty, name: name.and_then(Name::symbol) });
        self.define(start, name, ty, |_| value).map(drop)
    }

    /// `{ ... }`
    pub(super) fn body(&mut self) -> Result<Body> {
        self.scanner.expect(b'{')?;
        let lines = self.scanner.lines_in_body();
        self.locals.body.reserve(lines);
        self.locals.dense.reserve(lines + DENSE_STEP);
        let mut order = Vec::new();
        while order.is_empty() || !self.scanner.eat(b'}') {
            let block = self.label()?;
            order.push(block);
            while self.locals.body.terminator(block).is_none() {
                self.statement(block)?;
            }
        }
        self.require_defined(self.locals.first_undefined())?;
        let mut body = std::mem::take(&mut self.locals).body;
        body.set_blocks(order);
        Ok(body)
    }

    fn label(&mut self) -> Result<BlockId> {
        let mut start = self.scanner.at;
        let name = if self.scanner.at_label() {
            let name = self.bare_name()?;
            self.scanner.expect(b':')?;
            Some(name)
        } else if let Some((number, distance)) = self.label_comment() {
            self.label_comments_differ |= number != self.locals.next_number;
            start -= distance;
            Some(Name::Number(number))
        } else {
            None
        };
        let value = self.define(start, name, TypeId::LABEL, |locals| locals.create(TypeId::LABEL))?;
        let block = value.as_block().ok_or_else(|| self.defined_twice(start))?;
        self.locals.body[block].name = name.and_then(Name::symbol);
        Ok(block)
    }

    /// The number in a comment before a block, and how far back it stands.
    fn label_comment(&self) -> Option<(u32, usize)> {
        let (_, rest) = self.scanner.gap().split_once(LABEL_COMMENT).filter(|_| self.reads_label_comments)?;
        let digits = rest.split(|it: char| !it.is_ascii_digit()).next()?;
        Some((digits.parse().ok()?, rest.len()))
    }

    /// An instruction with its name, or a debug record.
    fn statement(&mut self, block: BlockId) -> Result<()> {
        let (start, line) = (self.scanner.at, self.scanner.line);
        let mut name = None;
        match self.scanner.peek() {
            b'%' => {
                name = Some(self.name()?);
                self.scanner.expect(b'=')?;
            }
            b'#' if self.is_modern() => {
                self.scanner.skip_sigil();
                self.scanner.expect_keyword("a debug record", |word| word.strip_prefix("dbg_"))?;
                return self.scanner.bracketed().map(drop);
            }
            _ => {}
        }
        let mut inst =
            Inst { name: name.and_then(Name::symbol), line, ..Inst::new(Op::Unreachable, TypeId::VOID, []) };
        self.instruction(&mut inst)?;
        if inst.ty == TypeId::VOID || inst.ty == TypeId::LABEL {
            if name.is_some() {
                return Err(self.scanner.error_at(start, "this instruction has no result to name"));
            }
            if !(self.is_modern()
                && inst.callee().is_some_and(|it| self.module.name_of(it).starts_with(b"llvm.dbg.")))
            {
                self.locals.body.push(block, inst);
            }
            return Ok(());
        }
        let next = InstId::new(self.locals.body.inst_count());
        match self.define(start, name, inst.ty, |_| next.into())? {
            Value::Inst(id) if id == next => _ = self.locals.body.push(block, inst),
            Value::Inst(promised) => {
                self.locals.body[promised] = inst;
                self.locals.body.move_to(promised, Position::End(block));
            }
            _ => return Err(self.defined_twice(start)),
        }
        Ok(())
    }
}
