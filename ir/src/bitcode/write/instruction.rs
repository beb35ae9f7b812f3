//! The record of one instruction.

use super::Emitter;
use super::abbreviations::{self, NONE};
use super::function::Locals;
use crate::bitcode::codes::instruction;
use crate::bitcode::scalars::{FAST_MATH, SINGLE_THREAD, encode_alignment, encode_flags, encode_signed};
use crate::{Access, Atomic, Call, Flags, Inst, Op, Result, TypeId, Value};

impl Emitter<'_> {
    #[inline(always)]
    pub(super) fn value_id(&self, locals: &Locals, value: Value) -> Result<u32> {
        self.present(match value {
            Value::Inst(inst) => locals.inst_ids[inst],
            Value::Const(constant) => self.constant_ids[constant],
            Value::Param(index) => locals.first_param + index,
            Value::Block(block) => locals.block_ids[block],
            Value::Metadata(metadata) => self.metadata_ids[metadata],
        })
    }

    #[inline(always)]
    fn absolute(&mut self, locals: &Locals, value: Value) -> Result<()> {
        self.push(self.value_id(locals, value)?);
        Ok(())
    }

    /// Adds how far back a value is. A later one wraps round, in 32 bits.
    #[inline(always)]
    fn relative(&mut self, locals: &Locals, value: Value) -> Result<()> {
        self.push(locals.next.wrapping_sub(self.value_id(locals, value)?));
        Ok(())
    }

    /// Adds a value, and its type if the reader has not met it yet. Returns whether it has.
    #[inline(always)]
    fn typed(&mut self, locals: &Locals, value: Value) -> Result<bool> {
        let id = self.value_id(locals, value)?;
        self.push(locals.next.wrapping_sub(id));
        if id >= locals.next {
            self.push_type(locals.body.type_of(self.module, value));
        }
        Ok(id < locals.next)
    }

    #[inline(always)]
    pub(super) fn instruction(&mut self, locals: &Locals, inst: &Inst) -> Result<()> {
        // DXC abbreviates these records only when their first operand needs no type.
        let when = |known: bool, abbreviations| if known { abbreviations } else { NONE };
        let (code, abbreviations) = match (inst.op, &inst.operands[..]) {
            (Op::Binary(op), &[left, right]) => {
                let known = self.operation(locals, inst, [left, right], op.code())?;
                (instruction::BINARY, when(known, abbreviations::BINARY))
            }
            (Op::Cmp(predicate), &[left, right]) => {
                self.operation(locals, inst, [left, right], predicate.code())?;
                (instruction::COMPARE, NONE)
            }
            (Op::Cast(op), &[value]) => {
                let known = self.typed(locals, value)?;
                self.push_type(inst.ty);
                self.push_code(op.code(), op.keyword())?;
                (instruction::CAST, when(known, abbreviations::CAST))
            }
            (Op::Call(call), arguments) => (self.call(locals, call, arguments)?, NONE),
            (Op::Gep(source), _) => {
                self.push(inst.flags.contains(Flags::INBOUNDS));
                self.push_type(source);
                self.all_typed(locals, &inst.operands)?;
                (instruction::GEP, abbreviations::GEP)
            }
            (Op::Load(access), &[pointer]) => {
                let known = self.typed(locals, pointer)?;
                self.push_type(inst.ty);
                match self.access(inst, access)? {
                    true => (instruction::ATOMIC_LOAD, NONE),
                    false => (instruction::LOAD, when(known, abbreviations::LOAD)),
                }
            }
            (Op::Ret, values) => {
                self.all_typed(locals, values)?;
                (instruction::RETURN, abbreviations::RETURN)
            }
            (Op::Unreachable, _) => (instruction::UNREACHABLE, abbreviations::UNREACHABLE),
            (Op::Br | Op::CondBr | Op::Switch | Op::Phi, _) => (self.control(locals, inst)?, NONE),
            (Op::Alloca { .. } | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(..) | Op::Fence(_), _) => {
                (self.memory(locals, inst)?, NONE)
            }
            _ => (self.selection(locals, inst)?, NONE),
        };
        self.record(code, abbreviations);
        Ok(())
    }

    fn all_typed(&mut self, locals: &Locals, values: &[Value]) -> Result<()> {
        values.iter().try_for_each(|&value| self.typed(locals, value).map(drop))
    }

    #[inline(always)]
    fn operation(
        &mut self,
        locals: &Locals,
        inst: &Inst,
        [left, right]: [Value; 2],
        code: Option<u64>,
    ) -> Result<bool> {
        let known = self.typed(locals, left)?;
        self.relative(locals, right)?;
        self.fields.extend(code);
        if inst.flags == Flags::FAST && inst.op.dxil_flags() == Flags::FAST {
            let bits = self.fast_math.next().unwrap_or(FAST_MATH);
            self.push(bits);
        } else if !inst.flags.is_empty() {
            self.fields.extend(Some(encode_flags(inst.op, inst.flags)).filter(|&flags| flags != 0));
        }
        Ok(known)
    }

    fn call(&mut self, locals: &Locals, call: Call, arguments: &[Value]) -> Result<u32> {
        let module = self.module;
        let signature = module.signature(call.callee).filter(|signature| {
            let params = signature.params.len();
            call.bundles.is_none()
                && (arguments.len() == params || signature.variadic && arguments.len() > params)
        });
        let signature =
            signature.ok_or_else(|| self.error("the arguments do not fit the function called"))?;
        if call.convention > instruction::MAX_CONVENTION {
            return Err(self.too_new(&format!("cc {}", call.convention)));
        }
        let tail = call.tail.and_then(|tail| tail.code()).unwrap_or(0);
        self.push_attributes(call.attrs);
        self.push(u64::from(call.convention) << 1 | tail | instruction::EXPLICIT_CALL_TYPE);
        self.push_type(module[call.callee].ty);
        self.push(locals.next - self.present(self.global_ids[call.callee])?);
        for (&param, &argument) in signature.params.iter().zip(arguments) {
            match param {
                TypeId::METADATA if let Some(&id) = locals.wrapped_ids.get(&argument) => {
                    self.push(locals.next.wrapping_sub(id));
                }
                TypeId::LABEL => self.absolute(locals, argument)?,
                _ => self.relative(locals, argument)?,
            }
        }
        self.all_typed(locals, &arguments[signature.params.len()..])?;
        Ok(instruction::CALL)
    }

    fn control(&mut self, locals: &Locals, inst: &Inst) -> Result<u32> {
        Ok(match (inst.op, &inst.operands[..]) {
            (Op::Br, &[target]) => {
                self.absolute(locals, target)?;
                instruction::BRANCH
            }
            (Op::CondBr, &[condition, if_true, if_false]) => {
                self.absolute(locals, if_true)?;
                self.absolute(locals, if_false)?;
                self.relative(locals, condition)?;
                instruction::BRANCH
            }
            (Op::Switch, &[selector, ref cases @ ..]) => {
                self.push_type(locals.body.type_of(self.module, selector));
                self.relative(locals, selector)?;
                cases.iter().try_for_each(|&operand| self.absolute(locals, operand))?;
                instruction::SWITCH
            }
            (Op::Phi, _) => {
                self.push_type(inst.ty);
                for (value, block) in inst.incoming() {
                    self.push(encode_signed(
                        i64::from(locals.next) - i64::from(self.value_id(locals, value)?),
                    ));
                    self.absolute(locals, block.into())?;
                }
                instruction::PHI
            }
            _ => return Err(self.malformed(inst)),
        })
    }

    /// The instructions that pick values, or take them apart and put them together.
    fn selection(&mut self, locals: &Locals, inst: &Inst) -> Result<u32> {
        Ok(match (inst.op, &inst.operands[..]) {
            (Op::ExtractValue(path) | Op::InsertValue(path), operands) => {
                self.all_typed(locals, operands)?;
                self.fields.extend(self.module[path].iter().map(|&index| u64::from(index)));
                if operands.len() == 1 { instruction::EXTRACT_VALUE } else { instruction::INSERT_VALUE }
            }
            (Op::ExtractElement, operands) => {
                self.all_typed(locals, operands)?;
                instruction::EXTRACT_ELEMENT
            }
            (Op::Select, &[last, first, second]) | (Op::InsertElement, &[first, second, last]) => {
                self.typed(locals, first)?;
                self.relative(locals, second)?;
                self.typed(locals, last)?;
                if inst.op == Op::Select { instruction::SELECT } else { instruction::INSERT_ELEMENT }
            }
            (Op::ShuffleVector, &[left, right, mask]) => {
                self.typed(locals, left)?;
                self.relative(locals, right)?;
                self.relative(locals, mask)?;
                instruction::SHUFFLE_VECTOR
            }
            (Op::FNeg | Op::Freeze, _) => return Err(self.too_new(inst.op.keyword())),
            _ => return Err(self.malformed(inst)),
        })
    }

    fn memory(&mut self, locals: &Locals, inst: &Inst) -> Result<u32> {
        let volatile = inst.flags.contains(Flags::VOLATILE);
        Ok(match (inst.op, &inst.operands[..]) {
            (Op::Alloca { ty, align }, &[count]) => {
                self.push_type(ty);
                self.push_type(locals.body.type_of(self.module, count));
                self.absolute(locals, count)?;
                self.push(encode_alignment(align) | instruction::EXPLICIT_ALLOCA_TYPE);
                instruction::ALLOCA
            }
            (Op::Store(access), &[value, pointer]) => {
                self.all_typed(locals, &[pointer, value])?;
                if self.access(inst, access)? { instruction::ATOMIC_STORE } else { instruction::STORE }
            }
            (Op::AtomicRmw(op, Access { atomic: Some(atomic), .. }), &[pointer, value]) => {
                self.typed(locals, pointer)?;
                self.relative(locals, value)?;
                self.push_code(op.code(), op.keyword())?;
                self.push(volatile);
                self.atomic(atomic)?;
                instruction::ATOMIC_RMW
            }
            (Op::CmpXchg(Access { atomic: Some(atomic), .. }, on_failure), &[pointer, expected, new]) => {
                self.all_typed(locals, &[pointer, expected])?;
                self.relative(locals, new)?;
                self.push(volatile);
                self.atomic(atomic)?;
                self.push_code(on_failure.code(), on_failure.keyword())?;
                self.push(inst.flags.contains(Flags::WEAK));
                instruction::COMPARE_EXCHANGE
            }
            (Op::Fence(atomic), _) => {
                self.atomic(atomic)?;
                instruction::FENCE
            }
            _ => return Err(self.malformed(inst)),
        })
    }

    /// Adds the fields that end a load or store. Returns whether it is atomic.
    fn access(&mut self, inst: &Inst, access: Access) -> Result<bool> {
        self.push(encode_alignment(access.align));
        self.push(inst.flags.contains(Flags::VOLATILE));
        Ok(access.atomic.map(|atomic| self.atomic(atomic)).transpose()?.is_some())
    }

    /// A scope that LLVM 3.7 lacks becomes the whole system's, which includes it.
    fn atomic(&mut self, atomic: Atomic) -> Result<()> {
        self.push_code(atomic.ordering.code(), atomic.ordering.keyword())?;
        self.push(self.module.bytes(atomic.scope) != SINGLE_THREAD.as_bytes());
        Ok(())
    }

    #[cold]
    fn malformed(&self, inst: &Inst) -> crate::Error {
        self.error(format!("this `{}` has the wrong operands", inst.op.keyword()))
    }
}
