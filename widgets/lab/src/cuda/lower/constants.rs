//! Constant expressions. Their code is written as usual, with every call inlined, and then run and dropped.

use super::{Operand, Place};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Kind, Type};
use crate::cuda::tree::{Expression, StaticAssert};
use crate::diagnostic::{Diagnostic, Result};

impl<'t> Compiler<'t> {
    pub fn not_constant(&self) -> Diagnostic {
        self.error("this must be a constant").with_hint("use a number, a macro, a `constexpr` or a template parameter")
    }

    /// Writes code that is to be run now.
    pub(super) fn folding<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let was = (
            std::mem::replace(&mut self.code.is_folding, true),
            std::mem::replace(&mut self.code.is_unevaluated, false),
        );
        let result = step(self);
        (self.code.is_folding, self.code.is_unevaluated) = was;
        result
    }

    /// The value that some code gives, if it is a constant. The code is dropped either way.
    pub(super) fn fold(&mut self, step: impl FnOnce(&mut Self) -> Result<Operand>) -> Result<Option<Operand>> {
        let start = self.checkpoint();
        let folded = self.folding(|c| {
            let operand = step(c).and_then(|operand| c.as_built_in(operand)).and_then(|operand| c.settle(operand))?;
            if let Place::Function(_) = operand.place {
                return Ok(Some(operand));
            }
            let value = c.read(operand)?;
            Ok(c.builder.evaluate(start.mark, value).map(|value| c.value(operand.ty, value)))
        });
        self.go_back(start);
        folded
    }

    /// The value of an expression that must be known when compiling.
    pub fn constant(&mut self, expression: &'t Expression<'t>) -> Result<Operand> {
        let folded = self.fold(|c| c.expression(expression))?;
        folded.ok_or_else(|| {
            self.point_at(expression.start());
            self.not_constant()
        })
    }

    pub fn constant_integer(&mut self, expression: &'t Expression<'t>) -> Result<i64> {
        let value = self.constant(expression)?;
        Ok(self.read_integer(value)?.1.constant().unwrap_or(0) as i64)
    }

    /// The value that a constant of a type gets from some code, if that is a constant. Errors are left for later.
    pub(super) fn try_constant(
        &mut self,
        ty: Type,
        value: impl FnOnce(&mut Self) -> Result<Operand>,
    ) -> Option<Operand> {
        let folded = self.attempt(|c| {
            c.fold(|c| {
                let operand = value(c)?;
                let ty = c.deduce_auto(ty, operand.ty, false)?;
                if ty.is_record() || matches!(ty.kind, Kind::Overloads(_)) {
                    Err(c.not_constant())
                } else {
                    c.convert(operand, ty)
                }
            })
        });
        folded.ok().flatten().map(|operand| operand.with_type(operand.ty.const_if(true)).named())
    }

    pub fn static_assertion(&mut self, assertion: &'t StaticAssert<'t>) -> Result<()> {
        if self.constant(&assertion.condition)?.constant() != Some(0) {
            return Ok(());
        }
        self.point_at(assertion.span);
        Err(match (assertion.span.line, &*assertion.reason) {
            (_, "") => self.error("this assertion fails"),
            (0, reason) => self.error(reason),
            (_, reason) => self.error(format!("this assertion fails. {reason}")),
        })
    }
}
