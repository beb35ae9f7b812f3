//! The IR in memory.

mod attribute;
mod body;
mod builder;
mod constant;
pub mod debug_info;
mod flow;
mod global;
mod handle;
mod instruction;
mod intern;
mod keyword;
mod layout;
mod metadata;
mod module;
mod opcode;
mod types;
mod uses;

pub use attribute::{AttrKind, AttrList, AttrListId, AttrSetId, Attribute};
pub use body::{Block, BlockId, Body, Param, Position};
pub use builder::Builder;
pub use constant::{ConstExpr, ConstId, Constant, ConstantKind, sign_extend, truncate};
pub use flow::{Cfg, Dominators};
pub use global::{
    Comdat, ComdatKind, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, UnnamedAddr, Variable,
    Visibility,
};
pub use handle::{Groups, Handle, Table};
pub(crate) use instruction::pair;
pub use instruction::{Access, Atomic, Bundles, BundlesId, Call, Inst, InstId, Op, Operands, PathId, Value};
pub use intern::Symbol;
pub use layout::DataLayout;
pub use metadata::{Attachment, Attachments, MdId, Metadata, NamedMetadata, Node, NodeKind};
pub use module::{Dialect, Module};
pub use opcode::{AtomicOp, BinaryOp, CastOp, Flags, Ordering, Predicate, TailCall};
pub use types::{FunctionType, StructName, StructType, TargetType, Type, TypeId};
pub use uses::{Replacements, Uses};
