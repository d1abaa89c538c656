//! Inlines the body of a function, a constructor or a lambda, and compiles its `return` statements.

use super::calls::Signature;
use super::compiler::Compiler;
use super::index::{self, CONSTRUCTOR, CONVERSION, Declaration, Sort};
use super::names::{Entity, Scope};
use super::operand::{Operand, Place};
use super::types::{Kind, Type};
use crate::diagnostic::Result;
use crate::ir::Scalar::U64;
use crate::ir::{Label, Value};
use crate::limits;
use crate::report::FaultKind;

/// The calls to itself that a function may have once they are inlined. Past that, it is given fewer levels.
const RECURSIVE_CALLS: usize = 600;
/// The nesting that is kept for the body of the innermost recursive call.
const RESERVED_NESTING: u32 = 24;

/// The function that is being compiled.
pub struct Frame {
    /// Which function it is, with its template arguments.
    pub instance: usize,
    /// The scope in which the present block began.
    pub block: Scope,
    pub break_to: Option<Label>,
    pub continue_to: Option<Label>,
    /// The labels of the present `switch`, by the places of their keywords.
    pub cases: Vec<(usize, Label)>,
    /// The branches and loops around the present statement.
    pub conditions: u32,
    /// Whether every thread has returned, so that the rest need not be compiled.
    pub has_returned: bool,
    /// Whether a struct that it returns is among its own local memory, which must then not be reused.
    pub keeps_locals: bool,
    returns: Type,
    /// Where `return` goes. The kernel itself has no such place.
    end: Option<Label>,
    /// Where `return` leaves its value, or the address if that is a reference.
    result: Option<Operand>,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            instance: usize::MAX,
            block: Scope::FILE,
            break_to: None,
            continue_to: None,
            cases: Vec::new(),
            conditions: 0,
            has_returned: false,
            keeps_locals: false,
            returns: Kind::Void.into(),
            end: None,
            result: None,
        }
    }
}

impl<'t> Compiler<'t> {
    pub fn return_type(&mut self, signature: &Signature<'t>) -> Result<Type> {
        let declaration = &signature.declaration;
        let arrow = self.unit.find(signature.open, &["->", "{"]);
        let start = match declaration.name {
            CONSTRUCTOR => return Ok(Kind::Void.into()),
            CONVERSION => declaration.at + 1,
            _ if self.unit.text(arrow) == "->" => arrow + 1,
            "" => return Ok(Kind::Auto.into()),
            _ => declaration.start,
        };
        self.visit(start, signature.scope, |c| {
            if c.peek() == "decltype" {
                return Ok(Kind::Auto.into());
            }
            let base = c.specifiers()?.ty;
            c.indirections(base)
        })
    }

    pub fn inline(
        &mut self,
        signature: &Signature<'t>,
        this: Option<Operand>,
        arguments: &[Operand],
    ) -> Result<Operand> {
        let (returns, instance) = (self.return_type(signature)?, self.instance(signature));
        let is_auto = self.deduce_auto(returns, Kind::Void.into())? != returns;
        let is_too_deep = self.is_too_deep(instance, signature.open);
        if is_too_deep {
            let message =
                format!("calls `{}` more deeply than the lab can follow: use a loop", signature.declaration.name);
            self.builder.fail(FaultKind::Limit, &message);
        }
        if (self.is_unevaluated || is_too_deep) && !is_auto {
            return self.stand_in(returns);
        }
        let result = if returns.is_record() { Some(self.temporary(returns)?) } else { None };
        let (end, locals) = (self.builder.label(), self.builder.locals());
        let keeps_locals = is_auto || self.referent(returns).is_some();
        let callee = Frame { instance, returns, end: Some(end), result, keeps_locals, ..Frame::default() };
        let caller = std::mem::replace(&mut self.frame, callee);
        let was = std::mem::replace(&mut self.is_unevaluated, false);
        self.calls.push(instance);
        let outcome = self.visit(signature.open, signature.scope, |c| c.function_body(signature, this, arguments));
        self.calls.pop();
        self.is_unevaluated = was;
        let Frame { returns, result, has_returned, .. } = std::mem::replace(&mut self.frame, caller);
        outcome?;
        self.builder.place(end);
        if !keeps_locals {
            self.builder.free_locals(locals);
        }
        let Some(result) = result else {
            if is_auto || returns.kind == Kind::Void {
                return Ok(self.void());
            }
            return Err(self.error(format!(
                "`{}` must return a `{}`",
                signature.declaration.name,
                self.spell(returns)
            )));
        };
        let result = match self.referent(returns) {
            Some(_) if has_returned => result,
            Some(referent) => Operand { ty: referent, place: Place::Memory(self.read(result)?), ..result },
            None => self.settle(result)?,
        };
        Ok(self.operand(result.ty, result.place))
    }

