//! Types and constants. LLVM's integers have no sign, so all are unsigned here.

use shaderbox_container::spirv::{Capability, Id, Op, Section, StorageClass};
use shaderbox_ir::{ConstId, ConstantKind, Type, TypeId};

use super::{Shared, Writer};
use crate::Result;
use crate::limits::MAX_CONSTANT_MEMBERS;

/// The type of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Scalar {
    Bool,
    Int(u32),
    /// Only the texels of an image have a sign in their type.
    Signed(u32),
    Float(u32),
}

/// A scalar, or a vector of 2 to 4 of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub scalar: Scalar,
    pub lanes: u32,
}

impl Scalar {
    pub const WORD: Self = Self::Int(32);

    pub fn times(self, lanes: u32) -> Shape {
        Shape { scalar: self, lanes }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int(bits) | Self::Signed(bits) | Self::Float(bits) => bits,
        }
    }

    /// The bits of the number one.
    pub fn one(self) -> u64 {
        match self {
            Self::Float(16) => 0x3C00,
            Self::Float(32) => 1f32.to_bits().into(),
            Self::Float(_) => 1f64.to_bits(),
            _ => 1,
        }
    }
}

impl From<Scalar> for Shape {
    fn from(scalar: Scalar) -> Self {
        scalar.times(1)
    }
}

