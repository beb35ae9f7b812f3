//! Types as HLSL wrote them, without what clang adds to lay them out.

use std::rc::Rc;

use shaderbox_ir::{Module, Type, TypeId};

use crate::context::Context;

/// A type as HLSL wrote it: without the padding, and with padded arrays whole again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A number or a handle.
    Scalar,
    /// An array or a vector.
    Sequence {
        /// The type of its members.
        element: TypeId,
        /// How many there are.
        len: u64,
        /// The bytes from one to the next in the IR.
        stride: u64,
    },
    /// A struct's fields, in order.
    Struct(Vec<Field>),
}

/// A field that is not padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its type.
    pub ty: TypeId,
    /// Where it starts in the IR.
    pub offset: u64,
}

impl Context {
    /// The members of a type.
    pub fn shape(&self, module: &Module, ty: TypeId) -> Rc<Shape> {
        let mut shapes = self.caches.shapes.borrow_mut();
        Rc::clone(shapes.entry(ty).get_or_insert_with(|| Rc::new(self.find_shape(module, ty))))
    }

    fn find_shape(&self, module: &Module, ty: TypeId) -> Shape {
        if let Some((element, len, padded)) = padded_array(module, ty) {
            return Shape::Sequence { element, len, stride: self.layout.size_of(module, padded) };
        }
        let sequence =
            |element, len| Shape::Sequence { element, len, stride: self.layout.stride_of(module, ty) };
        match &module[ty] {
            &Type::Array(element, len) => sequence(element, len),
            &Type::Vector(lane, len) => sequence(lane, len.into()),
            Type::Struct(body) => {
                let offset = |index| self.layout.offset_of(module, ty, index);
                let fields =
                    body.fields.iter().zip(0..).map(|(&ty, index)| Field { ty, offset: offset(index) });
                Shape::Struct(fields.filter(|field| !is_padding(module, field.ty)).collect())
            }
            _ => Shape::Scalar,
        }
    }
}

/// HLSL has no bytes, so those in a struct are clang's filler.
fn is_padding(module: &Module, ty: TypeId) -> bool {
    match &module[ty] {
        Type::Target(target) => module[target.name].ends_with(b".Padding"),
        Type::Array(element, _) => *element == TypeId::I8,
        _ => ty == TypeId::I8,
    }
}

/// Clang writes an array in a constant buffer as `<{ [N-1 x <{ T, padding }>], T }>`.
/// Gives `T`, `N` and the padded element.
fn padded_array(module: &Module, ty: TypeId) -> Option<(TypeId, u64, TypeId)> {
    let pair = |ty| match &module[ty] {
        Type::Struct(body) => <[TypeId; 2]>::try_from(&body.fields[..]).ok(),
        _ => None,
    };
    let [most, last] = pair(ty)?;
    let Type::Array(padded, len) = module[most] else { return None };
    let [element, padding] = pair(padded)?;
    let is_marked = matches!(module[padding], Type::Target(_)) && is_padding(module, padding);
    (element == last && is_marked).then_some((element, len.saturating_add(1), padded))
}
