//! The bytes of the arrays and strings in source code of the C family, or Rust.
//!
//! This is no parser. A run of numbers or strings, broken only by commas, comments, casts and preprocessor
//! lines, is an array; what is not a shader is dropped later.

use std::borrow::Cow;

/// Nothing shorter can be a shader.
const SHORTEST: usize = 20;

/// The name and bytes of each array.
pub(super) fn arrays(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    let Some(text) = narrow_text(file) else { return Vec::new() };
    let mut scanner = Scanner { rest: &text, ..Scanner::default() };
    while let Some(&byte) = scanner.rest.first() {
        scanner.step(byte);
    }
    scanner.end_array();
    scanner.arrays
}

/// The file with a byte for each character, unless it is binary.
fn narrow_text(file: &[u8]) -> Option<Cow<'_, [u8]>> {
    let narrowed = |low: usize| {
        file.as_chunks::<2>().0.iter().map(|unit| if unit[1 - low] == 0 { unit[low] } else { b'?' }).collect()
    };
    match file {
        [0xFF, 0xFE, ..] => Some(narrowed(0)),
        [0xFE, 0xFF, ..] => Some(narrowed(1)),
        _ => memchr::memchr(0, &file[..file.len().min(4096)]).is_none().then_some(file.into()),
    }
}

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a [u8],
    /// The last identifier that could be what a declaration declares.
    candidate: &'a [u8],
    /// Whether the declaration has gone on to its type or its length.
    is_past_name: bool,
    /// What the last `=` gives a value to.
    name: &'a [u8],
    values: Vec<i64>,
    is_negative: bool,
    /// How many `#if` are open within an `#if 0`, and the array that it interrupts.
    disabled: Option<(usize, &'a [u8], Vec<i64>)>,
    arrays: Vec<(String, Vec<u8>)>,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn digit(byte: u8, radix: u32) -> Option<u32> {
    char::from(byte).to_digit(radix)
}

/// A number in any base, with or without a suffix.
fn number(word: &[u8]) -> i64 {
    let (radix, digits) = match word {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        [b'0', b'o', digits @ ..] | [b'0', digits @ ..] => (8, digits),
        digits => (10, digits),
    };
    let digits = digits.iter().filter(|&&byte| byte != b'_').map_while(|&byte| digit(byte, radix));
    digits.fold(0i64, |value, digit| value.wrapping_mul(radix.into()).wrapping_add(digit.into()))
}

impl<'a> Scanner<'a> {
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().take_while(|&&byte| wanted(byte)).count();
        self.rest.split_off(..length).unwrap_or_default()
    }

    fn rest_of_line(&mut self) -> &'a [u8] {
        self.take_while(|byte| !matches!(byte, b'\n' | b'\r'))
    }

    fn skip(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }

    fn skip_past(&mut self, end: &[u8]) {
        self.skip(memchr::memmem::find(self.rest, end).map_or(usize::MAX, |at| at + end.len()));
    }

    fn step(&mut self, byte: u8) {
        match self.rest {
            [b'0'..=b'9', ..] => {
                let value = number(self.take_while(is_word));
                self.values.push(if std::mem::take(&mut self.is_negative) {
                    value.wrapping_neg()
                } else {
                    value
                });
            }
            [b',' | b' ' | b'\t' | b'\\' | b'(' | b')', ..] => self.skip(1),
            [b'/', b'/', ..] => _ = self.rest_of_line(),
            [b'#', b'[', ..] => self.skip_past(b"]"),
            [b'#', ..] => self.directive(),
            [b'/', b'*', ..] => self.skip_past(b"*/"),
            [b'"', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => self.quoted(byte),
            [b'b', b'"' | b'\'', ..] => self.skip(1),
            [b':', b':', ..] => self.skip(2),
            _ if is_word(byte) => {
                // Within an array, this is the type of a cast.
                let word = self.take_while(is_word);
                if !self.is_past_name {
                    self.candidate = word;
                }
            }
            _ => {
                self.punctuation(byte);
                self.skip(1);
            }
        }
    }

    /// People keep a shader's source under `#if 0` within its array, which must not end there.
    fn directive(&mut self) {
        let line = self.rest_of_line();
        let mut words = line.split(|&byte| !is_word(byte)).filter(|word| !word.is_empty());
        match (words.next().unwrap_or_default(), &mut self.disabled) {
            (b"if", None) if words.next() == Some(b"0") => {
                self.disabled = Some((0, self.name, std::mem::take(&mut self.values)));
            }
            (b"if" | b"ifdef" | b"ifndef", Some((depth, ..))) => *depth += 1,
            (b"endif", Some((depth @ 1.., ..))) => *depth -= 1,
            (b"endif" | b"else" | b"elif", Some((0, ..))) => {
                self.end_array();
                (_, self.name, self.values) = self.disabled.take().unwrap_or_default();
                self.candidate = &[];
            }
            // The lines that go on with a macro may be an array.
            (b"define", _) => {
                self.end_array();
                self.name = words.next().unwrap_or_default();
            }
            _ => {}
        }
    }

    fn punctuation(&mut self, byte: u8) {
        self.is_negative = byte == b'-';
        if !matches!(byte, b'\n' | b'\r' | b'-') {
            self.end_array();
        }
        match byte {
            b'[' | b':' => self.is_past_name = true,
            b'=' | b'{' => {
                self.name = if self.candidate.is_empty() { self.name } else { self.candidate };
                (self.candidate, self.is_past_name) = (&[], byte == b'=');
            }
            b'\n' | b'\r' => self.is_past_name = false,
            b';' | b'}' if !self.is_past_name => self.candidate = &[],
            _ => {}
        }
    }

    /// A string or a character. It ends with its line, since a listing in `#if 0` may hold a lone quote.
    fn quoted(&mut self, quote: u8) {
        self.skip(1);
        while let Some(&byte) = self.rest.split_off_first() {
            let value = match byte {
                b'\\' => self.escape(),
                _ if [quote, b'\n', b'\r'].contains(&byte) => return,
                _ => Some(byte.into()),
            };
            self.values.extend(value.map(i64::from));
        }
    }

    fn escape(&mut self) -> Option<u32> {
        let (radix, most) = match *self.rest.first()? {
            b'x' => (16, 2),
            b'0'..=b'7' => (8, 3),
            b'\r' | b'\n' => {
                self.take_while(|byte| byte.is_ascii_whitespace());
                return None;
            }
            letter => {
                self.skip(1);
                return Some(
                    b"abtnvfr"
                        .iter()
                        .position(|&known| known == letter)
                        .map_or(letter.into(), |at| 7 + at as u32),
                );
            }
        };
        self.skip((radix == 16).into());
        let digits = self.rest.iter().take(most).map_while(|&byte| digit(byte, radix));
        let (count, value) = digits.fold((0, 0), |(count, value), digit| (count + 1, value * radix + digit));
        self.skip(count);
        Some(value)
    }

    /// The elements are as wide as the widest value needs, which a shader's magic number makes right.
    fn end_array(&mut self) {
        let fits =
            |bits: u32| self.values.iter().all(|&value| (-1 << (bits - 1)..1 << bits).contains(&value));
        let width = [1, 2, 4].into_iter().find(|width| fits(8 * width)).unwrap_or(8) as usize;
        if self.values.len() * width >= SHORTEST {
            let bytes =
                self.values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(width)).collect();
            let name = if self.name.is_empty() {
                "array".into()
            } else {
                String::from_utf8_lossy(&self.name[..self.name.len().min(200)])
            };
            self.arrays.push((name.into_owned(), bytes));
        }
        self.values.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_array_gives_its_name_and_bytes() {
        let zeros = "0,".repeat(16);
        let nuls = r"\0".repeat(16);
        for source in [
            format!(
                "#if 0\n// it's a listing\nmov r0, l(1)\n#endif\nconst BYTE g_main[] =\r\n{{\r\n 68, 88, /* x */ 66, 200,\r\n{zeros} }};"
            ),
            format!(
                "static const uint32_t g_main[SIZE] = {{\n#if 0\nfloat4 f() {{ return 1; }}\n#endif\n{:#X}u, 0, 0, 0, 0 }};",
                0xC842_5844u32
            ),
            format!("#pragma once\r// A note.\rconst BYTE g_main[] = {{ 68, 88, 66, 200, {zeros} }};"),
            format!("pub const g_main: &[u8; 20] = &[0x44_u8, 0o130, b'B', 0b1100_1000, {zeros}];"),
            format!("std::array<int8_t, 20> g_main{{'D', 0130, (char)66, -56, {zeros}}};"),
            format!("const char *g_main = \"DX\"\n  \"\\102\\xc8{nuls}\";"),
        ] {
            let wide: Vec<u8> =
                "\u{FEFF}".encode_utf16().chain(source.encode_utf16()).flat_map(u16::to_le_bytes).collect();
            for file in [source.as_bytes(), &wide] {
                assert_eq!(
                    arrays(file),
                    [("g_main".to_owned(), [&b"DXB\xC8"[..], &[0; 16]].concat())],
                    "{source}"
                );
            }
        }
    }
}
