//! Parses expressions, from the comma down to the prefix operators.

use super::compiler::Compiler;
use super::operand::{Operand, Place};
use super::types::{Kind, Type, common};
use crate::diagnostic::Result;
use crate::ir::Scalar::{Bool, U64};
use crate::ir::{Mark, Value};

fn precedence(sign: &str) -> Option<u8> {
    Some(match sign {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | "<=" | ">" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

impl<'t> Compiler<'t> {
    pub fn expression(&mut self) -> Result<Operand> {
        let mut operand = self.assignment()?;
        while self.eat(",") {
            operand = self.assignment()?;
        }
        Ok(operand)
    }

    /// Parses something inside brackets, where `>` is an operator again.
    pub fn bracketed<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let was = std::mem::replace(&mut self.is_in_angles, false);
        let result = inside(self);
        self.is_in_angles = was;
        result
    }

    pub fn parenthesised(&mut self) -> Result<Operand> {
        self.expect("(")?;
        let operand = self.bracketed(Self::expression)?;
        self.expect(")")?;
        Ok(operand)
    }

    /// Parses an expression that must be known when compiling.
    pub fn constant(&mut self) -> Result<Value> {
        let (mark, start) = (self.builder.mark(), self.at);
        let was = std::mem::replace(&mut self.is_unevaluated, false);
        let value = self.assignment().and_then(|operand| self.read(operand));
        self.is_unevaluated = was;
        self.builder.evaluate(mark, value?).ok_or_else(|| {
            self.point_at(start);
            self.error("this must be a constant: use a number, a macro, a `constexpr` or a template parameter")
        })
    }

    pub fn constant_integer(&mut self) -> Result<i64> {
        let value = self.constant()?;
        Ok(self.read_integer(self.number(value))?.constant().unwrap_or(0) as i64)
    }

    /// Parses all the text as the condition of an `#if`.
    pub fn whole_condition(&mut self) -> Result<bool> {
        let value = self.constant_integer()?;
        if self.peek().is_empty() { Ok(value != 0) } else { Err(self.expected("the end of the condition")) }
    }

    /// The operator that comes next, and the tokens that it takes up.
    fn operator(&self) -> (&'t str, usize) {
        match (self.peek(), self.ahead(1)) {
            (">", _) if self.is_in_angles => ("", 0),
            (">", ">") if !self.unit.token(self.at + 1).follows_space => (">>", 2),
            (">", ">=") if !self.unit.token(self.at + 1).follows_space => (">>=", 2),
            (sign, _) => (sign, 1),
        }
    }

    pub fn assignment(&mut self) -> Result<Operand> {
        self.nested(|c| {
            let start = (c.at, c.builder.mark());
            let left = c.binary(1)?;
            match c.operator() {
                ("?", _) => c.conditional(left),
                (sign, length) if sign.ends_with('=') => c.assign_to(left, start, sign, length),
                _ => Ok(left),
            }
        })
    }

    /// The right side comes first. If the left has changed anything, it is compiled again in its turn.
    fn assign_to(&mut self, mut left: Operand, start: (usize, Mark), sign: &'t str, length: usize) -> Result<Operand> {
        let (at, is_early) = (self.at, self.builder.has_effects(start.1));
        if is_early {
            self.builder.discard(start.1);
        }
        self.at += length;
        let mut right = if self.peek() == "{" { self.constructed(left.ty)? } else { self.assignment()? };
        if is_early {
            right = self.settle(right)?;
            left = self.visit(start.0, self.scope, |c| c.binary(1))?;
        }
        self.point_at(at);
        self.assign(sign, left, right)
    }

    fn binary(&mut self, least: u8) -> Result<Operand> {
        let mut left = self.unary()?;
        while let (sign, length) = self.operator()
            && let Some(level) = precedence(sign).filter(|&level| level >= least)
        {
            let at = self.at;
            (left, self.at) = (self.settle(left)?, at + length);
            self.point_at(at);
            left = if level <= 2 {
                self.short_circuit(left, level)?
            } else {
                let right = self.nested(|c| c.binary(level + 1))?;
                self.point_at(at);
                self.combine(sign, left, right)?
            };
        }
        Ok(left)
    }

    /// `||` and `&&`: only the lanes that need the right side run it.
    fn short_circuit(&mut self, left: Operand, level: u8) -> Result<Operand> {
        let (first, settles) = (self.read_as(left, Bool)?, level == 1);
        let right = |c: &mut Self| c.binary(level + 1).and_then(|right| c.read_as(right, Bool));
        let value = match first.constant() {
            Some(bits) if (bits != 0) == settles => self.unevaluated(right).map(|_| first)?,
            Some(_) => self.nested(right)?,
            None => {
                let (result, end) = (self.builder.variable(first), self.builder.label());
                let first = self.builder.get(result);
                self.builder.jump_if(first, settles, end);
                let second = self.nested(right)?;
                self.builder.set(result, second);
                self.builder.place(end);
                self.builder.get(result)
            }
        };
        Ok(self.number(value))
    }

    /// The type of `?:` is known only after both its arms, so the first is converted in code after the second. It
    /// chooses between addresses if its arms are structs, or if an earlier attempt found it used as a variable.
    fn conditional(&mut self, condition: Operand) -> Result<Operand> {
        let (at, _) = (self.at, self.advance());
        let condition = self.read_as(condition, Bool)?;
        if let Some(bits) = condition.constant() {
            return self.constant_conditional(bits != 0);
        }
        let (branch, converts, end) = (self.builder.begin_if(condition), self.builder.label(), self.builder.label());
        let first = self.bracketed(Self::expression)?;
        let is_place = first.ty.is_record() || self.changes(at);
        let first = self.arm(first, is_place)?;
        let held = if first.ty.kind == Kind::Void { first } else { self.result_place(first.ty.kind.into())? };
        self.deliver(held, first)?;
        self.builder.jump(converts);
        self.builder.end_if(branch);
        self.expect(":")?;
        let second = self.assignment().and_then(|second| self.arm(second, is_place))?;
        let ty = self.common_type(first, second)?;
        let is_alike = ty.kind == held.ty.kind;
        let result = if is_alike { held } else { self.result_place(ty)? };
        self.deliver(result, second)?;
        self.builder.jump(end);
        self.builder.place(converts);
        if !is_alike {
            self.deliver(result, held)?;
        }
        self.builder.place(end);
        match ty.kind {
            Kind::Void => Ok(result),
            _ if is_place => self.prefix("*", result),
            _ => self.read(result).map(|value| self.operand(ty, Place::Unassigned(value, at))),
        }
    }

    fn arm(&mut self, operand: Operand, is_place: bool) -> Result<Operand> {
        if is_place { self.address_of(operand) } else { self.settle(operand) }
    }

    fn deliver(&mut self, result: Operand, value: Operand) -> Result<()> {
        let value = self.cast(value, result.ty)?;
        if result.ty.kind == Kind::Void { Ok(()) } else { self.write(result, value) }
    }

    fn constant_conditional(&mut self, holds: bool) -> Result<Operand> {
        let first = if holds {
            self.bracketed(Self::expression)?
        } else {
            self.unevaluated(|c| c.bracketed(Self::expression))?
        };
        self.expect(":")?;
        let second = if holds { self.unevaluated(Self::assignment)? } else { self.assignment()? };
        let ty = self.common_type(first, second)?;
        let chosen = if holds { first } else { second };
        if chosen.ty.kind == ty.kind { Ok(chosen) } else { self.cast(chosen, ty) }
    }

    fn common_type(&mut self, a: Operand, b: Operand) -> Result<Type> {
        let (first, second) = (self.decayed(a.ty)?, self.decayed(b.ty)?);
        match (first.kind, second.kind) {
            (a, b) if a == b => Ok(first),
            (Kind::Scalar(a), Kind::Scalar(b)) => Ok(common(a, b).into()),
            (Kind::Pointer(_), _) if self.distance(b, first, false)?.is_some() && !a.is_null() => Ok(first),
            (_, Kind::Pointer(_)) if self.distance(a, second, false)?.is_some() => Ok(second),
            _ => Err(self.error(format!(
                "`?:` cannot give both a `{}` and a `{}`",
                self.spell(first),
                self.spell(second)
            ))),
        }
    }

    pub fn unary(&mut self) -> Result<Operand> {
        match self.peek() {
            "-" | "+" | "!" | "~" | "*" | "&" | "++" | "--" => {
                let (at, sign) = (self.at, self.advance());
                let operand = self.nested(Self::unary)?;
                self.point_at(at);
                self.prefix(sign, operand)
            }
            "sizeof" | "alignof" | "__alignof__" => self.measure(),
            _ => match self.parenthesised_type()? {
                Some(ty) if self.peek() == "{" => self.constructed(ty),
                Some(ty) => self.nested(Self::unary).and_then(|operand| self.cast(operand, ty)),
                None => self.postfix(),
            },
        }
    }

    /// Parses `(type)`, if that comes next.
    fn parenthesised_type(&mut self) -> Result<Option<Type>> {
        if self.peek() != "(" || !self.visit(self.at + 1, self.scope, Self::starts_type)? {
            return Ok(None);
        }
        self.advance();
        let ty = self.nested(Self::type_name)?;
        self.expect(")")?;
        Ok(Some(ty))
    }

    fn measure(&mut self) -> Result<Operand> {
        let is_size = self.advance() == "sizeof";
        let ty = match self.parenthesised_type()? {
            Some(ty) => self.referent(ty).unwrap_or(ty),
            None => self.unevaluated(Self::unary)?.ty,
        };
        let (size, align) = self.layout(ty)?;
        Ok(self.operand(U64, Place::Value(Value::from_bits(U64, if is_size { size } else { align }.into()))))
    }
}
