//! Literal numbers as text, with every bit kept.

use std::fmt::Write;

use smallvec::{SmallVec, smallvec};

use crate::spirv::NumberType;

/// Why a word is not a number of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    Syntax,
    Range,
}

/// Appends a number. False, with nothing appended, if no literal has these words: the bits beyond
/// a narrow type's width must be zeros, or copies of a signed integer's sign (section 2.2.1).
#[inline]
pub(super) fn print(ty: NumberType, words: &[u32], out: &mut String) -> bool {
    let top = words[words.len() - 1];
    if top != extend(ty, top) {
        return false;
    }
    let wide = || words.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word));
    let mut digits = itoa::Buffer::new();
    match (ty, words.len()) {
        (NumberType::Float { exponent_bits, fraction_bits }, _) => {
            Float::new(exponent_bits, fraction_bits).print(wide(), out);
        }
        (NumberType::Unsigned(_), 1) => out.push_str(digits.format(top)),
        (NumberType::Unsigned(_), ..=4) => out.push_str(digits.format(wide())),
        (NumberType::Signed(_), count @ ..=4) => {
            let unused = 128 - 32 * count;
            out.push_str(digits.format((wide() as i128) << unused >> unused));
        }
        (_, count) => {
            let _ = write!(out, "{:#x}", top & u32::MAX >> spare_bits(ty));
            for word in words[..count - 1].iter().rev() {
                let _ = write!(out, "{word:08x}");
            }
        }
    }
    true
}

/// Appends the words of a number.
#[inline]
pub(super) fn parse(ty: NumberType, text: &str, out: &mut Vec<u32>) -> Result<(), Refusal> {
    let negative = text.starts_with('-');
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    match ty {
        NumberType::Float { exponent_bits, fraction_bits } => {
            let bits = Float::new(exponent_bits, fraction_bits).parse(magnitude)?;
            let bits = bits | u128::from(negative) << (ty.bits() - 1);
            out.extend((0..ty.words()).map(|word| (bits >> (32 * word)) as u32));
        }
        _ => out.extend_from_slice(&parse_integer(ty, negative, magnitude)?),
    }
    Ok(())
}

/// One word, as after `!`: unsigned, or negative.
pub(super) fn parse_word(text: &str) -> Result<u32, Refusal> {
    Ok(match text.strip_prefix('-') {
        Some(magnitude) => parse_integer(NumberType::Signed(32), true, magnitude)?[0],
        None => parse_integer(NumberType::U32, false, text)?[0],
    })
}

fn spare_bits(ty: NumberType) -> u32 {
    ty.bits().wrapping_neg() % 32
}

/// The last word of a literal, with the bits beyond the type's width as they should be.
#[inline]
fn extend(ty: NumberType, top: u32) -> u32 {
    let spare = spare_bits(ty);
    match ty {
        NumberType::Signed(_) => ((top << spare) as i32 >> spare) as u32,
        _ => top << spare >> spare,
    }
}

fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// Decimal, hex or, as in C, octal. Hex gives the bits of a signed number, not its magnitude.
fn parse_integer(ty: NumberType, negative: bool, text: &str) -> Result<SmallVec<[u32; 4]>, Refusal> {
    let (radix, digits) = match hex_digits(text) {
        Some(digits) => (16, digits),
        None => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    if digits.is_empty() {
        return Err(Refusal::Syntax);
    }
    let mut words: SmallVec<[u32; 4]> = smallvec![0; ty.words()];
    let mut overflow = false;
    for digit in digits.bytes() {
        let mut carry = char::from(digit).to_digit(radix).ok_or(Refusal::Syntax)?;
        for word in &mut words {
            (*word, carry) = word.carrying_mul(radix, carry);
        }
        overflow |= carry != 0;
    }
    let last = words.len() - 1;
    overflow |= words[last].leading_zeros() < spare_bits(ty);
    let negative = negative && words.iter().any(|&word| word != 0);
    if negative {
        let mut carry = true;
        for word in &mut words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    }
    words[last] = extend(ty, words[last]);
    let right_sign = match ty {
        NumberType::Signed(_) if radix == 16 && !negative => true,
        NumberType::Signed(_) => ((words[last] as i32) < 0) == negative,
        _ => !negative,
    };
    if overflow || !right_sign { Err(Refusal::Range) } else { Ok(words) }
}

/// A binary floating-point format. As in spirv-as, infinities and NaNs are hex floats with the
/// largest exponent, and digits that a hex float or a narrow format has no room for are dropped.
#[derive(Clone, Copy)]
struct Float {
    exponent_bits: u32,
    fraction_bits: u32,
}

impl Float {
    fn new(exponent_bits: u8, fraction_bits: u8) -> Self {
        Self { exponent_bits: exponent_bits.into(), fraction_bits: fraction_bits.into() }
    }

    fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The first magnitude that is not a number. E4M3 has no infinity, and a single NaN.
    fn end_of_numbers(self) -> u128 {
        let infinity = ((1 << self.exponent_bits) - 1) << self.fraction_bits;
        if self.exponent_bits == 4 { 0x7F } else { infinity }
    }

    /// A magnitude as `significand * 2^exponent`.
    fn split(self, bits: u128) -> (u128, i64) {
        let fraction = bits & ((1 << self.fraction_bits) - 1);
        let biased = (bits >> self.fraction_bits) as i64;
        let implicit_one = u128::from(biased > 0) << self.fraction_bits;
        (fraction | implicit_one, biased.max(1) - self.bias() - i64::from(self.fraction_bits))
    }

    /// The magnitude of `significand * 2^exponent`, rounded toward zero.
    fn join(self, significand: u128, exponent: i64) -> Result<u128, Refusal> {
        let Some(top) = significand.checked_ilog2() else { return Ok(0) };
        let biased = (exponent + i64::from(top) + self.bias()).max(1);
        if biased >= 1 << self.exponent_bits {
            return Err(Refusal::Range);
        }
        let aligned = match exponent - (biased - self.bias() - i64::from(self.fraction_bits)) {
            left @ 0.. => significand << left,
            right @ -127..0 => significand >> -right,
            _ => 0,
        };
        // A normal number's leading one carries into the exponent.
        Ok(((biased as u128 - 1) << self.fraction_bits) + aligned)
    }

    fn print(self, bits: u128, out: &mut String) {
        let magnitude = bits & ((1 << (self.width() - 1)) - 1);
        if magnitude != bits {
            out.push('-');
        }
        // Some C++ libraries refuse a denormal in decimal, and spirv-as with them.
        let normal = (1 << self.fraction_bits..self.end_of_numbers()).contains(&magnitude);
        match self.width() {
            _ if magnitude == 0 => out.push('0'),
            32 if normal => print_decimal(f32::from_bits(magnitude as u32), out),
            64 if normal => print_decimal(f64::from_bits(magnitude as u64), out),
            ..32 if normal => print_decimal(self.shortest_narrow(magnitude), out),
            _ => self.print_hex(magnitude, out),
        }
    }

    /// The shortest decimal that gives `magnitude` whether its reader truncates or rounds.
    fn shortest_narrow(self, magnitude: u128) -> f32 {
        let (significand, exponent) = self.split(magnitude);
        let unit = 2f64.powi(exponent as i32);
        let exact = significand as f64 * unit;
        if exact.fract() == 0.0 && exact < 1e6 {
            return exact as f32;
        }
        let near_misses = (0..8).flat_map(|digits| [(digits, exact), (digits, exact + unit / 4.0)]);
        near_misses
            .filter_map(|(digits, aim)| format!("{aim:.digits$e}").parse::<f32>().ok())
            .find(|&short| (exact..exact + unit / 2.0).contains(&f64::from(short)))
            .unwrap_or(exact as f32)
    }

    fn print_hex(self, magnitude: u128, out: &mut String) {
        let (significand, exponent) = self.split(magnitude);
        let top = significand.ilog2();
        let fraction = format!("{:028x}", (significand ^ 1 << top) << (112 - top));
        let fraction = fraction.trim_end_matches('0');
        let point = if fraction.is_empty() { "" } else { "." };
        let _ = write!(out, "0x1{point}{fraction}p{:+}", exponent + i64::from(top));
    }

    fn parse(self, text: &str) -> Result<u128, Refusal> {
        if let Some(digits) = hex_digits(text) {
            let (significand, exponent) = parse_hex_float(digits).ok_or(Refusal::Syntax)?;
            return self.join(significand, exponent);
        }
        if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return Err(Refusal::Syntax);
        }
        let value = match self.width() {
            ..=32 => text.parse::<f32>().map(f64::from),
            _ => text.parse::<f64>(),
        };
        let value = value.map_err(|_| Refusal::Syntax)?;
        let (significand, exponent) = Self::new(11, 52).split(value.to_bits().into());
        let bits = self.join(significand, exponent)?;
        if value.is_finite() && bits < self.end_of_numbers() { Ok(bits) } else { Err(Refusal::Range) }
    }
}

