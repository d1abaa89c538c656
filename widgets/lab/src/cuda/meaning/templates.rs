//! Template arguments, and the classes, aliases and variables that templates make from them.

use super::{Entity, InstanceId, ItemId, ItemKind, Kind, Overloads, Record, Scope, Type, Wanted};
use crate::cuda::compiler::Compiler;
use crate::cuda::lower::{Operand, Place};
use crate::cuda::tree::{self, ParameterKind, Segment, TemplateArgument, TemplateParameter};
use crate::diagnostic::Result;
use crate::ir::Value;
use crate::syntax::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Type),
    /// With its bits.
    Value(Type, u64),
    Template(ItemId),
    Function(InstanceId),
}

/// The arguments of each parameter of a template: one, or any number for a pack.
pub type Arguments = Vec<Vec<Argument>>;

/// What a template gives for some arguments.
#[derive(Clone, Copy)]
pub enum Use<'t> {
    Type(Type),
    Variable(&'t tree::Variable<'t>, Scope),
}

impl<'t> Compiler<'t> {
    /// The item that stands for a template, however often that is declared and specialised.
    pub(super) fn primary_template(&mut self, item: ItemId) -> Result<ItemId> {
        let items = self.namesakes(item)?.into_iter();
        let mut primaries =
            items.filter(|&id| self.known.items[id].template.is_some() && !self.known.items[id].is_specialisation());
        primaries.next().ok_or_else(|| {
            self.error(format!("`{}` is specialised, but its template is not declared", self.known.items[item].name))
        })
    }

    /// Gives what a segment names the template arguments that follow it.
    pub fn apply_arguments(&mut self, entity: Entity, segment: &'t Segment<'t>) -> Result<Entity> {
        let Some(written) = segment.arguments.as_ref().filter(|_| segment.text != tree::CONVERSION) else {
            return Ok(entity);
        };
        let arguments = self.template_arguments(written)?;
        self.point_at(segment.span);
        match (entity, self.template_behind(entity)) {
            (Entity::Functions(set), _) => {
                let overloads = Overloads { explicit: Some(arguments), ..self.known.overloads[set as usize].clone() };
                Ok(self.functions(overloads))
            }
            (_, Some(template)) => self.nested(|c| c.use_template(template, arguments)),
            _ => Err(self.error(format!("`{}` is not a template", segment.text))),
        }
    }

    /// Inside a class template, the class's own name also stands for the template.
    pub(super) fn template_behind(&self, entity: Entity) -> Option<ItemId> {
        match entity {
            Entity::Template(template) => Some(template),
            Entity::Type(ty) => Some(self.known.records[ty.record()? as usize].template.as_ref()?.0),
            _ => None,
        }
    }

