//! Evaluates the condition of an `#if`.

use super::lexer::{Class, Token};
use super::macros::Macros;
use crate::cuda::{literals, tree};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Binary, Scalar};
use crate::limits;
use crate::source::Span;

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
    let mut reader = Reader { rest: &expanded, span, depth: 0 };
    let value = reader.conditional()?;
    if reader.rest.is_empty() { Ok(value != 0) } else { Err(reader.expected("the end of the condition")) }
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

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<i64>) -> Result<i64> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Diagnostic::at(self.span, format!("this is nested more than {} levels deep", limits::NESTING)));
        }
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Result<i64> {
        let condition = self.binary(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let if_true = self.nested(Self::conditional)?;
        self.expect(":")?;
        let if_false = self.nested(Self::conditional)?;
        Ok(if condition != 0 { if_true } else { if_false })
    }

    fn binary(&mut self, least: u8) -> Result<i64> {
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
                Some(op) => op.apply(Scalar::I64, left as u64, right as u64) as i64,
                None if sign == "&&" => (left != 0 && right != 0).into(),
                None => (left != 0 || right != 0).into(),
            };
        }
    }

    fn unary(&mut self) -> Result<i64> {
        let (token, rest) = self.rest.split_first().ok_or_else(|| self.expected("a number"))?;
        let unreadable = self.expected("a number");
        self.rest = rest;
        match (token.class, &*token.text) {
            (_, "!") => self.nested(Self::unary).map(|value| (value == 0).into()),
            (_, "~") => self.nested(Self::unary).map(|value| !value),
            (_, "-") => self.nested(Self::unary).map(i64::wrapping_neg),
            (_, "+") => self.nested(Self::unary),
            (_, "(") => self.nested(Self::conditional).and_then(|value| self.expect(")").map(|()| value)),
            (Class::Word, word) => {
                self.pass_arguments();
                Ok((word == "true").into())
            }
            (Class::Character, text) => literals::character(text).map(i64::from).ok_or(unreadable),
            (_, text) => match literals::number(text) {
                Some((ty, bits)) if !ty.scalar().is_float() => Ok(bits as i64),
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
