//! Tables of constants.

use super::Emitter;
use super::abbreviations::{self, NONE};
use super::plan::is_data;
use crate::bitcode::codes::{block, constant};
use crate::bitcode::scalars::{encode_flags, encode_signed};
use crate::{ConstExpr, ConstId, ConstantKind, Flags, Op, Result, Type, TypeId, sign_extend};

/// A record's code, and the abbreviations to try.
type Shape = (u32, &'static [u32]);

impl Emitter<'_> {
    pub(super) fn constants(&mut self, table: &[Option<ConstId>], of_module: bool) -> Result<()> {
        if table.is_empty() {
            return Ok(());
        }
        self.out.enter(block::CONSTANTS, 4);
        if of_module {
            abbreviations::module_constants(&mut self.out, self.value_count as usize);
        }
        let mut current_type = None;
        for &id in table {
            let Some(id) = id else {
                self.record(constant::UNDEF, NONE);
                continue;
            };
            let ty = self.module[id].ty;
            if current_type.replace(ty) != Some(ty) {
                self.push_type(ty);
                self.record(constant::SET_TYPE, abbreviations::SET_TYPE);
            }
            let (code, abbreviations) = self.constant(id)?;
            self.record(code, abbreviations);
        }
        self.out.end();
        Ok(())
    }

    #[inline]
    pub(super) fn push_constant(&mut self, id: ConstId) -> Result<()> {
        self.push(self.present(self.constant_ids[id])?);
        Ok(())
    }

    pub(super) fn push_typed_constant(&mut self, id: ConstId) -> Result<()> {
        self.push_type(self.module[id].ty);
        self.push_constant(id)
    }

    fn constant(&mut self, id: ConstId) -> Result<Shape> {
        let module = self.module;
        let ty = &module[module[id].ty];
        Ok(match module[id].kind {
            // DXC defines an abbreviation for this record and never uses it.
            ConstantKind::Zero | ConstantKind::Int(0) | ConstantKind::Float(0) => (constant::NULL, NONE),
            // `undef` is a sound reading of `poison`; an address is never in a table.
            ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Global(_) => (constant::UNDEF, NONE),
            ConstantKind::Int(value) => {
                let bits = ty.bits().unwrap_or(64);
                self.push(encode_signed(sign_extend(value, bits)));
                if bits > 64 {
                    (constant::WIDE_INTEGER, NONE)
                } else {
                    (constant::INTEGER, abbreviations::INTEGER)
                }
            }
            ConstantKind::Float(bits) => {
                self.push(bits);
                (constant::FLOAT, NONE)
            }
            ConstantKind::Aggregate(ref members) if is_data(module, id) => self.data(ty, members),
            ConstantKind::Aggregate(ref members) => {
                members.iter().try_for_each(|&member| self.push_constant(member))?;
                (constant::AGGREGATE, abbreviations::AGGREGATE)
            }
            ConstantKind::Expr(ref expression) => self.expression(expression)?,
        })
    }

    fn data(&mut self, ty: &Type, members: &[ConstId]) -> Shape {
        self.fields.extend(members.iter().map(|&member| match self.module[member].kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => bits,
            _ => 0,
        }));
        if !matches!(ty, Type::Array(TypeId::I8, _)) {
            return (constant::DATA, NONE);
        }
        if self.fields.iter().position(|&byte| byte == 0) != Some(members.len() - 1) {
            return (constant::STRING, abbreviations::STRING);
        }
        self.fields.pop();
        (constant::C_STRING, abbreviations::C_STRING)
    }

    fn expression(&mut self, &ConstExpr { op, flags, ref operands }: &ConstExpr) -> Result<Shape> {
        let code = match (op, &operands[..]) {
            (Op::Cast(cast), &[value]) => {
                self.push_code(cast.code(), cast.keyword())?;
                self.push_typed_constant(value)?;
                return Ok((constant::CAST, abbreviations::CONSTANT_CAST));
            }
            (Op::Binary(operator), &[left, right]) => {
                self.push_code(operator.code(), operator.keyword())?;
                self.push_constant(left)?;
                self.push_constant(right)?;
                self.fields.extend(Some(encode_flags(op, flags)).filter(|&flags| flags != 0));
                constant::BINARY
            }
            (Op::Gep(source), _) => {
                self.push_type(source);
                operands.iter().try_for_each(|&operand| self.push_typed_constant(operand))?;
                if flags.contains(Flags::INBOUNDS) { constant::INBOUNDS_GEP } else { constant::GEP }
            }
            (Op::Select, _) => {
                operands.iter().try_for_each(|&operand| self.push_constant(operand))?;
                constant::SELECT
            }
            (Op::ExtractElement, _) => {
                operands.iter().try_for_each(|&operand| self.push_typed_constant(operand))?;
                constant::EXTRACT_ELEMENT
            }
            (Op::InsertElement, &[vector, element, index]) => {
                self.push_constant(vector)?;
                self.push_constant(element)?;
                self.push_typed_constant(index)?;
                constant::INSERT_ELEMENT
            }
            (Op::Cmp(predicate), &[left, right]) => {
                self.push_typed_constant(left)?;
                self.push_constant(right)?;
                self.push_code(predicate.code(), predicate.keyword())?;
                constant::COMPARE
            }
            _ => {
                return Err(
                    self.error(format!("`{}` cannot be a constant; make it an instruction", op.keyword()))
                );
            }
        };
        Ok((code, NONE))
    }
}
