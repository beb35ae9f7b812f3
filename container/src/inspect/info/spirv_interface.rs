//! A SPIR-V module's inputs and outputs, a location at a time.

use super::{Info, Varying};
use crate::dx::{ComponentType, ShaderKind};
use crate::inspect::spirv_index::{Index, Target, Variable};
use crate::limits::INTERFACE_STEPS;
use crate::spirv::{BuiltIn, Decoration, Id, Op, StorageClass};

/// Adds the locations or built-ins of an input or output variable to their list.
pub(super) fn add_varyings(index: &Index<'_>, variable: &Variable, info: &mut Info) {
    let own = (variable.id, None);
    let has = |decoration| index.decoration(own, decoration).is_some();
    let is_input = variable.storage == StorageClass::Input;
    let block = index.element(variable.ty).0;
    let is_patch = has(Decoration::Patch) || index.decoration((block, Some(0)), Decoration::Patch).is_some();
    // These stages see several vertices or primitives at once, as an outer array.
    let is_arrayed = match (info.stage, is_input) {
        (Some(ShaderKind::Hull), _) | (Some(ShaderKind::Domain | ShaderKind::Geometry), true) => !is_patch,
        (Some(ShaderKind::Mesh), false) => true,
        _ => has(Decoration::PerVertexKHR),
    };
    let ty = match index.definition(variable.ty) {
        (Op::TypeArray | Op::TypeRuntimeArray, &[element, ..]) if is_arrayed => element,
        _ => variable.ty,
    };
    let list = match () {
        () if is_patch || has(Decoration::PerPrimitiveEXT) && !is_input => &mut info.patch_or_primitive,
        () if is_input => &mut info.inputs,
        () => &mut info.outputs,
    };
    let mut walk = Walk { index, location: None, row: 0, list };
    let mut pending = vec![(own, ty, true)];
    for _ in 0..INTERFACE_STEPS {
        let Some((target, ty, is_first)) = pending.pop().filter(|_| walk.list.len() < INTERFACE_STEPS) else {
            break;
        };
        walk.step(target, ty, is_first, &mut pending);
    }
}

struct Walk<'a> {
    index: &'a Index<'a>,
    /// The next free location.
    location: Option<u32>,
    /// How many locations the current variable or member has had.
    row: u32,
    list: &'a mut Vec<Varying>,
}

impl Walk<'_> {
    /// Lists a value of type `ty` within `target`, or queues its members. `is_first` is whether
    /// this is where `target` starts.
    fn step(&mut self, target: Target, ty: Id, is_first: bool, pending: &mut Vec<(Target, Id, bool)>) {
        let index = self.index;
        if is_first {
            self.row = 0;
            self.location = index.decoration(target, Decoration::Location).or(self.location);
        }
        let built_in = index.decoration(target, Decoration::BuiltIn);
        let room = INTERFACE_STEPS.saturating_sub(pending.len());
        let mut repeat = |element, count: u32| {
            pending.extend(std::iter::repeat_n((target, element, false), room.min(count as usize)))
        };
        match index.definition(ty) {
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ..]) if built_in.is_some() => {
                repeat(element, 1)
            }
            (Op::TypeArray, &[element, length]) => repeat(element, index.constant(length).unwrap_or(1)),
            (Op::TypeMatrix, &[column, count]) => repeat(column, if built_in.is_some() { 1 } else { count }),
            (Op::TypeStruct, fields) => {
                let members = fields.iter().take(room).enumerate().rev();
                pending.extend(members.map(|(member, field)| ((ty, Some(member as u32)), *field, true)));
            }
            (Op::TypeVector, &[scalar, lanes]) => self.add(target, built_in, scalar, lanes),
            _ => self.add(target, built_in, ty, 1),
        }
    }

    fn add(&mut self, target: Target, built_in: Option<u32>, scalar: Id, lanes: u32) {
        let component_type = component_type(self.index, scalar);
        let is_wide =
            matches!(component_type, ComponentType::Float64 | ComponentType::SInt64 | ComponentType::UInt64);
        let first = self.index.decoration(target, Decoration::Component).unwrap_or(0).min(3);
        let mut components = ((1u32 << (lanes.min(4) << u32::from(is_wide))) - 1) << first;
        while components != 0 {
            self.list.push(Varying {
                name: self.index.name(target),
                index: self.row,
                system_value: built_in
                    .map(|it| BuiltIn(it).name().map_or_else(|| it.to_string(), String::from)),
                register: self.location.filter(|_| built_in.is_none()),
                mask: components as u8 & 0xF,
                component_type,
                ..Varying::default()
            });
            components >>= 4;
            self.row += 1;
            self.location = self.location.map(|location| location.saturating_add(1));
        }
    }
}

pub(super) fn component_type(index: &Index<'_>, scalar: Id) -> ComponentType {
    match index.definition(scalar) {
        (Op::TypeFloat, [16, ..]) => ComponentType::Float16,
        (Op::TypeFloat, [32, ..]) => ComponentType::Float32,
        (Op::TypeFloat, [64, ..]) => ComponentType::Float64,
        (Op::TypeInt, [16, 0]) => ComponentType::UInt16,
        (Op::TypeInt, [32, 0]) | (Op::TypeBool, _) => ComponentType::UInt32,
        (Op::TypeInt, [64, 0]) => ComponentType::UInt64,
        (Op::TypeInt, [16, _]) => ComponentType::SInt16,
        (Op::TypeInt, [32, _]) => ComponentType::SInt32,
        (Op::TypeInt, [64, _]) => ComponentType::SInt64,
        _ => ComponentType::Unknown,
    }
}
