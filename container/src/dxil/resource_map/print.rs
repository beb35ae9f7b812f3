//! The resource map as text, with the labels of LLVM's own.

use std::fmt::{self, Write};
use std::ptr;

use rustc_hash::FxHashMap;
use shaderbox_ir::{self as ir, Inst, Module};

use super::{Binding, Origin, ResourceMap};
use crate::dx::{ResourceClass, ResourceKind};

impl ResourceMap {
    /// Each binding's fields, then the calls bound to each, then the calls that use each.
    pub fn print(&self, module: &Module) -> ir::Result<String> {
        let calls = self.call_texts(module)?;
        let text_of = |site: super::Site| {
            calls.get(&ptr::from_ref(site.instruction(module))).map_or("", String::as_str)
        };
        let mut out = String::new();
        for (index, binding) in self.bindings.iter().enumerate() {
            _ = writeln!(out, "Binding {index}:\n{}", fmt::from_fn(|f| write_binding(f, module, binding)));
        }
        for handle in &self.handles {
            if let Some(binding) = handle.binding {
                _ = writeln!(out, "Call bound to {binding}: {}", text_of(handle.site));
            }
        }
        for used in &self.uses {
            let bindings = match self.origin(used.site.function, used.handle) {
                Origin::Unknown => [None, None],
                Origin::Binding(binding) => [Some(binding), None],
                Origin::Several(first, second) => [Some(first), Some(second)],
            };
            for binding in bindings.into_iter().flatten() {
                _ = writeln!(out, "Resource {binding} is used by {}", text_of(used.site));
            }
        }
        Ok(out)
    }

    /// The text of each call that makes or uses a handle. Only a whole module can be printed,
    /// since that numbers the values, so the calls are marked in a listing and cut out of it.
    fn call_texts(&self, module: &Module) -> ir::Result<FxHashMap<*const Inst, String>> {
        const MARK: &str = " ; resource";
        let sites =
            self.handles.iter().map(|handle| handle.site).chain(self.uses.iter().map(|used| used.site));
        let mut texts: FxHashMap<_, _> =
            sites.map(|site| (ptr::from_ref(site.instruction(module)), String::new())).collect();
        let mut marked = Vec::new();
        let listing = ir::print_with(module, &mut |_, _, call, comment| {
            if texts.contains_key(&ptr::from_ref(call)) {
                marked.push(ptr::from_ref(call));
                comment.push_str(MARK);
            }
        })?;
        let lines = listing.lines().filter_map(|line| line.strip_suffix(MARK));
        texts.extend(marked.into_iter().zip(lines.map(|line| line.trim().to_owned())));
        Ok(texts)
    }
}

fn write_binding(f: &mut fmt::Formatter<'_>, module: &Module, binding: &Binding) -> fmt::Result {
    let resource = &binding.resource;
    match resource.symbol.and_then(|symbol| module.global_value(symbol)) {
        Some(global) => writeln!(f, "  Symbol: ptr @{}", crate::value::Text::from(module.name_of(global)))?,
        None => writeln!(f, "  Symbol: ptr undef")?,
    }
    writeln!(f, "  Name: {:?}\n  Binding:", resource.name)?;
    writeln!(f, "    Record ID: {}\n    Space: {}", resource.id, resource.space)?;
    writeln!(f, "    Lower Bound: {}\n    Size: {}", resource.lower_bound, resource.size)?;
    writeln!(f, "  Class: {}\n  Kind: {}", resource.class, resource.kind)?;
    if resource.class == ResourceClass::UAV {
        writeln!(f, "  Globally Coherent: {}", u8::from(resource.globally_coherent))?;
        writeln!(f, "  HasCounter: {}", u8::from(resource.has_counter))?;
        writeln!(f, "  IsROV: {}", u8::from(resource.rasterizer_ordered))?;
    }
    if resource.kind.is_multisampled() {
        writeln!(f, "  Sample Count: {}", resource.sample_count)?;
    }
    match (resource.kind, resource.element_type, resource.feedback) {
        (ResourceKind::CBuffer | ResourceKind::TBuffer, ..) => {
            writeln!(f, "  CBuffer size: {}", resource.byte_size)?
        }
        (ResourceKind::Sampler, ..) => writeln!(f, "  Sampler Type: {}", resource.sampler)?,
        (ResourceKind::StructuredBuffer, ..) => writeln!(f, "  Buffer Stride: {}", resource.byte_size)?,
        (kind, Some(element), _) if kind.is_typed() => {
            writeln!(f, "  Element Type: {element}\n  Element Count: {}", resource.element_count)?;
        }
        (_, _, Some(feedback)) => writeln!(f, "  Feedback Type: {feedback}")?,
        _ => {}
    }
    let accesses: Vec<_> = binding.access.names().collect();
    writeln!(f, "  Access: {}", if accesses.is_empty() { "None".into() } else { accesses.join(", ") })
}
