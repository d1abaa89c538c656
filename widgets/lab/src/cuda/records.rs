//! Structs, classes, unions and CUDA's vector types: their layout and their members.

use super::compiler::Compiler;
use super::index::{Declaration, Sort};
use super::names::{Entity, Named, Scope};
use super::operand::{Operand, Place};
use super::templates::TemplateArgument;
use super::types::{Kind, Type};
use crate::diagnostic::Result;
use crate::ir::{Element, Scalar};

/// The most numbers that one element of a buffer may hold.
const ELEMENT_FIELDS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Field<'t> {
    pub name: &'t str,
    pub ty: Type,
    pub offset: u32,
    /// The place of its default initialiser.
    pub default: Option<usize>,
    /// Whether it overlays an earlier field, as in a union.
    pub is_alternative: bool,
}

pub struct Record<'t> {
    pub name: &'t str,
    /// The place of its `{` and the scope around it, which tell it from any other.
    key: (usize, Scope),
    /// The scope of its members' declarations.
    pub scope: Scope,
    /// The place of its template's name, and the arguments.
    pub instance: Option<(usize, Vec<TemplateArgument>)>,
    members: Vec<Declaration<'t>>,
    is_union: bool,
    /// These three are known once it is complete.
    pub fields: Vec<Field<'t>>,
    size: Option<u32>,
    align: u32,
}

impl<'t> Compiler<'t> {
    fn add_record(&mut self, name: &'t str, key: (usize, Scope)) -> (Type, &mut Record<'t>) {
        let (index, scope, members, fields) = (self.records.len(), Scope::FILE, Vec::new(), Vec::new());
        self.records.push(Record {
            name,
            key,
            scope,
            instance: None,
            members,
            is_union: false,
            fields,
            size: None,
            align: 1,
        });
        (Kind::Record(index as u32).into(), &mut self.records[index])
    }

    fn known_record(&mut self, key: (usize, Scope)) -> Option<Type> {
        self.work += self.records.len() as u64;
        self.records.iter().position(|record| record.key == key).map(|index| Kind::Record(index as u32).into())
    }

    /// A vector type such as `float4`.
    pub fn vector(&mut self, name: &'t str, element: Scalar, count: u32) -> Type {
        let key = (usize::MAX - 8 * element as usize - count as usize, Scope::FILE);
        self.known_record(key).unwrap_or_else(|| {
            let (ty, record) = self.add_record(name, key);
            for (index, name) in (0..count).zip(["x", "y", "z", "w"]) {
                let offset = index * element.size();
                record.fields.push(Field { name, ty: element.into(), offset, default: None, is_alternative: false });
            }
            record.size = Some(count * element.size());
            record.align = if count == 3 { element.size() } else { (count * element.size()).min(16) };
            ty
        })
    }

    /// Parses `struct Name` or a whole definition. The members are parsed when they are needed.
    pub fn record_specifier(&mut self, home: Option<Scope>) -> Result<Type> {
        let (is_union, align) = (self.advance() == "union", self.attributes()?);
        let start = self.at;
        let name = if self.unit.is_word(start) { self.advance() } else { "" };
        if self.peek() == "<" {
            self.skip_to(self.unit.after_angles(self.at).unwrap_or(self.at));
        }
        self.eat("final");
        match self.peek() {
            "{" => {}
            ":" => return self.unsupported("inheritance"),
            _ => {
                self.at = start;
                return self.existing_type();
            }
        }
        let (open, outer) = (self.at, self.scope);
        self.skip_to(self.unit.after(open));
        let (align, key) = (align.max(self.attributes()?), (open, home.unwrap_or(outer)));
        let ty = self.known_record(key).unwrap_or_else(|| {
            let (index, members) = (self.records.len(), self.unit.members(open, name));
            let (ty, record) = self.add_record(if name.is_empty() { "struct" } else { name }, key);
            (record.members, record.is_union, record.align) = (members, is_union, align);
            self.bind(name, Entity::Type(ty));
            self.bind("", Entity::Members(index as u32));
            self.records[index].scope = std::mem::replace(&mut self.scope, outer);
            ty
        });
        self.bind(name, Entity::Type(ty));
        Ok(ty)
    }

    fn is_field(&self, member: &Declaration) -> bool {
        matches!(member.sort, Sort::Variable(_))
            && !self.unit.is_marked(member, "static")
            && !self.unit.is_marked(member, "typedef")
    }

