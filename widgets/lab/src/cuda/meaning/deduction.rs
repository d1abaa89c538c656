//! Deduces template arguments by laying types as written over types as they are.
//!
//! This only finds values for the parameters. Whether the pattern really fits is seen afterwards, by putting them in.

use super::templates::Arguments;
use super::{Argument, ItemId, ItemKind, Kind, RecordId, Scope, Type, Wanted};
use crate::cuda::compiler::Compiler;
use crate::cuda::lower::{Category, Operand};
use crate::cuda::number::Number;
use crate::cuda::tree::{Expression, Form, Name, Parameter, TemplateArgument, TemplateParameter, TypeForm, TypeName};
use crate::diagnostic::Result;

pub struct Deduction<'t> {
    parameters: &'t [TemplateParameter<'t>],
    pub found: Vec<Option<Vec<Argument>>>,
    /// The parameters whose arguments were written out.
    is_given: Vec<bool>,
    /// The element of the packs that is being deduced.
    element: usize,
    /// The first parameter for which two different values were found.
    pub conflict: Option<(&'t str, Argument, Argument)>,
}

impl<'t> Deduction<'t> {
    pub fn new(parameters: &'t [TemplateParameter<'t>], given: Vec<Option<Vec<Argument>>>) -> Self {
        Self {
            parameters,
            is_given: given.iter().map(Option::is_some).collect(),
            found: given,
            element: 0,
            conflict: None,
        }
    }

    pub fn empty(parameters: &'t [TemplateParameter<'t>]) -> Self {
        Self::new(parameters, vec![None; parameters.len()])
    }

    /// The arguments that were found, up to the first parameter that has none.
    pub fn leading_arguments(self) -> Vec<Argument> {
        self.found.into_iter().map_while(|found| found).flatten().collect()
    }

    /// The parameter that a name is, whether or not template arguments follow it.
    fn parameter(&self, name: &Name) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name.last.text).filter(|_| !name.is_qualified())
    }

    fn set(&mut self, index: usize, argument: Argument) {
        let (parameter, values) = (&self.parameters[index], self.found[index].get_or_insert_default());
        match (values.get(if parameter.is_pack { self.element } else { 0 }), argument) {
            (None, _) => values.push(argument),
            (Some(&Argument::Value(_, known)), Argument::Value(_, bits)) if known == bits => {}
            (Some(&known), _) if known != argument && !self.is_given[index] => {
                self.conflict.get_or_insert((parameter.name, known, argument));
            }
            _ => {}
        }
    }
}

/// A measure of how few types some patterns fit. Of two templates that both fit, the more specific is used.
pub fn specificity_of_arguments(parameters: &[TemplateParameter], patterns: &[TemplateArgument]) -> usize {
    let mut measure = Specificity { parameters, seen: Vec::new() };
    let score: usize = patterns.iter().map(|pattern| measure.argument(pattern)).sum();
    if parameters.is_empty() { usize::MAX / 2 } else { score }
}

pub fn specificity_of_parameters(parameters: &[TemplateParameter], patterns: &[Parameter]) -> usize {
    let mut measure = Specificity { parameters, seen: Vec::new() };
    let mut score = |parameter: &Parameter| match &parameter.ty.form {
        _ if parameter.pack.is_some() => 0,
        TypeForm::Reference(inner) | TypeForm::RvalueReference(inner) => {
            2 * measure.form(&inner.form) + usize::from(inner.is_const)
        }
        form => 2 * measure.form(form),
    };
    let has_pack = patterns.iter().any(|parameter| parameter.pack.is_some());
    2 * patterns.iter().map(&mut score).sum::<usize>() + usize::from(!has_pack)
}

struct Specificity<'a> {
    parameters: &'a [TemplateParameter<'a>],
    seen: Vec<usize>,
}

impl Specificity<'_> {
    fn argument(&mut self, pattern: &TemplateArgument) -> usize {
        match (pattern, pattern.as_name()) {
            (_, Some(name)) => self.name(name),
            (TemplateArgument::Type(ty), _) => self.ty(ty),
            (TemplateArgument::Value(_), _) => 4,
            (TemplateArgument::Expansion(..), _) => 0,
        }
    }

    fn ty(&mut self, pattern: &TypeName) -> usize {
        self.form(&pattern.form) + usize::from(pattern.is_const) + usize::from(pattern.is_volatile)
    }

    fn form(&mut self, form: &TypeForm) -> usize {
        match form {
            TypeForm::Named(name) | TypeForm::Elaborated(name) => self.name(name),
            TypeForm::Pointer(inner)
            | TypeForm::Reference(inner)
            | TypeForm::RvalueReference(inner)
            | TypeForm::Array(inner, _) => 2 + self.ty(inner),
            _ => 4,
        }
    }

    /// A parameter counts least the first time, when it fits anything.
    fn name(&mut self, name: &Name) -> usize {
        let parameter = self.parameters.iter().position(|parameter| Some(parameter.name) == name.as_word());
        match parameter {
            Some(index) if self.seen.contains(&index) => 3,
            Some(index) => {
                self.seen.push(index);
                1
            }
            None => 4 + name.last.arguments.iter().flatten().map(|argument| self.argument(argument)).sum::<usize>(),
        }
    }
}

