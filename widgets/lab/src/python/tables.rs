//! Small NumPy arrays that host code makes. A kernel reads them from constant memory, as in Numba.

use std::cell::OnceCell;
use std::rc::Rc;

use super::compiler::{Compiler, Names};
use super::numbers::unified;
use super::object::{Array, Object};
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, F64, I64};
use crate::ir::{Space, Value};
use crate::limits;

/// The most elements that host code is followed for.
const MOST_ELEMENTS: u64 = limits::CONSTANT_BYTES / 4;

#[derive(PartialEq)]
pub struct Table {
    pub shape: Vec<u64>,
    element: Scalar,
    values: Vec<Value>,
    /// Its place in constant memory, once a kernel has used it.
    array: OnceCell<Rc<Array>>,
}

impl Table {
    pub fn attribute<'s>(&self, name: &str) -> Option<Object<'s>> {
        Some(match name {
            "shape" => Object::Tuple(self.shape.iter().map(|&length| Object::Literal(length.into())).collect()),
            "size" => Object::Literal(self.values.len() as i128),
            "dtype" => Object::Type(self.element, 0),
            _ => return None,
        })
    }
}

/// Adds the numbers in nested lists of this shape.
fn gather(object: &Object, shape: &[u64], values: &mut Vec<Value>) -> Option<()> {
    match (object, shape) {
        (Object::Tuple(items), [length, rest @ ..]) if items.len() as u64 == *length => {
            items.iter().try_for_each(|item| gather(item, rest, values))
        }
        (_, []) => object.value().map(|value| values.push(value)),
        _ => None,
    }
}

impl<'s> Compiler<'s> {
    fn new_table(&mut self, shape: Vec<u64>, values: &[Value], element: Option<Scalar>) -> Result<Object<'s>> {
        self.spend(16 * values.len())?;
        if shape.is_empty() || shape.iter().copied().fold(1, u64::saturating_mul) != values.len() as u64 {
            return self.fail("the array's shape does not fit its values");
        }
        let element = element.or(values.iter().map(|value| value.ty).reduce(unified)).unwrap_or(F64);
        let values = values.iter().map(|&value| self.builder.convert(value, element)).collect();
        Ok(Object::Table(Rc::new(Table { shape, element, values, array: OnceCell::new() })))
    }

    fn table_shape(&self, lengths: &[Object<'s>]) -> Result<Vec<u64>> {
        let length = |it: &Object| it.value().filter(|value| !value.ty.is_float())?.constant();
        let shape = lengths.iter().map(length).collect::<Option<Vec<_>>>().filter(|shape| {
            shape.len() <= 8 && shape.iter().map(|&length| length.max(1)).fold(1, u64::saturating_mul) <= MOST_ELEMENTS
        });
        shape.map_or_else(|| self.fail(format!("a constant array may have {MOST_ELEMENTS} elements")), Ok)
    }

    /// A call of `numpy.array` or the like.
    pub fn table(&mut self, name: &str, arguments: Names<'s>) -> Result<Object<'s>> {
        if !self.is_host {
            return self.fail("a kernel cannot make a NumPy array: use `cuda.local.array` or `cuda.shared.array`");
        }
        let slots = self.arrange(name, &["shape", "dtype"], arguments)?;
        let element = slots[1].as_ref().map(|ty| self.dtype(ty)).transpose()?;
        let (first, mut shape, mut values) = (slots[0].clone().unwrap_or(Object::None), Vec::new(), Vec::new());
        if name.ends_with("array") {
            let mut inner = Some(&first);
            while let Some(Object::Tuple(items)) = inner {
                shape.push(items.len() as u64);
                inner = items.first();
            }
            gather(&first, &shape, &mut values).map_or_else(|| self.fail("expected lists of numbers"), Ok)?;
        } else {
            shape = self.table_shape(first.items())?;
            values.extend((0..shape.iter().product()).map(|index| match name {
                "arange" => Value::from_bits(I64, index),
                _ => Value::integer(F64, (name == "ones").into()),
            }));
        }
        self.new_table(shape, &values, element)
    }

    pub fn table_method(&mut self, table: &Table, name: &str, arguments: &[Object<'s>]) -> Result<Object<'s>> {
        let (shape, element) = match (name, arguments) {
            ("astype", [ty]) => (table.shape.clone(), self.dtype(ty)?),
            ("reshape", [shape]) => (self.table_shape(shape.items())?, table.element),
            ("reshape", _) => (self.table_shape(arguments)?, table.element),
            _ => return self.fail(format!("the lab does not support an array's `{name}`")),
        };
        self.new_table(shape, &table.values, Some(element))
    }

    /// Arithmetic between an array and a number.
    pub fn operate_on_table(&mut self, sign: &str, a: &Object<'s>, b: &Object<'s>) -> Result<Object<'s>> {
        let (table, other) = match (a, b) {
            (Object::Table(table), other) | (other, Object::Table(table)) => (table, self.number(other)?),
            _ => return self.fail("expected an array"),
        };
        let mut values = Vec::new();
        for &value in &table.values {
            let (x, y) = if matches!(a, Object::Table(_)) { (value, other) } else { (other, value) };
            let result = self.operate(sign, &Object::Number(x), &Object::Number(y), true)?;
            values.push(self.number(&result)?);
        }
        let is_whole = values.iter().all(|value| !value.ty.is_float());
        self.new_table(table.shape.clone(), &values, is_whole.then_some(table.element))
    }

    pub fn constant_array(&mut self, name: &str, table: &Table) -> Result<Object<'s>> {
        if let Some(array) = table.array.get() {
            return Ok(Object::Array(array.clone()));
        }
        let size = table.element.size();
        let view = self.builder.array(name, Space::Constant, table.element.into(), &table.shape, size)?;
        self.builder.use_constant_cache();
        let mark = self.builder.mark();
        for (index, &value) in table.values.iter().enumerate() {
            let pointer = self.builder.offset(view.pointer, Value::integer(I64, index as i64), size);
            self.builder.store(pointer, value);
        }
        if !self.builder.initialise(mark) {
            return self.fail(format!("the values of `{name}` are not constants"));
        }
        let array = Array { is_constant: true, ..self.contiguous(view, table.element) };
        Ok(Object::Array(table.array.get_or_init(|| Rc::new(array)).clone()))
    }
}
