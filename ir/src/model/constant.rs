//! Constants.

use super::handle::handle;
use super::{Flags, GlobalId, Module, Op, Type, TypeId, Value};

handle! {
    /// An interned constant. `module[id]` gives the [`Constant`], whose operands have lower handles.
    ConstId
}

/// Most of a shader's constants are an `i32` below this.
const COMMON_INTEGERS: u64 = 256;

/// A constant with its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// Its type.
    pub ty: TypeId,
    /// Its value.
    pub kind: ConstantKind,
}

/// The value of a constant, in its one canonical form (see [`Module::constant`]).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// An integer, zero-extended.
    Int(u64),
    /// The bits of a float, at its own width.
    Float(u64),
    /// `zeroinitializer`, `null` or `none`. Never an integer or a float.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// The members of a struct, array or vector; strings and splats too.
    Aggregate(Box<[ConstId]>),
    /// The address of a global.
    Global(GlobalId),
    /// A constant expression.
    Expr(Box<ConstExpr>),
}

/// An instruction whose operands are all constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    /// What it does.
    pub op: Op,
    /// Its modifiers.
    pub flags: Flags,
    /// Its operands, as [`Op`] lists them.
    pub operands: Vec<ConstId>,
}

impl Constant {
    /// The members of an aggregate, or the operands of an expression.
    pub fn operands(&self) -> &[ConstId] {
        match &self.kind {
            ConstantKind::Aggregate(members) => members,
            ConstantKind::Expr(expr) => &expr.operands,
            _ => &[],
        }
    }

    /// Whether all its bits are zero.
    pub fn is_zero(&self) -> bool {
        matches!(self.kind, ConstantKind::Zero | ConstantKind::Int(0) | ConstantKind::Float(0))
    }

    /// Whether it is `undef` or `poison`.
    pub fn is_undefined(&self) -> bool {
        matches!(self.kind, ConstantKind::Undef | ConstantKind::Poison)
    }
}

/// The low `bits` bits of `value`.
pub fn truncate(value: u64, bits: u32) -> u64 {
    value & u64::MAX >> (64 - bits.clamp(1, 64))
}

/// The low `bits` bits of `value`, read as signed.
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    (value << unused) as i64 >> unused
}

impl Module {
    /// Interns a constant in LLVM's canonical form: integers are cut to their width, a zero
    /// scalar is a number, and an aggregate of all zeros, `undef`s or `poison`s is one itself.
    #[inline]
    pub fn constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstId {
        match (ty, &kind) {
            (TypeId::I32, &ConstantKind::Int(value @ ..COMMON_INTEGERS)) => {
                self.constants.intern_by_key(value as usize, Constant { ty, kind })
            }
            _ => self.other_constant(ty, kind),
        }
    }

    fn other_constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstId {
        use ConstantKind::*;
        let kind = match (kind, &self[ty]) {
            (Zero, Type::Int(_)) => Int(0),
            (Zero, Type::Float(_)) => Float(0),
            (Int(value), Type::Int(bits)) => Int(truncate(value, *bits)),
            (Float(value), Type::Float(bits)) => Float(truncate(value, *bits)),
            (Aggregate(members), _) if members.iter().all(|&m| self[m].is_zero()) => Zero,
            (Aggregate(members), _) if members.iter().all(|&m| self[m].kind == Undef) => Undef,
            (Aggregate(members), _) if members.iter().all(|&m| self[m].kind == Poison) => Poison,
            (kind, _) => kind,
        };
        match kind {
            Int(..COMMON_INTEGERS) if ty == TypeId::I32 => self.constant(ty, kind),
            _ => self.constants.intern(Constant { ty, kind }),
        }
    }

    /// An integer of type `ty`, in every lane if that is a vector.
    pub fn const_int(&mut self, ty: TypeId, value: u64) -> ConstId {
        self.const_splat(ty, ConstantKind::Int(value))
    }

    /// An `i32`.
    #[inline]
    pub fn const_i32(&mut self, value: u32) -> ConstId {
        self.constant(TypeId::I32, ConstantKind::Int(value.into()))
    }

