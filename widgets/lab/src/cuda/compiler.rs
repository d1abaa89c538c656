//! The state that `meaning` and `lower` share, with its errors, warnings and limits.

use std::collections::HashSet;

use super::lower::{Code, Placements};
use super::meaning::{Meanings, Scope};
use crate::diagnostic::{self, Diagnostic, Result};
use crate::ir::Builder;
use crate::limits;
use crate::source::Span;

pub struct Compiler<'t> {
    pub builder: Builder<'t>,
    /// The names, types and templates that have been worked out so far.
    pub known: Meanings<'t>,
    /// The code that is being written.
    pub code: Code<'t>,
    /// Where names are looked up.
    pub scope: Scope,
    pub placements: Placements,
    /// The headers named in quotation marks that were not found.
    pub missing_headers: &'t [String],
    pub warnings: Vec<Diagnostic>,
    /// Set when an error says that valid code is beyond the lab, rather than that the code is wrong.
    pub met_unsupported: bool,
    /// The parts of the tree that have been checked although they never run, by address.
    pub checked: HashSet<usize>,
    pub depth: u32,
    /// Grows with all that is done, so that it bounds the time that compiling takes.
    pub work: u64,
}

/// Identifies a node of the tree.
pub fn node_of<T>(node: &T) -> usize {
    std::ptr::from_ref(node) as usize
}

impl<'t> Compiler<'t> {
    pub fn new(builder: Builder<'t>, code: Code<'t>, missing_headers: &'t [String]) -> Self {
        Self {
            builder,
            known: Meanings::default(),
            code,
            scope: Scope::GLOBAL,
            placements: Placements::default(),
            missing_headers,
            warnings: Vec::new(),
            met_unsupported: false,
            checked: HashSet::new(),
            depth: 0,
            work: 0,
        }
    }

    /// Gives this place to the errors and instructions to come. The library's code keeps the place of its caller.
    pub fn point_at(&mut self, span: Span) {
        if span.is_readers() {
            self.builder.span = span;
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.builder.span, message)
    }

    pub fn unsupported(&mut self, what: &str) -> Diagnostic {
        self.met_unsupported = true;
        self.error(format!("the lab does not support {what}"))
    }

    /// Says that nvcc would refuse something that the lab runs all the same.
    pub fn warn(&mut self, problem: &str, hint: &str) {
        if !self.code.frame.is_built_in {
            self.add_warning(self.error(format!("nvcc refuses this: {problem}")).with_hint(hint));
        }
    }

    pub fn add_warning(&mut self, warning: Diagnostic) {
        diagnostic::add_warning(&mut self.warnings, warning);
    }

    /// Takes one step of recursion, if the limits allow.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = match self.builder.enter().and_then(|()| self.charge(16)) {
            Ok(()) => step(self),
            Err(error) => Err(error),
        };
        self.builder.leave();
        self.depth -= 1;
        result
    }

    /// Counts some work, and fails once there has been too much.
    pub fn charge(&mut self, work: usize) -> Result<()> {
        self.work += work as u64;
        if self.work > limits::COMPILER_STEPS {
            return Err(self
                .error("the code takes too long to compile")
                .with_hint("use fewer templates, calls and macros"));
        }
        Ok(())
    }

    /// Works on a part of the tree that belongs to another scope, and comes back.
    pub fn visit<T>(&mut self, scope: Scope, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let saved = (std::mem::replace(&mut self.scope, scope), self.builder.span);
        let result = self.nested(step);
        (self.scope, self.builder.span) = saved;
        result
    }

    /// Compiles something for its type alone, and keeps none of its code.
    pub fn unevaluated<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (start, was) = (self.checkpoint(), std::mem::replace(&mut self.code.is_unevaluated, true));
        let result = step(self);
        self.code.is_unevaluated = was;
        self.go_back(start);
        result
    }

    /// Tries something whose failure is no error, as when a template turns out not to fit.
    pub fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (start, warnings, scope, span) = (self.checkpoint(), self.warnings.len(), self.scope, self.builder.span);
        let result = step(self);
        if result.is_err() {
            self.go_back(start);
            self.warnings.truncate(warnings);
            (self.scope, self.builder.span) = (scope, span);
        }
        result
    }
}
