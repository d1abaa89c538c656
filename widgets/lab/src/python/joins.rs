//! Where paths meet. A name that differs between them gets a variable of the type that Numba would unify them to.
//!
//! That type is known only once every path is compiled. So each path jumps to a stub of its own, and the stubs
//! are written last, just before the meeting point.

use std::rc::Rc;

use super::compiler::{Compiler, Names, find, put};
use super::numbers::unified;
use super::object::{Array, Object};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Label, Scalar, Value, Variable};

/// A path on its way to a meeting point.
pub struct Edge<'s> {
    /// Where it jumps. The path that simply runs on has no label, and comes first.
    pub label: Option<Label>,
    pub names: Names<'s>,
}

fn zero(ty: Scalar) -> Value {
    Value::from_bits(ty, 0)
}

/// An object that stands for the type of both, with zeros for its values.
pub fn unify<'s>(a: &Object<'s>, b: &Object<'s>) -> Object<'s> {
    let both = match (a, b) {
        (Object::Unusable(_), _) => Some(a.clone()),
        (_, Object::Unusable(_)) => Some(b.clone()),
        (Object::Tuple(a), Object::Tuple(b)) if a.len() == b.len() => {
            let items: Rc<[_]> = a.iter().zip(b.iter()).map(|(a, b)| unify(a, b)).collect();
            items.iter().find(|item| matches!(item, Object::Unusable(_))).cloned().or(Some(Object::Tuple(items)))
        }
        (Object::Array(a), Object::Array(b)) if a.element == b.element && a.strides.len() == b.strides.len() => {
            let array = Object::Array(Rc::new(Array { is_constant: a.is_constant || b.is_constant, ..(**a).clone() }));
            Some(map(&array, &mut |value| zero(value.ty)))
        }
        (Object::Complex(part, _), other) | (other, Object::Complex(part, _)) => {
            let other = if let Object::Complex(other, _) = other { Some(*other) } else { other.value() };
            other.map(|other| zero(unified(part.ty, other.ty))).map(|part| Object::Complex(part, part))
        }
        _ => a.value().zip(b.value()).map(|(a, b)| Object::Number(zero(unified(a.ty, b.ty)))),
    };
    both.or_else(|| (a == b).then(|| a.clone())).unwrap_or_else(|| {
        let (a, b) = (a.describe(), b.describe());
        let message = format!("is {a} on one path and {b} on another, and Numba needs one type for it");
        Object::Unusable(Rc::new(Diagnostic::general(message)))
    })
}

/// The object with each of its values replaced, in a fixed order.
fn map<'s>(object: &Object<'s>, replace: &mut dyn FnMut(Value) -> Value) -> Object<'s> {
    match object {
        Object::Tuple(items) => Object::Tuple(items.iter().map(|item| map(item, replace)).collect()),
        Object::Complex(real, imaginary) => Object::Complex(replace(*real), replace(*imaginary)),
        Object::Array(array) => {
            let mut array = (**array).clone();
            let values = [&mut array.view.pointer].into_iter().chain(&mut array.view.shape).chain(&mut array.strides);
            values.for_each(|value| *value = replace(*value));
            Object::Array(Rc::new(array))
        }
        _ => object.value().map_or_else(|| object.clone(), |value| Object::Number(replace(value))),
    }
}

/// The values of an object, in step with those of its unified type.
fn flatten(ty: &Object, object: &Object, values: &mut Vec<Value>) {
    match (ty, object, object.value()) {
        (Object::Tuple(types), Object::Tuple(items), _) => {
            types.iter().zip(items.iter()).for_each(|(ty, item)| flatten(ty, item, values));
        }
        (Object::Complex(..), _, Some(real)) => values.extend([real, zero(real.ty)]),
        _ => drop(map(object, &mut |value| {
            values.push(value);
            value
        })),
    }
}

/// The variables that carry one name across a meeting point.
pub struct Slot<'s> {
    name: &'s str,
    ty: Object<'s>,
    variables: Vec<Variable>,
}

