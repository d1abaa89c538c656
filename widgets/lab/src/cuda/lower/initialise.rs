//! Gives objects their first values: from another value, from arguments, or from a list in braces.

use super::{Category, Operand, Place};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, Field, Kind, Receiver, Type, Wanted};
use crate::cuda::number::Number;
use crate::cuda::tree::{Expression, Form, Initialiser};
use crate::diagnostic::Result;
use crate::ir::Scalar::{U8, U32};
use crate::ir::{Binary, Value};

/// The items of a list that have not been used yet.
type Items<'a, 't> = &'a [(Option<&'t str>, Operand)];

impl<'t> Compiler<'t> {
    /// Initialises an object from what follows its declarator.
    pub(super) fn initialise_declared(&mut self, target: Operand, initialiser: &'t Initialiser<'t>) -> Result<()> {
        match initialiser {
            Initialiser::None => self.initialise_by_default(target),
            // `T(…)` and `T{…}` are made in place, as the object may point into itself.
            Initialiser::Value(value)
                if target.ty.is_record() && self.class_made_by(value)? == Some(target.ty.unqualified()) =>
            {
                match &value.form {
                    Form::Construction(_, inner) => self.nested(|c| c.initialise_declared(target, inner)),
                    Form::Call(_, arguments) => self.construct_from(target, arguments),
                    _ => Ok(()),
                }
            }
            Initialiser::Value(value) => {
                let value = self.expression(value)?;
                self.point_at(target.span);
                self.initialise(target, value)
            }
            Initialiser::Arguments(arguments) => self.construct_from(target, arguments),
        }
    }

