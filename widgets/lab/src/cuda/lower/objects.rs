//! What a class does when it is made, copied or assigned: its own functions, or those that C++ supplies.

use super::{Category, Operand};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, Field, InstanceId, Kind, Overloads, Receiver, RecordId, Wanted};
use crate::cuda::tree::{Body, Initialiser, Name};
use crate::diagnostic::Result;

impl<'t> Compiler<'t> {
    /// As no initialiser does: only constructors and the defaults of fields have any effect.
    pub(super) fn initialise_by_default(&mut self, target: Operand) -> Result<()> {
        if !self.layout_says(target.ty, |layout| layout.needs_construction)? {
            return Ok(());
        }
        let Some(record) = target.ty.record() else {
            return self.for_each_element(target, false, &mut |c, element, _| c.initialise_by_default(element));
        };
        match self.constructor(record, &[], true, true)? {
            Some(constructor) => self.run_constructor(constructor, target, &[]),
            None => {
                if !self.own_functions(record, crate::cuda::tree::CONSTRUCTOR)?.is_empty() {
                    self.warn(
                        &format!("{} has no constructor that takes no arguments", self.described(target.ty)),
                        "give it arguments",
                    );
                }
                self.initialise_members(target, record, &[], None)
            }
        }
    }

    pub(super) fn run_constructor(
        &mut self,
        constructor: InstanceId,
        target: Operand,
        arguments: &[Operand],
    ) -> Result<()> {
        let (target, instance) = (target.with_type(target.ty.unqualified()).named(), self.instance(constructor));
        let (Some(record), Some(owner)) = (target.ty.record(), instance.receiver) else { return Ok(()) };
        let definition = self.definition(constructor)?;
        match (&self.instance(definition).source.body, arguments) {
            (Body::Defaulted, &[source]) if owner == record => {
                self.convert(source, target.ty).and_then(|source| self.copy_parts(target, source, false))
            }
            (Body::Defaulted, _) if owner == record || arguments.is_empty() => {
                self.initialise_members(target, record, &[], None)
            }
            _ if owner == record => self.invoke_directly(constructor, Some(target), arguments).map(drop),
            _ => {
                // The constructor is inherited, so it makes only the base.
                let base = self.rebind(target, Kind::Record(owner).into())?;
                self.nested(|c| c.run_constructor(constructor, base, arguments))?;
                let made = self.path_to_base(record, owner)?.and_then(|path| path.first().copied());
                self.initialise_members(target, record, &[], made)
            }
        }
    }

    /// Initialises an object from another of its class. A temporary is taken over as it is, as if made in place.
    pub(super) fn copy_object(&mut self, target: Operand, source: Operand) -> Result<()> {
        if source.category == Category::Temporary {
            self.disown(source);
            return self.write(target, source);
        }
        let copies = self.layout_says(target.ty, |layout| layout.needs_copying)?;
        match target
            .ty
            .record()
            .filter(|_| copies)
            .map(|record| self.constructor(record, &[source], true, false))
            .transpose()?
            .flatten()
        {
            Some(constructor) => self.run_constructor(constructor, target, &[source]),
            None => self.copy_parts(target, source, false),
        }
    }

    /// Assigns one object of a class to another.
    pub(super) fn assign_object(&mut self, target: Operand, source: Operand) -> Result<()> {
        if let Some(record) = target.ty.record() {
            let set =
                Overloads { name: "=", items: self.own_functions(record, "=")?, explicit: None, sees_builtins: false };
            let candidates = self.candidates(&set, Receiver::Object(target), &[source], false)?.0;
            if let Some(best) = self.best(candidates) {
                return self.invoke(best.instance, Some(target), &[source]).map(drop);
            }
        }
        self.copy_parts(target, source, true)
    }

