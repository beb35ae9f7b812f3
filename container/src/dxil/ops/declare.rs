//! Operations in a module: declaring their functions and recognising their calls.

use std::fmt::Write;

use shaderbox_ir::{
    self as ir, AttrKind, AttrListId, GlobalId, Inst, Module, StructName, StructType, Type, TypeId,
};

use super::{Attribute, Op, Overload, ValueType};
use crate::dx::ShaderKind;
use crate::dxil::{ShaderModel, Version};
use crate::{Error, Result};

const PREFIX: &str = "dx.op.";

/// Whether `function` is named as the functions of DXIL operations are.
pub fn is_op_function(module: &Module, function: GlobalId) -> bool {
    module.name_of(function).starts_with(PREFIX.as_bytes())
}

/// The opcode of a `dx.op` call, known to the table or not.
pub fn opcode_of(module: &Module, inst: &Inst) -> Option<u64> {
    inst.callee().filter(|callee| is_op_function(module, *callee))?;
    module.int_value(*inst.operands.first()?)
}

/// Appends the comment that a listing has after a `dx.op` call: `  ; Sin(value)`.
pub fn write_comment(module: &Module, inst: &Inst, out: &mut String) {
    if let Some(op) = Op::of_call(module, inst) {
        out.push_str("  ; ");
        out.push_str(op.summary());
    }
}

impl Op {
    /// The operation that `inst` calls. Its arguments are not checked.
    pub fn of_call(module: &Module, inst: &Inst) -> Option<Self> {
        Self::from_code(opcode_of(module, inst)?)
    }

    /// The operation's function for `overload`, declared as DXC does if the module lacks it.
    ///
    /// Fails, saying why, if the operation is outside its overloads, stages or shader model.
    pub fn declare(
        self,
        module: &mut Module,
        overload: Option<TypeId>,
        model: ShaderModel,
    ) -> Result<GlobalId> {
        self.check_model(model)?;
        self.check_overload(module, overload, model)?;
        let mut name = [PREFIX, self.class()].concat();
        if let Some(overload) = overload {
            name.push('.');
            write_suffix(module, overload, &mut name);
        }
        if let Some(function) = module.find_global(&name) {
            return Ok(function);
        }
        let overload = overload.unwrap_or(TypeId::VOID);
        let result = self.result().in_module(module, overload);
        let mut parameters = vec![TypeId::I32];
        parameters.extend(self.parameter_types().iter().map(|ty| ty.in_module(module, overload)));
        let signature = module.function_type(result, &parameters);
        let kinds = self.attributes(model.dxil_version()).map(Attribute::kind);
        let attrs = module.function_attrs(kinds.chain([AttrKind::NoUnwind]).map(ir::Attribute::Flag));
        Ok(module.declare_function(name, signature, attrs))
    }

    /// The IR that declares the operation for each scalar overload, after the types that it needs.
    pub fn declarations(self) -> Result<String> {
        let mut module = Module::new(ir::Dialect::Dxil);
        let stage = self.stages().next().unwrap_or(ShaderKind::Library);
        let model = ShaderModel::new(
            stage,
            self.removed_in().map_or(Version::NEWEST_DXIL.minor, |removed| removed.minor - 1),
        );
        let (floats, integers) =
            ([TypeId::HALF, TypeId::FLOAT, TypeId::DOUBLE], [TypeId::I16, TypeId::I32, TypeId::I64]);
        let scalars = floats.into_iter().chain([TypeId::I1, TypeId::I8]).chain(integers);
        for overload in scalars.map(Some).chain([None]) {
            if self.check_overload(&module, overload, model).is_ok() {
                self.declare(&mut module, overload, model)?;
            }
        }
        // Attribute groups are left out, since their numbers would clash with a program's own.
        let kinds = self.attributes(model.dxil_version()).map(|attribute| format!(" {attribute:?}"));
        let attributes = kinds.collect::<String>().to_lowercase();
        let text = ir::print(&module).map_err(|error| Error::invalid(error.to_string()))?;
        let line = |line: &str| match line.strip_suffix(" #0") {
            Some(declaration) => Some(format!("{declaration} nounwind{attributes}\n")),
            None => line.starts_with('%').then(|| format!("{line}\n")),
        };
        Ok(text.lines().filter_map(line).collect())
    }

