//! `printf`. A kernel's is compiled from its format, which must be a literal. The host's is only checked against it.

use std::iter::Peekable;
use std::str::Chars;

use super::{Operand, Place};
use crate::cuda::compiler::Compiler;
use crate::cuda::number::Number;
use crate::diagnostic::Result;
use crate::ir::Scalar::{F64, I32, I64, U32, U64};
use crate::ir::{Format, Scalar, Value};

/// The text before each conversion of a format, and the text after the last.
fn conversions(format: &str) -> (Vec<(String, Format)>, String) {
    let (mut parts, mut text, mut chars) = (Vec::new(), String::new(), format.chars().peekable());
    while let Some(c) = chars.next() {
        if c != '%' || chars.next_if_eq(&'%').is_some() {
            text.push(c);
        } else {
            parts.push((std::mem::take(&mut text), conversion(&mut chars)));
        }
    }
    (parts, text)
}

impl Compiler<'_> {
    /// The text of a string that is known when compiling.
    pub(super) fn literal_text(&mut self, operand: Operand) -> Option<String> {
        let text = match operand.place {
            Place::Text(text) => String::from_utf8_lossy(self.code.texts[text as usize]).into_owned(),
            Place::Value(pointer) | Place::Unassigned(pointer, _) => self.builder.text_at(pointer)?,
            Place::Memory(pointer) if operand.ty.is_array() => self.builder.text_at(pointer)?,
            _ => return None,
        };
        self.work += 16 * text.len() as u64;
        Some(text)
    }

    pub(super) fn kernel_printf(&mut self, arguments: &[Operand]) -> Result<Operand> {
        let format = arguments.first().and_then(|&format| self.literal_text(format));
        let format =
            format.ok_or_else(|| self.unsupported("a format for a kernel's `printf` that is not a string literal"))?;
        let ((formats, end), mut parts) = (conversions(&format), Vec::new());
        for (index, (text, format)) in formats.into_iter().enumerate() {
            let &argument =
                arguments.get(index + 1).ok_or_else(|| self.error("`printf` has fewer values than its format"))?;
            let value = self.read(argument)?;
            let ty = self.printed_type(argument, format)?;
            parts.push((text, self.builder.convert(value, ty), format));
        }
        self.builder.print(&parts, &end);
        Ok(self.value(Number::Int, Value::integer(I32, parts.len() as i64)))
    }

    /// The type in which a conversion prints a value, if it can print it.
    fn printed_type(&mut self, argument: Operand, format: Format) -> Result<Scalar> {
        let (given, style) = (self.decayed(argument.ty)?, format.style.unwrap_or('%'));
        let is_long = given.register().is_some_and(|scalar| scalar.size() == 8);
        let ty = match style.to_ascii_lowercase() {
            'f' | 'e' | 'g' => F64,
            'd' | 'i' | 'c' => [I32, I64][usize::from(is_long)],
            'u' | 'x' | 'o' | 'p' => [U32, U64][usize::from(is_long)],
            's' => U64,
            _ => return Err(self.unsupported(&format!("`%{style}` in a kernel's `printf`"))),
        };
        if given.register().is_none_or(|scalar| scalar.is_float() != ty.is_float())
            || (style == 's' && self.pointee(given).is_none())
        {
            return Err(self.error(format!("`%{style}` cannot print {}", self.described(argument.ty))));
        }
        Ok(ty)
    }

    /// Warns where the host's `printf` is given a value that its format would misread.
    pub(super) fn check_host_printf(&mut self, arguments: &[Operand]) {
        let Some(format) = arguments.first().and_then(|&format| self.literal_text(format)) else { return };
        // A `*` takes a value of its own, and `%a` and the flag `'` are the host's alone.
        let formats = conversions(&format)
            .0
            .into_iter()
            .take_while(|(_, format)| format.style.is_some_and(|style| !"*aA'".contains(style)));
        for (index, (_, format)) in formats.enumerate() {
            let problem = match arguments.get(index + 1) {
                Some(&argument) => self.printed_type(argument, format).err(),
                None => Some(self.error("`printf` has fewer values than its format")),
            };
            if let Some(problem) = problem.filter(|_| !self.code.frame.is_built_in) {
                self.add_warning(problem.with_hint("it will print nonsense"));
            }
        }
    }
}

/// Reads what follows a `%`.
fn conversion(chars: &mut Peekable<Chars>) -> Format {
    fn count(chars: &mut Peekable<Chars>) -> u8 {
        let digits = std::iter::from_fn(|| chars.next_if(char::is_ascii_digit));
        digits.fold(0, |count: u8, digit| count.saturating_mul(10).saturating_add(digit as u8 - b'0'))
    }
    let mut format = Format::default();
    while let Some(flag) = chars.next_if(|c| "-+0 #".contains(*c)) {
        format.aligns_left |= flag == '-';
        format.shows_plus |= flag == '+';
        format.pads_with_zeros |= flag == '0';
    }
    format.width = count(chars);
    format.precision = chars.next_if_eq(&'.').map(|_| count(chars));
    Format { style: chars.find(|c| !"lLhzjt".contains(*c)), ..format }
}
