//! The results of expressions: where they are, and how they are read and written.

use super::Side;
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{InstanceId, Kind, Type};
use crate::cuda::number::Number;
use crate::diagnostic::Result;
use crate::ir::Scalar::{I64, U8, U64};
use crate::ir::{Element, Scalar, Space, Value, Variable};
use crate::source::Span;

/// The result of an expression. Memory is not read until the value is needed.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// Never a reference.
    pub ty: Type,
    pub place: Place,
    pub category: Category,
    /// Where the source names it: its loads and stores count for that line.
    pub span: Span,
    /// The type of the reference that it was reached through, for `decltype`.
    pub reference: Option<Type>,
    /// What it held when its turn came in a list, whose later items may have changed it since.
    pub snapshot: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Lvalue,
    /// An object that may be moved from, as after `std::move`.
    Expiring,
    /// A fresh value, which nothing else refers to.
    Temporary,
}

impl Category {
    /// The category of a field, an element or a base of an object that has this one.
    pub(super) fn of_part(self) -> Self {
        if self == Self::Lvalue { Self::Lvalue } else { Self::Expiring }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Nowhere,
    Value(Value),
    /// A variable or a result of `?:` that is a mere value, unless it turns out to be assigned or to need an address.
    /// With the address of its node in the tree.
    Unassigned(Value, usize),
    /// With the address of its node in the tree.
    Register(Variable, usize),
    /// At this pointer. Arrays and structs are always in memory.
    Memory(Value),
    /// A string literal, which is given memory only if it needs any.
    Text(u32),
    /// A function that is known when compiling.
    Function(InstanceId),
}

impl Operand {
    pub fn constant(self) -> Option<u64> {
        if let Place::Value(value) | Place::Unassigned(value, _) = self.place { value.constant() } else { None }
    }

    /// Whether it is `nullptr`, or a 0 that may stand for it.
    pub fn is_null(self) -> bool {
        let is_integer = matches!(self.ty.kind, Kind::Number(number) if (Number::Int..Number::Half).contains(&number));
        self.ty.kind == Kind::Null || (is_integer && self.category == Category::Temporary && self.constant() == Some(0))
    }

    /// The same thing as a name gives it.
    pub fn named(self) -> Self {
        Self { category: Category::Lvalue, ..self }
    }

    pub fn with_type(self, ty: Type) -> Self {
        Self { ty, reference: None, snapshot: None, ..self }
    }
}

impl<'t> Compiler<'t> {
    pub fn operand(&self, ty: impl Into<Type>, place: Place, category: Category) -> Operand {
        Operand { ty: ty.into(), place, category, span: self.builder.span, reference: None, snapshot: None }
    }

    pub fn value(&self, ty: impl Into<Type>, value: Value) -> Operand {
        self.operand(ty, Place::Value(value), Category::Temporary)
    }

    /// A value in the type that CUDA's own functions use for it.
    pub(super) fn number(&self, value: Value) -> Operand {
        self.value(Number::of(value.ty), value)
    }

    pub(super) fn integer(&self, ty: Number, value: i64) -> Operand {
        self.value(ty, Value::integer(ty.scalar(), value))
    }

    pub(super) fn void(&self) -> Operand {
        self.operand(Kind::Void, Place::Nowhere, Category::Temporary)
    }

    /// The object of a type at a pointer.
    pub(super) fn at(&self, pointer: Value, ty: Type) -> Operand {
        self.operand(ty, Place::Memory(pointer), Category::Lvalue)
    }

    /// What an expression of a type would give, for code that never runs.
    pub fn stand_in(&self, ty: Type) -> Operand {
        let (referent, nowhere) = (self.without_reference(ty), Place::Memory(Value::from_bits(U64, 0)));
        match (ty.kind, ty.register()) {
            (Kind::Reference(_), _) => {
                Operand { reference: Some(ty), ..self.operand(referent, nowhere, Category::Lvalue) }
            }
            (Kind::RvalueReference(_), _) => {
                Operand { reference: Some(ty), ..self.operand(referent, nowhere, Category::Expiring) }
            }
            (Kind::Void | Kind::Overloads(_), _) => self.operand(ty, Place::Nowhere, Category::Temporary),
            _ => self.operand(ty, nowhere, Category::Temporary),
        }
    }

    /// Fresh local memory, which lasts until its statement or block ends.
    pub(super) fn allocate(&mut self, name: &str, ty: Type, least_align: u32) -> Result<Operand> {
        let (element, shape) = self.axes(ty);
        let (align, size) = (self.measure(ty)?.1.max(least_align), self.size_of(element)?);
        let view = self.builder.array(name, Space::Local, Element { size, fields: Vec::new() }, &shape, align)?;
        Ok(self.at(view.pointer, ty))
    }

