//! What all passes know of a module, and what they have found wrong with it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderbox_container::dx::Part;
use shaderbox_container::dxil::Packing;
use shaderbox_ir::{DataLayout, GlobalId, Inst, Module, Table, Type, TypeId};

use crate::hlsl::{Intrinsic, Overload, Placement, Rule, Shape};
use crate::{Error, Result, Target, passes};

/// What holds for a module through all passes.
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
    /// What has been worked out once.
    pub caches: Caches,
    /// The parts of a DXIL container that the last pass derived from the module.
    pub parts: RefCell<Vec<Part>>,
    /// What may be wrong, but does not stop the work.
    pub warnings: RefCell<Vec<Error>>,
    refusal: OnceCell<Error>,
}

/// Answers that many instructions ask for.
#[derive(Default)]
pub struct Caches {
    pub shapes: RefCell<Table<TypeId, Option<Rc<Shape>>>>,
    pub placements: RefCell<FxHashMap<(TypeId, Rule), Rc<Placement>>>,
    pub declarations: RefCell<FxHashMap<Overload, GlobalId>>,
    intrinsics: RefCell<Table<GlobalId, Option<Option<Intrinsic>>>>,
}

impl Context {
    pub fn new(target: Target, module: &Module) -> Self {
        Self {
            target,
            has_16_bit_types: module_flag(module, "dx.nativelowprec") || has_16_bit_data(module),
            is_from_clang_22: is_from_clang_22(module),
            layout: DataLayout::of(module),
            packing: Packing::default(),
            caches: Caches::default(),
            parts: RefCell::default(),
            warnings: RefCell::default(),
            refusal: OnceCell::new(),
        }
    }

    /// The intrinsic that `inst` calls.
    #[inline]
    pub fn intrinsic(&self, module: &Module, inst: &Inst) -> Option<Intrinsic> {
        self.intrinsic_named(module, inst.callee()?)
    }

    fn intrinsic_named(&self, module: &Module, callee: GlobalId) -> Option<Intrinsic> {
        let mut known = self.caches.intrinsics.borrow_mut();
        *known.entry(callee).get_or_insert_with(|| Intrinsic::of(module, callee))
    }

    /// Whether `ty` is an integer that the targets cannot compute in.
    pub fn is_odd_integer(&self, module: &Module, ty: TypeId) -> bool {
        passes::odd_bits(module, ty, self.has_16_bit_types).is_some()
    }

    /// Notes a fault that lets the passes go on, but forbids writing a binary. The first one counts.
    pub fn refuse_binary(&self, error: Error) {
        self.refusal.get_or_init(|| error);
    }

    /// Fails with what [`Self::refuse_binary`] noted.
    pub fn allow_binary(&self) -> Result<()> {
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
pub fn module_flag(module: &Module, name: &str) -> bool {
    module.named_nodes("llvm.module.flags").iter().any(|&flag| match *module[flag].operands() {
        [_, Some(key), Some(value)] => {
            module.md_as_string(key) == Some(name.as_bytes()) && module.md_as_int(value) > Some(0)
        }
        _ => false,
    })
}
