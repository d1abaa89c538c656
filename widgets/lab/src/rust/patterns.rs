//! Matches patterns, binding their names.

use super::compiler::{Compiler, Entity};
use super::inference::Head;
use super::layout::Field;
use super::places::Operand;
use super::tree::{Access, Definition, Expression, Pattern, Shape};
use crate::diagnostic::Result;
use crate::ir::Label;
use crate::syntax::counted;

/// How a pattern is being matched.
#[derive(Clone, Copy)]
struct Mode {
    /// Where to go if it does not match. With none, it must always match.
    otherwise: Option<Label>,
    /// Set once a reference has been looked through, after which names bind references too.
    borrows: Option<Access>,
}

impl<'s> Compiler<'s> {
    pub fn bind_pattern(&mut self, pattern: &'s Pattern<'s>, value: Operand, otherwise: Option<Label>) -> Result<()> {
        self.pattern(pattern, value, Mode { otherwise, borrows: None })
    }

    fn pattern(&mut self, pattern: &'s Pattern<'s>, value: Operand, mode: Mode) -> Result<()> {
        self.point_at(pattern.span);
        self.nested(|c| match (&pattern.shape, c.head(value.ty)) {
            (Shape::Anything, _) => Ok(()),
            (&Shape::Name { name, is_mutable }, _) => c.name_pattern(name, is_mutable, value, mode),
            (Shape::Reference(inner), _) => {
                c.dereference(&value).and_then(|it| c.bind_pattern(inner, it, mode.otherwise))
            }
            (_, Head::Pointer(access)) if !access.is_raw => {
                c.dereference(&value).and_then(|it| c.pattern(pattern, it, Mode { borrows: Some(access), ..mode }))
            }
            (Shape::Sequence(name, parts), _) => c.sequence_pattern(name, parts, &value, mode),
            (Shape::Fields(fields), _) => fields
                .iter()
                .try_for_each(|(name, part)| c.field(&value, name).and_then(|field| c.pattern(part, field, mode))),
            (Shape::Test(tests), _) => c.tests(tests, &value, mode),
            (Shape::Either(all), _) => c.either(all, &value, mode),
        })
    }

    /// A constant's name is a test, and any other a new variable.
    fn name_pattern(&mut self, name: &'s str, is_mutable: bool, value: Operand, mode: Mode) -> Result<()> {
        if mode.otherwise.is_some()
            && let Some(Entity::Item(index)) = self.resolve(&[name], false)
            && let Ok(Definition::Constant(..)) = self.definition(index)
        {
            let holds = self.item_value(index, None).and_then(|constant| self.binary("==", value, constant))?;
            return self.test(&holds, true, mode);
        }
        let value = if let Some(access) = mode.borrows { self.borrow(&value, access)? } else { value };
        self.declare(name, &value, is_mutable)
    }

    fn test(&mut self, truth: &Operand, wanted: bool, mode: Mode) -> Result<()> {
        let Some(otherwise) = mode.otherwise else {
            return self.fail("this pattern may not match: use `if let`, or `let … else`");
        };
        self.scalar(truth).map(|truth| self.builder.jump_if(truth, !wanted, otherwise))
    }

    fn tests(&mut self, tests: &'s [(&'s str, Expression<'s>)], value: &Operand, mode: Mode) -> Result<()> {
        for (sign, bound) in tests {
            let holds = self.value(bound).and_then(|bound| self.binary(sign, value.clone(), bound))?;
            self.test(&holds, true, mode)?;
        }
        Ok(())
    }

    fn either(&mut self, all: &'s [Pattern<'s>], value: &Operand, mode: Mode) -> Result<()> {
        let (outer, matched) = (self.scope, self.builder.label());
        for (index, pattern) in all.iter().enumerate() {
            let next = self.builder.label();
            let otherwise = if index + 1 == all.len() { mode.otherwise } else { Some(next) };
            self.pattern(pattern, value.clone(), Mode { otherwise, ..mode })?;
            if self.scope != outer {
                return self.fail("the lab does not support names in a pattern with `|`");
            }
            self.builder.jump(matched);
            self.builder.place(next);
        }
        self.builder.place(matched);
        Ok(())
    }

    /// An `Option` or a `Result` is a struct of a flag and a value.
    fn sequence_pattern(&mut self, name: &str, patterns: &'s [Pattern<'s>], value: &Operand, mode: Mode) -> Result<()> {
        let parts = match (name, self.name_of(value.ty)) {
            ("Some" | "None", "Option") | ("Ok" | "Err", "Result") => {
                let mut parts = self.unpack(value, 2)?;
                self.test(&parts.remove(0), matches!(name, "Some" | "Ok"), mode)?;
                parts
            }
            (_, own) if name == own || name.is_empty() || name == "Self" => self.unpack(value, patterns.len())?,
            _ => return self.fail(format!("a `{}` cannot match `{name}`", self.spell(value.ty))),
        };
        patterns.iter().zip(parts).try_for_each(|(pattern, part)| self.pattern(pattern, part, mode))
    }

    /// The parts of a tuple, a struct or an array, which must have this many.
    pub fn unpack(&mut self, whole: &Operand, count: usize) -> Result<Vec<Operand>> {
        let mut fields = self.fields(whole.ty)?;
        if self.head(whole.ty) == Head::Array && self.length(whole.ty) == count as u64 {
            self.measure(whole.ty)?;
            let (ty, each) = (self.inner(whole.ty), self.measure(self.inner(whole.ty))?);
            let first = |index: u32| (index * each.leaves) as usize;
            let field =
                |index| Field { name: "", ty, offset: index * each.size, leaves: first(index)..first(index + 1) };
            fields = (0..count as u32).map(field).collect();
        }
        if fields.len() != count {
            return self.fail(format!(
                "mismatched types: expected {}, found `{}`",
                counted(count, "value"),
                self.spell(whole.ty)
            ));
        }
        Ok(fields.iter().map(|field| self.part(whole, field)).collect())
    }
}
