//! The table of types.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Fields, OUT_OF_RANGE, entry};
use super::{Decoder, Step, UNKNOWN_RECORD};
use crate::bitcode::codes::ty;
use crate::limits::{MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_PARAMETERS, MAX_VECTOR_LANES};
use crate::{FunctionType, StructName, StructType, Symbol, Type, TypeId};

/// What is known while the table is read.
#[derive(Default)]
struct Pending {
    count: u64,
    /// The name of the next struct.
    name: Option<Symbol>,
    names: FxHashSet<Symbol>,
    /// The structs that a pointer has named before their record, by id.
    promised: FxHashMap<u64, TypeId>,
}

/// The next field, if it is from 1 to `limit`.
fn size(fields: &mut Fields, limit: u32) -> Step<u32> {
    Some(fields.narrow()?).filter(|size| (1..=limit).contains(size)).ok_or(OUT_OF_RANGE)
}

impl Decoder<'_> {
    pub(super) fn types(&mut self) -> Step {
        let mut pending = Pending::default();
        self.records(|decoder, code, fields| {
            match code {
                ty::COUNT => pending.count = fields.take()?,
                ty::NAME => {
                    pending.name =
                        Some(fields.rest()).filter(|name| !name.is_empty()).map(|name| decoder.intern(name))
                }
                _ => decoder.add_type(code, fields, &mut pending)?,
            }
            Ok(())
        })?;
        if pending.count != self.layout.types.len() as u64 || !pending.promised.is_empty() {
            return Err("the table of types is not complete");
        }
        Ok(())
    }

    fn add_type(&mut self, code: u32, fields: &mut Fields, pending: &mut Pending) -> Step {
        let ty = self.type_record(code, fields, pending)?;
        let id = match (pending.promised.remove(&(self.layout.types.len() as u64)), ty) {
            (Some(id), Type::Struct(body)) if body.name != StructName::Literal => {
                self.module.define_struct(id, body);
                id
            }
            (Some(_), _) => return Err("a type is used before its record, and is not a named struct"),
            (
                None,
                Type::Struct(StructType {
                    name: StructName::Named(name),
                    fields,
                    packed: false,
                    opaque: false,
                }),
            ) => {
                let name = self.module[name].to_vec();
                self.module.named_struct(name, &fields)
            }
            (None, ty) => self.module.intern_type(ty),
        };
        self.layout.types.push(id);
        Ok(())
    }

    fn type_record(&mut self, code: u32, fields: &mut Fields, pending: &mut Pending) -> Step<Type> {
        Ok(match code {
            ty::VOID => Type::Void,
            ty::LABEL => Type::Label,
            ty::METADATA => Type::Metadata,
            ty::HALF => Type::Float(16),
            ty::FLOAT => Type::Float(32),
            ty::DOUBLE => Type::Float(64),
            ty::INTEGER => Type::Int(size(fields, MAX_INTEGER_BITS)?),
            ty::POINTER => {
                let id = fields.take()?;
                let promise = || {
                    *pending
                        .promised
                        .entry(id)
                        .or_insert_with(|| self.module.declare_struct(StructName::Numbered))
                };
                let pointee = entry(&self.layout.types, id).unwrap_or_else(promise);
                let space = fields.optional();
                if [TypeId::VOID, TypeId::LABEL, TypeId::METADATA].contains(&pointee)
                    || space > MAX_ADDRESS_SPACE.into()
                {
                    return Err("a pointer type is not possible");
                }
                Type::Pointer { pointee: Some(pointee), space: space as u32 }
            }
            ty::ARRAY => {
                let length = fields.take()?;
                Type::Array(self.storable_type(fields)?, length)
            }
            ty::VECTOR => {
                let lanes = size(fields, MAX_VECTOR_LANES)?;
                let element = self.storable_type(fields)?;
                if self.module[element].member_count().is_some() {
                    return Err("a vector's element is not a scalar");
                }
                Type::Vector(element, lanes)
            }
            ty::FUNCTION => Type::Function(self.signature(fields)?),
            ty::STRUCT | ty::NAMED_STRUCT | ty::OPAQUE => {
                let name = match pending.name.take_if(|_| code != ty::STRUCT) {
                    Some(name) if !pending.names.insert(name) => return Err("two structs have one name"),
                    Some(name) => StructName::Named(name),
                    None if code == ty::STRUCT => StructName::Literal,
                    None => StructName::Numbered,
                };
                let opaque = code == ty::OPAQUE;
                let packed = fields.flag()? && !opaque;
                let fields = fields.list(|fields| self.storable_type(fields))?;
                Type::Struct(StructType { name, fields, packed, opaque })
            }
            _ => return Err(UNKNOWN_RECORD),
        })
    }

    fn signature(&mut self, fields: &mut Fields) -> Step<FunctionType> {
        let (variadic, result) = (fields.flag()?, self.ty(fields)?);
        let params: Vec<_> = fields.list(|fields| self.ty(fields))?;
        let is_param = |&ty: &TypeId| ty == TypeId::METADATA || self.is_storable(ty);
        if params.len() > MAX_PARAMETERS
            || !params.iter().all(is_param)
            || !(result == TypeId::VOID || self.is_storable(result))
        {
            return Err("a function type is not possible");
        }
        Ok(FunctionType { result, params, variadic })
    }

    fn is_storable(&self, ty: TypeId) -> bool {
        !matches!(self.module[ty], Type::Void | Type::Label | Type::Metadata | Type::Function(_))
    }

    /// A type that a value in memory can have.
    #[inline]
    pub(super) fn storable_type(&self, fields: &mut Fields) -> Step<TypeId> {
        Some(self.ty(fields)?)
            .filter(|&ty| self.is_storable(ty))
            .ok_or("no value can have the type given here")
    }
}
