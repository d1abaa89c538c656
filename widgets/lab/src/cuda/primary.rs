//! Parses names, literals and brackets, and the calls, indices and members that follow them.

use super::compiler::Compiler;
use super::index::CONVERSION;
use super::lexer::Class;
use super::literals;
use super::names::Named;
use super::operand::{Operand, Place};
use super::types::Kind;
use crate::diagnostic::Result;
use crate::ir::Scalar::{I8, I32, U32, U64};
use crate::ir::{Special, Value};

impl<'t> Compiler<'t> {
    pub fn postfix(&mut self) -> Result<Operand> {
        let mut operand = self.nested(|c| if c.peek() == "(" { c.parenthesised() } else { c.primary() })?;
        loop {
            let suffix = match self.peek() {
                "[" => Self::subscript,
                "(" => Self::call_object,
                "." | "->" => Self::access_member,
                "++" | "--" => Self::step_after,
                _ => return Ok(operand),
            };
            operand = self.nested(|c| suffix(c, operand))?;
        }
    }

    fn primary(&mut self) -> Result<Operand> {
        match (self.token().class, self.peek()) {
            (Class::Number | Class::Character | Class::String, _) => self.literal(),
            (_, "true" | "false") => {
                let value = Value::truth(self.advance() == "true");
                Ok(self.number(value))
            }
            (_, "nullptr") => {
                self.advance();
                self.pointer_to(Kind::Void.into()).map(|ty| self.operand(ty, Place::Value(Value::from_bits(U64, 0))))
            }
            (_, "static_cast" | "reinterpret_cast" | "const_cast") => self.named_cast(),
            (_, "[") => self.lambda(),
            _ if matches!(self.ahead(1), "(" | "{") && super::specifiers::is_fundamental(self.peek()) => {
                self.nested(Self::specifiers).and_then(|specifiers| self.constructed(specifiers.ty))
            }
            (Class::Word, _) | (_, "::") => self.name().and_then(|named| self.use_name(named)),
            _ => Err(self.expected("an expression")),
        }
    }

    fn literal(&mut self) -> Result<Operand> {
        let (at, class, text) = (self.at, self.token().class, self.advance());
        let value = match class {
            Class::Number => literals::number(text),
            Class::Character => literals::unquote(text)
                .and_then(|text| u8::try_from(text.parse::<char>().ok()?).ok())
                .map(|byte| Value::from_bits(I8, byte.into())),
            _ => {
                while self.token().class == Class::String {
                    self.advance();
                }
                return Ok(self.operand(Kind::Text(at as u32), Place::Nowhere));
            }
        };
        let what = if class == Class::Number { "a number that the lab can hold" } else { "one character" };
        value.map(|value| self.number(value)).ok_or_else(|| self.error(format!("`{text}` is not {what}")))
    }

    fn named_cast(&mut self) -> Result<Operand> {
        self.advance();
        self.expect("<")?;
        let ty = self.nested(Self::type_name)?;
        self.expect(">")?;
        let operand = self.parenthesised()?;
        self.cast(operand, ty)
    }

    fn use_name(&mut self, named: Named<'t>) -> Result<Operand> {
        match (named, self.peek()) {
            (Named::Operand(operand), _) => Ok(operand),
            (Named::Type(ty), "(" | "{") => self.constructed(ty),
            (Named::Type(ty), _) => Err(self.error(format!("expected a value, but `{}` is a type", self.spell(ty)))),
            (Named::Functions(overloads), "(") => self.call(&overloads),
            (Named::Functions(overloads), _) if overloads.candidates.is_empty() => {
                self.built_in_variable(overloads.name)
            }
            (Named::Functions(_), "<<") => self.unsupported("launching one kernel from another"),
            (Named::Functions(overloads), _) if overloads.this.is_some() => {
                Err(self.error(format!("`{0}` is a method: call it as `{0}()`", overloads.name)))
            }
            (Named::Functions(overloads), _) => {
                self.functions.push(overloads);
                Ok(self.operand(Kind::Function(self.functions.len() as u32 - 1), Place::Nowhere))
            }
        }
    }

    fn built_in_variable(&mut self, name: &str) -> Result<Operand> {
        let special = match name {
            "threadIdx" => Special::ThreadIndex,
            "blockIdx" => Special::BlockIndex,
            "blockDim" => Special::BlockSize,
            "gridDim" => Special::GridSize,
            "warpSize" => return Ok(self.number(Value::integer(I32, 32))),
            "__syncthreads" | "__syncwarp" => {
                return Err(self.error(format!("this is a function: call it as `{name}()`")));
            }
            _ => return Err(self.undeclared(name)),
        };
        if let Some(axis) = ["x", "y", "z"].iter().position(|&axis| self.peek() == "." && self.ahead(1) == axis) {
            self.at += 2;
            let value = self.builder.special(special(axis));
            return Ok(self.number(value));
        }
        let values = [0, 1, 2].map(|axis| self.builder.special(special(axis))).map(|value| self.number(value));
        let ty = self.vector("uint3", U32, 3);
        let vector = self.temporary(ty)?;
        self.construct(vector, &values)?;
        Ok(Operand { ty: ty.const_if(true), ..vector })
    }

    fn subscript(&mut self, base: Operand) -> Result<Operand> {
        let (at, base) = (self.at, self.settle(base)?);
        self.advance();
        let index = self.bracketed(Self::expression)?;
        self.expect("]")?;
        self.point_at(at);
        if let Some(result) = self.overloaded("[", &[base, index])? {
            return Ok(result);
        }
        let base = self.as_built_in(base)?;
        if self.pointee(base.ty).is_none() {
            return Err(self.error(format!("a `{}` cannot be indexed", self.spell(base.ty))));
        }
        let pointer = self.combine("+", base, index)?;
        self.prefix("*", pointer)
    }

    /// What a struct converts to by itself, for an operator that it does not overload.
    pub fn as_built_in(&mut self, operand: Operand) -> Result<Operand> {
        if self.methods(operand, CONVERSION).candidates.is_empty() {
            return Ok(operand);
        }
        self.call_method(operand, CONVERSION, &[])
    }

    fn call_object(&mut self, object: Operand) -> Result<Operand> {
        self.point_at(self.at);
        if let Kind::Function(index) = object.ty.kind {
            return self.call(&self.functions[index as usize].clone());
        }
        let uncallable = self.error(format!("a `{}` cannot be called", self.spell(object.ty)));
        let arguments = self.arguments()?;
        match object.ty.kind {
            Kind::Lambda(lambda) => self.call_lambda(lambda, &arguments),
            _ if self.methods(object, "(").candidates.is_empty() => Err(uncallable),
            _ => self.call_method(object, "(", &arguments),
        }
    }

    fn access_member(&mut self, mut object: Operand) -> Result<Operand> {
        if self.advance() == "->" {
            object = self.prefix("*", object)?;
        }
        self.eat("template");
        let name = self.word()?;
        let Kind::Record(record) = object.ty.kind else {
            let hint = if self.pointee(object.ty).is_some() { ": index it, or use `->`" } else { "" };
            return Err(self.error(format!("a `{}` has no member `{name}`{hint}", self.spell(object.ty))));
        };
        let named = self.member(record, name, Some(object))?;
        self.use_name(named)
    }

    fn step_after(&mut self, operand: Operand) -> Result<Operand> {
        let (sign, one) = (self.advance(), self.number(Value::integer(I32, 1)));
        if let Some(result) = self.overloaded(sign, &[operand, one])? {
            return Ok(result);
        }
        Ok(self.step(sign, operand)?.0)
    }
}
