//! Works out the types that the tree names.

use super::{Entity, FunctionType, Kind, Record, Type, Wanted};
use crate::cuda::compiler::Compiler;
use crate::cuda::lower::Category;
use crate::cuda::tree::{Expression, Form, Name, Parameter, Prototype, TypeForm, TypeName};
use crate::diagnostic::Result;

impl<'t> Compiler<'t> {
    pub fn type_named(&mut self, name: &'t TypeName<'t>) -> Result<Type> {
        let ty = match &name.form {
            TypeForm::Void => Kind::Void.into(),
            TypeForm::Number(number) => (*number).into(),
            TypeForm::Auto | TypeForm::DecltypeAuto => Kind::Auto.into(),
            form => self.nested(|c| c.compound_type(form))?,
        };
        Ok(ty.qualified(name.is_const, name.is_volatile))
    }

    fn compound_type(&mut self, form: &'t TypeForm<'t>) -> Result<Type> {
        match form {
            TypeForm::Decltype(expression) => self.declared_type_of(expression),
            TypeForm::Named(name) => {
                self.resolve(name, Wanted::Any).and_then(|entity| self.as_type(entity, name.last.text))
            }
            TypeForm::Elaborated(name) => self.elaborated_type(name),
            TypeForm::Pointer(inner) => self.type_named(inner).and_then(|inner| self.pointer_to(inner)),
            TypeForm::Reference(inner) => self.type_named(inner).and_then(|inner| self.reference_to(inner, false)),
            TypeForm::RvalueReference(inner) => self.type_named(inner).and_then(|inner| self.reference_to(inner, true)),
            TypeForm::Array(element, length) => {
                let length = length.as_ref().map_or(Ok(0), |length| self.array_length(length))?;
                self.type_named(element).and_then(|element| self.array_of(element, length))
            }
            TypeForm::Function(prototype) => {
                let parameters = self.parameter_types(prototype)?.into_iter().map(|(ty, _)| ty.unqualified()).collect();
                let result = self.type_named(&prototype.result)?;
                self.function_of(FunctionType { result, parameters, is_variadic: prototype.is_variadic })
            }
            TypeForm::Void | TypeForm::Number(_) | TypeForm::Auto | TypeForm::DecltypeAuto => Ok(Kind::Void.into()),
        }
    }

    fn array_length(&mut self, length: &'t Expression<'t>) -> Result<u32> {
        let value = self.constant_integer(length)?;
        self.point_at(length.start());
        u32::try_from(value)
            .ok()
            .filter(|&value| value > 0)
            .ok_or_else(|| self.error(format!("an array cannot have {value} elements")))
    }

    pub fn as_type(&mut self, entity: Entity, name: &str) -> Result<Type> {
        match entity {
            Entity::Type(ty) => Ok(ty),
            Entity::Template(template) => match self.attempt(|c| c.use_template(template, Vec::new())) {
                Ok(Entity::Type(ty)) => Ok(ty),
                _ => Err(self
                    .unsupported(&format!("deducing the template arguments of this `{name}`"))
                    .with_hint(format!("write `{name}<…>`"))),
            },
            Entity::Pack(_) => Err(self.error(format!("`{name}` is a pack, so it needs `...` after it"))),
            _ => Err(self.error(format!("`{name}` is not a type"))),
        }
    }

    fn elaborated_type(&mut self, name: &'t Name<'t>) -> Result<Type> {
        if let Some(entity) = self.find(name, Wanted::Type)? {
            return self.as_type(entity, name.last.text);
        }
        let text = name.last.text;
        if !self.known.undeclared_records.contains_key(text) {
            let ty = self.add_record(Record::new(text, None, super::Scope::GLOBAL));
            self.known.undeclared_records.insert(text, ty);
        }
        Ok(self.known.undeclared_records[text])
    }

    /// The type of each parameter, with packs expanded, and where it was written.
    pub(super) fn parameter_types(&mut self, prototype: &'t Prototype<'t>) -> Result<Vec<(Type, &'t Parameter<'t>)>> {
        let mut types = Vec::new();
        for parameter in &prototype.parameters {
            self.expand(parameter.pack, &mut |c| {
                let ty = c.parameter_type(&parameter.ty)?;
                types.push((ty, parameter));
                Ok(())
            })?;
        }
        Ok(types)
    }

    fn parameter_type(&mut self, name: &'t TypeName<'t>) -> Result<Type> {
        // The length in `float values[n]` means nothing, and need not be a constant.
        if let TypeForm::Array(element, _) = &name.form {
            return self.type_named(element).and_then(|element| self.pointer_to(element));
        }
        let ty = self.type_named(name)?;
        if ty.is_void() {
            return Err(self.error("a parameter cannot be `void`"));
        }
        if matches!(ty.kind, Kind::Array(..) | Kind::Function(_)) { self.decayed(ty) } else { Ok(ty) }
    }

    /// What `decltype` gives.
    pub fn declared_type_of(&mut self, expression: &'t Expression<'t>) -> Result<Type> {
        let operand = self.unevaluated(|c| c.expression(expression).and_then(|operand| c.single_function(operand)))?;
        match operand.category {
            _ if matches!(expression.form, Form::Name(_) | Form::Member(..)) => {
                Ok(operand.reference.unwrap_or(operand.ty))
            }
            Category::Lvalue => self.reference_to(operand.ty, false),
            Category::Expiring => self.reference_to(operand.ty, true),
            Category::Temporary => Ok(operand.ty),
        }
    }
}