fn print_decimal<T: Copy + Into<f64> + std::fmt::Display + std::fmt::LowerExp>(value: T, out: &mut String) {
    let plain = (1e-5..1e16).contains(&value.into());
    let _ = if plain { write!(out, "{value}") } else { write!(out, "{value:e}") };
}

/// `1.8p+3` as a significand and a power of two. The exponent is required, so that `0x3F800000`
/// is never taken for a billion.
fn parse_hex_float(text: &str) -> Option<(u128, i64)> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        match significand.leading_zeros() {
            4.. => significand = significand << 4 | digit,
            _ => exponent += 4,
        }
    }
    (whole.len() + fraction.len() > 0).then_some((significand, exponent))
}

#[cfg(test)]
mod tests {
    use super::*;
    use NumberType::{Signed, Unsigned};

    const fn float(exponent_bits: u8, fraction_bits: u8) -> NumberType {
        NumberType::Float { exponent_bits, fraction_bits }
    }

    fn printed(ty: NumberType, words: &[u32]) -> String {
        let mut text = String::new();
        assert!(print(ty, words, &mut text));
        text
    }

    fn parsed(ty: NumberType, text: &str) -> Result<Vec<u32>, Refusal> {
        let mut words = Vec::new();
        parse(ty, text, &mut words).map(|()| words)
    }

    #[test]
    fn numbers_have_these_spellings() {
        let cases: &[(NumberType, &[u32], &str)] = &[
            (NumberType::F32, &[0xFFA0_0001], "-0x1.400002p+128"),
            (NumberType::F32, &[0x3F7F_FFFF], "0.99999994"),
            (NumberType::F32, &[0x8000_0000], "-0"),
            (NumberType::F32, &[3], "0x1.8p-148"),
            (NumberType::F32, &[0x7F7F_FFFF], "3.4028235e38"),
            (float(11, 52), &[0, 0x7FF0_0000], "0x1p+1024"),
            (float(5, 10), &[0x7E01], "0x1.804p+16"),
            (float(5, 10), &[0x2E66], "0.1"),
            (float(4, 3), &[0x7E], "448"),
            (float(15, 112), &[1, 0, 0, 0x3FFF_0000], "0x1.0000000000000000000000000001p+0"),
            (Signed(16), &[0xFFFF_FF9C], "-100"),
            (Signed(1), &[u32::MAX], "-1"),
            (Signed(64), &[0, 0x8000_0000], "-9223372036854775808"),
            (Unsigned(128), &[0, 0, 1, 0], "18446744073709551616"),
            (Signed(130), &[1, 0, 0, 0, u32::MAX], "0x300000000000000000000000000000001"),
        ];
        for &(ty, words, text) in cases {
            assert_eq!(printed(ty, words), text);
            assert_eq!(parsed(ty, text).as_deref(), Ok(words), "{text}");
        }
    }

    #[test]
    fn every_narrow_float_comes_back() {
        for ty in [float(5, 10), float(8, 7), float(4, 3), float(5, 2)] {
            for bits in 0..1 << ty.bits() {
                assert_eq!(parsed(ty, &printed(ty, &[bits])), Ok(vec![bits]), "{ty:?}");
            }
        }
    }

    #[test]
    fn other_spellings_mean_what_they_do_to_spirv_as() {
        assert_eq!(parsed(Signed(16), "0xff9c"), Ok(vec![0xFFFF_FF9C]));
        assert_eq!(parsed(Signed(32), "010"), Ok(vec![8]));
        assert_eq!(parsed(float(5, 10), "0.3"), Ok(vec![0x34CC]));
        assert_eq!(parsed(NumberType::F32, "0x1.ffffffp+0"), Ok(vec![0x3FFF_FFFF]));
    }

    #[test]
    fn numbers_that_do_not_fit_are_refused() {
        let (f16, f32) = (float(5, 10), NumberType::F32);
        let too_large = [(Signed(8), "128"), (Signed(8), "-129"), (Unsigned(8), "256"), (f16, "65536")];
        let others = [(Unsigned(32), "-1"), (Unsigned(32), "4294967296"), (f32, "1e39"), (f32, "0x1p129")];
        for (ty, text) in too_large.into_iter().chain(others) {
            assert_eq!(parsed(ty, text), Err(Refusal::Range), "{text}");
        }
        for (ty, text) in [(f32, "nan"), (f32, "0x3F800000"), (Signed(8), "1.5"), (Signed(8), "-")] {
            assert_eq!(parsed(ty, text), Err(Refusal::Syntax), "{text}");
        }
    }
}
