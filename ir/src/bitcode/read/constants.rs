//! Tables of constants.
//!
//! A constant may be made of later ones, so the records of compound constants wait for the end of
//! the table.

use super::fields::{Fields, entry};
use super::{Decoder, Step, UNKNOWN_RECORD};
use crate::bitcode::codes::constant;
use crate::bitcode::scalars::{decode_flags, decode_signed};
use crate::limits::MAX_NESTING;
use crate::{BinaryOp, CastOp, ConstId, ConstantKind, Flags, Op, Predicate, Type, TypeId};

const WRONG_TYPE: &str = "a constant does not fit its type";

enum Slot {
    Ready(ConstId),
    Waiting {
        ty: TypeId,
        code: u32,
        fields: Vec<u64>,
    },
    /// Being built, so meeting it again is a cycle.
    Open,
}

/// Builds the compound constants of one table.
struct Builder<'d, 'a> {
    decoder: &'d mut Decoder<'a>,
    slots: Vec<Slot>,
    /// The indices of the constants being built, the innermost last.
    open: Vec<usize>,
}

impl Decoder<'_> {
    /// Reads a table, and gives its constants the next ids.
    pub(super) fn constants(&mut self) -> Step<Vec<ConstId>> {
        let (mut slots, mut ty) = (Vec::new(), TypeId::I32);
        self.records(|decoder, code, fields| {
            match code {
                constant::SET_TYPE => ty = decoder.storable_type(fields)?,
                _ => slots.push(decoder.constant_record(ty, code, fields)?),
            }
            Ok(())
        })?;
        let mut builder = Builder { decoder: self, slots, open: Vec::new() };
        let constants =
            (0..builder.slots.len()).map(|index| builder.build(index)).collect::<Step<Vec<_>>>()?;
        self.values.extend(constants.iter().map(|&constant| crate::Value::from(constant)));
        Ok(constants)
    }

    fn constant_record(&mut self, ty: TypeId, code: u32, fields: &mut Fields) -> Step<Slot> {
        let kind = match (code, &self.module[ty]) {
            (constant::NULL, _) => ConstantKind::Zero,
            (constant::UNDEF, _) => ConstantKind::Undef,
            (constant::INTEGER, Type::Int(_)) => ConstantKind::Int(decode_signed(fields.take()?) as u64),
            (constant::WIDE_INTEGER, Type::Int(_)) => match *fields.0 {
                [word] => ConstantKind::Int(decode_signed(word) as u64),
                _ => return Err("an integer constant has more than 64 significant bits"),
            },
            (constant::FLOAT, Type::Float(_)) => ConstantKind::Float(fields.take()?),
            (constant::INTEGER | constant::WIDE_INTEGER | constant::FLOAT, _) => return Err(WRONG_TYPE),
            (constant::DATA | constant::STRING, _) => self.data(ty, fields.rest(), &[])?,
            (constant::C_STRING, _) => self.data(ty, fields.rest(), &[0])?,
            _ => return Ok(Slot::Waiting { ty, code, fields: fields.rest().to_vec() }),
        };
        Ok(Slot::Ready(self.module.constant(ty, kind)))
    }

    fn data(&mut self, ty: TypeId, bits: &[u64], terminator: &[u64]) -> Step<ConstantKind> {
        let (Type::Array(element, _) | Type::Vector(element, _)) = self.module[ty] else {
            return Err(WRONG_TYPE);
        };
        let kind = match self.module[element] {
            _ if self.module[ty].member_count() != Some((bits.len() + terminator.len()) as u64) => {
                return Err(WRONG_TYPE);
            }
            Type::Int(_) => ConstantKind::Int,
            Type::Float(_) => ConstantKind::Float,
            _ => return Err(WRONG_TYPE),
        };
        let members = bits.iter().chain(terminator).map(|&bits| self.module.constant(element, kind(bits)));
        Ok(ConstantKind::Aggregate(members.collect()))
    }

    /// The operator with this code, for operands of type `ty`.
    #[inline]
    pub(super) fn binary_op(&self, code: u64, ty: TypeId) -> Step<Op> {
        let is_float = ty == TypeId::FLOAT || self.module[self.module.scalar_type(ty)].is_float();
        let op = if is_float { BinaryOp::from_float_code(code) } else { BinaryOp::from_code(code) };
        op.map(Op::Binary).ok_or("an operator does not exist for the type of its operands")
    }
}

