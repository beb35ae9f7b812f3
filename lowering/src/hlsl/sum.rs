//! Byte offsets, as a constant and multiples of indices.

use shaderbox_ir::{BinaryOp, Body, CastOp, Module, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::Emitter;
use crate::limits::MAX_POINTER_STEPS;

/// An index that is not constant, and what each step of it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// A signed integer of any width. Only the low 32 bits of a sum count.
    pub index: Value,
    /// Never zero.
    pub stride: i64,
}

/// A constant plus multiples of indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    /// The constant.
    pub constant: i64,
    /// The rest.
    pub terms: SmallVec<[Term; 2]>,
}

impl Sum {
    /// An offset of which nothing is known.
    pub fn any(bytes: Value) -> Self {
        Self { constant: 0, terms: smallvec![Term { index: bytes, stride: 1 }] }
    }

    /// This sum and `constant`.
    pub fn plus(&self, constant: i64) -> Self {
        let mut sum = self.clone();
        sum.add_constant(constant);
        sum
    }

    /// Whether it is always zero.
    pub fn is_zero(&self) -> bool {
        self.constant == 0 && self.terms.is_empty()
    }

    /// Sums wrap at 32 bits, so that no later arithmetic on them overflows.
    pub fn add_constant(&mut self, constant: i64) {
        self.constant = (self.constant.wrapping_add(constant) as i32).into();
    }

    /// Looks through the widening and scaling of an index, which hide its real stride.
    pub(super) fn add_term(&mut self, module: &Module, body: &Body, mut index: Value, mut stride: i64) {
        let is_wide = |value| module[body.type_of(module, value)].bits() >= Some(32);
        for _ in 0..MAX_POINTER_STEPS {
            let Some(inst) = body.definition(index) else { break };
            let right = inst.operands.get(1).and_then(|&right| module.signed_value(right));
            let factor = match (inst.op, right) {
                (Op::Cast(CastOp::ZExt | CastOp::SExt), _) => 1,
                (Op::Binary(BinaryOp::Mul), Some(factor)) => factor,
                (Op::Binary(BinaryOp::Shl), Some(bits @ 0..16)) => 1 << bits,
                _ => break,
            };
            if !is_wide(inst.operands[0]) || factor.unsigned_abs() >= 1 << 16 {
                break;
            }
            (index, stride) = (inst.operands[0], stride.wrapping_mul(factor));
        }
        match (module.signed_value(index), i64::from(stride as i32)) {
            (Some(index), stride) => self.add_constant(index.wrapping_mul(stride)),
            (None, 0) => {}
            (None, stride) => self.terms.push(Term { index, stride }),
        }
    }

    /// Divides an offset among elements of `step` bytes: where its element starts, and the rest.
    /// The terms that `picks_element` go with the first.
    pub fn split(&self, step: i64, picks_element: impl FnMut(&Term) -> bool) -> (Self, Self) {
        let (outer, inner) = self.terms.iter().copied().partition(picks_element);
        let rest = self.constant.rem_euclid(step);
        (Self { constant: self.constant - rest, terms: outer }, Self { constant: rest, terms: inner })
    }

    /// The offset of the same element if elements were `to` bytes apart, not `from`.
    pub fn rescaled(mut self, from: i64, to: i64) -> Self {
        let rescale = |bytes: &mut i64| *bytes = (*bytes / from).wrapping_mul(to);
        rescale(&mut self.constant);
        self.terms.iter_mut().for_each(|term| rescale(&mut term.stride));
        self
    }

    /// The largest number that divides every value of the sum; 0 if it is always zero.
    pub fn granule(&self) -> u64 {
        self.terms.iter().fold(self.constant.unsigned_abs(), |all, term| gcd(all, term.stride.unsigned_abs()))
    }

    /// Whether every term is a multiple of `unit`.
    pub fn moves_by(&self, unit: u64) -> bool {
        self.terms.iter().all(|term| term.stride.unsigned_abs().is_multiple_of(unit))
    }

    /// The sum as an `i32`, in whole `unit`s.
    pub fn emit(&self, e: &mut Emitter, unit: u64) -> Value {
        if !self.moves_by(unit) {
            let whole = self.emit(e, 1);
            return e.over(whole, unit);
        }
        let mut sum = e.i32(0);
        for term in &self.terms {
            let index = e.word(term.index);
            let scaled = e.times(index, term.stride / unit as i64);
            sum = e.sum(sum, scaled);
        }
        e.plus(sum, self.constant.div_euclid(unit as i64))
    }
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
