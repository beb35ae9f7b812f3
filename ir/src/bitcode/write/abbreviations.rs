//! DXC's abbreviations, and their ids.
//!
//! Each list of shapes is in the order of its ids. A record takes the first that fits of the ids
//! named for it, or none.

use crate::bitcode::codes::{block, constant, instruction, metadata, module, subject, ty};
use crate::bitstream::Operand::{self, Array, Char6, Fixed, Vbr};
use crate::bitstream::{Abbreviation, BLOCK_INFO, SET_BLOCK_ID, Writer};

pub const NONE: &[u32] = &[];

pub const VALUE_SYMBOL: &[u32] = &[6, 5, 4];
pub const BLOCK_SYMBOL: &[u32] = &[7, 4];

pub const SET_TYPE: &[u32] = &[4];
pub const INTEGER: &[u32] = &[5];
pub const CONSTANT_CAST: &[u32] = &[6];
/// These three exist only in the module's own table of constants.
pub const AGGREGATE: &[u32] = &[8];
pub const STRING: &[u32] = &[9];
pub const C_STRING: &[u32] = &[11, 10];

pub const LOAD: &[u32] = &[4];
pub const BINARY: &[u32] = &[6, 5];
pub const CAST: &[u32] = &[7];
pub const RETURN: &[u32] = &[8, 9];
pub const UNREACHABLE: &[u32] = &[10];
pub const GEP: &[u32] = &[11];

pub const POINTER_TYPE: &[u32] = &[4];
pub const FUNCTION_TYPE: &[u32] = &[5];
pub const STRUCT_TYPE: &[u32] = &[6];
pub const TYPE_NAME: &[u32] = &[7];
pub const NAMED_STRUCT_TYPE: &[u32] = &[8];
pub const ARRAY_TYPE: &[u32] = &[9];

pub const VARIABLE: &[u32] = &[4];
/// The metadata block defines only those it needs, so ids vary; the code tells them apart.
pub const METADATA: &[u32] = &[4, 5, 6];

/// How many bits hold every number up to `largest`.
pub fn width_for(largest: usize) -> u8 {
    (usize::BITS - largest.leading_zeros()) as u8
}

fn code(code: u32) -> Operand {
    Operand::Literal(code.into())
}

fn define(out: &mut Writer, shapes: &[&[Operand]]) {
    let valid = shapes.iter().filter_map(|shape| Abbreviation::new(shape));
    valid.for_each(|abbreviation| out.define(abbreviation));
}

/// Writes the block of abbreviations that every symbol table, constant table and function shares.
pub fn shared(out: &mut Writer, type_width: u8) {
    let ty = Fixed(type_width);
    out.enter(BLOCK_INFO, 2);
    let mut define_for = |block: u32, shapes: &[&[Operand]]| {
        out.record(SET_BLOCK_ID, &[block.into()]);
        define(out, shapes);
    };
    define_for(
        block::SYMBOLS,
        &[
            &[Fixed(3), Vbr(8), Array, Fixed(8)],
            &[code(subject::VALUE), Vbr(8), Array, Fixed(7)],
            &[code(subject::VALUE), Vbr(8), Array, Char6],
            &[code(subject::BLOCK), Vbr(8), Array, Char6],
        ],
    );
    define_for(
        block::CONSTANTS,
        &[
            &[code(constant::SET_TYPE), ty],
            &[code(constant::INTEGER), Vbr(8)],
            &[code(constant::CAST), Fixed(4), ty, Vbr(8)],
            &[code(constant::NULL)],
        ],
    );
    let binary = code(instruction::BINARY);
    define_for(
        block::FUNCTION,
        &[
            &[code(instruction::LOAD), Vbr(6), ty, Vbr(4), Fixed(1)],
            &[binary, Vbr(6), Vbr(6), Fixed(4)],
            &[binary, Vbr(6), Vbr(6), Fixed(4), Fixed(7)],
            &[code(instruction::CAST), Vbr(6), ty, Fixed(4)],
            &[code(instruction::RETURN)],
            &[code(instruction::RETURN), Vbr(6)],
            &[code(instruction::UNREACHABLE)],
            &[code(instruction::GEP), Fixed(1), ty, Array, Vbr(6)],
        ],
    );
    out.end();
}

pub fn types(out: &mut Writer, type_width: u8) {
    let ty = Fixed(type_width);
    define(
        out,
        &[
            &[code(ty::POINTER), ty, Operand::Literal(0)],
            &[code(ty::FUNCTION), Fixed(1), Array, ty],
            &[code(ty::STRUCT), Fixed(1), Array, ty],
            &[code(ty::NAME), Array, Char6],
            &[code(ty::NAMED_STRUCT), Fixed(1), Array, ty],
            &[code(ty::ARRAY), Vbr(8), ty],
        ],
    );
}

/// Defines the shape of a plain global variable, from the largest values its fields will hold.
pub fn variable(out: &mut Writer, ty: usize, alignment: usize, section: usize) {
    let optional = |largest| match largest {
        0 => Operand::Literal(0),
        _ => Fixed(width_for(largest)),
    };
    let (ty, alignment, section) = (Fixed(width_for(ty)), optional(alignment), optional(section));
    let variable = code(module::VARIABLE);
    define(out, &[&[variable, ty, Vbr(6), Vbr(6), Fixed(5), alignment, section]]);
}

pub fn module_constants(out: &mut Writer, value_count: usize) {
    define(
        out,
        &[
            &[code(constant::AGGREGATE), Array, Fixed(width_for(value_count))],
            &[code(constant::STRING), Array, Fixed(8)],
            &[code(constant::C_STRING), Array, Fixed(7)],
            &[code(constant::C_STRING), Array, Char6],
        ],
    );
}

pub fn metadata(out: &mut Writer, has_strings: bool, has_locations: bool, has_names: bool) {
    if has_strings {
        define(out, &[&[code(metadata::STRING), Array, Fixed(8)]]);
    }
    if has_locations {
        let location = code(metadata::LOCATION);
        define(out, &[&[location, Fixed(1), Vbr(6), Vbr(8), Vbr(6), Vbr(6)]]);
    }
    if has_names {
        define(out, &[&[code(metadata::NAME), Array, Fixed(8)]]);
    }
}