    /// The operation's attributes as today's LLVM spells them on a call: `memory(read)`.
    pub fn call_attributes(self, module: &mut Module, dxil: Version) -> AttrListId {
        let attributes: Vec<_> = self.attributes(dxil).map(|attribute| attribute.modern(module)).collect();
        module.function_attrs(attributes)
    }

    /// Fails, saying why, if the operation has no such overload in `model`.
    pub fn check_overload(self, module: &Module, overload: Option<TypeId>, model: ShaderModel) -> Result<()> {
        let fault = match self.first_minor_with(module, overload) {
            Some(minor) if model.version >= Version::new(6, minor) => return Ok(()),
            Some(minor) => {
                format!("needs shader model 6.{minor}, and the target is {model}; raise the target")
            }
            None if self.overloads().next().is_none() => "does not exist; it has no overloads".into(),
            None => {
                let known: Vec<_> = self.overloads().map(|overload| format!("{overload:?}")).collect();
                format!("does not exist; its overloads are {}", known.join(", ").to_lowercase())
            }
        };
        let mut suffix = String::new();
        write_suffix(module, overload.unwrap_or(TypeId::VOID), &mut suffix);
        Err(Error::invalid(format!("the overload `{suffix}` of the DXIL operation {} {fault}", self.name())))
    }

    /// The minor number of the first shader model that has this overload.
    fn first_minor_with(self, module: &Module, overload: Option<TypeId>) -> Option<u32> {
        let Some(ty) = overload else {
            return self.overloads().next().is_none().then_some(0);
        };
        let scalar = Overload::of(module, module.scalar_type(ty)).filter(|scalar| self.takes(*scalar))?;
        if module[ty].lanes().is_some() {
            return (self.takes(Overload::Vectors) || self.takes(Overload::VectorsOnly)).then_some(9);
        }
        match (self, scalar) {
            _ if self.takes(Overload::VectorsOnly) => None,
            (Self::RawBufferLoad | Self::RawBufferStore, Overload::I64 | Overload::F64) => Some(3),
            (Self::AtomicBinOp | Self::AtomicCompareExchange, Overload::I64) => Some(6),
            (
                Self::Sample | Self::SampleBias | Self::SampleLevel | Self::SampleGrad,
                Overload::I16 | Overload::I32,
            ) => Some(7),
            _ => Some(0),
        }
    }
}

impl Attribute {
    fn kind(self) -> AttrKind {
        match self {
            Self::ReadNone => AttrKind::ReadNone,
            Self::ReadOnly => AttrKind::ReadOnly,
            Self::ArgMemOnly => AttrKind::ArgMemOnly,
            Self::NoDuplicate => AttrKind::NoDuplicate,
            Self::NoReturn => AttrKind::NoReturn,
        }
    }

    fn modern(self, module: &mut Module) -> ir::Attribute {
        let effects = match self {
            Self::ReadNone => "none",
            Self::ReadOnly => "read",
            Self::ArgMemOnly => "argmem: readwrite",
            Self::NoDuplicate | Self::NoReturn => return ir::Attribute::Flag(self.kind()),
        };
        ir::Attribute::Modern(module.intern("memory"), Some(module.intern(effects)))
    }
}

impl Overload {
    fn of(module: &Module, ty: TypeId) -> Option<Self> {
        Some(match &module[ty] {
            Type::Float(16) => Self::F16,
            Type::Float(32) => Self::F32,
            Type::Float(64) => Self::F64,
            Type::Int(1) => Self::I1,
            Type::Int(8) => Self::I8,
            Type::Int(16) => Self::I16,
            Type::Int(32) => Self::I32,
            Type::Int(64) => Self::I64,
            Type::Pointer { pointee, .. } => struct_name(module, (*pointee)?).and(Some(Self::Pointer))?,
            _ => struct_name(module, ty).and(Some(Self::Object))?,
        })
    }
}

/// The name of a named struct.
pub(in crate::dxil) fn struct_name(module: &Module, ty: TypeId) -> Option<&[u8]> {
    match module[ty] {
        Type::Struct(StructType { name: StructName::Named(name), .. }) => Some(&module[name]),
        _ => None,
    }
}

