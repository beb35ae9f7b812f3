//! The text of literals: FXC's spelling where that keeps every bit, and a longer one where it does not.

use std::io::Write;

/// How an opcode takes its literals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Literals {
    Float,
    Integer,
    /// Operands of a bitwise operation.
    Bits,
    /// Either: the bits decide how it is shown.
    Untyped,
}

/// FXC shows integers up to this size in decimal.
const LARGEST_DECIMAL: u32 = 10_000;

pub(super) fn write_number(out: &mut Vec<u8>, number: u32) {
    match number {
        ..10 => out.push(b'0' + number as u8),
        _ => out.extend(itoa::Buffer::new().format(number).as_bytes()),
    }
}

pub(super) fn write_hex(out: &mut Vec<u8>, word: u32) {
    out.extend(b"0x");
    out.extend((0..8).rev().map(|digit| b"0123456789abcdef"[(word >> (4 * digit) & 15) as usize]));
}

pub(super) fn write_word(out: &mut Vec<u8>, word: u32, literals: Literals) {
    let float = f32::from_bits(word);
    let is_float = match literals {
        Literals::Float => float.is_finite(),
        Literals::Untyped => (1e-20..1e20).contains(&float.abs()),
        Literals::Integer | Literals::Bits => false,
    };
    if is_float {
        write_float(out, float);
    } else if word.cast_signed().unsigned_abs() <= LARGEST_DECIMAL && literals != Literals::Float {
        out.extend(itoa::Buffer::new().format(word.cast_signed()).as_bytes());
    } else {
        write_hex(out, word);
    }
}

/// Six decimals if they tell the value from its neighbours, else as many digits as do.
fn write_float(out: &mut Vec<u8>, value: f32) {
    let millionths = (f64::from(value.abs()) * 1e6 + 0.5) as u64;
    if value.abs() >= 1e9 || (millionths as f64 / 1e6) as f32 != value.abs() {
        _ = write!(out, "{value:?}");
        return;
    }
    if value.is_sign_negative() {
        out.push(b'-');
    }
    write_number(out, (millionths / 1_000_000) as u32);
    // The leading 1 keeps the zeros, and makes room for the point.
    let point = out.len();
    write_number(out, (millionths % 1_000_000) as u32 + 1_000_000);
    out[point] = b'.';
}

pub(super) fn write_double(out: &mut Vec<u8>, bits: u64) {
    let value = f64::from_bits(bits);
    let fixed = (value.abs() < 1e15).then(|| format!("{value:.6}")).filter(|text| text.parse() == Ok(value));
    _ = match fixed {
        Some(text) => write!(out, "{text}l"),
        None if value.is_finite() => write!(out, "{value:?}l"),
        None => write!(out, "{bits:#018x}"),
    };
}

fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// An unsigned number, in decimal or hex.
pub(super) fn parse_number(text: &str) -> Option<u32> {
    match hex_digits(text) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// Hex gives the bits. A whole number is an integer, except to an opcode that takes only floats.
pub(super) fn parse_word(text: &str, literals: Literals) -> Option<u32> {
    if hex_digits(text).is_some() {
        return parse_number(text);
    }
    if literals != Literals::Float && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        return text.parse().ok().or_else(|| text.parse().ok().map(i32::cast_unsigned));
    }
    let value: f32 = text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok()?;
    value.is_finite().then_some(value.to_bits())
}

pub(super) fn parse_double(text: &str) -> Option<u64> {
    if let Some(digits) = hex_digits(text) {
        return u64::from_str_radix(digits, 16).ok();
    }
    let value: f64 = text.strip_suffix(['l', 'L']).unwrap_or(text).parse().ok()?;
    value.is_finite().then_some(value.to_bits())
}
