//! Deduces a class's template arguments from its constructor's, as in `std::pair p(1, 2.0)`.

use super::deduction::Deduction;
use super::{Entity, ItemId, ItemKind, Kind, Type, Wanted};
use crate::cuda::compiler::Compiler;
use crate::cuda::lower::Operand;
use crate::cuda::tree::{CONSTRUCTOR, Declaration, Function, Initialiser, TypeForm, TypeName};
use crate::diagnostic::Result;

impl<'t> Compiler<'t> {
    /// The type that is written before an initialiser, which may be a class template with no arguments.
    pub fn type_before(&mut self, written: &'t TypeName<'t>, initialiser: &'t Initialiser<'t>) -> Result<Type> {
        let found = match &written.form {
            TypeForm::Named(name) if name.last.arguments.is_none() => self.find(name, Wanted::Any)?,
            _ => None,
        };
        let Some(Entity::Template(template)) = found else { return self.type_named(written) };
        let ty = self.unevaluated(|c| {
            let arguments = match initialiser {
                Initialiser::None => Vec::new(),
                Initialiser::Value(value) => vec![c.expression(value)?],
                Initialiser::Arguments(arguments) => c.arguments(arguments)?,
            };
            c.deduced_class(template, &arguments)
        })?;
        Ok(ty.qualified(written.is_const, written.is_volatile))
    }

    /// The first constructor that settles every template parameter decides.
    pub fn deduced_class(&mut self, template: ItemId, arguments: &[Operand]) -> Result<Type> {
        let item = self.known.items[template];
        let members = if let ItemKind::Record(record) = item.kind { record.members.as_deref() } else { None };
        let constructors = members.into_iter().flatten().filter_map(|member| match member {
            Declaration::Function(function) if function.name.last.text == CONSTRUCTOR => Some(&**function),
            _ => None,
        });
        let (mut trials, mut items) = (Vec::new(), arguments.to_vec());
        if let [Operand { ty: Type { kind: Kind::List(list), .. }, .. }] = *arguments {
            trials.extend(constructors.clone().filter(|it| it.takes_list()).map(|function| (function, arguments)));
            items = self.list_items(list);
        }
        if let [only] = items[..]
            && self.template_behind(Entity::Type(only.ty)) == Some(template)
        {
            return Ok(only.ty.unqualified());
        }
        trials.extend(
            constructors
                .filter(|function| super::overloads::takes_count(function, items.len()))
                .map(|function| (function, &items[..])),
        );
        for (constructor, arguments) in trials {
            if let Ok(Entity::Type(ty)) = self.attempt(|c| c.class_for_constructor(template, constructor, arguments)) {
                return Ok(ty);
            }
        }
        self.as_type(Entity::Template(template), item.name)
    }

    fn class_for_constructor(
        &mut self,
        template: ItemId,
        constructor: &'t Function<'t>,
        arguments: &[Operand],
    ) -> Result<Entity> {
        let item = self.known.items[template];
        let mut deduction = Deduction::empty(item.template.unwrap_or_default());
        self.visit(item.scope, |c| c.deduce_from_call(&mut deduction, &constructor.prototype.parameters, arguments))?;
        if deduction.conflict.is_some() {
            return Err(self.error("the arguments have different types"));
        }
        self.use_template(template, deduction.leading_arguments())
    }
}
