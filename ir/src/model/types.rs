//! Types.

use super::handle::handle;
use super::intern::Interner;
use super::{Module, Symbol, Value};

handle! {
    /// An interned type: equal handles are equal types. `module[ty]` gives the [`Type`].
    TypeId
}

/// A type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `void`
    Void,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// `token`
    Token,
    /// `half`, `float` or `double`, by width in bits.
    Float(u32),
    /// `iN`, by width in bits.
    Int(u32),
    /// `T*`, or `ptr`.
    Pointer {
        /// What it points to; `None` for an opaque pointer.
        pointee: Option<TypeId>,
        /// The address space.
        space: u32,
    },
    /// `[N x T]`, as element and length.
    Array(TypeId, u64),
    /// `<N x T>`, as element and lanes.
    Vector(TypeId, u32),
    /// `{ T, U }`, or a named struct.
    Struct(StructType),
    /// `T (U, V)`
    Function(FunctionType),
    /// `target("name", T, 1)`
    Target(TargetType),
}

/// What sets a struct apart from others with the same fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StructName {
    /// Nothing: `{ T, U }`.
    Literal,
    /// Its identity alone: `%0`.
    Numbered,
    /// `%name`
    Named(Symbol),
}

/// A struct type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    /// Its name.
    pub name: StructName,
    /// The types of its fields.
    pub fields: Vec<TypeId>,
    /// `<{ }>`: no padding between fields.
    pub packed: bool,
    /// `type opaque`: the fields are not known.
    pub opaque: bool,
}

/// A function's signature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    /// What it returns.
    pub result: TypeId,
    /// What it takes.
    pub params: Vec<TypeId>,
    /// Whether it takes more: `...`.
    pub variadic: bool,
}

/// A target extension type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    /// Its name, such as `dx.TypedBuffer`.
    pub name: Symbol,
    /// Its type parameters.
    pub types: Vec<TypeId>,
    /// Its integer parameters.
    pub ints: Vec<u32>,
}