    /// Numbers a function with its template arguments.
    pub fn instance(&mut self, signature: &Signature) -> usize {
        let key = (signature.open, signature.outer, signature.arguments.clone());
        self.work += self.instances.len() as u64;
        self.instances.iter().position(|known| *known == key).unwrap_or_else(|| {
            self.instances.push(key);
            self.instances.len() - 1
        })
    }

    /// Recursion is inlined to a fixed depth, below which a call is a fault.
    fn is_too_deep(&mut self, instance: usize, function: usize) -> bool {
        let level = self.calls.iter().filter(|&&call| call == instance).count();
        if level == 0 {
            return false;
        }
        self.recursive_calls.push(function);
        self.work += self.recursive_calls.len() as u64 / 4;
        let calls = self.recursive_calls.iter().filter(|&&call| call == function).count();
        let levels = self.lessons.levels.iter().rfind(|it| it.0 == function).map_or(limits::RECURSION, |it| it.1);
        if calls == RECURSIVE_CALLS && levels > 0 {
            self.lessons.levels.push((function, levels * 3 / 4));
        }
        level >= levels || calls >= RECURSIVE_CALLS || self.depth + RESERVED_NESTING > limits::NESTING
    }

    /// An operand of a type, for a call that is never made.
    fn stand_in(&mut self, ty: Type) -> Result<Operand> {
        Ok(match (ty.register(), self.referent(ty)) {
            (Some(scalar), _) => self.operand(ty, Place::Value(Value::from_bits(scalar, 0))),
            _ if ty.kind == Kind::Void => self.void(),
            (_, referent) => self.operand(referent.unwrap_or(ty), Place::Memory(Value::from_bits(U64, 0))),
        })
    }

    pub fn bind_this(&mut self, object: Operand) -> Result<()> {
        let this = self.address_of(Operand { ty: object.ty.kind.into(), ..object })?;
        self.bind("this", Entity::Operand(this));
        Ok(())
    }

