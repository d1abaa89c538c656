//! The formats of `printf`, as glibc prints them. Every NaN is `nan`, since its sign depends on the processor.

use crate::host::{Flow, Host};
use crate::limits;
use crate::machine::decimal::{general, scientific, without_trailing_zeros};

/// What formatting one value counts for, in plain instructions.
const CONVERSION_STEPS: u64 = 64;
/// The greatest width or precision.
const WIDEST: usize = 1 << 15;

/// What stands between a `%` and its letter.
#[derive(Default)]
struct Specification<'f> {
    flags: &'f [u8],
    aligns_left: bool,
    width: usize,
    precision: Option<usize>,
    /// `h`, `ll` and the like.
    length: &'f [u8],
}

/// Cuts from the front of a text the bytes that pass a test.
pub fn take_while<'t>(text: &mut &'t [u8], test: impl Fn(u8) -> bool) -> &'t [u8] {
    let (taken, rest) = text.split_at(text.iter().position(|&byte| !test(byte)).unwrap_or(text.len()));
    *text = rest;
    taken
}

/// Cuts a byte from the front of a text, if it is there.
pub fn eat(text: &mut &[u8], byte: u8) -> bool {
    text.strip_prefix(&[byte]).map(|rest| *text = rest).is_some()
}

/// Cuts a width or a precision from the front of a format.
pub fn take_count(text: &mut &[u8]) -> usize {
    let digits = take_while(text, |byte| byte.is_ascii_digit());
    digits.iter().fold(0, |count, digit| WIDEST.min(count * 10 + usize::from(digit - b'0')))
}

/// The bits in an integer that has this length modifier.
pub fn integer_bits(length: &[u8]) -> u32 {
    match length {
        b"" => 32,
        b"h" => 16,
        b"hh" => 8,
        _ => 64,
    }
}

impl Host<'_> {
    /// The text for the format at a pointer, with the list of arguments at another.
    pub(super) fn format(&mut self, format: u64, mut arguments: u64) -> Flow<Vec<u8>> {
        let (format, mut out) = (self.text(format)?, Vec::new());
        let mut rest = &format[..];
        loop {
            out.extend_from_slice(take_while(&mut rest, |byte| byte != b'%'));
            let start = rest;
            if !eat(&mut rest, b'%') || out.len() > limits::PROGRAM_OUTPUT_BYTES {
                self.budget.host_steps += out.len() as u64;
                return Ok(out);
            }
            let specification = self.specification(&mut rest, &mut arguments)?;
            let letter = rest.split_off_first().copied().unwrap_or(0);
            self.budget.host_steps += CONVERSION_STEPS;
            if !b"diuoxXcspfFeEgGaA".contains(&letter) {
                out.extend_from_slice(if letter == b'%' { b"%" } else { &start[..start.len() - rest.len()] });
                continue;
            }
            let bits = self.next_argument(&mut arguments)?;
            match letter {
                b'c' => specification.pad("", &[bits as u8], false, &mut out),
                b's' if bits == 0 => specification.pad("", b"(null)", false, &mut out),
                b's' => {
                    let most = specification.precision.map_or(u64::MAX, |most| most as u64);
                    specification.pad("", &self.text_within(bits, most)?, false, &mut out);
                }
                b'p' if bits == 0 => specification.pad("", b"(nil)", false, &mut out),
                b'p' => specification.pad("0x", format!("{bits:x}").as_bytes(), true, &mut out),
                b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => specification.integer(letter, bits, &mut out),
                _ => specification.real(letter, f64::from_bits(bits), &mut out),
            }
        }
    }

    fn specification<'f>(&mut self, rest: &mut &'f [u8], arguments: &mut u64) -> Flow<Specification<'f>> {
        let flags = take_while(rest, |byte| b"-+ #0'".contains(&byte));
        let mut count = |rest: &mut &[u8]| match eat(rest, b'*') {
            true => self.next_argument(arguments).map(|bits| (bits as i32).clamp(-(WIDEST as i32), WIDEST as i32)),
            false => Ok(take_count(rest) as i32),
        };
        let width = count(rest)?;
        let precision = if eat(rest, b'.') { usize::try_from(count(rest)?).ok() } else { None };
        let length = take_while(rest, |byte| b"hlLqjzt".contains(&byte));
        let aligns_left = width < 0 || flags.contains(&b'-');
        Ok(Specification { flags, aligns_left, width: width.unsigned_abs() as usize, precision, length })
    }
}

