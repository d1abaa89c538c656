//! `new` and `delete`.

use super::{Operand, Side};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, Kind, Type};
use crate::cuda::number::Number;
use crate::cuda::tree::{Expression, Initialiser, New};
use crate::diagnostic::Result;
use crate::ir::Scalar::{Bool, U64};
use crate::ir::{Binary, Value};

impl<'t> Compiler<'t> {
    pub(super) fn allocation(&mut self, new: &'t New<'t>) -> Result<Operand> {
        let (span, ty) = (self.builder.span, self.type_named(&new.ty)?);
        let count = new
            .count
            .as_ref()
            .map(|count| self.expression(count).and_then(|count| self.read_integer(count)))
            .transpose()?;
        let count = count.map(|count| self.builder.convert(count.1, U64));
        let place = new.placement.as_ref().map(|place| self.expression(place)).transpose()?;
        self.point_at(span);
        let size = Value::from_bits(U64, self.size_of(ty)?.into());
        // What is no pointer in the brackets after `new` is `std::nothrow`.
        let memory = match place.filter(|place| !place.ty.is_record()) {
            Some(place) => place,
            None => {
                let bytes = count.map_or(size, |count| self.builder.binary(Binary::Multiply, count, size));
                self.heap_call(
                    ty,
                    ["new", "new[]", "__lab_new"],
                    self.value(Number::UnsignedLong, bytes),
                    count.is_some(),
                )?
            }
        };
        let pointer = self.read(memory)?;
        // An object at a constant address would be taken for a static variable, which is zero already.
        let variable = self.builder.variable(pointer);
        let start = self.builder.get(variable);
        match count {
            Some(count) => self.initialise_elements(start, ty, count, &new.initialiser)?,
            None => self.initialise_declared(self.at(start, ty), &new.initialiser)?,
        }
        self.pointer_to(ty).map(|ty| self.value(ty, pointer))
    }

    /// Calls a class's own `operator new` or `operator delete`, or else the library's.
    fn heap_call(
        &mut self,
        ty: Type,
        [single, array, library]: [&'t str; 3],
        argument: Operand,
        is_array: bool,
    ) -> Result<Operand> {
        if self.code.side == Side::Device && !self.code.is_unevaluated {
            return Err(self.unsupported("allocating memory in a kernel"));
        }
        let own = ty
            .is_record()
            .then(|| self.member_named(Entity::Type(ty), if is_array { array } else { single }))
            .transpose()?;
        match own.flatten() {
            Some(functions) => {
                self.entity_operand(functions, single).and_then(|function| self.call_value(function, &[argument]))
            }
            None => self.call_library(library, &[argument, self.integer(Number::Int, is_array.into())]),
        }
    }

    fn initialise_elements(
        &mut self,
        start: Value,
        ty: Type,
        count: Value,
        initialiser: &'t Initialiser<'t>,
    ) -> Result<()> {
        let is_default = matches!(initialiser, Initialiser::None);
        if is_default && !self.layout_says(ty, |layout| layout.needs_construction)? {
            return Ok(());
        }
        let size = self.size_of(ty)?;
        let element = |c: &mut Self, index| {
            let pointer = c.builder.offset(start, index, size);
            c.at(pointer, ty)
        };
        let list = if let Initialiser::Value(list) = initialiser { Some(self.expression(list)?.ty.kind) } else { None };
        let items = if let Some(Kind::List(list)) = list { self.list_items(list) } else { Vec::new() };
        for (index, &item) in items.iter().enumerate() {
            let target = element(self, Value::from_bits(U64, index as u64));
            self.initialise(target, item)?;
        }
        let listed = Value::from_bits(U64, items.len() as u64);
        let rest = self.builder.binary(Binary::Subtract, count, listed);
        self.repeat(rest, &mut |c, index| {
            let index = c.builder.binary(Binary::Add, index, listed);
            let target = element(c, index);
            if is_default { c.initialise_by_default(target) } else { c.initialise_as_empty(target) }
        })
    }

    pub(super) fn deletion(&mut self, written: &'t Expression<'t>, is_array: bool) -> Result<Operand> {
        let (span, operand) =
            (self.builder.span, self.expression(written).and_then(|operand| self.as_built_in(operand))?);
        self.point_at(span);
        let ty = self.pointee(operand.ty).ok_or_else(|| {
            self.error(format!("`delete` takes a pointer, but this is {}", self.described(operand.ty)))
        })?;
        let (pointer, untyped) = (self.read(operand)?, self.pointer_to(Kind::Void.into())?);
        let (address, is_set) = (self.value(untyped, pointer), self.builder.convert(pointer, Bool));
        let branch = self.builder.begin_if(is_set);
        match ty.record() {
            _ if ty.is_void() || !self.layout_says(ty, |layout| layout.needs_destruction)? => {}
            _ if is_array => {
                let (bytes, size) = (self.call_library("__lab_size_of_allocation", &[address])?, self.size_of(ty)?);
                let (bytes, one) = (self.read(bytes)?, Value::from_bits(U64, 1));
                let count = self.builder.binary(Binary::Divide, bytes, Value::from_bits(U64, size.into()));
                let last = self.builder.binary(Binary::Subtract, count, one);
                self.repeat(count, &mut |c, index| {
                    let index = c.builder.binary(Binary::Subtract, last, index);
                    let element = c.builder.offset(pointer, index, size);
                    c.destroy(c.at(element, ty))
                })?;
            }
            Some(record) if self.has_virtual_destructor(record)? => {
                let destructor = self.virtual_pointer(pointer, 0)?;
                self.builder.call(destructor, &[pointer], None);
            }
            _ => self.destroy(self.at(pointer, ty))?,
        }
        self.heap_call(ty, ["delete", "delete[]", "__lab_delete"], address, is_array)?;
        self.builder.end_if(branch);
        Ok(self.void())
    }
}
