//! SPIR-V modules, in layers:
//!
//! | layer | items |
//! |---|---|
//! | words | [`Module`] reads and writes a file; it yields each [`Instruction`], known or not |
//! | grammar | [`Op`], [`Capability`], [`Decoration`] and the other names; [`grammar`] has the tables |
//! | operands | a [`Decoder`] splits an instruction into each [`Operand`]: id, number, string or name |
//! | text | [`disassemble`] and [`assemble`]; [`print_instruction`] and [`Labels`] for single lines |
//! | document | [`Document`], the model of `!spirv` YAML |
//! | building | a [`Builder`] gathers a new module section by section |
//!
//! ```
//! use shaderbox_container::spirv::{Decoder, IdStyle, assemble, disassemble, print_instruction};
//!
//! let module = assemble("%f = OpTypeFloat 32  %7_half = OpConstant %f 0.5")?;
//! assert_eq!(disassemble(&module, IdStyle::Raw), "%1 = OpTypeFloat 32\n%7 = OpConstant %1 0.5\n");
//!
//! let decoder = Decoder::new(&module);
//! let constant = module.instructions().last().unwrap();
//! let ids: Vec<_> = decoder.operands(constant).unwrap().iter().filter_map(|each| each.id()).collect();
//! assert_eq!(ids, [1, 7]);
//!
//! let mut line = String::new();
//! print_instruction(&decoder, constant, |_, out| out.push_str("%_"), &mut line);
//! assert_eq!(line, "%_ = OpConstant %_ 0.5");
//! # Ok::<(), shaderbox_container::Error>(())
//! ```

mod builder;
mod document;
pub mod grammar;
mod id_map;
mod operands;
mod text;
mod words;

pub use builder::{Builder, Section};
pub use document::{Document, Header, Version};
pub use grammar::names::*;
pub use id_map::IdMap;
pub use operands::{Decoder, NumberType, Operand, OperandKind};
pub use text::{IdStyle, Labels, assemble, disassemble, print_instruction};
pub use words::{
    ByteOrder, Id, Instruction, Instructions, Module, decode_string, push_instruction, push_string,
};
