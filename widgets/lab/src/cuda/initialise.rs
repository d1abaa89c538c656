//! Gives arrays and structs their first values: from braces, constructors and defaults.

use super::compiler::Compiler;
use super::index::CONSTRUCTOR;
use super::operand::{Operand, Place};
use super::records::Field;
use super::types::{Kind, Type};
use crate::diagnostic::Result;
use crate::ir::Scalar::{U8, U32};
use crate::ir::{Binary, Value};

impl<'t> Compiler<'t> {
    /// Parses what follows a declared name, if anything does, into its variable.
    pub fn initialise_declared(&mut self, target: Operand) -> Result<()> {
        match (self.eat("="), self.peek()) {
            (_, "{") => self.braced(target),
            (true, _) => self.assignment().and_then(|value| self.initialise_with(target, value)),
            (_, "(") => self.arguments().and_then(|arguments| self.construct(target, &arguments)),
            _ => self.initialise_by_default(target),
        }
    }

    /// Parses the `(…)` or `{…}` after a type, and gives the value.
    pub fn constructed(&mut self, ty: Type) -> Result<Operand> {
        if let Some(scalar) = ty.register() {
            return match self.arguments()?[..] {
                [] => Ok(self.operand(ty, Place::Value(Value::from_bits(scalar, 0)))),
                [value] => self.cast(value, ty),
                _ => Err(self.error(format!("a `{}` is made from one value", self.spell(ty)))),
            };
        }
        let object = self.temporary(ty)?;
        self.initialise_declared(object)?;
        Ok(object)
    }

    fn initialise_with(&mut self, target: Operand, value: Operand) -> Result<()> {
        if matches!(target.ty.kind, Kind::Array(..)) {
            return Err(self.error("an array's initial values go in braces"));
        }
        let value = self.convert(value, target.ty)?;
        self.write(target, value)
    }

    fn has_constructor(&mut self, target: Operand) -> bool {
        !self.methods(target, CONSTRUCTOR).candidates.is_empty()
    }

    /// Initialises an object from arguments: by a constructor, as a copy, or field by field.
    pub fn construct(&mut self, target: Operand, arguments: &[Operand]) -> Result<()> {
        match arguments {
            [] => self.initialise_as_empty(target),
            [value] if self.is_same(value.ty, target.ty) || !target.ty.is_record() => {
                self.initialise_with(target, *value)
            }
            _ if self.has_constructor(target) => self.call_method(target, CONSTRUCTOR, arguments).map(drop),
            _ => {
                let fields = self.own_fields(target.ty)?;
                if fields.len() != arguments.len() {
                    return Err(self.error(format!(
                        "a `{}` is made from {} values",
                        self.spell(target.ty),
                        fields.len()
                    )));
                }
                fields.iter().zip(arguments).try_for_each(|(field, &value)| {
                    let part = self.part(target, field.ty, field.offset)?;
                    self.initialise_with(part, value)
                })
            }
        }
    }

