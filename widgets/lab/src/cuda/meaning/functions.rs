//! Instances: functions with their template arguments put in, and the definitions that belong to their declarations.

use super::deduction::Deduction;
use super::templates::Arguments;
use super::{Argument, Entity, FunctionType, ItemId, ItemKind, Kind, RecordId, Scope, Type};
use crate::cuda::compiler::Compiler;
use crate::cuda::lower::Operand;
use crate::cuda::tree::{self, Body, CONVERSION, TemplateArgument, TypeForm};
use crate::diagnostic::Result;
use crate::ir::Value;

pub type InstanceId = usize;

#[derive(Clone)]
pub struct Instance<'t> {
    pub item: ItemId,
    pub source: &'t tree::Function<'t>,
    /// The scope in which its template parameters are bound.
    pub scope: Scope,
    pub arguments: Arguments,
    /// With packs expanded.
    pub parameters: Vec<(Type, &'t tree::Parameter<'t>)>,
    /// It holds `auto` until a `return` statement has been compiled.
    pub result: Type,
    /// The class of the object that it is called on, if it needs one.
    pub receiver: Option<RecordId>,
    /// Its address, once it has been given a body of its own in the program.
    pub pointer: Option<Value>,
    definition: Option<InstanceId>,
}

impl Instance<'_> {
    pub fn parameter_types(&self) -> impl Iterator<Item = Type> + '_ {
        self.parameters.iter().map(|parameter| parameter.0.unqualified())
    }

    /// Whether two instances take the same things.
    pub fn has_same_parameters(&self, other: &Self) -> bool {
        self.parameter_types().eq(other.parameter_types())
            && self.source.prototype.is_const == other.source.prototype.is_const
    }

    pub fn function_type(&self) -> FunctionType {
        FunctionType {
            result: self.result,
            parameters: self.parameter_types().collect(),
            is_variadic: self.source.prototype.is_variadic,
        }
    }
}

