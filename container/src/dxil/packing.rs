//! How DirectX packs the element of a structured buffer.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use shaderbox_ir::{Module, Type, TypeId};

/// Sizes and alignments in a structured buffer, where each member is aligned as its scalars are.
///
/// Clang lays structs out by another rule and fills the gaps with bytes. HLSL has no 8-bit type,
/// so such fields take no room here.
#[derive(Debug, Default)]
pub struct Packing {
    shapes: RefCell<FxHashMap<TypeId, (u64, u64)>>,
}

impl Packing {
    /// The distance between neighbours of this type.
    pub fn size_of(&self, module: &Module, ty: TypeId) -> u64 {
        self.shape(module, ty).0
    }

    /// The alignment of this type: that of its widest scalar.
    pub fn align_of(&self, module: &Module, ty: TypeId) -> u64 {
        self.shape(module, ty).1
    }

    /// The offset of each field of a struct, and then the end of the last.
    pub fn offsets(&self, module: &Module, fields: &[TypeId]) -> Vec<u64> {
        let mut end = 0;
        let mut place = |field: &TypeId| {
            let (size, align) = self.shape(module, *field);
            let start = round_up(end, align);
            end = start.saturating_add(size);
            start
        };
        let mut offsets: Vec<_> = fields.iter().map(&mut place).collect();
        offsets.push(end);
        offsets
    }

    fn shape(&self, module: &Module, ty: TypeId) -> (u64, u64) {
        if let Some(shape) = self.shapes.borrow().get(&ty) {
            return *shape;
        }
        let repeated = |element, count: u64| {
            let (size, align) = self.shape(module, element);
            (size.saturating_mul(count), align)
        };
        let shape = match &module[ty] {
            Type::Int(1) => (4, 4),
            Type::Int(bits @ 9..) | Type::Float(bits) => (bits.div_ceil(8).into(), bits.div_ceil(8).into()),
            Type::Array(element, count) => repeated(*element, *count),
            Type::Vector(element, lanes) => repeated(*element, (*lanes).into()),
            Type::Struct(body) => {
                let align = body.fields.iter().map(|field| self.align_of(module, *field)).max().unwrap_or(1);
                (round_up(self.offsets(module, &body.fields).pop().unwrap_or(0), align), align)
            }
            _ => (0, 1),
        };
        self.shapes.borrow_mut().insert(ty, shape);
        shape
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_align_by_their_scalars_and_fillers_take_no_room() {
        let module = &mut Module::default();
        let [float3, int2, half2, short3] =
            [(TypeId::FLOAT, 3), (TypeId::I32, 2), (TypeId::HALF, 2), (TypeId::I16, 3)]
                .map(|(scalar, lanes)| module.vector_type(scalar, lanes));
        let filler = module.array_type(TypeId::I8, 4);
        let cases = [
            (vec![float3, filler, TypeId::I32, int2], 24),
            (vec![half2, short3], 10),
            (vec![TypeId::HALF, TypeId::DOUBLE, TypeId::I1], 24),
        ];
        for (fields, size) in cases {
            let ty = module.struct_type(&fields);
            assert_eq!(Packing::default().size_of(module, ty), size);
        }
    }
}