    /// Lays a struct out, and gives its size and alignment.
    pub fn complete(&mut self, index: u32) -> Result<(u32, u32)> {
        let record = &self.records[index as usize];
        if let Some(size) = record.size {
            return Ok((size, record.align));
        }
        let (scope, is_union, mut align) = (record.scope, record.is_union, record.align);
        let (mut fields, mut end) = (Vec::new(), 0_u32);
        for member in record.members.clone() {
            if member.name == "~" && !self.unit.is_marked(&member, "__device__") {
                continue;
            } else if member.name == "~" {
                return self.unsupported("destructors");
            } else if !self.is_field(&member) {
                continue;
            }
            let (field, size, own_align) = self.visit(member.start, scope, |c| c.field(&member, scope))?;
            let offset = if is_union { 0 } else { end.next_multiple_of(own_align) };
            let is_alternative = is_union && !fields.is_empty();
            let inner = if field.name.is_empty() { self.fields(field.ty)? } else { vec![field] };
            fields.extend(inner.into_iter().map(|field| Field {
                offset: offset + field.offset,
                is_alternative: is_alternative || field.is_alternative,
                ..field
            }));
            (end, align) = (end.max(offset + size), align.max(own_align));
            if end > 1 << 30 {
                return Err(self.error("this struct is larger than 1 GiB"));
            }
        }
        let (record, size) = (&mut self.records[index as usize], end.max(1).next_multiple_of(align));
        (record.fields, record.size, record.align) = (fields, Some(size), align);
        Ok((size, align))
    }

    /// Parses a field, and gives its size and alignment too.
    fn field(&mut self, member: &Declaration, scope: Scope) -> Result<(Field<'t>, u32, u32)> {
        let specifiers = self.specifiers_in(Some(scope))?;
        if let Sort::Variable(Some(at)) = member.sort {
            self.at = at;
        }
        let declarator = self.declarator(specifiers.ty)?;
        let asked = specifiers.align.max(self.attributes()?);
        if self.peek() == ":" {
            return self.unsupported("bit-fields");
        } else if self.referent(declarator.ty).is_some() {
            return self.unsupported("references as fields: use a pointer");
        }
        let (size, align) = self.layout(declarator.ty)?;
        let default = matches!(self.peek(), "=" | "{").then_some(self.at);
        Ok((
            Field { name: declarator.name, ty: declarator.ty, offset: 0, default, is_alternative: false },
            size,
            align.max(asked),
        ))
    }

    /// The fields of a struct. Any other type has none.
    pub fn fields(&mut self, ty: Type) -> Result<Vec<Field<'t>>> {
        let Kind::Record(record) = ty.kind else { return Ok(Vec::new()) };
        self.complete(record)?;
        self.work += self.records[record as usize].fields.len() as u64;
        Ok(self.records[record as usize].fields.clone())
    }

    /// The declarations of a member, with the methods of that name that are defined outside the struct.
    pub fn members_named(&mut self, record: u32, name: &str) -> Vec<Declaration<'t>> {
        let (record, outside) = (&self.records[record as usize], self.unit.named(name));
        self.work += (record.members.len() + outside.len()) as u64;
        let inside = record.members.iter().filter(|member| member.name == name).copied();
        inside.chain(outside.into_iter().filter(|it| it.namespace == record.name)).collect()
    }

    /// A member of an object, or else of `*this` or of the struct itself.
    pub fn member(&mut self, record: u32, name: &'t str, object: Option<Operand>) -> Result<Named<'t>> {
        let ty = Type::from(Kind::Record(record));
        let this = match self.local("this") {
            Some(Entity::Operand(this)) if self.pointee(this.ty).is_some_and(|own| own.kind == ty.kind) => {
                Some(self.read(this).map(|pointer| self.operand(ty, Place::Memory(pointer)))?)
            }
            _ => None,
        };
        let (object, members) = (object.or(this), self.members_named(record, name));
        if members.first().is_some_and(|first| !self.is_field(first)) {
            return self.choose(name, members, self.records[record as usize].scope, object);
        }
        match (self.fields(ty)?.into_iter().find(|field| field.name == name), object) {
            (Some(field), Some(object)) => {
                Ok(Named::Operand(self.part(object, field.ty.const_if(object.ty.is_const), field.offset)?))
            }
            (Some(_), None) => Err(self.error(format!("`{name}` is a field, so it needs an object"))),
            (None, _) => Err(self.error(format!("`{}` has no member `{name}`", self.spell(ty)))),
        }
    }

    /// How a buffer of this type is filled and shown.
    pub fn element(&mut self, ty: Type) -> Result<Element> {
        let mut element = Element { size: self.size_of(ty)?, fields: Vec::new() };
        self.flatten(ty, 0, &mut element.fields)?;
        Ok(element)
    }

    fn flatten(&mut self, ty: Type, offset: u32, out: &mut Vec<(u32, Scalar)>) -> Result<()> {
        out.extend(ty.register().map(|scalar| (offset, scalar)));
        if out.len() > ELEMENT_FIELDS {
            return self.unsupported(&format!("buffers whose elements hold more than {ELEMENT_FIELDS} numbers"));
        }
        if let Kind::Array(inner, length) = ty.kind {
            let size = self.size_of(self.inner(inner))?;
            (0..length).try_for_each(|index| self.nested(|c| c.flatten(c.inner(inner), offset + index * size, out)))?;
        }
        let mut fields = self.fields(ty)?.into_iter().filter(|field| !field.is_alternative);
        fields.try_for_each(|field| self.nested(|c| c.flatten(field.ty, offset + field.offset, out)))
    }
}
