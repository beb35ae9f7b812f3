//! Numbers and truth values from their text.
//!
//! YAML libraries guess a scalar's type, refuse forms that yaml2obj takes and round floats twice,
//! so every scalar arrives as text and is parsed here.

use std::fmt;

use serde::Deserializer;
use serde::de::{Error, Visitor};

/// Deserializes a scalar by handing its text to `parse`, whose error keeps the scalar's position.
pub fn deserialize_parsed<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expecting: &'static str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    struct Parser<F>(&'static str, F);

    impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for Parser<F> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
            self.1(text).map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Parser(expecting, parse))
}

/// Reads an integer as yaml2obj does: `0x` is hex, `0b` binary, and `0o` or a leading zero octal.
pub fn parse_integer<T: TryFrom<i128>>(text: &str) -> Result<T, String> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'0'..=b'9', ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return Err(match text {
            "" => "the number is missing".to_owned(),
            _ if radix == 8 => format!("`{text}` is not a number: a leading zero means octal"),
            _ => format!("`{text}` is not a whole number"),
        });
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let magnitude = u64::from_str_radix(digits, radix).ok();
    magnitude.and_then(|magnitude| T::try_from(sign * i128::from(magnitude)).ok()).ok_or_else(|| {
        let values = 1i128 << (8 * size_of::<T>());
        let least = if T::try_from(-1).is_ok() { -values / 2 } else { 0 };
        format!("`{text}` does not fit this field, which holds {least} to {}", least + values - 1)
    })
}

/// Reads `true` or `false`, or the other spellings that yaml2obj takes.
pub fn parse_bool(text: &str) -> Result<bool, String> {
    let among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if among(["true", "yes", "y", "on"]) {
        Ok(true)
    } else if among(["false", "no", "n", "off"]) {
        Ok(false)
    } else {
        Err(format!("`{text}` is neither `true` nor `false`"))
    }
}

/// Reads a decimal float, `inf`, or a NaN with its bits, as in `nan(0x7FC00001)`.
pub fn parse_f32(text: &str) -> Result<f32, String> {
    let lower = text.to_ascii_lowercase().replace(".inf", "inf").replace(".nan", "nan");
    if let Some(bits) = lower.strip_prefix("nan(").and_then(|rest| rest.strip_suffix(')')) {
        let value = f32::from_bits(parse_integer(bits)?);
        return if value.is_nan() { Ok(value) } else { Err(format!("`{bits}` is not the bits of a NaN")) };
    }
    match lower.parse::<f32>() {
        Ok(value) if value.is_infinite() && !lower.contains("inf") => {
            Err(format!("`{text}` does not fit a 32-bit float"))
        }
        Ok(value) => Ok(value),
        Err(_) => Err(format!("`{text}` is not a decimal number")),
    }
}

/// The shortest text from which [`parse_f32`] gets the same bits.
pub fn display_f32(value: f32) -> impl fmt::Display {
    fmt::from_fn(move |f| match value.abs() {
        _ if value.is_nan() => write!(f, "nan({:#010X})", value.to_bits()),
        0.0 | 1e-4..1e9 => write!(f, "{value}"),
        _ => write!(f, "{value:e}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_read_as_in_yaml2obj() {
        let read = ["10", "010", "0X4F", "0b11", "0o17", "+3", "0"].map(parse_integer::<u8>);
        assert_eq!(read, [10, 8, 0x4F, 3, 15, 3, 0].map(Ok));
        assert_eq!(parse_integer::<i8>("-128"), Ok(-128));
    }

    #[test]
    fn an_integer_is_never_cut() {
        assert_eq!(
            parse_integer::<u8>("256").unwrap_err(),
            "`256` does not fit this field, which holds 0 to 255"
        );
        for text in ["-1", "0x100000000", "99999999999999999999999", "1.0", "0x", "--1", "09", "1 2"] {
            assert!(parse_integer::<u32>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn floats_keep_every_bit() {
        for bits in [0, 1, 0x8000_0000, 0x3F7F_FFFF, 0x7F7F_FFFF, 0xFF80_0000, 0xFFA0_0001] {
            let text = display_f32(f32::from_bits(bits)).to_string();
            assert_eq!(parse_f32(&text).map(f32::to_bits), Ok(bits), "{text}");
        }
        assert!(parse_f32("1e39").is_err());
    }
}
