//! Declarators: the pointers, arrays and parameter lists around a declared name.

use std::rc::Rc;

use super::known::Sort;
use super::{Parser, ROUND, SQUARE};
use crate::diagnostic::Result;
use crate::tree::{
    Expression, MEMBER_POINTER, Name, Parameter, ParameterKind, Prototype, Specifiers, TemplateArgument,
    TemplateParameter, TypeForm, TypeName,
};

pub struct Declarator<'t> {
    pub name: Option<Name<'t>>,
    pub ty: Rc<TypeName<'t>>,
    pub is_pack: bool,
    /// The template parameters that a function's `auto` parameters stand for.
    pub invented: Vec<TemplateParameter<'t>>,
}

/// A function's parameters, and what follows them.
#[derive(Default)]
pub struct ParameterList<'t> {
    parameters: Vec<Parameter<'t>>,
    is_variadic: bool,
    is_const: bool,
    trailing_result: Option<Rc<TypeName<'t>>>,
    pub invented: Vec<TemplateParameter<'t>>,
}

impl<'t> ParameterList<'t> {
    pub fn prototype(self, result: Rc<TypeName<'t>>) -> Rc<Prototype<'t>> {
        let Self { parameters, is_variadic, is_const, trailing_result, .. } = self;
        Rc::new(Prototype { result: trailing_result.unwrap_or(result), parameters, is_variadic, is_const })
    }
}

enum Suffix<'t> {
    Array(Option<Expression<'t>>),
    Function(ParameterList<'t>),
}

impl<'t> Parser<'t> {
    /// Parses a type with no declared name, as in a cast.
    pub(super) fn type_name(&mut self) -> Result<Rc<TypeName<'t>>> {
        let base = self.nested(|parser| parser.specified_type("a type"))?;
        Ok(self.declarator(base, false)?.ty)
    }

    /// Parses any `*` and `&`. Each is a level of the tree, so call this through `nested`.
    pub(super) fn indirections(&mut self, mut ty: Rc<TypeName<'t>>) -> Result<Rc<TypeName<'t>>> {
        loop {
            let form = match self.peek() {
                "*" => TypeForm::Pointer(ty),
                "&" => TypeForm::Reference(ty),
                "&&" => TypeForm::RvalueReference(ty),
                _ if self.starts_member_pointer(self.at) => self.member_pointer(ty)?,
                _ => return Ok(ty),
            };
            self.advance();
            self.descend()?;
            let mut pointer = TypeName { form, is_const: false, is_volatile: false };
            loop {
                self.attributes(&mut Specifiers::default())?;
                match self.peek() {
                    "const" => pointer.is_const = true,
                    "volatile" => pointer.is_volatile = true,
                    _ => break,
                }
                self.advance();
            }
            ty = Rc::new(pointer);
        }
    }

    /// Whether `Class::*` starts at a token.
    fn starts_member_pointer(&self, start: usize) -> bool {
        let mut depth = 0;
        // A class's name is short, and the limit keeps the parser's work in proportion to the text.
        for at in start..start + 32 {
            match (self.text(at), self.text(at + 1)) {
                ("::", "*") if depth == 0 => return at > start,
                ("<", _) if at > start => depth += 1,
                (">", next) if depth > 1 || (depth == 1 && next == "::") => depth -= 1,
                (";" | "{" | ">", _) => break,
                _ if depth > 0 => {}
                ("::", _) => {}
                (_, "::" | "<") if self.is_name(at) => {}
                _ => break,
            }
        }
        false
    }

    /// Parses `Class::`, and leaves the `*`.
    fn member_pointer(&mut self, member: Rc<TypeName<'t>>) -> Result<TypeForm<'t>> {
        let class = self.name()?;
        self.expect("::")?;
        let mut name = Name::simple(MEMBER_POINTER, class.last.span);
        name.last.arguments =
            Some([member, TypeName::plain(TypeForm::Named(class))].map(TemplateArgument::Type).into());
        Ok(TypeForm::Named(name))
    }

    pub(super) fn declarator(&mut self, base: Rc<TypeName<'t>>, may_have_name: bool) -> Result<Declarator<'t>> {
        self.nested(|parser| {
            let ty = parser.indirections(base)?;
            let is_pack = may_have_name && parser.eat("...");
            let is_indirect = matches!(parser.ahead(1), "*" | "&" | "&&");
            if parser.is("(") && (is_indirect || parser.starts_member_pointer(parser.at + 1)) {
                // In `float (*rows)[4]`, what follows the brackets applies first.
                let open = parser.at;
                parser.skip();
                let ty = parser.suffixes(ty, false)?.0;
                let end = std::mem::replace(&mut parser.at, open);
                let inner = parser.bracketed(ROUND, |parser| parser.declarator(ty, may_have_name))?;
                parser.at = end;
                return Ok(inner);
            }
            let has_name = may_have_name && (parser.starts_name() || parser.is("~"));
            let name = has_name.then(|| parser.declared_name()).transpose()?;
            // The parameters of `void Stack::push(Item)` are read among the members of `Stack`.
            let scopes = parser.known.enter();
            name.iter().flat_map(|name| &name.qualifiers).for_each(|owner| parser.known.bring_in(owner.text));
            let suffixes = parser.suffixes(ty, name.is_some() && parser.class.is_none());
            parser.known.leave(scopes);
            let (ty, invented) = suffixes?;
            Ok(Declarator { name, ty, is_pack, invented })
        })
    }

    fn declared_name(&mut self) -> Result<Name<'t>> {
        let is_plain = self.is_name(self.at) && !matches!(self.ahead(1), "::" | "<");
        if is_plain { Ok(Name::simple(self.advance(), self.last_span())) } else { self.name() }
    }

    /// Parses any `[…]` and `(…)`. If `may_be_initialiser`, a `(…)` that holds no parameters is left alone.
    fn suffixes(
        &mut self,
        mut ty: Rc<TypeName<'t>>,
        may_be_initialiser: bool,
    ) -> Result<(Rc<TypeName<'t>>, Vec<TemplateParameter<'t>>)> {
        let (mut suffixes, mut invented) = (Vec::new(), Vec::new());
        loop {
            if self.is("[") && self.ahead(1) != "[" {
                let length =
                    self.bracketed(SQUARE, |parser| (!parser.is("]")).then(|| parser.expression()).transpose())?;
                suffixes.push(Suffix::Array(length));
            } else if self.is("(") && suffixes.is_empty() {
                let has_body = self.text(self.after(self.at)) == "{";
                let is_certain = has_body || matches!(ty.form, TypeForm::Void) || self.class.is_some();
                let list = match may_be_initialiser && is_certain {
                    true => Some(self.scoped(Self::parameter_list)?),
                    false => self.attempt(|parser| parser.scoped(Self::parameter_list)),
                };
                let Some(list) = list else { break };
                suffixes.push(Suffix::Function(list));
            } else {
                break;
            }
            self.descend()?;
        }
        for suffix in suffixes.into_iter().rev() {
            ty = TypeName::plain(match suffix {
                Suffix::Array(length) => TypeForm::Array(ty, length),
                Suffix::Function(mut list) => {
                    invented.append(&mut list.invented);
                    TypeForm::Function(list.prototype(ty))
                }
            });
        }
        Ok((ty, invented))
    }

    /// Parses `(…)` and what may follow it, and declares the parameters in the present scope.
    pub(super) fn parameter_list(&mut self) -> Result<ParameterList<'t>> {
        let mut list = ParameterList::default();
        let class = self.class.take();
        let parameters = self.list(ROUND, |parser| {
            if parser.eat("...") {
                list.is_variadic = true;
                return Ok(None);
            }
            if parser.is("void") && parser.ahead(1) == ")" {
                parser.advance();
                return Ok(None);
            }
            parser.parameter(&mut list.invented).map(Some)
        });
        self.class = class;
        list.parameters = parameters?.into_iter().flatten().collect();
        loop {
            self.attributes(&mut Specifiers::default())?;
            match self.peek() {
                "const" => list.is_const = true,
                "volatile" | "override" | "final" | "mutable" | "constexpr" => {}
                "&" | "&&" if matches!(self.ahead(1), "{" | ";" | "noexcept") => {}
                "noexcept" | "throw" if self.ahead(1) == "(" => self.at = self.after(self.at + 1) - 1,
                "noexcept" => {}
                "->" => {
                    self.advance();
                    list.trailing_result = Some(self.type_name()?);
                    continue;
                }
                _ => return Ok(list),
            }
            self.advance();
        }
    }

    fn parameter(&mut self, invented: &mut Vec<TemplateParameter<'t>>) -> Result<Parameter<'t>> {
        let (start, span) = (self.at, self.span());
        // A name that nothing has declared may be a type from a missing header, unless it is used as a value would be.
        let next = self.find(self.at, &["(", ".", "*", "&", ","]);
        let may_be_unknown_type =
            self.starts_name() && self.known.sort(self.peek()).is_none() && !matches!(self.text(next), "(" | ".");
        if !(self.starts_type() || self.is("[") || (may_be_unknown_type && !self.known.is_in_function())) {
            return Err(self.expected("a parameter's type"));
        }
        let mut base = self.specified_type("a parameter's type")?;
        let auto = (start..self.at).find(|&at| self.text(at) == "auto").filter(|_| matches!(base.form, TypeForm::Auto));
        // A pack is found by the words of its pattern, so the one in `auto... values` is called `auto`.
        let dots = self.find(self.at, &["...", ","]);
        let invented_name = auto.map(|at| if self.text(dots) == "..." { "auto" } else { self.invented_name(at) });
        if let Some(name) = invented_name {
            let form = TypeForm::Named(Name::simple(name, span));
            base = Rc::new(TypeName { form, is_const: base.is_const, is_volatile: base.is_volatile });
        }
        let Declarator { name, ty, is_pack, .. } = self.declarator(base, true)?;
        self.attributes(&mut Specifiers::default())?;
        invented.extend(invented_name.map(|name| TemplateParameter {
            name,
            kind: ParameterKind::Type,
            is_pack,
            default: None,
        }));
        let (name, span) = name.map_or(("", span), |name| (name.last.text, name.last.span));
        self.known.declare(name, Sort::Value);
        let pack = is_pack.then(|| self.words_since(start));
        let is_grid_constant = (start..self.at).any(|at| self.text(at) == "__grid_constant__");
        let default = self.eat("=").then(|| self.clause()).transpose()?;
        let is_restricted = (start..self.at).any(|at| self.text(at).starts_with("__restrict"));
        Ok(Parameter { name, span, ty, default, pack, is_grid_constant, is_restricted })
    }
}
