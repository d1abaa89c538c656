//! Lambdas. Each has a class of its own, whose `operator()` is the lambda's body.
//!
//! Where calls are inlined, a lambda's captures are simply bound to what they name, so they stay in registers. In host
//! code they are the fields of its object, which can then be returned, stored or passed to a kernel.

use std::rc::Rc;

use super::{Operand, Place};
use crate::cuda::compiler::{Compiler, node_of};
use crate::cuda::meaning::{Entity, InstanceId, Kind, Layout, RecordId, Type};
use crate::cuda::preprocess::lexer::Class;
use crate::cuda::tree::{Capture, Lambda};
use crate::diagnostic::Result;

pub struct Closure<'t> {
    /// The name that each field is known by, and how many fields the name stands for if it is a pack.
    names: Vec<(&'t str, Option<usize>)>,
}

impl Closure<'_> {
    pub fn has_fields(&self) -> bool {
        !self.names.is_empty()
    }
}

/// A variable or a pack that a lambda takes with it.
struct Captured<'t> {
    name: &'t str,
    values: Vec<Operand>,
    is_pack: bool,
    is_reference: bool,
    node: usize,
}

impl<'t> Compiler<'t> {
    pub(super) fn lambda(&mut self, lambda: &'t Lambda<'t>) -> Result<Operand> {
        let outer = self.scope;
        let made = self.captured(lambda).and_then(|captured| self.make_closure(lambda, &captured));
        self.scope = outer;
        made
    }

    /// Whether a class is a lambda's.
    pub fn is_closure(&self, record: RecordId) -> bool {
        self.known.records[record as usize].closure.is_some()
    }

