//! The record of one instruction.

use smallvec::{SmallVec, smallvec};

use super::fields::{Fields, OUT_OF_RANGE, entry};
use super::{Decoder, Step, UNKNOWN_RECORD};
use crate::bitcode::codes::instruction;
use crate::bitcode::scalars::{SINGLE_THREAD, decode_alignment, decode_flags, decode_signed};
use crate::model::pair;
use crate::{
    Access, Atomic, AtomicOp, Body, Call, CastOp, Flags, Inst, Op, Operands, Ordering, Predicate, TailCall,
    Type, TypeId, Value,
};

const WRONG_TYPE: &str = "an operand's type does not fit its instruction";

/// What reading one instruction needs.
pub(super) struct Code<'r, 'a, 'f> {
    pub decoder: &'r mut Decoder<'a>,
    pub body: &'r Body,
    pub promised: &'r mut Vec<(u32, TypeId)>,
    pub fast_math: &'r mut Vec<u8>,
    pub fields: &'r mut Fields<'f>,
}

#[inline(always)]
fn inst(op: Op, ty: TypeId, operands: Operands) -> Inst {
    Inst { operands, ..Inst::new(op, ty, []) }
}

fn flag_if(is_set: bool, flag: Flags) -> Flags {
    if is_set { flag } else { Flags::NONE }
}