    /// The copy or the assignment that C++ supplies: of the bytes, or else of each part in turn.
    pub(super) fn copy_parts(&mut self, target: Operand, source: Operand, is_assignment: bool) -> Result<()> {
        if !self.layout_says(target.ty, |layout| layout.needs_copying)? {
            return self.write(target, source);
        }
        let category = source.category.of_part();
        let copy = |c: &mut Self, to: Operand, from: Operand| match to.ty.kind {
            Kind::Record(_) if is_assignment => c.nested(|c| c.assign_object(to, from)),
            Kind::Record(_) => c.nested(|c| c.copy_object(to, from)),
            Kind::Array(..) => c.nested(|c| c.copy_parts(to, from, is_assignment)),
            _ if to.ty.is_reference() => c.write(
                to.with_type(crate::cuda::number::Number::Long.into()),
                from.with_type(crate::cuda::number::Number::Long.into()),
            ),
            _ => c.write(to, from),
        };
        let Some(record) = target.ty.record() else {
            let start = self.address(source)?;
            return self.for_each_element(target, false, &mut |c, element, index| {
                let size = c.size_of(element.ty)?;
                let pointer = c.builder.offset(start, index, size);
                copy(c, element, Operand { category, ..c.at(pointer, element.ty.const_if(source.ty.is_const)) })
            });
        };
        for field in &self.layout(record)?.parts {
            let to = self.part(target.named(), field.ty, field.offset)?;
            let from = self.part(source, field.ty.const_if(source.ty.is_const), field.offset)?;
            copy(self, to, from)?;
        }
        if is_assignment { Ok(()) } else { self.set_virtual_table(target, record) }
    }

    /// Initialises the parts of an object from a constructor's list, and the others by their defaults. The base `made`
    /// has been seen to already.
    pub(super) fn initialise_members(
        &mut self,
        object: Operand,
        record: RecordId,
        listed: &'t [(Name<'t>, Initialiser<'t>)],
        made: Option<RecordId>,
    ) -> Result<()> {
        let mut targets = Vec::new();
        for (name, initialiser) in listed {
            let target = self.listed_target(record, name)?;
            if target.ty.record() == Some(record) && target.is_base() {
                return self.with_cleanups(|c| c.initialise_declared(object, initialiser));
            }
            targets.push((target, name.last.span, initialiser));
        }
        let layout = self.layout(record)?;
        let bases = layout.parts.iter().take_while(|part| part.is_base()).count();
        for (index, field) in layout.parts.iter().enumerate() {
            if index == bases {
                self.set_virtual_table(object, record)?;
            }
            self.charge(targets.len())?;
            // The fields of an unnamed union may be listed in place of the union.
            let size = self.size_of(field.ty)?;
            let is_inside = |target: &Field| {
                field.name.is_empty()
                    && !field.is_base()
                    && !target.is_base()
                    && (field.offset..field.offset + size).contains(&target.offset)
            };
            let is_wanted = |target: &Field| (target.name == field.name && target.ty == field.ty) || is_inside(target);
            let wanted: Vec<_> = targets.iter().filter(|target| is_wanted(&target.0)).collect();
            if wanted.is_empty() && !field.is_alternative && !(field.is_base() && field.ty.record() == made) {
                self.with_cleanups(|c| c.initialise_field(object, field, false))?;
            }
            for &(target, span, initialiser) in wanted {
                let part = self.part(object, target.ty, if field.is_base() { field.offset } else { target.offset })?;
                self.with_cleanups(|c| c.initialise_declared(Operand { span, ..part }, initialiser))?;
            }
        }
        if bases == layout.parts.len() { self.set_virtual_table(object, record) } else { Ok(()) }
    }

    /// The field or the class that a constructor's list names.
    fn listed_target(&mut self, record: RecordId, name: &'t Name<'t>) -> Result<Field<'t>> {
        self.point_at(name.last.span);
        if let Some(field) = name.as_word().map(|word| self.field_named(record, word)).transpose()?.flatten() {
            return Ok(field);
        }
        let ty =
            self.resolve(name, Wanted::Type).and_then(|entity| self.as_type(entity, name.last.text))?.unqualified();
        match ty.record() {
            Some(class) if class == record || self.bases_of(record).contains(&class) => {
                Ok(Field { name: "", ty, offset: 0, source: None, is_alternative: false })
            }
            _ => Err(self.error(format!("`{}` is neither a field nor a direct base of this class", name.last.text))),
        }
    }

    /// Gives a field its default value. Without one, it becomes zero only if `zeroes` says so.
    pub(super) fn initialise_field(&mut self, object: Operand, field: &Field<'t>, zeroes: bool) -> Result<()> {
        let part = self.part(object, field.ty, field.offset)?;
        let default =
            field.source.map(|source| &source.initialiser).filter(|default| !matches!(default, Initialiser::None));
        match default.zip(object.ty.record()) {
            Some((default, record)) => {
                let table = self.members_of(record)?;
                self.visit(self.known.tables[table].scope, |c| {
                    let this = c.address_of(object.with_type(object.ty.unqualified()))?;
                    c.bind("this", Entity::Value(this));
                    c.initialise_declared(part, default)
                })
            }
            None if zeroes => self.nested(|c| c.initialise_as_empty(part)),
            None => self.nested(|c| c.initialise_by_default(part)),
        }
    }
}
