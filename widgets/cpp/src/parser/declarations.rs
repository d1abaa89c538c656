//! Declarations, in a namespace, a class or a block.

use std::rc::Rc;

use super::known::Sort;
use super::{CURLY, Parser, ROUND, SQUARE};
use crate::diagnostic::{Diagnostic, Result};
use crate::tree::{
    Alias, Broken, Declaration, Form, Initialiser, Name, Specifiers, StaticAssert, Templates, TypeForm, TypeName,
    Variable,
};

impl<'t> Parser<'t> {
    /// Parses declarations up to the end of the present braces.
    pub(super) fn declarations(&mut self) -> Vec<Declaration<'t>> {
        let mut declarations = Vec::new();
        while !matches!(self.peek(), "" | "}") && self.limit.is_none() {
            if matches!(self.peek(), "public" | "protected" | "private") && self.ahead(1) == ":" {
                self.at += 2;
                continue;
            }
            let start = self.at;
            match self.declaration() {
                Ok(mut parsed) => declarations.append(&mut parsed),
                Err(error) => declarations.push(self.broken(start, error)),
            }
        }
        declarations
    }

    /// Passes over a declaration that could not be parsed, and guesses what it declares.
    fn broken(&mut self, start: usize, error: Diagnostic) -> Declaration<'t> {
        let stop = self.find(start, &[";", "{"]);
        let mut named = start;
        while named < stop
            && !(self.is_name(named) && matches!(self.text(named + 1), "(" | "=" | "[" | ";" | "{" | ":"))
        {
            named = self.after(named);
        }
        let is_kernel = (start..stop).any(|at| self.text(at) == "__global__");
        self.at = if self.text(stop) == "}" { stop.max(start + 1) } else { self.after(stop) };
        let name = if named < stop { self.text(named) } else { "" };
        let bracket = self.find(start, &["(", ";", "{"]);
        let is_function = self.text(bracket) == "(";
        Declaration::Broken(Box::new(Broken { name, is_function, is_kernel, error }))
    }

    /// Parses one declaration, which may declare several things, with its `;`.
    pub(super) fn declaration(&mut self) -> Result<Vec<Declaration<'t>>> {
        let outer = std::mem::take(&mut self.defined);
        let outcome = self.nested(|parser| parser.templated(Vec::new()));
        let declared = std::mem::replace(&mut self.defined, outer);
        outcome.map(|()| declared)
    }

    /// Parses a declaration, after any `template <…>` that have been read, into `defined`.
    fn templated(&mut self, mut templates: Templates<'t>) -> Result<()> {
        let declaration = match (self.peek(), self.ahead(1)) {
            (";", _) => return self.expect(";"),
            ("template", "<") => {
                self.advance();
                return self.scoped(|parser| {
                    templates.push(parser.template_parameters()?);
                    parser.known.close_template();
                    parser.templated(templates)
                });
            }
            // An explicit instantiation asks for nothing that a use does not.
            ("template", _) | ("extern", "template") | ("friend", "class" | "struct") => {
                self.at = self.find(self.at, &[";"]);
                return self.expect(";");
            }
            ("extern", _) if self.ahead(2) == "{" => {
                self.at += 2;
                let mut members = self.bracketed(CURLY, |parser| Ok(parser.declarations()))?;
                self.defined.append(&mut members);
                return Ok(());
            }
            ("struct" | "class" | "union", _) if !templates.is_empty() => {
                self.record(templates, false)?;
                return self.expect(";");
            }
            ("namespace", _) | ("inline", "namespace") => self.namespace()?,
            ("using", _) => self.using(templates)?,
            ("static_assert", _) => self.static_assertion()?,
            _ => return self.simple_declaration(templates),
        };
        self.defined.push(declaration);
        Ok(())
    }

    fn namespace(&mut self) -> Result<Declaration<'t>> {
        let is_inline = self.eat("inline");
        self.advance();
        let name = self.optional_word();
        if self.eat("=") {
            let target = self.name()?;
            self.expect(";")?;
            return Ok(Declaration::NamespaceAlias(name, Box::new(target)));
        }
        let outer = self.known.set_owner(Some(name));
        let members = match self.is("::") {
            true => self.nested(Self::namespace).map(|inner| vec![inner]),
            false => self.bracketed(CURLY, |parser| Ok(parser.declarations())),
        };
        self.known.set_owner(outer);
        Ok(Declaration::Namespace { name, is_transparent: is_inline || name.is_empty(), members: members? })
    }

    fn using(&mut self, templates: Templates<'t>) -> Result<Declaration<'t>> {
        self.advance();
        let declaration = if self.eat("namespace") {
            Declaration::UsingNamespace(Box::new(self.name()?))
        } else if self.ahead(1) == "=" {
            let name = self.word()?;
            self.advance();
            let ty = self.type_name()?;
            self.known.declare(name, if templates.is_empty() { Sort::Type } else { Sort::TypeTemplate });
            Declaration::Alias(Box::new(Alias { templates, name, ty }))
        } else {
            let is_type = self.eat("typename");
            let name = self.name()?;
            let sort = self.known.qualified_sort(&name.qualifiers, name.last.text);
            if let Some(sort) = sort.or(is_type.then_some(Sort::Type)) {
                self.known.declare(name.last.text, sort);
            }
            Declaration::Using(Box::new(name))
        };
        self.expect(";")?;
        Ok(declaration)
    }

    fn static_assertion(&mut self) -> Result<Declaration<'t>> {
        let (span, _) = (self.span(), self.advance());
        let mut parts = self.list(ROUND, Self::assignment)?.into_iter();
        let condition = parts.next().ok_or_else(|| Diagnostic::at(span, "`static_assert` needs a condition"))?;
        let reason = match parts.next().map(|reason| reason.form) {
            Some(Form::Text(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
            _ => String::new(),
        };
        self.expect(";")?;
        Ok(Declaration::StaticAssert(Box::new(StaticAssert { condition, reason, span })))
    }

    /// Parses specifiers, and then the variables, functions or `typedef` names that they apply to.
    fn simple_declaration(&mut self, mut templates: Templates<'t>) -> Result<()> {
        let (specifiers, base) = self.specifiers(true)?;
        let is_special = base.is_none();
        let base = base.unwrap_or_else(|| TypeName::plain(TypeForm::Void));
        if !is_special && self.eat(";") {
            self.unnamed_member(base);
            return Ok(());
        }
        let ends_definition = self.text(self.at.wrapping_sub(1)) == "}" && !is_special && !specifiers.is_typedef;
        if ends_definition && (!self.starts_name() || self.is_name(self.at + 1)) && !matches!(self.peek(), "*" | "&") {
            let error = Diagnostic::at(self.last_span(), "expected `;` after this");
            return Err(error.with_hint("a struct's or an enumeration's closing brace is followed by a semicolon"));
        }
        if self.starts_bindings() {
            let bindings = self.bindings(specifiers, base, true)?;
            self.defined.push(bindings);
            return self.expect(";");
        }
        loop {
            let order = self.order();
            let mut declarator = self.declarator(Rc::clone(&base), true)?;
            let name = declarator
                .name
                .take()
                .ok_or_else(|| self.expected(if is_special { "a declaration" } else { "a name" }))?;
            let templates = std::mem::take(&mut templates);
            match &declarator.ty.form {
                _ if specifiers.is_typedef => self.type_definition(name, declarator.ty)?,
                TypeForm::Function(prototype) => {
                    let prototype = Rc::clone(prototype);
                    if self.function(templates, specifiers.clone(), name, prototype, declarator.invented, is_special)? {
                        return Ok(());
                    }
                }
                _ => {
                    let mut variable = self.variable(specifiers.clone(), name, declarator.ty)?;
                    if !templates.is_empty() && !variable.name.is_qualified() {
                        self.known.declare(variable.name.last.text, Sort::ValueTemplate);
                    }
                    (variable.templates, variable.order) = (templates, order);
                    self.defined.push(Declaration::Variable(Box::new(variable)));
                }
            }
            if !self.eat(",") {
                return self.expect(";");
            }
        }
    }

    /// `union { … };` declares a variable or field with no name, whose members are seen from outside.
    fn unnamed_member(&mut self, ty: Rc<TypeName<'t>>) {
        if let Some(Declaration::Record(record)) = self.defined.last()
            && record.name.last.text.starts_with('(')
        {
            let (name, end) = (Name::simple("", record.name.last.span), self.last_span());
            self.known.bring_in(record.name.last.text);
            let (templates, specifiers, initialiser) = (Vec::new(), Specifiers::default(), Initialiser::None);
            let variable = Variable { templates, specifiers, name, ty, initialiser, end, order: self.order() };
            self.defined.push(Declaration::Variable(Box::new(variable)));
        }
    }

    fn type_definition(&mut self, name: Name<'t>, ty: Rc<TypeName<'t>>) -> Result<()> {
        self.attributes(&mut Specifiers::default())?;
        let name = name.last.text;
        self.known.declare(name, Sort::Type);
        // `typedef struct Node Node;` says nothing in C++.
        if !matches!(&ty.form, TypeForm::Elaborated(same) if same.as_word() == Some(name)) {
            self.defined.push(Declaration::Alias(Box::new(Alias { templates: Vec::new(), name, ty })));
        }
        Ok(())
    }

    /// Parses what follows a variable's declarator.
    pub(super) fn variable(
        &mut self,
        mut specifiers: Specifiers<'t>,
        name: Name<'t>,
        ty: Rc<TypeName<'t>>,
    ) -> Result<Variable<'t>> {
        let (end, order) = (self.last_span(), self.order());
        self.attributes(&mut specifiers)?;
        if !name.is_qualified() && name.last.arguments.is_none() {
            self.known.declare(name.last.text, Sort::Value);
        }
        if self.class.is_some() && self.eat(":") {
            self.conditional()?;
            specifiers.unsupported = Some("bit-fields");
        }
        Ok(Variable { templates: Vec::new(), specifiers, name, ty, initialiser: self.initialiser()?, end, order })
    }

    pub(super) fn initialiser(&mut self) -> Result<Initialiser<'t>> {
        Ok(if self.is("(") {
            Initialiser::Arguments(self.arguments()?)
        } else if self.is("{") || self.eat("=") {
            Initialiser::Value(self.clause()?)
        } else {
            Initialiser::None
        })
    }

    pub(super) fn starts_bindings(&self) -> bool {
        self.is("[") || (matches!(self.peek(), "&" | "&&") && self.ahead(1) == "[")
    }

    /// Parses `[a, b]`, and then an initialiser if there should be one.
    pub(super) fn bindings(
        &mut self,
        specifiers: Specifiers<'t>,
        base: Rc<TypeName<'t>>,
        is_initialised: bool,
    ) -> Result<Declaration<'t>> {
        let (span, ty) = (self.span(), self.nested(|parser| parser.indirections(base))?);
        let names = self.list(SQUARE, |parser| Ok((parser.word()?, parser.last_span())))?;
        names.iter().for_each(|name| self.known.declare(name.0, Sort::Value));
        let initialiser = if is_initialised { self.initialiser()? } else { Initialiser::None };
        let name = Name::simple(crate::tree::BINDING, span);
        let variable =
            Variable { templates: Vec::new(), specifiers, name, ty, initialiser, end: span, order: self.order() };
        Ok(Declaration::Bindings(names, Box::new(variable)))
    }
}
