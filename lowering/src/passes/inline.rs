//! Inlining every call, since a shader is one function.

use shaderbox_ir::{
    AttrKind, Attribute, BlockId, Body, Builder, Call, CastOp, GlobalId, Inst, InstId, Module, Op, Position,
    Replacements, Symbol, Table, TypeId, Value,
};

use super::blocks::{remove_unreachable, rename_phi_sources};
use crate::limits::MAX_INLINED_INSTRUCTIONS;
use crate::{Error, Result};

const CONVERGENCE_ENTRY: &[u8] = b"llvm.experimental.convergence.entry";

/// Replaces each call of a defined function by that function's code, to any depth. The callee's
/// convergence token becomes that of the call. Recursion is an error.
pub fn inline(module: &mut Module, function: GlobalId) -> Result<()> {
    let callees = callees_of(module, function)?;
    if callees.is_empty() {
        return Ok(());
    }
    // Lent out, so that the module can change while they are read.
    let mut bodies = Table::default();
    for &callee in &callees {
        *bodies.entry(callee) = module.take_body(callee);
    }
    module.edit_body(function, |module, body| Inliner::new(module, body, &bodies).run());
    for callee in callees {
        bodies[callee].take().into_iter().for_each(|body| module.set_body(callee, body));
    }
    Ok(())
}

/// The defined functions that `root` reaches, once it is known that their code fits into it.
fn callees_of(module: &Module, root: GlobalId) -> Result<Vec<GlobalId>> {
    let insts_of =
        |id: GlobalId| module[id].body().into_iter().flat_map(|body| body.all_insts().map(|it| &body[it]));
    let mut sizes = Table::filled(module.global_count(), 0usize);
    let mut is_active = Table::filled(module.global_count(), false);
    let mut callees = Vec::new();
    let mut stack = vec![(root, insts_of(root))];
    is_active[root] = true;
    while let Some((function, rest)) = stack.last_mut() {
        let function = *function;
        let call =
            rest.find_map(|inst| Some((inst.callee().filter(|&it| module[it].body().is_some())?, inst.line)));
        match call {
            Some((callee, line)) if is_active[callee] => {
                let name = module.name_of(callee).escape_ascii();
                let message = format!("`@{name}` is recursive, but a shader has no call stack; use a loop");
                return Err(Error::unsupported(line, message));
            }
            Some((callee, _)) if sizes[callee] == 0 => {
                is_active[callee] = true;
                callees.push(callee);
                stack.push((callee, insts_of(callee)));
            }
            Some(_) => {}
            None => {
                let size_of = |inst: &Inst| 1 + inst.callee().map_or(0, |callee| sizes[callee]);
                sizes[function] = insts_of(function).map(size_of).fold(0, usize::saturating_add);
                if sizes[function] > MAX_INLINED_INSTRUCTIONS {
                    let message = format!(
                        "with its calls inlined, `@{}` has over {MAX_INLINED_INSTRUCTIONS} instructions; \
                         make repeated calls from a loop",
                        module.name_of(function).escape_ascii()
                    );
                    return Err(Error::limit(module[function].line, message));
                }
                is_active[function] = false;
                stack.pop();
            }
        }
    }
    Ok(callees)
}

struct Inliner<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    callees: &'a Table<GlobalId, Option<Body>>,
    /// Taken from the end, so that splitting a block moves each instruction only once.
    calls: Vec<InstId>,
    results: Replacements,
    /// Where the terminator of a split block went.
    tails: Table<BlockId, Option<BlockId>>,
    /// The order of blocks as a linked list, in which a callee's stand at the call.
    next_block: Table<BlockId, Option<BlockId>>,
}

impl<'a> Inliner<'a> {
    fn new(module: &'a mut Module, body: &'a mut Body, callees: &'a Table<GlobalId, Option<Body>>) -> Self {
        let mut next_block = Table::default();
        body.blocks().windows(2).for_each(|pair| *next_block.entry(pair[0]) = Some(pair[1]));
        let calls = body.all_insts().filter(|&inst| body[inst].callee().is_some()).collect();
        Self {
            module,
            body,
            callees,
            calls,
            results: Replacements::default(),
            tails: Table::default(),
            next_block,
        }
    }

