//! Reaching into things: `.`, `->`, `[]` and `this`.

use super::expressions::coordinates;
use super::{Category, Operand};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, ItemId, Kind, RecordId, Type, Wanted};
use crate::cuda::tree::{Expression, Form, Name};
use crate::diagnostic::Result;
use crate::ir::Scalar::U64;
use crate::source::Span;

impl<'t> Compiler<'t> {
    pub(super) fn this(&mut self) -> Result<Operand> {
        match self.find_word("this")? {
            Some(entity) => self.entity_operand(entity, "this"),
            None => Err(self.error("there is no `this` outside a class's own functions")),
        }
    }

    /// The class in which an item is declared, if any. A friend counts too.
    pub(super) fn class_of(&self, item: ItemId) -> Option<RecordId> {
        self.known.tables[self.known.items[item].table].record()
    }

    /// The object that a member of a class belongs to when none is written.
    pub(super) fn implicit_object(&mut self, record: RecordId, member: &str) -> Result<Operand> {
        let this = self.find_word("this")?.map(|entity| self.entity_operand(entity, "this")).transpose()?;
        let object = this.map(|this| self.dereference(this)).transpose()?;
        match object.and_then(|object| object.ty.record().zip(Some(object))) {
            Some((class, object)) if self.path_to_base(class, record)?.is_some() => Ok(object),
            _ if self.code.is_unevaluated => Ok(self.stand_in(Kind::Record(record).into()).named()),
            _ => Err(self.error(format!("`{member}` belongs to an object, and there is none here"))),
        }
    }

    /// What a pointer points to.
    pub(super) fn dereference(&mut self, pointer: Operand) -> Result<Operand> {
        let pointer = self.as_built_in(pointer)?;
        if self.function_type(pointer.ty).is_some() {
            return Ok(pointer);
        }
        let Some(ty) = self.pointee(pointer.ty).filter(|ty| !ty.is_void()) else {
            return Err(
                self.error(format!("expected a pointer to something, but this is {}", self.described(pointer.ty)))
            );
        };
        self.read(pointer).map(|address| self.at(address, ty))
    }

    /// A field of a class, in an object of that class or of one that derives from it.
    pub(super) fn field(&mut self, object: Operand, record: RecordId, name: &str) -> Result<Operand> {
        let class = Type { kind: Kind::Record(record), ..object.ty };
        let (object, field) = (self.rebind(object, class)?, self.field_named(record, name)?);
        let field = field.ok_or_else(|| self.no_member(class, name))?;
        let is_mutable = field.source.is_some_and(|source| source.specifiers.is_mutable);
        let part =
            self.part(object, field.ty.qualified(class.is_const && !is_mutable, class.is_volatile), field.offset)?;
        self.through_reference(part)
    }

    /// What a field refers to, if it is a reference.
    pub(super) fn through_reference(&mut self, field: Operand) -> Result<Operand> {
        let Some(referent) = self.referent(field.ty) else { return Ok(field) };
        let pointer = self.address(field).map(|address| self.builder.load(address, U64))?;
        Ok(Operand { reference: Some(field.ty), ..self.at(pointer, referent) })
    }

    /// The object before `.` or `->`.
    pub(super) fn object_of(&mut self, written: &'t Expression<'t>, is_arrow: bool, span: Span) -> Result<Operand> {
        let mut object = self.expression(written)?;
        self.point_at(span);
        if !is_arrow {
            return Ok(object);
        }
        while let Some(next) = self.overloaded("->", &[object])? {
            self.charge(1 << 16)?;
            object = next;
        }
        match object.ty.is_record() {
            true => Err(self
                .error(format!("this is {}, and no pointer", self.described(object.ty)))
                .with_hint("use `.` in place of `->`")),
            false => self.dereference(object),
        }
    }

    /// What a name stands for among the members of an object.
    pub(super) fn member_entity(&mut self, object: Operand, name: &'t Name<'t>) -> Result<Entity> {
        let text = name.last.text;
        if !object.ty.is_record() {
            let error = self.error(format!("{} has no member `{text}`", self.described(object.ty)));
            return Err(if self.pointee(object.ty).is_some_and(Type::is_record) {
                error.with_hint("use `->` in place of `.`")
            } else {
                error
            });
        }
        if name.is_qualified() {
            return self.resolve(name, Wanted::Any);
        }
        let found = self.member_named(Entity::Type(object.ty), text)?;
        found.ok_or_else(|| self.no_member(object.ty, text)).and_then(|entity| self.apply_arguments(entity, &name.last))
    }

    pub(super) fn member(
        &mut self,
        written: &'t Expression<'t>,
        is_arrow: bool,
        name: &'t Name<'t>,
    ) -> Result<Operand> {
        // `threadIdx.x` is a register, and needs no struct.
        if let Form::Name(vector) = &written.form
            && let Some(special) = vector.as_word().and_then(coordinates)
            && let Some(axis) = ["x", "y", "z"].iter().position(|&axis| name.as_word() == Some(axis))
            && self.find(vector, Wanted::Any)?.is_none()
        {
            return self.coordinate(vector.last.text, special(axis));
        }
        let object = self.object_of(written, is_arrow, name.last.span)?;
        let entity = self.member_entity(object, name)?;
        self.member_operand(object, entity, name.last.text)
    }

    pub(super) fn member_operand(&mut self, object: Operand, entity: Entity, name: &'t str) -> Result<Operand> {
        match entity {
            Entity::Field(record) => self.field(object, record, name),
            _ => self.entity_operand(entity, name),
        }
    }

    pub(super) fn subscript(&mut self, [base, index]: &'t [Expression<'t>; 2], span: Span) -> Result<Operand> {
        let base = self.expression(base)?;
        let is_part_of_temporary = base.ty.is_array() && base.category != Category::Lvalue;
        let (base, index) = (self.settle(base)?, self.expression(index)?);
        self.point_at(span);
        if let Some(result) = self.overloaded("[]", &[base, index])? {
            return Ok(result);
        }
        let base = self.as_built_in(base)?;
        let (base, index) = if self.pointee(index.ty).is_some() && self.pointee(base.ty).is_none() {
            (index, base)
        } else {
            (base, index)
        };
        let Some(element) = self.pointee(base.ty) else {
            return Err(self.error(format!("{} cannot be indexed", self.described(base.ty))));
        };
        let (start, index, size) = (self.read(base)?, self.read_integer(index)?.1, self.size_of(element)?);
        let pointer = self.builder.offset(start, index, size);
        let category = if is_part_of_temporary { Category::Expiring } else { Category::Lvalue };
        Ok(Operand { category, ..self.at(pointer, element) })
    }
}
