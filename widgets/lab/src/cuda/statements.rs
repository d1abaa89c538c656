//! Statements: blocks, branches, loops and `switch`.

use super::compiler::Compiler;
use super::lexer::Class;
use super::names::Entity;
use super::operand::Place;
use super::types::{Kind, promoted};
use crate::diagnostic::Result;
use crate::ir::Scalar::{Bool, U32};
use crate::ir::{Binary, Label, Loop, Value};

impl Compiler<'_> {
    /// Parses `{…}` in the present scope.
    pub fn statements(&mut self) -> Result<()> {
        let end = self.unit.after(self.at);
        self.expect("{")?;
        while self.peek() != "}" && !self.frame.has_returned {
            self.statement()?;
        }
        self.point_at(end - 1);
        self.at = end;
        Ok(())
    }

    /// Parses something whose names and local memory end with it.
    fn scoped(&mut self, inside: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (scope, block, locals) = (self.scope, self.frame.block, self.builder.locals());
        self.frame.block = scope;
        self.nested(inside)?;
        (self.scope, self.frame.block) = (scope, block);
        if !self.frame.keeps_locals {
            self.builder.free_locals(locals);
        }
        Ok(())
    }

    /// Parses the statement that a branch or a loop controls.
    fn body(&mut self) -> Result<()> {
        self.scoped(|c| if c.peek() == "{" { c.statements() } else { c.statement() })
    }

    fn conditional_body(&mut self) -> Result<()> {
        self.frame.conditions += 1;
        self.body()?;
        self.frame.conditions -= 1;
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        self.check_work()?;
        while matches!(self.peek(), "case" | "default") {
            self.case_label()?;
        }
        if self.peek() == "[" && self.ahead(1) == "[" {
            self.skip();
        }
        let parse: fn(&mut Self) -> Result<()> = match self.peek() {
            "{" => return self.body(),
            "}" => return Ok(()),
            ";" => |_| Ok(()),
            "if" => |c| c.scoped(Self::if_statement),
            "for" => |c| c.scoped(Self::for_statement),
            "while" => Self::while_statement,
            "do" => Self::do_statement,
            "switch" => Self::switch_statement,
            "return" => Self::return_statement,
            "break" => |c| c.leave(c.frame.break_to, "`break` must be inside a loop or a `switch`"),
            "continue" => |c| c.leave(c.frame.continue_to, "`continue` must be inside a loop"),
            "using" | "namespace" => Self::using,
            "static_assert" => Self::static_assertion,
            "else" => |c| Err(c.error("this `else` has no `if`")),
            "goto" => |c| c.unsupported("`goto`: use a loop, `break` or `return`"),
            "asm" | "__asm__" | "__asm" => |c| c.unsupported("inline PTX"),
            "try" | "throw" => |c| c.unsupported("exceptions"),
            _ if self.unit.is_word(self.at) && self.ahead(1) == ":" => |c| c.unsupported("labels and `goto`"),
            _ => return self.simple_statement(),
        };
        self.advance();
        parse(self)
    }

    /// Parses a declaration or an expression, and its `;`.
    fn simple_statement(&mut self) -> Result<()> {
        let locals = self.builder.locals();
        if self.starts_type()? {
            self.declaration()?;
        } else if self.peek() != ";" {
            self.expression()?;
            self.builder.free_locals(locals);
        }
        self.expect(";")
    }

    fn leave(&mut self, label: Option<Label>, otherwise: &str) -> Result<()> {
        let label = label.ok_or_else(|| self.error(otherwise))?;
        self.builder.jump(label);
        self.expect(";")
    }

    fn using(&mut self) -> Result<()> {
        if self.ahead(1) == "=" && self.unit.text(self.at - 1) == "using" {
            let (name, _) = (self.word()?, self.advance());
            let ty = self.type_name()?;
            self.bind_new(name, Entity::Type(ty))?;
        } else {
            self.skip_to(self.unit.find(self.at, &[";"]));
        }
        self.expect(";")
    }

    fn static_assertion(&mut self) -> Result<()> {
        let (end, span) = (self.unit.after(self.at), self.builder.span);
        self.expect("(")?;
        if self.constant()?.constant() == Some(0) {
            let reason =
                if self.unit.token(self.at + 1).class == Class::String { self.ahead(1).trim_matches('"') } else { "" };
            self.builder.span = span;
            return Err(match self.token().span.line {
                0 => self.error(reason),
                _ => self.error(format!("this assertion fails. {reason}").trim_end_matches(['.', ' '])),
            });
        }
        self.at = end;
        self.expect(";")
    }

    fn condition(&mut self) -> Result<Value> {
        let operand = if self.starts_type()? {
            self.declaration()?;
            self.innermost_variable().ok_or_else(|| self.expected("a condition"))?
        } else {
            self.expression()?
        };
        self.read_as(operand, Bool)
    }

    fn parenthesised_condition(&mut self) -> Result<Value> {
        self.expect("(")?;
        let condition = self.condition()?;
        self.expect(")")?;
        Ok(condition)
    }

    /// A chain of `else if` is a loop, so that its length is no nesting. A branch that no thread can take is not
    /// compiled, whether or not the `if` is `constexpr`.
    fn if_statement(&mut self) -> Result<()> {
        let (end, conditions) = (self.builder.label(), self.frame.conditions);
        loop {
            self.eat("constexpr");
            self.expect("(")?;
            if self.unit.text(self.unit.find(self.at, &[";"])) == ";" {
                self.simple_statement()?;
            }
            let (condition, otherwise) = (self.condition()?, self.builder.label());
            self.expect(")")?;
            if condition.constant() == Some(0) {
                self.skip_statement()?;
            } else {
                self.frame.conditions += u32::from(condition.constant().is_none());
                self.builder.jump_if(condition, false, otherwise);
                self.body()?;
                if self.peek() == "else" {
                    self.builder.jump(end);
                }
            }
            self.builder.place(otherwise);
            match self.eat("else") {
                true if condition.constant() == Some(1) => self.skip_statement()?,
                true if self.eat("if") => continue,
                true => self.body()?,
                false => {}
            }
            break;
        }
        self.frame.conditions = conditions;
        self.builder.place(end);
        Ok(())
    }

    fn skip_statement(&mut self) -> Result<()> {
        loop {
            let keyword = self.peek();
            match keyword {
                "{" => self.skip(),
                "if" | "for" | "while" | "switch" | "do" => {
                    self.at += 1 + usize::from(self.ahead(1) == "constexpr");
                    if keyword != "do" {
                        self.skip();
                    }
                    self.nested(Self::skip_statement)?;
                    if keyword == "do" || (keyword == "if" && self.eat("else")) {
                        continue;
                    }
                }
                _ => {
                    self.skip_to(self.unit.find(self.at, &[";"]));
                    self.expect(";")?;
                }
            }
            return Ok(());
        }
    }

    fn loop_body(&mut self, repeat: Loop) -> Result<()> {
        let outer = (self.frame.break_to.replace(repeat.end), self.frame.continue_to.replace(repeat.next));
        let header = self.builder.span;
        self.conditional_body()?;
        (self.frame.break_to, self.frame.continue_to) = outer;
        self.builder.span = header;
        self.builder.begin_step(repeat);
        Ok(())
    }

    fn while_statement(&mut self) -> Result<()> {
        self.scoped(|c| {
            let repeat = c.builder.begin_loop();
            let condition = c.parenthesised_condition()?;
            c.builder.jump_if(condition, false, repeat.end);
            c.loop_body(repeat)?;
            c.builder.end_loop(repeat);
            Ok(())
        })
    }

    fn do_statement(&mut self) -> Result<()> {
        let repeat = self.builder.begin_loop();
        self.loop_body(repeat)?;
        self.expect("while")?;
        let condition = self.parenthesised_condition()?;
        self.builder.jump_if(condition, false, repeat.end);
        self.builder.end_loop(repeat);
        self.expect(";")
    }

    fn for_statement(&mut self) -> Result<()> {
        let body = self.unit.after(self.at);
        self.expect("(")?;
        if self.unit.text(self.unit.find(self.at, &[";"])) != ";"
            && self.unit.text(self.unit.find(self.at, &[":"])) == ":"
        {
            return self.range_for();
        }
        self.simple_statement()?;
        let repeat = self.builder.begin_loop();
        if self.peek() != ";" {
            let condition = self.condition()?;
            self.builder.jump_if(condition, false, repeat.end);
        }
        self.expect(";")?;
        let step = std::mem::replace(&mut self.at, body);
        self.loop_body(repeat)?;
        self.visit(step, self.scope, |c| {
            if c.peek() != ")" {
                c.expression()?;
            }
            c.expect(")")
        })?;
        self.builder.end_loop(repeat);
        Ok(())
    }

    fn range_for(&mut self) -> Result<()> {
        let declarator = self.specifiers().and_then(|specifiers| self.declarator(specifiers.ty))?;
        self.expect(":")?;
        let array = self.expression()?;
        self.expect(")")?;
        let (Kind::Array(_, length @ 1..), Some(element)) = (array.ty.kind, self.pointee(array.ty)) else {
            return self.unsupported("a range-based `for` over anything but an array");
        };
        let (start, size) = (self.address(array)?, self.size_of(element)?);
        let (counter, repeat) = (self.builder.variable(Value::integer(U32, 0)), self.builder.begin_loop());
        let index = self.builder.get(counter);
        let goes_on = self.builder.binary(Binary::Less, index, Value::integer(U32, length.into()));
        self.builder.jump_if(goes_on, false, repeat.end);
        let place = Place::Memory(self.builder.offset(start, index, size));
        let variable = self.variable_from(declarator, self.operand(element, place), false)?;
        self.bind(declarator.name, Entity::Operand(variable));
        self.loop_body(repeat)?;
        let next = self.builder.binary(Binary::Add, index, Value::integer(U32, 1));
        self.builder.set(counter, next);
        self.builder.end_loop(repeat);
        Ok(())
    }

    /// Looks ahead for the labels, and tests for each before the body.
    fn switch_statement(&mut self) -> Result<()> {
        let value = self.parenthesised().and_then(|operand| self.read_integer(operand))?;
        let value = self.builder.convert(value, promoted(value.ty));
        let (end, mut cases, mut default) = (self.builder.label(), Vec::new(), None);
        let (mut at, stop) = (self.at, self.unit.after(self.at));
        while at < stop {
            match self.unit.text(at) {
                "switch" => at = self.unit.after(self.unit.after(at + 1)) - 1,
                "case" => {
                    let (label, wanted) =
                        (self.builder.label(), self.visit(at + 1, self.scope, Self::constant_integer)?);
                    let matches = self.builder.binary(Binary::Equal, value, Value::integer(value.ty, wanted));
                    self.builder.jump_if(matches, true, label);
                    cases.push((at, label));
                }
                "default" => cases.push((at, *default.insert(self.builder.label()))),
                _ => {}
            }
            (at, self.work) = (at + 1, self.work + 1);
        }
        self.builder.jump(default.unwrap_or(end));
        let outer = (self.frame.break_to.replace(end), std::mem::replace(&mut self.frame.cases, cases));
        self.conditional_body()?;
        (self.frame.break_to, self.frame.cases) = outer;
        self.builder.place(end);
        Ok(())
    }

    fn case_label(&mut self) -> Result<()> {
        let found = self.frame.cases.binary_search_by_key(&self.at, |case| case.0);
        let keyword = self.advance();
        let index = found.map_err(|_| self.error(format!("`{keyword}` must be inside the braces of a `switch`")))?;
        self.builder.place(self.frame.cases[index].1);
        if keyword == "case" {
            self.constant()?;
        }
        self.expect(":")
    }
}
