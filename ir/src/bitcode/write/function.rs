//! A function's block: its own tables, its instructions, and what is said about them.

use rustc_hash::FxHashMap;

use super::abbreviations::NONE;
use super::symbols::Name;
use super::{ABSENT, Emitter, ids};
use crate::bitcode::codes::{block, instruction, metadata};
use crate::bitcode::encoding::Scope;
use crate::bitcode::scalars::FAST_MATH;
use crate::{
    Attachment, BlockId, Body, GlobalId, InstId, MdId, Metadata, Module, Node, Result, Table, TypeId, Value,
};

/// The ids within one function.
pub(super) struct Locals<'m> {
    pub body: &'m Body,
    pub first_param: u32,
    pub inst_ids: Table<InstId, u32>,
    pub block_ids: Table<BlockId, u32>,
    /// The ids as metadata of the values that are passed as `metadata`.
    pub wrapped_ids: FxHashMap<Value, u32>,
    /// The id that the instruction being written has, or would have if it had a result.
    pub next: u32,
    wrapped: Vec<Value>,
    names: Vec<Name<'m>>,
    has_attachments: bool,
}

impl<'m> Locals<'m> {
    /// Numbers everything. Returns also the number of values, the module's included.
    fn new(emitter: &Emitter<'m>, body: &'m Body, first_inst: u32) -> (Self, u32) {
        let mut locals = Self {
            body,
            first_param: emitter.value_count,
            inst_ids: Table::filled(body.inst_count(), ABSENT),
            block_ids: ids(body.block_count(), body.blocks().iter().copied().map(Some)),
            wrapped_ids: FxHashMap::default(),
            next: first_inst,
            wrapped: Vec::new(),
            names: Vec::new(),
            has_attachments: false,
        };
        let module = emitter.module;
        let params = body.params.iter().zip(locals.first_param..);
        locals.names.extend(params.map(|(param, id)| (module.bytes(param.name), false, id)));
        let blocks = body.blocks().iter().zip(0..);
        locals.names.extend(blocks.filter_map(|(&block, id)| Some((&module[body[block].name?], true, id))));
        let mut count = first_inst;
        for id in body.all_insts() {
            let inst = &body[id];
            locals.has_attachments |= !inst.attachments.is_empty();
            if inst.ty != TypeId::VOID {
                locals.inst_ids[id] = count;
                locals.names.extend(inst.name.map(|name| (&module[name], false, count)));
                count += 1;
            }
            if let Some(callee) = inst.callee() {
                locals.wrap_arguments(module, callee, &inst.operands, emitter.metadata_count);
            }
        }
        (locals, count)
    }

    fn wrap_arguments(&mut self, module: &Module, callee: GlobalId, arguments: &[Value], first: u32) {
        let params = module.signature(callee).map_or(&[][..], |signature| &signature.params);
        for (&param, &argument) in params.iter().zip(arguments) {
            if param == TypeId::METADATA && argument.as_metadata().is_none() {
                self.wrapped_ids.entry(argument).or_insert_with(|| {
                    self.wrapped.push(argument);
                    first + self.wrapped.len() as u32 - 1
                });
            }
        }
    }
}

/// How to store each of at most `count` `fast` flags. Bits that would mean less are passed over.
fn fast_math(scope: &Scope, count: usize) -> Vec<u8> {
    let mut all = vec![FAST_MATH; if scope.fast_math.is_empty() { 0 } else { count }];
    for (&bits, places) in scope.fast_math.iter().filter(|&(&bits, _)| bits & 1 == 1 && bits <= FAST_MATH) {
        places
            .0
            .iter()
            .filter(|&&place| (place as usize) < count)
            .for_each(|&place| all[place as usize] = bits);
    }
    all
}

impl<'m> Emitter<'m> {
    pub(super) fn function(&mut self, function: GlobalId, body: &'m Body, scope: &Scope) -> Result<()> {
        let global = &self.module[function];
        self.line = global.line;
        let constants = scope.values.apply(&self.plan.constants_of(body));
        let first_constant = self.value_count + body.params.len() as u32;
        self.number_constants(&constants, first_constant);
        let (mut locals, value_count) = Locals::new(self, body, first_constant + constants.len() as u32);

        self.fast_math = fast_math(scope, body.inst_count()).into_iter();

        self.out.enter(block::FUNCTION, 4);
        self.out.record(instruction::DECLARE_BLOCKS, &[body.blocks().len() as u64]);
        self.constants(&constants, false)?;
        self.wrapped_values(&locals)?;
        self.instructions(&mut locals)?;
        self.symbols(locals.names, scope);
        if locals.has_attachments || !global.attachments.is_empty() {
            self.attachments(&global.attachments, body);
        }
        self.use_lists(scope, value_count, body.blocks().len() as u32);
        self.out.end();
        Ok(())
    }

    fn wrapped_values(&mut self, locals: &Locals) -> Result<()> {
        if locals.wrapped.is_empty() {
            return Ok(());
        }
        self.out.enter(block::METADATA, 3);
        for &value in &locals.wrapped {
            self.push_type(locals.body.type_of(self.module, value));
            self.push(self.value_id(locals, value)?);
            self.record(metadata::VALUE, NONE);
        }
        self.out.end();
        Ok(())
    }

    fn instructions(&mut self, locals: &mut Locals) -> Result<()> {
        let body = locals.body;
        let mut last_location = None;
        for inst in body.all_insts().map(|id| &body[id]) {
            self.line = inst.line;
            self.instruction(locals, inst)?;
            locals.next += u32::from(inst.ty != TypeId::VOID);
            match inst.location {
                None => {}
                same if same == last_location => self.record(instruction::SAME_LOCATION, NONE),
                Some(location) => {
                    self.location(location)?;
                    last_location = Some(location);
                }
            }
        }
        Ok(())
    }

    fn location(&mut self, location: MdId) -> Result<()> {
        let Metadata::Node(Node { numbers, operands, .. }) = &self.module[location] else {
            return Err(self.error("`!dbg` must be a `DILocation`"));
        };
        self.fields.extend_from_slice(numbers);
        operands.iter().for_each(|&scope| self.push(self.optional_id(scope)));
        self.record(instruction::LOCATION, NONE);
        Ok(())
    }

    fn attachments(&mut self, own: &[Attachment], body: &Body) {
        self.out.enter(block::ATTACHMENTS, 3);
        let of_instructions =
            body.all_insts().zip(0..).map(|(id, index)| (Some(index), &body[id].attachments[..]));
        for (index, attachments) in [(None, own)].into_iter().chain(of_instructions) {
            if attachments.is_empty() {
                continue;
            }
            self.fields.extend(index);
            for (kind, node) in self.plan.kinds.sort(self.module, attachments) {
                self.fields.extend([kind, self.metadata_ids[node]].map(u64::from));
            }
            self.record(metadata::ATTACHMENT, NONE);
        }
        self.out.end();
    }
}
