//! The expressions that operators start from: literals, names, brackets, casts and lambdas.

use super::known::Sort;
use super::specifiers::is_type_keyword;
use super::{ANGLES, Parser, ROUND};
use crate::diagnostic::Result;
use crate::literals;
use crate::number::Number;
use crate::preprocess::lexer::Class;
use crate::tree::{Expression, Fold, Form, TypeForm, TypeName};

impl<'t> Parser<'t> {
    pub(super) fn primary(&mut self) -> Result<Expression<'t>> {
        let (token, span) = (self.token(self.at), self.span());
        let form = match (token.class, self.peek()) {
            (Class::Number | Class::Character, _) | (_, "true" | "false" | "nullptr" | "this") => self.literal()?,
            (Class::String, _) => self.strings()?,
            (_, "(") if self.ahead(1) == "{" => {
                self.skip();
                Form::Unsupported("statements inside an expression")
            }
            (_, "(") => self.bracketed(ROUND, Self::parenthesised)?,
            (_, "[") => Form::Lambda(Box::new(self.lambda()?)),
            (_, "static_cast" | "reinterpret_cast" | "const_cast") => self.named_cast()?,
            (_, "dynamic_cast") => self.named_cast().map(|_| Form::Unsupported("`dynamic_cast`"))?,
            (_, "typeid" | "noexcept") => {
                self.at = self.after(self.at + 1);
                Form::Unsupported("`typeid` and the `noexcept` operator")
            }
            (_, word) if is_type_keyword(word) || word == "typename" || self.is_whole_decltype() => {
                self.construction()?
            }
            (_, word) if self.starts_name() || word == "decltype" => return self.named(),
            _ => return Err(self.expected("an expression")),
        };
        Ok(Expression { form, span })
    }

    fn literal(&mut self) -> Result<Form<'t>> {
        let form = match self.peek() {
            "this" => Form::This,
            "nullptr" => Form::Null,
            text @ ("true" | "false") => Form::Number(Number::Bool, (text == "true").into()),
            text if text.starts_with('\'') => {
                let code =
                    literals::character(text).ok_or_else(|| self.error(format!("{text} is not one character")))?;
                Form::Number(Number::Char, code as u64)
            }
            text if literals::is_duration(text) => Form::Unsupported("literals of durations, such as `10ms`"),
            text => {
                let (ty, bits) =
                    literals::number(text).ok_or_else(|| self.error(format!("`{text}` is not a number")))?;
                Form::Number(ty, bits)
            }
        };
        self.advance();
        Ok(form)
    }

    /// Parses a string literal, and those next to it.
    fn strings(&mut self) -> Result<Form<'t>> {
        let mut bytes = Vec::new();
        while self.token(self.at).class == Class::String {
            bytes.extend(literals::unquote(self.peek()).ok_or_else(|| self.error("this string is not closed"))?);
            self.advance();
        }
        Ok(Form::Text(bytes))
    }

    /// Parses the inside of round brackets: an expression, or a fold such as `values + ...`.
    fn parenthesised(&mut self) -> Result<Form<'t>> {
        let side = |parser: &mut Self| -> Result<_> {
            let (start, expression) = (parser.at, parser.expression()?);
            Ok((expression, parser.words_since(start)))
        };
        let left = (!self.is("...")).then(|| side(self)).transpose()?;
        let (mut sign, length) = self.operator();
        match left {
            Some((inner, _)) if self.ahead(length) != "..." => return Ok(Form::Parenthesised(Box::new(inner))),
            Some(_) => self.at += length + 1,
            None => self.at += 1,
        }
        let mut right = None;
        if !self.is(")") || left.is_none() {
            let length;
            (sign, length) = self.operator();
            self.at += length;
            right = Some(side(self)?);
        }
        Ok(Form::Fold(Box::new(Fold { sign, left, right })))
    }

    fn named_cast(&mut self) -> Result<Form<'t>> {
        self.advance();
        let ty = self.bracketed(ANGLES, Self::type_name)?;
        Ok(Form::Cast(ty, Box::new(self.bracketed(ROUND, Self::expression)?)))
    }

    /// Parses a type and the `(…)` or `{…}` that makes a value of it.
    fn construction(&mut self) -> Result<Form<'t>> {
        let (start, ty) = (self.at, self.specifiers(false)?.1);
        match ty.filter(|_| matches!(self.peek(), "(" | "{")) {
            Some(ty) => Ok(Form::Construction(ty, Box::new(self.initialiser()?))),
            None => {
                self.at = start;
                Err(self.expected("an expression"))
            }
        }
    }

    /// Parses a name. Whether `name(…)` is a call or a construction is settled when the name is looked up.
    fn named(&mut self) -> Result<Expression<'t>> {
        let name = self.name()?;
        let (span, sort) = (name.last.span, self.known.qualified_sort(&name.qualifiers, name.last.text));
        let form = if self.is("{") && sort != Some(Sort::Value) {
            Form::Construction(TypeName::plain(TypeForm::Named(name)), Box::new(self.initialiser()?))
        } else {
            Form::Name(Box::new(name))
        };
        Ok(Expression { form, span })
    }
}