/// Appends an overload as the names of functions and types have it: `f32`, `v8i16`.
fn write_suffix(module: &Module, ty: TypeId, out: &mut String) {
    if let Some(lanes) = module[ty].lanes() {
        _ = write!(out, "v{lanes}");
    }
    let scalar = module.scalar_type(ty);
    _ = match module[scalar] {
        Type::Float(bits) => write!(out, "f{bits}"),
        Type::Int(bits) => write!(out, "i{bits}"),
        Type::Void => write!(out, "void"),
        ref other => {
            let name = struct_name(module, other.pointee().unwrap_or(scalar)).unwrap_or(b"unnamed");
            write!(out, "{}", String::from_utf8_lossy(name))
        }
    };
}

impl ValueType {
    /// The type in `module`, where `overload` stands for `T`. 16-bit types are taken as native.
    pub fn in_module(self, module: &mut Module, overload: TypeId) -> TypeId {
        const I32: TypeId = TypeId::I32;
        // Typed whatever the module's dialect, so that these types need no conversion to DXIL's.
        let mut pointer_to = |ty| module.intern_type(Type::Pointer { pointee: Some(ty), space: 0 });
        let (name, fields): (_, &[TypeId]) = match self {
            Self::Void => return TypeId::VOID,
            Self::I1 => return TypeId::I1,
            Self::I8 => return TypeId::I8,
            Self::I16 => return TypeId::I16,
            Self::I32 => return I32,
            Self::I64 => return TypeId::I64,
            Self::F16 => return TypeId::HALF,
            Self::F32 => return TypeId::FLOAT,
            Self::F64 => return TypeId::DOUBLE,
            Self::F32Pointer => return pointer_to(TypeId::FLOAT),
            Self::T => return overload,
            Self::Lane => return module.scalar_type(overload),
            Self::I1PerLane => return module.shaped_like(overload, TypeId::I1),
            Self::I32PerLane => return module.shaped_like(overload, I32),
            Self::ResRet | Self::CBufRet | Self::FourT => return self.overloaded_struct(module, overload),
            Self::TwoI32 => ("twoi32", &[I32; 2]),
            Self::FourI32 => ("fouri32", &[I32; 4]),
            Self::I32Carry => ("i32c", &[I32, TypeId::I1]),
            Self::SplitDouble => ("splitdouble", &[I32; 2]),
            Self::Dimensions => ("Dimensions", &[I32; 4]),
            Self::SamplePos => ("SamplePos", &[TypeId::FLOAT; 2]),
            Self::ResBind => ("ResBind", &[I32, I32, I32, TypeId::I8]),
            Self::ResourceProperties => ("ResourceProperties", &[I32; 2]),
            Self::NodeInfo => ("NodeInfo", &[I32; 2]),
            Self::NodeRecordInfo => ("NodeRecordInfo", &[I32; 2]),
            Self::Handle => ("Handle", &[pointer_to(TypeId::I8)]),
            Self::HitObject => ("HitObject", &[pointer_to(TypeId::I8)]),
            Self::NodeHandle => ("NodeHandle", &[pointer_to(TypeId::I8)]),
            Self::NodeRecordHandle => ("NodeRecordHandle", &[pointer_to(TypeId::I8)]),
        };
        dx_struct(module, name, fields)
    }

    fn overloaded_struct(self, module: &mut Module, ty: TypeId) -> TypeId {
        let mut suffix = String::new();
        write_suffix(module, ty, &mut suffix);
        let (name, fields) = match (self, module[ty].bits()) {
            (Self::ResRet, None) => (format!("ResRet.{suffix}"), vec![ty, TypeId::I32]),
            (Self::ResRet, _) => (format!("ResRet.{suffix}"), vec![ty, ty, ty, ty, TypeId::I32]),
            (Self::CBufRet, Some(16)) => (format!("CBufRet.{suffix}.8"), vec![ty; 8]),
            (Self::CBufRet, Some(64)) => (format!("CBufRet.{suffix}"), vec![ty; 2]),
            (Self::CBufRet, _) => (format!("CBufRet.{suffix}"), vec![ty; 4]),
            _ => (format!("four{suffix}"), vec![ty; 4]),
        };
        dx_struct(module, &name, &fields)
    }
}

/// `%dx.types.NAME`: the module's own if it has one.
fn dx_struct(module: &mut Module, name: &str, fields: &[TypeId]) -> TypeId {
    let name = ["dx.types.", name].concat();
    // The search goes backward because these types are mostly newer than the input's.
    let mut types = (0..module.type_count()).rev().map(TypeId::new);
    let existing = types.find(|ty| struct_name(module, *ty) == Some(name.as_bytes()));
    existing.unwrap_or_else(|| module.named_struct(name, fields))
}
