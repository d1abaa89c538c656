//! Reading numbers from text: `strtod`, `strtol` and `sscanf`.

use super::printf::{eat, integer_bits, take_count, take_while};
use crate::host::{Flow, Host};
use crate::ir::{Scalar, Service};

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

fn take_sign(text: &mut &[u8]) -> bool {
    !eat(text, b'+') && eat(text, b'-')
}

/// Cuts a whole number from the front of a text, which is left as it was if there is none.
fn take_integer(text: &mut &[u8], base: u32) -> Option<i128> {
    let mut rest = *text;
    take_while(&mut rest, is_space);
    let is_negative = take_sign(&mut rest);
    let base = match (base, rest) {
        (0 | 16, [b'0', b'x' | b'X', digit, ..]) if digit.is_ascii_hexdigit() => {
            rest = &rest[2..];
            16
        }
        (0, [b'0', ..]) => 8,
        (0, _) => 10,
        (2..=36, _) => base,
        _ => return None,
    };
    let digits = Some(take_while(&mut rest, |byte| char::from(byte).is_digit(base))).filter(|it| !it.is_empty())?;
    let values = digits.iter().filter_map(|&digit| char::from(digit).to_digit(base));
    let size = values.fold(0, |size: i128, digit| (size * i128::from(base) + i128::from(digit)).min(1 << 64));
    *text = rest;
    Some(if is_negative { -size } else { size })
}

/// The same for a decimal number, an infinity or a NaN.
fn take_real(text: &mut &[u8]) -> Option<f64> {
    let mut start = *text;
    take_while(&mut start, is_space);
    let mut rest = start;
    take_sign(&mut rest);
    let starts_with = |word: &&str| rest.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    if let Some(word) = ["infinity", "inf", "nan"].into_iter().find(starts_with) {
        rest = &rest[word.len()..];
    } else {
        let take_digits = |rest: &mut &[u8]| !take_while(rest, |byte| byte.is_ascii_digit()).is_empty();
        take_digits(&mut rest);
        if eat(&mut rest, b'.') {
            take_digits(&mut rest);
        }
        let mut exponent = rest;
        if eat(&mut exponent, b'e') || eat(&mut exponent, b'E') {
            take_sign(&mut exponent);
            if take_digits(&mut exponent) {
                rest = exponent;
            }
        }
    }
    let value = std::str::from_utf8(&start[..start.len() - rest.len()]).ok()?.parse().ok()?;
    *text = rest;
    Some(value)
}

fn signed(value: i128) -> u64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as u64
}

fn unsigned(value: i128) -> u64 {
    if value.abs() > u64::MAX.into() { u64::MAX } else { value as u64 }
}

impl Host<'_> {
    /// `strtod`, `strtol` or `strtoul`.
    pub(super) fn parse_number(&mut self, service: Service, start: u64, end: u64, base: u64) -> Flow<u64> {
        let text = self.text(start)?;
        let mut rest = &text[..];
        let bits = match service {
            Service::Strtod => take_real(&mut rest).map(f64::to_bits),
            Service::Strtol => take_integer(&mut rest, base as u32).map(signed),
            _ => take_integer(&mut rest, base as u32).map(unsigned),
        };
        if end != 0 {
            self.store(end, Scalar::U64, start + (text.len() - rest.len()) as u64)?;
        }
        Ok(bits.unwrap_or(0))
    }

    /// `sscanf`, without its sets of characters.
    pub(super) fn scan(&mut self, text: u64, format: u64, mut arguments: u64) -> Flow<i64> {
        let (text, format, mut assigned) = (self.text(text)?, self.text(format)?, 0);
        let (mut text, mut format) = (&text[..], &format[..]);
        while let Some(&byte) = format.split_off_first() {
            if is_space(byte) {
                take_while(&mut text, is_space);
            } else if byte != b'%' || eat(&mut format, b'%') {
                if !eat(&mut text, byte) {
                    break;
                }
            } else {
                let is_kept = !eat(&mut format, b'*');
                let Some(value) = self.scan_one(&mut text, &mut format)? else {
                    return Ok(if assigned == 0 && text.is_empty() { -1 } else { assigned });
                };
                if is_kept {
                    let to = self.next_argument(&mut arguments)?;
                    self.write(to, value.len() as u64)?.copy_from_slice(&value);
                    assigned += 1;
                }
            }
        }
        Ok(assigned)
    }

    /// The bytes to store for one conversion, if the text matches it.
    fn scan_one(&self, text: &mut &[u8], format: &mut &[u8]) -> Flow<Option<Vec<u8>>> {
        let (width, length) = (take_count(format), take_while(format, |byte| b"hlLqjzt".contains(&byte)));
        let letter = format.split_off_first().copied().unwrap_or(0);
        if letter != b'c' {
            take_while(text, is_space);
        }
        let width = if letter == b'c' { width.max(1) } else { width };
        let whole = &text[..if width == 0 { text.len() } else { width.min(text.len()) }];
        let mut field = whole;
        let mut integer = |base| {
            let bytes = (take_integer(&mut field, base)? as u64).to_le_bytes();
            Some(bytes[..integer_bits(length) as usize / 8].to_vec())
        };
        let value = match letter.to_ascii_lowercase() {
            b'd' | b'u' => integer(10),
            b'i' => integer(0),
            b'o' => integer(8),
            b'x' => integer(16),
            b'f' | b'e' | b'g' if length.is_empty() => take_real(&mut field).map(|it| (it as f32).to_le_bytes().into()),
            b'f' | b'e' | b'g' => take_real(&mut field).map(|real| real.to_le_bytes().into()),
            b'c' => Some(std::mem::take(&mut field).to_vec()),
            b's' => Some([take_while(&mut field, |byte| !is_space(byte)), &[0]].concat()),
            _ => return Err(self.unsupported(&format!("`%{}` in `sscanf`", letter.escape_ascii()))),
        };
        *text = &text[whole.len() - field.len()..];
        Ok(value.filter(|_| !whole.is_empty()))
    }
}