macro_rules! common_types {
    ($($index:literal $name:ident $text:literal $ty:expr;)*) => {
        impl TypeId {
            $(#[doc = concat!("`", $text, "`, in every module.")] pub const $name: Self = Self::new($index);)*
        }

        pub(super) fn common_types() -> Interner<TypeId, Type> {
            Interner::starting_with([$($ty),*])
        }
    };
}

common_types! {
    0 VOID "void" Type::Void;
    1 LABEL "label" Type::Label;
    2 METADATA "metadata" Type::Metadata;
    3 TOKEN "token" Type::Token;
    4 HALF "half" Type::Float(16);
    5 FLOAT "float" Type::Float(32);
    6 DOUBLE "double" Type::Float(64);
    7 I1 "i1" Type::Int(1);
    8 I8 "i8" Type::Int(8);
    9 I16 "i16" Type::Int(16);
    10 I32 "i32" Type::Int(32);
    11 I64 "i64" Type::Int(64);
    12 PTR "ptr" Type::Pointer { pointee: None, space: 0 };
}

impl Type {
    /// Whether it is an integer.
    pub fn is_int(&self) -> bool {
        matches!(self, Self::Int(_))
    }

    /// Whether it is `half`, `float` or `double`.
    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Whether it is a pointer.
    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer { .. })
    }

    /// Whether it is a struct or an array.
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Struct(_) | Self::Array(..))
    }

    /// Whether it is a struct that differs from others with the same fields.
    pub fn has_identity(&self) -> bool {
        matches!(self, Self::Struct(body) if body.name != StructName::Literal)
    }

    /// The width of an integer or float.
    pub fn bits(&self) -> Option<u32> {
        match *self {
            Self::Int(bits) | Self::Float(bits) => Some(bits),
            _ => None,
        }
    }

    /// The lanes of a vector.
    pub fn lanes(&self) -> Option<u32> {
        match *self {
            Self::Vector(_, lanes) => Some(lanes),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    pub fn pointee(&self) -> Option<TypeId> {
        match *self {
            Self::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// The address space of a pointer.
    pub fn address_space(&self) -> Option<u32> {
        match *self {
            Self::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// The signature, if this is a function type.
    pub fn as_function(&self) -> Option<&FunctionType> {
        match self {
            Self::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// The number of members of a struct, array or vector.
    pub fn member_count(&self) -> Option<u64> {
        match self {
            Self::Struct(ty) => Some(ty.fields.len() as u64),
            Self::Array(_, len) => Some(*len),
            Self::Vector(_, lanes) => Some(u64::from(*lanes)),
            _ => None,
        }
    }

    /// The type of a member. The index of an array or vector is not checked.
    pub fn member(&self, index: u64) -> Option<TypeId> {
        match self {
            Self::Struct(ty) => ty.fields.get(usize::try_from(index).ok()?).copied(),
            Self::Array(element, _) | Self::Vector(element, _) => Some(*element),
            _ => None,
        }
    }

    /// The types that this one is made of; a function's result comes first.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, rest): (_, &[TypeId]) = match self {
            Self::Pointer { pointee, .. } => (*pointee, &[]),
            Self::Array(element, _) | Self::Vector(element, _) => (Some(*element), &[]),
            Self::Struct(ty) => (None, &ty.fields),
            Self::Function(ty) => (Some(ty.result), &ty.params),
            Self::Target(ty) => (None, &ty.types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

impl Module {
    /// The handle of `ty`. A struct that is not literal gets a new one each time.
    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        if ty.has_identity() { self.types.items.push(ty) } else { self.types.intern(ty) }
    }

    /// A new opaque struct, which [`Self::define_struct`] can complete.
    pub fn declare_struct(&mut self, name: StructName) -> TypeId {
        let body = StructType { name, fields: Vec::new(), packed: false, opaque: true };
        self.types.items.push(Type::Struct(body))
    }

    /// Gives a struct from [`Self::declare_struct`] its name and fields.
    pub fn define_struct(&mut self, ty: TypeId, body: StructType) {
        self.types.items[ty] = Type::Struct(body);
    }

    /// `%name = type { fields }`; the same type for the same name and fields.
    pub fn named_struct(&mut self, name: impl AsRef<[u8]>, fields: &[TypeId]) -> TypeId {
        let name = StructName::Named(self.intern(name));
        self.struct_of(name, fields)
    }

    /// `{ fields }`
    pub fn struct_type(&mut self, fields: &[TypeId]) -> TypeId {
        self.struct_of(StructName::Literal, fields)
    }

    fn struct_of(&mut self, name: StructName, fields: &[TypeId]) -> TypeId {
        let fields = fields.to_vec();
        self.types.intern(Type::Struct(StructType { name, fields, packed: false, opaque: false }))
    }

    /// `iN`
    pub fn int_type(&mut self, bits: u32) -> TypeId {
        self.intern_type(Type::Int(bits))
    }

    /// `[len x element]`
    pub fn array_type(&mut self, element: TypeId, len: u64) -> TypeId {
        self.intern_type(Type::Array(element, len))
    }

    /// `<lanes x element>`
    pub fn vector_type(&mut self, element: TypeId, lanes: u32) -> TypeId {
        self.intern_type(Type::Vector(element, lanes))
    }

    /// A pointer to `pointee`: opaque if [`Self::opaque_pointers`] is set, else typed.
    pub fn pointer_type(&mut self, pointee: TypeId, space: u32) -> TypeId {
        let pointee = (!self.opaque_pointers).then_some(pointee);
        self.intern_type(Type::Pointer { pointee, space })
    }

    /// `result (params)`
    pub fn function_type(&mut self, result: TypeId, params: &[TypeId]) -> TypeId {
        let params = params.to_vec();
        self.intern_type(Type::Function(FunctionType { result, params, variadic: false }))
    }

    /// The element of a vector; any other type itself.
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector(element, _) => element,
            _ => ty,
        }
    }

    /// `scalar`, in a vector of as many lanes as `shape` if that is one.
    pub fn shaped_like(&mut self, shape: TypeId, scalar: TypeId) -> TypeId {
        match self[shape].lanes() {
            Some(lanes) => self.vector_type(scalar, lanes),
            None => scalar,
        }
    }

    /// The type that `extractvalue` finds at `path`, if the path is within the aggregate.
    pub fn type_at(&self, aggregate: TypeId, path: &[u32]) -> Option<TypeId> {
        path.iter().try_fold(aggregate, |ty, &index| {
            let (ty, index) = (&self[ty], u64::from(index));
            (ty.is_aggregate() && Some(index) < ty.member_count()).then(|| ty.member(index))?
        })
    }

    /// The type that `getelementptr` reaches in `source`, if the indices fit it.
    pub fn indexed_type(&self, source: TypeId, indices: &[impl Into<Value> + Copy]) -> Option<TypeId> {
        indices.iter().skip(1).try_fold(source, |ty, &index| match &self[ty] {
            ty @ Type::Struct(_) => ty.member(self.int_value(index)?),
            ty => ty.member(0),
        })
    }

    /// The type of a `getelementptr` on a pointer of type `base`, if the indices fit.
    pub fn gep_type(
        &mut self,
        source: TypeId,
        base: TypeId,
        indices: &[impl Into<Value> + Copy],
    ) -> Option<TypeId> {
        let Type::Pointer { pointee, space } = self[base] else {
            return None;
        };
        let reached = self.indexed_type(source, indices)?;
        Some(self.intern_type(Type::Pointer { pointee: pointee.and(Some(reached)), space }))
    }

    /// The number of types; every [`TypeId`] is below it.
    pub fn type_count(&self) -> usize {
        self.types.items.len()
    }
}
