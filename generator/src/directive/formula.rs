//! An expression in a directive's option, whose errors point into the chapter.

use warpbook_model::notation::expr::{Expr, ExprError, Scope, Value};
use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::text::Text;

pub(super) struct Formula {
    source: Text,
    expr: Expr,
}

impl Formula {
    /// Parses `part`, a slice of `whole`.
    pub fn new(whole: &Text, part: &str) -> Result<Self, Problem> {
        let source = whole.part(part);
        let expr = Expr::parse(&source).map_err(|error| locate(&source, error))?;
        Ok(Self { source, expr })
    }

    pub fn names(&self) -> Vec<&str> {
        self.expr.names()
    }

    pub fn value(&self, scope: &dyn Scope) -> Result<Value, Problem> {
        self.expr.evaluate(scope).map_err(|error| locate(&self.source, error))
    }

    pub fn holds(&self, scope: &dyn Scope) -> Result<bool, Problem> {
        self.expr.number(scope).map(|number| number != 0.0).map_err(|error| locate(&self.source, error))
    }
}

fn locate(source: &Text, error: ExprError) -> Problem {
    Diagnostic::error(error.message).near(source.pos(error.span.start))
}
