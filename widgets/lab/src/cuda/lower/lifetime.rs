//! When objects end: the destructors that run at the end of a statement or a block, and on the way out of one.

use std::ops::Range;

use super::{Operand, Place, Side};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Kind, Type};
use crate::cuda::tree::{Body, DESTRUCTOR};
use crate::diagnostic::Result;
use crate::ir::Mark;

#[derive(Clone, Copy)]
pub enum Cleanup {
    Destroy(Operand),
    /// The memory of an array whose length is not a constant.
    Free(Operand),
    /// The object has been moved elsewhere.
    Nothing,
}

/// A point in the code, to which the compiler can go back.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub mark: Mark,
    locals: u64,
    cleanups: usize,
}

impl<'t> Compiler<'t> {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { mark: self.builder.mark(), locals: self.builder.locals(), cleanups: self.code.cleanups.len() }
    }

    /// Drops all the code and objects since a checkpoint.
    pub fn go_back(&mut self, start: Checkpoint) {
        self.builder.discard(start.mark);
        self.builder.free_locals(start.locals);
        self.code.cleanups.truncate(start.cleanups);
    }

    /// Has an object destroyed when the present statement or block ends.
    pub(super) fn own(&mut self, object: Operand) -> Result<()> {
        if self.layout_says(object.ty, |layout| layout.needs_destruction)? {
            self.code.cleanups.push(Cleanup::Destroy(object));
        }
        Ok(())
    }

    /// The place among the present function's cleanups of the one that destroys an object.
    pub(super) fn owner_of(&self, object: Operand) -> Option<usize> {
        let destroys = |cleanup: &Cleanup| matches!(cleanup, Cleanup::Destroy(known) if known.place == object.place && known.ty.kind == object.ty.kind);
        self.code.cleanups.iter().rposition(destroys).filter(|&index| index >= self.code.frame.cleanups)
    }

    /// Says that a temporary has been handed on, and is no longer to be destroyed here.
    pub(super) fn disown(&mut self, object: Operand) {
        if let Some(index) = self.owner_of(object) {
            self.code.cleanups[index] = Cleanup::Nothing;
        }
    }

    /// A temporary object, which `fill` initialises.
    pub(super) fn make(&mut self, ty: Type, fill: impl FnOnce(&mut Self, Operand) -> Result<()>) -> Result<Operand> {
        let object = if ty.register().is_some() { self.result_place(ty)? } else { self.temporary(ty)? };
        fill(self, object)?;
        self.own(object)?;
        if ty.register().is_some() { self.settle(object) } else { Ok(object) }
    }

    /// Writes the cleanups that a jump passes: all but the oldest `kept`.
    pub(super) fn clean_up_to(&mut self, kept: usize) -> Result<()> {
        self.clean_up(kept..self.code.cleanups.len())
    }

    /// Destroys some temporaries now, though younger objects live on.
    pub(super) fn end_temporaries(&mut self, cleanups: Range<usize>) -> Result<()> {
        self.clean_up(cleanups.clone())?;
        self.code.cleanups.drain(cleanups);
        Ok(())
    }

    fn clean_up(&mut self, cleanups: Range<usize>) -> Result<()> {
        for index in cleanups.rev() {
            match self.code.cleanups[index] {
                Cleanup::Destroy(object) => self.nested(|c| c.destroy(object))?,
                Cleanup::Free(pointer) => drop(self.call_library("free", &[pointer])?),
                Cleanup::Nothing => self.charge(1)?,
            }
        }
        Ok(())
    }

    /// Compiles something whose objects are destroyed when it ends.
    pub(super) fn with_cleanups<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let kept = self.code.cleanups.len();
        let result = inside(self)?;
        if !self.code.frame.has_returned {
            self.clean_up_to(kept)?;
        }
        self.code.cleanups.truncate(kept);
        Ok(result)
    }

    /// Like [`with_cleanups`](Self::with_cleanups), where their memory can be used again too.
    pub(super) fn with_temporaries<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let locals = self.builder.locals();
        let result = self.with_cleanups(inside)?;
        if !self.code.frame.keeps_locals {
            self.builder.free_locals(locals);
        }
        Ok(result)
    }

    /// Runs an object's destructor, and then those of its parts.
    pub(super) fn destroy(&mut self, object: Operand) -> Result<()> {
        if !self.layout_says(object.ty, |layout| layout.needs_destruction)? {
            return Ok(());
        }
        let object = object.with_type(object.ty.unqualified()).named();
        let Kind::Record(record) = object.ty.kind else {
            return self.for_each_element(object, true, &mut |c, element, _| c.destroy(element));
        };
        for item in self.own_functions(record, DESTRUCTOR)? {
            let destructor = self.instance_for_call(item, None, &[])?;
            if !matches!(self.instance(destructor).source.body, Body::Defaulted) {
                self.invoke_directly(destructor, Some(object), &[])?;
            }
        }
        let is_union = self.known.records[record as usize].source.is_some_and(|source| source.is_union);
        for field in self.layout(record)?.parts.iter().rev().filter(|_| !is_union) {
            let part = self.part(object, field.ty, field.offset)?;
            self.nested(|c| c.destroy(part))?;
        }
        Ok(())
    }

    /// Marks a kernel's fresh local memory as holding nothing yet.
    pub(super) fn forget(&mut self, object: Operand, name: &str) -> Result<()> {
        if let (Place::Memory(pointer), Side::Device, false) =
            (object.place, self.code.side, self.layout_says(object.ty, |layout| layout.is_empty)?)
        {
            let size = self.size_of(object.ty)?;
            self.builder.forget(pointer, size, name);
        }
        Ok(())
    }
}