    /// Memory for a value that has no name. It is not yet an object that needs destroying.
    pub(super) fn temporary(&mut self, ty: Type) -> Result<Operand> {
        Ok(Operand { category: Category::Temporary, ..self.allocate("a temporary", ty.unqualified(), 1)? })
    }

    /// The number or pointer that an operand holds. An array or a function gives its address.
    pub(super) fn read(&mut self, operand: Operand) -> Result<Value> {
        if let Some(value) = operand.snapshot {
            return Ok(value);
        }
        match (operand.place, operand.ty.register()) {
            (Place::Value(value) | Place::Unassigned(value, _), _) => Ok(value),
            (Place::Register(variable, _), _) => Ok(self.builder.get(variable)),
            (Place::Memory(pointer), Some(scalar)) => {
                let here = std::mem::replace(&mut self.builder.span, operand.span);
                let value = match operand.ty.is_volatile && self.code.side == Side::Device {
                    true => self.builder.volatile_load(pointer, scalar),
                    false => self.builder.load(pointer, scalar),
                };
                self.builder.span = here;
                Ok(value)
            }
            (Place::Memory(pointer), None) if !operand.ty.is_record() => Ok(pointer),
            (Place::Text(text), _) => self.text_address(text),
            (Place::Function(instance), _) => self.function_pointer(instance),
            (Place::Nowhere, Some(scalar)) if self.code.is_unevaluated => Ok(Value::from_bits(scalar, 0)),
            (Place::Nowhere, Some(_)) => Err(self.error("this variable is used in its own initial value")),
            _ => Err(match operand.ty.kind {
                Kind::Overloads(set) => {
                    let name = self.known.overloads[set as usize].name;
                    self.error(format!("`{name}` is a function")).with_hint(format!("call it as `{name}(…)`"))
                }
                _ => self.error(format!("expected a number, but this is {}", self.described(operand.ty))),
            }),
        }
    }

    fn text_address(&mut self, text: u32) -> Result<Value> {
        let key = (self.code.texts[text as usize], self.code.side);
        self.charge(key.0.len())?;
        if let Some(&known) = self.code.text_addresses.get(&key) {
            return Ok(known);
        }
        let space = if key.1 == Side::Host { Space::Host } else { Space::Constant };
        let pointer = self.builder.array("a string literal", space, U8.into(), &[key.0.len() as u64 + 1], 1)?.pointer;
        self.builder.set_contents(pointer, key.0);
        self.builder.mark_read_only(pointer);
        self.code.text_addresses.insert(key, pointer);
        Ok(pointer)
    }

    pub(super) fn text(&mut self, bytes: &'t [u8]) -> Result<Operand> {
        let ty = self.array_of(Type::from(Number::Char).const_if(true), bytes.len() as u32 + 1)?;
        self.code.texts.push(bytes);
        Ok(self.operand(ty, Place::Text(self.code.texts.len() as u32 - 1), Category::Lvalue))
    }

    /// Reads an operand now, unless it is a struct or has no value.
    pub(super) fn settle(&mut self, operand: Operand) -> Result<Operand> {
        let ty = self.decayed(operand.ty)?;
        let place = match operand.place {
            _ if ty.register().is_none() => return Ok(operand),
            Place::Text(_) | Place::Function(_) => operand.place,
            _ => Place::Value(self.read(operand)?),
        };
        // A named 0 is no null pointer, even once it has been read.
        let is_named_zero = operand.category != Category::Temporary && operand.constant() == Some(0);
        let category = if is_named_zero { Category::Expiring } else { Category::Temporary };
        Ok(Operand { ty, place, category, reference: None, ..operand })
    }

