//! The table of types.

use super::Emitter;
use super::abbreviations::{self, NONE};
use crate::bitcode::codes::{block, ty};
use crate::{Result, StructName, Type, TypeId};

impl Emitter<'_> {
    pub(super) fn types(&mut self, table: &[Option<TypeId>], width: u8) -> Result<()> {
        self.out.enter(block::TYPES, 4);
        abbreviations::types(&mut self.out, width);
        self.out.record(ty::COUNT, &[table.len() as u64]);
        for id in table {
            let ty = self.plan.ty(id.unwrap_or(TypeId::VOID)).clone();
            let (code, abbreviations) = self.type_head(&ty)?;
            ty.children().for_each(|child| self.push_type(child));
            self.fields.extend(ty.address_space().map(u64::from));
            self.record(code, abbreviations);
        }
        self.out.end();
        Ok(())
    }

    /// Adds the field that precedes the types a type is made of, and chooses its record.
    fn type_head(&mut self, ty: &Type) -> Result<(u32, &'static [u32])> {
        let (code, abbreviations, field) = match *ty {
            Type::Void => (ty::VOID, NONE, None),
            Type::Label => (ty::LABEL, NONE, None),
            Type::Metadata => (ty::METADATA, NONE, None),
            Type::Float(16) => (ty::HALF, NONE, None),
            Type::Float(32) => (ty::FLOAT, NONE, None),
            Type::Float(_) => (ty::DOUBLE, NONE, None),
            Type::Int(bits) => (ty::INTEGER, NONE, Some(bits.into())),
            Type::Pointer { pointee: Some(_), .. } => (ty::POINTER, abbreviations::POINTER_TYPE, None),
            Type::Array(_, length) => (ty::ARRAY, abbreviations::ARRAY_TYPE, Some(length)),
            Type::Vector(_, lanes) => (ty::VECTOR, NONE, Some(lanes.into())),
            Type::Function(ref function) => {
                (ty::FUNCTION, abbreviations::FUNCTION_TYPE, Some(function.variadic.into()))
            }
            Type::Struct(ref body) => {
                if let StructName::Named(name) = body.name {
                    self.text_record(ty::NAME, abbreviations::TYPE_NAME, &self.module[name]);
                }
                let packed = Some(body.packed.into());
                match body.name {
                    StructName::Literal => (ty::STRUCT, abbreviations::STRUCT_TYPE, packed),
                    _ if body.opaque => (ty::OPAQUE, NONE, packed),
                    _ => (ty::NAMED_STRUCT, abbreviations::NAMED_STRUCT_TYPE, packed),
                }
            }
            Type::Pointer { pointee: None, .. } => return Err(self.too_new("ptr")),
            Type::Token => return Err(self.too_new("token")),
            Type::Target(_) => return Err(self.too_new("target(...)")),
        };
        self.fields.extend(field);
        Ok((code, abbreviations))
    }
}
