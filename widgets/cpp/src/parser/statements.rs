//! Statements.

use super::{CURLY, Parser, ROUND};
use crate::diagnostic::Result;
use crate::preprocess::UNROLL;
use crate::preprocess::lexer::Class;
use crate::tree::{Branch, Condition, Declaration, Initialiser, Loop, Specifiers, Statement, StatementForm, Variable};

impl<'t> Parser<'t> {
    pub(super) fn block(&mut self) -> Result<Statement<'t>> {
        let statements = self.scoped(|parser| {
            parser.bracketed(CURLY, |parser| {
                let mut statements = Vec::new();
                while !matches!(parser.peek(), "" | "}") && parser.limit.is_none() {
                    statements.push(parser.statement_or_broken());
                }
                Ok(statements)
            })
        })?;
        Ok(Statement { form: StatementForm::Block(statements), span: self.last_span() })
    }

    fn statement_or_broken(&mut self) -> Statement<'t> {
        let (start, span) = (self.at, self.span());
        self.statement().unwrap_or_else(|error| {
            let stop = self.find(start, &[";", "{"]);
            self.at = if self.text(stop) == "}" && stop > start { stop } else { self.after(stop) };
            Statement { form: StatementForm::Broken(Box::new(error)), span }
        })
    }

    /// Parses the statement that a branch or a loop controls.
    fn body(&mut self) -> Result<Statement<'t>> {
        match self.peek() {
            "{" => self.block(),
            "}" => Err(self.expected("a statement")),
            _ => self.scoped(|parser| Ok(parser.statement_or_broken())),
        }
    }

    fn statement(&mut self) -> Result<Statement<'t>> {
        while self.is("[") && self.ahead(1) == "[" {
            self.skip();
        }
        let span = self.span();
        let parse: fn(&mut Self) -> Result<StatementForm<'t>> = match self.peek() {
            "{" => return self.block(),
            UNROLL => return self.nested(Self::unrolled_loop),
            "else" => return Err(self.error("this `else` has no `if`")),
            "if" => |parser| parser.scoped(Self::if_statement),
            "for" => |parser| parser.scoped(Self::for_statement),
            "while" => |parser| parser.scoped(Self::while_statement),
            "do" => Self::do_statement,
            "switch" => |parser| Ok(StatementForm::Switch(Box::new(parser.scoped(Self::branch)?))),
            "case" => {
                |parser| parser.conditional().and_then(|value| parser.ended(":", StatementForm::Case(Some(value))))
            }
            "default" => |parser| parser.ended(":", StatementForm::Case(None)),
            "break" => |parser| parser.ended(";", StatementForm::Break),
            "continue" => |parser| parser.ended(";", StatementForm::Continue),
            "goto" => |parser| parser.word().and_then(|label| parser.ended(";", StatementForm::Goto(label))),
            "return" => Self::return_statement,
            "try" => Self::try_statement,
            "asm" | "__asm__" | "__asm" => Self::assembly,
            label if self.is_name(self.at) && self.ahead(1) == ":" => {
                self.at += 2;
                return Ok(Statement { form: StatementForm::Label(label), span });
            }
            _ => return self.simple_statement(),
        };
        self.advance();
        Ok(Statement { form: parse(self)?, span })
    }

    /// A count that cannot be read is passed over, as it changes nothing that the loop does.
    fn unrolled_loop(&mut self) -> Result<Statement<'t>> {
        self.advance();
        let Some(count) = self.attempt(|parser| parser.bracketed(ROUND, Self::expression)) else {
            self.skip();
            return self.statement();
        };
        let repeat = self.statement()?;
        Ok(Statement { span: repeat.span, form: StatementForm::Unrolled(Box::new((count, repeat))) })
    }

    fn ended(&mut self, sign: &str, form: StatementForm<'t>) -> Result<StatementForm<'t>> {
        self.expect(sign).map(|()| form)
    }

    /// Parses a declaration or an expression, and its `;`.
    fn simple_statement(&mut self) -> Result<Statement<'t>> {
        let (start, span) = (self.at, self.span());
        let word = self.peek().trim_matches('_').to_ascii_lowercase();
        if word == "shared" && self.is_name(start) && self.token(start + 1).class == Class::Word && !self.starts_type()
        {
            return Err(self
                .error(format!("`{}` means nothing here", self.peek()))
                .with_hint("write `__shared__`, with two underscores on each side"));
        }
        let mut as_declaration = None;
        if matches!(self.peek(), ";" | "using" | "namespace" | "static_assert") || self.starts_type() {
            match self.declaration() {
                Ok(declarations) => return Ok(Statement { form: StatementForm::Declarations(declarations), span }),
                Err(error) => as_declaration = Some((std::mem::replace(&mut self.at, start), error)),
            }
        }
        // `Scan(storage).Sum(x);` starts as a declaration does. If it is neither, the reading that went further is likelier.
        match self.expression().and_then(|expression| self.ended(";", StatementForm::Expression(expression))) {
            Ok(form) => Ok(Statement { form, span }),
            Err(error) => Err(as_declaration.filter(|tried| tried.0 >= self.at).map_or(error, |tried| tried.1)),
        }
    }

    fn condition(&mut self) -> Result<Condition<'t>> {
        let declared = |parser: &mut Self| {
            let (specifiers, base) = parser.specifiers(false)?;
            let declarator = parser.declarator(base.ok_or_else(|| parser.expected("a type"))?, true)?;
            let name =
                declarator.name.filter(|_| matches!(parser.peek(), "=" | "{")).ok_or_else(|| parser.expected("`=`"))?;
            parser.variable(specifiers, name, declarator.ty)
        };
        match self.starts_type().then(|| self.attempt(declared)).flatten() {
            Some(variable) => Ok(Condition::Variable(Box::new(variable))),
            None => self.expression().map(Condition::Expression),
        }
    }

    /// Parses what follows `if` or `switch`.
    fn branch(&mut self) -> Result<Branch<'t>> {
        let is_constexpr = self.eat("constexpr");
        let (setup, condition) = self.bracketed(ROUND, |parser| {
            let end = parser.find(parser.at, &[";"]);
            Ok(((parser.text(end) == ";").then(|| parser.simple_statement()).transpose()?, parser.condition()?))
        })?;
        Ok(Branch { is_constexpr, setup, condition, body: self.body()? })
    }

    fn if_statement(&mut self) -> Result<StatementForm<'t>> {
        let mut branches = vec![self.branch()?];
        while self.eat("else") {
            if !self.eat("if") {
                return Ok(StatementForm::If(branches, Some(Box::new(self.body()?))));
            }
            branches.push(self.branch()?);
        }
        Ok(StatementForm::If(branches, None))
    }

    fn while_statement(&mut self) -> Result<StatementForm<'t>> {
        let condition = Some(self.bracketed(ROUND, Self::condition)?);
        Ok(StatementForm::Loop(Box::new(Loop { setup: None, condition, step: None, body: self.body()? })))
    }

    fn do_statement(&mut self) -> Result<StatementForm<'t>> {
        let body = Box::new(self.body()?);
        self.expect("while")?;
        let condition = self.bracketed(ROUND, Self::expression)?;
        self.ended(";", StatementForm::Do(body, condition))
    }

    fn for_statement(&mut self) -> Result<StatementForm<'t>> {
        let (semicolon, colon) = (self.find(self.at + 1, &[";"]), self.find(self.at + 1, &[":"]));
        if self.text(semicolon) != ";" && self.text(colon) == ":" {
            let (variable, range) = self.bracketed(ROUND, |parser| {
                let variable = parser.range_variable()?;
                parser.expect(":")?;
                Ok((variable, parser.clause()?))
            })?;
            return Ok(StatementForm::RangeFor(Box::new((variable, range, self.body()?))));
        }
        let (setup, condition, step) = self.bracketed(ROUND, |parser| {
            let setup = Some(parser.simple_statement()?);
            let condition = (!parser.is(";")).then(|| parser.condition()).transpose()?;
            parser.expect(";")?;
            Ok((setup, condition, (!parser.is(")")).then(|| parser.expression()).transpose()?))
        })?;
        Ok(StatementForm::Loop(Box::new(Loop { setup, condition, step, body: self.body()? })))
    }

    fn range_variable(&mut self) -> Result<Declaration<'t>> {
        let base = self.specified_type("a type")?;
        if self.starts_bindings() {
            return self.bindings(Specifiers::default(), base, false);
        }
        let declarator = self.declarator(base, true)?;
        let name = declarator.name.ok_or_else(|| self.expected("a name"))?;
        let variable = self.variable(Specifiers::default(), name, declarator.ty)?;
        Ok(Declaration::Variable(Box::new(Variable { initialiser: Initialiser::None, ..variable })))
    }

    fn return_statement(&mut self) -> Result<StatementForm<'t>> {
        let value = match self.peek() {
            ";" => None,
            "{" => Some(self.clause()?),
            _ => Some(self.expression()?),
        };
        self.ended(";", StatementForm::Return(value))
    }

    fn try_statement(&mut self) -> Result<StatementForm<'t>> {
        let block = self.block()?;
        while self.eat("catch") {
            if !self.is("(") || self.text(self.after(self.at)) != "{" {
                return Err(self.expected("`(…) { … }` after `catch`"));
            }
            self.at = self.after(self.after(self.at));
        }
        Ok(StatementForm::Try(Box::new(block)))
    }
}
