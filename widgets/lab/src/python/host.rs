//! Follows host code far enough to learn its imports, constants and closures.
//!
//! Nothing here is an error. A name whose value cannot be worked out is marked, in case a kernel uses it.

use std::rc::Rc;

use super::compiler::{Compiler, Frame, Names, Scope, find};
use super::library::imported;
use super::object::{Closure, Object, Origin};
use super::tree::{Action, Expression, Function, Kind, Statement, assigned, walk};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::among;

/// How far calls between host functions are followed.
const CALL_DEPTH: usize = 4;

/// The result of a function, once it has returned.
type Returned<'s> = Option<Result<Object<'s>>>;

impl<'s> Compiler<'s> {
    /// Fails only if a limit is reached.
    pub fn follow(&mut self, block: &'s [Statement<'s>]) -> Result<Returned<'s>> {
        for statement in block {
            let mark = self.builder.mark();
            let outcome = self.nested(statement.span, |c| c.follow_statement(statement));
            self.builder.discard(mark);
            self.builder.span = statement.span;
            self.spend(1)?;
            match outcome {
                Ok(None) => {}
                Ok(returned) => return Ok(returned),
                Err(error) => self.give_up(statement, &error)?,
            }
        }
        Ok(None)
    }

    /// Marks every name that a statement assigns or changes as unknown.
    fn give_up(&mut self, statement: &'s Statement<'s>, reason: &Diagnostic) -> Result<()> {
        let (line, reason) = (statement.span.line, reason.message.chars().take(120).collect::<String>());
        let reason = reason.split(" that the lab").next().unwrap_or("");
        let message = format!("comes from host code on line {line} that the lab cannot work out ({reason})");
        let unknown = Object::Unusable(Rc::new(Diagnostic::general(message)));
        let mut names = assigned(std::slice::from_ref(statement));
        if let Action::Assign(targets, _) = &statement.action {
            names.extend(targets.iter().filter_map(changed));
        } else if let Action::Update(target, _) = &statement.action {
            names.extend(changed(target));
        }
        names.into_iter().try_for_each(|name| self.bind(name, unknown.clone()))
    }

    fn follow_statement(&mut self, statement: &'s Statement<'s>) -> Result<Returned<'s>> {
        match &statement.action {
            Action::Assign(targets, value) => self.assignment(targets, value)?,
            Action::Update(target, link) => self.update(target, link)?,
            Action::Return(value) => return Ok(Some(self.constant(value, self.frame.scope))),
            Action::Evaluate(call @ Expression { kind: Kind::Call(..), .. }) => self.follow_call(call)?,
            Action::Define(function) => self.define(function)?,
            Action::Import(names) => names.iter().try_for_each(|(name, path)| self.import(name, path))?,
            Action::If(conditions) => return self.follow_if(statement, conditions),
            Action::Unreadable { first_word: "except", .. } => {}
            Action::Unreadable { first_word, .. } if among(first_word, "try with finally") => {
                return statement.blocks.first().map_or(Ok(None), |block| self.follow(block));
            }
            Action::Unreadable { error, .. } => return self.follow_in_doubt(statement, error.clone()),
            Action::For(..) | Action::While(_) => {
                return self.follow_in_doubt(statement, Diagnostic::general("a loop"));
            }
            _ => {}
        }
        Ok(None)
    }

    /// A call made for its effect, which may be to define a kernel or to change an array.
    fn follow_call(&mut self, call: &'s Expression<'s>) -> Result<()> {
        if let Kind::Call(callee, _) = &call.kind
            && let Kind::Attribute(base, "fill" | "sort" | "put" | "append" | "extend") = &callee.kind
            && let Kind::Name(name) = base.kind
        {
            let reason =
                Diagnostic::general("is changed by host code that the lab does not follow: pass it as an argument");
            return self.bind(name, Object::Unusable(Rc::new(reason)));
        }
        self.expression(call).map(drop)
    }

    fn import(&mut self, name: &'s str, path: &'s str) -> Result<()> {
        if name == "*"
            && among(path, "math. numba. numba.types. numba.cuda.types. numpy.")
            && !self.starred.contains(&path)
        {
            self.starred.push(path);
        }
        self.check_type_name(path);
        self.bind(name, imported(path))
    }

    fn follow_if(&mut self, statement: &'s Statement<'s>, conditions: &'s [Expression<'s>]) -> Result<Returned<'s>> {
        for (index, block) in statement.blocks.iter().enumerate() {
            let label = self.builder.label();
            match conditions.get(index).map_or(Ok(Some(true)), |condition| self.branch(condition, false, label)) {
                Ok(Some(true)) => return self.follow(block),
                Ok(Some(false)) => {}
                Ok(None) => return self.follow_in_doubt(statement, Diagnostic::general("a condition")),
                Err(error) => return self.follow_in_doubt(statement, error),
            }
        }
        Ok(None)
    }

    /// Takes the imports and definitions from blocks that may run any number of times.
    fn follow_in_doubt(&mut self, statement: &'s Statement<'s>, reason: Diagnostic) -> Result<Returned<'s>> {
        let mut inner = Vec::new();
        statement.blocks.iter().for_each(|block| walk(block, &mut |it| inner.push(it)));
        self.spend(inner.len())?;
        self.give_up(statement, &reason)?;
        for statement in &inner {
            self.builder.span = statement.span;
            match statement.action {
                Action::Define(_) | Action::Import(_) => drop(self.follow_statement(statement)),
                Action::Assign(..) | Action::Update(..) => self.give_up(statement, &reason)?,
                _ => {}
            }
        }
        let gives_value =
            |it: &&Statement| matches!(&it.action, Action::Return(value) if !matches!(value.kind, Kind::Name("None")));
        Ok(inner.iter().any(gives_value).then_some(Err(reason)))
    }

    pub fn define(&mut self, function: &'s Function<'s>) -> Result<()> {
        let closure = Rc::new(Closure { function, scope: self.frame.scope, signature: None, origin: Origin::Host });
        self.closures.push(closure.clone());
        let mut object = Object::Function(closure);
        for decorator in function.decorators.iter().rev() {
            let (callee, arguments) = match &decorator.kind {
                Kind::Call(callee, arguments) => (&**callee, &arguments[..]),
                _ => (decorator, &[][..]),
            };
            let is_jit = |path: &str| among(path.rsplit('.').next().unwrap_or(""), "jit njit register_jitable");
            if matches!(self.expression(callee), Ok(Object::Library(path)) if is_jit(&path)) {
                // Options such as `fastmath` change nothing here, so only a signature is read.
                let count = usize::from(arguments.first().is_some_and(|first| first.name.is_empty()));
                object = match self.arguments(&arguments[..count]).and_then(|arguments| self.jit(&arguments)) {
                    Ok(Object::Signature(signature)) => self.jitted(&object, Some(signature))?,
                    Ok(_) => object,
                    Err(error) => Object::Unusable(Rc::new(error)),
                };
            }
        }
        self.builder.span = function.span;
        self.bind(function.name, object)
    }

    /// Evaluates an expression as host code in a scope.
    pub fn constant(&mut self, expression: &'s Expression<'s>, scope: usize) -> Result<Object<'s>> {
        let frame = std::mem::replace(&mut self.frame, Frame { scope, ..Frame::default() });
        let (was_host, span) = (std::mem::replace(&mut self.is_host, true), self.builder.span);
        let result = self.expression(expression);
        (self.frame, self.is_host, self.builder.span) = (frame, was_host, span);
        result
    }

    pub fn call_on_host(&mut self, closure: &Closure<'s>, arguments: Names<'s>) -> Result<Object<'s>> {
        let names = self.parameters(closure, arguments)?;
        self.run_on_host(closure, names)?.unwrap_or(Ok(Object::None))
    }

    /// Follows a function's body in a new scope.
    pub fn run_on_host(&mut self, closure: &Closure<'s>, names: Names<'s>) -> Result<Returned<'s>> {
        let (function, span) = (closure.function, self.builder.span);
        if self.calls.len() >= CALL_DEPTH || self.calls.iter().any(|open| open.span == function.span) {
            return self.fail("its calls go too deep");
        }
        self.scopes.push(Scope { parent: Some(closure.scope), names });
        let caller = std::mem::replace(&mut self.frame.scope, self.scopes.len() - 1);
        self.calls.push(function);
        let returned = self.follow(&function.body);
        self.calls.pop();
        (self.frame.scope, self.builder.span) = (caller, span);
        returned
    }

    /// What a name of the module stands for.
    pub fn global(&self, name: &str) -> Option<&Object<'s>> {
        find(&self.scopes[0].names, name)
    }
}

/// The name whose element a target is.
fn changed<'s>(mut target: &Expression<'s>) -> Option<&'s str> {
    while let Kind::Index(base, _) = &target.kind {
        target = base;
    }
    if let Kind::Name(name) = target.kind { Some(name) } else { None }
}