    fn function_body(&mut self, signature: &Signature<'t>, this: Option<Operand>, arguments: &[Operand]) -> Result<()> {
        if let Some(object) = this {
            self.bind_this(object)?;
        }
        self.frame.block = self.scope;
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let argument = match (arguments.get(index), parameter.default) {
                (Some(&argument), _) => argument,
                (None, default) => self.visit(default.unwrap_or(signature.open), signature.scope, Self::assignment)?,
            };
            let variable = self.variable_from(parameter.declarator, argument, true)?;
            self.bind(parameter.declarator.name, Entity::Operand(variable));
        }
        if let (CONSTRUCTOR, Some(object)) = (signature.declaration.name, this) {
            self.initialise_members(object, self.unit.find(signature.open, &[":", "{"]))?;
        }
        self.at = index::body(self.unit, signature.open).unwrap_or(signature.open);
        self.statements()
    }

    pub fn return_statement(&mut self) -> Result<()> {
        let value = match self.peek() {
            ";" => self.void(),
            "{" => self.constructed(self.frame.returns)?,
            _ => self.expression()?,
        };
        self.expect(";")?;
        let returns = self.deduce_auto(self.frame.returns, value.ty)?;
        if (returns.kind == Kind::Void) != (value.ty.kind == Kind::Void) {
            return Err(self.error(format!("this function returns `{}`", self.spell(returns))));
        }
        let value = self.convert(value, returns)?;
        self.frame.returns = returns;
        // The only return hands its value over as it is, so that a constant stays one.
        if self.frame.conditions == 0 && self.frame.result.is_none() && self.frame.end.is_some() {
            self.frame.has_returned = true;
            self.frame.result = (returns.kind != Kind::Void).then_some(value);
            return Ok(());
        }
        if returns.kind != Kind::Void {
            self.leave_result(value)?;
        }
        match self.frame.end {
            Some(end) => self.builder.jump(end),
            None => self.builder.exit(),
        }
        Ok(())
    }

    fn leave_result(&mut self, mut value: Operand) -> Result<()> {
        if self.referent(self.frame.returns).is_some() {
            value = self.address(value).map(|pointer| self.number(pointer))?;
        }
        let result = match self.frame.result {
            Some(result) => result,
            None => self.result_place(value.ty)?,
        };
        self.frame.result = Some(result);
        self.write(result, value)
    }

    /// A place for a value that one of several paths gives.
    pub fn result_place(&mut self, ty: Type) -> Result<Operand> {
        let Some(scalar) = ty.register() else { return self.temporary(ty) };
        let variable = self.builder.result_variable(scalar);
        Ok(self.operand(ty, Place::Register(variable, usize::MAX)))
    }

    /// Parses a lambda. What it captures by value is copied now.
    pub fn lambda(&mut self) -> Result<Operand> {
        let (captures, open) = (self.at + 1..self.unit.after(self.at) - 1, self.unit.after(self.at));
        self.advance();
        let body = index::body(self.unit, open).ok_or_else(|| self.error("expected an expression, but found `[`"))?;
        if captures.clone().any(|at| self.unit.text(at) == "=" && at > captures.start) {
            return self.unsupported("captures with initialisers");
        }
        let (outer, end, mut seen) = (self.scope, self.unit.after(body), Vec::new());
        for at in (body..end).filter(|&at| self.unit.is_word(at)) {
            let name = self.unit.text(at);
            let listed = captures.clone().find(|&at| self.unit.text(at) == name);
            let is_copied = listed.map_or(self.unit.text(captures.start) == "=", |at| self.unit.text(at - 1) != "&");
            self.work += (captures.len() + seen.len()) as u64;
            self.check_work()?;
            if is_copied
                && !seen.contains(&name)
                && let Some(Entity::Operand(original)) = self.local(name)
                && !self.is_static(original)
            {
                let copy = self.copy_of(name, at, original)?;
                self.bind(name, Entity::Operand(copy));
                seen.push(name);
            }
        }
        self.deferred.push((open, std::mem::replace(&mut self.scope, outer)));
        self.skip_to(end);
        Ok(self.operand(Kind::Lambda(self.deferred.len() as u32 - 1), Place::Nowhere))
    }

    pub fn call_lambda(&mut self, lambda: u32, arguments: &[Operand]) -> Result<Operand> {
        let (open, scope) = self.deferred[lambda as usize];
        let parameters =
            if self.unit.text(open) == "(" { self.visit(open, scope, |c| c.parameters(false))? } else { Vec::new() };
        let declaration =
            Declaration { name: "", sort: Sort::Function(open), namespace: "", template: None, start: open, at: open };
        let signature = Signature { declaration, open, outer: scope, scope, arguments: Vec::new(), parameters };
        match self.fit(&signature, arguments, true)? {
            Some(_) => self.inline(&signature, None, arguments),
            None => Err(self.error("the lambda cannot be called with these arguments")),
        }
    }
}
