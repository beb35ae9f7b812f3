//! Instructions and the values that they use.

use smallvec::SmallVec;

use super::handle::handle;
use super::{
    AtomicOp, Attachments, AttrListId, BinaryOp, BlockId, CastOp, ConstId, Flags, GlobalId, MdId, Ordering,
    Predicate, Symbol, TailCall, TypeId,
};

handle! {
    /// An instruction of one [`Body`](super::Body). `body[id]` gives the [`Inst`].
    InstId
}

handle! {
    /// The interned indices of `extractvalue` or `insertvalue`. `module[path]` gives them.
    PathId
}

handle! {
    /// The interned tags of a call's operand bundles, each with its number of operands.
    BundlesId
}

/// An operand.
///
/// An argument for a `metadata` parameter is either [`Value::Metadata`] or, for
/// `metadata float %x`, the instruction or parameter itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// The result of an instruction.
    Inst(InstId),
    /// The function's parameter with this index.
    Param(u32),
    /// A constant, or the address of a global.
    Const(ConstId),
    /// A block, in a terminator or a phi.
    Block(BlockId),
    /// Metadata, as an argument.
    Metadata(MdId),
}

macro_rules! value_conversions {
    ($($variant:ident $handle:ident $method:ident;)*) => {$(
        impl From<$handle> for Value {
            #[inline]
            fn from(id: $handle) -> Self {
                Self::$variant(id)
            }
        }

        impl Value {
            #[doc = concat!("The handle, if this is a [`Value::", stringify!($variant), "`].")]
            #[inline]
            pub fn $method(self) -> Option<$handle> {
                match self {
                    Self::$variant(id) => Some(id),
                    _ => None,
                }
            }
        }
    )*};
}

value_conversions! {
    Inst InstId as_inst;
    Const ConstId as_const;
    Block BlockId as_block;
    Metadata MdId as_metadata;
}

/// The operands of an instruction.
pub type Operands = SmallVec<[Value; 4]>;

/// Two operands. They are the usual case, and this is quicker than pushing them.
#[inline(always)]
pub(crate) fn pair(left: Value, right: Value) -> Operands {
    Operands::from_buf_and_len([left, right, left, right], 2)
}

/// What an instruction does. Each variant lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[block]`
    Br,
    /// `[condition, block if true, block if false]`
    CondBr,
    /// `[selector, default block, constant, block, constant, block, ...]`
    Switch,
    /// `[]`
    Unreachable,
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[value]`
    FNeg,
    /// `[value]`
    Freeze,
    /// `[value]`
    Cast(CastOp),
    /// `icmp` or `fcmp`: `[left, right]`
    Cmp(Predicate),
    /// `[condition, if true, if false]`
    Select,
    /// `[value, block, value, block, ...]`, a pair for each edge into the block.
    Phi,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[left, right, constant mask]`
    ShuffleVector,
    /// `[aggregate]`
    ExtractValue(PathId),
    /// `[aggregate, member]`
    InsertValue(PathId),
    /// `[count]`, which is `i32 1` when text shows none.
    Alloca {
        /// The type allocated.
        ty: TypeId,
        /// The alignment in bytes; 0 if none is stated.
        align: u32,
    },
    /// `[pointer]`
    Load(Access),
    /// `[value, pointer]`
    Store(Access),
    /// `getelementptr` over this source type: `[pointer, index, ...]`
    Gep(TypeId),
    /// `[pointer, value]`
    AtomicRmw(AtomicOp, Access),
    /// With the ordering on failure: `[pointer, expected, new]`
    CmpXchg(Access, Ordering),
    /// `[]`
    Fence(Atomic),
    /// `[argument, ..., bundle operand, ...]`
    Call(Call),
}

/// How memory is accessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// The alignment in bytes; 0 if none is stated.
    pub align: u32,
    /// Present on an atomic access; always on `atomicrmw` and `cmpxchg`.
    pub atomic: Option<Atomic>,
}

impl Access {
    /// A plain access.
    pub fn aligned(align: u32) -> Self {
        Self { align, atomic: None }
    }
}

/// What makes an access atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    /// The ordering.
    pub ordering: Ordering,
    /// The name in `syncscope("name")`, of which LLVM 3.7 has `singlethread`; `None` is the system.
    pub scope: Option<Symbol>,
}

/// A direct call; shaders have no other kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The function called.
    pub callee: GlobalId,
    /// The attributes at the call.
    pub attrs: AttrListId,
    /// The number of the calling convention; 0 is C's.
    pub convention: u16,
    /// The tail-call marker.
    pub tail: Option<TailCall>,
    /// The operand bundles, such as `[ "convergencectrl"(token %0) ]`.
    pub bundles: Option<Bundles>,
}