    pub fn template_arguments(&mut self, written: &'t [TemplateArgument<'t>]) -> Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        for argument in written {
            let (pattern, words) = match argument {
                TemplateArgument::Expansion(pattern, words) => (&**pattern, Some(*words)),
                plain => (plain, None),
            };
            self.expand(words, &mut |c| {
                c.nested(|c| c.template_argument(pattern)).map(|argument| arguments.push(argument))
            })?;
        }
        Ok(arguments)
    }

    pub fn template_argument(&mut self, written: &'t TemplateArgument<'t>) -> Result<Argument> {
        if let Some(name) = written.as_name() {
            match self.find(name, Wanted::Any)? {
                Some(Entity::Type(ty)) => return Ok(Argument::Type(ty)),
                Some(Entity::Template(template)) => return Ok(Argument::Template(template)),
                Some(Entity::Value(operand)) if matches!(written, TemplateArgument::Type(_)) => {
                    return self.value_argument(operand);
                }
                _ => {}
            }
        }
        match written {
            TemplateArgument::Type(name) => self.type_named(name).map(Argument::Type),
            TemplateArgument::Value(expression) => {
                self.constant(expression).and_then(|operand| self.value_argument(operand))
            }
            TemplateArgument::Expansion(..) => Err(self.error("a pack cannot be expanded here")),
        }
    }

    fn value_argument(&mut self, operand: Operand) -> Result<Argument> {
        match (operand.place, operand.constant()) {
            (Place::Function(instance), _) => Ok(Argument::Function(instance)),
            (_, Some(bits)) => Ok(Argument::Value(operand.ty.unqualified(), bits)),
            _ => Err(self.not_constant()),
        }
    }

    /// Shares out written arguments among a template's parameters. Those that are left over get none.
    pub(super) fn distribute(
        &self,
        name: &str,
        parameters: &[TemplateParameter],
        given: &[Argument],
    ) -> Result<Vec<Option<Vec<Argument>>>> {
        let (mut rest, mut shares) = (given, Vec::new());
        for parameter in parameters {
            let (share, after) = rest.split_at(if parameter.is_pack { rest.len() } else { rest.len().min(1) });
            shares.push((!share.is_empty()).then(|| share.to_vec()));
            rest = after;
        }
        if !rest.is_empty() {
            let takes = counted(parameters.len(), "template argument");
            return Err(self.error(format!("`{name}` takes {takes}, but is given {}", given.len())));
        }
        Ok(shares)
    }

    /// Binds a template's parameters in the present scope, with the defaults of those that have no argument.
    pub(super) fn bind_template(
        &mut self,
        name: &str,
        parameters: &'t [TemplateParameter<'t>],
        found: Vec<Option<Vec<Argument>>>,
    ) -> Result<Arguments> {
        let mut all = Vec::new();
        for (parameter, found) in parameters.iter().zip(found) {
            let values = match (found, &parameter.default) {
                (Some(values), _) => values,
                (None, Some(default)) => vec![self.template_argument(default)?],
                (None, None) if parameter.is_pack => Vec::new(),
                (None, None) => return Err(self.wrong_argument(name, parameter)),
            };
            let values: Vec<_> =
                values.into_iter().map(|value| self.fitted_argument(name, parameter, value)).collect::<Result<_>>()?;
            self.bind_template_parameter(parameter, &values)?;
            all.push(values);
        }
        Ok(all)
    }

    fn wrong_argument(&self, name: &str, parameter: &TemplateParameter) -> crate::diagnostic::Diagnostic {
        let wanted = match parameter.kind {
            ParameterKind::Type => "a type",
            ParameterKind::Template => "a template",
            ParameterKind::Value(_) => "a number",
        };
        self.error(format!("`{name}` needs {wanted} for its template parameter `{}`", parameter.name))
    }

    /// An argument as its parameter takes it: a number gets the parameter's type.
    fn fitted_argument(
        &mut self,
        name: &str,
        parameter: &'t TemplateParameter<'t>,
        argument: Argument,
    ) -> Result<Argument> {
        let fitted = match (&parameter.kind, argument) {
            (ParameterKind::Type, Argument::Type(_)) | (ParameterKind::Value(_), Argument::Function(_)) => {
                Some(argument)
            }
            (ParameterKind::Template, Argument::Template(_)) => Some(argument),
            (ParameterKind::Template, Argument::Type(ty)) => {
                self.template_behind(Entity::Type(ty)).map(Argument::Template)
            }
            (ParameterKind::Value(declared), Argument::Value(from, bits)) => {
                let to = self
                    .type_named(declared)
                    .and_then(|declared| self.deduce_auto(declared, from, false))?
                    .unqualified();
                let scalars = from.register().zip(to.register());
                scalars.map(|(from, scalar)| Argument::Value(to, crate::ir::convert(from, scalar, bits)))
            }
            _ => None,
        };
        fitted.ok_or_else(|| self.wrong_argument(name, parameter))
    }

    pub(super) fn bind_template_parameter(
        &mut self,
        parameter: &TemplateParameter<'t>,
        values: &[Argument],
    ) -> Result<()> {
        let entities = values.iter().map(|&argument| {
            Ok(match argument {
                Argument::Type(ty) => Entity::Type(ty),
                Argument::Template(template) => Entity::Template(template),
                Argument::Function(instance) => Entity::Value(self.function_operand(instance)?),
                Argument::Value(ty, bits) => {
                    let scalar = ty.register().ok_or_else(|| self.not_constant())?;
                    Entity::Value(self.value(ty, Value::from_bits(scalar, bits)))
                }
            })
        });
        let entities = entities.collect::<Result<Vec<_>>>()?;
        let entity = if let (&[only], false) = (&entities[..], parameter.is_pack) { only } else { self.pack(entities) };
        self.bind(parameter.name, entity);
        Ok(())
    }

    /// The class, the alias's type or the variable that a template gives for some arguments.
    pub fn use_template(&mut self, template: ItemId, given: Vec<Argument>) -> Result<Entity> {
        let key = (template, given);
        let used = match self.known.template_uses.get(&key) {
            Some(&used) => used,
            None => {
                let used = self.visit(self.known.items[template].scope, |c| c.first_use(template, &key.1))?;
                *self.known.template_uses.entry(key).or_insert(used)
            }
        };
        match used {
            Use::Type(ty) => Ok(Entity::Type(ty)),
            Use::Variable(variable, scope) => {
                self.visit(scope, |c| c.static_variable(variable, scope)).map(Entity::Value)
            }
        }
    }

    fn first_use(&mut self, template: ItemId, given: &[Argument]) -> Result<Use<'t>> {
        let item = self.known.items[template];
        let parameters = item.template.unwrap_or_default();
        let found = self.distribute(item.name, parameters, given)?;
        let arguments = self.bind_template(item.name, parameters, found)?.concat();
        // With its defaults filled in, it may have been used before.
        let key = (template, arguments.clone());
        if let Some(&used) = self.known.template_uses.get(&key) {
            return Ok(used);
        }
        let used = match item.kind {
            ItemKind::Alias(alias) => Use::Type(self.type_named(&alias.ty)?),
            ItemKind::Record(_) => Use::Type(
                self.add_record(Record { template: Some(key.clone()), ..Record::new(item.name, None, item.scope) }),
            ),
            _ => match self.specialisation(template, &arguments)? {
                Some((ItemKind::Variable(variable), scope)) => Use::Variable(variable, scope),
                _ => return Err(self.error(format!("`{}` is not defined", item.name))),
            },
        };
        Ok(*self.known.template_uses.entry(key).or_insert(used))
    }

    /// The definition that a template has for some arguments, and the scope in which its parameters are bound.
    pub(super) fn specialisation(
        &mut self,
        template: ItemId,
        arguments: &[Argument],
    ) -> Result<Option<(ItemKind<'t>, Scope)>> {
        let mut best = None;
        for id in self.namesakes(template)? {
            let item = self.known.items[id];
            let (Some(parameters), Some((name, _))) = (item.template, item.heading()) else { continue };
            let (rank, scope) = match &name.last.arguments {
                _ if matches!(item.kind, ItemKind::Function(_)) => continue,
                Some(pattern) => match self
                    .attempt(|c| c.match_specialisation(template, parameters, pattern, arguments, item.scope))
                {
                    Ok(Some((scope, _))) => {
                        (1 + super::deduction::specificity_of_arguments(parameters, pattern), scope)
                    }
                    _ => continue,
                },
                None => {
                    let found = self.distribute(item.name, parameters, arguments)?;
                    (0, self.visit(item.scope, |c| c.bind_template(item.name, parameters, found).map(|_| c.scope))?)
                }
            };
            let is_defined = !matches!(item.kind, ItemKind::Record(record) if record.members.is_none());
            if best.is_none_or(|(best, _)| (rank, is_defined) >= best) {
                best = Some(((rank, is_defined), (item.kind, scope)));
            }
        }
        self.charge(0)?;
        Ok(best.map(|best| best.1))
    }

    /// The element type of a `std::initializer_list`.
    pub fn list_element(&self, ty: Type) -> Option<Type> {
        let Kind::Record(record) = ty.kind else { return None };
        let record = &self.known.records[record as usize];
        match record.template.as_ref()?.1[..] {
            [Argument::Type(element)] if record.name == "initializer_list" => Some(element),
            _ => None,
        }
    }
}
