//! Templates: their arguments, deduction, and the choice among specialisations.

use super::compiler::Compiler;
use super::index::{Declaration, Sort};
use super::names::{Entity, Scope};
use super::types::{Kind, Type};
use crate::diagnostic::Result;
use crate::ir::{Scalar, Value};

/// While an integer parameter is being deduced, it has this value plus its number. A pattern such as `float[N]` is
/// then parsed like any type, and the value marks where the parameter stood.
const UNKNOWN_INTEGER: u64 = 0x7fff_a500;

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    Type(Type),
    Value(Value),
}

impl PartialEq for TemplateArgument {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Value(a), Self::Value(b)) => a.constant() == b.constant(),
            _ => false,
        }
    }
}

/// A template's arguments so far.
pub type Deduced = Vec<Option<TemplateArgument>>;

fn deduce(deduced: &mut Deduced, number: u64, argument: TemplateArgument) {
    if number < 256 {
        deduced.resize(deduced.len().max(number as usize + 1), None);
        deduced[number as usize].get_or_insert(argument);
    }
}

impl<'t> Compiler<'t> {
    /// Parses `<…>` after a template's name.
    pub fn template_arguments(&mut self) -> Result<Vec<TemplateArgument>> {
        self.expect("<")?;
        let mut arguments = Vec::new();
        while !self.eat(">") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `>`"));
            }
            arguments.push(self.nested(Self::template_argument)?);
        }
        Ok(arguments)
    }

    fn template_argument(&mut self) -> Result<TemplateArgument> {
        let was = std::mem::replace(&mut self.is_in_angles, true);
        let argument = self.nested(|c| match c.starts_type()? {
            true => c.type_name().map(TemplateArgument::Type),
            false => c.constant().map(TemplateArgument::Value),
        });
        self.is_in_angles = was;
        argument
    }

    /// Enters a declaration's namespace and binds its template parameters, giving all their values. Those that are
    /// not given take their defaults or, while `is_deducing`, stand-ins.
    pub fn enter_declaration(
        &mut self,
        declaration: &Declaration<'t>,
        given: &[Option<TemplateArgument>],
        is_deducing: bool,
    ) -> Result<Vec<TemplateArgument>> {
        if !declaration.namespace.is_empty() {
            self.bind(declaration.namespace, Entity::Namespace);
        }
        let (mut arguments, start, use_site) = (Vec::new(), self.at, self.builder.span);
        if let Some(open) = declaration.template {
            self.at = open + 1;
            while !self.eat(">") {
                let number = arguments.len();
                if number > 0 {
                    self.expect(",")?;
                }
                let (name, scalar) = self.template_parameter()?;
                let stand_in = match scalar {
                    Some(_) => TemplateArgument::Value(Value::from_bits(Scalar::I32, UNKNOWN_INTEGER + number as u64)),
                    None => TemplateArgument::Type(Kind::Unknown(number as u32).into()),
                };
                let mut argument = given.get(number).copied().flatten().or(is_deducing.then_some(stand_in));
                if self.eat("=") && argument.is_none() {
                    argument = Some(self.template_argument()?);
                }
                self.skip_to(self.unit.find_outside_angles(self.at, &[",", ">"]));
                self.builder.span = use_site;
                arguments.push(self.bind_template_parameter(declaration.name, name, scalar, argument)?);
            }
        }
        (self.at, self.builder.span) = (start, use_site);
        if given.len() > arguments.len() {
            let (name, count) = (declaration.name, arguments.len());
            return Err(self.error(format!("`{name}` takes {count} template arguments, but is given {}", given.len())));
        }
        Ok(arguments)
    }

    /// Parses a template parameter's name and, unless it stands for a type, the type of its value.
    fn template_parameter(&mut self) -> Result<(&'t str, Option<Type>)> {
        if self.peek() == "template" {
            self.advance();
            return self.unsupported("templates as template parameters");
        }
        let stands_for_type = matches!(self.peek(), "typename" | "class") && !matches!(self.ahead(2), "::" | "<");
        let base = if stands_for_type { Kind::Void.into() } else { self.specifiers()?.ty };
        self.at += usize::from(stands_for_type);
        let declarator = self.declarator(base)?;
        Ok((declarator.name, (!stands_for_type).then_some(declarator.ty)))
    }

    fn bind_template_parameter(
        &mut self,
        template: &str,
        name: &'t str,
        ty: Option<Type>,
        argument: Option<TemplateArgument>,
    ) -> Result<TemplateArgument> {
        let (argument, entity) = match (argument, ty) {
            (Some(argument @ TemplateArgument::Type(ty)), None) => (argument, Entity::Type(ty)),
            (Some(TemplateArgument::Value(value)), Some(ty)) => {
                let value = self.builder.convert(value, ty.register().unwrap_or(value.ty));
                (TemplateArgument::Value(value), Entity::Operand(self.number(value)))
            }
            _ => {
                let (what, example) = if ty.is_some() { ("a number", "32") } else { ("a type", "float") };
                let message =
                    format!("needs {what} for its template parameter `{name}`, as in `{template}<{example}>`");
                return Err(self.error(format!("`{template}` {message}")));
            }
        };
        self.bind(name, entity);
        Ok(argument)
    }

    /// Deduces the parameters that stand in a pattern from the type that it must match.
    pub fn unify(&mut self, pattern: Type, actual: Type, deduced: &mut Deduced) -> Result<()> {
        let inner = match (pattern.kind, actual.kind) {
            (_, Kind::List(_)) => None,
            (Kind::Unknown(number), _) => {
                let ty = Type { is_const: actual.is_const && !pattern.is_const, ..actual };
                deduce(deduced, number.into(), TemplateArgument::Type(ty));
                None
            }
            (Kind::Reference(inner), _) => Some((self.inner(inner), actual)),
            (Kind::Pointer(inner), _) => Some(self.inner(inner)).zip(self.pointee(actual)),
            (Kind::Array(inner, unknown), Kind::Array(_, length)) => {
                let length = TemplateArgument::Value(Value::from_bits(Scalar::U32, length.into()));
                deduce(deduced, u64::from(unknown).wrapping_sub(UNKNOWN_INTEGER), length);
                Some(self.inner(inner)).zip(self.pointee(actual))
            }
            (Kind::Record(a), Kind::Record(b)) => {
                let [a, b] = [a, b].map(|record| self.records[record as usize].instance.clone());
                if let Some((a, b)) = a.zip(b).filter(|(a, b)| a.0 == b.0) {
                    self.nested(|c| c.unify_all(&a.1, &b.1, deduced))?;
                }
                None
            }
            _ => None,
        };
        inner.map_or(Ok(()), |(pattern, actual)| self.nested(|c| c.unify(pattern, actual, deduced)))
    }

    fn unify_all(
        &mut self,
        patterns: &[TemplateArgument],
        actual: &[TemplateArgument],
        deduced: &mut Deduced,
    ) -> Result<()> {
        for (&pattern, &actual) in patterns.iter().zip(actual) {
            match (pattern, actual) {
                (TemplateArgument::Type(pattern), TemplateArgument::Type(actual)) => {
                    self.unify(pattern, actual, deduced)?
                }
                (TemplateArgument::Value(pattern), _) => {
                    deduce(deduced, pattern.constant().unwrap_or(0).wrapping_sub(UNKNOWN_INTEGER), actual);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a declaration is for particular arguments only, as `template <> struct Sum<double>` is.
    pub fn is_specialisation(&self, declaration: &Declaration) -> bool {
        declaration.template.is_some()
            && self.unit.is_word(declaration.at)
            && self.unit.text(declaration.at + 1) == "<"
            && self.unit.text(declaration.at) != "operator"
    }

    /// The arguments after a specialisation's name, and the values of its own parameters.
    pub fn specialised_for(
        &mut self,
        declaration: &Declaration<'t>,
        scope: Scope,
        given: Option<&Deduced>,
    ) -> Result<(Vec<TemplateArgument>, Vec<TemplateArgument>)> {
        self.visit(declaration.at + 1, scope, |c| {
            let own = c.enter_declaration(declaration, given.map_or(&[], |given| given), given.is_none())?;
            Ok((c.template_arguments()?, own))
        })
    }

    /// The struct, alias or constant that a template gives for these arguments.
    pub fn instantiate(
        &mut self,
        declarations: &[Declaration<'t>],
        namespace: &str,
        scope: Scope,
        given: Vec<TemplateArgument>,
    ) -> Result<Entity> {
        let family =
            || declarations.iter().filter(|it| it.namespace == namespace && !matches!(it.sort, Sort::Function(_)));
        let primary = family().find(|it| !self.is_specialisation(it));
        let mut arguments = given;
        if let Some(primary) = primary {
            let given: Deduced = arguments.into_iter().map(Some).collect();
            arguments = self.visit(self.at, scope, |c| c.enter_declaration(primary, &given, false))?;
        }
        let mut chosen = primary.map(|primary| (primary, arguments.clone()));
        for special in family().filter(|it| self.is_specialisation(it)).collect::<Vec<_>>() {
            let (mut deduced, (patterns, _)) = (Deduced::new(), self.specialised_for(special, scope, None)?);
            self.unify_all(&patterns, &arguments, &mut deduced)?;
            if let Ok((wanted, own)) = self.specialised_for(special, scope, Some(&deduced))
                && arguments.starts_with(&wanted)
                && chosen
                    .as_ref()
                    .is_none_or(|(best, theirs)| !self.is_specialisation(best) || own.len() < theirs.len())
            {
                chosen = Some((special, own));
            }
        }
        let missing = || self.error(format!("`{}` is not defined for these arguments", declarations[0].name));
        let (declaration, own) = chosen.ok_or_else(missing)?;
        let entity = self.resolve(declaration, scope, own)?;
        if let (Sort::Tag, Entity::Type(Type { kind: Kind::Record(record), .. })) = (declaration.sort, entity) {
            self.records[record as usize].instance = Some((declarations[0].at, arguments));
        }
        Ok(entity)
    }
}