impl Call {
    /// A plain call.
    pub fn to(callee: GlobalId) -> Self {
        Self { callee, attrs: AttrListId::EMPTY, convention: 0, tail: None, bundles: None }
    }
}

/// The operand bundles of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundles {
    /// Their tags and sizes.
    pub tags: BundlesId,
    /// How many of the call's last operands are theirs.
    pub operand_count: u32,
}

impl Op {
    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Ret | Self::Br | Self::CondBr | Self::Switch | Self::Unreachable)
    }

    /// The word that starts it in text.
    #[inline]
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Ret => "ret",
            Self::Br | Self::CondBr => "br",
            Self::Switch => "switch",
            Self::Unreachable => "unreachable",
            Self::Binary(op) => op.keyword(),
            Self::FNeg => "fneg",
            Self::Freeze => "freeze",
            Self::Cast(op) => op.keyword(),
            Self::Cmp(predicate) if predicate.is_float() => "fcmp",
            Self::Cmp(_) => "icmp",
            Self::Select => "select",
            Self::Phi => "phi",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Gep(_) => "getelementptr",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::CmpXchg(..) => "cmpxchg",
            Self::Fence(_) => "fence",
            Self::Call(_) => "call",
        }
    }

    /// The flags that LLVM 3.7 can hold on it.
    #[inline]
    pub fn dxil_flags(self) -> Flags {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Sub | Mul | Shl) => Flags::NUW | Flags::NSW,
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(op) if op.is_float() => Flags::FAST,
            Self::Cmp(predicate) if predicate.is_float() => Flags::FAST,
            Self::Gep(_) => Flags::INBOUNDS,
            Self::Load(_) | Self::Store(_) | Self::AtomicRmw(..) => Flags::VOLATILE,
            Self::CmpXchg(..) => Flags::VOLATILE | Flags::WEAK,
            _ => Flags::NONE,
        }
    }
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// The type of its result; `void` if it has none.
    pub ty: TypeId,
    /// Its operands, as [`Op`] lists them.
    pub operands: Operands,
    /// Its modifiers.
    pub flags: Flags,
    /// The name of its result.
    pub name: Option<Symbol>,
    /// Its `!dbg` attachment, a `DILocation`.
    pub location: Option<MdId>,
    /// Its other metadata, in the order of printing.
    pub attachments: Attachments,
    /// The line of text that it came from; 0 if none.
    pub line: u32,
}

impl Inst {
    /// An instruction without flags, name or metadata.
    #[inline]
    pub fn new(op: Op, ty: TypeId, operands: impl IntoIterator<Item = Value>) -> Self {
        Self {
            op,
            ty,
            operands: operands.into_iter().collect(),
            flags: Flags::NONE,
            name: None,
            location: None,
            attachments: Attachments::new(),
            line: 0,
        }
    }

    /// The function that it calls.
    #[inline]
    pub fn callee(&self) -> Option<GlobalId> {
        match self.op {
            Op::Call(call) => Some(call.callee),
            _ => None,
        }
    }

    /// The operands, less those of a call's bundles.
    #[inline]
    pub fn args(&self) -> &[Value] {
        let in_bundles = match self.op {
            Op::Call(Call { bundles: Some(bundles), .. }) => bundles.operand_count as usize,
            _ => 0,
        };
        &self.operands[..self.operands.len().saturating_sub(in_bundles)]
    }

    /// The blocks that a terminator leads to, once for each edge.
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        let operands = if self.op.is_terminator() { &self.operands[..] } else { &[] };
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(&self) -> impl DoubleEndedIterator<Item = (Value, BlockId)> {
        value_block_pairs(&self.operands)
    }

    /// A switch's constants, each with the block that it leads to.
    pub fn cases(&self) -> impl DoubleEndedIterator<Item = (Value, BlockId)> {
        value_block_pairs(self.operands.get(2..).unwrap_or_default())
    }

    /// Adds a pair to a phi, or a case to a switch.
    pub fn push_pair(&mut self, value: Value, block: BlockId) {
        self.operands.extend([value, block.into()]);
    }

    /// Keeps those pairs of a phi that `keep` accepts.
    pub fn retain_incoming(&mut self, mut keep: impl FnMut(Value, BlockId) -> bool) {
        let kept = self.incoming().filter(|&(value, block)| keep(value, block));
        self.operands = kept.flat_map(|(value, block)| [value, block.into()]).collect();
    }

    /// Changes each operand that is `old` to `new`.
    pub fn replace_operand(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        for operand in self.operands.iter_mut().filter(|operand| **operand == old) {
            *operand = new;
        }
    }
}

fn value_block_pairs(operands: &[Value]) -> impl DoubleEndedIterator<Item = (Value, BlockId)> {
    operands.chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
}
