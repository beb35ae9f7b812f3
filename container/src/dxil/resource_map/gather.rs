//! Finds a module's bindings: merges, places and orders them, and gives them record ids.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use shaderbox_ir::{ConstId, ConstantKind, DataLayout, Inst, Module, TypeId, Value};

use super::callee::Maker;
use super::handle_type::{describe, is_vulkan};
use super::{Binding, Handle, Site};
use crate::dx::ResourceClass;
use crate::dxil::{Packing, Registers, Resource};
use crate::value::Text;
use crate::{Error, Result};

/// The bindings in their order, and a handle for each of `makers`.
pub(super) fn gather(module: &Module, makers: &[(Site, Maker)]) -> Result<(Vec<Binding>, Vec<Handle>)> {
    let recorded = Resource::read_all(module)?;
    let mut found = Found::new(module, recorded);
    let handles: Vec<_> = (makers.iter())
        .map(|&(site, maker)| Handle { site, binding: found.binding_of(site.instruction(module), maker) })
        .collect();
    found.place_implicit()?;
    let (bindings, new_index) = found.ordered();
    let renumber = |handle: Handle| Handle { binding: handle.binding.map(|old| new_index[old]), ..handle };
    Ok((bindings, handles.into_iter().map(renumber).collect()))
}

/// What a front end's call says. Calls that say the same share a binding.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Request {
    ty: TypeId,
    space: u32,
    place: Place,
    size: u32,
    name: Text,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    At(u32),
    /// Wherever there is room, after those with lower numbers.
    InTurn(u32),
}

/// The bindings that have been met, and the ways to find one again.
struct Found<'a> {
    module: &'a Module,
    layout: DataLayout,
    packing: Packing,
    /// Those of `!dx.resources`, and then the others as they were met.
    bindings: Vec<Binding>,
    recorded_count: usize,
    by_id: FxHashMap<(ResourceClass, u32), usize>,
    by_registers: FxHashMap<Registers, usize>,
    by_request: FxHashMap<Request, usize>,
    /// The turn and index of each binding that has no register yet.
    implicit: Vec<(u32, usize)>,
}

impl<'a> Found<'a> {
    fn new(module: &'a Module, recorded: Vec<Resource>) -> Self {
        // Reversed, so that the first of two equal keys stays.
        let indexed = || recorded.iter().enumerate().rev();
        Self {
            module,
            layout: DataLayout::of(module),
            packing: Packing::default(),
            recorded_count: recorded.len(),
            by_id: indexed().map(|(index, resource)| ((resource.class, resource.id), index)).collect(),
            by_registers: indexed().map(|(index, resource)| (resource.registers(), index)).collect(),
            by_request: FxHashMap::default(),
            implicit: Vec::new(),
            bindings: recorded
                .into_iter()
                .map(|resource| Binding { resource, ..Binding::default() })
                .collect(),
        }
    }

    fn binding_of(&mut self, call: &Inst, maker: Maker) -> Option<usize> {
        let module = self.module;
        let number = |index: usize| u32::try_from(module.int_value(*call.args().get(index)?)?).ok();
        let (space, place) = match maker {
            Maker::BySymbol => return None,
            Maker::ById => return self.by_id.get(&(ResourceClass(number(1)?), number(2)?)).copied(),
            Maker::ByRegisters => {
                let [first, last, space, class] = integer_members(module, call.args().get(1)?.as_const()?)?;
                return self
                    .by_registers
                    .get(&Registers { class: ResourceClass(class), space, first, last })
                    .copied();
            }
            Maker::Explicit => (number(0)?, Place::At(number(1)?)),
            Maker::Implicit => (number(1)?, Place::InTurn(number(0)?)),
            Maker::ExplicitCounter => (number(2)?, Place::At(number(1)?)),
            Maker::ImplicitCounter => (number(2)?, Place::InTurn(number(1)?)),
        };
        let size = match maker {
            // LLVM 22 gives an unbounded array the size -1, and later versions give it 0.
            Maker::Explicit | Maker::Implicit => Some(number(2)?).filter(|size| *size != 0),
            _ => Some(1),
        };
        let name = call.args().get(4).and_then(|name| resource_name(module, *name));
        let (size, name) = (size.unwrap_or(Resource::UNBOUNDED), name.unwrap_or_default());
        self.requested(Request { ty: call.ty, space, place, size, name })
    }

    fn requested(&mut self, request: Request) -> Option<usize> {
        if let Some(index) = self.by_request.get(&request) {
            return Some(*index);
        }
        let Request { ty, space, place, size, ref name } = request;
        let mut resource = Resource {
            space,
            size,
            name: name.clone(),
            ..describe(self.module, &self.layout, &self.packing, ty)?
        };
        let mut index = self.bindings.len();
        match place {
            Place::At(register) => {
                resource.lower_bound = register;
                index = self.by_registers.get(&resource.registers()).copied().unwrap_or(index);
            }
            Place::InTurn(turn) => self.implicit.push((turn, index)),
        }
        match self.bindings.get_mut(index) {
            Some(recorded) => recorded.handle_type = Some(ty),
            None => self.bindings.push(Binding { resource, handle_type: Some(ty), ..Binding::default() }),
        }
        self.by_request.insert(request, index);
        Some(index)
    }

