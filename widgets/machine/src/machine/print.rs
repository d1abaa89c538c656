//! What a kernel prints, in the manner of `printf`.

use std::fmt::Write;

use warpbook_model::hardware::memory::LANES;

use super::access::Request;
use super::decimal::{general, scientific};
use super::warp::Warp;
use super::{Machine, Step, lanes};
use crate::device::Touch;
use crate::ir::{Format, Piece, Scalar, Space, address};
use crate::limits;

#[derive(Default)]
pub struct Printer {
    /// What each lane has printed of the present statement.
    pending: [String; LANES],
    pub output: String,
}

impl Machine<'_> {
    pub(super) fn print(&mut self, warp: &Warp, at: usize, piece: &Piece) -> Step {
        let values = &warp.registers[self.scene.kernel.code[at].inputs[0]];
        for lane in lanes(warp.mask) {
            if self.printer.output.len() > limits::OUTPUT_BYTES {
                break;
            }
            let shown = match piece.value {
                Some((_, format)) if format.style == Some('s') => {
                    Some((self.c_string(warp, at, lane, format)?, format))
                }
                value => value.map(|(ty, format)| (digits(ty, values[lane], format), format)),
            };
            let Printer { pending, output } = &mut self.printer;
            pending[lane].push_str(&piece.text);
            if let Some((text, format)) = shown {
                pad(&text, format, &mut pending[lane]);
            }
            if piece.is_last || pending[lane].len() > limits::OUTPUT_BYTES {
                output.push_str(&std::mem::take(&mut pending[lane]));
                if output.len() > limits::OUTPUT_BYTES {
                    output.push_str("\n(the rest is left out)\n");
                }
            }
        }
        Ok(())
    }

    /// The text that one lane's pointer leads to, up to its zero or the format's precision. The loads are not counted.
    fn c_string(&mut self, warp: &Warp, at: usize, lane: usize, format: Format) -> Step<String> {
        let pointers = self.scene.kernel.code[at].inputs[0];
        let (start, mut bytes) = (warp.registers[pointers][lane], Vec::new());
        let place = self.memory.find(start);
        while bytes.len() < format.precision.map_or(limits::OUTPUT_BYTES, usize::from) {
            let pointer = start.wrapping_add(bytes.len() as u64);
            let region = place.map(|place| &self.memory.regions[place]);
            let Some(region) = region.filter(|region| pointer.wrapping_sub(region.origin) < region.length) else {
                let request = Request { at, pointers, width: 1, touch: Touch::Read };
                return Err(self.bad_pointer(self.site(warp, at, 1 << lane), request, pointer));
            };
            match region.space {
                Space::Local => bytes.push(warp.local.read(lane, address(pointer), Scalar::U8) as u8),
                _ => bytes.push(region.bytes[(pointer - region.origin) as usize]),
            }
            if bytes.pop_if(|byte| *byte == 0).is_some() {
                break;
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// The precision of a whole number, as in `%.2x`. It takes the place of the flag `0`.
fn least_digits(format: Format) -> Option<usize> {
    format.precision.filter(|_| format.style.is_some_and(|style| "diuoxX".contains(style))).map(usize::from)
}

fn digits(ty: Scalar, bits: u64, format: Format) -> String {
    let (real, precision) = (ty.to_f64(bits), usize::from(format.precision.unwrap_or(6)));
    let mut text = String::new();
    match format.style.map(|style| style.to_ascii_lowercase()) {
        Some('x') => drop(write!(text, "{bits:x}")),
        Some('p') => drop(write!(text, "{bits:#x}")),
        Some('o') => drop(write!(text, "{bits:o}")),
        Some('c') => text.push(char::from(bits as u8)),
        Some('f') if real.is_finite() => drop(write!(text, "{real:.precision$}")),
        Some('e') if real.is_finite() => {
            let (digits, exponent) = scientific(real, precision);
            text = format!("{digits}e{exponent:+03}");
        }
        Some('g') if real.is_finite() => {
            let (digits, exponent) = general(real, precision.max(1), false);
            text = digits + &exponent;
        }
        _ => ty.format(bits, &mut text),
    }
    if let Some(least) = least_digits(format) {
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        text = format!("{sign}{:0>least$}", digits.trim_start_matches('0'));
    }
    if format.style.is_some_and(|style| style.is_ascii_uppercase()) {
        text.make_ascii_uppercase();
    }
    if format.shows_plus && !text.starts_with('-') {
        text.insert(0, '+');
    }
    text
}

fn pad(text: &str, format: Format, out: &mut String) {
    let missing = usize::from(format.width).saturating_sub(text.len());
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    match (format.aligns_left, format.pads_with_zeros && least_digits(format).is_none()) {
        (true, _) => out.extend([text, &" ".repeat(missing)]),
        (_, true) => out.extend([sign, &"0".repeat(missing), digits]),
        _ => out.extend([&" ".repeat(missing), text]),
    }
}