impl Specification<'_> {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            () if is_negative => "-",
            () if self.has(b'+') => "+",
            () if self.has(b' ') => " ",
            () => "",
        }
    }

    fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool, out: &mut Vec<u8>) {
        let missing = self.width.saturating_sub(prefix.len() + body.len());
        let (before, zeros, after) = match () {
            () if self.aligns_left => (0, 0, missing),
            () if may_use_zeros && self.has(b'0') => (0, missing, 0),
            () => (missing, 0, 0),
        };
        out.resize(out.len() + before, b' ');
        out.extend_from_slice(prefix.as_bytes());
        out.resize(out.len() + zeros, b'0');
        out.extend_from_slice(body);
        out.resize(out.len() + after, b' ');
    }

    fn integer(&self, letter: u8, bits: u64, out: &mut Vec<u8>) {
        let unused = 64 - integer_bits(self.length);
        let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let shows_base = self.has(b'#') && unsigned != 0;
        let (prefix, mut digits) = match letter {
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{}{unsigned:o}", if shows_base { "0" } else { "" })),
            b'x' => (if shows_base { "0x" } else { "" }, format!("{unsigned:x}")),
            b'X' => (if shows_base { "0X" } else { "" }, format!("{unsigned:X}")),
            _ => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
        };
        match self.precision {
            Some(0) if unsigned == 0 && !(letter == b'o' && self.has(b'#')) => digits.clear(),
            Some(least) => digits = format!("{digits:0>least$}"),
            None => {}
        }
        self.pad(prefix, digits.as_bytes(), self.precision.is_none(), out);
    }

    fn real(&self, letter: u8, value: f64, out: &mut Vec<u8>) {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let mut prefix = self.sign(value.is_sign_negative() && !value.is_nan()).to_owned();
        let (mut digits, exponent) = match letter.to_ascii_lowercase() {
            _ if !value.is_finite() => (if value.is_nan() { "nan" } else { "inf" }.into(), String::new()),
            b'f' => (format!("{size:.precision$}"), String::new()),
            b'e' => {
                let (digits, exponent) = scientific(size, precision);
                (digits, format!("e{exponent:+03}"))
            }
            b'g' => general(size, precision.max(1), self.has(b'#')),
            _ => {
                prefix.push_str("0x");
                hexadecimal(size, self.precision)
            }
        };
        if self.has(b'#') && value.is_finite() && !digits.contains('.') {
            digits.push('.');
        }
        digits.push_str(&exponent);
        if letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            digits.make_ascii_uppercase();
        }
        self.pad(&prefix, digits.as_bytes(), value.is_finite(), out);
    }
}

/// The digits and the exponent of `%a`.
fn hexadecimal(size: f64, precision: Option<usize>) -> (String, String) {
    const PLACES: usize = 13;
    let (biased, fraction) = ((size.to_bits() >> 52) as i32, size.to_bits() & ((1 << 52) - 1));
    let exponent = if size == 0.0 { 0 } else { biased.max(1) - 1023 };
    let places = precision.unwrap_or(PLACES).min(PLACES);
    let significand = (u64::from(biased != 0) << 52 | fraction) as f64 / (1_u64 << (4 * (PLACES - places))) as f64;
    let mut digits = format!("{:01$x}", significand.round_ties_even() as u64, places + 1);
    if places > 0 {
        digits.insert(1, '.');
    }
    let digits = precision.map_or(without_trailing_zeros(&digits), |all| digits.clone() + &"0".repeat(all - places));
    (digits, format!("p{exponent:+}"))
}
