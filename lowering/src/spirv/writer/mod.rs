//! Writes legal IR as SPIR-V.
//!
//! Pointers and handles have no id of their own. Each access makes its chain anew, in its own
//! block, so no pointer or image ever flows between blocks.

mod access;
mod atomics;
mod calls;
mod function;
mod inputs;
mod operators;
mod requirements;
mod resources;
mod types;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderbox_container::dxil::ResourceMap;
use shaderbox_container::spirv::{
    self, AddressingModel, Builder, BuiltIn, Capability, ExecutionMode, ExecutionModel, Id, MemoryModel, Op,
    Section, StorageClass, Version,
};
use shaderbox_ir::{BlockId, Body, ConstId, GlobalId, InstId, Module, Table, TypeId, Value};
use smallvec::SmallVec;

use self::access::Place;
use self::types::Shape;
use super::handles::{Descriptor, is_interface};
use super::memory::{Layouts, Node};
use super::structure::structurize;
use crate::context::Context;
use crate::hlsl::{EntryPoint, Quads, entry_points};
use crate::limits::{MAX_NAME_BYTES, MAX_SPIRV_IDS};
use crate::{Error, Result};

type Ids = SmallVec<[Id; 6]>;

/// The module for IR that has been through all passes.
pub(crate) fn write(cx: &Context, mut module: Module) -> Result<spirv::Module<'static>> {
    let version = requirements::version_for(cx.target)?;
    let mut entries = Vec::new();
    for entry in entry_points(&module)? {
        let constructs = module.edit_body(entry.function, |module, body| structurize(cx, module, body));
        entries.push((entry, constructs.transpose()?.unwrap_or_default()));
    }
    let resources = ResourceMap::of(&module)?;
    let layouts = lay_out(cx, &mut module, &resources);
    let mut shared = Shared::default();
    shared.out.push(
        Section::MemoryModel,
        Op::MemoryModel,
        &[&[AddressingModel::Logical.0, MemoryModel::GLSL450.0]],
    );
    for (entry, constructs) in entries {
        let Some(body) = module[entry.function].body() else { continue };
        let mut writer = Writer {
            cx,
            module: &module,
            version,
            resources: &resources,
            layouts: &layouts,
            shared: &mut shared,
            entry,
            body,
            function: 0,
            results: Table::filled(body.inst_count(), None),
            labels: Table::filled(body.block_count(), 0),
            locals: FxHashMap::default(),
            interface: BTreeSet::new(),
            quads: None,
            descriptors: FxHashMap::default(),
            line: module[entry.function].line,
        };
        writer.function(&constructs)?;
        writer.entry_point()?;
    }
    let written = shared.out.finish(version).map_err(|fault| Error::limit(0, fault.message()))?;
    if written.bound > MAX_SPIRV_IDS {
        return Err(Error::limit(
            0,
            format!("the shader needs over {MAX_SPIRV_IDS} ids, Vulkan's limit; split it"),
        ));
    }
    Ok(written)
}

/// The layout of each buffer and interface variable, by its type. A fault counts only if that is used.
type Contents = FxHashMap<TypeId, Result<Rc<Node>>>;

fn lay_out(cx: &Context, module: &mut Module, resources: &ResourceMap) -> Contents {
    let is_buffer = |&ty: &TypeId| matches!(Descriptor::of(module, ty, 0), Ok(Descriptor::Buffer { .. }));
    let buffers = resources.bindings().iter().filter_map(|binding| binding.handle_type).filter(is_buffer);
    let variables = module.variables().map(|id| &module[id]).filter(|variable| is_interface(variable));
    let types: Vec<_> = buffers.chain(variables.map(|variable| variable.ty)).collect();
    let mut layouts = Layouts::new(cx);
    types.into_iter().map(|ty| (ty, layouts.of(module, ty, 0))).collect()
}

/// What a global variable of the output stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum VariableKey {
    Global(GlobalId),
    BuiltIn(BuiltIn),
    Resource { set: u32, binding: u32, size: u32, ty: TypeId },
}

/// What all entry points share.
#[derive(Default)]
struct Shared {
    out: Builder,
    types: Table<TypeId, Option<Id>>,
    /// These repeat what `out` interns, since nearly every instruction asks for one.
    shapes: FxHashMap<Shape, Id>,
    pointer_types: FxHashMap<(StorageClass, Id), Id>,
    constants: Table<ConstId, Option<Id>>,
    /// The 32-bit integers, which are most constants.
    words: FxHashMap<u32, Id>,
    /// The types with offsets and strides.
    laid_out: FxHashMap<*const Node, Id>,
    /// The `Block` for each type of handle, and for the push constants.
    blocks: FxHashMap<TypeId, Id>,
    variables: FxHashMap<VariableKey, Id>,
    spec_constants: FxHashMap<(u32, ConstId), Id>,
    extended_set: Option<Id>,
}

