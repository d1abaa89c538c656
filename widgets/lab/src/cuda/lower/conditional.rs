//! The operator `?:`.

use super::{Category, Operand, Place};
use crate::cuda::compiler::{Compiler, node_of};
use crate::cuda::meaning::{Kind, Type};
use crate::cuda::tree::Expression;
use crate::diagnostic::Result;

impl<'t> Compiler<'t> {
    /// The type of the result depends on both arms, so they are first compiled for their types alone.
    pub(super) fn conditional(&mut self, parts: &'t [Expression<'t>; 3]) -> Result<Operand> {
        let (span, condition) = (self.builder.span, self.expression(&parts[0])?);
        let condition = self.read_truth(condition)?;
        let first = self.unevaluated(|c| c.expression(&parts[1]).and_then(|arm| c.single_function(arm)))?;
        let second = self.unevaluated(|c| c.expression(&parts[2]).and_then(|arm| c.single_function(arm)))?;
        self.point_at(span);
        let is_lvalue = first.ty.kind == second.ty.kind
            && [first, second].iter().all(|arm| {
                arm.category == Category::Lvalue && !matches!(arm.place, Place::Text(_) | Place::Function(_))
            });
        let ty = match is_lvalue {
            true => first.ty.qualified(second.ty.is_const, second.ty.is_volatile),
            false => self.common_type(first, second)?,
        };
        if self.code.is_unevaluated {
            return Ok(if is_lvalue { self.stand_in(ty).named() } else { self.stand_in(ty) });
        }
        if let Some(bits) = condition.constant() {
            let chosen = self.expression(&parts[if bits != 0 { 1 } else { 2 }])?;
            return if is_lvalue { Ok(chosen.with_type(ty)) } else { self.cast(chosen, ty) };
        }
        // It chooses between addresses if its arms are objects, or if an earlier attempt found it used as a variable.
        let chooses_address = is_lvalue && (ty.register().is_none() || self.changes(node_of(parts)));
        let held = if chooses_address { self.pointer_to(ty)? } else { ty };
        let result = if ty.is_void() { self.void() } else { self.result_place(held)? };
        let (branch, end) = (self.builder.begin_if(condition), self.builder.label());
        self.arm(&parts[1], result, chooses_address)?;
        self.builder.jump(end);
        self.builder.end_if(branch);
        self.arm(&parts[2], result, chooses_address)?;
        self.builder.place(end);
        match ty.register() {
            _ if chooses_address => self.dereference(result),
            Some(_) if is_lvalue => self
                .read(result)
                .map(|value| self.operand(ty, Place::Unassigned(value, node_of(parts)), Category::Lvalue)),
            Some(_) => self.settle(result),
            None => self.own(result).map(|()| result),
        }
    }

    fn arm(&mut self, written: &'t Expression<'t>, result: Operand, chooses_address: bool) -> Result<()> {
        self.with_cleanups(|c| match c.expression(written)? {
            // An arm that throws has no value.
            operand if operand.ty.is_void() || result.ty.is_void() => Ok(()),
            operand if chooses_address => c.address_of(operand).and_then(|address| c.write(result, address)),
            operand if result.ty.is_record() => c.initialise(result, operand),
            operand => c.cast(operand, result.ty).and_then(|value| c.write(result, value)),
        })
    }

    fn common_type(&mut self, a: Operand, b: Operand) -> Result<Type> {
        let (first, second) = (self.decayed(a.ty)?, self.decayed(b.ty)?);
        if let Some((a, b)) = first.number().zip(second.number()).filter(|_| first != second) {
            return Ok(a.common(b).into());
        }
        if let (Some(a), Some(b)) = (self.pointee(first), self.pointee(second))
            && a.kind == b.kind
        {
            return self.pointer_to(a.qualified(b.is_const, b.is_volatile));
        }
        match (first.kind, second.kind) {
            (Kind::Void, _) => Ok(second),
            (_, Kind::Void) => Ok(first),
            (a, b) if a == b => Ok(first),
            _ if first.number().is_none() && !a.is_null() && self.fit(b, first, true)?.is_some() => Ok(first),
            _ if self.fit(a, second, true)?.is_some() => Ok(second),
            _ if self.fit(b, first, true)?.is_some() => Ok(first),
            _ => Err(self.error(format!(
                "`?:` cannot give both {} and {}",
                self.described(first),
                self.described(second)
            ))),
        }
    }
}