    fn run(mut self) {
        while let Some(id) = self.calls.pop() {
            if let (Op::Call(call), Some(block)) = (self.body[id].op, self.body.block_of(id))
                && let Some(Some(callee)) = self.callees.get(call.callee)
            {
                self.expand(block, id, call, callee);
            }
        }
        let order = std::iter::successors(Some(self.body.entry()), |&block| *self.next_block.get(block)?);
        self.body.set_blocks(order.collect());
        rename_phi_sources(self.body, &self.tails);
        self.results.apply(self.body);
        remove_unreachable(self.body);
    }

    fn expand(&mut self, block: BlockId, id: InstId, call: Call, callee: &Body) {
        let rest = self.add_block_after(block, None);
        while let Some(inst) = self.body.next(id) {
            self.body.move_to(inst, Position::End(rest));
        }
        self.tails.entry(block).get_or_insert(rest);

        let mut blocks = Table::filled(callee.block_count(), rest);
        callee.blocks().iter().fold(block, |previous, &original| {
            blocks[original] = self.add_block_after(previous, callee[original].name);
            blocks[original]
        });
        let args = self.arguments(id, call);
        let token = self.body[id].operands.get(args.len()).copied();
        let returns = self.copy_code(callee, &blocks, &args, token, rest);

        let (ty, name) = (self.body[id].ty, self.body[id].name);
        let mut builder = Builder::before(self.module, self.body, id);
        builder.br(blocks[callee.entry()]);
        if ty != TypeId::VOID {
            builder.position = builder.body.start(rest);
            let result = builder.phi(ty, &returns);
            self.body[result].name = name;
            self.results.insert(id, result);
        }
        self.body.remove(id);
    }

    fn add_block_after(&mut self, previous: BlockId, name: Option<Symbol>) -> BlockId {
        let block = self.body.add_block(name);
        *self.next_block.entry(block) = self.next_block.entry(previous).replace(block);
        block
    }

    /// The call's arguments, with a copy in place of each that is `byval`.
    fn arguments(&mut self, id: InstId, call: Call) -> Vec<Value> {
        let mut args = self.body[id].args().to_vec();
        for (index, arg) in args.iter_mut().enumerate() {
            let module = &*self.module;
            let lists = [call.attrs, module[call.callee].attrs()];
            let copied =
                lists.iter().flat_map(|&list| &module[module[list].param(index)]).find_map(|it| match *it {
                    Attribute::Type(AttrKind::ByVal, ty) => Some(ty),
                    _ => None,
                });
            if let Some(ty) = copied {
                let mut builder = Builder::before(self.module, self.body, id);
                let (copy, value) = (builder.alloca(ty, 0), builder.load(ty, *arg, 0));
                builder.store(value, copy, 0);
                *arg = builder.cast(CastOp::AddrSpaceCast, copy, builder.type_of(*arg));
            }
        }
        args
    }

    /// Copies the callee into `blocks`, leaving for `rest`. Gives the values that it returns.
    fn copy_code(
        &mut self,
        callee: &Body,
        blocks: &Table<BlockId, BlockId>,
        args: &[Value],
        token: Option<Value>,
        rest: BlockId,
    ) -> Vec<(Value, BlockId)> {
        let mut copies = Table::filled(callee.inst_count(), InstId::new(0));
        for &block in callee.blocks() {
            callee
                .insts(block)
                .for_each(|inst| copies[inst] = self.body.push(blocks[block], callee[inst].clone()));
        }
        let mut returns = Vec::new();
        for (block, id) in
            callee.blocks().iter().flat_map(|&block| callee.insts(block).map(move |it| (block, it)))
        {
            let (id, block) = (copies[id], blocks[block]);
            let inst = &mut self.body[id];
            for operand in &mut inst.operands {
                *operand = match *operand {
                    Value::Inst(inst) => copies[inst].into(),
                    Value::Block(block) => blocks[block].into(),
                    Value::Param(index) => args[index as usize],
                    shared => shared,
                };
            }
            match (inst.op, token) {
                (Op::Ret, _) => {
                    returns.extend(inst.operands.pop().map(|value| (value, block)));
                    inst.op = Op::Br;
                    inst.operands.push(rest.into());
                }
                (Op::Alloca { .. }, _) if inst.operands[0].as_const().is_some() => {
                    self.body.move_to(id, self.body.start(self.body.entry()));
                }
                (Op::Call(call), Some(token)) if self.module.name_of(call.callee) == CONVERGENCE_ENTRY => {
                    self.results.insert(id, token);
                }
                (Op::Call(_), _) => self.calls.push(id),
                _ => {}
            }
        }
        returns
    }
}
