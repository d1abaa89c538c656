//! Compiles `printf`, whose format must be a literal.

use std::iter::Peekable;
use std::str::Chars;

use super::compiler::Compiler;
use super::lexer::Class;
use super::literals;
use super::operand::Operand;
use super::types::Kind;
use crate::diagnostic::Result;
use crate::ir::Scalar::{F64, I32, I64, U32, U64};
use crate::ir::{Format, Value};

impl Compiler<'_> {
    pub fn printf(&mut self, arguments: &[Operand]) -> Result<Operand> {
        let mut arguments = arguments.iter().copied();
        let template = self.string(arguments.next())?;
        let (mut parts, mut text, mut chars) = (Vec::new(), String::new(), template.chars().peekable());
        while let Some(c) = chars.next() {
            if c != '%' || chars.next_if_eq(&'%').is_some() {
                text.push(c);
                continue;
            }
            let format = conversion(&mut chars);
            let argument = arguments.next().ok_or_else(|| self.error("`printf` has fewer values than its format"))?;
            match format.style {
                Some('s') => text += &self.string(Some(argument))?,
                _ => parts.push((std::mem::take(&mut text), self.printed(argument, format)?, format)),
            }
        }
        self.builder.print(&parts, &text);
        Ok(self.number(Value::integer(I32, parts.len() as i64)))
    }

    fn printed(&mut self, argument: Operand, format: Format) -> Result<Value> {
        let (value, style) = (self.read(argument)?, format.style.unwrap_or('%'));
        let is_long = value.ty.size() == 8;
        let ty = match style.to_ascii_lowercase() {
            'f' | 'e' | 'g' => F64,
            'd' | 'i' | 'c' => [I32, I64][usize::from(is_long)],
            'u' | 'x' | 'o' | 'p' => [U32, U64][usize::from(is_long)],
            _ => return self.unsupported(&format!("`%{style}` in `printf`")),
        };
        if ty.is_float() != value.ty.is_float() {
            return Err(self.error(format!("`%{style}` cannot print a `{}`", self.spell(argument.ty))));
        }
        Ok(self.builder.convert(value, ty))
    }

    /// The text of a string literal, and of those next to it.
    fn string(&mut self, operand: Option<Operand>) -> Result<String> {
        let Some(Kind::Text(at)) = operand.map(|operand| operand.ty.kind) else {
            return Err(self.error("`printf` needs a string literal for its format and for each `%s`"));
        };
        let tokens = self.unit.tokens[at as usize..].iter().take_while(|token| token.class == Class::String);
        let text: Option<String> = tokens.map(|token| literals::unquote(&token.text)).collect();
        self.work += 16 * text.as_ref().map_or(0, String::len) as u64;
        self.check_work()?;
        text.ok_or_else(|| self.error("this string is not closed"))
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
    Format { style: chars.find(|c| !"lhzjt".contains(*c)), ..format }
}