    /// An `i1`.
    pub fn const_bool(&mut self, value: bool) -> ConstId {
        self.constant(TypeId::I1, ConstantKind::Int(value.into()))
    }

    /// The float of type `ty` nearest to `value`, in every lane if that is a vector.
    pub fn const_float(&mut self, ty: TypeId, value: f64) -> ConstId {
        let bits = match self.scalar_type(ty) {
            TypeId::HALF => half::f16::from_f64(value).to_bits().into(),
            TypeId::FLOAT => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.const_splat(ty, ConstantKind::Float(bits))
    }

    /// The scalar `kind`, in every lane if `ty` is a vector.
    pub fn const_splat(&mut self, ty: TypeId, kind: ConstantKind) -> ConstId {
        let scalar = self.constant(self.scalar_type(ty), kind);
        match self[ty].lanes() {
            Some(lanes) => self.const_aggregate(ty, &vec![scalar; lanes as usize]),
            None => scalar,
        }
    }

    /// The zero of any type.
    pub fn const_zero(&mut self, ty: TypeId) -> ConstId {
        self.constant(ty, ConstantKind::Zero)
    }

    /// `undef`
    pub fn const_undef(&mut self, ty: TypeId) -> ConstId {
        self.constant(ty, ConstantKind::Undef)
    }

    /// A struct, array or vector.
    pub fn const_aggregate(&mut self, ty: TypeId, members: &[ConstId]) -> ConstId {
        self.constant(ty, ConstantKind::Aggregate(members.into()))
    }

    /// A constant expression of type `ty`. It is not folded.
    pub fn const_expr(&mut self, ty: TypeId, op: Op, flags: Flags, operands: &[ConstId]) -> ConstId {
        let operands = operands.to_vec();
        self.constant(ty, ConstantKind::Expr(Box::new(ConstExpr { op, flags, operands })))
    }

    /// The address of a global.
    pub fn address_of(&mut self, global: GlobalId) -> ConstId {
        let ty = self.pointer_type(self[global].ty, self[global].address_space);
        self.constant(ty, ConstantKind::Global(global))
    }

    /// A member of a constant struct, array or vector, in whichever form that is held.
    pub fn const_member(&mut self, aggregate: ConstId, index: u64) -> Option<ConstId> {
        let Constant { ty, kind } = &self[aggregate];
        let ty = &self[*ty];
        let member = ty.member(index).filter(|_| Some(index) < ty.member_count())?;
        match kind {
            ConstantKind::Aggregate(members) => members.get(index as usize).copied(),
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {
                Some(self.constant(member, kind.clone()))
            }
            _ => None,
        }
    }

    /// The value of a constant integer, zero-extended.
    pub fn int_value(&self, value: impl Into<Value>) -> Option<u64> {
        match self[value.into().as_const()?].kind {
            ConstantKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a constant integer, sign-extended.
    pub fn signed_value(&self, value: impl Into<Value>) -> Option<i64> {
        let id = value.into().as_const()?;
        Some(sign_extend(self.int_value(id)?, self[self[id].ty].bits()?))
    }

    /// The value of a constant float.
    pub fn float_value(&self, value: impl Into<Value>) -> Option<f64> {
        let constant = &self[value.into().as_const()?];
        let ConstantKind::Float(bits) = constant.kind else {
            return None;
        };
        Some(match constant.ty {
            TypeId::HALF => half::f16::from_bits(bits as u16).to_f64(),
            TypeId::FLOAT => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }

    /// The global whose address `value` is.
    pub fn global_value(&self, value: impl Into<Value>) -> Option<GlobalId> {
        match self[value.into().as_const()?].kind {
            ConstantKind::Global(global) => Some(global),
            _ => None,
        }
    }

    /// Whether `value` is `undef` or `poison`.
    pub fn is_undefined(&self, value: impl Into<Value>) -> bool {
        value.into().as_const().is_some_and(|id| self[id].is_undefined())
    }

    /// The number of constants; every [`ConstId`] is below it.
    pub fn constant_count(&self) -> usize {
        self.constants.items.len()
    }
}
