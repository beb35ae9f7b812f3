//! The sizes, alignments and field offsets of types under a module's `target datalayout`.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Module, StructType, Table, Type, TypeId};

/// Sizes and alignments in bytes, by LLVM's rules. A size too large to count is `u64::MAX`.
#[derive(Clone, Debug)]
pub struct DataLayout {
    /// The letter (`i`, `f` or `v`), width in bits and alignment in bytes. Later rules win.
    rules: Vec<(u8, u64, u64)>,
    pointer_size: u64,
    pointer_align: u64,
    cache: RefCell<Table<TypeId, Option<Shape>>>,
}

#[derive(Clone, Debug)]
struct Shape {
    size: u64,
    align: u64,
    offsets: Option<Rc<[u64]>>,
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl DataLayout {
    /// The layout that the module states. What it leaves out or garbles has LLVM's default.
    pub fn of(module: &Module) -> Self {
        let mut layout = Self {
            rules: vec![(b'i', 8, 1), (b'i', 16, 2), (b'i', 32, 4), (b'i', 64, 4)],
            pointer_size: 8,
            pointer_align: 8,
            cache: RefCell::default(),
        };
        for rule in module.text(module.data_layout).split('-') {
            layout.add_rule(rule);
        }
        layout
    }

    fn add_rule(&mut self, rule: &str) -> Option<()> {
        let (letter, rest) = rule.split_at_checked(1)?;
        let mut numbers = rest.split(':').map(|number| number.parse::<u32>().ok().map(u64::from));
        let width = numbers.next()?;
        let mut bytes = || Some((numbers.next()?? / 8).max(1));
        match (letter, width) {
            ("p", None | Some(0)) => (self.pointer_size, self.pointer_align) = (bytes()?, bytes()?),
            ("i" | "f" | "v", Some(width)) => self.rules.push((rule.as_bytes()[0], width, bytes()?)),
            _ => {}
        }
        Some(())
    }

    /// The distance between neighbours of this type in an array.
    pub fn size_of(&self, module: &Module, ty: TypeId) -> u64 {
        self.shape(module, ty).size
    }

    /// The bytes that a store of this type writes: no padding after a scalar or vector.
    pub fn store_size_of(&self, module: &Module, ty: TypeId) -> u64 {
        match self.bits_of(module, ty) {
            Some(bits) => bits.div_ceil(8),
            None => self.size_of(module, ty),
        }
    }

    /// The alignment that the ABI gives this type.
    pub fn align_of(&self, module: &Module, ty: TypeId) -> u64 {
        self.shape(module, ty).align
    }

    /// The offset of a member of a struct, array or vector.
    pub fn offset_of(&self, module: &Module, ty: TypeId, index: u64) -> u64 {
        match self.shape(module, ty).offsets {
            Some(offsets) => offsets.get(index as usize).copied().unwrap_or(u64::MAX),
            None => self.stride_of(module, ty).saturating_mul(index),
        }
    }

    /// The distance between the members of an array or vector.
    pub fn stride_of(&self, module: &Module, ty: TypeId) -> u64 {
        match module[ty] {
            Type::Vector(element, _) => self.store_size_of(module, element),
            Type::Array(element, _) => self.size_of(module, element),
            _ => 0,
        }
    }

    /// The last member that starts at or before `offset`, and how far into it that lies.
    pub fn member_at(&self, module: &Module, ty: TypeId, offset: u64) -> Option<(u64, u64)> {
        let index = match self.shape(module, ty).offsets {
            Some(offsets) => offsets.partition_point(|&start| start <= offset).checked_sub(1)? as u64,
            None => offset.checked_div(self.stride_of(module, ty))?,
        };
        Some((index, offset - self.offset_of(module, ty, index)))
    }

    fn bits_of(&self, module: &Module, ty: TypeId) -> Option<u64> {
        match module[ty] {
            Type::Int(bits) | Type::Float(bits) => Some(bits.into()),
            Type::Pointer { .. } => Some(self.pointer_size * 8),
            Type::Vector(element, lanes) => self.bits_of(module, element)?.checked_mul(lanes.into()),
            _ => None,
        }
    }

    fn shape(&self, module: &Module, ty: TypeId) -> Shape {
        if let Some(Some(shape)) = self.cache.borrow().get(ty) {
            return shape.clone();
        }
        let shape = self.measure(module, ty);
        *self.cache.borrow_mut().entry(ty) = Some(shape.clone());
        shape
    }

    fn measure(&self, module: &Module, ty: TypeId) -> Shape {
        let bits = self.bits_of(module, ty).unwrap_or(0);
        let bytes = bits.div_ceil(8);
        let natural = |letter| self.rule(letter, bits).unwrap_or(bytes.next_power_of_two());
        let (size, align) = match &module[ty] {
            Type::Struct(body) => return self.measure_struct(module, body),
            Type::Int(_) => (bytes, self.integer_align(bits)),
            Type::Float(_) => (bytes, natural(b'f')),
            Type::Vector(..) => (bytes, natural(b'v')),
            Type::Array(element, len) => {
                let element = self.shape(module, *element);
                (element.size.saturating_mul(*len), element.align)
            }
            Type::Target(target) if module[target.name].ends_with(b".Padding") => {
                (target.ints.first().map_or(0, |&size| size.into()), 1)
            }
            Type::Pointer { .. } | Type::Target(_) => (self.pointer_size, self.pointer_align),
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_) => (0, 1),
        };
        Shape { size: round_up(size, align), align, offsets: None }
    }

    fn measure_struct(&self, module: &Module, body: &StructType) -> Shape {
        let (mut size, mut align) = (0u64, 1);
        let place = |&field: &TypeId| {
            let field = self.shape(module, field);
            let field_align = if body.packed { 1 } else { field.align };
            let offset = round_up(size, field_align);
            (size, align) = (offset.saturating_add(field.size), align.max(field_align));
            offset
        };
        let offsets = Some(body.fields.iter().map(place).collect());
        Shape { size: round_up(size, align), align, offsets }
    }

    fn rule(&self, letter: u8, bits: u64) -> Option<u64> {
        self.rules.iter().rfind(|rule| (rule.0, rule.1) == (letter, bits)).map(|rule| rule.2)
    }

    /// An integer without a rule aligns as the next wider one that has, or else as the widest.
    fn integer_align(&self, bits: u64) -> u64 {
        let widths = || self.rules.iter().filter(|rule| rule.0 == b'i').map(|rule| rule.1);
        let width = widths().filter(|&width| width >= bits).min().or(widths().max());
        width.and_then(|width| self.rule(b'i', width)).unwrap_or(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offsets_and_size(rules: &str) -> [u64; 5] {
        let mut module = Module::default();
        module.data_layout = Some(module.intern(rules));
        let float3 = module.vector_type(TypeId::FLOAT, 3);
        let ty = module.struct_type(&[TypeId::I1, float3, TypeId::I16, TypeId::I64]);
        let layout = DataLayout::of(&module);
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| layout.offset_of(&module, ty, index));
        assert_eq!(layout.member_at(&module, ty, c + 1), Some((2, 1)));
        [a, b, c, d, layout.size_of(&module, ty)]
    }

    #[test]
    fn a_struct_follows_the_stated_rules() {
        assert_eq!(offsets_and_size("e-p:32:32-i1:32-i64:64-v96:32:32"), [0, 4, 16, 24, 32]);
        assert_eq!(offsets_and_size(""), [0, 16, 32, 36, 48]);
    }
}
