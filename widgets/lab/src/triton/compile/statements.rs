//! A kernel's statements, and the notes that the debugger reads at each.

use super::object::Object;
use super::{Compiler, LIBRARY};
use crate::diagnostic::Result;
use crate::python::tree::{Action, Expression, Kind, Statement};
use crate::syntax::counted;
use crate::triton::kernel::{Note, Op, Route, Value};

/// A statement takes more of the stack than an expression, and so counts for more levels of nesting.
const EXTRA_LEVELS: u32 = 2;

impl<'s> Compiler<'s> {
    /// Says whether every path through it returns.
    pub fn block(&mut self, block: &'s [Statement<'s>]) -> Result<bool> {
        for statement in block {
            self.go_to(statement.span);
            self.enter()?;
            self.nesting += EXTRA_LEVELS;
            let outcome = self.statement(statement);
            self.nesting -= EXTRA_LEVELS;
            if self.leave(outcome)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn statement(&mut self, statement: &'s Statement<'s>) -> Result<bool> {
        if matches!(&statement.action, Action::Evaluate(Expression { kind: Kind::Text(_), .. })) {
            return Ok(false);
        }
        // A `while` loop makes a stop for each test of its condition.
        if !matches!(statement.action, Action::While(_)) {
            self.note(Some(statement))?;
        }
        match &statement.action {
            Action::Pass => {}
            Action::Assign(..) | Action::Declare(..) | Action::Update(..) => self.assignment(statement)?,
            Action::Evaluate(value) => {
                if matches!(self.expression(value)?, Object::Window(window) if window.route == Route::BlockPointer) {
                    return self.fail_with(
                        "this makes a block pointer and drops it",
                        "assign it, as in `p = tl.advance(p, …)`",
                    );
                }
            }
            Action::Return(value) => return self.leave_function(value).map(|()| true),
            Action::Assert(condition) => {
                let condition = self.expression(condition)?;
                self.go_to(statement.span);
                self.assert(&condition, &Object::None, "fails this assertion".into())?;
            }
            Action::If(conditions) => return self.conditional(conditions, &statement.blocks),
            Action::For(..) | Action::While(_) if !statement.blocks[1].is_empty() => {
                return self.fail("a loop in Triton has no `else`");
            }
            Action::For(target, range) => return self.for_loop(target, range, &statement.blocks[0]),
            Action::While(condition) => self.while_loop(statement, condition)?,
            Action::Break | Action::Continue => {
                return self.fail_with(
                    "Triton has no `break` or `continue`",
                    "use an `if` around the rest, or a `while` with a condition",
                );
            }
            Action::Raise => {
                return self.fail_with("a kernel cannot use `raise`", "use `tl.static_assert` or `tl.device_assert`");
            }
            Action::Define(_) | Action::Import(_) => {
                return self.fail("a kernel cannot define a function or import: do it outside");
            }
            Action::Unreadable { error, .. } => return self.fail_as_parsed(error),
        }
        Ok(false)
    }

    pub fn assignment(&mut self, statement: &'s Statement<'s>) -> Result<()> {
        match &statement.action {
            Action::Assign(targets, value) => {
                if targets.len() > 1 {
                    self.warn("an assignment with several `=`", "give each name a line of its own");
                }
                let object = self.expression(value).and_then(|object| self.settle(object))?;
                targets.iter().try_for_each(|target| self.assign(target, object.clone()))
            }
            Action::Update(target, link) => {
                let object =
                    self.expression(target).and_then(|left| self.link(&left, link)).and_then(|it| self.settle(it))?;
                self.assign(target, object)
            }
            Action::Declare(name, annotation, value) => {
                let object = self.expression(value)?;
                let object = if self.is_constexpr(annotation) { object } else { self.settle(object)? };
                self.bind(name, object);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn is_constexpr(&mut self, annotation: &'s Expression<'s>) -> bool {
        match annotation.kind {
            Kind::Text(text) => text.contains("constexpr"),
            _ => self.decorator_path(annotation).is_some_and(|path| path.ends_with("constexpr")),
        }
    }

    /// In a kernel, a number that is assigned or returned becomes a scalar of the run, with a type of its own.
    pub fn settle(&mut self, object: Object<'s>) -> Result<Object<'s>> {
        match &object {
            _ if self.frame.is_host => Ok(object),
            Object::Tuple(items) => {
                let items = items.list.iter().map(|item| self.settle(item.clone())).collect::<Result<_>>()?;
                self.tuple(items)
            }
            _ if object.is_number() => self.value(&object).map(Object::Tile),
            _ => Ok(object),
        }
    }

    pub fn assign(&mut self, target: &'s Expression<'s>, object: Object<'s>) -> Result<()> {
        self.go_to(target.span);
        match &target.kind {
            Kind::Name(name) => self.bind(name, object),
            Kind::Tuple(targets) | Kind::List(targets) => {
                let items = self.elements(&object)?;
                if items.len() != targets.len() {
                    return self.fail(format!(
                        "this has {} for {}",
                        counted(targets.len(), "name"),
                        counted(items.len(), "value")
                    ));
                }
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item))?;
            }
            Kind::Index(..) if !self.frame.is_host => {
                return self.fail_with(
                    "Triton cannot assign to an element",
                    "write to memory with `tl.store(pointer + offsets, values)`, or make a new tile with `tl.where`",
                );
            }
            _ => return self.fail("the lab can assign only to names"),
        }
        Ok(())
    }

    fn leave_function(&mut self, value: &'s Expression<'s>) -> Result<()> {
        if self.frame.loops > 0 {
            return self.fail_with(
                "Triton cannot return from inside a loop",
                "use an `if` around the rest of the loop's body",
            );
        }
        let object = self.expression(value).and_then(|object| self.settle(object))?;
        if self.frame.depth == 1 && !object.is_none() {
            return self.fail_with("a kernel cannot return a value", "write it to memory with `tl.store`");
        }
        if self.frame.branches == 0 && self.frame.exit.is_none() {
            self.frame.result = Some(object);
            return Ok(());
        }
        let (result, exit) = match (self.frame.result.take(), self.frame.exit) {
            (Some(result), Some(exit)) => (result, exit),
            _ => (self.fresh(&object)?, self.label()),
        };
        if !self.is_alike(&result, &object) {
            return self.fail(format!(
                "this returns {}, but an earlier `return` gives {}",
                self.describe(&object),
                self.describe(&result)
            ));
        }
        self.copy(&[(result.clone(), object)]);
        self.mark(Op::Jump(exit));
        (self.frame.result, self.frame.exit) = (Some(result), Some(exit));
        Ok(())
    }

    /// Marks a place at which the debugger can stop, with the variables that it shows: before a statement, or else at
    /// the kernel's end.
    pub fn note(&mut self, statement: Option<&Statement>) -> Result<()> {
        const STEPS_PER_VARIABLE: usize = 16;
        if !self.source.is_debugged || self.file() == LIBRARY {
            return Ok(());
        }
        let mut names: Vec<_> = self.scopes[self.frame.scope].names.iter().collect();
        names.sort_by_key(|(_, binding)| binding.order);
        let (last_line, is_end) = (statement.map_or(0, |it| it.last_line), statement.is_none());
        let (function, mut values) = (self.frame.function.into(), Vec::new());
        let mut note = Note { function, last_line, is_end, variables: Vec::new() };
        for (name, binding) in names {
            self.note_variable((*name).into(), &binding.object, &mut note, &mut values);
        }
        self.spend(STEPS_PER_VARIABLE * note.variables.len())?;
        self.emit(Op::Statement(Box::new(note)), &values, &[]);
        Ok(())
    }

    fn note_variable(&self, name: String, object: &Object<'s>, note: &mut Note, values: &mut Vec<Value>) {
        let start = values.len();
        object.values(values);
        match object {
            Object::Unknown(_) => {}
            _ if values.len() == start => note.variables.push((name, Some(self.show(object)))),
            Object::Tuple(items) => {
                values.truncate(start);
                for (index, item) in items.list.iter().enumerate() {
                    self.note_variable(format!("{name}[{index}]"), item, note, values);
                }
            }
            Object::Window(window) => {
                note.variables.push((format!("{name}.base"), None));
                for axis in 0..window.block.len() {
                    note.variables
                        .extend(["shape", "strides", "offsets"].map(|part| (format!("{name}.{part}[{axis}]"), None)));
                }
            }
            _ => note.variables.push((name, None)),
        }
    }
}
