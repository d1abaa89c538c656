//! Classes and enumerations: their definitions, members and bases.

use std::rc::Rc;

use super::layout::Layout;
use super::scopes::Owner;
use super::{Argument, Entity, ItemId, ItemKind, Kind, Scope, TableId, Type};
use crate::cuda::compiler::Compiler;
use crate::cuda::lower::Closure;
use crate::cuda::number::Number;
use crate::cuda::tree;
use crate::diagnostic::Result;
use crate::ir::Value;

pub type RecordId = u32;

/// A struct, a class, a union or the type of a lambda. Each part is filled in when it is first needed.
pub struct Record<'t> {
    pub name: &'t str,
    pub source: Option<&'t tree::Record<'t>>,
    /// The scope around it, with its template's parameters once its definition has been chosen.
    pub outer: Scope,
    /// The template that it comes from, with all the arguments.
    pub template: Option<(ItemId, Vec<Argument>)>,
    pub members: Option<TableId>,
    pub bases: Vec<RecordId>,
    pub layout: Option<Rc<Layout<'t>>>,
    /// Set while it is laid out, to catch a struct that holds itself.
    pub is_being_laid_out: bool,
    pub closure: Option<Rc<Closure<'t>>>,
}

impl<'t> Record<'t> {
    pub fn new(name: &'t str, source: Option<&'t tree::Record<'t>>, outer: Scope) -> Self {
        Self {
            name,
            source,
            outer,
            template: None,
            members: None,
            bases: Vec::new(),
            layout: None,
            is_being_laid_out: false,
            closure: None,
        }
    }

    /// Whether it is part of the lab's library.
    pub fn is_built_in(&self) -> bool {
        self.source.is_some_and(|source| !source.name.last.span.is_readers())
    }
}

pub struct Enumeration<'t> {
    pub name: &'t str,
    pub is_scoped: bool,
    pub table: TableId,
    values: Vec<(&'t str, Entity)>,
}

impl<'t> Compiler<'t> {
    pub fn add_record(&mut self, record: Record<'t>) -> Type {
        self.work += 64;
        self.known.records.push(record);
        Kind::Record(self.known.records.len() as RecordId - 1).into()
    }

    /// The class that an item declares, if it comes from no template. Its last definition is the one that counts.
    pub(super) fn plain_record(&mut self, id: ItemId) -> Result<Type> {
        let source =
            |id: ItemId| if let ItemKind::Record(source) = self.known.items[id].kind { Some(source) } else { None };
        let own = source(id);
        let namesakes = self.namesakes(id)?;
        let is_defined =
            |&id: &ItemId| matches!(self.known.items[id].kind, ItemKind::Record(source) if source.members.is_some());
        match namesakes.into_iter().rfind(is_defined) {
            Some(defined) if defined != id => self.item_entity(defined).and_then(|entity| self.as_type(entity, "")),
            _ => Ok(self.add_record(Record::new(self.known.items[id].name, own, self.known.items[id].scope))),
        }
    }

    /// The type of a lambda, whose one member is its function.
    pub fn closure_type(&mut self, function: &'t tree::Function<'t>, outer: Scope) -> RecordId {
        let record = self.known.records.len() as RecordId;
        let table = self.new_table("", Scope::GLOBAL, Owner::Record(record));
        self.add_record(Record { members: Some(table), ..Record::new("lambda", None, outer) });
        let item = self.add_item(table, "()", ItemKind::Function(function));
        self.known.items[item].scope = outer;
        record
    }

    /// The table of a class's members.
    pub fn members_of(&mut self, id: RecordId) -> Result<TableId> {
        let record = &self.known.records[id as usize];
        if let Some(table) = record.members {
            return Ok(table);
        }
        let definition = match record.template.clone() {
            Some((template, arguments)) => match self.nested(|c| c.specialisation(template, &arguments))? {
                Some((ItemKind::Record(source), outer)) => Some((source, outer)),
                _ => None,
            },
            None => record.source.map(|source| (source, record.outer)),
        };
        let Some((source, outer, members)) =
            definition.and_then(|(source, outer)| Some((source, outer, source.members.as_ref()?)))
        else {
            return Err(self.error(format!("`{}` is declared, but never defined", self.spell(Kind::Record(id).into()))));
        };
        let table = self.new_table(source.name.last.text, outer, Owner::Record(id));
        self.declare_all(table, members);
        let record = &mut self.known.records[id as usize];
        (record.source, record.outer, record.members) = (Some(source), outer, Some(table));
        match self.visit(outer, |c| c.base_classes(source)) {
            Ok(bases) => self.known.records[id as usize].bases = bases,
            Err(error) => {
                self.known.records[id as usize].members = None;
                return Err(error);
            }
        }
        Ok(table)
    }

