//! Floats and bytes as text.

use std::fmt::Write;

use shaderbox_container::value::display_f32;

use super::{Dialect, Out, SEPARATOR, WRAP_COLUMN};

const BYTES_PER_LINE: usize = 32;
const BYTES_PER_GROUP: usize = 4;

/// Every byte's two hex digits, one after another.
const PAIRS: &str = {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    const BYTES: [u8; 512] = {
        let mut pairs = [0; 512];
        let mut byte = 0;
        while byte < 256 {
            pairs[2 * byte] = DIGITS[byte >> 4];
            pairs[2 * byte + 1] = DIGITS[byte & 0xF];
            byte += 1;
        }
        pairs
    };
    match str::from_utf8(&BYTES) {
        Ok(pairs) => pairs,
        Err(_) => unreachable!(),
    }
};

fn pair(byte: u8) -> &'static str {
    &PAIRS[2 * usize::from(byte)..][..2]
}

/// Each byte as an item of LLVM's lists, `0xF, ` or `0x1F, `, with that text's length in the last place.
const ITEMS: [[u8; 8]; 256] = {
    let (mut items, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        items[byte] = match (PAIRS.as_bytes()[2 * byte], PAIRS.as_bytes()[2 * byte + 1]) {
            (b'0', low) => [b'0', b'x', low, b',', b' ', 0, 0, 5],
            (high, low) => [b'0', b'x', high, low, b',', b' ', 0, 6],
        };
        byte += 1;
    }
    items
};

/// Prints the bytes that start within `room` columns as items of a list, and returns how many those are.
pub(super) fn hex_items(out: &mut String, bytes: &[u8], room: usize) -> usize {
    // Pieces of a fixed size, and no branch on the byte, make this several times faster.
    let (mut line, mut length, mut count) = ([0; WRAP_COLUMN + 8], 0, 0);
    while length <= room.min(WRAP_COLUMN)
        && let Some(&byte) = bytes.get(count)
    {
        let item = &ITEMS[usize::from(byte)];
        line[length..length + item.len()].copy_from_slice(item);
        (length, count) = (length + usize::from(item[7]), count + 1);
    }
    out.push_str(str::from_utf8(&line[..length.saturating_sub(SEPARATOR.len())]).unwrap_or_default());
    count
}

/// Prints bytes as a block of hex.
pub(super) fn hex_block(out: &mut Out<'_>, bytes: &[u8], indent: usize) {
    out.expect(bytes.len() * 3);
    out.push_str(" |\n");
    let margin = " ".repeat(indent.saturating_sub(1));
    for line in bytes.chunks(BYTES_PER_LINE) {
        out.push_str(&margin);
        for group in line.chunks(BYTES_PER_GROUP) {
            out.push(' ');
            group.iter().for_each(|&byte| out.push_str(pair(byte)));
        }
        out.push('\n');
        out.spill();
    }
}

pub(super) fn float(out: &mut String, value: f32, dialect: Dialect) {
    let _ = match dialect {
        Dialect::Shaderbox => write!(out, "{}", display_f32(value)),
        Dialect::Llvm => out.write_str(&six_digits(value.into())),
    };
}

/// C's `%g`, which obj2yaml uses though it loses bits.
fn six_digits(value: f64) -> String {
    let scientific = format!("{value:.5e}");
    let Some((digits, Ok(exponent))) =
        scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>()))
    else {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        return format!("{sign}{}", if value.is_nan() { "nan" } else { "inf" });
    };
    let trim = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
            .to_owned()
    };
    match exponent {
        -4..=5 => trim(&format!("{value:.*}", (5 - exponent) as usize)),
        _ => format!("{}e{exponent:+03}", trim(digits)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_print_as_in_c() {
        let values =
            [0.0, -0.0, 1.23, 100000.0, 999999.5, f32::MAX.into(), 0.0001, 0.00001, f64::NEG_INFINITY];
        let expected = ["0", "-0", "1.23", "100000", "1e+06", "3.40282e+38", "0.0001", "1e-05", "-inf"];
        assert_eq!(values.map(six_digits), expected);
    }
}
