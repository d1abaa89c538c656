//! Expressions, from the comma down to the postfix operators.

use super::{CURLY, Parser, ROUND, SQUARE};
use crate::diagnostic::Result;
use crate::preprocess::lexer::Class;
use crate::tree::{Expression, Form, Initialiser, Link, New, TemplateArgument, TypeForm, TypeName, precedence};

fn chain<'t>(first: Expression<'t>, links: Vec<Link<'t>>) -> Expression<'t> {
    match links.last() {
        Some(last) => Expression { span: last.span, form: Form::Chain(Box::new(first), links) },
        None => first,
    }
}

fn is_assignment(sign: &str) -> bool {
    matches!(sign, "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=")
}

impl<'t> Parser<'t> {
    pub(super) fn expression(&mut self) -> Result<Expression<'t>> {
        let (first, mut links) = (self.assignment()?, Vec::new());
        while self.is(",") && self.ahead(1) != "..." {
            links.push(Link { span: self.span(), sign: self.advance(), right: self.assignment()? });
        }
        Ok(chain(first, links))
    }

    /// The operator that comes next, and the tokens that it takes up.
    pub(super) fn operator(&self) -> (&'t str, usize) {
        let is_joined = !self.token(self.at + 1).follows_space;
        match (self.peek(), self.ahead(1)) {
            (">", _) if self.is_in_angles || self.at == self.launch_end => ("", 0),
            (">", ">") if is_joined => (">>", 2),
            (">", ">=") if is_joined => (">>=", 2),
            (".", "*") => (".*", 2),
            ("->", "*") => ("->*", 2),
            (sign, _) => (sign, 1),
        }
    }

    pub(super) fn assignment(&mut self) -> Result<Expression<'t>> {
        let left = self.conditional()?;
        let ((sign, length), span) = (self.operator(), self.span());
        if !is_assignment(sign) {
            return Ok(left);
        }
        self.at += length;
        Ok(Expression { form: Form::Assignment(sign, Box::new([left, self.nested(Self::clause)?])), span })
    }

    pub(super) fn conditional(&mut self) -> Result<Expression<'t>> {
        self.nested(|parser| {
            let (condition, span) = (parser.binary(1)?, parser.span());
            if !parser.is("?") {
                return Ok(condition);
            }
            let if_true = parser.bracketed(["?", ":"], Self::expression)?;
            Ok(Expression { form: Form::Conditional(Box::new([condition, if_true, parser.assignment()?])), span })
        })
    }

    fn binary(&mut self, least: u8) -> Result<Expression<'t>> {
        let (first, mut links) = (self.unary()?, Vec::new());
        while let (sign, length) = self.operator()
            && let Some(level) = precedence(sign).filter(|&level| level >= least && self.ahead(length) != "...")
        {
            let span = self.span();
            self.at += length;
            links.push(Link { sign, span, right: self.nested(|parser| parser.binary(level + 1))? });
        }
        Ok(chain(first, links))
    }

    /// Parses an expression or a list in braces.
    pub(super) fn clause(&mut self) -> Result<Expression<'t>> {
        if !self.is("{") {
            return self.assignment();
        }
        let span = self.span();
        let items = self.nested(|parser| {
            parser.list(CURLY, |parser| {
                let designator = parser.eat(".").then(|| parser.word()).transpose()?;
                if designator.is_some() {
                    parser.eat("=");
                }
                Ok((designator, parser.argument()?))
            })
        })?;
        Ok(Expression { form: Form::List(items), span })
    }

    fn argument(&mut self) -> Result<Expression<'t>> {
        let (start, clause) = (self.at, self.clause()?);
        let (words, span) = (self.words_since(start), clause.span);
        Ok(if self.eat("...") { Expression { form: Form::Expansion(Box::new(clause), words), span } } else { clause })
    }

    pub(super) fn arguments(&mut self) -> Result<Vec<Expression<'t>>> {
        self.list(ROUND, Self::argument)
    }

    pub(super) fn unary(&mut self) -> Result<Expression<'t>> {
        if self.is("::") && matches!(self.ahead(1), "new" | "delete") {
            self.advance();
        }
        let span = self.span();
        let form = match self.peek() {
            "-" | "+" | "!" | "~" | "*" | "&" | "++" | "--" => {
                Form::Prefix(self.advance(), Box::new(self.nested(Self::unary)?))
            }
            "sizeof" | "alignof" | "__alignof__" | "__alignof" => self.measure()?,
            "new" => Form::New(Box::new(self.nested(Self::allocation)?)),
            "delete" => {
                self.advance();
                let is_array = self.eat("[") && self.eat("]");
                Form::Delete(Box::new(self.nested(Self::unary)?), is_array)
            }
            "throw" => {
                self.advance();
                Form::Throw((!self.is(";")).then(|| self.assignment().map(Box::new)).transpose()?)
            }
            _ => match self.parenthesised_type() {
                Some(ty) if self.is("{") => Form::Construction(ty, Box::new(self.initialiser()?)),
                Some(ty) => Form::Cast(ty, Box::new(self.nested(Self::unary)?)),
                None => return self.postfix(),
            },
        };
        Ok(Expression { form, span })
    }

    /// Parses `(type)`, if that comes next.
    fn parenthesised_type(&mut self) -> Option<std::rc::Rc<TypeName<'t>>> {
        if !self.is("(") || !(self.token(self.at + 1).class == Class::Word || self.ahead(1) == "::") {
            return None;
        }
        // Nothing but a cast is followed by a name or a number, as in `(unknown_t) x`.
        let next = self.after(self.at);
        let must_be_type = self.is_name(next) || self.token(next).class == Class::Number;
        self.advance();
        let is_type =
            self.starts_type() || (must_be_type && self.starts_name() && self.known.sort(self.peek()).is_none());
        self.at -= 1;
        if !is_type {
            return None;
        }
        self.attempt(|parser| match parser.bracketed(ROUND, Self::type_name)? {
            ty if matches!(ty.form, TypeForm::Function(_)) => Err(parser.expected("an expression")),
            ty => Ok(ty),
        })
    }

    fn measure(&mut self) -> Result<Form<'t>> {
        let is_size = self.advance() == "sizeof";
        if self.eat("...") {
            return self.bracketed(ROUND, Self::word).map(Form::PackSize);
        }
        let subject = Box::new(match self.parenthesised_type() {
            Some(ty) => TemplateArgument::Type(ty),
            None => TemplateArgument::Value(self.nested(Self::unary)?),
        });
        Ok(if is_size { Form::SizeOf(subject) } else { Form::AlignOf(subject) })
    }

    fn allocation(&mut self) -> Result<New<'t>> {
        self.advance();
        let placement = self.is("(").then(|| self.bracketed(ROUND, Self::expression)).transpose()?;
        let base = self.specified_type("a type")?;
        let mut ty = self.indirections(base)?;
        let mut lengths = Vec::new();
        while self.is("[") {
            self.descend()?;
            lengths.push(self.bracketed(SQUARE, Self::expression)?);
        }
        let mut lengths = lengths.into_iter();
        let count = lengths.next();
        for length in lengths.rev() {
            ty = TypeName::plain(TypeForm::Array(ty, Some(length)));
        }
        let initialiser = if self.is("=") { Initialiser::None } else { self.initialiser()? };
        Ok(New { placement, ty, count, initialiser })
    }

    fn postfix(&mut self) -> Result<Expression<'t>> {
        let depth = self.depth;
        let mut expression = self.primary();
        while expression.is_ok() && self.starts_postfix() {
            expression = expression.and_then(|inner| self.descend().and_then(|()| self.postfix_operator(inner)));
        }
        self.depth = depth;
        expression
    }

    fn starts_postfix(&self) -> bool {
        matches!(self.operator().0, "[" | "(" | "." | "->" | "++" | "--") || (self.is("<<") && self.ahead(1) == "<")
    }

    fn postfix_operator(&mut self, inner: Expression<'t>) -> Result<Expression<'t>> {
        let mut span = self.span();
        let form = match self.peek() {
            "[" => Form::Index(Box::new([inner, self.bracketed(SQUARE, Self::expression)?])),
            "(" => {
                span = inner.span;
                Form::Call(Box::new(inner), self.arguments()?)
            }
            "." | "->" => {
                let (is_arrow, name) = (self.advance() == "->", self.member_name()?);
                span = name.last.span;
                Form::Member(Box::new(inner), is_arrow, Box::new(name))
            }
            "<<" => {
                span = inner.span;
                self.at += 2;
                let configuration = self.launch_configuration()?;
                Form::Launch(Box::new(inner), configuration, self.arguments()?)
            }
            _ => Form::Postfix(self.advance(), Box::new(inner)),
        };
        Ok(Expression { form, span })
    }

    /// Parses what stands in `<<<…>>>`, and the `>>>`. A `>>` in it is a shift, as in `<<<n >> 8, 256>>>`.
    fn launch_configuration(&mut self) -> Result<Vec<Expression<'t>>> {
        let mut end = self.at;
        while !(0..4).map(|distance| self.text(end + distance)).eq([">", ">", ">", "("]) {
            end = self.find(self.after(end), &[">", ";"]);
            if self.text(end) != ">" {
                return Err(self
                    .error("this launch has no `>>>`")
                    .with_hint("write `kernel<<<grid, block>>>(arguments)`"));
            }
        }
        let outer = std::mem::replace(&mut self.launch_end, end);
        let mut configuration = Vec::new();
        let outcome = loop {
            match self.clause() {
                Ok(part) => configuration.push(part),
                Err(error) => break Err(error),
            }
            if !self.eat(",") {
                break if self.at == end { Ok(configuration) } else { Err(self.expected("`>>>`")) };
            }
        };
        (self.launch_end, self.at) = (outer, end + 3);
        outcome
    }
}
