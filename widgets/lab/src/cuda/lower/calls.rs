//! Call expressions: finds what is called, and chooses among its overloads and the builtins.

use super::{Operand, Place};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, InstanceId, Kind, Overloads, Rank, Receiver, Wanted};
use crate::cuda::tree::{DESTRUCTOR, Expression, Form, Name};
use crate::diagnostic::Result;

impl<'t> Compiler<'t> {
    pub(super) fn call(&mut self, callee: &'t Expression<'t>, written: &'t [Expression<'t>]) -> Result<Operand> {
        match &callee.form {
            Form::Name(name) => self.call_name(name, written),
            Form::Member(object, is_arrow, name) => self.call_member(object, *is_arrow, name, written),
            _ => {
                let (function, arguments) = (self.expression(callee)?, self.arguments(written)?);
                self.point_at(callee.span);
                self.call_value(function, &arguments)
            }
        }
    }

    fn call_name(&mut self, name: &'t Name<'t>, written: &'t [Expression<'t>]) -> Result<Operand> {
        let found = self.find(name, Wanted::Any)?;
        // What the lab lacks is named before anything is said about its arguments.
        if found.is_none()
            && self.unsupported_feature(name).is_some()
            && self.known.tables.iter().all(|table| !table.members.contains_key(name.last.text))
        {
            return Err(self.undeclared(name));
        }
        let arguments = self.arguments(written)?;
        let entity = self.with_associated_functions(name, found, &arguments)?;
        self.point_at(name.last.span);
        match entity {
            Entity::Type(ty) => self.made_from(ty, &arguments),
            Entity::Template(template) => {
                self.deduced_class(template, &arguments).and_then(|ty| self.made_from(ty, &arguments))
            }
            Entity::Functions(set) => self.call_functions(set, None, &arguments, name.is_qualified()),
            _ => self.entity_operand(entity, name.last.text).and_then(|function| self.call_value(function, &arguments)),
        }
    }

    /// What a called name stands for, with the functions that its arguments' namespaces add.
    fn with_associated_functions(
        &mut self,
        name: &'t Name<'t>,
        found: Option<Entity>,
        arguments: &[Operand],
    ) -> Result<Entity> {
        let is_member = |set: &Overloads| set.items.iter().any(|&item| self.class_of(item).is_some());
        let known = match found {
            Some(Entity::Functions(set)) if !is_member(&self.known.overloads[set as usize]) => {
                Some(self.known.overloads[set as usize].clone())
            }
            Some(entity) => return Ok(entity),
            None => None,
        };
        let types = arguments.iter().map(|argument| argument.ty).filter(|_| !name.is_qualified());
        let associated = self.associated_functions(name.last.text, types)?;
        let mut set = match (found, known) {
            (Some(entity), _) if associated.is_empty() => return Ok(entity),
            (None, _) if associated.is_empty() => return self.predefined(name),
            (_, Some(known)) => known,
            (_, None) => {
                let explicit =
                    name.last.arguments.as_ref().map(|written| self.template_arguments(written)).transpose()?;
                Overloads { name: name.last.text, items: Vec::new(), explicit, sees_builtins: true }
            }
        };
        set.items.extend(associated);
        Ok(self.functions(set))
    }

    fn call_member(
        &mut self,
        object: &'t Expression<'t>,
        is_arrow: bool,
        name: &'t Name<'t>,
        written: &'t [Expression<'t>],
    ) -> Result<Operand> {
        let object = self.object_of(object, is_arrow, name.last.span)?;
        if name.last.text == DESTRUCTOR {
            return self.destroy(object).map(|()| self.void());
        }
        let (entity, arguments) = (self.member_entity(object, name)?, self.arguments(written)?);
        self.point_at(name.last.span);
        match entity {
            Entity::Functions(set) => self.call_functions(set, Some(object), &arguments, name.is_qualified()),
            _ => self
                .member_operand(object, entity, name.last.text)
                .and_then(|function| self.call_value(function, &arguments)),
        }
    }

    pub(super) fn call_method(&mut self, object: Operand, name: &'t str, arguments: &[Operand]) -> Result<Operand> {
        match self.member_named(Entity::Type(object.ty), name)? {
            Some(Entity::Functions(set)) => self.call_functions(set, Some(object), arguments, false),
            _ if name == "()" => Err(self.error(format!("{} cannot be called", self.described(object.ty)))),
            _ => Err(self.no_member(object.ty, name)),
        }
    }

    /// Calls a function of the lab's library by name.
    pub(super) fn call_library(&mut self, name: &'t str, arguments: &[Operand]) -> Result<Operand> {
        match self.member_named(Entity::Namespace(0), name)? {
            Some(Entity::Functions(set)) => self.call_functions(set, None, arguments, true),
            _ => Err(self.unsupported("this in a kernel")),
        }
    }

    /// Calls something that is not named where it is called: a lambda, an object, or a pointer to a function.
    pub(super) fn call_value(&mut self, function: Operand, arguments: &[Operand]) -> Result<Operand> {
        match (function.ty.kind, function.place, self.function_type(function.ty)) {
            (Kind::Overloads(set), ..) => self.call_functions(set, None, arguments, false),
            (Kind::Record(_), ..) => self.call_method(function, "()", arguments),
            (_, Place::Function(instance), _) => self.invoke(instance, None, arguments),
            (.., Some(ty)) => self.call_pointer(function, &ty, arguments),
            _ => Err(self.error(format!("{} cannot be called", self.described(function.ty)))),
        }
    }

    /// If `is_direct`, a virtual function is called as it is named.
    fn call_functions(
        &mut self,
        set: u32,
        object: Option<Operand>,
        arguments: &[Operand],
        is_direct: bool,
    ) -> Result<Operand> {
        let set = self.known.overloads[set as usize].clone();
        let class = set.items.iter().find_map(|&item| {
            self.class_of(item).filter(|_| self.known.items[item].function().is_some_and(|it| !it.specifiers.is_friend))
        });
        let object = object
            .or_else(|| self.attempt(|c| c.implicit_object(class.ok_or_else(|| c.not_constant())?, set.name)).ok());
        match self.choose(&set, object, arguments)? {
            Some(function) if is_direct => self.invoke_directly(function, object, arguments),
            Some(function) => self.invoke(function, object, arguments),
            None => self.call_builtin(&set, arguments),
        }
    }

    /// The function of a set that a call means, or nothing if it means the builtin of that name.
    pub(super) fn choose(
        &mut self,
        set: &Overloads<'t>,
        object: Option<Operand>,
        arguments: &[Operand],
    ) -> Result<Option<InstanceId>> {
        let (candidates, failure) =
            self.candidates(set, object.map_or(Receiver::None, Receiver::Object), arguments, true)?;
        let builtin = if set.sees_builtins { self.builtin_rank(set, arguments) } else { None };
        let best = candidates
            .iter()
            .map(|candidate| (candidate.worst(), self.instance(candidate.instance).source.is_built_in()))
            .min();
        match (best, builtin) {
            // The reader's function wins a tie with a builtin, and the library's does not.
            (Some(best), Some(builtin)) if (builtin, false) < best => Ok(None),
            (Some(_), _) => Ok(self.best(candidates).map(|best| best.instance)),
            (None, Some(_)) => Ok(None),
            (None, None) if set.items.is_empty() => Ok(None),
            (None, None) => Err(self.no_match(set, arguments, failure)),
        }
    }

    /// How well the builtin of a set's name suits some arguments, if it takes them at all.
    fn builtin_rank(&mut self, set: &Overloads<'t>, arguments: &[Operand]) -> Option<Rank> {
        let builtin = crate::builtins::named(set.name).filter(|_| set.explicit.is_none())?;
        let scalars: Option<Vec<_>> = match builtin.arithmetic_operands() {
            Some(count) if count == arguments.len() => arguments.iter().map(|argument| argument.ty.number()).collect(),
            Some(_) => None,
            None => match builtin.operation {
                crate::builtins::Operation::Atomic(..) => {
                    arguments.first().and_then(|pointer| self.pointee(pointer.ty)?.number()).map(|number| vec![number])
                }
                _ => Some(Vec::new()),
            },
        };
        let is_exact = |scalars: &[crate::cuda::number::Number]| {
            scalars.iter().all(|number| *number == scalars[0] && builtin.types.contains(&number.scalar()))
        };
        match scalars {
            Some(scalars) if is_exact(&scalars) => Some(Rank::Exact),
            Some(_) if builtin.arithmetic_operands().is_some() => Some(Rank::Conversion),
            _ => Some(Rank::Lenient),
        }
    }
}