    /// Puts a value of the same type into a place, constant or not. A struct's bytes are copied as they are.
    pub(super) fn write(&mut self, target: Operand, source: Operand) -> Result<()> {
        let here = self.builder.span;
        match (target.place, target.ty.register()) {
            _ if matches!(target.ty.kind, Kind::Overloads(_)) => {}
            (Place::Memory(to), None) if !self.layout_says(target.ty, |layout| layout.is_empty)? => {
                let ((size, align), from) = (self.measure(target.ty)?, self.address(source)?);
                self.point_at(if self.builder.is_local(to) { source.span } else { target.span });
                self.builder.copy(to, from, size, align)?;
            }
            (Place::Memory(_), None) => {}
            (Place::Memory(pointer), Some(_)) => {
                let value = self.read(source)?;
                self.point_at(target.span);
                match target.ty.is_volatile && self.code.side == Side::Device {
                    true => self.builder.volatile_store(pointer, value),
                    false => self.builder.store(pointer, value),
                }
            }
            (Place::Register(variable, _), _) => {
                let value = self.read(source)?;
                self.builder.set(variable, value);
            }
            (Place::Unassigned(_, node), _) => drop(self.placements.assigned.insert(node)),
            (Place::Function(_), _) => return Err(self.unsupported("changing a pointer to a function in a kernel")),
            _ if self.code.is_unevaluated => {}
            _ => return Err(self.error("this cannot be assigned, as it is not a variable")),
        }
        self.builder.span = here;
        Ok(())
    }

    /// The address of an operand. If that is a register, the next attempt will keep it in memory.
    pub(super) fn address(&mut self, operand: Operand) -> Result<Value> {
        match operand.place {
            Place::Memory(pointer) => return Ok(pointer),
            Place::Text(_) | Place::Function(_) if operand.ty.register().is_none() => return self.read(operand),
            _ if self.code.is_unevaluated => return Ok(Value::from_bits(U64, 0)),
            Place::Register(_, node) | Place::Unassigned(_, node) => drop(self.placements.in_memory.insert(node)),
            _ => {}
        }
        let copy = self.temporary(operand.ty)?;
        self.write(copy, operand)?;
        self.address(copy)
    }

    pub(super) fn address_of(&mut self, operand: Operand) -> Result<Operand> {
        let operand = self.single_function(operand)?;
        if matches!(operand.ty.kind, Kind::Overloads(_) | Kind::Function(_)) {
            return self.settle(operand);
        }
        let (ty, pointer) = (self.pointer_to(operand.ty)?, self.address(operand)?);
        Ok(self.value(ty, pointer))
    }

    /// Whether an earlier attempt found that what a node declares is assigned, or has its address taken.
    pub(super) fn changes(&self, node: usize) -> bool {
        self.placements.assigned.contains(&node) || self.placements.in_memory.contains(&node)
    }

    /// The part of a struct or array that lies `offset` bytes in.
    pub(super) fn part(&mut self, whole: Operand, ty: Type, offset: u32) -> Result<Operand> {
        let start = self.address(whole)?;
        let pointer = self.builder.offset(start, Value::integer(I64, offset.into()), 1);
        let category = whole.category.of_part();
        Ok(Operand { ty, place: Place::Memory(pointer), category, span: whole.span, reference: None, snapshot: None })
    }

    /// A place for a value that one of several paths gives.
    pub(super) fn result_place(&mut self, ty: Type) -> Result<Operand> {
        let Some(scalar) = ty.register() else { return self.temporary(ty) };
        let variable = self.builder.result_variable(scalar);
        Ok(self.operand(ty.unqualified(), Place::Register(variable, 0), Category::Temporary))
    }

    /// An operand as a number of a given type.
    pub(super) fn read_as(&mut self, operand: Operand, scalar: Scalar) -> Result<Value> {
        let converted = self.convert(operand, Number::of(scalar).into())?;
        self.read(converted)
    }

    /// An operand as a condition, to which even an `explicit` conversion applies.
    pub(super) fn read_truth(&mut self, operand: Operand) -> Result<Value> {
        if !operand.ty.is_record() {
            return self.read_as(operand, Scalar::Bool);
        }
        let truth = self.cast(operand, Number::Bool.into())?;
        self.read(truth)
    }

    /// An operand as a number of its own type.
    pub(super) fn read_number(&mut self, operand: Operand) -> Result<(Number, Value)> {
        let operand = self.as_built_in(operand)?;
        match operand.ty.number() {
            Some(number) => Ok((number, self.read(operand)?)),
            None => {
                self.read(operand)?;
                let error = self.error(format!("expected a number, but this is {}", self.described(operand.ty)));
                Err(if self.pointee(operand.ty).is_some() {
                    error.with_hint("index it to get an element")
                } else {
                    error
                })
            }
        }
    }

    pub(super) fn read_integer(&mut self, operand: Operand) -> Result<(Number, Value)> {
        match self.read_number(operand)? {
            (number, _) if number.is_float() => {
                Err(self.error(format!("expected an integer, but this is {}", self.described(operand.ty))))
            }
            integer => Ok(integer),
        }
    }

    pub fn list_items(&self, list: u32) -> Vec<Operand> {
        self.code.lists[list as usize].iter().map(|item| item.1).collect()
    }
}