impl<'s> Compiler<'s> {
    pub fn slots(&mut self, types: &Names<'s>) -> Vec<Slot<'s>> {
        let slot = |(name, ty): &(&'s str, Object<'s>)| {
            let mut values = Vec::new();
            flatten(ty, ty, &mut values);
            let variables = values.iter().map(|value| self.builder.result_variable(value.ty)).collect();
            Slot { name, ty: ty.clone(), variables }
        };
        types.iter().map(slot).collect()
    }

    /// Sets the variables from a path's names. One with no value is zero, as in Numba.
    pub fn fill(&mut self, slots: &[Slot<'s>], names: &Names<'s>) -> Result<()> {
        for slot in slots {
            let mut values = Vec::new();
            flatten(&slot.ty, find(names, slot.name).unwrap_or(&slot.ty), &mut values);
            for (&variable, value) in slot.variables.iter().zip(values) {
                let value = self.builder.convert(value, variable.ty);
                self.builder.set(variable, value);
            }
            self.spend(names.len())?;
        }
        Ok(())
    }

    /// Gives the names what the variables hold.
    pub fn take(&mut self, slots: &[Slot<'s>], names: &mut Names<'s>) {
        for slot in slots {
            let mut variables = slot.variables.iter();
            let mut object = map(&slot.ty, &mut |value| variables.next().map_or(value, |&it| self.builder.get(it)));
            if let (Object::Array(array), false) = (&mut object, slot.name.is_empty()) {
                Rc::make_mut(array).view.name = slot.name.into();
            }
            put(names, slot.name, object);
        }
    }

    /// Brings paths together here, and gives their names.
    pub fn merge(&mut self, edges: &[Edge<'s>]) -> Result<Names<'s>> {
        let (mut names, mut types) = (edges.first().map_or(Vec::new(), |edge| edge.names.clone()), Vec::new());
        for edge in edges.iter().skip(1) {
            for (name, object) in &edge.names {
                self.spend(names.len() + object.weight())?;
                if find(&names, name) != Some(object) {
                    let ty = unify(find(&types, name).or(find(&names, name)).unwrap_or(object), object);
                    put(&mut types, name, ty);
                }
            }
            for (name, object) in &names {
                if find(&edge.names, name).is_none() && find(&types, name).is_none() {
                    types.push((name, unify(object, object)));
                }
            }
            self.spend(names.len() * edge.names.len() / 2)?;
        }
        let (slots, end) = (self.slots(&types), self.builder.label());
        for edge in edges {
            edge.label.into_iter().for_each(|label| self.builder.place(label));
            if !slots.is_empty() {
                self.fill(&slots, &edge.names)?;
                self.builder.jump(end);
            }
        }
        self.builder.place(end);
        self.take(&slots, &mut names);
        Ok(names)
    }

    /// The path that goes to a label, with the variables as they are now.
    pub fn edge(&mut self, label: Label) -> Result<Edge<'s>> {
        self.spend(16 * self.frame.names.len())?;
        Ok(Edge { label: Some(label), names: self.frame.names.clone() })
    }

    /// Takes the present path away, to a meeting point further on.
    pub fn depart(&mut self) -> Result<Edge<'s>> {
        let label = self.builder.label();
        self.builder.jump(label);
        self.frame.has_left = true;
        self.edge(label)
    }

    /// Joins other paths to the present one.
    pub fn join(&mut self, mut edges: Vec<Edge<'s>>) -> Result<()> {
        if !self.frame.has_left {
            edges.insert(0, Edge { label: None, names: std::mem::take(&mut self.frame.names) });
        }
        (self.frame.names, self.frame.has_left) = (self.merge(&edges)?, edges.is_empty());
        Ok(())
    }

    /// The one value of an expression or a call whose paths each give their own, under an empty name.
    pub fn merge_results(&mut self, edges: &[Edge<'s>]) -> Result<Object<'s>> {
        match self.merge(edges)?.pop() {
            Some((_, Object::Unusable(error))) => self.fail(format!("this {}", error.message)),
            result => Ok(result.map_or(Object::None, |entry| entry.1)),
        }
    }
}

impl<'s> Edge<'s> {
    pub fn giving(label: Option<Label>, result: Object<'s>) -> Self {
        Self { label, names: vec![("", result)] }
    }
}
