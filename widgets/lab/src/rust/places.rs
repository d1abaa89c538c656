//! Operands: where a value is, and how it is read, written, borrowed and taken apart.

use super::compiler::{Compiler, Entity};
use super::inference::{Head, Type};
use super::layout::Field;
use super::tree::Access;
use crate::diagnostic::Result;
use crate::ir::Scalar::{I64, U8, U64};
use crate::ir::{Element, Space, Value, Variable};

/// What an expression gives. Nothing is loaded until it is read.
#[derive(Clone)]
pub struct Operand {
    pub ty: Type,
    pub place: Place,
    pub is_mutable: bool,
}

/// A struct, a tuple or an array is the list of the numbers in it.
#[derive(Clone)]
pub enum Place {
    Values(Vec<Value>),
    /// With the number of the `let` that they belong to.
    Variables(Vec<Variable>, usize),
    /// A pointer, and the length if it is a slice.
    Memory(Value, Option<Value>),
}

impl Operand {
    pub fn new(ty: Type, values: Vec<Value>) -> Self {
        Self { ty, place: Place::Values(values), is_mutable: false }
    }
}

impl<'s> Compiler<'s> {
    /// A value of a type with no parts.
    pub fn simple(&mut self, head: Head, values: &[Value]) -> Operand {
        Operand::new(self.plain(head), values.to_vec())
    }

    pub fn unit(&mut self) -> Operand {
        self.simple(Head::Tuple, &[])
    }

    /// The numbers of an operand, always as many as its type has and of the right types. In the first pass, its
    /// type may have become known since they were made.
    pub fn read(&mut self, operand: &Operand) -> Result<Vec<Value>> {
        let element = self.element(operand.ty)?;
        let values = match &operand.place {
            Place::Values(values) => values.clone(),
            Place::Variables(variables, _) => variables.iter().map(|&variable| self.builder.get(variable)).collect(),
            &Place::Memory(pointer, _) => return self.transfer(operand.ty, pointer, None),
        };
        let fitted = |(index, &(_, ty)): (usize, _)| {
            values.get(index).map_or(Value::from_bits(ty, 0), |&value| self.builder.convert(value, ty))
        };
        Ok(element.fields.iter().enumerate().map(fitted).collect())
    }

    /// The operand as it is now, so that later assignments do not change it.
    pub fn loaded(&mut self, operand: &Operand) -> Result<Operand> {
        Ok(Operand::new(operand.ty, self.read(operand)?))
    }

    pub fn scalar(&mut self, operand: &Operand) -> Result<Value> {
        match self.read(operand)?[..] {
            [value] => Ok(value),
            [] if self.head(operand.ty) == Head::Never => Ok(Value::truth(false)),
            _ => self.fail(format!("expected a number, found `{}`", self.spell(operand.ty))),
        }
    }

    pub fn write(&mut self, target: &Operand, values: &[Value]) -> Result<()> {
        match &target.place {
            Place::Values(_) => {}
            Place::Variables(variables, _) => {
                variables.iter().zip(values).for_each(|(&variable, &value)| self.builder.set(variable, value));
            }
            &Place::Memory(pointer, _) => drop(self.transfer(target.ty, pointer, Some(values))?),
        }
        Ok(())
    }

    /// Loads a value, or stores one. A struct moves in pieces as wide as its alignment, through local memory.
    fn transfer(&mut self, ty: Type, pointer: Value, stored: Option<&[Value]>) -> Result<Vec<Value>> {
        let (element, align, locals) = (self.element(ty)?, self.measure(ty)?.align, self.builder.locals());
        let is_wide = element.fields.iter().any(|field| field.1.size() < align) && !self.builder.is_local(pointer);
        let (near, mut values) =
            (if is_wide { self.allocate("a copy", ty, Space::Local)? } else { pointer }, Vec::new());
        if is_wide && stored.is_none() {
            self.builder.copy(near, pointer, element.size, align)?;
        }
        self.store_fields(near, &element, stored.unwrap_or(&[]));
        for &(offset, scalar) in element.fields.iter().filter(|_| stored.is_none()) {
            let at = self.builder.offset(near, Value::integer(I64, offset.into()), 1);
            values.push(self.builder.load(at, scalar));
        }
        if is_wide && stored.is_some() {
            self.builder.copy(pointer, near, element.size, align)?;
        }
        self.builder.free_locals(locals);
        Ok(values)
    }

    pub fn store_fields(&mut self, pointer: Value, element: &Element, values: &[Value]) {
        for (&(offset, _), &value) in element.fields.iter().zip(values) {
            let at = self.builder.offset(pointer, Value::integer(I64, offset.into()), 1);
            self.builder.store(at, value);
        }
    }

    /// Makes room for a value, with the axes of any arrays around it.
    pub fn allocate(&mut self, name: &str, mut ty: Type, space: Space) -> Result<Value> {
        let (align, mut shape) = (self.measure(ty)?.align, Vec::new());
        while self.head(ty) == Head::Array {
            shape.push(self.length(ty));
            ty = self.inner(ty);
        }
        let element = match self.measure(ty)? {
            measure if measure.leaves > 64 => Element { size: measure.size, fields: vec![(0, U8)] },
            _ => self.element(ty)?,
        };
        self.spend(256 + name.len())?;
        Ok(self.builder.array(name, space, element, &shape, align)?.pointer)
    }

