//! Compiles the statements of a kernel or a device function, other than loops.

use std::rc::Rc;

use super::compiler::Compiler;
use super::joins::Edge;
use super::object::{Array, Closure, Object, Origin};
use super::tree::{Action, Expression, Kind, Link, Statement, walk};
use crate::diagnostic::{Result, add_warning};
use crate::ir::NoteKind;
use crate::report::FaultKind;
use crate::syntax::counted;

impl<'s> Compiler<'s> {
    pub fn block(&mut self, block: &'s [Statement<'s>]) -> Result<()> {
        for statement in block {
            if let Action::Unreadable { error, .. } = &statement.action {
                return Err(error.clone());
            } else if !self.frame.has_left {
                self.nested(statement.span, |c| c.statement(statement))?;
            }
        }
        self.note(NoteKind::Parting);
        Ok(())
    }

    fn statement(&mut self, statement: &'s Statement<'s>) -> Result<()> {
        self.note(NoteKind::Statement);
        match &statement.action {
            Action::If(conditions) => self.conditional(conditions, &statement.blocks),
            Action::While(_) | Action::For(..) => self.repeat(statement),
            action => self.simple(action),
        }
    }

    fn simple(&mut self, action: &'s Action<'s>) -> Result<()> {
        match action {
            Action::Evaluate(expression) => self.effect(expression),
            Action::Assign(targets, value) => self.assignment(targets, value),
            Action::Update(target, link) => self.update(target, link),
            Action::Return(value) => self.give(value),
            Action::Break | Action::Continue => self.leave_loop(matches!(action, Action::Break)),
            Action::Assert(condition) => {
                let end = self.builder.label();
                self.branch(condition, true, end)?;
                self.builder.fail(FaultKind::Assertion, "fails this assertion");
                self.builder.place(end);
                Ok(())
            }
            Action::Raise => {
                self.builder.fail(FaultKind::Assertion, "raises this exception");
                self.frame.has_left = true;
                Ok(())
            }
            Action::Define(function) => {
                let closure = Closure { function, scope: self.frame.scope, signature: None, origin: Origin::Inner };
                self.bind(function.name, Object::Function(Rc::new(closure)))
            }
            Action::Import(_) => self.fail("a kernel cannot import: move this to the top of the file"),
            _ => Ok(()),
        }
    }

    /// An expression whose value is dropped.
    fn effect(&mut self, expression: &'s Expression<'s>) -> Result<()> {
        match self.expression(expression)? {
            Object::Library(path) => self.fail(format!("this does nothing: to call it, write `{path}()`")),
            _ => Ok(()),
        }
    }

    fn give(&mut self, value: &'s Expression<'s>) -> Result<()> {
        let result = self.expression(value)?;
        if self.calls.len() > 1 {
            self.builder.excuse();
            let edge = Edge::giving(self.depart()?.label, result);
            self.frame.returns.push(edge);
        } else if result == Object::None {
            self.builder.exit();
            self.frame.has_left = true;
        } else {
            return self.fail("a kernel cannot return a value: write it to an array");
        }
        Ok(())
    }

    fn leave_loop(&mut self, is_break: bool) -> Result<()> {
        let edge = self.depart()?;
        match self.frame.loops.last_mut() {
            Some(exits) if is_break => exits.breaks.push(edge),
            Some(exits) => exits.continues.push(edge),
            None => return self.fail(format!("`{}` is outside any loop", if is_break { "break" } else { "continue" })),
        }
        Ok(())
    }

    fn conditional(&mut self, conditions: &'s [Expression<'s>], blocks: &'s [Vec<Statement<'s>>]) -> Result<()> {
        let mut edges = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            if let Some(condition) = conditions.get(index).filter(|_| index > 0 && self.builder.wants_notes()) {
                self.builder.span = condition.span;
                self.note(NoteKind::Statement);
            }
            let otherwise = self.builder.label();
            let known = conditions.get(index).map_or(Ok(Some(true)), |it| self.branch(it, false, otherwise))?;
            let skip = self.edge(otherwise)?;
            if known != Some(false) {
                self.block(block)?;
            } else {
                self.pass_over(block)?;
            }
            match known {
                Some(true) => {
                    blocks[index + 1..].iter().try_for_each(|block| self.pass_over(block))?;
                    break;
                }
                Some(false) => self.builder.place(otherwise),
                None if index + 1 == blocks.len() => edges.push(skip),
                None => {
                    if !self.frame.has_left {
                        edges.push(self.depart()?);
                    }
                    self.join(vec![skip])?;
                }
            }
        }
        self.join(edges)
    }

    /// Numba drops a branch that is never taken without looking up its names or types, but Python must still read it.
    fn pass_over(&mut self, block: &'s [Statement<'s>]) -> Result<()> {
        let mut steps = 0;
        walk(block, &mut |statement| {
            steps += 1;
            if let Action::Unreadable { error, .. } = &statement.action {
                let message = format!("this never runs, but the lab cannot read it: {}", error.message);
                add_warning(&mut self.warnings, error.clone().with_message(message));
            }
        });
        self.spend(steps)
    }

    pub fn assignment(&mut self, targets: &'s [Expression<'s>], value: &'s Expression<'s>) -> Result<()> {
        self.target = if let Kind::Name(name) = targets[0].kind { name } else { "array" };
        let object = self.expression(value)?;
        if let Object::Library(path) = &object
            && let Some(error) = self.unknown_member(path).filter(|_| !self.is_host)
        {
            return Err(error);
        }
        targets.iter().try_for_each(|target| self.assign(target, object.clone()))
    }

    pub fn assign(&mut self, target: &'s Expression<'s>, mut object: Object<'s>) -> Result<()> {
        self.builder.span = target.span;
        match &target.kind {
            Kind::Name("True" | "False" | "None") => self.fail("a constant cannot be assigned"),
            Kind::Name(name) => {
                if let Object::Array(array) = &mut object {
                    Rc::make_mut(array).view.name = name.chars().take(100).collect();
                }
                self.bind(name, object)
            }
            Kind::Tuple(targets) | Kind::List(targets) => {
                let items = self.unpack(&object, targets.len())?;
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item))
            }
            Kind::Index(base, index) => {
                let (base, index) = (self.expression(base)?, self.expression(index)?);
                self.builder.span = target.span;
                let place = self.select(&*self.array(&base)?, &index)?;
                self.check_whole_index(&place, &index, &object)?;
                self.store(&place, &object)
            }
            _ => self.fail("only a name, an element of an array or a tuple of those can be assigned"),
        }
    }

    /// Too few indices name a row, which is more often a flat index by mistake than meant.
    fn check_whole_index(&mut self, place: &Array, index: &Object<'s>, stored: &Object<'s>) -> Result<()> {
        if place.strides.is_empty() || index.items().iter().any(|item| matches!(item, Object::Slice(_))) {
            return Ok(());
        }
        let problem =
            self.builder.error(format!("this names a whole row of `{}`", place.view.name)).with_hint(place.advice());
        match stored {
            Object::Array(_) => return Err(problem),
            Object::Tuple(_) => {}
            _ => add_warning(&mut self.warnings, problem),
        }
        Ok(())
    }

    fn unpack(&mut self, object: &Object<'s>, count: usize) -> Result<Vec<Object<'s>>> {
        match object {
            Object::Tuple(items) if items.len() == count => Ok(items.to_vec()),
            Object::Array(array) if array.view.shape[0].constant().is_none_or(|length| length == count as u64) => {
                (0..count).map(|index| self.subscript(object, &Object::Literal(index as i128))).collect()
            }
            _ => self.fail(format!("cannot unpack {} into {}", object.describe(), counted(count, "name"))),
        }
    }

    pub fn update(&mut self, target: &'s Expression<'s>, link: &'s Link<'s>) -> Result<()> {
        let Kind::Index(base, index) = &target.kind else {
            let old = self.expression(target)?;
            let new = self.link(&old, link, self.is_host)?;
            return self.assign(target, new);
        };
        let (base, index) = (self.expression(base)?, self.expression(index)?);
        self.builder.span = target.span;
        let place = self.select(&*self.array(&base)?, &index)?;
        let old = self.load(place.clone());
        let new = self.link(&old, link, false)?;
        self.builder.span = target.span;
        self.store(&place, &new)
    }
}