    /// What a lambda captures. The variables that it names and does not capture are marked in the present scope.
    fn captured(&mut self, lambda: &'t Lambda<'t>) -> Result<Vec<Captured<'t>>> {
        let (mut captured, mut seen) = (Vec::new(), Vec::new());
        for capture in lambda.captures.iter().filter(|capture| capture.value.is_some()) {
            let values = Vec::from_iter(capture.value.as_ref().map(|value| self.expression(value)).transpose()?);
            captured.push(Captured {
                name: capture.name,
                values,
                is_pack: false,
                is_reference: capture.is_reference,
                node: node_of(capture),
            });
            seen.push(capture.name);
        }
        let words =
            lambda.words.iter().filter(|token| token.class == Class::Word).map(|token| (&*token.text, node_of(token)));
        for (name, node) in words.chain([("this", node_of(lambda))]) {
            self.charge(1 + seen.len() + lambda.captures.len())?;
            if seen.contains(&name) {
                continue;
            }
            seen.push(name);
            let listed = lambda.captures.iter().find(|capture| capture.name == name);
            let is_reference = listed.map(|capture: &Capture| capture.is_reference).or(lambda.default_by_reference);
            let entity = self.local(name).and_then(|_| self.attempt(|c| c.find_word(name)).ok().flatten());
            let (values, is_pack) = match entity {
                Some(Entity::Value(operand) | Entity::Constexpr(operand, _)) if !self.is_static(operand) => {
                    (vec![operand], false)
                }
                Some(Entity::Pack(pack)) => {
                    let value =
                        |entity: &Entity| if let Entity::Value(operand) = *entity { Some(operand) } else { None };
                    (
                        self.pack_elements(pack)
                            .iter()
                            .filter_map(value)
                            .filter(|&operand| !self.is_static(operand))
                            .collect(),
                        true,
                    )
                }
                _ => continue,
            };
            match is_reference {
                _ if values.is_empty() || (matches!(entity, Some(Entity::Constexpr(..))) && listed.is_none()) => {}
                // `this` is a pointer, which is copied however the rest is captured.
                Some(is_reference) => captured.push(Captured {
                    name,
                    values,
                    is_pack,
                    is_reference: is_reference && name != "this",
                    node,
                }),
                None if !is_pack => self.bind(name, Entity::Uncaptured(values[0])),
                None => {}
            }
        }
        Ok(captured)
    }

    fn make_closure(&mut self, lambda: &'t Lambda<'t>, captured: &[Captured<'t>]) -> Result<Operand> {
        let (mut layout, mut names, mut values) =
            (Layout { is_empty: true, ..Layout::default() }, Vec::new(), Vec::new());
        for capture in captured {
            if self.code.inlines() {
                self.bind_capture(capture)?;
                continue;
            }
            names.push((capture.name, capture.is_pack.then_some(capture.values.len())));
            for &value in &capture.values {
                let ty =
                    if capture.is_reference { self.reference_to(value.ty, false)? } else { value.ty.unqualified() };
                self.add_part(&mut layout, capture.name, ty, None, false)?;
                values.push(value);
            }
        }
        let (record, layout) = (self.closure_type(&lambda.function, self.scope), Rc::new(self.finish_layout(layout)?));
        let known = &mut self.known.records[record as usize];
        (known.layout, known.closure) = (Some(Rc::clone(&layout)), Some(Rc::new(Closure { names })));
        self.make(Kind::Record(record).into(), |c, object| {
            layout.parts.iter().zip(values).try_for_each(|(field, value)| {
                let part = c.part(object, field.ty, field.offset)?;
                if field.ty.is_array() { c.copy_parts(part, value, false) } else { c.initialise(part, value) }
            })
        })
    }

    /// Binds a capture where it is made. One by reference needs nothing: the variable is in sight already.
    fn bind_capture(&mut self, capture: &Captured<'t>) -> Result<()> {
        let mut entities = Vec::new();
        for &value in &capture.values {
            let is_shared = capture.is_reference || capture.name == "this";
            entities.push(Entity::Value(if is_shared {
                value
            } else {
                self.copy_of(capture.name, capture.node, value.ty, value)?
            }));
        }
        let entity = if capture.is_pack { self.pack(entities) } else { entities[0] };
        self.bind(capture.name, entity);
        Ok(())
    }

    /// Binds the names of the captures that a lambda's object holds, at the start of its body.
    pub(super) fn bind_captures(&mut self, record: RecordId, object: Option<Operand>) -> Result<()> {
        let (Some(closure), Some(object)) = (self.known.records[record as usize].closure.clone(), object) else {
            return Ok(());
        };
        let layout = self.layout(record)?;
        let mut fields = layout.parts.iter();
        for &(name, pack_length) in &closure.names {
            let mut entities = Vec::new();
            for field in fields.by_ref().take(pack_length.unwrap_or(1)) {
                entities.push(Entity::Value(
                    self.part(object, field.ty, field.offset).and_then(|part| self.through_reference(part))?,
                ));
            }
            let entity = if pack_length.is_some() { self.pack(entities) } else { entities[0] };
            self.bind(name, entity);
        }
        Ok(())
    }

    pub(super) fn uncaptured(&mut self, name: &str, operand: Operand) -> Result<Operand> {
        if !self.code.is_unevaluated {
            self.warn(&format!("the lambda does not capture `{name}`"), "start it with `[&]` or `[=]`");
        }
        Ok(operand)
    }

    /// The function that a lambda with no captures is, if a pointer of some type can point to it.
    pub fn lambda_as_function(&mut self, operand: Operand, pointer: Type) -> Result<Option<InstanceId>> {
        let is_bare = operand
            .ty
            .record()
            .and_then(|record| self.known.records[record as usize].closure.as_ref())
            .is_some_and(|closure| !closure.has_fields());
        match (is_bare && self.function_type(pointer).is_some())
            .then(|| self.member_named(Entity::Type(operand.ty), "()"))
            .transpose()?
            .flatten()
        {
            Some(Entity::Functions(set)) => self.function_matching(set, pointer),
            _ => Ok(None),
        }
    }

    /// Whether an operand is the same in every call: a constant, a function, or a static or shared variable.
    pub(super) fn is_static(&self, operand: Operand) -> bool {
        match operand.place {
            Place::Value(value) => {
                value.constant().is_some()
                    && operand.ty.register().is_some()
                    && (operand.ty.is_const || operand.ty.number().is_some())
            }
            Place::Memory(_) => {
                operand.reference.is_none() && self.code.statics.values().any(|known| known.place == operand.place)
            }
            Place::Text(_) | Place::Function(_) => true,
            Place::Nowhere => matches!(operand.ty.kind, Kind::Overloads(_)),
            Place::Register(..) | Place::Unassigned(..) => false,
        }
    }
}
