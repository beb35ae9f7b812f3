//! A function's block.

use super::fields::{Fields, entry};
use super::instruction::Code;
use super::{Decoder, Next, Step, UNKNOWN_BLOCK};
use crate::bitcode::codes::{block, instruction};
use crate::bitcode::encoding::Scope;
use crate::bitcode::scalars::FAST_MATH;
use crate::bitstream::Record;
use crate::{Body, ConstId, GlobalId, InstId, MdId, TypeId, Value};

/// The fewest bits that a record takes, which bounds how many blocks a function can have.
const MIN_RECORD_BITS: u64 = 2;

/// A little less than an instruction takes on average, to make room by.
const USUAL_RECORD_BITS: u64 = 40;

/// A function that is being read.
struct Reading {
    function: GlobalId,
    body: Body,
    constants: Vec<ConstId>,
    scope: Scope,
    /// How many blocks have met their terminator.
    ended: usize,
    last: Option<InstId>,
    location: Option<MdId>,
    /// The ids of the values used before their record, each with the type it was said to have.
    promised: Vec<(u32, TypeId)>,
    /// The instructions that use them.
    waiting: Vec<InstId>,
    /// How each `fast` so far was stored.
    fast_math: Vec<u8>,
}

impl Decoder<'_> {
    pub(super) fn function(&mut self) -> Step {
        let index = self.layout.function_constants.len();
        let function = *self.definitions.get(index).ok_or("there are more bodies than functions")?;
        let params = self.module.signature(function).map_or(&[][..], |signature| &signature.params);
        let (value_count, metadata_count) = (self.values.len(), self.layout.metadata.len());
        self.values.extend((0..params.len() as u32).map(Value::Param));
        let mut reading = Reading {
            function,
            body: Body::new(params),
            constants: Vec::new(),
            scope: Scope::default(),
            ended: 0,
            last: None,
            location: None,
            promised: Vec::new(),
            waiting: Vec::new(),
            fast_math: Vec::new(),
        };
        reading.body.reserve((self.stream.remaining() / USUAL_RECORD_BITS) as usize);
        let mut record = Record::default();
        loop {
            match self.next(&mut record)? {
                Next::Record => {
                    self.function_record(&mut reading, record.code, &mut Fields(&record.fields))?
                }
                Next::Block(id) => self.function_block(&mut reading, id)?,
                Next::End => break,
            }
        }
        if reading.ended == 0 || reading.ended < reading.body.block_count() {
            return Err("a function ends before its last block does");
        }
        self.keep_promises(&mut reading)?;
        self.values.truncate(value_count);
        self.layout.metadata.truncate(metadata_count);
        self.wrapped.clear();
        self.layout.function_constants.push(reading.constants);
        for (&bits, place) in reading.fast_math.iter().zip(0..).filter(|&(&bits, _)| bits != FAST_MATH) {
            reading.scope.fast_math.entry(bits).or_default().0.push(place);
        }
        if reading.scope != Scope::default() {
            self.layout.encoding.functions.insert(index as u32, reading.scope);
        }
        self.module.set_body(function, reading.body);
        Ok(())
    }

    fn function_block(&mut self, reading: &mut Reading, id: u32) -> Step {
        match id {
            block::CONSTANTS => reading.constants.extend(self.constants()?),
            block::METADATA => self.metadata(true)?,
            block::SYMBOLS => reading.scope.symbols = self.function_symbols(&mut reading.body)?,
            block::ATTACHMENTS => self.attachments(reading.function, &mut reading.body)?,
            block::USE_LISTS => reading.scope.uses = self.use_lists(reading.body.block_count())?,
            _ => return Err(UNKNOWN_BLOCK),
        }
        Ok(())
    }

    #[inline]
    fn function_record(&mut self, reading: &mut Reading, code: u32, fields: &mut Fields) -> Step {
        let body = &mut reading.body;
        match code {
            instruction::DECLARE_BLOCKS => {
                let count = fields.take()?;
                if body.block_count() > 0 || count > self.stream.remaining() / MIN_RECORD_BITS {
                    return Err("a function declares more blocks than it has");
                }
                for _ in 0..count {
                    body.add_block(None);
                }
            }
            instruction::LOCATION | instruction::SAME_LOCATION => {
                if code == instruction::LOCATION {
                    reading.location = Some(self.location(fields)?);
                }
                body[reading.last.ok_or("a debug location precedes every instruction")?].location =
                    reading.location;
            }
            _ => {
                let block = *body.blocks().get(reading.ended).ok_or("an instruction is in no block")?;
                let promises = reading.promised.len();
                let inst = Code {
                    decoder: self,
                    body,
                    promised: &mut reading.promised,
                    fast_math: &mut reading.fast_math,
                    fields,
                }
                .instruction(code)?;
                let has_result = inst.ty != TypeId::VOID;
                reading.ended += usize::from(inst.op.is_terminator());
                let id = body.push(block, inst);
                reading.last = Some(id);
                if has_result {
                    self.values.push(id.into());
                }
                if reading.promised.len() > promises {
                    reading.waiting.push(id);
                }
            }
        }
        Ok(())
    }

    /// Puts the values that were used before their record in place of their stand-ins.
    fn keep_promises(&self, reading: &mut Reading) -> Step {
        let body = &mut reading.body;
        let has_type =
            |id, ty| entry(&self.values, id).is_some_and(|value| body.type_of(&self.module, value) == ty);
        if !reading.promised.iter().all(|&(id, ty)| has_type(id.into(), ty)) {
            return Err("a value is used that is not in the function, or has another type");
        }
        let params = body.params.len() as u32;
        for &inst in &reading.waiting {
            for operand in &mut body[inst].operands {
                if let Value::Param(id) = *operand
                    && id >= params
                {
                    *operand = self.values[id as usize];
                }
            }
        }
        Ok(())
    }
}
