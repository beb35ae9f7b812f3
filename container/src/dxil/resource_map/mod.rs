//! Which resources a module binds, which handles stand for them, and how each is used.
//!
//! One analysis serves compiled DXIL, a front end's IR for DirectX or Vulkan, and every mixture
//! that a lowering passes through. It keeps no state in the module, so it can be run again after
//! any pass.

mod callee;
mod declare;
mod flow;
mod gather;
mod handle_type;
mod print;
#[cfg(test)]
mod tests;

use std::ops::BitOrAssign;
use std::sync::OnceLock;

use shaderbox_ir::{GlobalId, InstId, Module, TypeId, Value};

use self::flow::{Flow, Label};
pub(super) use self::gather::integer_members;
pub use self::gather::resource_name;
use super::{Resource, overlaps};
use crate::Result;
use crate::dx::{ResourceClass, ResourceKind};
use crate::value::wire_flags;

wire_flags! {
    /// What a program does with a resource. Asking for its size is none of these.
    pub struct Access(u8) { Read = 0, Written = 1, Atomic = 2, Atomic64 = 3, Counter = 4 }
}

impl BitOrAssign for Access {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// An instruction of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The function that holds it.
    pub function: GlobalId,
    /// The instruction.
    pub inst: InstId,
}

/// A resource, with what the code adds to its record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    /// Its record. For a front end's handles, counters and 64-bit atomics come from the uses.
    pub resource: Resource,
    /// The target extension type of its handles, while the module has such.
    pub handle_type: Option<TypeId>,
    /// How it is used.
    pub access: Access,
    /// For the buffer in which Vulkan keeps a counter: the binding that it counts for.
    pub counter_of: Option<usize>,
}

/// A call that makes a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    /// The call.
    pub site: Site,
    /// Its binding, unless that is not constant or no resource's.
    pub binding: Option<usize>,
}

/// What a handle, or a pointer into a resource, may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nothing that the map knows: a descriptor heap, a parameter, a variable binding.
    Unknown,
    /// This binding.
    Binding(usize),
    /// Either of these two bindings, or perhaps more.
    Several(usize, usize),
}

/// A call that takes a handle, other than to annotate or cast it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The call.
    pub site: Site,
    /// The argument that is the handle.
    pub handle: Value,
}

/// The resources of a module. Bindings are named by their index in [`Self::bindings`].
#[derive(Clone, Debug)]
pub struct ResourceMap {
    bindings: Vec<Binding>,
    handles: Vec<Handle>,
    uses: Vec<Use>,
    flow: Flow,
    binding_labels: Vec<Label>,
    /// Few callers ask for these.
    handle_labels: OnceLock<Vec<Label>>,
}

impl ResourceMap {
    /// Analyses `module`, in time near linear in its size.
    ///
    /// Fails if `!dx.resources` is malformed, or if an implicit binding finds no room.
    pub fn of(module: &Module) -> Result<Self> {
        let scan = flow::scan(module);
        let (bindings, handles) = gather::gather(module, &scan.makers)?;
        let flow = scan.flow;

        let symbols = bindings.iter().enumerate().filter_map(|(index, binding)| {
            Some((Flow::constant_node(module, binding.resource.symbol?)?, index))
        });
        let calls = handles.iter().filter_map(|handle| Some((flow.site_node(handle.site), handle.binding?)));
        let sources: Vec<_> = symbols.chain(calls).collect();
        let mut map = Self {
            binding_labels: flow.spread_labels(sources.iter().copied()),
            handle_labels: OnceLock::new(),
            bindings,
            handles,
            uses: scan.uses,
            flow,
        };
        let accesses = map.flow.gather_accesses(&scan.accesses);
        for (node, binding) in sources {
            map.bindings[binding].access |= accesses[node];
        }
        map.follow_handles(module);
        map.bindings.iter_mut().for_each(Binding::record_uses);
        Ok(map)
    }