    /// Declares a variable. Arrays, and variables that are ever borrowed, live in local memory.
    pub fn declare(&mut self, name: &'s str, value: &Operand, is_mutable: bool) -> Result<()> {
        let (values, number) = (self.read(value)?, self.inference.next_variable);
        self.inference.next_variable += 1;
        let is_borrowed = self.inference.borrowed.get(number) == Some(&true);
        let place = if is_borrowed || self.measure(value.ty)?.has_array {
            let pointer = self.allocate(name, value.ty, Space::Local)?;
            self.transfer(value.ty, pointer, Some(&values))?;
            Place::Memory(pointer, None)
        } else if is_mutable {
            Place::Variables(values.into_iter().map(|value| self.builder.variable(value)).collect(), number)
        } else {
            Place::Values(values)
        };
        self.bind(name, Entity::Variable(Operand { ty: value.ty, place, is_mutable }));
        Ok(())
    }

    /// A pointer to the operand, and its length if it is a slice. A plain value is first put in memory.
    pub fn address(&mut self, operand: &Operand) -> Result<(Value, Option<Value>)> {
        match operand.place {
            Place::Memory(pointer, length) => return Ok((pointer, length)),
            Place::Variables(_, number) if !self.inference.is_final => {
                let borrowed = &mut self.inference.borrowed;
                borrowed.resize(borrowed.len().max(number + 1), false);
                borrowed[number] = true;
            }
            _ => {}
        }
        let (values, pointer) = (self.read(operand)?, self.allocate("a temporary", operand.ty, Space::Local)?);
        self.transfer(operand.ty, pointer, Some(&values))?;
        Ok((pointer, None))
    }

    pub fn borrow(&mut self, operand: &Operand, access: Access) -> Result<Operand> {
        let (pointer, length) = self.address(operand)?;
        Ok(Operand::new(self.make(Head::Pointer(access), &[operand.ty]), [pointer].into_iter().chain(length).collect()))
    }

    pub fn dereference(&mut self, operand: &Operand) -> Result<Operand> {
        let Head::Pointer(access) = self.head(operand.ty) else {
            return self.fail(format!("a `{}` cannot be dereferenced", self.spell(operand.ty)));
        };
        let values = self.read(operand)?;
        let place = Place::Memory(values[0], values.get(1).copied());
        Ok(Operand { ty: self.inner(operand.ty), place, is_mutable: access.is_mutable })
    }

    pub fn is_reference(&self, ty: Type) -> bool {
        matches!(self.head(ty), Head::Pointer(access) if !access.is_raw)
    }

    /// What any references lead to.
    pub fn referent(&mut self, mut operand: Operand) -> Result<Operand> {
        while self.is_reference(operand.ty) {
            self.spend(1000)?;
            operand = self.dereference(&operand)?;
        }
        Ok(operand)
    }

    /// An array as a slice. Anything else is left as it is.
    pub fn as_slice(&mut self, operand: Operand) -> Result<Operand> {
        if self.head(operand.ty) != Head::Array {
            return Ok(operand);
        }
        let place = Place::Memory(self.address(&operand)?.0, Some(Value::from_bits(U64, self.length(operand.ty))));
        let is_mutable = operand.is_mutable || matches!(operand.place, Place::Values(_));
        Ok(Operand { ty: self.make(Head::Slice, &[self.inner(operand.ty)]), place, is_mutable })
    }

    pub fn part(&mut self, whole: &Operand, field: &Field) -> Operand {
        let leaves = field.leaves.clone();
        let place = match &whole.place {
            Place::Values(values) => Place::Values(values.get(leaves).unwrap_or(&[]).to_vec()),
            Place::Variables(variables, number) => {
                Place::Variables(variables.get(leaves).unwrap_or(&[]).to_vec(), *number)
            }
            &Place::Memory(pointer, _) => {
                Place::Memory(self.builder.offset(pointer, Value::integer(I64, field.offset.into()), 1), None)
            }
        };
        Operand { ty: field.ty, place, is_mutable: whole.is_mutable }
    }

    pub fn field(&mut self, whole: &Operand, name: &str) -> Result<Operand> {
        let (fields, place) = (self.fields(whole.ty)?, name.parse::<usize>().ok());
        let found =
            fields.iter().enumerate().find(|(at, it)| it.name == name || (it.name.is_empty() && place == Some(*at)));
        if let Some((_, field)) = found {
            return Ok(self.part(whole, field));
        }
        let hint = match self.head(whole.ty) {
            Head::Pointer(_) => format!(": write `(*pointer).{name}`"),
            _ if self.members.contains_key(name) => format!(": for the method, write `{name}()`"),
            _ => String::new(),
        };
        let error = self.builder.error(format!("no field `{name}` on type `{}`{hint}", self.spell(whole.ty)));
        Err(error.suggesting(name, fields.iter().map(|field| field.name).filter(|_| hint.is_empty())))
    }

    /// The value of an operand as another type, by the conversions that Rust makes unasked.
    pub fn coerce(&mut self, operand: &Operand, ty: Type) -> Result<Vec<Value>> {
        let (Head::Pointer(from), Head::Pointer(to)) = (self.head(operand.ty), self.head(ty)) else {
            self.expect(ty, operand.ty)?;
            let values = self.read(operand)?;
            return self.read(&Operand::new(ty, values));
        };
        let mut target = self.dereference(operand)?;
        if !matches!(self.head(self.inner(ty)), Head::Pointer(_) | Head::Unknown(_)) && !to.is_raw {
            target = self.referent(target)?;
        }
        if self.head(self.inner(ty)) == Head::Slice {
            target = self.as_slice(target)?;
        }
        let is_allowed = (from.is_mutable || !to.is_mutable) && (to.is_raw || !from.is_raw);
        if !is_allowed || !self.unify(self.inner(ty), target.ty)? {
            self.expect(ty, operand.ty)?;
        }
        self.borrow(&target, to).and_then(|pointer| self.read(&pointer))
    }

    pub fn coerce_to(&mut self, operand: &Operand, head: Head) -> Result<Value> {
        let ty = self.plain(head);
        Ok(self.coerce(operand, ty)?[0])
    }
}
