//! Finds methods, through references and arrays as rustc does.
//!
//! The prelude has no traits. Its `impl` blocks may instead name a family of types, such as `Float` or `Slice`.

use super::compiler::{Compiler, PRELUDE};
use super::inference::{BOOL, Bound, Head, Type};
use super::places::{Operand, Place};
use super::tree::{Definition, Expression, Form, Kind, Path};
use crate::diagnostic::Result;

impl<'s> Compiler<'s> {
    /// The member of this name in an `impl` for the type. The reader's own come first.
    pub fn member(&mut self, ty: Type, name: &str) -> Result<Option<usize>> {
        self.spend(self.members.get(name).map_or(0, Vec::len))?;
        Ok(self.find_member(ty, name))
    }

    fn find_member(&self, ty: Type, name: &str) -> Option<usize> {
        self.members.get(name)?.iter().rev().copied().find(|&index| {
            let (defined, head) = (&self.definitions[index], self.head(ty));
            let is_prelude = |index: usize| self.definitions[index].scope == PRELUDE;
            let is_known = head != Head::Unknown(Bound::Any);
            match (defined.owner.map_or("", |owner| owner.names[0]), head) {
                ("", _) => false,
                ("Any", _) if is_prelude(index) => is_known && head != Head::Slice && !self.is_reference(ty),
                ("Number", _) if is_prelude(index) => is_known && (head.is_numeric() || head == BOOL),
                ("Integer", _) if is_prelude(index) => is_known && head.fits(Bound::Integer),
                ("Float", _) if is_prelude(index) => is_known && head.fits(Bound::Float),
                ("Slice", Head::Slice) => is_prelude(index),
                ("Pointer", Head::Pointer(access)) => is_prelude(index) && access.is_raw,
                ("Iterator", Head::Item(own)) => {
                    is_prelude(own) && name != "at" && self.find_member(ty, "at").is_some()
                }
                (owner, Head::Item(own)) => owner == self.name_of(ty) && is_prelude(own) >= is_prelude(index),
                (owner, _) => owner == self.name_of(ty),
            }
        })
    }

    pub fn method_call(
        &mut self,
        receiver: &'s Expression<'s>,
        name: &'s Path<'s>,
        arguments: &'s [Expression<'s>],
    ) -> Result<Operand> {
        let operand = self.expression(receiver)?;
        let root =
            receiver.root().filter(|_| matches!(receiver.kind, Kind::Path(_) | Kind::Field(..) | Kind::Index(..)));
        let (index, owner, own) = self.receiver(operand, name.name(), root)?;
        let arguments: Vec<_> = [own].into_iter().chain(self.values(arguments)?).collect();
        self.point_at(receiver.span);
        let result = self.invoke(index, name.name(), Some(owner), &name.arguments.0, &arguments)?;
        if receiver.span.is_readers() {
            self.check_call(index, name.name(), &arguments, result.ty);
        }
        Ok(result)
    }

    /// Calls a method for which the source has no expression.
    pub fn method(&mut self, receiver: Operand, name: &str, arguments: &[Operand]) -> Result<Operand> {
        let (index, owner, own) = self.receiver(receiver, name, None)?;
        self.invoke(index, name, Some(owner), &[], &[&[own], arguments].concat())
    }

    /// The method, the type that has it, and the value for its `self`. `root` names the receiver's variable.
    fn receiver(&mut self, operand: Operand, name: &str, root: Option<&str>) -> Result<(usize, Type, Operand)> {
        let (given, mut operand) = (operand.ty, self.referent(operand)?);
        let is_mutable = operand.is_mutable || (root.is_none() && matches!(operand.place, Place::Values(_)));
        if self.head(operand.ty) == Head::Array && name == "into_iter" && !self.is_reference(given) {
            let items = self.iterator(operand)?;
            return self.receiver(items, name, None);
        } else if self.member(operand.ty, name)?.is_none() {
            operand = self.as_slice(operand)?;
        }
        let found =
            self.member(operand.ty, name)?.map(|index| Result::Ok((index, self.definition(index)?))).transpose()?;
        let Some((index, Definition::Function(function))) = found else {
            return self.no_method(given, operand.ty, name);
        };
        let own = match function.parameters.first().filter(|_| function.has_self()).map(|own| &own.1.form) {
            Some(&Form::Pointer(access, _)) => {
                if access.is_mutable && !is_mutable {
                    self.check_mutable(&Operand { is_mutable, ..operand.clone() }, root)?;
                }
                self.borrow(&operand, access)?
            }
            Some(_) => self.loaded(&operand)?,
            None => return self.no_method(given, operand.ty, name),
        };
        Ok((index, operand.ty, own))
    }

    /// The names of a type's methods and constants.
    pub fn member_names(&self, ty: Type) -> impl Iterator<Item = &'s str> {
        self.members.keys().copied().filter(move |name| !name.starts_with("__") && self.find_member(ty, name).is_some())
    }

    /// `searched` is what is left of the receiver's type without its references.
    fn no_method<T>(&self, ty: Type, searched: Type, name: &str) -> Result<T> {
        let hint = match (self.head(ty), name) {
            (Head::Unknown(Bound::Any), _) => {
                return self.fail(format!("the type must be known to call `{name}`: write it out"));
            }
            (Head::Pointer(access), "len") if access.is_raw => ": a raw pointer has no length, so pass one",
            (head, "pow") if head.fits(Bound::Float) => ": use `powi` or `powf`",
            (Head::Item(_), "next" | "filter" | "take_while") => ": write a `for` loop",
            _ if self.name_of(ty) == "MaybeUninit" => ": read it with `.assume_init()` first",
            _ => "",
        };
        let error = self.builder.error(format!("the lab knows no method `{name}` for `{}`{hint}", self.spell(ty)));
        Err(error.suggesting(name, self.member_names(searched).filter(|_| hint.is_empty())))
    }

    /// What `for` goes through.
    pub fn iterator(&mut self, source: Operand) -> Result<Operand> {
        match self.head(source.ty) {
            Head::Array => self.method(source, "iter", &[]).and_then(|items| self.method(items, "copied", &[])),
            Head::Pointer(access) if !access.is_raw => {
                self.method(source, if access.is_mutable { "iter_mut" } else { "iter" }, &[])
            }
            Head::Item(own) if self.definitions[own].scope == PRELUDE && self.member(source.ty, "at")?.is_some() => {
                Ok(source)
            }
            _ => self.fail(format!("cannot loop over a `{}`: write a range, such as `0..n`", self.spell(source.ty))),
        }
    }
}
