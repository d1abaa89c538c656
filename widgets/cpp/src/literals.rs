//! Reads numbers, characters and strings.

use super::number::Number::{self, Double, Float, Int, Long, LongLong, Unsigned, UnsignedLong, UnsignedLongLong};

/// A number's type and bits.
pub fn number(text: &str) -> Option<(Number, u64)> {
    let text = text.replace('\'', "").to_ascii_lowercase();
    match (text.strip_prefix("0x"), text.strip_prefix("0b")) {
        (Some(digits), _) if digits.contains('p') => hexadecimal_real(digits),
        (Some(digits), _) => integer(digits, 16),
        (_, Some(digits)) => integer(digits, 2),
        _ if text.contains(['.', 'e']) => match text.strip_suffix('f') {
            Some(digits) => Some((Float, digits.parse::<f32>().ok()?.to_bits().into())),
            None => Some((Double, text.trim_end_matches('l').parse::<f64>().ok()?.to_bits())),
        },
        _ => integer(&text, if text.starts_with('0') { 8 } else { 10 }),
    }
}

/// It has the first type that its suffix allows and that can hold it.
fn integer(text: &str, radix: u32) -> Option<(Number, u64)> {
    let digits = text.trim_end_matches(['u', 'l']);
    let (value, suffix) = (u64::from_str_radix(digits, radix).ok()?, &text[digits.len()..]);
    let (is_unsigned, longs) = (suffix.contains('u'), suffix.matches('l').count());
    let types = [Int, Unsigned, Long, UnsignedLong, LongLong, UnsignedLongLong].into_iter().skip(2 * longs);
    let is_allowed = |ty: &Number| if ty.scalar().is_signed() { !is_unsigned } else { is_unsigned || radix != 10 };
    Some((types.filter(is_allowed).find(|ty| value <= ty.scalar().range().1).unwrap_or(UnsignedLongLong), value))
}

fn hexadecimal_real(text: &str) -> Option<(Number, u64)> {
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u64::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let power = i32::from(exponent.trim_end_matches(['f', 'l']).parse::<i16>().ok()?) - 4 * fraction.len() as i32;
    let ty = if exponent.ends_with('f') { Float } else { Double };
    Some((ty, ty.scalar().encode(libm::scalbn(digits as f64, power))))
}

/// The value of a literal such as `'a'`.
pub fn character(literal: &str) -> Option<i8> {
    if let [byte] = unquote(literal)?[..] { Some(byte as i8) } else { None }
}

/// The bytes between a literal's quotation marks, with its escapes undone.
pub fn unquote(literal: &str) -> Option<Vec<u8>> {
    if let Some(raw) = literal.strip_prefix("R\"") {
        let (delimiter, rest) = raw.split_once('(')?;
        return Some(rest.strip_suffix('"')?.strip_suffix(delimiter)?.strip_suffix(')')?.into());
    }
    let quote = literal.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let (mut chars, mut bytes) = (literal[1..].strip_suffix(quote)?.chars().peekable(), Vec::new());
    let push = |bytes: &mut Vec<u8>, c: char| bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
    while let Some(c) = chars.next() {
        if c != '\\' {
            push(&mut bytes, c);
            continue;
        }
        let mark = chars.next_if(|c| matches!(c, 'x' | 'u' | 'U'));
        let (radix, most) = match mark {
            Some('x') => (16, usize::MAX),
            Some('u') => (16, 4),
            Some(_) => (16, 8),
            None => (8, 3),
        };
        let digits = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(radix))?.to_digit(radix));
        match digits.take(most).reduce(|code, digit| code.wrapping_mul(radix) + digit) {
            Some(code) if matches!(mark, None | Some('x')) => bytes.push(code as u8),
            Some(code) => push(&mut bytes, char::from_u32(code)?),
            None => match chars.next()? {
                'a' => bytes.push(7),
                'b' => bytes.push(8),
                'e' => bytes.push(27),
                'f' => bytes.push(12),
                'n' => bytes.push(b'\n'),
                'r' => bytes.push(b'\r'),
                't' => bytes.push(b'\t'),
                'v' => bytes.push(11),
                '\r' | '\n' => drop(chars.next_if_eq(&'\n')),
                other => push(&mut bytes, other),
            },
        }
    }
    Some(bytes)
}

/// Whether a number ends in one of the suffixes of `<chrono>`.
pub fn is_duration(text: &str) -> bool {
    matches!(text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.'), "h" | "min" | "s" | "ms" | "us" | "ns")
}