    fn construct_from(&mut self, target: Operand, written: &'t [Expression<'t>]) -> Result<()> {
        let arguments = self.arguments(written)?;
        self.point_at(target.span);
        self.construct(target, &arguments)
    }

    /// The class `T`, if an expression is `T(…)` or `T{…}`.
    pub(super) fn class_made_by(&mut self, expression: &'t Expression<'t>) -> Result<Option<Type>> {
        let ty = match &expression.form {
            Form::Construction(ty, initialiser) => Some(self.type_before(ty, initialiser)?),
            Form::Call(callee, _) => match &callee.form {
                Form::Name(name) => {
                    if let Some(Entity::Type(ty)) = self.find(name, Wanted::Any)? {
                        Some(ty)
                    } else {
                        None
                    }
                }
                _ => None,
            },
            _ => None,
        };
        Ok(ty.filter(|ty| ty.is_record()).map(Type::unqualified))
    }

    /// As `T target = value;` does. A field that is a reference is given with that type.
    pub(super) fn initialise(&mut self, target: Operand, value: Operand) -> Result<()> {
        match (target.ty.kind, value.ty.kind, value.place) {
            (Kind::Reference(_) | Kind::RvalueReference(_), ..) => {
                let pointer = self.convert(value, target.ty).and_then(|bound| self.address(bound))?;
                self.write(target.with_type(Number::UnsignedLong.into()), self.number(pointer))
            }
            (_, Kind::List(list), _) => self.nested(|c| c.initialise_from_list(target, list)),
            (Kind::Array(..), _, Place::Text(text)) => self.initialise_from_text(target, text),
            (Kind::Array(..), ..) => Err(self.error("an array's initial values go in braces")),
            (Kind::Record(_), ..) => self.convert(value, target.ty).and_then(|value| self.copy_object(target, value)),
            _ => self.convert(value, target.ty).and_then(|value| self.write(target, value)),
        }
    }

    /// As `T target(arguments);` does.
    pub(super) fn construct(&mut self, target: Operand, arguments: &[Operand]) -> Result<()> {
        let record = match (target.ty.record(), arguments) {
            (_, []) => return self.initialise_as_empty(target),
            (Some(_), &[only]) if only.ty.kind == target.ty.kind => return self.copy_object(target, only),
            (Some(record), _) => record,
            (None, &[only]) if target.ty.register().is_some() && only.ty.is_record() => {
                return self.cast(only, target.ty).and_then(|value| self.write(target, value));
            }
            (None, &[only]) => return self.initialise(target, only),
            (None, _) => return Err(self.error(format!("{} is made from one value", self.described(target.ty)))),
        };
        let set = self.constructors(record)?;
        let (candidates, failure) = self.candidates(&set, Receiver::None, arguments, true)?;
        match (self.best(candidates), arguments) {
            (Some(best), _) => self.run_constructor(best.instance, target, arguments),
            (None, &[only]) if self.fit(only, target.ty, true)?.is_some() => self.initialise(target, only),
            (None, &[only]) if self.converter(only, target.ty, true)?.is_some() => {
                self.cast(only, target.ty).and_then(|converted| self.copy_object(target, converted))
            }
            (None, _) if self.is_aggregate(record)? => {
                let items: Vec<_> = arguments.iter().map(|&argument| (None, argument)).collect();
                self.fill_whole(target, &items)
            }
            (None, _) => Err(self.no_match(&set, arguments, failure)),
        }
    }

    fn initialise_from_list(&mut self, target: Operand, list: u32) -> Result<()> {
        let items = self.code.lists[list as usize].clone();
        self.charge(4 * items.len())?;
        if let Some(element) = self.list_element(target.ty) {
            return self.initialise_list_object(target, element, &items);
        }
        match (target.ty.kind, &items[..]) {
            (Kind::Record(_), &[(None, only)]) if only.ty.kind == target.ty.kind => self.copy_object(target, only),
            (Kind::Array(..), &[(None, only)]) if self.is_text_for(target.ty, only) => self.initialise(target, only),
            (Kind::Array(..), _) => self.fill_whole(target, &items),
            (Kind::Record(record), _) if self.is_aggregate(record)? => self.fill_whole(target, &items),
            (Kind::Record(record), [_, ..]) => match self.list_constructor(record, list)? {
                Some(constructor) => self.run_constructor(
                    constructor,
                    target,
                    &[self.operand(Kind::List(list), Place::Nowhere, Category::Temporary)],
                ),
                None => self.construct(target, &self.list_items(list)),
            },
            _ => self.construct(target, &self.list_items(list)),
        }
    }

    fn is_text_for(&self, array: Type, value: Operand) -> bool {
        matches!(value.place, Place::Text(_))
            && self.pointee(array).and_then(Type::register).is_some_and(|scalar| scalar.size() == 1)
    }

    /// Points a `std::initializer_list` at a temporary array of its items.
    fn initialise_list_object(&mut self, target: Operand, element: Type, items: Items<'_, 't>) -> Result<()> {
        let first = match items.len() {
            0 => self.value(Kind::Null, Value::from_bits(crate::ir::Scalar::U64, 0)),
            length => self
                .array_of(element, length as u32)
                .and_then(|ty| self.make(ty, |c, array| c.fill_whole(array, items)))?,
        };
        self.fill_whole(target, &[(None, first), (None, self.integer(Number::UnsignedLong, items.len() as i64))])
    }

    fn initialise_from_text(&mut self, target: Operand, text: u32) -> Result<()> {
        let bytes = self.code.texts[text as usize];
        if !self.is_text_for(target.ty, Operand { place: Place::Text(text), ..target })
            || bytes.len() >= self.size_of(target.ty)? as usize
        {
            return Err(self.error(format!("this string does not fit in {}", self.described(target.ty))));
        }
        let items: Vec<_> = bytes.iter().map(|&byte| (None, self.integer(Number::Char, byte.into()))).collect();
        self.fill_whole(target, &items)
    }

    fn fill_whole(&mut self, target: Operand, mut items: Items<'_, 't>) -> Result<()> {
        self.fill(target, &mut items)?;
        let Some(&(designator, extra)) = items.first() else { return Ok(()) };
        self.point_at(extra.span);
        Err(match designator {
            Some(name) => {
                self.error(format!("{} has no field `{name}` after those already named", self.described(target.ty)))
            }
            None => self.error(format!("there are too many values for {}", self.described(target.ty))),
        })
    }

    /// Fills an array or a struct from the first items of a list.
    fn fill(&mut self, target: Operand, items: &mut Items<'_, 't>) -> Result<()> {
        if let (Kind::Array(inner, length), Some(element)) = (target.ty.kind, self.pointee(target.ty)) {
            let size = self.size_of(element)?;
            for index in 0..length {
                if items.is_empty() {
                    let rest = self.part(target, Kind::Array(inner, length - index).into(), index * size)?;
                    return self.initialise_as_empty(rest);
                }
                let part = self.part(target, element, index * size)?;
                self.nested(|c| c.fill_part(part, items))?;
            }
        }
        let Some(record) = target.ty.record() else { return Ok(()) };
        let layout = self.layout(record)?;
        let named = |field: &Field| items.first().is_some_and(|item| item.0 == Some(field.name));
        let chosen = layout.parts.iter().find(|field| field.is_alternative && named(field));
        for field in
            chosen.into_iter().chain(layout.parts.iter().filter(|field| !field.is_alternative && chosen.is_none()))
        {
            match items.first() {
                Some(&(designator, _)) if designator.is_none_or(|name| name == field.name) => {
                    let part = self.part(target, field.ty, field.offset)?;
                    self.nested(|c| c.fill_part(part, items))?;
                }
                _ => self.initialise_field(target, field, true)?,
            }
        }
        Ok(())
    }

    /// Whether one item of a list is all that a part of some type takes.
    fn fills_whole(&mut self, ty: Type, value: Operand) -> Result<bool> {
        Ok(match ty.kind {
            _ if matches!(value.ty.kind, Kind::List(_)) => true,
            Kind::Array(..) => self.is_text_for(ty, value),
            Kind::Record(record) => !self.is_aggregate(record)? || self.fit(value, ty, true)?.is_some(),
            _ => true,
        })
    }

    /// How many elements of a type some items fill.
    pub(super) fn elements_filled(&mut self, element: Type, mut items: &[Operand]) -> Result<usize> {
        let mut count = 0;
        while !items.is_empty() {
            (items, count) = (&items[self.items_taken(element, items)?.max(1)..], count + 1);
        }
        Ok(count)
    }

    /// How many of some items a part of a type takes.
    fn items_taken(&mut self, ty: Type, items: &[Operand]) -> Result<usize> {
        let parts = match (items.first(), ty.kind) {
            (None, _) => return Ok(0),
            (Some(&first), _) if self.fills_whole(ty, first)? => return Ok(1),
            (_, Kind::Array(inner, length)) => vec![self.inner(inner); items.len().min(length as usize)],
            (_, Kind::Record(record)) => {
                self.layout(record)?.parts.iter().filter(|part| !part.is_alternative).map(|part| part.ty).collect()
            }
            _ => Vec::new(),
        };
        parts.into_iter().try_fold(0, |taken, part| Ok(taken + self.nested(|c| c.items_taken(part, &items[taken..]))?))
    }

    /// An inner array or struct may do without braces of its own.
    fn fill_part(&mut self, part: Operand, items: &mut Items<'_, 't>) -> Result<()> {
        let (value, before) = (items[0].1, items.len());
        if self.fills_whole(part.ty, value)? {
            *items = &items[1..];
            return self.initialise(part, value);
        }
        self.fill(part, items)?;
        if items.len() == before { Err(self.error("there is no field for this value")) } else { Ok(()) }
    }

    /// As empty braces do: numbers become zero, and then any constructor runs.
    pub(super) fn initialise_as_empty(&mut self, target: Operand) -> Result<()> {
        if let Some(scalar) = target.ty.register() {
            return self.write(target, self.value(target.ty, Value::from_bits(scalar, 0)));
        }
        let ((size, align), start) = (self.measure(target.ty)?, self.address(target)?);
        // Memory that outlives its function starts as zeros.
        let is_fresh = start.constant().is_some() && !self.builder.is_local(start);
        if !is_fresh && !self.layout_says(target.ty, |layout| layout.is_empty)? {
            let unit = if align >= 4 { U32 } else { U8 };
            self.repeat(Value::from_bits(U32, (size / unit.size()).into()), &mut |c, index| {
                let pointer = c.builder.offset(start, index, unit.size());
                c.builder.store(pointer, Value::from_bits(unit, 0));
                Ok(())
            })?;
        }
        self.initialise_by_default(target)
    }

    /// Writes code that runs `body` for each index below `count`.
    pub(super) fn repeat(&mut self, count: Value, body: &mut dyn FnMut(&mut Self, Value) -> Result<()>) -> Result<()> {
        let constant = |value: u64| Value::from_bits(count.ty, value);
        if let Some(count @ ..=16) = count.constant() {
            return (0..count).try_for_each(|index| self.nested(|c| c.with_cleanups(|c| body(c, constant(index)))));
        }
        let (counter, repeat) = (self.builder.variable(constant(0)), self.builder.begin_loop());
        let index = self.builder.get(counter);
        let goes_on = self.builder.binary(Binary::Less, index, count);
        self.builder.jump_if(goes_on, false, repeat.end);
        self.nested(|c| c.with_cleanups(|c| body(c, index)))?;
        let next = self.builder.binary(Binary::Add, index, constant(1));
        self.builder.set(counter, next);
        self.builder.end_loop(repeat);
        Ok(())
    }

    /// Writes code that runs `body` for each innermost element of an array, with the element's index.
    pub(super) fn for_each_element(
        &mut self,
        array: Operand,
        is_backwards: bool,
        body: &mut dyn FnMut(&mut Self, Operand, Value) -> Result<()>,
    ) -> Result<()> {
        let element = self.axes(array.ty).0;
        let (start, size) = (self.address(array)?, self.size_of(element)?);
        let count = Value::from_bits(U32, (self.size_of(array.ty)? / size).into());
        self.repeat(count, &mut |c, mut index| {
            if is_backwards {
                let last = c.builder.binary(Binary::Subtract, count, Value::from_bits(U32, 1));
                index = c.builder.binary(Binary::Subtract, last, index);
            }
            let pointer = c.builder.offset(start, index, size);
            body(c, c.at(pointer, element), index)
        })
    }
}
