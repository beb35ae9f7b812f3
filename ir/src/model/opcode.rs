//! The operators, predicates and flags of instructions.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use super::keyword::keywords;

keywords! {
    /// An operator on two values of one type.
    BinaryOp {
        Add = "add", 0;
        Sub = "sub", 1;
        Mul = "mul", 2;
        UDiv = "udiv", 3;
        SDiv = "sdiv", 4;
        URem = "urem", 5;
        SRem = "srem", 6;
        Shl = "shl", 7;
        LShr = "lshr", 8;
        AShr = "ashr", 9;
        And = "and", 10;
        Or = "or", 11;
        Xor = "xor", 12;
        FAdd = "fadd", 0;
        FSub = "fsub", 1;
        FMul = "fmul", 2;
        FDiv = "fdiv", 4;
        FRem = "frem", 6;
    }
}

impl BinaryOp {
    /// Whether it works on floats.
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }

    /// The float operator that has this number in bitcode.
    #[inline]
    pub fn from_float_code(code: u64) -> Option<Self> {
        [Self::FAdd, Self::FSub, Self::FMul, Self::FDiv, Self::FRem]
            .into_iter()
            .find(|op| op.code() == Some(code))
    }

    /// Whether its operands can be swapped.
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }
}

keywords! {
    /// A conversion.
    CastOp {
        Trunc = "trunc", 0;
        ZExt = "zext", 1;
        SExt = "sext", 2;
        FpToUi = "fptoui", 3;
        FpToSi = "fptosi", 4;
        UiToFp = "uitofp", 5;
        SiToFp = "sitofp", 6;
        FpTrunc = "fptrunc", 7;
        FpExt = "fpext", 8;
        PtrToInt = "ptrtoint", 9;
        IntToPtr = "inttoptr", 10;
        Bitcast = "bitcast", 11;
        AddrSpaceCast = "addrspacecast", 12;
    }
}

keywords! {
    /// What `icmp` or `fcmp` tests. The names of float predicates start with `F`.
    Predicate {
        Eq = "eq", 32;
        Ne = "ne", 33;
        Ugt = "ugt", 34;
        Uge = "uge", 35;
        Ult = "ult", 36;
        Ule = "ule", 37;
        Sgt = "sgt", 38;
        Sge = "sge", 39;
        Slt = "slt", 40;
        Sle = "sle", 41;
        FFalse = "false", 0;
        FOeq = "oeq", 1;
        FOgt = "ogt", 2;
        FOge = "oge", 3;
        FOlt = "olt", 4;
        FOle = "ole", 5;
        FOne = "one", 6;
        FOrd = "ord", 7;
        FUno = "uno", 8;
        FUeq = "ueq", 9;
        FUgt = "ugt", 10;
        FUge = "uge", 11;
        FUlt = "ult", 12;
        FUle = "ule", 13;
        FUne = "une", 14;
        FTrue = "true", 15;
    }
}

impl Predicate {
    /// Whether it belongs to `fcmp`.
    pub fn is_float(self) -> bool {
        self >= Self::FFalse
    }

    /// Whether it reads integers as signed.
    pub fn is_signed(self) -> bool {
        (Self::Sgt..=Self::Sle).contains(&self)
    }
}

keywords! {
    /// The operator of `atomicrmw`.
    AtomicOp {
        Xchg = "xchg", 0;
        Add = "add", 1;
        Sub = "sub", 2;
        And = "and", 3;
        Nand = "nand", 4;
        Or = "or", 5;
        Xor = "xor", 6;
        Max = "max", 7;
        Min = "min", 8;
        UMax = "umax", 9;
        UMin = "umin", 10;
        FAdd = "fadd";
        FSub = "fsub";
        FMax = "fmax";
        FMin = "fmin";
    }
}

keywords! {
    /// The memory ordering of an atomic access.
    Ordering {
        Unordered = "unordered", 1;
        Monotonic = "monotonic", 2;
        Acquire = "acquire", 3;
        Release = "release", 4;
        AcqRel = "acq_rel", 5;
        SeqCst = "seq_cst", 6;
    }
}

keywords! {
    /// The marker before `call`. Its code is the bits that it sets in the record.
    TailCall {
        Tail = "tail", 1;
        MustTail = "musttail", 0x4001;
        NoTail = "notail";
    }
}

/// The one-word modifiers of an instruction or constant expression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u32);

macro_rules! flags {
    ($($name:ident = $keyword:literal, $bits:expr;)*) => {
        impl Flags {
            $(#[doc = concat!("`", $keyword, "`")] pub const $name: Self = Self($bits);)*

            /// Each flag with its word, in the order of printing.
            pub const KEYWORDS: &[(Self, &str)] = &[$((Self::$name, $keyword)),*];

            /// The flag with this word.
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($keyword => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

flags! {
    WEAK = "weak", 1 << 7;
    VOLATILE = "volatile", 1 << 8;
    FAST = "fast", 0x7F;
    REASSOC = "reassoc", 1;
    NNAN = "nnan", 1 << 1;
    NINF = "ninf", 1 << 2;
    NSZ = "nsz", 1 << 3;
    ARCP = "arcp", 1 << 4;
    CONTRACT = "contract", 1 << 5;
    AFN = "afn", 1 << 6;
    INBOUNDS = "inbounds", 1 << 9;
    NUSW = "nusw", 1 << 10;
    NUW = "nuw", 1 << 11;
    NSW = "nsw", 1 << 12;
    EXACT = "exact", 1 << 13;
    DISJOINT = "disjoint", 1 << 14;
    NNEG = "nneg", 1 << 15;
    SAMESIGN = "samesign", 1 << 16;
}

impl Flags {
    /// No flags.
    pub const NONE: Self = Self(0);

    /// Whether all of `other` are set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// These flags less those of `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether none is set.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Flags {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
