//! The bodies of functions and lambdas.

use std::rc::Rc;

use super::declarators::ParameterList;
use super::known::Sort;
use super::{Parser, SQUARE};
use crate::diagnostic::{Diagnostic, Result};
use crate::tree::{
    Body, CONSTRUCTOR, CONVERSION, Capture, DESTRUCTOR, Declaration, Function, Lambda, Name, Prototype, Specifiers,
    TemplateParameter, Templates, TypeForm, TypeName,
};

/// Adds the template parameters that `auto` parameters stand for.
fn with_invented<'t>(mut templates: Templates<'t>, mut invented: Vec<TemplateParameter<'t>>) -> Templates<'t> {
    match templates.last_mut() {
        Some(own) => own.append(&mut invented),
        None if !invented.is_empty() => templates.push(invented),
        None => {}
    }
    templates
}

impl<'t> Parser<'t> {
    /// Parses what follows a function's declarator, into `defined`. Says whether it had a body.
    pub(super) fn function(
        &mut self,
        templates: Templates<'t>,
        specifiers: Specifiers<'t>,
        mut name: Name<'t>,
        prototype: Rc<Prototype<'t>>,
        invented: Vec<TemplateParameter<'t>>,
        has_no_type: bool,
    ) -> Result<bool> {
        let templates = with_invented(templates, invented);
        if has_no_type && !self.is_special_member(&name) {
            return Err(Diagnostic::at(name.last.span, format!("`{}` needs a type before it", name.last.text)));
        }
        if has_no_type && !matches!(name.last.text, DESTRUCTOR | CONVERSION) {
            name.last.text = CONSTRUCTOR;
        } else if !name.is_qualified() {
            self.known.declare_function(name.last.text, !templates.is_empty());
        }
        let (initialisers, body, order) = (Vec::new(), Body::None, self.order());
        let mut function = Function { templates, specifiers, name, prototype, initialisers, body, order };
        let has_body = matches!(self.peek(), "{" | ":");
        if has_body {
            self.definition(&mut function)?;
        } else if self.eat("=") {
            function.body = match self.peek() {
                "default" => Body::Defaulted,
                "delete" => Body::Deleted,
                "0" => Body::Pure,
                _ => return Err(self.expected("`default`, `delete` or `0`")),
            };
            self.advance();
        }
        self.defined.push(Declaration::Function(Box::new(function)));
        Ok(has_body)
    }

    /// Parses a function's body, and any initialisers before it.
    fn definition(&mut self, function: &mut Function<'t>) -> Result<()> {
        let class = self.class.take();
        let outcome = self.scoped(|parser| {
            parser.known.mark_function();
            function.name.qualifiers.iter().for_each(|owner| parser.known.bring_in(owner.text));
            function
                .prototype
                .parameters
                .iter()
                .for_each(|parameter| parser.known.declare(parameter.name, Sort::Value));
            let mut goes_on = parser.eat(":");
            while goes_on {
                function.initialisers.push((parser.name()?, parser.initialiser()?));
                goes_on = parser.eat(",");
            }
            if parser.skips_bodies && parser.is("{") {
                parser.skip();
            } else {
                function.body = Body::Block(parser.block()?);
            }
            Ok(())
        });
        self.class = class;
        outcome
    }

    pub(super) fn lambda(&mut self) -> Result<Lambda<'t>> {
        let (start, span) = (self.at, self.span());
        self.scoped(|parser| {
            let mut default_by_reference = None;
            let captures = parser.list(SQUARE, |parser| {
                if matches!(parser.peek(), "&" | "=") && matches!(parser.ahead(1), "," | "]") {
                    default_by_reference = Some(parser.advance() == "&");
                    return Ok(None);
                }
                parser.capture().map(Some)
            })?;
            let templates = if parser.is("<") { vec![parser.template_parameters()?] } else { Vec::new() };
            let mut specifiers = Specifiers::default();
            while matches!(parser.peek(), "__device__" | "__host__") {
                specifiers.is_device |= parser.advance() == "__device__";
            }
            let mut list = if parser.is("(") { parser.parameter_list()? } else { ParameterList::default() };
            let templates = with_invented(templates, std::mem::take(&mut list.invented));
            let (name, prototype) = (Name::simple("()", span), list.prototype(TypeName::plain(TypeForm::Auto)));
            if !parser.is("{") {
                return Err(Diagnostic::at(span, "expected an expression, but found `[`"));
            }
            let (initialisers, body, order) = (Vec::new(), Body::None, parser.order());
            let mut function = Function { templates, specifiers, name, prototype, initialisers, body, order };
            parser.definition(&mut function)?;
            let (captures, words) = (captures.into_iter().flatten().collect(), parser.words_since(start));
            Ok(Lambda { default_by_reference, captures, function, words })
        })
    }

    fn capture(&mut self) -> Result<Capture<'t>> {
        let is_reference = self.eat("&") || self.is("this");
        self.eat("*");
        let name = if self.is("this") { self.advance() } else { self.word()? };
        self.eat("...");
        let value = self.eat("=").then(|| self.assignment()).transpose()?;
        self.known.declare(name, Sort::Value);
        Ok(Capture { name, is_reference, value })
    }
}