impl<'t> Compiler<'t> {
    /// If a specialisation's pattern fits some arguments, the scope in which its parameters are bound, and their values.
    pub(super) fn match_specialisation(
        &mut self,
        template: ItemId,
        parameters: &'t [TemplateParameter<'t>],
        pattern: &'t [TemplateArgument<'t>],
        arguments: &[Argument],
        scope: Scope,
    ) -> Result<Option<(Scope, Arguments)>> {
        self.visit(scope, |c| {
            let mut deduction = Deduction::empty(parameters);
            c.deduce_from_arguments(&mut deduction, pattern, arguments)?;
            let is_complete =
                deduction.found.iter().zip(parameters).all(|(found, parameter)| found.is_some() || parameter.is_pack);
            if deduction.conflict.is_some() || !is_complete {
                return Ok(None);
            }
            let values = c.bind_template("the specialisation", parameters, deduction.found)?;
            let expected = c.template_arguments(pattern)?;
            // The pattern may leave out arguments that have defaults, and gives its numbers no types.
            let item = c.known.items[template];
            let primary = item.template.unwrap_or_default();
            let found = c.distribute(item.name, primary, &expected)?;
            let fits = c.visit(item.scope, |c| c.bind_template(item.name, primary, found))?.concat() == arguments;
            Ok(fits.then_some((c.scope, values)))
        })
    }

    /// Deduces from the arguments of a call.
    pub(super) fn deduce_from_call(
        &mut self,
        deduction: &mut Deduction<'t>,
        parameters: &'t [Parameter<'t>],
        arguments: &[Operand],
    ) -> Result<()> {
        for (index, &argument) in arguments.iter().enumerate() {
            let last_pack =
                parameters.len().checked_sub(1).filter(|&last| index >= last && parameters[last].pack.is_some());
            let Some(parameter) = parameters.get(last_pack.unwrap_or(index)) else { break };
            deduction.element = last_pack.map_or(0, |last| index - last);
            let argument = self.single_function(argument)?;
            self.deduce_from_operand(deduction, &parameter.ty, argument)?;
        }
        Ok(())
    }

    fn deduce_from_operand(
        &mut self,
        deduction: &mut Deduction<'t>,
        pattern: &'t TypeName<'t>,
        argument: Operand,
    ) -> Result<()> {
        let (inner, is_reference) = match &pattern.form {
            TypeForm::Reference(inner) | TypeForm::RvalueReference(inner) => (&**inner, true),
            _ => (pattern, false),
        };
        if let Kind::List(list) = argument.ty.kind {
            let TypeForm::Named(name) = &inner.form else { return Ok(()) };
            let Some([TemplateArgument::Type(element)]) =
                name.last.arguments.as_deref().filter(|_| name.last.text == "initializer_list")
            else {
                return Ok(());
            };
            return self
                .list_items(list)
                .into_iter()
                .try_for_each(|item| self.nested(|c| c.deduce_from_operand(deduction, element, item)));
        }
        let is_forwarding = matches!(pattern.form, TypeForm::RvalueReference(_))
            && matches!(&inner.form, TypeForm::Named(name) if name.as_word().is_some())
            && !inner.is_const;
        let ty = match argument.category {
            Category::Lvalue if is_forwarding => self.reference_to(argument.ty, false)?,
            _ if is_reference => argument.ty,
            _ => self.decayed(argument.ty)?,
        };
        match (&inner.form, self.pointee(ty)) {
            // A parameter that is written as an array is a pointer.
            (TypeForm::Array(element, _), Some(pointee)) if !is_reference => {
                self.deduce_from_type(deduction, element, pointee)
            }
            _ => self.deduce_from_type(deduction, inner, ty),
        }
    }

    pub(super) fn deduce_from_type(
        &mut self,
        deduction: &mut Deduction<'t>,
        pattern: &'t TypeName<'t>,
        ty: Type,
    ) -> Result<()> {
        let ty = Type {
            is_const: ty.is_const && !pattern.is_const,
            is_volatile: ty.is_volatile && !pattern.is_volatile,
            ..ty
        };
        self.nested(|c| match (&pattern.form, ty.kind, c.pointee(ty).or(c.referent(ty))) {
            (TypeForm::Named(name) | TypeForm::Elaborated(name), ..) => c.deduce_from_name(deduction, name, ty),
            (TypeForm::Pointer(pattern), Kind::Pointer(_), Some(inner))
            | (TypeForm::Reference(pattern), Kind::Reference(_), Some(inner))
            | (TypeForm::RvalueReference(pattern), Kind::RvalueReference(_), Some(inner)) => {
                c.deduce_from_type(deduction, pattern, inner)
            }
            (TypeForm::Array(pattern, written), Kind::Array(_, length), Some(inner)) => {
                if let Some(Expression { form: Form::Name(name), .. }) = written
                    && let Some(index) = deduction.parameter(name)
                {
                    deduction.set(index, Argument::Value(Number::UnsignedLong.into(), length.into()));
                }
                c.deduce_from_type(deduction, pattern, inner)
            }
            (TypeForm::Function(prototype), ..) => {
                let Some(function) = c.function_type(ty) else { return Ok(()) };
                c.deduce_from_type(deduction, &prototype.result, function.result)?;
                let patterns = prototype.parameters.iter().map(|parameter| (&*parameter.ty, parameter.pack.is_some()));
                c.deduce_each(deduction, patterns, &function.parameters, Self::deduce_from_type)
            }
            _ => Ok(()),
        })
    }

    /// Lays patterns over values in turn. A pattern that is expanded takes all the rest.
    fn deduce_each<P: Copy, V: Copy>(
        &mut self,
        deduction: &mut Deduction<'t>,
        patterns: impl Iterator<Item = (P, bool)>,
        values: &[V],
        deduce: fn(&mut Self, &mut Deduction<'t>, P, V) -> Result<()>,
    ) -> Result<()> {
        let outer = deduction.element;
        for (index, (pattern, is_expanded)) in patterns.enumerate() {
            for (element, &value) in
                values.iter().skip(index).take(if is_expanded { usize::MAX } else { 1 }).enumerate()
            {
                deduction.element = if is_expanded { element } else { outer };
                deduce(self, deduction, pattern, value)?;
            }
        }
        deduction.element = outer;
        Ok(())
    }

    fn deduce_from_arguments(
        &mut self,
        deduction: &mut Deduction<'t>,
        patterns: &'t [TemplateArgument<'t>],
        arguments: &[Argument],
    ) -> Result<()> {
        let patterns = patterns.iter().map(|pattern| match pattern {
            TemplateArgument::Expansion(inner, _) => (&**inner, true),
            plain => (plain, false),
        });
        self.deduce_each(deduction, patterns, arguments, |c, deduction, pattern, argument| {
            let parameter =
                pattern.as_name().filter(|name| name.as_word().is_some()).and_then(|name| deduction.parameter(name));
            match (parameter, pattern, argument) {
                (Some(index), ..) => deduction.set(index, argument),
                (_, TemplateArgument::Type(pattern), Argument::Type(ty)) => {
                    c.deduce_from_type(deduction, pattern, ty)?
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn deduce_from_name(&mut self, deduction: &mut Deduction<'t>, name: &'t Name<'t>, ty: Type) -> Result<()> {
        let used = ty.record().and_then(|record| self.known.records[record as usize].template.clone());
        let patterns = match (&name.last.arguments, deduction.parameter(name), used) {
            (None, Some(index), _) => {
                deduction.set(index, Argument::Type(ty));
                return Ok(());
            }
            (Some(patterns), Some(index), Some((template, arguments))) => {
                deduction.set(index, Argument::Template(template));
                return self.deduce_from_arguments(deduction, patterns, &arguments);
            }
            (Some(patterns), None, _) => patterns,
            _ => return Ok(()),
        };
        // Nothing is deduced from a name inside a class that itself depends on the parameters.
        let is_dependent = name.qualifiers.iter().any(|segment| {
            segment.arguments.is_some() || deduction.parameters.iter().any(|it| it.name == segment.text)
        });
        let found = if is_dependent { None } else { self.find_unapplied(name, Wanted::Type)? };
        let Some(template) = found.and_then(|entity| self.template_behind(entity)) else { return Ok(()) };
        let item = self.known.items[template];
        if let ItemKind::Alias(alias) = item.kind {
            let mut inner = Deduction::empty(item.template.unwrap_or_default());
            self.visit(item.scope, |c| c.deduce_from_type(&mut inner, &alias.ty, ty))?;
            return self.deduce_from_arguments(deduction, patterns, &inner.leading_arguments());
        }
        match ty.record().map(|record| self.arguments_as(record, template)).transpose()?.flatten() {
            Some(arguments) => self.deduce_from_arguments(deduction, patterns, &arguments),
            None => Ok(()),
        }
    }

    /// The arguments with which a class, or one of its bases, uses a template.
    fn arguments_as(&mut self, record: RecordId, template: ItemId) -> Result<Option<Vec<Argument>>> {
        if let Some((_, arguments)) =
            self.known.records[record as usize].template.as_ref().filter(|used| used.0 == template)
        {
            return Ok(Some(arguments.clone()));
        }
        for base in self.bases_of(record) {
            if let Some(arguments) = self.nested(|c| c.arguments_as(base, template))? {
                return Ok(Some(arguments));
            }
        }
        Ok(None)
    }
}