    fn base_classes(&mut self, source: &'t tree::Record<'t>) -> Result<Vec<RecordId>> {
        let arguments = self.template_arguments(&source.bases)?;
        let record = |argument| if let Argument::Type(ty) = argument { ty.record() } else { None };
        arguments.into_iter().map(record).collect::<Option<_>>().ok_or_else(|| self.error("a base must be a class"))
    }

    /// The direct bases of a class. One that is not defined has none.
    pub fn bases_of(&mut self, record: RecordId) -> Vec<RecordId> {
        let is_defined = self.attempt(|c| c.members_of(record)).is_ok();
        if is_defined { self.known.records[record as usize].bases.clone() } else { Vec::new() }
    }

    /// The chain of bases that leads from a class to one that it derives from. It is empty if they are one class.
    pub fn path_to_base(&mut self, derived: RecordId, base: RecordId) -> Result<Option<Vec<RecordId>>> {
        if derived == base {
            return Ok(Some(Vec::new()));
        }
        for direct in self.bases_of(derived) {
            if let Some(rest) = self.nested(|c| c.path_to_base(direct, base))? {
                return Ok(Some([&[direct], &rest[..]].concat()));
            }
        }
        Ok(None)
    }

    /// The functions of a name that a class itself declares.
    pub fn own_functions(&mut self, record: RecordId, name: &str) -> Result<Vec<ItemId>> {
        let table = self.members_of(record)?;
        let items = self.known.tables[table].members.get(name).into_iter().flatten().copied();
        Ok(items.filter(|&id| !self.known.items[id].is_outside && self.known.items[id].function().is_some()).collect())
    }

    /// Works out an enumeration and its values. Each value may use those before it, as plain numbers.
    pub(super) fn enumeration(&mut self, source: &'t tree::Enum<'t>) -> Result<Type> {
        let written = source.underlying.as_ref().map(|name| self.type_named(name)).transpose()?;
        let written = written
            .map(|ty| {
                ty.number()
                    .filter(|number| !number.is_float())
                    .ok_or_else(|| self.error("an enumeration is held in an integer type"))
            })
            .transpose()?;
        let (table, mut numbers, mut next) = (self.new_table(source.name, self.scope, Owner::Other), Vec::new(), 0_i64);
        let fitting = |values: &[i64]| {
            [Number::Int, Number::Unsigned]
                .into_iter()
                .find(|number| values.iter().all(|&value| number.scalar().wrap(value as u64) == value as u64))
                .unwrap_or(Number::Long)
        };
        for (name, value) in &source.enumerators {
            let value = value.as_ref().map_or(Ok(next), |value| self.constant_integer(value))?;
            let number = written.unwrap_or(fitting(&[value]));
            self.bind(name, Entity::Value(self.value(number, Value::integer(number.scalar(), value))));
            numbers.push(value);
            next = value.wrapping_add(1);
        }
        let number = written.unwrap_or(fitting(&numbers));
        let ty = Type::from(Kind::Enum(self.known.enums.len() as u32, number));
        let constant = |value| Entity::Value(self.value(ty, Value::integer(number.scalar(), value)));
        let values =
            source.enumerators.iter().map(|enumerator| enumerator.0).zip(numbers.into_iter().map(constant)).collect();
        self.known.enums.push(Enumeration { name: source.name, is_scoped: source.is_scoped, table, values });
        Ok(ty)
    }

    pub(super) fn enumerator_named(&mut self, table: TableId, name: &str) -> Option<Entity> {
        let values = &self.known.enums.iter().find(|enumeration| enumeration.table == table)?.values;
        self.work += (self.known.enums.len() + values.len()) as u64;
        values.iter().find(|value| value.0 == name).map(|value| value.1)
    }

    pub fn is_scoped_enum(&self, ty: Type) -> bool {
        matches!(ty.kind, Kind::Enum(index, _) if self.known.enums[index as usize].is_scoped)
    }
}
