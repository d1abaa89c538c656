//! Declares variables, and decides where each lives: as a constant, in a register, or in one of the memories.

use super::compiler::Compiler;
use super::index::CONSTRUCTOR;
use super::names::Entity;
use super::operand::{Operand, Place};
use super::specifiers::{Declarator, Specifiers};
use super::types::{Kind, Type};
use crate::diagnostic::Result;
use crate::ir::{Element, Space, Value};

impl<'t> Compiler<'t> {
    /// Parses a declaration in a function, up to its `;`.
    pub fn declaration(&mut self) -> Result<()> {
        let specifiers = self.specifiers()?;
        while self.peek() != ";" {
            if matches!((self.peek(), self.ahead(1)), ("[", _) | ("&", "[")) {
                self.point_at(self.at);
                return self.unsupported("structured bindings");
            }
            let (declarator, specifiers) = self.named_declarator(&specifiers)?;
            let entity = match specifiers.is_typedef {
                true => Entity::Type(declarator.ty),
                false => Entity::Operand(self.local_variable(&specifiers, declarator)?),
            };
            self.point_at(declarator.at);
            self.bind_new(declarator.name, entity)?;
            if !self.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// Parses a declarator that must have a name, and gives an array the length of its initialiser.
    fn named_declarator(&mut self, specifiers: &Specifiers) -> Result<(Declarator<'t>, Specifiers)> {
        let mut declarator = self.declarator(specifiers.ty)?;
        if declarator.name.is_empty() {
            return Err(self.expected("a name"));
        }
        let align = specifiers.align.max(self.attributes()?);
        declarator.ty = declarator.ty.const_if(specifiers.is_constexpr);
        let open = self.at + usize::from(self.peek() == "=");
        if let (Kind::Array(inner, 0), "{") = (declarator.ty.kind, self.unit.text(open)) {
            let (mut at, mut count) = (open + 1, 0_u64);
            while at < self.unit.after(open) - 1 {
                (at, count) = (self.unit.find(at, &[","]) + 1, count + 1);
            }
            let row = self.axes(self.inner(inner)).1.into_iter().fold(1, u64::saturating_mul).max(1);
            let length = if self.unit.text(open + 1) == "{" { count } else { count.div_ceil(row) };
            declarator.ty.kind = Kind::Array(inner, length as u32);
        }
        Ok((declarator, Specifiers { align, ..*specifiers }))
    }

    fn local_variable(&mut self, specifiers: &Specifiers, declarator: Declarator<'t>) -> Result<Operand> {
        let (Declarator { name, ty, at }, key) = (declarator, (self.frame.instance, declarator.at));
        if specifiers.space.is_some() || specifiers.is_static {
            self.work += self.statics.len() as u64;
            if let Some(&(_, known)) = self.statics.iter().find(|known| known.0 == key) {
                self.skip_to(self.unit.find_outside_angles(self.at, &[",", ";"]));
                return Ok(known);
            }
            let variable = self.static_variable(specifiers, declarator)?;
            self.statics.push((key, variable));
            return Ok(variable);
        }
        if matches!(ty.kind, Kind::Array(..) | Kind::Record(_)) {
            let variable = self.allocate(name, ty, specifiers.align)?;
            if matches!(self.peek(), ";" | ",") {
                let (pointer, size) = (self.address(variable)?, self.size_of(ty)?);
                self.builder.forget(pointer, size, name);
            }
            self.initialise_declared(variable)?;
            return Ok(variable);
        }
        let mark = self.builder.mark();
        let mut value = self.initial_value(declarator)?;
        if ty.is_const && ty.register().is_some() {
            let number = self.convert(value, ty).and_then(|converted| self.read(converted))?;
            let number = self.builder.evaluate(mark, number).unwrap_or(number);
            value = self.operand(ty, Place::Value(number));
        }
        self.point_at(at);
        self.variable_from(declarator, value, false)
    }

    /// Parses the initialiser of a number, a pointer, a reference or an `auto`. With none, every bit is set: a float
    /// is then NaN, so that a forgotten `= 0` shows in the result.
    fn initial_value(&mut self, Declarator { name, ty, .. }: Declarator) -> Result<Operand> {
        let is_set = matches!(self.peek(), "=" | "{" | "(");
        let empty = ty
            .register()
            .map(|scalar| if is_set { Value::from_bits(scalar, 0) } else { self.builder.undefined(scalar, name) });
        let empty = empty.map(|value| self.operand(ty, Place::Value(value)));
        let values = match (self.eat("="), self.peek()) {
            (_, "{") | (false, "(") => self.arguments()?,
            (true, _) => vec![self.assignment()?],
            _ => Vec::new(),
        };
        match values[..] {
            [value] => Ok(value),
            [] => empty.ok_or_else(|| self.error(format!("`{name}` needs an initial value"))),
            _ => Err(self.error(format!("`{name}` takes one initial value"))),
        }
    }

    /// A variable or parameter that starts with a value.
    pub fn variable_from(&mut self, declarator: Declarator, value: Operand, is_parameter: bool) -> Result<Operand> {
        let (Declarator { name, at, .. }, ty) = (declarator, self.deduce_auto(declarator.ty, value.ty)?);
        let value = self.convert(value, ty)?;
        if self.referent(ty).is_some() && (value.ty.is_const || !matches!(value.place, Place::Value(_))) {
            return Ok(value);
        }
        let value = Operand { ty: self.referent(ty).unwrap_or(ty), ..value };
        match value.place {
            Place::Value(number)
                if is_parameter && number.constant().is_some() && !ty.is_const && !self.changes(at) =>
            {
                Ok(self.operand(ty, Place::Unassigned(number, at)))
            }
            _ => self.copy_of(name, at, value),
        }
    }

    /// A new variable, declared at `at`, that holds what an operand does.
    pub fn copy_of(&mut self, name: &str, at: usize, original: Operand) -> Result<Operand> {
        let ty = original.ty;
        self.work += self.lessons.in_memory.len() as u64;
        if matches!(ty.kind, Kind::Lambda(_) | Kind::Function(_) | Kind::Text(_)) {
            return Ok(original);
        }
        if ty.register().is_none() || self.lessons.in_memory.contains(&at) {
            let copy = self.allocate(name, ty, 1)?;
            self.write(copy, original)?;
            return Ok(copy);
        }
        let value = self.read(original)?;
        let place = if ty.is_const { Place::Value(value) } else { Place::Register(self.builder.variable(value), at) };
        Ok(self.operand(ty, place))
    }

    /// Whether an operand is a function's shared or static variable.
    pub fn is_static(&self, operand: Operand) -> bool {
        let address = |operand: Operand| if let Place::Memory(pointer) = operand.place { Some(pointer) } else { None };
        address(operand).is_some() && self.statics.iter().any(|known| address(known.1) == address(operand))
    }

    /// Parses one declarator of a declaration outside any function.
    pub fn file_variable(&mut self, specifiers: &Specifiers) -> Result<Entity> {
        let (declarator, specifiers) = self.named_declarator(specifiers)?;
        if specifiers.is_typedef {
            return Ok(Entity::Type(declarator.ty));
        }
        if specifiers.space.is_none() && !self.axes(declarator.ty).0.is_const {
            let message = "is a host variable: pass it as an argument, or make it `const` or `__device__`";
            return Err(self.error(format!("`{}` {message}", declarator.name)));
        }
        self.static_variable(&specifiers, declarator).map(Entity::Operand)
    }

    /// A variable that outlives its threads.
    fn static_variable(&mut self, specifiers: &Specifiers, declarator: Declarator) -> Result<Operand> {
        let (Declarator { name, ty, .. }, has_value) = (declarator, matches!(self.peek(), "=" | "{" | "("));
        let (element, shape) = self.axes(ty);
        if element.is_const && has_value && (ty.register().is_some() || ty.kind == Kind::Auto) {
            return self.named_constant(declarator);
        }
        let space = specifiers.space.unwrap_or(if element.is_const { Space::Constant } else { Space::Global });
        if space == Space::Shared && has_value {
            return Err(self.error("a `__shared__` variable cannot have an initial value: let a thread write it"));
        }
        let (size, align) = self.layout(element)?;
        let view = match space {
            Space::Shared if specifiers.is_extern => {
                self.builder.dynamic_shared(name, Element { size, fields: Vec::new() })
            }
            _ => {
                self.layout(ty)?;
                let element =
                    if space == Space::Shared { Element { size, fields: Vec::new() } } else { self.element(element)? };
                self.builder.array(name, space, element, &shape, align.max(specifiers.align))?
            }
        };
        let variable = self.operand(ty.const_if(space == Space::Constant), Place::Memory(view.pointer));
        if has_value {
            let mark = self.builder.mark();
            self.initialise_declared(variable)?;
            if !self.builder.initialise(mark) {
                let has_constructor = !self.methods(variable, CONSTRUCTOR).candidates.is_empty();
                let hint = if has_constructor { ", and the lab runs no constructor for it" } else { "" };
                return Err(self.error(format!("the initial value of `{name}` must be made of constants{hint}")));
            }
        }
        Ok(variable)
    }

    fn named_constant(&mut self, declarator: Declarator) -> Result<Operand> {
        let mark = self.builder.mark();
        let value = self.initial_value(declarator)?;
        let ty: Type = self.deduce_auto(declarator.ty, value.ty)?;
        if matches!(ty.kind, Kind::Lambda(_)) {
            return Ok(value);
        }
        let value = self.convert(value, ty).and_then(|converted| self.read(converted))?;
        match self.builder.evaluate(mark, value) {
            Some(constant) => Ok(self.operand(ty, Place::Value(constant))),
            None => Err(self.error(format!("the value of `{}` must be a constant", declarator.name))),
        }
    }
}
