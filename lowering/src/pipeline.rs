//! Named passes, and what they work on.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use shaderbox_container::dx::Part;
use shaderbox_container::dxil::Packing;
use shaderbox_ir::{Body, DataLayout, GlobalId, Inst, Module, Table, Type, TypeId};

use crate::hlsl::{Intrinsic, Shape};
use crate::{Error, Result, Target};

/// One step of the lowering.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// What [`Options::stop_after`](crate::Options::stop_after) calls it.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(crate) run: Run,
}

/// The code of a pass.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Run {
    /// Runs once.
    Module(fn(&Context, &mut Module) -> Result<()>),
    /// Runs on each defined function.
    Bodies(fn(&Context, &mut Module, &mut Body) -> Result<()>),
}

impl Pass {
    pub(crate) fn apply(&self, cx: &Context, module: &mut Module) -> Result<()> {
        match self.run {
            Run::Module(run) => run(cx, module),
            Run::Bodies(run) => module.edit_bodies(|module, body| run(cx, module, body)),
        }
    }
}

/// What holds for a module through all passes.
#[derive(Debug)]
pub struct Context {
    /// What the module is lowered to.
    pub target: Target,
    /// Whether `half` and `i16` were enabled in the source.
    pub has_16_bit_types: bool,
    /// Whether `!llvm.ident` names clang 22, whose constant buffers need mending.
    pub is_from_clang_22: bool,
    /// The layout by which the IR's byte offsets were computed.
    pub layout: DataLayout,
    /// The layout of structured buffers.
    pub packing: Packing,
    pub(crate) shapes: RefCell<Table<TypeId, Option<Rc<Shape>>>>,
    intrinsics: RefCell<Table<GlobalId, Option<Option<Intrinsic>>>>,
    /// The parts of a DXIL container that the last pass derived from the module.
    pub(crate) parts: RefCell<Vec<Part>>,
    refusal: OnceCell<Error>,
}

impl Context {
    pub(crate) fn new(target: Target, module: &Module) -> Self {
        Self {
            target,
            has_16_bit_types: module_flag(module, "dx.nativelowprec") || has_16_bit_data(module),
            is_from_clang_22: is_from_clang_22(module),
            layout: DataLayout::of(module),
            packing: Packing::default(),
            shapes: RefCell::default(),
            intrinsics: RefCell::default(),
            parts: RefCell::default(),
            refusal: OnceCell::new(),
        }
    }

    /// The intrinsic that `inst` calls.
    #[inline]
    pub fn intrinsic(&self, module: &Module, inst: &Inst) -> Option<Intrinsic> {
        let callee = inst.callee()?;
        *self.intrinsics.borrow_mut().entry(callee).get_or_insert_with(|| Intrinsic::of(module, callee))
    }

    /// Notes a fault that lets the passes go on, but forbids writing a binary. The first one counts.
    pub fn refuse_binary(&self, error: Error) {
        self.refusal.get_or_init(|| error);
    }

    /// Fails with what [`Self::refuse_binary`] noted.
    pub(crate) fn allow_binary(&self) -> Result<()> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }
}

fn is_from_clang_22(module: &Module) -> bool {
    let nodes = module.named_nodes("llvm.ident").iter();
    let mut names = nodes.filter_map(|&node| module.md_as_string((*module[node].operands().first()?)?));
    names.any(|name| String::from_utf8_lossy(name).contains("clang version 22."))
}

/// The optimiser narrows arithmetic to `i16` by itself, but makes no `half` and no buffer of `i16`.
fn has_16_bit_data(module: &Module) -> bool {
    let types = || (0..module.type_count()).map(|index| &module[TypeId::new(index)]);
    let handles = types().filter(|ty| matches!(ty, Type::Target(_)));
    let (mut pending, mut in_buffers) =
        (Vec::from_iter(handles.flat_map(Type::children)), FxHashSet::default());
    while let Some(ty) = pending.pop() {
        if in_buffers.insert(ty) {
            pending.extend(module[ty].children());
        }
    }
    in_buffers.contains(&TypeId::I16) || types().flat_map(Type::children).any(|child| child == TypeId::HALF)
}

/// Whether `!llvm.module.flags` sets `name`.
pub(crate) fn module_flag(module: &Module, name: &str) -> bool {
    module.named_nodes("llvm.module.flags").iter().any(|&flag| match *module[flag].operands() {
        [_, Some(key), Some(value)] => {
            module.md_as_string(key) == Some(name.as_bytes()) && module.md_as_int(value) > Some(0)
        }
        _ => false,
    })
}