impl Writer<'_> {
    /// Fails unless `ty` is a scalar or vector that SPIR-V has.
    pub(super) fn shape(&self, ty: TypeId) -> Result<Shape> {
        let lanes = self.module[ty].lanes();
        let scalar = match self.module[self.module.scalar_type(ty)] {
            _ if !matches!(lanes, None | Some(2..=4)) => None,
            Type::Int(1) => Some(Scalar::Bool),
            Type::Int(bits @ (16 | 32 | 64)) => Some(Scalar::Int(bits)),
            Type::Float(bits @ (16 | 32 | 64)) => Some(Scalar::Float(bits)),
            _ => None,
        };
        scalar.map(|scalar| scalar.times(lanes.unwrap_or(1))).ok_or_else(|| {
            let ty = self.module.type_text(ty);
            self.error(format!("SPIR-V has no `{ty}` here; use a number, or a vector of up to four"))
        })
    }

    pub(super) fn shape_type(&mut self, shape: impl Into<Shape>) -> Id {
        let shape @ Shape { scalar, lanes } = shape.into();
        if let Some(&known) = self.shared.shapes.get(&shape) {
            return known;
        }
        let needed = match scalar {
            Scalar::Int(16) | Scalar::Signed(16) => Some(Capability::Int16),
            Scalar::Int(64) | Scalar::Signed(64) => Some(Capability::Int64),
            Scalar::Float(16) => Some(Capability::Float16),
            Scalar::Float(64) => Some(Capability::Float64),
            _ => None,
        };
        needed.into_iter().for_each(|capability| self.shared.out.capability(capability));
        let lane = match scalar {
            Scalar::Bool => self.shared.out.intern(Op::TypeBool, None, &[]),
            Scalar::Int(bits) => self.shared.out.intern(Op::TypeInt, None, &[bits, 0]),
            Scalar::Signed(bits) => self.shared.out.intern(Op::TypeInt, None, &[bits, 1]),
            Scalar::Float(bits) => self.shared.out.intern(Op::TypeFloat, None, &[bits]),
        };
        let id = if lanes == 1 { lane } else { self.shared.out.intern(Op::TypeVector, None, &[lane, lanes]) };
        *self.shared.shapes.entry(shape).or_insert(id)
    }

    /// The type of a value, or of a variable outside the buffers.
    pub(super) fn value_type(&mut self, ty: TypeId) -> Result<Id> {
        if let Some(id) = *self.shared.types.entry(ty) {
            return Ok(id);
        }
        let id = match self.module[ty] {
            Type::Array(element, count) if let Ok(count) = u32::try_from(count) => {
                let operands = [self.value_type(element)?, self.word(count.max(1))];
                self.shared.out.intern(Op::TypeArray, None, &operands)
            }
            // The result of `cmpxchg`.
            Type::Struct(ref pair) if let [value, TypeId::I1] = pair.fields[..] => {
                let operands = [self.value_type(value)?, self.shape_type(Scalar::Bool)];
                self.shared.out.intern(Op::TypeStruct, None, &operands)
            }
            _ => self.shape_type(self.shape(ty)?),
        };
        Ok(*self.shared.types[ty].insert(id))
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        let Shared { out, pointer_types, .. } = &mut *self.shared;
        *pointer_types
            .entry((class, pointee))
            .or_insert_with(|| out.intern(Op::TypePointer, None, &[class.0, pointee]))
    }

    /// An unsigned 32-bit constant.
    pub(super) fn word(&mut self, value: u32) -> Id {
        if let Some(&known) = self.shared.words.get(&value) {
            return known;
        }
        let ty = self.shape_type(Scalar::WORD);
        let id = self.shared.out.define(Section::Globals, Op::Constant, Some(ty), &[value]);
        *self.shared.words.entry(value).or_insert(id)
    }

    /// The constant with the low bits of `bits` in every lane.
    pub(super) fn splat(&mut self, shape: impl Into<Shape>, bits: u64) -> Id {
        let shape @ Shape { scalar, lanes } = shape.into();
        let lane = match scalar {
            Scalar::WORD => self.word(bits as u32),
            _ => {
                let (op, words) = match scalar {
                    Scalar::Bool if bits & 1 == 1 => (Op::ConstantTrue, Default::default()),
                    Scalar::Bool => (Op::ConstantFalse, Default::default()),
                    _ => (Op::Constant, literal(scalar, bits)),
                };
                let ty = self.shape_type(scalar);
                self.shared.out.intern(op, Some(ty), &words)
            }
        };
        if lanes == 1 {
            return lane;
        }
        let ty = Some(self.shape_type(shape));
        self.shared.out.intern(Op::ConstantComposite, ty, &[lane; 4][..lanes as usize])
    }

    pub(super) fn constant(&mut self, constant: ConstId) -> Result<Id> {
        if let Some(id) = *self.shared.constants.entry(constant) {
            return Ok(id);
        }
        let module = self.module;
        let (ty, kind) = (module[constant].ty, &module[constant].kind);
        let type_id = Some(self.value_type(ty)?);
        let id = match kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => self.splat(self.shape(ty)?, *bits),
            ConstantKind::Zero if module[ty].is_aggregate() => {
                self.shared.out.intern(Op::ConstantNull, type_id, &[])
            }
            ConstantKind::Zero => self.splat(self.shape(ty)?, 0),
            ConstantKind::Undef | ConstantKind::Poison => self.shared.out.intern(Op::Undef, type_id, &[]),
            ConstantKind::Aggregate(members) if members.len() <= MAX_CONSTANT_MEMBERS => {
                let members: Vec<_> =
                    members.iter().map(|&member| self.constant(member)).collect::<Result<_>>()?;
                self.shared.out.intern(Op::ConstantComposite, type_id, &members)
            }
            ConstantKind::Aggregate(_) => {
                let limit = MAX_CONSTANT_MEMBERS;
                return Err(self.error(format!("a constant has over {limit} numbers; put it in a buffer")));
            }
            ConstantKind::Global(_) | ConstantKind::Expr(_) => {
                return Err(
                    self.error("an address is used as a number, which Vulkan's logical addressing forbids")
                );
            }
        };
        Ok(*self.shared.constants[constant].insert(id))
    }
}

/// The words of a literal number.
pub(super) fn literal(scalar: Scalar, bits: u64) -> smallvec::SmallVec<[u32; 2]> {
    let bits = shaderbox_ir::truncate(bits, scalar.bits());
    (0..scalar.bits().div_ceil(32)).map(|word| (bits >> (32 * word)) as u32).collect()
}