impl Code<'_, '_, '_> {
    /// The value with this id. One that is yet to come is a parameter past the last, by its id.
    #[inline(always)]
    fn by_id(&mut self, id: u32, ty: TypeId) -> Value {
        self.decoder.values.get(id as usize).copied().unwrap_or_else(|| {
            self.promised.push((id, ty));
            Value::Param(id)
        })
    }

    #[inline(always)]
    fn relative_id(&mut self) -> Step<u32> {
        Ok((self.decoder.values.len() as u32).wrapping_sub(self.fields.take()? as u32))
    }

    /// A value whose type follows from the instruction.
    #[inline(always)]
    fn value(&mut self, ty: TypeId) -> Step<Value> {
        let id = self.relative_id()?;
        Ok(self.by_id(id, ty))
    }

    /// A value whose type is stated if the value is yet to come.
    #[inline(always)]
    fn typed(&mut self) -> Step<(Value, TypeId)> {
        let id = self.relative_id()?;
        let ty = match self.decoder.values.get(id as usize) {
            Some(&value) => return Ok((value, self.body.type_of(&self.decoder.module, value))),
            None => self.ty()?,
        };
        Ok((self.by_id(id, ty), ty))
    }

    fn absolute(&mut self, ty: TypeId) -> Step<Value> {
        let id = self.fields.narrow()?;
        Ok(self.by_id(id, ty))
    }

    fn push_typed(&mut self, operands: &mut Operands) -> Step {
        while !self.fields.is_empty() {
            operands.push(self.typed()?.0);
        }
        Ok(())
    }

    #[inline(always)]
    fn ty(&mut self) -> Step<TypeId> {
        self.decoder.storable_type(self.fields)
    }

    fn block(&mut self) -> Step<Value> {
        entry(self.body.blocks(), self.fields.take()?)
            .map(Value::from)
            .ok_or("a block's id is not in the function")
    }

    fn pointee(&self, pointer: TypeId) -> Step<TypeId> {
        self.decoder.module[pointer].pointee().ok_or(WRONG_TYPE)
    }

    #[inline(always)]
    pub(super) fn instruction(mut self, code: u32) -> Step<Inst> {
        use instruction::*;
        match code {
            BINARY | COMPARE => self.operation(code),
            CALL => self.call(),
            CAST => {
                let ((value, _), ty) = (self.typed()?, self.ty()?);
                Ok(inst(Op::Cast(self.fields.decode(CastOp::from_code)?), ty, smallvec![value]))
            }
            EXTRACT_VALUE | INSERT_VALUE => self.member(code),
            SELECT | EXTRACT_ELEMENT | INSERT_ELEMENT | SHUFFLE_VECTOR => self.selection(code),
            RETURN | BRANCH | SWITCH | UNREACHABLE => self.terminator(code),
            PHI => self.phi(),
            GEP => self.gep(),
            ALLOCA => self.alloca(),
            LOAD | ATOMIC_LOAD | STORE | ATOMIC_STORE => self.load_or_store(code),
            ATOMIC_RMW | COMPARE_EXCHANGE => self.update(code),
            FENCE => Ok(inst(Op::Fence(self.atomic()?), TypeId::VOID, smallvec![])),
            _ => Err(UNKNOWN_RECORD),
        }
    }

    #[inline(always)]
    fn operation(&mut self, code: u32) -> Step<Inst> {
        let (left, ty) = self.typed()?;
        let right = self.value(ty)?;
        let (op, ty) = match code {
            instruction::BINARY => (self.decoder.binary_op(self.fields.take()?, ty)?, ty),
            _ => (
                Op::Cmp(self.fields.decode(Predicate::from_code)?),
                self.decoder.module.shaped_like(ty, TypeId::I1),
            ),
        };
        let bits = self.fields.optional();
        let flags = decode_flags(op, bits);
        if flags == Flags::FAST {
            self.fast_math.push(bits as u8);
        }
        Ok(Inst { flags, ..inst(op, ty, pair(left, right)) })
    }

    fn call(&mut self) -> Step<Inst> {
        let (attrs, bits) = (self.decoder.attributes(self.fields)?, self.fields.take()?);
        let stated = (bits & instruction::EXPLICIT_CALL_TYPE != 0)
            .then(|| self.decoder.ty(self.fields))
            .transpose()?;
        let (callee, _) = self.typed()?;
        let module = &self.decoder.module;
        let callee = module.global_value(callee).ok_or("a call is not of a function by its name")?;
        let signature = module.signature(callee).filter(|_| stated.is_none_or(|ty| ty == module[callee].ty));
        let signature = signature.ok_or(WRONG_TYPE)?;
        let (result, variadic) = (signature.result, signature.variadic);
        let params = SmallVec::<[TypeId; 16]>::from_slice(&signature.params);
        let mut arguments = Operands::with_capacity(params.len());
        for ty in params {
            arguments.push(if ty == TypeId::METADATA { self.metadata()? } else { self.value(ty)? });
        }
        if !variadic && !self.fields.is_empty() {
            return Err("a call has too many arguments");
        }
        self.push_typed(&mut arguments)?;
        let convention = (bits >> 1) as u16 & instruction::MAX_CONVENTION;
        let tail = TailCall::from_code(bits & instruction::TAIL_BITS);
        Ok(inst(Op::Call(Call { callee, attrs, convention, tail, bundles: None }), result, arguments))
    }

    /// An argument for a `metadata` parameter. The function's wrapped values continue the table.
    fn metadata(&mut self) -> Step<Value> {
        let id = self.relative_id()? as usize;
        let table = &self.decoder.layout.metadata;
        let Some(index) = id.checked_sub(table.len()) else {
            return Ok(table[id].into());
        };
        let &(ty, id) = self.decoder.wrapped.get(index).ok_or("metadata is used that is not in the file")?;
        Ok(self.by_id(id, ty))
    }

    fn member(&mut self, code: u32) -> Step<Inst> {
        let (aggregate, whole) = self.typed()?;
        let inserted = (code == instruction::INSERT_VALUE).then(|| self.typed()).transpose()?;
        let indices: SmallVec<[u32; 4]> = self.fields.list(Fields::narrow)?;
        let module = &mut self.decoder.module;
        let member = module.type_at(whole, &indices).filter(|_| !indices.is_empty()).ok_or(OUT_OF_RANGE)?;
        let path = module.intern_path(&indices);
        Ok(match inserted {
            Some((value, _)) => inst(Op::InsertValue(path), whole, smallvec![aggregate, value]),
            None => inst(Op::ExtractValue(path), member, smallvec![aggregate]),
        })
    }

    fn selection(&mut self, code: u32) -> Step<Inst> {
        let (first, ty) = self.typed()?;
        if code == instruction::SELECT {
            let (second, (condition, _)) = (self.value(ty)?, self.typed()?);
            return Ok(inst(Op::Select, ty, smallvec![condition, first, second]));
        }
        let Type::Vector(element, _) = self.decoder.module[ty] else {
            return Err(WRONG_TYPE);
        };
        Ok(match code {
            instruction::EXTRACT_ELEMENT => {
                inst(Op::ExtractElement, element, smallvec![first, self.typed()?.0])
            }
            instruction::INSERT_ELEMENT => {
                inst(Op::InsertElement, ty, smallvec![first, self.value(element)?, self.typed()?.0])
            }
            _ => {
                let (second, (mask, shape)) = (self.value(ty)?, self.typed()?);
                inst(
                    Op::ShuffleVector,
                    self.decoder.module.shaped_like(shape, element),
                    smallvec![first, second, mask],
                )
            }
        })
    }

    fn terminator(&mut self, code: u32) -> Step<Inst> {
        let mut operands = Operands::new();
        let op = match code {
            instruction::RETURN => {
                self.push_typed(&mut operands)?;
                Op::Ret
            }
            instruction::BRANCH if self.fields.0.len() == 1 => {
                operands.push(self.block()?);
                Op::Br
            }
            instruction::BRANCH => {
                let (if_true, if_false) = (self.block()?, self.block()?);
                operands.extend([self.value(TypeId::I1)?, if_true, if_false]);
                Op::CondBr
            }
            instruction::SWITCH => {
                let ty = self.ty()?;
                operands.extend([self.value(ty)?, self.block()?]);
                while !self.fields.is_empty() {
                    operands.extend([self.absolute(ty)?, self.block()?]);
                }
                Op::Switch
            }
            _ => Op::Unreachable,
        };
        Ok(inst(op, TypeId::VOID, operands))
    }

    fn phi(&mut self) -> Step<Inst> {
        let ty = self.ty()?;
        let mut operands = Operands::with_capacity(self.fields.0.len());
        while !self.fields.is_empty() {
            let id =
                (self.decoder.values.len() as u32).wrapping_sub(decode_signed(self.fields.take()?) as u32);
            operands.push(self.by_id(id, ty));
            operands.push(self.block()?);
        }
        Ok(inst(Op::Phi, ty, operands))
    }

    fn gep(&mut self) -> Step<Inst> {
        let flags = flag_if(self.fields.flag()?, Flags::INBOUNDS);
        let (source, (pointer, base)) = (self.ty()?, self.typed()?);
        let mut operands = smallvec![pointer];
        self.push_typed(&mut operands)?;
        let ty = self.decoder.module.gep_type(source, base, &operands[1..]).ok_or(WRONG_TYPE)?;
        Ok(Inst { flags, ..inst(Op::Gep(source), ty, operands) })
    }

    fn alloca(&mut self) -> Step<Inst> {
        let (ty, count_type) = (self.ty()?, self.ty()?);
        let (count, bits) = (self.absolute(count_type)?, self.fields.take()?);
        let ty = if bits & instruction::EXPLICIT_ALLOCA_TYPE == 0 { self.pointee(ty)? } else { ty };
        let align = decode_alignment(bits & !instruction::EXPLICIT_ALLOCA_TYPE).ok_or(OUT_OF_RANGE)?;
        Ok(inst(Op::Alloca { ty, align }, self.decoder.module.pointer_type(ty, 0), smallvec![count]))
    }

    fn load_or_store(&mut self, code: u32) -> Step<Inst> {
        let is_atomic = matches!(code, instruction::ATOMIC_LOAD | instruction::ATOMIC_STORE);
        let (pointer, pointer_type) = self.typed()?;
        let (op, ty, operands): (fn(Access) -> Op, _, _) = match code {
            instruction::STORE | instruction::ATOMIC_STORE => {
                (Op::Store, TypeId::VOID, smallvec![self.typed()?.0, pointer])
            }
            // The type loaded is younger than LLVM 3.7's reader requires.
            _ if self.fields.0.len().is_multiple_of(2) => {
                (Op::Load, self.pointee(pointer_type)?, smallvec![pointer])
            }
            _ => (Op::Load, self.ty()?, smallvec![pointer]),
        };
        let (align, flags) = (self.fields.alignment()?, self.volatile()?);
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        Ok(Inst { flags, ..inst(op(Access { align, atomic }), ty, operands) })
    }

    fn update(&mut self, code: u32) -> Step<Inst> {
        let (pointer, pointer_type) = self.typed()?;
        let ty = self.pointee(pointer_type)?;
        if code == instruction::ATOMIC_RMW {
            let (value, op, flags) =
                (self.value(ty)?, self.fields.decode(AtomicOp::from_code)?, self.volatile()?);
            let op = Op::AtomicRmw(op, Access { align: 0, atomic: Some(self.atomic()?) });
            return Ok(Inst { flags, ..inst(op, ty, smallvec![pointer, value]) });
        }
        let (operands, volatile) = (smallvec![pointer, self.typed()?.0, self.value(ty)?], self.volatile()?);
        let access = Access { align: 0, atomic: Some(self.atomic()?) };
        let op = Op::CmpXchg(access, self.fields.decode(Ordering::from_code)?);
        let flags = volatile | flag_if(self.fields.flag()?, Flags::WEAK);
        Ok(Inst { flags, ..inst(op, self.decoder.module.struct_type(&[ty, TypeId::I1]), operands) })
    }

    fn volatile(&mut self) -> Step<Flags> {
        Ok(flag_if(self.fields.flag()?, Flags::VOLATILE))
    }

    fn atomic(&mut self) -> Step<Atomic> {
        let (ordering, is_system_wide) = (self.fields.decode(Ordering::from_code)?, self.fields.flag()?);
        Ok(Atomic { ordering, scope: (!is_system_wide).then(|| self.decoder.module.intern(SINGLE_THREAD)) })
    }
}