impl<'t> Compiler<'t> {
    pub fn instance(&self, id: InstanceId) -> &Instance<'t> {
        &self.known.instances[id]
    }

    /// The instance of a function for a call with these arguments.
    pub fn instance_for_call(
        &mut self,
        item: ItemId,
        explicit: Option<&[Argument]>,
        arguments: &[Operand],
    ) -> Result<InstanceId> {
        self.deduced_instance(item, explicit, |c, deduction, source| {
            c.deduce_from_call(deduction, &source.prototype.parameters, arguments)
        })
    }

    /// The instance of a conversion function that gives a type.
    pub(super) fn instance_for_conversion(&mut self, item: ItemId, wanted: Type) -> Result<InstanceId> {
        self.deduced_instance(item, None, |c, deduction, source| match source.name.last.arguments.as_deref() {
            Some([TemplateArgument::Type(pattern)]) => c.deduce_from_type(deduction, pattern, wanted),
            _ => Ok(()),
        })
    }

    fn deduced_instance(
        &mut self,
        id: ItemId,
        explicit: Option<&[Argument]>,
        deduce: impl FnOnce(&mut Self, &mut Deduction<'t>, &'t tree::Function<'t>) -> Result<()>,
    ) -> Result<InstanceId> {
        let item = self.known.items[id];
        let source = match item.kind {
            ItemKind::Function(source) => source,
            ItemKind::Broken(broken) => return Err(broken.error.clone()),
            _ => return Err(self.error(format!("`{}` is not a function", item.name))),
        };
        let parameters = item.template.unwrap_or_default();
        let mut deduction =
            Deduction::new(parameters, self.distribute(item.name, parameters, explicit.unwrap_or_default())?);
        if !parameters.is_empty() {
            self.visit(item.scope, |c| deduce(c, &mut deduction, source))?;
        }
        if let Some((parameter, first, second)) = deduction.conflict {
            let [first, second] = [first, second].map(|argument| self.spell_template_argument(argument));
            let message = format!(
                "the template parameter `{parameter}` of `{}` would be both `{first}` and `{second}`",
                item.name
            );
            return Err(self.error(message).with_hint("cast one argument, or give the template argument"));
        }
        self.instantiate(id, source, deduction.found)
    }

    fn instantiate(
        &mut self,
        id: ItemId,
        source: &'t tree::Function<'t>,
        found: Vec<Option<Vec<Argument>>>,
    ) -> Result<InstanceId> {
        let item = self.known.items[id];
        self.visit(item.scope, |c| {
            let arguments = c.bind_template(item.name, item.template.unwrap_or_default(), found)?;
            let key = (id, arguments);
            if let Some(known) = c.known.function_uses.get(&key) {
                return Ok(*known);
            }
            let (scope, parameters) = (c.scope, c.parameter_types(&source.prototype)?);
            let result = c.result_type(source, &parameters)?;
            let is_static = source.specifiers.is_static
                || source.specifiers.is_friend
                || item.name.starts_with("new")
                || item.name.starts_with("delete");
            let takes_object = |&record: &RecordId| {
                !is_static
                    && c.known.records[record as usize].closure.as_ref().is_none_or(|closure| closure.has_fields())
            };
            let receiver = c.known.tables[item.table].record().filter(takes_object);
            let instance = Instance {
                item: id,
                source,
                scope,
                arguments: key.1.clone(),
                parameters,
                result,
                receiver,
                pointer: None,
                definition: None,
            };
            c.known.instances.push(instance);
            c.known.function_uses.insert(key, c.known.instances.len() - 1);
            Ok(c.known.instances.len() - 1)
        })
    }

    fn result_type(
        &mut self,
        source: &'t tree::Function<'t>,
        parameters: &[(Type, &'t tree::Parameter<'t>)],
    ) -> Result<Type> {
        if let (CONVERSION, Some([TemplateArgument::Type(target)])) =
            (source.name.last.text, source.name.last.arguments.as_deref())
        {
            return self.type_named(target);
        }
        // A result that is written after the parameters may name them.
        if !matches!(source.prototype.result.form, TypeForm::Void | TypeForm::Number(_)) {
            let stand_ins: Vec<_> =
                parameters.iter().map(|&(ty, _)| Entity::Value(self.stand_in(ty).named())).collect();
            self.bind_parameters(&source.prototype, parameters, &stand_ins);
        }
        self.type_named(&source.prototype.result)
    }

    /// Binds the names of a function's parameters, gathering those of each pack.
    pub fn bind_parameters(
        &mut self,
        prototype: &'t tree::Prototype<'t>,
        parameters: &[(Type, &'t tree::Parameter<'t>)],
        values: &[Entity],
    ) {
        for written in &prototype.parameters {
            let own = parameters.iter().zip(values).filter(|(parameter, _)| std::ptr::eq(parameter.1, written));
            let own: Vec<_> = own.map(|(_, &value)| value).collect();
            self.work += parameters.len() as u64;
            let entity = if let (&[only], None) = (&own[..], written.pack) { only } else { self.pack(own) };
            self.bind(written.name, entity);
        }
    }

    /// The instance that has the body of another: an explicit specialisation, a later definition, or itself.
    pub fn definition(&mut self, id: InstanceId) -> Result<InstanceId> {
        let declared = self.instance(id).clone();
        if let Some(known) = declared.definition {
            return Ok(known);
        }
        let (mut special, mut general) = (None, id);
        let item = self.known.items[declared.item];
        let mut namesakes = self.namesakes(declared.item)?;
        if declared.source.specifiers.is_friend {
            namesakes = self.known.tables[self.namespace_around(item.scope)]
                .members
                .get(item.name)
                .cloned()
                .unwrap_or_default();
        }
        for other in namesakes {
            let candidate = self.known.items[other];
            let has_body = |source: &&tree::Function| !matches!(source.body, Body::None | Body::Pure);
            let Some(source) = candidate.function().filter(has_body) else { continue };
            let is_special = candidate.is_specialisation() && item.template.is_some();
            let Ok(Some(instance)) = self.attempt(|c| c.redeclaration(other, source, &declared, is_special)) else {
                continue;
            };
            // Of two plain definitions the later counts, and a member that is specialised outside its class hides the rest.
            let is_member_specialisation = candidate.is_outside && source.templates.first().is_some_and(Vec::is_empty);
            if is_special || is_member_specialisation {
                special = Some(instance);
            } else if item.template.is_none() || matches!(self.instance(general).source.body, Body::None) {
                general = instance;
            }
        }
        self.charge(0)?;
        let definition = special.unwrap_or(general);
        self.known.instances[definition].receiver = declared.receiver.filter(|_| !declared.source.specifiers.is_friend);
        self.known.instances[id].definition = Some(definition);
        Ok(definition)
    }

    /// The instance of another item that is the same function as one in hand, if there is one.
    fn redeclaration(
        &mut self,
        item: ItemId,
        source: &'t tree::Function<'t>,
        declared: &Instance<'t>,
        is_special: bool,
    ) -> Result<Option<InstanceId>> {
        let (scope, template) = (self.known.items[item].scope, self.known.items[item].template.unwrap_or_default());
        let found = if is_special {
            let written = source.name.last.arguments.as_deref().unwrap_or_default();
            let is_same = |pair: (Argument, Argument)| match pair {
                (Argument::Value(_, a), Argument::Value(_, b)) => a == b,
                (a, b) => a == b,
            };
            if !self
                .visit(scope, |c| c.template_arguments(written))?
                .into_iter()
                .zip(declared.arguments.concat())
                .all(is_same)
            {
                return Ok(None);
            }
            Vec::new()
        } else if template.len() == declared.arguments.len() {
            declared.arguments.iter().cloned().map(Some).collect()
        } else {
            return Ok(None);
        };
        let id = self.instantiate(item, source, found)?;
        let instance = self.instance(id);
        let gives_same = source.name.last.text != CONVERSION || instance.result == declared.result;
        Ok((instance.has_same_parameters(declared) && gives_same).then_some(id))
    }

    /// The name of an instance, with its template arguments.
    pub fn instance_name(&self, id: InstanceId) -> String {
        let instance = self.instance(id);
        let owner = self.known.tables[self.known.items[instance.item].table].record();
        let class = owner.map_or(String::new(), |record| self.spell(Kind::Record(record).into()));
        match instance.source.name.last.text {
            tree::CONSTRUCTOR => class,
            tree::DESTRUCTOR => format!("~{class}"),
            CONVERSION => format!("operator {}", self.spell(instance.result)),
            name if name.starts_with(crate::syntax::is_word) => name.into(),
            sign => format!("operator{sign}"),
        }
    }
}