    /// The register file that a binding competes in, and how many of its registers it takes.
    fn claim(&self, binding: &Binding) -> ((Option<ResourceClass>, u32), u32) {
        let Resource { class, space, size, .. } = binding.resource;
        match binding.handle_type {
            Some(ty) if is_vulkan(self.module, ty) => ((None, space), 1),
            _ => ((Some(class), space), size),
        }
    }

    /// Gives each implicit binding, in its turn, the first registers that are free.
    fn place_implicit(&mut self) -> Result<()> {
        if self.implicit.is_empty() {
            return Ok(());
        }
        let mut is_placed = vec![true; self.bindings.len()];
        self.implicit.iter().for_each(|(_, index)| is_placed[*index] = false);
        let mut placed: Vec<_> =
            self.bindings.iter().zip(is_placed).filter_map(|(it, is)| is.then_some(it)).collect();
        placed.sort_by_key(|binding| binding.resource.lower_bound);
        let mut files = BTreeMap::<_, Gaps>::new();
        for binding in placed {
            let (file, size) = self.claim(binding);
            files.entry(file).or_default().reserve(binding.resource.lower_bound, size);
        }
        self.implicit.sort_unstable();
        for &(_, index) in &self.implicit {
            let (file, size) = self.claim(&self.bindings[index]);
            let resource = &mut self.bindings[index].resource;
            resource.lower_bound = files.entry(file).or_default().take(size).ok_or_else(|| {
                Error::invalid(format!(
                    "space {} has no free `{}` registers for `{}`; give it a register or a space of its own",
                    resource.space,
                    resource.class.letter(),
                    resource.name
                ))
            })?;
        }
        Ok(())
    }

    /// The bindings in their final order, and where each one went.
    fn ordered(self) -> (Vec<Binding>, Vec<usize>) {
        let mut bindings: Vec<_> = self.bindings.into_iter().enumerate().collect();
        bindings.sort_by_key(|(index, Binding { resource, .. })| {
            let place = (resource.space, resource.lower_bound, resource.size);
            (resource.class, (*index >= self.recorded_count).then_some(place))
        });
        let mut new_index = vec![0; bindings.len()];
        let mut next_ids = [0u32; ResourceClass::ALL.len()];
        for (position, (index, Binding { resource, .. })) in bindings.iter_mut().enumerate() {
            let next_id = &mut next_ids[resource.class.0 as usize];
            if *index >= self.recorded_count {
                resource.id = *next_id;
            }
            *next_id = resource.id.saturating_add(1).max(*next_id);
            new_index[*index] = position;
        }
        (bindings.into_iter().map(|(_, binding)| binding).collect(), new_index)
    }
}

/// The free registers of one file: some closed ranges, and all from `tail` on.
#[derive(Default)]
struct Gaps {
    closed: VecDeque<std::ops::Range<u64>>,
    tail: u64,
}

impl Gaps {
    const END: u64 = 1 << 32;

    /// Marks registers as taken. Calls come in order of `first`.
    fn reserve(&mut self, first: u32, size: u32) {
        let first = u64::from(first);
        if self.tail < first {
            self.closed.push_back(self.tail..first);
        }
        self.tail =
            self.tail.max(if size == Resource::UNBOUNDED { Self::END } else { first + u64::from(size) });
    }

    fn take(&mut self, size: u32) -> Option<u32> {
        let fits = |gap: &&mut std::ops::Range<u64>| gap.end - gap.start >= size.into();
        if let Some(gap) = self.closed.iter_mut().find(fits).filter(|_| size != Resource::UNBOUNDED) {
            let first = gap.start;
            gap.start += u64::from(size);
            while self.closed.pop_front_if(|gap| gap.is_empty()).is_some() {}
            return first.try_into().ok();
        }
        let first = u32::try_from(self.tail).ok()?;
        self.reserve(first, size);
        (self.tail <= Self::END).then_some(first)
    }
}

/// The members of a constant struct of `N` integers.
pub(in crate::dxil) fn integer_members<const N: usize>(
    module: &Module,
    constant: ConstId,
) -> Option<[u32; N]> {
    let mut numbers = [0; N];
    if module[constant].kind != ConstantKind::Zero {
        let members: &[ConstId; N] = module[constant].operands().try_into().ok()?;
        for (number, member) in numbers.iter_mut().zip(members) {
            *number = module.int_value(*member)?.try_into().ok()?;
        }
    }
    Some(numbers)
}

/// The name that a front end gives a resource, from the argument that points to its C string.
pub fn resource_name(module: &Module, name: Value) -> Option<Text> {
    let characters = module[module[module.global_value(name)?].initializer()?].operands().iter();
    let bytes = characters.map_while(|character| module.int_value(*character).filter(|byte| *byte != 0));
    Some(Text(bytes.map(|byte| byte as u8).collect()))
}
