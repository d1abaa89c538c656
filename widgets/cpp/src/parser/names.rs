//! Names, with their qualifiers and template arguments, and the parameters of templates.

use std::rc::Rc;

use super::known::Sort;
use super::{ANGLES, Parser, ROUND};
use crate::diagnostic::Result;
use crate::tree::{
    CONVERSION, DESTRUCTOR, Name, ParameterKind, Root, Segment, TemplateArgument, TemplateParameter, TypeForm, TypeName,
};

impl<'t> Parser<'t> {
    pub(super) fn starts_name(&self) -> bool {
        self.is_name(self.at) || matches!(self.peek(), "::" | "operator")
    }

    pub(super) fn name(&mut self) -> Result<Name<'t>> {
        let root = if self.eat("decltype") {
            let expression = self.bracketed(ROUND, Self::expression)?;
            self.expect("::")?;
            Root::Decltype(Box::new(expression))
        } else if self.eat("::") {
            Root::Global
        } else {
            Root::Here
        };
        self.segments(root, false)
    }

    /// Parses the name after `.` or `->`.
    pub(super) fn member_name(&mut self) -> Result<Name<'t>> {
        self.segments(Root::Here, true)
    }

    fn segments(&mut self, root: Root<'t>, is_member: bool) -> Result<Name<'t>> {
        let mut qualifiers = Vec::new();
        loop {
            let (is_marked, span) = (self.eat("template"), self.span());
            let mut last = Segment { text: "", arguments: None, span, order: self.order() };
            if self.eat("operator") {
                self.operator_name(&mut last)?;
            } else if self.eat("~") {
                self.word()?;
                last.text = DESTRUCTOR;
            } else {
                last.text = self.word()?;
                if self.is("<") {
                    let sort = match is_member {
                        _ if is_marked => Some(Sort::TypeTemplate),
                        true => Some(self.known.member_sort(last.text)),
                        false => self.known.qualified_sort(&qualifiers, last.text),
                    };
                    last.arguments = self.arguments_after(sort, is_member, !qualifiers.is_empty())?;
                }
            }
            if !self.is("::") || self.ahead(1) == "*" {
                return Ok(Name { root, qualifiers, last });
            }
            self.advance();
            qualifiers.push(last);
        }
    }

    /// Parses the `<…>` after a name, unless the `<` is an operator.
    fn arguments_after(
        &mut self,
        sort: Option<Sort>,
        is_member: bool,
        is_qualified: bool,
    ) -> Result<Option<Vec<TemplateArgument<'t>>>> {
        if sort == Some(Sort::TypeTemplate) && !is_member {
            return self.nested(Self::template_arguments).map(Some);
        }
        if sort.is_some_and(|sort| !sort.is_template()) {
            return Ok(None);
        }
        Ok(self.attempt(|parser| {
            let arguments = parser.template_arguments()?;
            let is_called = matches!(parser.peek(), "(" | "::") || (parser.is("<<") && parser.ahead(1) == "<");
            let has_type = arguments.iter().any(|argument| matches!(argument, TemplateArgument::Type(_)));
            let declares = is_qualified && (parser.is_name(parser.at) || matches!(parser.peek(), "&" | "*"));
            let is_likely = is_called || (!is_member && (sort.is_some() || has_type || declares));
            if is_likely { Ok(arguments) } else { Err(parser.expected("`(`")) }
        }))
    }

    fn operator_name(&mut self, segment: &mut Segment<'t>) -> Result<()> {
        let (text, length) = match (self.peek(), self.ahead(1)) {
            ("(", ")") => ("()", 2),
            ("[", "]") => ("[]", 2),
            (">", ">") => (">>", 2),
            (">", ">=") => (">>=", 2),
            ("new", "[") => ("new[]", 3),
            ("delete", "[") => ("delete[]", 3),
            (word @ ("new" | "delete"), _) => (word, 1),
            (sign, _) if sign.starts_with(|c| "+-*/%^&|~!=<>,".contains(c)) => (sign, 1),
            _ => {
                let base = self.nested(|parser| parser.specified_type("an operator"))?;
                segment.arguments =
                    Some(vec![TemplateArgument::Type(self.nested(|parser| parser.indirections(base))?)]);
                (CONVERSION, 0)
            }
        };
        segment.text = text;
        self.at += length;
        Ok(())
    }

    pub(super) fn template_arguments(&mut self) -> Result<Vec<TemplateArgument<'t>>> {
        self.list(ANGLES, |parser| {
            let start = parser.at;
            let argument = parser.type_or_value()?;
            let words = parser.words_since(start);
            Ok(if parser.eat("...") { TemplateArgument::Expansion(Box::new(argument), words) } else { argument })
        })
    }

    /// Parses what is a type if it can be one, up to the `,` or the bracket that ends it.
    pub(super) fn type_or_value(&mut self) -> Result<TemplateArgument<'t>> {
        let as_type = |parser: &mut Self| {
            let ty = parser.type_name()?;
            if matches!(parser.peek(), "," | ">" | ")" | "...") { Ok(ty) } else { Err(parser.expected("`>`")) }
        };
        if self.starts_type()
            && let Some(ty) = self.attempt(as_type)
        {
            return Ok(TemplateArgument::Type(ty));
        }
        self.conditional().map(TemplateArgument::Value)
    }

    /// Parses the `<…>` after `template`, and declares the parameters in the present scope.
    pub(super) fn template_parameters(&mut self) -> Result<Vec<TemplateParameter<'t>>> {
        self.list(ANGLES, |parser| {
            let (name, kind, is_pack) = parser.template_parameter()?;
            let sort = match kind {
                ParameterKind::Type => Sort::Type,
                ParameterKind::Template => Sort::TypeTemplate,
                ParameterKind::Value(_) => Sort::Value,
            };
            parser.known.declare(name, sort);
            let default = parser.eat("=").then(|| parser.type_or_value()).transpose()?;
            Ok(TemplateParameter { name, kind, is_pack, default })
        })
    }

    fn template_parameter(&mut self) -> Result<(&'t str, ParameterKind<'t>, bool)> {
        let is_template = self.eat("template");
        if is_template {
            self.scoped(Self::template_parameters)?;
        }
        if self.is("class") || (self.is("typename") && !matches!(self.ahead(2), "::" | "<")) {
            self.advance();
            let is_pack = self.eat("...");
            return Ok((
                self.optional_word(),
                if is_template { ParameterKind::Template } else { ParameterKind::Type },
                is_pack,
            ));
        }
        let base = self.specified_type("a template parameter")?;
        let declarator = self.declarator(base, true)?;
        let ty = match declarator.ty.form {
            TypeForm::Function(_) => TypeName::plain(TypeForm::Pointer(Rc::clone(&declarator.ty))),
            _ => declarator.ty,
        };
        Ok((declarator.name.map_or("", |name| name.last.text), ParameterKind::Value(ty), declarator.is_pack))
    }
}
