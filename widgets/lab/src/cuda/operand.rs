//! The results of expressions: reading them, writing to them, and converting them.

use super::compiler::Compiler;
use super::types::{Kind, Type};
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, Bool, I32, I64, U32, U64};
use crate::ir::{Element, Space, Value, Variable};
use crate::source::Span;

/// The result of an expression. Memory is not read until the value is needed.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub ty: Type,
    pub place: Place,
    /// Where the source names it: its loads and stores count for that line.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Nowhere,
    Value(Value),
    /// A parameter that was given a constant, or the result of `?:`, with its place. It is a mere value unless it
    /// turns out to be assigned.
    Unassigned(Value, usize),
    /// With the place of its name.
    Register(Variable, usize),
    /// At this pointer. Arrays and structs are always in memory.
    Memory(Value),
}

impl Operand {
    /// Whether it is the constant 0, which is also a null pointer.
    pub fn is_null(self) -> bool {
        matches!(self.place, Place::Value(value) if value.constant() == Some(0))
    }
}

fn learn(lessons: &mut Vec<usize>, variable: usize) {
    if !lessons.contains(&variable) {
        lessons.push(variable);
    }
}

impl Compiler<'_> {
    pub fn operand(&self, ty: impl Into<Type>, place: Place) -> Operand {
        Operand { ty: ty.into(), place, span: self.builder.span }
    }

    pub fn number(&self, value: Value) -> Operand {
        self.operand(value.ty, Place::Value(value))
    }

    pub fn void(&self) -> Operand {
        self.operand(Kind::Void, Place::Nowhere)
    }

    /// Fresh local memory, which lasts until its statement or block ends.
    pub fn allocate(&mut self, name: &str, ty: Type, least_align: u32) -> Result<Operand> {
        let (element, shape) = self.axes(ty);
        let (align, size) = (self.layout(ty)?.1.max(least_align), self.size_of(element)?);
        let view = self.builder.array(name, Space::Local, Element { size, fields: Vec::new() }, &shape, align)?;
        Ok(self.operand(ty, Place::Memory(view.pointer)))
    }

    pub fn temporary(&mut self, ty: Type) -> Result<Operand> {
        self.allocate("a temporary", ty.kind.into(), 1)
    }

    /// The number or pointer that an operand holds. An array gives its address.
    pub fn read(&mut self, operand: Operand) -> Result<Value> {
        match (operand.place, operand.ty.register()) {
            (Place::Value(value) | Place::Unassigned(value, _), _) => Ok(value),
            (Place::Register(variable, _), _) => Ok(self.builder.get(variable)),
            (Place::Memory(pointer), Some(scalar)) => {
                let here = std::mem::replace(&mut self.builder.span, operand.span);
                let value = if operand.ty.is_volatile {
                    self.builder.volatile_load(pointer, scalar)
                } else {
                    self.builder.load(pointer, scalar)
                };
                self.builder.span = here;
                Ok(value)
            }
            (Place::Memory(pointer), None) if !operand.ty.is_record() => Ok(pointer),
            _ if matches!(operand.ty.kind, Kind::Text(_)) => self.unsupported("strings, except in `printf`"),
            _ => Err(self.error(format!("expected a number, but this is a `{}`", self.spell(operand.ty)))),
        }
    }

    /// Reads an operand now, unless it is a struct or has no value.
    pub fn settle(&mut self, operand: Operand) -> Result<Operand> {
        let ty = self.decayed(operand.ty)?;
        Ok(if ty.register().is_some() {
            Operand { ty, place: Place::Value(self.read(operand)?), ..operand }
        } else {
            operand
        })
    }

    /// Puts a value of the same type into a place, constant or not.
    pub fn write(&mut self, target: Operand, source: Operand) -> Result<()> {
        let here = self.builder.span;
        match (target.place, source.place) {
            (Place::Memory(to), Place::Memory(from)) if target.ty.register().is_none() => {
                let (size, align) = self.layout(target.ty)?;
                self.builder.span = if self.builder.is_local(to) { source.span } else { target.span };
                self.builder.copy(to, from, size, align)?;
            }
            (Place::Memory(pointer), _) => {
                let value = self.read(source)?;
                self.builder.span = target.span;
                if target.ty.is_volatile {
                    self.builder.volatile_store(pointer, value)
                } else {
                    self.builder.store(pointer, value)
                }
            }
            (Place::Register(variable, _), _) => {
                let value = self.read(source)?;
                self.builder.set(variable, value);
            }
            (Place::Unassigned(_, name), _) => learn(&mut self.lessons.assigned, name),
            _ => return Err(self.error("this cannot be assigned, as it is not a variable")),
        }
        self.builder.span = here;
        Ok(())
    }

    /// The address of an operand. If that is a register, the next attempt will keep it in memory.
    pub fn address(&mut self, operand: Operand) -> Result<Value> {
        match operand.place {
            Place::Memory(pointer) => return Ok(pointer),
            Place::Register(_, name) | Place::Unassigned(_, name) => learn(&mut self.lessons.in_memory, name),
            Place::Value(_) | Place::Nowhere => {}
        }
        let copy = self.temporary(operand.ty)?;
        self.write(copy, operand)?;
        self.address(copy)
    }

    pub fn address_of(&mut self, operand: Operand) -> Result<Operand> {
        let (ty, pointer) = (self.pointer_to(operand.ty)?, self.address(operand)?);
        Ok(self.operand(ty, Place::Value(pointer)))
    }

    /// Whether an earlier attempt found that what stands at a place is assigned, or has its address taken.
    pub fn changes(&mut self, at: usize) -> bool {
        self.work += (self.lessons.assigned.len() + self.lessons.in_memory.len()) as u64;
        self.lessons.assigned.contains(&at) || self.lessons.in_memory.contains(&at)
    }

    /// The part of a struct or array that lies `offset` bytes in.
    pub fn part(&mut self, whole: Operand, ty: Type, offset: u32) -> Result<Operand> {
        let start = self.address(whole)?;
        let pointer = self.builder.offset(start, Value::integer(I64, offset.into()), 1);
        Ok(Operand { ty, place: Place::Memory(pointer), span: whole.span })
    }

    /// An operand as a number of a given type.
    pub fn read_as(&mut self, operand: Operand, scalar: Scalar) -> Result<Value> {
        let converted = self.convert(operand, scalar.into())?;
        self.read(converted)
    }

    /// An operand as a number of its own type.
    pub fn read_number(&mut self, operand: Operand) -> Result<Value> {
        match operand.ty.kind {
            Kind::Pointer(_) | Kind::Array(..) => {
                let ty = self.spell(operand.ty);
                Err(self.error(format!("expected a number, but this is a `{ty}`: index it to get an element")))
            }
            _ => self.read(operand),
        }
    }

    pub fn read_integer(&mut self, operand: Operand) -> Result<Value> {
        let value = self.read_number(operand)?;
        if value.ty.is_float() {
            return Err(self.error(format!("expected an integer, but this is a `{}`", self.spell(operand.ty))));
        }
        Ok(value)
    }

    /// A conversion that needs no cast. A reference gives the operand that it would be bound to.
    pub fn convert(&mut self, operand: Operand, to: Type) -> Result<Operand> {
        if self.distance(operand, to, true)?.is_none() {
            let (from, to) = (self.spell(operand.ty), self.spell(to));
            return Err(self.error(format!("a `{from}` cannot be used as a `{to}`")));
        }
        match self.referent(to) {
            Some(referent) if !self.is_same(referent, operand.ty) => self.cast(operand, referent),
            _ => self.cast(operand, to),
        }
    }

    /// How far an operand is from a type, if it converts without a cast: 0 for the type itself.
    pub fn distance(&mut self, operand: Operand, to: Type, allows_calls: bool) -> Result<Option<u32>> {
        if let Some(referent) = self.referent(to) {
            if self.is_same(referent, operand.ty) && (referent.is_const || !operand.ty.is_const) {
                return Ok(Some(0));
            }
            return if referent.is_const { self.distance(operand, referent, allows_calls) } else { Ok(None) };
        }
        let from = self.decayed(operand.ty)?;
        Ok(match (from.kind, to.kind) {
            (from, to) if from == to => Some(0),
            (Kind::List(_), Kind::Record(_) | Kind::Scalar(_)) => Some(1),
            (Kind::Scalar(from), Kind::Scalar(to)) if super::types::promoted(from) == to => Some(2),
            (Kind::Scalar(from), Kind::Scalar(to)) => Some(if from.is_float() && to.is_float() { 2 } else { 3 }),
            (Kind::Pointer(_) | Kind::Text(_), Kind::Scalar(Bool)) => Some(3),
            (Kind::Pointer(_) | Kind::Scalar(I32 | U32 | I64 | U64), Kind::Pointer(_)) if operand.is_null() => Some(3),
            (Kind::Pointer(from), Kind::Pointer(to)) => {
                let (from, to) = (self.inner(from), self.inner(to));
                let keeps_const = self.axes(to).0.is_const || !self.axes(from).0.is_const;
                let distance = if self.is_same(from, to) { Some(1) } else { (to.kind == Kind::Void).then_some(3) };
                distance.filter(|_| keeps_const)
            }
            _ if allows_calls && (from.is_record() || to.is_record()) => self.converter(operand, to)?.map(|_| 8),
            _ => None,
        })
    }

    /// Any conversion that a cast can make.
    pub fn cast(&mut self, operand: Operand, to: Type) -> Result<Operand> {
        if let Some(referent) = self.referent(to) {
            let is_same = self.is_same(referent, operand.ty);
            let place = if is_same { operand.place } else { Place::Memory(self.address(operand)?) };
            return Ok(Operand { ty: referent, place, ..operand });
        }
        let from = self.decayed(operand.ty)?;
        let value = match (from.kind, to.kind, to.register()) {
            (_, Kind::Void, _) => return Ok(self.void()),
            (Kind::List(list), ..) => {
                let (at, scope) = self.deferred[list as usize];
                return self.visit(at, scope, |c| c.constructed(to));
            }
            (Kind::Text(_), _, Some(Bool)) => Value::truth(true),
            (from, to, None) if from == to => return Ok(operand),
            (Kind::Record(_), ..) | (_, Kind::Record(_), _) => return self.nested(|c| c.convert_by_call(operand, to)),
            (Kind::Scalar(from), Kind::Scalar(to), _)
                if from.is_float() && to.size() < 4 && !to.is_float() && to != Bool =>
            {
                // The GPU converts to a whole register, and keeps its low bits.
                let value = self.read(operand)?;
                let wide = self.builder.convert(value, if to.is_signed() { I32 } else { U32 });
                self.builder.convert(wide, to)
            }
            (Kind::Scalar(_), Kind::Scalar(scalar), _) => {
                self.read(operand).map(|it| self.builder.convert(it, scalar))?
            }
            (.., Some(scalar)) if !scalar.is_float() && from.register().is_some_and(|from| !from.is_float()) => {
                self.read(operand).map(|value| self.builder.convert(value, scalar))?
            }
            _ => return Err(self.error(format!("a `{}` cannot be cast to `{}`", self.spell(from), self.spell(to)))),
        };
        Ok(Operand { ty: to, place: Place::Value(value), ..operand })
    }

    /// A declared type with its `auto` replaced to suit a value of type `actual`.
    pub fn deduce_auto(&mut self, declared: Type, actual: Type) -> Result<Type> {
        let (inner, actual, make): (_, _, fn(_) -> Kind) = match declared.kind {
            Kind::Auto => return Ok(self.decayed(actual)?.const_if(declared.is_const)),
            Kind::Reference(inner) => (inner, actual, Kind::Reference),
            Kind::Pointer(inner) => (inner, self.pointee(actual).unwrap_or(actual), Kind::Pointer),
            _ => return Ok(declared),
        };
        let inner = self.inner(inner);
        let inner =
            if inner.kind == Kind::Auto { actual.const_if(inner.is_const) } else { self.deduce_auto(inner, actual)? };
        Ok(Type { kind: make(self.intern(inner)?), ..declared })
    }
}
