//! Evaluates the condition of an `#if`.

use super::lexer::{Class, Token};
use super::macros::Macros;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Binary, Scalar};
use crate::limits;
use crate::source::Span;
use crate::{literals, tree};

pub fn holds<'s>(macros: &mut Macros<'s>, line: &[Token<'s>], span: Span) -> Result<bool> {
    let (mut tested, mut tokens) = (Vec::new(), line.iter());
    while let Some(token) = tokens.next() {
        if token.text != "defined" {
            tested.push(token.clone());
            continue;
        }
        let mut name = tokens.next();
        if name.is_some_and(|open| open.text == "(") {
            (name, _) = (tokens.next(), tokens.next());
        }
        let is_defined = name.is_some_and(|name| macros.is_defined(&name.text));
        tested.push(Token::new(Class::Number, if is_defined { "1" } else { "0" }, span));
    }
    let mut expanded = Vec::new();
    macros.expand(&tested, &mut expanded)?;
    Ok(value(&expanded, span)? != 0)
}

/// The bits of an expression whose macros have been expanded. A name in it counts as 0.
pub fn value(expanded: &[Token], span: Span) -> Result<u64> {
    let mut reader = Reader { rest: expanded, span, depth: 0 };
    let value = reader.conditional()?;
    if reader.rest.is_empty() { Ok(value.bits) } else { Err(reader.expected("the end of the condition")) }
}

/// A number in a condition, where all have 64 bits.
#[derive(Clone, Copy)]
struct Integer {
    bits: u64,
    is_unsigned: bool,
}

impl Integer {
    fn signed(value: impl Into<i64>) -> Self {
        Self { bits: value.into() as u64, is_unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }

    fn apply(self, op: Binary, right: Self) -> Self {
        let is_shift = matches!(op, Binary::ShiftLeft | Binary::ShiftRight);
        let is_unsigned = self.is_unsigned || (right.is_unsigned && !is_shift);
        let bits = op.apply(if is_unsigned { Scalar::U64 } else { Scalar::I64 }, self.bits, right.bits);
        Self { bits, is_unsigned: is_unsigned && !op.compares() }
    }
}

struct Reader<'a> {
    rest: &'a [Token<'a>],
    span: Span,
    depth: u32,
}

impl Reader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        let is_here = self.rest.first().is_some_and(|token| token.text == text);
        self.rest = &self.rest[usize::from(is_here)..];
        is_here
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.rest.first() {
            Some(token) => Diagnostic::at(token.span, format!("expected {what}, but found `{}`", token.text)),
            None => Diagnostic::at(self.span, format!("expected {what}, but the line ends")),
        }
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Integer>) -> Result<Integer> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Diagnostic::at(self.span, format!("this is nested more than {} levels deep", limits::NESTING)));
        }
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Result<Integer> {
        let condition = self.binary(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let if_true = self.nested(Self::conditional)?;
        self.expect(":")?;
        let if_false = self.nested(Self::conditional)?;
        let bits = if condition.is_true() { if_true.bits } else { if_false.bits };
        Ok(Integer { bits, is_unsigned: if_true.is_unsigned || if_false.is_unsigned })
    }

    fn binary(&mut self, least: u8) -> Result<Integer> {
        let mut left = self.unary()?;
        loop {
            let (sign, length) = match self.rest {
                [first, second, ..] if first.text == ">" && second.text == ">" => (">>", 2),
                [first, ..] => (&*first.text, 1),
                [] => return Ok(left),
            };
            let Some(level) = tree::precedence(sign).filter(|&level| level >= least) else { return Ok(left) };
            self.rest = &self.rest[length..];
            let right = self.nested(|reader| reader.binary(level + 1))?;
            left = match Binary::from_sign(sign) {
                Some(op) => left.apply(op, right),
                None if sign == "&&" => Integer::signed(left.is_true() && right.is_true()),
                None => Integer::signed(left.is_true() || right.is_true()),
            };
        }
    }

    fn unary(&mut self) -> Result<Integer> {
        let (token, rest) = self.rest.split_first().ok_or_else(|| self.expected("a number"))?;
        let unreadable = self.expected("a number");
        self.rest = rest;
        match (token.class, &*token.text) {
            (_, "!") => self.nested(Self::unary).map(|value| Integer::signed(!value.is_true())),
            (_, "~") => self.nested(Self::unary).map(|value| Integer { bits: !value.bits, ..value }),
            (_, "-") => self.nested(Self::unary).map(|value| Integer { bits: value.bits.wrapping_neg(), ..value }),
            (_, "+") => self.nested(Self::unary),
            (_, "(") => self.nested(Self::conditional).and_then(|value| self.expect(")").map(|()| value)),
            (Class::Word, word) => {
                self.pass_arguments();
                Ok(Integer::signed(word == "true"))
            }
            (Class::Character, text) => literals::character(text).map(Integer::signed).ok_or(unreadable),
            (_, text) => match literals::number(text) {
                Some((ty, bits)) if !ty.scalar().is_float() => {
                    Ok(Integer { bits, is_unsigned: text.contains(['u', 'U']) || i64::try_from(bits).is_err() })
                }
                _ => Err(unreadable),
            },
        }
    }

    /// A name that is not a macro counts as 0, with any arguments, such as `__has_include(<a.h>)`.
    fn pass_arguments(&mut self) {
        let mut open = i32::from(self.eat("("));
        while let Some((token, rest)) = self.rest.split_first().filter(|_| open > 0) {
            open += i32::from(token.text == "(") - i32::from(token.text == ")");
            self.rest = rest;
        }
    }
}