    /// Completes what depends on where a call's own argument comes from: the binding of a
    /// library's handle, and the buffer of a counter.
    fn follow_handles(&mut self, module: &Module) {
        for index in 0..self.handles.len() {
            let Handle { site, binding } = self.handles[index];
            self.handles[index].binding = self.binding_of(site.function, site.inst.into());
            let call = site.instruction(module);
            let owner = call.operands.first().and_then(|handle| self.binding_of(site.function, *handle));
            if let (Some(counter), Some(owner)) = (binding, owner)
                && self.bindings[counter].counter_of.replace(owner).is_none()
            {
                let Resource { size, ref name, .. } = self.bindings[owner].resource;
                let name = [name, b".counter".as_slice()].concat().as_slice().into();
                let counted = self.bindings[counter].access;
                self.bindings[owner].access |= counted;
                let resource = &mut self.bindings[counter].resource;
                (resource.size, resource.name) = (size, name);
            }
        }
    }

    /// The bindings: shader resource views, unordered access views, constant buffers, samplers.
    /// Within a class they are as `!dx.resources` has them, and else by space and register.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// Corrects the size of a binding's constant buffer, which a front end's type may misstate.
    pub fn set_byte_size(&mut self, binding: usize, size: u32) {
        self.bindings[binding].resource.byte_size = size;
    }

    /// The calls that make a handle from a binding, in the module's order.
    pub fn handles(&self) -> &[Handle] {
        &self.handles
    }

    /// The calls that take a handle, in the module's order, once for each handle.
    pub fn uses(&self) -> &[Use] {
        &self.uses
    }

    /// What an instruction's result stands for, through phis, selects, annotations, stores and
    /// pointer arithmetic. Instructions that are newer than the map are unknown.
    pub fn origin(&self, function: GlobalId, value: Value) -> Origin {
        match self.label(&self.binding_labels, function, value) {
            Label::None => Origin::Unknown,
            Label::One(binding) => Origin::Binding(binding as usize),
            Label::Several(first, second) => Origin::Several(first as usize, second as usize),
        }
    }

    /// The one binding that `value` stands for.
    pub fn binding_of(&self, function: GlobalId, value: Value) -> Option<usize> {
        self.label(&self.binding_labels, function, value).one()
    }

    /// The one call that made the handle which `value` is, or points into.
    pub fn handle_of(&self, function: GlobalId, value: Value) -> Option<Handle> {
        let made =
            self.handles.iter().enumerate().map(|(index, handle)| (self.flow.site_node(handle.site), index));
        self.label(self.handle_labels.get_or_init(|| self.flow.spread_labels(made)), function, value)
            .one()
            .map(|index| self.handles[index])
    }

    fn label(&self, labels: &[Label], function: GlobalId, value: Value) -> Label {
        let node = value.as_inst().and_then(|inst| self.flow.known_node(Site { function, inst }));
        node.map_or(Label::None, |node| labels[node])
    }

    /// Pairs of bindings that share a DirectX register. Each that overlaps any is in some pair.
    pub fn overlaps(&self) -> Vec<(usize, usize)> {
        overlaps(self.bindings.iter().map(|binding| binding.resource.registers()))
    }
}

impl Binding {
    /// A front end states neither counters nor 64-bit atomics; compiled DXIL states its own.
    fn record_uses(&mut self) {
        if self.handle_type.is_some() && self.resource.class == ResourceClass::UAV {
            let may_count = self.resource.kind == ResourceKind::StructuredBuffer && self.counter_of.is_none();
            self.resource.has_counter |= may_count && self.access.contains(Access::Counter);
            self.resource.atomic64 |= self.access.contains(Access::Atomic64);
        }
    }
}

impl Site {
    /// The instruction, in the module that was analysed.
    pub fn instruction(self, module: &Module) -> &shaderbox_ir::Inst {
        &module[self.function].body().expect("a site lies in a defined function")[self.inst]
    }
}