impl Builder<'_, '_> {
    fn build(&mut self, index: usize) -> Step<ConstId> {
        let slot = self.slots.get_mut(index).ok_or("a constant is made of one that is not in the file")?;
        let id = match std::mem::replace(slot, Slot::Open) {
            Slot::Ready(id) => id,
            Slot::Open => return Err("a constant is made of itself"),
            Slot::Waiting { .. } if self.open.len() >= MAX_NESTING => {
                return Err("constants are nested too deeply");
            }
            Slot::Waiting { ty, code, fields } => {
                self.open.push(index);
                let id = self.compound(ty, code, &mut Fields(&fields))?;
                self.open.pop();
                id
            }
        };
        self.slots[index] = Slot::Ready(id);
        Ok(id)
    }

    /// The index in this table of the value with this id, unless that came before the table.
    fn index_of(&self, id: u64) -> Option<usize> {
        usize::try_from(id).unwrap_or(usize::MAX).checked_sub(self.decoder.values.len())
    }

    fn operand(&mut self, fields: &mut Fields) -> Step<ConstId> {
        let id = fields.take()?;
        match self.index_of(id) {
            Some(index) => self.build(index),
            None => self.decoder.constant_by_id(id),
        }
    }

    fn typed(&mut self, fields: &mut Fields) -> Step<ConstId> {
        let (ty, operand) = (self.decoder.ty(fields)?, self.operand(fields)?);
        if self.decoder.module[operand].ty == ty { Ok(operand) } else { Err(WRONG_TYPE) }
    }

    fn compound(&mut self, ty: TypeId, code: u32, fields: &mut Fields) -> Step<ConstId> {
        let mut flags = Flags::NONE;
        let (op, operands) = match code {
            constant::AGGREGATE => return self.aggregate(ty, fields),
            constant::CAST => (Op::Cast(fields.decode(CastOp::from_code)?), vec![self.typed(fields)?]),
            constant::BINARY => {
                let op = self.decoder.binary_op(fields.take()?, ty)?;
                let operands = vec![self.operand(fields)?, self.operand(fields)?];
                flags = decode_flags(op, fields.optional());
                (op, operands)
            }
            constant::GEP => self.gep(fields)?,
            constant::INBOUNDS_GEP => {
                flags = Flags::INBOUNDS;
                self.gep(fields)?
            }
            constant::SELECT => {
                (Op::Select, vec![self.operand(fields)?, self.operand(fields)?, self.operand(fields)?])
            }
            constant::EXTRACT_ELEMENT => (Op::ExtractElement, vec![self.typed(fields)?, self.typed(fields)?]),
            constant::INSERT_ELEMENT => {
                (Op::InsertElement, vec![self.operand(fields)?, self.operand(fields)?, self.typed(fields)?])
            }
            constant::COMPARE => {
                let operands = vec![self.typed(fields)?, self.operand(fields)?];
                (Op::Cmp(fields.decode(Predicate::from_code)?), operands)
            }
            _ => return Err(UNKNOWN_RECORD),
        };
        Ok(self.decoder.module.const_expr(ty, op, flags, &operands))
    }

    fn aggregate(&mut self, ty: TypeId, fields: &mut Fields) -> Step<ConstId> {
        let members: Vec<_> = fields.list(|fields| self.operand(fields))?;
        let module = &mut self.decoder.module;
        let fits = |(&member, index): (&ConstId, u64)| module[ty].member(index) == Some(module[member].ty);
        if module[ty].member_count() != Some(members.len() as u64) || !members.iter().zip(0..).all(fits) {
            return Err(WRONG_TYPE);
        }
        Ok(module.const_aggregate(ty, &members))
    }

    fn gep(&mut self, fields: &mut Fields) -> Step<(Op, Vec<ConstId>)> {
        // Pairs of type and value, after the source type if the writer knew of that.
        let source = (fields.0.len() % 2 == 1).then(|| self.decoder.ty(fields)).transpose()?;
        let is_later_number = |&id: &u64| {
            let index = self.index_of(id).filter(|&index| Some(&index) > self.open.last());
            matches!(index.and_then(|index| self.slots.get(index)), Some(&Slot::Ready(id)) if self.decoder.module.int_value(id).is_some())
        };
        if fields.0.iter().skip(1).step_by(2).any(is_later_number) {
            return Err("a `getelementptr` comes before its index, which LLVM needs first");
        }
        let operands: Vec<_> = fields.list(|fields| self.typed(fields))?;
        let module = &self.decoder.module;
        let pointee = || module[module[entry(&operands, 0)?].ty].pointee();
        Ok((Op::Gep(source.or_else(pointee).ok_or(WRONG_TYPE)?), operands))
    }
}
