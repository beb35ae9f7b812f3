//! The operands and result that each operation needs.

use super::{Check, Verifier, require};
use crate::{Access, AttrSetId, Call, CastOp, ConstantKind, Flags, Op, Type, TypeId, Value};

const LABEL: TypeId = TypeId::LABEL;

impl Verifier<'_> {
    /// Checks an instruction or constant expression of type `ty`, whose operands have `types`.
    pub(super) fn operation(
        &mut self,
        op: Op,
        flags: Flags,
        ty: TypeId,
        operands: &[Value],
        types: &[TypeId],
    ) -> Check {
        if !op.dxil_flags().contains(flags) {
            self.modern(format_args!("these flags on `{}`", op.keyword()))?;
        }
        if let Op::Alloca { ty, .. } | Op::Gep(ty) = op {
            self.ty(ty)?;
            self.holds_value(ty)?;
        }
        if !op.is_terminator() && !matches!(op, Op::Phi | Op::Call(_)) {
            types.iter().try_for_each(|&ty| self.holds_value(ty))?;
        }
        if matches!(op, Op::FNeg | Op::Freeze) {
            self.modern(format_args!("`{}`", op.keyword()))?;
        }
        let fits = match op {
            Op::Call(call) => return self.call(call, ty, types),
            Op::Ret | Op::Br | Op::CondBr | Op::Switch | Op::Unreachable => {
                ty == TypeId::VOID && self.fits_terminator(op, operands, types)
            }
            Op::Alloca { .. } | Op::Load(_) | Op::Store(_) | Op::Gep(_) => {
                self.fits_memory(op, ty, operands, types)?
            }
            Op::AtomicRmw(..) | Op::CmpXchg(..) | Op::Fence(_) => self.fits_atomic(op, ty, types)?,
            _ => self.fits_computation(op, ty, operands, types),
        };
        if fits {
            return Ok(());
        }
        let types: Vec<_> = types.iter().take(8).map(|&ty| self.module.type_text(ty)).collect();
        Err(format!(
            "`{}` cannot take these operands ({}) and give `{}`",
            op.keyword(),
            types.join(", "),
            self.module.type_text(ty)
        ))
    }

    fn scalar(&self, ty: TypeId) -> &Type {
        &self.module[self.module.scalar_type(ty)]
    }

    /// Whether `ty` is `i1`, with as many lanes as `shape`.
    fn is_condition_for(&self, ty: TypeId, shape: TypeId) -> bool {
        self.module.scalar_type(ty) == TypeId::I1 && self.module[ty].lanes() == self.module[shape].lanes()
    }

    fn fits_terminator(&self, op: Op, operands: &[Value], types: &[TypeId]) -> bool {
        match (op, types) {
            (Op::Ret, [] | [_]) | (Op::Unreachable, []) | (Op::Br, [LABEL]) => true,
            (Op::CondBr, [TypeId::I1, LABEL, LABEL]) => true,
            (Op::Switch, &[selector, LABEL, ..]) => {
                self.module[selector].is_int()
                    && types.chunks(2).all(|pair| pair == [selector, LABEL])
                    && operands.iter().step_by(2).skip(1).all(|&case| self.module.int_value(case).is_some())
            }
            _ => false,
        }
    }

    fn fits_computation(&self, op: Op, ty: TypeId, operands: &[Value], types: &[TypeId]) -> bool {
        let module = self.module;
        let is_vector_of =
            |vector: TypeId, element| matches!(module[vector], Type::Vector(it, _) if it == element);
        match (op, types) {
            (Op::Binary(op), &[left, right]) => {
                let is_number = if op.is_float() { Type::is_float } else { Type::is_int };
                left == ty && right == ty && is_number(self.scalar(ty))
            }
            (Op::FNeg, &[value]) => value == ty && self.scalar(ty).is_float(),
            (Op::Freeze, &[value]) => value == ty,
            (Op::Cast(op), &[value]) => self.fits_cast(op, value, ty),
            (Op::Cmp(predicate), &[left, right]) => {
                let scalar = self.scalar(left);
                let compares = if predicate.is_float() {
                    scalar.is_float()
                } else {
                    scalar.is_int() || scalar.is_pointer()
                };
                compares && left == right && self.is_condition_for(ty, left)
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                if_true == ty
                    && if_false == ty
                    && (condition == TypeId::I1 || self.is_condition_for(condition, ty))
            }
            (Op::Phi, _) => self.holds_value(ty).is_ok() && types.chunks(2).all(|pair| pair == [ty, LABEL]),
            (Op::ExtractElement, &[vector, index]) => is_vector_of(vector, ty) && module[index].is_int(),
            (Op::InsertElement, &[vector, element, index]) => {
                vector == ty && is_vector_of(vector, element) && module[index].is_int()
            }
            (Op::ShuffleVector, &[left, right, mask]) => {
                left == right
                    && is_vector_of(left, module.scalar_type(ty))
                    && is_vector_of(mask, TypeId::I32)
                    && module[mask].lanes() == module[ty].lanes()
                    && self.is_mask(operands[2], module[left].lanes().unwrap_or(0))
            }
            (Op::ExtractValue(path), &[whole]) => {
                !module[path].is_empty() && module.type_at(whole, &module[path]) == Some(ty)
            }
            (Op::InsertValue(path), &[whole, member]) => {
                !module[path].is_empty()
                    && whole == ty
                    && module.type_at(whole, &module[path]) == Some(member)
            }
            _ => false,
        }
    }

    fn is_mask(&self, mask: Value, lanes: u32) -> bool {
        let module = self.module;
        let picks = |&lane| {
            module.is_undefined(lane) || module.int_value(lane).is_some_and(|it| it < 2 * u64::from(lanes))
        };
        mask.as_const().is_some_and(|mask| match &module[mask].kind {
            ConstantKind::Aggregate(members) => members.iter().all(picks),
            kind => !matches!(kind, ConstantKind::Expr(_)),
        })
    }

    fn fits_cast(&self, op: CastOp, from: TypeId, to: TypeId) -> bool {
        use CastOp::*;
        use Type::{Float, Int, Pointer};
        let lanes = |ty: TypeId| self.module[ty].lanes();
        if let (Bitcast, Some(from_bits), Some(to_bits)) =
            (op, self.scalar(from).bits(), self.scalar(to).bits())
        {
            return from_bits * lanes(from).unwrap_or(1) == to_bits * lanes(to).unwrap_or(1);
        }
        lanes(from) == lanes(to)
            && match (op, self.scalar(from), self.scalar(to)) {
                (Trunc, Int(from), Int(to)) | (FpTrunc, Float(from), Float(to)) => from > to,
                (ZExt | SExt, Int(from), Int(to)) | (FpExt, Float(from), Float(to)) => from < to,
                (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
                (PtrToInt, Pointer { .. }, Int(_)) | (IntToPtr, Int(_), Pointer { .. }) => true,
                (Bitcast, Pointer { space: from, .. }, Pointer { space: to, .. }) => from == to,
                (AddrSpaceCast, Pointer { space: from, .. }, Pointer { space: to, .. }) => from != to,
                _ => false,
            }
    }

    fn fits_memory(&self, op: Op, ty: TypeId, operands: &[Value], types: &[TypeId]) -> Check<bool> {
        let module = self.module;
        Ok(match (op, types) {
            (Op::Alloca { ty: allocated, .. }, &[count]) => {
                self.points_to(ty, allocated)?;
                module[count].is_int()
            }
            (Op::Load(_), &[pointer]) => {
                self.points_to(pointer, ty)?;
                self.holds_value(ty).is_ok()
            }
            (Op::Store(_), &[value, pointer]) => {
                self.points_to(pointer, value)?;
                ty == TypeId::VOID
            }
            (Op::Gep(source), &[pointer, ref indices @ ..]) => {
                self.points_to(pointer, source)?;
                indices.iter().all(|&index| module[index].is_int())
                    && module[ty].address_space() == module[pointer].address_space()
                    && module
                        .indexed_type(source, &operands[1..])
                        .is_some_and(|it| self.points_to(ty, it).is_ok())
            }
            _ => false,
        })
    }

    fn fits_atomic(&self, op: Op, ty: TypeId, types: &[TypeId]) -> Check<bool> {
        Ok(match (op, types) {
            (Op::AtomicRmw(op, Access { atomic: Some(_), .. }), &[pointer, value]) => {
                if op.code().is_none() {
                    self.modern(format_args!("`atomicrmw {}`", op.keyword()))?;
                }
                self.points_to(pointer, value)?;
                value == ty && self.module[ty].bits().is_some()
            }
            (Op::CmpXchg(Access { atomic: Some(_), .. }, _), &[pointer, expected, new]) => {
                self.points_to(pointer, new)?;
                expected == new
                    && matches!(&self.module[ty], Type::Struct(pair) if pair.fields == [new, TypeId::I1])
            }
            (Op::Fence(_), []) => ty == TypeId::VOID,
            _ => false,
        })
    }

    fn call(&self, call: Call, ty: TypeId, types: &[TypeId]) -> Check {
        let module = self.module;
        let name = || module.name_of(call.callee).escape_ascii();
        let Some(signature) = module.signature(call.callee).filter(|_| self.listed[call.callee]) else {
            return Err(format!("`@{}` is called, but is not a function of this module", name()));
        };
        self.attributes(call.attrs)?;
        if call.bundles.is_some() {
            self.modern("operand bundles")?;
        }
        require!(!types.contains(&LABEL), "a label cannot be an argument");
        let in_bundles = call.bundles.map_or(0, |bundles| bundles.operand_count as usize);
        let (given, taken) = (types.len().saturating_sub(in_bundles), signature.params.len());
        require!(
            given == taken || signature.variadic && given > taken,
            "`@{}` takes {taken} arguments, not {given}",
            name()
        );
        let mut described = module[call.attrs].params.iter().zip(&signature.params);
        require!(
            described.all(|(&set, &ty)| ty != TypeId::METADATA || set == AttrSetId::EMPTY),
            "metadata has no attributes"
        );
        if let Some(index) = signature.params.iter().zip(types).position(|(param, arg)| param != arg) {
            self.same_type(
                &format!("argument {} of `@{}`", index + 1, name()),
                types[index],
                signature.params[index],
            )?;
        }
        self.same_type("the call's result", ty, signature.result)
    }
}