    fn own_fields(&mut self, ty: Type) -> Result<Vec<Field<'t>>> {
        Ok(self.fields(ty)?.into_iter().filter(|field| !field.is_alternative).collect())
    }

    fn braced(&mut self, target: Operand) -> Result<()> {
        if target.ty.register().is_some() || self.has_constructor(target) {
            return self.arguments().and_then(|arguments| self.construct(target, &arguments));
        }
        self.expect("{")?;
        let mut pending = None;
        self.bracketed(|c| c.fill(target, &mut pending))?;
        if !self.eat("}") {
            self.point_at(self.at);
            return Err(self.error(format!("there are too many values for a `{}`", self.spell(target.ty))));
        }
        Ok(())
    }

    /// Fills an array or a struct from the list that is being read. `pending` is a value that has been read already.
    fn fill(&mut self, target: Operand, pending: &mut Option<Operand>) -> Result<()> {
        if let Kind::Array(inner, length) = target.ty.kind {
            let (element, size) = (self.inner(inner), self.size_of(self.inner(inner))?);
            for index in 0..length {
                if pending.is_none() && self.peek() == "}" {
                    let rest = self.part(target, Kind::Array(inner, length - index).into(), index * size)?;
                    return self.initialise_as_empty(rest);
                }
                let part = self.part(target, element, index * size)?;
                self.nested(|c| c.fill_part(part, pending))?;
            }
        }
        for field in self.own_fields(target.ty)? {
            let part = self.part(target, field.ty, field.offset)?;
            let is_named = pending.is_none() && self.peek() == ".";
            if (pending.is_none() && self.peek() == "}") || (is_named && self.ahead(1) != field.name) {
                self.initialise_field(target, &field, true)?;
                continue;
            }
            if is_named {
                self.at += 2;
                self.eat("=");
            }
            self.nested(|c| c.fill_part(part, pending))?;
        }
        Ok(())
    }

    /// An inner array or struct may do without braces of its own.
    fn fill_part(&mut self, part: Operand, pending: &mut Option<Operand>) -> Result<()> {
        if pending.is_none() && self.peek() == "{" {
            self.braced(part)?;
        } else {
            let value = pending.take().map_or_else(|| self.assignment(), Ok)?;
            if part.ty.register().is_none() && self.distance(value, part.ty, true)?.is_none() {
                *pending = Some(value);
                self.fill(part, pending)?;
                return pending.map_or(Ok(()), |_| Err(self.error("there is no field for this value")));
            }
            self.initialise_with(part, value)?;
        }
        if self.peek() == "}" { Ok(()) } else { self.expect(",") }
    }

    /// As empty braces do: numbers become zero.
    fn initialise_as_empty(&mut self, target: Operand) -> Result<()> {
        let ((size, align), start) = (self.layout(target.ty)?, self.address(target)?);
        // Memory that outlives a thread starts as zeros.
        if self.builder.is_local(start) || start.constant().is_none() {
            let unit = if align >= 4 { U32 } else { U8 };
            self.repeat(size / unit.size(), &mut |c, index| {
                let pointer = c.builder.offset(start, index, unit.size());
                c.builder.store(pointer, Value::from_bits(unit, 0));
                Ok(())
            })?;
        }
        self.initialise_by_default(target)
    }

    /// As no initialiser does: only constructors and the defaults of fields have any effect.
    fn initialise_by_default(&mut self, target: Operand) -> Result<()> {
        let (element, shape) = self.axes(target.ty);
        if !element.is_record() {
            return Ok(());
        }
        if !shape.is_empty() {
            let (start, size) = (self.address(target)?, self.size_of(element)?);
            let count = self.size_of(target.ty)? / size;
            return self.repeat(count, &mut |c, index| {
                let place = Place::Memory(c.builder.offset(start, index, size));
                c.initialise_by_default(c.operand(element, place))
            });
        }
        if self.has_default_constructor(target) {
            return self.call_method(target, CONSTRUCTOR, &[]).map(drop);
        }
        self.own_fields(element)?.iter().try_for_each(|field| self.initialise_field(target, field, false))
    }

    fn initialise_field(&mut self, object: Operand, field: &Field, zeroes: bool) -> Result<()> {
        let part = self.part(object, field.ty, field.offset)?;
        match (field.default, object.ty.kind) {
            (Some(at), Kind::Record(record)) => self.visit(at, self.records[record as usize].scope, |c| {
                c.bind_this(object)?;
                c.initialise_declared(part)
            }),
            _ if zeroes => self.nested(|c| c.initialise_as_empty(part)),
            _ => self.nested(|c| c.initialise_by_default(part)),
        }
    }

    /// Runs the list that follows a constructor's parameters, if `start` is its `:`, and the other fields' defaults.
    pub fn initialise_members(&mut self, object: Operand, start: usize) -> Result<()> {
        let (fields, mut listed, mut at) = (self.fields(object.ty)?, Vec::new(), start);
        while matches!(self.unit.text(at), ":" | ",") {
            if !fields.iter().any(|field| field.name == self.unit.text(at + 1)) {
                self.point_at(at + 1);
                return self.unsupported("initialising anything but fields before a constructor's body");
            }
            listed.push(at + 1);
            at = self.unit.after(at + 2);
            self.work += 2 * fields.len() as u64;
            self.check_work()?;
        }
        for field in fields {
            match listed.iter().find(|&&at| self.unit.text(at) == field.name) {
                Some(&at) => {
                    let part = self.part(object, field.ty, field.offset)?;
                    self.visit(at + 1, self.scope, |c| c.initialise_declared(part))?;
                }
                None => self.initialise_field(object, &field, false)?,
            }
        }
        Ok(())
    }

    /// Writes code that runs `body` for each index below `count`.
    pub fn repeat(&mut self, count: u32, body: &mut dyn FnMut(&mut Self, Value) -> Result<()>) -> Result<()> {
        let constant = |value: u32| Value::from_bits(U32, value.into());
        if count <= 16 {
            return (0..count).try_for_each(|index| self.nested(|c| body(c, constant(index))));
        }
        let (counter, repeat) = (self.builder.variable(constant(0)), self.builder.begin_loop());
        let index = self.builder.get(counter);
        let goes_on = self.builder.binary(Binary::Less, index, constant(count));
        self.builder.jump_if(goes_on, false, repeat.end);
        self.nested(|c| body(c, index))?;
        let next = self.builder.binary(Binary::Add, index, constant(1));
        self.builder.set(counter, next);
        self.builder.end_loop(repeat);
        Ok(())
    }
}
