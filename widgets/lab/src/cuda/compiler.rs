//! The compiler's state, and its cursor over the tokens.
//!
//! There is no syntax tree. The compiler writes instructions as it parses, and inlines a call by moving the cursor
//! to the function's tokens. A template is then just a function or struct that is parsed with some names bound.

use super::index::Unit;
use super::inline::Frame;
use super::lexer::{Class, Token};
use super::names::{Binding, Overloads, Resolved, Scope};
use super::operand::Operand;
use super::records::Record;
use super::templates::TemplateArgument;
use super::types::Type;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Builder;
use crate::launch::Argument;
use crate::limits;

/// What one attempt to compile a kernel has learnt for the next. Variables go by the place of their names.
#[derive(Clone, Default, PartialEq)]
pub struct Lessons {
    /// Variables whose address is taken, so that they cannot be registers.
    pub in_memory: Vec<usize>,
    /// Parameters and results of `?:` that are assigned, so that they cannot be mere values.
    pub assigned: Vec<usize>,
    /// Recursive functions that made too much code, with the levels that each may have.
    pub levels: Vec<(usize, usize)>,
}

pub struct Compiler<'t> {
    pub unit: &'t Unit<'t>,
    pub builder: Builder<'t>,
    /// The next token.
    pub at: usize,
    pub scope: Scope,
    pub frame: Frame,
    pub bindings: Vec<Binding<'t>>,
    pub resolved: Vec<Resolved>,
    /// The types that other types point to or hold, each with its depth.
    pub types: Vec<(Type, u32)>,
    pub records: Vec<Record<'t>>,
    /// The place and the scope of each lambda's parameters, and of each list that waits for its type.
    pub deferred: Vec<(usize, Scope)>,
    /// The functions that have been used as values.
    pub functions: Vec<Overloads<'t>>,
    /// Each function that has been inlined: its place, its struct's scope and its template arguments.
    pub instances: Vec<(usize, Scope, Vec<TemplateArgument>)>,
    /// The instances that are being inlined.
    pub calls: Vec<usize>,
    /// The function of each recursive call that has been inlined.
    pub recursive_calls: Vec<usize>,
    /// The static and shared variables of functions, by instance and place.
    pub statics: Vec<((usize, usize), Operand)>,
    pub lessons: Lessons,
    /// Whether only the type of the present expression is wanted.
    pub is_unevaluated: bool,
    /// Whether a `>` would end the present expression.
    pub is_in_angles: bool,
    pub depth: u32,
    /// Tokens read and names compared, which bound the time that compiling takes.
    pub work: u64,
}

impl<'t> Compiler<'t> {
    pub fn new(unit: &'t Unit<'t>, arguments: &'t [Argument]) -> Self {
        Self {
            unit,
            builder: Builder::new(arguments),
            at: 0,
            scope: Scope::FILE,
            frame: Frame::default(),
            bindings: Vec::new(),
            resolved: Vec::new(),
            types: Vec::new(),
            records: Vec::new(),
            deferred: Vec::new(),
            functions: Vec::new(),
            instances: Vec::new(),
            calls: Vec::new(),
            recursive_calls: Vec::new(),
            statics: Vec::new(),
            lessons: Lessons::default(),
            is_unevaluated: false,
            is_in_angles: false,
            depth: 0,
            work: 0,
        }
    }

    pub fn token(&self) -> &'t Token<'t> {
        self.unit.token(self.at)
    }

    pub fn peek(&self) -> &'t str {
        self.unit.text(self.at)
    }

    pub fn ahead(&self, distance: usize) -> &'t str {
        self.unit.text(self.at + distance)
    }

    /// Passes a token, whose position errors and instructions then take. Built-in code keeps its caller's.
    pub fn advance(&mut self) -> &'t str {
        let token = self.token();
        self.point_at(self.at);
        self.at += usize::from(token.class != Class::End);
        self.work += 8 + token.text.len() as u64 / 4;
        &token.text
    }

    pub fn point_at(&mut self, at: usize) {
        let span = self.unit.token(at).span;
        if span.line != 0 {
            self.builder.span = span;
        }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek() == text && !self.advance().is_empty()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        // What is missing at the end of a line is reported there, and not on the next.
        let (last, error) = (self.unit.token(self.at.wrapping_sub(1)), self.expected(&format!("`{text}`")));
        let is_earlier = (1..self.token().span.line).contains(&last.span.line);
        Err(if is_earlier { Diagnostic::at(last.span, format!("expected `{text}` after this")) } else { error })
    }

    pub fn word(&mut self) -> Result<&'t str> {
        if self.unit.is_word(self.at) { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    /// Passes a token and all that it brackets.
    pub fn skip(&mut self) {
        self.at = self.unit.after(self.at);
        self.work += 1;
    }

    /// Goes on to a place that was found by looking through the tokens.
    pub fn skip_to(&mut self, at: usize) {
        self.work += at.abs_diff(self.at) as u64;
        self.at = at;
    }

    /// An error at the last token. Messages say "a" before a type, which this mends where it should be "an".
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        let mut message = message.into();
        for start in ["`int", "`unsigned", "`auto"] {
            message = format!(" {message}").replace(&format!(" a {start}"), &format!(" an {start}")).split_off(1);
        }
        self.builder.error(message)
    }

    pub fn expected(&mut self, what: &str) -> Diagnostic {
        self.point_at(self.at);
        match self.peek() {
            "" => self.error(format!("expected {what}, but the text ends")),
            found => self.error(format!("expected {what}, but found `{found}`")),
        }
    }

    pub fn unsupported<T>(&self, what: &str) -> Result<T> {
        Err(self.error(format!("the lab does not support {what}")))
    }

    /// Takes one step of recursion, if the limits allow.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = match self.builder.enter().and_then(|()| self.check_work()) {
            Ok(()) => step(self),
            Err(error) => Err(error),
        };
        self.builder.leave();
        self.depth -= 1;
        result
    }

    pub fn check_work(&self) -> Result<()> {
        if self.work > limits::COMPILER_STEPS {
            return Err(self.error("the kernel takes too long to compile: use fewer templates, calls and macros"));
        }
        Ok(())
    }

    /// Parses from another place, in another scope, and comes back.
    pub fn visit<T>(&mut self, at: usize, scope: Scope, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let saved = (self.at, self.scope, self.is_in_angles, self.builder.span);
        (self.at, self.scope, self.is_in_angles) = (at, scope, false);
        let result = self.nested(step);
        (self.at, self.scope, self.is_in_angles, self.builder.span) = saved;
        result
    }

    /// Parses something for its type alone, and keeps none of its code.
    pub fn unevaluated<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (mark, locals) = (self.builder.mark(), self.builder.locals());
        let was = std::mem::replace(&mut self.is_unevaluated, true);
        let result = self.nested(step);
        self.is_unevaluated = was;
        self.builder.discard(mark);
        self.builder.free_locals(locals);
        result
    }
}