/// Writes one entry point.
struct Writer<'a> {
    cx: &'a Context,
    module: &'a Module,
    version: Version,
    resources: &'a ResourceMap,
    layouts: &'a Contents,
    shared: &'a mut Shared,
    entry: EntryPoint,
    body: &'a Body,
    function: Id,
    results: Table<InstId, Option<Id>>,
    labels: Table<BlockId, Id>,
    locals: FxHashMap<InstId, Id>,
    /// The global variables that the function uses.
    interface: BTreeSet<(Id, StorageClass)>,
    /// The way to each descriptor that is the same for all lanes, by its handle.
    descriptors: FxHashMap<Value, (Place, Descriptor, Id)>,
    /// How the threads are grouped, if the function takes derivatives.
    quads: Option<Quads>,
    /// The line of the instruction being written.
    line: u32,
}

impl Writer<'_> {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::unsupported(self.line, message)
    }

    /// Appends an instruction whose result is a scalar or a vector.
    fn emit(&mut self, op: Op, shape: impl Into<Shape>, operands: &[u32]) -> Id {
        let ty = self.shape_type(shape);
        self.emit_typed(op, ty, operands)
    }

    fn emit_typed(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.shared.out.define(Section::Functions, op, Some(ty), operands)
    }

    /// Appends an instruction that has no result.
    fn statement(&mut self, op: Op, operands: &[u32]) {
        self.shared.out.push(Section::Functions, op, &[operands]);
    }

    fn name(&mut self, id: Id, name: &[u8]) {
        let name = &name[..name.len().min(MAX_NAME_BYTES)];
        match name.is_ascii() {
            true => self.shared.out.name(id, name),
            false => self.shared.out.name(id, String::from_utf8_lossy(name).as_bytes()),
        }
    }

    fn value(&mut self, value: Value) -> Result<Id> {
        match value {
            Value::Const(constant) => self.constant(constant),
            _ => value.as_inst().and_then(|inst| self.results[inst]).ok_or_else(|| {
                self.error("a pointer or a handle is used as a value, which Vulkan forbids; use an index")
            }),
        }
    }

    fn values(&mut self, values: &[Value]) -> Result<Ids> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn shape_of(&self, value: Value) -> Result<Shape> {
        self.shape(self.body.type_of(self.module, value))
    }

    /// The global variable for `key`, made at its first use.
    fn variable(
        &mut self,
        key: VariableKey,
        class: StorageClass,
        make: impl FnOnce(&mut Self) -> Result<Id>,
    ) -> Result<Id> {
        let id = match self.shared.variables.get(&key) {
            Some(&id) => id,
            None => make(self)?,
        };
        self.shared.variables.insert(key, id);
        self.interface.insert((id, class));
        Ok(id)
    }

    fn declare_variable(&mut self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Id {
        let (pointer, id) = (self.pointer_type(class, ty), self.shared.out.id());
        self.shared.out.push(
            Section::Variables,
            Op::Variable,
            &[&[pointer, id, class.0], initializer.as_slice()],
        );
        id
    }

    fn entry_point(&mut self) -> Result<()> {
        let global = &self.module[self.entry.function];
        self.line = global.line;
        self.require(Capability::Shader);
        if self.interface.iter().filter(|(_, class)| *class == StorageClass::PushConstant).count() > 1 {
            return Err(self.error("Vulkan allows one block of push constants; put them all in one struct"));
        }
        // Before SPIR-V 1.4 the list has inputs and outputs only.
        let listed = self
            .interface
            .iter()
            .filter(|(_, class)| self.version.minor >= 4 || *class == StorageClass::Input);
        let interface: Vec<_> = listed.map(|&(id, _)| id).collect();
        let name = Builder::string(self.module.bytes(global.name));
        let operands = [&[ExecutionModel::GLCompute.0, self.function], &name[..], &interface];
        self.shared.out.push(Section::EntryPoints, Op::EntryPoint, &operands);

        let threads = self.entry.threads;
        self.mode(ExecutionMode::LocalSize, &threads);
        let attributes = self.module[global.attrs()].function;
        if self.module.string_attr(attributes, "enable-maximal-reconvergence") == Some(b"true") {
            self.shared.out.extension("SPV_KHR_maximal_reconvergence");
            self.mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        if let Some(quads) = self.quads {
            self.group_derivatives(quads);
        }
        Ok(())
    }

    fn group_derivatives(&mut self, quads: Quads) {
        let (capability, mode) = match quads {
            Quads::Linear => {
                (Capability::ComputeDerivativeGroupLinearKHR, ExecutionMode::DerivativeGroupLinearKHR)
            }
            Quads::Square => {
                (Capability::ComputeDerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupQuadsKHR)
            }
        };
        self.require(capability);
        self.mode(mode, &[]);
    }

    fn mode(&mut self, mode: ExecutionMode, parameters: &[u32]) {
        self.shared.out.push(
            Section::ExecutionModes,
            Op::ExecutionMode,
            &[&[self.function, mode.0], parameters],
        );
    }
}
