//! How records spell small things: signs, alignments and flags. Each spelling sits beside its inverse.

use crate::limits::MAX_ALIGNMENT;
use crate::{BinaryOp, Flags, Op};

/// The one synchronisation scope that LLVM 3.7 has besides the whole system's.
pub const SINGLE_THREAD: &str = "singlethread";
/// The bits that DXC writes for `fast`. The lowest implies the others.
pub const FAST_MATH: u8 = 0x1F;

/// The magnitude, above a sign bit.
pub fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

pub fn decode_signed(field: u64) -> i64 {
    let magnitude = (field >> 1) as i64;
    match field {
        1 => i64::MIN,
        _ if field & 1 == 1 => -magnitude,
        _ => magnitude,
    }
}

/// Debug info's own way with a sign: shifted left, and inverted if negative.
pub fn rotate_sign(value: u64) -> u64 {
    if (value as i64) < 0 { !(value << 1) } else { value << 1 }
}

pub fn unrotate_sign(field: u64) -> u64 {
    if field & 1 == 1 { !(field >> 1) } else { field >> 1 }
}

/// The logarithm plus one, or 0 for none.
pub fn encode_alignment(bytes: u32) -> u64 {
    (u32::BITS - bytes.leading_zeros()).into()
}

pub fn decode_alignment(field: u64) -> Option<u32> {
    (field <= encode_alignment(MAX_ALIGNMENT)).then(|| (1 << field) >> 1)
}

/// The flags of an operator or comparison, from the lowest bit of their field.
fn flag_bits(op: Op) -> &'static [Flags] {
    use BinaryOp::*;
    match op {
        Op::Binary(Add | Sub | Mul | Shl) => &[Flags::NUW, Flags::NSW],
        Op::Binary(UDiv | SDiv | LShr | AShr) => &[Flags::EXACT],
        _ if op.dxil_flags() == Flags::FAST => {
            &[Flags::FAST, Flags::NNAN, Flags::NINF, Flags::NSZ, Flags::ARCP]
        }
        _ => &[],
    }
}

/// Flags newer than LLVM 3.7 are dropped: each only permits more.
#[inline]
pub fn encode_flags(op: Op, flags: Flags) -> u64 {
    let append = |field, &flag| field << 1 | u64::from(flags.contains(flag));
    flag_bits(op).iter().rev().fold(0, append)
}

#[inline]
pub fn decode_flags(op: Op, field: u64) -> Flags {
    if field == FAST_MATH.into() && op.dxil_flags() == Flags::FAST {
        return Flags::FAST;
    }
    let set = flag_bits(op).iter().zip(0..).filter(|&(_, bit)| field >> bit & 1 == 1);
    set.fold(Flags::NONE, |flags, (&flag, _)| flags | flag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_survive_at_the_extremes() {
        assert_eq!([0, 1, -1, i64::MIN].map(encode_signed), [0, 2, 3, 1]);
        for value in [0, 1, -1, i64::MAX, i64::MIN] {
            assert_eq!(decode_signed(encode_signed(value)), value);
            assert_eq!(unrotate_sign(rotate_sign(value as u64)), value as u64);
        }
    }

    #[test]
    fn alignments_stop_at_the_limit() {
        assert_eq!([0, 1, 3, 30, 31].map(decode_alignment), [Some(0), Some(1), Some(4), Some(1 << 29), None]);
    }
}
